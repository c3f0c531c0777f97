package customresource

import (
	"context"

	"k8s.io/apiserver/pkg/cel/common"

	"github.com/fieldgate/fieldgate/validators"
)

// check is the review of one object.
type check struct {
	*validators.Check
	crd     choice
	spec    *outline
	version *crdVersion[unread]
	schema  *node

	// object is what the server would validate, and old what it holds; old is nil
	// unless this is an update.
	object, old *resource
	// changes tells which values an update leaves as they were.
	changes *common.CorrelatedObject
	rounded roundedFields
	faults  []fault
}

func (c *check) judge(ctx context.Context) error {
	if err := c.read(); err != nil {
		return err
	}
	c.namespace()
	if err := c.prepareWrite(); err != nil {
		return err
	}
	c.rounded = findRounded(c.Rounded(), c.schema, c.object.fields)
	if c.old != nil {
		c.changes = common.NewCorrelatedObject(c.object.fields, c.old.fields, c.schema)
		c.MatchListsBy(c.listKeys)
	}

	c.finalizerNames()
	c.structure(ctx)
	if c.schema.hasRules && !c.holdsBackCEL(ctx) {
		if err := c.celRules(ctx); err != nil {
			return err
		}
	}
	return c.reportFaults()
}

// structure finds all the faults that come before CEL.
func (c *check) structure(ctx context.Context) {
	c.metadata()
	c.values()
	c.listTypes()
	c.scale()
	c.embeddedResources(ctx)
}

func (c *check) isStatusUpdate() bool {
	return c.SubResource == validators.StatusSubResource
}

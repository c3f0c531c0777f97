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
	// upgrade is set if the review asks what a candidate will do to the object.
	upgrade *upgrade
	pass    pass

	// object is what the server would validate, and old what it holds; old is nil
	// unless this is an update.
	object, old *resource
	write       validators.Metadata
	// changes tells which values an update leaves as they were.
	changes *common.CorrelatedObject
	// compared has the maps and lists among them whose answer is known.
	compared map[*common.CorrelatedObject]bool
	// rounded says that Gatekeeper has lost the last digits of the huge integers.
	rounded bool

	// inOrder makes walks sort keys, so that a truncated verdict is the same every time.
	inOrder bool

	refused refusedPaths

	// These are worked out when a fault first needs them.
	root       *place
	oldClasses map[faultClass]bool
}

// judgeAs holds the object to one version of the CRD.
func (c *check) judgeAs(ctx context.Context, version string) error {
	compiled, err := c.crd.schema(ctx, version)
	if err != nil {
		return err
	}
	c.version, c.schema = c.spec.version(version), compiled.root
	if c.pass.onlyPrunes {
		return c.read(ctx)
	}
	return c.judge(ctx)
}

func (c *check) judge(ctx context.Context) error {
	c.MatchListsBy(c.listKeys)
	if err := c.read(ctx); err != nil {
		return err
	}
	c.pruneAsStored(ctx)
	c.namespace()
	if err := c.prepareWrite(); err != nil {
		return err
	}
	c.StopIfLate()
	c.rounded = len(c.Rounded()) > 0
	if c.old != nil {
		c.changes, c.compared = common.NewCorrelatedObject(c.object.fields, c.old.fields, c.schema), map[*common.CorrelatedObject]bool{}
	}
	c.metadata()
	c.finalizerNames()

	// The structure decides whether CEL runs, but is reported after it, since a wrong type
	// hides the later findings at its path. A second walk spares keeping the faults.
	isFaulty, blockers := false, blockers{}
	c.structure(ctx, func(f fault) {
		isFaulty = true
		if c.holdsBackCEL(ctx, f) {
			blockers.add(f)
		}
	})
	if c.schema.hasRules && len(blockers) == 0 && !c.metadataHoldsBackCEL() {
		if err := c.celRules(ctx); err != nil {
			return err
		}
	}
	if isFaulty {
		c.inOrder = true
		c.structure(ctx, func(f fault) {
			if blockers.has(f) {
				f.message += "; the CRD's CEL rules run once this is mended"
			}
			c.report(f)
		})
	}
	return c.pods(ctx)
}

// structure finds the faults outside the metadata that need no CEL. Wrong types are
// among the last.
func (c *check) structure(ctx context.Context, found func(fault)) {
	c.listTypes(ctx, found)
	c.scale(found)
	c.embeddedResources(ctx, found)
	c.values(found)
}

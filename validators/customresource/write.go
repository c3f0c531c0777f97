package customresource

import (
	"errors"
	"maps"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/fieldgate/fieldgate/validators"
)

// prepareWrite does to the object what the server does between decoding and validating it.
func (c *check) prepareWrite() error {
	kind := validators.Kind{ClusterScoped: !c.namespaced(), NeedsResourceVersion: true}
	statusIsApart := c.version.Subresources.Status != nil
	if c.old == nil {
		c.write = c.PrepareMetadata(kind, c.object.meta, nil)
		if statusIsApart && !c.JudgesStatus() {
			delete(c.object.fields, "status")
		}
		return setMetadata(c.object.fields, c.object.meta)
	}

	c.write = c.PrepareMetadata(kind, c.object.meta, c.old.meta)
	switch {
	case c.WritesStatus():
		written := c.object
		c.object = &resource{fields: maps.Clone(c.old.fields), meta: new(*c.old.meta)}
		c.object.meta.ResourceVersion, c.write.Meta = written.meta.ResourceVersion, c.object.meta
		copyStatus(c.object.fields, written.fields)
	case statusIsApart:
		copyStatus(c.object.fields, c.old.fields)
	}
	err := setMetadata(c.object.fields, c.object.meta)
	c.StopIfLate()
	return errors.Join(err, setMetadata(c.old.fields, c.old.meta))
}

func (c *check) namespaced() bool {
	return c.spec.Scope == apiextensionsv1.NamespaceScoped
}

func copyStatus(to, from map[string]any) {
	if status, isSet := from["status"]; isSet {
		to["status"] = status
	} else {
		delete(to, "status")
	}
}

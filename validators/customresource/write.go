package customresource

import (
	"cmp"
	"errors"
	"maps"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fieldgate/fieldgate/validators"
)

// Stand-ins for what the server makes up.
const (
	generatedSuffix = "x7k2q"
	// longestPrefix leaves room for the suffix in a DNS label.
	longestPrefix      = 63 - len(generatedSuffix)
	anyUID             = "00000000-0000-4000-8000-000000000000"
	anyResourceVersion = "1"
)

// prepareWrite does to the object what the server does between decoding and validating it.
func (c *check) prepareWrite() error {
	// The server rewrites managedFields, whatever a client sends.
	c.object.meta.ManagedFields = nil
	switch c.Operation {
	case validators.Stored:
		c.fillIdentity(c.object.meta)
	case validators.Create:
		c.prepareCreate()
	case validators.Update:
		c.prepareUpdate()
		return errors.Join(setMetadata(c.object.fields, c.object.meta), setMetadata(c.old.fields, c.old.meta))
	}
	return setMetadata(c.object.fields, c.object.meta)
}

func (c *check) prepareCreate() {
	meta := c.object.meta
	c.fillIdentity(meta)
	meta.Generation, meta.DeletionTimestamp, meta.DeletionGracePeriodSeconds = 1, nil, nil
	if c.version.Subresources.Status != nil {
		delete(c.object.fields, "status")
	}
}

func (c *check) prepareUpdate() {
	meta, old := c.object.meta, c.old.meta
	old.ManagedFields = nil

	// An old object that no server has filled in takes those fields from the new one.
	if c.Manifest || old.ResourceVersion == "" {
		meta.ResourceVersion = cmp.Or(meta.ResourceVersion, old.ResourceVersion, anyResourceVersion)
	}
	old.UID = cmp.Or(old.UID, meta.UID, anyUID)
	old.Namespace = cmp.Or(old.Namespace, meta.Namespace)
	old.Generation = max(old.Generation, 1)
	if old.Name == "" && old.GenerateName != "" {
		old.Name = meta.Name
	}
	if old.CreationTimestamp.IsZero() {
		old.CreationTimestamp = meta.CreationTimestamp
	}
	c.fillIdentity(old)

	if meta.Name == "" && meta.GenerateName != "" {
		meta.Name = old.Name
	}
	meta.Namespace = cmp.Or(meta.Namespace, old.Namespace)
	meta.UID = cmp.Or(meta.UID, old.UID)
	meta.Generation, meta.CreationTimestamp = old.Generation, old.CreationTimestamp
	meta.DeletionTimestamp = cmp.Or(old.DeletionTimestamp, meta.DeletionTimestamp)
	meta.DeletionGracePeriodSeconds = cmp.Or(meta.DeletionGracePeriodSeconds, old.DeletionGracePeriodSeconds)
	c.fillIdentity(meta)

	switch {
	case c.isStatusUpdate():
		written := c.object.fields
		c.object = &resource{fields: maps.Clone(c.old.fields), meta: new(*old)}
		c.object.meta.ResourceVersion = meta.ResourceVersion
		copyStatus(c.object.fields, written)
	case c.version.Subresources.Status != nil:
		copyStatus(c.object.fields, c.old.fields)
	}
}

// fillIdentity generates a name, and sets the namespace as the request's URL would.
func (c *check) fillIdentity(meta *metav1.ObjectMeta) {
	if meta.Name == "" && meta.GenerateName != "" {
		meta.Name = meta.GenerateName[:min(len(meta.GenerateName), longestPrefix)] + generatedSuffix
	}
	if c.namespaced() {
		meta.Namespace = cmp.Or(meta.Namespace, metav1.NamespaceDefault)
	} else {
		meta.Namespace = ""
	}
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

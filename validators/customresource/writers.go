package customresource

import (
	"bytes"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/metadata"
)

// writer is an entry of an object's managedFields.
type writer struct {
	Manager    string `json:"manager"`
	APIVersion string `json:"apiVersion"`
}

// version is empty if the entry is of another group.
func (w writer) version(group string) string {
	if written, err := schema.ParseGroupVersion(w.APIVersion); err == nil && written.Group == group {
		return written.Version
	}
	return ""
}

// writers lists the clients of a stored object, or of one that a change is planned for.
// The object itself is read in one version, whichever they use.
func (c *check) writers() ([]writer, error) {
	if c.Operation != validators.Stored && c.upgrade == nil || !bytes.Contains(c.Object, []byte("managedFields")) {
		return nil, nil
	}
	var object struct {
		Metadata struct {
			ManagedFields []writer `json:"managedFields"`
		} `json:"metadata"`
	}
	err := decodeWhatFits(c.Object, &object)
	return object.Metadata.ManagedFields, err
}

// retiredWriters reports those that last wrote a stored object in a version that is gone, or will be.
func (c *check) retiredWriters(writers []writer) {
	if c.Operation != validators.Stored {
		return
	}
	for i, w := range writers {
		at := metadata.Path.Child("managedFields").Index(i).Child("apiVersion")
		switch version := w.version(c.Kind.Group); {
		case version == "", version == c.Kind.Version, c.spec.serves(version):
			// The object's own version has its finding at apiVersion.
		case c.spec.version(version) == nil:
			c.NotSupported(ruleVersion, at, "%q last wrote this object as %s, which %s does not have, so server-side apply fails; "+
				"move that client to a served version, and remove this entry: storage version migration leaves it", w.Manager, version, c.crd)
		case c.upgrade != nil && c.upgrade.spec.serves(version):
			c.NotSupported(ruleVersion, at, "%q last wrote this object as %s, which the candidate CRD does not serve; move that client to a served version",
				w.Manager, version)
		}
	}
}

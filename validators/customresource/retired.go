package customresource

import (
	"bytes"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/metadata"
)

// writers finds the clients that last wrote a stored object in a version that is gone,
// or will be. The object itself is read in one version, whichever they use.
func (c *check) writers() error {
	if c.Operation != validators.Stored || !bytes.Contains(c.Object, []byte("managedFields")) {
		return nil
	}
	var object struct {
		Metadata struct {
			ManagedFields []struct {
				Manager    string `json:"manager"`
				APIVersion string `json:"apiVersion"`
			} `json:"managedFields"`
		} `json:"metadata"`
	}
	if err := decodeWhatFits(c.Object, &object); err != nil {
		return err
	}
	for i, entry := range object.Metadata.ManagedFields {
		written := schema.FromAPIVersionAndKind(entry.APIVersion, c.Kind.Kind)
		at := metadata.Path.Child("managedFields").Index(i).Child("apiVersion")
		switch {
		case written.Group != c.Kind.Group, written.Version == c.Kind.Version, c.spec.serves(written.Version):
			// The object's own version has its finding at apiVersion.
		case c.spec.version(written.Version) == nil:
			c.NotSupported(ruleVersion, at, "%q last wrote this object as %s, which %s does not have, so server-side apply fails; "+
				"move that client to a served version, and remove this entry: storage version migration leaves it", entry.Manager, written.Version, c.crd)
		case c.upgrade != nil && c.upgrade.spec.serves(written.Version):
			c.NotSupported(ruleVersion, at, "%q last wrote this object as %s, which the candidate CRD does not serve; move that client to a served version",
				entry.Manager, written.Version)
		}
	}
	return nil
}

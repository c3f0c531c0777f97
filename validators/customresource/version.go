package customresource

import (
	"cmp"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

var ruleVersion = &validators.Rule{
	ID:      "customresource/version",
	Summary: "The CRD serves the object's version.",
	Why: "Clients of a version that is not served get 404. The rule also covers the versions in a stored object's " +
		"managedFields, and those in status.storedVersions that a candidate CRD drops.",
	Refuses: []validators.Example{
		{Change: "apiVersion: messaging.example.com/v1alpha1", Field: "apiVersion"},
		{Change: "apiVersion: messaging.example.com/v2", Field: "apiVersion"},
	},
	Accepts: []validators.Example{{}},
}

var ruleDeprecatedVersion = &validators.Rule{
	ID:      "customresource/deprecated-version",
	Summary: "The object's version is not deprecated.",
	Warning: true,
	Refuses: []validators.Example{{Change: "apiVersion: messaging.example.com/v1beta1", Field: "apiVersion"}},
	Accepts: []validators.Example{{}},
}

var ruleStatusSubresource = &validators.Rule{
	ID:      "customresource/status-subresource",
	Summary: "Status is written on its own only where the version has a status subresource.",
	Refuses: []validators.Example{{
		As:     validators.AsStatusUpdate,
		Before: "apiVersion: messaging.example.com/v1beta1",
		Change: "status.phase: Ready",
		Field:  "status",
	}},
	Accepts: []validators.Example{{As: validators.AsStatusUpdate, Change: "status.phase: Ready"}},
}

// served reports on the object's version, and says whether there is a schema to go on with.
func (c *check) served() (bool, error) {
	apiVersion := field.NewPath("apiVersion")
	if !c.spec.serves(c.Kind.Version) {
		c.reportUnserved(apiVersion)
		if c.version == nil && !c.Applies(ruleVersion) {
			return false, fmt.Errorf("%s has no schema for %s", c.crd, c.Kind.Version)
		}
		// The finding may be waived or preexisting, and must not hide those of the schema.
		return c.version != nil && (c.Operation != validators.Create || !c.Enforces(ruleVersion)), nil
	}
	if c.version.Deprecated {
		c.Invalid(ruleDeprecatedVersion, apiVersion, "%s is deprecated; %s", c.Kind.Version, cmp.Or(c.version.DeprecationWarning, c.otherVersions()))
	}
	if c.WritesStatus() && c.version.Subresources.Status == nil {
		c.Forbidden(ruleStatusSubresource, field.NewPath("status"), "%s has no status subresource in %s; update the whole object", c.crd, c.Kind.Version)
	}
	return true, nil
}

func (c *check) reportUnserved(at *field.Path) {
	view, remedy := c.Check, c.otherVersions()
	if successor := c.successor(); successor != "" {
		view, remedy = c.InVersion(c.apiVersion(successor)), "use "+successor
	} else if c.upgrade != nil && c.spec.hasWebhook() {
		remedy += ", in which the object was not judged, as a webhook converts it"
	}
	if c.version == nil {
		view = view.Unwaivable()
	}
	view.NotSupported(ruleVersion, at, "%s does not serve %s; %s", c.crd, c.Kind.Version, remedy)
}

func (c *check) otherVersions() string {
	var current, deprecated []string
	for _, v := range c.spec.Versions {
		switch {
		case !v.Served || v.Name == c.Kind.Version && v.Deprecated:
		case v.Deprecated:
			deprecated = append(deprecated, v.Name)
		default:
			current = append(current, v.Name)
		}
	}
	if len(current)+len(deprecated) == 0 {
		return "no other version is served"
	}
	return "use " + cmp.Or(strings.Join(current, " or "), strings.Join(deprecated, " or "))
}

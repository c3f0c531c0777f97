package kubernetes

import (
	"fmt"
	"regexp"
	"strconv"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apimachinery/pkg/version"

	"github.com/fieldgate/fieldgate/validators"
)

// libraryMinor is the version of Kubernetes whose rules these are.
const libraryMinor = 37

var versionRules = []*validators.Rule{ruleAPIVersion, ruleDeprecated}

var ruleAPIVersion = &validators.Rule{
	ID:      "kubernetes/api-version",
	Summary: "The cluster serves the object's API version.",
	Why:     "The clusterVersion parameter says which version of Kubernetes the cluster runs, or will run after an upgrade.",
	Refuses: []validators.Example{
		{Change: "apiVersion: extensions/v1beta1", Field: "apiVersion"},
		{As: validators.AsManifest, Change: "apiVersion: apps/v2", Field: "apiVersion"},
		{Base: disruptionBudget, Parameters: `clusterVersion: "1.20"`, Field: "apiVersion"},
	},
	Accepts: []validators.Example{{Base: disruptionBudget, Change: "apiVersion: policy/v1beta1", Parameters: `clusterVersion: "1.24"`}},
}

var ruleDeprecated = &validators.Rule{
	ID:      "kubernetes/deprecated-version",
	Summary: "The object's API version is not deprecated.",
	Warning: true,
	Refuses: []validators.Example{{Base: disruptionBudget, Change: "apiVersion: policy/v1beta1", Parameters: `clusterVersion: "1.24"`, Field: "apiVersion"}},
	Accepts: []validators.Example{{Base: disruptionBudget, Change: "apiVersion: policy/v1beta1", Parameters: `clusterVersion: "1.20"`}},
}

const disruptionBudget = `apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: orders, namespace: shop}
spec:
  maxUnavailable: 1
  selector: {matchLabels: {app: orders}}
`

var clusterVersionForm = regexp.MustCompile(`^v?1\.([0-9]{1,3})(\.[0-9x]+)?([-+].*)?$`)

// clusterMinor reads the clusterVersion parameter.
func clusterMinor(c *validators.Check) (int, error) {
	var parameters struct {
		ClusterVersion string `json:"clusterVersion"`
	}
	if err := c.DecodeParameters(&parameters); err != nil || parameters.ClusterVersion == "" {
		return libraryMinor, err
	}
	parts := clusterVersionForm.FindStringSubmatch(parameters.ClusterVersion)
	if parts == nil {
		return 0, fmt.Errorf(`clusterVersion must be a version of Kubernetes such as "1.%d", not %q`, libraryMinor, parameters.ClusterVersion)
	}
	if len(parts[1]) == 1 {
		return 0, fmt.Errorf(`clusterVersion is %s, and must be 1.10 or later; YAML reads 1.%s0 as a number unless it has quotes`, parameters.ClusterVersion, parts[1])
	}
	return strconv.Atoi(parts[1])
}

var apiVersionField = field.NewPath("apiVersion")

// judgeVersion reports a version that the cluster does not serve, or will not for long.
func (a *api) judgeVersion(c *validators.Check, minor int) {
	switch {
	case minor < a.introduced:
		c.NotSupported(ruleAPIVersion, apiVersionField, "%s %s is not served until Kubernetes 1.%d%s", a.GroupVersion(), a.Kind, a.introduced, a.advice(minor))
	case !a.isServedIn(minor):
		c.NotSupported(ruleAPIVersion, apiVersionField, "%s", a.removal(minor))
	case a.deprecated != 0 && a.deprecated <= minor:
		c.Invalid(ruleDeprecated, apiVersionField, "%s", a.deprecation(minor))
	}
}

func (a *api) removal(minor int) string {
	return fmt.Sprintf("%s %s was removed in Kubernetes 1.%d%s", a.GroupVersion(), a.Kind, a.removed, a.advice(minor))
}

func (a *api) deprecation(minor int) string {
	text := fmt.Sprintf("%s %s is deprecated since Kubernetes 1.%d", a.GroupVersion(), a.Kind, a.deprecated)
	if a.removed != 0 {
		text += fmt.Sprintf(", and removed in 1.%d", a.removed)
	}
	return text + a.advice(minor)
}

// replacedKinds have a successor that is not a version of themselves.
var replacedKinds = map[string]string{
	"Endpoints":         "discovery.k8s.io/v1 EndpointSlice",
	"PodSecurityPolicy": "Pod Security admission",
}

// advice ends a message with what to use instead.
func (a *api) advice(minor int) string {
	if successor, replaced := replacedKinds[a.Kind]; replaced {
		return "; use " + successor
	}
	for _, group := range []string{a.movedTo, a.Group} {
		if best := bestVersion(schema.GroupKind{Group: group, Kind: a.Kind}, minor); best != nil && best != a && (group != "" || a.Group == "") {
			return "; use " + best.GroupVersion().String()
		}
	}
	return ""
}

// bestVersion is the most stable one that a cluster serves, or nil.
func bestVersion(kind schema.GroupKind, minor int) (best *api) {
	for _, a := range knownKinds()[kind.Group][kind.Kind] {
		if a.isServedIn(minor) && (best == nil || version.CompareKubeAwareVersionStrings(a.Version, best.Version) > 0) {
			best = a
		}
	}
	return best
}

// judgeUnknownVersion is for a built-in kind in a version that it never had.
func judgeUnknownVersion(c *validators.Check, kind schema.GroupKind, minor int) error {
	if !refusesUnknown(c, ruleAPIVersion, minor) {
		return fmt.Errorf("cannot judge a %s of %s, which Kubernetes 1.%d does not have", kind.Kind, c.Kind.GroupVersion(), libraryMinor)
	}
	meant := &api{GroupVersionKind: kind.WithVersion("")}
	for _, a := range knownKinds()[kind.Group][kind.Kind] {
		meant.movedTo = max(meant.movedTo, a.movedTo)
	}
	c.Unwaivable().NotSupported(ruleAPIVersion, apiVersionField, "there is no %s in %s%s", kind.Kind, c.Kind.GroupVersion().String(), meant.advice(minor))
	return nil
}

// refusesUnknown is false where a server that is newer than the library may have sent the
// object, or be about to get it.
func refusesUnknown(c *validators.Check, rule *validators.Rule, minor int) bool {
	return (c.Manifest || c.Profile == validators.Upstream) && minor <= libraryMinor && c.Applies(rule)
}

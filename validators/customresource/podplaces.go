package customresource

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/validators"
)

var podTemplatesParameter = validators.Parameter{
	Name: "podTemplates",
	Type: validators.ObjectListParameter,
	Summary: "More places that hold a Pod spec or template, by kind and path, or kinds whose Pods to leave alone. " +
		"By default, Pods are found by the shape of the CRD's schema.",
	Tuning: true,
	Fields: validators.Parameters{
		{Name: "kind", Type: validators.TextParameter, Required: true, Summary: "KIND or KIND.GROUP, such as Workflow.example.com."},
		{Name: "path", Type: validators.TextParameter, Summary: "Where the Pod is, such as spec.steps[*].template. A * is any item or key."},
		{Name: "skip", Type: validators.BooleanParameter, Summary: "In place of a path: judge none of the kind's Pods."},
	},
}

var rulePodPlace = &validators.Rule{
	ID:      "customresource/pod-place",
	Summary: "A path in the podTemplates parameter is one that the CRD's schema allows.",
	Why:     "No object can have a Pod there, so the path is probably misspelt. It may also be meant for another version of the kind.",
	Profile: validators.Recommended,
	Warning: true,
	Refuses: []validators.Example{{Parameters: "podTemplates: [{kind: Queue, path: spec.serviceTemplat.spec}]"}},
	Accepts: []validators.Example{{Parameters: "podTemplates: [{kind: Queue, path: spec.serviceTemplate.spec}]"}},
}

// podSetting is one item of the podTemplates parameter.
type podSetting struct {
	Kind string `json:"kind"`
	Path string `json:"path"`
	Skip bool   `json:"skip"`
}

// podPath has the names that lead to a Pod, and anyChild for each item or member.
type podPath []string

const anyChild = "*"

var (
	podPathForm = regexp.MustCompile(`^[^.\[\]\s]+(\.[^.\[\]\s]+)*$`)
	listSteps   = strings.NewReplacer("[*]", "."+anyChild, "[]", "."+anyChild)
)

// listedPodPaths returns what podTemplates says about the object's kind.
func (c *check) listedPodPaths() (paths []podPath, skip bool, _ error) {
	var given parameters
	if err := c.DecodeParameters(&given); err != nil {
		return nil, false, err
	}
	for i, setting := range given.PodTemplates {
		kind := schema.ParseGroupKind(setting.Kind)
		if !strings.EqualFold(kind.Kind, c.Kind.Kind) || kind.Group != "" && kind.Group != c.Kind.Group {
			continue
		}
		dotted := listSteps.Replace(strings.TrimPrefix(setting.Path, "."))
		switch path := podPath(strings.Split(dotted, ".")); {
		case setting.Skip == (setting.Path != ""):
			return nil, false, fmt.Errorf("parameters.podTemplates[%d] must have either a path or skip: true", i)
		case setting.Skip:
			skip = true
		case !podPathForm.MatchString(dotted):
			return nil, false, fmt.Errorf("parameters.podTemplates[%d].path must be a path such as spec.steps[*].template, with * for any item or key", i)
		case c.spec.PreserveUnknownFields || c.schema.allows(path):
			paths = append(paths, path)
		default:
			c.Clause(setting.Path).Invalid(rulePodPlace, nil, "podTemplates names %s, where version %s of %s allows no Pod", setting.Path, c.version.Name, c.crd)
		}
	}
	return paths, skip, nil
}

// allows says whether a value of this schema can have an object at the path.
func (n *node) allows(path podPath) bool {
	switch {
	case n == nil:
		return false
	case len(path) == 0:
		return n.Structural.Type == "object" || n.Structural.Type == ""
	case n.items != nil:
		return path[0] == anyChild && n.items.allows(path[1:])
	case n.property(path[0]) != nil:
		return n.property(path[0]).allows(path[1:])
	default:
		return n.Structural.XPreserveUnknownFields || n.values.allows(path[1:]) ||
			path[0] == anyChild && slices.ContainsFunc(n.names, func(name string) bool { return n.property(name).allows(path[1:]) })
	}
}

// podVisitor gets a value that holds a Pod. The trail is the walk's own.
type podVisitor func(form podForm, value map[string]any, at trail)

// eachListedPod follows a path through a value, whose schema may be nil.
func (c *check) eachListedPod(path podPath, n *node, value any, at trail, visit podVisitor) {
	c.StopIfLate()
	members, isObject := value.(map[string]any)
	if len(path) == 0 {
		if isObject {
			visit(formOf(members), members, at)
		}
		return
	}
	if n == nil {
		n = &node{}
	}
	keys := path[:1]
	if path[0] == anyChild {
		keys = slices.Sorted(maps.Keys(members))
		items, _ := value.([]any)
		for i, item := range items {
			c.eachListedPod(path[1:], n.items, item, at.item(i), visit)
		}
	}
	for _, key := range keys {
		child, step := n.member(key)
		c.eachListedPod(path[1:], child, members[key], append(at, step), visit)
	}
}

// formOf tells a template from a spec where no schema does.
func formOf(value map[string]any) podForm {
	if value["containers"] == nil && (value["spec"] != nil || value["metadata"] != nil) {
		return podTemplate
	}
	return podSpec
}

// eachShapedPod visits the Pods that the schema shows. Those in the status are a
// controller's records, and no Pod is made from them.
func (c *check) eachShapedPod(visit podVisitor) {
	var walk func(n *node, value any, at trail)
	walk = func(n *node, value any, at trail) {
		if !n.hasPods || at.isInStatus() {
			return
		}
		c.StopIfLate()
		if members, isObject := value.(map[string]any); isObject && n.pod != noPod {
			visit(n.pod, members, at)
			return
		}
		c.eachChild(n, value, at, walk)
	}
	walk(c.schema, c.object.fields, newTrail())
}

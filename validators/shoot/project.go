package shoot

import (
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

// maxJoinedNames is for the names of a Shoot and of its project together.
const maxJoinedNames = 21

var (
	projectRules = []*validators.Rule{ruleNameLength, ruleProjectDeleted, ruleAllowedToleration}

	ruleNameLength = &validators.Rule{
		ID:      "shoot/name-length",
		Summary: "The names of a new Shoot and of its project have at most 21 characters together.",
		Why:     "Gardener's admission plugin refuses more. Without the Project, only a name that is too long for any project is refused.",
		Profile: validators.Recommended,
		Refuses: []validators.Example{
			{Change: "metadata.name: orders-production-eu1", Field: "metadata.name"},
			{With: shopProject, Change: "metadata.name: orders-production1", Field: "metadata.name"},
		},
		Accepts: []validators.Example{{With: shopProject, Change: "metadata.name: orders-production"}},
	}
	ruleProjectDeleted = &validators.Rule{
		ID:      "shoot/project-deleted",
		Summary: "No Shoot is created in a project that is being deleted.",
		Refuses: []validators.Example{{With: deletedProject, Field: "metadata.namespace"}},
		Accepts: []validators.Example{{With: deletedProject, As: validators.AsUpdate, Change: "spec.purpose: testing"}},
	}
	ruleAllowedToleration = &validators.Rule{
		ID:      "shoot/allowed-toleration",
		Summary: "The Project's whitelist has each new toleration.",
		Why:     "The operator of a garden can allow more for all projects, in a file that cannot be read from here. Exempt this rule if yours does.",
		Refuses: []validators.Example{{With: shopProject, Change: "spec.tolerations: [{key: tier, value: platinum}]", Field: "spec.tolerations[0]"}},
		Accepts: []validators.Example{{With: shopProject, Change: "spec.tolerations: [{key: tier, value: gold}]"}},
	}
)

func (c *check) membership() {
	project, presence := c.findProject()
	if presence == validators.Absent {
		c.Report(ruleNotFound, field.ErrorTypeNotFound, c.metaAt.Child("namespace"), "belongs to no Project; use a project's namespace")
	}
	if c.old == nil {
		c.nameLength(project)
	}
	if project == nil {
		return
	}
	if c.old == nil && project.DeletionTimestamp != nil {
		c.Forbidden(ruleProjectDeleted, c.metaAt.Child("namespace"), "the Project %s is being deleted; use another", project.Name)
	}
	kept, allowed := tolerationIDs(c.previous().Spec.Tolerations), tolerationIDs(valueOf(project.Spec.Tolerations).Whitelist)
	for i, toleration := range c.shoot.Spec.Tolerations {
		if id := tolerationID(toleration); !kept.Has(id) && !allowed.HasAny(id, toleration.Key) {
			c.Forbidden(ruleAllowedToleration, c.specAt.Child("tolerations").Index(i), "the Project %s does not allow %.130q; %s", project.Name, id, choices(sets.List(allowed)))
		}
	}
}

func (c *check) nameLength(project *v1beta1.Project) {
	name, at := c.shoot.Name, c.metaAt.Child("name")
	if c.meta.NameGenerated {
		at = c.metaAt.Child("generateName")
	}
	switch {
	case project == nil && len(name) >= maxJoinedNames:
		c.admitting().Invalid(ruleNameLength, at, "makes a name of %d characters, and it may have %d together with the project's", len(name), maxJoinedNames)
	case project != nil && len(name)+len(project.Name) > maxJoinedNames:
		c.withRecommended().Invalid(ruleNameLength, at, "makes a name of %d characters, and the Project %s leaves room for %d", len(name), project.Name, maxJoinedNames-len(project.Name))
	}
}

func tolerationID(toleration v1beta1.Toleration) string {
	if toleration.Value == nil {
		return toleration.Key
	}
	return toleration.Key + "=" + *toleration.Value
}

func tolerationIDs(tolerations []v1beta1.Toleration) sets.Set[string] {
	return sets.New(namesOf(tolerations, func(t v1beta1.Toleration) (string, bool) { return tolerationID(t), true })...)
}

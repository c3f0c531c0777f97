package shoot

import (
	"encoding/json"
	"fmt"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/object/decode"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
	"github.com/fieldgate/fieldgate/validators/internal/metadata"
)

var (
	templateRules = []*validators.Rule{ruleTemplate, ruleTemplateVersion}

	ruleTemplate = &validators.Rule{
		ID:      "shoot/template",
		Summary: "The Shoot template of a ManagedSeedSet has workers, and labels that the set's selector matches.",
		Refuses: []validators.Example{
			{Base: seedSetSample, Change: "spec.shootTemplate.spec.provider.workers: []", Field: "spec.shootTemplate.spec.provider.workers"},
			{Base: seedSetSample, Change: "spec.shootTemplate.metadata.labels: {fleet: us}", Field: "spec.shootTemplate.metadata.labels"},
		},
		Accepts: []validators.Example{{Base: seedSetSample, Change: "spec.shootTemplate.metadata.labels[tier]: gold"}},
	}
	ruleTemplateVersion = &validators.Rule{
		ID:      "shoot/template-version",
		Summary: "A template's Kubernetes version is well formed.",
		Why:     "Gardener overlooks it in a template without API server settings, and then cannot create the Shoots.",
		Profile: validators.Recommended,
		Refuses: []validators.Example{{Base: seedSetSample, Change: "spec.shootTemplate.spec.kubernetes.version: latest", Field: "spec.shootTemplate.spec.kubernetes.version"}},
		Accepts: []validators.Example{{Base: seedSetSample, Change: `spec.shootTemplate.spec.kubernetes.version: "1.35"`}},
	}
)

// seedSet judges a ManagedSeedSet's Shoot template, to which Gardener applies no
// defaults. The rest of the set, its status included, is the gardenlet validator's.
func (c *check) seedSet() error {
	if c.SubResource != "" {
		return nil
	}
	var set struct {
		Spec struct {
			Selector      json.RawMessage `json:"selector"`
			ShootTemplate json.RawMessage `json:"shootTemplate"`
		} `json:"spec"`
	}
	faults, err := decode.Into(c.Object, &set, decode.Options{})
	if err != nil {
		return fmt.Errorf("object: %w", err)
	}
	for _, fault := range faults {
		c.WrongType(fault.Path, "must be %s", fault.Wanted)
	}
	at := field.NewPath("spec", "shootTemplate")
	var template v1beta1.ShootTemplate
	if len(set.Spec.ShootTemplate) > 0 {
		if err := c.DecodeAt(at, set.Spec.ShootTemplate, &template); err != nil {
			return err
		}
	}
	c.shoot, c.metaAt, c.specAt, c.inTemplate = shootFrom(template), at.Child("metadata"), at.Child("spec"), true

	switch c.Operation {
	case validators.Update:
		var old struct {
			Spec struct {
				ShootTemplate v1beta1.ShootTemplate `json:"shootTemplate"`
			} `json:"spec"`
		}
		if err := c.DecodeOld(&old); err != nil {
			return err
		}
		c.old = shootFrom(old.Spec.ShootTemplate)
	case validators.Stored:
		c.old = c.shoot
	case validators.Create:
	}
	c.template(selectorOf(set.Spec.Selector))
	return nil
}

// selectorOf matches everything if the set's selector has a fault, which the gardenlet validator reports.
func selectorOf(document json.RawMessage) labels.Selector {
	var declared metav1.LabelSelector
	if decode.Plain(document, &declared) == nil {
		if selector, err := metav1.LabelSelectorAsSelector(&declared); err == nil {
			return selector
		}
	}
	return labels.Everything()
}

func shootFrom(template v1beta1.ShootTemplate) *v1beta1.Shoot {
	shoot := &v1beta1.Shoot{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
	dropEmptyImageVersions(shoot)
	return shoot
}

func (c *check) template(selector labels.Selector) {
	c.chooseVersion()
	c.readOperations()
	metadata.Template(c.field(ruleMetadata, c.metaAt), &c.shoot.ObjectMeta)
	if !selector.Matches(labels.Set(c.shoot.Labels)) {
		c.Invalid(ruleTemplate, c.metaAt.Child("labels"), "must match spec.selector: %s", selector)
	}
	if c.workerless() {
		c.Invalid(ruleTemplate, c.poolsAt(), "a seed runs control planes on its nodes; add a pool")
	}
	c.spec()
	if c.old == nil {
		return
	}
	c.specChanges()
	if nodes := valueOf(c.old.Spec.Networking).Nodes; nodes != nil {
		fields.Unchanged(c.field(ruleNetworkChange, c.specAt.Child("networking")).Child("nodes"), valueOf(c.shoot.Spec.Networking).Nodes, nodes)
	}
}

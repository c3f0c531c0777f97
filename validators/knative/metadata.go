package knative

import (
	"slices"
	"strings"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

const (
	serviceLabel       = servingGroup + "/service"
	configurationLabel = servingGroup + "/configuration"
	revisionLabel      = servingGroup + "/revision"
)

var metadataRules = []*validators.Rule{nameRule, ownerLabelRule, labelSyntaxRule}

var nameRule = &validators.Rule{
	ID:      "knative/name",
	Summary: "The object has a name, or a generateName, that can name a Kubernetes Service.",
	Refuses: []example{set("metadata.name", "basket.v2"), set("metadata.name", "null"), set("metadata.generateName", "Basket-")},
	Accepts: []example{set("metadata", "{generateName: basket-}")},
}

var ownerLabelRule = &validators.Rule{
	ID:      "knative/owner-label",
	Summary: "A label that names the owning Service or Configuration has an owner reference to match.",
	Why:     "Knative sets both on what it makes. A copy of such an object must drop the label.",
	Refuses: []example{on(routeSample, set("metadata.labels["+serviceLabel+"]", "basket"))},
	Accepts: []example{on(routeSample, after("metadata.ownerReferences: [{kind: Service, name: basket}]",
		set("metadata.labels["+serviceLabel+"]", "basket")))},
}

var labelSyntaxRule = &validators.Rule{
	ID:      "knative/label-syntax",
	Summary: "Labels, annotation keys and node selectors have the form that Kubernetes demands.",
	Why:     "Knative does not look at those of a template, and then cannot create the Revision or its Pods.",
	Profile: validators.Recommended,
	Refuses: []example{set(inTemplate+".labels[team]", "shop & basket"), annotate("cost centre", "7")},
	Accepts: []example{set(inTemplate+".labels[team]", "shop")},
}

func (c *check) objectMetadata(meta *metav1.ObjectMeta) {
	if meta.Name == "" && meta.GenerateName == "" {
		c.Required(nameRule, metadataPath.Child("name"), "must be set, unless generateName is")
	}
	c.names(nameRule, metadataPath, meta)
	c.metadataSyntax(metadataPath, meta)
}

func (c *check) names(rule *validators.Rule, at *field.Path, meta *metav1.ObjectMeta) {
	c.wellFormed(rule, at, "name", meta.Name, validation.IsDNS1035Label, serviceNameForm)
	c.wellFormed(rule, at, "generateName", meta.GenerateName, func(prefix string) []string {
		return apivalidation.NameIsDNS1035Label(prefix, true)
	}, "at most 63 lower-case letters, digits and hyphens, starting with a letter")
}

func (c *check) ownerLabel(meta *metav1.ObjectMeta, label, kind string) {
	name, labelled := meta.Labels[label]
	isOwner := func(owner metav1.OwnerReference) bool { return owner.Kind == kind && owner.Name == name }
	if labelled && !slices.ContainsFunc(meta.OwnerReferences, isOwner) {
		c.Invalid(ownerLabelRule, metadataPath.Child("labels").Key(label), "must name a %s in ownerReferences; otherwise remove the label", kind)
	}
}

func (c *check) metadataSyntax(at *field.Path, meta *metav1.ObjectMeta) {
	if !c.Applies(labelSyntaxRule) {
		return
	}
	c.labelSyntax(at.Child("labels"), meta.Labels)
	for key := range meta.Annotations {
		if !isPlainName(strings.TrimPrefix(key, scaling)) && len(validation.IsQualifiedName(strings.ToLower(key))) > 0 {
			c.Invalid(labelSyntaxRule, at.Child("annotations").Key(key), "the key must be %s", qualifiedForm)
		}
	}
}

func (c *check) labelSyntax(at *field.Path, labels map[string]string) {
	for key, value := range labels {
		if len(validation.IsQualifiedName(key)) > 0 {
			c.Invalid(labelSyntaxRule, at.Key(key), "the key must be %s", qualifiedForm)
		}
		if len(validation.IsValidLabelValue(value)) > 0 {
			c.Invalid(labelSyntaxRule, at.Key(key), "must be at most 63 letters, digits, hyphens, underscores and dots, with a letter or digit at both ends")
		}
	}
}

package knative

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
	"github.com/fieldgate/fieldgate/validators/internal/metadata"
)

const (
	serviceLabel       = servingGroup + "/service"
	configurationLabel = servingGroup + "/configuration"
	revisionLabel      = servingGroup + "/revision"
)

var metadataRules = []*validators.Rule{ruleName, ruleMetadata, ruleOwnerLabel, ruleLabelSyntax}

var ruleName = &validators.Rule{
	ID:      "knative/name",
	Summary: "The object has a name, or a generateName, that can name a Kubernetes Service.",
	Refuses: []validators.Example{
		{Change: "metadata.name: basket.v2", Field: "metadata.name"},
		{Change: "metadata.name: null", Field: "metadata.name"},
		{Change: "metadata.generateName: Basket-", Field: "metadata.generateName"},
	},
	Accepts: []validators.Example{{Change: "metadata: {generateName: basket-}"}},
}

var ruleMetadata = &validators.Rule{
	ID:      "knative/metadata",
	Summary: "The rest of the object's own metadata is what Kubernetes wants of any custom resource.",
	Refuses: []validators.Example{
		{Change: "metadata.labels[team]: shop & basket", Field: "metadata.labels"},
		{As: validators.AsUpdate, Change: "metadata.namespace: other", Field: "metadata.namespace"},
	},
	Accepts: []validators.Example{{Change: "metadata.labels[example.com/team]: shop"}},
}

var ruleOwnerLabel = &validators.Rule{
	ID:      "knative/owner-label",
	Summary: "A label that names the owning Service or Configuration has an owner reference to match.",
	Why:     "Knative sets both on what it makes. A copy of such an object must drop the label.",
	Refuses: []validators.Example{
		{Base: routeSample, Change: "metadata.labels[serving.knative.dev/service]: basket", Field: "metadata.labels[serving.knative.dev/service]"},
	},
	Accepts: []validators.Example{
		{Base: routeSample, Before: "metadata.ownerReferences: [{apiVersion: serving.knative.dev/v1, kind: Service, name: basket, uid: 0b5c}]", Change: "metadata.labels[serving.knative.dev/service]: basket"},
	},
}

var ruleLabelSyntax = &validators.Rule{
	ID:      "knative/label-syntax",
	Summary: "A template's labels, annotations and node selector have the form that Kubernetes demands.",
	Why:     "Knative does not look at them, and then cannot create the Revision or its Pods.",
	Profile: validators.Recommended,
	Refuses: []validators.Example{
		{Change: inTemplate + ".labels[team]: shop & basket", Field: inTemplate + ".labels"},
		{Change: inAnnotations + "[cost centre]: '7'", Field: inAnnotations},
	},
	Accepts: []validators.Example{{Change: inTemplate + ".labels[team]: shop"}},
}

func (c *check) objectMetadata(write validators.Metadata) {
	metadata.Name(c.Check, ruleName, write, fields.ServiceName)
	metadata.Prefix(c.Check, ruleName, write, fields.ServiceName)
	if !c.WritesStatus() {
		metadata.Contents(c.Check, ruleMetadata, write)
	}
}

// asSubmitted is the metadata as Knative's defaulting sees it, before a name is generated.
func asSubmitted(write validators.Metadata) *metav1.ObjectMeta {
	if !write.NameGenerated {
		return write.Meta
	}
	unnamed := *write.Meta
	unnamed.Name = ""
	return &unnamed
}

func (c *check) ownerLabel(meta *metav1.ObjectMeta, label, kind string) {
	name, labelled := meta.Labels[label]
	isOwner := func(owner metav1.OwnerReference) bool { return owner.Kind == kind && owner.Name == name }
	if labelled && !slices.ContainsFunc(meta.OwnerReferences, isOwner) {
		c.Invalid(ruleOwnerLabel, metadata.Path.Child("labels").Key(label), "must name a %s in ownerReferences; otherwise remove the label", kind)
	}
}

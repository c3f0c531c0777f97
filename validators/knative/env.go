package knative

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

var envRules = []*validators.Rule{ruleEnv, ruleReservedEnv, ruleEnvSource}

var ruleEnv = &validators.Rule{
	ID:      "knative/env",
	Summary: "An env entry has a name, and an envFrom entry has exactly one source.",
	Refuses: []validators.Example{
		{Change: inApp + ".env[0]: {value: info}", Field: inApp + ".env[0].name"},
		{Change: inApp + ".envFrom[0]: {prefix: DB_}", Field: inApp + ".envFrom[0]"},
	},
	Accepts: []validators.Example{{Change: inApp + ".envFrom[0]: {prefix: DB_, secretRef: {name: db}}"}},
}

var ruleReservedEnv = &validators.Rule{
	ID:      "knative/reserved-env",
	Summary: "No container sets K_SERVICE, K_CONFIGURATION or K_REVISION, and the serving container does not set PORT.",
	Refuses: []validators.Example{{Change: inApp + `.env[0]: {name: PORT, value: "8080"}`, Field: inApp + ".env[0].name"}},
	Accepts: []validators.Example{{Before: addSidecar, Change: inSidecar + `.env[0]: {name: PORT, value: "8300"}`}},
}

var ruleEnvSource = &validators.Rule{
	ID:      "knative/env-source",
	Summary: "A variable has a name that Kubernetes accepts and one complete source.",
	Profile: validators.Recommended,
	Refuses: []validators.Example{
		{Change: inApp + ".env[0]: {name: LEVEL=info}", Field: inApp + ".env[0].name"},
		{Change: inApp + ".env[0]: {name: KEY, value: x, valueFrom: {secretKeyRef: {name: db, key: key}}}", Field: inApp + ".env[0].valueFrom"},
		{Change: inApp + ".env[0]: {name: KEY, valueFrom: {}}", Field: inApp + ".env[0].valueFrom"},
		{Change: inApp + ".env[0]: {name: KEY, valueFrom: {secretKeyRef: {name: db}}}", Field: inApp + ".env[0].valueFrom.secretKeyRef.key"},
		{Change: inApp + ".envFrom[0].configMapRef.name: Basket_Settings", Field: inApp + ".envFrom[0].configMapRef.name"},
	},
	Accepts: []validators.Example{{Change: inApp + ".env[0]: {name: KEY, valueFrom: {secretKeyRef: {name: db, key: key}}}"}},
}

var (
	variableName = fields.NewForm(validation.IsRelaxedEnvVarName, "printable ASCII without =")
	dataKey      = fields.NewForm(fields.IfShort(validation.IsConfigMapKey), "letters, digits, hyphens, underscores and dots")
)

func checkEnv(containerAt fields.Field, container *corev1.Container, role role) {
	for i := range container.Env {
		checkVariable(containerAt.Child("env").Index(i), &container.Env[i], role)
	}
	for i, source := range container.EnvFrom {
		at := containerAt.Under(ruleEnvSource).Child("envFrom").Index(i)
		fields.ExactlyOne(at.Under(ruleEnv), fields.Chosen("configMapRef", source.ConfigMapRef != nil), fields.Chosen("secretRef", source.SecretRef != nil))
		if source.ConfigMapRef != nil {
			fields.PresentAs(at.Child("configMapRef").Child("name"), source.ConfigMapRef.Name, fields.Subdomain)
		}
		if source.SecretRef != nil {
			fields.PresentAs(at.Child("secretRef").Child("name"), source.SecretRef.Name, fields.Subdomain)
		}
	}
}

func checkVariable(at fields.Field, variable *corev1.EnvVar, role role) {
	name := at.Child("name")
	fields.Present(name.Under(ruleEnv), variable.Name)
	fields.EmptyOr(name.Under(ruleEnvSource), variable.Name, variableName)
	switch variable.Name {
	case "K_SERVICE", "K_CONFIGURATION", "K_REVISION":
		name.Under(ruleReservedEnv).Forbidden("Knative sets %s itself; remove it or choose another name", variable.Name)
	case "PORT":
		if role.kind == servingContainer {
			name.Under(ruleReservedEnv).Forbidden("Knative sets PORT itself; choose its value with ports[0].containerPort")
		}
	}

	source := variable.ValueFrom
	if source == nil {
		return
	}
	at = at.Under(ruleEnvSource).Child("valueFrom")
	if variable.Value != "" {
		at.Forbidden("cannot be set together with value")
	}
	if source.FileKeyRef == nil {
		fields.ExactlyOne(at,
			fields.Chosen("configMapKeyRef", source.ConfigMapKeyRef != nil), fields.Chosen("secretKeyRef", source.SecretKeyRef != nil),
			fields.Chosen("fieldRef", source.FieldRef != nil), fields.Chosen("resourceFieldRef", source.ResourceFieldRef != nil))
	}
	if ref := source.ConfigMapKeyRef; ref != nil {
		checkKeyReference(at.Child("configMapKeyRef"), ref.Name, ref.Key)
	}
	if ref := source.SecretKeyRef; ref != nil {
		checkKeyReference(at.Child("secretKeyRef"), ref.Name, ref.Key)
	}
}

func checkKeyReference(at fields.Field, object, key string) {
	fields.PresentAs(at.Child("name"), object, fields.Subdomain)
	fields.PresentAs(at.Child("key"), key, dataKey)
}

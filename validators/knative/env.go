package knative

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

var envRules = []*validators.Rule{envRule, reservedEnvRule, envSourceRule}

var envRule = &validators.Rule{
	ID:      "knative/env",
	Summary: "An env entry has a name, and an envFrom entry has exactly one source.",
	Refuses: []example{set(inApp+".env[0]", "{value: info}", ".name"), set(inApp+".envFrom[0]", "{prefix: DB_}")},
	Accepts: []example{set(inApp+".envFrom[0]", "{prefix: DB_, secretRef: {name: db}}")},
}

var reservedEnvRule = &validators.Rule{
	ID:      "knative/reserved-env",
	Summary: "No container sets K_SERVICE, K_CONFIGURATION or K_REVISION, and the serving container does not set PORT.",
	Refuses: []example{set(inApp+".env[0]", `{name: PORT, value: "8080"}`, ".name")},
	Accepts: []example{after(addSidecar, set(inSidecar+".env[0]", `{name: PORT, value: "8300"}`))},
}

var envSourceRule = &validators.Rule{
	ID:      "knative/env-source",
	Summary: "A variable has a name that Kubernetes accepts and one complete source.",
	Profile: validators.Recommended,
	Refuses: []example{
		set(inApp+".env[0]", "{name: LEVEL=info}", ".name"),
		set(inApp+".env[0]", "{name: KEY, value: x, valueFrom: {secretKeyRef: {name: db, key: key}}}", ".valueFrom"),
		set(inApp+".env[0]", "{name: KEY, valueFrom: {}}", ".valueFrom"),
		set(inApp+".env[0]", "{name: KEY, valueFrom: {secretKeyRef: {name: db}}}", ".valueFrom.secretKeyRef.key"),
		set(inApp+".envFrom[0].configMapRef.name", "Basket_Settings"),
	},
	Accepts: []example{set(inApp+".env[0]", "{name: KEY, valueFrom: {secretKeyRef: {name: db, key: key}}}")},
}

func (c *check) env(containerAt *field.Path, container *corev1.Container, role role) {
	for i := range container.Env {
		c.variable(containerAt.Child("env").Index(i), &container.Env[i], role)
	}
	for i, source := range container.EnvFrom {
		at := containerAt.Child("envFrom").Index(i)
		c.exactlyOne(envRule, at, member{"configMapRef", source.ConfigMapRef != nil}, member{"secretRef", source.SecretRef != nil})
		if source.ConfigMapRef != nil {
			c.envObject(at.Child("configMapRef"), source.ConfigMapRef.Name)
		}
		if source.SecretRef != nil {
			c.envObject(at.Child("secretRef"), source.SecretRef.Name)
		}
	}
}

func (c *check) variable(at *field.Path, variable *corev1.EnvVar, role role) {
	c.present(envRule, at, "name", variable.Name)
	switch variable.Name {
	case "K_SERVICE", "K_CONFIGURATION", "K_REVISION":
		c.Forbidden(reservedEnvRule, at.Child("name"), "Knative sets %s itself; remove it or choose another name", variable.Name)
	case "PORT":
		if role.kind == servingContainer {
			c.Forbidden(reservedEnvRule, at.Child("name"), "Knative sets PORT itself; choose its value with ports[0].containerPort")
		}
	}
	c.wellFormed(envSourceRule, at, "name", variable.Name, validation.IsRelaxedEnvVarName, "printable ASCII without =")

	source := variable.ValueFrom
	if source == nil || !c.Applies(envSourceRule) {
		return
	}
	at = at.Child("valueFrom")
	if variable.Value != "" {
		c.Forbidden(envSourceRule, at, "cannot be set together with value")
	}
	if source.FileKeyRef == nil {
		c.exactlyOne(envSourceRule, at,
			member{"configMapKeyRef", source.ConfigMapKeyRef != nil}, member{"secretKeyRef", source.SecretKeyRef != nil},
			member{"fieldRef", source.FieldRef != nil}, member{"resourceFieldRef", source.ResourceFieldRef != nil})
	}
	if ref := source.ConfigMapKeyRef; ref != nil {
		c.envKey(at.Child("configMapKeyRef"), ref.Name, ref.Key)
	}
	if ref := source.SecretKeyRef; ref != nil {
		c.envKey(at.Child("secretKeyRef"), ref.Name, ref.Key)
	}
}

func (c *check) envKey(at *field.Path, object, key string) {
	c.envObject(at, object)
	c.present(envSourceRule, at, "key", key)
	c.wellFormed(envSourceRule, at, "key", key, validation.IsConfigMapKey, "letters, digits, hyphens, underscores and dots")
}

func (c *check) envObject(at *field.Path, name string) {
	c.present(envSourceRule, at, "name", name)
	c.wellFormed(envSourceRule, at, "name", name, validation.IsDNS1123Subdomain, subdomainForm)
}

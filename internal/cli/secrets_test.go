package cli

import (
	"strings"
	"testing"
)

func TestNoFormatShowsASecret(t *testing.T) {
	var texts []string
	for _, place := range []string{
		"env: [{name: PORT, value: $}]", "env: [A=$]", "env: [{A: $}]", "env: [{name: A, vaule: $}]", "env: {A: $}",
		"env: [{name: A, value: $, valueFrom: {}}]", "args: --password=$", "command: {sh: $}", "password: $",
		"readinessProbe: {httpGet: {httpHeaders: [{Authorization: Bearer $}]}}", "ports: 1 # $", "a: https://me:$@example.com",
		"a: *$", "a: !!int $", "a: $: b", `a: "\$"`, "a: |\n          $", "a: $\n        a: $",
	} {
		texts = append(texts, knativeService+"        "+place+"\n")
	}
	texts = append(texts,
		"apiVersion: v1\nkind: 'Secret'\nstringData: {a: $, a: $}\n",
		`{"apiVersion": "v1", "kind": "Secret", "data": {"a": "\$" $}}`+"\n",
		"apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  config.yaml: |\n"+
			"    apiVersion: gardenlet.config.gardener.cloud/v1alpha1\n    kind: GardenletConfiguration\n    password: *$\n",
	)
	for _, secret := range []string{"canary", "Canary7/+x"} {
		for _, format := range []string{"text", "json", "sarif", "junit", "html"} {
			outcome := runCommand(t, strings.ReplaceAll(documents(texts...), "$", secret), "check", "-o", format)
			printed := outcome.stdout + outcome.stderr
			if !strings.Contains(printed, "knative/reserved-env") || strings.Contains(strings.ToLower(printed), "canary") {
				t.Errorf("%s shows the secret, or no findings:\n%s", format, printed)
			}
		}
	}
}

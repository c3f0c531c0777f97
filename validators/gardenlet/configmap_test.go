package gardenlet

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/fieldgate/fieldgate/internal/object/yamljson"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
)

const header = "apiVersion: gardenlet.config.gardener.cloud/v1alpha1\nkind: GardenletConfiguration\n"

func configMapOf(t testing.TB, data map[string]string) []byte {
	return marshal(t, map[string]any{"apiVersion": "v1", "kind": "ConfigMap", "data": data})
}

func TestWhichValuesAreConfigurations(t *testing.T) {
	const badLevel, broken = "invalid; log data[a].logLevel", "invalid; syntax data[a]"
	set := ruletest.Set(t, New())
	for name, c := range map[string]struct{ text, want string }{
		"YAML":                    {header + "logLevel: warn", badLevel},
		"JSON":                    {` {"kind": "GardenletConfiguration", "logLevel": "warn"}`, badLevel},
		"comment and marker":      {"# settings\n---\n" + header + "logLevel: warn", badLevel},
		"byte order mark, CRLF":   {"\ufeff" + strings.ReplaceAll(header, "\n", "\r\n") + "logLevel: warn\r\n", badLevel},
		"second document ignored": {header + "---\nlogLevel: warn", "valid"},
		"unknown field":           {header + "loglevel: info", "valid; unknown-field data[a].loglevel (warning)"},
		"wrong type":              {header + "logLevel: 5", "invalid; field-type data[a].logLevel"},
		"huge exponent":           {header + "resources: {reserved: {a: '1e999999999'}}", "invalid; field-type data[a].resources.reserved[a]"},
		"other version":           {strings.Replace(header, "v1alpha1", "v1", 1), "invalid; config-kind data[a].apiVersion"},
		"misspelt kind":           {strings.Replace(header, "Configuration", "Configurations", 1), "invalid; config-kind data[a].kind"},
		"too deep":                {header + "a: " + strings.Repeat("[", 300) + strings.Repeat("]", 300), "unchecked"},

		"open bracket":         {header + "logLevel: [info", broken},
		"tab":                  {header + "controllers:\n\tshoot: {}", broken},
		"indented kind":        {strings.Replace(header, "\nkind", "\n  kind", 1), broken},
		"quoted, indented":     {"  'kind': \"GardenletConfiguration\"\n  a: b: c", broken},
		"no colon":             {strings.Replace(header, ":", "", 1), broken},
		"unrendered template":  {header + "{{- if .Values.debug }}\nlogLevel: debug\n{{- end }}", broken},
		"empty first document": {"---\n---\n" + header, broken},
		"cut JSON":             {`{"kind": "GardenletConfiguration", "logLevel": `, broken},
		"flow style":           {"{kind: GardenletConfiguration}", broken},
		"private text":         {header + "logLevel: !!int private", broken},
		"alias bomb":           {header + "a: &a [" + strings.Repeat("1,", 999) + "]\nb: &b [" + strings.Repeat("*a,", 999) + "]\nc: [" + strings.Repeat("*b,", 999) + "]", "unchecked"},

		"other kind":         {"kind: Other\nlogLevel: warn", "skipped"},
		"prose":              {"See the GardenletConfiguration.", "skipped"},
		"comment":            {"# not a GardenletConfiguration\nlevel: [", "skipped"},
		"manual":             {"# Setup\n\nWrite this:\n\n```yaml\n" + header + "```\n", "skipped"},
		"manual with a note": {"Note: write this\n\n```yaml\n" + header + "```\n", "skipped"},
		"script":             {"#!/bin/sh\ncat <<EOF\n" + header + "EOF\n", "skipped"},
		"Helm values":        {"config:\n  kind: GardenletConfiguration\n  logLevel: warn", "skipped"},
		"template of values": {"config:\n  kind: GardenletConfiguration\n{{ end }}", "skipped"},
	} {
		t.Run(name, func(t *testing.T) {
			verdict := set.Review(t.Context(), validators.Review{Operation: validators.Create, Object: configMapOf(t, map[string]string{"a": c.text, "other": "a: ["})})
			if got := summary(verdict); got != c.want {
				t.Errorf("want %s, got %s: %+v", c.want, got, verdict)
			}
			if strings.Contains(string(marshal(t, verdict)), "private") {
				t.Errorf("a message quotes the value: %+v", verdict)
			}
		})
	}
}

func TestAValueThatWasNotReadIsNeverValid(t *testing.T) {
	verdict := ruletest.Set(t, New()).Review(t.Context(), validators.Review{
		Object: configMapOf(t, map[string]string{"a": header + "logLevel: [warn"}), Parameters: []byte(`{"exempt": ["gardenlet/syntax"]}`),
	})
	if verdict.Result != validators.Unchecked || !strings.Contains(verdict.Reason, "data[a]") {
		t.Errorf("want unchecked, with the key: %+v", verdict)
	}
}

func TestTheValuesOfAllKeysShareOneLimit(t *testing.T) {
	const keys = 8
	data := map[string]string{}
	for i := range keys {
		data[fmt.Sprint(i)] = fmt.Sprintf("%s# %d\nx: [%s]", header, i, strings.Repeat("1,", yamljson.MaxValues/(keys-1)))
	}
	set, large := ruletest.Set(t, New()), configMapOf(t, data)
	if verdict := set.Review(t.Context(), validators.Review{Object: large}); verdict.Result != validators.Unchecked || !strings.Contains(verdict.Reason, "limit") {
		t.Errorf("want unchecked for a limit, got %s: %s", verdict.Result, verdict.Reason)
	}
	delete(data, "0")
	delete(data, "1")
	mended := validators.Review{Operation: validators.Update, Object: configMapOf(t, data), OldObject: large}
	if verdict := set.Review(t.Context(), mended); verdict.Result != validators.Valid {
		t.Errorf("want an update to mend it, got %s: %s", verdict.Result, verdict.Reason)
	}
}

func TestEveryValueIsJudged(t *testing.T) {
	object := ruletest.JSON(t, "{apiVersion: v1, kind: ConfigMap, colour: blue}",
		"data: "+string(marshal(t, map[string]any{"a.yaml": header + "logLevel: warn", "b": header + "logFormat: xml", "c": 5})),
		"data.d: {kind: GardenletConfiguration}",
		"binaryData.e: "+base64.StdEncoding.EncodeToString([]byte(header+"logLevel: warn")))
	got := summary(ruletest.Set(t, New()).Review(t.Context(), validators.Review{Operation: validators.Create, Manifest: true, Object: object}))
	if want := "invalid; log binaryData[e].logLevel; log data[a.yaml].logLevel; log data[b].logFormat; field-type data[d]"; got != want {
		t.Errorf("want %s\n got %s", want, got)
	}
}

func TestConfigMapUpdate(t *testing.T) {
	holding := func(change string) []byte {
		return configMapOf(t, map[string]string{"a": string(ruletest.JSON(t, sampleConfiguration, change))})
	}
	const movedPods = "seedConfig.spec.networks.pods: 10.9.0.0/16"
	set := ruletest.Set(t, New())
	for name, c := range map[string]struct{ before, after, want string }{
		"old and new faults": {"logLevel: warn\nlogFormat: xml", "logLevel: warn\nlogFormat: csv", "invalid; log data[a].logFormat; log data[a].logLevel (old)"},
		"immutable network":  {"logLevel: warn", movedPods, "invalid; seed-immutable data[a].seedConfig.spec.networks.pods"},
		"mended overlap":     {"seedConfig.spec.networks.pods: 10.0.0.0/8", movedPods, "valid"},
		"mended gap":         {"seedConfig.spec.networks.pods: null", movedPods, "valid"},
		"another seed":       {"seedConfig.metadata.name: other", movedPods, "valid"},
	} {
		verdict := set.Review(t.Context(), validators.Review{Operation: validators.Update, OldObject: holding(c.before), Object: holding(c.after)})
		if got := summary(verdict); got != c.want {
			t.Errorf("%s: want %s, got %s", name, c.want, got)
		}
	}
}

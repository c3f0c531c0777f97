package cli

import (
	"strings"
	"testing"

	"github.com/fieldgate/fieldgate/validators"
)

func TestASettingIsReadByItsType(t *testing.T) {
	all := []settable{
		{validators.Parameter{Name: "exempt", Type: validators.TextListParameter}, ""},
		{validators.Parameter{Name: "version", Type: validators.TextParameter}, "wheel"},
		{validators.Parameter{Name: "version", Type: validators.TextParameter}, "kiln"},
		{validators.Parameter{Name: "cone", Type: validators.IntegerParameter}, "kiln"},
		{validators.Parameter{Name: "lit", Type: validators.BooleanParameter}, "kiln"},
		{validators.Parameter{Name: "potters", Type: validators.TextListParameter}, "kiln"},
		{validators.Parameter{Name: "glazes", Type: validators.TextMapParameter}, "kiln"},
		{validators.Parameter{Name: "gates", Type: validators.BooleanMapParameter}, "kiln"},
		{validators.Parameter{Name: "untyped"}, "kiln"},
	}
	for settings, want := range map[string]string{
		"kiln.version=1.30":                      `{"version":"1.30"}`,
		"version=1.30":                           `{"version":"1.30"}`,
		"kiln.cone=6;cone=-7":                    `{"cone":-7}`,
		"kiln.lit=true":                          `{"lit":true}`,
		"potters=Team A, Team B;potters=[\"C\"]": `{"potters":["Team A","Team B","C"]}`,
		"exempt={a/b,c/*};exempt=d/e f/g":        `{"exempt":["a/b","c/*","d/e","f/g"]}`,
		"kiln.glazes.a.b=1.0;glazes.c=x=y":       `{"glazes":{"a.b":"1.0","c":"x=y"}}`,
		"kiln.gates.A=true;kiln.gates.B=false":   `{"gates":{"A":true,"B":false}}`,
		"untyped=5":                              `{"untyped":"5"}`,
		"untyped.a=5":                            `{"untyped":{"a":"5"}}`,

		"kiln.cone=60s":     "the value must be a whole number",
		"kiln.cone=":        "the value must be a whole number",
		"kiln.lit=maybe":    "the value must be true or false",
		"kiln.glazes=tin":   "kiln.glazes is a map; use kiln.glazes.KEY=VALUE",
		"kiln.cone.a=1":     "kiln.cone has no keys; use kiln.cone=VALUE",
		"kiln.cone":         "use KEY=VALUE",
		"kiln.cones=1":      `unknown parameter "kiln.cones"; did you mean "kiln.cone"?`,
		"wheel.version=1.0": "it has no effect with --validator kiln",
	} {
		values, got := parameterValues{}, ""
		for setting := range strings.SplitSeq(settings, ";") {
			_, err := values.add(setting, all, "kiln")
			if got = string(mustMarshal(values)); err != nil {
				got = err.Error()
			}
		}
		if got != want {
			t.Errorf("%s: want %s, got %s", settings, want, got)
		}
	}
}

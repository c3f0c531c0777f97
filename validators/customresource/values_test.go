package customresource

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
)

func TestPathsAndMessages(t *testing.T) {
	for _, c := range []struct{ schema, value, want, message string }{
		{"{type: integer}", "1.5", "field-type spec", "must be an integer"},
		{"{type: string, enum: [a]}", "7", "field-type spec", "must be a string"},
		{"{type: string, format: date}", "7", "field-type spec", "must be a string"},
		{"{x-kubernetes-int-or-string: true}", "true", "field-type spec", "an integer or a string"},
		{"{type: array, items: {type: string}}", "[null]", "field-type spec[0]", "must be a string"},
		{"{type: string, enum: [a, b]}", "c", "schema spec", `must be one of "a", "b"`},
		{"{type: string, format: date}", "today", "schema spec", "must have the format date"},
		{"{type: string, anyOf: [{format: ipv4}, {format: ipv6}]}", "a", "schema spec; schema spec", "format ipv4, unless another alternative"},
		{"{type: string, maxLength: 1}", "ab", "schema spec", "at most 1 characters"},
		{"{type: integer, format: int32}", "2147483648", "schema spec", "must fit the format int32"},
		{"{type: number, multipleOf: 0.5}", "1", "schema spec", "no whole number"},
		{"{type: object, required: [a.b], properties: {a.b: {type: string}}}", "{}", "schema spec[a.b]", "must be set"},
		{"{type: object, additionalProperties: {type: string, pattern: ^a}}", "{k: b}", "schema spec[k]", "must match '^a'"},
		{
			"{type: object, oneOf: [{required: [a]}, {required: [b]}], properties: {a: {type: string}, b: {type: string}}}",
			"{a: a, b: b}", "schema spec", "exactly one of the alternatives under oneOf, which require a, or b",
		},
		{
			"{type: object, properties: {a: {type: array, default: [1], items: {type: integer, minimum: 2}}}}",
			"{}", "schema spec.a", "at spec.a[0], once defaults",
		},
	} {
		expect(t, judgeBy(t, crdWith(t, c.schema))(create(thing(t, "spec: "+c.value))), "invalid; "+c.want, c.message)
	}
}

func TestMessagesQuoteNoSecret(t *testing.T) {
	const secret = "hunter2-secret"
	ruled := func(rule string) string {
		return `{type: object, x-kubernetes-validations: [` + rule + `], properties: {
			text: {type: string}, dbPassword: {type: string}, byName: {type: object, additionalProperties: {type: string}},
			env: {type: array, items: {type: object, properties: {name: {type: string}, value: {type: string}}}}}}`
	}
	object := "{text: S, dbPassword: S, byName: {}}"
	for schema, value := range map[string]string{
		"{type: integer}":                                                   "S",
		"{type: string, format: uuid}":                                      "S",
		"{type: string, enum: [a]}":                                         "S",
		"{type: string, pattern: ^a}":                                       "S",
		"{type: string, minLength: 99}":                                     "S",
		"{type: string, anyOf: [{format: ipv4}]}":                           "S",
		"{type: array, x-kubernetes-list-type: set, items: {type: string}}": "[S, S]",
		`{type: string, format: duration, x-kubernetes-validations: [{rule: self == self}]}`:    "S",
		"{type: object, x-kubernetes-embedded-resource: true, properties: {a: {type: string}}}": "{metadata: {annotations: {a b: S}, labels: S}}",
		ruled(`{rule: "int(self.text) > 0"}`):                                                   object,
		ruled(`{rule: "url(self.text).getHost() != ''"}`):                                       object,
		ruled(`{rule: "self.byName[self.text] != ''"}`):                                         object,
		ruled(`{rule: "false", messageExpression: "'weak: ' + self.dbPassword"}`):               object,
		ruled(`{rule: "false", messageExpression: "self.env[0].name + self.env[0].value"}`):     "{env: [{name: A, value: S}]}",
	} {
		verdict := judgeBy(t, crdWith(t, schema))(stored(thing(t, "spec: "+strings.ReplaceAll(value, "S", secret))))
		if len(verdict.Errors) == 0 || strings.Contains(fmt.Sprint(verdict), secret) {
			t.Errorf("%s: %+v", schema, verdict)
		}
	}
}

func TestIntegersThatGatekeeperRounded(t *testing.T) {
	pair := func(rule string) string {
		return `{type: object, x-kubernetes-validations: [{rule: "` + rule + `"}], properties: {
			id: {type: integer}, other: {type: object, properties: {id: {type: integer}}}}}`
	}
	const items = "type: array, items: {type: object, properties: {id: {type: integer}, name: {type: string}}}"
	for _, c := range []struct{ schema, value, want string }{
		{"{type: integer, enum: [4611686018427387905]}", "HUGE", "valid; warn schema spec"},
		{"{type: integer, multipleOf: 7}", "HUGE", "valid; warn schema spec"},
		{"{type: integer, maximum: 4611686018427387904}", "HUGE", "valid; warn schema spec"},
		{"{type: integer, anyOf: [{multipleOf: 7}]}", "HUGE", "valid; warn schema spec; warn schema spec"},
		{"{type: integer, maximum: 100}", "HUGE", "invalid; schema spec"},
		{"{type: integer, format: int32}", "HUGE", "invalid; schema spec"},
		{"{type: string}", "HUGE", "invalid; field-type spec"},
		{"{type: array, items: {type: integer, enum: [1]}}", "[HUGE, 2]", "invalid; schema spec[1]; warn schema spec[0]"},
		{"{type: array, x-kubernetes-list-type: set, items: {type: integer}}", "[HUGE, HUGE, 1, 1]", "invalid; list-type spec[3]; warn list-type spec[1]"},
		{"{x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name], " + items + "}", "[{name: a, id: HUGE}, {name: a, id: HUGE}]", "invalid; list-type spec[1]"},
		{"{type: integer, x-kubernetes-validations: [{rule: self % 2 == 1}]}", "HUGE", "valid; warn cel spec"},
		{pair("self.id % 2 == 1"), "{id: HUGE}", "valid; warn cel spec"},
		{pair("self.?other.?id.orValue(1) % 2 == 1"), "{other: {id: HUGE}}", "valid; warn cel spec"},
		{pair("self.other.id == 1"), "{id: HUGE, other: {id: 2}}", "invalid; cel spec"},
		{pair("self.id == 1 || !has(self.other)"), "{id: 2, other: {id: HUGE}}", "invalid; cel spec"},
		{pair("!has(self.id)"), "{id: HUGE}", "invalid; cel spec"},
		{`{x-kubernetes-validations: [{rule: "self[0] != self[1]"}], ` + items + "}", "[{id: HUGE}, {id: HUGE}]", "valid; warn cel spec"},
		{`{x-kubernetes-validations: [{rule: "self.all(i, i.name != 'a')"}], ` + items + "}", "[{id: HUGE, name: a}]", "invalid; cel spec"},
	} {
		judge, object := judgeBy(t, crdWith(t, c.schema)), thing(t, "spec: "+c.value)
		verdict := judge(create(bytes.ReplaceAll(object, []byte(`"HUGE"`), []byte("4.611686018427388e+18"))))
		if got := summary(verdict); got != c.want || len(verdict.Warnings) > 0 && !strings.Contains(verdict.Warnings[0].Message, "Gatekeeper rounds") {
			t.Errorf("%s: want %q, got %+v", c.schema, c.want, verdict)
		}
		if exact := judge(create(bytes.ReplaceAll(object, []byte(`"HUGE"`), []byte("4611686018427388000")))); len(exact.Errors) == 0 || len(exact.Warnings) > 0 {
			t.Errorf("%s: an exact integer should give only errors, got %+v", c.schema, exact)
		}
	}
}

package customresource

import "testing"

func TestWhatIsPlainlyAcceptedAsIntOrStringPassesTheServersValidator(t *testing.T) {
	const either = "x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]"
	values := []any{"1", "10Mi", "soon", "", int64(-1), int64(1), int64(99), int64(1 << 40), 1.5, true, nil, []any{}, map[string]any{}}
	for schema, wantAccepted := range map[string]int{
		"x-kubernetes-int-or-string: true":      7,
		either:                                  7,
		either + ", pattern: '^[0-9]+(Mi)?$'":   5,
		either + ", minimum: 0, maximum: 50":    5,
		either + ", minLength: 1, maxLength: 1": 4,
		either + ", enum: [soon, 1]":            1,
		either + ", format: date":               3,
		either + ", not: {enum: [soon]}":        0,
		either + ", allOf: [{maxLength: 1}]":    0,
		either + ", multipleOf: 2":              0,

		"x-kubernetes-int-or-string: true, anyOf: [{maxLength: 1, maximum: 0}, {minLength: 9, minimum: 1000}]":  0,
		"x-kubernetes-int-or-string: true, allOf: [{anyOf: [{type: integer}, {type: string}]}, {maxLength: 1}]": 0,
	} {
		k := must(must(readDefinition(crdWith(t, "{"+schema+"}"))).compile("v1")).root.property("spec").ownKeywords()
		accepted := 0
		for _, value := range values {
			if !k.plainlyAccept(value) {
				continue
			}
			if accepted++; len(k.faults(value)) > 0 {
				t.Errorf("%s: %v is accepted, but has the faults %+v", schema, value, k.faults(value))
			}
		}
		if accepted != wantAccepted {
			t.Errorf("%s: want %d values accepted, got %d", schema, wantAccepted, accepted)
		}
	}
}

package scan

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/validators"
)

// Plan sums up what a planned change does to each kind. In JSON it is the list of Kinds.
type Plan struct{ kinds map[string]*KindPlan }

// KindPlan is the part of a plan that is about one kind.
type KindPlan struct {
	// Kind is KIND.GROUP.
	Kind string `json:"kind"`
	// CRD names the kind's candidate, if it has one, and CRDResult is the verdict on that.
	CRD       string            `json:"crd,omitempty"`
	CRDResult validators.Result `json:"crdResult,omitempty"`
	// Objects counts those that were judged.
	Objects int `json:"objects"`
	// Migrations counts the objects whose version goes away, by what they need.
	Migrations map[Migration]int `json:"migrations,omitempty"`
	// NotJudged lists the versions that a webhook converts some of the objects to.
	NotJudged []string       `json:"versionsNotJudged,omitempty"`
	Fields    []*FieldChange `json:"fields,omitempty"`

	fields map[fieldKey]*FieldChange
	// converted are the versions of a candidate that has a webhook.
	converted []string
}

// FieldChange counts the objects that one rule treats otherwise at one field.
type FieldChange struct {
	// Field has [*] for any item of a list.
	Field  string `json:"field"`
	Rule   string `json:"rule"`
	Breaks int    `json:"breaks"`
	// BlocksUpdates counts those of the broken objects that can then not be updated.
	BlocksUpdates int `json:"blocksUpdates"`
	Fixes         int `json:"fixes"`
}

type fieldKey struct{ field, rule string }

// Kinds lists those that have a candidate or that the change bears on, the worst fields first.
func (p Plan) Kinds() (kinds []*KindPlan) {
	for _, name := range slices.Sorted(maps.Keys(p.kinds)) {
		kind := p.kinds[name]
		slices.SortFunc(kind.Fields, func(a, b *FieldChange) int {
			return cmp.Or(b.Breaks-a.Breaks, b.Fixes-a.Fixes, cmp.Compare(a.Field, b.Field), cmp.Compare(a.Rule, b.Rule))
		})
		if kind.CRD != "" || len(kind.Fields) > 0 {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// IsZero keeps an empty plan out of JSON.
func (p Plan) IsZero() bool { return len(p.Kinds()) == 0 }

// MarshalJSON writes Kinds.
func (p Plan) MarshalJSON() ([]byte, error) { return json.Marshal(p.Kinds()) }

// UnmarshalJSON reads Kinds.
func (p *Plan) UnmarshalJSON(text []byte) error {
	var kinds []*KindPlan
	err := json.Unmarshal(text, &kinds)
	for _, kind := range kinds {
		*p.of(schema.ParseGroupKind(kind.Kind)) = *kind
	}
	return err
}

func (p *Plan) of(kind schema.GroupKind) *KindPlan {
	if p.kinds == nil {
		p.kinds = map[string]*KindPlan{}
	}
	name := kind.String()
	if p.kinds[name] == nil {
		p.kinds[name] = &KindPlan{Kind: name, fields: map[fieldKey]*FieldChange{}, Migrations: map[Migration]int{}}
	}
	return p.kinds[name]
}

func (p *Plan) addCandidate(name string, crd outline, result validators.Result) {
	kind := p.of(crd.kind())
	kind.CRD, kind.CRDResult = name, result
	for _, version := range crd.Spec.Versions {
		if crd.hasWebhook() && (version.Served || version.Storage) {
			kind.converted = append(kind.converted, version.Name)
		}
	}
}

var listIndex = regexp.MustCompile(`\[\d+]`)

// AnyItem writes [*] for each index of a field.
func AnyItem(field string) string { return listIndex.ReplaceAllString(field, "[*]") }

func (p *Plan) count(r *Result) {
	if r.Result != validators.Valid && r.Result != validators.Invalid || GetsOwnVerdict(r.GroupKind()) {
		return
	}
	kind := p.of(r.GroupKind())
	kind.Objects++
	if r.Migration != "" {
		kind.Migrations[r.Migration]++
	}
	for _, version := range kind.converted {
		if !strings.HasSuffix(r.APIVersion, "/"+version) && !slices.Contains(kind.NotJudged, version) {
			kind.NotJudged = append(kind.NotJudged, version)
		}
	}

	// An object counts once, however many items of a list are at fault.
	counted := map[*int]bool{}
	add := func(count *int) {
		if !counted[count] {
			counted[count] = true
			*count++
		}
	}
	for _, f := range r.Errors {
		if !f.New {
			continue
		}
		change := kind.changeFor(f)
		add(&change.Breaks)
		if f.BlocksUpdates != nil && *f.BlocksUpdates {
			add(&change.BlocksUpdates)
		}
	}
	for _, f := range r.Fixed {
		add(&kind.changeFor(f).Fixes)
	}
}

func (k *KindPlan) changeFor(f Finding) *FieldChange {
	key := fieldKey{AnyItem(f.Field), f.Rule}
	if k.fields[key] == nil {
		k.fields[key] = &FieldChange{Field: key.field, Rule: key.rule}
		k.Fields = append(k.Fields, k.fields[key])
	}
	return k.fields[key]
}

// notes says what every format must show of the plan.
func (p Plan) notes() (notes []string) {
	for _, kind := range p.Kinds() {
		if len(kind.NotJudged) > 0 {
			notes = append(notes, "a webhook converts "+kind.Kind+", so objects were judged in their own version alone; not judged: "+strings.Join(kind.NotJudged, ", "))
		}
	}
	return notes
}

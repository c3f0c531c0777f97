package validatortest

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
	"github.com/fieldgate/fieldgate/internal/rules/example"
	"github.com/fieldgate/fieldgate/validators"
)

// Prerequisite says that some rules cannot be judged while another is broken, as
// nothing can be said of a version's feature gates if it is not a version.
type Prerequisite struct {
	Rule *validators.Rule
	Of   []*validators.Rule
}

// Independence tests that no fault hides another. It puts the faults of two refused
// examples into one object, where they change different fields. With the first one
// exempt, or old, the second must still be found, and be new.
//
// A prerequisite excuses the pairs that it names, and fails the test if one needs no excuse.
func Independence(t testing.TB, validator validators.Validator, prerequisites ...Prerequisite) {
	t.Helper()
	s := newSubject(t, validator)
	type pair struct{ first, second string }
	hidden := map[pair]string{}
	faults := s.faults()
	for _, first := range faults {
		for _, second := range faults {
			if first.combinesWith(second) && s.hides(first, second) {
				hidden[pair{first.rule.ID, second.rule.ID}] = example.Dedent(first.Before+"\n"+first.Change) + "\n-- and --\n" + example.Dedent(second.Before+"\n"+second.Change)
			}
		}
	}
	for _, prerequisite := range prerequisites {
		for _, rule := range prerequisite.Of {
			excused := pair{prerequisite.Rule.ID, rule.ID}
			if hidden[excused] == "" {
				t.Errorf("%s is named as a prerequisite of %s, but does not hide it", excused.first, excused.second)
			}
			delete(hidden, excused)
		}
	}
	for _, p := range slices.SortedFunc(maps.Keys(hidden), func(a, b pair) int { return strings.Compare(a.first+a.second, b.first+b.second) }) {
		t.Errorf("%s hides %s:\n%s", p.first, p.second, hidden[p])
	}
}

// fault is a refused example.
type fault struct {
	validators.Example
	rule           *validators.Rule
	review         validators.Review
	base           any
	before, change []example.Edit
	// showsInUpdate says that making the change in an update gives a new finding.
	showsInUpdate bool
}

// faults has each rule's first refused example of each submission, which keeps the pairs few.
func (s *subject) faults() []fault {
	var faults []fault
	for _, rule := range s.Rules {
		for i, e := range rule.Refuses {
			// An object of an unknown version is not read at all.
			if rule.ID == s.Name+"/api-version" || slices.ContainsFunc(rule.Refuses[:i], func(earlier validators.Example) bool { return earlier.As == e.As }) {
				continue
			}
			f := fault{Example: e, rule: rule, review: reviewOf(s.t, s.Description, rule, e)}
			f.base = s.decode(reviewOf(s.t, s.Description, rule, validators.Example{Base: e.Base}).Object)
			// The review was made from them, so they can be read.
			f.before, _ = example.Edits(e.Before)
			f.change, _ = example.Edits(e.Change)
			f.showsInUpdate = e.As != validators.AsStored && isNew(s.review(s.beside(f, nil, nil, true)), rule)
			faults = append(faults, f)
		}
	}
	return faults
}

func (f fault) isUpdate() bool { return f.review.Operation == validators.Update }

// staysOld says whether the fault can be one that an object had before the second was made.
func (f fault) staysOld(second fault) bool { return !f.isUpdate() && second.showsInUpdate }

func (f fault) combinesWith(second fault) bool {
	if f.rule == second.rule || f.Base != second.Base || (f.With != "" && f.With != second.With) || (f.Parameters != "" && f.Parameters != second.Parameters) {
		return false
	}
	for _, edit := range slices.Concat(f.before, f.change) {
		if slices.ContainsFunc(slices.Concat(second.before, second.change), touches(edit.Path)) {
			return false
		}
	}
	return f.As == second.As || f.staysOld(second)
}

func touches(path string) func(example.Edit) bool {
	return func(edit example.Edit) bool {
		return fieldpath.Within(edit.Path, path) || fieldpath.Within(path, edit.Path)
	}
}

func (s *subject) hides(first, second fault) bool {
	combine := func(change []example.Edit) validators.Review {
		if first.staysOld(second) {
			return s.beside(second, slices.Concat(first.before, change), nil, true)
		}
		return s.beside(second, first.before, change, second.isUpdate())
	}
	both := combine(first.change)
	if !first.staysOld(second) {
		both = s.exempting(both, first.rule.ID)
	}
	if both.Object == nil || isNew(s.review(both), second.rule) {
		return false
	}
	// The rest of the first example only sets the scene, in which the second may be no fault.
	scene := slices.DeleteFunc(slices.Clone(first.change), touches(first.Field))
	if len(scene) == len(first.change) {
		return false
	}
	verdict := s.review(combine(scene))
	return isNew(verdict, second.rule) || (first.isUpdate() && isNew(verdict, first.rule))
}

// beside is the fault's review with more edits. It has no object if they do not fit together.
func (s *subject) beside(f fault, before, change []example.Edit, asUpdate bool) validators.Review {
	review := f.review
	review.Object = nil
	object, err := example.Make(runtime.DeepCopyJSONValue(f.base), slices.Concat(f.before, before))
	if err != nil {
		return review
	}
	if asUpdate {
		review.Operation, review.OldObject = validators.Update, s.encode(object)
	}
	if object, err = example.Make(object, slices.Concat(f.change, change)); err == nil {
		review.Object = s.encode(object)
	}
	return review
}

func isNew(verdict validators.Verdict, rule *validators.Rule) bool {
	return has(verdict, func(f validators.Finding) bool { return f.Rule == rule.ID && !f.Preexisting })
}

package scan

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/fieldgate/fieldgate/validators"
)

// The custom resource validator, and its rules that a plan reads.
const (
	crdValidator     = "customresource"
	ruleVersion      = crdValidator + "/version"
	ruleUnknownField = crdValidator + "/unknown-field"
	podRules         = crdValidator + "/pod-"
)

// findingsLeftOut is the type of the finding that stands for too many others, of which any may be new.
const findingsLeftOut = "FindingsLeftOut"

// Migration says what an object needs whose version goes away.
type Migration string

// The needs of an object whose version goes away.
const (
	NeedsAPIVersion Migration = "apiVersion"
	NeedsRework     Migration = "rework"
	// NotJudged is for an object that only a webhook can convert, or that has no version to go to.
	NotJudged Migration = "notJudged"
)

// compareWith counts a warning that becomes an error as new, and not the reverse.
func (r *Result) compareWith(today validators.Verdict) {
	known := map[string]bool{}
	markNew := func(planned []Finding, today []validators.Finding) {
		for _, f := range today {
			known[f.Fingerprint] = true
		}
		for i, f := range planned {
			planned[i].New = !known[f.Fingerprint] || f.Type == findingsLeftOut
		}
	}
	markNew(r.Errors, today.Errors)
	markNew(r.Warnings, today.Warnings)
	r.NewlyInvalid = r.Result == validators.Invalid && today.Result != validators.Invalid
	r.NewlyValid = r.Result == validators.Valid && today.Result == validators.Invalid
	r.Migration = r.migration()

	// A new error may keep the rules from running that found the old ones.
	if isWhole := r.Result == validators.Valid || r.Result == validators.Invalid && !r.Truncated; isWhole && !slices.ContainsFunc(r.Errors, isNew) {
		remains := map[string]bool{}
		for _, f := range slices.Concat(r.Errors, r.Waived) {
			remains[f.Fingerprint] = true
		}
		r.Fixed = slices.DeleteFunc(wrap(today.Errors), func(f Finding) bool { return remains[f.Fingerprint] })
	}
}

func isNew(f Finding) bool { return f.New }

func isUnserved(f Finding) bool { return f.New && f.Rule == ruleVersion && f.Field == "apiVersion" }

func (r *Result) migration() Migration {
	unserved := slices.IndexFunc(r.Errors, isUnserved)
	switch {
	case unserved < 0:
		return ""
	case r.Errors[unserved].OtherVersion == "":
		return NotJudged
	case slices.ContainsFunc(r.Errors, func(f Finding) bool { return f.Rule != ruleVersion }),
		slices.ContainsFunc(r.Warnings, func(f Finding) bool { return f.Rule == ruleUnknownField && f.New }):
		return NeedsRework
	default:
		return NeedsAPIVersion
	}
}

// isNewByCRD leaves out the faults of embedded Pods, for which the API server refuses no write.
func isNewByCRD(f Finding) bool {
	return f.New && strings.HasPrefix(f.Rule, crdValidator+"/") && !strings.HasPrefix(f.Rule, podRules)
}

// tryUpdate tells of each error that a CRD brings whether the API server would refuse
// the smallest of updates for it, which adds an annotation.
func (j Judge) tryUpdate(ctx context.Context, object json.RawMessage, result *Result) {
	if !slices.ContainsFunc(result.Errors, isNewByCRD) {
		return
	}
	annotated, err := setMember(object, json.RawMessage(`""`), "metadata", "annotations", "fieldgate.dev/trial")
	if err != nil {
		return
	}
	verdict := j.World.Set().Review(ctx, validators.Review{
		Validator: crdValidator, Planned: true, Parameters: json.RawMessage(`{"profile":"upstream","unknownFields":"ignore"}`),
		Operation: validators.Update, Manifest: true, Object: annotated, OldObject: object,
	})
	if verdict.Result == validators.Unchecked || verdict.Truncated {
		return
	}
	// A write is validated in the version that it is made in, and in no other.
	type refusal struct{ fingerprint, version string }
	refused := map[refusal]bool{}
	for _, f := range verdict.Errors {
		refused[refusal{f.Fingerprint, f.OtherVersion}] = true
	}
	for i, f := range result.Errors {
		if isNewByCRD(f) {
			result.Errors[i].BlocksUpdates = new(refused[refusal{f.Fingerprint, f.OtherVersion}])
		}
	}
}

// setMember returns a copy of a JSON object, or of null, with a value at a path of names.
func setMember(object, value json.RawMessage, path ...string) (_ json.RawMessage, err error) {
	if len(path) == 0 {
		return value, nil
	}
	members := map[string]json.RawMessage{}
	if len(object) > 0 && string(object) != "null" {
		if err := json.Unmarshal(object, &members); err != nil {
			return nil, err
		}
	}
	if members[path[0]], err = setMember(members[path[0]], value, path[1:]...); err != nil {
		return nil, err
	}
	return json.Marshal(members)
}

// InVersion converts a custom resource as an API server does that has no webhook for it, but prunes nothing.
func InVersion(object json.RawMessage, apiVersion string) (json.RawMessage, error) {
	text, err := json.Marshal(apiVersion)
	if err != nil {
		return nil, err
	}
	return setMember(object, text, "apiVersion")
}

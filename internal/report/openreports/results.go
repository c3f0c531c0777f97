package openreports

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"strconv"
	"strings"

	api "github.com/openreports/reports-api/apis/openreports.io/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/internal/text/printable"
	"github.com/fieldgate/fieldgate/validators"
)

const (
	statusFail  api.Result = "fail"
	statusError api.Result = "error"
	statusWarn  api.Result = "warn"
	statusSkip  api.Result = "skip"
)

// statuses are in the order in which a Report lists them.
var statuses = []api.Result{statusFail, statusError, statusWarn, statusSkip}

var severities = map[api.Result]api.ResultSeverity{statusFail: "high", statusError: "medium", statusWarn: "low", statusSkip: "info"}

const (
	// idProperty is where Policy Reporter looks for a result's ID.
	idProperty = "resultID"
	// candidateProperty marks a result about a file of the planned change, not about a stored object.
	candidateProperty = "candidate"
	// partialProperty marks a result that only runs have found which lacked some of what its validator judges by.
	partialProperty = "partial"
	// uncheckedPolicy stands in for the rule of what could not be checked.
	uncheckedPolicy = "unchecked"
	maxTextBytes    = 2000
)

// object names what a result is about, in any version. A whole kind has no name.
type object struct {
	kind            schema.GroupKind
	namespace, name string
}

func objectOf(result *api.ReportResult) object {
	if len(result.Subjects) == 0 {
		return object{}
	}
	subject := result.Subjects[0]
	return object{subject.GroupVersionKind().GroupKind(), subject.Namespace, subject.Name}
}

func idOf(result *api.ReportResult) string { return result.Properties[idProperty] }

func isPartial(result *api.ReportResult) bool { return result.Properties[partialProperty] != "" }

// resultsOf gives one result for each finding, and one if the object could not be checked.
func (p *Publisher) resultsOf(r *scan.Result) (results []api.ReportResult) {
	var subjects []corev1.ObjectReference
	if r.Kind != "" && !p.coverage.IsRunGap(r) {
		subjects = []corev1.ObjectReference{{APIVersion: r.APIVersion, Kind: r.Kind, Namespace: r.Namespace, Name: r.Name}}
	}
	add := func(status api.Result, fingerprint string, result api.ReportResult) {
		result.Source, result.Result, result.Severity, result.Scored = p.name, status, severities[status], status == statusFail
		result.Subjects, result.Timestamp = subjects, metav1.Timestamp{Seconds: p.started.Unix()}
		// Policy Reporter alerts on new IDs, so an error whose waiver has ended must get one.
		// Users store IDs, so what is hashed must not change.
		sum := sha256.Sum256(fmt.Appendf(nil, "%q", []string{p.name, r.GroupKind().String(), r.Namespace, r.Name, fingerprint, string(status)}))
		result.Properties[idProperty] = fmt.Sprintf("%x", sum[:16])
		for property, holds := range map[string]bool{
			candidateProperty: r.File != "" && subjects != nil, partialProperty: p.coverage.Partial[result.Category], "truncated": r.Truncated,
		} {
			if holds {
				result.Properties[property] = "true"
			}
		}
		results = append(results, result)
	}
	if r.Result == validators.Unchecked {
		reason := r.Reason
		if subjects == nil && r.Name != "" {
			reason = r.Kind + " " + r.Name + ": " + reason
		}
		add(statusError, cmp.Or(r.APIVersion+r.File, reason), api.ReportResult{Policy: uncheckedPolicy, Category: uncheckedPolicy, Description: shown(reason), Properties: map[string]string{}})
	}
	for status, findings := range map[api.Result][]scan.Finding{statusFail: r.Errors, statusWarn: r.Warnings, statusSkip: r.Waived} {
		for _, f := range findings {
			add(status, cmp.Or(f.Fingerprint, f.Rule+" "+f.Field), resultOf(f))
		}
	}
	return results
}

func resultOf(f scan.Finding) api.ReportResult {
	properties := map[string]string{
		"field": shown(f.Field), "fingerprint": f.Fingerprint,
		"waiverReason": shown(strings.Join(strings.Fields(f.Reason), " ")), "waiverUntil": f.Until,
	}
	if f.New {
		properties["new"] = "true"
	}
	if f.BlocksUpdates != nil {
		properties["blocksUpdates"] = strconv.FormatBool(*f.BlocksUpdates)
	}
	maps.DeleteFunc(properties, func(_, value string) bool { return value == "" })
	validator, _, _ := strings.Cut(f.Rule, "/")
	message := strings.TrimPrefix(shown(f.Field)+": ", ": ") + shown(f.Message)
	return api.ReportResult{Policy: f.Rule, Category: validator, Description: message, Properties: properties}
}

func shown(text string) string { return printable.Line(text, maxTextBytes) }

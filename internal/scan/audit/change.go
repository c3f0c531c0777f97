package audit

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/validators"
)

// markNew sets apart the findings that the object does not have today.
func markNew(result *scan.Result, today validators.Verdict) {
	markNewFindings(result.Errors, today.Errors)
	markNewFindings(result.Warnings, today.Warnings)
	result.NewlyInvalid = result.Result == validators.Invalid && today.Result != validators.Invalid
}

// markNewFindings pairs equal findings first, and then those that differ only in
// their message, which may name the very version or limit that changes.
func markNewFindings(planned []scan.Finding, today []validators.Finding) {
	withoutMessage := func(f validators.Finding) validators.Finding {
		f.Message = ""
		return f
	}
	known, unpaired := map[validators.Finding]bool{}, map[validators.Finding]int{}
	for _, f := range today {
		known[f] = true
		unpaired[withoutMessage(f)]++
	}
	for _, f := range planned {
		if known[f.Finding] {
			unpaired[withoutMessage(f.Finding)]--
		}
	}
	for i, f := range planned {
		if !known[f.Finding] {
			unpaired[withoutMessage(f.Finding)]--
			planned[i].New = unpaired[withoutMessage(f.Finding)] < 0
		}
	}
}

type changedCRD struct {
	installed, candidate crd
}

func (c changedCRD) stopsServing(version string) bool {
	today, _ := c.installed.version(version)
	planned, _ := c.candidate.version(version)
	return today.Served && !planned.Served
}

// unserved asks the validator about a version that the candidate does not serve,
// so that the finding has its rule and can be exempted like any other.
func (r *run) unserved(ctx context.Context, kind schema.GroupVersionKind) (finding validators.Finding, found bool) {
	stub := fmt.Appendf(nil, `{"apiVersion":%q,"kind":%q,"metadata":{"name":"any"}}`, kind.GroupVersion().String(), kind.Kind)
	for _, finding := range r.review(ctx, stub, r.Parameters).Errors {
		if finding.Field == "apiVersion" {
			return finding, true
		}
	}
	return finding, false
}

// judgeWriters finds the clients that write an object in a version that will be
// gone. The object itself is listed in one version, whichever they use.
func (r *run) judgeWriters(ctx context.Context, kind resource, o object, result *scan.Result) {
	i := slices.IndexFunc(r.changedCRDs, func(c changedCRD) bool { return c.installed.kind() == kind.GroupKind() })
	if i < 0 {
		return
	}
	for index, entry := range o.metadata.ManagedFields {
		written := schema.FromAPIVersionAndKind(entry.APIVersion, kind.Kind)
		// The validator has already said so of the listed version.
		if written.Version == kind.Version || !r.changedCRDs[i].stopsServing(written.Version) {
			continue
		}
		if finding, found := r.unserved(ctx, written); found {
			finding.Field = field.NewPath("metadata", "managedFields").Index(index).Child("apiVersion").String()
			finding.Message = fmt.Sprintf("%q last wrote this object as %s, which the candidate CRD does not serve; move that client to a served version", entry.Manager, written.Version)
			result.Errors = append(result.Errors, scan.Finding{Finding: finding})
		}
	}
	if result.Result == validators.Valid && len(result.Errors) > 0 {
		result.Result = validators.Invalid
	}
}

// judgeStoredVersions reports a candidate that drops a version in which objects may be stored.
func (r *run) judgeStoredVersions(ctx context.Context) error {
	if r.Namespace != "" {
		return nil
	}
	for _, c := range r.changedCRDs {
		result := crds.result("", c.installed.Metadata.Name)
		for i, version := range c.installed.Status.StoredVersions {
			if _, listed := c.candidate.version(version); listed && !c.stopsServing(version) {
				continue
			}
			if finding, found := r.unserved(ctx, c.installed.kind().WithVersion(version)); found {
				finding.Field = field.NewPath("status", "storedVersions").Index(i).String()
				finding.Message = "objects may be stored as " + version + ", which the candidate CRD does not serve; migrate them and remove it from this list first"
				result.Errors = append(result.Errors, scan.Finding{Finding: finding, New: true})
			}
		}
		if len(result.Errors) == 0 {
			continue
		}
		result.Result, result.NewlyInvalid = validators.Invalid, true
		if err := r.results.Add(result); err != nil {
			return err
		}
	}
	return nil
}

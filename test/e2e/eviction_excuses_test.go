//go:build e2e

package e2e

import (
	"slices"
	"strings"
	"time"

	lifecycle "k8s.io/api/lifecycle/v1alpha1"

	"github.com/fieldgate/fieldgate/validators"
)

// evictionExcuses are the findings that the validator has and the server stops before.
var evictionExcuses = []struct {
	reason string
	// after says that the server stops at a finding that both have, and so lacks another.
	after func(w *evictionWalk, review validators.Review, shared, extra validators.Finding) bool
}{
	{
		"on create, the server looks at generateName only when the rest of the metadata is right",
		func(_ *evictionWalk, review validators.Review, shared, extra validators.Finding) bool {
			return review.Operation == validators.Create && shared.Rule == "eviction/metadata" && extra.Field == "metadata.generateName"
		},
	},
	{
		"an old fault of a list of responders must not hide a new one in its items",
		func(w *evictionWalk, _ validators.Review, shared, extra validators.Finding) bool {
			list, _, _ := strings.Cut(shared.Field, "[")
			return w.damaged && (shared.Rule == "eviction/responders" || shared.Rule == "eviction/matching-lists") && strings.HasPrefix(extra.Field, list+"[")
		},
	},
}

// withoutExcused drops the excused findings, and returns the reasons that it needed.
func (w *evictionWalk) withoutExcused(review validators.Review, findings, causes []validators.Finding) (kept []validators.Finding, reasons []string) {
	isShared := func(f validators.Finding) bool {
		return slices.ContainsFunc(causes, func(cause validators.Finding) bool { return cause.Field == f.Field && cause.Type == f.Type })
	}
	kept = slices.DeleteFunc(slices.Clone(findings), func(extra validators.Finding) bool {
		for _, excuse := range evictionExcuses {
			if !isShared(extra) && slices.ContainsFunc(findings, func(f validators.Finding) bool { return isShared(f) && excuse.after(w, review, f, extra) }) {
				reasons = append(reasons, excuse.reason)
				return true
			}
		}
		return false
	})
	return kept, reasons
}

// excusedEpisode makes the writes that need each excuse, which chance may not.
func (w *evictionWalk) excusedEpisode() {
	misnamed := newEviction("default", "misnamed")
	misnamed.GenerateName, misnamed.Labels = "a%", map[string]string{"-": "a"}
	w.write(evictionObject(w.t, misnamed), nil)

	typed := typedEviction(w.t, w.mustCreate(evictionObject(w.t, newEviction("default", "twins"))))
	twin := lifecycle.TargetResponder{Name: "example.com/a", Priority: new(int32(1000)), State: lifecycle.ResponderStateInactive}
	typed.Status.TargetResponders = []lifecycle.TargetResponder{twin, twin}
	typed.Status.Responders = []lifecycle.ResponderStatus{{Name: twin.Name}, {Name: twin.Name}}
	old := plantAged(w.t, w.cluster, evictionObject(w.t, typed), time.Hour)
	typed, w.damaged = typedEviction(w.t, old), true
	typed.Status.TargetResponders[1].State = lifecycle.ResponderStateActive
	w.write(evictionObject(w.t, typed), old, "status")
}

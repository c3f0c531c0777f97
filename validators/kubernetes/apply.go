package kubernetes

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kubernetes/pkg/apis/core"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
	"github.com/fieldgate/fieldgate/internal/object/jsonscan"
	"github.com/fieldgate/fieldgate/validators/internal/apiserver"
)

// judgeApply judges what kubectl apply would make of the manifest and the cluster's object.
func (r *review) judgeApply(ctx context.Context, object, live runtime.Object) error {
	lastApplied := validOrEmpty([]byte(metaOf(live).Annotations[corev1.LastAppliedConfigAnnotation]))
	if jsonscan.Scan(lastApplied).Depth > jsonscan.MaxDepth || apiserver.CheckSize(lastApplied) != nil {
		return fmt.Errorf("the old object's annotation %s is too large to judge", corev1.LastAppliedConfigAnnotation)
	}
	said, err := r.apply(ctx, object, live, lastApplied)
	if err != nil {
		return err
	}
	return r.report(said)
}

// judgeSecondApply is for an old object that is the manifest which was applied before.
func (r *review) judgeSecondApply(ctx context.Context, object, old runtime.Object) error {
	if service, is := old.(*core.Service); is {
		assumeAllocated(service, object.(*core.Service))
	}
	var newFaults field.ErrorList
	oldFaults := r.server.create(ctx, old, false).errors
	if len(oldFaults) > 0 {
		// No server would have stored the old manifest, so the new one may have to be created.
		created := r.server.create(ctx, object.DeepCopyObject(), false)
		newFaults = created.errors
		if err := r.report(created); err != nil {
			return err
		}
	}
	// Only a bound claim may grow, and a controller will have bound it by now.
	if claim, is := old.(*core.PersistentVolumeClaim); is && !claim.Spec.Resources.Requests.Storage().IsZero() {
		claim.Status.Phase, claim.Status.Capacity = core.ClaimBound, claim.Spec.Resources.Requests
	}
	said, err := r.apply(ctx, object, old, r.OldObject)
	switch {
	case err != nil:
		return err
	case len(oldFaults) > 0 && len(newFaults) == 0:
		r.warnOfChanges(said.errors, oldFaults)
		return nil
	default:
		// What the create has told is not told again.
		said.errors, said.lacksWarnings = without(said.errors, newFaults), said.lacksWarnings && len(newFaults) == 0
		return r.report(said)
	}
}

// warnOfChanges is for refusals that hold only if the cluster has an earlier form of an
// invalid old manifest. It leaves out those of a field that had to change.
func (r *review) warnOfChanges(refusals, oldFaults field.ErrorList) {
	refusals = slices.DeleteFunc(refusals, func(refusal *field.Error) bool {
		r.StopIfLate()
		return slices.ContainsFunc(oldFaults, func(fault *field.Error) bool { return fieldpath.Within(fault.Field, refusal.Field) })
	})
	for _, refusal := range refusals {
		refusal.Detail = "the old manifest is invalid, and may never have been applied; if the object exists: " + cmp.Or(refusal.Detail, refusal.Type.String())
	}
	r.reportErrors(r.AsWarnings(), refusals)
}

// apply returns the server's answer to the patch that kubectl would send.
func (r *review) apply(ctx context.Context, object, live runtime.Object, lastApplied []byte) (answer, error) {
	for _, document := range [][]byte{r.Object, r.OldObject, lastApplied} {
		if itemsToMerge("", jsonscan.Index(document)) > maxItemsToMerge {
			return answer{}, fmt.Errorf("the lists that kubectl would merge, such as env and volumeMounts, have more than the limit of %d items", maxItemsToMerge)
		}
	}
	merged, err := r.merge(lastApplied, live)
	if err != nil {
		// Mostly a list item lacks its key, which validation names. If not, the manifest replaces the object.
		if created := r.server.create(ctx, object, false); len(created.errors) > 0 {
			return created, nil
		}
		return r.server.update(ctx, object, live, ""), nil
	}
	if err := apiserver.CheckSize(merged); err != nil {
		return answer{}, err
	}
	if object, err = r.decodeMerged(merged); err != nil {
		return answer{}, fmt.Errorf("the manifest, applied to the old object: %w", err)
	}
	if pod, is := object.(*core.Pod); is {
		keepDefaultTolerations(pod, live.(*core.Pod))
	}
	r.prepareMetadata(ctx, object, metaOf(live))
	updated := r.server.update(ctx, object, live, "")
	if len(updated.errors)+len(updated.warnings) > 0 {
		r.locate().Merged = r.treeOf(merged)
	}
	return updated, nil
}

// keepDefaultTolerations puts back what a manifest's own tolerations replace, and an admission plugin adds again.
func keepDefaultTolerations(pod, old *core.Pod) {
	for _, key := range []string{corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable} {
		hasKey := func(toleration core.Toleration) bool { return toleration.Key == key }
		if i := slices.IndexFunc(old.Spec.Tolerations, hasKey); i >= 0 && !slices.ContainsFunc(pod.Spec.Tolerations, hasKey) {
			pod.Spec.Tolerations = append(pod.Spec.Tolerations, old.Spec.Tolerations[i])
		}
	}
}

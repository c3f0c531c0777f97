package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/fieldgate/fieldgate/internal/gatekeeper/candidates"
	"github.com/fieldgate/fieldgate/internal/kube"
)

// checkCandidates compares the candidate CRDs that pods are given with the constraints that ask for them.
func (e *exam) checkCandidates(ctx context.Context) error {
	var askers []string
	for _, c := range e.constraints {
		if c.Spec.Parameters.CRDs == "candidate" {
			askers = append(askers, c.Name)
		}
	}
	deployments, err := kube.List[appsv1.Deployment](ctx, e.host().Resource(kube.Deployments), kube.ProviderSelector)
	if len(deployments) == 0 && len(askers) == 0 {
		// Nothing depends on candidates, so this check needs no rights.
		return nil
	}
	const readMetric = "read the metric fieldgate_candidate_crds of each pod"
	switch {
	case err != nil:
		return err
	case len(deployments) == 0:
		e.report(Unchecked, listed(askers)+" ask for candidate CRDs, and no fieldgate Deployment tells where they come from", readMetric)
		return nil
	}
	deployment := deployments[0]
	loaded, err := e.loadedCandidates(ctx, deployment)
	if err != nil {
		return err
	}
	mounted, isOpaque, err := e.mountedCandidates(ctx, deployment)
	switch sources := strings.Join(append(loaded, mounted...), "; "); {
	case err != nil && len(askers) > 0:
		return err
	case !e.foundNothing(), err != nil:
	case sources != "" && len(askers) > 0:
		e.okf("%s; asked for by %s", sources, listed(askers))
	case sources != "":
		e.report(Warning, sources+"; but no constraint asks for them",
			"set validators.customresource.audit.parameters.crds=candidate, or run fieldgate candidates remove")
	case len(askers) == 0:
		e.okf("no constraint asks for candidate CRDs, and none was loaded")
	case isOpaque:
		e.report(Unchecked, "the candidate CRDs of "+listed(askers)+" come from a volume that doctor cannot read", readMetric)
	default:
		e.report(Fault, "no candidate CRD is loaded, so no object gets a verdict from "+listed(askers),
			"run fieldgate candidates load, or remove the parameter crds: candidate")
	}
	return nil
}

func (e *exam) loadedCandidates(ctx context.Context, deployment *appsv1.Deployment) ([]string, error) {
	if !candidates.AreFollowedBy(deployment) {
		return nil, nil
	}
	store := candidates.In(e.Client, deployment.Namespace)
	index, err := store.Index(ctx)
	if err != nil || index == nil {
		return nil, err
	}
	crds, err := store.Read(ctx, *index)
	if apierrors.IsForbidden(err) {
		return nil, err
	} else if err != nil {
		e.report(Fault, "the loaded candidate CRDs cannot be read: "+err.Error(), "run fieldgate candidates load again")
	}
	return []string{fmt.Sprintf("%s loaded, with the digest %s: %s", counted(len(crds), "candidate CRD"), index.Digest, listed(candidates.Names(crds)))}, nil
}

// mountedCandidates is opaque for a volume that is not made of ConfigMaps.
func (e *exam) mountedCandidates(ctx context.Context, deployment *appsv1.Deployment) (sources []string, isOpaque bool, err error) {
	volumes := deployment.Spec.Template.Spec.Volumes
	i := slices.IndexFunc(volumes, func(v corev1.Volume) bool { return v.Name == "candidate-crds" })
	if i < 0 || volumes[i].Projected == nil {
		return nil, i >= 0, nil
	}
	for _, source := range volumes[i].Projected.Sources {
		if source.ConfigMap == nil {
			isOpaque = true
			continue
		}
		configMap, err := kube.Get[corev1.ConfigMap](ctx, e.host().Resource(kube.ConfigMaps).Namespace(deployment.Namespace), source.ConfigMap.Name)
		switch {
		case apierrors.IsNotFound(err):
		case err != nil:
			return nil, false, err
		case len(configMap.Data)+len(configMap.BinaryData) > 0:
			sources = append(sources, fmt.Sprintf("%s of candidate CRDs in the ConfigMap %s", counted(len(configMap.Data)+len(configMap.BinaryData), "file"), configMap.Name))
		}
	}
	return sources, isOpaque, nil
}

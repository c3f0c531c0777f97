package audit

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/internal/kube"
	"github.com/fieldgate/fieldgate/internal/source/input"
	"github.com/fieldgate/fieldgate/validators/customresource"
	"github.com/fieldgate/fieldgate/validators/knative"
)

const customResourceValidator = "customresource"

var (
	crds       = resource{kube.CRDs.GroupVersion().WithKind(input.CRDKind.Kind), kube.CRDs.Resource}
	configMaps = resource{kube.ConfigMaps.GroupVersion().WithKind("ConfigMap"), kube.ConfigMaps.Resource}
)

// crd is a CRD with what the audit itself must know of it.
type crd struct {
	json     json.RawMessage
	Metadata metadata `json:"metadata"`
	Spec     struct {
		Group string `json:"group"`
		Names struct {
			Kind string `json:"kind"`
		} `json:"names"`
		Versions []crdVersion `json:"versions"`
	} `json:"spec"`
	Status struct {
		StoredVersions []string `json:"storedVersions"`
	} `json:"status"`
}

type crdVersion struct {
	Name   string `json:"name"`
	Served bool   `json:"served"`
}

func parseCRD(text json.RawMessage) (crd, error) {
	c := crd{json: text}
	err := json.Unmarshal(text, &c)
	return c, err
}

func (c crd) kind() schema.GroupKind {
	return schema.GroupKind{Group: c.Spec.Group, Kind: c.Spec.Names.Kind}
}

func (c crd) version(name string) (version crdVersion, listed bool) {
	i := slices.IndexFunc(c.Spec.Versions, func(v crdVersion) bool { return v.Name == name })
	if i < 0 {
		return version, false
	}
	return c.Spec.Versions[i], true
}

// crdFiles are the CRDs of --crds and --candidate-crds.
type crdFiles struct {
	installed, candidates []crd
}

func (r *run) readCRDFiles() (files crdFiles, err error) {
	if files.installed, err = readCRDs(r.CRDs); err != nil {
		return files, fmt.Errorf("--crds: %w", err)
	}
	if files.candidates, err = readCRDs(r.CandidateCRDs); err != nil {
		return files, fmt.Errorf("--candidate-crds: %w", err)
	}
	if len(files.candidates) > 0 {
		r.known.CandidateCRDs = customresource.NewCatalog()
	}
	for _, candidate := range files.candidates {
		if err := r.known.CandidateCRDs.Put(candidate.json); err != nil {
			return files, fmt.Errorf("--candidate-crds: %s: %w", candidate.Metadata.Name, err)
		}
	}
	return files, nil
}

func readCRDs(paths []string) ([]crd, error) {
	texts, err := input.CRDs(paths...)
	if err == nil && len(paths) > 0 && len(texts) == 0 {
		err = fmt.Errorf("found no %s in %s", input.CRDKind.Kind, strings.Join(paths, ", "))
	}
	var parsed []crd
	for _, text := range texts {
		c, parseErr := parseCRD(text)
		parsed, err = append(parsed, c), errors.Join(err, parseErr)
	}
	return parsed, err
}

// loadCRDs fills the catalog, which decides what the custom resource validator claims.
func (r *run) loadCRDs(ctx context.Context, files crdFiles) error {
	if r.Validator != "" && r.Validator != customResourceValidator {
		return nil
	}
	candidates := map[schema.GroupKind]crd{}
	for _, candidate := range files.candidates {
		candidates[candidate.kind()] = candidate
	}
	// CRDs are large.
	list := listing{client: r.client.RESTClient(), resource: crds, selection: metav1.ListOptions{Limit: 50}}
	for o, err := range list.objects(ctx) {
		if err != nil {
			err = r.addUnchecked(crds.result("", ""), "cannot list CRDs, so only custom resources with a CRD in a file are checked: %v", err)
		} else if err = r.loadCRD(o.json, candidates); err != nil {
			err = r.addUnchecked(crds.result("", o.metadata.Name), "its objects are not checked: %v", err)
		}
		if err != nil {
			return err
		}
	}
	if len(files.candidates) > 0 && len(r.changedCRDs) == 0 {
		r.results.Note("no candidate CRD has the group and kind of one that was read from the cluster")
	}
	for _, c := range files.installed {
		if err := r.known.CRDs.Put(c.json); err != nil {
			return fmt.Errorf("--crds: %s: %w", c.Metadata.Name, err)
		}
	}
	return nil
}

func (r *run) loadCRD(text json.RawMessage, candidates map[schema.GroupKind]crd) error {
	installed, err := parseCRD(text)
	if err != nil {
		return err
	}
	candidate, changes := candidates[installed.kind()]
	if changes {
		r.changedCRDs = append(r.changedCRDs, changedCRD{installed, candidate})
	} else if r.Validator == "" && isLeftAlone(installed.Spec.Group) {
		return nil
	}
	return r.known.CRDs.Put(text)
}

func (r *run) loadKnativeSettings(ctx context.Context, kinds []resource) error {
	if !slices.ContainsFunc(kinds, func(kind resource) bool {
		return kind != configMaps && slices.Contains(r.set.Claimants(kind.GroupVersionKind, r.Validator), "knative")
	}) {
		return nil
	}
	var missing []string
	for _, name := range knative.ConfigMaps() {
		var configMap corev1.ConfigMap
		err := r.client.RESTClient().Get().AbsPath(pathOf(configMaps, r.KnativeNamespace), name).Do(ctx).Into(&configMap)
		if apierrors.IsNotFound(err) {
			missing = append(missing, name)
			continue
		}
		var warnings []string
		if err == nil {
			warnings, err = r.known.Knative.Put(name, configMap.Data)
		}
		for _, warning := range warnings {
			r.results.Note("ConfigMap %s/%s: %s", r.KnativeNamespace, name, warning)
		}
		if err == nil {
			continue
		}
		at := configMaps.result(r.KnativeNamespace, name)
		if err := r.addUnchecked(at, "these Knative settings cannot be read, so verdicts on Knative's objects may be wrong: %v", err); err != nil {
			return err
		}
	}
	if len(missing) > 0 {
		r.results.Note("the namespace %s has no %s, so Knative's defaults count", r.KnativeNamespace, strings.Join(missing, ", "))
	}
	return nil
}

package customresource

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/internal/object/decode"
)

const (
	crdAPIVersion = "apiextensions.k8s.io/v1"
	crdKind       = "CustomResourceDefinition"
)

// definition is a CRD as a catalog keeps it. It never changes.
type definition struct {
	name       string
	apiVersion string
	kind       schema.GroupKind
	// approval is the annotation that CRDs in the Kubernetes project's groups need.
	approval string
	// accepted says that an API server has stored the CRD, and so found it sound.
	accepted bool
	// deniedItsNames says that the server has not given it its kind, which another CRD may have.
	deniedItsNames bool
	// storedVersions are those in which the server may hold objects.
	storedVersions []string
	spec           packed
	// digest covers all that a compiled schema depends on.
	digest  [sha256.Size]byte
	outline func() (*outline, error)
}

// outline is a CRD's spec without the schemas.
type outline = crdSpec[unread]

// unread skips a JSON value.
type unread struct{}

func (*unread) UnmarshalJSON([]byte) error { return nil }

// crdSpec has the parts of a CRD's spec that bear on its objects.
type crdSpec[Schema unread | jsontext.Value] struct {
	Names                 apiextensionsv1.CustomResourceDefinitionNames `json:"names"`
	Scope                 apiextensionsv1.ResourceScope                 `json:"scope"`
	PreserveUnknownFields bool                                          `json:"preserveUnknownFields"`
	Versions              []crdVersion[Schema]                          `json:"versions"`
	Conversion            struct {
		Strategy apiextensionsv1.ConversionStrategyType `json:"strategy"`
	} `json:"conversion"`
}

type crdVersion[Schema unread | jsontext.Value] struct {
	Name               string                                     `json:"name"`
	Served             bool                                       `json:"served"`
	Storage            bool                                       `json:"storage"`
	Deprecated         bool                                       `json:"deprecated"`
	DeprecationWarning string                                     `json:"deprecationWarning"`
	Subresources       apiextensionsv1.CustomResourceSubresources `json:"subresources"`
	Schema             struct {
		OpenAPIV3Schema Schema `json:"openAPIV3Schema"`
	} `json:"schema"`
}

// version returns the version of that name, or nil.
func (s *crdSpec[Schema]) version(name string) *crdVersion[Schema] {
	i := slices.IndexFunc(s.Versions, func(v crdVersion[Schema]) bool { return v.Name == name })
	if i < 0 {
		return nil
	}
	return &s.Versions[i]
}

func (s *crdSpec[Schema]) serves(name string) bool {
	version := s.version(name)
	return version != nil && version.Served
}

// storage is the name of the version in which objects are written, or empty.
func (s *crdSpec[Schema]) storage() string {
	for _, version := range s.Versions {
		if version.Storage {
			return version.Name
		}
	}
	return ""
}

func (s *crdSpec[Schema]) hasWebhook() bool {
	return s.Conversion.Strategy == apiextensionsv1.WebhookConverter
}

func readDefinition(document []byte) (*definition, error) {
	var crd struct {
		APIVersion string `json:"apiVersion"`
		Kind       string `json:"kind"`
		Metadata   struct {
			Name        string `json:"name"`
			UID         string `json:"uid"`
			Annotations struct {
				Approval string `json:"api-approved.kubernetes.io"`
			} `json:"annotations"`
		} `json:"metadata"`
		Spec   compacted `json:"spec"`
		Status struct {
			AcceptedNames struct {
				Kind string `json:"kind"`
			} `json:"acceptedNames"`
			StoredVersions []string `json:"storedVersions"`
		} `json:"status"`
	}
	if err := decodeWhatFits(document, &crd); err != nil {
		return nil, fmt.Errorf("the CRD is not JSON: %w", err)
	}
	if crd.Kind != "" && crd.Kind != crdKind {
		return nil, fmt.Errorf("a %q is not a %s", crd.Kind, crdKind)
	}
	var names struct {
		Group string `json:"group"`
		Names struct {
			Kind string `json:"kind"`
		} `json:"names"`
	}
	if err := decodeWhatFits(crd.Spec, &names); err != nil || names.Group == "" || names.Names.Kind == "" {
		return nil, fmt.Errorf("the CRD %q defines no kind: it needs spec.group and spec.names.kind", crd.Metadata.Name)
	}

	kind := schema.GroupKind{Group: names.Group, Kind: names.Names.Kind}
	d := &definition{
		name: cmp.Or(crd.Metadata.Name, kind.String()),
		// Typed clients leave the apiVersion out.
		apiVersion:     cmp.Or(crd.APIVersion, crdAPIVersion),
		kind:           kind,
		approval:       crd.Metadata.Annotations.Approval,
		accepted:       crd.Metadata.UID != "",
		deniedItsNames: crd.Metadata.UID != "" && crd.Status.AcceptedNames.Kind != kind.Kind,
		storedVersions: crd.Status.StoredVersions,
		spec:           pack(crd.Spec),
	}
	d.digest = sha256.Sum256(fmt.Appendf(crd.Spec, "%q%q%q%t", d.name, d.apiVersion, d.approval, d.accepted))
	d.outline = sync.OnceValues(d.readOutline)
	return d, nil
}

// decodeWhatFits leaves values of the wrong type unset.
func decodeWhatFits[T any](document []byte, target *T) error {
	if decode.Plain(document, target) == nil {
		return nil
	}
	// Unlike the faster decoder, this one goes on after a wrong type.
	err := json.Unmarshal(document, target)
	if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); mistyped {
		return nil
	}
	return err
}

func (d *definition) readOutline() (*outline, error) {
	if d.apiVersion != crdAPIVersion {
		return nil, fmt.Errorf("its apiVersion is %q, and only %s is supported", d.apiVersion, crdAPIVersion)
	}
	o := &outline{}
	if err := d.decodeSpec(o); err != nil {
		return nil, err
	}
	if o.Scope != apiextensionsv1.NamespaceScoped && o.Scope != apiextensionsv1.ClusterScoped {
		return nil, errors.New("spec.scope must be Namespaced or Cluster")
	}
	if len(o.Versions) == 0 {
		return nil, errors.New("spec.versions must list a version")
	}
	return o, nil
}

func (d *definition) decodeSpec(target any) error {
	spec, err := d.spec.unpack()
	if err != nil {
		return err
	}
	if err := decode.Plain(spec, target); err != nil {
		return fmt.Errorf("its spec is malformed: %w", err)
	}
	return nil
}

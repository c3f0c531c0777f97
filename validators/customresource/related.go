package customresource

import (
	"encoding/json"

	"github.com/go-json-experiment/json/jsontext"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/fieldgate/fieldgate/validators"
)

// crds are looked up by the kind that they define.
var crds = validators.Relate(validators.Need{
	GroupVersionKind: apiextensionsv1.SchemeGroupVersion.WithKind(crdKind),
	Resource:         "customresourcedefinitions",
	DefinesKinds:     true,
	Export:           exportCRD,
}, func(object json.RawMessage) (validators.Entry[*definition], error) {
	d, err := readDefinition(object)
	if err != nil {
		return validators.Entry[*definition]{}, err
	}
	return validators.Entry[*definition]{Key: d.kind.String(), Value: d, Yields: d.deniedItsNames}, nil
})

// exportCRD leaves out descriptions, and the conversion webhook, whose URL may hold a token.
func exportCRD(object json.RawMessage) (json.RawMessage, error) {
	var crd struct {
		APIVersion string `json:"apiVersion"`
		Kind       string `json:"kind"`
		Metadata   struct {
			Name        string `json:"name"`
			UID         string `json:"uid,omitzero"`
			Annotations struct {
				Approval string `json:"api-approved.kubernetes.io"`
			} `json:"annotations,omitzero"`
		} `json:"metadata"`
		Spec struct {
			Group string `json:"group"`
			crdSpec[jsontext.Value]
			Versions []json.RawMessage `json:"versions"`
		} `json:"spec"`
		Status struct {
			AcceptedNames  apiextensionsv1.CustomResourceDefinitionNames `json:"acceptedNames,omitzero"`
			StoredVersions []string                                      `json:"storedVersions,omitzero"`
		} `json:"status,omitzero"`
	}
	var short compacted
	if err := short.UnmarshalJSON(object); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(short, &crd); err != nil {
		return nil, err
	}
	return json.Marshal(crd)
}

package cluster

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/openapi"
)

// crdTitle is that of the documents that an API server makes from CRDs, and of no others.
const crdTitle = "Kubernetes CRD Swagger"

// publishedCRDs rebuilds the CRDs of kinds, which come sorted by group, from the OpenAPI that every user may read.
func (c *Client) publishedCRDs(ctx context.Context, kinds []Resource, filled *Filled) iter.Seq2[Object, error] {
	return func(yield func(Object, error) bool) {
		documents, err := c.discovery.OpenAPIV3WithContext(ctx).PathsWithContext(ctx)
		if err != nil {
			yield(Object{}, fmt.Errorf("reading the OpenAPI in their place: %w", err))
			return
		}
		var group publishedGroup
		for _, kind := range kinds {
			if scheme.Scheme.IsVersionRegistered(kind.GroupVersion()) {
				continue
			}
			if group.name != kind.Group {
				group = readGroup(ctx, documents, kind.Group)
			}
			o, err := Object{Name: kind.Plural + "." + kind.Group}, group.err
			switch schemas := group.schemas[kind.Kind]; {
			case err != nil:
			case group.aggregated[kind.Version]:
				continue
			case schemas[kind.Version] == nil:
				filled.Unpublished = append(filled.Unpublished, kind.GroupKind())
				continue
			default:
				filled.Published = append(filled.Published, kind.GroupKind())
				o.JSON, err = json.Marshal(crdOf(kind, o.Name, schemas))
			}
			if !yield(o, err) {
				return
			}
		}
	}
}

// publishedGroup is what the OpenAPI says of one API group.
type publishedGroup struct {
	name string
	// schemas are by kind and version.
	schemas map[string]map[string]*apiextensionsv1.JSONSchemaProps
	// aggregated versions are served by something other than CRDs.
	aggregated map[string]bool
	err        error
}

func readGroup(ctx context.Context, documents map[string]openapi.GroupVersionWithContext, name string) publishedGroup {
	group := publishedGroup{name: name, schemas: map[string]map[string]*apiextensionsv1.JSONSchemaProps{}, aggregated: map[string]bool{}}
	for path, document := range documents {
		version, isOfGroup := strings.CutPrefix(path, "apis/"+name+"/")
		if !isOfGroup {
			continue
		}
		text, err := document.SchemaWithContext(ctx, runtime.ContentTypeJSON)
		if err == nil {
			err = group.add(version, text)
		}
		if err != nil {
			group.err = fmt.Errorf("reading the OpenAPI of %s/%s: %w", name, version, err)
		}
	}
	return group
}

func (g publishedGroup) add(version string, text []byte) error {
	var document struct {
		Info struct {
			Title string `json:"title"`
		} `json:"info"`
		Components struct {
			Schemas map[string]struct {
				apiextensionsv1.JSONSchemaProps
				Kinds []metav1.GroupVersionKind `json:"x-kubernetes-group-version-kind"`
			} `json:"schemas"`
		} `json:"components"`
	}
	if err := json.Unmarshal(text, &document); err != nil {
		return err
	}
	if document.Info.Title != crdTitle {
		g.aggregated[version] = true
		return nil
	}
	for _, s := range document.Components.Schemas {
		// A CRD whose schema is not structural is published with no fields at all.
		if len(s.Kinds) != 1 || len(s.Properties) == 0 {
			continue
		}
		if kind := schema.GroupVersionKind(s.Kinds[0]); kind.Group == g.name && kind.Version == version {
			if g.schemas[kind.Kind] == nil {
				g.schemas[kind.Kind] = map[string]*apiextensionsv1.JSONSchemaProps{}
			}
			g.schemas[kind.Kind][version] = &s.JSONSchemaProps
		}
	}
	return nil
}

func crdOf(kind Resource, name string, schemas map[string]*apiextensionsv1.JSONSchemaProps) *apiextensionsv1.CustomResourceDefinition {
	names := apiextensionsv1.CustomResourceDefinitionNames{Kind: kind.Kind, Plural: kind.Plural}
	crd := &apiextensionsv1.CustomResourceDefinition{
		// The UID says that a server has accepted it.
		ObjectMeta: metav1.ObjectMeta{Name: name, UID: "openapi"},
		Spec: apiextensionsv1.CustomResourceDefinitionSpec{
			Group: kind.Group, Names: names, Scope: apiextensionsv1.NamespaceScoped,
			// The server prunes what it serves, so an unknown field is one that the real CRD preserves.
			PreserveUnknownFields: true,
		},
		Status: apiextensionsv1.CustomResourceDefinitionStatus{AcceptedNames: names},
	}
	crd.SetGroupVersionKind(CRDs.GroupVersionKind)
	for _, version := range slices.Sorted(maps.Keys(schemas)) {
		root := schemas[version]
		restoreEmbedded(root)
		root.Properties["metadata"] = apiextensionsv1.JSONSchemaProps{Type: "object"}
		crd.Spec.Versions = append(crd.Spec.Versions, apiextensionsv1.CustomResourceDefinitionVersion{
			Name: version, Served: true, Storage: version == kind.Version,
			Schema: &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: root},
		})
	}
	return crd
}

// embeddedMetadata has the fields that a CRD may have declared for its CEL rules.
var embeddedMetadata = func() apiextensionsv1.JSONSchemaProps {
	text := apiextensionsv1.JSONSchemaProps{Type: "string"}
	texts := apiextensionsv1.JSONSchemaProps{Type: "object", AdditionalProperties: &apiextensionsv1.JSONSchemaPropsOrBool{Allows: true, Schema: &text}}
	return apiextensionsv1.JSONSchemaProps{Type: "object", Properties: map[string]apiextensionsv1.JSONSchemaProps{
		"name": text, "generateName": text, "namespace": text, "labels": texts, "annotations": texts,
		"finalizers": {Type: "array", Items: &apiextensionsv1.JSONSchemaPropsOrArray{Schema: &text}},
	}}
}()

// restoreEmbedded undoes what publishing does to embedded resources: it refers to a shared
// schema of metadata, which no CRD may, and requires the type, which has a rule of its own.
func restoreEmbedded(s *apiextensionsv1.JSONSchemaProps) {
	if s == nil {
		return
	}
	for name, property := range s.Properties {
		restoreEmbedded(&property)
		s.Properties[name] = property
	}
	if s.Items != nil {
		restoreEmbedded(s.Items.Schema)
	}
	if s.AdditionalProperties != nil {
		restoreEmbedded(s.AdditionalProperties.Schema)
	}
	if s.XEmbeddedResource && s.Properties != nil {
		s.Properties["metadata"] = embeddedMetadata
		s.Required = slices.DeleteFunc(s.Required, func(name string) bool { return name == "apiVersion" || name == "kind" })
	}
}

package customresource

import (
	"errors"
	"fmt"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// Catalog holds CustomResourceDefinitions. It is safe for concurrent use.
type Catalog struct {
	mu     sync.RWMutex
	byKind map[schema.GroupKind]*definition
}

type definition struct {
	apiextensionsv1.CustomResourceDefinition
	versions sync.Map
}

// NewCatalog returns an empty catalog.
func NewCatalog() *Catalog {
	return &Catalog{byKind: map[schema.GroupKind]*definition{}}
}

// Put adds a CRD, or replaces the one of the same name.
func (c *Catalog) Put(crdJSON []byte) error {
	d := &definition{}
	if err := utiljson.Unmarshal(crdJSON, &d.CustomResourceDefinition); err != nil {
		return fmt.Errorf("reading the CRD: %w", err)
	}
	if d.Spec.Group == "" || d.Spec.Names.Kind == "" {
		return errors.New("the CRD needs spec.group and spec.names.kind")
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.byKind[schema.GroupKind{Group: d.Spec.Group, Kind: d.Spec.Names.Kind}] = d
	return nil
}

// Delete removes the CRD with this metadata.name, if there is one.
func (c *Catalog) Delete(name string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for kind, d := range c.byKind {
		if d.Name == name {
			delete(c.byKind, kind)
		}
	}
}

// Replace swaps all CRDs at once. After an error the catalog is unchanged.
func (c *Catalog) Replace(crdsJSON [][]byte) error {
	next := NewCatalog()
	for _, crd := range crdsJSON {
		if err := next.Put(crd); err != nil {
			return err
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.byKind = next.byKind
	return nil
}

func (c *Catalog) find(kind schema.GroupKind) *definition {
	if c == nil {
		return nil
	}
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.byKind[kind]
}

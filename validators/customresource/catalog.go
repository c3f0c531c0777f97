package customresource

import (
	"fmt"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Catalog holds CustomResourceDefinitions. It is safe for concurrent use.
//
// CRDs are kept compressed. A version is compiled when an object first needs it,
// and dropped again when others have been needed more recently.
type Catalog struct {
	mu     sync.RWMutex
	byName map[string]*definition
	// byKind lists the CRDs that claim a kind. The last is in force.
	byKind   map[schema.GroupKind][]*definition
	compiled *schemaCache
}

// NewCatalog returns an empty catalog.
func NewCatalog() *Catalog {
	return &Catalog{
		byName:   map[string]*definition{},
		byKind:   map[schema.GroupKind][]*definition{},
		compiled: newSchemaCache(),
	}
}

// Put adds a CRD, or replaces the one of the same name. It fails only if it cannot
// tell which kind the CRD defines; any other fault makes that kind unchecked.
func (c *Catalog) Put(crdJSON []byte) error {
	d, err := readDefinition(crdJSON)
	if err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.add(d)
	return nil
}

// Delete removes the CRD with this metadata.name, if there is one.
func (c *Catalog) Delete(name string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.remove(name)
}

// Replace swaps all CRDs at once. After an error the catalog is unchanged.
func (c *Catalog) Replace(crdsJSON [][]byte) error {
	definitions := make([]*definition, len(crdsJSON))
	for i, crd := range crdsJSON {
		var err error
		if definitions[i], err = readDefinition(crd); err != nil {
			return fmt.Errorf("CRD %d of %d: %w", i+1, len(crdsJSON), err)
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	clear(c.byName)
	clear(c.byKind)
	for _, d := range definitions {
		c.add(d)
	}
	return nil
}

func (c *Catalog) add(d *definition) {
	c.remove(d.name)
	c.byName[d.name] = d
	if d.deniedItsNames {
		c.byKind[d.kind] = slices.Insert(c.byKind[d.kind], 0, d)
	} else {
		c.byKind[d.kind] = append(c.byKind[d.kind], d)
	}
}

func (c *Catalog) remove(name string) {
	d := c.byName[name]
	if d == nil {
		return
	}
	delete(c.byName, name)
	c.byKind[d.kind] = slices.DeleteFunc(c.byKind[d.kind], func(other *definition) bool { return other == d })
	if len(c.byKind[d.kind]) == 0 {
		delete(c.byKind, d.kind)
	}
}

// find returns the CRD of a kind, or nil. A nil catalog has none.
func (c *Catalog) find(kind schema.GroupKind) *definition {
	if c == nil {
		return nil
	}
	c.mu.RLock()
	defer c.mu.RUnlock()
	claimants := c.byKind[kind]
	if len(claimants) == 0 {
		return nil
	}
	return claimants[len(claimants)-1]
}

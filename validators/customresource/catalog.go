package customresource

import (
	"fmt"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/internal/world/index"
)

// Catalog holds CustomResourceDefinitions, for a program that loads them itself. It is
// safe for concurrent use.
//
// CRDs are kept compressed. A version is compiled when an object first needs it,
// and dropped again when others have been needed more recently.
type Catalog struct {
	definitions index.Index[*definition]
	compiled    *schemaCache
}

// NewCatalog returns an empty catalog.
func NewCatalog() *Catalog {
	return &Catalog{compiled: newSchemaCache()}
}

// Put adds a CRD, or replaces the one of the same name. It fails only if it cannot
// tell which kind the CRD defines; any other fault makes that kind unchecked.
func (c *Catalog) Put(crdJSON []byte) error {
	d, err := readDefinition(crdJSON)
	if err == nil {
		c.definitions.Put(d.item())
	}
	return err
}

// Delete removes the CRD with this metadata.name, if there is one.
func (c *Catalog) Delete(name string) {
	c.definitions.Delete(name)
}

// Replace swaps all CRDs at once. After an error the catalog is unchanged.
func (c *Catalog) Replace(crdsJSON [][]byte) error {
	items := make([]index.Item[*definition], len(crdsJSON))
	for i, crd := range crdsJSON {
		d, err := readDefinition(crd)
		if err != nil {
			return fmt.Errorf("CRD %d of %d: %w", i+1, len(crdsJSON), err)
		}
		items[i] = d.item()
	}
	c.definitions.Replace(items)
	return nil
}

func (d *definition) item() index.Item[*definition] {
	return index.Item[*definition]{Name: d.name, Key: d.kind.String(), Value: d, Yields: d.deniedItsNames}
}

func (c *Catalog) isEmpty() bool { return c == nil || c.definitions.Len() == 0 }

// find returns the CRD of a kind, or nil. A nil catalog has none.
func (c *Catalog) find(kind schema.GroupKind) *definition {
	if c == nil {
		return nil
	}
	d, _ := c.definitions.Find(kind.String())
	return d
}

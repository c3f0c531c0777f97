// Command generate writes docs/rules. It runs in the root of the repository.
package main

import (
	"context"
	"log"
	"os"
	"path/filepath"

	"github.com/fieldgate/fieldgate/internal/builtin"
	"github.com/fieldgate/fieldgate/internal/rules/ruledoc"
	"github.com/fieldgate/fieldgate/internal/source/input"
	"github.com/fieldgate/fieldgate/validators/customresource"
)

func main() {
	if err := generate(filepath.Join("docs", "rules")); err != nil {
		log.Fatal(err)
	}
}

func generate(folder string) error {
	crds, err := input.CRDs(ruledoc.SampleCRD)
	if err != nil {
		return err
	}
	catalog := customresource.NewCatalog()
	if err := catalog.Replace(crds); err != nil {
		return err
	}
	set, err := builtin.NewSet(builtin.Options{CRDs: catalog, Now: ruledoc.Now})
	if err != nil {
		return err
	}
	pages, err := ruledoc.Pages(context.Background(), set)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	for name, page := range pages {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(page), 0o644); err != nil {
			return err
		}
	}
	return nil
}

package serve

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fieldgate/fieldgate/internal/kube"
	"github.com/fieldgate/fieldgate/internal/source/input"
	"github.com/fieldgate/fieldgate/validators/customresource"
)

// loadCRDs fills a catalog from files and returns the CRDs' names. It takes all or
// nothing: the objects of a CRD that was left out would pass in silence.
func loadCRDs(catalog *customresource.Catalog, paths []string) (sets.Set[string], error) {
	crds, err := input.CRDs(paths...)
	if err != nil {
		return nil, err
	}
	names := sets.New[string]()
	for _, crd := range crds {
		var named metav1.PartialObjectMetadata
		if err := json.Unmarshal(crd, &named); err != nil {
			return nil, fmt.Errorf("reading a CRD's metadata: %w", err)
		}
		names.Insert(named.Name)
	}
	return names, catalog.Replace(crds)
}

// followCRDFiles loads the files, and again whenever they change. After a change
// that cannot be read, the last good CRDs stay.
func followCRDFiles(ctx context.Context, catalog *customresource.Catalog, paths []string, logger *slog.Logger) error {
	var lastListing string
	var lastErr error
	reload := func(context.Context) error {
		var listing strings.Builder
		for _, path := range paths {
			list(&listing, path, sets.New[string]())
		}
		if listing.String() != lastListing {
			lastListing = listing.String()
			var names sets.Set[string]
			if names, lastErr = loadCRDs(catalog, paths); lastErr == nil {
				logger.Info("loaded the candidate CRDs", "count", len(names))
			}
		}
		return lastErr
	}
	if err := reload(ctx); err != nil {
		return err
	}
	go kube.NewLoop("the candidate CRDs", logger).Run(ctx, reload)
	return nil
}

// list writes what changes when a file under path does. It resolves links, since
// swapping one is how a kubelet updates a mounted folder.
func list(listing io.Writer, path string, seen sets.Set[string]) {
	target, err := filepath.EvalSymlinks(path)
	if err != nil || seen.Has(target) {
		fmt.Fprintln(listing, path, err)
		return
	}
	seen.Insert(target)
	if info, err := os.Stat(target); err == nil {
		fmt.Fprintln(listing, path, target, info.Mode(), info.Size(), info.ModTime().UnixNano())
	}
	// A file has no entries, and a folder that cannot be read is reported by loadCRDs.
	entries, _ := os.ReadDir(target)
	for _, entry := range entries {
		if entry.Name() != ".git" {
			list(listing, filepath.Join(path, entry.Name()), seen)
		}
	}
}

// Package builtin assembles the validators that the fieldgate command ships.
package builtin

import (
	"cmp"
	"slices"
	"time"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/customresource"
	"github.com/fieldgate/fieldgate/validators/eviction"
	"github.com/fieldgate/fieldgate/validators/gardenlet"
	"github.com/fieldgate/fieldgate/validators/knative"
	"github.com/fieldgate/fieldgate/validators/kubernetes"
	"github.com/fieldgate/fieldgate/validators/shoot"
)

// Options choose the validators. The zero value works.
type Options struct {
	// Now is the clock of time-dependent rules. Nil means time.Now.
	Now func() time.Time
	// CRDs are those installed, and CandidateCRDs those of a planned change.
	CRDs, CandidateCRDs *customresource.Catalog
	// Knative holds the ConfigMaps of Knative Serving. Nil means a new installation.
	Knative *knative.Settings
	// Kubernetes says where the objects of built-in kinds come from.
	Kubernetes kubernetes.Options
	// More are an outside author's.
	More []validators.Validator
}

// NewSet returns all validators.
func NewSet(options Options) (*validators.Set, error) {
	return validators.NewSet(all(options)...)
}

func all(options Options) []validators.Validator {
	if options.Now == nil {
		options.Now = time.Now
	}
	// Of two validators that find the same fault in decoding, the first reports it.
	return slices.Concat([]validators.Validator{
		eviction.New(options.Now),
		shoot.NewAt(options.Now),
		gardenlet.New(),
		customresource.New(cmp.Or(options.CRDs, customresource.NewCatalog()), options.CandidateCRDs),
		knative.New(options.Knative),
	}, options.More, []validators.Validator{kubernetes.New(options.Kubernetes)})
}

// Package builtin assembles the validators that the fieldgate command ships.
package builtin

import (
	"time"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/customresource"
	"github.com/fieldgate/fieldgate/validators/eviction"
	"github.com/fieldgate/fieldgate/validators/gardenlet"
	"github.com/fieldgate/fieldgate/validators/knative"
	"github.com/fieldgate/fieldgate/validators/shoot"
)

// Options are what the validators know about the world. The zero value works.
type Options struct {
	// Now is the clock of time-dependent rules. Nil means time.Now.
	Now func() time.Time
	// CRDs are those installed, and CandidateCRDs those of a planned change.
	CRDs, CandidateCRDs *customresource.Catalog
	// Knative holds the ConfigMaps of Knative Serving. Nil means a new installation.
	Knative *knative.Settings
}

// NewSet returns all validators.
func NewSet(options Options) (*validators.Set, error) {
	if options.Now == nil {
		options.Now = time.Now
	}
	return validators.NewSet(
		eviction.New(options.Now),
		shoot.New(),
		gardenlet.New(),
		customresource.New(options.CRDs, options.CandidateCRDs),
		knative.New(options.Knative),
	)
}

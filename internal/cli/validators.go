package cli

import (
	"context"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"

	"github.com/fieldgate/fieldgate/internal/builtin"
	"github.com/fieldgate/fieldgate/validators"
)

// addedKey finds [Invocation.Validators] in the context, which cobra gives to every
// command and completion.
type addedKey struct{}

func addedValidators(ctx context.Context) []validators.Validator {
	added, _ := ctx.Value(addedKey{}).([]validators.Validator)
	return added
}

// silenceLibraries is for a run in which only Kubernetes' validation would log, of addresses that do not parse.
var silenceLibraries = sync.OnceFunc(func() { klog.SetLogger(logr.Discard()) })

// newSet has the built-in validators and those that the program adds. A nil clock is the real one.
func newSet(ctx context.Context, now func() time.Time) (*validators.Set, error) {
	return builtin.NewSet(builtin.Options{Now: now, More: addedValidators(ctx)})
}

package cli

import (
	"context"
	"time"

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

// newSet has the built-in validators and those that the program adds. A nil clock is the real one.
func newSet(ctx context.Context, now func() time.Time) (*validators.Set, error) {
	return builtin.NewSet(builtin.Options{Now: now, More: addedValidators(ctx)})
}

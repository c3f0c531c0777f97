// Package budget lets whoever runs a review account for values that appear only while
// it runs, such as those of YAML in a string.
package budget

import "context"

type key struct{}

// With returns a context whose charges go to a function. That may wait for memory to
// become free. To refuse a charge, it ends the context.
func With(ctx context.Context, charge func(values int)) context.Context {
	return context.WithValue(ctx, key{}, charge)
}

// Charge asks for the memory of more values. An error means that the review must end.
func Charge(ctx context.Context, values int) error {
	if charge, isSet := ctx.Value(key{}).(func(int)); isSet && values > 0 {
		charge(values)
	}
	return context.Cause(ctx)
}

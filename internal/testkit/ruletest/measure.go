package ruletest

import (
	"testing"

	"github.com/fieldgate/fieldgate/validators"
)

// Measure runs a sub-benchmark over eight variants of a review in turn, so that no
// figure rests on one input.
func Measure(b *testing.B, name string, set *validators.Set, want validators.Result, variant func(n int) validators.Review) {
	reviews := make([]validators.Review, 8)
	for n := range reviews {
		reviews[n] = variant(n)
	}
	b.Run(name, func(b *testing.B) {
		b.ReportAllocs()
		for i := 0; b.Loop(); i++ {
			if verdict := set.Review(b.Context(), reviews[i%len(reviews)]); verdict.Result != want {
				b.Fatalf("%+v", verdict)
			}
		}
	})
}

// Unchanged is an update that leaves the object as it is.
func Unchanged(object []byte) validators.Review {
	return validators.Review{Operation: validators.Update, Object: object, OldObject: object}
}

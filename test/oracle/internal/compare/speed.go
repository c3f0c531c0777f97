package compare

import (
	"encoding/json"
	"testing"

	"github.com/fieldgate/fieldgate/validators"
)

// Speed times fieldgate, upstream and the bare decoding of upstream's type T on the
// same reviews, which must all be valid.
func Speed[T any](b *testing.B, set *validators.Set, reviews []validators.Review, upstreamAccepts func(validators.Review) bool) {
	measure := func(name string, accepts func(validators.Review) bool) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				if !accepts(reviews[i%len(reviews)]) {
					b.Fatalf("variation %d was refused", i%len(reviews))
				}
			}
		})
	}
	measure("fieldgate", func(review validators.Review) bool { return set.Review(b.Context(), review).Result == validators.Valid })
	measure("upstream", upstreamAccepts)
	measure("decode", func(review validators.Review) bool { return json.Unmarshal(review.Object, new(T)) == nil })
}

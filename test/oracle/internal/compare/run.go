// Package compare holds what the oracles share: their flags, the table of
// upstream's misspelt paths, and the report of differences.
//
//	var run = compare.Flags(10_000)
//
//	func TestMutants(t *testing.T) {
//		differences := run.Differences(t, misspelt)
//		for i, rng := range run.Mutants() {
//			review := mutant(rng)
//			differences.Compare(i, review, set.Review(t.Context(), review), upstream(review))
//		}
//		differences.Report()
//	}
package compare

import (
	"flag"
	"iter"
	"math/rand/v2"
)

// Run is the choice of mutants.
type Run struct {
	// Count is how many to make.
	Count   int
	ciCount int
	seed    uint64
	only    int
}

const ciSeed = 1

// Flags adds -mutants, -seed and -mutant to a test binary. The defaults are CI's.
func Flags(count int) *Run {
	r := &Run{ciCount: count}
	flag.IntVar(&r.Count, "mutants", count, "how many mutants to compare")
	flag.Uint64Var(&r.seed, "seed", ciSeed, "the seed of the mutants")
	flag.IntVar(&r.only, "mutant", -1, "compare only the mutant with this number, and print its review")
	return r
}

// Mutants yields each mutant's number and a source of randomness of its own, so
// that one can be made again without the others.
func (r *Run) Mutants() iter.Seq2[int, *rand.Rand] {
	first, end := 0, r.Count
	if r.only >= 0 {
		first, end = r.only, r.only+1
	}
	return func(yield func(int, *rand.Rand) bool) {
		for i := first; i < end; i++ {
			if !yield(i, rand.New(rand.NewPCG(r.seed, uint64(i)))) {
				return
			}
		}
	}
}

// IsCI says whether the flags have their defaults.
func (r *Run) IsCI() bool {
	return r.Count == r.ciCount && r.seed == ciSeed && r.only < 0
}

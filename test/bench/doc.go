// Package bench measures whole programs against their peers. Each benchmark runs
// once and reports ratios; make bench runs them all.
package bench

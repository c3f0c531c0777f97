// Package scale measures fieldgate serve in a cluster with many CRDs. Its benchmark
// has the build tag e2e.
package scale

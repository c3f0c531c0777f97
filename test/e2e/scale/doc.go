// Package scale measures fieldgate in a cluster with many CRDs or many findings. Its
// benchmarks have the build tag e2e.
package scale

// Package scale measures fieldgate in clusters with many CRDs, objects or findings. Its
// benchmarks have the build tag e2e.
package scale

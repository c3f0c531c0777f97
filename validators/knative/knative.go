// Package knative judges Knative Serving objects as Serving v0.51 does, and other
// workloads as candidates for it.
package knative

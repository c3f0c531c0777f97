// Package kubernetes compares the validator for built-in kinds with a real kube-apiserver.
package kubernetes

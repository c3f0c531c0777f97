// Package manifests holds the Helm chart and the plain YAML made from it. Its tests
// need Helm, and have the build tag e2e.
package manifests

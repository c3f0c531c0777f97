// Package apiserver is for validators that call Kubernetes' own validation. It sets the
// process up as kube-apiserver would be, and turns that code's errors into findings.
package apiserver

import (
	"sync"

	"k8s.io/kubernetes/pkg/capabilities"
)

// SetUp must be called before Kubernetes' validation. It allows privileged containers,
// as nearly every cluster does. It leaves the feature gates at their defaults, since
// the libraries for custom resources read the same ones.
func SetUp() { setUp() }

var setUp = sync.OnceFunc(func() {
	capabilities.Initialize(capabilities.Capabilities{AllowPrivileged: true})
})

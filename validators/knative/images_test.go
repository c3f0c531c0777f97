package knative

import (
	"strings"
	"testing"
)

func TestABadImageIsToldItsCause(t *testing.T) {
	digest := "@sha256:" + strings.Repeat("a", 64)
	for image, cause := range map[string]string{
		"docker.io/{name}/x":                      "placeholder",
		"docker.io/${TEAM}/x":                     "placeholder",
		"<registry>/x":                            "placeholder",
		"https://ci:hunter2@example.com/x":        "scheme",
		"ci:hunter2@example.com/x":                "digest",
		"example.com/x ":                          `character " "`,
		"example.com/x\u00a0":                     `character "\u00a0"`,
		"example.com/x:1.0+build":                 `character "+"`,
		"example.com/x:":                          "the tag",
		"x:" + strings.Repeat("1", 129):           "the tag",
		"example.com/x@sha256:abc":                "digest",
		"example.com/Shop/x:V1":                   "in lower case",
		"localhost:5000/Shop" + digest:            "in lower case",
		"example.com:port/x":                      "HOST:PORT",
		"example.com/" + strings.Repeat("x", 256): "1 to 255",
	} {
		if fault := imageFault(image); isImage(image) || !strings.Contains(fault, cause) || strings.Contains(fault, "hunter2") {
			t.Errorf("%q: want %q, got %q", image, cause, fault)
		}
	}
}

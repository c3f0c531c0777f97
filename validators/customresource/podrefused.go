package customresource

import "k8s.io/apimachinery/pkg/util/validation/field"

// refusedPaths are those at which the CRD has a fault. They are written out only when
// a Pod has one too.
type refusedPaths struct {
	pending []*field.Path
	texts   map[string]bool
	bytes   int
}

// A verdict has no room for more findings than these allow.
const (
	maxRefusedPaths = 10_000
	maxRefusedBytes = 8 << 20
)

func (c *check) noteRefused(f fault) {
	if len(c.refused.pending) >= maxRefusedPaths {
		return
	}
	at := f.at.path()
	c.refused.pending = append(c.refused.pending, at)
	if f.rule == ruleListType && len(f.at) > 0 {
		// The CRD names a repeated item, and Kubernetes its key.
		for _, key := range c.schema.at(f.at[:len(f.at)-1]).XListMapKeys() {
			c.refused.pending = append(c.refused.pending, at.Child(key))
		}
	}
}

func (r *refusedPaths) has(path string) bool {
	if r.texts == nil {
		r.texts = map[string]bool{}
		for i := 0; i < len(r.pending) && r.bytes < maxRefusedBytes; i++ {
			text := r.pending[i].String()
			r.texts[text], r.bytes = true, r.bytes+len(text)
		}
	}
	return r.texts[path]
}

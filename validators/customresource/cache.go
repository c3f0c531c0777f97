package customresource

import (
	"container/list"
	"context"
	"crypto/sha256"
	"fmt"
	"runtime"
	"sync"
)

const (
	// cacheBudget bounds the estimated bytes of one catalog's compiled schemas.
	cacheBudget = 64 << 20
	// entryWeight is what any entry counts for, so that remembered failures are bounded too.
	entryWeight = 4 << 10
)

// schemaKey is by content, so a CRD that is put again unchanged is not compiled again.
type schemaKey struct {
	crd     [sha256.Size]byte
	version string
	// replaces is the digest of the installed CRD that a candidate would replace.
	replaces  [sha256.Size]byte
	candidate bool
}

// schemaCache compiles each schema once, and keeps the most recently used results,
// failures included.
type schemaCache struct {
	// compilers bounds the compilations under way, which need far more memory than their results.
	compilers chan struct{}

	mu      sync.Mutex
	entries map[schemaKey]*cacheEntry
	// recent holds the finished entries, the last used in front.
	recent         list.List
	weight, budget int
}

type cacheEntry struct {
	key    schemaKey
	done   chan struct{}
	schema *compiledSchema
	err    error
	weight int
	place  *list.Element
}

func newSchemaCache() *schemaCache {
	return &schemaCache{
		compilers: make(chan struct{}, min(runtime.GOMAXPROCS(0)+1, 8)),
		entries:   map[schemaKey]*cacheEntry{},
		budget:    cacheBudget,
	}
}

// get waits no longer than the context lasts. The compilation goes on without it,
// so that a CRD too large for one review's deadline is ready for a later one.
func (c *schemaCache) get(ctx context.Context, key schemaKey, compile func() (*compiledSchema, error)) (*compiledSchema, error) {
	c.mu.Lock()
	entry := c.entries[key]
	if entry == nil {
		entry = &cacheEntry{key: key, done: make(chan struct{}), weight: entryWeight}
		c.entries[key] = entry
		go c.fill(entry, compile)
	} else if entry.place != nil {
		c.recent.MoveToFront(entry.place)
	}
	c.mu.Unlock()

	select {
	case <-entry.done:
		return entry.schema, entry.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (c *schemaCache) fill(entry *cacheEntry, compile func() (*compiledSchema, error)) {
	c.compilers <- struct{}{}
	entry.err = withoutPanic(func() (err error) {
		entry.schema, err = compile()
		return err
	})
	<-c.compilers
	if entry.err == nil {
		entry.weight += entry.schema.weight
	}
	c.keep(entry)
	close(entry.done)
}

// withoutPanic is for work on a goroutine of its own, where no review would recover.
func withoutPanic(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the compiler panicked: %v", cause)
		}
	}()
	return work()
}

func (c *schemaCache) keep(entry *cacheEntry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	entry.place = c.recent.PushFront(entry)
	c.weight += entry.weight
	for c.weight > c.budget && c.recent.Len() > 1 {
		oldest := c.recent.Remove(c.recent.Back()).(*cacheEntry)
		delete(c.entries, oldest.key)
		c.weight -= oldest.weight
	}
}

// Package reload keeps a value that is made from files current.
package reload

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"
)

const (
	// smallFile is the size up to which contents are compared. Two writes of a
	// certificate can have the same size and time.
	smallFile = 16 << 10
	// failedLoadShare keeps retries on unchanged files to this fraction of the time.
	failedLoadShare = 50
)

// Value is safe for concurrent use.
type Value[T any] struct {
	paths []string
	load  func() (T, error)

	mu      sync.Mutex
	state   []byte
	value   T
	err     error
	retryAt time.Time
}

// New returns a value that load makes from the files and folders at paths.
func New[T any](load func() (T, error), paths ...string) *Value[T] {
	return &Value[T]{paths: paths, load: load}
}

// Current loads the value again if a file has changed. It returns the last good
// value, and the error of the files as they are now.
func (v *Value[T]) Current() (T, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	digest, seen := sha256.New(), map[string]bool{}
	for _, path := range v.paths {
		describe(digest, path, seen)
	}
	// A failure can pass by itself, as when a certificate becomes valid.
	if state, start := digest.Sum(nil), time.Now(); !bytes.Equal(state, v.state) || v.err != nil && start.After(v.retryAt) {
		value, err := v.load()
		if err == nil {
			v.value = value
		}
		v.state, v.err, v.retryAt = state, err, start.Add(failedLoadShare*time.Since(start))
	}
	return v.value, v.err
}

// describe writes what changes when a file under path does. It resolves links, since
// swapping one is how a kubelet updates a mounted folder. Load reports what cannot be read.
func describe(to io.Writer, path string, seen map[string]bool) {
	target, _ := filepath.EvalSymlinks(path)
	info, err := os.Stat(target)
	if err != nil || seen[target] {
		fmt.Fprintln(to, path, target)
		return
	}
	seen[target] = true
	switch {
	case info.IsDir():
		entries, err := os.ReadDir(target)
		fmt.Fprintln(to, path, err)
		for _, entry := range entries {
			if entry.Name() != ".git" {
				describe(to, filepath.Join(path, entry.Name()), seen)
			}
		}
	case !info.Mode().IsRegular():
		// A pipe can be read only once.
	case info.Size() <= smallFile:
		contents, err := os.ReadFile(target)
		fmt.Fprintln(to, path, err, sha256.Sum256(contents))
	default:
		fmt.Fprintln(to, path, target, info.Mode(), info.Size(), info.ModTime().UnixNano())
	}
}

// Package headroom puts off the first garbage collections of a process that imports it.
//
// The libraries allocate 13 MiB before main starts, and Go would collect four times on the
// way. Go initializes a package as soon as its imports allow, so this one precedes them.
package headroom

import "runtime"

// size must exceed what the libraries allocate.
const size = 16 << 20

// Go sets its next goal by what a collection finds in use. The bytes are never written
// to, so they take no memory, and the next collection forgets them.
func init() {
	inUse := make([]byte, size)
	runtime.GC()
	runtime.KeepAlive(inUse)
}

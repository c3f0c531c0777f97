// Package index holds objects that are put by name and found by a key of their own,
// as a CRD is by the kind that it defines.
package index

import (
	"maps"
	"slices"
	"sync"
)

// Item is one object.
type Item[T any] struct {
	Name, Key string
	Value     T
	// Yields says that any other item with the key counts instead.
	Yields bool
}

// Index is safe for concurrent use. The zero value is empty.
type Index[T any] struct {
	mu     sync.RWMutex
	byName map[string]*Item[T]
	// byKey lists the items that have a key. The last counts.
	byKey map[string][]*Item[T]
}

// Put adds an item, or replaces the one of the same name.
func (x *Index[T]) Put(item Item[T]) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.add(&item)
}

// Replace swaps all items at once.
func (x *Index[T]) Replace(items []Item[T]) {
	x.mu.Lock()
	defer x.mu.Unlock()
	clear(x.byName)
	clear(x.byKey)
	for _, item := range items {
		x.add(&item)
	}
}

// Delete removes the item of this name, if there is one.
func (x *Index[T]) Delete(name string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.remove(name)
}

// Find returns the value that counts for a key.
func (x *Index[T]) Find(key string) (value T, found bool) {
	x.mu.RLock()
	defer x.mu.RUnlock()
	if items := x.byKey[key]; len(items) > 0 {
		return items[len(items)-1].Value, true
	}
	return value, false
}

// Keys lists those that Find has a value for, in any order.
func (x *Index[T]) Keys() []string {
	x.mu.RLock()
	defer x.mu.RUnlock()
	return slices.Collect(maps.Keys(x.byKey))
}

// Named returns the value of the item of this name.
func (x *Index[T]) Named(name string) (value T, found bool) {
	x.mu.RLock()
	defer x.mu.RUnlock()
	if item := x.byName[name]; item != nil {
		return item.Value, true
	}
	return value, false
}

// Len is the number of items.
func (x *Index[T]) Len() int {
	x.mu.RLock()
	defer x.mu.RUnlock()
	return len(x.byName)
}

func (x *Index[T]) add(item *Item[T]) {
	if x.byName == nil {
		x.byName, x.byKey = map[string]*Item[T]{}, map[string][]*Item[T]{}
	}
	x.remove(item.Name)
	x.byName[item.Name] = item
	if item.Yields {
		x.byKey[item.Key] = slices.Insert(x.byKey[item.Key], 0, item)
	} else {
		x.byKey[item.Key] = append(x.byKey[item.Key], item)
	}
}

func (x *Index[T]) remove(name string) {
	item := x.byName[name]
	if item == nil {
		return
	}
	delete(x.byName, name)
	x.byKey[item.Key] = slices.DeleteFunc(x.byKey[item.Key], func(other *Item[T]) bool { return other == item })
	if len(x.byKey[item.Key]) == 0 {
		delete(x.byKey, item.Key)
	}
}

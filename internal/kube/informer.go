package kube

import (
	"context"
	"fmt"
	"log/slog"
	"reflect"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
)

const (
	// retryPeriod, and up to as much again, lies between attempts. By default client-go
	// backs off for up to a minute, during which stale objects would decide verdicts.
	retryPeriod = 500 * time.Millisecond
	// outageAge is more than it takes to renew a watch.
	outageAge = 2 * time.Second
)

// Listable is a dynamic or a metadata client for one resource.
type Listable[L runtime.Object] interface {
	List(context.Context, metav1.ListOptions) (L, error)
	Watch(context.Context, metav1.ListOptions) (watch.Interface, error)
}

// Interest says what an Informer follows, and whom it tells.
type Interest struct {
	// What names the objects in errors and logs.
	What          string
	FieldSelector string
	// MayNotBeServed takes a resource that the cluster does not have as one with no objects.
	MayNotBeServed bool
	// Changed gets the NAMESPACE/NAME of each object that comes, changes or goes. It must not block.
	Changed func(key string)
	Logger  *slog.Logger
}

// Informer keeps a copy of objects, and knows how old it is.
type Informer struct {
	Interest
	copies *copies

	mu     sync.Mutex
	synced bool
	// watching says that the copy is current. Otherwise it was so at lastCurrent.
	watching    bool
	lastCurrent time.Time
	// streaming says that the open watch began with all objects.
	streaming bool
	lastError error
}

// Inform follows a resource until the context ends.
func Inform[L runtime.Object](ctx context.Context, resource Listable[L], interest Interest) *Informer {
	i := &Informer{Interest: interest, lastCurrent: time.Now()}
	i.copies = newCopies(interest.Changed, i.listed)
	requests := &cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			i.interrupted(nil)
			options.FieldSelector = i.FieldSelector
			return resource.List(ctx, options)
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			i.interrupted(nil)
			options.FieldSelector = i.FieldSelector
			watcher, err := resource.Watch(ctx, options)
			// An empty watch is how client-go reports a lost connection.
			if err == nil && reflect.TypeOf(watcher) != reflect.TypeOf(watch.NewEmptyWatch()) {
				i.opened(options.SendInitialEvents != nil)
			} else {
				i.interrupted(err)
			}
			return watcher, err
		},
	}
	reflector := cache.NewReflectorWithOptions(requests, nil, i.copies, cache.ReflectorOptions{
		Name: i.What, TypeDescription: i.What, Backoff: &wait.Backoff{Duration: retryPeriod, Jitter: 1},
	})
	go wait.JitterUntilWithContext(ctx, func(ctx context.Context) {
		err := reflector.ListAndWatchWithContext(ctx)
		i.interrupted(err)
		if i.MayNotBeServed && apierrors.IsNotFound(err) && len(i.copies.ListKeys()) == 0 {
			i.listed()
		}
	}, retryPeriod, 1, true)
	go i.logOutages(ctx)
	return i
}

func (i *Informer) interrupted(cause error) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.watching {
		i.lastCurrent = time.Now()
	}
	if i.watching, i.streaming = false, false; cause != nil {
		i.lastError = cause
	}
}

func (i *Informer) opened(streaming bool) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.watching, i.streaming, i.lastError = !streaming, streaming, nil
}

func (i *Informer) listed() {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.synced, i.watching, i.lastCurrent = true, i.streaming, time.Now()
}

// Objects returns the copies, which must not be changed.
func (i *Informer) Objects() []any { return i.copies.List() }

// Synced returns nil once Changed has been told of all that existed at the start. It
// stays nil while the API server is away.
func (i *Informer) Synced() error {
	i.mu.Lock()
	defer i.mu.Unlock()
	switch {
	case i.synced:
		return nil
	case i.lastError != nil:
		return fmt.Errorf("cannot read %s: %w", i.What, i.lastError)
	}
	return Pending("still reading " + i.What)
}

// Age is the time since the copy was last known to be current.
func (i *Informer) Age() time.Duration {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.watching {
		return 0
	}
	return time.Since(i.lastCurrent)
}

// logOutages goes by the age, as a request to a server that is away may hang and not fail.
func (i *Informer) logOutages(ctx context.Context) {
	var since time.Time
	wait.UntilWithContext(ctx, func(context.Context) {
		age := i.Age()
		i.mu.Lock()
		starting, cause := !i.synced && i.lastError == nil, i.lastError
		i.mu.Unlock()
		switch {
		case age > outageAge && since.IsZero() && !starting:
			since = time.Now().Add(-age)
			i.Logger.Warn("cannot follow the API server; keeping what was last read", "objects", i.What, "error", cause)
		case age <= outageAge && !since.IsZero():
			i.Logger.Info("following the API server again", "objects", i.What, "outage", time.Since(since).Round(time.Second).String())
			since = time.Time{}
		}
	}, time.Second)
}

package kube

import (
	"context"
	"fmt"
	"sync/atomic"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
)

// Listable is a dynamic or a metadata client for one resource.
type Listable[L runtime.Object] interface {
	List(context.Context, metav1.ListOptions) (L, error)
	Watch(context.Context, metav1.ListOptions) (watch.Interface, error)
}

// Informer keeps a copy of objects, and can say why it has none yet.
type Informer struct {
	cache.Store
	what       string
	controller cache.Controller
	lastError  atomic.Pointer[error]
}

// Inform follows a resource until the context ends. What names it in errors. The
// options need no ListerWatcher.
func Inform[L runtime.Object](ctx context.Context, what string, resource Listable[L], fieldSelector string, options cache.InformerOptions) *Informer {
	i := &Informer{what: what}
	options.ListerWatcher = &cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			options.FieldSelector = fieldSelector
			list, err := resource.List(ctx, options)
			i.lastError.Store(&err)
			return list, err
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			options.FieldSelector = fieldSelector
			watcher, err := resource.Watch(ctx, options)
			i.lastError.Store(&err)
			return watcher, err
		},
	}
	i.Store, i.controller = cache.NewInformerWithOptions(options)
	go i.controller.RunWithContext(ctx)
	return i
}

// Synced returns nil once the handler has seen all that existed at the start. It
// stays nil while the API server is away.
func (i *Informer) Synced() error {
	if i.controller.HasSynced() {
		return nil
	}
	if err := i.lastError.Load(); err != nil && *err != nil {
		return fmt.Errorf("cannot read %s: %w", i.what, *err)
	}
	return Pending("still reading " + i.what)
}

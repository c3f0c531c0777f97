package cluster

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"

	"github.com/fieldgate/fieldgate/internal/kube"
	"github.com/fieldgate/fieldgate/internal/world"
	"github.com/fieldgate/fieldgate/validators"
)

const (
	fetchers     = 4
	fetchTimeout = 30 * time.Second
)

// Watch keeps the world's objects of one need equal to a cluster's.
//
// Objects with fixed names are watched by name, so that a role may grant those alone.
// Of others it watches the metadata and fetches each changed one, because a decoded
// list of a thousand CRDs takes gigabytes.
type Watch struct {
	wanted
	client *Client
	store  *world.Store
	logger *slog.Logger
	// informers has one for each name, or one under "".
	informers map[string]*kube.Informer
	queue     workqueue.TypedRateLimitingInterface[string]

	everSynced atomic.Bool
	mu         sync.Mutex
	// unread says since when each changed object has waited to be read.
	unread    map[string]time.Time
	lastError error
}

// Follow keeps the world current until the context ends.
func (c *Client) Follow(ctx context.Context, w *world.World, filling Filling, logger *slog.Logger) ([]*Watch, error) {
	whole, err := dynamic.NewForConfig(c.config)
	if err != nil {
		return nil, err
	}
	heads, err := metadata.NewForConfig(c.config)
	if err != nil {
		return nil, err
	}
	var watches []*Watch
	for _, want := range filling.wants(w.Set(), everyNeed) {
		watch := &Watch{
			wanted: want, client: c, store: w.Cluster(want.need), logger: logger.With("kind", want.need.Kind),
			informers: map[string]*kube.Informer{}, unread: map[string]time.Time{},
			queue: workqueue.NewTypedRateLimitingQueue(workqueue.NewTypedItemExponentialFailureRateLimiter[string](100*time.Millisecond, time.Second)),
		}
		watch.start(ctx, whole, heads)
		watches = append(watches, watch)
	}
	return watches, nil
}

func (w *Watch) start(ctx context.Context, whole dynamic.Interface, heads metadata.Interface) {
	resource := w.need.GroupVersion().WithResource(w.need.Resource)
	interest := kube.Interest{What: "the cluster's " + w.need.Resource, MayNotBeServed: true, Changed: w.changed, Logger: w.logger}
	if len(w.need.Names) == 0 {
		w.informers[""] = kube.Inform(ctx, heads.Resource(resource).Namespace(w.namespace), interest)
	}
	for _, name := range w.need.Names {
		interest.What = fmt.Sprintf("%s %s", w.need.Resource, cache.NewObjectName(w.namespace, name))
		interest.FieldSelector = fields.OneTermEqualSelector("metadata.name", name).String()
		w.informers[name] = kube.Inform(ctx, whole.Resource(resource).Namespace(w.namespace), interest)
	}
	context.AfterFunc(ctx, w.queue.ShutDown)
	for range fetchers {
		go w.work(ctx)
	}
}

func (w *Watch) changed(key string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if _, waits := w.unread[key]; !waits {
		w.unread[key] = time.Now()
	}
	w.queue.Add(key)
}

func (w *Watch) work(ctx context.Context) {
	for {
		key, shutDown := w.queue.Get()
		if shutDown {
			return
		}
		err := w.read(ctx, key)
		w.mu.Lock()
		if w.lastError = err; err == nil {
			delete(w.unread, key)
		}
		w.mu.Unlock()

		if err == nil {
			w.queue.Forget(key)
		} else if ctx.Err() == nil {
			if w.queue.NumRequeues(key) == 0 {
				w.logger.Warn("cannot read a related object; trying again", "name", key, "error", err)
			}
			w.queue.AddRateLimited(key)
		}
		w.queue.Done(key)
	}
}

// read fails only if trying again may help.
func (w *Watch) read(ctx context.Context, key string) error {
	name, err := cache.ParseObjectName(key)
	if err != nil {
		return err
	}
	object, err := w.fetch(ctx, name)
	if err != nil {
		return err
	}
	if object == nil {
		w.store.Delete(name.Namespace, name.Name)
		w.logger.Info("dropped a related object", "name", key)
		return nil
	}
	switch entry, err := w.store.Put(name.Namespace, name.Name, object); {
	case errors.Is(err, validators.ErrSkip):
	case err != nil:
		w.logger.Error("cannot use a related object", "name", key, "error", err)
	case w.everSynced.Load() || len(entry.Warnings) > 0:
		w.logger.Info("loaded a related object", "name", key, "warnings", entry.Warnings)
	}
	return nil
}

// fetch returns nil for an object that is gone.
func (w *Watch) fetch(ctx context.Context, name cache.ObjectName) ([]byte, error) {
	if byName := w.informers[name.Name]; byName != nil {
		for _, item := range byName.Objects() {
			if object, ok := item.(*unstructured.Unstructured); ok {
				return object.MarshalJSON()
			}
		}
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	object, err := w.client.get(ctx, w.resource, name.Namespace, name.Name)
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	return object, err
}

// Synced returns nil once every object has been read. It stays nil while the API server is away.
func (w *Watch) Synced() error {
	if w.everSynced.Load() {
		return nil
	}
	count := 0
	for _, informer := range w.informers {
		if err := informer.Synced(); err != nil {
			return err
		}
		count += len(informer.Objects())
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case len(w.unread) > 0 && w.lastError != nil:
		return fmt.Errorf("cannot read the cluster's %s: %w", w.need.Resource, w.lastError)
	case len(w.unread) > 0:
		return kube.Pending(fmt.Sprintf("still reading %d of the cluster's %s", len(w.unread), w.need.Resource))
	}
	w.store.Complete(w.namespace)
	if !w.everSynced.Swap(true) {
		w.logger.Info("loaded the cluster's related objects", "count", count)
	}
	return nil
}

// Kind is KIND.GROUP of the objects.
func (w *Watch) Kind() string { return w.need.GroupKind().String() }

// Age is the time since all objects were last known to be current.
func (w *Watch) Age() (age time.Duration) {
	for _, informer := range w.informers {
		age = max(age, informer.Age())
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, since := range w.unread {
		age = max(age, time.Since(since))
	}
	return age
}

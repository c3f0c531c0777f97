package serve

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"

	"github.com/fieldgate/fieldgate/internal/kube"
	"github.com/fieldgate/fieldgate/validators/customresource"
)

const (
	crdFetchers     = 4
	crdFetchTimeout = 30 * time.Second
)

// clusterCRDs keeps a catalog equal to a cluster's CRDs. It watches their metadata
// and fetches each changed one alone, because a decoded list of a thousand CRDs
// takes gigabytes.
type clusterCRDs struct {
	catalog *customresource.Catalog
	// overridden names the CRDs that came from files.
	overridden sets.Set[string]
	logger     *slog.Logger
	client     rest.Interface
	informer   *kube.Informer
	queue      workqueue.TypedRateLimitingInterface[string]

	everSynced atomic.Bool
	mutex      sync.Mutex
	// unread names the CRDs that have not been fetched once.
	unread    sets.Set[string]
	lastError error
}

// followClusterCRDs returns a function that says whether every CRD has been read.
func followClusterCRDs(ctx context.Context, config *rest.Config, catalog *customresource.Catalog, overridden sets.Set[string], logger *slog.Logger) (func() error, error) {
	names, err := metadata.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	client, err := rest.UnversionedRESTClientFor(dynamic.ConfigFor(config))
	if err != nil {
		return nil, err
	}
	c := &clusterCRDs{
		catalog: catalog, overridden: overridden, logger: logger, client: client, unread: sets.New[string](),
		queue: workqueue.NewTypedRateLimitingQueue(workqueue.NewTypedItemExponentialFailureRateLimiter[string](100*time.Millisecond, 5*time.Second)),
	}
	c.informer = kube.Inform(ctx, "the cluster's CRDs", names.Resource(kube.CRDs), "", cache.InformerOptions{
		ObjectType: &metav1.PartialObjectMetadata{},
		Transform:  keepIdentity,
		Handler:    cache.ResourceEventHandlerDetailedFuncs{AddFunc: c.added, UpdateFunc: c.updated, DeleteFunc: c.enqueue},
	})
	context.AfterFunc(ctx, c.queue.ShutDown)
	for range crdFetchers {
		go c.work(ctx)
	}
	return c.synced, nil
}

// keepIdentity drops the annotations, where kubectl keeps a copy of the whole CRD.
func keepIdentity(item any) (any, error) {
	if crd, ok := item.(*metav1.PartialObjectMetadata); ok {
		crd.Annotations, crd.Labels, crd.ManagedFields = nil, nil, nil
	}
	return item, nil
}

func (c *clusterCRDs) added(item any, atStart bool) {
	if crd, ok := item.(metav1.Object); ok && atStart && !c.overridden.Has(crd.GetName()) {
		c.mutex.Lock()
		c.unread.Insert(crd.GetName())
		c.mutex.Unlock()
	}
	c.enqueue(item)
}

// updated passes over a CRD that was only listed again, whose compiled schema would be lost.
func (c *clusterCRDs) updated(oldItem, item any) {
	old, hadOld := oldItem.(metav1.Object)
	crd, ok := item.(metav1.Object)
	if !hadOld || !ok || old.GetResourceVersion() != crd.GetResourceVersion() {
		c.enqueue(item)
	}
}

func (c *clusterCRDs) enqueue(item any) {
	if name, err := cache.DeletionHandlingMetaNamespaceKeyFunc(item); err == nil && !c.overridden.Has(name) {
		c.queue.Add(name)
	}
}

func (c *clusterCRDs) work(ctx context.Context) {
	for {
		name, shutDown := c.queue.Get()
		if shutDown {
			return
		}
		err := c.fetch(ctx, name)
		c.mutex.Lock()
		if c.lastError = err; err == nil {
			c.unread.Delete(name)
		}
		c.mutex.Unlock()

		if err == nil {
			c.queue.Forget(name)
		} else if ctx.Err() == nil {
			if c.queue.NumRequeues(name) == 0 {
				c.logger.Warn("cannot read a CRD; trying again", "name", name, "error", err)
			}
			c.queue.AddRateLimited(name)
		}
		c.queue.Done(name)
	}
}

func (c *clusterCRDs) fetch(ctx context.Context, name string) error {
	crd, err := c.client.Get().AbsPath("apis", kube.CRDs.Group, kube.CRDs.Version, kube.CRDs.Resource, name).
		SetHeader("Accept", "application/json").Timeout(crdFetchTimeout).DoRaw(ctx)
	if apierrors.IsNotFound(err) {
		c.catalog.Delete(name)
		c.logger.Info("dropped a CRD", "name", name)
		return nil
	}
	if err != nil {
		return err
	}
	if err := c.catalog.Put(crd); err != nil {
		// Reading it again would not help, and the other kinds must not wait for it.
		c.logger.Error("cannot use a CRD", "name", name, "error", err)
	} else if c.everSynced.Load() {
		c.logger.Info("loaded a CRD", "name", name)
	}
	return nil
}

func (c *clusterCRDs) synced() error {
	if c.everSynced.Load() {
		return nil
	}
	if err := c.informer.Synced(); err != nil {
		return err
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	switch {
	case len(c.unread) > 0 && c.lastError != nil:
		return fmt.Errorf("cannot read the cluster's CRDs: %w", c.lastError)
	case len(c.unread) > 0:
		return kube.Pending(fmt.Sprintf("still reading %d of the cluster's CRDs", len(c.unread)))
	}
	if !c.everSynced.Swap(true) {
		c.logger.Info("loaded the cluster's CRDs", "count", len(c.informer.ListKeys()))
	}
	return nil
}

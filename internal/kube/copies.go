package kube

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/cache"
)

// copies is a reflector's store that tells of its changes. Client-go's informers do
// that too, but their backoff cannot be set.
type copies struct {
	cache.Store
	changed func(key string)
	listed  func()
}

func newCopies(changed func(key string), listed func()) *copies {
	return &copies{cache.NewStore(cache.MetaNamespaceKeyFunc, cache.WithTransformer(keepIdentity)), changed, listed}
}

// keepIdentity drops the annotations of metadata, where kubectl keeps a copy of the whole object.
func keepIdentity(item any) (any, error) {
	if metadata, ok := item.(*metav1.PartialObjectMetadata); ok {
		metadata.Annotations, metadata.Labels, metadata.ManagedFields = nil, nil, nil
	}
	return item, nil
}

func (c *copies) Transformer() cache.TransformFunc { return keepIdentity }

func (c *copies) Add(item any) error    { return c.tell(item, c.Store.Add(item)) }
func (c *copies) Update(item any) error { return c.tell(item, c.Store.Update(item)) }
func (c *copies) Delete(item any) error { return c.tell(item, c.Store.Delete(item)) }

func (c *copies) tell(item any, err error) error {
	if object, ok := item.(metav1.Object); ok {
		c.changed(cache.MetaObjectToName(object).String())
	}
	return err
}

// Replace passes over the objects that were only listed again.
func (c *copies) Replace(items []any, resourceVersion string) error {
	before := c.versions()
	if err := c.Store.Replace(items, resourceVersion); err != nil {
		return err
	}
	for key, version := range c.versions() {
		if was, had := before[key]; !had || was != version {
			c.changed(key)
		}
		delete(before, key)
	}
	for key := range before {
		c.changed(key)
	}
	c.listed()
	return nil
}

func (c *copies) versions() map[string]string {
	versions := map[string]string{}
	for _, item := range c.List() {
		if object, ok := item.(metav1.Object); ok {
			versions[cache.MetaObjectToName(object).String()] = object.GetResourceVersion()
		}
	}
	return versions
}

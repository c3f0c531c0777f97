package cluster

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"strings"
)

// Plant writes an object of a built-in resource straight to etcd, as a restore from
// backup does, and returns it as the API server then serves it. That gives states
// which would take long to come about, or which the server refuses.
func (c *Cluster) Plant(ctx context.Context, resource string, object *Object) (*Object, error) {
	object = object.DeepCopy()
	object.SetResourceVersion("")
	value, err := object.MarshalJSON()
	if err != nil {
		return nil, err
	}
	key := path.Join("/registry", resource, object.GetNamespace(), object.GetName())
	if err := c.etcdPut(ctx, key, value); err != nil {
		return nil, fmt.Errorf("writing %s to etcd: %w", key, err)
	}
	return c.Get(ctx, object)
}

func (c *Cluster) etcdPut(ctx context.Context, key string, value []byte) error {
	url, err := c.etcdURL()
	if err != nil {
		return err
	}
	body, err := json.Marshal(map[string][]byte{"key": []byte(key), "value": value})
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url+"/v3/kv/put", bytes.NewReader(body))
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", response.Status, reply)
	}
	return err
}

func (c *Cluster) etcdURL() (string, error) {
	for _, arg := range c.Etcd.args {
		if url, found := strings.CutPrefix(arg, "--listen-client-urls="); found {
			return url, nil
		}
	}
	return "", errors.New("etcd was started without --listen-client-urls")
}

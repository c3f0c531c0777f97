package cli

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"
)

// fakeCluster serves discovery and paged lists, for the failures that a real API
// server cannot be made to show on cue.
type fakeCluster struct {
	kubeconfig string
	kinds      map[string][]metav1.APIResource
	objects    map[string][]json.RawMessage
	// documents are served as they are, by path.
	documents map[string]json.RawMessage
	// refuse, if it returns a status, answers a request with it.
	refuse func(*http.Request) *metav1.Status

	mu        sync.Mutex
	requested []string
}

func newFakeCluster(t testing.TB) *fakeCluster {
	t.Helper()
	c := &fakeCluster{kubeconfig: filepath.Join(t.TempDir(), "kubeconfig"), kinds: map[string][]metav1.APIResource{}, objects: map[string][]json.RawMessage{}}
	server := httptest.NewServer(c)
	t.Cleanup(server.Close)
	config := fmt.Sprintf("current-context: a\ncontexts: [{name: a, context: {cluster: a}}]\nclusters: [{name: a, cluster: {server: %q}}]\n", server.URL)
	if err := os.WriteFile(c.kubeconfig, []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	c.serve(t, "v1", "Secret", "secrets")
	c.serve(t, "apps/v1", "Deployment", "deployments")
	c.serve(t, "apiextensions.k8s.io/v1", "CustomResourceDefinition", "customresourcedefinitions")
	return c
}

func (c *fakeCluster) serve(t testing.TB, apiVersion, kind, plural string, objects ...string) {
	t.Helper()
	if _, served := c.objects[plural]; !served {
		c.kinds[apiVersion] = append(c.kinds[apiVersion], metav1.APIResource{Name: plural, Kind: kind, Namespaced: true, Verbs: []string{"list"}})
	}
	c.objects[plural] = nil
	for _, object := range objects {
		text, err := yaml.YAMLToJSON([]byte(object))
		if err != nil {
			t.Fatal(err)
		}
		c.objects[plural] = append(c.objects[plural], text)
	}
}

func (c *fakeCluster) run(t testing.TB, args string) commandOutcome {
	t.Helper()
	return runCommand(t, "", append(strings.Fields(args), "--kubeconfig", c.kubeconfig)...)
}

func (c *fakeCluster) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.requested = append(c.requested, path.Base(r.URL.Path))
	var reply any
	if c.refuse != nil {
		if status := c.refuse(r); status != nil {
			reply = status
		}
	}
	if reply == nil {
		reply = c.answer(r)
	}
	w.Header().Set("Content-Type", "application/json")
	if status, failed := reply.(*metav1.Status); failed {
		status.APIVersion, status.Kind, status.Status = "v1", "Status", metav1.StatusFailure
		w.WriteHeader(int(status.Code))
	}
	_ = json.NewEncoder(w).Encode(reply)
}

func (c *fakeCluster) answer(r *http.Request) any {
	apiVersion := strings.TrimPrefix(strings.TrimPrefix(r.URL.Path, "/apis/"), "/api/")
	folder, last := path.Split(r.URL.Path)
	objects, isList := c.objects[last]
	named := slices.IndexFunc(c.objects[path.Base(folder)], func(object json.RawMessage) bool {
		return strings.Contains(string(object), `"name":"`+last+`"`)
	})
	switch {
	case c.documents[r.URL.Path] != nil:
		return c.documents[r.URL.Path]
	case r.URL.Path == "/api":
		return metav1.APIVersions{Versions: []string{"v1"}}
	case r.URL.Path == "/apis":
		var list metav1.APIGroupList
		for groupVersion := range c.kinds {
			if group, version, named := strings.Cut(groupVersion, "/"); named {
				list.Groups = append(list.Groups, metav1.APIGroup{Name: group, Versions: []metav1.GroupVersionForDiscovery{{GroupVersion: groupVersion, Version: version}}})
			}
		}
		return list
	case c.kinds[apiVersion] != nil:
		return metav1.APIResourceList{GroupVersion: apiVersion, APIResources: c.kinds[apiVersion]}
	case isList:
		if _, namespace, named := strings.Cut(path.Dir(r.URL.Path), "/namespaces/"); named {
			objects = slices.DeleteFunc(slices.Clone(objects), func(object json.RawMessage) bool {
				return !strings.Contains(string(object), `"namespace":"`+namespace+`"`)
			})
		}
		start, _ := strconv.Atoi(r.FormValue("continue"))
		end, next := len(objects), ""
		if limit, _ := strconv.Atoi(r.FormValue("limit")); limit > 0 && start+limit < end {
			end, next = start+limit, strconv.Itoa(start+limit)
		}
		return map[string]any{"metadata": metav1.ListMeta{Continue: next}, "items": objects[start:end]}
	case named >= 0:
		return c.objects[path.Base(folder)][named]
	}
	return &metav1.Status{Code: http.StatusNotFound, Reason: metav1.StatusReasonNotFound}
}

func (c *fakeCluster) isList(r *http.Request) bool {
	_, served := c.objects[path.Base(r.URL.Path)]
	return served
}

// refusing answers every request for a path that ends in suffix with this code.
func refusing(suffix string, code int32) func(*http.Request) *metav1.Status {
	return func(r *http.Request) *metav1.Status {
		if strings.HasSuffix(r.URL.Path, suffix) {
			return &metav1.Status{Code: code, Message: http.StatusText(int(code))}
		}
		return nil
	}
}

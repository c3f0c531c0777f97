package serve

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"path"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"github.com/fieldgate/fieldgate/internal/testkit/providertest"
)

// outage is a way for an API server to be away.
type outage string

const (
	none outage = ""
	// unavailable answers every request with 503.
	unavailable outage = "unavailable"
	// resetting closes every connection.
	resetting outage = "resetting"
	// silent never answers again on the connections that it had, or gets meanwhile.
	silent outage = "silent"
)

// apiServer serves one CRD over HTTP/2, and has no other resource.
type apiServer struct {
	config *rest.Config
	// refused counts the requests and connections during outages.
	refused atomic.Int64

	mu      sync.Mutex
	outage  outage
	version int
	crd     []byte
	// changed is closed, and replaced, at every change.
	changed chan struct{}
	links   []*link
}

func newAPIServer(t testing.TB, crd []byte) *apiServer {
	s := &apiServer{changed: make(chan struct{})}
	s.store(crd)
	server := httptest.NewUnstartedServer(s)
	server.EnableHTTP2 = true
	server.StartTLS()
	front := providertest.Must(net.Listen("tcp", "127.0.0.1:0"))
	go s.forward(front, server.Listener.Addr().String())
	t.Cleanup(func() {
		front.Close()
		s.fail(resetting)
		server.Close()
	})
	s.config = &rest.Config{Host: "https://" + front.Addr().String(), QPS: -1, TLSClientConfig: rest.TLSClientConfig{Insecure: true}}
	return s
}

// store replaces the CRD, or with nil deletes it.
func (s *apiServer) store(crd []byte) {
	s.change(func() {
		if s.version, s.crd = s.version+1, nil; crd != nil {
			s.crd = providertest.Must(yaml.YAMLToJSON(crd))
		}
	})
}

func (s *apiServer) fail(how outage) {
	s.change(func() {
		s.outage = how
		for _, l := range s.links {
			l.suffer(how)
		}
	})
}

func (s *apiServer) change(edit func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	edit()
	close(s.changed)
	s.changed = make(chan struct{})
}

func (s *apiServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	how, version, crd, changed := s.outage, strconv.Itoa(s.version), s.crd, s.changed
	s.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	partial := metav1.TypeMeta{APIVersion: "meta.k8s.io/v1", Kind: "PartialObjectMetadata"}
	head := metav1.PartialObjectMetadata{TypeMeta: partial, ObjectMeta: metav1.ObjectMeta{Name: "widgets.example.com", ResourceVersion: version}}
	send := func(event string, object metav1.PartialObjectMetadata) {
		fmt.Fprintf(w, `{"type": %q, "object": %s}`, event, providertest.Must(json.Marshal(object)))
	}
	switch last := path.Base(r.URL.Path); {
	case how == unavailable:
		s.refused.Add(1)
		w.WriteHeader(http.StatusServiceUnavailable)
	case last == head.Name && crd != nil:
		_, _ = w.Write(crd)
	case last != "customresourcedefinitions":
		w.WriteHeader(http.StatusNotFound)
	case r.FormValue("sendInitialEvents") == "" && (r.FormValue("watch") == "" || r.FormValue("resourceVersion") != version):
		// It keeps no history, so after a change a client must start again.
		w.WriteHeader(http.StatusGone)
	default:
		if r.FormValue("sendInitialEvents") != "" {
			if crd != nil {
				send("ADDED", head)
			}
			head.Annotations = map[string]string{metav1.InitialEventsAnnotationKey: "true"}
			send("BOOKMARK", head)
		}
		w.(http.Flusher).Flush()
		select {
		case <-changed:
		case <-r.Context().Done():
		}
	}
}

// link is one client's connection.
type link struct {
	net.Conn
	dead atomic.Bool
}

func (l *link) suffer(how outage) {
	switch how {
	case resetting:
		l.Close()
	case silent:
		l.dead.Store(true)
	}
}

func (l *link) Write(data []byte) (int, error) {
	if l.dead.Load() {
		return len(data), nil
	}
	return l.Conn.Write(data)
}

func (s *apiServer) forward(front net.Listener, target string) {
	for {
		client, err := front.Accept()
		if err != nil {
			return
		}
		l := &link{Conn: client}
		s.mu.Lock()
		if s.links = append(s.links, l); s.outage == resetting || s.outage == silent {
			s.refused.Add(1)
			l.suffer(s.outage)
		}
		s.mu.Unlock()
		if server, err := net.Dial("tcp", target); err == nil {
			go func() { _, _ = io.Copy(l, server); l.Close() }()
			go func() { _, _ = io.Copy(server, l.Conn); server.Close() }()
		}
	}
}

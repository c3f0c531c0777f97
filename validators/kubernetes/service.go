package kubernetes

import (
	"context"
	"math"
	"net"
	"strings"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/registry/generic"
	"k8s.io/apiserver/pkg/storage"
	"k8s.io/apiserver/pkg/storage/storagebackend"
	"k8s.io/apiserver/pkg/storage/storagebackend/factory"
	"k8s.io/client-go/tools/cache"
	"k8s.io/kubernetes/pkg/apis/core"
	"k8s.io/kubernetes/pkg/registry/core/service/ipallocator"
	"k8s.io/kubernetes/pkg/registry/core/service/portallocator"
	servicestorage "k8s.io/kubernetes/pkg/registry/core/service/storage"
)

// allocate runs the steps in which the server gives a Service its IP families, addresses and
// node ports. It does so for a dual-stack cluster in which all are free. Old is nil on create.
func allocate(ctx context.Context, service, old *core.Service) (err error) {
	store, pooled := serviceStores.Get().(*serviceStore)
	if !pooled {
		if store, err = newServiceStore(); err != nil {
			return err
		}
	}
	defer serviceStores.Put(store)
	*store.ports = nodePorts{wanted: nodePortsOf(service), taken: nodePortsOf(old), last: math.MaxUint16 + 1}

	// The allocation is never committed, which would only log it.
	if old == nil {
		_, err = store.BeginCreate(ctx, service, &metav1.CreateOptions{})
	} else {
		_, err = store.BeginUpdate(ctx, service, old, &metav1.UpdateOptions{})
	}
	// The server calls this fault its own, and names no field.
	if apierrors.IsInternalError(err) && strings.Contains(err.Error(), "HealthCheck NodePort") {
		fault := field.Invalid(field.NewPath("spec", "healthCheckNodePort"), service.Spec.HealthCheckNodePort, "must be a free port in the cluster's range of node ports")
		return apierrors.NewInvalid(core.Kind("Service"), service.Name, field.ErrorList{fault})
	}
	return err
}

// serviceStore serves one review at a time.
type serviceStore struct {
	*servicestorage.REST
	ports *nodePorts
}

var serviceStores sync.Pool

func newServiceStore() (*serviceStore, error) {
	withoutStorage := generic.RESTOptions{
		ResourcePrefix: "services",
		StorageConfig:  &storagebackend.ConfigForResource{},
		Decorator: func(*storagebackend.ConfigForResource, string, func(runtime.Object) (string, error), func() runtime.Object,
			func() runtime.Object, storage.AttrFunc, storage.IndexerFuncs, *cache.Indexers,
		) (storage.Interface, factory.DestroyFunc, error) {
			return nil, nil, nil
		},
	}
	addresses := map[core.IPFamily]ipallocator.Interface{
		core.IPv4Protocol: anyAddress{next: net.ParseIP("192.0.2.1")},
		core.IPv6Protocol: anyAddress{next: net.ParseIP("2001:db8::1")},
	}
	ports := &nodePorts{}
	store, _, _, err := servicestorage.NewREST(withoutStorage, core.IPv4Protocol, addresses, ports, nil, nil, nil)
	return &serviceStore{store, ports}, err
}

type anyAddress struct {
	ipallocator.Interface
	next net.IP
}

func (anyAddress) Allocate(net.IP) error           { return nil }
func (anyAddress) Release(net.IP) error            { return nil }
func (a anyAddress) AllocateNext() (net.IP, error) { return a.next, nil }

// nodePorts knows those of one Service.
type nodePorts struct {
	portallocator.Interface
	wanted, taken map[int]bool
	last          int
}

func nodePortsOf(service *core.Service) map[int]bool {
	ports := map[int]bool{}
	if service != nil {
		ports[int(service.Spec.HealthCheckNodePort)] = true
		for _, port := range service.Spec.Ports {
			ports[int(port.NodePort)] = true
		}
	}
	return ports
}

func (p *nodePorts) Allocate(port int) error {
	switch {
	case port < 1 || port > math.MaxUint16:
		// Only the allocator holds a node port to the numbers that a port can have.
		return &portallocator.ErrNotInRange{ValidPorts: "the cluster's, by default 30000-32767"}
	case p.taken[port]:
		return portallocator.ErrAllocated
	}
	p.taken[port] = true
	return nil
}

func (p *nodePorts) AllocateNext() (int, error) {
	for p.last--; p.wanted[p.last] || p.taken[p.last]; {
		p.last--
	}
	return p.last, p.Allocate(p.last)
}

func (*nodePorts) Release(int) error { return nil }

// assumeAllocated gives the old manifest of a Service what the new one pins and the old one
// left to the server, which may well have chosen just that.
func assumeAllocated(old, service *core.Service) {
	was, now := &old.Spec, &service.Spec
	if was.Type == core.ServiceTypeExternalName || was.ClusterIP != "" || len(was.ClusterIPs) > 0 {
		return
	}
	if net.ParseIP(now.ClusterIP) != nil {
		was.ClusterIP = now.ClusterIP
	}
	if len(was.IPFamilies) == 0 && len(now.IPFamilies) > 0 {
		was.IPFamilies = now.IPFamilies[:1:1]
	}
	if was.HealthCheckNodePort == 0 && was.Type == now.Type && was.ExternalTrafficPolicy == now.ExternalTrafficPolicy {
		was.HealthCheckNodePort = now.HealthCheckNodePort
	}
}

package kubernetes

import (
	"context"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/apiserver/pkg/authorization/authorizerfactory"
	"k8s.io/apiserver/pkg/endpoints/request"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/klog/v2"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/resolver"
)

// Some strategies ask what the requester may do. That is not in the object, so the answer is always yes.
var (
	requester = &user.DefaultInfo{Name: "fieldgate"}
	allowAll  = authorizerfactory.NewAlwaysAllowAuthorizer()
	// unusedResolver must be there, though a policy's strategy calls it only if it has an authorizer.
	unusedResolver = resolver.ResourceResolverFunc(func(schema.GroupVersionKind) (schema.GroupVersionResource, error) {
		return schema.GroupVersionResource{}, nil
	})
)

// adminNamespaces says of every namespace that it allows admin access to devices.
type adminNamespaces struct{ coreclient.NamespaceInterface }

func (adminNamespaces) Get(context.Context, string, metav1.GetOptions) (*corev1.Namespace, error) {
	return &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{resourcev1.DRAAdminNamespaceLabelKey: "true"}}}, nil
}

// asRequest gives a context what the server's handlers would.
func asRequest(ctx context.Context, kind schema.GroupVersionKind, namespace, subresource string) context.Context {
	// What the strategies log can quote the object.
	ctx = klog.NewContext(ctx, logr.Discard())
	ctx = request.WithNamespace(request.WithUser(ctx, requester), namespace)
	return request.WithRequestInfo(ctx, &request.RequestInfo{
		IsResourceRequest: true, APIGroup: kind.Group, APIVersion: kind.Version, Namespace: namespace, Subresource: subresource,
	})
}

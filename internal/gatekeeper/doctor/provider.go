package doctor

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/url"
	"path"
	"regexp"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/dynamic"

	"github.com/fieldgate/fieldgate/internal/gatekeeper/certs"
	"github.com/fieldgate/fieldgate/internal/kube"
)

const (
	dialTimeout   = 5 * time.Second
	expiryWarning = 7 * 24 * time.Hour
	reinstall     = "install the chart, or upgrade the release"
	rewriteBundle = "a ready fieldgate pod writes it: see that one runs with --provider=fieldgate, read its log, and keep GitOps tools off spec.caBundle"
)

func (e *exam) checkProvider(ctx context.Context) error {
	provider, err := kube.Get[kube.Provider](ctx, e.Client.Resource(kube.Providers), kube.ProviderName)
	if apierrors.IsNotFound(err) {
		e.report(Fault, "there is no Provider "+kube.ProviderName, reinstall)
		return nil
	}
	if err != nil {
		return err
	}
	e.provider = provider

	const setTimeout = "set its spec.timeout to 1"
	if timeout := provider.Spec.Timeout; timeout <= 0 {
		e.report(Fault, "the Provider has no timeout, which makes every call fail at once", setTimeout)
	} else if timeout > 1 {
		e.report(Warning, fmt.Sprintf("with the Provider's timeout of %d s, a replica that hangs holds up every Gatekeeper policy", timeout), setTimeout)
	}
	statuses, err := e.providerStatuses(ctx)
	if err != nil {
		return err
	}
	if e.requireLoaded("Provider", provider, statuses); e.foundNothing() && !e.lacksHost {
		e.okf("every Gatekeeper pod has loaded the Provider, at %s", provider.Spec.URL)
	}
	return nil
}

var serviceHost = regexp.MustCompile(`^[^.]+\.([^.]+)\.svc(\.|$)`)

func (e *exam) checkCABundle(ctx context.Context) error {
	if e.provider == nil {
		return nil
	}
	address, err := url.Parse(e.provider.Spec.URL)
	if err != nil || address.Scheme != "https" {
		e.report(Fault, fmt.Sprintf("the Provider's URL %q is not an HTTPS URL", e.provider.Spec.URL), reinstall)
		return nil
	}
	trusted := certs.DecodeBundle(e.provider.Spec.CABundle).Unexpired(time.Now())
	if len(trusted) == 0 {
		e.report(Fault, "the Provider's caBundle is still the placeholder, or has expired", rewriteBundle)
		return nil
	}

	var chain certs.Bundle
	// A Service cannot be reached from outside the cluster.
	if service := serviceHost.FindStringSubmatch(address.Hostname()); service != nil {
		e.checkHostNetwork()
		chain, err = e.chainInSecret(ctx, service[1])
	} else {
		chain = e.chainServed(ctx, address)
	}
	if len(chain) == 0 {
		return err
	}
	expires := chain[0].NotAfter.UTC().Format(time.DateOnly)
	const renew = "have its issuer renew it; if that is fieldgate, read its log"
	switch err := trusted.Verify(chain, address.Hostname(), time.Now()); {
	case time.Now().After(chain[0].NotAfter):
		e.report(Fault, "fieldgate's certificate expired on "+expires, renew)
	case errors.As(err, new(x509.HostnameError)):
		e.report(Fault, "Gatekeeper will refuse fieldgate's certificate: "+err.Error(), "issue it for "+address.Hostname()+", or correct the Provider's URL")
	case err != nil:
		e.report(Fault, "the Provider's caBundle does not match fieldgate's certificate: "+err.Error(), rewriteBundle)
	case time.Until(chain[0].NotAfter) < expiryWarning:
		e.report(Warning, "fieldgate's certificate expires on "+expires, renew)
	default:
		e.okf("the Provider's caBundle matches fieldgate's certificate, which expires on %s", expires)
	}
	return nil
}

// chainServed sends no request: it ends the handshake once it has seen the certificate.
func (e *exam) chainServed(ctx context.Context, address *url.URL) certs.Bundle {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	// No certificate can pass with no authorities, and the error then holds the chain.
	dialer := tls.Dialer{Config: &tls.Config{MinVersion: tls.VersionTLS13, RootCAs: x509.NewCertPool()}}
	connection, err := dialer.DialContext(ctx, "tcp", net.JoinHostPort(address.Hostname(), cmp.Or(address.Port(), "443")))
	if err == nil {
		connection.Close()
	}
	if refused, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return refused.UnverifiedCertificates
	}
	e.report(Unchecked, fmt.Sprintf("fieldgate does not answer at %s: %v", address.Host, err), "see that it runs, and run doctor where that address can be reached")
	return nil
}

func (e *exam) chainInSecret(ctx context.Context, namespace string) (certs.Bundle, error) {
	if e.lacksHost {
		return nil, nil
	}
	deployments, err := kube.List[appsv1.Deployment](ctx, e.host().Resource(kube.Deployments).Namespace(namespace), kube.ProviderSelector)
	if err != nil {
		return nil, err
	}
	if len(deployments) == 0 {
		e.report(Fault, "the Provider's URL leads to the namespace "+namespace+", which has no fieldgate Deployment", reinstall)
		return nil, nil
	}
	deployment := deployments[0]
	if deployment.Status.ReadyReplicas == 0 {
		e.report(Fault, "no fieldgate pod is ready", fmt.Sprintf("read kubectl logs -n %s deployment/%s, and the pods' events", namespace, deployment.Name))
	}
	name, holder := e.certificateSecret(deployment.Spec.Template.Spec)
	if name == "" {
		e.report(Unchecked, "fieldgate's certificate is not in a Secret", "compare it with the Provider's caBundle, using openssl verify")
		return nil, nil
	}
	secret, err := kube.Get[corev1.Secret](ctx, holder.Resource(kube.Secrets).Namespace(namespace), name)
	if apierrors.IsNotFound(err) {
		e.report(Fault, fmt.Sprintf("there is no Secret %s/%s, so no new fieldgate pod can start", namespace, name), reinstall+", or have its issuer make it")
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	chain := certs.ParseBundle(secret.Data[corev1.TLSCertKey])
	if len(chain) == 0 {
		e.report(Fault, fmt.Sprintf("the Secret %s/%s has no certificate", namespace, name), "have its issuer fill it in; if that is fieldgate, read its log")
	}
	return chain, nil
}

// certificateSecret knows the chart's two ways to give fieldgate a Secret, and which cluster has it.
func (e *exam) certificateSecret(pod corev1.PodSpec) (string, dynamic.Interface) {
	if value := flagValue(pod, "tls-secret"); value != "" {
		return path.Base(value), e.Client
	}
	for _, volume := range pod.Volumes {
		if volume.Name == "tls" && volume.Secret != nil {
			return volume.Secret.SecretName, e.host()
		}
	}
	return "", nil
}

package doctor

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/fieldgate/fieldgate/internal/gatekeeper/certs"
	"github.com/fieldgate/fieldgate/internal/gatekeeper/constraints"
	"github.com/fieldgate/fieldgate/internal/kube"
)

const (
	gatekeeperSecret = "gatekeeper-webhook-server-cert"
	mendCalls        = "mend any fault above; else read fieldgate's log and, after a timeout, see that its NetworkPolicy admits Gatekeeper's pods"
)

// renewGatekeepersCertificate keeps the CA, so that the API server goes on trusting the webhook.
func (e *exam) renewGatekeepersCertificate() string {
	return fmt.Sprintf(`kubectl -n %s patch secret %s --type=merge -p '{"data":{"tls.crt":null}}'`, e.gatekeeperNamespace(), gatekeeperSecret)
}

// checkClientCertificate names the causes of a failed handshake, which Gatekeeper is not
// told. It needs no rights, as the probe shows the failure itself.
func (e *exam) checkClientCertificate(ctx context.Context) error {
	secret, err := kube.Get[corev1.Secret](ctx, e.host().Resource(kube.Secrets).Namespace(e.gatekeeperNamespace()), gatekeeperSecret)
	if apierrors.IsNotFound(err) || apierrors.IsForbidden(err) {
		return nil
	} else if err != nil {
		return err
	}
	chain := certs.ParseBundle(secret.Data[corev1.TLSCertKey])
	if len(chain) == 0 || e.providerFlag("insecure-skip-client-verification") == "true" {
		return nil
	}
	certificate := chain[0]
	isForClients := func(usage x509.ExtKeyUsage) bool {
		return usage == x509.ExtKeyUsageClientAuth || usage == x509.ExtKeyUsageAny
	}
	if len(certificate.ExtKeyUsage) > 0 && !slices.ContainsFunc(certificate.ExtKeyUsage, isForClients) {
		e.report(Fault, "Gatekeeper's certificate lacks the usage client auth, so fieldgate refuses every call",
			"with external data on, have Gatekeeper make another: "+e.renewGatekeepersCertificate()+"; if cert-manager issues it, add that usage")
	}
	names := append(certificate.DNSNames, certificate.Subject.CommonName)
	if accepted := flagValues(e.providerPod, "client-name"); len(accepted) > 0 && !slices.ContainsFunc(names, func(name string) bool { return slices.Contains(accepted, name) }) {
		e.report(Fault, fmt.Sprintf("Gatekeeper calls as %s, and fieldgate accepts only %s", names[0], listed(accepted)),
			fmt.Sprintf("upgrade the release with gatekeeper.namespace=%s and, unless that makes the name, gatekeeper.clientName=%s", e.gatekeeperNamespace(), names[0]))
	}
	if e.foundNothing() {
		e.okf("Gatekeeper's certificate is good for calls, as %s", names[0])
	}
	return nil
}

func (e *exam) checkDryRun(ctx context.Context) error {
	if e.webhook == nil || len(e.constraints) == 0 {
		return nil
	}
	if e.probe == nil {
		e.report(Warning, "there is no probe, so no dry run can show that verdicts arrive at admission", reinstall)
		return nil
	}
	switch err := e.Probe(ctx); {
	case err == nil:
		e.hasProof = true
		e.okf("a verdict came by way of the API server and Gatekeeper's webhook")
	case errors.As(err, new(constraints.NoVerdict)):
		e.report(Fault, "in a dry run, "+err.Error(), mendCalls)
	case apierrors.IsForbidden(err):
		e.report(Warning, "a dry run is not allowed: "+err.Error(), "run doctor as a user who may create a "+constraints.ProbeKind+"; none is stored")
	case errors.Is(err, constraints.ErrNotProbed) && !isSentTheProbe(e.webhook):
		e.report(Warning, "Gatekeeper's webhook is not sent the dry run", "have its rules and selectors take in the group "+kube.Constraints.Group)
	case errors.Is(err, constraints.ErrNotProbed), strings.Contains(err.Error(), "failed calling webhook"):
		e.report(Fault, "no write gets a verdict: "+err.Error(), "see that Gatekeeper's webhook pods are ready, and that the API server can reach them")
	default:
		return err
	}
	return nil
}

// isSentTheProbe is false if that depends on more than the rules.
func isSentTheProbe(webhook *admissionWebhook) bool {
	covers := func(names []string, name string) bool {
		return slices.Contains(names, "*") || slices.Contains(names, name)
	}
	selector := webhook.ObjectSelector
	if len(webhook.MatchConditions) > 0 || selector != nil && len(selector.MatchLabels)+len(selector.MatchExpressions) > 0 {
		return false
	}
	return slices.ContainsFunc(webhook.Rules, func(rule admissionv1.RuleWithOperations) bool {
		return covers(rule.APIGroups, kube.Constraints.Group) && covers(rule.Resources, constraints.ProbeTemplate) &&
			(rule.Scope == nil || *rule.Scope != admissionv1.NamespacedScope)
	})
}

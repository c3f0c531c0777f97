package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/fieldgate/fieldgate/internal/gatekeeper/certs"
	"github.com/fieldgate/fieldgate/internal/kube"
)

const (
	usualGatekeeperNamespace = "gatekeeper-system"
	admissionPath            = "/v1/admit"
)

type admissionWebhook = admissionv1.ValidatingWebhook

// endpoint is where a webhook sends its requests.
func endpoint(webhook admissionWebhook) string {
	config := webhook.ClientConfig
	if config.URL != nil {
		return *config.URL
	}
	if config.Service == nil || config.Service.Path == nil {
		return ""
	}
	return config.Service.Name + "." + config.Service.Namespace + *config.Service.Path
}

// findConfiguration is nil if Gatekeeper has none, under the expected name or another.
func (e *exam) findConfiguration(ctx context.Context) (*certs.Webhook, error) {
	configuration, err := kube.Get[certs.Webhook](ctx, e.Client.Resource(kube.Webhooks), e.GatekeeperWebhook)
	if !apierrors.IsNotFound(err) {
		return configuration, err
	}
	renamed, err := kube.List[certs.Webhook](ctx, e.Client.Resource(kube.Webhooks), gatekeeperSelector)
	if err != nil {
		return nil, err
	}
	const noCA = ", so no new fieldgate pod can learn Gatekeeper's CA"
	missing, hasCA := "there is no ValidatingWebhookConfiguration "+e.GatekeeperWebhook, e.providerFlag("client-ca") != ""
	switch {
	case len(renamed) > 0 && (hasCA || e.providerPodErr != nil):
		return renamed[0], nil
	case len(renamed) > 0:
		e.report(Fault, missing+noCA, "set the chart's gatekeeper.webhookConfiguration="+renamed[0].Name)
		return renamed[0], nil
	case hasCA:
		e.report(Warning, missing+", so Gatekeeper only audits", "to warn and deny, install Gatekeeper with its webhook")
		e.onlyAudits = true
	case e.providerPodErr != nil:
		return nil, fmt.Errorf("%s, and whether fieldgate needs one is not known: %w", missing, e.providerPodErr)
	default:
		e.report(Fault, missing+noCA,
			"give its name as the chart's gatekeeper.webhookConfiguration or, if Gatekeeper only audits, its CA as gatekeeper.clientCA")
	}
	return nil, nil
}

func (e *exam) checkWebhook(ctx context.Context) error {
	configuration, err := e.findConfiguration(ctx)
	if err != nil || configuration == nil {
		return err
	}
	index := slices.IndexFunc(configuration.Webhooks, func(w admissionWebhook) bool { return strings.HasSuffix(endpoint(w), admissionPath) })
	if index < 0 {
		e.report(Fault, "no webhook of "+configuration.Name+" calls "+admissionPath, "give the name of Gatekeeper's configuration with --gatekeeper-webhook")
		return nil
	}
	e.configuration, e.webhook = configuration, &configuration.Webhooks[index]
	if service := e.webhook.ClientConfig.Service; service != nil {
		e.GatekeeperNamespace = cmp.Or(e.GatekeeperNamespace, service.Namespace)
	}

	if len(certs.WebhookBundle(configuration)) == 0 {
		e.report(Fault, configuration.Name+" has no caBundle, which is where fieldgate learns the CA of Gatekeeper's certificate",
			"look in Gatekeeper's log for errors of its certificate rotation")
	}
	if policy := e.webhook.FailurePolicy; policy != nil && *policy == admissionv1.Ignore {
		e.report(Warning, "Gatekeeper fails open: while it is down or late, every request passes, whatever onFailure says",
			"if denial must hold then too, set validatingWebhookFailurePolicy=Fail in Gatekeeper's chart")
	} else {
		e.okf("Gatekeeper fails closed")
	}
	return nil
}

package doctor

import (
	"cmp"
	"context"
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

func (e *exam) checkWebhook(ctx context.Context) error {
	configuration, err := kube.Get[certs.Webhook](ctx, e.Client.Resource(kube.Webhooks), e.GatekeeperWebhook)
	if apierrors.IsNotFound(err) && e.providerFlag("client-ca") != "" {
		e.report(Warning, "there is no ValidatingWebhookConfiguration "+e.GatekeeperWebhook+", so Gatekeeper only audits",
			"to warn and deny, install Gatekeeper with its webhook")
		e.onlyAudits = true
		return nil
	}
	if apierrors.IsNotFound(err) {
		e.report(Fault, "there is no ValidatingWebhookConfiguration "+e.GatekeeperWebhook+", so no new fieldgate pod can learn Gatekeeper's CA",
			"give its name as the chart's gatekeeper.webhookConfiguration or, if Gatekeeper only audits, its CA as gatekeeper.clientCA")
		return nil
	}
	if err != nil {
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

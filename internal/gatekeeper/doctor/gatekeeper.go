package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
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
	if apierrors.IsNotFound(err) {
		e.report(Fault, "there is no ValidatingWebhookConfiguration "+e.GatekeeperWebhook+", so nothing is denied",
			"install Gatekeeper with its webhook, or give its name with --gatekeeper-webhook and the chart's gatekeeper.webhookConfiguration")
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

func (e *exam) gatekeeperNamespace() string {
	return cmp.Or(e.GatekeeperNamespace, usualGatekeeperNamespace)
}

func (e *exam) checkGatekeeperPods(ctx context.Context) error {
	pods, err := kube.List[corev1.Pod](ctx, e.Client.Resource(kube.Pods).Namespace(e.gatekeeperNamespace()), "gatekeeper.sh/system=yes")
	if err != nil {
		return err
	}
	for _, pod := range pods {
		var args []string
		for _, container := range pod.Spec.Containers {
			args = append(args, container.Args...)
		}
		if pod.Status.Phase != corev1.PodRunning || pod.DeletionTimestamp != nil || !validates(args) {
			continue
		}
		e.pods = append(e.pods, pod.Name)
		if slices.Contains(args, "--enable-external-data=false") {
			e.report(Fault, fmt.Sprintf("pod %s has external data turned off", pod.Name), "set enableExternalData=true in Gatekeeper's chart")
		}
	}
	if len(e.pods) == 0 {
		e.report(Warning, "no Gatekeeper pod runs in "+e.gatekeeperNamespace()+"; the checks below rest on the status objects alone",
			"start Gatekeeper, or give its namespace with --gatekeeper-namespace")
	} else {
		e.okf("%s in %s: %s", counted(len(e.pods), "running pod"), e.gatekeeperNamespace(), listed(e.pods))
	}
	return nil
}

// validates says whether a Gatekeeper with these arguments loads constraints. One
// that names no operation does them all.
func validates(args []string) bool {
	namesOne := slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "--operation=") })
	return !namesOne || slices.Contains(args, "--operation=webhook") || slices.Contains(args, "--operation=audit")
}

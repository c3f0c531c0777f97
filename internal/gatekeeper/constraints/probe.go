package constraints

import (
	"context"
	"errors"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/fieldgate/fieldgate/internal/kube"
)

// The chart's probe is a constraint that matches only its own kind, and asks the
// provider about a fixed object. An audit lists it if no verdict came, and a dry run
// draws a warning either way.
const (
	ProbeTemplate = "fieldgateprobe"
	ProbeKind     = "FieldgateProbe"

	probeWarning  = "[fieldgate-probe] "
	probeAnswered = "fieldgate answered"
)

// ErrNotProbed says that a dry run was admitted without the probe's warning.
var ErrNotProbed = errors.New("Gatekeeper's webhook did not judge a dry run") //nolint:staticcheck // It starts with a name.

// NoVerdict is the message of a probe that Gatekeeper ran and the provider did not answer.
type NoVerdict string

func (n NoVerdict) Error() string { return string(n) }

// Probe returns nil if a verdict came by way of the API server and Gatekeeper's webhook.
// It stores nothing.
func Probe(ctx context.Context, config *rest.Config) error {
	var heard probeListener
	config = rest.CopyConfig(config)
	config.WarningHandler, config.WarningHandlerWithContext = nil, &heard
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		return err
	}
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(kube.Constraints.WithKind(ProbeKind))
	object.SetGenerateName("dry-run-")
	_, err = client.Resource(kube.Constraints.WithResource(ProbeTemplate)).Create(ctx, object, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
	switch {
	case heard.message == probeAnswered:
		return nil
	case heard.message != "":
		return NoVerdict(heard.message)
	case err != nil:
		return err
	}
	return ErrNotProbed
}

type probeListener struct{ message string }

func (l *probeListener) HandleWarningHeaderWithContext(_ context.Context, _ int, _, text string) {
	if message, found := strings.CutPrefix(text, probeWarning); found {
		l.message = message
	}
}

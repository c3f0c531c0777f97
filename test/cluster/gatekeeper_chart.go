package cluster

import (
	"context"
	"encoding/base64"
	"errors"
	"os"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// render returns the objects of Gatekeeper's chart, changed to lead to loopback. The
// Deployments are also among them. The webhook configuration is not, and may be nil.
func (g *Gatekeeper) render(ctx context.Context, values string) (objects, deployments []*Object, webhook *Object, err error) {
	base := gatekeeperValues
	if g.isRemote() {
		base += remoteValues
	}
	basePath := g.target.path("gatekeeper-values.yaml")
	if err := os.WriteFile(basePath, []byte(base), 0o600); err != nil {
		return nil, nil, nil, err
	}
	text, err := g.host.Helm(ctx, values, "template", "gatekeeper", g.chart, "--namespace="+GatekeeperNamespace, "--no-hooks", "--values="+basePath, "--values=-")
	if err != nil {
		return nil, nil, nil, err
	}
	rendered, err := Parse(text)
	for _, object := range rendered {
		switch object.GetKind() {
		case "ValidatingWebhookConfiguration":
			webhook, err = object, errors.Join(err, g.leadToLoopback(object))
			continue
		case "Service":
			object.Object["spec"] = map[string]any{"type": "ExternalName", "externalName": "localhost"}
		case "Deployment":
			deployments = append(deployments, object)
		}
		objects = append(objects, object)
	}
	return objects, deployments, webhook, err
}

func (g *Gatekeeper) leadToLoopback(configuration *Object) error {
	webhooks, _, err := unstructured.NestedSlice(configuration.Object, "webhooks")
	for _, item := range webhooks {
		webhook := item.(map[string]any)
		config := webhook["clientConfig"].(map[string]any)
		service := config["service"].(map[string]any)
		if service["port"] = must(strconv.ParseInt(g.Port, 10, 64)); g.isRemote() {
			webhook["clientConfig"] = map[string]any{
				"url":      "https://127.0.0.1:" + g.Port + service["path"].(string),
				"caBundle": base64.StdEncoding.EncodeToString(g.Authority.PEM),
			}
		}
	}
	configuration.Object["webhooks"] = webhooks
	return err
}

// apply puts each object where Gatekeeper's guide to remote cluster mode has it.
func (g *Gatekeeper) apply(ctx context.Context, objects []*Object) error {
	if !g.isRemote() {
		return g.target.Apply(ctx, objects...)
	}
	var inTarget, inHost []*Object
	for _, object := range objects {
		switch kind := object.GetKind(); {
		case kind == "CustomResourceDefinition" && !strings.HasSuffix(object.GetName(), ".status.gatekeeper.sh"):
			inTarget = append(inTarget, object)
		case kind == "Namespace", kind == "ServiceAccount", strings.Contains(kind, "Role"):
			inTarget, inHost = append(inTarget, object), append(inHost, object)
		default:
			inHost = append(inHost, object)
		}
	}
	return errors.Join(g.target.Apply(ctx, inTarget...), g.host.Apply(ctx, inHost...))
}

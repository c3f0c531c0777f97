package violations

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"

	"github.com/fieldgate/fieldgate/internal/kube"
	"github.com/fieldgate/fieldgate/internal/scan"
)

type constraint struct {
	Metadata struct {
		Name string `json:"name"`
	} `json:"metadata"`
	Spec struct {
		Action string         `json:"enforcementAction"`
		Scoped []scopedAction `json:"scopedEnforcementActions"`
	} `json:"spec"`
	Status struct {
		AuditTimestamp  string            `json:"auditTimestamp"`
		TotalViolations int               `json:"totalViolations"`
		Violations      []statusViolation `json:"violations"`
	} `json:"status"`
}

type scopedAction struct {
	Points []struct {
		Name string `json:"name"`
	} `json:"enforcementPoints"`
}

type statusViolation struct {
	Group     string   `json:"group"`
	Version   string   `json:"version"`
	Kind      string   `json:"kind"`
	Namespace string   `json:"namespace"`
	Name      string   `json:"name"`
	Message   string   `json:"message"`
	Action    string   `json:"enforcementAction"`
	Actions   []string `json:"enforcementActions"`
}

func (c constraint) isAudited() bool {
	for _, action := range c.Spec.Scoped {
		for _, point := range action.Points {
			if point.Name == auditPoint || point.Name == "*" {
				return true
			}
		}
	}
	return c.Spec.Action != "scoped"
}

// ReadStatus reports the violations that the cluster's constraints have kept.
func (a *Audit) ReadStatus(ctx context.Context, config *rest.Config) error {
	client, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return err
	}
	get := client.RESTClient().Get
	groupPath := "/apis/" + kube.Constraints.String()
	var kinds metav1.APIResourceList
	if err := getJSON(ctx, get().AbsPath(groupPath), &kinds); apierrors.IsNotFound(err) {
		return errors.New("the cluster has no Gatekeeper constraints; 'fieldgate audit' needs none")
	} else if err != nil {
		return fmt.Errorf("finding Gatekeeper's constraints: %w", err)
	}
	slices.SortFunc(kinds.APIResources, func(x, y metav1.APIResource) int { return strings.Compare(x.Name, y.Name) })

	var times []string
	for _, kind := range kinds.APIResources {
		if strings.Contains(kind.Name, "/") {
			continue
		}
		at := scan.Result{APIVersion: kube.Constraints.String(), Kind: kind.Kind}
		var list struct {
			Items []constraint `json:"items"`
		}
		if err := getJSON(ctx, get().AbsPath(groupPath, kind.Name), &list); err != nil {
			a.addGap(at, "cannot list these constraints: %v", err)
		}
		for _, c := range list.Items {
			if at.Name = c.Metadata.Name; !a.wants(kind.Kind, at.Name) || !c.isAudited() {
				continue
			}
			if c.Status.AuditTimestamp == "" {
				a.addGap(at, "Gatekeeper has not audited this constraint yet")
				continue
			}
			times = append(times, c.Status.AuditTimestamp)
			a.addStatus(c)
		}
	}
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case len(times) > 0:
		a.Results.Note("from Gatekeeper's audit of %s", slices.Min(times))
	case len(a.gaps) == 0:
		return errors.New("found no constraint that Gatekeeper audits")
	}
	return a.flush()
}

func (a *Audit) addStatus(c constraint) {
	for _, v := range c.Status.Violations {
		a.add(violation{
			object:     object{schema.GroupVersionKind{Group: v.Group, Version: v.Version, Kind: v.Kind}, v.Namespace, v.Name},
			constraint: c.Metadata.Name, actions: actionsOf(v.Action, v.Actions), message: v.Message, details: detailsIn(v.Message),
		})
	}
	kept := len(c.Status.Violations)
	if cut := c.Status.TotalViolations - kept; cut > 0 {
		a.Results.Cut += cut
		a.Results.Note("%s keeps %d of its %d violations, so %d were cut; --export or 'fieldgate audit' shows all",
			c.Metadata.Name, kept, c.Status.TotalViolations, cut)
	}
}

func getJSON[T any](ctx context.Context, request *rest.Request, into *T) error {
	reply := request.Do(ctx)
	if err := reply.Error(); err != nil {
		return err
	}
	body, _ := reply.Raw()
	return json.Unmarshal(body, into)
}

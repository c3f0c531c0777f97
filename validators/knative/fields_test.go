package knative

import (
	"reflect"
	"testing"

	corev1 "k8s.io/api/core/v1"
)

func TestAFieldThatIsNotListedIsRefused(t *testing.T) {
	type newerPort struct {
		corev1.ContainerPort
		Weight int32 `json:"weight,omitempty"`
	}
	watched := compileFields(only[newerPort]("name containerPort protocol hostIP hostPort", nil))[reflect.TypeFor[newerPort]()]
	if len(watched) != 1 || watched[0].name != "weight" || watched[0].open || watched[0].gate != nil {
		t.Errorf("want weight alone to be refused, got %+v", watched)
	}
}

package doctor

import (
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func auditPod(ready corev1.ConditionStatus, args ...string) *corev1.Pod {
	return &corev1.Pod{
		Spec:   corev1.PodSpec{Containers: []corev1.Container{{Args: append(args, "--operation=audit")}}},
		Status: corev1.PodStatus{Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: ready}}},
	}
}

func TestAnAuditThatHasStoppedIsNotOK(t *testing.T) {
	ago := func(age time.Duration) metav1.Time { return metav1.NewTime(time.Now().Add(-age)) }
	ready := auditPod(corev1.ConditionTrue)
	for name, c := range map[string]struct {
		pod              *corev1.Pod
		created, audited metav1.Time
		want             Status
	}{
		"recent":       {ready, ago(48 * time.Hour), ago(time.Minute), OK},
		"old":          {ready, ago(48 * time.Hour), ago(3 * time.Hour), Unchecked},
		"old, daily":   {auditPod(corev1.ConditionTrue, "--audit-interval=86400"), ago(48 * time.Hour), ago(3 * time.Hour), OK},
		"not yet":      {ready, ago(time.Minute), metav1.Time{}, Warning},
		"never":        {ready, ago(3 * time.Hour), metav1.Time{}, Unchecked},
		"pod crashing": {auditPod(corev1.ConditionFalse), ago(48 * time.Hour), ago(time.Minute), Fault},
		"turned off":   {auditPod(corev1.ConditionTrue, "--audit-interval=0"), ago(48 * time.Hour), ago(time.Minute), Fault},
	} {
		audit := &constraint{}
		audit.CreationTimestamp, audit.Status.Audited = c.created, c.audited
		e := &exam{pods: []*corev1.Pod{c.pod}, constraints: []*constraint{audit}}
		if err := e.checkAudit(t.Context()); err != nil || len(e.findings) != 1 || e.findings[0].Status != c.want {
			t.Errorf("%s: got %+v and %v, want %s", name, e.findings, err, c.want)
		}
	}
}

func TestAConstraintThatUndoesAuditMatchKindOnlyIsNamed(t *testing.T) {
	wide := &constraint{ObjectMeta: metav1.ObjectMeta{Name: "wide"}}
	e := &exam{pods: []*corev1.Pod{auditPod(corev1.ConditionTrue, "--audit-match-kind-only=true")}, constraints: []*constraint{wide}}
	if err := e.checkAuditedKinds(t.Context()); err != nil || len(e.findings) != 1 || !strings.HasPrefix(e.findings[0].Message, "wide matches every kind") {
		t.Errorf("got %+v and %v", e.findings, err)
	}
}

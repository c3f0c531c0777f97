package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// callFailed is in Gatekeeper's error for a provider that it could not talk to.
const callFailed = "failed to send external data request"

func (e *exam) audits() []*constraint {
	return slices.DeleteFunc(slices.Clone(e.constraints), func(c *constraint) bool { return !c.actsAt(auditPoint) })
}

// auditor is the pod that audits, or nil.
func (e *exam) auditor() *corev1.Pod {
	for _, pod := range e.pods {
		if does(pod.Spec, "audit") && flagValue(pod.Spec, "audit-interval") != "0" {
			return pod
		}
	}
	return nil
}

func (e *exam) auditsFromCache() bool {
	return e.auditor() != nil && flagValue(e.auditor().Spec, "audit-from-cache") == "true"
}

func (e *exam) checkAudit(context.Context) error {
	audits := e.audits()
	if len(audits) > 0 && len(e.pods) > 0 && e.auditor() == nil {
		e.report(Fault, "no Gatekeeper pod audits, so stored objects are not judged",
			"start Gatekeeper's audit pod, with an auditInterval above 0; or set validators.NAME.audit.enabled=false")
		return nil
	}
	var latest string
	var violations int64
	for _, c := range audits {
		latest, violations = max(latest, c.Status.AuditTimestamp), violations+c.Status.Total
		e.checkVerdictsOf(c)
	}
	if e.probe != nil && e.probe.Status.AuditTimestamp != "" && !e.auditsFromCache() {
		e.hasProof = true
		e.checkVerdictsOf(e.probe)
	}
	const wait = "wait for Gatekeeper's audit interval; if that does not help, read the log of its audit pod"
	switch {
	case e.probe != nil && len(e.constraints) > 0 && !e.hasProof:
		e.report(Unchecked, "neither a dry run nor an audit has shown that verdicts arrive", wait)
	case latest != "":
		e.okf("the audit of %s found %s", latest, counted(int(violations), "violation"))
	case len(audits) > 0:
		e.report(Warning, "no audit has finished yet", wait)
	}
	return nil
}

// checkVerdictsOf tells calls that fail from objects that fieldgate cannot judge.
func (e *exam) checkVerdictsOf(c *constraint) {
	var worst Finding
	for _, violation := range c.Status.Violations {
		if !strings.HasPrefix(violation.Message, noVerdict) {
			continue
		}
		worst = Finding{Status: Warning, Message: violation.Message, Fix: "mend that cause; fieldgate report names the objects"}
		if c == e.probe || strings.Contains(violation.Message, callFailed) {
			worst.Status, worst.Fix = Fault, mendCalls+"; the next audit shows whether that helped"
			break
		}
	}
	if worst.Status != "" {
		e.report(worst.Status, fmt.Sprintf("in the last audit of %s, %s", c.Name, worst.Message), worst.Fix)
	}
}

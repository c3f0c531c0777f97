package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fieldgate/fieldgate/internal/gatekeeper/constraints"
	"github.com/fieldgate/fieldgate/internal/kube"
)

const (
	// callFailed is in Gatekeeper's error for a provider that it could not talk to.
	callFailed = "failed to send external data request"
	// auditPatience is for the audits themselves, which take minutes in a large cluster.
	auditPatience = time.Hour
)

var probeKind = kube.Constraints.WithKind(constraints.ProbeKind).GroupKind()

func (e *exam) audits() []*constraint {
	return slices.DeleteFunc(slices.Clone(e.constraints), func(c *constraint) bool { return !c.actsAt(auditPoint) })
}

// auditFlag is a flag of the pod that audits, or empty.
func (e *exam) auditFlag(name string) string {
	if pod := e.readyPodFor("audit"); pod != nil {
		return flagValue(pod.Spec, name)
	}
	return ""
}

func (e *exam) auditsFromCache() bool { return e.auditFlag("audit-from-cache") == "true" }

// isOverdue says whether another audit should have ended by now.
func (e *exam) isOverdue(since time.Time) bool {
	seconds, _ := strconv.Atoi(e.auditFlag("audit-interval"))
	return time.Since(since) > 2*time.Duration(seconds)*time.Second+auditPatience
}

func (e *exam) checkAudit(ctx context.Context) error {
	audits := e.audits()
	if len(audits) > 0 && len(e.pods) > 0 && (e.readyPodFor("audit") == nil || e.auditFlag("audit-interval") == "0") {
		e.report(Fault, "no ready Gatekeeper pod audits, so stored objects are not judged",
			"see that Gatekeeper's audit pod runs, has enough memory, and has an auditInterval above 0; or set validators.NAME.audit.enabled=false")
		return nil
	}
	var latest time.Time
	var violations int64
	for _, c := range audits {
		if violations += c.Status.Total; c.Status.Audited.After(latest) {
			latest = c.Status.Audited.UTC()
		}
		e.checkVerdictsOf(c)
	}
	if err := e.checkAuditOfProbe(ctx); err != nil {
		return err
	}
	const wait = "wait for Gatekeeper's audit interval; if that does not help, read the log of its audit pod"
	const noProof = "neither a dry run nor an audit has shown that verdicts arrive"
	lacksProof := e.probe != nil && len(e.constraints) > 0 && !e.hasProof
	switch {
	case lacksProof && e.auditsFromCache():
		e.report(Unchecked, noProof, "list "+probeKind.String()+" in a SyncSet, and "+wait)
	case lacksProof:
		e.report(Unchecked, noProof, wait)
	case len(audits) == 0:
	case e.isOverdue(cmp.Or(latest, audits[0].CreationTimestamp.Time)):
		e.report(Unchecked, "no audit has ended for over an hour, so what the constraints list is out of date",
			"read the log of Gatekeeper's audit pod; it may run out of memory, or wait for calls that time out")
	case latest.IsZero():
		e.report(Warning, "no audit has finished yet", wait)
	default:
		e.okf("the audit of %s found %s", latest.Format(time.RFC3339), counted(int(violations), "violation"))
	}
	return nil
}

// checkAuditOfProbe knows that an audit from the cache also stamps a probe that it never ran.
func (e *exam) checkAuditOfProbe(ctx context.Context) error {
	if e.probe == nil || e.probe.Status.Audited.IsZero() {
		return nil
	}
	if e.auditsFromCache() {
		if synced, err := e.syncedKinds(ctx); err != nil || !slices.Contains(synced, probeKind) {
			return err
		}
	}
	e.hasProof = e.hasProof || !e.isOverdue(e.probe.Status.Audited.Time)
	e.checkVerdictsOf(e.probe)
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

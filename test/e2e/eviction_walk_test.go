//go:build e2e

package e2e

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/test/cluster"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/eviction"
)

var (
	evictionSteps = flag.Int("eviction.steps", 2000, "status writes in the Eviction walk; half as many other writes follow")
	evictionSeed  = flag.Uint64("eviction.seed", 1, "seed of the Eviction walk")
)

// TestEvictionWalk sends random writes to kube-apiserver and to the validator, and
// wants the same paths and error types from both. The cluster is its own, so that
// no webhook has a say and no other test's audit sees its objects.
func TestEvictionWalk(t *testing.T) {
	w := &evictionWalk{t: t, cluster: cluster.New(t, cluster.Options{}), refusals: map[string]int{}, excused: map[string]int{}, states: map[string]bool{}}
	w.set = ruletest.Set(t, eviction.New(func() time.Time { return w.now }))

	for w.writes < *evictionSteps {
		w.nextEpisode()
		w.handOverEpisode()
	}
	statusWrites := w.writes
	mutators := newEvictionMutators(t)
	for w.writes < statusWrites+*evictionSteps/2 {
		w.nextEpisode()
		w.mutantEpisode(mutators)
	}
	w.nextEpisode()
	w.excusedEpisode()
	t.Logf("%d status writes and %d others: %d accepted, %d differences, %d distinct stored hand-over states\nrefusals by rule: %v\nexcused: %v",
		statusWrites, w.writes-statusWrites, w.accepted, w.differences, len(w.states), w.refusals, w.excused)
	for _, excuse := range evictionExcuses {
		if w.excused[excuse.reason] == 0 {
			t.Errorf("no write needs the excuse %q", excuse.reason)
		}
	}

	if *evictionSteps < 2000 {
		return
	}
	if w.accepted < w.writes/5 {
		t.Errorf("only %d of %d writes were accepted: the walk goes nowhere", w.accepted, w.writes)
	}
	for _, rule := range eviction.New(nil).Describe().Rules {
		if !rule.Warning && w.refusals[rule.ID] == 0 {
			t.Errorf("no write broke %s", rule.ID)
		}
	}
}

type evictionWalk struct {
	t       *testing.T
	cluster *cluster.Cluster
	set     *validators.Set
	// now is the validator's clock.
	now time.Time

	episode uint64
	rng     *rand.Rand
	// damaged says that the episode's object was planted in a state that the server refused.
	damaged bool

	writes, accepted, differences int
	refusals, excused             map[string]int
	states                        map[string]bool
}

// nextEpisode reseeds, because the real clock can tip a verdict and with it the
// rest of an episode.
func (w *evictionWalk) nextEpisode() {
	w.episode++
	w.rng, w.damaged = rand.New(rand.NewPCG(*evictionSeed, w.episode)), false
}

// write creates object, or updates old to it. It returns what the server stored,
// or nil if it refused.
func (w *evictionWalk) write(object, old *cluster.Object, subresource ...string) *cluster.Object {
	review := validators.Review{Operation: validators.Create, Object: w.encode(object), Parameters: json.RawMessage(`{"profile": "upstream"}`)}
	if old != nil {
		review.Operation, review.OldObject = validators.Update, w.encode(old)
	}
	if len(subresource) > 0 {
		review.SubResource = subresource[0]
	}

	var outcome cluster.Outcome
	sent := time.Now()
	if old == nil {
		outcome = w.cluster.Create(w.t.Context(), object)
	} else {
		outcome = w.cluster.Update(w.t.Context(), object, subresource...)
	}
	w.writes++
	w.compare(review, w.causes(object, outcome.Err), sent, time.Now())
	if outcome.Err != nil {
		return nil
	}

	w.accepted++
	if !w.damaged {
		w.wantValidAsStored(outcome.Object)
		w.wantAdmitted(review, outcome.Object)
	}
	return outcome.Object
}

// causes returns the server's refusal as findings.
func (w *evictionWalk) causes(object *cluster.Object, err error) []validators.Finding {
	if err == nil {
		return nil
	}
	var refusal *apierrors.StatusError
	if !errors.As(err, &refusal) || !apierrors.IsInvalid(err) {
		w.t.Fatalf("episode %d: the server gave no verdict: %v\n%s", w.episode, err, w.encode(object))
	}
	var findings []validators.Finding
	for _, cause := range refusal.ErrStatus.Details.Causes {
		findings = append(findings, validators.Finding{Field: asSubmitted(object, cause.Field), Type: field.ErrorType(cause.Type)})
	}
	return findings
}

// asSubmitted turns a path in the object that the server prepared into one in the
// object that was sent. The server generates a name, and drops repeated owners.
func asSubmitted(object *cluster.Object, path string) string {
	if path == "metadata.name" && object.GetName() == "" && object.GetGenerateName() != "" {
		return "metadata.generateName"
	}
	const ownerPath = "metadata.ownerReferences[%d]"
	seen := map[string]bool{}
	for i, owner := range object.GetOwnerReferences() {
		if rest, found := strings.CutPrefix(path, fmt.Sprintf(ownerPath, len(seen))); found && !seen[owner.String()] {
			return fmt.Sprintf(ownerPath, i) + rest
		}
		seen[owner.String()] = true
	}
	return path
}

// compare tries each second of the request, since the server read its clock in one of them.
func (w *evictionWalk) compare(review validators.Review, causes []validators.Finding, sent, answered time.Time) {
	want := ruletest.Places(causes)
	var verdict validators.Verdict
	for second := sent.Truncate(time.Second); second.Before(answered); second = second.Add(time.Second) {
		w.now = second.Add(time.Second / 2)
		verdict = w.set.Review(w.t.Context(), review)
		kept, reasons := w.withoutExcused(review, verdict.Errors, causes)
		if slices.Equal(ruletest.Places(kept), want) && (verdict.Result == validators.Valid) == (len(want) == 0) {
			for _, finding := range kept {
				w.refusals[finding.Rule]++
			}
			for _, reason := range reasons {
				w.excused[reason]++
			}
			return
		}
	}
	w.differ(review, "the server says %q, the validator %+v", want, verdict)
}

func (w *evictionWalk) wantValidAsStored(stored *cluster.Object) {
	review := validators.Review{Object: w.encode(stored), Parameters: json.RawMessage(`{"profile": "strict"}`)}
	for _, later := range []time.Duration{-time.Hour, 0, 1000 * time.Hour} {
		w.now = time.Now().Add(later)
		if verdict := w.set.Review(w.t.Context(), review); verdict.Result != validators.Valid {
			w.differ(review, "the server stored this, and the validator says %+v", verdict)
		}
	}
}

// wantAdmitted judges an accepted write as a webhook sees it: prepared by the
// server, and by a clock that is ahead or behind.
func (w *evictionWalk) wantAdmitted(review validators.Review, prepared *cluster.Object) {
	review.Object, review.Parameters = w.encode(prepared), json.RawMessage(`{"profile": "strict", "clockToleranceSeconds": 60}`)
	judged := time.Now()
	for _, later := range []time.Duration{-30 * time.Second, 30 * time.Second} {
		w.now = judged.Add(later)
		if verdict := w.set.Review(w.t.Context(), review); verdict.Result != validators.Valid {
			w.differ(review, "the server accepted this, and a webhook would say %+v", verdict)
		}
	}
}

func (w *evictionWalk) differ(review validators.Review, format string, args ...any) {
	const enough = 10
	w.t.Errorf("seed %d, episode %d, at %s: %s\n%s %s\nobject: %s\nold: %s", *evictionSeed, w.episode, w.now.UTC().Format(time.RFC3339Nano),
		fmt.Sprintf(format, args...), review.Operation, review.SubResource, review.Object, review.OldObject)
	if w.differences++; w.differences == enough {
		w.t.FailNow()
	}
}

func (w *evictionWalk) encode(object *cluster.Object) json.RawMessage {
	text, err := object.MarshalJSON()
	if err != nil {
		w.t.Fatal(err)
	}
	return text
}

package eviction

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	lifecycle "k8s.io/api/lifecycle/v1alpha1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
)

func TestTurnOrder(t *testing.T) {
	responder := func(name string, priority int32) lifecycle.TargetResponder {
		return lifecycle.TargetResponder{Name: name, Priority: &priority}
	}
	want := []lifecycle.TargetResponder{
		responder("z.org/z", 1001),
		responder("example.com/a", 1000),
		responder("example.com/z", 1000),
		responder("a.example.com/z", 1000),
		responder("z.a.example.com/a", 1000),
		responder("b.example.com/a", 1000),
		responder("example-two.com/a", 1000),
		responder("a.org/a", 1000),
		responder(lifecycle.EvictionResponderImperativeEviction, 100),
		{Name: "a.com/no-priority"},
	}
	rng := rand.New(rand.NewPCG(1, 1))
	for range 50 {
		shuffled := slices.Clone(want)
		rng.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
		for place, got := range inTurnOrder(shuffled) {
			if got.Name != want[place].Name || shuffled[got.index].Name != got.Name {
				t.Fatalf("place %d: want %s, got %+v", place, want[place].Name, got)
			}
		}
	}
}

// situation is an Eviction's states, in the order of turns, and the status of its
// Failed condition. Its responders have completed, so that no time stands in the way.
type situation struct {
	states [3]state
	failed metav1.ConditionStatus
}

func (s situation) json(t *testing.T) json.RawMessage {
	t.Helper()
	var object lifecycle.Eviction
	if err := json.Unmarshal(ruletest.JSON(t, sample, "status: null"), &object); err != nil {
		t.Fatal(err)
	}
	noon := metav1.NewTime(on("12:00:00"))
	// The lists are in reverse, to show that their order does not matter.
	for i, state := range slices.Backward(s.states[:]) {
		name := fmt.Sprintf("example.com/%c", 'a'+i)
		object.Status.TargetResponders = append(object.Status.TargetResponders, lifecycle.TargetResponder{Name: name, Priority: new(int32(1000)), State: state})
		object.Status.Responders = append(object.Status.Responders, lifecycle.ResponderStatus{Name: name, StartTime: &noon, CompletionTime: &noon})
	}
	if s.failed != "" {
		object.Status.Conditions = []metav1.Condition{{Type: "Failed", Status: s.failed, Reason: "EvictionInvalid", LastTransitionTime: noon}}
	}
	text, err := json.Marshal(object)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// The stored rules are neither too strict nor too lax: they accept just the states
// that some series of accepted writes leads to.
func TestStoredStatesAreTheReachableOnes(t *testing.T) {
	objects := map[situation]json.RawMessage{}
	// Canceled is left out for speed; the machine treats it as it does Interrupted.
	states := []state{inactive, active, interrupted, completed}
	for i := range 4 * 4 * 4 {
		for _, failed := range []metav1.ConditionStatus{metav1.ConditionTrue, metav1.ConditionUnknown} {
			s := situation{[3]state{states[i%4], states[i/4%4], states[i/16]}, failed}
			objects[s] = s.json(t)
		}
	}
	set := ruletest.Set(t, stopped(on("12:00:00")))
	reached := map[situation]bool{}
	for frontier := []json.RawMessage{ruletest.JSON(t, sample, "status: null")}; len(frontier) > 0; frontier = frontier[1:] {
		for s, object := range objects {
			write := validators.Review{Operation: validators.Update, SubResource: "status", Object: object, OldObject: frontier[0]}
			if !reached[s] && set.Review(t.Context(), write).Result == validators.Valid {
				reached[s], frontier = true, append(frontier, object)
			}
		}
	}
	for s, object := range objects {
		if verdict := set.Review(t.Context(), validators.Review{Object: object}); (verdict.Result == validators.Valid) != reached[s] {
			t.Errorf("%v: reachable is %t, but as stored: %+v", s, reached[s], verdict)
		}
	}
}

func TestRefusalsNameTheTurnAndTheStates(t *testing.T) {
	going := func(states ...state) json.RawMessage { return situation{states: [3]state(states)}.json(t) }
	failed := func(states ...state) json.RawMessage {
		return situation{[3]state(states), metav1.ConditionTrue}.json(t)
	}
	for _, test := range []struct {
		old, object json.RawMessage
		want        string
	}{
		{ruletest.JSON(t, sample, "status: null"), going(inactive, inactive, inactive),
			`"example.com/a" must be Active: the first turn goes to "example.com/a"`},
		{going(active, inactive, inactive), going(active, active, inactive),
			`"example.com/b" must be Inactive: it is the turn of "example.com/a"`},
		{going(active, inactive, inactive), going(inactive, active, inactive),
			`"example.com/a" must be Active, Interrupted, Canceled or Completed: it is the turn of "example.com/a"`},
		{going(active, inactive, inactive), going(completed, inactive, inactive),
			`"example.com/b" must be Active: the turn passes from "example.com/a" to "example.com/b"`},
		{going(completed, active, inactive), going(canceled, active, inactive),
			`"example.com/a" must be Completed: it is the turn of "example.com/b"`},
		{going(active, inactive, inactive), failed(active, inactive, inactive),
			`"example.com/a" must be Interrupted, Canceled or Completed: it is nobody's turn, since Failed has ended the eviction`},
		{going(completed, completed, canceled), going(completed, completed, active),
			`"example.com/c" must be Canceled: it is nobody's turn, since the last responder has had its own`},
		{going(inactive, inactive, inactive), going(active, inactive, inactive),
			`"example.com/a" must be Inactive: it is nobody's turn, yet the eviction has not ended and not every responder has had one`},
	} {
		verdict := judge(t, on("12:00:00"), validators.Review{Operation: validators.Update, SubResource: "status", Object: test.object, OldObject: test.old})
		if len(verdict.Errors) != 1 || verdict.Errors[0].Message != test.want {
			t.Errorf("want %s, got %+v", test.want, verdict)
		}
	}
}

// kube-apiserver 1.37 panics on these lists.
func TestRepeatedNameWithAStrangerInItsPlace(t *testing.T) {
	review := statusUpdate(t, "", "status.targetResponders[1]: {name: db.example.com/failover, priority: 10000, state: Active}")
	review.Parameters = json.RawMessage(`{"profile": "upstream"}`)
	wantErrors(t, judge(t, on("12:06:00"), review), "status.targetResponders matching-lists", "status.targetResponders[1] responders")
}

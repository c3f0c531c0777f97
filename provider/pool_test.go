package provider_test

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/fieldgate/fieldgate/internal/object/budget"
	. "github.com/fieldgate/fieldgate/internal/testkit/providertest" //nolint:staticcheck // The tests read better without the prefix.
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest/oven"
	"github.com/fieldgate/fieldgate/provider"
	"github.com/fieldgate/fieldgate/validators"
)

// ovenOf has about so many values, and is valid.
func ovenOf(t *testing.T, values int, changes ...string) []byte {
	object := ruletest.JSON(t, oven.Sample, changes...)
	return fmt.Appendf(object[:len(object)-1], `,"x":[%s0]}`, strings.Repeat("0,", values))
}

func TestEachSortOfReviewHasItsOwnWorkersAndMemory(t *testing.T) {
	sorts := []struct {
		name      string
		operation validators.Operation
		values    int
	}{
		{"ordinary admission", validators.Create, 1},
		{"heavy admission", validators.Create, 400_000},
		{"ordinary stored", validators.Stored, 1},
		{"heavy stored", validators.Stored, 400_000},
	}
	options := patient
	options.MaxConcurrent = 1
	for _, busy := range sorts {
		e, g, _ := serveBehindGate(t, options)
		var held sync.WaitGroup
		held.Go(func() {
			_, _ = e.Ask(Key(validators.Review{Operation: busy.operation, Object: ovenOf(t, busy.values, slow)}))
		})
		<-g.arrived
		for _, other := range sorts {
			if other != busy && !isValid(e.Ask(Key(validators.Review{Operation: other.operation, Object: ovenOf(t, other.values)}))) {
				t.Errorf("an %s review got no verdict beside an %s one", other.name, busy.name)
			}
		}
		g.open()
		held.Wait()
	}
}

func TestStoredObjectsLeaveRoomForAdmissionRequests(t *testing.T) {
	options := patient
	options.MaxConcurrent, options.MaxPending = 4, 2
	e, g, _ := serveBehindGate(t, options)
	stored := Request(Key(validators.Review{Object: ovenOf(t, 1, slow)}))
	var held sync.WaitGroup
	held.Go(func() {
		_, _ = e.Post(t.Context(), e.Client, bytes.NewReader(append(stored, bytes.Repeat([]byte(" "), 16<<20-len(stored))...)))
	})
	<-g.arrived
	if reply := Must(e.Post(t.Context(), e.Client, bytes.NewReader(stored))); !strings.Contains(reply.SystemError, "too many requests") {
		t.Errorf("a second stored object got %+v", reply)
	}
	largest := append(Request(key(t)), bytes.Repeat([]byte(" "), 7<<20*4/3)...)
	eventually(t, "the largest admission review is answered", func() bool {
		return isValid(e.Post(t.Context(), e.Client, bytes.NewReader(largest)))
	})
	g.open()
	held.Wait()
}

func TestAReviewThatTurnsOutHeavyGivesUpItsOrdinaryWorker(t *testing.T) {
	arrived, opened := make(chan struct{}), make(chan struct{})
	e, _ := Serve(t, ruletest.Set(t, oven.Validator{Pause: func(ctx context.Context) {
		if budget.Charge(ctx, 400_000) == nil {
			arrived <- struct{}{}
			<-opened
		}
	}}), provider.Options{Deadline: patient.Deadline, MaxConcurrent: 1})
	var held sync.WaitGroup
	held.Go(func() {
		if !isValid(e.Ask(key(t, slow))) {
			t.Error("the heavy review got no verdict")
		}
	})
	<-arrived
	if reply := Must(e.Ask(key(t, slow))); !strings.Contains(reply.SystemError, "overloaded") {
		t.Errorf("a second heavy review got %+v", reply)
	}
	if !isValid(e.Ask(key(t))) {
		t.Error("an ordinary review got no verdict")
	}
	close(opened)
	held.Wait()
}

func TestWhatCouldBeCreatedCanBeUpdated(t *testing.T) {
	e := serveOvens(t)
	for limit, object := range map[string][]byte{
		"values": ovenOf(t, 499_900),
		"bytes":  bytes.Replace(ovenOf(t, 0), []byte(`[0]`), fmt.Appendf(nil, "%q", strings.Repeat("x", 3<<20)), 1),
	} {
		for _, review := range []validators.Review{{Operation: validators.Create, Object: object}, ruletest.Unchanged(object)} {
			if reply, err := e.Ask(Key(review)); !isValid(reply, err) {
				t.Errorf("%s at the limit of %s: got %+v (%v)", review.Operation, limit, reply, err)
			}
		}
	}
}

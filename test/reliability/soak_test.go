package reliability

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fieldgate/fieldgate/internal/builtin"
	"github.com/fieldgate/fieldgate/internal/rules/example"
	. "github.com/fieldgate/fieldgate/internal/testkit/providertest" //nolint:staticcheck // The tests read better without the prefix.
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/provider"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/customresource"
)

var (
	soakReviews  = flag.Int("reviews", 3000, "how many reviews the soak test sends")
	soakDeadline = flag.Duration("deadline", time.Minute, "the provider's deadline in the soak test; the default suits the race detector")
)

const clients = 64

// question is a review and the verdicts that are right for it, one for each state of the CRD.
type question struct {
	key   string
	right []validators.Verdict
}

// world has the two states of the example CRD, and validators that follow one catalog.
type world struct {
	crds    [][]byte
	catalog *customresource.Catalog
	set     *validators.Set
}

func newWorld(t *testing.T) world {
	crd := string(Must(os.ReadFile("../../examples/customresource/crd.yaml")))
	tightened := strings.Replace(crd, "maximum: 720", "maximum: 48", 1)
	w := world{crds: [][]byte{ruletest.JSON(t, crd), ruletest.JSON(t, tightened)}, catalog: customresource.NewCatalog()}
	now := time.Now()
	w.set = Must(builtin.NewSet(builtin.Options{CRDs: w.catalog, Now: func() time.Time { return now }}))
	return w
}

// questions are the examples of every rule, with the verdicts that they get one at a time.
func (w world) questions(t *testing.T) []question {
	var reviews []validators.Review
	for _, d := range w.set.Describe() {
		for _, rule := range d.Rules {
			for _, e := range slices.Concat(rule.Refuses, rule.Accepts) {
				review := Must(example.Review(d, rule, e))
				// An example's related objects cannot travel in a request.
				review.World = nil
				reviews = append(reviews, review)
			}
		}
	}
	questions := make([]question, len(reviews))
	for _, crd := range w.crds {
		if err := w.catalog.Put(crd); err != nil {
			t.Fatal(err)
		}
		for i, review := range reviews {
			verdict := w.set.Review(t.Context(), review)
			verdict.Validators = nil
			questions[i] = question{Key(review), append(questions[i].right, verdict)}
		}
	}
	if !slices.ContainsFunc(questions, func(q question) bool { return q.right[0].Result != q.right[1].Result }) {
		t.Fatal("no verdict depends on the state of the CRD")
	}
	// The provider cuts these, so they would not compare equal.
	return slices.DeleteFunc(questions, func(q question) bool { return len(q.right[0].Errors)+len(q.right[0].Warnings) > 100 })
}

// churn changes CRDs and the certificate, and makes clients connect anew, until it is stopped.
func (w world) churn(t *testing.T, e *Endpoint, pause time.Duration) (stop func() int) {
	done := make(chan int)
	go func() {
		for round := 0; ; round++ {
			passing := func(round int) string { return fmt.Sprintf("passing%d.example.com", round) }
			other := bytes.ReplaceAll(w.crds[0], []byte("messaging.example.com"), []byte(passing(round)))
			if err := errors.Join(w.catalog.Put(w.crds[round%2]), w.catalog.Put(other)); err != nil {
				t.Error(err)
			}
			w.catalog.Delete("queues." + passing(round-1))
			e.Rotate(t, "provider")
			e.Client.CloseIdleConnections()
			select {
			case done <- round:
				return
			case <-time.After(pause):
			}
		}
	}()
	return func() int { return <-done }
}

func ask(t *testing.T, e *Endpoint, questions []question, count int, seed uint64) {
	var sent atomic.Int64
	var all sync.WaitGroup
	for client := range uint64(clients) {
		all.Go(func() {
			rng := rand.New(rand.NewPCG(seed, client))
			for sent.Add(1) <= int64(count) && !t.Failed() {
				q := questions[rng.IntN(len(questions))]
				reply, err := e.Ask(q.key)
				isAnswer := func(right validators.Verdict) bool { return reflect.DeepEqual(right, reply.Items[0].Value) }
				if err != nil || len(reply.Items) != 1 || !slices.ContainsFunc(q.right, isAnswer) {
					t.Errorf("got %+v (%v), want one of %+v", reply, err, q.right)
				}
			}
		})
	}
	all.Wait()
}

// atRest returns the live heap and the goroutines once the connections have closed.
func atRest(e *Endpoint) (mebibytes float64, goroutines int) {
	e.Client.CloseIdleConnections()
	for goroutines != runtime.NumGoroutine() {
		goroutines = runtime.NumGoroutine()
		time.Sleep(300 * time.Millisecond)
	}
	// Twice, to empty the pools.
	runtime.GC()
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return float64(memory.HeapAlloc) / (1 << 20), goroutines
}

func TestEveryVerdictIsRightAndNothingGrows(t *testing.T) {
	w := newWorld(t)
	questions := w.questions(t)
	e, _ := Serve(t, w.set, provider.Options{Deadline: *soakDeadline, DrainDelay: time.Millisecond})
	round := func(count int, seed uint64) (float64, int) {
		stop := w.churn(t, e, 200*time.Millisecond)
		ask(t, e, questions, count, seed)
		changes := stop()
		mebibytes, goroutines := atRest(e)
		t.Logf("%d reviews of %d kinds, %d changes: %.1f MiB live, %d goroutines", count, len(questions), changes+1, mebibytes, goroutines)
		return mebibytes, goroutines
	}
	heapBefore, goroutinesBefore := round(*soakReviews/10, 1)
	heapAfter, goroutinesAfter := round(*soakReviews, 2)
	if heapAfter > heapBefore+2 || goroutinesAfter > goroutinesBefore {
		t.Error("the heap or the number of goroutines grew")
	}
}

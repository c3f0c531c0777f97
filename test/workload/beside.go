package workload

import (
	"bytes"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fieldgate/fieldgate/internal/testkit/providertest"
	"github.com/fieldgate/fieldgate/validators"
)

// HeavyCRDFile writes HeavyCRD, for --crds.
func HeavyCRDFile(t testing.TB) string {
	path := filepath.Join(t.TempDir(), "crd.yaml")
	providertest.Write(t, path, []byte(HeavyCRD))
	return path
}

// Tally counts the replies of a run.
type Tally struct {
	// Ordinary counts valid Shoots, and Unanswered those of them that got no verdict.
	Ordinary, Unanswered atomic.Int64
	// Judged counts the heavy reviews that got a verdict, or were told of a limit.
	Judged atomic.Int64
}

// SendBesideOrdinary has four clients send a heavy object in rounds: two as a stored
// object, and two at admission. Meanwhile a fifth creates valid Shoots.
func SendBesideOrdinary(t testing.TB, e *providertest.Endpoint, object []byte, rounds int) *Tally {
	request := func(review validators.Review) []byte { return providertest.Request(providertest.Key(review)) }
	post := func(body []byte) (validators.Verdict, bool) {
		reply, err := e.Post(t.Context(), e.Client, bytes.NewReader(body))
		if err != nil || reply.SystemError != "" {
			return validators.Verdict{}, false
		}
		return reply.Items[0].Value, true
	}
	tally, ended := &Tally{}, make(chan struct{})
	ordinary := request(validators.Review{Operation: validators.Create, Object: JSON(Shoot("garden-shop", 1))})
	var others, heavy sync.WaitGroup
	others.Go(func() {
		for {
			tally.Ordinary.Add(1)
			if verdict, _ := post(ordinary); verdict.Result != validators.Valid {
				tally.Unanswered.Add(1)
			}
			select {
			case <-ended:
				return
			case <-time.After(10 * time.Millisecond):
			}
		}
	})
	stored := request(validators.Review{Object: object})
	create := request(validators.Review{Operation: validators.Create, Object: object})
	update := request(validators.Review{Operation: validators.Update, Object: object, OldObject: object})
	for round := range rounds {
		// A create would arrive first and keep the update out, so they take turns.
		write := [][]byte{update, create}[round%2]
		for _, body := range [][]byte{stored, stored, write, write} {
			heavy.Go(func() {
				if _, answered := post(body); answered {
					tally.Judged.Add(1)
				}
			})
		}
		heavy.Wait()
	}
	close(ended)
	others.Wait()
	return tally
}

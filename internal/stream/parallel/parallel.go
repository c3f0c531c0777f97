// Package parallel works on a stream with all cores and keeps its order.
package parallel

import (
	"iter"
	"runtime"
	"sync"
)

// Map yields work's result for each input, in the order of the inputs. It reads
// only a few inputs ahead, and no goroutine outlives the loop.
func Map[In, Out any](inputs iter.Seq[In], work func(In) Out) iter.Seq[Out] {
	type job struct {
		input  In
		output chan Out
	}
	return func(yield func(Out) bool) {
		workers := runtime.GOMAXPROCS(0)
		ahead := 8 * workers
		jobs, outputs := make(chan job, ahead), make(chan chan Out, ahead)
		stopped := make(chan struct{})
		var running sync.WaitGroup
		defer running.Wait()
		defer close(stopped)

		running.Go(func() {
			defer close(jobs)
			defer close(outputs)
			for input := range inputs {
				output := make(chan Out, 1)
				select {
				case outputs <- output:
					jobs <- job{input, output}
				case <-stopped:
					return
				}
			}
		})
		for range workers {
			running.Go(func() {
				for j := range jobs {
					j.output <- work(j.input)
				}
			})
		}
		for output := range outputs {
			if !yield(<-output) {
				return
			}
		}
	}
}

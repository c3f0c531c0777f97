// Package parallel works on a stream with all cores and keeps its order.
package parallel

import (
	"iter"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// Map yields work's result for each input, in the order of the inputs. It reads
// only a few inputs ahead, and no goroutine outlives the loop.
func Map[In, Out any](inputs iter.Seq[In], work func(In) Out) iter.Seq[Out] {
	return func(yield func(Out) bool) {
		workers := runtime.GOMAXPROCS(0)
		outputs, stopped := make(chan chan Out, 8*workers), make(chan struct{})
		var group errgroup.Group
		group.SetLimit(1 + workers)
		defer func() {
			close(stopped)
			_ = group.Wait() // Nothing in it fails.
		}()
		group.Go(func() error {
			defer close(outputs)
			for input := range inputs {
				output := make(chan Out, 1)
				select {
				case outputs <- output:
					group.Go(func() error { output <- work(input); return nil })
				case <-stopped:
					return nil
				}
			}
			return nil
		})
		for output := range outputs {
			if !yield(<-output) {
				return
			}
		}
	}
}

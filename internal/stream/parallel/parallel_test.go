package parallel

import (
	"runtime"
	"sync/atomic"
	"testing"
)

func TestMapKeepsOrderAndStopsWithItsLoop(t *testing.T) {
	var read atomic.Int64
	endless := func(yield func(int) bool) {
		for i := 0; yield(i); i++ {
			read.Add(1)
		}
	}
	const wanted = 1000
	next := 0
	for got := range Map(endless, func(i int) int { runtime.Gosched(); return -i }) {
		if got != -next {
			t.Fatalf("got %d in place %d", got, next)
		}
		if next++; next == wanted {
			break
		}
	}
	if ahead := int(read.Load()) - wanted; ahead > 10*runtime.GOMAXPROCS(0) {
		t.Errorf("read %d inputs ahead", ahead)
	}
}

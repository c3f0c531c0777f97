package provider

import (
	"runtime/debug"
	"sync"
)

// By default Go lets the heap double before it collects. Two of the heaviest reviews, one
// at admission and one in audit, would then take most of a pod's memory. So it collects
// sooner while a review of more than manyValues is under way.
const (
	manyValues     = 50_000
	eagerGCPercent = 30
)

// eagerGC is global, as the collector is.
var eagerGC collectorPace

type collectorPace struct {
	mutex          sync.Mutex
	reviews, usual int
}

func (p *collectorPace) begin() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.reviews++; p.reviews > 1 {
		return
	}
	// A GOGC that is lower, or off, stands.
	if p.usual = debug.SetGCPercent(eagerGCPercent); p.usual < eagerGCPercent {
		debug.SetGCPercent(p.usual)
	}
}

func (p *collectorPace) end() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.reviews--; p.reviews == 0 {
		debug.SetGCPercent(p.usual)
	}
}

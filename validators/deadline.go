package validators

import (
	"runtime"
	"strings"
)

// stopped is the panic that unwinds a validator whose review has ended.
type stopped struct{ cause error }

// StopIfLate does not return once the review is past its deadline or cancelled: it
// ends Validate, and the object is unchecked. Reporting and decoding do the same, so
// only a long loop that does neither has to call it.
func (c *Check) StopIfLate() {
	if err := c.ctx.Err(); err != nil && isCalledByReview() {
		panic(stopped{err})
	}
}

// stop makes the object unchecked, and ends Validate if it can.
func (c *Check) stop(cause error) {
	if c.report.failure = cause; isCalledByReview() {
		panic(stopped{cause})
	}
}

// isCalledByReview is false on a goroutine that the validator started, where nothing
// would recover the panic.
func isCalledByReview() bool {
	const deepestStack = 1 << 14
	callers := make([]uintptr, deepestStack)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	for {
		frame, more := frames.Next()
		if strings.HasSuffix(frame.Function, "/validators.(*member).run") {
			return true
		}
		if !more {
			return false
		}
	}
}

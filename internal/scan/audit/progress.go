package audit

import (
	"fmt"
	"io"
	"time"

	"github.com/fieldgate/fieldgate/internal/text/printable"
)

// progress keeps one line of a terminal current. With no terminal it does nothing.
type progress struct {
	to    io.Writer
	shown time.Time
}

func (p *progress) isDue() bool {
	return p.to != nil && time.Since(p.shown) > 100*time.Millisecond
}

func (p *progress) show(text string) {
	// A line that wraps could not be erased.
	const eraseLine, narrowestTerminal = "\r\x1b[K", 79
	if p.to != nil {
		fmt.Fprint(p.to, eraseLine, printable.Line(text, narrowestTerminal))
		p.shown = time.Now()
	}
}

func (p *progress) clear() { p.show("") }

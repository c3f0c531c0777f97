package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/internal/text/printable"
)

// jsonFormat writes one result a line, as it comes.
type jsonFormat struct {
	out     *bufio.Writer
	started bool
}

func (j *jsonFormat) Add(r *scan.Result) error {
	if r.Errors == nil {
		r.Errors = []scan.Finding{}
	}
	if r.Warnings == nil {
		r.Warnings = []scan.Finding{}
	}
	line, err := json.Marshal(r)
	if err != nil {
		return err
	}
	before := ",\n  "
	if !j.started {
		before, j.started = "{\"results\": [\n  ", true
	}
	_, err = fmt.Fprintf(j.out, "%s%s", before, inertJSON(line))
	return err
}

func (j *jsonFormat) Finish(totals *scan.Totals) error {
	members, err := json.Marshal(totals)
	if err != nil {
		return err
	}
	if !j.started {
		fmt.Fprint(j.out, `{"results": [`)
	}
	_, err = fmt.Fprintf(j.out, "\n], %s\n", inertJSON(members[len("{"):]))
	return err
}

// inertJSON escapes the characters that JSON allows and a terminal acts on.
func inertJSON(text []byte) []byte {
	const del = 0x7f
	if !bytes.ContainsFunc(text, func(r rune) bool { return r >= del }) {
		return text
	}
	inert := make([]byte, 0, len(text))
	for _, r := range string(text) {
		if r >= del && printable.Text(string(r)) != string(r) {
			inert = fmt.Appendf(inert, `\u%04x`, r)
		} else {
			inert = append(inert, string(r)...)
		}
	}
	return inert
}

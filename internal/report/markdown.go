package report

import (
	"bufio"
	"fmt"
	"strings"

	"github.com/fieldgate/fieldgate/internal/scan"
)

// maxMarkdownBytes keeps the summary within the 65,536 characters of a comment on GitHub.
const maxMarkdownBytes = 60_000

// markdownFormat writes a summary to post. All text from objects is in code spans, where
// it makes no link, image or mention.
type markdownFormat struct {
	out *bufio.Writer
	Options
	sections map[severity]*markdownSection
}

// markdownSection counts all its entries, and keeps those that could fit.
type markdownSection struct {
	items        []string
	count, bytes int
}

var markdownTitles = []struct {
	severity severity
	title    string
}{
	{severityError, "Errors"}, {severityViolation, "Violations"}, {severityUnchecked, "Not checked"},
	{severityWarning, "Warnings"}, {severityWaived, "Waived"},
}

func (m *markdownFormat) Add(r *scan.Result) error {
	for _, e := range entriesOf(r) {
		if m.sections[e.severity] == nil {
			m.sections[e.severity] = &markdownSection{}
		}
		section := m.sections[e.severity]
		if section.count++; section.bytes > maxMarkdownBytes {
			continue
		}
		mark := ""
		if e.isNew {
			mark = "**new**"
		}
		item := "- " + joinPresent(" ", mark, code(place(e.file, e.line)), code(label(r)), code(e.sentence())) + "\n"
		for _, detail := range e.violations {
			item += "  - " + code(detail) + "\n"
		}
		section.items, section.bytes = append(section.items, item), section.bytes+len(item)
	}
	return nil
}

func (m *markdownFormat) Finish(totals *scan.Totals) error {
	fmt.Fprintf(m.out, "## fieldgate %s\n\n**%s**\n", m.Command, headline(totals, m.Options))
	lines := remarks(totals)
	if m.Change != "" {
		lines = append([]string{"Planned change: " + m.Change}, lines...)
	}
	notes := &markdownSection{count: len(lines)}
	for _, line := range lines {
		notes.items = append(notes.items, "- "+code(shown(line))+"\n")
	}
	room := m.write(notes, maxMarkdownBytes/4)
	if plan := markdownPlan(totals.Plan); plan.count > 0 {
		fmt.Fprintf(m.out, "\n### %s\n", planHeading)
		room = m.write(plan, room)
	}
	room += maxMarkdownBytes * 3 / 4
	for _, t := range markdownTitles {
		if section := m.sections[t.severity]; section != nil {
			fmt.Fprintf(m.out, "\n### %s (%d)\n", t.title, section.count)
			room = m.write(section, room)
		}
	}
	return nil
}

// write returns the room that is left.
func (m *markdownFormat) write(section *markdownSection, room int) int {
	if section.count > 0 {
		fmt.Fprintln(m.out)
	}
	written := 0
	for ; written < len(section.items) && len(section.items[written]) <= room; written++ {
		fmt.Fprint(m.out, section.items[written])
		room -= len(section.items[written])
	}
	if written < section.count {
		fmt.Fprintf(m.out, "- %d more; `-o text` lists all\n", section.count-written)
	}
	return room
}

// code makes a span of one printable line, with a fence longer than any in the text.
func code(text string) string {
	if text == "" {
		return ""
	}
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

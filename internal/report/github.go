package report

import (
	"bufio"
	"fmt"
	"strings"

	"github.com/fieldgate/fieldgate/internal/scan"
)

// githubFormat writes the workflow commands that GitHub Actions turns into annotations.
// All text from objects is inside a command, since the runner finds "##[" anywhere in other lines.
type githubFormat struct {
	out *bufio.Writer
	Options
}

var (
	githubMessage  = strings.NewReplacer("%", "%25")
	githubProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

func (g *githubFormat) Add(r *scan.Result) error {
	for _, e := range entriesOf(r) {
		command := "error"
		switch e.severity {
		case severityWarning:
			command = "warning"
		case severityWaived:
			command = "notice"
		}
		var properties []string
		if path, isFile := repositoryPath(e.file); isFile {
			properties = append(properties, "file="+githubProperty.Replace(shown(path)), fmt.Sprint("line=", max(e.line, 1)))
		}
		properties = append(properties, "title="+githubProperty.Replace(e.ruleName()))
		// The log shows only the message, so that has the place too.
		message := joinPresent(": ", place(e.file, e.line), e.about(r))
		fmt.Fprintf(g.out, "::%s %s::%s\n", command, strings.Join(properties, ","), githubMessage.Replace(message))
	}
	return nil
}

func (g *githubFormat) Finish(totals *scan.Totals) error {
	var lines []string
	for _, line := range summary(totals, g.Options) {
		lines = append(lines, githubMessage.Replace(line))
	}
	_, err := fmt.Fprintf(g.out, "::notice title=fieldgate %s::%s\n", g.Command, strings.Join(lines, "%0A"))
	return err
}

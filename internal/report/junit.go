package report

import (
	"bufio"
	"cmp"
	"encoding/xml"
	"fmt"
	"hash/maphash"
	"io"
	"slices"
	"strings"

	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/internal/stream/spool"
	"github.com/fieldgate/fieldgate/validators"
)

// junitFormat makes each object a test case. The counts come first, so the cases wait in a spool.
type junitFormat struct {
	out *bufio.Writer
	Options
	cases                            spool.Spool
	tests, failures, errors, skipped int
	// names counts the cases by a hash of their name.
	names map[uint64]int
}

type junitCase struct {
	XMLName xml.Name      `xml:"testcase"`
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Line    int           `xml:"line,attr,omitempty"`
	Failure *junitOutcome `xml:"failure"`
	Error   *junitOutcome `xml:"error"`
	Skipped *junitOutcome `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitOutcome struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Details string `xml:",chardata"`
}

func (j *junitFormat) Add(r *scan.Result) error {
	file, line := whereToMend(r, r.File, r.Line)
	c := junitCase{
		Name:  cmp.Or(label(r), place(file, line)),
		Class: shown(cmp.Or(file, r.Namespace, "cluster")),
		File:  place(file, 0),
		Line:  line,
	}
	c.Name = j.distinct(c.Name)
	entries := entriesOf(r)
	var details strings.Builder
	for _, e := range entries {
		fmt.Fprintln(&details, joinPresent(": ", place(e.file, e.line), e.level(), e.sentence()))
		for _, violation := range e.violations {
			fmt.Fprintln(&details, "  "+violation)
		}
	}
	j.tests++
	switch {
	case r.Result == validators.Unchecked:
		j.errors++
		c.Error = &junitOutcome{Message: entries[0].message, Type: string(r.Result), Details: details.String()}
	case len(r.Errors)+len(r.Violations) > 0:
		j.failures++
		cause := entries[slices.IndexFunc(entries, func(e entry) bool { return e.severity == severityError || len(e.violations) > 0 })]
		c.Failure = &junitOutcome{Message: cause.sentence(), Type: cause.ruleName(), Details: details.String()}
	case r.Result == validators.Skipped:
		j.skipped++
		c.Skipped = &junitOutcome{Message: cmp.Or(r.Reason, "no validator or CRD covers this object")}
	default:
		c.Output = details.String()
	}
	element, err := xml.Marshal(c)
	if err == nil {
		_, err = fmt.Fprintf(&j.cases, "    %s\n", element)
	}
	return err
}

// distinct numbers the later cases of one name, of which GitLab would show only one.
func (j *junitFormat) distinct(name string) string {
	key := maphash.String(nameSeed, name)
	if j.names[key]++; j.names[key] > 1 {
		return j.distinct(fmt.Sprintf("%s (%d)", name, j.names[key]))
	}
	return name
}

var nameSeed = maphash.MakeSeed()

func (j *junitFormat) Finish(totals *scan.Totals) error {
	defer j.cases.Close()
	counts := fmt.Sprintf(`name="fieldgate %s" tests="%d" failures="%d" errors="%d" skipped="%d"`, j.Command, j.tests, j.failures, j.errors, j.skipped)
	fmt.Fprintf(j.out, "%s<testsuites %s>\n  <testsuite %[2]s>\n", xml.Header, counts)
	if _, err := io.Copy(j.out, j.cases.Reader()); err != nil {
		return err
	}
	fmt.Fprint(j.out, "    <system-out>")
	if err := xml.EscapeText(j.out, []byte(strings.Join(summary(totals, j.Options), "\n"))); err != nil {
		return err
	}
	_, err := fmt.Fprint(j.out, "</system-out>\n  </testsuite>\n</testsuites>\n")
	return err
}

package report

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"html"
	"strings"

	"github.com/fieldgate/fieldgate/internal/scan"
)

var (
	//go:embed page/page.html
	pageHTML string
	//go:embed page/page.css
	pageCSS string
	//go:embed page/page.js
	pageJS string
)

// htmlFormat writes one page that needs no network. Findings are data in it, and
// its script shows a few at a time, so that it stays quick with very many.
type htmlFormat struct {
	out *bufio.Writer
	Options
	rows  []pageRow
	rules map[string]pageRule
}

type pageData struct {
	Change  string              `json:"change"`
	Remarks []string            `json:"remarks"`
	Rules   map[string]pageRule `json:"rules"`
	Rows    []pageRow           `json:"rows"`
}

type pageRule struct {
	Summary string `json:"summary"`
	Why     string `json:"why"`
}

type pageRow struct {
	Severity  severity `json:"severity"`
	New       bool     `json:"new,omitempty"`
	Namespace string   `json:"namespace"`
	Object    string   `json:"object"`
	Place     string   `json:"place,omitempty"`
	Rule      string   `json:"rule"`
	Field     string   `json:"field,omitempty"`
	Message   string   `json:"message"`
	Details   []string `json:"details,omitempty"`
}

func (h *htmlFormat) Add(r *scan.Result) error {
	for _, e := range entriesOf(r) {
		if _, explained := h.rules[e.ruleName()]; !explained {
			summary, why := h.explain(e)
			h.rules[e.ruleName()] = pageRule{summary, why}
		}
		h.rows = append(h.rows, pageRow{
			Severity: e.severity, New: e.isNew, Namespace: cmp.Or(shown(r.Namespace), "(none)"), Object: label(r),
			Place: place(e.file, e.line), Rule: e.ruleName(), Field: e.field, Message: e.message, Details: e.violations,
		})
	}
	return nil
}

func (h *htmlFormat) Finish(totals *scan.Totals) error {
	// Marshal escapes "<", so no text can end the script element that holds the data.
	data, err := json.Marshal(pageData{
		Change:  shown(h.Change),
		Remarks: append([]string{}, remarks(totals)...),
		Rules:   h.rules,
		Rows:    append([]pageRow{}, h.rows...),
	})
	if err != nil {
		return err
	}
	// A browser hashes the text after it has turned CRLF into LF.
	style, script := strings.ReplaceAll(pageCSS, "\r", ""), strings.ReplaceAll(pageJS, "\r", "")
	_, err = strings.NewReplacer(
		"$TITLE", html.EscapeString("fieldgate "+h.Command),
		"$VERSION", html.EscapeString(h.Version),
		"$HEADLINE", html.EscapeString(headline(totals, h.Options)),
		"$POLICY", "default-src 'none'; style-src "+hashSource(style)+"; script-src "+hashSource(script),
		"$STYLE", style,
		"$SCRIPT", script,
		"$DATA", string(data),
	).WriteString(h.out, pageHTML)
	return err
}

// hashSource is how a content security policy allows one inline element.
func hashSource(content string) string {
	sum := sha256.Sum256([]byte(content))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

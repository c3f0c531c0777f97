package report

import (
	"bufio"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"html"
	"strings"

	"github.com/fieldgate/fieldgate/internal/scan"
)

//go:embed page/page.html page/page.css page/script
var pageFiles embed.FS

// pageScripts share one scope. At its start, each may use those before it.
var pageScripts = []string{"dom", "data", "view", "filters", "headline", "run", "charts", "table", "csv", "print", "main"}

// htmlFormat writes one page that needs no network. Findings are data in it, and
// its script shows a few at a time, so that it stays quick with very many.
type htmlFormat struct {
	out *bufio.Writer
	Options
	data pageData
}

func newHTMLFormat(out *bufio.Writer, options Options) *htmlFormat {
	return &htmlFormat{out: out, Options: options, data: newPageData(options)}
}

func (h *htmlFormat) Add(r *scan.Result) error {
	h.data.add(r, h.Options)
	return nil
}

func (h *htmlFormat) Finish(totals *scan.Totals) error {
	h.data.finish(totals)
	// Marshal escapes "<", so no text can end the script element that holds the data.
	data, err := json.Marshal(h.data)
	if err != nil {
		return err
	}
	style, script := pageFile("page.css"), "\"use strict\";\n"
	for _, name := range pageScripts {
		script += "\n" + pageFile("script/"+name+".js")
	}
	_, err = strings.NewReplacer(
		"$TITLE", html.EscapeString(joinPresent(": ", "fieldgate "+h.Command, shown(h.Part))),
		"$VERSION", html.EscapeString(h.Version),
		"$TOTALS", html.EscapeString(headline(totals, h.Options)),
		"$POLICY", "default-src 'none'; style-src "+hashSource(style)+"; script-src "+hashSource(script),
		"$STYLE", style,
		"$SCRIPT", script,
		"$DATA", string(data),
	).WriteString(h.out, pageFile("page.html"))
	return err
}

// pageFile has LF line ends, as a browser hashes the text after it has turned CRLF into that.
func pageFile(name string) string {
	text, err := pageFiles.ReadFile("page/" + name)
	if err != nil {
		panic(err)
	}
	return strings.ReplaceAll(string(text), "\r", "")
}

// hashSource is how a content security policy allows one inline element.
func hashSource(content string) string {
	sum := sha256.Sum256([]byte(content))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

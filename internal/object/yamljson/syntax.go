package yamljson

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	kubectlyaml "go.yaml.in/yaml/v2"
)

var (
	errorParts     = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)
	unknownAnchor  = regexp.MustCompile(`^unknown anchor '(.*)' referenced`)
	templateAction = regexp.MustCompile(`^\s*(- +)?([\w./-]+: +)?\{[{%]`)
	// The library counts lines from 0 in the errors of its parser, and from 1 in those of its scanner.
	countsFromZero = regexp.MustCompile(`^did not find expected (key|node|'-'|','|<)|^found (undefined|duplicate|incompatible)`)
	// These errors are found after the token that causes them.
	foundLater   = regexp.MustCompile(`^could not find expected ':'|^found unexpected (end|document)`)
	startsAsJSON = regexp.MustCompile(`^\s*(\[\s*)?\{\s*"`)
	tabIndent    = regexp.MustCompile(`^[ -]*\t`)
	// structure is a line up to the first character of its value, and its last character.
	structure = regexp.MustCompile(`^[^:#]*(: *.?)?|[\pZ\p{Cf}\p{Pf}]$`)
)

// explainSyntax words an error of the parser, and finds its line.
func explainSyntax(ctx context.Context, text []byte, err error) error {
	lines := NewLines(text)
	line, problem := splitError(err)
	switch anchor := unknownAnchor.FindStringSubmatch(problem); {
	case strings.HasPrefix(problem, "exceeded max depth"):
		return tooDeep(max(line, 1))
	case anchor != nil:
		line, problem = lines.At(bytes.Index(text, []byte("*"+anchor[1]))), "unknown anchor; quote a value that starts with *"
	case strings.HasPrefix(problem, "control char") && bytes.IndexByte(text, 0) >= 0:
		line, problem = lines.At(bytes.IndexByte(text, 0)), "it has zero bytes, as UTF-16 without a byte order mark has; save it as UTF-8"
	case strings.HasPrefix(problem, "control char"):
		line = lines.At(bytes.IndexFunc(text, func(r rune) bool { return unicode.IsControl(r) && !strings.ContainsRune("\t\r\n\u0085", r) }))
	case !foundLater.MatchString(problem):
		line = problemLine(ctx, text, line, problem)
	}
	line = min(max(line, 1), lines.Count())

	// The parser may stumble only on the line after the cause.
	for _, suspect := range []int{line, line - 1} {
		if templateAction.Match(lines.Text(suspect)) {
			return templateAt(suspect)
		}
	}
	if bytes.Contains(lines.Text(line), []byte("{{")) {
		return templateAt(line)
	}
	prefix := "YAML syntax error: "
	if startsAsJSON.Match(text) {
		prefix = "JSON syntax error: "
	} else if bytes.HasPrefix(lines.Text(line), []byte("```")) {
		problem = "the line is a Markdown code fence; remove it"
	} else if tabIndent.Match(lines.Text(line)) {
		problem = "the line is indented with a tab; use spaces"
	}
	for _, suspect := range []int{line, line - 1} {
		if hint := LookAlike(string(bytes.Join(structure.FindAll(lines.Text(suspect), 2), nil))); hint != "" {
			return &Error{Line: suspect, Reason: prefix + "the line has " + hint}
		}
	}
	return &Error{Line: line, Reason: prefix + problem}
}

func splitError(err error) (line int, problem string) {
	parts := errorParts.FindStringSubmatch(err.Error())
	if line, _ = strconv.Atoi(parts[1]); countsFromZero.MatchString(parts[2]) {
		line++
	}
	return line, parts[2]
}

// problemLine asks kubectl's parser, which names the line of a problem where its
// successor names the start of the enclosing block.
func problemLine(ctx context.Context, text []byte, blockLine int, problem string) int {
	decoder := kubectlyaml.NewDecoder(contextReader{ctx, bytes.NewReader(text)})
	var err error
	for err == nil {
		err = decoder.Decode(&unread{})
	}
	if line, same := splitError(err); same == problem {
		return line
	}
	return blockLine
}

// unread takes any document without expanding it.
type unread struct{}

func (*unread) UnmarshalYAML(func(any) error) error { return nil }

// LookAlike names the first character that passes for YAML's or JSON's punctuation
// and is not, as text from a web page or a word processor has them. It may be "".
func LookAlike(text string) string {
	for _, r := range text {
		name, remedy := "", "type a plain space"
		switch {
		case r < utf8.RuneSelf:
		case r == '\u00a0' || r == '\u202f' || r == '\u2007':
			name = "a no-break space"
		case unicode.Is(unicode.Zs, r):
			name = "a typographic space"
		case unicode.In(r, unicode.Cf, unicode.Zl, unicode.Zp):
			name, remedy = "an invisible character", "remove it"
		case unicode.In(r, unicode.Pi, unicode.Pf) || r == '„':
			name, remedy = "a curly quote", "type a straight one"
		case unicode.Is(unicode.Pd, r) || r == '−':
			name, remedy = "a typographic dash", "type a hyphen"
		case r == '：' || r == '，':
			name, remedy = "a full-width colon or comma", "type a plain one"
		}
		if name != "" {
			return fmt.Sprintf("%s (%U); %s", name, r, remedy)
		}
	}
	return ""
}

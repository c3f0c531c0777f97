package input

import (
	"regexp"
	"slices"
	"sort"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/fieldgate/fieldgate/internal/object/yamljson"
)

var (
	// A key with one of these hides all that is below it. They err on the side of hiding.
	sensitiveStarts = strings.Fields("env arg command comand cmd exec pin value vaule")
	sensitiveEnds   = strings.Fields("data env args value values pw key keys")
	sensitiveParts  = strings.Fields("header annotation param script pass pwd secret token cred auth cert private " +
		"kubeconfig cookie session salt licens licenc dsn connection webhook psk jwt bearer phrase mnemonic")

	// Elsewhere a value is shown if it has no letter, or is a word, a quantity or a short
	// lower-case name. That leaves out URLs, assignments, sentences and generated keys.
	plainValue = regexp.MustCompile(`^([-+*/.,:% 0-9]*|[A-Z]?[a-z]+([A-Z][a-z]+)*[A-Z]{0,3}|[A-Z]{1,5}|[0-9.]+[A-Za-z]{1,2}|[a-z0-9]+([-./][a-z0-9]+)*)$`)
	longRun    = regexp.MustCompile(`[A-Za-z0-9]{24}|[0-9a-f]{12}`)
	plainName  = regexp.MustCompile(`^\w[\w./-]*$`)
	plainImage = regexp.MustCompile(`^[\w./:-]+(@sha256:\w+)?$`)

	punctuation = regexp.MustCompile(`^([ \t,:\[\]{}]|-( |$)|[|>][-+]?$)*`)
)

// SafeLine returns a line of the document, numbered as in its file, as it may be
// shown in a CI log, or "". It copies only punctuation and the keys and values that
// the parser found in harmless places, and ends at the first thing that is neither.
func (d *Document) SafeLine(line int) string {
	const longestUsefulLine = 200
	if d.root == nil || strings.EqualFold(strings.TrimSpace(d.Kind), "Secret") {
		return ""
	}
	line -= d.text.line - 1
	text := d.text.lineAt(line)
	if len(text) > longestUsefulLine {
		return ""
	}
	found := lineWords{in: d.text, line: line}
	found.add(d.root, position{hidden: d.Fault != nil})
	return copyShown(strings.TrimRight(string(text), blanks), found.words)
}

func copyShown(line string, words []word) string {
	if len(words) == 0 {
		return ""
	}
	rest := line
	skipPunctuation := func() { rest = rest[len(punctuation.FindString(rest)):] }
	skipPunctuation()
	for _, w := range words {
		after, matches := strings.CutPrefix(rest, w.source)
		if w.hidden || !matches {
			break
		}
		rest = after
		skipPunctuation()
	}
	shown := strings.ReplaceAll(line[:len(line)-len(rest)], "\t", "    ")
	switch {
	case rest == "" || rest[0] == '#':
		return strings.TrimRight(shown, " ")
	case punctuation.FindString(shown) == shown:
		return ""
	}
	return shown + "(hidden)"
}

// word is a key or a value, as it is written if it has no escapes.
type word struct {
	source string
	hidden bool
}

// lineWords gathers the words that start on one line of a chunk, in order.
type lineWords struct {
	in    *text
	line  int
	words []word
}

// position is where a node is in its document.
type position struct {
	key    string
	hidden bool
	// linesAbove is not 0 in a document that a string holds.
	linesAbove int
}

func (w *lineWords) add(node *yaml.Node, at position) {
	// An alias may put what has an anchor anywhere.
	at.hidden = at.hidden || node.Anchor != ""
	switch {
	case node.Kind == yaml.MappingNode:
		w.addMapping(node, at)
	case node.Kind == yaml.SequenceNode:
		for _, item := range w.near(node, at, 1) {
			w.add(item, at)
		}
	case at.linesAbove+node.Line == w.line:
		w.addWord(node, !at.hidden && isPlain(at.key, node.Value))
	case at.linesAbove == 0 && node.Line < w.line:
		if object := w.in.documentIn(node); object != nil && w.in.valueOf(object, "apiVersion") != "" {
			w.add(object, position{hidden: true, linesAbove: node.Line})
		}
	}
}

// near returns the entries, of so many nodes each, that may reach the line.
func (w *lineWords) near(node *yaml.Node, at position, size int) []*yaml.Node {
	firstFrom := func(line int) int {
		return sort.Search(len(node.Content)/size, func(i int) bool { return at.linesAbove+node.Content[i*size].Line >= line })
	}
	return node.Content[max(firstFrom(w.line)-1, 0)*size : firstFrom(w.line+1)*size]
}

func (w *lineWords) addMapping(node *yaml.Node, at position) {
	_, hasValue := w.in.keysOf(node)["value"]
	isPair := hasValue || at.key != "metadata" && isSensitive(w.in.valueOf(node, "name"))
	kind := w.in.valueOf(node, "kind")
	hidden := at.hidden || isPair || strings.EqualFold(kind[max(len(kind)-len("Secret"), 0):], "Secret")
	for entry := range slices.Chunk(w.near(node, at, 2), 2) {
		key, value := entry[0], entry[1]
		if at.linesAbove+key.Line == w.line {
			// A key without a value may be a piece of a value that a comma cut off.
			isCutOff := node.Style&yaml.FlowStyle != 0 && yamljson.IsNull(value)
			w.addWord(key, !isCutOff && plainName.MatchString(key.Value))
		}
		below := position{key.Value, hidden || key.Kind != yaml.ScalarNode || isSensitive(key.Value), at.linesAbove}
		if at.key == "env" && key.Value == "name" {
			below.hidden = false
		}
		w.add(value, below)
	}
}

func (w *lineWords) addWord(node *yaml.Node, shown bool) {
	source := node.Value
	switch node.Style {
	case yaml.DoubleQuotedStyle:
		source = `"` + source + `"`
	case yaml.SingleQuotedStyle:
		source = `'` + source + `'`
	}
	if source != "" {
		w.words = append(w.words, word{source, !shown || node.Kind != yaml.ScalarNode})
	}
}

func isSensitive(name string) bool {
	const longestName = 253
	if len(name) > longestName {
		return true
	}
	lower := strings.ToLower(name)
	isVariable := name != lower && name == strings.ToUpper(name)
	return isVariable || lower != "metadata" &&
		(slices.ContainsFunc(sensitiveStarts, func(part string) bool { return strings.HasPrefix(lower, part) }) ||
			slices.ContainsFunc(sensitiveEnds, func(part string) bool { return strings.HasSuffix(lower, part) }) ||
			slices.ContainsFunc(sensitiveParts, func(part string) bool { return strings.Contains(lower, part) }))
}

func isPlain(key, value string) bool {
	switch key {
	case "apiVersion", "kind", "name", "namespace":
		return plainName.MatchString(value)
	case "image":
		return plainImage.MatchString(value)
	}
	return len(value) < 64 && plainValue.MatchString(value) && !longRun.MatchString(value)
}

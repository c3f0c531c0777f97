package input

import (
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/fieldgate/fieldgate/internal/object/yamljson"
)

var (
	// sensitiveKey hides all that is below it. It errs on the side of hiding, and
	// takes in misspellings and the names of environment variables.
	sensitiveKey = regexp.MustCompile(`^[A-Z0-9_]+$|(?i:^(env|arg|com+and|cmd|exec|pin$|va[lu]{2}e)|(data|env|args|value|values|pw|key|keys)$|` +
		`header|annotation|param|script|pass|pwd|secret|token|cred|auth|cert|private|kubeconfig|cookie|session|salt|licen[cs]e|dsn|connection|webhook)`)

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
	if d.words == nil {
		d.words = words{}
		d.words.add(d.root, position{hidden: d.Fault != nil, in: d.text})
	}
	return copyShown(strings.TrimRight(string(text), blanks), d.words[line])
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

// words are those of a document, in order, by the line of the chunk on which they start.
type words map[int][]word

// position is where a node is in its document.
type position struct {
	key    string
	hidden bool
	// linesAbove is not 0 in a document that a string holds.
	linesAbove int
	in         *text
}

func (w words) add(node *yaml.Node, at position) {
	// An alias may put what has an anchor anywhere.
	at.hidden = at.hidden || node.Anchor != ""
	switch node.Kind {
	case yaml.MappingNode:
		w.addMapping(node, at)
	case yaml.SequenceNode:
		for _, item := range node.Content {
			w.add(item, at)
		}
	default:
		w.addWord(node, at, !at.hidden && isPlain(at.key, node.Value))
		if at.linesAbove == 0 && strings.Contains(node.Value, "apiVersion") {
			if object := at.in.documentIn(node); object != nil && object.Kind == yaml.MappingNode {
				w.add(object, position{hidden: true, linesAbove: node.Line})
			}
		}
	}
}

func (w words) addMapping(node *yaml.Node, at position) {
	members, _ := yamljson.MembersOf(node)
	isPair := members.Value("value") != nil || at.key != "metadata" && sensitiveKey.MatchString(members.Text("name"))
	hidden := at.hidden || isPair || strings.Contains(strings.ToLower(members.Text("kind")), "secret")
	for i := 0; i+1 < len(node.Content); i += 2 {
		key, value := node.Content[i], node.Content[i+1]
		// A key without a value may be a piece of a value that a comma cut off.
		isCutOff := node.Style&yaml.FlowStyle != 0 && yamljson.IsNull(value)
		w.addWord(key, at, !isCutOff && plainName.MatchString(key.Value))
		below := at
		below.key, below.hidden = key.Value, hidden || key.Kind != yaml.ScalarNode || key.Value != "metadata" && sensitiveKey.MatchString(key.Value)
		if at.key == "env" && key.Value == "name" {
			below.hidden = false
		}
		w.add(value, below)
	}
}

func (w words) addWord(node *yaml.Node, at position, shown bool) {
	source := node.Value
	switch node.Style {
	case yaml.DoubleQuotedStyle:
		source = `"` + source + `"`
	case yaml.SingleQuotedStyle:
		source = `'` + source + `'`
	}
	if line := at.linesAbove + node.Line; source != "" {
		w[line] = append(w[line], word{source, !shown || node.Kind != yaml.ScalarNode})
	}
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

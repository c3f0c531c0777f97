package yamljson

import (
	"bytes"
	"regexp"
)

var (
	simpleStart = regexp.MustCompile(`^ *(-( +|$))*(\w[\w./-]*:( +|$))?`)
	plainStart  = regexp.MustCompile(`^([\w/|>]|--?\w)`)
)

// EstimateValues tells, without parsing, about how many values the parser would
// make of a text, aliases aside. It counts the punctuation that can start a value.
// Text is left out only while every line so far is simple enough to be sure of it.
func EstimateValues(text []byte) int {
	if bytes.HasPrefix(text, []byte{0xff, 0xfe}) || bytes.HasPrefix(text, []byte{0xfe, 0xff}) {
		return 1 + countPunctuation(text) // The parser reads UTF-16 too.
	}
	values, offset, blockIndent := 1, 0, len(text)
	linesLeft := 10_000 // Looking closely is the slower way.
	for line := range bytes.Lines(text) {
		whole := len(line)
		line = bytes.TrimRight(line, " \r\n")
		content := bytes.TrimLeft(line, " ")
		if bytes.ContainsAny(line, "\r\u0085\u2028\u2029") {
			break
		}
		if len(content) > 0 && len(line)-len(content) <= blockIndent {
			structure, value := cutValue(line)
			if linesLeft--; linesLeft < 0 || !endsOnItsLine(value) {
				break
			}
			values, blockIndent = values+countPunctuation(structure), len(text)
			if len(value) > 0 && (value[0] == '|' || value[0] == '>') {
				blockIndent = len(structure) - len(bytes.TrimLeft(structure, " -"))
			}
		}
		offset += whole
	}
	return values + countPunctuation(text[offset:])
}

// cutValue cuts a line after its indentation, its dashes and a simple key.
func cutValue(line []byte) (structure, value []byte) {
	end := len(simpleStart.Find(line))
	return line[:end], line[end:]
}

// endsOnItsLine says whether a value surely opens no collection and leaves no quote open.
func endsOnItsLine(value []byte) bool {
	if len(value) == 0 || value[0] == '#' || string(value) == "{}" || string(value) == "[]" {
		return true
	}
	if quote := value[:1]; quote[0] == '"' || quote[0] == '\'' {
		inside, closed := bytes.CutSuffix(value[1:], quote)
		if quote[0] == '"' {
			inside = bytes.ReplaceAll(bytes.ReplaceAll(inside, []byte(`\\`), nil), []byte(`\"`), nil)
		}
		return closed && !bytes.Contains(inside, quote) && (quote[0] == '\'' || !bytes.HasSuffix(inside, []byte(`\`)))
	}
	return plainStart.Match(value) && !bytes.Contains(value, []byte(": ")) && !bytes.Contains(value, []byte(":\t")) && !bytes.HasSuffix(value, []byte(":"))
}

func countPunctuation(text []byte) (values int) {
	entryCounted := false
	for i, c := range text {
		switch c {
		case ',', '{', '[':
			values++
			entryCounted = c != '['
		case ':', '-', '?':
			if c != '?' && i+1 < len(text) && text[i+1] > ' ' && text[i+1] < 0x80 {
				continue
			}
			if c != ':' || !entryCounted {
				values++
			}
			entryCounted = false
		}
	}
	return values
}

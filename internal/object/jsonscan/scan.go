// Package jsonscan looks at JSON text without building a tree, and undoes what
// Gatekeeper does to numbers.
package jsonscan

import (
	"bytes"
	"math"
	"math/big"
	"regexp"
	"strconv"
)

// MaxDepth is the deepest nesting of an object that is checked.
const MaxDepth = 256

// Document is scanned JSON.
type Document struct {
	// JSON has whole numbers written as integers. It is the input itself when
	// none had to change.
	JSON []byte
	// Depth is the deepest nesting of objects and lists.
	Depth int
	// Values is about the number of values, which decides the memory to decode them.
	Values int
	// OddQuantity says that some value matches IsOddQuantity.
	OddQuantity bool

	// roundedEnds are the offsets in JSON at which rounded integers end.
	roundedEnds []int
}

// Scan reads a document once. It does not check the syntax.
func Scan(text []byte) Document {
	doc := Document{JSON: text}
	var rewritten []byte
	depth, copied := 0, 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			end := endOfString(text, i+1)
			doc.OddQuantity = doc.OddQuantity || IsOddQuantity(text[i+1:end])
			i = end
		case c == '{' || c == '[':
			depth++
			doc.Values++
			doc.Depth = max(doc.Depth, depth)
		case c == ',':
			doc.Values++
		case c == '}' || c == ']':
			depth--
		case c == '-' || isDigit(c):
			end, plain := endOfNumber(text, i)
			doc.OddQuantity = doc.OddQuantity || IsOddQuantity(text[i:end])
			if !plain {
				if integer, whole := asInteger(string(text[i:end])); whole {
					rewritten = strconv.AppendInt(append(rewritten, text[copied:i]...), integer, 10)
					copied = end
					if integer >= 1<<53 || integer <= -1<<53 {
						doc.roundedEnds = append(doc.roundedEnds, len(rewritten))
					}
				}
			}
			i = end - 1
		}
	}
	if rewritten != nil {
		rewritten = append(rewritten, text[copied:]...)
		doc.JSON = rewritten
	}
	return doc
}

// endOfString returns the index of the closing quote, or the length of the text.
func endOfString(text []byte, start int) int {
	for i := start; ; i++ {
		next := bytes.IndexByte(text[i:], '"')
		if next < 0 {
			return len(text)
		}
		i += next
		backslashes := 0
		for text[i-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return i
		}
	}
}

func endOfNumber(text []byte, start int) (end int, plain bool) {
	plain = true
	for end = start + 1; end < len(text); end++ {
		switch c := text[end]; {
		case isDigit(c):
		case c == '.' || c == 'e' || c == 'E' || c == '+' || c == '-':
			plain = false
		default:
			return end, plain
		}
	}
	return end, plain
}

// asInteger reads a number in fraction or exponent form. The largest int64 values
// round up to 2^63 as float64, so that one is taken for the largest int64.
func asInteger(number string) (int64, bool) {
	value, err := strconv.ParseFloat(number, 64)
	switch {
	case err != nil || value != math.Trunc(value) || math.Abs(value) > 1<<63:
		return 0, false
	case value == 1<<63:
		return math.MaxInt64, true
	case math.Abs(value) < 1<<53:
		return int64(value), true
	}
	// Of the integers that share this float64, the one written is the likeliest.
	if exact, ok := new(big.Rat).SetString(strconv.FormatFloat(value, 'g', -1, 64)); ok && exact.Num().IsInt64() {
		return exact.Num().Int64(), true
	}
	return int64(value), true
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

var costlyNumber = regexp.MustCompile(`^[+-]?([0-9.]*[eE][+-]?0*[1-9][0-9]{3,}$|[0-9.]{256})`)

// IsOddQuantity says whether text is a number with an exponent of 1,000 or more, or
// with 256 digits. Parsing or comparing one as a Kubernetes quantity can take hours.
func IsOddQuantity(text []byte) bool {
	const shortest, manyDigits = len("e1000"), 256
	if len(text) < shortest {
		return false
	}
	// A quantity may be padded with any Unicode space.
	text = bytes.TrimSpace(text)
	for i, c := range text {
		// The regular expression is too slow to try on every word that starts with an e.
		if isExponent := (c == 'e' || c == 'E') && i+1 < len(text) && text[i+1] <= '9'; isExponent || i == manyDigits {
			return costlyNumber.Match(text)
		}
		if c > '9' {
			return false
		}
	}
	return false
}

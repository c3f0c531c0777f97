package jsonscan

import (
	"errors"
	"strconv"
	"unicode/utf8"
)

var errOutOfRange = errors.New("a number is too large for a float")

// Tree decodes valid JSON into maps, lists and scalars, as Kubernetes' decoder does. That
// one cannot be stopped; this calls step for each value, which may panic. After an error,
// the tree lacks only the value that caused it.
func Tree(text []byte, step func()) (_ any, err error) {
	var tree func(v Value) any
	tree = func(v Value) any {
		step()
		switch raw := v.Raw(); raw[0] {
		case '{':
			members := map[string]any{}
			for name, member := range v.Members() {
				members[name.validText()] = tree(member)
			}
			return members
		case '[':
			items := []any{}
			for item := range v.Items() {
				items = append(items, tree(item))
			}
			return items
		case '"':
			return v.validText()
		case 't', 'f':
			return raw[0] == 't'
		case 'n':
			return nil
		default:
			if integer, notWhole := strconv.ParseInt(string(raw), 10, 64); notWhole == nil {
				return integer
			}
			if float, tooLarge := strconv.ParseFloat(string(raw), 64); tooLarge == nil {
				return float
			}
			err = errOutOfRange
			return nil
		}
	}
	root := tree(Index(text))
	return root, err
}

// validText has U+FFFD for each byte that is not UTF-8.
func (v Value) validText() string {
	text := string(v.Text())
	if utf8.ValidString(text) {
		return text
	}
	return string([]rune(text))
}

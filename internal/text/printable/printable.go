// Package printable makes text from objects safe to show on one line.
package printable

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Text writes control characters, line breaks, direction overrides and invalid
// UTF-8 as Go escapes, so that they cannot act on a terminal or a log.
func Text(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, isActive) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if isActive(r) {
			quoted := strconv.QuoteRuneToASCII(r)
			out.WriteString(quoted[1 : len(quoted)-1])
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Line is Text, cut between characters to at most limit bytes.
func Line(text string, limit int) string {
	const ellipsis = "..."
	// Escapes only make a text longer, so the rest could never show.
	text = Text(text[:min(len(text), limit+utf8.UTFMax)])
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len(ellipsis)], "") + ellipsis
}

func isActive(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
}

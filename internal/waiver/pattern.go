package waiver

import (
	"regexp"
	"strings"
	"sync"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
)

// In a pattern, * stands for any text, [*] for one index or key, and \* for a star.
var wildcards = strings.NewReplacer(`\\\*`, `\*`, `\[\*\]`, `\[[^\]]*\]`, `\*`, `.*`)

// literal is the pattern that matches only this text.
func literal(text string) string { return strings.ReplaceAll(text, "*", `\*`) }

// fixedStart is a text with which every match of the pattern starts.
func fixedStart(pattern *string) string {
	if pattern == nil {
		return ""
	}
	if end := strings.IndexAny(*pattern, `*\`); end >= 0 {
		return (*pattern)[:end]
	}
	return *pattern
}

// patterns compiles each pattern when it is first needed.
type patterns struct{ whole, withChildren sync.Map }

func (p *patterns) match(pattern *string, text string) bool {
	switch {
	case pattern == nil:
		return true
	case !strings.Contains(*pattern, "*"):
		return *pattern == text
	}
	return matchCompiled(&p.whole, *pattern, `$`, text)
}

// matchField also matches all that lies under the pattern's field.
func (p *patterns) matchField(pattern, path string) bool {
	if !strings.Contains(pattern, "*") {
		return fieldpath.Within(path, pattern)
	}
	return matchCompiled(&p.withChildren, pattern, `(?:$|[.\[])`, path)
}

func matchCompiled(compiled *sync.Map, pattern, end, text string) bool {
	known, found := compiled.Load(pattern)
	if !found {
		// Only a pattern of megabytes fails to compile, and then matches nothing.
		expression, _ := regexp.Compile(`(?s)^` + wildcards.Replace(regexp.QuoteMeta(pattern)) + end)
		known, _ = compiled.LoadOrStore(pattern, expression)
	}
	expression, _ := known.(*regexp.Regexp)
	return expression != nil && expression.MatchString(text)
}

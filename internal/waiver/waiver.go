// Package waiver finds the waiver that covers a finding.
package waiver

import (
	"errors"
	"fmt"
	"path"
	"strings"
	"time"
)

// Waiver accepts some findings, for a reason. Users store it, so its keys must not change.
type Waiver struct {
	Rule string `json:"rule" yaml:"rule"`
	// Kind, Namespace and Name match anything when nil. An empty one matches an object that has none.
	Kind        *string `json:"kind,omitempty" yaml:"kind,omitempty"`
	Namespace   *string `json:"namespace,omitempty" yaml:"namespace,omitempty"`
	Name        *string `json:"name,omitempty" yaml:"name,omitempty"`
	Field       string  `json:"field,omitempty" yaml:"field,omitempty"`
	Fingerprint string  `json:"fingerprint,omitempty" yaml:"fingerprint,omitempty"`
	Reason      string  `json:"reason" yaml:"reason"`
	Until       string  `json:"until,omitempty" yaml:"until,omitempty"`

	// File and Line are where it was read.
	File string `json:"file,omitempty" yaml:"-"`
	Line int    `json:"line,omitempty" yaml:"-"`
}

// The rules about a file, which belong to no validator. Every list may name them, so that
// one list serves a repository and a cluster.
const (
	RuleEncrypted   = "input/encrypted"
	RuleRepeatedKey = "input/repeated-key"
)

// Keys are those that a waiver may have.
var Keys = []string{"rule", "reason", "kind", "namespace", "name", "field", "until", "fingerprint"}

// Set says whether the key is one of the Keys.
func (w *Waiver) Set(key, text string) (known bool) {
	switch key {
	case "rule":
		w.Rule = text
	case "reason":
		w.Reason = text
	case "kind":
		w.Kind = new(text)
	case "namespace":
		w.Namespace = new(text)
	case "name":
		w.Name = new(text)
	case "field":
		w.Field = text
	case "until":
		w.Until = text
	case "fingerprint":
		w.Fingerprint = text
	default:
		return false
	}
	return true
}

// Check refuses a waiver that is incomplete or malformed.
func (w *Waiver) Check() error {
	switch {
	case w.Rule == "":
		return errors.New("a waiver needs a rule, such as customresource/schema")
	case strings.TrimSpace(w.Reason) == "":
		return errors.New("a waiver needs a reason")
	case w.Until == "":
		return nil
	}
	if _, err := time.Parse(time.DateOnly, w.Until); err != nil {
		return fmt.Errorf("until is %q; write the last day as YYYY-MM-DD", w.Until)
	}
	return nil
}

// String names what the waiver covers.
func (w *Waiver) String() string {
	text := w.Rule
	for _, part := range []struct {
		key   string
		value *string
	}{{"kind", w.Kind}, {"namespace", w.Namespace}, {"name", w.Name}, {"field", &w.Field}} {
		if part.value != nil && *part.value != "" {
			text += ", " + part.key + " " + *part.value
		}
	}
	return text
}

func (w *Waiver) isExpired(today string) bool { return w.Until != "" && w.Until < today }

// Day is the date in UTC, written as in Until.
func Day(now time.Time) string { return now.UTC().Format(time.DateOnly) }

// MatchesRule says whether a pattern, of a waiver or an exemption, stands for a rule.
func MatchesRule(pattern, ruleID string) bool {
	if pattern == ruleID || pattern == "*" {
		return true
	}
	// A malformed pattern matches nothing, and is refused for that.
	matched, _ := path.Match(pattern, ruleID)
	return matched
}

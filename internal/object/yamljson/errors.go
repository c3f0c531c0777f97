package yamljson

import "fmt"

// Cause is why a text was refused.
type Cause int

const (
	// Malformed text is not YAML, or holds what JSON cannot.
	Malformed Cause = iota
	// DuplicateKey is a key that one mapping sets twice.
	DuplicateKey
	// Template text has {{ }} that nothing filled in.
	Template
	// OverLimit text may be well formed, but costs too much to read.
	OverLimit
)

// Error is a refusal. It never quotes a value, an anchor or a tag.
type Error struct {
	Cause Cause
	// Line counts from 1. FirstLine is where a duplicate key was set before.
	Line, FirstLine int
	Reason          string
}

func (e *Error) Error() string {
	if e.FirstLine > 0 {
		return fmt.Sprintf("%s: it is already set on line %d", e.Reason, e.FirstLine)
	}
	return e.Reason
}

func templateAt(line int) *Error {
	return &Error{Cause: Template, Line: line, Reason: "unrendered template: check the output of helm template, or of whatever fills in {{ }}"}
}

func overLimit(line int, format string, args ...any) *Error {
	return &Error{Cause: OverLimit, Line: line, Reason: fmt.Sprintf(format, args...)}
}

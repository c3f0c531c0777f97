package ruletest

import (
	"strconv"
	"strings"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
)

// IsRealPath says whether a path exists in a decoded object, or names missing
// fields of an object that does. A list item cannot be missing.
func IsRealPath(object any, path string) bool {
	at := fieldpath.Resolve(object, path)
	if at.Missing == "" {
		return true
	}
	switch value := at.Value.(type) {
	case nil, map[string]any:
	case string:
		// Only a document embedded in a string has fields.
		if !strings.Contains(value, "kind") {
			return false
		}
	default:
		return false
	}
	for rest := at.Missing; rest != ""; {
		bracketed := rest[0] == '['
		var name string
		name, rest = fieldpath.Cut(rest)
		if _, err := strconv.Atoi(name); (bracketed && err == nil) || (!bracketed && name == "") {
			return false
		}
	}
	return true
}

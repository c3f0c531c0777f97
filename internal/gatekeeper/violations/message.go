package violations

import (
	"regexp"
	"strings"

	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/validators"
)

// noVerdict starts the message of the templates' violation for an object without a verdict.
const noVerdict = "fieldgate could not validate this object: "

// findingMessage is the templates' "RULE: FIELD: MESSAGE". A field has no space outside brackets.
var findingMessage = regexp.MustCompile(`^([a-z0-9-]+/[a-z0-9-]+): (?:((?:[^ \[]|\[[^\]]*\])*): )?(.*)$`)

// detailsIn is the one place that reads a message, because a constraint's status keeps
// nothing else of a violation.
func detailsIn(message string) scan.Details {
	if reason, isUnchecked := strings.CutPrefix(message, noVerdict); isUnchecked {
		return scan.Details{Result: validators.Unchecked, Reason: reason}
	}
	if parts := findingMessage.FindStringSubmatch(message); parts != nil {
		return scan.Details{Finding: validators.Finding{Rule: parts[1], Field: parts[2], Message: parts[3]}}
	}
	return scan.Details{}
}

// messageOf writes the message whole, since Gatekeeper cuts it at 256 bytes.
func messageOf(details scan.Details, cut string) string {
	switch {
	case details.IsFinding():
		return details.Rule + ": " + details.Field + ": " + details.Message
	case details.Result == validators.Unchecked:
		return noVerdict + details.Reason
	default:
		return cut
	}
}

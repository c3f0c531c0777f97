package fields

import (
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation"
)

// Form is a syntax that Kubernetes gives a name. Every form accepts every plain name.
type Form struct {
	faults func(text string) []string
	// Description completes "must be".
	Description string
}

// The forms of names.
var (
	DNSLabel    = Form{IfShort(content.IsDNS1123Label), "1 to 63 lower-case letters, digits and hyphens, with no hyphen at either end"}
	ServiceName = Form{IfShort(validation.IsDNS1035Label), "1 to 63 lower-case letters, digits and hyphens, starting with a letter and not ending in a hyphen"}
	Subdomain   = Form{IfShort(content.IsDNS1123Subdomain), "a DNS name of at most 253 characters: lower-case letters, digits and inner hyphens, in parts joined by dots"}
	LabelKey    = Form{IfShort(content.IsLabelKey), "NAME or DOMAIN/NAME, where NAME is 1 to 63 letters, digits and inner '-', '_' or '.'"}
	LabelValue  = Form{IfShort(content.IsLabelValue), "at most 63 letters, digits and inner '-', '_' or '.'"}
	// PathSegment is what an API server asks of every name.
	PathSegment = Form{content.IsPathSegmentName, "free of '/' and '%', and neither '.' nor '..'"}
)

// IfShort spares a regular expression the texts that are too long for any name. One of a
// megabyte would keep it busy past the deadline.
func IfShort(faults func(string) []string) func(string) []string {
	const longestLabelKey = 253 + len("/") + 63
	return func(text string) []string {
		if len(text) > longestLabelKey {
			return []string{"too long"}
		}
		return faults(text)
	}
}

// NewForm describes a syntax of one validator's own. faults must accept every plain name.
func NewForm(faults func(text string) []string, description string) Form {
	return Form{faults, description}
}

// Fits says whether text has the form.
func (form Form) Fits(text string) bool {
	return isPlainName(text) || len(form.faults(text)) == 0
}

// Is wants text of a form.
func Is(f Field, text string, form Form) bool {
	fits := form.Fits(text)
	if !fits {
		f.Invalid("must be %s", form.Description)
	}
	return fits
}

// isPlainName finds the usual names, such as eu-west-1, which need no regular expression.
func isPlainName(text string) bool {
	for i := range len(text) {
		isLetter, isDigit := text[i] >= 'a' && text[i] <= 'z', text[i] >= '0' && text[i] <= '9'
		if !isLetter && (i == 0 || !isDigit && (text[i] != '-' || text[i-1] == '-')) {
			return false
		}
	}
	return text != "" && len(text) <= validation.DNS1035LabelMaxLength && text[len(text)-1] != '-'
}

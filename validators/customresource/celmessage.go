package customresource

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
)

func (r *celRule) errorType() field.ErrorType {
	if r.Reason != nil {
		switch *r.Reason {
		case apiextensionsv1.FieldValueForbidden, apiextensionsv1.FieldValueRequired, apiextensionsv1.FieldValueDuplicate:
			return field.ErrorType(*r.Reason)
		}
	}
	return field.ErrorTypeInvalid
}

// message prefers what the messageExpression gave, if the server would use that.
func (r *celRule) message(explanation ref.Val, s *subject) string {
	given, _ := explanation.(types.String)
	text := strings.TrimSpace(string(given))
	if text == "" || len(text) > celconfig.MaxEvaluatedMessageExpressionSizeBytes || strings.Contains(text, "\n") {
		return r.demand()
	}
	secrets := secretsIn(s.old, s.at, secretsIn(s.value, s.at, nil))
	// The longest first, in case one is part of another.
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	for _, secret := range secrets {
		text = strings.ReplaceAll(text, secret, "(hidden)")
	}
	return text
}

func (r *celRule) demand() string {
	return cmp.Or(strings.TrimSpace(r.Message), "must meet the rule "+strings.Join(strings.Fields(r.Rule), " "))
}

// harmlessFailures are the starts of CEL's errors that quote no text from the object.
var harmlessFailures = []string{"no such overload", "division by zero", "modulus by zero", "integer overflow", "index out of bounds"}

func (r *celRule) failedToRun(failure *types.Err) string {
	cause := failure.Error()
	key, missing := strings.CutPrefix(cause, "no such key: ")
	switch {
	case missing && strings.Contains(r.Rule, key):
		cause = key + " is not set"
	case missing:
		cause = "a key that it looks up is not set"
	case strings.HasPrefix(cause, "invalid data"):
		cause = "a value has the wrong type"
	case !slices.ContainsFunc(harmlessFailures, func(start string) bool { return strings.HasPrefix(cause, start) }):
		cause = "a value is not in the form that it expects"
	}
	return "a CEL rule cannot be evaluated (" + cause + "): " + r.demand()
}

var secretName = regexp.MustCompile(`(?i)(passw(or)?d|passphrase|secret|token|credentials?|(api|access|private|secret)_?key)$`)

// shortestSecret keeps a value such as "a" from blotting out a message.
const shortestSecret = 4

// longestSecretName is how much of the end of a key can show it to hold a secret.
const longestSecretName = 16

// secretsIn collects the env values in a value, and the text in fields named as secrets are.
func secretsIn(value any, at trail, found []string) []string {
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			found = secretsIn(member, append(at, step{key: key}), found)
		}
	case []any:
		for _, item := range value {
			found = secretsIn(item, at, found)
		}
	case string:
		if len(value) >= shortestSecret && holdsSecret(at) {
			found = append(found, value)
		}
	}
	return found
}

func holdsSecret(at trail) bool {
	var name, parent string
	for _, step := range at {
		if !step.inList {
			name, parent = step.key[max(0, len(step.key)-longestSecretName):], name
		}
	}
	parent = strings.ToLower(parent)
	isEnv := strings.HasSuffix(parent, "env") || strings.HasSuffix(parent, "envvars")
	return isEnv && name != "name" || parent == "stringdata" || secretName.MatchString(name)
}

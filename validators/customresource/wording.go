package customresource

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	openapierrors "k8s.io/kube-openapi/pkg/validation/errors"
)

const mustBeSet = "must be set"

var typeWords = map[string]string{
	"array":   "a list",
	"boolean": "true or false",
	"integer": "an integer",
	"number":  "a number",
	"object":  "an object",
	"string":  "a string",
}

// faults asks the server's validator, and gives its errors trails from the value and
// messages without it. Those that could rest on an integer's last digits are uncertain.
func (k *keywords) faults(value any) []fault {
	var faults []fault
	for _, err := range k.server().Validate(value).Errors {
		var f fault
		if keyword, isKeyword := errors.AsType[*openapierrors.Validation](err); isKeyword {
			f = k.keywordFault(keyword, value)
		} else {
			f = k.pathlessFault(err.Error())
		}
		if f.rule == wrongType {
			// The other errors about such a value only mislead.
			return []fault{f}
		}
		f.uncertain = f.uncertain || f.message != mustBeSet && slices.ContainsFunc(alternativesOf(k.limits), readsDigits)
		faults = append(faults, f)
	}
	return faults
}

func (k *keywords) keywordFault(err *openapierrors.Validation, value any) fault {
	rest := strings.TrimPrefix(err.Name, self)
	f := fault{rule: ruleSchema, kind: field.ErrorTypeInvalid, at: trailOf(rest), clause: strconv.Itoa(int(err.Code()))}
	// The library's message is "NAME in body DEMAND".
	demand := strings.TrimPrefix(err.Error(), err.Name+" in body ")
	f.message = strings.Replace(demand, "should", "must", 1)

	switch err.Code() {
	case openapierrors.InvalidTypeCode:
		f.kind = field.ErrorTypeTypeInvalid
		wanted, _, _ := strings.Cut(strings.TrimPrefix(demand, "must be of type "), ":")
		_, isText := value.(string)
		mayBeText := k.schema.Type == "string" || k.schema.XIntOrString
		if rest != "" || k.wantedType() == "" || isText && mayBeText {
			f.message = "must have the format " + wanted
			if wanted != k.limits.Format {
				f.message += k.orAnAlternative()
			}
		} else {
			f.rule, f.message = wrongType, "must be "+k.wantedType()
		}
	case openapierrors.RequiredFailCode:
		f.kind, f.message = field.ErrorTypeRequired, mustBeSet
		if name := strings.TrimPrefix(rest, "."); slices.Contains(k.limits.Required, name) {
			f.at = trail{{key: name}}
		} else {
			f.message += k.orAnAlternative()
		}
	case openapierrors.EnumFailCode:
		f.kind, f.message, f.uncertain = field.ErrorTypeNotSupported, "must be one of "+listOf(err.Values), true
	case openapierrors.TooLongFailCode:
		f.kind, f.message = field.ErrorTypeTooLong, fmt.Sprintf("must have at most %d characters", err.Valid)
	case openapierrors.MaxItemsFailCode, openapierrors.TooManyPropertiesCode:
		f.kind = field.ErrorTypeTooMany
	case openapierrors.UnallowedPropertyCode:
		f.message = fmt.Sprintf("must be empty; remove %q", err.Value)
	case openapierrors.MultipleOfFailCode:
		f.uncertain = true
	case openapierrors.MultipleOfMustBePositiveCode:
		f.message = "no whole number is accepted: the API server rounds the schema's multipleOf down to 0"
	case openapierrors.MaxFailCode:
		f.uncertain = roundsTo(value, k.limits.Maximum)
	case openapierrors.MinFailCode:
		f.uncertain = roundsTo(value, k.limits.Minimum)
	}
	return f
}

// pathlessFault words the errors that the server reports with no field: a number that
// does not fit its format, and the verdict of allOf, anyOf, oneOf or not.
func (k *keywords) pathlessFault(message string) fault {
	f := fault{rule: ruleSchema, kind: field.ErrorTypeInvalid}
	if quoted, err := strconv.QuotedPrefix(message); err == nil {
		name, _ := strconv.Unquote(quoted)
		f.at, message = trailOf(strings.TrimPrefix(name, self)), message[len(quoted):]
	}
	switch {
	case strings.Contains(message, "(allOf)"):
		f.message = "must meet every schema under allOf"
	case strings.Contains(message, "(anyOf)"):
		f.message = "must meet at least one of the alternatives under anyOf" + requiredBy(k.limits.AnyOf)
	case strings.Contains(message, "(oneOf)"):
		f.message = "must meet exactly one of the alternatives under oneOf" + requiredBy(k.limits.OneOf)
	case strings.Contains(message, "(not)"):
		f.message = "must not match the schema under not"
	case strings.HasPrefix(message, "Checked"):
		f.message = "must fit the format " + cmp.Or(k.limits.Format, "int64")
	default:
		f.message = "no value is accepted: the schema's own limit does not fit the field's type and format"
	}
	return f
}

// requiredBy spells out the commonest alternatives: those that each require some fields.
func requiredBy(alternatives []structural.NestedValueValidation) string {
	var choices []string
	for _, alternative := range alternatives {
		if len(alternative.Required) == 0 {
			return ""
		}
		choices = append(choices, strings.Join(alternative.Required, " and "))
	}
	if len(choices) == 0 {
		return ""
	}
	return ", which require " + strings.Join(choices, ", or ")
}

// orAnAlternative ends a demand that comes from the nearest of several alternatives.
func (k *keywords) orAnAlternative() string {
	if len(k.limits.AnyOf)+len(k.limits.OneOf) == 0 {
		return ""
	}
	return ", unless another alternative of the schema is met"
}

func (k *keywords) wantedType() string {
	if k.schema.XIntOrString {
		return "an integer or a string"
	}
	return typeWords[k.schema.Type]
}

func listOf(values []any) string {
	texts := make([]string, len(values))
	for i, value := range values {
		text, _ := json.Marshal(value) // It came from JSON.
		texts[i] = string(text)
	}
	return strings.Join(texts, ", ")
}

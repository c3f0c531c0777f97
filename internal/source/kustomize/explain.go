package kustomize

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

var (
	unknownField = regexp.MustCompile(`json: unknown field "([\w./-]{1,100})"`)
	// harmless are the parts of the library's errors that hold names and no values.
	// The rest may quote a whole patch, a Secret or a generator's literals.
	harmless = regexp.MustCompile(strings.Join([]string{
		`no resource matches strategic merge patch "[\w.:/\[\]-]+"`,
		`(no|multiple) matches for Id [\w.:/\[\]-]+`,
		`may not add resource with an already registered id: [\w.:/\[\]-]+`,
		`namespace transformation produces ID conflict`,
		`(add|remove|replace|move|copy|test) operation does not apply: doc is missing [a-z ]+: "?[\w./~-]+"?`,
		`testing value [\w./~-]+ failed`,
		`unable to parse SM or JSON patch`,
		`must specify a target for JSON patch`,
		`missing (metadata\.name|kind)`,
		`mapping key "[\w./-]+" already defined`,
		`does not exist; cannot merge or replace`,
		`behavior must be merge or replace`,
		`invalid literal source`,
		`illegally repeats the key`,
		`is not a valid key name`,
		`expected kind (!= )?'\w+'`,
		`kind should be Kustomization or Component`,
		`apiVersion for \w+ should be [\w./]+`,
		`cannot unmarshal \w+ into Go (struct field [\w.]+|value) of type [\w.\[\]]+`,
		`(nothing selected by|multiple matches for selector) [\w.:/\[\]-]+`,
		`unable to find (or create )?field "[\w./=\[\]-]+" in replacement target`,
		"fieldPath `[\\w./=\\[\\]-]+` is missing",
		`resource with name [\w.-]+ does not match a config`,
		`var '\w+' already encountered`,
		`cycle detected`,
		`cannot be absolute`,
	}, "|"))
)

// explain words an error of the library without what may be secret.
func explain(err error) error {
	text := err.Error()
	if cause := harmless.FindString(text); cause != "" {
		return fmt.Errorf("kustomize says: %s", cause)
	}
	return errors.New("kustomize refuses it, in words that may quote a secret; to see them, run: kustomize build FOLDER")
}

func recoverInto(err *error) {
	if recover() != nil {
		*err = errors.New("the library failed")
	}
}

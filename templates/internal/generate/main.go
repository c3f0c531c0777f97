// Command generate writes all that follows from the built-in validators' kinds and
// parameters. It runs in the repository's root.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/fieldgate/fieldgate/internal/builtin"
	"github.com/fieldgate/fieldgate/internal/gatekeeper/policy"
)

const (
	sources      = "templates/src"
	valuesSchema = "manifests/chart/values.schema.json"
)

func main() {
	if err := generate(); err != nil {
		log.Fatal(err)
	}
}

func generate() error {
	set, err := builtin.NewSet(builtin.Options{})
	if err != nil {
		return err
	}
	// The templates include this library, so it comes first.
	if err := writeCoveredGroups(); err != nil {
		return err
	}
	parameters := policy.Schemas{}
	for _, d := range set.Describe() {
		p, err := policy.For(os.DirFS(sources), d, policy.DefaultProvider)
		if err != nil {
			return err
		}
		if err := writePolicy(d.Name, p); err != nil {
			return err
		}
		maps.Copy(parameters, p.Parameters)
	}
	return writeChartParameters(parameters)
}

func writeCoveredGroups() error {
	text := "package lib.covered\n\n# The API groups that other templates judge.\ngroups := {\n"
	for _, group := range builtin.CoveredGroups() {
		text += fmt.Sprintf("\t%q,\n", group)
	}
	return write(filepath.Join(sources, "lib", "covered.rego"), "the validators' kinds", text+"}\n")
}

func writePolicy(name string, p policy.Policy) (err error) {
	files := map[string]string{"templates": p.Template, "policies": p.Constraints, "policies/cluster-scoped": p.ClusterScoped}
	// Applying the folder policies must not start to enforce built-in kinds.
	if name == "kubernetes" {
		files = map[string]string{"templates": p.Template, "policies/optional": p.Constraints + p.ClusterScoped}
	}
	for folder, text := range files {
		if text != "" {
			err = errors.Join(err, write(filepath.Join(folder, name+".yaml"), sources+"/"+name, text))
		}
	}
	return err
}

func write(path, origin, text string) error {
	return os.WriteFile(path, fmt.Appendf(nil, "# Generated from %s by make generate. DO NOT EDIT.\n%s", origin, text), 0o644)
}

var generatedProperties = regexp.MustCompile(`(?s)"\$comment": "make generate writes these properties\.",\n +"properties": \{\n(.*?)\n {6}\}`)

// writeChartParameters replaces one block, as the rest of the file is written by hand.
func writeChartParameters(parameters policy.Schemas) error {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(parameters)) {
		schema, err := json.Marshal(parameters[name])
		if err != nil {
			return err
		}
		// A CRD cannot say so, and would drop a misspelt key in silence.
		closed := strings.ReplaceAll(string(schema), `"properties":{`, `"additionalProperties":false,"properties":{`)
		lines = append(lines, fmt.Sprintf("        %q: %s", name, closed))
	}
	text, err := os.ReadFile(valuesSchema)
	if err != nil {
		return err
	}
	at := generatedProperties.FindSubmatchIndex(text)
	if at == nil {
		return fmt.Errorf("%s has lost the block that matches %s", valuesSchema, generatedProperties)
	}
	return os.WriteFile(valuesSchema, slices.Replace(text, at[2], at[3], []byte(strings.Join(lines, ",\n"))...), 0o644)
}

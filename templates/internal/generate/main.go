// Command generate writes templates/*.yaml and policies/ from templates/src. It
// runs in the repository's root.
package main

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"
)

const sources = "templates/src"

type schemas map[string]apiextensionsv1.JSONSchemaProps

// definition is templates/src/NAME/definition.yaml.
type definition struct {
	Kind        string  `json:"kind"`
	Title       string  `json:"title"`
	Description string  `json:"description"`
	Parameters  schemas `json:"parameters"`
	// Namespaced and ClusterScoped are the kinds that can be enforced.
	Namespaced    []kinds `json:"namespaced"`
	ClusterScoped []kinds `json:"clusterScoped"`
	// Audit replaces those two in the audit constraint.
	Audit []kinds `json:"audit"`

	Name, Rego, Library string `json:"-"`
}

type kinds struct {
	APIGroups []string `json:"apiGroups"`
	Kinds     []string `json:"kinds"`
}

//go:embed *.tmpl
var layouts embed.FS

var layout = template.Must(template.New("").Funcs(template.FuncMap{
	"lower":   strings.ToLower,
	"indent":  indent,
	"actions": func() []string { return []string{"warn", "deny"} },
	"list": func(items []string) (string, error) {
		text, err := json.Marshal(items)
		return strings.ReplaceAll(string(text), ",", ", "), err
	},
	"yaml": func(value schemas) (string, error) {
		text, err := yaml.Marshal(value)
		return string(text), err
	},
}).ParseFS(layouts, "*.tmpl"))

func main() {
	paths, err := filepath.Glob(filepath.Join(sources, "*", "definition.yaml"))
	if err != nil || len(paths) == 0 {
		log.Fatalf("no definitions in %s; run this in the repository's root", sources)
	}
	for _, path := range paths {
		if err := generate(filepath.Base(filepath.Dir(path))); err != nil {
			log.Fatalf("%s: %v", path, err)
		}
	}
}

func generate(name string) error {
	d, err := load(name)
	if err != nil {
		return err
	}
	outputs := map[string]string{"template.tmpl": "templates", "constraints.tmpl": "policies"}
	if len(d.ClusterScoped) > 0 {
		outputs["cluster-scoped.tmpl"] = "policies/cluster-scoped"
	}
	for source, folder := range outputs {
		var text bytes.Buffer
		fmt.Fprintf(&text, "# Generated from %s/%s by make generate. DO NOT EDIT.\n", sources, name)
		if err := layout.ExecuteTemplate(&text, source, d); err != nil {
			return err
		}
		if err := os.MkdirAll(folder, 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(folder, name+".yaml"), text.Bytes(), 0o644); err != nil {
			return err
		}
	}
	return nil
}

func load(name string) (definition, error) {
	d := definition{Name: name}
	var own, common, rego, library []byte
	for path, contents := range map[string]*[]byte{
		name + "/definition.yaml": &own, name + "/template.rego": &rego,
		"lib/parameters.yaml": &common, "lib/fieldgate.rego": &library,
	} {
		var err error
		if *contents, err = os.ReadFile(filepath.Join(sources, path)); err != nil {
			return d, err
		}
	}
	var parameters schemas
	if err := yaml.UnmarshalStrict(common, &parameters); err != nil {
		return d, err
	}
	if err := yaml.UnmarshalStrict(own, &d); err != nil {
		return d, err
	}
	maps.Copy(parameters, d.Parameters)
	d.Parameters, d.Rego, d.Library = parameters, string(rego), string(library)
	if d.Audit == nil {
		d.Audit = slices.Concat(d.Namespaced, d.ClusterScoped)
	}
	return d, nil
}

func indent(spaces int, text string) string {
	lines := strings.Split(strings.TrimRight(strings.ReplaceAll(text, "\t", "  "), "\n"), "\n")
	for i, line := range lines {
		if line != "" {
			lines[i] = strings.Repeat(" ", spaces) + line
		}
	}
	return strings.Join(lines, "\n")
}

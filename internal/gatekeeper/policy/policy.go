// Package policy writes a validator's ConstraintTemplate and stock constraints from
// its description.
package policy

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/yaml"

	"github.com/fieldgate/fieldgate/validators"
)

// DefaultProvider is the name of the Provider that the chart installs.
const DefaultProvider = "fieldgate"

// ProviderAnnotation is where a template names the Provider that it calls.
const ProviderAnnotation = "fieldgate.dev/provider"

// Policy has its parts as YAML. One is empty if the validator declares no kind for it.
type Policy struct {
	Template string
	// Constraints audit every kind, and enforce the namespaced ones.
	Constraints string
	// ClusterScoped enforces the other kinds.
	ClusterScoped string
	// Parameters are all that the constraints take.
	Parameters Schemas
}

// For writes a validator's policy. Sources is laid out as templates/src; a validator
// needs no folder there.
func For(sources fs.FS, d validators.Description, provider string) (Policy, error) {
	if len(validation.IsDNS1123Subdomain(provider)) > 0 {
		return Policy{}, fmt.Errorf("the provider name %q must be lower-case letters, digits, hyphens and dots", provider)
	}
	def, err := define(sources, d, provider)
	if err != nil {
		return Policy{}, fmt.Errorf("the template of %s: %w", d.Name, err)
	}
	var template, constraints, clusterScoped strings.Builder
	err = errors.Join(
		layout.ExecuteTemplate(&template, "template.tmpl", def),
		layout.ExecuteTemplate(&constraints, "constraints.tmpl", def),
		layout.ExecuteTemplate(&clusterScoped, "cluster-scoped.tmpl", def),
	)
	return Policy{template.String(), constraints.String(), clusterScoped.String(), def.Parameters}, err
}

// definition is what the layouts show. NAME/definition.yaml may set the fields that have tags.
type definition struct {
	Kind        string `json:"kind"`
	Title       string `json:"title"`
	Description string `json:"description"`
	// Namespaced and ClusterScoped are the kinds that can be enforced.
	Namespaced    []kinds `json:"namespaced"`
	ClusterScoped []kinds `json:"clusterScoped"`
	// Audit replaces those two in the audit constraint.
	Audit []kinds `json:"audit"`
	// Quiet are warnings so common that the constraints which report warnings exempt them.
	Quiet []string `json:"quiet"`

	Name, Provider, Rego string   `json:"-"`
	Libraries            []string `json:"-"`
	Parameters           Schemas  `json:"-"`
}

func define(sources fs.FS, d validators.Description, provider string) (definition, error) {
	def := definition{Name: d.Name, Provider: provider, Kind: "Fieldgate", Title: d.Name, Description: d.Summary, Parameters: schemasOf(d)}
	for word := range strings.SplitSeq(d.Name, "-") {
		def.Kind += strings.ToUpper(word[:1]) + word[1:]
	}
	own, err := readOr(sources, d.Name+"/definition.yaml", "")
	if err != nil {
		return def, err
	}
	if err := yaml.UnmarshalStrict([]byte(own), &def); err != nil {
		return def, err
	}
	if def.Audit == nil {
		def.Namespaced, def.ClusterScoped = constrainedKinds(d.Kinds)
		def.Audit = slices.Concat(def.Namespaced, def.ClusterScoped)
	}
	if def.Rego, err = readOr(sources, d.Name+"/template.rego", fmt.Sprintf(plainRego, strings.ToLower(def.Kind), d.Name)); err != nil {
		return def, err
	}
	def.Libraries, err = librariesOf(sources, def.Rego, provider)
	return def, err
}

const plainRego = `package %s

import data.lib.fieldgate

violation contains found if some found in fieldgate.violations(%q)
`

func readOr(sources fs.FS, name, fallback string) (string, error) {
	text, err := fs.ReadFile(sources, name)
	if errors.Is(err, fs.ErrNotExist) {
		return fallback, nil
	}
	return string(text), err
}

var libraryImport = regexp.MustCompile(`(?m)^import data\.lib\.(\w+)`)

func librariesOf(sources fs.FS, rego, provider string) ([]string, error) {
	const call = `"provider": %q`
	var libraries []string
	for _, match := range libraryImport.FindAllStringSubmatch(rego, -1) {
		text, err := fs.ReadFile(sources, path.Join("lib", match[1]+".rego"))
		if err != nil {
			return nil, err
		}
		libraries = append(libraries, strings.ReplaceAll(string(text), fmt.Sprintf(call, DefaultProvider), fmt.Sprintf(call, provider)))
	}
	return libraries, nil
}

//go:embed *.tmpl
var layouts embed.FS

var layout = template.Must(template.New("").Funcs(template.FuncMap{
	"lower":   strings.ToLower,
	"indent":  indent,
	"actions": func() []string { return []string{"warn", "deny"} },
	"list":    func(items []string) string { return strings.ReplaceAll(fmt.Sprintf("%q", items), " ", ", ") },
	"yaml": func(value Schemas) (string, error) {
		text, err := yaml.Marshal(value)
		return string(text), err
	},
	"providerAnnotation": func() string { return ProviderAnnotation },
}).ParseFS(layouts, "*.tmpl"))

func indent(spaces int, text string) string {
	lines := strings.Split(strings.TrimRight(strings.ReplaceAll(text, "\t", "  "), "\n"), "\n")
	for i, line := range lines {
		if line != "" {
			lines[i] = strings.Repeat(" ", spaces) + line
		}
	}
	return strings.Join(lines, "\n")
}

package gardener

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"

	"github.com/fieldgate/fieldgate/validators"
)

// The minor numbers of the releases that the tables cover. The rules are the newest's.
const oldestRelease, newestRelease = 140, 155

// VersionParameter names a Release.
var VersionParameter = validators.Parameter{
	Name: "gardenerVersion", Type: validators.TextParameter,
	Summary: fmt.Sprintf(`The Gardener release, from "1.%d" to "1.%d", that decides which feature gates, fields and Kubernetes versions exist.`, oldestRelease, newestRelease),
}

// Life says which releases have something. releases.yaml explains the fields.
type Life struct {
	Added     int `json:"added"`
	Removed   int `json:"removed"`
	GoneBy    int `json:"goneBy"`
	KeptUntil int `json:"keptUntil"`
}

// GateLife is the Life of a feature gate.
type GateLife struct {
	Life
	Locked int `json:"locked"`
}

type removedField struct {
	Life
	Instead string `json:"instead"`
}

type releaseTables struct {
	Gates      map[string]GateLife     `json:"gates"`
	Kubernetes map[int]Life            `json:"kubernetes"`
	Fields     map[string]removedField `json:"fields"`

	oldestKubernetes int
}

//go:embed releases.yaml
var releasesText []byte

var releases = sync.OnceValue(func() *releaseTables {
	var tables releaseTables
	if err := yaml.UnmarshalStrict(releasesText, &tables); err != nil {
		panic(fmt.Sprintf("table of releases: %v", err))
	}
	tables.oldestKubernetes = slices.Min(slices.Collect(maps.Keys(tables.Kubernetes)))
	return &tables
})

// GateHistory knows the gates that are not the same in all releases.
func GateHistory(name string) (GateLife, bool) {
	life, known := releases().Gates[name]
	return life, known
}

// Release is the minor number of a Gardener release. Zero stands for the newest, where the user named none.
type Release int

// ParseRelease reads the VersionParameter.
func ParseRelease(text string) (Release, error) {
	if text == "" {
		return 0, nil
	}
	v, err := semver.NewVersion(text)
	if err != nil || v.Major() != 1 || v.Minor() < oldestRelease || v.Minor() > newestRelease {
		return 0, fmt.Errorf(`parameters.gardenerVersion must be a release from "1.%d" to "1.%d", in quotes, not %.40q`, oldestRelease, newestRelease, text)
	}
	return Release(v.Minor()), nil
}

// Named says that the user chose the release.
func (r Release) Named() bool { return r != 0 }

func (r Release) minor() int { return cmp.Or(int(r), newestRelease) }

func (r Release) String() string { return fmt.Sprintf("Gardener 1.%d", r.minor()) }

// Reaches says that the release is the given one, or later. None reaches zero.
func (r Release) Reaches(minor int) bool { return minor != 0 && r.minor() >= minor }

// Lacks says that the release is known not to have something.
func (r Release) Lacks(life Life) bool {
	return r.minor() < life.Added || r.Reaches(cmp.Or(life.Removed, life.GoneBy))
}

func (r Release) mayLack(life Life) bool {
	return life.GoneBy != 0 && r.minor() > life.KeptUntil
}

// MayBeOlder says that no release was named, and that one in the tables still has what 1.155 has removed.
func (r Release) MayBeOlder(life Life) bool {
	return !r.Named() && cmp.Or(life.Removed, life.GoneBy) > oldestRelease
}

// WhyNot names the release that added or removed something.
func (r Release) WhyNot(life Life) string {
	switch {
	case r.minor() < life.Added:
		return fmt.Sprintf("needs Gardener 1.%d or later", life.Added)
	case life.Removed != 0:
		return fmt.Sprintf("is gone from Gardener 1.%d on", life.Removed)
	case r.Lacks(life):
		return fmt.Sprintf("is gone by Gardener 1.%d", life.GoneBy)
	default:
		return fmt.Sprintf("is gone by Gardener 1.%d, perhaps by 1.%d", life.GoneBy, r.minor())
	}
}

// Refusing is the view for what a named release lacks. Its findings differ from the
// warnings that are given without the name, so a what-if counts them as new.
func (r Release) Refusing(c *validators.Check) *validators.Check {
	return c.Clause(VersionParameter.Name)
}

// SupportedKubernetes reports a minor version of Kubernetes that the release cannot run.
func (r Release) SupportedKubernetes(c *validators.Check, rule *validators.Rule, at *field.Path, minor int) {
	life, listed := releases().Kubernetes[max(minor, releases().oldestKubernetes)]
	view := c.AsWarnings()
	if r.Named() && (!listed || r.Lacks(life)) {
		view = r.Refusing(c)
	}
	switch {
	case !listed && r.Named():
		view.NotSupported(rule, at, "%s does not have Kubernetes 1.%d yet; use %s", r, minor, r.kubernetesRange())
	case r.Lacks(life), r.mayLack(life):
		view.NotSupported(rule, at, "support for Kubernetes 1.%d %s; use %s", minor, r.WhyNot(life), r.kubernetesRange())
	}
}

func (r Release) kubernetesRange() string {
	var minors []int
	for minor, life := range releases().Kubernetes {
		if !r.Lacks(life) && !r.mayLack(life) {
			minors = append(minors, minor)
		}
	}
	return fmt.Sprintf("1.%d to 1.%d", slices.Min(minors), slices.Max(minors))
}

// ExplainRemovedFields says of an unknown field that Gardener once had when it went,
// and what took its place. It must be called before the object is decoded.
func (r Release) ExplainRemovedFields(c *validators.Check, rule *validators.Rule) {
	c.ExplainUnknownFields(func(name string, at *field.Path) bool {
		removed, found := removedFieldAt(name, at)
		if !found {
			return false
		}
		message := r.WhyNot(removed.Life) + "; " + cmp.Or(removed.Instead, "remove it")
		switch {
		case r.MayBeOlder(removed.Life) && c.Profile != validators.Upstream:
			// It is no misspelling, so a manifest gets the benefit of the doubt as a stored object does.
			stored := *c
			stored.Manifest = false
			stored.UnknownField(at, "%s", message)
		case !r.Named() || !c.Applies(rule):
			c.UnknownField(at, "%s", message)
		case r.Lacks(removed.Life):
			c.Forbidden(rule, at, "%s", message)
		default:
			c.AsWarnings().Forbidden(rule, at, "was not checked, and %s", message)
		}
		return true
	})
}

func removedFieldAt(name string, at *field.Path) (removedField, bool) {
	for end, removed := range releases().Fields {
		if strings.HasSuffix(end, "."+name) && strings.HasSuffix(at.String(), "."+end) {
			return removed, true
		}
	}
	return removedField{}, false
}

package validators

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/lru"

	"github.com/fieldgate/fieldgate/internal/waiver"
)

// Set is a group of validators. It is safe for concurrent use.
type Set struct {
	members []*member
	ruleIDs []string
	worlds  worlds
	// recent has long parameters, parsed.
	recent *lru.Cache
}

type member struct {
	Description
	validator                           Validator
	rules                               map[string]*Rule
	unknownField, fieldType, apiVersion *Rule
}

var slug = regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)

// NewSet groups validators. It refuses malformed and repeated names and rule IDs.
func NewSet(validators ...Validator) (*Set, error) {
	s := &Set{recent: lru.New(recentParameters), ruleIDs: []string{waiver.RuleEncrypted, waiver.RuleRepeatedKey}}
	var parameters Parameters
	for _, validator := range validators {
		m, err := newMember(validator)
		if err != nil {
			return nil, err
		}
		if slices.Contains(s.names(), m.Name) {
			return nil, fmt.Errorf("two validators are named %q", m.Name)
		}
		if err := m.TypedParameters.checkDeclarations(parameters); err != nil {
			return nil, fmt.Errorf("%s: %w", m.Name, err)
		}
		s.members, parameters = append(s.members, m), append(parameters, m.TypedParameters...)
		for _, rule := range m.Rules {
			s.ruleIDs = append(s.ruleIDs, rule.ID)
		}
	}
	return s, nil
}

func newMember(validator Validator) (*member, error) {
	d := validator.Describe()
	if !slug.MatchString(d.Name) {
		return nil, fmt.Errorf("validator name %q must be lower-case words joined by hyphens", d.Name)
	}
	for _, need := range d.Needs {
		if err := need.wellFormed(); err != nil {
			return nil, fmt.Errorf("validator %s: %w", d.Name, err)
		}
	}
	m := &member{
		Description:  d,
		validator:    validator,
		rules:        map[string]*Rule{},
		unknownField: unknownFieldRule(d),
		fieldType:    fieldTypeRule(d),
		apiVersion:   apiVersionRule(d),
	}
	m.Rules = append(slices.Clone(d.Rules), m.fieldType)
	if !d.PartialTypes {
		m.Rules = append(m.Rules, m.unknownField)
	}
	if m.apiVersion != nil {
		m.Rules = append(m.Rules, m.apiVersion)
	}
	m.Parameters = slices.Clone(d.Parameters)
	for _, name := range d.TypedParameters.Names() {
		if !slices.Contains(m.Parameters, name) {
			m.Parameters = append(m.Parameters, name)
		}
	}
	for _, rule := range m.Rules {
		name, prefixed := strings.CutPrefix(rule.ID, d.Name+"/")
		switch {
		case !prefixed || !slug.MatchString(name):
			return nil, fmt.Errorf("rule ID %q must be %q and lower-case words joined by hyphens", rule.ID, d.Name+"/")
		case m.rules[rule.ID] != nil:
			return nil, fmt.Errorf("two rules have the ID %q", rule.ID)
		case rule.Profile != "" && !slices.Contains(profiles, rule.Profile):
			return nil, fmt.Errorf("rule %s has the unknown profile %q", rule.ID, rule.Profile)
		}
		m.rules[rule.ID] = rule
	}
	slices.SortFunc(m.Rules, func(a, b *Rule) int { return strings.Compare(a.ID, b.ID) })
	return m, nil
}

// Describe lists the validators in the order given, each with its rules sorted by ID.
func (s *Set) Describe() []Description {
	descriptions := make([]Description, len(s.members))
	for i, m := range s.members {
		descriptions[i] = m.Description
	}
	return descriptions
}

// Claimants names the validators that a review of this kind would reach. The
// validator argument is that of the review: a name, or empty for all.
func (s *Set) Claimants(kind schema.GroupVersionKind, validator string) []string {
	var names []string
	for _, m := range s.members {
		if m.claims(kind, validator, s.worlds) {
			names = append(names, m.Name)
		}
	}
	return names
}

func (m *member) claims(kind schema.GroupVersionKind, asked string, in worlds) bool {
	if asked != "" && asked != m.Name {
		return false
	}
	claim := m.validator.Claim(kind)
	return claim == Claimed || claim == ClaimedOnRequest && asked != "" || in.define(kind.GroupKind(), m.Needs)
}

func (s *Set) names() []string {
	names := make([]string, len(s.members))
	for i, m := range s.members {
		names[i] = m.Name
	}
	return names
}

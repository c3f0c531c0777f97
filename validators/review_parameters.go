package validators

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/object/decode"
	"github.com/fieldgate/fieldgate/internal/object/jsonscan"
	"github.com/fieldgate/fieldgate/internal/text/suggest"
	"github.com/fieldgate/fieldgate/internal/waiver"
)

type unknownFieldMode string

const (
	refuseUnknown unknownFieldMode = "error"
	warnOfUnknown unknownFieldMode = "warn"
	ignoreUnknown unknownFieldMode = "ignore"
)

type parameters struct {
	profile       Profile
	exempt        []string
	unknownFields unknownFieldMode
	waivers       *waiver.List
	all           map[string]json.RawMessage
}

// DecodeParameters fills target, a pointer to a struct, from the validator's own
// parameters. Validate should return its error, which names the parameter.
func (c *Check) DecodeParameters(target any) error {
	return c.parameters.decode(c.member.Parameters, target)
}

func (p *parameters) decode(names []string, target any) error {
	var chosen [][]byte
	for _, name := range names {
		if value, set := p.all[name]; set {
			chosen = append(chosen, fmt.Appendf(nil, "%q:%s", name, value))
		}
	}
	if len(chosen) == 0 {
		return nil
	}
	document := fmt.Appendf(nil, "{%s}", bytes.Join(chosen, []byte(",")))
	faults, err := decode.Into(document, target, decode.Options{Root: field.NewPath("parameters"), FindUnknown: true})
	switch {
	case err != nil:
		return fmt.Errorf("parameters: %w", err)
	case len(faults) == 0:
		return nil
	case faults[0].Wanted == "":
		return fmt.Errorf("%s is unknown; %s", faults[0].Path, suggest.Remedy(faults[0].Name, faults[0].Known))
	default:
		return fmt.Errorf("%s must be %s", faults[0].Path, faults[0].Wanted)
	}
}

// A constraint sends the same parameters with every review. Those that are long, as a list
// of waivers is, are parsed once.
const (
	recentParameters              = 8
	shortestRecent, longestRecent = 1 << 10, 4 << 20
)

func (s *Set) parametersOf(review Review, asked []*member) (*parameters, error) {
	if size := len(review.Parameters); size < shortestRecent || size > longestRecent || s.recent == nil {
		return s.parseParameters(review.Parameters, asked)
	}
	key := [2]string{review.Validator, string(review.Parameters)}
	cached, _ := s.recent.Get(key)
	if p, known := cached.(*parameters); known {
		return p, nil
	}
	p, err := s.parseParameters(review.Parameters, asked)
	if err == nil {
		s.recent.Add(key, p)
	}
	return p, err
}

// parseParameters checks a review's parameters against the validators it may reach.
func (s *Set) parseParameters(raw json.RawMessage, asked []*member) (*parameters, error) {
	p := &parameters{profile: Recommended}
	if isAbsent(raw) {
		return p, nil
	}
	if err := decode.Plain(jsonscan.Scan(raw).JSON, &p.all); err != nil {
		return nil, fmt.Errorf("parameters must be a JSON object: %w", err)
	}
	known, typed := commonParameters.Names(), CommonParameters()
	for _, m := range asked {
		known, typed = append(known, m.Parameters...), append(typed, m.TypedParameters...)
	}
	for _, name := range slices.Sorted(maps.Keys(p.all)) {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("unknown parameter %q; %s", name, suggest.Choice(name, known))
		}
	}
	for _, declared := range typed {
		if value := p.all[declared.Name]; !isAbsent(value) {
			var err error
			if p.all[declared.Name], err = declared.conform(field.NewPath("parameters", declared.Name), value); err != nil {
				return nil, err
			}
		}
	}

	var common struct {
		Profile       Profile          `json:"profile"`
		Exempt        []string         `json:"exempt"`
		UnknownFields unknownFieldMode `json:"unknownFields"`
		Waivers       []waiver.Waiver  `json:"waivers"`
	}
	if err := p.decode(commonParameters.Names(), &common); err != nil {
		return nil, err
	}
	p.profile, p.exempt, p.unknownFields = cmp.Or(common.Profile, Recommended), common.Exempt, common.UnknownFields
	for _, pattern := range p.exempt {
		if !slices.ContainsFunc(s.ruleIDs, func(id string) bool { return waiver.MatchesRule(pattern, id) }) {
			return nil, fmt.Errorf("exempt: no rule matches %q; %s", pattern, suggest.Remedy(pattern, s.ruleIDs))
		}
	}
	var err error
	if len(common.Waivers) > 0 {
		p.waivers, err = waiver.NewList(common.Waivers, s.ruleIDs)
	}
	return p, err
}

func (p *parameters) exempts(ruleID string) bool {
	return slices.ContainsFunc(p.exempt, func(pattern string) bool { return waiver.MatchesRule(pattern, ruleID) })
}

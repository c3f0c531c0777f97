package validators

import (
	"fmt"
	"reflect"
	"slices"
)

// pins is what one review has seen of state that can change. All its validators
// share it, for the object and for the old object.
type pins struct {
	worlds  worlds
	answers map[question]answer
}

// question is a lookup of a related object, or a call of Pinned.
type question struct {
	need      *Need
	key       string
	candidate bool
	pinned    reflect.Type
}

type answer struct {
	value    any
	presence Presence
	err      error
}

func (p *pins) answer(asked question, ask func() answer) answer {
	known, pinned := p.answers[asked]
	if !pinned {
		known = ask()
		if p.answers == nil {
			p.answers = map[question]answer{}
		}
		p.answers[asked] = known
	}
	return known
}

func find(world World, need *Need, key string) (found answer) {
	if world != nil {
		found.value, found.presence, found.err = world.Find(need, key)
	}
	return found
}

func lookUp[T any](c *Check, world World, asked question) (value T, _ Presence) {
	if !slices.Contains(c.member.Needs, asked.need) {
		panic(fmt.Sprintf("%s is not among the needs that the validator describes", asked.need.Kind))
	}
	found := c.pins.answer(asked, func() answer { return find(world, asked.need, asked.key) })
	if found.err != nil {
		c.report.failure = fmt.Errorf("the %s %s cannot be used: %w", asked.need.Kind, asked.key, found.err)
		return value, NotLoaded
	}
	value, _ = found.value.(T)
	return value, found.presence
}

// Pinned returns what load gave when the validator first asked for a T in this review,
// so that the object and the old object are judged by the same state. Each type has
// its own value. Related objects need no pinning; see [Related].
func Pinned[T any](c *Check, load func() T) T {
	asked := question{key: c.member.Name, pinned: reflect.TypeFor[T]()}
	value, _ := c.pins.answer(asked, func() answer { return answer{value: load()} }).value.(T)
	return value
}

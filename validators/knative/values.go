package knative

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/fieldgate/fieldgate/internal/object/jsonscan"
)

// A parser reads the text of an annotation or a setting. Its error says what would
// be accepted.
type parser[T any] func(text string) (T, error)

func into[T any](parse parser[T], place func(*config) *T) setter {
	return func(c *config, text string) error {
		value, err := parse(text)
		if err == nil {
			*place(c) = value
		}
		return err
	}
}

// unused is the setter of a key that must be well-formed and that no rule reads.
func unused[T any](parse parser[T]) setter {
	return func(_ *config, text string) error {
		if _, err := parse(text); err != nil {
			return unusedValue{err}
		}
		return nil
	}
}

func parseBool(text string) (bool, error) {
	value, err := strconv.ParseBool(text)
	if err != nil {
		return false, errors.New("must be true or false")
	}
	return value, nil
}

func parseOptionalBool(text string) (*bool, error) {
	if isTrue := strings.EqualFold(text, "true"); isTrue || strings.EqualFold(text, "false") {
		return &isTrue, nil
	}
	return nil, nil
}

func parseInt64(text string) (int64, error) {
	value, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0, errors.New("must be a whole number")
	}
	return value, nil
}

func parseCount(text string) (int64, error) {
	value, err := strconv.ParseInt(text, 10, 32)
	if err != nil || value < 0 {
		return 0, fmt.Errorf("must be a whole number from 0 to %d", math.MaxInt32)
	}
	return value, nil
}

func parseQuantity(text string) (resource.Quantity, error) {
	if !jsonscan.IsOddQuantity([]byte(text)) {
		if quantity, err := resource.ParseQuantity(text); err == nil {
			return quantity, nil
		}
	}
	return resource.Quantity{}, errors.New("must be a quantity such as 100m or 2Gi")
}

// number is given what to refuse, not what to accept, since Knative lets NaN through.
func number(wanted string, refuse func(float64) bool) parser[float64] {
	return func(text string) (float64, error) {
		value, err := strconv.ParseFloat(text, 64)
		if err != nil || refuse(value) {
			return 0, errors.New("must be " + wanted)
		}
		return value, nil
	}
}

func numberFrom(least, most float64) parser[float64] {
	wanted := fmt.Sprintf("a number from %g to %g", least, most)
	if math.IsInf(least, -1) {
		wanted = "a number"
	} else if math.IsInf(most, 1) {
		wanted = fmt.Sprintf("a number of at least %g", least)
	}
	return number(wanted, func(value float64) bool { return value < least || value > most })
}

func numberAbove(bound float64) parser[float64] {
	return number(fmt.Sprintf("a number above %g", bound), func(value float64) bool { return value <= bound })
}

var parseBurstCapacity = number("a number of at least 0, or -1 for no limit", func(value float64) bool { return value < 0 && value != -1 })

const forever = time.Duration(math.MaxInt64)

func durationFrom(least, most time.Duration) parser[time.Duration] {
	return duration("a duration", least, most, time.Nanosecond)
}

func wholeSecondsFrom(least, most time.Duration) parser[time.Duration] {
	return duration("a duration in whole seconds", least, most, time.Second)
}

func duration(kind string, least, most, step time.Duration) parser[time.Duration] {
	return func(text string) (time.Duration, error) {
		value, err := time.ParseDuration(text)
		switch {
		case err == nil && value >= least && value <= most && value%step == 0:
			return value, nil
		case most == forever:
			return 0, fmt.Errorf("must be %s of at least %s, such as 90s", kind, least)
		default:
			return 0, fmt.Errorf("must be %s from %s to %s, such as 90s", kind, least, most)
		}
	}
}

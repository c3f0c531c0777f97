package shoot

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/Masterminds/semver/v3"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"

	"github.com/fieldgate/fieldgate/validators/internal/landscape"
)

// successors chooses the version that maintenance goes to. Each choice is nil if there is none.
type successors struct {
	// offered has the newest first.
	offered []*landscape.Version
	from    *semver.Version
	when    time.Time
	// forced says that the version cannot stay.
	forced bool
}

// versionRange picks some of the versions.
type versionRange func(*semver.Version) bool

func (s successors) sameMajor(v *semver.Version) bool { return v.Major() == s.from.Major() }
func (s successors) sameMinor(v *semver.Version) bool {
	return s.sameMajor(v) && v.Minor() == s.from.Minor()
}
func anyVersion(*semver.Version) bool { return true }

// ofKubernetes is a newer patch. Failing that, a forced update goes one minor version up.
func (s successors) ofKubernetes() *landscape.Version {
	if patch := s.unexpired(s.sameMinor); patch != nil || !s.forced {
		return patch
	}
	return s.evenExpired(func(v *semver.Version) bool { return s.sameMajor(v) && v.Minor() == s.from.Minor()+1 })
}

// ofImage is a newer patch, or else as far as the strategy allows. A forced update goes one step beyond.
func (s successors) ofImage(strategy v1beta1.MachineImageUpdateStrategy) *landscape.Version {
	patch := s.unexpired(s.sameMinor)
	switch strategy {
	case v1beta1.UpdateStrategyPatch:
		return cmp.Or(patch, s.beyond((*semver.Version).Minor, s.sameMajor))
	case v1beta1.UpdateStrategyMinor:
		return cmp.Or(patch, s.unexpired(s.sameMajor), s.beyond((*semver.Version).Major, anyVersion))
	default:
		return cmp.Or(patch, s.unexpired(anyVersion))
	}
}

// beyond forces an image into the nearest series, by minor or major number, that has more than previews.
func (s successors) beyond(series func(*semver.Version) uint64, within versionRange) *landscape.Version {
	if !s.forced {
		return nil
	}
	nearest := uint64(math.MaxUint64)
	for _, v := range s.offered {
		if number := series(v.Number); number > series(s.from) && within(v.Number) && v.Classification(s.when) != v1beta1.ClassificationPreview {
			nearest = min(nearest, number)
		}
	}
	inSeries := func(v *semver.Version) bool { return within(v) && series(v) == nearest }

	// Once it passes a number over, Gardener no longer prefers what has not expired. It counts the
	// numbers of other major versions too, but none above a later series that it could use.
	later := s.newest(func(v *semver.Version) bool { return within(v) && series(v) > nearest }, v1beta1.ClassificationExpired)
	isPassedOver := func(v *landscape.Version) bool {
		return series(s.from) < series(v.Number) && series(v.Number) < nearest && (later == nil || v.Number.LessThan(later.Number))
	}
	if slices.ContainsFunc(s.offered, isPassedOver) {
		return s.newest(inSeries)
	}
	return s.evenExpired(inSeries)
}

func (s successors) unexpired(within versionRange) *landscape.Version {
	return cmp.Or(s.newest(within, v1beta1.ClassificationExpired, v1beta1.ClassificationDeprecated), s.newest(within, v1beta1.ClassificationExpired))
}

func (s successors) evenExpired(within versionRange) *landscape.Version {
	return cmp.Or(s.newest(within, v1beta1.ClassificationExpired), s.newest(within))
}

// newest is never a preview.
func (s successors) newest(within versionRange, except ...v1beta1.VersionClassification) *landscape.Version {
	for _, v := range s.offered {
		class := v.Classification(s.when)
		if class != v1beta1.ClassificationPreview && !slices.Contains(except, class) && within(v.Number) && v.Number.GreaterThan(s.from) {
			return v
		}
	}
	return nil
}

package landscape

import (
	"cmp"
	"time"

	"github.com/Masterminds/semver/v3"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/utils/ptr"
)

// Version is a version of Kubernetes or of an image that a profile lists.
type Version struct {
	Text   string
	Number *semver.Version
	stages []stage
}

// stage has a zero start if it holds from the beginning.
type stage struct {
	classification v1beta1.VersionClassification
	start          time.Time
}

func newVersion(listed v1beta1.ExpirableVersion) (Version, error) {
	number, err := semver.NewVersion(listed.Version)
	return Version{Text: listed.Version, Number: number, stages: stagesOf(listed)}, err
}

func stagesOf(listed v1beta1.ExpirableVersion) (stages []stage) {
	for _, s := range listed.Lifecycle {
		stages = append(stages, stage{classification: s.Classification})
		if s.StartTime != nil {
			stages[len(stages)-1].start = s.StartTime.UTC()
		}
	}
	if len(stages) == 0 {
		stages = []stage{{classification: cmp.Or(ptr.Deref(listed.Classification, ""), v1beta1.ClassificationSupported)}}
		if listed.ExpirationDate != nil {
			stages = append(stages, stage{v1beta1.ClassificationExpired, listed.ExpirationDate.UTC()})
		}
	}
	return stages
}

// Classification is that of a version as a profile lists it, whatever its text.
func Classification(listed v1beta1.ExpirableVersion, now time.Time) v1beta1.VersionClassification {
	return (&Version{stages: stagesOf(listed)}).Classification(now)
}

// Classification is that of the last stage that has begun.
func (v *Version) Classification(now time.Time) v1beta1.VersionClassification {
	current := v1beta1.ClassificationUnavailable
	for _, s := range v.stages {
		if s.start.Before(now) {
			current = s.classification
		}
	}
	return current
}

// Active says that the version is available, and has not expired.
func (v *Version) Active(now time.Time) bool {
	return v.Classification(now).IsActive()
}

// Start is when a classification begins. It is zero if that has no date.
func (v *Version) Start(classification v1beta1.VersionClassification) (_ time.Time, planned bool) {
	for _, s := range v.stages {
		if s.classification == classification {
			return s.start, true
		}
	}
	return time.Time{}, false
}

// Expiry is the Start of the classification expired.
func (v *Version) Expiry() (_ time.Time, planned bool) {
	return v.Start(v1beta1.ClassificationExpired)
}

// Release is when an unavailable version becomes active.
func (v *Version) Release(now time.Time) (_ time.Time, planned bool) {
	for _, s := range v.stages {
		if s.classification.IsActive() && !s.start.Before(now) {
			return s.start, true
		}
	}
	return time.Time{}, false
}

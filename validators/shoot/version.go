package shoot

import (
	"cmp"
	"math"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// version is the version of Kubernetes or of a machine image.
type version struct {
	text string
	// digits is the text without "v" and suffix, which no comparison looks at.
	digits string
	// number is nil if the digits are not a version.
	number *semver.Version
	// wellFormed says that the whole text is a version.
	wellFormed bool
	// pending says that Gardener has yet to choose even the minor version.
	pending bool
}

// maxVersionLength bounds the work of comparing one version with many.
const maxVersionLength = 256

func parseVersion(text string) version {
	if len(text) > maxVersionLength {
		return version{text: text[:maxVersionLength]}
	}
	v := version{text: text, digits: strings.ReplaceAll(text, "v", "")}
	if suffix := strings.IndexAny(v.digits, "-+~"); suffix >= 0 {
		v.digits = v.digits[:suffix]
	}
	// The strict parser suits most versions, and needs no regular expression.
	if v.number, _ = semver.StrictNewVersion(v.digits); v.number == nil {
		v.number, _ = semver.NewVersion(v.digits)
	}
	v.wellFormed = v.number != nil
	if v.wellFormed && v.digits != text {
		_, err := semver.NewVersion(text)
		v.wellFormed = err == nil
	}
	return v
}

// versionOf reads a Kubernetes version, which a manifest may leave to Gardener.
func (c *check) versionOf(text string) version {
	if c.awaitsServer() && (text == "" || text == "1" || text == "1.") {
		return version{text: text, pending: true}
	}
	return parseVersion(text)
}

func (v version) malformed() bool {
	return v.number == nil && !v.pending
}

// isPartial says that the patch version, or more, is left out.
func (v version) isPartial() bool {
	return strings.Count(v.digits, ".") < 2
}

// minor places a version that has a number among the 1.x releases.
func (v version) minor() int {
	switch v.number.Major() {
	case 0:
		return 0
	case 1:
		return int(min(v.number.Minor(), math.MaxInt32))
	default:
		return math.MaxInt32
	}
}

// since and before are both false of a version that is not known.
func (v version) since(minor int) bool  { return v.wellFormed && v.minor() >= minor }
func (v version) before(minor int) bool { return v.wellFormed && v.minor() < minor }

// compare orders two versions. A partial other stands for its whole range, so 1.35.2
// is neither below nor above 1.35.
func (v version) compare(other version) (order int, ok bool) {
	if v.number == nil {
		return 0, false
	}
	if other.number != nil && !other.isPartial() {
		return v.number.Compare(other.number), true
	}
	below, errBelow := semver.NewConstraint("< " + other.digits)
	above, errAbove := semver.NewConstraint("> " + other.digits)
	switch {
	case cmp.Or(errBelow, errAbove) != nil:
		return 0, false
	case below.Check(v.number):
		return -1, true
	case above.Check(v.number):
		return 1, true
	default:
		return 0, true
	}
}

// isMinorsAhead says that v is at least so many minor versions past other.
func (v version) isMinorsAhead(other version, minors uint64) bool {
	if v.number == nil || other.number == nil {
		return false
	}
	return !v.number.LessThan(semver.New(other.number.Major(), other.number.Minor()+minors, 0, "", ""))
}

// equals tells a pre-release from its release, unlike compare.
func (v version) equals(other version) bool {
	a, errA := semver.NewVersion(v.text)
	b, errB := semver.NewVersion(other.text)
	return v.text == other.text || (cmp.Or(errA, errB) == nil && a.Equal(b))
}

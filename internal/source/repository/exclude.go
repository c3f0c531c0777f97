package repository

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"
)

// Exclusion says which paths to leave out. The zero value leaves out none.
type Exclusion struct {
	globs []string
	// twins are folders whose exclusions hold for the same paths below any other.
	twins []string
}

// NewExclusion takes globs, in which ** crosses folders.
func NewExclusion(globs []string) (Exclusion, error) {
	var e Exclusion
	for _, glob := range globs {
		cleaned := path.Clean(filepath.ToSlash(glob))
		if glob == "" || !doublestar.ValidatePattern(cleaned) {
			return e, fmt.Errorf("%q is not a glob such as **/vendor/**", glob)
		}
		e.globs = append(e.globs, cleaned)
	}
	return e, nil
}

// AlsoAsBelow is for another state of the same folders.
func (e Exclusion) AlsoAsBelow(folders []string) Exclusion {
	e.twins = folders
	return e
}

// matches tries a path as seen from the working folder, and from the root that led to it.
func (e Exclusion) matches(root, name string) bool {
	if len(e.globs) == 0 {
		return false
	}
	names := []string{name}
	below, err := filepath.Rel(root, name)
	if err != nil || below == "." {
		below = ""
	} else {
		for _, twin := range e.twins {
			names = append(names, filepath.Join(twin, below))
		}
	}
	return slices.ContainsFunc(e.globs, func(glob string) bool {
		return below != "" && covers(glob, below) || slices.ContainsFunc(names, func(name string) bool { return coversPath(glob, name) })
	})
}

// coversPath holds however the glob's folder and the path are written.
func coversPath(glob, name string) bool {
	base, rest := doublestar.SplitPattern(glob)
	base, errBase := filepath.Abs(filepath.FromSlash(base))
	name, errName := filepath.Abs(name)
	below, err := filepath.Rel(base, name)
	return errBase == nil && errName == nil && err == nil && below != "." && filepath.IsLocal(below) && covers(rest, below)
}

// covers says whether a glob matches a relative path, or a folder above it.
func covers(glob, name string) bool {
	name = filepath.ToSlash(name)
	return doublestar.MatchUnvalidated(glob, name) || doublestar.MatchUnvalidated(glob+"/**", name)
}

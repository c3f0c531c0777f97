// Package templates holds fieldgate's ConstraintTemplates.
package templates

import (
	"embed"
	"io/fs"
)

// FS has one generated NAME.yaml for each validator.
//
//go:embed *.yaml
var FS embed.FS

//go:embed src
var sources embed.FS

// Sources has the Rego that templates are made from. Its layout may change in any release.
func Sources() fs.FS {
	// Only a malformed name is an error.
	folder, _ := fs.Sub(sources, "src")
	return folder
}

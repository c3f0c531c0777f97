// Package templates holds fieldgate's ConstraintTemplates.
package templates

import "embed"

// FS has one generated NAME.yaml for each validator.
//
//go:embed *.yaml
var FS embed.FS

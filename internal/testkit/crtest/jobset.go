package crtest

import (
	_ "embed"
	"fmt"
)

// JobSetCRD defines a kind that holds Pod templates.
//
//go:embed jobset.yaml
var JobSetCRD string

// JobSetPod is the path of the template in the result of JobSet.
const JobSetPod = "spec.replicatedJobs[0].template.spec.template"

// JobSet returns, in YAML, a JobSet with one Pod template, which must be in flow style.
func JobSet(template string) string {
	return fmt.Sprintf(`apiVersion: e2e.fieldgate.dev/v1
kind: JobSet
metadata: {name: training}
spec: {replicatedJobs: [{name: workers, template: {spec: {template: %s}}}]}
`, template)
}

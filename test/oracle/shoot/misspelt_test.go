package shoot

import (
	"regexp"
	"slices"
	"strings"

	"github.com/gardener/gardener/pkg/apis/utils/timewindow"
	gatevalidation "github.com/gardener/gardener/pkg/utils/validation/features"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
	"github.com/fieldgate/fieldgate/test/oracle/internal/compare"
)

// Upstream's paths that the object does not have. The first table respells them; in
// the second, the real place depends on the object.
var misspelt = []compare.Misspelling{
	{Upstream: `\.(cluster|verticalPod)AutoScaler$`, Real: ".${1}Autoscaler", Reason: "the fields have a small s"},
	{Upstream: `\.(ignore|startup|status)Taints\.(Ignore|Startup|Status)Taints$`, Real: ".${1}Taints", Reason: "the name is repeated"},
	{Upstream: `\.podPIDsLimit$`, Real: ".podPidsLimit", Reason: "the Go name is used"},
	{Upstream: `\.(image|node)fs(Available|InodesFree)$`, Real: ".${1}FS${2}", Reason: "the fields have FS in capitals"},
	{Upstream: `(workers\[\d+\])\.autoscaler\.`, Real: "${1}.clusterAutoscaler.", Reason: "the name is shortened"},
	{Upstream: `\.machineControllerManagerSettings\.`, Real: ".machineControllerManager.", Reason: "the Go name is used"},
	{Upstream: `\.cri\.containerruntimes\[`, Real: ".cri.containerRuntimes[", Reason: "the field has a capital R"},
	{Upstream: `\.exposure\.type$`, Real: ".exposure.extension.type", Reason: "a level is left out"},
	{Upstream: `\.start/end$`, Real: ".start", Reason: "two fields are named at once"},
}

var misplaced = []struct {
	reason   string
	upstream *regexp.Regexp
	// real returns the true paths, or nil to keep upstream's. Paths are those of a Shoot.
	real func(object map[string]any, err *field.Error, match []string) []string
}{
	{
		"a pool without kubelet settings uses the shared ones",
		regexp.MustCompile(`^(spec\.provider\.workers\[\d+\]\.kubernetes\.kubelet)(\.(?s:.*))$`),
		func(object map[string]any, _ *field.Error, match []string) []string {
			return when(valueAt(object, match[1]) == nil, "spec.kubernetes.kubelet"+match[2])
		},
	},
	{
		"the server made credentialsRef from secretName",
		regexp.MustCompile(`^(spec\.dns\.providers\[\d+\])\.credentialsRef`),
		func(object map[string]any, err *field.Error, match []string) []string {
			isMissing := err.Type == field.ErrorTypeRequired && err.Field == match[0]
			return when(valueAt(object, match[0]) == nil && !isMissing, match[1]+".secretName")
		},
	},
	{
		"the server made the name from generateName",
		regexp.MustCompile(`^metadata\.name$`),
		func(object map[string]any, err *field.Error, _ []string) []string {
			return when(err.Type == field.ErrorTypeInvalid && textAt(object, "metadata.name") == "" && textAt(object, "metadata.generateName") != "", "metadata.generateName")
		},
	},
	{
		"the window's two ends are named at once",
		regexp.MustCompile(`^(spec\.maintenance\.timeWindow\.)begin/end$`),
		func(object map[string]any, _ *field.Error, match []string) []string {
			return slices.DeleteFunc([]string{match[1] + "begin", match[1] + "end"}, func(path string) bool {
				_, err := timewindow.ParseMaintenanceTime(textAt(object, path))
				return err == nil
			})
		},
	},
	{
		"a withdrawn maintenance operation is reported at the other annotation",
		regexp.MustCompile(`^metadata\.annotations\[gardener\.cloud/operation\]$`),
		func(object map[string]any, err *field.Error, match []string) []string {
			if !strings.Contains(err.Detail, ">= 1.34") {
				return nil
			}
			operation := strings.Split(err.Detail, "'")[1]
			return slices.DeleteFunc([]string{match[0], "metadata.annotations[maintenance.gardener.cloud/operation]"}, func(path string) bool {
				return !strings.Contains(textAt(object, path), operation)
			})
		},
	},
	{
		"a malformed version is reported as an internal error of the admission plugins",
		regexp.MustCompile(`^spec\.kubernetes\.kubeAPIServer\.admissionPlugins$`),
		func(_ map[string]any, err *field.Error, _ []string) []string {
			if err.Type != field.ErrorTypeInternal {
				return nil
			}
			err.Type = field.ErrorTypeInvalid
			return []string{"spec.kubernetes.version"}
		},
	},
	{
		"of several unknown gates of the vertical pod autoscaler, one is named at random",
		regexp.MustCompile(`^(spec\.kubernetes\.verticalPodAutoscaler\.featureGates)\.`),
		func(object map[string]any, _ *field.Error, match []string) (paths []string) {
			gates, _ := valueAt(object, match[1]).(map[string]any)
			for name := range gates {
				for _, err := range gatevalidation.ValidateVpaFeatureGates(map[string]bool{name: true}, field.NewPath(match[1])) {
					paths = append(paths, err.Field)
				}
			}
			return paths
		},
	},
}

const (
	templatePrefix = "spec.shootTemplate."
	prefixLeftOff  = "in a template, the namespace and the node mask are named as in a Shoot"
)

// relocate applies the second table, and calls use with the reason of each row that changes something.
func relocate(m mutant, errs field.ErrorList, use func(reason string)) field.ErrorList {
	var placed field.ErrorList
	for _, original := range errs {
		err, prefix := *original, ""
		if rest, found := strings.CutPrefix(err.Field, templatePrefix); found {
			err.Field, prefix = rest, templatePrefix
		} else if m.inTemplate && (err.Field == "metadata.namespace" || err.Field == "spec.kubernetes.kubeControllerManager.nodeCIDRMaskSize") {
			use(prefixLeftOff)
			prefix = templatePrefix
		}
		paths := []string{err.Field}
		for _, row := range misplaced {
			if match := row.upstream.FindStringSubmatch(err.Field); match != nil {
				if moved := row.real(m.object, &err, match); len(moved) > 0 && !slices.Equal(moved, paths) {
					use(row.reason)
					paths = moved
				}
			}
		}
		for _, path := range paths {
			placed = append(placed, &field.Error{Type: err.Type, Field: prefix + path, Detail: err.Detail})
		}
	}
	return placed
}

func when(condition bool, path string) []string {
	if condition {
		return []string{path}
	}
	return nil
}

func valueAt(object map[string]any, path string) any {
	if at := fieldpath.Resolve(object, path); at.Missing == "" {
		return at.Value
	}
	return nil
}

func textAt(object map[string]any, path string) string {
	text, _ := valueAt(object, path).(string)
	return text
}

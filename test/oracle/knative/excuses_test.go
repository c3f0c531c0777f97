package knative

import (
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

// typeOf gives a type to the errors that Knative makes with a constructor for one. Its
// other errors are only text, and have none.
func typeOf(message string) field.ErrorType {
	for pattern, kind := range messageTypes {
		if pattern.MatchString(message) {
			return kind
		}
	}
	return ""
}

var messageTypes = map[*regexp.Regexp]field.ErrorType{
	re(`^(missing field\(s\)|expected exactly one, got neither)$`):       field.ErrorTypeRequired,
	re(`^(must not set the field\(s\)|expected exactly one, got both)$`): field.ErrorTypeForbidden,
	re(`^(invalid value: |invalid key name |expected \S+ <= )`):          field.ErrorTypeInvalid,
}

// A refinement lets some rules give another type than upstream's.
type refinement struct {
	reason         string
	upstream, ours field.ErrorType
	rules          string
}

var refinements = []refinement{
	{"Knative has no type for a value outside a fixed set", field.ErrorTypeInvalid, field.ErrorTypeNotSupported,
		"autoscaling-class autoscaling-metric termination-message port empty-dir image-volume autoscaler-protocol"},
	{"Knative has no type for a repeat", field.ErrorTypeInvalid, field.ErrorTypeDuplicate, "mount-path"},
	{"Knative calls invalid what is well-formed and not allowed", field.ErrorTypeInvalid, field.ErrorTypeForbidden,
		"reserved-port autoscaling-place networking-annotation revision-name authors"},
	{"Knative calls a probe's missing port invalid", field.ErrorTypeInvalid, field.ErrorTypeRequired, "probe-port"},
	{"Knative calls a label missing that is there without its owner", field.ErrorTypeRequired, field.ErrorTypeInvalid, "owner-label"},
}

// rows names each rule of a refinement, so that none can go unused.
func (r refinement) rows() (rows []string) {
	for rule := range strings.FieldsSeq(r.rules) {
		rows = append(rows, r.row("knative/"+rule))
	}
	return rows
}

func (r refinement) row(rule string) string {
	return rule + ": " + r.reason
}

// agree says whether a finding is upstream's error.
func (c *comparison) agree(f validators.Finding, r refusal) bool {
	if f.Field != r.path {
		return false
	}
	for _, row := range refinements {
		if row.upstream == r.kind && row.ours == f.Type && slices.Contains(row.rows(), row.row(f.Rule)) {
			c.excuse(row.row(f.Rule))
			return true
		}
	}
	return r.kind == "" || r.kind == f.Type
}

// An omission is a finding that one side leaves out because of an error elsewhere.
type omission struct {
	reason string
	// message and path are regular expressions that pick upstream's error, once it is relocated.
	message string
	path    *regexp.Regexp
	// field is a regular expression for the finding's, in which $1 is the first group of path.
	field string
	rules string
}

// earlyStops are the errors after which upstream looks no further or forgets what it
// found. fieldgate goes on, so that waiving one rule never hides another.
var earlyStops = []omission{
	{"after a bad generateName, the name goes unread", "label prefix", re(`^(.*)generateName$`), `$1name`, "name revision-name"},
	{"after a volume's bad name, the errors about its flags are dropped", "", re(`^(.*volumes\[\d+\])\.name$`),
		`$1\.(emptyDir|hostPath|csi|ephemeral|image|persistentVolumeClaim(\.readOnly)?)`, "feature-flag"},
	{"only a container's first port is read", "more than one container port", re(`^(.*\.ports\[[1-9]\d*\])$`), `$1\.\w+`, "port reserved-port unsupported-field"},
	{"a sidecar's refused probe goes unread", "must not set", re(`^(.*Probe)$`), `$1(\..*)?`, "probe-handler probe-port readiness-timing unsupported-field"},
	{"an init container's probe goes unread", "not allowed in an init container", re(`^(.*Probe)$`), `$1(\..*)?`, "probe-handler unsupported-field"},
	{"once a target's configurationName is refused, its names go unread", "must not set|got both", re(`^(.*)\.configurationName$`),
		`$1\.(revision|configuration)Name`, "traffic-target"},
}

// repeats are errors of upstream that only follow from a finding, and have none of their own.
var repeats = []omission{
	{"a mount of a volume that does not exist is also told to be read-only", "should be readOnly", re(`^(.*)\.readOnly$`), `$1\.name`, "mount-volume"},
}

// explains says whether a row of the table links an error of upstream with a finding.
func (c *comparison) explains(table []omission, r refusal, f validators.Finding) bool {
	for _, row := range table {
		match := row.path.FindStringSubmatch(r.path)
		if match == nil || !re(row.message).MatchString(r.message) || !slices.Contains(strings.Fields(row.rules), strings.TrimPrefix(f.Rule, "knative/")) {
			continue
		}
		if re("^" + strings.Replace(row.field, "$1", regexp.QuoteMeta(match[1]), 1) + "$").MatchString(f.Field) {
			c.excuse(row.reason)
			return true
		}
	}
	return false
}

func allExcuses() (rows []string) {
	for _, row := range relocations {
		rows = append(rows, row.reason)
	}
	for _, row := range refinements {
		rows = append(rows, row.rows()...)
	}
	for _, row := range slices.Concat(earlyStops, repeats) {
		rows = append(rows, row.reason)
	}
	return rows
}

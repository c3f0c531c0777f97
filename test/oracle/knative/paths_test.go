package knative

import (
	"regexp"
	"strings"
)

// A translation rewrites upstream's path into a pattern for fieldgate's, in which *
// is any text and (a|b) a choice. The rows apply in order.
type translation struct {
	// message, if set, must be in upstream's message.
	message      string
	from, to     string
	reason       string
	fromCompiled *regexp.Regexp
}

var translations = compile([]translation{
	{from: `(containers\[\d+\]\.)+(containers\[\d+\])`, to: "$2",
		reason: "a duplicate name puts its index before all the earlier errors"},
	{from: `\.(httpGet|tcpSocket|exec|grpc)((\.(httpGet|tcpSocket|exec))*)(\.(httpGet|tcpSocket)\.\w+)$`, to: "$5",
		reason: "each further handler puts its name before the earlier errors"},
	{from: `\.gRPC$`, to: ".grpc", reason: "misspelt"},
	{from: `\.envFrom\.((configMapRef|secretRef)\[\d+\]\.)*(configMapRef|secretRef)$`, to: ".envFrom[*].$3",
		reason: "an envFrom entry's index is missing, and later entries add theirs"},
	{from: `\.containers\[\*\]\.ports$`, to: ".containers[*].ports(|[*])", reason: "no container is named"},
	{from: `\.ports\.(\w+)$`, to: ".ports[*].$1", reason: "the port's index is missing"},
	{message: "Port name", from: `\.ports$`, to: ".ports[0].name", reason: "the port's index and field are missing"},
	{from: `(volumes\[\d+\])\.items`, to: "$1.(configMap|secret).items", reason: "the source is missing"},
	{from: `\.projected(\[\d+\])`, to: ".projected.sources$1", reason: "sources is missing"},
	{from: `\.traffic\.tag(\[\d+\])`, to: ".traffic$1.tag", reason: "the index is in the wrong place"},
	{message: "invalid key name", from: `annotations$`, to: "annotations[*]", reason: "the key is only in the message"},
	{from: `(annotations|labels)\.(.+)$`, to: "$1[$2]", reason: "a map key is written as a field"},
	{from: `\[\[(.+)\]\]$`, to: "[$1]", reason: "the key is in brackets after a dot"},
	{message: "min-scale=", from: `/(min|max)-scale\]$`, to: "/$1(-s|S)cale]", reason: "the newer spelling is named whichever is used"},
	{from: `/initial(-s|S)cale.+\]$`, to: "/initial${1}cale]", reason: "a part of the message is in the path"},
	{message: "expected exactly one, got neither", from: `\.\w+$`, to: "", reason: "every member that is not there is named, not their parent"},
	{message: "must not set", from: `(Probe)\.(ProbeHandler|\w+Seconds|\w+Threshold)$`, to: "$1",
		reason: "a sidecar's probe is refused by its Go fields, defaulted ones included"},
	{message: "missing field", from: `(containers\[\d+\])$`, to: "$1.image", reason: "a container with nothing in it lacks only its image"},
	{message: "missing field", from: `^spec$`, to: "spec.*", reason: "an empty spec is named, not what it lacks"},
	{message: "insecure", from: `(\.securityContext)(\.[\w.]+)$`, to: "$1(|$2)", reason: "the parent of the field may be missing too"},
	{message: "insecure", from: `seccompProfile\.type`, to: "seccompProfile(|.type)", reason: "the parent of the field may be missing too"},
	{from: `\.containers\[`, to: ".(containers|initContainers)[", reason: "init containers are reported as containers"},

	{message: "is deprecated", from: `^$`, to: "*/resource(-p|P)ercentage]", reason: "no path"},
	{message: "multi-container is off", from: `^$`, to: "*spec.containers", reason: "no path"},
	{message: "init-containers is off", from: `^$`, to: "*spec.initContainers", reason: "no path"},
	{message: "volume write support", from: `^$`, to: "*.persistentVolumeClaim.readOnly", reason: "no path"},
	{message: "volume claim support", from: `^$`, to: "*.persistentVolumeClaim", reason: "no path"},
	{message: " volume support", from: `^$`, to: "*.volumes[*].(emptyDir|hostPath|csi|ephemeral|image)", reason: "no path"},
	{message: "Mount Propagation support", from: `^$`, to: "*.mountPropagation", reason: "no path"},
})

func compile(rows []translation) []translation {
	for i := range rows {
		rows[i].fromCompiled = regexp.MustCompile(rows[i].from)
	}
	return rows
}

// earlyStops are the errors after which upstream looks no further or forgets what it
// found. fieldgate goes on, so that waiving one rule never hides another. Each row
// gives, for upstream's translated path, the findings that it may have left out.
var earlyStops = compile([]translation{
	{message: "multi-container is off", from: `^.*$`, to: "*.containers[*", reason: "the containers go unread"},
	{message: "init-containers is off", from: `^.*$`, to: "*.initContainers[*", reason: "the init containers go unread"},
	{message: "Immutable fields", from: `^spec$`, to: "metadata.*", reason: "errors in the metadata are dropped"},
	{message: "label prefix", from: `generateName$`, to: "name", reason: "the name goes unread"},
	{from: `(volumes\[\d+\])\.name$`, to: "$1.(emptyDir|hostPath|csi|ephemeral|image|persistentVolumeClaim|persistentVolumeClaim.readOnly)",
		reason: "errors about flags are dropped"},
	{message: "more than one container port", from: `^.*$`, to: "*.containers[*].ports[*].*", reason: "only a container's first port is read"},
	{message: "must not set", from: `Probe$`, to: "Probe.*", reason: "a refused probe goes unread"},
	{message: "not allowed in an init container", from: `Probe$`, to: "Probe.*", reason: "a refused probe goes unread"},
})

// sideEffects are errors of upstream that only repeat another one, and have no finding.
var sideEffects = compile([]translation{
	{message: "should be readOnly", from: `readOnly$`, to: "name", reason: "a mount of a volume that does not exist is also told to be read-only"},
})

func (row translation) apply(message, path string) (string, bool) {
	if !strings.Contains(message, row.message) || !row.fromCompiled.MatchString(path) {
		return path, false
	}
	return row.fromCompiled.ReplaceAllString(path, row.to), true
}

// matcher applies the tables, and remembers which rows it needed.
type matcher struct {
	used     map[*translation]bool
	patterns map[string]*regexp.Regexp
}

func newMatcher() *matcher {
	return &matcher{used: map[*translation]bool{}, patterns: map[string]*regexp.Regexp{}}
}

func (m *matcher) translate(message, path string) string {
	for i := range translations {
		var applied bool
		if path, applied = translations[i].apply(message, path); applied {
			m.used[&translations[i]] = true
		}
	}
	return path
}

// explains says whether a row of the table leads from an error of upstream to the field.
func (m *matcher) explains(table []translation, message, pattern, field string) bool {
	for i := range table {
		if related, applied := table[i].apply(message, pattern); applied && m.matches(related, field) {
			m.used[&table[i]] = true
			return true
		}
	}
	return false
}

var patternSyntax = strings.NewReplacer(`\*`, ".*", `\(`, "(", `\)`, ")", `\|`, "|")

func (m *matcher) matches(pattern, field string) bool {
	if m.patterns[pattern] == nil {
		m.patterns[pattern] = regexp.MustCompile("^" + patternSyntax.Replace(regexp.QuoteMeta(pattern)) + "$")
	}
	return m.patterns[pattern].MatchString(field)
}

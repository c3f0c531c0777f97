package knative

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// A relocation turns a path of upstream's that is missing or not real into the exact ones.
type relocation struct {
	reason string
	// message, if set, must be in upstream's message.
	message string
	path    *regexp.Regexp
	real    func(s site) []string
}

// site is an error that a row matches, in the object as Knative validated it.
type site struct {
	refusal
	write
	row *relocation
	// match has the groups of the row's path.
	match []string
	pod   *corev1.PodSpec
	podAt string
}

var re = regexp.MustCompile

const (
	neither     = "expected exactly one, got neither"
	inContainer = `^(.*\.(?:containers|initContainers)\[\d+\])`
)

// The rows apply in order.
var relocations = []relocation{
	{"a duplicate name puts its index before all the earlier errors", "", re(`(containers\[\d+\]\.)+(containers\[\d+\])`), to("$2")},
	{"init containers are reported as containers", "", re(`^(.*\.)(?:containers|initContainers)\[(\d+)\](.*)$`), unpadded},
	{
		"each further handler puts its name before the earlier errors", "",
		re(`(\.(httpGet|tcpSocket|exec|grpc))+(\.(httpGet|tcpSocket)\.\w+)$`), to("$3"),
	},
	{"grpc is misspelt", "", re(`\.gRPC$`), to(".grpc")},
	{"an envFrom entry's index is missing, and later entries add theirs", "expected exactly one", re(inContainer + `\.envFrom\..*?(\w+Ref)$`), envFromEntries},
	{"no container is named as the one with a second port", "more than one container port", re(`\.containers\[\*\]\.ports$`), furtherPorts},
	{"no container is named as the one to have the port", "", re(`\.containers\[\*\]\.ports$`), to(".containers[0].ports")},
	{"a port's index is missing", "", re(inContainer + `\.ports\.(\w+)$`), portsAtFault},
	{"a port's index and field are missing", "Port name", re(`\.ports$`), to(".ports[0].name")},
	{"the source of a volume's item is missing", "", re(`^(.*volumes\[(\d+)\])\.items\[(\d+)\]\.(\w+)$`), sourcesOfItem},
	{"sources is missing", "", re(`\.projected(\[\d+\])`), to(".projected.sources$1")},
	{"a tag's index is in the wrong place", "", re(`\.traffic\.tag(\[\d+\])`), to(".traffic$1.tag")},
	{"the name was generated", "", re(`^metadata\.name$`), func(s site) []string {
		if s.nameGenerated {
			return []string{"metadata.generateName"}
		}
		return []string{s.path}
	}},

	{"an annotation's key is only in the message", "invalid key name", re(`metadata\.annotations$`), func(s site) []string {
		key, _ := strconv.Unquote(strings.TrimPrefix(s.message, "invalid key name "))
		return []string{s.path + "[" + key + "]"}
	}},
	{"a map key is written as a field", "", re(`(metadata\.(?:annotations|labels))\.(.+)$`), to("$1[$2]")},
	{"a map key is in brackets after a dot", "", re(`\[\[(.+)\]\]$`), to("[$1]")},
	{"a part of the message is in the path", "", re(`/initial(-s|S)cale.+\]$`), to("/initial${1}cale]")},
	{"the newer spelling is named whichever is used", "min-scale=", re(`^(.*)\[(.*/(?:min|max))-scale\]$`), func(s site) []string {
		return s.annotation(s.match[1], s.match[2]+"-scale", s.match[2]+"Scale")
	}},

	{"every member of a union that is not there is named, not their parent", neither, re(`\.\w+$`), to("")},
	{"a sidecar's probe is refused by its Go fields, defaulted ones included", "must not set", re(`Probe\.(ProbeHandler|\w+Seconds|\w+Threshold)$`), to("Probe")},
	{"a container with nothing in it lacks only its image", "missing field", re(inContainer + `$`), to("$1.image")},
	{"a container gets one warning for all its permissive defaults", "insecure", re(`(\.securityContext)\.[\w.]+$`), to("$1")},

	{"the deprecated annotation has no path", "is deprecated", re(`^$`), func(s site) []string {
		return s.annotation("spec.template.metadata.annotations", "queue.sidecar."+serving+"resource-percentage", "queue.sidecar."+serving+"resourcePercentage")
	}},
	{"sidecars have no path", "multi-container is off", re(`^$`), func(s site) []string { return []string{s.podAt + ".containers"} }},
	{"init containers have no path", "init-containers is off", re(`^$`), func(s site) []string { return []string{s.podAt + ".initContainers"} }},
	{"a mount's propagation has no path", "Mount Propagation support is disabled", re(`^$`), propagatingMounts},
	{"a volume's flag has no path", " support is disabled", re(`^$`), flaggedVolumes},
}

func (c *comparison) relocate(w write, r refusal) []refusal {
	paths := []string{r.path}
	pod, podAt := podOf(w.object)
	for i := range relocations {
		row := &relocations[i]
		var next []string
		for _, path := range paths {
			s := site{refusal{path, r.kind, r.message}, w, row, row.path.FindStringSubmatch(path), pod, podAt}
			if s.match == nil || !strings.Contains(r.message, row.message) {
				next = append(next, path)
			} else {
				next = append(next, row.real(s)...)
			}
		}
		if len(next) == 0 {
			// An error that cannot be placed stays, as a difference.
			return []refusal{r}
		} else if !slices.Equal(next, paths) {
			c.excuse(row.reason)
		}
		paths = next
	}
	placed := make([]refusal, len(paths))
	for i, path := range paths {
		placed[i] = refusal{path, r.kind, r.message}
	}
	return placed
}

func to(replacement string) func(site) []string {
	return func(s site) []string { return []string{s.row.path.ReplaceAllString(s.path, replacement)} }
}

func when(condition bool, format string, args ...any) []string {
	if !condition {
		return nil
	}
	return []string{fmt.Sprintf(format, args...)}
}

func number(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}

func unpadded(s site) []string {
	if index := number(s.match[2]) - len(s.pod.Containers); index >= 0 {
		return []string{fmt.Sprintf("%sinitContainers[%d]%s", s.match[1], index, s.match[3])}
	}
	return []string{s.path}
}

// containers has the Pod's containers by their paths.
func (s site) containers() map[string]corev1.Container {
	all := map[string]corev1.Container{}
	for list, containers := range map[string][]corev1.Container{"containers": s.pod.Containers, "initContainers": s.pod.InitContainers} {
		for i, container := range containers {
			all[fmt.Sprintf("%s.%s[%d]", s.podAt, list, i)] = container
		}
	}
	return all
}

// annotation returns the first spelling that is there.
func (s site) annotation(at string, spellings ...string) []string {
	for _, key := range spellings {
		if _, has := scalingAnnotationsOf(s.object)[key]; has {
			return []string{at + "[" + key + "]"}
		}
	}
	return nil
}

func envFromEntries(s site) (paths []string) {
	for i, entry := range s.containers()[s.match[1]].EnvFrom {
		wanted := s.message != neither
		atFault := (entry.ConfigMapRef != nil) == wanted && (entry.SecretRef != nil) == wanted
		paths = append(paths, when(atFault, "%s.envFrom[%d].%s", s.match[1], i, s.match[2])...)
	}
	return paths
}

func furtherPorts(s site) (paths []string) {
	for i, container := range s.pod.Containers {
		for j := range container.Ports {
			paths = append(paths, fmt.Sprintf("%s.containers[%d].ports[%d]", s.podAt, i, j))
		}
	}
	return paths[1:]
}

// portsAtFault relies on Knative reading every port of an init container, and the first of any other.
func portsAtFault(s site) (paths []string) {
	if !strings.Contains(s.path, ".initContainers[") {
		return []string{s.match[1] + ".ports[0]." + s.match[2]}
	}
	for i, port := range s.containers()[s.match[1]].Ports {
		atFault := map[string]bool{
			"hostPort": port.HostPort != 0,
			"hostIP":   port.HostIP != "",
			"containerPort": strings.Contains(s.message, fmt.Sprintf("<= %d <=", port.ContainerPort)) ||
				strings.Contains(s.message, fmt.Sprintf(": %d is a reserved", port.ContainerPort)),
		}
		paths = append(paths, when(atFault[s.match[2]], "%s.ports[%d].%s", s.match[1], i, s.match[2])...)
	}
	return paths
}

func sourcesOfItem(s site) (paths []string) {
	volume, index, name := s.pod.Volumes[number(s.match[2])], number(s.match[3]), s.match[4]
	look := func(source string, items []corev1.KeyToPath) {
		if index < len(items) {
			item := items[index]
			atFault := map[string]bool{"key": item.Key == "", "path": item.Path == "", "user": item.User != nil}
			paths = append(paths, when(atFault[name], "%s.%s.items[%d].%s", s.match[1], source, index, name)...)
		}
	}
	if volume.ConfigMap != nil {
		look("configMap", volume.ConfigMap.Items)
	}
	if volume.Secret != nil {
		look("secret", volume.Secret.Items)
	}
	return paths
}

func propagatingMounts(s site) (paths []string) {
	for at, container := range s.containers() {
		for i, mount := range container.VolumeMounts {
			named := strings.HasSuffix(s.message, "volume mount "+mount.Name+" with mount propagation")
			paths = append(paths, when(named && mount.MountPropagation != nil, "%s.volumeMounts[%d].mountPropagation", at, i)...)
		}
	}
	return paths
}

func flaggedVolumes(s site) (paths []string) {
	for i, v := range s.pod.Volumes {
		found := func(isSet bool, ending, field string) {
			paths = append(paths, when(isSet && strings.HasSuffix(s.message, "but found "+ending), "%s.volumes[%d].%s", s.podAt, i, field)...)
		}
		found(v.EmptyDir != nil, "EmptyDir volume "+v.Name, "emptyDir")
		found(v.HostPath != nil, "HostPath volume "+v.Name, "hostPath")
		found(v.CSI != nil, "CSI volume "+v.Name, "csi")
		found(v.Ephemeral != nil, "Ephemeral volume "+v.Name, "ephemeral")
		found(v.Image != nil, "Image volume "+v.Name, "image")
		if claim := v.PersistentVolumeClaim; claim != nil {
			found(true, "persistent volume claim "+claim.ClaimName, "persistentVolumeClaim")
			found(!claim.ReadOnly, "persistent volume claim "+claim.ClaimName+" that is not read-only", "persistentVolumeClaim.readOnly")
		}
	}
	return paths
}

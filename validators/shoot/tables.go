package shoot

import (
	"embed"
	"fmt"
	"strconv"
	"strings"
)

// The tables hold Gardener's facts by Kubernetes version. The oracle's TestTables writes them.
//
//go:embed tables/*.txt
var tableFiles embed.FS

type tables struct {
	featureGates, admissionPlugins, apis table
	// newest is the last minor version that any table mentions.
	newest int
}

type table struct {
	entries map[string]entry
	names   []string
}

// entry is a feature gate, admission plugin or API. Its versions are minors, 0 for none.
type entry struct {
	added, removed int
	// locked is the version from which a gate can only be lockedTo.
	locked   int
	lockedTo bool

	required, requiredByWorkerless, takesConfig, takesKubeconfig bool
}

func readTables() *tables {
	t := &tables{}
	t.featureGates, t.admissionPlugins, t.apis = t.read("feature-gates.txt"), t.read("admission-plugins.txt"), t.read("apis.txt")
	return t
}

// read panics on a fault, since the tables are part of the program.
func (t *tables) read(file string) table {
	text, err := tableFiles.ReadFile("tables/" + file)
	if err != nil {
		panic(err)
	}
	read := table{entries: map[string]entry{}}
	for line := range strings.Lines(string(text)) {
		words := strings.Fields(line)
		if len(words) == 0 || words[0] == "#" {
			continue
		}
		e, err := parseEntry(words[1:])
		if err != nil {
			panic(fmt.Sprintf("%s: %s: %v", file, words[0], err))
		}
		read.entries[words[0]], read.names = e, append(read.names, words[0])
		t.newest = max(t.newest, e.added, e.removed, e.locked)
	}
	return read
}

func parseEntry(facts []string) (e entry, err error) {
	for _, fact := range facts {
		switch name, minor, _ := strings.Cut(fact, "=1."); name {
		case "added":
			e.added, err = strconv.Atoi(minor)
		case "removed":
			e.removed, err = strconv.Atoi(minor)
		case "locked-on", "locked-off":
			e.lockedTo = name == "locked-on"
			e.locked, err = strconv.Atoi(minor)
		case "required":
			e.required = true
		case "required-by-workerless":
			e.requiredByWorkerless = true
		case "config":
			e.takesConfig = true
		case "kubeconfig":
			e.takesKubeconfig = true
		default:
			err = fmt.Errorf("unknown fact %q", fact)
		}
		if err != nil {
			return e, err
		}
	}
	return e, nil
}

// absence says why the entry does not exist in a version. It is empty if it does, or might.
func (e entry) absence(v version) string {
	switch {
	case v.number == nil:
		return ""
	case v.minor() < e.added:
		return fmt.Sprintf("needs Kubernetes 1.%d, not %s; remove it, or upgrade first", e.added, v.text)
	case e.removed != 0 && v.minor() >= e.removed:
		return fmt.Sprintf("is gone from Kubernetes 1.%d on; remove it", e.removed)
	default:
		return ""
	}
}

// lock says why a gate cannot have a value in a version. It is empty if it can, or might.
func (e entry) lock(v version, enabled bool) string {
	if v.number == nil || e.locked == 0 || v.minor() < e.locked || enabled == e.lockedTo {
		return ""
	}
	return fmt.Sprintf("can only be %t from Kubernetes 1.%d on; remove it", e.lockedTo, e.locked)
}

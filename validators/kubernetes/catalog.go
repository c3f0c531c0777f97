package kubernetes

import (
	_ "embed"
	"iter"
	"reflect"
	"strconv"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

var (
	//go:embed tables/retired.txt
	retiredTable string
	//go:embed tables/other-kinds.txt
	otherKindsTable string
)

// api is one version of a built-in kind.
type api struct {
	schema.GroupVersionKind
	// These are minor versions of Kubernetes. Zero means never, or for introduced, always.
	introduced, deprecated, removed int
	// movedTo is the group that has the kind now, if that is another.
	movedTo string
	// scheme has the Go type of typed. It is nil if Kubernetes no longer has one.
	scheme *runtime.Scheme
	typed  schema.GroupVersionKind
}

func (a *api) isServedIn(minor int) bool {
	return a.introduced <= minor && (a.removed == 0 || minor < a.removed)
}

// catalog has the groups whose kinds are all known. A kind has its versions if it is built in.
type catalog map[string]map[string]map[string]*api

var knownKinds = sync.OnceValue(func() catalog {
	known := catalog{}
	for _, scheme := range schemes() {
		for kind, t := range scheme.AllKnownTypes() {
			if kind.Version != runtime.APIVersionInternal {
				known.versionsOf(kind.GroupKind())[kind.Version] = fromType(scheme, kind, t)
			}
		}
	}
	for row := range rows(retiredTable) {
		known.addRetired(row)
	}
	for row := range rows(otherKindsTable) {
		for _, kind := range row[1:] {
			known.versionsOf(schema.GroupKind{Group: row[0], Kind: kind})
		}
	}
	// Files that configure kubectl and kube-apiserver are in the core group too.
	for _, kind := range []string{"Config", "EncryptionConfig"} {
		known.versionsOf(schema.GroupKind{Kind: kind})
	}
	return known
})

// versionsOf adds the kind if it is new.
func (known catalog) versionsOf(kind schema.GroupKind) map[string]*api {
	if known[kind.Group] == nil {
		known[kind.Group] = map[string]map[string]*api{}
	}
	if known[kind.Group][kind.Kind] == nil {
		known[kind.Group][kind.Kind] = map[string]*api{}
	}
	return known[kind.Group][kind.Kind]
}

func (known catalog) find(kind schema.GroupVersionKind) *api {
	return known[kind.Group][kind.Kind][kind.Version]
}

func fromType(scheme *runtime.Scheme, kind schema.GroupVersionKind, t reflect.Type) *api {
	a := &api{GroupVersionKind: kind, scheme: scheme, typed: kind}
	object := reflect.Zero(reflect.PointerTo(t)).Interface()
	if dated, is := object.(interface{ APILifecycleIntroduced() (int, int) }); is {
		_, a.introduced = dated.APILifecycleIntroduced()
	}
	if dated, is := object.(interface{ APILifecycleDeprecated() (int, int) }); is {
		_, a.deprecated = dated.APILifecycleDeprecated()
	}
	if dated, is := object.(interface{ APILifecycleRemoved() (int, int) }); is {
		_, a.removed = dated.APILifecycleRemoved()
	}
	if replaced, is := object.(hasReplacement); is && replaced.APILifecycleReplacement().Group != kind.Group {
		a.movedTo = replaced.APILifecycleReplacement().Group
	}
	return a
}

type hasReplacement interface {
	APILifecycleReplacement() schema.GroupVersionKind
}

func (known catalog) addRetired(row []string) {
	kind := schema.FromAPIVersionAndKind(row[0], row[1])
	versions := known.versionsOf(kind.GroupKind())
	if versions[kind.Version] == nil {
		versions[kind.Version] = &api{GroupVersionKind: kind}
	}
	a := versions[kind.Version]
	for i, minor := range []*int{&a.introduced, &a.deprecated, &a.removed} {
		// A test reads the table.
		*minor, _ = strconv.Atoi(row[2+i])
	}
	if like := versions[row[len(row)-1]]; like != nil {
		a.scheme, a.typed = like.scheme, like.typed
	}
}

func rows(table string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		for line := range strings.Lines(table) {
			if !strings.HasPrefix(line, "#") && !yield(strings.Fields(line)) {
				return
			}
		}
	}
}

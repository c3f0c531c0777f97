// Package kubernetes judges built-in kinds with kube-apiserver's own code: its defaults,
// its hand-written and declarative validation, and its warnings.
package kubernetes

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/apiserver"
)

//go:embed sample.yaml
var sample string

// Options say where the objects come from. The zero value works.
type Options struct {
	// Audit is for what a cluster stores, which its server has judged before. The validator
	// then answers only the reviews that name it, and does not claim Secrets.
	Audit bool
	// DefinedKinds returns the kinds that the given CRDs define in a group, so that a
	// misspelling of one is not skipped. It may be nil.
	DefinedKinds func(group string) []string
}

type validator struct{ Options }

// New returns the validator. Its first review allows privileged containers in
// k8s.io/kubernetes, which holds for the whole process.
func New(options Options) validators.Validator { return validator{options} }

var (
	deploymentKind = schema.GroupKind{Group: "apps", Kind: "Deployment"}
	secretKind     = schema.GroupKind{Kind: "Secret"}
)

func (validator) Describe() validators.Description {
	return validators.Description{
		Name:    "kubernetes",
		Summary: fmt.Sprintf("Built-in kinds, as kube-apiserver 1.%d judges them.", libraryMinor),
		Kinds:   declaredKinds(),
		TypedParameters: validators.Parameters{{
			Name: "clusterVersion",
			Type: validators.TextParameter,
			Summary: fmt.Sprintf("The version of Kubernetes that decides which API versions are served or deprecated. "+
				"The default is 1.%d, whose rules apply whatever it is.", libraryMinor),
			// The default is not the user's cluster, so a comparison with it would call a coming removal old.
			Tuning: true,
		}},
		SubResources: []string{"approval", "ephemeralcontainers", "finalize", "resize"},
		Rules:        slices.Concat(faultRules, versionRules, []*validators.Rule{ruleKind, ruleWarning}),
		Sample:       sample,
	}
}

// unconstrained kinds are Secrets, and those that only machines write, in great numbers.
var unconstrained = []string{
	"Secret", "CSINode", "CSIStorageCapacity", "ControllerRevision", "Event", "IPAddress", "Lease", "LeaseCandidate",
	"PodCertificateRequest", "ResourceSlice", "StorageVersion", "VolumeAttachment",
}

func declaredKinds() validators.Kinds {
	var kinds validators.Kinds
	for group, stored := range storedKinds() {
		for kind, strategies := range stored {
			kinds = append(kinds, validators.Kind{
				GroupVersionKind: schema.GroupVersionKind{Group: group, Kind: kind},
				ClusterScoped:    !strategies.main.NamespaceScoped(),
				Unconstrained:    slices.Contains(unconstrained, kind),
			})
		}
	}
	slices.SortFunc(kinds, func(a, b validators.Kind) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Kind, b.Kind))
	})
	first := slices.IndexFunc(kinds, func(kind validators.Kind) bool { return kind.GroupKind() == deploymentKind })
	return slices.Concat(kinds[first:first+1], kinds[:first], kinds[first+1:])
}

func (v validator) Claim(kind schema.GroupVersionKind) validators.Claim {
	_, isStored := storedKinds()[kind.Group][kind.Kind]
	switch {
	// A cluster lists each Event in two groups.
	case v.Audit && isStored && kind.GroupKind() != secretKind && kind.Group != "events.k8s.io":
		return validators.ClaimedOnRequest
	case v.Audit:
		return validators.NotClaimed
	case isStored || isRetired(kind.GroupKind()) || v.isUnknown(kind):
		return validators.Claimed
	default:
		return validators.NotClaimed
	}
}

// isRetired is true of a built-in kind that its group no longer has in any version.
func isRetired(kind schema.GroupKind) bool {
	return len(knownKinds()[kind.Group][kind.Kind]) > 0 && bestVersion(kind, libraryMinor) == nil
}

func (v validator) Validate(ctx context.Context, c *validators.Check) error {
	minor, err := clusterMinor(c)
	if err != nil {
		return err
	}
	submitted := knownKinds().find(c.Kind)
	switch {
	case submitted == nil && knownKinds()[c.Kind.Group][c.Kind.Kind] == nil:
		return v.judgeUnknownKind(c, minor)
	case submitted == nil:
		return judgeUnknownVersion(c, c.Kind.GroupKind(), minor)
	}
	strategies, isStored := storedKinds()[c.Kind.Group][c.Kind.Kind]
	if !isStored {
		strategies, isStored = storedKinds()[submitted.movedTo][c.Kind.Kind]
	}
	if !isStored || submitted.scheme == nil {
		if !submitted.isServedIn(minor) && c.Applies(ruleAPIVersion) {
			submitted.judgeVersion(c.Unwaivable(), minor)
			return nil
		}
		return fmt.Errorf("the rules of Kubernetes 1.%d cannot judge it: %s", libraryMinor, submitted.removal(minor))
	}
	submitted.judgeVersion(c, minor)
	if err := cmp.Or(apiserver.CheckSize(c.Object), apiserver.CheckSize(c.OldObject)); err != nil {
		return err
	}
	apiserver.SetUp()
	r := &review{Check: c, server: server{api: submitted, strategies: strategies, step: c.StopIfLate}}
	return r.judge(ctx)
}

package landscape

import (
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// These keep what Shoots are judged by: no provider configuration, certificate,
// reference to credentials, annotation or member.

func trimProfile(whole *v1beta1.CloudProfile) *v1beta1.CloudProfile {
	kept := &v1beta1.CloudProfile{TypeMeta: whole.TypeMeta, ObjectMeta: metav1.ObjectMeta{Name: whole.Name}, Spec: whole.Spec}
	kept.Spec.CABundle, kept.Spec.ProviderConfig = nil, nil
	trimRuntimes(kept.Spec.MachineImages)
	return kept
}

func trimNamespacedProfile(whole *v1beta1.NamespacedCloudProfile) *v1beta1.NamespacedCloudProfile {
	kept := &v1beta1.NamespacedCloudProfile{
		TypeMeta:   whole.TypeMeta,
		ObjectMeta: metav1.ObjectMeta{Name: whole.Name, Namespace: whole.Namespace, DeletionTimestamp: whole.DeletionTimestamp},
		Spec:       whole.Spec,
	}
	kept.Spec.CABundle, kept.Spec.ProviderConfig = nil, nil
	trimRuntimes(kept.Spec.MachineImages)
	return kept
}

func trimRuntimes(images []v1beta1.MachineImage) {
	for _, image := range images {
		for _, version := range image.Versions {
			for _, cri := range version.CRI {
				for _, runtime := range pointers(cri.ContainerRuntimes) {
					runtime.ProviderConfig = nil
				}
			}
		}
	}
}

func trimSeed(whole *v1beta1.Seed) *v1beta1.Seed {
	spec := whole.Spec
	kept := &v1beta1.Seed{
		TypeMeta:   whole.TypeMeta,
		ObjectMeta: metav1.ObjectMeta{Name: whole.Name, Labels: whole.Labels, DeletionTimestamp: whole.DeletionTimestamp},
		Spec: v1beta1.SeedSpec{
			Provider:           v1beta1.SeedProvider{Type: spec.Provider.Type, Region: spec.Provider.Region, Zones: spec.Provider.Zones},
			Networks:           spec.Networks,
			Taints:             spec.Taints,
			AccessRestrictions: spec.AccessRestrictions,
		},
	}
	if spec.Backup != nil {
		kept.Spec.Backup = &v1beta1.Backup{Provider: spec.Backup.Provider}
	}
	if spec.DNS.Internal != nil {
		kept.Spec.DNS.Internal = &v1beta1.SeedDNSProviderConfig{Domain: spec.DNS.Internal.Domain}
	}
	for _, provider := range spec.DNS.Defaults {
		kept.Spec.DNS.Defaults = append(kept.Spec.DNS.Defaults, v1beta1.SeedDNSProviderConfig{Domain: provider.Domain})
	}
	if whole.Status.Gardener != nil {
		kept.Status.Gardener = &v1beta1.Gardener{Version: whole.Status.Gardener.Version}
	}
	return kept
}

func trimProject(whole *v1beta1.Project) *v1beta1.Project {
	return &v1beta1.Project{
		TypeMeta:   whole.TypeMeta,
		ObjectMeta: metav1.ObjectMeta{Name: whole.Name, DeletionTimestamp: whole.DeletionTimestamp},
		Spec:       v1beta1.ProjectSpec{Namespace: whole.Spec.Namespace, Tolerations: whole.Spec.Tolerations},
	}
}

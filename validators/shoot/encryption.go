package shoot

import (
	"slices"
	"strings"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

const encryptionPath = apiServerPath + ".encryptionConfig"

var (
	encryptionRules = []*validators.Rule{ruleEncryptedResources, ruleEncryptionProvider, ruleEncryptionChange}

	ruleEncryptedResources = &validators.Rule{
		ID:      "shoot/encrypted-resources",
		Summary: "Each resource to encrypt is named once, as RESOURCE or RESOURCE.GROUP, and can be encrypted.",
		Refuses: []validators.Example{
			{Change: encryptionPath + ".resources[1]: secrets", Field: encryptionPath + ".resources[1]"},
			{Change: encryptionPath + `.resources[1]: "*.apps"`, Field: encryptionPath + ".resources[1]"},
		},
		Accepts: []validators.Example{{Change: encryptionPath + ".resources[1]: deployments.apps"}},
	}
	ruleEncryptionProvider = &validators.Rule{
		ID:      "shoot/encryption-provider",
		Summary: "The encryption provider is aescbc, secretbox, or aesgcm with automatic key rotation.",
		Why:     "Gardener turns the rotation on for a new Shoot that does not mention it, so a manifest need not.",
		Refuses: []validators.Example{
			{Change: encryptionPath + ".provider.type: kms", Field: encryptionPath + ".provider.type"},
			{Change: encryptionPath + ".provider.type: aesgcm", Field: encryptionPath + ".provider.type"},
		},
		Accepts: []validators.Example{
			{Before: "spec.maintenance.autoRotation.credentials.etcdEncryptionKey: {rotationPeriod: 168h}", Change: encryptionPath + ".provider.type: aesgcm"},
			{As: validators.AsManifest, Change: encryptionPath + ".provider.type: aesgcm"},
		},
	}
	ruleEncryptionChange = &validators.Rule{
		ID:      "shoot/encryption-change",
		Summary: "The encrypted resources or the provider change one at a time, on a Shoot that is awake and has finished the last change and key rotation.",
		Refuses: []validators.Example{
			{As: validators.AsUpdate, Change: encryptionPath + ".resources: []", Field: encryptionPath + ".resources"},
			{As: validators.AsUpdate, Before: reconciled + "spec.hibernation.enabled: true", Change: encryptionPath + ".provider.type: secretbox", Field: encryptionPath + ".provider.type"},
			{As: validators.AsUpdate, Before: reconciled + "status.credentials.rotation.etcdEncryptionKey.phase: Preparing", Change: encryptionPath + ".provider.type: secretbox", Field: encryptionPath + ".provider.type"},
		},
		Accepts: []validators.Example{{As: validators.AsUpdate, Before: reconciled, Change: encryptionPath + ".resources: []"}},
	}
)

// withoutAPI are stored by the API server and never served.
var withoutAPI = []string{"apiserveripinfo", "serviceipallocations", "servicenodeportallocations"}

func (c *check) encryption(at *field.Path, config *v1beta1.EncryptionConfig) {
	if config == nil {
		return
	}
	seen := sets.New[schema.GroupResource]()
	for i, name := range config.Resources {
		f, resource := c.field(ruleEncryptedResources, at).Child("resources").Index(i), schema.ParseGroupResource(name)
		switch {
		case !isLowerCase(name) || strings.HasSuffix(name, ".") || strings.Contains(name, "*"):
			f.Invalid("must be RESOURCE or RESOURCE.GROUP in lower case, with no wildcard")
		case resource.Group == "events.k8s.io":
			f.Invalid("etcd knows these as events; write that")
		case resource.Group == "extensions" || slices.Contains(withoutAPI, name):
			f.Invalid("the API server does not serve %.80s; remove it", name)
		}
		if resource == (schema.GroupResource{Resource: "secrets"}) {
			f.Forbidden("Gardener encrypts Secrets in any case; remove it")
		}
		if seen.Has(resource) {
			f.Duplicate("is already listed; name each resource once")
		}
		seen.Insert(resource)
	}

	f := c.field(ruleEncryptionProvider, at.Child("provider"))
	fields.OneOf(f.Child("type"), config.Provider.Type, v1beta1.EncryptionProviderTypeAESCBC, v1beta1.EncryptionProviderTypeAESGCM, v1beta1.EncryptionProviderTypeSecretbox)
	period := valueOf(valueOf(autoRotation(&c.shoot.Spec).ETCDEncryptionKey).RotationPeriod)
	if valueOf(config.Provider.Type) == v1beta1.EncryptionProviderTypeAESGCM && period.Duration == 0 {
		f.Child("type").Forbidden("an aesgcm key wears out; give maintenance.autoRotation.credentials.etcdEncryptionKey a rotationPeriod")
	}
}

// encryptionState is what is encrypted, and how.
type encryptionState struct {
	resources sets.Set[schema.GroupResource]
	provider  v1beta1.EncryptionProviderType
}

func newEncryptionState(names []string, provider v1beta1.EncryptionProviderType) encryptionState {
	state := encryptionState{sets.New[schema.GroupResource](), provider}
	for _, name := range names {
		state.resources.Insert(schema.ParseGroupResource(name))
	}
	return state
}

// wantedEncryption needs a defaulted Shoot.
func wantedEncryption(shoot *v1beta1.Shoot) encryptionState {
	config := shoot.Spec.Kubernetes.KubeAPIServer.EncryptionConfig
	return newEncryptionState(config.Resources, *config.Provider.Type)
}

func actualEncryption(shoot *v1beta1.Shoot) encryptionState {
	status := valueOf(valueOf(shoot.Status.Credentials).EncryptionAtRest)
	return newEncryptionState(status.Resources, status.Provider.Type)
}

func encryptsWhatItShould(shoot *v1beta1.Shoot) bool {
	return wantedEncryption(shoot).resources.Equal(actualEncryption(shoot).resources)
}

func (c *check) encryptionChanges() {
	next, previous := wantedEncryption(c.shoot), wantedEncryption(c.old)
	resourcesChange := !next.resources.Equal(previous.resources)
	if resourcesChange {
		c.readyForEncryptionChange(field.NewPath(encryptionPath, "resources"), previous)
	}
	if next.provider == previous.provider {
		return
	}
	switch at := field.NewPath(encryptionPath, "provider", "type"); {
	case resourcesChange:
		c.Forbidden(ruleEncryptionChange, at, "cannot change together with the resources; make two updates")
	case c.readyForEncryptionChange(at, previous) && !c.isReadyForRotation():
		c.Forbidden(ruleEncryptionChange, at, "cannot change until the Shoot is created, and is neither migrating nor being deleted")
	}
}

func (c *check) readyForEncryptionChange(at *field.Path, previous encryptionState) bool {
	switch actual := actualEncryption(c.old); {
	case wantsHibernation(c.shoot):
		c.Forbidden(ruleEncryptionChange, at, "cannot change during hibernation; wake the Shoot up first")
	case !c.statusKnown(at):
	case c.isRotating(etcdKey):
		c.Forbidden(ruleEncryptionChange, at, "cannot change until the etcdEncryptionKey rotation is Completed")
	case actual.provider != previous.provider || !actual.resources.Equal(previous.resources):
		c.Forbidden(ruleEncryptionChange, at, "cannot change until status.credentials.encryptionAtRest shows the settings before this update")
	default:
		return true
	}
	return false
}

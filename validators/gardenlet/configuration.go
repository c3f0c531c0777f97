package gardenlet

import (
	"net"

	config "github.com/gardener/gardener/pkg/apis/config/gardenlet/v1alpha1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

var configurationRules = []*validators.Rule{ruleLog, ruleReserved, ruleExternalIP, ruleHandler, ruleNodeToleration, ruleSNIDisabled}

var (
	ruleLog = &validators.Rule{
		ID:      "gardenlet/log",
		Summary: "The log level is debug, info or error, and the format json or text.",
		Refuses: []validators.Example{{Change: "logLevel: warn", Field: "logLevel"}, {Change: "logFormat: logfmt", Field: "logFormat"}},
		Accepts: []validators.Example{{Change: "logLevel: debug"}},
	}
	ruleReserved = &validators.Rule{
		ID:      "gardenlet/reserved-resources",
		Summary: "No more of a resource is reserved than the seed has capacity for.",
		Refuses: []validators.Example{
			{Change: "resources.reserved.shoots: 201", Field: "resources.reserved.shoots"},
			{Change: "resources.reserved.loadBalancers: 5", Field: "resources.reserved.loadBalancers"},
		},
		Accepts: []validators.Example{{Change: "resources.reserved.shoots: 200"}},
	}
	ruleExternalIP = &validators.Rule{
		ID:      "gardenlet/sni-external-ip",
		Summary: "The external IP of an SNI ingress is an IP address.",
		Refuses: []validators.Example{{Change: "sni.ingress.serviceExternalIP: lb.example.com", Field: "sni.ingress.serviceExternalIP"}},
		Accepts: []validators.Example{{Change: "sni.ingress.serviceExternalIP: 192.0.2.10"}},
	}
	ruleHandler = &validators.Rule{
		ID:      "gardenlet/exposure-class-handler",
		Summary: "An exposure class handler has a DNS label for a name, and a well-formed load balancer class.",
		Refuses: []validators.Example{{Change: "exposureClassHandlers[0].name: Internal", Field: "exposureClassHandlers[0].name"}},
		Accepts: []validators.Example{{Change: "exposureClassHandlers[0].loadBalancerService.class: example.com/internal"}},
	}
	ruleNodeToleration = &validators.Rule{
		ID:      "gardenlet/node-toleration",
		Summary: "The default node tolerations are not negative.",
		Refuses: []validators.Example{{Change: "nodeToleration.defaultNotReadyTolerationSeconds: -1", Field: "nodeToleration.defaultNotReadyTolerationSeconds"}},
		Accepts: []validators.Example{{Change: "nodeToleration.defaultNotReadyTolerationSeconds: 0"}},
	}
	ruleSNIDisabled = &validators.Rule{
		ID:      "gardenlet/sni-disabled",
		Summary: "No exposure class handler has an external IP while the APIServerSNI feature gate is off.",
		Why:     "Gardener has dropped this rule along with the gate.",
		Profile: validators.Strict,
		Refuses: []validators.Example{{
			Change: "exposureClassHandlers[0].sni.ingress.serviceExternalIP: 192.0.2.10\nfeatureGates.APIServerSNI: false",
			Field:  "exposureClassHandlers[0].sni.ingress.serviceExternalIP",
		}},
		Accepts: []validators.Example{{Change: "exposureClassHandlers[0].sni.ingress.serviceExternalIP: 192.0.2.10"}},
	}
)

// home is where a Seed's specification lives, which decides who completes it.
type home int

const (
	inSeed home = iota
	// inFile is what a gardenlet reads: a file of its own, or a ConfigMap's value.
	inFile
	inGardenlet
	inManagedSeed
	inManagedSeedSet
)

func (c check) file() error {
	cfg, old, err := decodeBoth[config.GardenletConfiguration](c)
	if err == nil {
		c.configurationFile(nil, cfg, old)
	}
	return err
}

// configurationFile judges a configuration with the defaults that a gardenlet gives it.
func (c check) configurationFile(at *field.Path, cfg, old *config.GardenletConfiguration) {
	config.SetObjectDefaults_GardenletConfiguration(cfg)
	if old != nil {
		config.SetObjectDefaults_GardenletConfiguration(old)
	}
	c.configuration(at, inFile, cfg, old)
	c.seedName(at, cfg)
}

// configuration applies the rules that hold in every home. old may be nil.
func (c check) configuration(at *field.Path, home home, cfg, old *config.GardenletConfiguration) {
	if cfg.LogLevel != "" {
		gardener.OneOf(c.Check, ruleLog, at.Child("logLevel"), cfg.LogLevel, "debug", "info", "error")
	}
	if cfg.LogFormat != "" {
		gardener.OneOf(c.Check, ruleLog, at.Child("logFormat"), cfg.LogFormat, "json", "text")
	}
	if toleration := cfg.NodeToleration; toleration != nil {
		at := at.Child("nodeToleration")
		notNegative(c, ruleNodeToleration, at.Child("defaultNotReadyTolerationSeconds"), toleration.DefaultNotReadyTolerationSeconds)
		notNegative(c, ruleNodeToleration, at.Child("defaultUnreachableTolerationSeconds"), toleration.DefaultUnreachableTolerationSeconds)
	}
	c.connections(at, cfg)
	c.controllers(at.Child("controllers"), cfg.Controllers)
	c.reservedResources(at.Child("resources", "reserved"), cfg.Resources)
	c.exposure(at, cfg)
	c.featureGates(at.Child("featureGates"), cfg.FeatureGates)
	c.seedTemplate(at.Child("seedConfig"), home, cfg, old)
}

func (c check) reservedResources(at *field.Path, resources *config.ResourcesConfiguration) {
	if resources == nil {
		return
	}
	for name, reserved := range resources.Reserved {
		at := fieldpath.Member(at, string(name))
		if capacity, declared := resources.Capacity[name]; !declared {
			c.Invalid(ruleReserved, at, "is not listed in resources.capacity; add it there, or reserve none")
		} else if reserved.Value() > capacity.Value() {
			c.Invalid(ruleReserved, at, "must be at most the capacity, %s", capacity.String())
		}
	}
}

func (c check) exposure(at *field.Path, cfg *config.GardenletConfiguration) {
	sniEnabled, sniGateSet := cfg.FeatureGates["APIServerSNI"]
	c.externalIP(at, cfg.SNI)
	for i, handler := range cfg.ExposureClassHandlers {
		at := at.Child("exposureClassHandlers").Index(i)
		gardener.DNSLabel(c.Check, ruleHandler, at.Child("name"), handler.Name)
		if class := handler.LoadBalancerService.Class; class != nil {
			gardener.QualifiedName(c.Check, ruleHandler, at.Child("loadBalancerService", "class"), *class)
		}
		if ipAt := c.externalIP(at, handler.SNI); ipAt != nil && sniGateSet && !sniEnabled {
			c.Forbidden(ruleSNIDisabled, ipAt, "needs SNI; remove it, or remove APIServerSNI: false from featureGates")
		}
	}
}

// externalIP returns the path of the address, or nil if there is none.
func (c check) externalIP(parent *field.Path, sni *config.SNI) *field.Path {
	if sni == nil || sni.Ingress == nil || sni.Ingress.ServiceExternalIP == nil {
		return nil
	}
	at := parent.Child("sni", "ingress", "serviceExternalIP")
	if net.ParseIP(*sni.Ingress.ServiceExternalIP) == nil {
		c.Invalid(ruleExternalIP, at, "must be an IP address, such as 192.0.2.10 or 2001:db8::10")
	}
	return at
}

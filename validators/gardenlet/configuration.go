package gardenlet

import (
	"maps"
	"net"
	"slices"

	config "github.com/gardener/gardener/pkg/apis/config/gardenlet/v1alpha1"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

var configurationRules = []*validators.Rule{ruleLog, ruleNodeToleration, ruleReserved, ruleHandler, ruleExternalIP, ruleSNIDisabled}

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
	write, err := prepare[config.GardenletConfiguration](c)
	if err == nil {
		c.configurationFile(c.root(), write.Object, write.Old)
	}
	return err
}

// configurationFile judges a configuration with the defaults that a gardenlet gives it.
func (c check) configurationFile(at fields.Field, cfg, old *config.GardenletConfiguration) {
	setDefaults(config.SetObjectDefaults_GardenletConfiguration, cfg, old)
	c.configuration(at, inFile, cfg, old)
	seedName(at, cfg)
}

// configuration applies the rules that hold in every home.
func (c check) configuration(at fields.Field, home home, cfg, old *config.GardenletConfiguration) {
	logging(at.Under(ruleLog), cfg)
	nodeToleration(at.Under(ruleNodeToleration).Child("nodeToleration"), cfg.NodeToleration)
	reservedResources(at.Under(ruleReserved).Child("resources"), cfg.Resources)
	exposure(at, cfg)
	connections(at, cfg)
	controllers(at.Child("controllers"), cfg.Controllers)
	c.featureGates(at.Under(ruleFeatureGate).Child("featureGates"), cfg.FeatureGates)
	c.seedTemplate(at.Child("seedConfig"), home, cfg.SeedConfig, old.SeedConfig)
}

var ruleLog = &validators.Rule{
	ID:      "gardenlet/log",
	Summary: "The log level is debug, info or error, and the format json or text.",
	Refuses: []validators.Example{{Change: "logLevel: warn", Field: "logLevel"}, {Change: "logFormat: logfmt", Field: "logFormat"}},
	Accepts: []validators.Example{{Change: "logLevel: debug"}},
}

func logging(at fields.Field, cfg *config.GardenletConfiguration) {
	fields.OneOf(at.Child("logLevel"), fields.IfSet(&cfg.LogLevel), "debug", "info", "error")
	fields.OneOf(at.Child("logFormat"), fields.IfSet(&cfg.LogFormat), "json", "text")
}

var ruleNodeToleration = &validators.Rule{
	ID:      "gardenlet/node-toleration",
	Summary: "The default node tolerations are not negative.",
	Refuses: []validators.Example{{Change: "nodeToleration.defaultNotReadyTolerationSeconds: -1", Field: "nodeToleration.defaultNotReadyTolerationSeconds"}},
	Accepts: []validators.Example{{Change: "nodeToleration.defaultNotReadyTolerationSeconds: 0"}},
}

func nodeToleration(at fields.Field, toleration *config.NodeToleration) {
	if toleration != nil {
		fields.AtLeast(at.Child("defaultNotReadyTolerationSeconds"), toleration.DefaultNotReadyTolerationSeconds, 0)
		fields.AtLeast(at.Child("defaultUnreachableTolerationSeconds"), toleration.DefaultUnreachableTolerationSeconds, 0)
	}
}

var ruleReserved = &validators.Rule{
	ID:      "gardenlet/reserved-resources",
	Summary: "No more of a resource is reserved than the seed has capacity for.",
	Refuses: []validators.Example{
		{Change: "resources.reserved.shoots: 201", Field: "resources.reserved.shoots"},
		{Change: "resources.reserved.loadBalancers: 5", Field: "resources.reserved.loadBalancers"},
	},
	Accepts: []validators.Example{{Change: "resources.reserved.shoots: 200"}},
}

func reservedResources(at fields.Field, resources *config.ResourcesConfiguration) {
	if resources == nil {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(resources.Reserved)) {
		reserved := resources.Reserved[name]
		at := at.Child("reserved").Member(string(name))
		if capacity, declared := resources.Capacity[name]; !declared {
			at.Invalid("is not listed in resources.capacity; add it there, or reserve none")
		} else if reserved.Value() > capacity.Value() {
			at.Invalid("must be at most the capacity, %s", capacity.String())
		}
	}
}

var ruleHandler = &validators.Rule{
	ID:      "gardenlet/exposure-class-handler",
	Summary: "An exposure class handler has a DNS label for a name, and a well-formed load balancer class.",
	Refuses: []validators.Example{{Change: "exposureClassHandlers[0].name: Internal", Field: "exposureClassHandlers[0].name"}},
	Accepts: []validators.Example{{Change: "exposureClassHandlers[0].loadBalancerService.class: example.com/internal"}},
}

var ruleExternalIP = &validators.Rule{
	ID:      "gardenlet/sni-external-ip",
	Summary: "The external IP of an SNI ingress is an IP address.",
	Refuses: []validators.Example{{Change: "sni.ingress.serviceExternalIP: lb.example.com", Field: "sni.ingress.serviceExternalIP"}},
	Accepts: []validators.Example{{Change: "sni.ingress.serviceExternalIP: 192.0.2.10"}},
}

var ruleSNIDisabled = &validators.Rule{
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

func exposure(at fields.Field, cfg *config.GardenletConfiguration) {
	sniEnabled, sniGateSet := cfg.FeatureGates["APIServerSNI"]
	externalIP(at, cfg.SNI)
	for i, handler := range cfg.ExposureClassHandlers {
		at := at.Under(ruleHandler).Child("exposureClassHandlers").Index(i)
		fields.Is(at.Child("name"), handler.Name, fields.DNSLabel)
		if class := handler.LoadBalancerService.Class; class != nil {
			fields.Is(at.Child("loadBalancerService").Child("class"), *class, fields.LabelKey)
		}
		if ip, isSet := externalIP(at, handler.SNI); isSet && sniGateSet && !sniEnabled {
			ip.Under(ruleSNIDisabled).Forbidden("needs SNI; remove it, or remove APIServerSNI: false from featureGates")
		}
	}
}

func externalIP(parent fields.Field, sni *config.SNI) (at fields.Field, isSet bool) {
	if sni == nil || sni.Ingress == nil || sni.Ingress.ServiceExternalIP == nil {
		return parent, false
	}
	at = parent.Under(ruleExternalIP).Child("sni").Child("ingress").Child("serviceExternalIP")
	if net.ParseIP(*sni.Ingress.ServiceExternalIP) == nil {
		at.Invalid("must be an IP address, such as 192.0.2.10 or 2001:db8::10")
	}
	return at, true
}

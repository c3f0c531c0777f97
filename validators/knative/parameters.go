package knative

import "github.com/fieldgate/fieldgate/validators"

var declaredParameters = validators.Parameters{
	{Name: "features", Type: validators.TextMapParameter, Summary: "Keys of Knative's config-features ConfigMap, which override the cluster's."},
	{Name: "defaults", Type: validators.TextMapParameter, Summary: "Keys of Knative's config-defaults ConfigMap, which override the cluster's."},
	{Name: "autoscaler", Type: validators.TextMapParameter, Summary: "Keys of Knative's config-autoscaler ConfigMap, which override the cluster's."},
	{
		Name: "controllers", Type: validators.TextListParameter, Tuning: true,
		Summary: "The users that Knative's controllers act as. At admission, what they make from an owner passes, unless allowPreexisting is false. " +
			"The default is system:serviceaccount:knative-serving:controller.",
	},
}

type parameters struct {
	Features   map[string]string `json:"features"`
	Defaults   map[string]string `json:"defaults"`
	Autoscaler map[string]string `json:"autoscaler"`
	// Controllers is read only by the template.
	Controllers []string `json:"controllers"`
}

// withParameters lays a review's parameters over the cluster's settings, key by key.
// One that would have no effect is an error, or the verdict would answer another
// question than the one asked.
func withParameters(cluster *config, review *validators.Check) (*config, error) {
	if cluster.unusable != nil {
		return nil, cluster.unusable
	}
	var p parameters
	if err := review.DecodeParameters(&p); err != nil {
		return nil, err
	}
	if len(p.Features)+len(p.Defaults)+len(p.Autoscaler) == 0 {
		return cluster, nil
	}
	merged := cluster.clone()
	for _, override := range []struct {
		parameter, configMap string
		entries              map[string]string
	}{
		{"parameters.features", FeaturesConfigMap, p.Features},
		{"parameters.defaults", DefaultsConfigMap, p.Defaults},
		{"parameters.autoscaler", AutoscalerConfigMap, p.Autoscaler},
	} {
		if faults := merged.apply(override.configMap, override.entries); len(faults) > 0 {
			return nil, faults[0].in(override.parameter)
		}
	}
	return merged, nil
}

package knative

import (
	"encoding/json"
	"errors"

	"github.com/fieldgate/fieldgate/validators"
)

var declaredParameters = validators.Parameters{
	{Name: "features", Type: validators.TextMapParameter, Summary: "Keys of Knative's config-features ConfigMap, which override the cluster's."},
	{Name: "defaults", Type: validators.TextMapParameter, Summary: "Keys of Knative's config-defaults ConfigMap, which override the cluster's."},
	{Name: "autoscaler", Type: validators.TextMapParameter, Summary: "Keys of Knative's config-autoscaler ConfigMap, which override the cluster's."},
}

type parameters struct {
	Features   map[string]scalar `json:"features"`
	Defaults   map[string]scalar `json:"defaults"`
	Autoscaler map[string]scalar `json:"autoscaler"`
}

// scalar also takes the numbers and booleans that YAML makes of unquoted values.
type scalar string

func (t *scalar) UnmarshalJSON(value []byte) error {
	switch value[0] {
	case '"':
		return json.Unmarshal(value, (*string)(t))
	case '{', '[':
		return errors.New("not a single value")
	default:
		*t = scalar(value)
		return nil
	}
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
		entries              map[string]scalar
	}{
		{"parameters.features", FeaturesConfigMap, p.Features},
		{"parameters.defaults", DefaultsConfigMap, p.Defaults},
		{"parameters.autoscaler", AutoscalerConfigMap, p.Autoscaler},
	} {
		data := make(map[string]string, len(override.entries))
		for key, value := range override.entries {
			data[key] = string(value)
		}
		if faults := merged.apply(override.configMap, data); len(faults) > 0 {
			return nil, faults[0].in(override.parameter)
		}
	}
	return merged, nil
}

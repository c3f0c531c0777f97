package serve

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/cache"

	"github.com/fieldgate/fieldgate/internal/kube"
	"github.com/fieldgate/fieldgate/validators/knative"
)

// followKnative keeps one ConfigMap current in the settings. Neither it nor its
// namespace need exist. The function returned says whether it has been read.
func (s *server) followKnative(ctx context.Context, settings *knative.Settings, name string) func() error {
	loop := kube.NewLoop("Knative's "+name, s.Logger)
	followed := kube.Follow[corev1.ConfigMap](ctx, s.client, kube.ConfigMaps, cache.NewObjectName(s.KnativeNamespace, name), loop.Wake)
	var loadedVersion string
	go loop.Run(ctx, func(context.Context) error {
		configMap, err := followed.Get()
		switch {
		case err != nil:
			return err
		case configMap == nil:
			if loadedVersion != "" {
				settings.Delete(name)
				loadedVersion = ""
			}
		case configMap.ResourceVersion != loadedVersion:
			loadedVersion = configMap.ResourceVersion
			// A fault in it concerns Knative's objects alone, and must not make the server unready.
			warnings, err := settings.Put(name, configMap.Data)
			if err != nil {
				s.Logger.Error("Knative cannot load its ConfigMap", "name", name, "error", err)
			} else {
				s.Logger.Info("loaded Knative's ConfigMap", "name", name, "ignored", warnings)
			}
		}
		return nil
	})
	return loop.Err
}

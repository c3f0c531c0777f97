package knative

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

var (
	metadataPath    = field.NewPath("metadata")
	annotationsPath = metadataPath.Child("annotations")
	specPath        = field.NewPath("spec")
	statusPath      = field.NewPath("status")
	templatePath    = specPath.Child("template")
)

// decodeBoth returns the object, and the old one in an update.
func decodeBoth[T any](c *check) (current, old *T, err error) {
	current = new(T)
	if err := c.Decode(current); err != nil || c.Operation != validators.Update {
		return current, nil, err
	}
	old = new(T)
	return current, old, c.DecodeOld(old)
}

func (c *check) service() error {
	s, old, err := decodeBoth[service](c)
	if err != nil {
		return err
	}
	c.urlsParse(s.Spec.Traffic, &s.Status.routeStatus)
	if len(s.Spec.Traffic) == 0 {
		s.Spec.Traffic = []trafficTarget{{Percent: new(int64(100))}}
	}
	defaultTraffic(s.Spec.Traffic)
	if old == nil {
		c.defaultRevision(&s.Spec.Template.Spec, &s.Metadata)
	} else {
		c.updateTemplate(&s.Spec.Template, &old.Spec.Template, &s.Metadata)
		checkAuthors(c, s, old)
	}
	if c.SubResource == validators.StatusSubResource {
		return nil
	}
	c.objectMetadata(&s.Metadata)
	c.noAutoscaling(s.Metadata.Annotations)
	c.annotationValues(annotationsPath, s.Metadata.Annotations, routeAnnotations)
	c.template(&s.Spec.Template, &s.Metadata)
	c.traffic(s.Spec.Traffic, c.serviceTarget)
	return nil
}

func (c *check) configuration() error {
	cfg, old, err := decodeBoth[configuration](c)
	if err != nil {
		return err
	}
	if old == nil {
		c.defaultRevision(&cfg.Spec.Template.Spec, &cfg.Metadata)
	} else {
		c.updateTemplate(&cfg.Spec.Template, &old.Spec.Template, &cfg.Metadata)
		checkAuthorsUnlessOwned(c, cfg, old)
	}
	if c.SubResource == validators.StatusSubResource {
		return nil
	}
	c.objectMetadata(&cfg.Metadata)
	c.noAutoscaling(cfg.Metadata.Annotations)
	c.ownerLabel(&cfg.Metadata, serviceLabel, "Service")
	c.template(&cfg.Spec.Template, &cfg.Metadata)
	return nil
}

func (c *check) revision() error {
	r, old, err := decodeBoth[revision](c)
	if err != nil {
		return err
	}
	c.objectMetadata(&r.Metadata)
	c.autoscaling(annotationsPath, r.Metadata.Annotations)
	c.ownerLabel(&r.Metadata, configurationLabel, "Configuration")
	if old != nil {
		// A spec that was accepted once stays accepted, whatever the flags say now.
		c.updateRevision(&r.Spec, &old.Spec)
		return nil
	}
	c.defaultRevision(&r.Spec, nil)
	c.revisionSpec(specPath, &r.Spec)
	return nil
}

func (c *check) route() error {
	r, old, err := decodeBoth[route](c)
	if err != nil {
		return err
	}
	c.urlsParse(r.Spec.Traffic, &r.Status)
	defaultTraffic(r.Spec.Traffic)
	if old != nil {
		checkAuthorsUnlessOwned(c, r, old)
	}
	c.objectMetadata(&r.Metadata)
	c.noAutoscaling(r.Metadata.Annotations)
	c.annotationValues(annotationsPath, r.Metadata.Annotations, routeAnnotations)
	c.ownerLabel(&r.Metadata, serviceLabel, "Service")
	c.traffic(r.Spec.Traffic, c.routeTarget)
	return nil
}

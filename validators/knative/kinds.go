package knative

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/metadata"
)

var (
	annotationsPath = metadata.Path.Child("annotations")
	specPath        = field.NewPath("spec")
	statusPath      = field.NewPath("status")
	templatePath    = specPath.Child("template")
)

func (c *check) service() error {
	w, err := validators.Prepare[service](c.Check)
	if err != nil {
		return err
	}
	spec := &w.Object.Spec
	c.urlsParse(spec.Traffic, &w.Object.Status.routeStatus)
	if len(spec.Traffic) == 0 {
		spec.Traffic = []trafficTarget{{Percent: new(int64(100))}}
	}
	defaultTraffic(spec.Traffic)
	if c.Operation == validators.Update {
		c.updateTemplate(&spec.Template, &w.Old.Spec.Template, w.Metadata)
		checkAuthors(c, w)
	} else {
		c.defaultRevision(&spec.Template.Spec, asSubmitted(w.Metadata))
	}
	if c.WritesStatus() {
		return nil
	}
	c.objectMetadata(w.Metadata)
	checkNoAutoscaling(c.at(annotationsPath), w.Meta.Annotations)
	checkAnnotationValues(c.at(annotationsPath), w.Meta.Annotations, routeAnnotations)
	c.template(&spec.Template, w.Metadata)
	checkTraffic(c.at(trafficPath), spec.Traffic, checkServiceTarget)
	return nil
}

func (c *check) configuration() error {
	w, err := validators.Prepare[configuration](c.Check)
	if err != nil {
		return err
	}
	template := &w.Object.Spec.Template
	if c.Operation == validators.Update {
		c.updateTemplate(template, &w.Old.Spec.Template, w.Metadata)
		checkAuthorsUnlessOwned(c, w)
	} else {
		c.defaultRevision(&template.Spec, asSubmitted(w.Metadata))
	}
	if c.WritesStatus() {
		return nil
	}
	c.objectMetadata(w.Metadata)
	checkNoAutoscaling(c.at(annotationsPath), w.Meta.Annotations)
	c.ownerLabel(w.Meta, serviceLabel, "Service")
	c.template(template, w.Metadata)
	return nil
}

func (c *check) revision() error {
	w, err := validators.Prepare[revision](c.Check)
	if err != nil {
		return err
	}
	c.objectMetadata(w.Metadata)
	c.autoscaling(c.at(annotationsPath), w.Meta.Annotations)
	c.ownerLabel(w.Meta, configurationLabel, "Configuration")
	spec := &w.Object.Spec
	if c.Operation == validators.Update && c.revisionUnchanged(spec, &w.Old.Spec) {
		// A spec that was accepted once stays accepted, whatever the flags say now.
		return nil
	}
	c.defaultRevision(spec, nil)
	c.revisionSpec(c.at(specPath), spec)
	return nil
}

func (c *check) route() error {
	w, err := validators.Prepare[route](c.Check)
	if err != nil {
		return err
	}
	traffic := w.Object.Spec.Traffic
	c.urlsParse(traffic, &w.Object.Status)
	defaultTraffic(traffic)
	if c.Operation == validators.Update {
		checkAuthorsUnlessOwned(c, w)
	}
	c.objectMetadata(w.Metadata)
	checkNoAutoscaling(c.at(annotationsPath), w.Meta.Annotations)
	checkAnnotationValues(c.at(annotationsPath), w.Meta.Annotations, routeAnnotations)
	c.ownerLabel(w.Meta, serviceLabel, "Service")
	checkTraffic(c.at(trafficPath), traffic, checkRouteTarget)
	return nil
}

package customresource

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/object/decode"
	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
	"github.com/fieldgate/fieldgate/internal/object/jsonscan"
	"github.com/fieldgate/fieldgate/validators/internal/apiserver"
)

// maxPodPathBytes is needed because the path of a Pod is in that of each of its faults.
const maxPodPathBytes = 2 << 10

// pods has Kubernetes judge the Pods in the object. It runs last, to leave out what the
// CRD has already refused.
func (c *check) pods(ctx context.Context) error {
	// A status write cannot change them, and they are the same in a candidate's other versions.
	if c.WritesStatus() || c.pass.version != "" && !c.pass.replacesOwn || !slices.ContainsFunc(podRules, c.Applies) {
		return nil
	}
	listed, skip, err := c.listedPodPaths()
	if err != nil || skip || len(listed) == 0 && !c.schema.hasPods {
		return err
	}
	// The schema and the parameter may lead to the same Pod.
	judged := map[string]bool{}
	visit := func(form podForm, value map[string]any, at trail) {
		if err != nil || len(value) == 0 {
			return
		}
		path := at.path().String()
		if len(path) > maxPodPathBytes {
			err = fmt.Errorf("the path of a Pod, %.100s..., is longer than the limit of %d bytes", path, maxPodPathBytes)
			return
		}
		pod := newEmbeddedPod(form, value, at.path(), c.submittedAt(at))
		if spec := pod.spec.Root.String(); !judged[spec] {
			judged[spec] = true
			if err = c.judgePod(ctx, pod); err != nil {
				err = fmt.Errorf("the Pod at %s: %w", path, err)
			}
		}
	}
	c.inOrder = true
	for _, path := range listed {
		c.eachListedPod(path, c.schema, c.object.fields, newTrail(), visit)
	}
	c.eachShapedPod(visit)
	return err
}

// submittedAt is lazy, as that takes a second decoding of the object.
func (c *check) submittedAt(at trail) func() any {
	return func() any {
		if place := c.placeOf(at); !place.isFilledIn {
			return place.submitted
		}
		return nil
	}
}

// embeddedPod is one Pod of the object.
type embeddedPod struct {
	// template is what the server would store, in the form of a Pod template.
	template map[string]any
	// written returns the same without the CRD's defaults.
	written func() map[string]any
	// metadata is nil for a spec alone.
	metadata, spec *apiserver.Locator
}

func newEmbeddedPod(form podForm, stored map[string]any, at *field.Path, submitted func() any) *embeddedPod {
	if form == podSpec {
		return &embeddedPod{
			template: map[string]any{"spec": stored},
			written:  func() map[string]any { return map[string]any{"spec": submitted()} },
			spec:     &apiserver.Locator{Root: at, Type: podSpecType},
		}
	}
	return &embeddedPod{
		template: stored,
		written:  func() map[string]any { members, _ := submitted().(map[string]any); return members },
		metadata: &apiserver.Locator{Root: at.Child("metadata"), Type: reflect.TypeFor[podMetadata]()},
		spec:     &apiserver.Locator{Root: at.Child("spec"), Type: podSpecType},
	}
}

// podMetadata is what a Pod takes from its template's metadata.
type podMetadata struct {
	Labels      map[string]string `json:"labels"`
	Annotations map[string]string `json:"annotations"`
}

// podFragment is as much of a Pod as is written.
type podFragment struct {
	Metadata podMetadata    `json:"metadata"`
	Spec     corev1.PodSpec `json:"spec"`
}

func (c *check) judgePod(ctx context.Context, pod *embeddedPod) error {
	document, err := json.Marshal(pod.template)
	if err != nil {
		return err
	}
	if err := apiserver.CheckSize(document); err != nil {
		return err
	}
	var fragment podFragment
	misfits, err := decode.Into(document, &fragment, decode.Options{Context: ctx, OddQuantity: jsonscan.Scan(document).OddQuantity})
	if err != nil {
		return err
	}
	if err := fragment.checkSize(pod.template); err != nil {
		return err
	}
	c.StopIfLate()
	errs, err := fragment.validate()
	if err != nil {
		return err
	}
	apiserver.Sort(errs)
	if errs = withMisfits(errs, misfits); len(errs) > 0 {
		c.reportPod(pod, errs)
	}
	return nil
}

// withMisfits adds the values of the wrong type, in place of the errors that Kubernetes
// has for seeing them as unset.
func withMisfits(errs field.ErrorList, misfits []decode.Fault) field.ErrorList {
	var typeErrors field.ErrorList
	mistyped := map[string]bool{}
	for _, misfit := range misfits {
		err := field.TypeInvalid(misfit.Path, nil, "must be "+misfit.Wanted)
		typeErrors, mistyped[unitOf(err.Field)] = append(typeErrors, err), true
	}
	return append(typeErrors, slices.DeleteFunc(errs, func(err *field.Error) bool { return mistyped[unitOf(err.Field)] })...)
}

func (c *check) reportPod(pod *embeddedPod, errs field.ErrorList) {
	written := pod.written()
	for _, err := range errs {
		c.StopIfLate()
		part, rest := fieldpath.Cut(err.Field)
		locator := pod.spec
		if part == "metadata" {
			locator = pod.metadata
		}
		if locator == nil || written[part] == nil {
			continue
		}
		locator.Value = written[part]
		f := locator.Fault(&field.Error{Type: err.Type, Field: rest, BadValue: err.BadValue, Detail: err.Detail, Origin: err.Origin})
		path := f.Field.String()
		within := part + strings.TrimPrefix(path, locator.Root.String())
		switch fault := (podFault{Fault: f, path: within, pod: written, badText: apiserver.BadText(err)}); {
		case c.refused.has(path) || f.Entry != "" && c.refused.has(f.Field.Key(f.Entry).String()):
		case fault.mayBeCompleted():
		case fault.hasPlaceholder():
			f.Message = "is not judged, as the controller may fill in the placeholder; as written, " + f.Message
			f.Report(c.Check, rulePodPlaceholder)
		default:
			f.Report(c.Check, podRuleOf(within))
		}
	}
}

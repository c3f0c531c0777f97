package knative

import (
	"fmt"
	"strings"

	"github.com/fieldgate/fieldgate/validators"
)

// Shorthands for the rules' examples.

type example = validators.Example

// Places in the sample.
const (
	inTemplate = "spec.template.metadata"
	inPod      = "spec.template.spec"
	inApp      = inPod + ".containers[0]"
	inSidecar  = inPod + ".containers[1]"
	inInit     = inPod + ".initContainers[0]"
	inVolume   = inPod + ".volumes[0]"
	inMount    = inApp + ".volumeMounts[0]"
)

// Changes that examples start from.
const (
	addSidecar = inApp + ".ports: [{containerPort: 8080}]\n" + inSidecar + ": {name: shipper, image: shipper}"
	addInit    = inInit + ": {name: warm, image: warm}"
	addVolume  = inVolume + ": {name: data, emptyDir: {}}\n" + inMount + ": {name: data, mountPath: /data}"
)

// Objects of the other kinds.
const (
	revisionSample = `
		apiVersion: serving.knative.dev/v1
		kind: Revision
		metadata: {name: basket-00001}
		spec: {containers: [{image: basket}]}`
	routeSample = `
		apiVersion: serving.knative.dev/v1
		kind: Route
		metadata: {name: basket}
		spec: {traffic: [{configurationName: basket, percent: 100}]}`
)

// set changes one path. A finding is expected there, or at the suffix below it.
func set(path, value string, suffix ...string) example {
	return example{Change: path + ": " + value, Field: path + strings.Join(suffix, "")}
}

func annotate(key, value string) example {
	return set(inTemplate+".annotations["+key+"]", fmt.Sprintf("%q", value))
}

func after(change string, e example) example {
	e.Before = change
	return e
}

func on(base string, e example) example {
	e.Base = base
	return e
}

func updating(e example) example {
	e.As = validators.AsUpdate
	return e
}

func given(parameters string, e example) example {
	e.Parameters = parameters
	return e
}

func enabling(name flag, e example) example {
	return given(fmt.Sprintf("features: {%s: enabled}", name), e)
}

// volumeOf gives the sample a mounted volume with this source.
func volumeOf(source string, suffix ...string) example {
	return after(addVolume, set(inVolume, "{name: data, "+source+"}", suffix...))
}

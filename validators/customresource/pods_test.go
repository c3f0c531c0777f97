package customresource

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fieldgate/fieldgate/internal/testkit/crtest"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
)

func jobSet(t testing.TB, podSpec string, changes ...string) []byte {
	t.Helper()
	return ruletest.JSON(t, crtest.JobSet("{spec: "+podSpec+"}"), changes...)
}

// inPod writes the path of a JobSet's Pod spec in place of each @.
func inPod(text string) string { return strings.ReplaceAll(text, "@", crtest.JobSetPod+".spec") }

func TestWhatAControllerMayAddIsNoFault(t *testing.T) {
	judge := judgeBy(t, ruletest.JSON(t, crtest.JobSetCRD))
	for _, spec := range []string{
		`{}`,
		`{containers: []}`,
		`{containers: [{}, {}]}`,
		`{containers: [{name: "", image: "", ports: [{containerPort: 0}]}]}`,
		`{containers: [{name: a, volumeMounts: [{name: data, mountPath: /data}], volumeDevices: [{name: disk, devicePath: /dev/a}]}]}`,
		`{containers: [{name: a, volumeMounts: [{name: one}, {name: two}]}]}`,
		`{containers: [{name: a, readinessProbe: {periodSeconds: 5}, livenessProbe: {httpGet: {path: /}}, startupProbe: {tcpSocket: {port: 0}}}]}`,
		`{containers: [{name: a, readinessProbe: {httpGet: {port: added-later}}}]}`,
		`{containers: [{name: a, resources: {requests: {nvidia.com/gpu: 1}, claims: [{name: gpu}]}}]}`,
		`{containers: [{name: a, resources: {limits: {hugepages-2Mi: 2Mi}}}]}`,
		`{containers: [{name: a, lifecycle: {preStop: {sleep: {seconds: 600}}}}]}`,
		`{containers: [{name: a, env: [{name: A, valueFrom: {}}, {name: B, valueFrom: {secretKeyRef: {key: b}}}], envFrom: [{prefix: A}]}]}`,
		`{containers: [{name: a, envFrom: [{secretRef: {}}], securityContext: {procMount: Unmasked}}]}`,
		`{containers: [{name: a, volumeMounts: [{name: a, mountPath: /a}, {name: b, mountPath: /b, mountPropagation: Bidirectional}]}]}`,
		`{containers: [{name: a, securityContext: {privileged: true}}], hostNetwork: true}`,
		`{containers: [{name: a, ports: [{containerPort: 80}]}], hostNetwork: true}`,
		`{initContainers: [{name: proxy, readinessProbe: {periodSeconds: 5}, resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]}]}`,
		`{volumes: [{name: a, persistentVolumeClaim: {claimName: ""}}, {name: b, secret: {}}, {name: c, projected: {sources: [{serviceAccountToken: {path: t}}]}}]}`,
		`{topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, matchLabelKeys: [revision]}]}`,
		`{dnsPolicy: None, resourceClaims: [{name: gpu}], imagePullSecrets: [{}], terminationGracePeriodSeconds: -1}`,
	} {
		t.Run(spec, func(t *testing.T) { expect(t, judge(manifest(create(jobSet(t, spec)))), "valid") })
	}
	annotated := crtest.JobSet(`{metadata: {name: "any name", annotations: {container.apparmor.security.beta.kubernetes.io/main: unconfined}}}`)
	expect(t, judge(create(ruletest.JSON(t, annotated))), "valid")
}

func TestWhatIsWrittenAndWrongInAPodIsAFault(t *testing.T) {
	judge := judgeBy(t, ruletest.JSON(t, crtest.JobSetCRD))
	const terms = "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms"
	for spec, want := range map[string]string{
		`{containers: [{name: a}, {name: a}]}`:                                            "pod-spec @.containers[1].name",
		`{containers: [{name: a, image: "a "}]}`:                                          "pod-spec @.containers[0].image",
		`{containers: [{resources: {limits: {cpu: -1}}}]}`:                                "pod-resources @.containers[0].resources.limits[cpu]",
		`{containers: [{resources: {limits: {cpu: "1e999999999"}, requests: {cpu: 1}}}]}`: "pod-resources @.containers[0].resources.limits[cpu]",
		`{containers: [{ports: [{containerPort: "80"}]}]}`:                                "pod-ports @.containers[0].ports[0].containerPort",
		`{containers: [{readinessProbe: {httpGet: {port: 70000}}}]}`:                      "pod-probes @.containers[0].readinessProbe.httpGet.port",
		`{containers: [{volumeMounts: [{name: a}, {name: b, subPath: ../b}]}]}`:           "pod-volumes @.containers[0].volumeMounts[1].subPath",
		`{initContainers: [{image: a, readinessProbe: {periodSeconds: 5}}]}`:              "pod-probes @.initContainers[0].readinessProbe",
		`{overhead: {cpu: -1}}`:                                                           "pod-resources @.overhead[cpu]",
		`{activeDeadlineSeconds: 0}`:                                                      "pod-spec @.activeDeadlineSeconds",
		`{serviceAccount: Admin}`:                                                         "pod-spec @.serviceAccount",
		`{tolerations: [{value: a}]}`:                                                     "pod-scheduling @.tolerations[0].operator",
		`{tolerations: [{key: a, tolerationSeconds: 5}]}`:                                 "pod-scheduling @.tolerations[0].effect",
		`{tolerations: [{key: 5}]}`:                                                       "pod-scheduling @.tolerations[0].key",
		`{tolerations: [gpu]}`:                                                            "pod-scheduling @.tolerations[0]",

		`{terminationGracePeriodSeconds: 5, containers: [{lifecycle: {preStop: {sleep: {seconds: 6}}}}]}`:                                                   "pod-probes @.containers[0].lifecycle.preStop.sleep",
		`{affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: In}]}]}}}}`: "pod-scheduling @." + terms + "[0].matchExpressions[0].values",
	} {
		t.Run(spec, func(t *testing.T) {
			object := jobSet(t, spec)
			expect(t, judge(create(object)), inPod("invalid; "+want))
			expect(t, judge(stored(object)), inPod("invalid; "+want))
			expect(t, judge(with(`{"profile":"upstream"}`, create(object))), "valid")
		})
	}
}

func TestPlaceholdersInAPodAreWarnings(t *testing.T) {
	judge := judgeBy(t, ruletest.JSON(t, crtest.JobSetCRD))
	for _, text := range []string{"{{ .Name }}", "a-$(params.name)", "${ORDINAL}", "{cluster}-0"} {
		expect(t, judge(create(jobSet(t, fmt.Sprintf("{hostname: %q}", text)))), inPod("valid; warn pod-placeholder @.hostname"))
		expect(t, judge(create(jobSet(t, fmt.Sprintf("{tolerations: [{key: a, value: %q}]}", text)))), inPod("valid; warn pod-placeholder @.tolerations[0].operator"))
	}
}

func TestOldFaultsOfAPodArePreexisting(t *testing.T) {
	judge := judgeBy(t, ruletest.JSON(t, crtest.JobSetCRD))
	old := jobSet(t, `{containers: [{name: a, image: "a:1", ports: [{name: Web}]}]}`)
	expect(t, judge(update(old, jobSet(t, `{containers: [{name: b}, {name: a, image: "a:2", ports: [{name: Web}]}], hostname: A}`))),
		inPod("invalid; pod-ports @.containers[1].ports[0].name old; pod-spec @.hostname"))
	expect(t, judge(statusUpdate(old, old)), "valid")
}

func TestNoMessageQuotesAnEnvValue(t *testing.T) {
	judge := judgeBy(t, ruletest.JSON(t, crtest.JobSetCRD))
	verdict := judge(create(jobSet(t, `{containers: [{env: [
		{name: "A=", value: hunter2}, {name: B, value: hunter2, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}, {name: C, value: [hunter2]}, hunter2]}]}`)))
	if len(verdict.Errors) != 4 || strings.Contains(fmt.Sprint(verdict), "hunter2") {
		t.Errorf("want four errors without the value, got %+v", verdict)
	}
}

const podSchema = `{type: object, properties: {
	hostname: {type: string}, restartPolicy: {type: string}, containers: {type: array, items: {type: object, properties: {
	name: {type: string}, image: {type: string}, ports: {type: array, items: {type: object, properties: {containerPort: {type: integer}}}}}}}}}`

const (
	specSchema      = "spec.versions[0].schema.openAPIV3Schema.properties.spec"
	containerSchema = specSchema + ".properties.containers.items"
)

func TestPodsAreFoundByShape(t *testing.T) {
	const faulty = "{containers: [{name: A}]}"
	for name, test := range map[string]struct{ schema, change, spec, want string }{
		"the spec itself":       {podSchema, "", faulty, "invalid; pod-spec spec.containers[0].name"},
		"in a map":              {"{type: object, additionalProperties: " + podSchema + "}", "", "{a.b: " + faulty + "}", "invalid; pod-spec spec[a.b].containers[0].name"},
		"own fields":            {podSchema, specSchema + ".properties.replicas: {type: integer}", faulty, "valid"},
		"own container fields":  {podSchema, containerSchema + ".properties.weight: {type: integer}", faulty, "valid"},
		"another type":          {podSchema, containerSchema + ".properties.ports.items: {type: integer}", faulty, "valid"},
		"no image":              {podSchema, containerSchema + ".properties.image: null", faulty, "valid"},
		"names and images only": {"{type: object, properties: {containers: {type: array, items: {type: object, properties: {name: {type: string}, image: {type: string}}}}}}", "", faulty, "valid"},
		"a default of the CRD":  {podSchema, specSchema + ".properties.restartPolicy.default: ExitCode", "{containers: []}", "valid"},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, judgeBy(t, crdWith(t, test.schema, test.change))(create(thing(t, "spec: "+test.spec))), test.want)
		})
	}
	inStatus := crdWith(t, "{type: object}", fmt.Sprintf("spec.versions[0].schema.openAPIV3Schema.properties.status: %s", ruletest.JSON(t, podSchema)))
	expect(t, judgeBy(t, inStatus)(stored(thing(t, "status: "+faulty))), "valid")
}

func TestAPodFaultThatTheCRDRefusesIsReportedOnce(t *testing.T) {
	judge := judgeBy(t, crdWith(t, podSchema,
		specSchema+".properties.restartPolicy.enum: [Never]",
		specSchema+`.properties.hostname.x-kubernetes-validations: [{rule: "self != 'A'"}]`,
		specSchema+".properties.containers.x-kubernetes-list-type: map",
		specSchema+".properties.containers.x-kubernetes-list-map-keys: [name]",
	))
	for spec, want := range map[string]string{
		"{restartPolicy: No-way, hostname: B}":              "pod-spec spec.hostname; schema spec.restartPolicy",
		"{hostname: A}":                                     "cel spec.hostname",
		"{hostname: 5}":                                     "field-type spec.hostname",
		"{containers: [{name: a}, {name: a, image: ' a'}]}": "list-type spec.containers[1]; pod-spec spec.containers[1].image",
	} {
		expect(t, judge(create(thing(t, "spec: "+spec))), "invalid; "+want)
	}
}

func TestPodTemplatesParameter(t *testing.T) {
	judge := judgeBy(t, ruletest.JSON(t, crtest.JobSetCRD))
	object := jobSet(t, "{hostname: A}", "spec.cleanup: {steps: [{hostname: a}, {spec: {hostname: B}}], byName: {x: {hostname: C}}}")
	review := func(settings string) validators.Verdict {
		return judge(with(string(ruletest.JSON(t, "podTemplates: "+settings)), create(object)))
	}
	const shaped = "pod-spec @.hostname"
	for settings, want := range map[string]string{
		`[{kind: JobSet, path: "spec.cleanup.steps[*]"}]`:                             "invalid; pod-spec spec.cleanup.steps[1].spec.hostname; " + shaped,
		`[{kind: JobSet.e2e.fieldgate.dev, path: .spec.cleanup.byName.*}]`:            "invalid; pod-spec spec.cleanup.byName.x.hostname; " + shaped,
		`[{kind: JobSet, path: "spec.replicatedJobs[].template.spec.template.spec"}]`: "invalid; " + shaped,
		`[{kind: JobSet, path: spec.cleanup.absent}]`:                                 "invalid; " + shaped,
		`[{kind: JobSet, path: spec.replicatedJobs.template}]`:                        "invalid; " + shaped + "; warn pod-place",
		`[{kind: JobSet.example.com, skip: true}, {kind: Job, skip: true}]`:           "invalid; " + shaped,
		`[{kind: JobSet, path: spec.cleanup.byName.*}, {kind: jobset, skip: true}]`:   "valid",
	} {
		t.Run(settings, func(t *testing.T) { expect(t, review(settings), inPod(want)) })
	}
	for settings, reason := range map[string]string{
		`[{kind: JobSet}]`:                         "podTemplates[0] must have either a path or skip",
		`[{kind: JobSet, path: spec, skip: true}]`: "podTemplates[0] must have either a path or skip",
		`[{kind: JobSet, path: "spec.steps[0]"}]`:  "podTemplates[0].path must be a path such as",
		`[{path: spec}]`:                           "kind",
	} {
		expect(t, review(settings), "unchecked", reason)
	}
}

func TestHostilePodsAreRefusedQuickly(t *testing.T) {
	judge := judgeBy(t, ruletest.JSON(t, crtest.JobSetCRD))
	expect(t, judge(create(jobSet(t, "{containers: [{ports: ["+strings.Repeat("{},", 1000)+"{}]}]}"))), "unchecked", "limit of 1000 items")

	var labels strings.Builder
	for i := range 2001 {
		fmt.Fprintf(&labels, "k%d: a,", i)
	}
	expect(t, judge(create(jobSet(t, "{nodeSelector: {"+labels.String()+"}}"))), "unchecked", "limit of 2000 entries")
	expect(t, judge(create(jobSet(t, "{resourceClaims: [{name: "+strings.Repeat("c", 9000)+"}]}"))), "unchecked", "limit of 8192 bytes")

	byKey := judgeBy(t, crdWith(t, "{type: object, additionalProperties: "+podSchema+"}"))
	underLongKey := fmt.Appendf(nil, `{"apiVersion":"example.com/v1","kind":"Thing","metadata":{"name":"a"},"spec":{%q:{"hostname":"a"}}}`, strings.Repeat("k", 4000))
	expect(t, byKey(create(underLongKey)), "unchecked", "longer than the limit")
}

// lateAfter is a context that ends once it has been asked so many times.
type lateAfter struct {
	context.Context
	asked, limit int
}

func (l *lateAfter) Err() error {
	if l.asked++; l.asked > l.limit {
		return context.DeadlineExceeded
	}
	return nil
}

func TestJudgingPodsStopsAtTheDeadline(t *testing.T) {
	set := ruletest.Set(t, New(catalogOf(t, crdWith(t, "{type: object, x-kubernetes-preserve-unknown-fields: true}")), nil))
	review := with(`{"podTemplates":[{"kind":"Thing","path":"spec.pods[*]"}]}`, create(underKey("pods", `{"hostname":"a"}`, 2000)))
	ctx := &lateAfter{Context: t.Context(), limit: 500}
	if verdict := set.Review(ctx, review); verdict.Result != validators.Unchecked || ctx.asked > 510 {
		t.Errorf("want a stop soon after 500 looks at the deadline, got %s after %d", verdict.Result, ctx.asked)
	}
}

func TestWorkingExamplesOfOperatorsAreValid(t *testing.T) {
	var crds [][]byte
	for _, path := range must(filepath.Glob(ruletest.Testdata(t, "pod-templates/crds") + "/*")) {
		crds = append(crds, documents(t, path)...)
	}
	judge, judged := judgeWith(t, New(catalogOf(t, crds...), nil)), 0
	for _, path := range must(filepath.Glob(ruletest.Testdata(t, "pod-templates/examples") + "/*")) {
		for _, object := range documents(t, path) {
			verdict := judge(manifest(create(object)))
			if verdict.Result == validators.Skipped {
				continue
			}
			judged++
			t.Run(filepath.Base(path), func(t *testing.T) {
				expect(t, verdict, "valid")
				// The Pod was looked at if a fault in it is found.
				spoilt := strings.Replace(string(object), `"containers":`, `"schedulingGates":[{"name":"a b"}],"containers":`, 1)
				if got := summary(judge(create([]byte(spoilt)))); !strings.Contains(got, "pod-scheduling") {
					t.Errorf("want a fault in the spoilt Pod, got %s", got)
				}
			})
		}
	}
	if judged == 0 {
		t.Error("no example was judged")
	}
}

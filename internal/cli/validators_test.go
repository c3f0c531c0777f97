package cli

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/internal/testkit/providertest"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest/oven"
	"github.com/fieldgate/fieldgate/test/cluster"
	"github.com/fieldgate/fieldgate/validators"
)

// declaredOven declares its kind and its parameter's type, as a program's own validator should.
type declaredOven struct{ oven.Validator }

func (o declaredOven) Describe() validators.Description {
	d := o.Validator.Describe()
	d.Kinds = validators.Kinds{{GroupVersionKind: schema.GroupVersionKind{Group: "bakery.example.com", Version: "v1", Kind: "Oven"}}}
	d.TypedParameters = validators.Parameters{{Name: "maxCelsius", Type: validators.IntegerParameter}}
	return d
}

func runWith(ctx context.Context, added validators.Validator, args string) commandOutcome {
	var stdout, stderr strings.Builder
	status := Run(ctx, Invocation{Args: strings.Fields(args), Stdout: &stdout, Stderr: &stderr, Validators: []validators.Validator{added}})
	return commandOutcome{stdout.String(), stderr.String(), status}
}

const hotOven = `apiVersion: bakery.example.com/v1
kind: Oven
metadata: {name: hot, namespace: shop}
spec: {celsius: 400, fuel: gas}
`

func TestCommandsKnowAnAddedValidator(t *testing.T) {
	c := newFakeCluster(t)
	c.serve(t, "bakery.example.com/v1", "Oven", "ovens", hotOven)
	inFolder(t, map[string]string{
		"oven.yaml": documents(hotOven, "apiVersion: v1\nkind: Namespace\nmetadata: {name: shop, labels: {fieldgate.dev/enforce: deny}}\n"),
	})
	run := func(args string) commandOutcome { return runWith(t.Context(), declaredOven{}, args) }

	run("check oven.yaml -o json").wantVerdicts(t, 1, "hot invalid spec.celsius")
	run("check oven.yaml -o json --set oven.maxCelsius=400").wantVerdicts(t, 0, "hot valid")
	run("audit -o json --kubeconfig "+c.kubeconfig).wantVerdicts(t, 1, "hot invalid spec.celsius")
	run("rules oven/heat").wantText(t, 0, "spec.celsius: must be at most 300")
	run("__complete check --set ov").wantText(t, 0, "oven.maxCelsius\n")

	// Without the template, and with one that calls another provider.
	for _, flags := range []string{"--only constraints", "--provider own"} {
		if err := os.WriteFile("policy.yaml", []byte(run("policy oven "+flags).stdout), 0o600); err != nil {
			t.Fatal(err)
		}
		run("check oven.yaml --set oven.maxCelsius=400 --policies policy.yaml").wantText(t, 1, "oven/heat", "fieldgate-oven-deny")
	}
}

func TestServeKnowsAnAddedValidator(t *testing.T) {
	endpoint := providertest.NewEndpoint(t)
	endpoint.Address, endpoint.HealthAddress = cluster.FreeAddress(), cluster.FreeAddress()
	t.Setenv("KUBERNETES_SERVICE_HOST", "")
	ctx, stop := context.WithCancel(t.Context())
	var serving sync.WaitGroup
	defer serving.Wait()
	defer stop()
	serving.Go(func() {
		runWith(ctx, declaredOven{}, fmt.Sprintf("serve --listen %s --health-listen %s --tls-cert %s --tls-key %s --client-ca %s",
			endpoint.Address, endpoint.HealthAddress, endpoint.Files.Certificate, endpoint.Files.Key, endpoint.Files.ClientCA))
	})

	key := providertest.Key(validators.Review{Object: ruletest.JSON(t, hotOven)})
	err := cluster.Eventually(ctx, func(context.Context) error {
		reply, err := endpoint.Ask(key)
		if err == nil && (len(reply.Items) != 1 || reply.Items[0].Value.Result != validators.Invalid) {
			t.Errorf("got %+v, want invalid", reply)
		}
		return err
	})
	if err != nil {
		t.Error(err)
	}
}

func TestPolicyPrintsWhatIsShipped(t *testing.T) {
	for flags, file := range map[string]string{"--only=template": "templates/shoot.yaml", "--only=constraints": "policies/shoot.yaml"} {
		shipped, err := os.ReadFile("../../" + file)
		if err != nil {
			t.Fatal(err)
		}
		if _, want, _ := strings.Cut(string(shipped), "DO NOT EDIT.\n"); runCommand(t, "", "policy", "shoot", flags).stdout != want {
			t.Errorf("policy shoot %s does not print %s; run make generate", flags, file)
		}
	}
}

func TestPolicyNamesMisuse(t *testing.T) {
	for args, want := range map[string]string{
		"policy shot":                   `did you mean "shoot"?`,
		"policy shoot --only both":      "use template or constraints",
		`policy shoot --provider a"b`:   "must be lower-case letters",
		"policy oven":                   "oven declares no kinds",
		"check --set oven.maxCelsius=a": "must be a 64-bit integer",
	} {
		runWith(t.Context(), oven.Validator{}, args).wantText(t, 2, want)
	}
}

func TestSetGivesANumber(t *testing.T) {
	const valid = "../../examples/eviction/valid.yaml"
	runCommand(t, "", "check", valid, "--set", "eviction.clockToleranceSeconds=60").wantText(t, 0)
	runCommand(t, "", "check", valid, "--set", "eviction.clockToleranceSeconds=-1").wantText(t, 2, "must be from 0 to 86400")
	runCommand(t, "", "__complete", "check", "--set", "customresource.").wantText(t, 0, "crds=installed\n", "crds=candidate\n")
}

//go:build e2e

package e2e

import (
	"context"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/fieldgate/fieldgate/test/cluster"
)

func TestTheNamespaceLabelDecidesWhatHappensToAnInvalidObject(t *testing.T) {
	withTighterWidgets(t)
	denying := namespace(t, "deny")
	denied(t, create(t, denying, widget(t, largeSize)), "[fieldgate-customresource-deny] customresource/", tooLarge)
	warned(t, create(t, namespace(t, "warn"), widget(t, largeSize)), "[fieldgate-customresource-warn] customresource/", tooLarge)
	admitted(t, create(t, namespace(t, ""), widget(t, largeSize)))
	admitted(t, create(t, denying, widget(t, smallSize)))
}

func TestAnInvalidObjectCanStillBeChangedAndRemoved(t *testing.T) {
	apply(t, sizedCRD("Widget", 100))
	everyReplicaSays(t, "valid", widget(t, largeSize), "installed")
	stored := admitted(t, create(t, namespace(t, "deny"), changed(t, widget(t, largeSize), "metadata: {finalizers: [e2e.fieldgate.dev/hold]}")))
	withTighterWidgets(t)

	ctx := t.Context()
	admitted(t, shared.Patch(ctx, stored, "spec: {note: no new fault}"))
	denied(t, shared.Patch(ctx, stored, "spec: {spare: 11}"), "spec.spare: ")
	denied(t, shared.Patch(ctx, stored, "spec: {size: 51}"), tooLarge)

	withParameters(t, "customresource", "allowPreexisting: false")
	denied(t, shared.Patch(ctx, stored, "spec: {note: the old fault counts}"), tooLarge)
	admitted(t, shared.Delete(ctx, stored))
	admitted(t, shared.Patch(ctx, stored, "metadata: {finalizers: null}"))
	if _, err := shared.Get(ctx, stored); !apierrors.IsNotFound(err) {
		t.Errorf("the object is not gone: %v", err)
	}
}

func TestOddCharactersAndLargeIntegersSurviveRego(t *testing.T) {
	withTighterWidgets(t)
	denying := namespace(t, "deny")
	const scottishFlag = "\U0001F3F4\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F"
	for _, text := range []string{"\x7f", scottishFlag} {
		invalid, valid := widget(t, largeSize), widget(t, smallSize)
		invalid.SetAnnotations(map[string]string{"note": text})
		valid.SetAnnotations(map[string]string{"note": text})
		denied(t, create(t, denying, invalid), tooLarge)
		admitted(t, create(t, denying, valid))
	}
	admitted(t, create(t, denying, changed(t, widget(t, smallSize), "spec: {user: 1000660000}")))
}

func TestStatusWritesAreJudgedWhereTheyAreRouted(t *testing.T) {
	withTighterWidgets(t)
	ctx := t.Context()
	optedIn := admitted(t, create(t, namespace(t, "deny"), widget(t, smallSize)))
	denied(t, shared.Patch(ctx, optedIn, "status: {seen: 11}", "status"), `"status.fieldgate.dev"`, "status.seen: ")
	admitted(t, shared.Patch(ctx, optedIn, "status: {seen: 10}", "status"))

	other := admitted(t, create(t, namespace(t, ""), widget(t, smallSize)))
	admitted(t, shared.Patch(ctx, other, "status: {seen: 11}", "status"))
}

func TestTheOwnNamespaceCannotBeLockedOut(t *testing.T) {
	withTighterWidgets(t)
	own := cluster.Ref("v1", "Namespace", "", cluster.Namespace)
	must(t, shared.Patch(t.Context(), own, "metadata: {labels: {fieldgate.dev/enforce: deny}}").Err)
	t.Cleanup(func() {
		must(t, shared.Patch(context.Background(), own, "metadata: {labels: {fieldgate.dev/enforce: null}}").Err)
	})
	// Gatekeeper sees changes to namespaces in order: once it has this one, it has that.
	later := namespace(t, "")
	must(t, shared.Patch(t.Context(), cluster.Ref("v1", "Namespace", "", later), "metadata: {labels: {fieldgate.dev/enforce: deny}}").Err)
	eventually(t, func() error { return isDenied(create(t, later, widget(t, largeSize)), tooLarge) })

	admitted(t, create(t, cluster.Namespace, widget(t, largeSize)))
}

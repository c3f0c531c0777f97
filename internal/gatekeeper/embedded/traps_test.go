package embedded

import (
	"context"
	"crypto/tls"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/open-policy-agent/frameworks/constraint/pkg/externaldata"

	"github.com/fieldgate/fieldgate/internal/gatekeeper/pki"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest/oven"
	"github.com/fieldgate/fieldgate/validators"
)

// These tests run the shipped Rego on the real driver, against providers that misbehave.

const noVerdict = "fieldgate could not validate this object: "

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// denyAll is a constraint that sends every object to the provider at admission.
func denyAll(name, parameters string) []byte {
	return fmt.Appendf(nil, `{"apiVersion": "constraints.gatekeeper.sh/v1beta1", "kind": "FieldgateCustomResource",
		"metadata": {"name": %q}, "spec": {"parameters": {%s}, "enforcementAction": "scoped",
		"scopedEnforcementActions": [{"action": "deny", "enforcementPoints": [{"name": "validation.gatekeeper.sh"}]}]}}`, name, parameters)
}

func fakeProvider(t *testing.T, handler http.HandlerFunc) (*httptest.Server, connection) {
	authority := must(pki.NewAuthority("test"))
	server := httptest.NewUnstartedServer(handler)
	server.TLS = &tls.Config{Certificates: []tls.Certificate{must(authority.Issue("provider")).TLS}}
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	return server, connection{providers: []string{"fieldgate"}, url: server.URL, timeout: time.Minute, authority: authority, client: must(authority.Issue("gatekeeper"))}
}

func connect(t *testing.T, to connection, policies ...[]byte) *Gatekeeper {
	g := &Gatekeeper{client: must(newClient(t.Context(), to))}
	if err := loadPolicies(t.Context(), g.client, policies); err != nil {
		t.Fatal(err)
	}
	return g
}

func create(t *testing.T, changes ...string) validators.Review {
	return validators.Review{Operation: validators.Create, Object: ruletest.JSON(t, oven.Sample, changes...)}
}

func messages(t *testing.T, g *Gatekeeper, review validators.Review) []string {
	t.Helper()
	var all []string
	for _, violation := range must(g.Evaluate(t.Context(), review)) {
		all = append(all, violation.Constraint+": "+violation.Message)
	}
	return all
}

func replying(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func item(fields string) string {
	return `{"response": {"items": [{"key": "k", ` + fields + `}]}}`
}

func TestNoFailureIsASilentPass(t *testing.T) {
	const valid = `"value": {"result": "valid"}`
	hang := func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	}
	for name, test := range map[string]struct {
		handler http.HandlerFunc
		breaks  func(*httptest.Server, *connection)
		cause   string
	}{
		"item error":               {handler: replying(200, item(`"error": "bad key"`)), cause: "bad key"},
		"item error and value":     {handler: replying(200, item(`"error": "bad key", `+valid)), cause: "bad key"},
		"system error":             {handler: replying(200, `{"response": {"systemError": "busy", "items": [{`+valid+`}]}}`), cause: "busy"},
		"non-200, no system error": {handler: replying(502, `{}`), cause: "HTTP status 502"},
		"non-200 with a verdict":   {handler: replying(500, item(valid)), cause: "HTTP status 500"},
		"not JSON":                 {handler: replying(200, `<html>`), cause: "unmarshal"},
		"empty body":               {handler: replying(200, ``), cause: "unmarshal"},
		"item missing":             {handler: replying(200, `{"response": {}}`), cause: "not a verdict"},
		"two items":                {handler: replying(200, `{"response": {"items": [{`+valid+`}, {`+valid+`}]}}`), cause: "not a verdict"},
		"no value":                 {handler: replying(200, item(`"value": null`)), cause: "not a verdict"},
		"value is text":            {handler: replying(200, item(`"value": "valid"`)), cause: "not a verdict"},
		"unknown result":           {handler: replying(200, item(`"value": {"result": "fine"}`)), cause: "not a verdict"},
		"invalid without errors":   {handler: replying(200, item(`"value": {"result": "invalid", "errors": []}`)), cause: "not a verdict"},
		"errors are not a list":    {handler: replying(200, item(`"value": {"result": "valid", "errors": "many"}`)), cause: "not a verdict"},
		"finding without message":  {handler: replying(200, item(`"value": {"result": "invalid", "errors": [{"rule": "a/b", "field": "c"}]}`)), cause: "not a verdict"},
		"unchecked":                {handler: replying(200, item(`"value": {"result": "unchecked", "reason": "no\nCRD"}`)), cause: "no CRD"},
		"unchecked without reason": {handler: replying(200, item(`"value": {"result": "unchecked"}`)), cause: "not a verdict"},
		"timeout":                  {handler: hang, breaks: func(_ *httptest.Server, c *connection) { c.timeout = time.Second }, cause: "deadline"},
		"zero timeout":             {handler: replying(200, item(valid)), breaks: func(_ *httptest.Server, c *connection) { c.timeout = 0 }, cause: "deadline"},
		"refused":                  {handler: hang, breaks: func(s *httptest.Server, _ *connection) { s.Close() }, cause: "refused"},
		"untrusted server":         {handler: hang, breaks: func(_ *httptest.Server, c *connection) { c.authority = must(pki.NewAuthority("other")) }, cause: "certificate"},
		"no Provider":              {handler: hang, breaks: func(_ *httptest.Server, c *connection) { c.providers = nil }, cause: "not found"},
	} {
		t.Run(name, func(t *testing.T) {
			server, to := fakeProvider(t, test.handler)
			if test.breaks != nil {
				test.breaks(server, &to)
			}
			g := connect(t, to, denyAll("closed", ""), denyAll("open", `"onFailure": "allow"`))
			got := messages(t, g, create(t))
			if len(got) != 1 || !strings.HasPrefix(got[0], "closed: "+noVerdict) || !strings.Contains(got[0], test.cause) {
				t.Errorf("want one violation, under onFailure: deny, naming %q; got %q", test.cause, got)
			}
		})
	}
}

// A key that is not base64 is how the builtin comes to be undefined.
func TestAnUndefinedCallIsAViolation(t *testing.T) {
	shipped := must(shippedTemplates())[0]
	rawKeys := strings.Replace(string(shipped), "base64.encode(json.marshal(", "trim_space(json.marshal(", 1)
	_, to := fakeProvider(t, replying(200, item(`"value": {"result": "valid"}`)))
	g := connect(t, to, []byte(rawKeys), denyAll("closed", ""))

	if got := messages(t, g, create(t)); len(got) != 0 {
		t.Errorf("plain object: got %q", got)
	}
	got := messages(t, g, create(t, `metadata.annotations: {note: "\x7f"}`))
	if len(got) != 1 || !strings.Contains(got[0], noVerdict+"the call to the provider gave no result") {
		t.Errorf("object with DEL: got %q", got)
	}
}

func TestACachedReplyIsAVerdict(t *testing.T) {
	var calls atomic.Int64
	_, to := fakeProvider(t, func(w http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		var request externaldata.ProviderRequest
		_ = json.NewDecoder(r.Body).Decode(&request)
		verdict := `{"result": "valid"}`
		if strings.Contains(string(must(base64.StdEncoding.DecodeString(request.Request.Keys[0]))), "900") {
			verdict = `{"result": "invalid", "errors": [{"rule": "oven/heat", "field": "spec.celsius", "message": "too hot"}]}`
		}
		fmt.Fprintf(w, `{"response": {"items": [{"key": %q, "value": %s}]}}`, request.Request.Keys[0], verdict)
	})
	g := connect(t, to, denyAll("c", ""))
	for range 2 {
		if got := messages(t, g, create(t)); len(got) != 0 {
			t.Errorf("valid object: got %q", got)
		}
		if got := messages(t, g, create(t, "spec.celsius: 900")); len(got) != 1 || got[0] != "c: oven/heat: spec.celsius: too hot" {
			t.Errorf("invalid object: got %q", got)
		}
	}
	if calls.Load() != 2 {
		t.Errorf("echoed keys should be answered from the cache the second time; got %d calls", calls.Load())
	}
}

// recorder answers for the oven validator, whichever is asked, and keeps the reviews.
type recorder struct {
	set     *validators.Set
	reviews chan validators.Review
}

func (r recorder) Describe() []validators.Description { return r.set.Describe() }

func (r recorder) Review(ctx context.Context, review validators.Review) validators.Verdict {
	r.reviews <- review
	review.Validator = ""
	return r.set.Review(ctx, review)
}

func start(t *testing.T, policies [][]byte, namespaces ...[]byte) (*Gatekeeper, chan validators.Review) {
	r := recorder{ruletest.Set(t, oven.Validator{}), make(chan validators.Review, 100)}
	g := must(Start(t.Context(), r, policies, namespaces))
	t.Cleanup(g.Close)
	return g, r.reviews
}

func TestOddCharactersDoNotSwitchThePolicyOff(t *testing.T) {
	g, _ := start(t, [][]byte{denyAll("c", "")})
	for _, text := range []string{`\x7f`, `\U0001F3F4\U000E0067\U000E0062\U000E007F`, `\0\e\u2028<&>`} {
		note := `metadata.annotations: {note: "` + text + `"}`
		if got := messages(t, g, create(t, note, "spec.celsius: 900")); len(got) != 1 || !strings.Contains(got[0], "oven/heat") {
			t.Errorf("invalid object with %s: got %q", text, got)
		}
		if got := messages(t, g, create(t, note)); len(got) != 0 {
			t.Errorf("valid object with %s: got %q", text, got)
		}
	}
}

func TestLargeIntegersAreIntegersAgain(t *testing.T) {
	g, reviews := start(t, [][]byte{denyAll("c", "")})
	for _, number := range []string{"1000000", "1000660000", "9007199254740993", "9223372036854775807", "-9223372036854775808"} {
		if got := messages(t, g, create(t, "spec.serial: "+number)); len(got) != 0 {
			t.Errorf("%s: got %q", number, got)
		}
		if sent := string((<-reviews).Object); !strings.Contains(sent, "e+") {
			t.Errorf("%s no longer arrives in exponent form, so this test shows nothing: %s", number, sent)
		}
	}
}

func TestGatekeeperNeverAnswersFromItsCache(t *testing.T) {
	g, reviews := start(t, [][]byte{denyAll("one", ""), denyAll("two", `"reportWarnings": true`)})
	for range 3 {
		messages(t, g, create(t))
	}
	if len(reviews) != 3 {
		t.Errorf("want one call for each of 3 evaluations, got %d", len(reviews))
	}
}

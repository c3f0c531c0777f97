package provider_test

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/fieldgate/fieldgate/internal/testkit/providertest" //nolint:staticcheck // The tests read better without the prefix.
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest/oven"
	"github.com/fieldgate/fieldgate/provider"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/validatortest"
)

// patient options keep a busy test machine from meeting the deadline.
var patient = provider.Options{Deadline: time.Minute, DrainDelay: time.Millisecond}

func serveOvens(t *testing.T, adjust ...func(*provider.TLS)) *Endpoint {
	e, _ := Serve(t, ruletest.Set(t, oven.Validator{}), patient, adjust...)
	return e
}

func key(t testing.TB, changes ...string) string {
	return Key(validators.Review{Operation: validators.Create, Object: ruletest.JSON(t, oven.Sample, changes...)})
}

func TestEveryKeyGetsItsItemInOrder(t *testing.T) {
	plain := `{"operation": "CREATE", "object": ` + string(ruletest.JSON(t, oven.Sample)) + `}`
	deep := `{"object": {"a":` + strings.Repeat("[", 20000) + strings.Repeat("]", 20000) + "}}"
	tests := []struct {
		key     string
		echoed  bool
		result  validators.Result
		failure string
	}{
		{key: key(t), result: validators.Valid},
		{key: key(t, "spec.celsius: 900"), result: validators.Invalid},
		{key: key(t, "kind: Toaster"), result: validators.Skipped},
		{key: key(t, "metadata.name: panic"), result: validators.Unchecked},
		{key: plain, echoed: true, result: validators.Valid},
		{key: strings.Replace(plain, "220", "1e+06", 1), echoed: true, result: validators.Invalid},
		{key: base64.StdEncoding.EncodeToString([]byte(plain)), echoed: true, result: validators.Valid},
		{key: "", echoed: true, failure: "must be a JSON object"},
		{key: "nginx:latest", echoed: true, failure: "must be a JSON object"},
		{key: `{"object": `, echoed: true, failure: "not a review"},
		{key: plain + " and more", echoed: true, failure: "not a review"},
		{key: `{"object": null}`, echoed: true, failure: `needs an "object"`},
		{key: `{"object": {}, "manifest": "yes"}`, echoed: true, failure: "manifest must be true or false"},
		{key: `{"object": {}, "subresource": "", "echoKey": false}`, failure: `did you mean "subResource"?`},
		{key: deep, echoed: true, failure: "limit of 256 levels"},
		{key: `{"echoKey": false, "object": {"a": [` + strings.Repeat("0,", 500_000) + "0]}}", failure: "limit of 500000 values"},
	}
	var keys []string
	for _, test := range tests {
		keys = append(keys, test.key)
	}
	reply := Must(serveOvens(t).Ask(keys...))
	if reply.Status != http.StatusOK || reply.SystemError != "" || len(reply.Items) != len(keys) {
		t.Fatalf("got status %d, %q and %d items", reply.Status, reply.SystemError, len(reply.Items))
	}
	for i, test := range tests {
		item := reply.Items[i]
		if (item.Key == test.key) != test.echoed || (!test.echoed && item.Key != "fieldgate") {
			t.Errorf("item %d has the key %.40q", i, item.Key)
		}
		if item.Value.Result != test.result || !strings.Contains(item.Error, test.failure) || (item.Error == "") != (test.failure == "") {
			t.Errorf("item %d: got %+v and %q", i, item.Value, item.Error)
		}
	}
}

func TestRefusalsAreProviderResponses(t *testing.T) {
	e := serveOvens(t)
	oversized := Request(strings.Repeat("A", 16<<20))
	for _, test := range []struct {
		body   io.Reader
		status int
		want   string
	}{
		{strings.NewReader(""), 400, "not a ProviderRequest"},
		{strings.NewReader("{}"), 400, "no request.keys"},
		{strings.NewReader(`{"kind": "Pod"}`), 400, "another kind"},
		{strings.NewReader(`{"request": {"keys": ["a", 1]}}`), 400, "must be a string"},
		{strings.NewReader(`{"request": {"keys": "a"}}`), 400, "not a ProviderRequest"},
		{strings.NewReader(`{"request": {"keys": []}} {}`), 400, "not a ProviderRequest"},
		{strings.NewReader(`{"a":` + strings.Repeat("[", 20000)), 400, "limit of 256 levels"},
		{bytes.NewReader(Request(make([]string, 1001)...)), 413, "limit of 1000"},
		{bytes.NewReader(oversized), 413, "limit of 16 MiB"},
		{io.MultiReader(bytes.NewReader(oversized)), 413, "limit of 16 MiB"},
		{bytes.NewReader(Request()), 200, ""},
	} {
		reply, err := e.Post(t.Context(), e.Client, test.body)
		if err != nil || reply.Status != test.status || !strings.Contains(reply.SystemError, test.want) || len(reply.Items) > 0 {
			t.Errorf("want %d %q, got %+v (%v)", test.status, test.want, reply, err)
		}
	}
	for route, status := range map[string]int{"/validate": 405, "/metrics": 404} {
		response, err := e.Client.Get("https://" + e.Address + route)
		if err != nil {
			t.Fatal(err)
		}
		if reply, err := ReadReply(response); err != nil || reply.Status != status || reply.SystemError == "" {
			t.Errorf("GET %s: got %+v (%v)", route, reply, err)
		}
		response.Body.Close()
	}
}

func TestRequestsAtTheLimitsAreAnswered(t *testing.T) {
	e := serveOvens(t)
	if reply := Must(e.Ask(slices.Repeat([]string{key(t)}, 1000)...)); len(reply.Items) != 1000 || reply.Items[999].Value.Result != validators.Valid {
		t.Errorf("1000 keys: got %d items and %q", len(reply.Items), reply.SystemError)
	}
	body := Request(key(t, "spec.x: "+strings.Repeat("[", 254)+strings.Repeat("]", 254)))
	body = append(body, bytes.Repeat([]byte(" "), 16<<20-len(body))...)
	if reply := Must(e.Post(t.Context(), e.Client, bytes.NewReader(body))); len(reply.Items) != 1 || reply.Items[0].Value.Result != validators.Valid {
		t.Errorf("16 MiB and 256 levels: got %+v", reply)
	}
}

func TestNewErrorsSurviveTruncation(t *testing.T) {
	old := "spec.celsius: 20\nspec.trays: [" + strings.Repeat("{loaves: 13},", 150) + "]"
	verdict := Must(serveOvens(t).Ask(Key(validators.Review{
		Operation: validators.Update,
		Object:    ruletest.JSON(t, oven.Sample, old, "spec.trays[150]: {loaves: 14}"),
		OldObject: ruletest.JSON(t, oven.Sample, old),
	}))).Items[0].Value
	if !verdict.Truncated || len(verdict.Errors) != 100 || len(verdict.Warnings) != 0 {
		t.Fatalf("got %d errors and %d warnings, truncated: %t", len(verdict.Errors), len(verdict.Warnings), verdict.Truncated)
	}
	if first := verdict.Errors[0]; first.Field != "spec.trays[150].loaves" || first.Preexisting {
		t.Errorf("the first error is %+v", first)
	}
}

func TestLongFieldsAreCut(t *testing.T) {
	long := Key(validators.Review{Object: []byte(`{"apiVersion": "a/v1", "kind": "Oven", "` + strings.Repeat("k", 5000) + `": 1}`)})
	if warnings := Must(serveOvens(t).Ask(long)).Items[0].Value.Warnings; len(warnings[0].Field) != 1024 {
		t.Errorf("got a field of %d bytes", len(warnings[0].Field))
	}
}

func TestReadiness(t *testing.T) {
	var synced atomic.Bool
	options := patient
	options.Ready = func() error {
		if !synced.Load() {
			return errors.New("CRDs are not synced")
		}
		return nil
	}
	e, _ := Serve(t, ruletest.Set(t, oven.Validator{}), options)
	if reply := Must(e.Ask(key(t))); !strings.Contains(reply.SystemError, "not synced") || len(reply.Items) > 0 {
		t.Errorf("want a system error and nothing to cache, got %+v", reply)
	}
	alive, _ := e.Get("/healthz")
	before, why := e.Get("/readyz")
	synced.Store(true)
	after, _ := e.Get("/readyz")
	if alive != 200 || before != 503 || !strings.Contains(why, "not synced") || after != 200 {
		t.Errorf("healthz %d; readyz %d %q, then %d", alive, before, why, after)
	}
}

func TestMetricsAndLogs(t *testing.T) {
	var logs bytes.Buffer
	options := patient
	options.Logger = slog.New(slog.NewJSONHandler(&logs, &slog.HandlerOptions{Level: slog.LevelDebug}))
	e, stop := Serve(t, ruletest.Set(t, oven.Validator{}), options)
	Must(e.Ask(key(t), key(t, "spec.celsius: 900", "spec.fuel: hunter2"), key(t, "apiVersion: hunter2/a/b"), "hunter2"))
	Must(e.Post(t.Context(), e.Client, strings.NewReader(`{"hunter2`)))

	_, metrics := e.Get("/metrics")
	expiry := Must(Must(provider.WatchFiles(e.Files, nil)).Certificate()).Leaf.NotAfter.Unix()
	for _, line := range []string{
		`fieldgate_reviews_total{result="valid",validator="oven"} 1`,
		`fieldgate_reviews_total{result="invalid",validator="oven"} 1`,
		`fieldgate_reviews_total{result="unchecked",validator="none"} 1`,
		`fieldgate_findings_total{rule="oven/heat",severity="error"} 1`,
		`fieldgate_findings_total{rule="oven/fuel",severity="warning"} 1`,
		`fieldgate_review_duration_seconds_count{validator="oven"} 2`,
		`fieldgate_refused_requests_total{reason="malformed"} 1`,
		`fieldgate_bad_keys_total 1`,
		fmt.Sprint("fieldgate_certificate_expiry_timestamp_seconds ", strconv.FormatFloat(float64(expiry), 'g', -1, 64)),
	} {
		if !strings.Contains(metrics, line+"\n") {
			t.Errorf("the metrics lack %s", line)
		}
	}
	stop()
	if text := logs.String(); strings.Count(text, `"msg":"review"`) != 3 || strings.Contains(text, "hunter2") || strings.Contains(text, "morning") {
		t.Errorf("want three reviews and nothing of their objects in the log:\n%s", text)
	}
}

func FuzzRequest(f *testing.F) {
	for _, review := range validatortest.Reviews(f, oven.Validator{}) {
		f.Add(Request(Key(review), "x"))
		f.Add(Must(base64.StdEncoding.DecodeString(Key(review))))
	}
	f.Add([]byte(`{"object": {"apiVersion": "a/v1", "kind": "Oven", "spec": {"serial": 9.223372036854776e+18, "power": "1e9999"}}}`))
	handler := Must(provider.New(ruletest.Set(f, oven.Validator{Pause: func(context.Context) {}}), patient)).Handler()
	f.Fuzz(func(t *testing.T, text []byte) {
		// As a body, and as a key, which mutation would seldom reach through base64.
		for i, body := range [][]byte{text, Request(base64.StdEncoding.EncodeToString(text))} {
			recorder := httptest.NewRecorder()
			handler.ServeHTTP(recorder, httptest.NewRequest(http.MethodPost, "/validate", bytes.NewReader(body)))
			reply, err := ReadReply(recorder.Result()) //nolint:bodyclose // A recorder's body holds nothing.
			if err != nil || (reply.Status == http.StatusOK) != (reply.SystemError == "") || (i == 1 && len(reply.Items) != 1) {
				t.Fatalf("got %+v (%v)", reply, err)
			}
			for _, item := range reply.Items {
				unplanned := strings.Contains(item.Value.Reason, "panicked") && !strings.Contains(item.Value.Reason, "the door fell off")
				if unplanned || (item.Error == "") == (item.Value.Result == "") {
					t.Fatalf("got %+v", item)
				}
			}
		}
	})
}

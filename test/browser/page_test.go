//go:build e2e

package browser

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/fieldgate/fieldgate/internal/report"
	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/validators"
)

//go:embed driver.js
var driver string

const markup = `</script><img src="/image" onerror="alert(1)"> $SCRIPT`

func page(t *testing.T, findings int) []byte {
	t.Helper()
	var text bytes.Buffer
	rule := &validators.Rule{ID: "bakery/size", Summary: "A loaf fits the oven."}
	sink, err := report.New("html", &text, report.Options{Command: "audit", Change: "a smaller oven", Rules: []*validators.Rule{rule}})
	results := scan.NewResults(sink, scan.Gate{})
	for i := 0; i < findings && err == nil; i++ {
		finding := scan.Finding{Finding: validators.Finding{Field: "spec.size", Rule: rule.ID, Message: "must be at most 5"}, New: i%10 == 0}
		if i == 1 {
			finding.Message = markup
		}
		err = results.Add(scan.Result{
			Kind: "Loaf", Namespace: fmt.Sprint("team-", min(i%1000, 500)), Name: fmt.Sprint("loaf-", i),
			Result: validators.Invalid, Errors: []scan.Finding{finding},
		})
	}
	if err == nil {
		err = results.Close()
	}
	if err != nil {
		t.Fatal(err)
	}
	return text.Bytes()
}

func startChromium(t *testing.T, url string) {
	t.Helper()
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		// With a debugging port it stays open until it is told to end.
		"--remote-debugging-port=0", "--window-size=1280,900",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	profile, err := os.MkdirTemp("", "fieldgate-chromium")
	if err != nil {
		t.Fatal(err)
	}
	chromium := exec.CommandContext(t.Context(), "chromium", append(args, "--user-data-dir="+profile, url)...)
	chromium.Cancel, chromium.WaitDelay = func() error { return chromium.Process.Signal(os.Interrupt) }, 10*time.Second
	if err := chromium.Start(); err != nil {
		t.Fatalf("this test needs chromium on PATH: %v", err)
	}
	t.Cleanup(func() {
		_ = chromium.Wait()
		_ = os.RemoveAll(profile)
	})
}

func TestThePageWorksWithFiftyThousandFindings(t *testing.T) {
	report := page(t, 50_000)
	seen := make(chan map[string]string, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			fmt.Fprintf(w, `<!doctype html><iframe src="/report" width="1200" height="800"></iframe><script>%s</script>`, driver)
		case "/report":
			_, _ = w.Write(report)
		case "/seen":
			var observations map[string]string
			_ = json.NewDecoder(r.Body).Decode(&observations)
			seen <- observations
		case "/favicon.ico":
		default:
			t.Errorf("the page asked for %s", r.URL)
		}
	}))
	t.Cleanup(server.Close)
	startChromium(t, server.URL)

	want := map[string]string{
		"start": "1 to 100 of 50,000", "rows": "100", "styled": "fixed", "topNamespace": "team-50025,000", "barHasWidth": "true",
		"nextPage": "101 to 200 of 50,000", "afterBar": "1 to 100 of 25,000", "onlyNew": "1 to 100 of 5,000",
		"filtered": "Loaf team-500/loaf-49999", "explained": "A loaf fits the oven.",
		"markup": "spec.size" + markup, "images": "0", "none": "No finding matches",
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	select {
	case got := <-seen:
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	case <-ctx.Done():
		t.Fatal("the browser did not report")
	}
}

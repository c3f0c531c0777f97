//go:build e2e

package browser

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

var shots = flag.String("shots", "", "folder for screenshots and printed pages")

type screen struct{ width, height int }

var desktop, phone = screen{1280, 900}, screen{390, 740}

// reader uses one tab, with a real mouse and keyboard.
type reader struct {
	t            *testing.T
	session, url string
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// open shows a report from a file. The test fails if the page throws, logs a fault or asks for anything else.
func open(t *testing.T, on screen, page []byte, fragment string) *reader {
	t.Helper()
	path := filepath.Join(t.TempDir(), "report.html")
	must(t, os.WriteFile(path, page, 0o600))
	var tab struct{ TargetID, SessionID string }
	must(t, browser.call("", "Target.createTarget", params{"url": "about:blank"}, &tab))
	must(t, browser.call("", "Target.attachToTarget", params{"targetId": tab.TargetID, "flatten": true}, &tab))
	r := &reader{t, tab.SessionID, "file://" + path}
	browser.onEvent = func(method string, details json.RawMessage) {
		var event struct{ Request struct{ URL string } }
		_ = json.Unmarshal(details, &event)
		if method == "Runtime.exceptionThrown" || method == "Log.entryAdded" || method == "Network.requestWillBeSent" && event.Request.URL != r.url {
			t.Errorf("%s: %s", method, details)
		}
	}
	t.Cleanup(func() {
		browser.onEvent = func(string, json.RawMessage) {}
		must(t, browser.call("", "Target.closeTarget", params{"targetId": tab.TargetID}, nil))
	})
	for _, domain := range []string{"Runtime", "Log", "Network"} {
		r.call(domain+".enable", nil, nil)
	}
	r.call("Emulation.setDeviceMetricsOverride", params{"width": on.width, "height": on.height, "deviceScaleFactor": 1, "mobile": on == phone}, nil)
	r.load("Page.navigate", params{"url": r.url + fragment})
	return r
}

func (r *reader) call(method string, with params, result any) {
	r.t.Helper()
	must(r.t, browser.call(r.session, method, with, result))
}

// tryEval gives the value of an expression as text. In it, $ and $$ find elements.
func (r *reader) tryEval(expression string) (string, error) {
	var reply struct {
		Result           struct{ Value string }
		ExceptionDetails json.RawMessage
	}
	err := browser.call(r.session, "Runtime.evaluate", params{"expression": "String(" + expression + ")", "includeCommandLineAPI": true}, &reply)
	if err == nil && reply.ExceptionDetails != nil {
		err = fmt.Errorf("%s: %s", expression, reply.ExceptionDetails)
	}
	return reply.Result.Value, err
}

func (r *reader) eval(format string, args ...any) string {
	r.t.Helper()
	value, err := r.tryEval(fmt.Sprintf(format, args...))
	must(r.t, err)
	return value
}

func (r *reader) await(what string, isDone func() bool) {
	r.t.Helper()
	for deadline := time.Now().Add(patience); !isDone(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.t.Fatal("waited in vain for " + what)
		}
	}
}

func (r *reader) awaitTrue(expression string) {
	r.t.Helper()
	r.await(expression, func() bool {
		// There is no answer while a page is being replaced.
		value, _ := r.tryEval(expression)
		return value == "true"
	})
}

func (r *reader) load(method string, with params) {
	r.t.Helper()
	r.eval("window.isOld = true")
	r.call(method, with, nil)
	r.awaitTrue(`!window.isOld && document.readyState === "complete"`)
}

func (r *reader) back() {
	r.t.Helper()
	r.eval(`(window.wentBack = false, addEventListener("popstate", () => wentBack = true), history.back())`)
	r.awaitTrue("wentBack")
}

func (r *reader) click(selector string) {
	r.t.Helper()
	var box struct{ X, Y, Width, Height float64 }
	must(r.t, json.Unmarshal([]byte(r.eval(`($(%q).scrollIntoView({block: "nearest"}), JSON.stringify($(%[1]q).getBoundingClientRect()))`, selector)), &box))
	if box.Width == 0 {
		r.t.Fatalf("%s is not shown", selector)
	}
	for _, step := range []string{"mousePressed", "mouseReleased"} {
		r.call("Input.dispatchMouseEvent", params{"type": step, "x": box.X + box.Width/2, "y": box.Y + box.Height/2, "button": "left", "clickCount": 1}, nil)
	}
}

// press types into what has the focus. Enter is "\r".
func (r *reader) press(keys string) {
	r.t.Helper()
	for _, key := range keys {
		r.call("Input.dispatchKeyEvent", params{"type": "char", "text": string(key)}, nil)
	}
}

func (r *reader) choose(menu, value string) {
	r.t.Helper()
	r.eval(`($(%q).value = %q, $(%[1]q).dispatchEvent(new Event("input")))`, menu, value)
}

// texts is what can be seen of the matching elements, with " | " between them.
func (r *reader) texts(selector string) string {
	r.t.Helper()
	return r.eval(`$$(%q).filter(e => e.checkVisibility()).map(e => e.innerText.trim().replace(/\s+/g, " ")).join(" | ")`, selector)
}

func (r *reader) sees(selector, want string) {
	r.t.Helper()
	if got := r.texts(selector); got != want {
		r.t.Errorf("%s:\n got %q\nwant %q", selector, got, want)
	}
}

func (r *reader) seesAmong(selector string, wants ...string) {
	r.t.Helper()
	got := r.texts(selector)
	for _, want := range wants {
		if !strings.Contains(got, want) {
			r.t.Errorf("%s: no %q in %q", selector, want, got)
		}
	}
}

func (r *reader) finds(expression, want string) {
	r.t.Helper()
	if got := r.eval("%s", expression); got != want {
		r.t.Errorf("%s:\n got %q\nwant %q", expression, got, want)
	}
}

func (r *reader) hasFocusOn(selector string) {
	r.t.Helper()
	r.finds(fmt.Sprintf("document.activeElement.matches(%q)", selector), "true")
}

// capture returns the file that a command makes, and keeps it if -shots says where.
func (r *reader) capture(name, method string) []byte {
	r.t.Helper()
	var file struct{ Data []byte }
	r.call(method, nil, &file)
	if *shots != "" {
		must(r.t, os.WriteFile(filepath.Join(*shots, name), file.Data, 0o600))
	}
	return file.Data
}

func (r *reader) screenshot(name string) {
	r.t.Helper()
	if *shots != "" {
		r.capture(name+".png", "Page.captureScreenshot")
	}
}

func (r *reader) download(selector, name string) string {
	r.t.Helper()
	folder := r.t.TempDir()
	must(r.t, browser.call("", "Browser.setDownloadBehavior", params{"behavior": "allow", "downloadPath": folder}, nil))
	r.click(selector)
	var text []byte
	r.await(name, func() bool {
		// The file gets its name when it is whole.
		text, _ = os.ReadFile(filepath.Join(folder, name))
		return len(text) > 0
	})
	return string(text)
}

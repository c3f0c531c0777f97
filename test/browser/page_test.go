//go:build e2e

package browser

import (
	"encoding/csv"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fieldgate/fieldgate/internal/report"
	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/validators"
)

const (
	firstObject  = "#rows tr:first-child td:nth-child(2)"
	topNamespace = "#by-namespace tbody tr:first-child"
	tone         = `$("#verdict").className`
	fitsTheWidth = "document.documentElement.scrollWidth <= document.documentElement.clientWidth"
)

func TestItOpensOnErrorsAndSaysWhatWasChecked(t *testing.T) {
	r := open(t, desktop, largeCluster(t), "")
	r.screenshot("desktop")
	r.sees("#headline", "1,502 errors in 1,382 invalid objects")
	r.sees("#rest", "24,000 warnings. 25,383 objects checked in all.")
	r.sees("#facts dd", "the cluster production at api.example.com | 2026-03-04 05:06 UTC | strict")
	r.seesAmong("#about", "25,383 Loaf.bakery.example", "--profile strict", "no Oven was loaded")
	r.sees("#tabs button", "Errors 1,502 | Warnings 24,000 | All 25,502")
	r.sees(".count", "1 to 50 of 1,502 | 1 to 50 of 1,502")
	r.finds(`$$("#rows .badge.error").length`, "50")

	r.sees("#by-rule tbody tr", "bakery/size 1,382 1,382 0 | bakery/flour 120 120 0 | bakery/crust 0 0 24,000")
	r.sees("#by-namespace button", "team-10 | team-30 | "+longName+"blue | "+longName+"green | team-2 | team-1 | and 116 more namespaces")
	r.finds(`$$("#by-namespace td").some(e => e.scrollWidth > e.clientWidth)`, "false")
	r.finds(`$("#by-rule .error .fill").offsetWidth === $("#by-rule .error .track").offsetWidth`, "true")
	r.finds(`new Set($$(".fill").map(e => getComputedStyle(e).backgroundColor)).size`, "2")
	r.finds(`$$("#namespace option").slice(3, 14).map(e => e.value.slice(5))`, "1,2,3,4,5,6,7,8,9,10,11")

	r.click("#by-namespace .more")
	r.sees("#by-namespace tbody tr:last-child", "team-120 0 0 200")

	r.click("#tab-warning")
	r.sees("#headline", "24,000 warnings in 24,000 objects")
	r.sees("#by-rule tbody tr:first-child button", "bakery/crust")
}

func TestManyKindsLeaveTheFindingsOnTheFirstScreen(t *testing.T) {
	var results []scan.Result
	for i := range 100 {
		results = append(results, loaf("shop", "big", tooLarge))
		results[i].Kind = fmt.Sprint("Loaf", i)
	}
	r := open(t, desktop, pageOf(t, report.Options{}, results...), "")
	r.finds(fmt.Sprint(`$("#rows tr").getBoundingClientRect().bottom < `, desktop.height), "true")
	r.sees("#about .more", "and 97 more kinds")
	r.click("#about .more")
	r.seesAmong("#about", "1 Loaf99.bakery.example")
}

func TestFiltersLiveInTheURL(t *testing.T) {
	r := open(t, desktop, largeCluster(t), "")
	showsTeam2 := func() {
		t.Helper()
		r.sees("#headline", "240 errors in 120 invalid objects in namespace team-2")
		r.sees("#by-namespace tbody tr", "team-2 120 240 200")
		r.finds(`$$("#rows td:nth-child(2)").every(e => e.innerText.includes("team-2/"))`, "true")
		r.finds(`[location.hash, $("#namespace").value, $("#search").value]`, "#namespace=team-2,team-2,")
	}
	r.choose("#namespace", "team-2")
	showsTeam2()
	r.load("Page.reload", nil)
	showsTeam2()

	r.click("#search")
	r.press("ODD-119 flour")
	r.sees("#headline", "1 error in 1 invalid object in namespace team-2, matching “ODD-119 flour”")
	r.hasFocusOn("#search")
	r.back()
	showsTeam2()

	r.eval(`location.href = "about:blank"`)
	r.awaitTrue(`location.href === "about:blank"`)
	r.eval("history.back()")
	r.awaitTrue(`location.protocol === "file:" && document.readyState === "complete"`)
	showsTeam2()

	r.choose("#rule", "bakery/crust")
	r.click("#tab-warning")
	r.click(".next")
	r.finds("location.hash", "#severity=warning&namespace=team-2&rule=bakery%2Fcrust&page=2")
	r.click("#clear")
	r.sees("#headline", "1,502 errors in 1,382 invalid objects")
	r.finds(`[location.hash, $("#namespace").value, $("#rule").value]`, ",,")
	r.hasFocusOn("#clear")
	r.back()
	r.sees("#count", "51 to 100 of 200")
}

func TestPagingAndFocus(t *testing.T) {
	r := open(t, desktop, largeCluster(t), "#namespace=team-2&rule=bakery/size")
	r.sees("#rows tr:nth-child(-n+3) td:nth-child(2)", "Loaf team-2/odd-0 | Loaf team-2/odd-1 | Loaf team-2/odd-2")
	r.click("#below .next")
	r.sees(firstObject, "Loaf team-2/odd-50")
	r.finds(`$("#rows").getBoundingClientRect().top > 0`, "true")
	r.press("\r\r")
	r.sees("#count", "101 to 120 of 120")
	r.hasFocusOn("#below .next")

	r.click("#clear")
	r.click(topNamespace + " button")
	r.sees("#headline", "602 errors in 602 invalid objects in namespace team-10")
	r.hasFocusOn(topNamespace + " button")
	r.press("\r")
	r.sees("#count", "1 to 50 of 1,502")
	r.hasFocusOn(topNamespace + " button")
}

func TestAFindingOpensInPlace(t *testing.T) {
	r := open(t, desktop, whatIf(t), "")
	r.click("#rows tr:last-child .opener")
	r.screenshot("opened")
	r.seesAmong("#rows tr:nth-child(3)", "A loaf fits the oven.", "ask the operator", "Refused on create spec.size: 9", "Accepted on create spec.size: 5")
	r.finds(`[location.hash, document.activeElement.ariaExpanded]`, ",true")
	r.press("\r")
	r.sees(".explanation", "")
}

func TestOnAPhoneTheFindingsAreOnTheFirstScreen(t *testing.T) {
	for name, page := range map[string][]byte{"phone": largeCluster(t), "phone-what-if": whatIf(t)} {
		t.Run(name, func(t *testing.T) {
			r := open(t, phone, page, "")
			r.screenshot(name)
			r.finds(fmt.Sprint(`$("#rows tr").getBoundingClientRect().top + 50 < `, phone.height), "true")
			r.click(".opener")
			r.click("#charts summary")
			r.screenshot(name + "-opened")
			r.seesAmong("#by-rule", "bakery/size")
			r.finds(fitsTheWidth, "true")
		})
	}
}

func TestAWhatIfHasItsSummaryAndItsMarks(t *testing.T) {
	r := open(t, desktop, whatIf(t), "")
	r.screenshot("what-if")
	r.seesAmong("#facts", "--candidate new-crds/")
	r.seesAmong("#rest", "The change brings 1 error and makes 1 object invalid.")
	r.seesAmong("#plan", "Loaf.bakery.example · 4 objects judged", "needs rework: 1 object")
	r.sees("#plan tbody tr", "spec.doughs[*].flour bakery/flour 1 1 0 | spec.size bakery/size 0 0 1")
	r.click("#tab-all")
	r.sees("#rows .badge", "error | new | error | preexisting | fixed | waived")
	r.seesAmong("#rows", "(blocks every update)", "a new oven is ordered")
	r.choose("#age", "preexisting")
	r.sees("#rows td:nth-child(2)", "Loaf annex/bloomer")
	r.click("#plan tbody tr:first-child button")
	r.sees("#rows td:nth-child(2)", "Loaf shop/rye")
	r.click("#plan tbody tr:last-child button")
	r.sees("#rows td:nth-child(2)", "Loaf shop/spelt")
}

func TestAWhatIfSaysNothingOfUpdatesThatItDidNotTry(t *testing.T) {
	brought := tooLarge
	brought.New = true
	r := open(t, desktop, pageOf(t, report.Options{Change: "--set oven=small"}, loaf("shop", "rye", brought)), "")
	r.sees("#plan tr", "Field and rule Objects broken Objects fixed | spec.size bakery/size 1 0")
}

func TestItIsGreenOnlyForWhatWasChecked(t *testing.T) {
	fine := loaf("shop", "fine")
	skipped := scan.Result{File: "deploy/oven.yaml", Line: 7, APIVersion: "bakery.example/v1", Kind: "Oven", Name: "deck", Result: validators.Skipped}
	gap := scan.Result{Kind: "Bun", Result: validators.Unchecked, Reason: "cannot list this kind"}
	for name, test := range map[string]struct {
		options                  report.Options
		totals                   scan.Totals
		results                  []scan.Result
		fragment                 string
		headline, tone, firstRow string
	}{
		"clean":        {results: []scan.Result{fine}, headline: "No errors", tone: "clean"},
		"no-objects":   {headline: "Nothing was checked", tone: "unchecked"},
		"all-skipped":  {results: []scan.Result{skipped}, headline: "Nothing was checked", tone: "unchecked", firstRow: "Oven deck deploy/oven.yaml:7"},
		"some-skipped": {results: []scan.Result{fine, skipped}, headline: "No errors", tone: "warning"},
		"kinds-unseen": {totals: scan.Totals{UnseenKinds: 2}, results: []scan.Result{fine}, headline: "No errors", tone: "warning"},
		"gap":          {results: []scan.Result{fine, gap}, headline: "1 unchecked item", tone: "unchecked", firstRow: "Bun"},
		"gap-elsewhere": {
			results: []scan.Result{fine, gap}, fragment: "#namespace=shop&severity=error", headline: "No errors in namespace shop", tone: "unchecked",
		},
		"clean-namespace": {
			results: []scan.Result{fine, loaf("annex", "big", tooLarge)}, fragment: "#namespace=shop", headline: "No errors in namespace shop", tone: "clean",
		},
		"other-namespace": {
			results: []scan.Result{fine}, fragment: "#namespace=constructor&page=x&severity=y", headline: "Nothing was checked in namespace constructor", tone: "unchecked",
		},
		"no-match":   {results: []scan.Result{loaf("annex", "big", tooLarge)}, fragment: "#search=bun", headline: "No errors matching “bun”", tone: "neutral"},
		"gatekeeper": {options: report.Options{FindingsOnly: true}, headline: "No errors", tone: "neutral"},
	} {
		t.Run(name, func(t *testing.T) {
			r := open(t, desktop, pageWithTotals(t, test.options, test.totals, test.results), test.fragment)
			r.screenshot(name)
			r.sees("#headline", test.headline)
			r.finds(tone, test.tone)
			r.sees(firstObject, test.firstRow)
		})
	}
}

func TestPrintingGivesEveryMatchingRowAndTheCharts(t *testing.T) {
	r := open(t, desktop, largeCluster(t), "#namespace=team-2&page=2")
	r.click("#charts summary")
	r.click("#below .next")
	// Listeners run in their order, so this one sees what goes to the paper.
	r.eval(`addEventListener("beforeprint", () => window.printed = [
		document.querySelectorAll("#rows tr").length, document.querySelector("#charts").open, document.querySelector("#requirements").textContent])`)
	pdf := r.capture("print.pdf", "Page.printToPDF")
	r.finds("printed.slice(0, 2)", "240,true")
	r.finds(`printed[2].includes("A loaf names its flour.")`, "true")
	if pages := strings.Count(string(pdf), "/Type /Page\n"); pages < 5 {
		t.Errorf("240 rows cannot be on %d pages", pages)
	}
	r.sees("#count", "101 to 150 of 240")
	r.finds(`[$$("#rows tr").length, $("#charts").open]`, "50,false")
	r.hasFocusOn("#below .next")

	r.click("#charts summary")
	r.call("Emulation.setEmulatedMedia", params{"media": "print"}, nil)
	r.sees("#by-namespace tbody tr", "team-2 120 240 200")
	r.finds(`getComputedStyle($(".fill")).printColorAdjust`, "exact")
	r.sees("#filters, .pager button", "")
}

func TestTheViewDownloadsAsCSVWithNoFormula(t *testing.T) {
	cells := [][2]string{
		{"=1+1", "'=1+1"}, {"+1", "'+1"}, {"-1", "'-1"}, {"@SUM(1)", "'@SUM(1)"}, {"  =1", "'  =1"}, {"＝1", "'＝1"},
		{"a;=1", "a;'=1"}, {"\t=1", `\t=1`}, {`é, "b" = c`, `é, "b" = c`},
	}
	want := [][]string{{"Severity", "Marks", "Namespace", "Kind", "Name", "Place", "Rule", "Field", "Message", "Violations"}}
	results := []scan.Result{loaf("annex", "other", tooLarge)}
	for i := range 60 {
		text, inCell := cells[i%len(cells)][0], cells[i%len(cells)][1]
		result := loaf("shop", text, finding("bakery/size", text, text))
		result.File, result.Line, result.Warnings = "a.yaml", i+1, []scan.Finding{noCrust}
		results = append(results, result)
		want = append(want, []string{"error", "", "shop", "Loaf.bakery.example", inCell, fmt.Sprint("a.yaml:", i+1), "bakery/size", inCell, inCell, ""})
	}
	r := open(t, desktop, pageOf(t, report.Options{}, results...), "#namespace=shop")
	text, hasMark := strings.CutPrefix(r.download("#download", "fieldgate-shop-error.csv"), "\ufeff")
	got, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	must(t, err)
	if diff := cmp.Diff(want, got); diff != "" || !hasMark {
		t.Errorf("byte order mark: %t\n%s", hasMark, diff)
	}
}

func TestTextFromObjectsAndLinksStaysText(t *testing.T) {
	const markup = `</script><img src="image"> $SCRIPT`
	odd := finding(markup, markup, markup)
	odd.New = true
	result := loaf(markup, markup, odd, finding("__proto__", "", "odd rule"))
	result.File, result.Kind = markup, markup
	r := open(t, desktop, pageOf(t, report.Options{Change: markup, Part: markup}, result, loaf("__proto__", "a", tooLarge)), "#search=<img")
	r.click("#rows tr:last-child .opener")
	r.click("#rows tr:first-child .opener")
	for _, part := range []string{"h1", "#facts", "#plan", "#by-namespace", "#by-rule", "#rows td:nth-child(2)", "#rows td:nth-child(3)"} {
		r.seesAmong(part, markup)
	}
	r.seesAmong("#headline", "matching “<img”")
	r.finds(`$$("img").length`, "0")
}

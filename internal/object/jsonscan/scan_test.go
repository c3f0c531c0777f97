package jsonscan

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestWholeNumbersBecomeIntegers(t *testing.T) {
	for text, want := range map[string]string{
		`[1e+06,1.00066e+09,-2.5E3,1.0,0.0]`:             `[1000000,1000660000,-2500,1,0]`,
		`[1.5,1e-07,1e+19,1e999,12345678901234567890]`:   `[1.5,1e-07,1e+19,1e999,12345678901234567890]`,
		`[9.223372036854776e+18,-9.223372036854776e+18]`: `[9223372036854775807,-9223372036854775808]`,
		`[1.7e+18,1.234567890123e+18]`:                   `[1700000000000000000,1234567890123000000]`,
		`{"1e+06":"1e+06","a\"":"\\","b":1e+06}`:         `{"1e+06":"1e+06","a\"":"\\","b":1000000}`,
		`{"open":"1e+06`:                                 `{"open":"1e+06`,
	} {
		if got := string(Scan([]byte(text)).JSON); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestEveryInt64SurvivesTheTripThroughFloat64(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 20000 {
		sent := int64(rng.Uint64()) >> rng.IntN(64)
		scanned := Scan([]byte("[" + strconv.FormatFloat(float64(sent), 'g', -1, 64) + "]"))
		var got []int64
		if err := json.Unmarshal(scanned.JSON, &got); err != nil || float64(got[0]) != float64(sent) {
			t.Fatalf("%d became %s (%v)", sent, scanned.JSON, err)
		}
		if got[0] != sent && len(scanned.Rounded()) == 0 {
			t.Fatalf("%d became %d, and that was not noted", sent, got[0])
		}
	}
}

func TestRoundedNumbersAreLocated(t *testing.T) {
	got := Scan([]byte(`{"a": [1e+06, {"7": 1e+18}], "b.c": -1e+17, "exact": ` + strconv.Itoa(math.MaxInt64) + `}`)).Rounded()
	if want := []string{"a[1].7", "[b.c]"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheListOfRoundedNumbersIsBounded(t *testing.T) {
	document := `{"` + strings.Repeat("k", 40_000) + `": [` + strings.Repeat("1e+18,", 6000) + "0]}"
	if size := len(strings.Join(Scan([]byte(document)).Rounded(), "")); size == 0 || size > 2<<20 {
		t.Errorf("got %d bytes of paths", size)
	}
}

func TestDepthIgnoresStrings(t *testing.T) {
	if got := Scan([]byte(`{"a": [[{"b": "[[[{{"}]], "c": []}`)).Depth; got != 4 {
		t.Errorf("got %d", got)
	}
}

func TestOddQuantities(t *testing.T) {
	for text, want := range map[string]bool{
		`"1e1000"`: true, `"-1.5E-99999999"`: true, `1e-2000000000`: true, `" 1e+0001000 "`: true,
		"\"\u00a01e99999999\u2003\"": true, `"` + strings.Repeat("9", 300) + `Mi"`: true,
		`"1e999"`: false, `"7c1e4612"`: false, `"128Mi"`: false, `"2026-01-05"`: false,
	} {
		if got := Scan([]byte(text)).OddQuantity; got != want {
			t.Errorf("%s: got %t", text, got)
		}
	}
}

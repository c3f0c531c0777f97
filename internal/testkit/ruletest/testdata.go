package ruletest

import (
	"compress/gzip"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/fieldgate/fieldgate/validators"
)

// Testdata returns a path in the folder of third-party test data, and skips the
// test if there is none.
func Testdata(t testing.TB, elements ...string) string {
	t.Helper()
	root := os.Getenv("FIELDGATE_TESTDATA")
	if root == "" {
		t.Skip("FIELDGATE_TESTDATA is not set: this test needs the corpus and recorded verdicts, which are not in the repository")
	}
	return filepath.Join(append([]string{root}, elements...)...)
}

// Case is a review with the verdict that the owning project gave.
type Case struct {
	Review validators.Review `json:"review"`
	// Expect has upstream's own paths, and is empty for a valid object.
	Expect []validators.Finding `json:"expect"`
	// Now is the time of the verdict, where it matters.
	Now time.Time `json:"now"`
}

// Lines decodes a JSON Lines file of the test data, gzipped or not.
func Lines[T any](t testing.TB, elements ...string) []T {
	t.Helper()
	path := Testdata(t, elements...)
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	var reader io.Reader = file
	if strings.HasSuffix(path, ".gz") {
		if reader, err = gzip.NewReader(file); err != nil {
			t.Fatal(err)
		}
	}
	var lines []T
	for decoder := json.NewDecoder(reader); decoder.More(); {
		var line T
		if err := decoder.Decode(&line); err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		lines = append(lines, line)
	}
	if len(lines) == 0 {
		t.Fatalf("%s is empty", path)
	}
	return lines
}

package reload

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAValueFollowsItsFiles(t *testing.T) {
	folder, loads := t.TempDir(), 0
	path := filepath.Join(folder, "value")
	value := New(func() (string, error) {
		loads++
		text, err := os.ReadFile(path)
		if string(text) == "broken" {
			err = errors.New("broken")
		}
		return string(text), err
	}, folder)
	large := strings.Repeat("x", 2*smallFile)
	for _, step := range []struct{ written, want string }{{"a", "a"}, {"b", "b"}, {"broken", "b"}, {large, large}, {large + "x", large + "x"}} {
		if err := os.WriteFile(path, []byte(step.written), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := value.Current(); got != step.want || (err != nil) != (step.written == "broken") {
			t.Errorf("after %.9q got %.9q and %v", step.written, got, err)
		}
	}
	if _, err := value.Current(); err != nil || loads != 5 {
		t.Errorf("loaded %d times for 5 changes: %v", loads, err)
	}
}

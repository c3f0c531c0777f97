package input

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/fieldgate/fieldgate/internal/object/yamljson"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
)

func decodeExactly(t *testing.T, text []byte) (tree any) {
	t.Helper()
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&tree); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return tree
}

// compareWithKubectl wants the objects that kubectl's decoder finds, or a fault where it fails.
func compareWithKubectl(t *testing.T, name, text string) (objects int) {
	t.Helper()
	var got, want []any
	var fault, kubectlFault error
	for _, d := range read(text) {
		if fault = errors.Join(fault, d.Fault); d.JSON != nil {
			got = append(got, decodeExactly(t, d.JSON))
		}
	}
	for decoder := utilyaml.NewYAMLOrJSONDecoder(strings.NewReader(text), 4096); ; {
		var raw json.RawMessage
		if err := decoder.Decode(&raw); err != nil {
			if !errors.Is(err, io.EOF) {
				kubectlFault = err
			}
			break
		}
		if len(raw) == 0 {
			continue
		}
		object, _ := decodeExactly(t, raw).(map[string]any)
		if items, isList := object["items"].([]any); isList {
			want = append(want, items...)
		} else if object["kind"] != nil && object["apiVersion"] != nil {
			want = append(want, object)
		}
	}
	isRepeat := hasCause(fault, yamljson.DuplicateKey)
	switch {
	case isRepeat:
		// kubectl leaves these to the server's strict field validation.
	case (fault == nil) != (kubectlFault == nil):
		t.Errorf("%s: got the fault %v, and kubectl %v", name, fault, kubectlFault)
	case fault == nil && !cmp.Equal(want, got):
		t.Errorf("%s: %s", name, cmp.Diff(want, got))
	}
	return len(got)
}

func TestScalarsAreReadAsKubectlReadsThem(t *testing.T) {
	values := strings.Split(`yes|No|y|oN|~|Null||0644|0o17|089|0x1F|0b11|-0b1|1_000|1e3|1.30|1.0|-0|+1|.5|5.|1e400|.NaN|-.inf|1:30|`+
		`2024-01-02|2024-01-02T03:04:05Z|1.2.3|9223372036854775808|123456789012345678901|"yes"|'1'|!!str 1|!!int "1"|!!float 1|!!int a|`+
		`!!binary aGk=|!!null ""|!!bool yes|!custom 1|<<|=|...|{on: 1, 2: 3, 0x10: 4, 1.5: 5}|{~: 1}|{[a]: 1}|{"<<": 1}|`+
		`[&a {p: 1, q: 1}, &b {p: 2, r: 2}, {<<: [*a, *b], q: 3}, {q: 3, <<: *a}]|{<<: 1}`, "|")
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		const alphabet = "00011789+-._eExXbBoOaf"
		value := make([]byte, 1+random.IntN(6))
		for i := range value {
			value[i] = alphabet[random.IntN(len(alphabet))]
		}
		values = append(values, string(value))
	}
	for _, value := range values {
		compareWithKubectl(t, value, pod("a")+"value: "+value+"\n")
	}
}

func TestBlockScalarAtAnUnendedLastLine(t *testing.T) {
	compareWithKubectl(t, "block scalar", pod("a")+"value: |\n  text")
}

func TestCorpusIsReadAsKubectlReadsIt(t *testing.T) {
	files, objects := 0, 0
	err := filepath.WalkDir(ruletest.Testdata(t, "corpus"), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".yaml" {
			return err
		}
		text, err := os.ReadFile(path)
		files++
		objects += compareWithKubectl(t, path, string(text))
		return err
	})
	if err != nil || objects == 0 {
		t.Fatalf("read %d objects: %v", objects, err)
	}
	t.Logf("%d objects in %d files", objects, files)
}

// BenchmarkAgainstKubectl reads the same Pods with this package and with kubectl's
// decoder. Run it with -cpu 1, so that time is CPU time.
func BenchmarkAgainstKubectl(b *testing.B) {
	item := pod("a") + "spec:\n  containers:\n" + strings.Repeat("  - name: web\n    image: example.com/web:1\n    ports:\n    - containerPort: 80\n", 10)
	text := strings.Repeat(item+"---\n", 1000)
	var ours, theirs time.Duration
	for b.Loop() {
		start := time.Now()
		count := len(read(text))
		ours += time.Since(start)

		start = time.Now()
		for decoder := utilyaml.NewYAMLOrJSONDecoder(strings.NewReader(text), 4096); decoder.Decode(&json.RawMessage{}) == nil; {
			count--
		}
		theirs += time.Since(start)
		if count != 0 {
			b.Fatalf("the counts of objects differ by %d", count)
		}
	}
	b.ReportMetric(float64(theirs)/float64(ours), "kubectl/fieldgate")
}

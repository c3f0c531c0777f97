package input

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/fieldgate/fieldgate/internal/object/yamljson"
	"github.com/fieldgate/fieldgate/internal/stream/spool"
)

func read(text string) []*Document {
	files := Open([]string{Stdin}, strings.NewReader(text))
	defer files.Close()
	return slices.Collect(files.Documents())
}

// outline gives each document as "LINE KIND/NAME", "LINE other" or "LINE FAULT".
func outline(documents []*Document) []string {
	var lines []string
	for _, d := range documents {
		switch {
		case d.Fault != nil:
			lines = append(lines, fmt.Sprintf("%d %v", d.Line, d.Fault))
		case d.JSON == nil:
			lines = append(lines, fmt.Sprintf("%d other", d.Line))
		default:
			lines = append(lines, fmt.Sprintf("%d %s/%s", d.Line, d.Kind, d.Name))
		}
	}
	return lines
}

func pod(name string) string {
	return "apiVersion: v1\nkind: Pod\nmetadata:\n  name: " + name + "\n"
}

func jsonPod(name string) string {
	return `{"apiVersion":"v1","kind":"Pod","metadata":{"name":"` + name + `"}}`
}

func utf16(order unicode.Endianness, mark unicode.BOMPolicy, text string) string {
	encoded, _ := unicode.UTF16(order, mark).NewEncoder().String(text)
	return encoded
}

func bomb(each string) string {
	text := pod("a") + "l0: &l0 {a: b}\n"
	for i := 1; i < 40; i++ {
		text += fmt.Sprintf("l%d: &l%[1]d "+each+"\n", i, i-1)
	}
	return text
}

var two = pod("a") + "---\n" + pod("b")

var forms = map[string]struct {
	text string
	want []string
}{
	"nothing":           {"", nil},
	"empty documents":   {"# a\n---\n\n--- # b\n" + pod("a") + "---\nnull\n---", []string{"5 Pod/a"}},
	"end markers":       {"%YAML 1.2\n---\n" + pod("a") + "...\n" + pod("b"), []string{"3 Pod/a", "8 Pod/b"}},
	"text after marker": {"--- " + jsonPod("a") + "\n--- !!map\n" + pod("b"), []string{"1 Pod/a", "2 Pod/b"}},
	"indented marker":   {pod("a") + "data: |\n  ---\n  x\n", []string{"1 Pod/a"}},
	"CRLF":              {strings.ReplaceAll(two, "\n", "\r\n"), []string{"1 Pod/a", "6 Pod/b"}},
	"CR":                {strings.ReplaceAll("# c\n"+two, "\n", "\r"), []string{"2 Pod/a", "7 Pod/b"}},
	"byte order marks":  {"\ufeff" + pod("a") + "\ufeff---\n\ufeff" + jsonPod("b"), []string{"1 Pod/a", "6 Pod/b"}},
	"UTF-16LE":          {utf16(unicode.LittleEndian, unicode.UseBOM, two), []string{"1 Pod/a", "6 Pod/b"}},
	"UTF-16BE":          {utf16(unicode.BigEndian, unicode.UseBOM, two), []string{"1 Pod/a", "6 Pod/b"}},
	"UTF-16, no mark":   {utf16(unicode.LittleEndian, unicode.IgnoreBOM, two), []string{"1 YAML syntax error: it has zero bytes, as UTF-16 without"}},
	"far indented":      {strings.Repeat(" ", 2*lineHeadBytes) + jsonPod("a"), []string{"1 Pod/a"}},
	"never closed":      {strings.Repeat("{\"a\":\n", 20_000), []string{"10001 the document is nested"}},
	"JSON with CR":      {"[\r" + jsonPod("a") + ",\r\n" + jsonPod("b") + "]", []string{"2 Pod/a", "3 Pod/b"}},
	"code fence":        {"```yaml\n" + pod("a") + "```\n", []string{"1 YAML syntax error: the line is a Markdown code fence"}},
	"indented start":    {" apiVersion: v1\n kind: Pod\nspec: {}\n", []string{"3 YAML syntax error"}},
	"JSON escapes":      {"{\n\t\"apiVersion\": \"a\\/v1\", \"kind\": \"Pod\", \"metadata\": {\"name\": \"\\ud83d\\ude00\"}}", []string{"1 Pod/😀"}},
	"JSON Lines":        {jsonPod("a") + "\n\n" + jsonPod("b") + jsonPod("c") + "\n# end\n", []string{"1 Pod/a", "3 Pod/b", "3 Pod/c"}},
	"JSON array":        {"[\n" + jsonPod("a") + ",\n" + jsonPod("b") + "]", []string{"2 Pod/a", "3 Pod/b"}},
	"flow YAML":         {"{\n  apiVersion: v1, kind: Pod, # c\n  metadata: {name: a},\n}", []string{"1 Pod/a"}},
	"list":              {"apiVersion: v1\nitems:\n- " + jsonPod("a") + "\n- kind: List\n  items: [" + jsonPod("b") + "]\nkind: List\n", []string{"3 Pod/a", "5 Pod/b"}},
	"typed list":        {"apiVersion: v1\nkind: PodList\nitems:\n- metadata: {name: a}\n", []string{"4 Pod/a"}},
	"empty list":        {"apiVersion: v1\nkind: List\nitems: []\n", nil},
	"kind named List":   {"apiVersion: a/v1\nkind: AllowList\nmetadata: {name: a}\nspec: {}\n", []string{"1 AllowList/a"}},
	"other YAML":        {"apiVersion: v2\nname: chart\n---\n- op: add\n---\ntext\n---\na: 1\na: .inf\n", []string{"1 other", "4 other", "6 other", "8 other"}},

	"no kind":          {"apiVersion: v1\nKind: Pod\nmetadata: {}\n", []string{"1 a Kubernetes object needs"}},
	"capitals":         {"APIVersion: v1\nKind: Pod\nMetadata: {}\n", []string{"1 a Kubernetes object needs"}},
	"JSON comment":     {"// a\n" + jsonPod("a"), []string{"1 the document reads as one piece of text"}},
	"untyped item":     {"kind: List\nitems:\n- data: {}\n", []string{"3 a Kubernetes object needs"}},
	"bad indent":       {two + "spec:\n  a:\n    b: 1\n    c: 1\n   d: 2\n  e: 3\n---\n" + pod("c"), []string{"1 Pod/a", "14 YAML syntax error", "17 Pod/c"}},
	"tab":              {pod("a") + "\tb: 1\nc: 2\n", []string{"5 YAML syntax error: the line is indented with a tab"}},
	"tab first":        {"metadata:\n\tname: a\n", []string{"2 YAML syntax error: the line is indented with a tab"}},
	"tab after dash":   {"a:\n-\tb: 1\n\tc: 2\n", []string{"2 YAML syntax error: the line is indented with a tab"}},
	"tabs in JSON":     {"{\n\t\"a\": 1\n\t\"b\": 2\n}", []string{"3 JSON syntax error: did not find expected ','"}},
	"pasted colon":     {"apiVersion:\u00a0v1\nkind: Pod\n", []string{"1 YAML syntax error: the line has a no-break space (U+00A0)"}},
	"pasted field":     {pod("a") + "spec:\u00a01\n\n# c\nb: 1\n", []string{"5 YAML syntax error: the line has a no-break space"}},
	"pasted indent":    {strings.ReplaceAll(pod("a"), "  ", "\u00a0 "), []string{"4 the line has a no-break space"}},
	"all pasted":       {"apiVersion:\u00a0v1\nkind:\u00a0Pod\n", []string{"1 the line has a no-break space"}},
	"pasted JSON":      {"{\n\u00a0\"apiVersion\": \"v1\",\n\u00a0\"kind\": \"Pod\"}", []string{"2 the line has a no-break space"}},
	"zero width":       {"\u200b" + pod("a"), []string{"1 the line has an invisible character (U+200B)"}},
	"curly quotes":     {pod("“a: b”"), []string{"4 YAML syntax error: the line has a curly quote"}},
	"en dash":          {pod("a") + "b:\n– c: 1\n  d: 2\n", []string{"6 YAML syntax error: the line has a typographic dash"}},
	"dash in prose":    {pod("a — b: c"), []string{"4 YAML syntax error: mapping values"}},
	"control":          {pod("a") + "b: \x1b[0m\n", []string{"5 YAML syntax error: control characters"}},
	"open quote":       {pod(`"a`) + "b: 1\nc: 2\n", []string{"4 YAML syntax error"}},
	"unknown anchor":   {pod("*a") + "b: 1\n", []string{"4 YAML syntax error: unknown anchor"}},
	"Latin-1":          {pod("caf\xe9 x") + "b: 1\n", []string{"1 Pod/caf\ufffd x"}},
	"duplicate":        {two + "  name: c\n", []string{"1 Pod/a", `10 duplicate key "name": it is already set on line 9`}},
	"missing marker":   {pod("a") + pod("b"), []string{`5 duplicate key "apiVersion"`}},
	"JSON duplicate":   {"{\"apiVersion\": \"v1\",\n\"kind\": \"Pod\",\n\"kind\": \"Pod\"}", []string{`3 duplicate key "kind"`}},
	"JSON syntax":      {"{\n  \"a\": 1\n  \"b\": 2\n}\n", []string{"3 JSON syntax error"}},
	"broken JSON line": {`{"a":` + "\n" + jsonPod("b") + "\n" + `{"a"]` + "\n" + jsonPod("d"), []string{"1 JSON syntax error", "2 Pod/b", "3 JSON syntax error", "4 Pod/d"}},
	"template value":   {pod("{{ .Values.name }}"), []string{"4 unrendered template"}},
	"template call":    {pod(`{{ include "a" . }}-b`), []string{"4 unrendered template"}},
	"template block":   {"{{- if .Values.on }}\n" + pod("a") + "{{- end }}\n---\n" + pod("b"), []string{"1 unrendered template", "8 Pod/b"}},
	"template line":    {pod("a") + "  labels:\n{{ toYaml .Values.labels }}\nspec: {}\n", []string{"6 unrendered template"}},
	"template kind":    {"apiVersion: {{ .V }}\nkind: {{ .K }}\nspec: {}\n", []string{"1 unrendered template"}},
	"quoted braces":    {pod("a") + "text: '{{ $labels.pod }}'\n", []string{"1 Pod/a"}},
	"infinity":         {pod("a") + "b: .inf\n", []string{"5 the value does not fit"}},
	"alias bomb":       {bomb("[*l%[2]d, *l%[2]d]"), []string{"1 the document's aliases expand"}},
	"merge bomb":       {bomb("{<<: [*l%[2]d, *l%[2]d]}"), []string{"1 the document's aliases expand"}},
	"alias cycle":      {pod("a") + "b: &b [*b]\n", []string{"5 the document is nested"}},
	"merge cycle":      {pod("a") + "b: &b {<<: *b, <<: *b}\n", []string{"5 the document is nested"}},
	"list cycle":       {"&l {kind: List, items: [*l, *l]}", []string{"1 the document is nested"}},
	"deep":             {pod("a") + "b: " + strings.Repeat("[", 300) + strings.Repeat("]", 300), []string{"5 the document is nested"}},
}

func TestForms(t *testing.T) {
	for name, form := range forms {
		t.Run(name, func(t *testing.T) {
			if got := outline(read(form.text)); !slices.EqualFunc(got, form.want, strings.HasPrefix) {
				t.Errorf("got %.300q, want %q", got[:min(len(got), 5)], form.want)
			}
		})
	}
}

func TestOversizedDocumentIsRefused(t *testing.T) {
	got := outline(read(pod(strings.Repeat("a", yamljson.MaxBytes)) + "---\n" + pod("b")))
	if len(got) != 2 || !strings.Contains(got[0], "limit of 8 MiB") || got[1] != "6 Pod/b" {
		t.Errorf("got %.200q", got)
	}
}

func TestLongListsAreReadByItem(t *testing.T) {
	const count = 300
	padding := strings.Repeat("x", longListBytes/count)
	lists := map[string]struct{ head, item, separator, tail string }{
		"kubectl YAML": {"apiVersion: v1\nitems:\n", "- apiVersion: v1\n  kind: Pod\n  metadata: {name: p%d}\n  pad:\n  - %s\n", "# c\n", "kind: List\n"},
		"typed YAML":   {"apiVersion: v1\r\nkind: PodList\r\nitems:\r\n", "  - metadata: {name: p%d}\r\n    pad: %s\r\n", "", ""},
		"typed JSON":   {"{\"items\": [\n", `{"metadata": {"name": "p%d"},` + "\n" + `"pad": "%s"}`, ",\n", `], "apiVersion": "v1", "kind": "PodList"}`},
		"JSON array":   {"[", `{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "p%d"}, "pad": "%s"}`, ",\n", "]"},
	}
	for name, list := range lists {
		t.Run(name, func(t *testing.T) {
			text := list.head
			var want []string
			for i := range count {
				if i > 0 {
					text += list.separator
				}
				want = append(want, fmt.Sprintf("%d Pod/p%d", 1+strings.Count(text, "\n"), i))
				text += fmt.Sprintf(list.item, i, padding)
			}
			files := Open([]string{Stdin}, strings.NewReader(text+list.tail))
			defer files.Close()
			if chunks := len(slices.Collect(files.Chunks())); chunks != count {
				t.Errorf("got %d chunks, want one for each item", chunks)
			}
			documents := slices.Collect(files.Documents())
			if diff := cmp.Diff(want, outline(documents)); diff != "" {
				t.Fatal(diff)
			}
			if !bytes.Contains(documents[0].JSON, []byte(`"kind":"Pod"`)) {
				t.Errorf("the item has no kind: %.100s", documents[0].JSON)
			}
		})
	}
}

func TestLongListKeepsItsAnchors(t *testing.T) {
	text := "apiVersion: v1\nkind: PodList\nitems:\n- metadata: &m {name: a}\n  pad: " + strings.Repeat("x", longListBytes) + "\n- metadata: *m\n"
	if diff := cmp.Diff([]string{"4 Pod/a", "6 Pod/a"}, outline(read(text))); diff != "" {
		t.Error(diff)
	}
}

func TestLineOf(t *testing.T) {
	d := read(pod("a") + `---
apiVersion: v1
kind: ConfigMap
base: &base
  port: 1
spec:
  list:
  - name: a
  - <<: *base
    name: b
data:
  config.yaml: |
    # comment
    server:
      port: 2
  quoted: "a: 1\nb: 2"
`)[1]
	for field, want := range map[string]int{
		"": 6, "metadata.name": 6, "spec.missing": 10, "spec.list[1]": 13, "spec.list[1].name": 14, "spec.list[1].port": 9,
		"spec.list[7]": 11, "data[config.yaml].server.port": 19, "data[config.yaml].missing": 16, "data[quoted].b": 20,
	} {
		if got := d.LineOf(field); got != want {
			t.Errorf("%q: got line %d, want %d", field, got, want)
		}
	}
	if got := d.SafeLine(14); got != "    name: b" {
		t.Errorf("got the source line %q", got)
	}
}

func TestWorkOnOneLineIsLinear(t *testing.T) {
	allocated := func(form string, count int) uint64 {
		var before, after runtime.MemStats
		text := strings.Replace(form, "ITEMS", strings.Repeat(jsonPod("a")+",", count)+jsonPod("a"), 1)
		runtime.ReadMemStats(&before)
		documents := read(text)
		for i := range count {
			d := documents[i%len(documents)]
			d.SafeLine(d.LineOf(fmt.Sprintf("spec[%d].kind", i)))
			d.SafeLine(d.LineOf(fmt.Sprintf("text.spec[%d].kind", i)))
		}
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	for _, form := range []string{
		`{"apiVersion":"v1","kind":"Pod","spec":[ITEMS]}`, `{"kind":"List","items":[ITEMS]}`, `{kind: List, items: [ITEMS]}`,
		pod("a") + "text: |\n  spec: [ITEMS]",
	} {
		if small, large := allocated(form, 500), allocated(form, 2000); large > 6*small {
			t.Errorf("%s: four times the items allocate %d bytes in place of %d", form, large, small)
		}
	}
}

func TestFolders(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"a/B.YML", "a/a.Json", "a/notes.txt", "a/.git/x.yaml", "a/.deploy/c.yaml", "mount/..2026_01/crd.yaml", "plain"} {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(pod("a")), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for link, target := range map[string]string{"mount/..data": "..2026_01", "mount/crd.yaml": "..data/crd.yaml", "a/loop": ".", "a/prod": "../gone", "a/self": "self", "a/README.md": "gone", "a/.#a.yaml": "me@host", "a/gone.yaml": "nowhere"} {
		if err := os.Symlink(target, link); err != nil {
			t.Fatal(err)
		}
	}
	var got []string
	for d := range Open([]string{"a", "mount", "plain", "a/B.YML", "missing"}, nil).Documents() {
		got = append(got, fmt.Sprint(d.Place(), " ", d.Fault))
	}
	want := []string{
		"a/.deploy/c.yaml:1 <nil>", "a/B.YML:1 <nil>", "a/a.Json:1 <nil>", "a/gone.yaml cannot be read: the link cannot be followed: no such file or directory",
		"a/prod cannot be read: the link cannot be followed: no such file or directory",
		"a/self cannot be read: the link cannot be followed: too many levels of symbolic links",
		"mount/crd.yaml:1 <nil>", "plain:1 <nil>", "missing cannot be read: no such file or directory",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestMissingTemporaryFolderIsNamed(t *testing.T) {
	large := pod("a") + "# " + strings.Repeat("x", spool.MaxMemoryBytes) + "\n"
	t.Chdir(t.TempDir())
	if err := os.WriteFile("large.yaml", []byte(large), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TMPDIR", "gone")
	got := outline(slices.Collect(Open([]string{Stdin, "large.yaml"}, strings.NewReader(large)).Documents()))
	if len(got) != 2 || !strings.HasPrefix(got[0], "0 cannot write a temporary file; set TMPDIR") || !strings.Contains(got[0], "gone/") || got[1] != "1 Pod/a" {
		t.Errorf("got %q", got)
	}
}

func TestCRDsGoesOnAfterAFault(t *testing.T) {
	path := filepath.Join(t.TempDir(), "crds.yaml")
	text := "a: [\n---\n" + pod("a") + "---\napiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\n"
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	crds, err := CRDs(path)
	if len(crds) != 1 || err == nil || !strings.Contains(err.Error(), "crds.yaml:1: YAML syntax error") {
		t.Errorf("got %s and %v", crds, err)
	}
}

func FuzzRead(f *testing.F) {
	for _, form := range forms {
		f.Add(form.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, d := range read(text) {
			if d.Fault != nil && (d.JSON != nil || strings.Contains(d.Fault.Error(), "the parser failed")) {
				t.Errorf("the fault %q with the object %s", d.Fault, d.JSON)
			}
			if d.Line < 1 {
				t.Errorf("line %d of %+v", d.Line, d)
			}
			d.SafeLine(d.Line)
			if d.JSON != nil && (!json.Valid(d.JSON) || d.LineOf("metadata.name") < 1) {
				t.Errorf("not JSON with lines: %s", d.JSON)
			}
		}
	})
}

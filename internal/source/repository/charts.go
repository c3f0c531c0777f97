package repository

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/fieldgate/fieldgate/internal/object/yamljson"
	"github.com/fieldgate/fieldgate/internal/source/input"
)

// deepestChart keeps the search short wherever the command runs.
const deepestChart = 4

// Charts are the folders of Helm charts, by the charts' names.
type Charts map[string][]string

// FindCharts looks in and below the working folder.
func FindCharts() Charts {
	charts := Charts{}
	charts.findIn(".", 0)
	return charts
}

// findIn follows no link, and leaves out hidden folders and the charts of a chart.
func (c Charts) findIn(folder string, depth int) {
	if text, err := input.ReadText(filepath.Join(folder, "Chart.yaml"), yamljson.MaxBytes); err == nil {
		for d := range input.Parse("", text) {
			if d.Root() != nil {
				members, _ := yamljson.MembersOf(d.Root())
				c[members.Text("name")] = append(c[members.Text("name")], folder)
			}
		}
		return
	}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if entry.IsDir() && depth < deepestChart && !strings.HasPrefix(entry.Name(), ".") {
			c.findIn(filepath.Join(folder, entry.Name()), depth+1)
		}
	}
}

// FileOf turns the path of a "# Source:" comment, which starts with the chart's name, into
// that of the template. It stays as it is unless exactly one chart has the file.
func (c Charts) FileOf(source string) string {
	name, below, _ := strings.Cut(source, "/")
	var files []string
	for _, folder := range c[name] {
		file := filepath.Join(folder, below)
		if _, err := os.Stat(file); err == nil && filepath.IsLocal(below) {
			files = append(files, file)
		}
	}
	if len(files) != 1 {
		return source
	}
	return files[0]
}

package config

import (
	"bytes"
	"fmt"
	"os"

	"go.yaml.in/yaml/v3"

	"github.com/fieldgate/fieldgate/internal/object/yamljson"
	"github.com/fieldgate/fieldgate/internal/waiver"
)

// readWaivers takes text, in a configuration, as a value of the flag of the same name.
func (f *File) readWaivers(list yamljson.Member, takesPaths bool) error {
	paths := Setting{Key: list.Name, Line: list.Key.Line}
	for _, item := range itemsOf(list.Value) {
		if node := yamljson.Dealias(item); takesPaths && node.Kind == yaml.ScalarNode && !yamljson.IsNull(node) {
			paths.Values = append(paths.Values, node.Value)
		} else if err := f.readWaiver(item); err != nil {
			return err
		}
	}
	if len(paths.Values) > 0 {
		f.Settings = append(f.Settings, paths)
	}
	return nil
}

func (f *File) readWaiver(node *yaml.Node) error {
	members, err := f.membersOf(node, "a waiver")
	if err != nil {
		return err
	}
	w := waiver.Waiver{File: f.Path, Line: node.Line}
	for _, m := range members {
		text, err := f.text(m.Name, m.Value)
		if !w.Set(m.Name, text) {
			return f.unknownKey(m, waiver.Keys)
		} else if err != nil {
			return err
		}
	}
	if err := w.Check(); err != nil {
		return f.faultAt(w.Line, "%v", err)
	}
	f.Waivers = append(f.Waivers, w)
	return nil
}

// WriteWaivers writes a waivers file, unless it would be too large to read.
func WriteWaivers(path string, waivers []waiver.Waiver) error {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := encoder.Encode(struct {
		Version int             `yaml:"version"`
		Waivers []waiver.Waiver `yaml:"waivers"`
	}{version, waivers})
	if err != nil {
		return err
	}
	if _, err := parse(path, text.Bytes(), nil); err != nil {
		return fmt.Errorf("%d waivers could not be read again; cover whole namespaces or rules by hand: %w", len(waivers), err)
	}
	return os.WriteFile(path, text.Bytes(), 0o666)
}

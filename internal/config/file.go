// Package config reads the two formats that users store: .fieldgate.yaml and the waivers file.
package config

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/fieldgate/fieldgate/internal/object/yamljson"
	"github.com/fieldgate/fieldgate/internal/source/input"
	"github.com/fieldgate/fieldgate/internal/text/suggest"
	"github.com/fieldgate/fieldgate/internal/waiver"
)

const (
	// Name is that of the configuration that is found without --config.
	Name = ".fieldgate.yaml"
	// version is that of both formats.
	version = 1
)

// File is a configuration, or a waivers file.
type File struct {
	Path     string
	Settings []Setting
	Waivers  []waiver.Waiver
}

// Setting is a key with its values, as they would be written after its flag.
type Setting struct {
	Key    string
	Line   int
	Values []string
}

// Find returns the path of the nearest configuration, from the working folder up to the
// root of its repository. It is empty if there is none.
func Find() (string, error) {
	folder, err := os.Getwd()
	if err == nil {
		// The path that is returned goes up as the file system does.
		folder, err = filepath.EvalSymlinks(folder)
	}
	if err != nil {
		return "", fmt.Errorf("cannot look for %s: %w", Name, err)
	}
	exists := func(name string) bool {
		_, err := os.Lstat(filepath.Join(folder, name))
		return err == nil
	}
	for path := Name; ; path, folder = filepath.Join("..", path), filepath.Dir(folder) {
		if exists(Name) {
			return path, nil
		}
		if exists(".git") || folder == filepath.Dir(folder) {
			return "", nil
		}
	}
}

// Read reads a file that may have these keys besides version and waivers. Without any, it
// is a waivers file.
func Read(path string, keys []string) (*File, error) {
	text, err := input.ReadNamed(path, yamljson.MaxBytes)
	if err != nil {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	return parse(path, text, keys)
}

func parse(path string, text []byte, keys []string) (*File, error) {
	f := &File{Path: path}
	roots, err := yamljson.Parse(context.Background(), text)
	roots = slices.DeleteFunc(roots, yamljson.IsNull)
	switch {
	case err != nil:
		return nil, f.placed(err)
	case len(roots) == 0:
		return nil, f.faultAt(1, "the file is empty; start it with version: %d", version)
	case len(roots) > 1:
		return nil, f.faultAt(roots[1].Line, "a second document starts here; the file must have only one")
	}
	members, err := f.membersOf(roots[0], "the file")
	if err != nil {
		return nil, err
	}
	given := members.Value("version")
	if given != nil && given.Value != fmt.Sprint(version) {
		return nil, f.faultAt(given.Line, "this release reads version %d, not %q", version, given.Value)
	}
	known := append([]string{"version", "waivers"}, keys...)
	for _, m := range members {
		switch {
		case !slices.Contains(known, m.Name):
			err = f.unknownKey(m, known)
		case m.Name == "version" || yamljson.IsNull(m.Value):
		case m.Name == "waivers":
			err = f.readWaivers(m, len(keys) > 0)
		default:
			err = f.readSetting(m)
		}
		if err != nil {
			return nil, err
		}
	}
	if given == nil {
		return nil, f.faultAt(1, "the file needs version: %d", version)
	}
	return f, nil
}

func (f *File) readSetting(m yamljson.Member) (err error) {
	setting := Setting{Key: m.Name, Line: m.Key.Line}
	if yamljson.Dealias(m.Value).Kind == yaml.MappingNode && m.Name == "set" {
		setting.Values, err = f.assignments("", m.Value)
	} else {
		setting.Values, err = f.texts(m.Name, m.Value)
	}
	f.Settings = append(f.Settings, setting)
	return err
}

// assignments writes a mapping as KEY=VALUE, with nested keys joined by dots.
func (f *File) assignments(prefix string, mapping *yaml.Node) ([]string, error) {
	members, err := f.membersOf(mapping, "set")
	if err != nil {
		return nil, err
	}
	var all []string
	for _, m := range members {
		var more []string
		switch key, value := prefix+m.Name, yamljson.Dealias(m.Value); value.Kind {
		case yaml.MappingNode:
			more, err = f.assignments(key+".", value)
		case yaml.SequenceNode:
			// --set reads a list in this form, whatever its items are.
			var list []byte
			if list, _, err = (yamljson.Members{{Value: value}}).JSON(); err != nil {
				return nil, f.placed(err)
			}
			more = []string{key + "=" + string(list[len(`{"":`):len(list)-len("}")])}
		default:
			var text string
			text, err = f.text(key, value)
			more = []string{key + "=" + text}
		}
		if err != nil {
			return nil, err
		}
		all = append(all, more...)
	}
	return all, nil
}

func (f *File) texts(key string, node *yaml.Node) (texts []string, err error) {
	for _, item := range itemsOf(node) {
		text, err := f.text(key, item)
		if err != nil {
			return nil, err
		}
		texts = append(texts, text)
	}
	return texts, nil
}

// text is a scalar as it is written, so that 1.30 is not 1.3 and a name such as "no" stays one.
func (f *File) text(key string, node *yaml.Node) (string, error) {
	switch node = yamljson.Dealias(node); {
	case node.Kind != yaml.ScalarNode:
		return "", f.faultAt(node.Line, "%s must be text, not a list or a mapping", key)
	case yamljson.IsNull(node):
		return "", f.faultAt(node.Line, "%s has no value", key)
	}
	return node.Value, nil
}

// itemsOf takes what is no list as a list of one.
func itemsOf(node *yaml.Node) []*yaml.Node {
	if node = yamljson.Dealias(node); node.Kind == yaml.SequenceNode {
		return node.Content
	}
	return []*yaml.Node{node}
}

func (f *File) membersOf(node *yaml.Node, what string) (yamljson.Members, error) {
	if yamljson.Dealias(node).Kind != yaml.MappingNode {
		return nil, f.faultAt(node.Line, "%s must be a mapping of keys to values", what)
	}
	members, err := yamljson.MembersOf(node)
	return members, f.placed(err)
}

func (f *File) unknownKey(m yamljson.Member, known []string) error {
	name := strings.ReplaceAll(m.Name, "-", "")
	return f.faultAt(m.Key.Line, "unknown key %q; %s", m.Name, suggest.Choice(name, known))
}

func (f *File) faultAt(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", f.Path, line, fmt.Sprintf(format, args...))
}

func (f *File) placed(err error) error {
	if refusal, is := errors.AsType[*yamljson.Error](err); is {
		return f.faultAt(refusal.Line, "%v", refusal)
	}
	return err
}

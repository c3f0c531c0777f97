package kustomize

import (
	"context"
	"errors"
	"fmt"

	"go.yaml.in/yaml/v3"

	"github.com/fieldgate/fieldgate/internal/object/yamljson"
	"github.com/fieldgate/fieldgate/internal/source/input"
)

// source is a YAML file that was read within the limits of any other input, as the library has none.
type source struct {
	path     string
	text     []byte
	objects  []object
	obstacle *obstacle
}

// object is where a file has one.
type object struct {
	kind, namespace, name string
	line                  int
}

func (s *Set) source(path string) *source {
	if known := s.sources[path]; known != nil {
		return known
	}
	file := &source{path: path}
	s.sources[path] = file
	var err error
	if file.text, err = input.ReadText(path, maxBytes); err != nil {
		file.obstacle = &obstacle{path: path, cause: err}
		return file
	}
	for d := range input.Parse(path, file.text) {
		// A patch may lack what an object needs, so only faults of the text count.
		if _, isMalformed := errors.AsType[*yamljson.Error](d.Fault); isMalformed {
			file.obstacle = &obstacle{path, d.Line, d.Fault}
			break
		}
		file.objects = append(file.objects, object{d.Kind, d.Namespace, d.Name, d.Line})
	}
	return file
}

// lineOf is the first line that has a text as a key or value, or else the first line.
func (s *source) lineOf(text string) int {
	for d := range input.Parse(s.path, s.text) {
		if node := findScalar(d.Root(), text); node != nil {
			return d.LineOfNode(node)
		}
	}
	return 1
}

func findScalar(node *yaml.Node, text string) *yaml.Node {
	if node == nil || text == "" {
		return nil
	}
	if node.Kind == yaml.ScalarNode && node.Value == text {
		return node
	}
	for _, child := range node.Content {
		if found := findScalar(child, text); found != nil {
			return found
		}
	}
	return nil
}

// overLimit refuses YAML inside a string that would cost the library too much.
func overLimit(text string) error {
	_, err := yamljson.Parse(context.Background(), []byte(text))
	if refusal, is := errors.AsType[*yamljson.Error](err); is && refusal.Cause == yamljson.OverLimit {
		return fmt.Errorf("in the text of this entry, %w", err)
	}
	return nil
}

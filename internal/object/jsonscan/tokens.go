package jsonscan

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
)

var (
	tolerant = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}
	decoders = sync.Pool{New: func() any { return new(jsontext.Decoder) }}
)

// TypeOf checks a document's syntax and returns its apiVersion and kind. An error
// reads as the end of a sentence that starts with "the object".
func TypeOf(document []byte) (apiVersion, kind string, err error) {
	decoder := decoders.Get().(*jsontext.Decoder)
	defer func() {
		decoder.Reset(&bytes.Buffer{})
		decoders.Put(decoder)
	}()
	decoder.Reset(bytes.NewBuffer(document), tolerant...)
	if decoder.PeekKind() != '{' {
		return "", "", errors.New("is not a JSON object")
	}
	if apiVersion, kind, err = readType(decoder); err != nil {
		return "", "", fmt.Errorf("is not valid JSON: %w", err)
	}
	if _, err := decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return "", "", errors.New("is followed by more text")
	}
	if apiVersion == "" || kind == "" {
		return "", "", errors.New("needs an apiVersion and a kind, both strings")
	}
	return apiVersion, kind, nil
}

func readType(decoder *jsontext.Decoder) (apiVersion, kind string, err error) {
	if _, err := decoder.ReadToken(); err != nil {
		return "", "", err
	}
	for {
		name, err := decoder.ReadToken()
		if err != nil || name.Kind() == '}' {
			return apiVersion, kind, err
		}
		switch name.String() {
		case "apiVersion":
			apiVersion, err = readText(decoder)
		case "kind":
			kind, err = readText(decoder)
		default:
			_, err = decoder.ReadValue()
		}
		if err != nil {
			return "", "", err
		}
	}
}

func readText(decoder *jsontext.Decoder) (string, error) {
	if decoder.PeekKind() != '"' {
		return "", decoder.SkipValue()
	}
	token, err := decoder.ReadToken()
	return token.String(), err
}

// Rounded lists the paths of the integers that may have lost precision. It stops at
// 1 MiB of paths, which a short document with one long key could otherwise far exceed.
func (d Document) Rounded() []string {
	if len(d.roundedEnds) == 0 {
		return nil
	}
	var paths []string
	decoder := jsontext.NewDecoder(bytes.NewBuffer(d.JSON), tolerant...)
	for room := 1 << 20; room > 0 && len(paths) < len(d.roundedEnds); {
		if _, err := decoder.ReadToken(); err != nil {
			break
		}
		if decoder.InputOffset() == int64(d.roundedEnds[len(paths)]) {
			path := currentPath(decoder).String()
			paths, room = append(paths, path), room-len(path)
		}
	}
	return paths
}

func currentPath(decoder *jsontext.Decoder) *field.Path {
	var path *field.Path
	level := 0
	for token := range decoder.StackPointer().Tokens() {
		level++
		index, err := strconv.Atoi(token)
		if container, _ := decoder.StackIndex(level); container == '[' && err == nil {
			path = path.Index(index)
		} else {
			path = fieldpath.Member(path, token)
		}
	}
	return path
}

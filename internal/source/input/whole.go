package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
)

// ReadBytes reads all of a regular file. Its error is worded to follow the file's name.
func ReadBytes(path string, limit int64) ([]byte, error) {
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, errors.New("does not exist")
	case err == nil && !info.Mode().IsRegular():
		return nil, errors.New("is not a regular file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot be read: %w", WithoutPath(err))
	}
	defer file.Close()
	return readUpTo(file, limit)
}

// ReadText is ReadBytes, with the content as UTF-8.
func ReadText(path string, limit int64) ([]byte, error) {
	content, err := ReadBytes(path, limit)
	if err != nil {
		return nil, err
	}
	return readUpTo(AsUTF8(bytes.NewReader(content)), limit)
}

// ReadNamed is ReadText for a path that the user gave, which may be that of a pipe.
func ReadNamed(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot be read: %w", WithoutPath(err))
	}
	defer file.Close()
	text, err := readUpTo(AsUTF8(file), limit)
	if bytes.IndexByte(text, 0) >= 0 {
		return nil, errors.New("has zero bytes, as UTF-16 without a byte order mark has; save it as UTF-8")
	}
	return text, err
}

func readUpTo(stream io.Reader, limit int64) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(stream, limit+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot be read: %w", WithoutPath(err))
	case int64(len(content)) > limit:
		return nil, fmt.Errorf("has more than the limit of %d MiB", limit>>20)
	}
	return content, nil
}

// Parse yields the documents of a UTF-8 text that is in memory.
func Parse(name string, text []byte) iter.Seq[*Document] {
	return func(yield func(*Document) bool) {
		yieldAll := func(chunk Chunk) bool {
			for _, d := range chunk.Documents() {
				if !yield(d) {
					return false
				}
			}
			return true
		}
		// Reading from memory fails only when no more is wanted.
		_ = (&splitter{file: name, text: io.NewSectionReader(bytes.NewReader(text), 0, int64(len(text))), yield: yieldAll}).splitStream()
	}
}

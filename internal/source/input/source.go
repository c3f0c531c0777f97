package input

import (
	"io"
	"os"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/fieldgate/fieldgate/internal/stream/spool"
)

// source is one file. A stream can be read only once, so it is kept as a copy.
type source struct {
	name string
	copy *spool.Spool
	err  error
}

// streamSource turns bytes into text with the call that kubectl makes.
func streamSource(name string, stream io.Reader) *source {
	s := &source{name: name, copy: &spool.Spool{}}
	_, s.err = io.Copy(s.copy, transform.NewReader(stream, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	return s
}

func (s *source) close() {
	if s.copy != nil {
		_ = s.copy.Close()
	}
}

// read gives use the content as UTF-8.
func (s *source) read(use func(text *io.SectionReader) error) error {
	if s.err != nil {
		return s.err
	}
	if s.copy != nil {
		return use(s.copy.Reader())
	}
	file, err := os.Open(s.name)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	// A large file that decoding would not change needs no temporary copy.
	if size := info.Size(); size > spool.MaxMemoryBytes && isUTF8(io.NewSectionReader(file, 0, size)) {
		return use(io.NewSectionReader(file, 0, size))
	}
	decoded := streamSource(s.name, file)
	defer decoded.close()
	return decoded.read(use)
}

func isUTF8(content io.Reader) bool {
	_, err := io.Copy(io.Discard, transform.NewReader(content, encoding.UTF8Validator))
	return err == nil
}

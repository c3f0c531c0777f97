package input

import (
	"io"
	"os"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/fieldgate/fieldgate/internal/stream/spool"
)

// File is one input. A stream can be read only once, so it is kept as a copy.
type File struct {
	Name string
	// RealPath is empty for a stream, and for what could not be reached. Otherwise Root is
	// the path that first led to the file.
	RealPath, Root string
	// Named says that the file itself is among the paths, and was not only met in a folder.
	Named bool

	copy *spool.Spool
	err  error
}

// AsUTF8 turns bytes into text with the call that kubectl makes.
func AsUTF8(stream io.Reader) io.Reader {
	return transform.NewReader(stream, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
}

func streamFile(name string, stream io.Reader) *File {
	f := &File{Name: name, copy: &spool.Spool{}}
	_, f.err = io.Copy(f.copy, AsUTF8(stream))
	return f
}

func (f *File) close() {
	if f.copy != nil {
		_ = f.copy.Close()
	}
}

// Read gives use the content as UTF-8.
func (f *File) Read(use func(text *io.SectionReader) error) error {
	if f.err != nil {
		return f.err
	}
	if f.copy != nil {
		return use(f.copy.Reader())
	}
	file, err := os.Open(f.Name)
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
	decoded := streamFile(f.Name, file)
	defer decoded.close()
	return decoded.Read(use)
}

func isUTF8(content io.Reader) bool {
	_, err := io.Copy(io.Discard, transform.NewReader(content, encoding.UTF8Validator))
	return err == nil
}

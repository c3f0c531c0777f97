package input

import (
	"bytes"
	"io"
	"os"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/fieldgate/fieldgate/internal/stream/spool"
)

// source is one file. A stream can be read only once, so it is kept as a copy.
type source struct {
	name string
	copy *spool.Spool
	err  error
}

func streamSource(name string, stream io.Reader) *source {
	s := &source{name: name, copy: &spool.Spool{}}
	_, s.err = io.Copy(s.copy, stream)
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
		return asUTF8(s.copy.Reader(), use)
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
	return asUTF8(io.NewSectionReader(file, 0, info.Size()), use)
}

func asUTF8(content *io.SectionReader, use func(text *io.SectionReader) error) error {
	var start [2]byte
	if n, _ := content.ReadAt(start[:], 0); n < len(start) {
		return use(content)
	}
	var utf16 encoding.Encoding
	switch {
	case bytes.Equal(start[:], []byte{0xff, 0xfe}), start[0] != 0 && start[1] == 0:
		utf16 = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.Equal(start[:], []byte{0xfe, 0xff}), start[0] == 0 && start[1] != 0:
		utf16 = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	default:
		return use(content)
	}
	var decoded spool.Spool
	defer decoded.Close()
	if _, err := io.Copy(&decoded, utf16.NewDecoder().Reader(content)); err != nil {
		return err
	}
	return use(decoded.Reader())
}

// Package spool holds bytes that must be read again, in bounded memory.
package spool

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
)

// MaxMemoryBytes is the most that a Spool holds without a file.
const MaxMemoryBytes = 1 << 20

// ErrTemporary is in every error of Write.
var ErrTemporary = errors.New("cannot write a temporary file; set TMPDIR to a writable folder with free space")

// Spool keeps what is written to it in memory, and in a temporary file once that
// is much. The zero value is empty. Reads may be concurrent when writing has ended.
type Spool struct {
	memory bytes.Buffer
	file   *os.File
	size   int64
}

func (s *Spool) Write(p []byte) (int, error) {
	if s.file == nil && s.memory.Len()+len(p) > MaxMemoryBytes {
		if err := s.moveToFile(); err != nil {
			return 0, fmt.Errorf("%w: %w", ErrTemporary, err)
		}
	}
	if s.file != nil {
		n, err := s.file.Write(p)
		s.size += int64(n)
		if err != nil {
			err = fmt.Errorf("%w: %w", ErrTemporary, err)
		}
		return n, err
	}
	s.size += int64(len(p))
	return s.memory.Write(p)
}

func (s *Spool) moveToFile() (err error) {
	if s.file, err = os.CreateTemp("", "fieldgate-"); err != nil {
		return err
	}
	// Where an open file can be removed, not even a killed process leaves it behind.
	_ = os.Remove(s.file.Name())
	_, err = s.file.Write(s.memory.Bytes())
	s.memory = bytes.Buffer{}
	return err
}

// Size is the number of bytes written so far.
func (s *Spool) Size() int64 { return s.size }

// Reader reads all that was written.
func (s *Spool) Reader() *io.SectionReader {
	if s.file != nil {
		return io.NewSectionReader(s.file, 0, s.size)
	}
	return io.NewSectionReader(bytes.NewReader(s.memory.Bytes()), 0, s.size)
}

// Close removes the temporary file, if there is one.
func (s *Spool) Close() error {
	if s.file == nil {
		return nil
	}
	err := s.file.Close()
	if removal := os.Remove(s.file.Name()); !errors.Is(removal, os.ErrNotExist) {
		return errors.Join(err, removal)
	}
	return err
}

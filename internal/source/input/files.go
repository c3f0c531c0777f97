// Package input reads Kubernetes objects from files, folders and standard input,
// as kubectl would, and remembers the line of every field.
//
// Reading has two steps, so that the costly one can run on all cores: Files.Chunks
// cuts the text into documents without parsing it, and Chunk.Documents parses one.
package input

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Stdin is the path that stands for standard input, and its name in results.
const Stdin = "-"

// extensions are those of the files that are read from a folder, in any letter case.
var extensions = []string{"yaml", "yml", "json", "jsonl", "ndjson"}

var surelyNoFolder = regexp.MustCompile(`(?i)\.(md|txt|rst|html|pdf|png|svg|jpg|sh|py|go|log|lock|sock|pid)$`)

// Files are inputs that can be read any number of times.
type Files struct {
	All []*File
	// seen holds real paths, so that links neither repeat a file nor loop.
	seen       map[string]bool
	byRealPath map[string]*File
	// root is the path that is being walked.
	root     string
	excluded func(root, path string) bool
}

// Open finds the files under paths, in a stable order. What cannot be read becomes
// a Document with a Fault. Stdin may be nil if no path names it.
func Open(paths []string, stdin io.Reader) *Files {
	return OpenExcept(paths, stdin, func(_, _ string) bool { return false })
}

// OpenExcept is Open without some files and folders. Root is the one of paths that leads to them.
func OpenExcept(paths []string, stdin io.Reader, excluded func(root, path string) bool) *Files {
	f := &Files{seen: map[string]bool{}, byRealPath: map[string]*File{}, excluded: excluded}
	for _, path := range paths {
		if f.root = path; path != Stdin || stdin == nil {
			f.addPath(path, true)
		} else if f.isNew(Stdin) {
			f.All = append(f.All, streamFile(Stdin, stdin))
		}
	}
	return f
}

// Close releases the copies that were made of streams.
func (f *Files) Close() {
	for _, file := range f.All {
		file.close()
	}
}

func (f *Files) isNew(realPath string) bool {
	seen := f.seen[realPath]
	f.seen[realPath] = true
	return !seen
}

// addPath follows links. A file that was named is read whatever its name and type.
func (f *Files) addPath(path string, named bool) {
	if f.excluded(f.root, path) {
		return
	}
	wanted := named || isWanted(path)
	info, err := os.Stat(path)
	switch {
	case err != nil:
		if _, notALink := os.Readlink(path); notALink == nil {
			err = fmt.Errorf("the link cannot be followed: %w", WithoutPath(err))
		}
		// What cannot be reached may be a folder of manifests.
		if wanted || !surelyNoFolder.MatchString(path) {
			f.addFailure(path, err)
		}
	case info.IsDir():
		f.addFolder(path)
	case info.Mode().IsRegular():
		if wanted {
			f.addFile(path, RealPath(path), named)
		}
	case named:
		f.addPipe(path)
	}
}

func (f *Files) addFolder(path string) {
	folder := RealPath(path)
	if !f.isNew(folder) {
		return
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		f.addFailure(path, err)
	}
	for _, entry := range entries {
		name := entry.Name()
		switch {
		case isBookkeeping(name):
		case !entry.Type().IsRegular():
			f.addPath(filepath.Join(path, name), false)
		case isWanted(name) && !f.excluded(f.root, filepath.Join(path, name)):
			f.addFile(filepath.Join(path, name), filepath.Join(folder, name), false)
		}
	}
}

func (f *Files) addFile(path, realPath string, named bool) {
	if f.isNew(realPath) {
		f.All = append(f.All, &File{Name: path, RealPath: realPath, Root: f.root, Named: named})
		f.byRealPath[realPath] = f.All[len(f.All)-1]
	} else if earlier := f.byRealPath[realPath]; earlier != nil && named {
		earlier.Named = true
	}
}

func (f *Files) addPipe(path string) {
	pipe, err := os.Open(path)
	if err != nil {
		f.addFailure(path, err)
		return
	}
	defer pipe.Close()
	f.All = append(f.All, streamFile(path, pipe))
}

func (f *Files) addFailure(path string, err error) {
	f.All = append(f.All, &File{Name: path, err: err})
}

// isBookkeeping knows git's folder, the "..data" folders behind the files of a
// mounted ConfigMap, the "._" companions that macOS puts in archives, and the
// dangling ".#" links with which Emacs locks a file.
func isBookkeeping(name string) bool {
	return name == ".git" || strings.HasPrefix(name, "..") || strings.HasPrefix(name, "._") || strings.HasPrefix(name, ".#")
}

func isWanted(name string) bool {
	return filepath.Base(name) == "Kustomization" || slices.Contains(extensions, strings.ToLower(strings.TrimPrefix(filepath.Ext(name), ".")))
}

// RealPath is an absolute path without links, as far as they can be followed.
func RealPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// WithoutPath drops the file's name from an error that is shown beside it.
func WithoutPath(err error) error {
	if pathError, has := errors.AsType[*fs.PathError](err); has {
		return pathError.Err
	}
	return err
}

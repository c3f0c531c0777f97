// Package split writes the results of one audit as a report for each namespace, or for
// each value of a namespace label.
package split

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fieldgate/fieldgate/internal/report"
	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/internal/scan/coverage"
	"github.com/fieldgate/fieldgate/internal/stream/spool"
	"github.com/fieldgate/fieldgate/validators"
)

// No namespace and no label's value starts with an underscore.
const (
	clusterScoped = "_cluster"
	unlabelled    = "_unlabelled"
)

// extensions has those that are not the format's name.
var extensions = map[string]string{"text": "txt", "github": "txt", "junit": "xml", "gitlab": "json", "markdown": "md"}

// Options say which files to write.
type Options struct {
	Folder, Format string
	// Label, if set, joins the namespaces that have one value of it.
	Label  string
	Report report.Options
}

// Splitter holds the results until the run's notes are known, which every report needs.
type Splitter struct {
	Options
	coverage *coverage.Coverage

	texts spool.Spool
	// own has each part's results. Those for all are gaps that concern every part.
	own    map[string][]extent
	forAll []extent
}

// extent is where the spool has a result.
type extent struct{ offset, size int64 }

// New makes the folder, so that a bad one is known before the audit.
func New(covered *coverage.Coverage, options Options) (*Splitter, error) {
	options.Format, options.Report.Colour, options.Report.Log = strings.ToLower(options.Format), false, nil
	if _, err := report.New(options.Format, io.Discard, options.Report); err != nil {
		return nil, err
	}
	return &Splitter{Options: options, coverage: covered, own: map[string][]extent{}}, os.MkdirAll(options.Folder, 0o777)
}

// Add takes a result of the audit.
func (s *Splitter) Add(r *scan.Result) error {
	start := s.texts.Size()
	if err := json.NewEncoder(&s.texts).Encode(r); err != nil {
		return err
	}
	at := extent{start, s.texts.Size() - start}
	if s.coverage.ConcernsAll(r) {
		s.forAll = append(s.forAll, at)
	} else {
		s.own[s.partOf(r.Namespace)] = append(s.own[s.partOf(r.Namespace)], at)
	}
	return nil
}

func (s *Splitter) partOf(namespace string) string {
	if namespace == "" || s.Label == "" {
		return cmp.Or(namespace, clusterScoped)
	}
	return cmp.Or(s.coverage.Labels[namespace][s.Label], unlabelled)
}

func (s *Splitter) inWords(part string) string {
	switch {
	case part == clusterScoped:
		return "cluster-scoped objects"
	case part == unlabelled:
		return "namespaces without the label " + s.Label
	case s.Label != "":
		return "namespaces with " + s.Label + "=" + part
	}
	return "namespace " + part
}

// parts gives each its namespaces. One with no findings counts too, so that its last report is replaced.
func (s *Splitter) parts() map[string][]string {
	parts := map[string][]string{}
	for part := range s.own {
		parts[part] = nil
	}
	namespaces := slices.AppendSeq(slices.Clone(s.coverage.Namespaces), maps.Keys(s.coverage.Labels))
	if s.coverage.IsWholeCluster() {
		namespaces = append(namespaces, "")
	}
	slices.Sort(namespaces)
	for _, namespace := range slices.Compact(namespaces) {
		parts[s.partOf(namespace)] = append(parts[s.partOf(namespace)], namespace)
	}
	return parts
}

// Finish writes the files, and says so in the notes.
func (s *Splitter) Finish(whole *scan.Totals) error {
	defer s.texts.Close()
	parts, alike := s.parts(), map[string]int{}
	var failures []error
	for _, part := range slices.Sorted(maps.Keys(parts)) {
		// Some file systems take Shop and shop for one name.
		name := part
		if alike[strings.ToLower(part)]++; alike[strings.ToLower(part)] > 1 {
			name = fmt.Sprintf("%s~%d", part, alike[strings.ToLower(part)])
		}
		if err := s.write(name+"."+cmp.Or(extensions[s.Format], s.Format), part, parts[part], whole); err != nil {
			failures = append(failures, err)
		}
	}
	whole.Notes = append(whole.Notes, fmt.Sprintf("reports written to %s: %d", s.Folder, len(parts)-len(failures)))
	if len(failures) > 0 {
		return fmt.Errorf("%d of %d reports were not written: %w", len(failures), len(parts), failures[0])
	}
	return nil
}

func (s *Splitter) write(name, part string, namespaces []string, whole *scan.Totals) (err error) {
	if filepath.Base(name) != name {
		return fmt.Errorf("%q is no name for a file", name)
	}
	file, err := os.Create(filepath.Join(s.Folder, name))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	options := s.Report
	options.Part = s.inWords(part)
	sink, err := report.New(s.Format, file, options)
	if err != nil {
		return err
	}
	results := scan.NewResults(sink, scan.Gate{})
	for _, at := range slices.Concat(s.forAll, s.own[part]) {
		var result scan.Result
		if err := json.NewDecoder(io.NewSectionReader(s.texts.Reader(), at.offset, at.size)).Decode(&result); err != nil {
			return err
		}
		if err := results.Add(result); err != nil {
			return err
		}
	}
	for _, namespace := range namespaces {
		for kind, count := range s.coverage.Skipped[namespace] {
			for range count {
				results.Count(&scan.Result{APIVersion: kind.GroupVersion().String(), Kind: kind.Kind, Result: validators.Skipped})
			}
		}
	}
	results.Notes, results.UnseenKinds = slices.Clone(whole.Notes), whole.UnseenKinds
	return results.Close()
}

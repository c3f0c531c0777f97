package violations

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/internal/source/input"
)

// The messages with which Gatekeeper starts and ends each run's file.
const (
	runStarted   = "audit is started"
	runCompleted = "audit is completed"
)

// exported is a line of the export. Gatekeeper's own type comes with global flags.
type exported struct {
	Run            string          `json:"id"`
	EventType      string          `json:"eventType"`
	ConstraintKind string          `json:"kind"`
	Constraint     string          `json:"name"`
	Message        string          `json:"message"`
	Details        json.RawMessage `json:"details"`
	Action         string          `json:"enforcementAction"`
	Actions        []string        `json:"enforcementActions"`
	Group          string          `json:"resourceGroup"`
	Version        string          `json:"resourceAPIVersion"`
	Kind           string          `json:"resourceKind"`
	Namespace      string          `json:"resourceNamespace"`
	Name           string          `json:"resourceName"`
}

// ReadExport reports one run of Gatekeeper's disk export: that in a file, on
// standard input if the path is "-", or the latest finished one under a folder.
func (a *Audit) ReadExport(path string, stdin io.Reader) error {
	if path == "-" {
		return a.readRun(path, stdin)
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		if path, err = latestRun(path); err != nil {
			return err
		}
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return a.readRun(path, file)
}

// latestRun goes by name, which is the run's time and survives a copy. Gatekeeper
// renames a run from .txt to .log when it has finished.
func latestRun(folder string) (latest string, err error) {
	err = fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && filepath.Ext(path) == ".log" && entry.Name() > filepath.Base(latest) {
			latest = filepath.Join(folder, path)
		}
		return err
	})
	if err == nil && latest == "" {
		err = fmt.Errorf("%s holds no finished audit: Gatekeeper's disk export names those TIME.log", folder)
	}
	return latest, err
}

func (a *Audit) readRun(name string, text io.Reader) error {
	var run string
	var recognised, started, complete, chosen bool
	lines := bufio.NewReader(input.AsUTF8(text))
	for number, more := 1, true; more; number++ {
		line, err := lines.ReadBytes('\n')
		if more = err == nil; !more && !errors.Is(err, io.EOF) {
			return err
		}
		if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(line) == 0 {
			continue
		}
		var e exported
		switch err := json.Unmarshal(line, &e); {
		case err != nil:
			a.addGap(scan.Result{File: name, Line: number}, "line %d of %s is not a record of the export: %v", number, name, err)
			continue
		case e.EventType == "violation_audited":
			if a.wants(e.ConstraintKind, e.Constraint) {
				chosen = true
				a.addExported(e)
			}
		case e.Message == runStarted:
			// Of several runs that were joined, the last counts.
			a.results, started, complete, chosen = nil, true, false, false
		case e.Message == runCompleted:
			complete = true
		default:
			continue
		}
		run, recognised = cmp.Or(e.Run, run), true
	}
	if !recognised {
		return fmt.Errorf("%s is not a run of Gatekeeper's disk export", name)
	}
	if !started {
		a.addGap(scan.Result{File: name}, "%s lacks the start of the audit, so violations may be missing", name)
	}
	if !chosen && len(a.Constraints) > 0 {
		// The export names no constraint that has no violation, so a misspelt name looks the same.
		a.Results.Note("no violation is of a constraint that --constraint names")
	}
	if !complete {
		a.addGap(scan.Result{File: name}, "%s ends before the audit was completed, so violations may be missing", name)
	}
	a.Results.Note("from Gatekeeper's audit of %s", run)
	return a.flush()
}

func (a *Audit) addExported(e exported) {
	details := scan.ReadDetails(e.Details)
	a.add(violation{
		object:     object{schema.GroupVersionKind{Group: e.Group, Version: e.Version, Kind: e.Kind}, e.Namespace, e.Name},
		constraint: e.Constraint, actions: actionsOf(e.Action, e.Actions), message: messageOf(details, e.Message), details: details,
	})
}

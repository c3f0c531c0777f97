package config

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

var hyphenated = regexp.MustCompile(`-.`)

// Key is a flag's name in camelCase.
func Key(flag string) string {
	return hyphenated.ReplaceAllStringFunc(flag, func(match string) string { return strings.ToUpper(match[1:]) })
}

// pathFlags name files. A configuration gives them from its own folder.
var pathFlags = []string{
	"with", "crds", "candidate", "candidate-crds", "old", "policies", "vars", "waivers", "write-waivers", "output-dir",
	"kubeconfig", "certificate-authority", "client-certificate", "client-key",
}

// Apply gives each flag that the command line left alone its value from the file. Keys
// that are not flags of this command are another's.
func (f *File) Apply(flags *pflag.FlagSet) error {
	byKey := map[string]*pflag.Flag{}
	given := map[string]bool{}
	flags.VisitAll(func(flag *pflag.Flag) { byKey[Key(flag.Name)], given[flag.Name] = flag, flag.Changed })
	for _, setting := range f.Settings {
		var err error
		switch flag := byKey[setting.Key]; {
		case flag == nil:
		case flag.Name == "set":
			err = mergeAssignments(flag, setting.Values, given)
		case !given[flag.Name]:
			err = f.set(flags, flag, setting)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *File) set(flags *pflag.FlagSet, flag *pflag.Flag, setting Setting) error {
	list, isList := flag.Value.(pflag.SliceValue)
	switch {
	case !isList && len(setting.Values) != 1:
		return f.faultAt(setting.Line, "%s takes one value, not a list", setting.Key)
	case len(setting.Values) == 0:
		return list.Replace(nil)
	}
	for _, value := range setting.Values {
		value, err := f.resolve(flag, value)
		if err == nil {
			err = flags.Set(flag.Name, value)
		}
		if err != nil {
			return f.faultAt(setting.Line, "%s: %v", setting.Key, err)
		}
	}
	return nil
}

var (
	globSyntax = regexp.MustCompile(`[\\*?\[\]{}]`)
	// yamlBooleans are those that Go does not know.
	yamlBooleans = map[string]string{"yes": "true", "y": "true", "on": "true", "no": "false", "n": "false", "off": "false"}
)

// resolve turns a value of the file into one of the command line.
func (f *File) resolve(flag *pflag.Flag, value string) (string, error) {
	folder := filepath.Dir(f.Path)
	switch {
	case flag.Value.Type() == "bool" && yamlBooleans[strings.ToLower(value)] != "":
		return yamlBooleans[strings.ToLower(value)], nil
	case value == "" || value == "-" || filepath.IsAbs(value):
	case flag.Name == "exclude":
		folder, err := filepath.Abs(folder)
		return globSyntax.ReplaceAllString(filepath.ToSlash(folder), `\$0`) + "/" + value, err
	case slices.Contains(pathFlags, flag.Name):
		return filepath.Join(folder, value), nil
	}
	return value, nil
}

// mergeAssignments lets flags win over the file's --set key by key.
func mergeAssignments(flag *pflag.Flag, assignments []string, givenFlags map[string]bool) error {
	list, isList := flag.Value.(pflag.SliceValue)
	if !isList {
		return nil
	}
	given := list.GetSlice()
	kept := slices.DeleteFunc(slices.Clone(assignments), func(assignment string) bool {
		key, _, _ := strings.Cut(assignment, "=")
		return givenFlags[key] || slices.ContainsFunc(given, func(other string) bool { return strings.HasPrefix(other, key+"=") })
	})
	return list.Replace(append(kept, given...))
}

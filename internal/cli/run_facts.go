package cli

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/fieldgate/fieldgate/internal/config"
	"github.com/fieldgate/fieldgate/internal/report"
	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/internal/source/input"
	"github.com/fieldgate/fieldgate/validators"
)

// runFacts describes a run that judges objects itself.
func runFacts(command *cobra.Command, judge scan.Judge, source string) report.Run {
	var parameters struct{ Profile validators.Profile }
	// They were tried out already, and may be absent.
	_ = json.Unmarshal(judge.Scenario.Parameters, &parameters)
	return report.Run{
		Source: source, Time: time.Now(), Flags: givenFlags(command),
		Profile: string(cmp.Or(parameters.Profile, validators.Recommended)),
	}
}

// givenFlags are those of the command line and the configuration. A report is passed
// around, so it gets none that bears on credentials.
func givenFlags(command *cobra.Command) (given []string) {
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		isPrivate := flag.Name != "as" && handlesCredentials(config.Setting{Key: config.Key(flag.Name)})
		if isPrivate || flag.Name == "output" || flag.Value.String() == flag.DefValue {
			return
		}
		values := []string{flag.Value.String()}
		if list, isList := flag.Value.(pflag.SliceValue); isList {
			values = list.GetSlice()
		}
		for _, value := range values {
			if value == flag.NoOptDefVal {
				value = ""
			}
			given = append(given, strings.TrimSpace("--"+flag.Name+" "+value))
		}
	})
	return given
}

// inWords names the cluster, and the namespaces if some were chosen.
func (f *requestFlags) inWords(namespaces ...string) string {
	cluster := "the cluster " + f.Name()
	switch names := strings.Join(namespaces, ", "); {
	case names == "":
		return cluster
	case len(namespaces) == 1:
		return "namespace " + names + " of " + cluster
	default:
		return "namespaces " + names + " of " + cluster
	}
}

func pathsInWords(paths []string) string {
	words := slices.Clone(paths)
	if i := slices.Index(words, input.Stdin); i >= 0 {
		words[i] = "standard input"
	}
	return strings.Join(words, ", ")
}

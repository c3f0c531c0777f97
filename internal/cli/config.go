package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/fieldgate/fieldgate/internal/config"
	"github.com/fieldgate/fieldgate/internal/kube"
)

const configFlag = "config"

// configure fills in the flags that the command line left alone.
func configure(command *cobra.Command, path string) (_ *config.File, err error) {
	isNamed := command.Flags().Changed(configFlag)
	if !isNamed {
		if path, err = config.Find(); err != nil {
			return nil, err
		}
	}
	if path == "" {
		return &config.File{}, nil
	}
	file, err := config.Read(path, configKeys(command.Root()))
	if err != nil {
		return nil, err
	}
	if command.Name() == "audit" {
		// To audit, --as names a user. The key is check's.
		file.Settings = slices.DeleteFunc(file.Settings, func(s config.Setting) bool { return s.Key == "as" })
	}
	for _, s := range file.Settings {
		switch {
		case isNamed:
		case command.Name() == "audit" && handlesCredentials(s):
			return nil, fmt.Errorf("%s:%d: %s bears on your credentials, so it counts only in a file that --config names", path, s.Line, s.Key)
		case s.Key == "writeWaivers", command.Name() == "audit" && (s.Key == "outputDir" || strings.HasPrefix(s.Key, "publish")):
			return nil, fmt.Errorf("%s:%d: %s makes every run write, so it counts only in a file that --config names", path, s.Line, s.Key)
		}
	}
	return file, file.Apply(command.Flags())
}

// withSettingsOf adds to an error where else the flags that it speaks of may come from.
func withSettingsOf(file *config.File, err error) error {
	if _, isStatus := errors.AsType[exitStatus](err); err == nil || isStatus || file == nil || len(file.Settings) == 0 {
		return err
	}
	var keys []string
	for _, s := range file.Settings {
		keys = append(keys, s.Key)
	}
	return fmt.Errorf("%w\n%s sets %s", err, file.Path, strings.Join(keys, ", "))
}

// configKeys are the flags of all commands that share the configuration.
func configKeys(root *cobra.Command) []string {
	var keys []string
	for _, command := range root.Commands() {
		if command.Flags().Lookup(configFlag) != nil {
			command.Flags().VisitAll(func(flag *pflag.Flag) { keys = append(keys, config.Key(flag.Name)) })
		}
	}
	slices.Sort(keys)
	return slices.DeleteFunc(slices.Compact(keys), func(key string) bool { return key == configFlag || key == "help" || key == "waivers" })
}

// handlesCredentials is for what a cloned repository must not decide: a kubeconfig can run
// a program, and a server is sent the user's token.
func handlesCredentials(s config.Setting) (handles bool) {
	connection := pflag.NewFlagSet("", pflag.ContinueOnError)
	new(kube.Flags).Register(connection)
	connection.VisitAll(func(flag *pflag.Flag) { handles = handles || config.Key(flag.Name) == s.Key })
	return handles && s.Key != "context"
}

package kustomize

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/provider"
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"
)

var errNeedsHelm = errors.New("it renders a Helm chart, and no program is run; check it with: kustomize build --enable-helm FOLDER | fieldgate check -")

// builtinConfig has every field from which one of kustomize's own plugins loads a file.
type builtinConfig struct {
	types.KvPairSources
	Path           string                      `json:"path"`
	Patch          string                      `json:"patch"`
	Target         *types.Selector             `json:"target"`
	Patches        string                      `json:"patches"`
	JSONOp         string                      `json:"jsonOp"`
	Paths          []types.PatchStrategicMerge `json:"paths"`
	TargetFilePath string                      `json:"targetFilePath"`
	Replacements   []types.ReplacementField    `json:"replacements"`
}

// followPlugins takes an entry of generators, transformers or validators, which is the
// text of their configuration, a file of it or a folder.
func (s *Set) followPlugins(k *kustomization, written string) {
	before := k.obstacle
	defer func() {
		// What is at fault may be written in another file, which the entry leads to.
		if k.obstacle != before && k.obstacle.path == k.file.path {
			k.obstacle.line = k.file.lineOf(written)
		}
	}()
	if isURL(written) || isRepository(written) {
		k.refuse(written, remoteError(written))
	} else if err := overLimit(written); err != nil {
		k.refuse(written, err)
	} else if configs, err := parseConfigs([]byte(written)); err == nil {
		k.useConfigs(written, configs)
	} else if looksInline(written) {
		// As a path it would be quoted, and a generator's literals with it.
		k.refuse(written, explain(err))
	} else {
		s.followPluginPath(k, k.folder, written)
	}
}

func (s *Set) followPluginPath(k *kustomization, from, written string) {
	folder, path := k.fileOrFolder(from, written)
	if folder != "" {
		s.followPluginFolder(k, folder, written)
	}
	if path == "" {
		return
	}
	k.uses = append(k.uses, use{path, written, Settings})
	// A file's obstacle is met when the files of a build are gathered.
	if file := s.source(path); file.obstacle == nil {
		configs, err := parseConfigs(file.text)
		if err != nil {
			k.refuse(written, explain(err))
		}
		k.useConfigs(written, configs)
	}
}

// followPluginFolder allows a plain list of files. Any other kustomization could
// rewrite a path in them into an address.
func (s *Set) followPluginFolder(k *kustomization, folder, written string) {
	if slices.Contains(k.pluginFolders, folder) {
		return
	}
	k.pluginFolders = append(k.pluginFolders, folder)
	list := s.read(folder)
	if list == nil {
		k.refuse(written, fmt.Errorf("the folder %.200q has no kustomization", written))
		return
	}
	if list.obstacle != nil && k.obstacle == nil {
		k.obstacle = list.obstacle
	}
	plain := types.Kustomization{TypeMeta: list.TypeMeta, MetaData: list.MetaData, Resources: list.Resources}
	if !reflect.DeepEqual(list.Kustomization, plain) {
		k.refuse(written, fmt.Errorf("the kustomization in %.200q changes the configuration of transformers, which could then name an address; %s", written, pipeIt))
	}
	k.uses = append(k.uses, use{list.file.path, written, Settings})
	for _, entry := range list.Resources {
		s.followPluginPath(k, folder, entry)
	}
}

// parseConfigs makes kustomize's own call, so that both see the same fields, and take the
// same entries for paths.
func parseConfigs(text []byte) (configs []*resource.Resource, err error) {
	defer recoverInto(&err)
	all, err := resmap.NewFactory(provider.NewDepProvider().GetResourceFactory()).NewResMapFromBytes(text)
	if err != nil {
		return nil, err
	}
	return all.Resources(), nil
}

func (k *kustomization) useConfigs(written string, configs []*resource.Resource) {
	for _, config := range configs {
		switch kind := config.GetGvk(); {
		case kind.Group != "" || kind.Version != konfig.BuiltinPluginApiVersion:
			k.refuse(written, fmt.Errorf("it needs the plugin %.100q, and none is run; %s", kind.Kind, pipeIt))
		case kind.Kind == "HelmChartInflationGenerator":
			k.refuse(written, errNeedsHelm)
		default:
			if err := k.useBuiltin(config); err != nil {
				k.refuse(written, explain(err))
			}
		}
	}
}

func (k *kustomization) useBuiltin(config *resource.Resource) error {
	text, err := config.AsYAML()
	if err != nil {
		return err
	}
	var c builtinConfig
	if err := yaml.Unmarshal(text, &c); err != nil {
		return err
	}
	k.useGenerator(c.KvPairSources)
	for _, p := range []types.Patch{{Path: c.Path}, {Patch: c.Patch}, {Patch: c.Patches}, {Patch: c.JSONOp}} {
		p.Target = c.Target
		k.usePatch(p)
	}
	k.useMergePatches(c.Paths)
	k.useFiles(Settings, c.TargetFilePath)
	k.useReplacements(c.Replacements)
	return nil
}

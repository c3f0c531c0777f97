package cluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// mount is a folder that holds a volume of ConfigMaps or of a Secret.
type mount struct {
	volume         corev1.Volume
	namespace, dir string
	shown          map[string][]byte
	isShown        bool
}

// SyncVolumes brings the replicas' mounted folders up to date, as a kubelet does every minute.
func (i *Installation) SyncVolumes(ctx context.Context) error {
	var err error
	for _, m := range i.mounts {
		err = errors.Join(err, m.sync(ctx, i.cluster.Client))
	}
	return err
}

func (m *mount) sync(ctx context.Context, client *Client) error {
	files, err := m.files(ctx, client)
	if err != nil {
		return fmt.Errorf("volume %s: %w", m.volume.Name, err)
	}
	return m.show(files)
}

// show leaves a folder alone that has the files already, as a change makes its readers reload.
func (m *mount) show(files map[string][]byte) error {
	if m.isShown && maps.EqualFunc(files, m.shown, bytes.Equal) {
		return nil
	}
	err := WriteVolume(m.dir, files)
	m.shown, m.isShown = files, err == nil
	return err
}

func (m *mount) files(ctx context.Context, client *Client) (map[string][]byte, error) {
	switch source := m.volume.VolumeSource; {
	case source.Secret != nil:
		return m.dataOf(ctx, client, "Secret", source.Secret.SecretName, source.Secret.Optional)
	case source.ConfigMap != nil:
		return m.dataOf(ctx, client, "ConfigMap", source.ConfigMap.Name, source.ConfigMap.Optional)
	case source.Projected != nil:
		all := map[string][]byte{}
		for _, projection := range source.Projected.Sources {
			files, err := m.dataOf(ctx, client, "ConfigMap", projection.ConfigMap.Name, projection.ConfigMap.Optional)
			if err != nil {
				return nil, err
			}
			maps.Copy(all, files)
		}
		return all, nil
	}
	return nil, errors.New("only ConfigMaps and Secrets can be mounted")
}

func (m *mount) dataOf(ctx context.Context, client *Client, kind, name string, optional *bool) (map[string][]byte, error) {
	object, err := client.Get(ctx, Ref("v1", kind, m.namespace, name))
	switch {
	case apierrors.IsNotFound(err) && optional != nil && *optional:
		return nil, nil
	case err != nil:
		return nil, err
	case kind == "Secret":
		secret, err := As[corev1.Secret](object)
		return secret.Data, err
	}
	configMap, err := As[corev1.ConfigMap](object)
	files := map[string][]byte{}
	for name, text := range configMap.Data {
		files[name] = []byte(text)
	}
	return files, err
}

// WriteVolume changes a folder as a kubelet does: each file is a link into
// "..data", itself a link that is swapped in one step.
func WriteVolume(dir string, files map[string][]byte) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	stale, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	revision, err := os.MkdirTemp(dir, "..revision")
	if err != nil {
		return err
	}
	for name, content := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(revision, name), content, 0o600))
	}
	err = errors.Join(err,
		os.Symlink(filepath.Base(revision), filepath.Join(dir, "..data_tmp")),
		os.Rename(filepath.Join(dir, "..data_tmp"), filepath.Join(dir, "..data")))
	for name := range files {
		if linkErr := os.Symlink(filepath.Join("..data", name), filepath.Join(dir, name)); !errors.Is(linkErr, fs.ErrExist) {
			err = errors.Join(err, linkErr)
		}
	}
	for _, entry := range stale {
		if _, kept := files[entry.Name()]; !kept && entry.Name() != "..data" {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}

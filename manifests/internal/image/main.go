// Command image packs a Linux binary as the Dockerfile does, without a container engine.
// It writes an OCI image layout in a tar file. It runs in the repository's root.
package main

import (
	"archive/tar"
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"io"
	"log"
	"os"
	"path"
	"runtime"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

func main() {
	binary := flag.String("binary", "", "`file` of fieldgate, built for Linux")
	architecture := flag.String("architecture", runtime.GOARCH, "its GOARCH")
	tag := flag.String("tag", "", "`repository:tag` of the image")
	output := flag.String("output", "", "tar `file` to write")
	flag.Parse()
	log.SetFlags(0)
	if err := run(*binary, *architecture, *tag, *output); err != nil {
		log.Fatal("image: ", err)
	}
}

func run(binary, architecture, reference, output string) error {
	tag, err := name.NewTag(reference)
	if err != nil {
		return err
	}
	image, err := build(binary, architecture)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "fieldgate-image-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := writeLayout(dir, image, tag); err != nil {
		return err
	}
	file, err := os.Create(output)
	if err != nil {
		return err
	}
	archive := tar.NewWriter(file)
	return errors.Join(archive.AddFS(os.DirFS(dir)), archive.Close(), file.Close())
}

func build(binary, architecture string) (v1.Image, error) {
	var files bytes.Buffer
	archive := tar.NewWriter(&files)
	if err := errors.Join(add(archive, binary, "fieldgate", 0o755), add(archive, "LICENSE", "LICENSE", 0o644), archive.Close()); err != nil {
		return nil, err
	}
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(files.Bytes())), nil }
	layer, err := tarball.LayerFromOpener(open, tarball.WithMediaType(types.OCILayer), tarball.WithCompressedCaching)
	if err != nil {
		return nil, err
	}
	base := mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON)
	base, err = mutate.ConfigFile(base, &v1.ConfigFile{
		OS: "linux", Architecture: architecture, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{User: "65532:65532", Entrypoint: []string{"/fieldgate"}, Labels: map[string]string{
			"org.opencontainers.image.source":   "https://github.com/fieldgate/fieldgate",
			"org.opencontainers.image.licenses": "Apache-2.0",
		}},
	})
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(base, layer)
}

// add records no time and no owner, so that the same binary gives the same digest.
func add(archive *tar.Writer, source, name string, mode int64) error {
	content, err := os.ReadFile(source)
	if err != nil {
		return err
	}
	if err := archive.WriteHeader(&tar.Header{Name: name, Mode: mode, Size: int64(len(content))}); err != nil {
		return err
	}
	_, err = archive.Write(content)
	return err
}

// writeLayout adds the manifest.json that docker load needs without containerd's image store.
func writeLayout(dir string, image v1.Image, tag name.Tag) error {
	written, err := layout.Write(dir, empty.Index)
	if err != nil {
		return err
	}
	names := map[string]string{"io.containerd.image.name": tag.Name(), "org.opencontainers.image.ref.name": tag.Name()}
	if err := written.AppendImage(image, layout.WithAnnotations(names)); err != nil {
		return err
	}
	manifest, err := image.Manifest()
	if err != nil {
		return err
	}
	blob := func(d v1.Descriptor) string { return path.Join("blobs", d.Digest.Algorithm, d.Digest.Hex) }
	forDocker, err := json.Marshal(tarball.Manifest{{Config: blob(manifest.Config), RepoTags: []string{tag.String()}, Layers: []string{blob(manifest.Layers[0])}}})
	if err != nil {
		return err
	}
	return written.WriteFile("manifest.json", forDocker, 0o644)
}

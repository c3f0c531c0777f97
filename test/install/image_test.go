//go:build e2e

package install

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/validate"

	"github.com/fieldgate/fieldgate/internal/testkit/providertest"
	"github.com/fieldgate/fieldgate/test/cluster"
)

func TestTheImageUnpacksAndRuns(t *testing.T) {
	const version, tag = "v9.8.7", "registry.example.com/fieldgate:v9.8.7"
	dist, unpacked, root := t.TempDir(), t.TempDir(), t.TempDir()
	run(t, cluster.Path(), nil, "make", "image", "DIST="+dist, "DIST_FLAGS=", "VERSION="+version, "IMAGE="+tag)
	archive := filepath.Join(dist, "fieldgate-image.tar")
	run(t, unpacked, nil, "tar", "-xf", archive)

	index := providertest.Must(layout.ImageIndexFromPath(unpacked))
	if err := validate.Index(index); err != nil {
		t.Fatal(err)
	}
	image := providertest.Must(index.Image(providertest.Must(index.IndexManifest()).Manifests[0].Digest))
	asDockerReadsIt := providertest.Must(tarball.ImageFromPath(archive, new(providertest.Must(name.NewTag(tag)))))
	if providertest.Must(asDockerReadsIt.ConfigName()) != providertest.Must(image.ConfigName()) {
		t.Error("manifest.json names another image")
	}

	config := providertest.Must(image.ConfigFile())
	if config.OS != "linux" || config.Architecture != runtime.GOARCH {
		t.Errorf("the platform is %s", config.Platform())
	}
	dockerfile := string(providertest.Must(os.ReadFile(cluster.Path("Dockerfile"))))
	for _, line := range []string{"USER " + config.Config.User, `ENTRYPOINT ["` + config.Config.Entrypoint[0] + `"]`} {
		if !strings.Contains(dockerfile, line+"\n") {
			t.Errorf("the Dockerfile has no %s", line)
		}
	}

	for _, layer := range providertest.Must(image.Manifest()).Layers {
		run(t, root, nil, "tar", "-xzf", filepath.Join(unpacked, "blobs", layer.Digest.Algorithm, layer.Digest.Hex))
	}
	entrypoint := filepath.Join(root, config.Config.Entrypoint[0])
	if mode := providertest.Must(os.Stat(entrypoint)).Mode(); mode&0o100 == 0 {
		t.Errorf("the binary has the mode %s", mode)
	}
	if runtime.GOOS == "linux" {
		testBinary(t, entrypoint, version, cluster.Path())
	}
}

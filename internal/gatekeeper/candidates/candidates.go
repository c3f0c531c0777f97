// Package candidates keeps candidate CRDs in an installation's namespace, for its pods.
//
// They are lines of JSON, compressed and cut into ConfigMaps that are named by their
// digest. One more ConfigMap, the index, names the set that counts. It is written last,
// so a pod never sees half a set.
package candidates

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/dynamic"

	"github.com/fieldgate/fieldgate/internal/kube"
)

const (
	// IndexName is the name of the index.
	IndexName = "fieldgate-candidates"
	// Flag of serve names the namespace whose candidates it follows.
	Flag = "candidates-namespace"

	// setLabel has the digest of the set that a part belongs to.
	setLabel = "fieldgate.dev/candidates"
	partKey  = "crds.jsonl.gz"
	// partBytes is well under a ConfigMap's limit of 1 MiB.
	partBytes = 512 << 10
	// maxBytes is for a whole set before compression, all of which a pod holds while it reads it.
	maxBytes = 128 << 20
)

var errTooLarge = fmt.Errorf("the candidates are over the limit of %d MiB of JSON without descriptions", maxBytes>>20)

// Index describes a set.
type Index struct {
	Digest      string
	Parts, CRDs int
}

// IndexIn reads the index's ConfigMap. It returns nil for nil.
func IndexIn(configMap *corev1.ConfigMap) (*Index, error) {
	if configMap == nil {
		return nil, nil
	}
	parts, partsErr := strconv.Atoi(configMap.Data["parts"])
	crds, crdsErr := strconv.Atoi(configMap.Data["crds"])
	if partsErr != nil || crdsErr != nil {
		return nil, fmt.Errorf("the ConfigMap %s was not written by fieldgate candidates load", IndexName)
	}
	return &Index{configMap.Data["digest"], parts, crds}, nil
}

func (i Index) partName(number int) string {
	return fmt.Sprintf("%s-%s-%d", IndexName, i.Digest, number)
}

func digestOf(compressed []byte) string {
	sum := sha256.Sum256(compressed)
	return hex.EncodeToString(sum[:6])
}

// Store has the candidates of one installation.
type Store struct{ configMaps dynamic.ResourceInterface }

// In returns the store of the installation in a namespace.
func In(client dynamic.Interface, namespace string) Store {
	return Store{client.Resource(kube.ConfigMaps).Namespace(namespace)}
}

// Index returns nil if no set is loaded.
func (s Store) Index(ctx context.Context) (*Index, error) {
	configMap, err := kube.Get[corev1.ConfigMap](ctx, s.configMaps, IndexName)
	if err != nil && !apierrors.IsNotFound(err) {
		return nil, err
	}
	return IndexIn(configMap)
}

// Read returns the CRDs of a set.
func (s Store) Read(ctx context.Context, index Index) ([]json.RawMessage, error) {
	var compressed []byte
	for number := range index.Parts {
		part, err := kube.Get[corev1.ConfigMap](ctx, s.configMaps, index.partName(number))
		if err != nil {
			return nil, err
		}
		if compressed = append(compressed, part.BinaryData[partKey]...); len(compressed) > maxBytes {
			return nil, errTooLarge
		}
	}
	if digestOf(compressed) != index.Digest {
		return nil, fmt.Errorf("the ConfigMaps %s-%s-* have been changed since they were loaded", IndexName, index.Digest)
	}
	text, err := gzip.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return nil, err
	}
	var crds []json.RawMessage
	for lines := json.NewDecoder(io.LimitReader(text, maxBytes)); len(crds) < index.CRDs; {
		var crd json.RawMessage
		if err := lines.Decode(&crd); err != nil {
			return nil, fmt.Errorf("candidate %d of %d: %w", len(crds)+1, index.CRDs, err)
		}
		crds = append(crds, crd)
	}
	return crds, nil
}

// Write replaces the set that is loaded.
func (s Store) Write(ctx context.Context, crds []json.RawMessage) (Index, error) {
	var compressed bytes.Buffer
	text, size := gzip.NewWriter(&compressed), 0
	for _, crd := range crds {
		written, _ := fmt.Fprintf(text, "%s\n", crd) // Close returns the error.
		if size += written; size > maxBytes {
			return Index{}, errTooLarge
		}
	}
	if err := text.Close(); err != nil {
		return Index{}, err
	}
	index := Index{Digest: digestOf(compressed.Bytes()), CRDs: len(crds)}
	for content := range slices.Chunk(compressed.Bytes(), partBytes) {
		part := &corev1.ConfigMap{BinaryData: map[string][]byte{partKey: content}}
		if err := s.apply(ctx, index.partName(index.Parts), index.Digest, part); err != nil {
			return index, err
		}
		index.Parts++
	}
	data := map[string]string{"digest": index.Digest, "parts": strconv.Itoa(index.Parts), "crds": strconv.Itoa(index.CRDs)}
	if err := s.apply(ctx, IndexName, index.Digest, &corev1.ConfigMap{Data: data}); err != nil {
		return index, err
	}
	return index, s.configMaps.DeleteCollection(ctx, metav1.DeleteOptions{}, metav1.ListOptions{LabelSelector: setLabel + "," + setLabel + "!=" + index.Digest})
}

func (s Store) apply(ctx context.Context, name, digest string, configMap *corev1.ConfigMap) error {
	configMap.APIVersion, configMap.Kind, configMap.Name = "v1", "ConfigMap", name
	configMap.Labels = map[string]string{setLabel: digest}
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(configMap)
	if err == nil {
		_, err = s.configMaps.Apply(ctx, name, &unstructured.Unstructured{Object: fields}, metav1.ApplyOptions{FieldManager: kube.FieldManager, Force: true})
	}
	return err
}

// Remove deletes the index first, and says whether there was one.
func (s Store) Remove(ctx context.Context) (wasLoaded bool, err error) {
	err = s.configMaps.Delete(ctx, IndexName, metav1.DeleteOptions{})
	if wasLoaded = err == nil; apierrors.IsNotFound(err) {
		err = nil
	}
	return wasLoaded, errors.Join(err, s.configMaps.DeleteCollection(ctx, metav1.DeleteOptions{}, metav1.ListOptions{LabelSelector: setLabel}))
}

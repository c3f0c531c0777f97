package provider

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"
	"sync"
)

// Files names the PEM files of a server. Those left empty are not read.
type Files struct {
	Certificate, Key, ClientCA string
}

// WatchFiles returns TLS settings that follow the files: each new connection uses
// what they hold then. While a file is missing or half written, the last good
// contents stay in use. The error is about the files as they are now; the
// settings are returned even so, for a caller that wants to wait for them.
func WatchFiles(files Files, logger *slog.Logger) (TLS, error) {
	logger = cmp.Or(logger, slog.New(slog.DiscardHandler))
	var settings TLS
	var certificateErr, authorityErr error
	if files.Certificate != "" || files.Key != "" {
		settings.Certificate = (&watched[tls.Certificate]{paths: []string{files.Certificate, files.Key}, parse: parseKeyPair, logger: logger}).current
		_, certificateErr = settings.Certificate()
	}
	if files.ClientCA != "" {
		settings.ClientCAs = (&watched[x509.CertPool]{paths: []string{files.ClientCA}, parse: parseAuthorities, logger: logger}).current
		_, authorityErr = settings.ClientCAs()
	}
	return settings, errors.Join(certificateErr, authorityErr)
}

func parseKeyPair(contents [][]byte) (*tls.Certificate, error) {
	pair, err := tls.X509KeyPair(contents[0], contents[1])
	return &pair, err
}

func parseAuthorities(contents [][]byte) (*x509.CertPool, error) {
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM(contents[0]) {
		return nil, errors.New("it holds no PEM certificate")
	}
	return pool, nil
}

// watched is a value parsed from files. Gatekeeper keeps its connections, so
// reading the files for each new one costs little and cannot miss a change.
type watched[T any] struct {
	paths  []string
	parse  func(contents [][]byte) (*T, error)
	logger *slog.Logger

	mutex    sync.Mutex
	contents [][]byte
	value    *T
	failing  bool
}

func (w *watched[T]) current() (*T, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	err := w.reload()
	if w.value == nil {
		return nil, err
	}
	if err != nil && !w.failing {
		w.logger.Warn("keeping the last good certificate", "error", err)
	}
	w.failing = err != nil
	return w.value, nil
}

func (w *watched[T]) reload() error {
	contents := make([][]byte, len(w.paths))
	for i, path := range w.paths {
		var err error
		if contents[i], err = os.ReadFile(path); err != nil {
			return err
		}
	}
	if slices.EqualFunc(contents, w.contents, bytes.Equal) {
		return nil
	}
	value, err := w.parse(contents)
	if err != nil {
		return fmt.Errorf("%s: %w", strings.Join(w.paths, " and "), err)
	}
	w.contents, w.value = contents, value
	w.logger.Info("loaded certificate", "file", w.paths[0])
	return nil
}

package provider

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"sync/atomic"

	"github.com/fieldgate/fieldgate/internal/source/reload"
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
		settings.Certificate = watch(logger, func() (*tls.Certificate, error) {
			pair, err := tls.LoadX509KeyPair(files.Certificate, files.Key)
			return &pair, err
		}, files.Certificate, files.Key)
		_, certificateErr = settings.Certificate()
	}
	if files.ClientCA != "" {
		settings.ClientCAs = watch(logger, func() (*x509.CertPool, error) { return loadAuthorities(files.ClientCA) }, files.ClientCA)
		_, authorityErr = settings.ClientCAs()
	}
	return settings, errors.Join(certificateErr, authorityErr)
}

func loadAuthorities(path string) (*x509.CertPool, error) {
	pool := x509.NewCertPool()
	text, err := os.ReadFile(path)
	if err == nil && !pool.AppendCertsFromPEM(text) {
		err = errors.New("it holds no PEM certificate")
	}
	return pool, err
}

// watch looks at the files at every call. Gatekeeper keeps its connections, so doing
// that for each new one costs little and cannot miss a change.
func watch[T any](logger *slog.Logger, load func() (*T, error), paths ...string) func() (*T, error) {
	files := reload.New(func() (*T, error) {
		value, err := load()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", strings.Join(paths, " and "), err)
		}
		logger.Info("loaded certificate", "file", paths[0])
		return value, nil
	}, paths...)
	var failing atomic.Bool
	return func() (*T, error) {
		value, err := files.Current()
		if value == nil {
			return nil, err
		}
		if wasFailing := failing.Swap(err != nil); err != nil && !wasFailing {
			logger.Warn("keeping the last good certificate", "error", err)
		}
		return value, nil
	}
}

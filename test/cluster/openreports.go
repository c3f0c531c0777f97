package cluster

import (
	"context"
	"path/filepath"
)

// InstallOpenReports applies the CRDs of the OpenReports module that fieldgate is built with.
func (c *Client) InstallOpenReports(ctx context.Context) error {
	module, err := output(Path(), "go", "list", "-m", "-f", "{{.Dir}}", "github.com/openreports/reports-api")
	if err != nil {
		return err
	}
	return c.ApplyFiles(ctx, filepath.Join(module, "config", "crd", "*.yaml"))
}

package cluster

import (
	"context"
	"encoding/base64"
	"fmt"
	"path/filepath"
)

// Server is a running fieldgate serve.
type Server struct {
	*Process
	// Address and HealthAddress are those of its two listeners.
	Address, HealthAddress string
}

// Serve runs fieldgate serve on free ports with these flags, and waits until it is ready.
func (c *Cluster) Serve(ctx context.Context, flags ...string) (*Server, error) {
	server, err := c.StartServer(flags...)
	if err != nil {
		return nil, err
	}
	return server, server.WaitReady(ctx, server.Ready)
}

// StartServer is Serve without the wait.
func (c *Cluster) StartServer(flags ...string) (*Server, error) {
	binary, err := Fieldgate()
	if err != nil {
		return nil, err
	}
	server := &Server{Address: FreeAddress(), HealthAddress: FreeAddress()}
	args := append(append([]string{"serve"}, flags...), "--listen="+server.Address, "--health-listen="+server.HealthAddress)
	server.Process, err = c.StartProcess("fieldgate", binary, args...)
	return server, err
}

// Ready returns nil if /readyz says so.
func (s *Server) Ready(ctx context.Context) error {
	return answersOK("http://" + s.HealthAddress + "/readyz")(ctx)
}

// ServeGatekeeper runs fieldgate serve without the chart: as the administrator,
// with certificate files, and registered as the Provider.
func (c *Cluster) ServeGatekeeper(ctx context.Context, flags ...string) (*Server, error) {
	pair, dir := NewAuthority("provider-ca").Issue("localhost"), c.path("provider-"+portOf(FreeAddress()))
	if err := pair.Write(dir); err != nil {
		return nil, err
	}
	server, err := c.Serve(ctx, append([]string{
		"--kubeconfig=" + c.Kubeconfig,
		"--tls-cert=" + filepath.Join(dir, "tls.crt"), "--tls-key=" + filepath.Join(dir, "tls.key"),
		"--client-ca=" + filepath.Join(c.Gatekeeper.CertDir, "ca.crt"),
	}, flags...)...)
	if err != nil {
		return nil, err
	}
	return server, c.RegisterProvider(ctx, "https://"+server.Address+"/validate", pair.CA)
}

// RegisterProvider points the Provider named fieldgate at any server.
func (c *Cluster) RegisterProvider(ctx context.Context, url string, caPEM []byte) error {
	return c.ApplyYAML(ctx, fmt.Sprintf(`
apiVersion: externaldata.gatekeeper.sh/v1beta1
kind: Provider
metadata: {name: fieldgate}
spec: {url: %q, timeout: 1, caBundle: %s}
`, url, base64.StdEncoding.EncodeToString(caPEM)))
}

package cluster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// In remote cluster mode the rotator would keep its Secret where no pod can mount it.
const remoteValues = `
enableRemoteCluster: true
externalCertInjection: {enabled: true}
controllerManager: {disableCertRotation: true}
`

func (g *Gatekeeper) isRemote() bool { return g.host != g.target }

func (g *Gatekeeper) issueCertificate(ctx context.Context) error {
	g.Authority = NewAuthority("gatekeeper-ca")
	secret := Ref("v1", "Secret", GatekeeperNamespace, GatekeeperSecret)
	pair := g.Authority.Issue(GatekeeperName)
	return errors.Join(g.host.Apply(ctx, secret), g.host.Replace(ctx, secret, "/data", pair.Files()).Err, WriteVolume(g.CertDir, pair.Files()))
}

// withToken is for unshare. Gatekeeper finds its host only by the token at a pod's
// fixed path, so it gets a /var/run that no other process sees.
func withToken(dir string, command ...string) []string {
	const script = `mount -t tmpfs tmpfs /var/run && mkdir -p /var/run/secrets/kubernetes.io &&
ln -s "$0" /var/run/secrets/kubernetes.io/serviceaccount && exec "$@"`
	return slices.Concat([]string{"--map-root-user", "--mount", "sh", "-c", script, dir}, command)
}

// CanHostGatekeeper says why this machine cannot run remote cluster mode, which
// takes Linux's user and mount namespaces.
func CanHostGatekeeper() error {
	if printed, err := exec.Command("unshare", withToken(os.TempDir(), "true")...).CombinedOutput(); err != nil {
		return fmt.Errorf("unshare: %w: %s", err, printed)
	}
	return nil
}

func (g *Gatekeeper) runInHost(ctx context.Context, name, program string, env, args []string) (*Process, error) {
	token, err := g.host.TokenOf(ctx, GatekeeperNamespace, gatekeeperAccount)
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(g.target.Dir, name+"-account")
	if err := WriteVolume(dir, map[string][]byte{"token": []byte(token), "ca.crt": g.host.Config.CAData}); err != nil {
		return nil, err
	}
	env = append(env, "KUBERNETES_SERVICE_HOST=127.0.0.1", "KUBERNETES_SERVICE_PORT="+portOf(strings.TrimPrefix(g.host.Config.Host, "https://")))
	return g.target.start(name, "unshare", env, withToken(dir, append([]string{program}, args...)...))
}

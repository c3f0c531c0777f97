// Package cluster runs etcd, kube-apiserver, Gatekeeper and fieldgate as
// processes on loopback, each on a free port. There is no kubelet and no
// controller manager: Pods are stored and never run, and nothing is garbage
// collected.
package cluster

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	authenticationv1 "k8s.io/api/authentication/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// Options say what runs beside etcd and kube-apiserver.
type Options struct {
	// APIServerFlags are added to kube-apiserver's.
	APIServerFlags []string
	// Gatekeeper runs Gatekeeper's chart, with a webhook that fails closed.
	Gatekeeper bool
	// GatekeeperValues are for that chart, in YAML.
	GatekeeperValues string
	// GatekeeperFlags are added to those of its pods, and override them.
	GatekeeperFlags []string
	// GatekeeperHost is another cluster to hold its pods, in remote cluster mode.
	// That takes what CanHostGatekeeper asks for.
	GatekeeperHost *Cluster
}

// Cluster is a running control plane. Its Client acts as an administrator.
type Cluster struct {
	*Client
	// Dir holds certificates, data and one log for each process.
	Dir string
	// Kubeconfig is the path of the administrator's kubeconfig.
	Kubeconfig string

	Etcd, APIServer *Process
	// Gatekeeper is nil unless it was asked for.
	Gatekeeper *Gatekeeper

	mutex    sync.Mutex
	cleanups []func()
}

// New starts a cluster that ends with the test.
func New(t testing.TB, options Options) *Cluster {
	t.Helper()
	c, err := Start(context.Background(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Stop)
	return c
}

// Start returns once all is ready. The caller must call Stop.
func Start(ctx context.Context, options Options) (*Cluster, error) {
	dir, err := os.MkdirTemp("", "fieldgate-cluster-")
	if err != nil {
		return nil, err
	}
	c := &Cluster{Dir: dir}
	err = c.startControlPlane(ctx, options.APIServerFlags)
	if err == nil && options.Gatekeeper {
		err = c.startGatekeeper(ctx, options)
	}
	if err != nil {
		c.Stop()
		return nil, err
	}
	return c, nil
}

// Stop ends every process. It removes Dir unless FIELDGATE_KEEP_CLUSTER_DIR is set.
func (c *Cluster) Stop() {
	c.mutex.Lock()
	cleanups := c.cleanups
	c.cleanups = nil
	c.mutex.Unlock()
	for _, cleanup := range slices.Backward(cleanups) {
		cleanup()
	}
	if os.Getenv("FIELDGATE_KEEP_CLUSTER_DIR") != "" {
		fmt.Fprintln(os.Stderr, "the cluster's logs are in", c.Dir)
		return
	}
	_ = os.RemoveAll(c.Dir)
}

func (c *Cluster) onStop(cleanup func()) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.cleanups = append(c.cleanups, cleanup)
}

func (c *Cluster) path(elements ...string) string {
	return filepath.Join(append([]string{c.Dir}, elements...)...)
}

func (c *Cluster) startEtcd(ctx context.Context) (url string, err error) {
	url, peer := "http://"+FreeAddress(), "http://"+FreeAddress()
	c.Etcd, err = c.startTool("etcd", nil,
		"--data-dir="+c.path("etcd"), "--unsafe-no-fsync", "--log-level=warn",
		"--listen-client-urls="+url, "--advertise-client-urls="+url,
		"--listen-peer-urls="+peer, "--initial-advertise-peer-urls="+peer, "--initial-cluster=default="+peer)
	if err != nil {
		return "", err
	}
	return url, c.Etcd.WaitReady(ctx, answersOK(url+"/health"))
}

func (c *Cluster) startControlPlane(ctx context.Context, extraFlags []string) error {
	etcdURL, err := c.startEtcd(ctx)
	if err != nil {
		return err
	}
	authority, adminToken := NewAuthority("test-cluster"), rand.Text()
	tokens := adminToken + ",admin,admin,system:masters\n"
	err = errors.Join(
		authority.Issue("localhost").Write(c.path("apiserver")),
		authority.Issue("service-accounts").Write(c.path("service-accounts")),
		os.WriteFile(c.path("tokens.csv"), []byte(tokens), 0o600))
	if err != nil {
		return err
	}

	address := FreeAddress()
	c.APIServer, err = c.startTool("kube-apiserver", nil, append([]string{
		"--etcd-servers=" + etcdURL,
		"--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--secure-port=" + portOf(address),
		"--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.0.0.0/24",
		"--tls-cert-file=" + c.path("apiserver", "tls.crt"), "--tls-private-key-file=" + c.path("apiserver", "tls.key"),
		"--token-auth-file=" + c.path("tokens.csv"), "--authorization-mode=RBAC",
		"--service-account-issuer=https://" + address,
		"--service-account-key-file=" + c.path("service-accounts", "tls.crt"),
		"--service-account-signing-key-file=" + c.path("service-accounts", "tls.key"),
		// No controller makes the default ServiceAccounts that this plugin asks for.
		"--disable-admission-plugins=ServiceAccount",
		"--feature-gates=EvictionRequestAPI=true", "--runtime-config=lifecycle.k8s.io/v1alpha1=true",
	}, extraFlags...)...)
	if err != nil {
		return err
	}

	c.Client, err = NewClient(&rest.Config{
		Host:            "https://" + address,
		BearerToken:     adminToken,
		TLSClientConfig: rest.TLSClientConfig{CAData: authority.PEM},
	})
	if err != nil {
		return err
	}
	if c.Kubeconfig, err = c.writeKubeconfig("admin", adminToken); err != nil {
		return err
	}
	return c.APIServer.WaitReady(ctx, c.apiServerReady)
}

func (c *Cluster) apiServerReady(ctx context.Context) error {
	return c.REST.Get().AbsPath("/readyz").Do(ctx).Error()
}

// RestartAPIServer brings back, on the same port, an API server that was killed.
func (c *Cluster) RestartAPIServer(ctx context.Context) error {
	if err := c.APIServer.Restart(); err != nil {
		return err
	}
	return c.APIServer.WaitReady(ctx, c.apiServerReady)
}

func (c *Cluster) writeKubeconfig(user, token string) (string, error) {
	return c.writeKubeconfigVia(c.Config.Host, user, token)
}

func (c *Cluster) writeKubeconfigVia(server, user, token string) (string, error) {
	path := c.path(user + ".kubeconfig")
	return path, clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{"test": {Server: server, CertificateAuthorityData: c.Config.CAData}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{user: {Token: token}},
		Contexts:       map[string]*clientcmdapi.Context{"test": {Cluster: "test", AuthInfo: user}},
		CurrentContext: "test",
	}, path)
}

// KubeconfigFor returns the path of a kubeconfig that acts as a ServiceAccount.
func (c *Cluster) KubeconfigFor(ctx context.Context, namespace, serviceAccount string) (string, error) {
	token, err := c.TokenOf(ctx, namespace, serviceAccount)
	if err != nil {
		return "", err
	}
	return c.writeKubeconfig(namespace+"-"+serviceAccount+"-"+rand.Text()[:6], token)
}

// TokenOf returns a token of a ServiceAccount.
func (c *Cluster) TokenOf(ctx context.Context, namespace, serviceAccount string) (string, error) {
	const validForAWeek = `{"spec": {"expirationSeconds": 604800}}`
	reply, err := c.REST.Post().AbsPath("/api/v1/namespaces", namespace, "serviceaccounts", serviceAccount, "token").
		SetHeader("Content-Type", "application/json").Body([]byte(validForAWeek)).DoRaw(ctx)
	var request authenticationv1.TokenRequest
	if err == nil {
		err = json.Unmarshal(reply, &request)
	}
	if err != nil {
		return "", fmt.Errorf("token of %s/%s: %w", namespace, serviceAccount, err)
	}
	return request.Status.Token, nil
}

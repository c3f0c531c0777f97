package cluster

import (
	"context"
	"net"
	"strings"
)

// Link is a way to the API server that can be cut while others still reach it.
type Link struct {
	// Kubeconfig is the path of an administrator's kubeconfig that uses the link.
	Kubeconfig string

	address, target string
	cut             func()
}

// NewLink returns a link that is up.
func (c *Cluster) NewLink() (*Link, error) {
	l := &Link{address: FreeAddress(), target: strings.TrimPrefix(c.Config.Host, "https://")}
	var err error
	if l.Kubeconfig, err = c.writeKubeconfigVia("https://"+l.address, "link-"+portOf(l.address), c.Config.BearerToken); err != nil {
		return nil, err
	}
	if err := l.Restore(); err != nil {
		return nil, err
	}
	c.onStop(l.Cut)
	return l, nil
}

// Cut closes the open connections and refuses new ones.
func (l *Link) Cut() { l.cut() }

// Restore undoes Cut.
func (l *Link) Restore() error {
	listener, err := net.Listen("tcp", l.address)
	if err != nil {
		return err
	}
	up, down := context.WithCancel(context.Background())
	l.cut = func() {
		_ = listener.Close()
		down()
	}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			context.AfterFunc(up, func() { _ = client.Close() })
			go forward(client, l.target)
		}
	}()
	return nil
}

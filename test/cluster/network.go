package cluster

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"sync"
)

var portsGiven sync.Map

// FreeAddress returns a loopback address that nothing listens on. Its port is
// below the ephemeral range, so that no outgoing connection takes it while a
// process starts or restarts.
func FreeAddress() string {
	var err error
	for range 1000 {
		address := fmt.Sprintf("127.0.0.1:%d", 12000+rand.IntN(20000))
		if _, given := portsGiven.LoadOrStore(address, true); given {
			continue
		}
		var listener net.Listener
		if listener, err = net.Listen("tcp", address); err == nil {
			_ = listener.Close()
			return address
		}
	}
	panic(fmt.Sprintf("no free port on loopback: %v", err))
}

func portOf(address string) string {
	_, port, _ := net.SplitHostPort(address)
	return port
}

// Fetch returns the body at a plain HTTP URL, and an error unless the status is 200.
func Fetch(ctx context.Context, url string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return "", err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s: %s", url, response.Status, body)
	}
	return string(body), err
}

func answersOK(url string) func(context.Context) error {
	return func(ctx context.Context) error {
		_, err := Fetch(ctx, url)
		return err
	}
}

package cluster

import (
	"context"
	"io"
	"net"
)

// balance hands each connection to the next ready replica, and drops it if there is none.
func (i *Installation) balance(listener net.Listener) {
	for turn := 0; ; turn++ {
		client, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			defer client.Close()
			replicas := i.Replicas()
			for offset := range replicas {
				if replica := replicas[(turn+offset)%len(replicas)]; replica.Ready(context.Background()) == nil {
					forward(client, replica.Address)
					return
				}
			}
		}()
	}
}

func forward(client net.Conn, address string) {
	defer client.Close()
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	go func() {
		defer server.Close()
		_, _ = io.Copy(server, client)
	}()
	_, _ = io.Copy(client, server)
}

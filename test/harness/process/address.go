package process

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"strconv"
	"sync"
)

// These ports lie below those that kernels give to outgoing connections, so one
// stays free until its server binds it, and while that server restarts.
const (
	firstPort = 12000
	portCount = 20000
)

var handedOut sync.Map

// FreeAddress returns a loopback address, as host:port, for a child to listen on.
func FreeAddress(ctx context.Context) (string, error) {
	var err error
	for range 100 {
		address := net.JoinHostPort("127.0.0.1", strconv.Itoa(firstPort+rand.IntN(portCount)))
		if _, taken := handedOut.LoadOrStore(address, true); taken {
			continue
		}
		var l net.Listener
		if l, err = new(net.ListenConfig).Listen(ctx, "tcp", address); err == nil {
			return address, l.Close()
		}
	}
	return "", fmt.Errorf("cannot find a free port: %w", err)
}

package testenv

import (
	"math/rand/v2"
	"net"
	"strconv"
	"testing"
)

// FreeAddress returns a loopback address for a server that starts later. Its
// port lies below those that Linux hands out, so no other test is given it meanwhile.
func FreeAddress(t testing.TB) string {
	t.Helper()
	const first, count = 10_000, 22_000
	var err error
	for range 100 {
		var listener net.Listener
		if listener, err = net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(first+rand.IntN(count))); err == nil {
			_ = listener.Close() // it was never used
			return listener.Addr().String()
		}
	}
	t.Fatalf("no free port: %v", err)
	return ""
}

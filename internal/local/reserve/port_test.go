package reserve

import (
	"context"
	"net"
	"os/exec"
	"sync"
	"testing"
)

func freePort(t *testing.T, preferred int) Port {
	t.Helper()
	port, err := FreePort(preferred)
	if err != nil {
		t.Fatal(err)
	}
	return port
}

func listen(t *testing.T, port Port) net.Listener {
	t.Helper()
	listener, err := net.Listen("tcp", Address(port.Number))
	if err != nil {
		t.Fatal(err)
	}
	return listener
}

func TestPreferredPortIsGivenOnlyIfFree(t *testing.T) {
	port := freePort(t, 0)
	wantGiven := func(state string, want bool) {
		t.Helper()
		next := freePort(t, port.Number)
		defer next.Release()
		if given := next.Number == port.Number; given != want {
			t.Errorf("a port that is %s: given is %v", state, given)
		}
	}
	wantGiven("reserved", false)
	server := listen(t, port)
	port.Release()
	wantGiven("listened on", false)
	server.Close()
	wantGiven("free again", true)
}

func TestPortIsFreeWhileChildrenStart(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	var parents sync.WaitGroup
	defer parents.Wait()
	defer stop()
	for range 2 {
		parents.Go(func() {
			for ctx.Err() == nil {
				if err := exec.Command("true").Run(); err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	for range 2000 {
		port := freePort(t, 0)
		listen(t, port).Close()
		port.Release()
	}
}

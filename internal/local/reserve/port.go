package reserve

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"strconv"
	"syscall"
)

// A Port is a TCP port of 127.0.0.1, kept for a server that is yet to start or
// is restarting. FreePort gives it to nobody else, in any process, until it is
// released or its holder dies.
type Port struct {
	Number int
	// The UDP port of that number shows the claim to other processes, and is not in the server's way.
	claim net.PacketConn
}

// FreePort reserves preferred, or another port if that is 0 or taken. It
// chooses below the range that systems give to outgoing connections, which know nothing of claims.
func FreePort(preferred int) (port Port, err error) {
	const first, count = 20000, 12000
	for number, tries := preferred, 0; tries < 100; number, tries = 0, tries+1 {
		if number == 0 {
			number = first + rand.IntN(count)
		}
		if port, err = claimPort(number); err == nil {
			return port, nil
		}
	}
	return Port{}, fmt.Errorf("finding a free port: %w", err)
}

// Release gives the port up.
func (p Port) Release() { p.claim.Close() }

func claimPort(number int) (Port, error) {
	claim, err := net.ListenPacket("udp", Address(number))
	if err != nil {
		return Port{}, err
	}
	if err := probe(number); err != nil {
		return Port{}, errors.Join(err, claim.Close())
	}
	return Port{number, claim}, nil
}

// probe fails if a server has the TCP port. It keeps forks out meanwhile: a
// child would hold a copy of the socket, and so the port, until its exec.
// net.Listen cannot be used, since on macOS it takes the fork lock itself.
func probe(port int) error {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	socket, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
	if err != nil {
		return err
	}
	return errors.Join(
		syscall.SetsockoptInt(socket, syscall.SOL_SOCKET, syscall.SO_REUSEADDR, 1), // as servers do, to ignore closed connections
		syscall.Bind(socket, &syscall.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}, Port: port}),
		syscall.Close(socket))
}

// Address returns the loopback address with the given port.
func Address(port int) string { return net.JoinHostPort("127.0.0.1", strconv.Itoa(port)) }

// Package reserve shares out files and loopback ports among the processes of one machine.
package reserve

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"strconv"
	"syscall"
	"time"
)

// A Lock is an advisory lock on a file. It lasts until every process that has
// the file open, by inheritance too, has closed it or died.
type Lock struct{ *os.File }

// Open opens the lock at path, creating it if need be, and does not take it.
func Open(path string) (Lock, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	return Lock{file}, err
}

// TryExclusive takes the lock if nobody else has it.
func (l Lock) TryExclusive() (bool, error) { return l.try(syscall.LOCK_EX) }

// TryShared takes the lock if nobody has it exclusively.
func (l Lock) TryShared() (bool, error) { return l.try(syscall.LOCK_SH) }

func (l Lock) try(how int) (bool, error) {
	err := syscall.Flock(int(l.Fd()), how|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return false, nil
	}
	if err != nil {
		return false, fmt.Errorf("locking %s: %w", l.Name(), err)
	}
	return true, nil
}

// Await calls done until it reports true or fails, or ctx ends.
func Await(ctx context.Context, done func() (bool, error)) error {
	for {
		if ok, err := done(); ok || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(10 * time.Millisecond):
		}
	}
}

// Port returns a free port of 127.0.0.1: preferred, unless that is 0 or taken.
// It chooses below the range that systems give to outgoing connections, so
// that a server which restarts finds its port still free.
func Port(preferred int) (int, error) {
	const first, count = 20000, 12000
	var err error
	for port, tries := preferred, 0; tries < 100; port, tries = 0, tries+1 {
		if port == 0 {
			port = first + rand.IntN(count)
		}
		var listener net.Listener
		if listener, err = net.Listen("tcp", Address(port)); err == nil {
			return port, listener.Close()
		}
	}
	return 0, fmt.Errorf("finding a free port: %w", err)
}

// Address returns the loopback address with the given port.
func Address(port int) string { return net.JoinHostPort("127.0.0.1", strconv.Itoa(port)) }

// Package reserve shares out files and loopback ports among the processes of one machine.
package reserve

import (
	"context"
	"errors"
	"fmt"
	"os"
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

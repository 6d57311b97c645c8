package local

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/fetchmill/fetchmill/internal/local/pgserver"
	"github.com/fetchmill/fetchmill/internal/local/reserve"
)

// stopPatience covers a worker's drain and Postgres's last checkpoint.
const stopPatience = 3 * time.Minute

// Stop ends the service on dir, or the Postgres that a killed one left behind,
// and waits for it. It reports whether there was anything to stop.
func Stop(ctx context.Context, dir string) (stopped bool, err error) {
	f := folder(dir)
	if _, err := os.Stat(f.serviceLock()); errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	ctx, cancel := context.WithTimeoutCause(ctx, stopPatience,
		fmt.Errorf("the service has not stopped after %v: see %s; killing it loses no work", stopPatience, LogPath(dir)))
	defer cancel()
	lock, err := reserve.Open(f.serviceLock())
	if err != nil {
		return false, err
	}
	defer lock.Close()
	n, err := f.noticeOrLock(ctx, lock)
	if err != nil {
		return false, err
	}
	if n != nil {
		defer n.file.Close()
		if err := f.withdraw(n); err != nil {
			return false, err
		}
		if err := reserve.Await(ctx, n.ended); err != nil {
			return false, fmt.Errorf("process %d: %w", n.PID, err)
		}
		// It may have been killed while it drained. If a new service has the folder, that one sees to it.
		if free, err := lock.TryExclusive(); !free {
			return true, err
		}
	}
	orphan, err := pgserver.StopOrphan(ctx, f.postgres())
	return n != nil || orphan, err
}

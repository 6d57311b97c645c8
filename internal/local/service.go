package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	"github.com/fetchmill/fetchmill/internal/local/logfile"
	"github.com/fetchmill/fetchmill/internal/local/pgserver"
	"github.com/fetchmill/fetchmill/internal/local/reserve"
)

const (
	defaultLinger = time.Minute
	// glance is how soon one process notices that another has ended, or asks it to.
	glance = 200 * time.Millisecond
)

// Service runs the private servers and a worker on a data folder.
type Service struct {
	Dir        string
	Settings   string        // the worker's flags, for sessions to compare with their own
	Foreground bool          // never exits for being idle
	Linger     time.Duration // how long it stays with no session and no work; 0 is a minute
	// Work runs the worker until ctx ends, then drains. The servers stay up until it returns.
	Work func(ctx context.Context, e Endpoints) error
	// Busy reports whether work is left. It is called while Work runs.
	Busy func(ctx context.Context) bool
	Log  *slog.Logger
}

// Run serves until ctx ends, Stop is called, the folder is removed, the service
// falls idle or Work returns. It fails if another service has the folder.
func (s Service) Run(ctx context.Context) error {
	s.Linger = cmp.Or(s.Linger, defaultLinger)
	f, err := openFolder(s.Dir)
	if err != nil {
		return err
	}
	lock, err := reserve.Open(f.serviceLock())
	if err != nil {
		return err
	}
	defer lock.Close()
	if rival, err := f.noticeOrLock(ctx, lock); err != nil {
		return err
	} else if rival != nil {
		rival.file.Close()
		return fmt.Errorf("a fetchmill service (process %d) already runs on %s: end it with `fetchmill stop`, or give another --data-dir", rival.PID, f)
	}

	servers, err := startServers(ctx, f, s.Log)
	if err != nil {
		return err
	}
	n := &notice{Endpoints: servers.Endpoints, Settings: s.Settings, PID: os.Getpid()}
	if err = errors.Join(f.markUsed(), f.post(n)); err == nil {
		err = s.serve(ctx, f, servers, n)
	}
	servers.stop()
	// Whoever sees the notice released may start the next service, or look for an orphan.
	lock.Close()
	n.file.Close()
	return err
}

func (s Service) serve(ctx context.Context, f folder, servers *servers, n *notice) error {
	s.Log.Info("the local service is up", "folder", f, "pid", n.PID)
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	worked := make(chan error, 1)
	go func() {
		defer stop()
		worked <- s.Work(ctx, servers.Endpoints)
	}()
	err := s.watch(ctx, f, servers, n)
	err = errors.Join(err, f.withdraw(n))
	stop()
	return errors.Join(err, <-worked)
}

// watch looks after the service, and returns when it is time to stop.
func (s Service) watch(ctx context.Context, f folder, servers *servers, n *notice) error {
	glances, rounds := time.NewTicker(glance), time.NewTicker(s.Linger/12)
	defer glances.Stop()
	defer rounds.Stop()
	for ctx.Err() == nil && f.displays(n) {
		select {
		case <-ctx.Done():
		case <-glances.C:
		case <-servers.postgres.Exited():
			if !f.displays(n) {
				return nil // it ended because its folder is gone
			}
			s.Log.Error("Postgres ended; starting it again", "log", pgserver.LogPath(f.postgres()))
			if err := servers.restartPostgres(ctx); err != nil && ctx.Err() == nil {
				return err
			}
		case <-rounds.C:
			err := errors.Join(logfile.Trim(LogPath(string(f))), logfile.Trim(pgserver.LogPath(f.postgres())))
			if !s.Foreground {
				err = errors.Join(err, s.withdrawIfIdle(ctx, f, n))
			}
			if err != nil {
				s.Log.Warn("looking after the data folder", "error", err)
			}
		}
	}
	return nil
}

// withdrawIfIdle acts under the clients' lock. A session takes that before it
// reads the notice, so it either keeps this service or starts the next.
func (s Service) withdrawIfIdle(ctx context.Context, f folder, n *notice) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	if s.Busy(ctx) {
		return f.markUsed()
	}
	clients, err := reserve.Open(f.clientsLock())
	if err != nil {
		return err
	}
	defer clients.Close()
	if alone, err := clients.TryExclusive(); !alone {
		return errors.Join(err, f.markUsed())
	}
	info, err := clients.Stat()
	if err != nil || time.Since(info.ModTime()) < s.Linger {
		return err
	}
	s.Log.Info("no client and no work; stopping")
	return f.withdraw(n)
}

// markUsed starts the wait for idleness afresh, by truncating an empty file.
func (f folder) markUsed() error { return os.WriteFile(f.clientsLock(), nil, 0o600) }

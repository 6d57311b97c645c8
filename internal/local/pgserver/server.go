// Package pgserver runs a private Postgres server from the installed binaries.
package pgserver

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/fetchmill/fetchmill/internal/local/logfile"
	"github.com/fetchmill/fetchmill/internal/local/reserve"
)

const (
	// superuser is not called fetchmill: a schema with the user's name comes
	// first on the search path, and its tables would hide the public views.
	superuser = "postgres"
	// ourMark is on the command line of each server that this package starts.
	ourMark = "--cluster-name=fetchmill"
	// patience is how long a server may take over its last checkpoint.
	patience = time.Minute
)

// Config describes a server. The caller sees to it that a folder has one user at a time.
type Config struct {
	Dir          string // absolute; made if missing
	Port         int    // on 127.0.0.1
	Disposable   bool   // for tests: nothing is synced to disk
	ProcessGroup int    // to join; 0 for one of its own
}

// Server is a running Postgres.
type Server struct {
	URL     string // with the password
	process *os.Process
	exited  chan struct{}
}

// LogPath returns the log of the server in dir.
func LogPath(dir string) string { return filepath.Join(dir, logFile) }

// Start creates the data if there is none, ends any orphan of an earlier
// start, and returns once the server accepts connections.
func Start(ctx context.Context, c Config) (*Server, error) {
	binaries, err := Find(c.Dir)
	if err != nil {
		return nil, err
	}
	server, err := start(ctx, &folder{Config: c, binaries: binaries})
	if err != nil {
		return nil, fmt.Errorf("starting Postgres in %s: %w", c.Dir, err)
	}
	return server, nil
}

func start(ctx context.Context, f *folder) (_ *Server, err error) {
	if err := os.MkdirAll(f.Dir, 0o700); err != nil {
		return nil, err
	}
	if f.handle, err = os.Open(f.Dir); err != nil {
		return nil, err
	}
	defer f.handle.Close()
	if f.lock, err = reserve.Open(f.path(lockFile)); err != nil {
		return nil, err
	}
	defer f.lock.Close()
	if _, err := evict(ctx, f.Dir, f.lock); err != nil {
		return nil, err
	}
	if err := f.prepare(); err != nil {
		return nil, err
	}
	return f.launch(ctx)
}

func (f *folder) launch(ctx context.Context) (*Server, error) {
	password, err := os.ReadFile(f.path(passwordFile))
	if err != nil {
		return nil, err
	}
	log, err := logfile.Open(f.path(logFile))
	if err != nil {
		return nil, err
	}
	defer log.Close()
	output := logfile.End(log.Name())
	cmd := f.command("postgres", "-D", f.childPath(dataFolder), "-p", strconv.Itoa(f.Port), ourMark)
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	address := url.URL{
		Scheme: "postgres", User: url.UserPassword(superuser, string(password)),
		Host: reserve.Address(f.Port), Path: "/postgres", RawQuery: "sslmode=disable",
	}
	s := &Server{URL: address.String(), process: cmd.Process, exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // its log says why
		close(s.exited)
	}()
	err = reserve.Await(ctx, func() (bool, error) {
		select {
		case <-s.exited:
			return false, fmt.Errorf("%s\n%s", cmd.ProcessState, output.Since())
		default:
			pid, ready := readPIDFile(f.Dir)
			return ready && pid == s.process.Pid, nil
		}
	})
	if err != nil {
		s.Stop()
		return nil, err
	}
	return s, nil
}

// Exited is closed when the server has ended, for any reason.
func (s *Server) Exited() <-chan struct{} { return s.exited }

// PID returns the id of the process whose children all others of the server are.
func (s *Server) PID() int { return s.process.Pid }

// Stop disconnects the clients, writes a checkpoint and ends the server.
func (s *Server) Stop() {
	_ = s.process.Signal(syscall.SIGINT) // it may have ended already
	select {
	case <-s.exited:
	case <-time.After(patience):
		s.Abort()
	}
}

// Abort ends the server as a crash would: the next start recovers from the write-ahead log.
func (s *Server) Abort() {
	_ = s.process.Signal(syscall.SIGQUIT) // it may have ended already
	<-s.exited
}

// StopOrphan ends a server whose parent was killed, and reports whether there was one.
func StopOrphan(ctx context.Context, dir string) (bool, error) {
	lock, err := reserve.Open(filepath.Join(dir, lockFile))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	defer lock.Close()
	return evict(ctx, dir, lock)
}

// evict takes the lock, ending the server that holds it. Process ids are
// reused, so the pid file is believed only while the lock is held.
func evict(ctx context.Context, dir string, lock reserve.Lock) (found bool, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("an earlier Postgres in %s does not stop; see %s", dir, LogPath(dir)))
	defer cancel()
	signalled := false
	err = reserve.Await(ctx, func() (bool, error) {
		if free, err := lock.TryExclusive(); free || err != nil {
			return free, err
		}
		found = true
		if pid, _ := readPIDFile(dir); pid > 0 && !signalled {
			signalled = true
			_ = syscall.Kill(pid, syscall.SIGINT) // if it has died, its children are about to
		}
		return false, nil
	})
	if err != nil {
		return found, err
	}
	// Postgres would take whichever process has the old id now for a rival.
	// A server that someone started by hand holds no lock, and keeps its file.
	if last, _ := os.ReadFile(filepath.Join(dir, dataFolder, "postmaster.opts")); strings.Contains(string(last), ourMark) {
		os.Remove(pidFile(dir))
	}
	return found, nil
}

func pidFile(dir string) string { return filepath.Join(dir, dataFolder, "postmaster.pid") }

// readPIDFile returns 0 for a file that is missing or half written.
func readPIDFile(dir string) (pid int, ready bool) {
	text, _ := os.ReadFile(pidFile(dir))
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	if len(lines) > 1 {
		pid, _ = strconv.Atoi(lines[0])
	}
	return pid, lines[len(lines)-1] == "ready"
}

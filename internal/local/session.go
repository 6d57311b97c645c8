package local

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/fetchmill/fetchmill/internal/local/logfile"
	"github.com/fetchmill/fetchmill/internal/local/reserve"
	"github.com/fetchmill/fetchmill/jobs"
)

// A Session is a command's hold on the service, which does not fall idle while one is open.
type Session struct {
	Endpoints
	Settings string // as the command that started the service gave them
	PID      int    // of the service

	log   logfile.Mark
	lost  chan struct{}
	close func() error
}

// Attach joins the service on dir. If none runs, it starts this executable with
// serviceArgs, detached and with dir as its working directory; that must call Service.Run.
func Attach(ctx context.Context, dir string, serviceArgs []string) (*Session, error) {
	f, err := openFolder(dir)
	if err != nil {
		return nil, err
	}
	clients, err := reserve.Open(f.clientsLock())
	if err != nil {
		return nil, fmt.Errorf("the data folder cannot be used: %w; give another with --data-dir", err)
	}
	log := logfile.End(LogPath(string(f)))
	var n *notice
	if err = reserve.Await(ctx, clients.TryShared); err == nil {
		n, err = f.findOrStart(ctx, serviceArgs)
	}
	if err != nil {
		clients.Close()
		return nil, err
	}

	s := &Session{Endpoints: n.Endpoints, Settings: n.Settings, PID: n.PID, log: log, lost: make(chan struct{})}
	closed := make(chan struct{})
	go s.watch(n, closed)
	s.close = sync.OnceValue(func() error {
		close(closed)
		_ = f.markUsed() // the folder may be gone
		return clients.Close()
	})
	return s, nil
}

// Close lets the service go. It may be called twice.
func (s *Session) Close() error { return s.close() }

// Lost is closed when the service has stopped or died. Attach again for a new
// one, which has the same Endpoints unless another program has taken a port.
func (s *Session) Lost() <-chan struct{} { return s.lost }

// Err explains a closed Lost, with the service's last words.
func (s *Session) Err() error {
	return errors.New(strings.TrimSpace("the local service has stopped; the end of its log:\n" + s.log.Since()))
}

func (s *Session) watch(n *notice, closed <-chan struct{}) {
	defer n.file.Close()
	for {
		select {
		case <-closed:
			return
		case <-time.After(glance):
			if ended, _ := n.ended(); ended {
				close(s.lost)
				return
			}
		}
	}
}

// findOrStart lets one command at a time try to start the service, while the others watch for its notice.
func (f folder) findOrStart(ctx context.Context, serviceArgs []string) (*notice, error) {
	if err := f.retireOlder(); err != nil {
		return nil, err
	}
	lock, err := reserve.Open(f.startLock())
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	if n, err := f.noticeOrLock(ctx, lock); n != nil || err != nil {
		return n, err
	}

	log := logfile.End(LogPath(string(f)))
	exited, err := f.spawn(serviceArgs)
	if err != nil {
		return nil, fmt.Errorf("starting the local service: %w", err)
	}
	var n *notice
	err = reserve.Await(ctx, func() (bool, error) {
		// A child that lost to a service in the foreground has exited, and that is no failure.
		failed := len(exited) > 0
		if n, err = f.readNotice(); n != nil || err != nil || !failed {
			return n != nil, err
		}
		return false, fmt.Errorf("the local service did not start (%s):\n%s", <-exited, log.Since())
	})
	return n, err
}

func (f folder) spawn(args []string) (exited <-chan *os.ProcessState, err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	if err := logfile.Trim(LogPath(string(f))); err != nil {
		return nil, err
	}
	log, err := logfile.Open(LogPath(string(f)))
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd := exec.Command(self, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = string(f), log, log
	// One command's variables must not become the settings of every later command's jobs. A key is no setting.
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "FETCHMILL_") && !strings.HasPrefix(v, jobs.EmbedKeyVariable+"=")
	})
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	keepInheritedFiles()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	state := make(chan *os.ProcessState, 1)
	go func() {
		_ = cmd.Wait() // the state says how it went
		state <- cmd.ProcessState
	}()
	return state, nil
}

// keepInheritedFiles hides from children what our own caller left open, such
// as a pipe or a cron job's lock, which the service would hold on to.
func keepInheritedFiles() {
	open, _ := os.ReadDir("/dev/fd") // without it, the service holds them until it is idle
	for _, entry := range open {
		if fd, err := strconv.Atoi(entry.Name()); err == nil && fd > syscall.Stderr {
			syscall.CloseOnExec(fd)
		}
	}
}

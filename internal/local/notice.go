package local

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/fetchmill/fetchmill/internal/local/reserve"
	"github.com/fetchmill/fetchmill/migrations"
)

// A notice says that a service is ready. The service locks the file before it
// appears and until everything has stopped, so a notice without its lock is a
// dead service's. Removing the file tells the service to stop.
type notice struct {
	Endpoints
	Settings string
	PID      int
	// Schema is the version that the service knows. Releases that did not say are older than any that does.
	Schema int
	file   reserve.Lock
}

func (f folder) post(n *notice) error {
	n.Schema = migrations.Latest
	draft := f.noticePath() + ".new"
	file, err := reserve.Open(draft)
	if err != nil {
		return err
	}
	_, err = file.TryExclusive() // only the holder of the service lock opens a draft
	err = errors.Join(err, file.Truncate(0), json.NewEncoder(file).Encode(n))
	if err == nil {
		err = os.Rename(draft, f.noticePath())
	}
	if err != nil {
		file.Close()
		return err
	}
	n.file = file
	return nil
}

// readNotice returns nil if no service is ready. The caller closes the notice's file.
func (f folder) readNotice() (*notice, error) {
	file, err := os.Open(f.noticePath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	n := &notice{file: reserve.Lock{File: file}}
	if ended, err := n.ended(); ended || err != nil {
		file.Close()
		return nil, err
	}
	if err := json.NewDecoder(file).Decode(n); err != nil {
		file.Close()
		return nil, fmt.Errorf("reading %s: %w", f.noticePath(), err)
	}
	return n, nil
}

// noticeOrLock waits for a ready service or for the lock. It returns the
// service's notice, or else nil, having taken the lock.
func (f folder) noticeOrLock(ctx context.Context, lock reserve.Lock) (n *notice, err error) {
	err = reserve.Await(ctx, func() (bool, error) {
		locked, err := lock.TryExclusive()
		if err == nil {
			n, err = f.readNotice()
		}
		return locked || n != nil, err
	})
	return n, err
}

// ended reports whether the service that posted the notice has stopped or died.
func (n *notice) ended() (bool, error) { return n.file.TryShared() }

// displays reports whether the folder still holds this very notice.
func (f folder) displays(n *notice) bool {
	ours, err := n.file.Stat()
	if err != nil {
		return false
	}
	there, err := os.Stat(f.noticePath())
	return err == nil && os.SameFile(ours, there)
}

func (f folder) withdraw(n *notice) error {
	if !f.displays(n) {
		return nil
	}
	if err := os.Remove(f.noticePath()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// retireOlder tells a service to stop if this program's migrations would end it, and leave the command with no servers.
// The next service waits for its lock.
func (f folder) retireOlder() error {
	n, err := f.readNotice()
	if n == nil {
		return err
	}
	defer n.file.Close()
	if n.Schema >= migrations.Latest {
		return nil
	}
	return f.withdraw(n)
}

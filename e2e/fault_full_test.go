//go:build full

package e2e

import (
	"syscall"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testweb"
)

func TestFullFrozenWorkerLosesItsLocks(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	f, site := newFleet(t), pageSite(t, testweb.Hold(release, markdownPage))
	frozen := f.worker("--lease", "2s")
	f.submit("a", pageURLs(site, "a", 10))
	awaitRequests(t, site, 2)

	// The worker is frozen while it waits for the site's lock, and then gets it.
	tx, err := f.db.Begin(t.Context())
	check(t, err)
	defer tx.Rollback(t.Context())
	_, err = tx.Exec(t.Context(), `SELECT FROM fetchmill.site FOR UPDATE`)
	check(t, err)
	close(release)
	f.await("1", `SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`)
	frozen.Signal(syscall.SIGSTOP)
	check(t, tx.Commit(t.Context()))

	other := f.worker("--lease", "4s")
	f.awaitDone("a", 10)
	other.Stop()
	frozen.Signal(syscall.SIGCONT)
	f.enqueue("b", pageURLs(site, "b", 5))
	f.awaitDone("b", 5)
	f.wantOneResultEach()
}

package frontier_test

import (
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/discover"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/internal/store/storetest"
	"github.com/fetchmill/fetchmill/jobs"
)

func TestAdmissionLocksNoJobBeforeItsBatch(t *testing.T) {
	t.Parallel()
	r, ctx := newRig(t), t.Context()
	batch := r.queue("a", slots(1), origin+"/?sort=up")
	r.Want("", `UPDATE fetchmill.job SET state = 'done', finished_at = now(), lead = 6, depth = 1`)
	r.Want("", `INSERT INTO fetchmill.crawl_ledger VALUES ($1, 0, 6, 1, 0, 0, 0, 0, 0, false)`, batch.ID)
	finisher, err := r.DB.Reads.Begin(ctx)
	r.Check(err)
	defer func() { _ = finisher.Rollback(ctx) }()
	_, err = finisher.Exec(ctx, `SELECT pg_advisory_xact_lock_shared($1, $2)`, postgres.AdmissionLocks, batch.ID)
	r.Check(err)

	admitted := make(chan error, 1)
	go func() {
		given := frontier.NewJob{URL: origin + "/?sort=up", Kind: jobs.KindPage}
		admitted <- r.Frontier.Admit(ctx, frontier.Admission{Batch: batch.ID, Jobs: []frontier.NewJob{given}})
	}()
	for isWaiting := false; !isWaiting && len(admitted) == 0; time.Sleep(5 * time.Millisecond) {
		r.Check(finisher.QueryRow(ctx, `
			SELECT EXISTS (SELECT FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY (pg_blocking_pids(pid)))`).Scan(&isWaiting))
	}
	_, err = finisher.Exec(ctx, `SELECT FROM fetchmill.job FOR UPDATE NOWAIT`)
	r.Check(err)
	r.Check(finisher.Commit(ctx))
	r.Check(<-admitted)
	r.Want("queued 0", `SELECT state, depth FROM fetchmill.job`)
}

func TestEntryIsNoLinkThoughOneEndsBesideIt(t *testing.T) {
	t.Parallel()
	r, options := newRig(t), jobs.Defaults()
	options.Crawl, options.Budget = true, slots(2)
	batch := storetest.Queue(t, r.Store, "a", options, origin+"/", origin+"/sitemap.xml")
	claims := r.wantClaim(2, 2)
	page, listing := storetest.Outcome(claims[0], batch, storetest.Page("Corn.")), storetest.Outcome(claims[1], batch, storetest.Page("Map."))
	from := &discover.Page{URL: origin + "/", Novelty: discover.Copy}
	for _, u := range []jobs.URL{origin + "/?sort=a", origin + "/?sort=b", origin + "/?sort=c"} {
		link := &discover.Link{Same: u, From: from}
		link.URL = u
		page.Found = append(page.Found, frontier.NewJob{URL: u, Kind: jobs.KindPage, Start: from.URL, Root: from.URL, Depth: 1, Link: link})
		listing.Found = append(listing.Found, frontier.NewJob{URL: u, Kind: jobs.KindPage, Start: claims[1].URL})
	}
	r.Finish(page, listing)
	r.Want("3 0", `SELECT count(*), count(lead) FROM fetchmill.job WHERE state = 'queued'`)
}

package e2e

import (
	"fmt"
	"slices"
	"testing"

	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/internal/store/prune"
	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/jobs"
)

const corpusCounts = `
	SELECT (SELECT count(*) FROM pages), (SELECT count(*) FROM versions), (SELECT count(*) FROM fetches), (SELECT count(*) FROM fetchmill.body)`

// prune checks that a dry run changes nothing, and foretells the real one.
func (f *fleet) prune(args ...string) prune.Prunable {
	f.t.Helper()
	const all = corpusCounts + `, (SELECT count(*) FROM jobs)`
	before, err := f.query(all)
	check(f.t, err)
	args = slices.Concat([]string{"prune", "--json"}, args)
	foretold := f.do(append(args, "--dry-run")...)
	f.want(before, all)
	if dropped := f.do(args...); dropped != foretold {
		f.t.Errorf("%q dropped %s, but its dry run said %s", args, dropped, foretold)
	}
	return decodeLines[prune.Prunable](f.t, foretold)[0]
}

// age moves all that has happened into the past.
func (f *fleet) age(days int) {
	f.exec(fmt.Sprintf(`
		UPDATE fetchmill.batch SET started_at = started_at - interval '%[1]d days';
		UPDATE fetchmill.job SET finished_at = finished_at - interval '%[1]d days' WHERE finished_at IS NOT NULL;
		UPDATE fetchmill.visit SET fetched_at = fetched_at - interval '%[1]d days';
		DELETE FROM fetchmill.call`, days))
}

func TestFullPrune(t *testing.T) {
	f := crawler(t)
	site := newLinkedSite(t)
	steady := site.tagged("/steady", "Steady")
	url, _ := site.saying("/price", "It costs 1 coin.")
	f.enqueue("trial", []string{url})
	for coins := 2; coins <= 4; coins++ {
		site.saying("/price", fmt.Sprintf("It costs %d coins.", coins))
		f.enqueue("watch", []string{url, steady}, "--refresh", "--max-age", "0")
	}
	call := f.caller(jobs.Budget{SiteConcurrency: 1})
	call(site.page("/called"))
	f.submit("waiting", []string{site.url("/never")}, "--site-daily", "1")
	f.age(40)
	_, current := site.saying("/price", "It costs 5 coins.")
	f.enqueue("watch", nil, "--refresh")
	f.want("3 7 10 7", corpusCounts)

	if p := f.prune("--older-than", "60d", "--history"); len(p.Batches)+int(p.Jobs+p.Checks+p.Bodies) != 0 {
		t.Errorf("nothing is that old, but %+v went", p)
	}
	f.wantExit(1, "still has work", "prune", "waiting")
	f.wantExit(2, "no age", "prune", "--older-than", "30")

	f.prune()
	f.want("mcp-calls 0, waiting 1, watch 2", `SELECT left(name, 9), total FROM batches ORDER BY 1`)
	f.want("3 7 10 7", corpusCounts)

	// The version of 40 days ago stays, since the page said that until today.
	f.prune("--history")
	f.want("3 4 6 4", corpusCounts)
	wantPhrases(t, f.do("get", url, "--at", "10d"), "4 coins")
	f.enqueue("watch", nil, "--refresh")
	f.want("same 200, same 304", `SELECT change, status FROM jobs WHERE batch = 'watch' ORDER BY status`)

	f.prune("--bytes")
	f.want("3 4 8 3", corpusCounts)
	f.wantExit(1, "pruned", "get", url, "--at", "10d", "--raw")
	if f.do("get", url, "--raw") != current {
		t.Error("the current page has lost its bytes")
	}

	f.prune("--older-than", "0s", "--history", "--all-bytes")
	f.want("3 3 5 0", corpusCounts)
	wantPhrases(t, f.do("reextract"), "Left 3 pages alone whose bytes were pruned")
	wantPhrases(t, f.do("search", "coins"), "5 **coins**")
	if result := call(site.page("/again")); result.State != jobs.Done {
		t.Errorf("a call after the prune is %s", result.State)
	}
}

func TestPruneSparesWhatComesBackMeanwhile(t *testing.T) {
	f := crawler(t)
	site := newLinkedSite(t)
	url, first := site.saying("/door", "The door is open.")
	f.enqueue("door", []string{url})
	for _, state := range []string{"ajar", "shut"} {
		site.saying("/door", "The door is "+state+".")
		f.enqueue("door", nil, "--refresh")
	}
	plan, err := f.client().PlanPrune(t.Context(), operator.PruneRules{History: true})
	check(t, err)
	if len(plan.Batches) != 1 || plan.Versions != 2 || plan.Bodies != 2 {
		t.Fatalf("the plan is %+v", plan.Prunable)
	}

	// The worker is held after it has found its body stored, and before its visit is.
	hold, err := f.db.Begin(t.Context())
	check(t, err)
	defer hold.Rollback(t.Context())
	_, err = hold.Exec(t.Context(), `LOCK fetchmill.page IN EXCLUSIVE MODE`)
	check(t, err)
	site.saying("/door", "The door is open.")
	refresh := f.startEnqueue("door", nil, "--refresh")
	const blocked = `SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock' AND query ~ $1`
	f.await("1", blocked, "(INSERT INTO|UPDATE) fetchmill.page")
	applied := make(chan error, 1)
	go func() {
		_, err := plan.Apply(t.Context())
		applied <- err
	}()
	testenv.Eventually(t, "the prune to wait for the worker", func() bool { return f.count(blocked, "") >= 2 })
	check(t, hold.Rollback(t.Context()))
	check(t, <-applied)
	f.summary(refresh)

	f.want("door changed", `SELECT batch, change FROM jobs`)
	f.want("1 2 3 2", corpusCounts)
	if f.do("get", url, "--raw") != first {
		t.Error("the page that came back has lost its bytes")
	}
}

package prune_test

import (
	"encoding/json"
	"errors"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/internal/store/prune"
	"github.com/fetchmill/fetchmill/internal/store/storetest"
	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/jobs"
)

func TestMain(m *testing.M) { testenv.Main(m) }

const mill = jobs.URL("https://example.org/mill")

func apply(r storetest.Rig, rules prune.Rules) prune.Prunable {
	r.T.Helper()
	plan, err := r.Pruner.Plan(r.T.Context(), rules)
	r.Check(err)
	dropped, err := plan.Apply(r.T.Context())
	r.Check(err)
	return dropped
}

func wantTooOld(r storetest.Rig, feed *storetest.Feed) {
	r.T.Helper()
	_, err := r.Corpus.Export(r.T.Context(), feed.Selection)
	if refusal, ok := errors.AsType[*jobs.OptionError](err); !ok || refusal.Option != "changed-since" {
		r.T.Errorf("an export from before the prune gives %v", err)
	}
}

func TestHistoryGoesAndExportsStayAsTheyAre(t *testing.T) {
	t.Parallel()
	r := storetest.NewRig(t)
	shop, own := r.Batch("shop", jobs.SourceEnqueue), r.Batch("own", jobs.SourceEnqueue, storetest.SignedIn)
	r.Want("", `UPDATE fetchmill.batch SET every = '1 day'`) // so that they stay
	behind := r.Follow(corpus.Selection{})
	r.Fetch(own, mill, storetest.Page("private"))
	priced := storetest.Page("first")
	priced.Page.Fields = json.RawMessage(`{"price": 1}`)
	r.Fetch(shop, mill, priced)
	for _, text := range []string{"second", "third", "second", "third", "third", "third"} {
		r.Fetch(shop, mill, storetest.Page(text))
	}
	const rows = `
		SELECT md5((SELECT string_agg(p::text, '') FROM fetchmill.corpus_page p) || string_agg(b::text, '' ORDER BY batch_id))
		FROM fetchmill.batch_page b`
	var before string
	r.Check(r.DB.Reads.QueryRow(t.Context(), rows).Scan(&before))
	current := r.Follow(corpus.Selection{})

	if dropped := apply(r, prune.Rules{History: true}); dropped.Versions != 1 || dropped.Checks != 3 || dropped.Bodies != 1 {
		t.Errorf("dropped %+v", dropped)
	}
	r.Want(before, rows)
	current.Want("")
	wantTooOld(r, behind)
}

func TestDroppedBatchTakesItsMetaAndItsFeed(t *testing.T) {
	t.Parallel()
	r := storetest.NewRig(t)
	list := r.Batch("list", jobs.SourceEnqueue)
	r.Finish(r.Start(list, frontier.NewJob{URL: mill, Meta: json.RawMessage(`1`)}, storetest.Page("mill")))
	all, ofList := r.Follow(corpus.Selection{}), r.Follow(corpus.Selection{Batch: list.ID})

	if dropped := apply(r, prune.Rules{Batches: []jobs.BatchID{list.ID}}); dropped.Jobs != 1 {
		t.Errorf("dropped %+v", dropped)
	}
	all.Want("-/mill, +/mill mill")
	r.Want("0", `SELECT count(*) FROM fetchmill.tally`)
	if _, err := r.Corpus.Export(t.Context(), ofList.Selection); !errors.Is(err, postgres.ErrNotFound) {
		t.Errorf("an export of the dropped batch gives %v", err)
	}
	ofList.Batch = r.Batch("list", jobs.SourceEnqueue).ID
	wantTooOld(r, ofList)
}

func TestStandingBatchLosesItsOldJobsFromItsFeed(t *testing.T) {
	t.Parallel()
	r := storetest.NewRig(t)
	standing := r.Batch("default", jobs.SourceNATS)
	r.Fetch(standing, mill, storetest.Page("mill"))
	all, own := r.Follow(corpus.Selection{}), r.Follow(corpus.Selection{Batch: standing.ID})
	apply(r, prune.Rules{})
	own.Want("-/mill")
	all.Want("")
	r.Want("0", `SELECT total FROM batches`)
}

func TestPageThatReturnsToAVersionSinceThePlanKeepsIt(t *testing.T) {
	t.Parallel()
	r := storetest.NewRig(t)
	standing := r.Batch("default", jobs.SourceNATS)
	r.Fetch(standing, mill, storetest.Page("first"))
	r.Fetch(standing, mill, storetest.Page("second"))
	plan, err := r.Pruner.Plan(t.Context(), prune.Rules{History: true})
	r.Check(err)
	r.Fetch(standing, mill, storetest.Page("first"))
	_, err = plan.Apply(t.Context())
	r.Check(err)
	r.Want("first 1", `SELECT markdown, count(b) FROM pages p LEFT JOIN fetchmill.body b ON encode(b.sha256, 'hex') = p.sha256 GROUP BY 1`)
}

func TestBatchThatStaysAfterAllKeepsItsTimeOfChange(t *testing.T) {
	t.Parallel()
	r := storetest.NewRig(t)
	shop := r.Batch("shop", jobs.SourceEnqueue)
	for _, text := range []string{"first", "second", "first", "first"} {
		r.Fetch(shop, mill, storetest.Page(text))
	}
	const changedAt = `SELECT changed_at::text FROM fetchmill.batch_page`
	var before string
	r.Check(r.DB.Reads.QueryRow(t.Context(), changedAt).Scan(&before))
	plan, err := r.Pruner.Plan(t.Context(), prune.Rules{History: true})
	r.Check(err)
	r.Want("", `UPDATE fetchmill.batch SET started_at = now()`) // as a submission does
	_, err = plan.Apply(t.Context())
	r.Check(err)
	r.Want(before, changedAt)
}

func TestDeleteIsSentThoughTheCheckThatShowedItIsPruned(t *testing.T) {
	t.Parallel()
	r := storetest.NewRig(t)
	docs := r.Batch("docs", jobs.SourceEnqueue)
	r.Fetch(docs, mill, storetest.Page("mill"))
	feed := r.Follow(corpus.Selection{Batch: docs.ID})
	r.Fetch(docs, mill, storetest.Status(404, nil))
	r.Fetch(docs, mill, storetest.Status(404, nil))
	r.Fetch(r.Batch("other", jobs.SourceEnqueue), mill, storetest.Page("new mill"))
	r.Want("", `UPDATE fetchmill.visit SET fetched_at = fetched_at - interval '1 day'`) // the jobs were slow to end
	apply(r, prune.Rules{History: true, OlderThan: time.Hour})
	r.Want("0", `SELECT count(*) FROM fetches WHERE change = 'gone'`)
	feed.Want("-/mill")
}

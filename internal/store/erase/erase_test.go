package erase_test

import (
	"encoding/json"
	"testing"

	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/erase"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/storetest"
	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/jobs"
)

func TestMain(m *testing.M) { testenv.Main(m) }

const mill, weir = jobs.URL("https://example.org/mill"), jobs.URL("https://docs.example.com/weir")

func TestEraseLeavesOnlyTheDeletes(t *testing.T) {
	t.Parallel()
	r := storetest.NewRig(t)
	pub, own := r.Batch("pub", jobs.SourceEnqueue), r.Batch("own", jobs.SourceEnqueue, storetest.SignedIn)
	r.Fetch(pub, weir, storetest.Page("shared bytes"))
	r.Fetch(pub, mill, storetest.Page("shared bytes"))
	r.Fetch(own, mill, storetest.Page("secret"))
	running := r.Start(own, frontier.NewJob{URL: mill}, storetest.Page("late"))
	all, ofPub := r.Follow(corpus.Selection{}), r.Follow(corpus.Selection{Batch: pub.ID})
	elsewhere := r.Follow(corpus.Selection{Hosts: []string{"example.com"}})

	counts, err := r.Eraser.Erase(t.Context(), erase.Filter{URLs: []jobs.URL{mill}}, true)
	if want := (erase.Counts{Pages: 1, Versions: 2, Checks: 2, Jobs: 2, Blocks: 1}); err != nil || counts != want {
		t.Fatalf("erased %+v, %v", counts, err)
	}
	r.Finish(running)
	all.Want("-/mill")
	ofPub.Want("-/mill")
	elsewhere.Want("")
	r.Want("1 1 1", `SELECT (SELECT count(*) FROM fetchmill.copy), (SELECT count(*) FROM fetches), (SELECT count(*) FROM fetchmill.body)`)
	r.Want("own 0, pub 1", `SELECT name, total FROM batches ORDER BY name`)
}

func TestFiltersNarrowEachOther(t *testing.T) {
	t.Parallel()
	r := storetest.NewRig(t)
	docs := r.Batch("docs", jobs.SourceEnqueue)
	r.Fetch(docs, mill, storetest.Page("mill"))
	r.Fetch(docs, weir, storetest.Page("weir"))
	r.Fetch(docs, weir, storetest.Status(404, nil))
	for i, test := range []struct {
		filter   erase.Filter
		versions int64
	}{
		{erase.Filter{}, 0},
		{erase.Filter{Batch: docs.ID}, 2},
		{erase.Filter{Batch: docs.ID, Host: "example.com"}, 1},
		{erase.Filter{URLs: []jobs.URL{mill}, Host: "example.com", Where: "true"}, 0},
		{erase.Filter{Where: "markdown = 'weir'"}, 1},
		{erase.Filter{Batch: docs.ID, Where: "markdown = 'weir'"}, 1},
	} {
		if counts, err := r.Eraser.Count(t.Context(), test.filter); err != nil || counts.Versions != test.versions {
			t.Errorf("filter %d takes %+v, %v", i, counts, err)
		}
	}
}

func TestConditionIsAskedOfEveryCopy(t *testing.T) {
	t.Parallel()
	r := storetest.NewRig(t)
	pub, own := r.Batch("pub", jobs.SourceEnqueue), r.Batch("own", jobs.SourceEnqueue, storetest.SignedIn)
	r.Fetch(own, mill, storetest.Page("secret"))
	r.Fetch(pub, mill, storetest.Page("open"))
	r.Fetch(pub, weir, storetest.Page("notice"))
	r.Fetch(own, weir, storetest.Page("minutes"))
	r.Want("minutes, open", `SELECT markdown FROM pages ORDER BY 1`)
	for i, test := range []struct {
		filter erase.Filter
		pages  int64
	}{
		{erase.Filter{Where: "markdown = 'secret'"}, 1},
		{erase.Filter{Where: "markdown = 'notice'"}, 1},
		{erase.Filter{Where: "private"}, 2},
		{erase.Filter{Where: "true"}, 2},
		{erase.Filter{Where: "markdown = 'secret' AND NOT private"}, 0},
		{erase.Filter{Where: "markdown = 'secret'", Batch: pub.ID}, 0},
	} {
		if counts, err := r.Eraser.Count(t.Context(), test.filter); err != nil || counts.Pages != test.pages {
			t.Errorf("filter %d takes %+v, %v", i, counts, err)
		}
	}
	_, err := r.Eraser.Erase(t.Context(), erase.Filter{Where: "markdown = 'secret'"}, false)
	r.Check(err)
	r.Want("minutes, notice", `SELECT markdown FROM versions ORDER BY 1`)
}

func TestExcludeTakesAPageFromItsBatchAlone(t *testing.T) {
	t.Parallel()
	r := storetest.NewRig(t)
	docs := r.Batch("docs", jobs.SourceEnqueue)
	r.Fetch(docs, weir, storetest.Page("weir"))
	r.Finish(r.Start(docs, frontier.NewJob{URL: mill, Start: weir, Meta: json.RawMessage(`1`)}, storetest.Page("mill")))
	all, ofDocs := r.Follow(corpus.Selection{}), r.Follow(corpus.Selection{Batch: docs.ID})

	if excluded, err := r.Eraser.Exclude(t.Context(), docs.ID, func(jobs.URL) bool { return false }); err != nil || excluded != 1 {
		t.Fatalf("excluded %d, %v", excluded, err)
	}
	ofDocs.Want("-/mill")
	all.Want("-/mill, +/mill mill") // without its meta
	r.Want("1 1", `SELECT total, done FROM batches`)
}

package corpus_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/storetest"
	"github.com/fetchmill/fetchmill/jobs"
)

func TestListGoesOnPastItsFirstPartOfTheLog(t *testing.T) {
	t.Parallel()
	r := storetest.NewRig(t)
	batch, feed := r.Batch("docs", jobs.SourceEnqueue), r.Follow(corpus.Selection{})
	var want, got []jobs.URL
	for n := range 5 {
		want = append(want, jobs.URL(fmt.Sprint(mill, n)))
		r.Fetch(batch, want[n], page("mill"))
	}
	_, err := r.DB.Reads.Exec(t.Context(), `INSERT INTO fetchmill.change SELECT c.* FROM fetchmill.change c, generate_series(1, 4000)`)
	r.Check(err)
	for listed, err := range r.Corpus.List(t.Context(), feed.Selection, func(corpus.ExportStatus) bool { return true }) {
		r.Check(err)
		got = append(got, listed.URL)
	}
	if !slices.Equal(slices.Sorted(slices.Values(got)), want) {
		t.Errorf("listed %q, want %q", got, want)
	}
}

func TestFeedLooksOnlyAtTheDuplicatesOfItsChanges(t *testing.T) {
	t.Parallel()
	r := storetest.NewRig(t)
	batch := r.Batch("docs", jobs.SourceEnqueue)
	for path, text := range map[jobs.URL]string{"/changed": "old", "/heir": "old", "/rival": "new", "/bystander": "other"} {
		r.Fetch(batch, "https://example.org"+path, page(text))
	}
	feed := r.Follow(corpus.Selection{WithDuplicates: true})
	r.Fetch(batch, "https://example.org/changed", page("new"))
	export, err := r.Corpus.Export(t.Context(), feed.Selection)
	r.Check(err)
	var got []string
	for status, err := range export.Statuses(t.Context()) {
		r.Check(err)
		got = append(got, status.URL.Path())
	}
	if want := []string{"/changed", "/heir", "/rival"}; !slices.Equal(slices.Sorted(slices.Values(got)), want) {
		t.Errorf("looked at %q, want %q", got, want)
	}
}

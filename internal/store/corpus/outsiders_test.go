package corpus_test

import (
	"encoding/json"
	"testing"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/storetest"
	"github.com/fetchmill/fetchmill/jobs"
)

func inLanguage(lang, text string) fetch.Result {
	result := page(text)
	result.Page.Lang = lang
	return result
}

func TestFeedDeletesOnlyWhatMayHaveMatched(t *testing.T) {
	t.Parallel()
	r := storetest.NewRig(t)
	docs := r.Batch("docs", jobs.SourceEnqueue)
	r.Fetch(docs, mill, inLanguage("en", "one"))
	const german = "pages.lang = 'de'"
	feeds := []*storetest.Feed{r.Follow(corpus.Selection{Where: german}), r.Follow(corpus.Selection{Where: german, Batch: docs.ID})}
	after := func(want string, results ...fetch.Result) {
		t.Helper()
		for _, result := range results {
			r.Fetch(docs, mill, result)
		}
		for _, feed := range feeds {
			feed.Want(want)
		}
	}
	after("", inLanguage("en", "two"), inLanguage("fr", "trois"))
	after("+/mill vier", inLanguage("de", "vier"))
	after("-/mill", inLanguage("en", "five"))
	after("-/mill", inLanguage("de", "sechs"), inLanguage("en", "seven")) // an export may have run between the two
	after("", status(404, nil))
	after("+/mill acht", inLanguage("de", "acht"))
	after("-/mill", inLanguage("en", "acht")) // which rewrites the version

	// What a former page was may be lost by a rewrite, or by a prune.
	for _, loss := range []string{
		`UPDATE fetchmill.version SET lang = 'en'`,
		`DELETE FROM fetchmill.visit WHERE id IN (SELECT former_visit FROM fetchmill.change)`,
	} {
		after("+/mill neun "+loss, inLanguage("de", "neun "+loss))
		r.Fetch(docs, mill, inLanguage("en", "ten "+loss))
		r.Want("", loss)
		after("-/mill")
	}
}

func TestFeedDeletesWhatTheLogCannotJudge(t *testing.T) {
	t.Parallel()
	r := storetest.NewRig(t)
	docs := r.Batch("docs", jobs.SourceEnqueue)
	r.Fetch(docs, mill, withFields(page("one"), `{"a": 1}`))
	var feeds []*storetest.Feed
	for _, where := range []string{`fields = '{"a": 3}'`, "markdown::integer = 3", "to_jsonb(pages) ->> 'title' = 'x'"} {
		feeds = append(feeds, r.Follow(corpus.Selection{Where: where}))
	}
	r.Fetch(docs, mill, withFields(page("2"), `{"a": 2}`))
	for _, feed := range feeds {
		feed.Want("-/mill")
	}
}

func TestFeedFollowsMetaOutOfItsFilter(t *testing.T) {
	t.Parallel()
	r := storetest.NewRig(t)
	north, south, plain := r.Batch("north", jobs.SourceEnqueue), r.Batch("south", jobs.SourceEnqueue), r.Batch("plain", jobs.SourceEnqueue)
	fetchFor := func(batch frontier.Batch, text string) {
		r.Finish(r.Start(batch, frontier.NewJob{URL: mill, Meta: json.RawMessage(`"` + batch.Name + `"`)}, page(text)))
	}
	fetchFor(north, "one")
	ofNorth, ofSouth := r.Follow(corpus.Selection{Where: `meta = '"north"'`}), r.Follow(corpus.Selection{Where: `meta = '"south"'`})
	fetchFor(north, "two")
	ofNorth.Want("-/mill, +/mill two")
	ofSouth.Want("")
	fetchFor(south, "three")
	ofNorth.Want("-/mill")
	ofSouth.Want("-/mill, +/mill three")

	r.Fetch(plain, mill, status(404, nil))
	fetchFor(north, "four")
	ofSouth.Want("-/mill")
}

package corpus_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/storetest"
	"github.com/fetchmill/fetchmill/jobs"
)

const mill = jobs.URL("https://example.org/mill")

var page, status = storetest.Page, storetest.Status

func withFields(result fetch.Result, fields string) fetch.Result {
	result.Page.Fields = json.RawMessage(fields)
	return result
}

func TestReadInAnotherWayChangesNothing(t *testing.T) {
	t.Parallel()
	r := storetest.NewRig(t)
	r.Fetch(r.Batch("docs", jobs.SourceEnqueue), mill, page("mill"))
	german := r.Batch("german", jobs.SourceScrape, func(o *jobs.Options) { o.Locale = "de" })
	all, own := r.Follow(corpus.Selection{}), r.Follow(corpus.Selection{Batch: german.ID})

	r.Fetch(german, mill, withFields(page("Mühle"), `{"a": 1}`))
	own.Want("+/mill Mühle")
	r.Fetch(german, mill, status(404, nil))
	own.Want("-/mill")
	all.Want("")
	r.Want("mill", `SELECT markdown FROM versions`)
	r.Want("mill <nil>", `SELECT markdown, fields FROM fetchmill.corpus_page WHERE NOT gone`)
	if history, err := r.Corpus.History(t.Context(), mill); err != nil || len(history) != 1 {
		t.Errorf("the history is %v, %v", history, err)
	}

	r.Fetch(r.Batch("plain", jobs.SourceMCP), mill, page("new mill"))
	all.Want("-/mill, +/mill new mill")
}

func TestEachAudienceKeepsItsCopy(t *testing.T) {
	t.Parallel()
	r := storetest.NewRig(t)
	pub := r.Batch("pub", jobs.SourceEnqueue)
	ada, bob := r.Batch("ada", jobs.SourceEnqueue, storetest.SignedIn), r.Batch("bob", jobs.SourceEnqueue, storetest.SignedIn)
	wantFound := func(want, arguments string) {
		t.Helper()
		if !r.Index.CatchUp(t.Context()) {
			t.Fatal("the index is behind")
		}
		r.Want(want, `SELECT snippet FROM search('mill'`+arguments+`)`)
	}
	r.Fetch(pub, mill, page("open mill"))
	all, ofPub := r.Follow(corpus.Selection{}), r.Follow(corpus.Selection{Batch: pub.ID})
	r.Fetch(ada, mill, withFields(page("ada mill"), `{"wage": 1}`))
	r.Fetch(bob, mill, page("bob mill"))

	r.Want("bob mill true <nil>", `SELECT markdown, private, fields FROM fetchmill.corpus_page`)
	all.Want("-/mill, +/mill bob mill")
	ofPub.Want("")
	wantFound("bob **mill**", ``)
	wantFound("open **mill**", `, public_only => true`)
	wantFound("open **mill**", `, batch => 'pub'`)
	wantFound("ada **mill**", `, batch => 'ada'`)

	r.Fetch(r.Batch("agent", jobs.SourceMCP), mill, page("reopened mill"))
	all.Want("")
	wantFound("reopened **mill**", `, public_only => true`)

	r.Fetch(bob, mill, status(404, nil))
	all.Want("-/mill, +/mill reopened mill")
	r.Fetch(pub, mill, status(451, nil))
	all.Want("-/mill")
	wantFound("ada **mill**", `, batch => 'ada'`)
	wantFound("", `, public_only => true`)
}

func TestSameTextSharesNoFactsBetweenAudiences(t *testing.T) {
	t.Parallel()
	r := storetest.NewRig(t)
	for _, name := range []string{"ada", "bob"} {
		greeting := page("mill")
		greeting.Page.Title = "For " + name
		r.Fetch(r.Batch(name, jobs.SourceEnqueue, storetest.SignedIn), mill, greeting)
	}
	r.Want("For ada, For bob", `SELECT title FROM fetchmill.batch_page ORDER BY batch_id`)
}

func TestSignalsFollowEveryCheck(t *testing.T) {
	t.Parallel()
	r := storetest.NewRig(t)
	docs, other := r.Batch("docs", jobs.SourceEnqueue), r.Batch("other", jobs.SourceEnqueue)
	r.Fetch(docs, mill, page("mill"))
	feeds := []*storetest.Feed{r.Follow(corpus.Selection{DropOptedOut: true}), r.Follow(corpus.Selection{DropOptedOut: true, Batch: docs.ID})}
	optedOut := page("mill")
	optedOut.Page.Signals = fetch.Signals{MetaRobots: "noai", AIOptOut: true}
	forbidden := fetch.Result{Failure: jobs.Blocked(jobs.RuleRobots, "robots.txt forbids it")}

	for _, check := range []struct {
		batch  frontier.Batch
		result fetch.Result
		robots string
		want   string
	}{
		{docs, status(304, fetch.Headers{"x-robots-tag": "noai"}), "", "-/mill"},
		{docs, status(304, fetch.Headers{"x-robots-tag": "noai"}), "", ""},
		{docs, status(304, nil), "", "-/mill, +/mill mill"},
		{docs, status(304, nil), "ai-train=no", "-/mill"},
		{docs, status(304, nil), "", "-/mill, +/mill mill"},
		{docs, forbidden, "ai-input=no", "-/mill"},
		{docs, page("mill"), "", "-/mill, +/mill mill"},
		{other, optedOut, "", "-/mill"},
		{docs, status(304, nil), "", ""},
	} {
		outcome := r.Start(check.batch, frontier.NewJob{URL: mill}, check.result)
		outcome.RobotsSignal = check.robots
		r.Finish(outcome)
		for _, feed := range feeds {
			feed.Want(check.want)
		}
	}
}

func TestFeedFollowsAllButTheLatestCheck(t *testing.T) {
	t.Parallel()
	r := storetest.NewRig(t)
	shop := r.Batch("shop", jobs.SourceEnqueue)
	r.Fetch(shop, mill, page("mill"))
	feeds := []*storetest.Feed{r.Follow(corpus.Selection{}), r.Follow(corpus.Selection{Batch: shop.ID})}
	job, result := frontier.NewJob{URL: mill}, page("mill")
	const again = "-/mill, +/mill mill"
	for _, step := range []struct {
		change func()
		want   string
	}{
		{func() {
			result.Response.Body.Bytes, result.Response.Headers = []byte("nonce"), fetch.Headers{"date": "today"}
		}, ""},
		{func() { result.Page.Data = json.RawMessage(`{"price": 2}`) }, again},
		{func() { result.Page.Author = "Ada" }, again},
		{func() { result.Response.Redirects = []fetch.Redirect{{URL: mill, Status: 302, Location: "/mill"}} }, again},
		{func() { job.Meta = json.RawMessage(`{"row": 1}`) }, again},
		{func() { result.Page.Fields = json.RawMessage(`{"b": 1, "a": 2}`) }, again},
		{func() { result.Links = []fetch.Link{{URL: mill}} }, ""},
	} {
		step.change()
		r.Finish(r.Start(shop, job, result))
		for _, feed := range feeds {
			feed.Want(step.want)
		}
	}
	r.Want("1", `SELECT count(*) FROM versions`)
}

func TestWatermarkStaysBehindAnOpenTransaction(t *testing.T) {
	t.Parallel()
	r := storetest.NewRig(t)
	r.Fetch(r.Batch("docs", jobs.SourceEnqueue), mill, page("mill"))
	feed := r.Follow(corpus.Selection{})
	tx, err := r.DB.Reads.Begin(t.Context())
	r.Check(err)
	defer tx.Rollback(t.Context())
	_, err = tx.Exec(t.Context(), `UPDATE fetchmill.version SET markdown = 'weir', title = 'Weir'`)
	r.Check(err)
	feed.Want("")
	r.Check(tx.Commit(t.Context()))
	feed.Want("-/mill, +/mill weir")
	feed.Want("")
}

func TestLateJobIsInTheNextExport(t *testing.T) {
	t.Parallel()
	r := storetest.NewRig(t)
	slow := r.Start(r.Batch("scans", jobs.SourceEnqueue), frontier.NewJob{URL: mill}, page("mill"))
	slow.Result.Response.FetchedAt = slow.Result.Response.FetchedAt.AddDate(0, 0, -1)
	feed := r.Follow(corpus.Selection{})
	r.Finish(slow)
	feed.Want("+/mill mill")
}

func TestRepeatedContentKeepsItsFirstAndLatestBytes(t *testing.T) {
	t.Parallel()
	r := storetest.NewRig(t)
	docs := r.Batch("docs", jobs.SourceEnqueue)
	r.Fetch(r.Batch("other", jobs.SourceEnqueue), "https://example.org/twin", page("request 2"))
	for i := range 6 {
		result := page("mill")
		result.Response.Body.Bytes = fmt.Append(nil, "request ", i)
		r.Fetch(docs, mill, result)
	}
	r.Check(r.Corpus.DropSpareBodies(t.Context()))
	r.Want("0, 2, 5", `SELECT n FROM generate_series(0, 5) n JOIN fetchmill.body ON sha256 = sha256(('request ' || n)::bytea) ORDER BY n`)
}

func TestRewriteReachesTheFeedAndIsNoChange(t *testing.T) {
	t.Parallel()
	r := storetest.NewRig(t)
	docs := r.Batch("docs", jobs.SourceEnqueue)
	r.Fetch(docs, mill, page("mill and menu"))
	feed := r.Follow(corpus.Selection{Batch: docs.ID})
	narrow := jobs.Extraction{Extractor: jobs.ExtractAuto, Drop: "nav"}
	for versions, err := range r.Corpus.Versions(t.Context(), corpus.VersionFilter{Current: true}) {
		r.Check(err)
		_, err = r.Corpus.Rewrite(t.Context(), versions[0].Using(narrow), page("mill"), 1)
		r.Check(err)
	}
	feed.Want("-/mill, +/mill mill")

	refresh := r.Start(docs, frontier.NewJob{URL: mill}, page("mill"))
	if seen := refresh.Previous; seen.Extraction != narrow || *seen.InPlaceOf != docs.Options.Extraction {
		t.Errorf("the refresh is told %+v", seen)
	}
	r.Finish(refresh)
	r.Want("same", `SELECT change FROM jobs`)
}

func TestBytesThatGaveNoPageGoWithTheNextOnes(t *testing.T) {
	t.Parallel()
	r := storetest.NewRig(t)
	docs := r.Batch("docs", jobs.SourceEnqueue)
	for i := range 4 {
		shell := page(fmt.Sprint("request ", i))
		shell.Page, shell.Failure = nil, jobs.Fail(jobs.NoContent, "only a browser could read it")
		r.Fetch(docs, mill, shell)
	}
	r.Check(r.Corpus.DropSpareBodies(t.Context()))
	r.Want("true", `SELECT sha256 = sha256('request 3') FROM fetchmill.body`)
}

func TestPublicReadTakesThePlaceOfASingleFetchWithCredentials(t *testing.T) {
	t.Parallel()
	r := storetest.NewRig(t)
	single := r.Start(r.Batch("single", jobs.SourceScrape, storetest.SignedIn), frontier.NewJob{URL: mill}, page("wages"))
	single.Recipe.Policy = corpus.Caller
	r.Finish(single)
	feed := r.Follow(corpus.Selection{})
	r.Fetch(r.Batch("agent", jobs.SourceMCP), mill, page("mill"))
	feed.Want("-/mill, +/mill mill")
}

func TestNoReadPutsAPageIntoSearch(t *testing.T) {
	t.Parallel()
	r := storetest.NewRig(t)
	r.Fetch(r.Batch("hidden", jobs.SourceEnqueue, func(o *jobs.Options) { o.NoIndex = true }), mill, page("mill"))
	r.Fetch(r.Batch("agent", jobs.SourceMCP), mill, page("new mill"))
	r.Want("true", `SELECT no_index FROM fetchmill.page`)
}

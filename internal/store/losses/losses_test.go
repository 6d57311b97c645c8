package losses_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/erase"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/prune"
	"github.com/fetchmill/fetchmill/internal/store/storetest"
	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/jobs"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// answers give the result for the page with a number.
type answers func(n int) fetch.Result

func well(n int) fetch.Result  { return storetest.Page(fmt.Sprintf("The mill %c grinds corn.", 'a'+n)) }
func missing(int) fetch.Result { return storetest.Status(404, nil) }
func down(int) fetch.Result    { return storetest.Status(503, nil) }

func text(format string) answers {
	return func(n int) fetch.Result { return storetest.Page(fmt.Sprintf(format, n)) }
}

// split has first answer for the pages below a number, and rest for the others.
func split(below int, first, rest answers) answers {
	return func(n int) fetch.Result {
		if n < below {
			return first(n)
		}
		return rest(n)
	}
}

func url(n int) jobs.URL { return jobs.URL(fmt.Sprintf("https://example.org/%02d", n)) }

// site is a batch that has had its first run.
type site struct {
	storetest.Rig
	batch frontier.Batch
	feeds []*storetest.Feed
	// open are the claims of the run under way.
	open []*frontier.Claim
}

func newSite(t *testing.T, pages int, answer answers) *site {
	t.Parallel()
	s := &site{Rig: storetest.NewRig(t)}
	s.batch = s.Batch("docs", jobs.SourceEnqueue, func(o *jobs.Options) { o.SiteConcurrency = pages })
	admission := frontier.Admission{Batch: s.batch.ID}
	for n := range pages {
		admission.Jobs = append(admission.Jobs, frontier.NewJob{URL: url(n), Input: string(url(n)), Kind: jobs.KindPage})
	}
	s.Check(s.Frontier.Admit(t.Context(), admission))
	s.claim()
	s.answer(pages, answer)
	s.feeds = []*storetest.Feed{s.Follow(corpus.Selection{}), s.Follow(corpus.Selection{Batch: s.batch.ID})}
	return s
}

func (s *site) claim() {
	claimed, err := s.Frontier.Claim(s.T.Context(), frontier.Request{
		Worker: uuid.New(), Lease: time.Hour, Room: map[frontier.Class]int{frontier.ClassPlain: 100},
	})
	s.Check(err)
	s.open = append(s.open, claimed.Jobs...)
	slices.SortFunc(s.open, func(a, b *frontier.Claim) int { return int(a.Job - b.Job) })
}

func (s *site) begin() {
	s.Check(s.Runs.Refresh(s.T.Context(), s.batch.ID, false))
	s.claim()
}

// answer ends up to so many of the open jobs, and settles after each as a worker may.
func (s *site) answer(limit int, answer answers) {
	for ; limit > 0 && len(s.open) > 0; limit-- {
		var n int
		_, err := fmt.Sscanf(s.open[0].URL.Path(), "/%d", &n)
		s.Check(err)
		s.Finish(storetest.Outcome(s.open[0], s.batch, answer(n)))
		s.open = s.open[1:]
		_, err = s.Losses.Settle(s.T.Context())
		s.Check(err)
	}
}

func (s *site) refresh(answer answers) {
	s.begin()
	s.answer(len(s.open), answer)
}

func (s *site) accept(want int64) {
	s.T.Helper()
	if accepted, err := s.Runs.AcceptLosses(s.T.Context(), s.batch.ID); err != nil || accepted != want {
		s.T.Fatalf("accepted %d, %v; want %d", accepted, err, want)
	}
}

func (s *site) wantFeed(want string) {
	s.T.Helper()
	for _, feed := range s.feeds {
		feed.Want(want)
	}
}

// want compares the batch's state, its held losses, and the numbers of pages and versions.
func (s *site) want(want string) {
	s.T.Helper()
	s.Want(want, `SELECT state, held, (SELECT count(*) FROM pages), (SELECT count(*) FROM versions) FROM batches WHERE name = 'docs'`)
}

func (s *site) wantChanges(want string) {
	s.T.Helper()
	s.Want(want, `SELECT state, coalesce(change, detail ->> 'reason', '-'), count(*) FROM jobs GROUP BY 1, 2 ORDER BY 1, 2`)
	s.Want("true", `
		SELECT ARRAY(SELECT (state, change, sum(n))::text FROM fetchmill.tally GROUP BY state, change HAVING sum(n) <> 0 ORDER BY 1)
		     = ARRAY(SELECT (state, coalesce(change, ''), count(*))::text FROM jobs GROUP BY state, change ORDER BY 1)`)
}

func TestVerdicts(t *testing.T) {
	t.Parallel()
	const held, applied = "finished 10 10 10", "finished 0 10 20"
	rewritten := func(n int) fetch.Result { return storetest.Page(fmt.Sprintf("Weir %c holds water.", 'a'+n)) }
	for name, test := range map[string]struct {
		pages         int
		before, after answers
		want          string
	}{
		"most are missing":            {10, well, split(6, missing, well), "finished 6 10 10"},
		"half are missing":            {10, well, split(5, missing, well), "finished 0 5 10"},
		"the last are missing":        {10, well, split(4, well, missing), "finished 6 10 10"},
		"some are missing, most down": {10, well, split(3, missing, down), "finished 0 7 10"},
		"a handful is missing":        {9, well, missing, "finished 0 0 9"},
		"one text":                    {10, well, func(int) fetch.Result { return storetest.Page("Back soon.") }, held},
		"one text, with a number":     {10, well, text("Back soon. Case %d."), held},
		"one text, with the path":     {10, text("Tide: %d m"), text("We lack /%02d today."), held},
		"missing or one text":         {10, well, split(3, missing, split(6, text("Back soon. Case %d."), well)), "finished 6 10 10"},
		"all rewritten":               {10, well, rewritten, applied},
		"named by path, all reworded": {10, text("Tide at /%02d"), text("High water at /%02d comes late"), applied},
		"numbered, and all reworded":  {10, text("Tide: %d m"), text("High water is %d metres"), applied},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, test.pages, test.before)
			s.refresh(test.after)
			s.want(test.want)
		})
	}
}

func TestHeldLossesReachNothingUntilAccepted(t *testing.T) {
	s := newSite(t, 10, well)
	parked := func(int) fetch.Result {
		result := storetest.Page("# Parked")
		result.Page.Title, result.Page.Anchors, result.Page.Fields = "Parked", []fetch.Anchor{{Fragment: "p"}}, json.RawMessage(`{"a": 1}`)
		result.Links = []fetch.Link{{URL: url(0), Text: "Buy"}}
		return result
	}
	s.begin()
	s.answer(9, split(7, missing, parked))
	s.want("running 0 10 10")
	s.wantFeed("")
	s.answer(1, text("Wholly new: %d"))
	s.want("finished 9 10 11")
	s.wantFeed("-/09, +/09 Wholly new: 9")
	s.wantChanges("done changed 1, failed held 9")
	s.Want("losses_held 20", `SELECT stopped, (SELECT count(*) FROM fetches) FROM batches`)

	plan, err := s.Pruner.Plan(t.Context(), prune.Rules{Bytes: true, OlderThan: time.Hour})
	s.Check(err)
	_, err = plan.Apply(t.Context())
	s.Check(err)
	_, err = s.Eraser.Erase(t.Context(), erase.Filter{URLs: []jobs.URL{url(0)}}, false)
	s.Check(err)
	s.wantFeed("-/00")

	s.accept(8)
	s.want("finished 0 3 12")
	s.wantChanges("done changed 3, failed gone 6")
	s.Want(`Parked # Parked [{"offset": 0, "fragment": "p"}] {"a": 1} 8 Buy`, `
		SELECT title, markdown, anchors::text, fields::text, bytes, (SELECT text FROM links WHERE from_url = url)
		FROM fetchmill.corpus_page WHERE url = $1`, url(7))
	s.Want("8 18", `
		SELECT (SELECT count(DISTINCT url_key) FROM fetchmill.change WHERE at > $1 AND 0 = ANY (feeds) AND $2 = ANY (feeds)),
		       count(*) FROM fetches`,
		s.feeds[1].Since, s.batch.ID)
	s.accept(0)

	s.refresh(split(7, missing, split(9, parked, text("Wholly new: %d"))))
	s.wantChanges("done same 3, failed - 6")
}

func TestFewLossesEndOnceTheSiteIsWell(t *testing.T) {
	s := newSite(t, 10, well)
	s.Want("", `DELETE FROM fetchmill.outbox`)
	s.begin()
	s.answer(5, split(1, missing, well))
	s.wantFeed("")
	s.answer(1, well)
	s.wantFeed("-/00")
	s.answer(1, missing)
	s.wantFeed("-/06")
	s.Want("gone 2, same 5", `SELECT event::json ->> 'change', count(*) FROM fetchmill.outbox GROUP BY 1 ORDER BY 1`)
}

func TestLossesAreHeldUntilTheSiteIsWell(t *testing.T) {
	s := newSite(t, 10, well)
	for _, answer := range []answers{missing, down, missing} {
		s.refresh(answer)
		s.want("finished 10 10 10")
	}
	s.Fetch(s.Batch("agent", jobs.SourceMCP), url(1), missing(1))
	s.wantFeed("")
	s.refresh(split(1, down, split(2, missing, well)))
	s.want("finished 0 9 10")
	s.wantFeed("-/01")
	s.accept(0)
}

func TestAcceptingOutlastsARunThatFoundNothing(t *testing.T) {
	s := newSite(t, 10, well)
	s.refresh(missing)
	s.begin()
	s.answer(6, split(3, down, missing))
	s.accept(10)
	s.answer(4, split(8, missing, well))
	s.want("finished 0 2 10")
}

func TestNewRunAsksAgainForWhatIsParked(t *testing.T) {
	s := newSite(t, 10, well)
	s.begin()
	s.answer(4, missing)
	s.refresh(well)
	s.want("finished 0 10 10")
	s.wantFeed("")
}

func TestCancelledRunAppliesNothing(t *testing.T) {
	s := newSite(t, 10, well)
	s.begin()
	s.answer(4, missing)
	s.Check(s.Frontier.Cancel(t.Context(), s.batch.ID))
	s.answer(6, missing)
	s.want("cancelled 0 10 10")
	s.wantChanges("cancelled - 10")
	s.Want("0 0", `SELECT count(*), (SELECT sum(unsettled)::bigint FROM fetchmill.site_watch) FROM fetchmill.loss`)
}

func TestBulkFailureLeavesParkedJobs(t *testing.T) {
	s := newSite(t, 10, well)
	s.begin()
	s.answer(2, missing)
	s.Check(s.Frontier.FailLane(t.Context(), s.open[0], jobs.Fail(jobs.UpstreamRefused, "the site is down")))
	s.answer(8, well)
	s.want("finished 0 8 10")
}

func TestRunThatAcceptsHoldsNothing(t *testing.T) {
	s := newSite(t, 10, well)
	s.refresh(missing)
	s.Check(s.Runs.Refresh(t.Context(), s.batch.ID, true))
	s.claim()
	s.answer(10, split(8, missing, well))
	s.want("finished 0 2 10")
}

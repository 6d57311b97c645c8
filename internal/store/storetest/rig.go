package storetest

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/options"
	"github.com/fetchmill/fetchmill/internal/store"
	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/finish"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/politeness"
	"github.com/fetchmill/fetchmill/jobs"
)

// Rig plays the part of workers on a store of its own. Nothing is fetched.
type Rig struct {
	*store.Store
	T testing.TB
}

// NewRig returns a rig on a fresh database.
func NewRig(t testing.TB) Rig { return Rig{Open(t), t} }

// Check fails the test on an error.
func (r Rig) Check(err error) {
	r.T.Helper()
	if err != nil {
		r.T.Fatal(err)
	}
}

// Want compares a query's rows as text: columns apart by a space, rows by a comma.
func (r Rig) Want(want, sql string, args ...any) {
	r.T.Helper()
	rows, _ := r.DB.Reads.Query(r.T.Context(), sql, args...) // rows carry the error
	lines, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (string, error) {
		values, err := row.Values()
		return strings.TrimSpace(fmt.Sprintln(values...)), err
	})
	if got := strings.Join(lines, ", "); err != nil || got != want {
		r.T.Fatalf("%s\ngave %q, %v\nwant %q", sql, got, err, want)
	}
}

// Batch saves a batch that no budget holds back, with some changes to the default options.
func (r Rig) Batch(name string, source jobs.Source, changes ...func(*jobs.Options)) frontier.Batch {
	r.T.Helper()
	o := jobs.Defaults()
	o.SiteRPM = 0
	for _, change := range changes {
		change(&o)
	}
	batch, err := r.Frontier.SaveBatch(r.T.Context(), name, source, o)
	r.Check(err)
	return batch
}

// SignedIn gives a batch credentials.
func SignedIn(o *jobs.Options) { o.Headers = []jobs.Header{"Cookie: session=1"} }

// Start has a batch's job for a URL run, for the first time or again, and returns its outcome without storing it.
func (r Rig) Start(batch frontier.Batch, job frontier.NewJob, result fetch.Result) finish.Outcome {
	r.T.Helper()
	job.Input, job.Kind = string(job.URL), jobs.KindPage
	r.Check(r.Frontier.Admit(r.T.Context(), frontier.Admission{Batch: batch.ID, Jobs: []frontier.NewJob{job}, Resend: true}))
	claimed, err := r.Frontier.Claim(r.T.Context(), frontier.Request{
		Worker: uuid.New(), Lease: time.Hour, Room: map[frontier.Class]int{frontier.ClassPlain: 1},
	})
	r.Check(err)
	if len(claimed.Jobs) != 1 {
		r.T.Fatalf("%d jobs were claimed for %s", len(claimed.Jobs), job.URL)
	}
	return Outcome(claimed.Jobs[0], batch, result)
}

// Finish stores outcomes in one group.
func (r Rig) Finish(outcomes ...finish.Outcome) {
	r.T.Helper()
	var group []*finish.Prepared
	for _, outcome := range outcomes {
		group = append(group, finish.Prepare(outcome))
	}
	r.Check(r.Finisher.Finish(r.T.Context(), group))
}

// Fetch runs a batch's job for a URL, with this result.
func (r Rig) Fetch(batch frontier.Batch, u jobs.URL, result fetch.Result) {
	r.T.Helper()
	r.Finish(r.Start(batch, frontier.NewJob{URL: u}, result))
}

// Outcome is that of a job whose own URL has just answered.
func Outcome(c *frontier.Claim, batch frontier.Batch, result fetch.Result) finish.Outcome {
	if result.Response != nil {
		result.Response.URL, result.Response.FetchedAt = c.URL, time.Now()
	}
	return finish.Outcome{Claim: c, Report: politeness.Report{Answer: &politeness.Answer{}}, Observation: corpus.Observation{
		Job: c.Job, URL: c.URL, Kind: c.Kind, Batch: batch.Name, BatchID: c.Batch, Previous: c.Previous, Result: result,
		Options: &batch.Options, Recipe: corpus.Recipe{Way: options.WayOf(&batch.Options, fetch.Call{}), Policy: corpus.PolicyOf(batch.Source)},
	}}
}

// Page is the result of an HTML page that has this text, as its bytes too.
func Page(text string) fetch.Result {
	return fetch.Result{
		Response: &fetch.Response{Status: http.StatusOK, Headers: fetch.Headers{}, Body: fetch.Body{Bytes: []byte(text), Complete: true}},
		Page:     &fetch.Page{Tier: jobs.TierHTTP, Markdown: text, FromHTML: true},
	}
}

// Status is the result of an answer with no page: a 304, or a failure.
func Status(status int, headers fetch.Headers) fetch.Result {
	result := fetch.Result{Response: &fetch.Response{Status: status, Headers: headers}}
	if status != http.StatusNotModified {
		result.Failure = jobs.Fail(jobs.UpstreamStatus, "the origin answered %d", status)
		result.Failure.Status = status
	}
	return result
}

// Feed follows the changes of the corpus, or of one batch.
type Feed struct {
	rig Rig
	corpus.Selection
}

// Follow starts a feed at the present.
func (r Rig) Follow(selection corpus.Selection) *Feed {
	r.T.Helper()
	export, err := r.Corpus.Export(r.T.Context(), selection)
	r.Check(err)
	selection.Since = export.Watermark
	return &Feed{r, selection}
}

// Want compares what has changed since the last time, as in "-/a, +/a text" for a delete and then a page.
func (f *Feed) Want(want string) {
	r := f.rig
	r.T.Helper()
	export, err := r.Corpus.Export(r.T.Context(), f.Selection)
	r.Check(err)
	var steps []string
	for u, err := range export.Tombstones(r.T.Context()) {
		r.Check(err)
		steps = append(steps, "-"+u.Path())
	}
	for status, err := range export.Statuses(r.T.Context()) {
		r.Check(err)
		if status.Stale {
			steps = append(steps, "-"+status.URL.Path())
		}
	}
	for page, err := range export.Pages(r.T.Context(), func(corpus.ExportStatus) bool { return true }) {
		r.Check(err)
		steps = append(steps, "+"+page.URL.Path()+" "+page.Markdown)
	}
	if got := strings.Join(steps, ", "); got != want {
		r.T.Fatalf("the feed of batch %d has %q, want %q", f.Batch, got, want)
	}
	f.Since = export.Watermark
}

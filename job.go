package fetchmill

import (
	"cmp"
	"context"
	"encoding/json"
	"iter"
	"time"

	"github.com/google/uuid"

	"github.com/fetchmill/fetchmill/internal/store/reports"
	"github.com/fetchmill/fetchmill/jobs"
)

// Job is one URL of a batch. Its fields are columns of the view jobs.
type Job struct {
	ID int64 `json:"id"`
	// URL is in normal form if it is valid. Input is the URL as it was submitted.
	URL   string `json:"url"`
	Input string `json:"input"`
	// Listing marks a sitemap or a feed, which yields more jobs and no page.
	Listing bool     `json:"listing"`
	State   JobState `json:"state"`
	// Status is the HTTP status of the latest response, or zero if there was none.
	Status   int    `json:"status,omitzero"`
	Tier     Tier   `json:"tier,omitzero"`
	Change   Change `json:"change,omitzero"`
	Attempts int    `json:"attempts"`
	// Depth counts the links that led here from a submitted URL.
	Depth int `json:"depth"`
	// PartialReason is set if the job's page is known to lack something.
	PartialReason PartialReason `json:"partial_reason,omitzero"`
	// Failure is set if State is [JobFailed].
	Failure *Failure `json:"failure,omitzero"`
	// Meta is that of the job's [Entry].
	Meta json.RawMessage `json:"meta,omitzero"`
	// Fields is an object with the value of each of Options.Fields, in the page that the batch last saw.
	Fields    json.RawMessage `json:"fields,omitzero"`
	CreatedAt time.Time       `json:"created_at"`
	// FinishedAt is nil until the job has ended.
	FinishedAt *time.Time `json:"finished_at,omitzero"`
	// Cursor is opaque. As JobFilter.After, it continues a listing after this job.
	Cursor string `json:"cursor"`
}

// JobFilter narrows [Client.Jobs]. A job must match every field that is set, and the zero value takes all.
type JobFilter struct {
	State  JobState
	Error  ErrorCode
	Tier   Tier
	Change Change
	// Site is a domain, an IP address or a URL, and stands for its whole [Site].
	Site string
	// Partial takes only the jobs whose page is known to lack something.
	Partial bool
	// After is the Cursor of the last job of an earlier listing, to go on from there.
	After string
}

// Jobs yields a batch's jobs, in an order that is arbitrary but fixed. It reads a few hundred at a time and is no
// snapshot: each job is yielded at most once, and one that is added meanwhile may be missed.
// An error is the last thing that it yields.
func (c *Client) Jobs(ctx context.Context, batch string, filter JobFilter) iter.Seq2[Job, error] {
	return func(yield func(Job, error) bool) {
		query, err := c.jobQuery(ctx, batch, filter)
		if err != nil {
			yield(Job{}, err)
			return
		}
		for row, err := range c.conn().Store().Reports.Jobs(ctx, query) {
			if !yield(jobOf(row), err) {
				return
			}
		}
	}
}

func (c *Client) jobQuery(ctx context.Context, batch string, f JobFilter) (q reports.JobQuery, err error) {
	q = reports.JobQuery{State: f.State, Error: f.Error, Tier: f.Tier, Change: f.Change, Partial: f.Partial}
	if q.After, err = uuid.Parse(cmp.Or(f.After, uuid.Nil.String())); err != nil {
		return q, jobs.BadOption("after", "is not the cursor of a job")
	}
	q.Site, err = parseSite(f.Site)
	err = cmp.Or(err,
		jobs.CheckFilter("state", f.State, JobQueued, JobRunning, JobDone, JobFailed, JobCancelled),
		jobs.CheckFilter("error", f.Error, jobs.Codes...),
		jobs.CheckFilter("tier", f.Tier, TierMarkdown, TierHTTP, TierBrowser),
		jobs.CheckFilter("change", f.Change, ChangeNew, ChangeChanged, ChangeSame, ChangeGone))
	if err != nil {
		return q, err
	}
	stored, err := c.conn().Store().Frontier.Batch(ctx, batch)
	q.Batch = stored.ID
	return q, err
}

func jobOf(r reports.Job) Job {
	job := Job{
		ID: int64(r.ID), URL: r.URL, Input: r.Input, Listing: r.Kind == jobs.KindListing, State: r.State, Status: r.Status,
		Tier: r.Tier, Change: r.Change, Attempts: r.Attempts, Depth: r.Depth, PartialReason: r.PartialReason,
		Meta: r.Meta, Fields: r.Fields, CreatedAt: r.CreatedAt, FinishedAt: r.FinishedAt, Cursor: uuid.UUID(r.Key).String(),
	}
	if r.State == JobFailed {
		job.Failure = &Failure{Code: r.Error, Message: r.Message, Detail: r.Detail}
	}
	return job
}

package operator

import (
	"context"
	"errors"

	"github.com/google/uuid"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/store/fleet"
	"github.com/fetchmill/fetchmill/internal/store/reports"
	"github.com/fetchmill/fetchmill/internal/store/runs"
	"github.com/fetchmill/fetchmill/jobs"
)

// The rows of the reports.
type (
	// Worker is a worker process.
	Worker = fleet.Worker
	// Trouble is something in Postgres that stops or slows all work.
	Trouble = fleet.Trouble
	// Schedule is a batch's schedule, and how its webhook fares.
	Schedule = runs.Status
	// Totals are counts over all batches.
	Totals = reports.Totals
	// Throughput counts the jobs that ended in one ThroughputStep.
	Throughput = reports.Throughput
	// SiteWait says what one batch's queued jobs on one site wait for.
	SiteWait = reports.SiteWait
	// BatchCount is how many of a batch's jobs a filter takes.
	BatchCount = reports.BatchCount
	// FailedJob is an example of a failure.
	FailedJob = reports.FailedJob
	// Table receives the answer to an SQL query.
	Table = reports.Table
	// Cell is one value in that answer.
	Cell = reports.Cell
)

// The reasons for a SiteWait that a budget gives.
const (
	WaitRPM         = reports.WaitRPM
	WaitConcurrency = reports.WaitConcurrency
	WaitDaily       = reports.WaitDaily
)

// ThroughputStep is the time that one Throughput covers.
const ThroughputStep = reports.ThroughputStep

// BatchStatus says how far a batch is, and what holds it back.
type BatchStatus struct {
	fetchmill.Batch
	// SecondsLeft is the longer of what the budgets allow and what the present rate gives; nil if nothing runs,
	// or if nothing ends while the slowest site asks for a wait or its robots.txt cannot be reached.
	SecondsLeft *float64 `json:"seconds_left"`
	// Growing says that a crawl is still finding links, so that SecondsLeft is the least that it will take.
	Growing bool `json:"growing"`
	// Waiting has the sites that will take longest.
	Waiting  []SiteWait `json:"waiting"`
	Schedule Schedule   `json:"schedule"`
}

// Status adds to a batch's counts its estimate, and up to sites of its waiting sites.
func (c *Client) Status(ctx context.Context, batch fetchmill.Batch, sites int) (status BatchStatus, err error) {
	status = BatchStatus{Batch: batch, Waiting: []SiteWait{}}
	if status.Schedule, err = c.Schedule(ctx, batch.Name); err != nil || batch.Open() == 0 {
		return status, err
	}
	if status.Waiting, err = c.SiteWaits(ctx, batch.Name, max(sites, 1)); err != nil || batch.State == fetchmill.BatchPaused {
		return status, err
	}
	var seconds float64
	if len(status.Waiting) > 0 {
		seconds = status.Waiting[0].Seconds
		if reason := status.Waiting[0].Reason; reason == reports.WaitRetryAfter || reason == reports.WaitRobots {
			seconds = 0 // the next wait may follow this one
		}
	}
	if batch.PerSecond > 0 {
		seconds = max(seconds, float64(batch.Open())/batch.PerSecond)
	}
	if seconds > 0 {
		status.SecondsLeft = &seconds
	}
	id, err := c.batchID(ctx, batch.Name)
	if err == nil {
		status.Growing, err = c.Store.Reports.IsGrowing(ctx, id)
	}
	return status, err
}

// Schedule returns that of a batch. It is zero for one that does not exist.
func (c *Client) Schedule(ctx context.Context, batch string) (Schedule, error) {
	schedule, err := c.Store.Runs.Status(ctx, batch)
	if errors.Is(err, fetchmill.ErrNotFound) {
		err = nil
	}
	return schedule, err
}

// RecentBatches returns the Status of up to limit batches that have queued jobs and up to limit of the latest others, newest first.
// It also reports whether more batches have queued jobs.
func (c *Client) RecentBatches(ctx context.Context, limit, sites int) (statuses []BatchStatus, more bool, err error) {
	names, more, err := c.Store.Reports.RecentBatches(ctx, limit)
	if err != nil {
		return nil, false, err
	}
	statuses = []BatchStatus{}
	for _, name := range names {
		var status BatchStatus
		batch, err := c.Batch(ctx, name)
		if err == nil {
			status, err = c.Status(ctx, batch, sites)
		}
		if err == nil {
			statuses = append(statuses, status)
		} else if !errors.Is(err, fetchmill.ErrNotFound) { // it may have been pruned meanwhile
			return nil, false, err
		}
	}
	return statuses, more, nil
}

// Throughput returns the latest steps, oldest first, of one batch or, with no name, of all.
func (c *Client) Throughput(ctx context.Context, batch string, steps int) ([]Throughput, error) {
	id, err := c.batchID(ctx, batch)
	if err != nil {
		return nil, err
	}
	return c.Store.Reports.Throughput(ctx, id, steps)
}

// SiteWaits returns the sites that will take longest, of one batch or, with no name, of all.
func (c *Client) SiteWaits(ctx context.Context, batch string, limit int) ([]SiteWait, error) {
	id, err := c.batchID(ctx, batch)
	if err != nil {
		return nil, err
	}
	return c.Store.Reports.SiteWaits(ctx, id, limit)
}

// CountJobs counts the jobs that a filter takes, but for its Site and After, in one batch or, with no name, in each.
// Batches come newest first, from the one below the ID before unless that is zero. A filter leaves out those with no such job.
func (c *Client) CountJobs(ctx context.Context, batch string, f fetchmill.JobFilter, before jobs.BatchID, limit int) ([]BatchCount, error) {
	id, err := c.batchID(ctx, batch)
	if err != nil {
		return nil, err
	}
	return c.Store.Reports.CountJobs(ctx, jobQuery(id, f), before, limit)
}

func jobQuery(batch jobs.BatchID, f fetchmill.JobFilter) reports.JobQuery {
	return reports.JobQuery{Batch: batch, State: f.State, Error: f.Error, Tier: f.Tier, Change: f.Change, Partial: f.Partial}
}

// URLBefore returns the URL of the page that a listing of jobs has before a cursor, or ErrNotFound.
func (c *Client) URLBefore(ctx context.Context, batch string, f fetchmill.JobFilter, cursor string) (string, error) {
	key, err := uuid.Parse(cursor)
	if err != nil {
		return "", jobs.BadOption("before", "is not the cursor of a job")
	}
	id, err := c.batchID(ctx, batch)
	if err != nil {
		return "", err
	}
	query := jobQuery(id, f)
	query.Site = jobs.Site(f.Site)
	return c.Store.Reports.URLBefore(ctx, query, key)
}

// FailureExamples returns a failed job for each error in a random sample of a batch's failures.
func (c *Client) FailureExamples(ctx context.Context, batch string) ([]FailedJob, error) {
	id, err := c.batchID(ctx, batch)
	if err != nil {
		return nil, err
	}
	return c.Store.Reports.FailureExamples(ctx, id)
}

package dashboard

import (
	"cmp"
	"context"
	"net/url"
	"slices"

	"github.com/fetchmill/fetchmill/internal/client"
	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/fleet"
	"github.com/fetchmill/fetchmill/internal/store/reports"
)

// How many of each thing a screen lists.
const (
	listedBatches = 20
	listedSites   = 10
	listedJobs    = 50
	chartSteps    = 60
)

// activity is what the overview shows of all batches, and a batch's screen of one.
type activity struct {
	Counts reports.Totals
	Chart  chart
	// Batch is empty in the overview.
	Batch    string
	Failures []failureCount
	Waiting  []reports.SiteWait
}

type failureCount struct {
	Error jobs.Code
	Jobs  int64
}

func (s *Server) activityOf(ctx context.Context, batch jobs.BatchID, counts reports.Totals) (a activity, err error) {
	a.Counts = counts
	for code, n := range counts.Errors {
		a.Failures = append(a.Failures, failureCount{code, n})
	}
	slices.SortFunc(a.Failures, func(x, y failureCount) int { return cmp.Or(cmp.Compare(y.Jobs, x.Jobs), cmp.Compare(x.Error, y.Error)) })
	steps, err := s.Client.Reports.Throughput(ctx, batch, chartSteps)
	if err != nil {
		return a, err
	}
	a.Chart = chartOf(steps)
	a.Waiting, err = s.Client.Reports.SiteWaits(ctx, batch, listedSites)
	return a, err
}

type overview struct {
	activity
	Batches []client.BatchStatus
	Workers []fleet.Worker
}

func (s *Server) overview(ctx context.Context, _ url.Values) (screen, error) {
	var o overview
	shown := screen{Title: "Overview", Live: true, Content: &o}
	totals, err := s.Client.Reports.Totals(ctx)
	if err != nil {
		return shown, err
	}
	if o.activity, err = s.activityOf(ctx, 0, totals); err != nil {
		return shown, err
	}
	batches, err := s.Client.Reports.Batches(ctx, listedBatches)
	if err != nil {
		return shown, err
	}
	for _, progress := range batches {
		status, err := s.Client.Status(ctx, progress, 1)
		if err != nil {
			return shown, err
		}
		o.Batches = append(o.Batches, status)
	}
	o.Workers, err = s.Client.Fleet.Workers(ctx)
	return shown, err
}

type batchScreen struct {
	activity
	Status client.BatchStatus
	// Error narrows Jobs, unless it is empty.
	Error jobs.Code
	Jobs  []reports.SampledJob
}

func (s *Server) batch(ctx context.Context, params url.Values) (screen, error) {
	b := batchScreen{Error: jobs.Code(params.Get("error"))}
	shown := screen{Title: params.Get("name"), Live: true, Content: &b}
	batch, err := s.Client.Frontier.Batch(ctx, params.Get("name"))
	if err != nil {
		return shown, err
	}
	p, err := s.Client.Reports.Progress(ctx, batch.ID)
	if err != nil {
		return shown, err
	}
	counts := reports.Totals{Queued: p.Queued, Running: p.Running, Done: p.Done, Failed: p.Failed, Errors: p.Errors, Tiers: p.Tiers}
	if b.activity, err = s.activityOf(ctx, batch.ID, counts); err != nil {
		return shown, err
	}
	b.Batch = batch.Name
	if b.Status, err = s.Client.Status(ctx, p, 1); err != nil {
		return shown, err
	}
	b.Jobs, err = s.Client.Reports.SampleJobs(ctx, batch.ID, b.Error, listedJobs)
	return shown, err
}

package dashboard

import (
	"cmp"
	"context"
	"net/url"
	"slices"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/operator"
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
	Counts operator.Totals
	Chart  chart
	// Batch is empty in the overview.
	Batch    string
	Failures []failureCount
	Waiting  []operator.SiteWait
	Troubles []operator.Trouble
}

type failureCount struct {
	Error jobs.Code
	Jobs  int64
}

func (s *Server) activityOf(ctx context.Context, batch string, counts operator.Totals) (a activity, err error) {
	a.Batch, a.Counts = batch, counts
	for code, n := range counts.Errors {
		a.Failures = append(a.Failures, failureCount{code, n})
	}
	slices.SortFunc(a.Failures, func(x, y failureCount) int { return cmp.Or(cmp.Compare(y.Jobs, x.Jobs), cmp.Compare(x.Error, y.Error)) })
	steps, err := s.Client.Throughput(ctx, batch, chartSteps)
	if err != nil {
		return a, err
	}
	a.Chart = chartOf(steps)
	if a.Troubles, err = s.Client.Troubles(ctx); err != nil {
		return a, err
	}
	a.Waiting, err = s.Client.SiteWaits(ctx, batch, listedSites)
	return a, err
}

type overview struct {
	activity
	Batches []operator.BatchStatus
	Workers []operator.Worker
}

func (s *Server) overview(ctx context.Context, _ url.Values) (screen, error) {
	var o overview
	shown := screen{Title: "Overview", Live: true, Content: &o}
	totals, err := s.Client.Totals(ctx)
	if err != nil {
		return shown, err
	}
	if o.activity, err = s.activityOf(ctx, "", totals); err != nil {
		return shown, err
	}
	if o.Batches, _, err = s.Client.RecentBatches(ctx, listedBatches, 1); err != nil {
		return shown, err
	}
	o.Workers, err = s.Client.Workers(ctx)
	return shown, err
}

type batchScreen struct {
	activity
	Status operator.BatchStatus
	// Error narrows Jobs, unless it is empty.
	Error jobs.Code
	Jobs  []operator.SampledJob
}

func (s *Server) batch(ctx context.Context, params url.Values) (screen, error) {
	b := batchScreen{Error: jobs.Code(params.Get("error"))}
	shown := screen{Title: params.Get("name"), Live: true, Content: &b}
	p, err := s.Client.Batch(ctx, params.Get("name"))
	if err != nil {
		return shown, err
	}
	counts := operator.Totals{Queued: p.Queued, Running: p.Running, Done: p.Done, Failed: p.Failed, Errors: p.Errors, Tiers: p.Tiers}
	if b.activity, err = s.activityOf(ctx, p.Name, counts); err != nil {
		return shown, err
	}
	if b.Status, err = s.Client.Status(ctx, p, 1); err != nil {
		return shown, err
	}
	b.Jobs, err = s.Client.SampleJobs(ctx, p.Name, b.Error, listedJobs)
	return shown, err
}

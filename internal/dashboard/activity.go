package dashboard

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/jobs"
)

const listedSites, chartSteps = 10, 60

// fleet says whether any work can go on.
type fleet struct {
	Workers  []operator.Worker
	Troubles []operator.Trouble
	// StartWorker is the command that starts one.
	StartWorker string
}

func (s *Server) fleet(ctx context.Context) (f fleet, err error) {
	f.StartWorker = s.Command("worker")
	if f.Troubles, err = s.Client.Store.Fleet.Troubles(ctx); err != nil {
		return f, err
	}
	f.Workers, err = s.Client.Store.Fleet.Workers(ctx)
	return f, err
}

// Stopped reports whether nothing can be fetched now.
func (f fleet) Stopped() bool {
	return len(f.Workers) == 0 || len(f.Troubles) > 0 && f.Troubles[0].Stops
}

// batchRow is a batch as every screen shows it.
type batchRow struct {
	operator.BatchStatus
	// Stalled says that it would be running if anything were. It then has no rate and no estimate.
	Stalled bool
	// Matching counts the jobs that the screen's filter takes.
	Matching int64
}

func (f fleet) row(status operator.BatchStatus) batchRow {
	row := batchRow{BatchStatus: status}
	if row.State == fetchmill.BatchFinished && row.Schedule.EverySeconds > 0 && row.NextRunAt == nil {
		row.State = fetchmill.BatchPaused // between two runs
	}
	if f.Stopped() {
		row.Stalled = row.State == fetchmill.BatchRunning || row.State == fetchmill.BatchReceiving
		row.PerSecond, row.SecondsLeft = 0, nil
	}
	return row
}

// Ended counts the jobs that are done or have failed.
func (b batchRow) Ended() int64 { return b.Done + b.Failed }

// activity is what the overview shows of all batches, and a batch's screen of one.
type activity struct {
	fleet
	// All lists the jobs that are counted here.
	All      jobList
	Counts   operator.Totals
	Chart    chart
	Failures []failureCount
	Waiting  []waitingSite
	// MoreWaiting says that Waiting has only the sites that will take longest.
	MoreWaiting bool
}

type failureCount struct {
	Error jobs.Code
	Jobs  int64
}

func (s *Server) activityOf(ctx context.Context, batch string, counts operator.Totals) (a activity, err error) {
	a.All, a.Counts = jobList{Batch: batch}, counts
	for code, n := range counts.Errors {
		a.Failures = append(a.Failures, failureCount{code, n})
	}
	slices.SortFunc(a.Failures, func(x, y failureCount) int { return cmp.Or(cmp.Compare(y.Jobs, x.Jobs), cmp.Compare(x.Error, y.Error)) })
	steps, err := s.Client.Throughput(ctx, batch, chartSteps)
	if err != nil {
		return a, err
	}
	a.Chart = chartOf(steps)
	a.fleet, err = s.fleet(ctx)
	return a, err
}

// waitingSite says what a site's jobs wait for and, if that is a budget, which command changes it.
type waitingSite struct {
	operator.SiteWait
	Why, Command string
}

// explainWaits takes the budgets of the batches that the waits belong to.
func (s *Server) explainWaits(ctx context.Context, a *activity, waits []operator.SiteWait, batches ...batchRow) error {
	if a.MoreWaiting = len(waits) > listedSites; a.MoreWaiting {
		waits = waits[:listedSites]
	}
	rules, err := s.Client.Store.Sites.Rules(ctx)
	sites := make([]waitingSite, len(waits))
	for i, wait := range waits {
		sites[i] = waitingSite{SiteWait: wait, Why: wait.Reason.Explain()}
		var rule operator.SiteRule
		if at := slices.IndexFunc(rules, func(r operator.SiteRule) bool { return r.Site == wait.Site }); at >= 0 {
			rule = rules[at]
		}
		at := slices.IndexFunc(batches, func(b batchRow) bool { return b.Name == wait.Batch })
		if at < 0 || wait.Site == "" {
			continue
		}
		var flag string
		switch own := batches[at].Options; wait.Reason {
		case operator.WaitRPM:
			flag, sites[i].Why = "--site-rpm", limit(rule.RPM, own.SiteRPM, "a minute")
		case operator.WaitConcurrency:
			flag, sites[i].Why = "--site-concurrency", limit(rule.Concurrency, own.SiteConcurrency, "at a time")
		case operator.WaitDaily:
			flag, sites[i].Why = "--site-daily", limit(rule.Daily, own.SiteDaily, "a day")
		default:
			continue
		}
		sites[i].Command = s.Command("budget", "set", string(wait.Site), flag, "N")
	}
	a.Waiting = sites
	return err
}

func limit[N int | float64](rule *N, own N, unit string) string {
	switch {
	case rule != nil:
		return fmt.Sprintf("the site's rule of %v %s", *rule, unit)
	case own == 0:
		return "another batch's turn at the site"
	default:
		return fmt.Sprintf("the batch's limit of %v %s", own, unit)
	}
}

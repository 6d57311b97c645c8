package main

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/fetchmill/fetchmill/bench/usage"
)

// The cost of a job is taken between these counts of pages, once each of 1,000 sites has given its robots.txt.
const firstCounted, lastCounted = 1500, 9000

// backlogs has two series. Where each URL has a site of its own, a job also costs a connection and a robots.txt.
func (b *bench) backlogs(ctx context.Context) error {
	small := func(urls, sites int) list { return list{urls: urls, sites: sites, kind: all("small")} }
	for _, series := range [][]list{
		{small(10_000, 1000), small(100_000, 1000), small(1_000_000, 1000)},
		{small(10_000, 10_000), small(100_000, 100_000)},
	} {
		var first cost
		for i, backlog := range series {
			working, err := b.backlog(ctx, backlog)
			if err != nil {
				return err
			}
			if i == 0 {
				first = working
			}
			growth := working.total().Seconds() / first.total().Seconds()
			fmt.Printf("  a job: %s, %.2f times the first\n", working.perJob(lastCounted-firstCounted), growth)
		}
	}
	return nil
}

// backlog admits a list while the origins hold their answers back, and then measures the work on its head.
func (b *bench) backlog(ctx context.Context, backlog list) (working cost, err error) {
	err = b.withFleet(ctx, backlog, 1, nil, func(f *fleet, urls string) error {
		b.web.gate.Lock()
		release := sync.OnceFunc(b.web.gate.Unlock)
		defer release()
		intake, err := f.enqueue(ctx, slices.Concat([]string{"--no-wait", "--timeout", "10m", urls}, noBudget)...)
		if err != nil {
			return err
		}
		fmt.Printf("%d URLs on %d sites\n  intake: %.0f URLs a second, enqueue at most %d MB\n",
			backlog.urls, backlog.sites, float64(backlog.urls)/intake.wall.Seconds(), intake.megabytes)
		if err := f.settle(ctx); err != nil {
			return err
		}

		b.web.served.Store(0)
		release()
		var marks []cost
		for _, count := range []int64{firstCounted, lastCounted, int64(min(backlog.urls, 100_000))} {
			if err := await(ctx, "pages", func() bool { return b.web.served.Load() >= count }); err != nil {
				return err
			}
			marks = append(marks, f.cost())
		}
		working = marks[1].minus(marks[0])
		fmt.Printf("  worker: at most %d MB over %d jobs\n", usage.PeakResident(f.workers[0].Process.Pid), b.web.served.Load())
		return nil
	})
	return working, err
}

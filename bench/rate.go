package main

import (
	"context"
	"fmt"
	"time"
)

const (
	rampUp     = 5 * time.Second
	rateWindow = 20 * time.Second
)

var slowPages = list{urls: 30_000, sites: 1000, kind: all("slow")}

func (b *bench) scaling(ctx context.Context) error {
	var single float64
	for _, workers := range []int{1, 2, 4} {
		perSecond, _, err := b.rate(ctx, workers, "--concurrency", "32")
		if err != nil {
			return err
		}
		if workers == 1 {
			single = perSecond
		}
		fmt.Printf("%d workers of 32 slots: %.1f pages a second, %.0f%% of linear\n", workers, perSecond, 100*perSecond/single/float64(workers))
	}
	return nil
}

func (b *bench) throughput(ctx context.Context) error {
	perSecond, cores, err := b.rate(ctx, 1)
	if err == nil {
		fmt.Printf("one worker, all defaults: %.0f pages a second on %.2f cores\n", perSecond, cores)
	}
	return err
}

// rate counts the jobs that end well, in the steady state, under the default budgets.
func (b *bench) rate(ctx context.Context, workers int, flags ...string) (perSecond, cores float64, err error) {
	err = b.withFleet(ctx, slowPages, workers, flags, func(f *fleet, urls string) error {
		if _, err := f.enqueue(ctx, "--no-wait", urls); err != nil {
			return err
		}
		if err := sleep(ctx, rampUp); err != nil {
			return err
		}
		began, before := time.Now(), f.cost()
		if err := sleep(ctx, rateWindow); err != nil {
			return err
		}
		cores = f.cost().minus(before).total().Seconds() / time.Since(began).Seconds()
		return f.db.QueryRow(ctx, `
			SELECT count(*) / extract(epoch FROM now() - $1) FROM jobs WHERE state = 'done' AND finished_at > $1`, began).Scan(&perSecond)
	})
	return perSecond, cores, err
}

package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/fetchmill/fetchmill/bench/usage"
	"github.com/fetchmill/fetchmill/internal/local/reserve"
)

const (
	// 100 sites at the default 30 a minute.
	soakSites, soakPerSecond = 100, 50
	soakSamples              = 10
)

// soakKind mixes the tiers. Saved pages call other hosts, so they go in a batch that never renders.
func soakKind(n int) string {
	switch turn := n / soakSites; {
	case (n+turn)%50 == 0:
		return "shell"
	case turn%4 == 0:
		return "markdown"
	default:
		return "small"
	}
}

func (b *bench) soakAllTiers(ctx context.Context) error {
	if _, _, err := b.loadSaved(); err != nil {
		return err
	}
	port, err := freePort()
	if err != nil {
		return err
	}
	listen, total := reserve.Address(port), int(b.soak.Seconds()*soakPerSecond)
	mixed := list{urls: total, sites: soakSites, kind: soakKind}
	return b.withFleet(ctx, mixed, 1, []string{"--listen", listen}, func(f *fleet, urls string) error {
		saved := b.path("saved.txt")
		if err := b.web.write(list{urls: total, sites: soakSites / 10, kind: all("saved")}, saved); err != nil {
			return err
		}
		for _, args := range [][]string{{urls}, {saved, "--render", "never"}} {
			if _, err := f.enqueue(ctx, append(args, "--no-wait")...); err != nil {
				return err
			}
		}
		table := tabwriter.NewWriter(os.Stdout, 12, 0, 2, ' ', 0)
		fmt.Fprintln(table, "minute\tdone\trendered\tfailed\tworker MB\tgoroutines\tfiles\tclaim ms")
		for sample := 1; sample <= soakSamples; sample++ {
			if err := sleep(ctx, b.soak/soakSamples); err != nil {
				return err
			}
			row, err := f.vitals(ctx, listen)
			if err != nil {
				return err
			}
			fmt.Fprintf(table, "%.1f\t%s\n", b.soak.Minutes()*float64(sample)/soakSamples, row)
			_ = table.Flush()
		}
		return nil
	})
}

func (f *fleet) vitals(ctx context.Context, listen string) (string, error) {
	var done, rendered, failed int
	err := f.db.QueryRow(ctx, `
		SELECT count(*) FILTER (WHERE state = 'done'), count(*) FILTER (WHERE tier = 'browser'), count(*) FILTER (WHERE state = 'failed')
		FROM jobs`).Scan(&done, &rendered, &failed)
	if err != nil {
		return "", err
	}
	goroutines, err := metric(ctx, listen, "go_goroutines")
	if err != nil {
		return "", err
	}
	claim, err := f.claimTime(ctx)
	pid := f.workers[0].Process.Pid
	return fmt.Sprintf("%d\t%d\t%d\t%d\t%s\t%d\t%.2f",
		done, rendered, failed, usage.Resident(pid), goroutines, usage.Files(pid), each(claim, 1)), err
}

func metric(ctx context.Context, listen, name string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+listen+"/metrics", nil)
	if err != nil {
		return "", err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	_, rest, _ := strings.Cut(string(text), "\n"+name+" ")
	value, _, _ := strings.Cut(rest, "\n")
	return value, err
}

// claimTime is the median time that it takes to find the next job on each of 16 sites, by the indexes that a claim reads.
func (f *fleet) claimTime(ctx context.Context) (time.Duration, error) {
	const settings = `BEGIN; SET LOCAL enable_seqscan = off; SET LOCAL enable_bitmapscan = off; SET LOCAL enable_hashjoin = off;
		SET LOCAL enable_mergejoin = off; SET LOCAL plan_cache_mode = force_generic_plan`
	const nextJobs = `
		SELECT count(*) FROM (SELECT * FROM fetchmill.site_due WHERE class = 'plain' ORDER BY due_at LIMIT 16) d,
		LATERAL (SELECT * FROM fetchmill.lane WHERE (site, class) = (d.site, d.class) ORDER BY ready_at LIMIT 1) l,
		LATERAL (SELECT FROM fetchmill.job WHERE (lane_site, batch_id, class) = (l.site, l.batch_id, l.class) AND state = 'queued'
		         ORDER BY run_at, id LIMIT 1) j;
		ROLLBACK`
	times := make([]time.Duration, 21)
	for i := range times {
		if _, err := f.db.Exec(ctx, settings); err != nil {
			return 0, err
		}
		began := time.Now()
		if _, err := f.db.Exec(ctx, nextJobs); err != nil {
			return 0, err
		}
		times[i] = time.Since(began)
	}
	slices.Sort(times)
	return times[len(times)/2], nil
}

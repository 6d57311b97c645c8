//go:build full

package e2e

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/jobs"
)

func TestFullSlowSiteDelaysNoOther(t *testing.T) {
	t.Parallel()
	f, slow, other := newFleet(t), pageSite(t, markdownPage), pageSite(t, markdownPage)
	f.workers(2)
	f.do("budget", "set", siteName(slow), "--site-rpm", "0.1")
	f.submit("a", slices.Concat(pageURLs(slow, "a", 100_000), pageURLs(other, "a", 500)))
	f.await("501", `SELECT done FROM batches`)
	wantRequests(t, slow, 1)
}

// BenchmarkBacklog times a call, another site's batch and status, before and after a million URLs
// are queued on one site that is asked ten times a second. The calls go to that same site.
func BenchmarkBacklog(b *testing.B) {
	f, slow, other := newFleet(b), pageSite(b, markdownPage), pageSite(b, markdownPage)
	f.worker()
	call, cl := f.caller(jobs.Budget{SiteConcurrency: 2}), f.client()
	median := func(runs int, do func(run int)) float64 {
		times := make([]float64, runs)
		for run := range times {
			began := time.Now()
			do(run)
			times[run] = 1000 * time.Since(began).Seconds()
		}
		slices.Sort(times)
		return times[runs/2]
	}
	measure := func(batch string, urls int) {
		for sent := 0; sent < urls; sent += 100_000 {
			f.submit(batch, pageURLs(slow, fmt.Sprint(batch, sent), min(urls, 100_000)), "--site-rpm", "600")
		}
		calls := pageURLs(slow, "call-"+batch, 101)
		b.ReportMetric(median(len(calls), func(run int) {
			if result := call(calls[run]); result.State != jobs.Done {
				b.Fatalf("a call is %s: %v", result.State, result.Failure)
			}
		}), "ms/call-"+batch)
		b.ReportMetric(median(3, func(run int) {
			name := fmt.Sprint("other-", batch, run)
			f.enqueue(name, pageURLs(other, name, 500))
		}), "ms/other-site-"+batch)
		backlog, err := cl.Batch(b.Context(), batch)
		check(b, err)
		b.ReportMetric(median(21, func(int) {
			progress, err := cl.Progress(b.Context(), backlog.ID)
			check(b, err)
			_, err = cl.Status(b.Context(), progress, 10)
			check(b, err)
		}), "ms/status-"+batch)
	}
	measure("thousand", 1000)
	measure("million", 1_000_000)
	b.ReportMetric(0, "ns/op")
}

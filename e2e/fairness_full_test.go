//go:build full

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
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

// BenchmarkBacklog times a call, status and another site's batch on two fleets in turn, so that both meet the same load.
// One has ten thousand URLs queued on a site that is asked ten times a second, and the other a million. The calls go to that site.
func BenchmarkBacklog(b *testing.B) {
	sizes, tasks := []int{10_000, 1_000_000}, map[string][]func(run int){}
	for _, size := range sizes {
		f, slow, other := newFleet(b), pageSite(b, markdownPage), pageSite(b, markdownPage)
		f.worker()
		for sent := 0; sent < size; sent += 100_000 {
			f.submit("backlog", pageURLs(slow, fmt.Sprint(sent), min(size, 100_000)), "--site-rpm", "600")
		}
		call, cl := f.caller(jobs.Budget{SiteConcurrency: 2}), f.client()
		tasks["call"] = append(tasks["call"], func(run int) {
			if result := call(string(slow.URL(fmt.Sprint("/p/call/", run)))); result.State != jobs.Done {
				b.Fatalf("a call is %s: %v", result.State, result.Failure)
			}
		})
		tasks["status"] = append(tasks["status"], func(int) {
			progress, err := cl.Batch(b.Context(), "backlog")
			check(b, err)
			_, err = cl.Status(b.Context(), progress, 10)
			check(b, err)
		})
		tasks["other-site"] = append(tasks["other-site"], func(run int) { f.enqueue(fmt.Sprint(run), pageURLs(other, fmt.Sprint(run), 200)) })
	}
	for task, runs := range map[string]int{"call": 101, "status": 101, "other-site": 7} {
		times := make([][]time.Duration, len(sizes))
		for run := range runs {
			for i, do := range tasks[task] {
				began := time.Now()
				do(run)
				times[i] = append(times[i], time.Since(began))
			}
		}
		for i, size := range sizes {
			slices.Sort(times[i])
			b.ReportMetric(1000*times[i][runs/2].Seconds(), fmt.Sprintf("ms/%s-%d", task, size))
		}
	}
	b.ReportMetric(0, "ns/op")
}

// BenchmarkBesideSitemaps times an enqueue of one URL alone, and its worst while four sitemaps of 50,000 entries are stored.
func BenchmarkBesideSitemaps(b *testing.B) {
	f, other := runningFleet(b, 1), pageSite(b, markdownPage)
	var sitemaps []string
	for range 4 {
		site := pageSite(b, markdownPage)
		entries := "<url><loc>" + strings.Join(pageURLs(site, "a", 50_000), "</loc></url><url><loc>") + "</loc></url>"
		sitemaps = append(sitemaps, "--sitemap", string(site.Handle("/sitemap.xml", testweb.Serve("application/xml", "<urlset>"+entries+"</urlset>"))))
	}
	b.ReportMetric(f.enqueue("alone", pageURLs(other, "alone", 1)).Seconds, "s/alone")
	f.submit("maps", nil, append(sitemaps, "--site-rpm", "60")...)
	var worst float64
	run := 0
	for ; f.count(`SELECT total FROM batches WHERE name = 'maps'`) < 200_000; run++ {
		worst = max(worst, f.enqueue(fmt.Sprint(run), pageURLs(other, fmt.Sprint(run), 1)).Seconds)
	}
	b.ReportMetric(worst, "s/beside")
	b.ReportMetric(float64(run), "tries")
	b.ReportMetric(0, "ns/op")
}

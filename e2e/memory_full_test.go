//go:build full

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/testweb"
)

func peakMegabytes(t testing.TB, pid int) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	check(t, err)
	kibibytes, err := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]))
	check(t, err)
	return float64(kibibytes) * 1024 / 1e6
}

func table(size int) string {
	var page strings.Builder
	page.WriteString("<title>Ledger</title><h1>Ledger</h1><table>")
	for row := 0; page.Len() < size; row++ {
		fmt.Fprintf(&page, "<tr><td>%d</td><td>a sack of rye flour from the upper mill</td><td>two crowns</td></tr>\n", row)
	}
	return page.String()
}

func packed(coding, page string) http.HandlerFunc {
	return testweb.WithHeader("Content-Encoding", coding, testweb.HTML(testweb.Compress(coding, page)))
}

// The 256 pages hold 2 GB between them, and several times that once they are parsed.
func TestFullWorkerStaysUnderAGigabyte(t *testing.T) {
	f, ledger := newFleet(t), table(8e6)
	answers := []http.HandlerFunc{packed("gzip", ledger), testweb.HTML(ledger)}
	worker := f.worker()
	var urls []string
	for i := range 256 {
		urls = append(urls, pageURLs(pageSite(t, answers[i%len(answers)]), "a", 1)...)
	}
	f.submit("heavy", urls, "--no-index")
	f.await("true", `SELECT done >= 8 FROM batches`)
	if peak := peakMegabytes(t, worker.PID()); peak > 1000 {
		t.Errorf("the worker took %.0f MB", peak)
	}
	worker.Kill()
}

// BenchmarkHeavySites has 256 sites send heavy pages to one worker. It reports the worker's peak memory once twenty
// are stored, or have dripped for some seconds, and how long twenty small pages of another site take before and meanwhile.
func BenchmarkHeavySites(b *testing.B) {
	dripping := func(page string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.WriteString(w, page)
			<-r.Context().Done()
		}
	}
	for _, c := range []struct {
		name, limit string
		answer      http.HandlerFunc
		stored      int
	}{
		{"gzip-tables", "", packed("gzip", table(8e6)), 20},
		{"plain-tables", "", testweb.HTML(table(8e6)), 20},
		{"zstd-paragraphs", "", packed("zstd", strings.Repeat("<p>a mill turns on", 580_000)), 20},
		{"brotli-attributes", "", packed("br", "<p>A mill.<div"+strings.Repeat(" a", 5e6)+">"), 20},
		{"gzip-markdown", "", testweb.WithHeader("Content-Encoding", "gzip", testweb.Serve("text/markdown", testweb.Compress("gzip", strings.Repeat("A mill turns on.\n\n", 1e6)))), 20},
		{"gzip-tables-in-500MB", "500000000", packed("gzip", table(8e6)), 20},
		{"dripping", "", dripping(table(9e6)), 0},
	} {
		b.Run(c.name, func(b *testing.B) {
			f, light, sites := newFleet(b), pageSite(b, testweb.HTML(testweb.Article("Mills"))), 256
			f.Env = append(f.Env, "GOMEMLIMIT="+c.limit)
			worker := f.worker()
			if c.stored == 0 {
				sites-- // a fetch in flight keeps its place in the worker
			}
			var urls []string
			var last *testweb.Site
			for range sites {
				last = pageSite(b, c.answer)
				urls = append(urls, pageURLs(last, "a", 1)...)
			}
			b.ReportMetric(f.enqueue("alone", pageURLs(light, "a", 20)).Seconds, "s/alone")
			f.submit("heavy", urls, "--no-index")
			awaitRequests(b, last, 1)
			time.Sleep(5 * time.Second)
			b.ReportMetric(f.enqueue("beside", pageURLs(light, "b", 20)).Seconds, "s/beside")
			for done := 1; done <= c.stored; done++ {
				f.await("true 0", `SELECT done >= $1, failed FROM batches WHERE name = 'heavy'`, done)
			}
			b.ReportMetric(peakMegabytes(b, worker.PID()), "MB")
			b.ReportMetric(0, "ns/op")
			worker.Kill()
		})
	}
}

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

// latencies collects how long each run of something takes.
type latencies []time.Duration

func (l *latencies) time(run func()) {
	began := time.Now()
	run()
	*l = append(*l, time.Since(began))
}

func (l *latencies) report(b *testing.B, name string) {
	slices.Sort(*l)
	b.ReportMetric(float64((*l)[len(*l)/2])/float64(time.Millisecond), name+"-median-ms")
	b.ReportMetric(0, "ns/op")
}

// BenchmarkMCPInitialize runs from the start of the process, on a data folder that has yet to be made.
func BenchmarkMCPInitialize(b *testing.B) {
	testenv.Binary(b)
	var initialize latencies
	for b.Loop() {
		fetchmill, dir := mcpLocal(b)
		var server *mcpClient
		initialize.time(func() { server = startMCP(b, fetchmill) })
		server.own(b, "search_pages", object{"query": "mill"}) // waits for the service, so that it can be stopped
		check(b, server.leave())
		stopService(b, dir)
	}
	initialize.report(b, "initialize")
}

// BenchmarkMCPCall sets a bare GET beside a call for a new page of 27 kB and a call that reuses it, in local mode over stdio.
func BenchmarkMCPCall(b *testing.B) {
	s := localMCPStack(b)
	page := strings.Replace(testweb.Article("Mills"), "</article>",
		strings.Repeat("<h2>The wheel</h2><p>"+strings.Repeat("It turns by day and by <a href=/night>night</a>. ", 5)+"</p>", 100)+"</article>", 1)
	measure := func(tool string) func(*testing.B) {
		return func(b *testing.B) {
			site := testweb.NewSite(b)
			site.Handle("/page*", testweb.HTML(page))
			var bare, fresh, reused latencies
			for b.Loop() {
				url := site.URL(fmt.Sprint("/page", len(bare)))
				call := func() { wantParts(b, s.plain(b, s.begin(tool, object{"url": url})), "The wheel") }
				bare.time(func() {
					response, err := http.Get(string(url))
					check(b, err)
					defer response.Body.Close()
					_, err = io.Copy(io.Discard, response.Body)
					check(b, err)
				})
				fresh.time(call)
				reused.time(call)
			}
			if asked := len(site.PageRequests()); asked != 2*len(bare) {
				b.Fatalf("%d requests for %d pages", asked, len(bare))
			}
			bare.report(b, "get")
			fresh.report(b, "fresh")
			reused.report(b, "reused")
		}
	}
	for _, tool := range []string{"fetch_url", "fetch_url_as_markdown", "read_page"} {
		b.Run(tool, measure(tool))
	}
}

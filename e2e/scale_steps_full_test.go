//go:build full

package e2e

import (
	"encoding/json"
	"fmt"
	"iter"
	"net/http"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

// scaleCommands are split at spaces, but for the argument after " | ".
const scaleCommands = `
	--version
	status
	status large
	status year
	status SMALL --patterns
	status large --patterns
	doctor
	budget
	get URL
	get OLD --diff
	get OLD --at 200d
	get OLD --at 200d --diff
	get OLD --raw
	search walrus
	search partt
	search wheel
	search wheel halfa
	search turns walrus
	search | "wheel turns"
	search | "turns wheel"
	search wheel --site site7.example
	search wheel --batch SMALL
	search wheel --batch members
	search --any where does the walrus nap
	search --any where does the wheel turn
	export --changed-since SINCE
	export --changed-since SINCE --batch large
	export --changed-since SINCE --drop-opted-out
	export --changed-since SINCE --drop-duplicates
	export --changed-since SINCE --drop-duplicates --batch large
	export --changed-since SINCE --format chunks
	export --changed-since SINCE --format parquet
	export --changed-since SINCE --format warc
	export --changed-since SINCE --where | title = 'Walrus'
	export --changed-since 30d --batch year
	export --changed-since 400d --batch SMALL
	export --changed-since 400d --site site5.example
	export --site site5.example
	export --site site5.example --drop-duplicates
	export --site site5.example --batch year
	export --batch SMALL
	export --batch SMALL --drop-duplicates
	export --batch members
	export --batch year
	sql | SELECT * FROM batches
	sql | SELECT title, private FROM pages WHERE url = 'OLD'
	sql | SELECT fetched_at FROM versions WHERE url = 'OLD'
	sql | SELECT fetched_at FROM fetches WHERE url = 'OLD'
	sql | SELECT state FROM jobs WHERE url = 'OLD'
	sql | SELECT to_url FROM links WHERE from_url = 'OLD'
	sql --csv | SELECT title FROM jobs j JOIN pages USING (url) WHERE j.batch = 'SMALL'
	sql | SELECT url FROM search('walrus', public_only => true)
	enqueue --batch SMALL --refresh
	enqueue --batch large URL
	pause large
	resume large
	retry large
	cancel SMALL
	resume SMALL
	reextract OLD --history
	reextract --site HOST
	reextract --batch SMALL
	prune SMALL --dry-run
	prune --dry-run
	prune --history --dry-run
	delete OLD --dry-run
	delete --batch SMALL --dry-run
	delete --site site50.example --dry-run --where | private
	delete https://site1NTH.example/1NTH0
	delete --site site2NTH.example`

// scaleRequests have a face, a route and perhaps a body.
const scaleRequests = `
	api GET /v1/batches
	api GET /v1/batches/large
	api GET /v1/batches/large/jobs
	api GET /v1/batches/large/jobs?state=failed
	api GET /v1/batches/large/jobs?site=site5.example
	api GET /v1/pages
	api GET /v1/pages?batch=large
	api GET /v1/pages?batch=year
	api GET /v1/pages?batch=members
	api GET /v1/pages?site=site5.example
	api GET /v1/pages?changed_since=SINCE
	api GET /v1/pages?changed_since=2000-01-01T00:00:00Z
	api GET /v1/pages?url=OLD
	api GET /v1/pages?url=OLD&at=SINCE
	api GET /v1/pages/diff?url=OLD
	api GET /v1/search?q=walrus
	api GET /v1/search?q=walrus&match=any
	api GET /v1/export?changed_since=SINCE
	api GET /v1/export?changed_since=SINCE&drop_duplicates=true
	api POST /v1/fetch {"url": "URL"}
	api POST /v1/batches/large/accept-losses
	api DELETE /v1/pages?site=site3NTH.example
	api POST /v2/scrape {"url": "URL", "formats": ["markdown", "changeTracking"]}
	api GET /v2/batch/scrape/SCRAPE
	api GET /v2/batch/scrape/SCRAPE?skip=99999999
	api GET /v2/batch/scrape/SCRAPE/errors
	mcp POST /v1/tools/read_page {"url": "URL", "max_age_s": 0}
	mcp POST /v1/tools/fetch_url {"url": "URL"}
	mcp POST /v1/tools/search_pages {"query": "walrus"}
	mcp POST /v1/tools/search_pages {"query": "wheel"}
	mcp POST /v1/tools/search_pages {}
	mcp POST /v1/tools/submit_batch {"urls": ["URL"]}
	ui GET /
	ui GET /batches
	ui GET /batch?name=large
	ui GET /batch?name=large&site=site5.example
	ui GET /patterns?name=SMALL
	ui GET /patterns?name=large
	ui GET /page?url=OLD
	ui GET /page?url=OLD&view=diff
	ui GET /search?q=walrus
	ui GET /metrics
	ui GET /healthz`

// oldPage has a year of refreshes behind it, and a private copy.
const oldPage = "https://site50.example/500"

// scaleTries makes each try of a deletion take other pages.
var scaleTries atomic.Int64

// newScaleSteps fetches a small batch, which is then all that has changed since SINCE. In a step, capitals stand for what varies.
func newScaleSteps(f *fleet, api apiServer) (steps []scaleStep) {
	since, small := f.now(), fmt.Sprint("small-", time.Now().UnixMilli())
	site := pageSite(f.t, func(w http.ResponseWriter, r *http.Request) {
		testweb.Serve("text/markdown", "# Walrus\n\nIt turns and naps at "+r.URL.Path+".\n")(w, r)
	})
	urls := pageURLs(site, small, 20)
	f.enqueue(small, urls)
	f.await("false", `SELECT fetchmill.has_search_work()`)
	names := strings.NewReplacer(
		"SINCE", since, "SMALL", small, "URL", urls[0], "HOST", siteName(site), "OLD", oldPage, "SCRAPE", f.largeScrape())
	expand := func(step string) string {
		return strings.ReplaceAll(names.Replace(step), "NTH", fmt.Sprint(10+scaleTries.Add(1)%90))
	}

	for line := range stepLines(scaleCommands) {
		steps = append(steps, scaleStep{name: line, do: func() {
			words, last, hasLast := strings.Cut(expand(line), " | ")
			args := strings.Fields(words)
			if hasLast {
				args = append(args, last)
			}
			f.do(args...)
		}})
	}

	_, mcp := serveMCP(f.t, f.Command, "--site-rpm", "0")
	ui := f.Start(f.t, "ui", "--listen", "127.0.0.1:0")
	ui.Await("The dashboard is at")
	origins := map[string]string{"api": api.origin, "mcp": mcp, "ui": regexp.MustCompile(`http://127[0-9.:]+`).FindString(ui.Stdout())}
	for line := range stepLines(scaleRequests) {
		steps = append(steps, scaleStep{name: line, do: func() {
			parts := strings.SplitN(expand(line), " ", 4)
			var body object
			if len(parts) == 4 {
				check(f.t, json.Unmarshal([]byte(parts[3]), &body))
			}
			if answer := (apiServer{f.t, origins[parts[0]]}).send(parts[1]+" "+parts[2], body); answer.status != http.StatusOK {
				f.t.Fatalf("%s: %+v", line, answer)
			}
		}})
	}
	steps = append(steps, goSteps(f, since)...)
	return append(steps, lossSteps(f, api)...)
}

func stepLines(text string) iter.Seq[string] {
	return strings.SplitSeq(strings.TrimSpace(text), "\n\t")
}

func goSteps(f *fleet, since string) []scaleStep {
	ctx, client := f.t.Context(), f.client()
	changed, err := time.Parse(time.RFC3339Nano, since)
	check(f.t, err)
	return []scaleStep{
		{name: "Go: Pages with ChangedSince", do: func() {
			for _, err := range client.Pages(ctx, fetchmill.PageFilter{ChangedSince: changed}) {
				check(f.t, err)
			}
		}},
		{name: "Go: Jobs of large with Site", do: func() {
			for _, err := range client.Jobs(ctx, "large", fetchmill.JobFilter{Site: "site5.example"}) {
				check(f.t, err)
			}
		}},
		{name: "Go: Page", do: func() {
			_, err := client.Page(ctx, oldPage)
			check(f.t, err)
		}},
		{name: "Go: Search", do: func() {
			_, err := client.Search(ctx, fetchmill.Query{Text: "walrus"})
			check(f.t, err)
		}},
	}
}

// lossSteps give each try a new batch, whose site has broken since its first run.
func lossSteps(f *fleet, api apiServer) []scaleStep {
	var batch string
	breakSite := func() {
		batch = fmt.Sprint("broken-", time.Now().UnixMilli())
		site := pageSite(f.t, markdownPage)
		f.enqueue(batch, pageURLs(site, batch, 20))
		site.Handle("/p/*", http.NotFound)
	}
	refresh := func() {
		if result := f.Run(f.t, "enqueue", "--batch", batch, "--refresh"); result.Code != 4 {
			f.t.Fatalf("the refresh of a broken site gave %+v", result)
		}
	}
	hold := func() {
		breakSite()
		refresh()
	}
	return []scaleStep{
		{"enqueue --refresh, which holds 20 losses", breakSite, refresh},
		{"enqueue --accept-losses", hold, func() { f.do("enqueue", "--batch", batch, "--accept-losses") }},
		{"api POST accept-losses", hold, func() { api.want(http.StatusOK, "POST /v1/batches/"+batch+"/accept-losses", nil) }},
	}
}

//go:build full

package e2e

import (
	"flag"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/testweb"
)

var scalePages = flag.Int("scale.pages", 100_000, "pages in the larger corpus of BenchmarkScale, on a tenth as many sites")

// fill copies the rows of a page that was really fetched, as the pages first to last of the batch "large".
func (f *fleet) fill(first, last int) {
	for _, table := range []struct{ name, columns string }{
		{"body", `'sha256', hash`},
		{"visit", `'id', id, 'version_id', id, 'url_key', key, 'url', url, 'final_url', url, 'body_sha256', hash`},
		{"version", `'id', id, 'visit_id', id, 'url_key', key, 'url', url, 'site', site`},
		{"page", `'version_id', id, 'visit_id', id, 'url_key', key`},
		{"search_entry", `'version_id', id, 'url_key', key, 'site', site`},
		{"job", `'id', id, 'visit_id', id, 'good_visit_id', id, 'key', key, 'url', url, 'site', site, 'lane_site', site, 'created_at', now() - interval '1 day'`},
	} {
		model := map[string]string{"body": "sha256 = v.body_sha256", "visit": "t.id = v.id", "job": "key = v.url_key"}[table.name]
		if model == "" {
			model = "t.url_key = v.url_key"
		}
		f.exec(fmt.Sprintf(`
			SET LOCAL session_replication_role = replica; SET LOCAL synchronous_commit = off; SET LOCAL jit = off;
			INSERT INTO fetchmill.%[1]s OVERRIDING SYSTEM VALUE
			SELECT copy.* FROM (SELECT t FROM fetchmill.%[1]s t, (SELECT * FROM fetchmill.visit WHERE id = 1) v WHERE %[2]s) model,
			     (SELECT -n AS id, sha256(int4send(n)) AS hash, url, site, fetchmill.url_key(url) AS key
			      FROM generate_series(%[4]d, %[5]d) n, concat('site', n / 10, '.example') site, concat('https://', site, '/', n) url) new,
			     jsonb_populate_record(model.t, jsonb_build_object(%[3]s)) copy`, table.name, model, table.columns, first, last))
	}
	f.exec(fmt.Sprintf(`
		INSERT INTO fetchmill.site (name, answered_at) SELECT concat('site', n, '.example'), now() FROM generate_series(%d / 10, %d / 10) n ON CONFLICT DO NOTHING;
		INSERT INTO fetchmill.tally SELECT id, now() - interval '1 day', 'page', 'done', '', 'markdown', 'new', %[2]d - %[1]d + 1 FROM fetchmill.batch WHERE name = 'large'`,
		first, last))
	f.exec(`VACUUM ANALYZE`)
}

// BenchmarkScale times what has a small answer, in a large corpus and in a tenth of it. Run it with -benchtime 1x -v.
func BenchmarkScale(b *testing.B) {
	f := runningFleet(b, 1)
	f.enqueue("large", pageURLs(pageSite(b, markdownPage), "model", 1))
	f.await("1", `SELECT count(*) FROM search('wheel')`)
	site := pageSite(b, testweb.Serve("text/markdown", "# Walrus\n\nIt naps.\n"))
	urls, host := pageURLs(site, "small", 20), siteName(site)
	f.enqueue("small", urls)
	since, page := f.now(), url.QueryEscape(urls[0])

	api := serveAPI(f, "--site-rpm", "0")
	_, mcp := serveMCP(b, f.Command, "--site-rpm", "0")
	ui := f.Start(b, "ui", "--listen", "127.0.0.1:0")
	ui.Await("The dashboard is at")
	dashboard := regexp.MustCompile(`http://127[0-9.:]+`).FindString(ui.Stdout())

	type step struct {
		name string
		do   func()
	}
	var steps []step
	for _, args := range [][]string{
		{"--version"}, {"status"}, {"status", "large"}, {"doctor"}, {"budget"}, {"get", urls[0]}, {"get", urls[0], "--diff"}, {"search", "walrus"},
		{"export", "--changed-since", since}, {"export", "--batch", "large", "--changed-since", since}, {"export", "--site", host}, {"export", "--batch", "small"},
		{"sql", "SELECT title FROM pages WHERE url = '" + urls[0] + "'"}, {"sql", "SELECT * FROM batches"},
		{"enqueue", "--batch", "small", "--refresh"}, {"enqueue", "--batch", "large", urls[1]},
		{"pause", "large"}, {"resume", "large"}, {"retry", "large"}, {"cancel", "small"}, {"resume", "small"},
		{"reextract", urls[0]}, {"reextract", "--site", host}, {"reextract", "--batch", "small"},
		{"prune", "small", "--dry-run"}, {"delete", "https://site1.example/11"}, {"delete", "--site", "site2.example"},
	} {
		steps = append(steps, step{fmt.Sprintf("%.20s", args), func() { f.do(args...) }})
	}
	for origin, routes := range map[string][]string{
		api.origin: {
			"/v1/batches", "/v1/batches/large", "/v1/batches/large/jobs", "/v1/batches/large/jobs?state=failed", "/v1/batches/large/jobs?site=site3.example",
			"/v1/pages", "/v1/pages?batch=large", "/v1/pages?site=" + host, "/v1/pages?url=" + page, "/v1/search?q=walrus",
		},
		dashboard: {"/", "/batch?name=large", "/page?url=" + page, "/search?q=walrus", "/metrics", "/healthz"},
	} {
		for _, route := range routes {
			steps = append(steps, step{fmt.Sprintf("GET %.45s", route), func() {
				if answer := (apiServer{b, origin}).send("GET "+route, nil); answer.status != http.StatusOK {
					b.Fatalf("%s: %+v", route, answer)
				}
			}})
		}
	}
	for _, call := range []struct {
		tool      string
		arguments object
	}{{"read_page", object{"url": urls[0], "max_age_s": 0}}, {"fetch_url", object{"url": urls[0]}}, {"search_pages", object{"query": "walrus"}}, {"search_pages", object{}}} {
		steps = append(steps, step{fmt.Sprintf("%s %.20s", call.tool, jsonOf(call.arguments)), func() {
			apiServer{b, mcp}.want(http.StatusOK, "POST /v1/tools/"+call.tool, call.arguments)
		}})
	}

	quickest := func() (times []time.Duration) {
		for _, step := range steps {
			var tries latencies
			for range 3 {
				tries.time(step.do)
			}
			times = append(times, slices.Min(tries).Round(time.Millisecond))
		}
		return times
	}
	f.fill(1, *scalePages/10)
	tenth := quickest()
	f.fill(*scalePages/10+1, *scalePages)
	for i, whole := range quickest() {
		b.Logf("%-70s %8v %8v", steps[i].name, tenth[i], whole)
	}
}

package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

func (s mcpStack) testReadPage(t *testing.T) {
	manual := "# Manual\n"
	for i := range 30 {
		manual += fmt.Sprintf("\n## Part %d\n\n%s\n\n### Care\n\nGrease bearing%d weekly.\n", i, strings.Repeat("The “wheel” <turns> 水車. ", 80), i)
	}
	site := testweb.NewSite(t)
	url := site.Handle("/", testweb.Sequence(testweb.Serve("text/markdown", manual), testweb.Serve("text/markdown", "# Second edition\n\nShorter.")))
	first := s.own(t, "read_page", object{"url": url}).want(t, object{"final_url": url, "title": "Manual", "tier": "markdown", "sha256": hexHash(manual)})
	s.own(t, "read_page", object{"url": url}).want(t, first)
	s.own(t, "read_page", object{"url": url, "max_age_s": 0}).want(t, object{"title": "Second edition", "next_offset": omitted})
	read := func(arguments object) object {
		arguments["url"], arguments["version"] = url, first["version"]
		return s.own(t, "read_page", arguments)
	}

	joined := first.text("markdown")
	for part := first; part["next_offset"] != nil; joined += part.text("markdown") {
		part = read(object{"offset": part["next_offset"]})
	}
	if strings.TrimSpace(joined) != strings.TrimSpace(manual) || hexHash(joined) != first["markdown_sha256"] {
		t.Errorf("the parts join to %d bytes that are not the first edition's %d", len(joined), len(manual))
	}
	if headings := read(object{"outline": true}).want(t, object{"markdown": omitted}).list("outline"); len(headings) != 61 {
		t.Errorf("the outline has %d headings", len(headings))
	}
	if got := read(object{"section": "part 7 > care"}).text("markdown"); strings.TrimSpace(got) != "### Care\n\nGrease bearing7 weekly." {
		t.Errorf("the section is %q", got)
	}
	wantParts(t, jsonOf(read(object{"find": "grease bearing21"}).list("passages")[0]), "Grease bearing21 weekly", "Part 21")
	read(object{"section": "Turbines"}).want(t, object{"error": "not_found"})
	read(object{"offset": 1_000_000}).want(t, object{"error": "invalid_argument"})
	s.own(t, "read_page", object{"url": site.URL("/other"), "version": first["version"]}).want(t, object{"error": "not_found"})
	s.own(t, "read_page", object{"url": site.URL("/other")}).want(t, object{"error": "upstream_status", "status": 404})
	if hits := site.Hits("/"); hits != 2 {
		t.Errorf("%d requests, want one for each edition", hits)
	}

	target := site.Handle("/target", testweb.Text("Moved here."))
	moved := s.own(t, "read_page", object{"url": site.Handle("/moved", testweb.Redirect(301, target))})
	s.own(t, "read_page", object{"url": target, "version": moved["version"], "offset": 6}).want(t, object{"markdown": "here."})
}

// runBatch submits a batch, and returns its status at its end.
func (c *mcpClient) runBatch(t *testing.T, arguments object) (status object) {
	t.Helper()
	batch := c.own(t, "submit_batch", arguments).want(t, object{"error": omitted})["batch"]
	testenv.Eventually(t, "the end of a batch", func() bool {
		status = c.own(t, "batch_status", object{"batch": batch, "wait_s": 30})
		return status["state"] != "running"
	})
	return status
}

func (s mcpStack) testBatch(t *testing.T) {
	site := testweb.NewSite(t)
	quern := site.Handle("/quern", testweb.HTML(testweb.Article("Quernstones")))
	status := s.runBatch(t, object{"urls": []any{quern, quern, site.URL("/missing"), "no such URL"}})
	status.want(t, object{"state": "finished", "total": 3, "done": 1, "errors": object{"upstream_status": 1, "blocked_url": 1}})
	version := status.list("pages")[0].want(t, object{"url": quern, "title": "Quernstones"})["version"]

	// The handle outlives its server.
	server := startMCP(t, s.fetchmill, "--site-rpm", "1")
	for _, narrowed := range []object{{}, {"batch": status["batch"]}, {"site": site.Addr().Addr()}} {
		narrowed["query"] = "quernstones"
		matches := server.own(t, "search_pages", narrowed).list("matches")
		if len(matches) != 1 {
			t.Fatalf("%v found %v", narrowed, matches)
		}
		wantParts(t, matches[0].want(t, object{"url": quern, "version": version}).text("snippet"), "Quernstones")
	}
	server.own(t, "search_pages", object{"query": "quernstones", "site": "example.org"}).want(t, object{"matches": []object{}})

	slow := testweb.NewSite(t)
	batch := server.own(t, "submit_batch", object{"urls": articles(slow, 4)}).want(t, object{"total": 4})["batch"]
	check(t, server.leave())
	s.awaitJobs(t, slow, "done queued queued queued")
	s.own(t, "cancel_batch", object{"batch": batch}).want(t, object{"state": "cancelled"})
	s.own(t, "batch_status", object{"batch": batch}).want(t, object{"done": 1, "cancelled": 3})

	for _, arguments := range []object{
		{}, {"urls": slices.Repeat([]jobs.URL{quern}, 1001)}, {"urls": quern, "max_pages": 1001},
		{"urls": quern, "include": "/a"}, {"urls": quern, "crawl": true, "scope": "world"},
	} {
		s.own(t, "submit_batch", arguments).want(t, object{"error": "invalid_argument"})
	}
}

func (s mcpStack) testCrawl(t *testing.T) {
	site := testweb.NewSite(t)
	start := site.Handle("/docs/*", func(w http.ResponseWriter, r *http.Request) {
		name := strings.TrimPrefix(r.URL.Path, "/docs/")
		testweb.HTML(testweb.Article("Page "+name, name+"a", name+"b", "/shop"))(w, r)
	})
	s.runBatch(t, object{"urls": []any{start}, "crawl": true}).want(t, object{"done": 50, "total": 50})
	s.runBatch(t, object{"urls": []any{start}, "crawl": true, "max_pages": 5}).want(t, object{"done": 5, "total": 5})
	s.runBatch(t, object{"urls": []any{start}, "crawl": false, "max_pages": 5}).want(t, object{"done": 1, "total": 1})
	s.runBatch(t, object{"urls": []any{start}, "depth": 2, "exclude": []string{"/docs/b*"}}).want(t, object{"done": 4, "total": 4})
	sitemap := site.Handle("/sitemap.xml", testweb.Serve("application/xml",
		fmt.Sprintf("<urlset><url><loc>%sx</loc></url><url><loc>%[1]sy</loc></url><url><loc>%[1]sz</loc></url></urlset>", start)))
	s.runBatch(t, object{"sitemap": sitemap, "max_pages": 2}).want(t, object{"state": "finished", "failed": 0})
	if listed := site.Hits("/docs/x") + site.Hits("/docs/y") + site.Hits("/docs/z"); listed != 2 || site.Hits("/shop") > 0 {
		t.Errorf("%d requests for the sitemap's pages, and %d outside the scope", listed, site.Hits("/shop"))
	}
}

func (s mcpStack) testPrivatePagesStayPrivate(t *testing.T) {
	site := testweb.NewSite(t)
	url := site.Handle("/", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Key") == "" {
			testweb.Status(401)(w, r)
		} else {
			testweb.HTML(testweb.Article("Payroll"))(w, r)
		}
	})
	s.fetchmill.Output(t, "enqueue", "--batch", "private", "--contact", "mill@example.org", "--header", "X-Key: 1", string(url))
	s.fetchmill.Output(t, "enqueue", "--batch", "public", articles(site, 1)[0])
	version := s.row(t, "SELECT id FROM fetchmill.version WHERE title = 'Payroll'")["id"]

	s.own(t, "search_pages", object{"query": "payroll"}).want(t, object{"matches": []object{}})
	s.own(t, "read_page", object{"url": url, "version": version}).want(t, object{"error": "not_found"})
	for _, arguments := range []object{{"url": url}, {"url": url, "offset": 1}, {"url": url, "max_age_s": 9999}} {
		s.own(t, "read_page", arguments).want(t, object{"status": 401})
		s.fetch(t, arguments).want(t, object{"status": 401})
		wantParts(t, s.markdown(t, arguments), "ERROR: ", "401")
	}
	s.runBatch(t, object{"urls": []any{url}}).list("pages")[0].want(t, object{"state": "failed", "title": omitted, "version": omitted})

	calls := s.row(t, "SELECT batch FROM jobs WHERE url = $1 ORDER BY id OFFSET 1 LIMIT 1", url)
	for _, batch := range []string{"private", "public", calls.text("batch"), "none"} {
		for _, tool := range []string{"batch_status", "cancel_batch", "search_pages"} {
			want := object{"error": "not_found"}
			if batch == "public" && tool == "search_pages" {
				want = object{"error": omitted}
			}
			s.own(t, tool, object{"batch": batch, "query": "mill"}).want(t, want)
		}
	}
}

func TestMCPNeverGetsTheWorkersProfile(t *testing.T) {
	t.Parallel()
	fetchmill := mcpCluster(t, testenv.Database(t), testenv.NATS(t), 0)
	fetchmill.Start(t, "worker", "--browser-profile", testenv.Dir(t)).Await("the worker is up")
	server, urls := startMCP(t, fetchmill), articles(testweb.NewSite(t), 2)
	server.own(t, "read_page", object{"url": urls[0]})
	server.runBatch(t, object{"urls": urls[1:]})
	wantRows(t, fetchmill, "SELECT tier FROM pages", `{"tier":"http"}`, `{"tier":"http"}`)
}

package e2e

import (
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/local/pgserver"
	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

var newFixture = flag.String("stored.new", "", "store a corpus with today's code, as the fixture of this `name`")

const fixtures = "testdata/stored"

// storedViews name their columns, so that a later view may have more.
var storedViews = []string{
	`SELECT url, final_url, site, status, tier, content_type, title, author, published_at, lang, markdown, sha256, markdown_sha256,
	        bytes, body_complete, partial, headers, redirects, signals, fetched_at, changed_at FROM pages ORDER BY url COLLATE "C"`,
	`SELECT url, title, markdown, sha256, markdown_sha256, fetched_at FROM versions ORDER BY fetched_at, url COLLATE "C"`,
	`SELECT batch, url, final_url, fetched_at, status, error, change, sha256, markdown_sha256, headers, redirects FROM fetches ORDER BY fetched_at, url COLLATE "C"`,
	`SELECT id, batch, url, input, site, state, status, sha256, error, detail, attempts, change, depth, meta, created_at, finished_at FROM jobs ORDER BY id`,
	`SELECT name, state, total, queued, running, done, failed, cancelled FROM batches ORDER BY name`,
	`SELECT from_url, to_url, text FROM links ORDER BY from_url COLLATE "C", to_url COLLATE "C"`,
}

func readViews(t *testing.T, fetchmill testenv.Command) (rows []string) {
	t.Helper()
	for _, query := range storedViews {
		rows = append(rows, sqlRows(t, fetchmill, query)...)
	}
	return rows
}

// Each fixture is a dump of what a released format stored, beside what its views showed. None is ever edited.
func TestStoredDataOpensWhole(t *testing.T) {
	t.Parallel()
	if *newFixture != "" {
		writeFixture(t, filepath.Join(fixtures, *newFixture))
	}
	dumps, _ := filepath.Glob(fixtures + "/*.sql")
	if len(dumps) == 0 {
		t.Fatal("there is no fixture")
	}
	for _, path := range dumps {
		t.Run(filepath.Base(path), func(t *testing.T) { openFixture(t, strings.TrimSuffix(path, ".sql")) })
	}
}

func openFixture(t *testing.T, path string) {
	dump, err := os.ReadFile(path + ".sql")
	check(t, err)
	shown, err := os.ReadFile(path + ".jsonl")
	check(t, err)
	database := testenv.EmptyDatabase(t)
	conn, err := pgx.Connect(t.Context(), database)
	check(t, err)
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), string(dump))
	check(t, err)
	fetchmill := testenv.Cluster(database, testenv.NATS(t))
	fetchmill.Start(t, "worker").Await("the worker is up")

	rows := readViews(t, fetchmill)
	if want := strings.Split(strings.TrimSpace(string(shown)), "\n"); !slices.Equal(rows, want) {
		t.Fatalf("the views show\n%s\nand once showed\n%s", strings.Join(rows, "\n"), shown)
	}
	for _, row := range sqlRows(t, fetchmill, `SELECT url, sha256 FROM pages`) {
		var page struct{ URL, SHA256 string }
		check(t, json.Unmarshal([]byte(row), &page))
		if raw := fetchmill.Output(t, "get", "--raw", page.URL); fmt.Sprintf("%x", sha256.Sum256([]byte(raw))) != page.SHA256 {
			t.Errorf("the bytes of %s do not have their hash", page.URL)
		}
	}
	for _, row := range sqlRows(t, fetchmill, `SELECT url FROM fetchmill.visit WHERE screenshot_sha256 IS NOT NULL`) {
		var visit struct{ URL string }
		check(t, json.Unmarshal([]byte(row), &visit))
		wantParts(t, fetchmill.Output(t, "get", "--screenshot", visit.URL), pngSignature)
	}
	wantFeedToGoOn(t, fetchmill)
	testenv.Eventually(t, "a match", func() bool { return len(sqlRows(t, fetchmill, `SELECT url FROM search('revised')`)) == 1 })
	if status := fetchmill.Output(t, "status", "site", "--json"); !strings.Contains(status, `"private":false`) {
		t.Errorf("a batch with no headers has become private: %s", status)
	}
	if rules := fetchmill.Output(t, "budget"); !strings.Contains(rules, "example.org") {
		t.Errorf("a site's rule is lost: %s", rules)
	}
	// The sites are long gone, and this worker's guard keeps it from calling them.
	fetchmill.Output(t, "enqueue", "--batch", "paused", "--site-daily", "0")
	wantRows(t, fetchmill, `SELECT state, total, done + failed AS ended FROM batches WHERE name = 'paused'`, `{"state":"finished","total":3,"ended":3}`)
}

// wantFeedToGoOn follows on from an export that was made just before the fixture's refresh.
func wantFeedToGoOn(t *testing.T, fetchmill testenv.Command) {
	var first struct{ End string }
	row := sqlRows(t, fetchmill, `
		SELECT to_char(min(fetched_at) - interval '1 ms', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"') AS end
		FROM fetches WHERE batch = 'site' AND change <> 'new'`)[0]
	check(t, json.Unmarshal([]byte(row), &first))
	var steps []string
	for _, record := range decodeLines[exported](t, fetchmill.Output(t, "export", "--batch", "site", "--changed-since", first.End)) {
		steps = append(steps, record.Op+" "+filepath.Base(record.URL))
	}
	for _, want := range []string{"delete changes", "delete goes", "upsert changes"} {
		if !slices.Contains(steps, want) {
			t.Errorf("the feed has %q, and no %s", steps, want)
		}
	}
	if slices.Contains(steps, "upsert stays") || slices.Contains(steps, "upsert goes") {
		t.Errorf("the feed has %q", steps)
	}
}

// writeFixture stores each tier, packing and change, a redirect, a failure, meta, a site's rule, a paused batch,
// a document, a header, a field, a schedule, a block, and what storeSessions does.
func writeFixture(t *testing.T, path string) {
	p := runningFleet(t, 1)
	site := testweb.NewSite(t)
	article := func(title string) http.HandlerFunc { return testweb.HTML(testweb.Article(title)) }
	notModified := testweb.Status(http.StatusNotModified)
	site.Handle("/changes", testweb.Sequence(article("First draft"), article("Revised 磨坊")))
	site.Handle("/goes", testweb.Sequence(article("Soon gone"), testweb.Status(http.StatusGone)))
	site.Handle("/stays", testweb.Sequence(testweb.WithHeader("ETag", `"1"`, article("The same")), notModified))
	site.Handle("/moved", testweb.Redirect(http.StatusMovedPermanently, "/guide.md"))
	site.Handle("/guide.md", testweb.Serve("text/markdown", "# Guide\n\nOpen the sluice.\n"))
	site.Handle("/packed", testweb.WithHeader("Content-Encoding", "gzip", testweb.HTML(testweb.Compress("gzip", testweb.Article("Packed")))))
	site.Handle("/app", testweb.HTML(`<title>App</title><div id="root"></div><script src="/app.js"></script>`))
	site.Handle("/app.js", testweb.Serve("text/javascript", "root.innerHTML = `"+testweb.Article("Rendered")+"`"))
	start := site.Handle("/", testweb.HTML(testweb.Article("Home", "/changes", "/goes", "/stays", "/moved", "/packed", "/app", "/missing")))
	list := filepath.Join(testenv.Dir(t), "list.csv")
	check(t, os.WriteFile(list, []byte("url,owner\n"+start+",the mill\n"), 0o600))

	p.Output(t, "enqueue", "--batch", "site", "--site-rpm", "0", "--crawl", list)
	p.Output(t, "enqueue", "--batch", "site", "--refresh")
	report, erased := site.Handle("/report", testweb.Serve("application/pdf", testweb.PDF("Report", "The harvest was good."))), site.Handle("/erased", article("Erased"))
	p.Output(t, "enqueue", "--batch", "private", "--site-rpm", "0", "--header", "X-Key: oats", "--field", "name=h1", "--every", "3650d",
		string(report), string(erased), string(site.Handle("/signed-in", article("Signed in"))))
	p.Output(t, "delete", "--block", string(erased))
	storeSessions(t, p.Command, site)
	p.Output(t, "budget", "set", "example.org", "--site-rpm", "7")
	p.Output(t, append([]string{"enqueue", "--batch", "paused", "--site-rpm", "0", "--site-daily", "1", "--no-wait"}, articles(testweb.NewSite(t), 3)...)...)
	testenv.Eventually(t, "the day's one fetch", func() bool { return len(sqlRows(t, p.Command, `SELECT url FROM search('article')`)) == 1 })
	p.Output(t, "pause", "paused")

	binaries, err := pgserver.Find(testenv.Dir(t))
	check(t, err)
	dump := testenv.Command{Program: filepath.Join(binaries.Dir, "pg_dump")}.Output(t,
		"--inserts", "--no-owner", "--no-comments", "--exclude-table-data", "fetchmill.worker", p.servers.DatabaseURL)
	dump = regexp.MustCompile(`(?m)^(--( Name: .*| Data for .*| Dumped .*)?|\\(un)?restrict .*)\n+`).ReplaceAllString(dump, "")
	dump = strings.ReplaceAll(dump, list, filepath.Base(list))
	check(t, os.MkdirAll(fixtures, 0o755))
	check(t, os.WriteFile(path+".sql", []byte(dump), 0o600))
	check(t, os.WriteFile(path+".jsonl", []byte(strings.Join(readViews(t, p.Command), "\n")+"\n"), 0o600))
}

// storeSessions adds a crawl with cookies, a private copy behind a public page, and a page with steps and a screenshot.
func storeSessions(t *testing.T, fetchmill testenv.Command, site *testweb.Site) {
	members := newWiki(t, signOutLink, testweb.HTML(signInForm))
	fetchmill.Output(t, "enqueue", "--batch", "members", "--site-rpm", "0", "--crawl", "--cookies", members.signIn(), members.start()[0])

	both := string(site.Handle("/both", testweb.Sequence(testweb.HTML(testweb.Article("For all")), testweb.HTML(testweb.Article("For one")))))
	fetchmill.Output(t, "enqueue", "--batch", "public", "--site-rpm", "0", both)
	fetchmill.Output(t, "enqueue", "--batch", "behind", "--site-rpm", "0", "--header", "X-Key: rye", both)

	prices := site.Handle("/prices", testweb.HTML(`<p id=price>Ask us.</p><b onclick="price.textContent = 'Four shillings.'">Ask</b>`))
	steps := filepath.Join(t.TempDir(), "steps.json")
	check(t, os.WriteFile(steps, []byte(`[{"type": "click", "selector": "b"}]`), 0o600))
	fetchmill.Output(t, "enqueue", "--batch", "steps", "--site-rpm", "0", "--steps", steps, "--screenshot", "viewport", string(prices))
}

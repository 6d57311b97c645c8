package e2e

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nats-io/nats.go"

	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

func TestClusterStoresARowFromEachTier(t *testing.T) {
	t.Parallel()
	fetchmill := runningFleet(t, 2).Command
	// The demo site opens the guard with --allow-host, which in cluster mode is not a command's to do.
	fetchmill.Program, fetchmill.Env = testenv.Binary(t), append(fetchmill.Env, "FETCHMILL_SITE_RPM=0")
	wantDemoRows(t, fetchmill)
	var status struct{ Workers []struct{ PID int } }
	check(t, json.Unmarshal([]byte(fetchmill.Output(t, "status", "--json")), &status))
	if len(status.Workers) != 2 {
		t.Errorf("status lists the workers %v, want two", status.Workers)
	}
}

func TestAPageKeepsItsProvenance(t *testing.T) {
	t.Parallel()
	// With no browser to be had, a static page shows that it needs none.
	fetchmill := runningFleet(t, 1, "--browser-path", filepath.Join(testenv.Dir(t), "missing")).Command
	site, page := testweb.NewSite(t), testweb.Article("Moved", "/next")
	target := site.Handle("/new", testweb.WithHeader("Set-Cookie", "secret=1", testweb.WithHeader("X-Mill", "water", testweb.HTML(page))))
	old := site.Handle("/old", testweb.Redirect(http.StatusMovedPermanently, "/new"))
	typed := strings.Replace(string(old), "http", "HTTP", 1) + "#part"
	fetchmill.Output(t, "enqueue", "--batch", "one", typed)

	hash := sha256.Sum256([]byte(page))
	wantRows(t, fetchmill, `
		SELECT url, final_url, status, tier, sha256, bytes, headers->>'x-mill' AS mill, headers ? 'set-cookie' AS cookie, redirects->0 AS hop,
		       markdown_sha256 = encode(sha256(convert_to(markdown, 'UTF8')), 'hex') AS hashed FROM pages`,
		fmt.Sprintf(`{"url":%q,"final_url":%q,"status":200,"tier":"http","sha256":"%x","bytes":%d,"mill":"water","cookie":false,"hop":{"url":%[1]q,"status":301,"location":"/new"},"hashed":true}`,
			old, target, hash, len(page)))
	wantRows(t, fetchmill, `SELECT input, state, attempts, change, (SELECT count(*) FROM versions) AS versions, (SELECT count(*) FROM fetches) AS fetches FROM jobs`,
		fmt.Sprintf(`{"input":%q,"state":"done","attempts":1,"change":"new","versions":1,"fetches":1}`, typed))
	wantRows(t, fetchmill, `SELECT to_url, text FROM links`, fmt.Sprintf(`{"to_url":%q,"text":"/next"}`, site.URL("/next")))
	if raw := fetchmill.Output(t, "get", "--raw", typed); raw != page {
		t.Errorf("the stored bytes are %q", raw)
	}

	fetchmill.Output(t, "enqueue", "--batch", "reuse", string(old))
	if site.Hits("/new") != 1 {
		t.Errorf("%d requests within --max-age, want 1", site.Hits("/new"))
	}
	fetchmill.Output(t, "enqueue", "--batch", "anew", "--max-age", "0", "--site-rpm", "0", string(old))
	wantRows(t, fetchmill, `SELECT (SELECT count(*) FROM versions) AS versions, count(*) FILTER (WHERE NOT reused) AS asked FROM fetches`, `{"versions":1,"asked":2}`)
}

func TestViewsHaveTheirColumnsAndComments(t *testing.T) {
	t.Parallel()
	fetchmill := runningFleet(t, 1).Command
	const page = "url final_url site status tier content_type title author published_at lang markdown sha256 markdown_sha256 " +
		"bytes body_complete partial headers redirects signals fetched_at changed_at"
	for view, columns := range map[string]string{
		"pages": page, "versions": page, "links": "from_url to_url text",
		"fetches": "batch url final_url fetched_at status error change sha256 markdown_sha256 headers redirects",
		"jobs":    "id batch url input site state status sha256 error detail attempts change depth meta created_at finished_at",
		"batches": "name state total queued running done failed cancelled",
	} {
		wantRows(t, fetchmill, "SELECT "+strings.ReplaceAll(columns, " ", ", ")+" FROM "+view+" LIMIT 0")
	}
	wantRows(t, fetchmill, `
		SELECT table_name, column_name FROM information_schema.columns
		WHERE table_schema = 'public' AND col_description(format('%I.%I', table_schema, table_name)::regclass, ordinal_position) IS NULL`)
}

func TestAnyNATSClientCanSubmit(t *testing.T) {
	t.Parallel()
	p := runningFleet(t, 1, "--max-age", "0", "--site-rpm", "0")
	site := testweb.NewSite(t)
	urls := articles(site, 3)
	conn, err := nats.Connect(p.servers.NATS.URL)
	check(t, err)
	defer conn.Close()
	publishAll := func(ended int, messages ...string) {
		for _, message := range messages {
			check(t, conn.Publish("fetchmill.urls", []byte(message)))
		}
		testenv.Eventually(t, "the jobs' ends", func() bool {
			return sqlRows(t, p.Command, `SELECT sum(run) AS n FROM jobs WHERE state IN ('done', 'failed')`)[0] == fmt.Sprintf(`{"n":%d}`, ended)
		})
	}
	publishAll(7, `{"url": 5}`, "\x00\xff", "", urls[0]+"\n", `{"batch": "mine"}`,
		fmt.Sprintf(`{"url": %q, "batch": "mine", "meta": {"id": 7}}`, urls[1]),
		fmt.Sprintf(`{"url": %q, "batch": "mine", "meta": "\u0000"}`, urls[2]))
	wantRows(t, p.Command, `SELECT batch, state, detail->>'rule' AS rule, count(*), max(meta->>'id') AS id FROM jobs GROUP BY 1, 2, 3 ORDER BY 1, 2`,
		`{"batch":"default","state":"done","rule":null,"count":1,"id":null}`,
		`{"batch":"default","state":"failed","rule":"invalid_url","count":3,"id":null}`,
		`{"batch":"mine","state":"done","rule":null,"count":2,"id":"7"}`,
		`{"batch":"mine","state":"failed","rule":"invalid_url","count":1,"id":null}`)

	publishAll(8, urls[1], fmt.Sprintf(`{"url": %q, "batch": "mine"}`, urls[1]))
	publishAll(9, urls[0])
	if site.Hits("/0") != 2 || site.Hits("/1") != 2 {
		t.Errorf("a finished URL must run again in the default batch alone: %d and %d requests", site.Hits("/0"), site.Hits("/1"))
	}
}

func TestOnlyAWorkerOpensTheGuardInACluster(t *testing.T) {
	t.Parallel()
	fetchmill := testenv.Cluster(testenv.EmptyDatabase(t), testenv.NATS(t))
	fetchmill.Start(t, "worker", "--allow-ports", "any")
	site := testweb.NewSite(t)
	result := fetchmill.Run(t, enqueueArgs("--allow-host", site.Addr().String(), articles(site, 1)[0])...)
	wantRows(t, fetchmill, `SELECT error, detail->>'rule' AS rule, detail->>'message' LIKE '%--allow-private%' AS advice FROM jobs`,
		`{"error":"blocked_url","rule":"private_address","advice":true}`)
	if len(site.Requests()) > 0 || !strings.Contains(result.Stderr, "give it to the workers") {
		t.Errorf("%d requests, and the note %q", len(site.Requests()), result.Stderr)
	}
}

func TestHeaderValuesStayOutOfSight(t *testing.T) {
	t.Parallel()
	const secret = "s3cret-value"
	fetchmill := runningFleet(t, 1).Command
	site, other := testweb.NewSite(t), testweb.NewSite(t)
	own := articles(site, 1)[0]
	away := site.Handle("/away", testweb.Redirect(http.StatusFound, articles(other, 1)[0]))
	result := fetchmill.Run(t, "enqueue", "--site-rpm", "0", "--header", "X-Key: "+secret, own, string(away))
	if site.RequestsFor("/0")[0].Header.Get("X-Key") != secret {
		t.Error("the start URL's origin did not get the header")
	}
	for _, request := range other.Requests() {
		if request.Header.Get("X-Key") != "" {
			t.Errorf("another origin got the header for %s", request.Target)
		}
	}
	seen := result.Stdout + result.Stderr + fetchmill.Output(t, "status", "--json")
	for _, view := range []string{"pages", "versions", "fetches", "jobs", "batches"} {
		seen += fetchmill.Output(t, "sql", "--json", "SELECT * FROM "+view)
	}
	if strings.Contains(seen, secret) {
		t.Errorf("the value shows in %s", seen)
	}
	fetchmill.Output(t, "enqueue", "--site-rpm", "0", own)
	if site.Hits("/0") != 2 {
		t.Error("what was fetched with a header has been reused")
	}
}

package e2e

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/fetchmill/fetchmill/internal/local"
	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

// mcpSettings open the guard to the test sites alone, for whichever process needs that.
var mcpSettings = []string{"FETCHMILL_ALLOW_PRIVATE=127.0.0.0/16", "FETCHMILL_ALLOW_PORTS=any", "FETCHMILL_SITE_RPM=0", "DISPLAY=", "WAYLAND_DISPLAY="}

var mcpContact = []string{"--contact", "mill@example.org"}

// mcpStack is servers and workers, with one MCP server on them.
type mcpStack struct {
	*mcpClient
	fetchmill testenv.Command
	db        *pgxpool.Pool
}

func newMCPStack(t testing.TB, server *mcpClient, fetchmill testenv.Command, databaseURL string) mcpStack {
	db, err := pgxpool.New(t.Context(), databaseURL)
	check(t, err)
	t.Cleanup(db.Close)
	return mcpStack{server, fetchmill, db}
}

// row returns the first row of a statement.
func (s mcpStack) row(t testing.TB, query string, args ...any) (row object) {
	t.Helper()
	check(t, s.db.QueryRow(t.Context(), "WITH r AS ("+query+") SELECT to_json(r) FROM r", args...).Scan(&row))
	return row
}

func mcpLocal(t testing.TB) (fetchmill testenv.Command, dir string) {
	dir = testenv.Dir(t)
	t.Cleanup(func() { stopService(t, dir) })
	return testenv.Command{Env: append([]string{"FETCHMILL_DATA_DIR=" + dir}, mcpSettings...)}, dir
}

func stopService(t testing.TB, dir string) {
	_, err := local.Stop(context.Background(), dir)
	check(t, err)
}

func mcpCluster(t testing.TB, databaseURL, natsURL string, workers int) testenv.Command {
	fetchmill := testenv.Cluster(databaseURL, natsURL)
	fetchmill.Env = append(fetchmill.Env, mcpSettings...)
	for range workers {
		fetchmill.Start(t, "worker").Await("the worker is up")
	}
	return fetchmill
}

// localMCPStack leaves it to the first call to wait for the service.
func localMCPStack(t testing.TB) mcpStack {
	fetchmill, dir := mcpLocal(t)
	server := startMCP(t, fetchmill, mcpContact...)
	server.own(t, "search_pages", object{"query": "mill"}).want(t, object{"matches": []object{}})
	session, err := local.Attach(t.Context(), dir, nil)
	check(t, err)
	defer session.Close()
	return newMCPStack(t, server, fetchmill, session.DatabaseURL)
}

func clusterMCPStack(t testing.TB) mcpStack {
	databaseURL := testenv.Database(t)
	fetchmill := mcpCluster(t, databaseURL, testenv.NATS(t), 2)
	return newMCPStack(t, startMCP(t, fetchmill, mcpContact...), fetchmill, databaseURL)
}

func TestMCP(t *testing.T) {
	t.Parallel()
	for mode, start := range map[string]func(testing.TB) mcpStack{"local": localMCPStack, "cluster": clusterMCPStack} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			s := start(t)
			for name, scenario := range map[string]func(*testing.T){
				"markdown": s.testMarkdown, "markdown errors": s.testMarkdownErrors, "browser": s.testBrowser,
				"fields": s.testFields, "curl": s.testHashEqualsCurls, "formats": s.testFormats, "paging": s.testPaging, "cap": s.testPastTheCap,
				"reuse": s.testReuse, "refusals": s.testRefusals, "403": s.testRetryAfter403, "budgets": s.testBudgets,
				"read_page": s.testReadPage, "batch": s.testBatch, "crawl": s.testCrawl, "private": s.testPrivatePagesStayPrivate,
				"fifty": s.testFiftyAtOnce, "one request": s.testOneRequestForOneURL, "cancel": s.testCancel,
				"client goes": s.testClientGoes, "long call": s.testLongCall, "http": s.testHTTP,
			} {
				t.Run(name, func(t *testing.T) {
					t.Parallel()
					scenario(t)
				})
			}
		})
	}
}

func awaitHits(t testing.TB, site *testweb.Site, target string, hits int) {
	t.Helper()
	testenv.Eventually(t, "a request for "+target, func() bool { return site.Hits(target) >= hits })
}

// awaitJobs waits until a site's jobs are in these states, in the order of their admission.
func (s mcpStack) awaitJobs(t testing.TB, site *testweb.Site, states string) {
	t.Helper()
	const query = "SELECT string_agg(state, ' ' ORDER BY id) AS states FROM jobs WHERE site = $1"
	testenv.Eventually(t, "jobs that are "+states, func() bool {
		return s.row(t, query, site.Addr().Addr().String())["states"] == states
	})
}

func (s mcpStack) testFiftyAtOnce(t *testing.T) {
	// No origin answers before all have been asked.
	release := make(chan struct{})
	sites, calls := make([]*testweb.Site, 50), make([]int, 50)
	for i := range sites {
		sites[i] = testweb.NewSite(t)
		page := testweb.HTML(testweb.Article(fmt.Sprint("Mill ", i, " of fifty")))
		calls[i] = s.begin("fetch_url_as_markdown", object{"url": sites[i].Handle("/", testweb.Hold(release, page))})
	}
	for _, site := range sites {
		awaitHits(t, site, "/", 1)
	}
	close(release)
	for i, call := range calls {
		wantParts(t, s.plain(t, call), fmt.Sprint("Mill ", i, " of fifty"))
	}
}

func (s mcpStack) testOneRequestForOneURL(t *testing.T) {
	other := startMCP(t, s.fetchmill, mcpContact...)
	for _, c := range []struct {
		tool, want string
		status     int
	}{
		{"fetch_url", "Shared", 200},
		{"fetch_url_as_markdown", "Shared", 200},
		{"fetch_url", "upstream_down", 500},
	} {
		site, release := testweb.NewSite(t), make(chan struct{})
		url := site.Handle("/", testweb.Hold(release, testweb.Answer(c.status, "text/html", testweb.Article("Shared"))))
		calls := map[*mcpClient][]int{}
		for _, server := range slices.Repeat([]*mcpClient{s.mcpClient, other}, 5) {
			calls[server] = append(calls[server], server.begin(c.tool, object{"url": url}))
		}
		s.awaitJobs(t, site, "running"+strings.Repeat(" queued", 9))
		close(release)
		for server, ids := range calls {
			for _, id := range ids {
				wantParts(t, server.plain(t, id), c.want)
			}
		}
		if hits := site.Hits("/"); hits != 1 {
			t.Errorf("ten calls of %s that got %d made %d requests", c.tool, c.status, hits)
		}
	}
}

func (s mcpStack) testCancel(t *testing.T) {
	site := testweb.NewSite(t)
	url := site.Handle("/", testweb.Sequence(testweb.Hold(nil, nil), testweb.Text("second")))
	first := s.begin("fetch_url", object{"url": url})
	awaitHits(t, site, "/", 1)
	second := s.begin("fetch_url", object{"url": url})
	s.awaitJobs(t, site, "running queued")

	s.notify("notifications/cancelled", object{"requestId": first})
	objectOf(t, s.plain(t, second)).want(t, object{"body": "second"})
	s.awaitJobs(t, site, "cancelled done")
	if s.answered(first) {
		t.Error("the cancelled call got a response")
	}
	testenv.Eventually(t, "the end of the first request", func() bool { return !site.RequestsFor("/")[0].Ended.IsZero() })
}

func (s mcpStack) testClientGoes(t *testing.T) {
	site, server := testweb.NewSite(t), startMCP(t, s.fetchmill)
	server.begin("read_page", object{"url": site.Handle("/", testweb.Hold(nil, nil))})
	awaitHits(t, site, "/", 1)
	check(t, server.stdout.Close())
	check(t, server.leave())
	s.awaitJobs(t, site, "cancelled")
}

func (s mcpStack) testLongCall(t *testing.T) {
	site, release := testweb.NewSite(t), make(chan struct{})
	server := startMCP(t, s.fetchmill, "--call-wait", "3s")
	arguments := object{"url": site.Handle("/", testweb.Hold(release, testweb.Text("at last"))), "max_age_s": 0}
	call := server.send("tools/call", object{"name": "fetch_url", "arguments": arguments, "_meta": object{"progressToken": "p"}})
	wantParts(t, server.plain(t, call), "still_running", "repeat this call")
	if !server.heard("notifications/progress") {
		t.Error("no progress was sent")
	}
	close(release)
	s.awaitJobs(t, site, "done")
	server.fetch(t, arguments).want(t, object{"body": "at last", "served_from": "origin"})
	s.awaitJobs(t, site, "done")
}

func TestMCPListsToolsWithNoServers(t *testing.T) {
	t.Parallel()
	postgres := testweb.Listen(t) // accepts, and never answers
	fetchmill := testenv.Cluster("postgres://mill@"+postgres.Addr().String()+"/mill?connect_timeout=600", testenv.NATS(t))
	server := startMCP(t, fetchmill)
	server.write("this line is not JSON")
	listed := string(server.await(t, server.send("tools/list", object{})).Result)

	names := func(tools []object) (names []string) {
		for _, tool := range tools {
			names = append(names, tool.text("name"))
		}
		return slices.Sorted(slices.Values(names))
	}
	tools := objectOf(t, listed).list("tools")
	if got := fmt.Sprint(names(tools)); got != "[batch_status cancel_batch fetch_url fetch_url_as_markdown read_page search_pages submit_batch]" {
		t.Errorf("the tools are %s", got)
	}
	for _, tool := range tools {
		name, hints := tool.text("name"), object(tool["annotations"].(map[string]any))
		if readOnly := hints["readOnlyHint"] == true; readOnly == (name == "submit_batch" || name == "cancel_batch") {
			t.Errorf("%s has the hints %v", name, hints)
		}
		if (tool["outputSchema"] == nil) != strings.HasPrefix(name, "fetch_url") {
			t.Errorf("%s has the output schema %v", name, tool["outputSchema"])
		}
	}
	for _, rejected := range []string{"$ref", "exclusiveM", `"type":[`, `"uri"`, "anyOf"} {
		if strings.Contains(listed, rejected) {
			t.Errorf("a schema has %s", rejected)
		}
	}

	chosen := startMCP(t, fetchmill, "--tools", "read_page,fetch_url")
	if got := fmt.Sprint(names(objectOf(t, string(chosen.await(t, chosen.send("tools/list", object{})).Result)).list("tools"))); got != "[fetch_url read_page]" {
		t.Errorf("with --tools, the tools are %s", got)
	}
	if reply := chosen.await(t, chosen.begin("submit_batch", object{})); reply.Error == nil {
		t.Errorf("a tool that is not offered answered %s", reply.Result)
	}
}

func TestMCPWrongUsage(t *testing.T) {
	t.Parallel()
	fetchmill := testenv.Command{Env: []string{"FETCHMILL_DATA_DIR=" + testenv.Dir(t)}}
	for cause, flags := range map[string][]string{
		"--header":          {"--header", "Cookie: secret"},
		"--browser-profile": {"--browser-profile", testenv.Dir(t)},
		"no tool \"fetch\"": {"--tools", "fetch"},
		"--token":           {"--http", ":0"},
		"takes an address":  {"--http", "8080"},
		"--calls-per-hour":  {"--calls-per-hour=-1"},
		"--selector":        {"--selector", "a["},
	} {
		result := fetchmill.Run(t, append([]string{"mcp"}, flags...)...)
		if result.Code != 2 || result.Stdout != "" || !strings.Contains(result.Stderr, cause) || strings.Contains(result.Stderr, "secret") {
			t.Errorf("%q: %+v", flags, result)
		}
	}
}

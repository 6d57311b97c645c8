package e2e

import (
	"fmt"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

func TestFullMCPOutlastsRestarts(t *testing.T) {
	t.Parallel()
	postgres, nats := testenv.StartPostgres(t), testenv.StartNATS(t)
	server := startMCP(t, mcpCluster(t, postgres.URL, nats.URL, 2))
	for name, broken := range map[string]interface {
		Crash()
		Start()
	}{"Postgres": postgres, "NATS": nats} {
		site, release := testweb.NewSite(t), make(chan struct{})
		inFlight := server.begin("fetch_url", object{"url": site.Handle("/before", testweb.Hold(release, testweb.Text(name)))})
		awaitHits(t, site, "/before", 1)
		broken.Crash()
		close(release)
		inOutage := server.begin("fetch_url", object{"url": site.Handle("/during", testweb.Text(name))})
		broken.Start()
		afterwards := server.begin("fetch_url", object{"url": site.Handle("/after", testweb.Text(name))})
		for _, call := range []int{inFlight, inOutage, afterwards} {
			objectOf(t, server.plain(t, call)).want(t, object{"body": name})
		}
		if asked := site.PageRequests(); len(asked) != 3 {
			t.Errorf("three calls across a restart of %s made %d requests", name, len(asked))
		}
	}
}

func TestMCPSaysThatNoWorkerRuns(t *testing.T) {
	t.Parallel()
	fetchmill := mcpCluster(t, testenv.Database(t), testenv.NATS(t), 0)
	server, site := startMCP(t, fetchmill), testweb.NewSite(t)
	const cause = "no fetchmill worker is running"
	abandoned := object{"url": site.URL("/abandoned")}
	calls := []int{server.begin("fetch_url", abandoned), server.begin("fetch_url_as_markdown", abandoned), server.begin("read_page", abandoned)}
	batch := server.own(t, "submit_batch", object{"urls": articles(site, 1)})
	wantParts(t, batch.text("note"), cause)
	wantParts(t, server.own(t, "batch_status", object{"batch": batch["batch"], "wait_s": 45}).text("note"), cause)
	for _, call := range calls {
		wantParts(t, server.result(t, call).Content[0].Text, cause)
	}

	// The batch has waited, and the calls that were answered have not.
	worker := fetchmill.Start(t, "worker")
	worker.Await("the worker is up")
	server.own(t, "batch_status", object{"batch": batch["batch"], "wait_s": 45}).want(t, object{"done": 1})
	call := server.begin("fetch_url", object{"url": site.Handle("/held", testweb.Hold(nil, nil))})
	awaitHits(t, site, "/held", 1)
	worker.Kill()
	wantParts(t, server.plain(t, call), cause)
	if site.Hits("/abandoned") > 0 {
		t.Error("a call was run after its answer")
	}
}

func TestMCPConnectsOnceServersAreUp(t *testing.T) {
	t.Parallel()
	nats := testenv.StartNATS(t)
	fetchmill := mcpCluster(t, testenv.Database(t), nats.URL, 0)
	nats.Stop()
	server, page := startMCP(t, fetchmill), object{"url": articles(testweb.NewSite(t), 1)[0]}
	wantParts(t, server.own(t, "read_page", page).want(t, object{"error": "unavailable"}).text("message"), "cannot reach NATS")
	nats.Start()
	fetchmill.Start(t, "worker").Await("the worker is up")
	server.own(t, "read_page", page).want(t, object{"title": "Article 0"})
}

func TestMCPAttachesAgainAfterStop(t *testing.T) {
	t.Parallel()
	fetchmill, dir := mcpLocal(t)
	site := testweb.NewSite(t)
	// Its own server is fetched each time, whatever robots.txt and the budget say.
	site.Handle("/robots.txt", testweb.Text("User-agent: *\nDisallow: /"))
	server := startMCP(t, fetchmill, "--allow-host", site.Addr().String(), "--site-rpm", "1")
	url := site.Handle("/", testweb.Sequence(testweb.Text("build 0"), testweb.Text("build 1")))
	for build := range 2 {
		server.fetch(t, object{"url": url}).want(t, object{"body": fmt.Sprint("build ", build)})
		stopService(t, dir)
	}
}

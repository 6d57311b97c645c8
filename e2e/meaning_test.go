package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

// limitsPage has two sections, each long enough to be a chunk.
func limitsPage(sacks int) http.HandlerFunc {
	return testweb.Serve("text/markdown", fmt.Sprintf("# Limits\n\n%s\n\n## Rate\n\n%s\n",
		strings.Repeat("We grind rye, wheat and spelt. ", 30), strings.Repeat(fmt.Sprintf("The limit is %d sacks an hour. ", sacks), 30)))
}

// byMeaning has none of the words of limitsPage.
const byMeaning = "hourly quota bags"

func TestSearchByMeaningOnEveryFace(t *testing.T) {
	t.Parallel()
	f, server, site := runningFleet(t, 2), testweb.NewEmbedder(t), testweb.NewSite(t)
	limits := string(site.Handle("/limits", limitsPage(60)))
	page := func(text string) http.HandlerFunc { return testweb.Serve("text/markdown", text) }
	optedOut := site.Handle("/opted", testweb.WithHeader("X-Robots-Tag", "noai", page("# Opted\n\nA secret quota.\n")))
	f.enqueue("docs", []string{limits, string(optedOut)})
	f.enqueue("unlisted", []string{string(site.Handle("/unlisted", page("# Unlisted\n\nA secret.\n")))}, "--no-index")
	f.enqueue("staff", []string{string(site.Handle("/staff", page("# Staff\n\nSacks an hour.\n")))}, "--header", "X-Key: 1")
	const settled = `SELECT count(*), fetchmill.has_search_work() FROM fetchmill.search_vector`

	// A server that hangs holds up no crawl, and the corpus so far is embedded once it answers.
	release := make(chan struct{})
	server.Script(func(_ http.ResponseWriter, r *http.Request, _ []string) bool {
		select {
		case <-release:
		case <-r.Context().Done():
		}
		return false
	})
	f.enqueue("docs", nil, "--refresh", "--embed-url", server.URL, "--embed-model", "m")
	wantParts(t, f.Run(t, "search", "--any", "rye").Stderr, "pages are embedded so far")
	close(release)
	f.await("3 false", settled)
	if sent := server.Take(); len(sent) != 3 || strings.Contains(strings.Join(sent, " "), "secret") {
		t.Errorf("the server got %q", sent)
	}

	wantParts(t, f.do("search", "--any", "--batch", "docs", "--limit", "1", byMeaning), limits, "Limits > Rate")
	wantParts(t, f.do("search", "--any", "--batch", "staff", byMeaning), "/staff")
	agent := startMCP(t, f.Command)
	found := jsonOf(agent.own(t, "search_pages", object{"query": byMeaning}))
	if !strings.Contains(found, limits) || strings.Contains(found, "/staff") {
		t.Errorf("an agent finds %s", found)
	}
	api := serveAPI(f)
	wantParts(t, jsonOf(api.want(200, "GET /v1/search?match=any&q=bags", nil)), limits, `"used":true`)
	openDashboard(f).search("bags").shows(".matches h2", "Limits")
	wantParts(t, f.do("status"), "every page is embedded with m")

	server.Take()
	site.Handle("/limits", limitsPage(90))
	f.enqueue("docs", nil, "--refresh")
	f.await("3 false", settled)
	if sent := server.Take(); len(sent) != 1 || !strings.Contains(sent[0], "90 sacks") {
		t.Errorf("after an edit, the server got %q", sent)
	}

	// An opt-out comes with no change to the text.
	site.Handle("/limits", testweb.WithHeader("X-Robots-Tag", "noai", limitsPage(90)))
	f.enqueue("docs", nil, "--refresh")
	f.await("1 false", settled)

	server.Answer(testweb.Status(http.StatusUnauthorized))
	site.Handle("/limits", limitsPage(120))
	f.enqueue("docs", nil, "--refresh")
	f.await("1", `SELECT count(fault) FROM fetchmill.embedder`)
	fallback := f.Run(t, "search", "--any", "rye")
	wantParts(t, fallback.Stdout+fallback.Stderr, limits, "by words alone", "401")
	wantParts(t, agent.own(t, "search_pages", object{"query": "rye"}).text("note"), "by words alone")
	wantParts(t, f.do("status"), "1 page to embed", "FETCHMILL_EMBED_KEY")
	wantParts(t, f.Run(t, "doctor").Stdout, "FAIL  embedding", "FETCHMILL_EMBED_KEY")
	server.Script(nil)
	f.await("3 false", `SELECT count(*), EXISTS (SELECT FROM fetchmill.embed_backlog) FROM fetchmill.search_vector`)

	f.do("delete", limits, "--yes")
	f.want("1", `SELECT count(*) FROM fetchmill.search_vector`)
}

func TestLocalServiceGetsTheEmbedKey(t *testing.T) {
	t.Parallel()
	fetchmill, _ := localMode(t)
	fetchmill.Env = append(fetchmill.Env, "FETCHMILL_EMBED_KEY=flour")
	server, site := testweb.NewEmbedder(t), testweb.NewSite(t)
	var authorization atomic.Value
	server.Script(func(_ http.ResponseWriter, r *http.Request, _ []string) bool {
		authorization.Store(r.Header.Get("Authorization"))
		return false
	})
	fetchmill.Output(t, enqueueArgs("--embed-url", server.URL, "--embed-model", "m", string(site.Handle("/limits", limitsPage(60))))...)
	testenv.Eventually(t, "a request with the key", func() bool { return authorization.Load() == "Bearer flour" })
}

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

// dashboardOf returns the origin that a process serves.
func dashboardOf(process *testenv.Process) string {
	process.Await("dashboard is")
	return regexp.MustCompile(`dashboard is.*(http://[\d.:]+)/`).FindStringSubmatch(process.Stdout() + process.Stderr())[1]
}

// ask sends a request with headers that are given as name, value.
func ask(t testing.TB, method, address string, headers ...string) (status int, body string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, address, nil)
	check(t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	check(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	check(t, err)
	return response.StatusCode, string(text)
}

func wantAnswer(t testing.TB, status int, phrase, address string, headers ...string) {
	t.Helper()
	got, body := ask(t, http.MethodGet, address, headers...)
	if wantPhrases(t, body, phrase); got != status {
		t.Errorf("%s %q: status %d, want %d", address, headers, got, status)
	}
}

func TestWorkerListens(t *testing.T) {
	t.Parallel()
	f := newFleet(t)
	origin := dashboardOf(f.worker("--listen", "127.0.0.1:0"))
	site := newLinkedSite(t)
	f.enqueue("one", []string{site.page("/a"), site.url("/missing")})

	wantAnswer(t, 200, "ok", origin+"/healthz")
	_, metrics := ask(t, http.MethodGet, origin+"/metrics")
	wantPhrases(t, metrics, `fetchmill_fetches_total{outcome="done"} 1`, `fetchmill_page_seconds_count{tier="http"} 1`,
		`fetchmill_jobs{state="done"} 1`, `fetchmill_failed_jobs{error="upstream_status"} 1`, "fetchmill_workers 1", "go_goroutines")
	if strings.Contains(metrics, siteName(site.Site)) {
		t.Error("a metric names a site")
	}

	wantAnswer(t, 200, "Provenance", origin+"/search?q="+url.QueryEscape(site.url("/a")))
	nested := string(site.Handle("/nested.md", testweb.Serve("text/markdown", strings.Repeat(">", 11_000)+" deep")))
	f.enqueue("one", []string{nested})
	wantAnswer(t, 200, "<pre>&gt;&gt;", origin+"/page?url="+url.QueryEscape(nested))
	wantAnswer(t, 404, "failed with upstream_status", origin+"/page?url="+url.QueryEscape(site.url("/missing")))
	wantAnswer(t, 404, "No such batch", origin+"/batch?name=%00%ff")
	wantAnswer(t, 400, "at most 10000 bytes", origin+"/search?q="+strings.Repeat("x", 10_001))
	wantAnswer(t, 403, "--token", origin+"/", "Host", "rebound.example")
	wantAnswer(t, 403, "another site", origin+"/search?q=a", "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "image")
	if status, _ := ask(t, http.MethodPost, origin+"/"); status != http.StatusMethodNotAllowed {
		t.Errorf("a POST gets %d", status)
	}
	f.wantExit(1, "another address", "ui", "--listen", strings.TrimPrefix(origin, "http://"))
	f.wantExit(2, "needs --token", "ui", "--listen", ":0")
	f.wantExit(2, "needs --token", "worker", "--listen", "0.0.0.0:0")
}

func TestWorkerListensWhileItsServersAreDown(t *testing.T) {
	t.Parallel()
	closed := fmt.Sprint("127.0.0.1:", testenv.Port(t))
	worker := testenv.Cluster("postgres://"+closed+"/mill", "nats://"+closed).Start(t, "worker", "--listen", "127.0.0.1:0", "--token", "sesame")
	origin := dashboardOf(worker)
	wantAnswer(t, 503, "Postgres", origin+"/healthz")
	wantAnswer(t, 401, "--token", origin+"/metrics")
	wantAnswer(t, 401, "--token", origin+"/", "Authorization", "Bearer barley")
	wantAnswer(t, 200, "fetchmill_database_up 0", origin+"/metrics", "Authorization", "Bearer sesame", "Host", "worker.example")
	wantAnswer(t, 503, "Postgres cannot be reached", origin+"/", "Authorization", "Bearer sesame")
}

func TestLocalServiceListens(t *testing.T) {
	t.Parallel()
	fetchmill, _ := localMode(t)
	page := newLinkedSite(t).page("/a")
	wantPhrases(t, fetchmill.Run(t, enqueueArgs(page, "--listen", ":0")...).Stderr, "needs --token")
	address := fmt.Sprint("127.0.0.1:", testenv.Port(t))
	fetchmill.Output(t, enqueueArgs(page, "--batch", "first", "--listen", address)...)
	wantAnswer(t, 200, ">first</a>", "http://"+address+"/")
}

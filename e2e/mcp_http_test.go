package e2e

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

// serveMCP starts a server on a free port, and returns its origin.
func serveMCP(t testing.TB, fetchmill testenv.Command, flags ...string) (*testenv.Process, string) {
	t.Helper()
	server := fetchmill.Start(t, append([]string{"mcp", "--http", "127.0.0.1:0"}, flags...)...)
	server.Await("/mcp\n")
	return server, regexp.MustCompile(`http://127[0-9.:]+`).FindString(server.Stderr())
}

type mcpRequest struct {
	method, path, body string
	header             map[string]string
}

func (r mcpRequest) send(ctx context.Context, origin string) (response *http.Response, body string, err error) {
	request, err := http.NewRequestWithContext(ctx, cmp.Or(r.method, "POST"), origin+r.path, strings.NewReader(r.body))
	if err != nil {
		return nil, "", err
	}
	request.Header = http.Header{"Authorization": {"Bearer flour"}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	for name, value := range r.header {
		request.Header.Set(name, value)
	}
	request.Host = r.header["Host"]
	if response, err = http.DefaultClient.Do(request); err != nil {
		return nil, "", err
	}
	defer response.Body.Close()
	read, err := io.ReadAll(response.Body)
	return response, string(read), err
}

func (r mcpRequest) want(t *testing.T, origin string, status int, part string) http.Header {
	t.Helper()
	response, body, err := r.send(t.Context(), origin)
	check(t, err)
	if response.StatusCode != status || !strings.Contains(body, part) {
		t.Errorf("%s %.100s %v: %d %.300s, want %d with %q", r.path, r.body, r.header, response.StatusCode, body, status, part)
	}
	return response.Header
}

const mcpInitialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`

func (s mcpStack) testHTTP(t *testing.T) {
	fetchmill := s.fetchmill
	fetchmill.Env = append([]string{"FETCHMILL_TOKEN=flour"}, fetchmill.Env...)
	server, origin := serveMCP(t, fetchmill, "--allow-origin", "https://app.example.org")
	site := testweb.NewSite(t)
	page := jsonOf(object{"url": site.Handle("/", testweb.HTML(testweb.Article("Millraces")))})
	huge := `{"url":"` + strings.Repeat("a", 1<<20) + `"}`
	for _, c := range []struct {
		mcpRequest
		status int
		part   string
	}{
		{mcpRequest{method: "GET", path: "/v1/tools/fetch_url"}, 200, `"inputSchema"`},
		{mcpRequest{path: "/v1/tools/fetch_url", body: page}, 200, `"served_from":"origin"`},
		{mcpRequest{path: "/v1/tools/fetch_url", body: "{}"}, 200, "invalid_argument"},
		{mcpRequest{path: "/v1/tools/fetch_url_as_markdown", body: page}, 200, "about Millraces"},
		{mcpRequest{path: "/v1/tools/read_page", body: page}, 200, `"title":"Millraces"`},
		{mcpRequest{path: "/v1/tools/read_page", body: "[]"}, 400, "JSON object"},
		{mcpRequest{path: "/v1/tools/read_page", body: "url=a"}, 400, "JSON object"},
		{mcpRequest{path: "/v1/tools/submit_batch", body: jsonOf(object{"urls": site.URL("/"), "crawl": true, "max_pages": 601})}, 400, "600 URLs an hour"},
		{mcpRequest{path: "/v1/tools/fetch", body: page}, 404, "fetch_url"},
		{mcpRequest{path: "/v1/tools/fetch_url", body: huge}, 413, "1 MiB"},
		{mcpRequest{path: "/mcp", body: huge}, 413, ""},
	} {
		c.want(t, origin, c.status, c.part)
	}
	_, open := serveMCP(t, s.fetchmill)
	for _, route := range []mcpRequest{{path: "/mcp", body: mcpInitialize}, {method: "GET", path: "/v1/tools/fetch_url"}} {
		for _, c := range []struct {
			origin, name, value string
			status              int
		}{
			{origin, "Authorization", "", 401}, {origin, "Authorization", "Bearer flou", 401},
			{origin, "Origin", "https://example.org", 403}, {origin, "Origin", "null", 403},
			{origin, "Origin", "https://app.example.org", 200}, {origin, "Origin", "http://localhost:6274", 200},
			{origin, "Host", "mill.example.org", 200}, {open, "Host", "mill.example.org", 403}, {open, "Authorization", "", 200},
		} {
			route.header = map[string]string{c.name: c.value}
			route.want(t, c.origin, c.status, "")
		}
	}

	session := map[string]string{"Mcp-Session-Id": mcpRequest{path: "/mcp", body: mcpInitialize}.want(t, origin, 200, "fetchmill").Get("Mcp-Session-Id")}
	call := func(arguments string) mcpRequest {
		return mcpRequest{path: "/mcp", header: session, body: `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"read_page","arguments":` + arguments + `}}`}
	}
	call(page).want(t, origin, 200, `"structuredContent"`)

	held := testweb.NewSite(t)
	arguments := jsonOf(object{"url": held.Handle("/", testweb.Hold(nil, nil))})
	ctx, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	go func() { _, _, _ = mcpRequest{path: "/v1/tools/read_page", body: arguments}.send(ctx, origin) }()
	awaitHits(t, held, "/", 1)
	hangUp()
	s.awaitJobs(t, held, "cancelled")
	go func() { _, _, _ = call(arguments).send(t.Context(), origin) }()
	awaitHits(t, held, "/", 2)
	mcpRequest{path: "/mcp", header: session, body: `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":2}}`}.want(t, origin, 202, "")
	s.awaitJobs(t, held, "cancelled cancelled")

	if result := server.Stop(); result.Code != 0 {
		t.Errorf("SIGTERM gave exit code %d", result.Code)
	}
}

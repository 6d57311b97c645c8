//go:build full

package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

func TestFullAPIWithPython(t *testing.T) {
	t.Parallel()
	dir := testenv.Dir(t)
	check(t, os.CopyFS(dir, os.DirFS("testdata/python")))
	uv := testenv.Command{Program: "uv", Dir: dir, Env: []string{"UV_PYTHON_DOWNLOADS=never"}}
	uv.Output(t, "venv", "--quiet", "--python", ">=3.11")
	uv.Output(t, "pip", "install", "--quiet", "--no-deps", "--requirements", "requirements.txt")

	// Each client has a corpus and a site of its own. No name is looked up beyond loopback.
	run := func(name string, test func(t *testing.T, python testenv.Command, api apiServer, site *testweb.Site)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f, site := runningFleet(t, 1, "--dns-server", "127.0.0.1:1"), apiSite(t)
			api := serveAPI(f, "--site-rpm", "0", "--site-concurrency", "8")
			test(t, testenv.Command{Program: filepath.Join(dir, ".venv", "bin", "python"), Dir: dir, Env: []string{
				"FETCHMILL_API=" + api.origin, "FETCHMILL_TOKEN=flour", "FIRECRAWL_API_URL=" + api.origin, "SITE=" + string(site.URL("")),
				"LANGSMITH_TRACING=false", "LANGCHAIN_TRACING_V2=false", "NO_PROXY=*", "SCHEMATHESIS_HOOKS=schemathesis_hooks.py",
			}}, api, site)
		})
	}
	for _, script := range []string{"sdk.py", "loaders.py"} {
		run(script, func(t *testing.T, python testenv.Command, _ apiServer, _ *testweb.Site) { python.Output(t, script) })
	}
	run("schemathesis", func(t *testing.T, python testenv.Command, api apiServer, _ *testweb.Site) {
		result := python.Run(t, "-m", "schemathesis.cli", "run", api.origin+"/openapi.json", "--header", "Authorization: Bearer flour")
		if result.Code != 0 {
			t.Error(result.Stdout)
		}
	})
	run("the example in the docs", testPythonExample)
}

func testPythonExample(t *testing.T, python testenv.Command, api apiServer, site *testweb.Site) {
	page, err := os.ReadFile(filepath.Join(testenv.Root(t), "docs", "api.md"))
	check(t, err)
	example := regexp.MustCompile("(?s)```python\n(# mirror.py.*?)```").FindSubmatch(page)
	if example == nil {
		t.Fatal("docs/api.md has no mirror.py")
	}
	wantCopy := func(want string) {
		t.Helper()
		python.Output(t, "-c", string(example[1]), string(site.URL("/docs/")))
		const titles = `import sqlite3; print(*sorted(t for t, in sqlite3.connect("copy.db").execute("SELECT title FROM pages")), end="")`
		if got := python.Output(t, "-c", titles); got != want {
			t.Errorf("the copy has %q, want %q", got, want)
		}
	}
	wantCopy("Alpha Alpha Deepest Docs")
	site.Handle("/docs/a", testweb.HTML(testweb.Article("Amended", "/docs/listed")))
	site.Handle("/docs/deep", testweb.Status(http.StatusGone))
	api.want(200, "POST /v1/batches/docs/refresh", nil)
	api.want(200, "GET /v1/batches/docs?wait_s=100", nil)
	wantCopy("Amended Amended Docs Listed")
}

package e2e

import (
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

const pngSignature = "\x89PNG"

func TestStepsAndScreenshots(t *testing.T) {
	t.Parallel()
	f, site := runningFleet(t, 1), testweb.NewSite(t)
	page := string(site.Handle("/", testweb.HTML(`<h1>Prices</h1><p id=price>Ask us.</p><b onclick="price.textContent = 'Four shillings.'">Ask</b>`)))
	file := func(text string) string {
		path := filepath.Join(t.TempDir(), "steps.json")
		check(t, os.WriteFile(path, []byte(text), 0o600))
		return path
	}
	f.wantExit(2, "line 2 is not valid JSON", "enqueue", page, "--steps", file("[\n{type: 'click'}]"))
	f.wantExit(2, `unknown field "script"`, "enqueue", page, "--steps", file(`[{"type": "executeJavascript", "script": "1"}]`))
	f.wantExit(2, "rendering is turned off", "enqueue", page, "--screenshot", "page", "--render", "never")

	steps := file("\ufeff" + `[{"type": "click", "selector": "b"}]`)
	for _, batch := range []string{"first", "reusing"} {
		f.enqueue(batch, []string{page}, "--steps", steps, "--screenshot", "viewport", "--max-age", "1h")
		wantParts(t, f.do("get", page), "Four shillings")
		wantParts(t, f.do("get", page, "--screenshot"), pngSignature)
	}
	f.want("2", `SELECT count(*) FROM fetchmill.visit WHERE screenshot_sha256 IS NOT NULL`)

	api := serveAPI(f)
	if answer := api.send("GET /v1/pages/screenshot?url="+url.QueryEscape(page), nil); !strings.HasPrefix(answer.body, pngSignature) {
		t.Errorf("/v1 answers %d %.100q", answer.status, answer.body)
	}
	dashboard := f.Start(t, "ui", "--listen", "127.0.0.1:0")
	dashboard.Await("http://127")
	origin := regexp.MustCompile(`http://127[0-9.:]+`).FindString(dashboard.Stdout())
	screen := download(t, origin+"/page?view=screenshot&url="+url.QueryEscape(page))
	wantParts(t, download(t, origin+regexp.MustCompile(`/screenshot\?check=\d+`).FindString(screen)), pngSignature)

	scraped := api.send("POST /v2/scrape", object{
		"url": page, "formats": []any{"markdown", object{"type": "screenshot", "fullPage": true}},
		"actions": []any{object{"type": "scroll", "direction": "down"}},
	})
	wantParts(t, scraped.body, "Ask us", `"screenshot":"data:image/png;base64,iVBOR`)
	api.want(400, "POST /v2/scrape", object{"url": page, "actions": []any{object{"type": "executeJavascript", "script": "1"}}})
	wantParts(t, f.do("get", page), "Four shillings")

	f.do("prune")
	wantParts(t, f.do("get", page, "--screenshot"), pngSignature)
	f.do("delete", page)
	f.want("0", `SELECT count(*) FROM fetchmill.body`)
}

func download(t *testing.T, address string) string {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address, http.NoBody)
	check(t, err)
	response, err := http.DefaultClient.Do(request)
	check(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	check(t, err)
	return string(body)
}

func TestStepsGoOnlyToTheirOrigins(t *testing.T) {
	t.Parallel()
	const form = `<h1>Mill</h1><input type=password oninput="said.textContent = 'Typed ' + this.value"><p id=said>Nothing was typed.</p>`
	f, own, foreign := runningFleet(t, 1), pageSite(t, testweb.HTML(form)), pageSite(t, testweb.HTML(form))
	steps := func(list string) string {
		path := filepath.Join(t.TempDir(), "steps.json")
		check(t, os.WriteFile(path, []byte(list), 0o600))
		return path
	}
	typing := func(text string) string {
		return steps(`[{"type": "write", "selector": "[type=password]", "text": "` + text + `"}]`)
	}
	const typed = `SELECT substring(markdown FROM 'Typed (\w+)'), private, tier FROM pages WHERE url = $1`
	owns, foreigns := pageURLs(own, "a", 2), pageURLs(foreign, "a", 2)

	f.enqueue("mill", owns[:1], "--steps", typing("rye"))
	f.enqueue("mill", []string{owns[1], foreigns[0]})
	f.want("rye true browser", typed, owns[1])
	f.want("<nil> false http", typed, foreigns[0])
	f.wantExit(2, "has steps", "enqueue", "--batch", "mill", "--render", "never")

	f.do("enqueue", "--batch", "mill", "--refresh", "--steps", typing("oats"))
	f.want("oats true browser", typed, owns[0])
	f.want("<nil> false http", typed, foreigns[0])

	f.enqueue("mill", foreigns[1:], "--steps", typing("spelt"))
	f.want("spelt true browser", typed, foreigns[1])
	f.wantExit(2, "needs a URL of each origin", "enqueue", "--batch", "mill", "--steps", typing("barley"))
	f.do("enqueue", "--batch", "mill", "--refresh", "--steps", steps("[]"), "--render", "never")
	f.want("<nil> false http", typed, owns[0])
}

func TestStepsTypeNothingAfterARedirectToAnotherSite(t *testing.T) {
	t.Parallel()
	f, foreign := runningFleet(t, 1), testweb.NewSite(t)
	form := foreign.Handle("/form", testweb.HTML(testweb.Article("Mill")+`<input id=key oninput="fetch('/typed')">`))
	start := testweb.NewSite(t).Handle("/away", http.RedirectHandler(string(form), http.StatusFound).ServeHTTP)
	api := serveAPI(f, "--site-rpm", "0")
	actions := []object{{"type": "click", "selector": "#key"}, {"type": "write", "text": "secret"}}
	job := api.startJob("/v2/batch/scrape", object{"urls": []any{start}, "actions": actions})
	api.awaitJob(job)
	if wantParts(t, api.send("GET "+job+"/errors", nil).body, "type on another site"); foreign.Hits("/typed") > 0 {
		t.Error("the text was typed")
	}
}

func TestV2AppendsNoOtherActionsToAnOrigin(t *testing.T) {
	t.Parallel()
	api := serveAPI(runningFleet(t, 1), "--site-rpm", "0")
	steered, plain := pageURLs(pageSite(t, markdownPage), "a", 2), pageURLs(pageSite(t, markdownPage), "a", 2)
	waiting := func(milliseconds int) []object { return []object{{"type": "wait", "milliseconds": milliseconds}} }
	id := api.want(200, "POST /v2/batch/scrape", object{"urls": plain[:1]}).text("id")
	api.awaitJob("/v2/batch/scrape/" + id)
	add := func(status int, url string, actions []object) string {
		t.Helper()
		return api.want(status, "POST /v2/batch/scrape", object{"urls": []any{url}, "appendToId": id, "actions": actions}).text("error")
	}
	add(200, steered[0], waiting(1))
	wantParts(t, add(400, steered[1], waiting(2)), "other actions", jobs.URL(steered[1]).Origin())
	wantParts(t, add(400, plain[1], waiting(1)), "other actions", jobs.URL(plain[1]).Origin())
	add(200, steered[1], waiting(1))
	add(200, plain[1], nil)
}

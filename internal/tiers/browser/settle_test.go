package browser

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

func TestContentIsAwaited(t *testing.T) {
	t.Parallel()
	const fill = `<script>const fill = () => { root.textContent = 'The content.' };`
	const late = fill + `setTimeout(fill, 1200)</script>`
	const fetched = fill + `fetch('/slow').then(r => r.text()).then(fill)</script>`
	intro := strings.TrimSpace(strings.Repeat("An introduction. ", 40))
	for name, c := range map[string]struct{ page, want string }{
		"empty root":         {`<div id=root></div>` + late, "The content."},
		"spinner text":       {`<div id=root>Loading…</div>` + fetched, "The content."},
		"foreign spinner":    {`<div id=root>Ladataan sivua...</div>` + fetched, "The content."},
		"header and footer":  {`<header>Acme</header><div id=root></div><footer>Imprint</footer>` + fetched, "Acme The content. Imprint"},
		"heading and timer":  {`<h1>Title</h1><p id=root>Soon</p>` + late, "Title The content."},
		"long text, spinner": {`<p>` + intro + `<div id=root><div class=spinner style="height:9px"></div></div>` + late, intro + " The content."},
		"steps": {
			`<p id=root>a</p><script>let n = 0; const step = () => { root.append(' b'); if (++n < 3) setTimeout(step, 450) }; setTimeout(step, 450)</script>`,
			"a b b b",
		},
		"hidden leftovers": {
			`<style>.off{display:none}</style><noscript>Enable JavaScript</noscript><p class=off>Loading...</p><p>The content.`, "The content.",
		},
		"streamed": {
			`<div id=root>Loading...</div><div hidden id=s><p>The content.</p></div><script>root.replaceWith(s.firstChild)</script>`, "The content.",
		},
		"dialogs":          {`<p id=root></p><script>alert(1); root.append(confirm('?'), ' ', String(prompt('?')))</script>`, "false null"},
		"tampered globals": {`<p>The content.</p><script>Element.prototype.matches = window.getComputedStyle = JSON = null</script>`, "The content."},
		"document.write":   {`<script>onload = () => setTimeout(() => { document.write('<p>The content.'); document.close() })</script>`, "The content."},
		"stopped":          {`<p>The content.</p><script>stop()</script><p>Never`, "The content."},
		"endless request":  {`<p>` + intro + `</p><script async src=/never></script><script>fetch('/never')</script>`, intro},
		"endless polling":  {`<p>The content.</p><script>setInterval(() => fetch('/missing').then(r => r.text()), 50)</script>`, "The content."},
		"worker": {
			`<div id=root></div>` + fill + `new Worker(URL.createObjectURL(new Blob(['postMessage(1)']))).onmessage = fill</script>`, "The content.",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site, request := serve(t, c.page)
			site.Handle("/slow", testweb.Delay(time.Second, testweb.Text("ok")))
			site.Handle("/never", testweb.Hold(nil, nil))
			response := mustRender(t, shared, request)
			wantText(t, response, c.want)
			if response.Rendering.Partial != "" {
				t.Error("marked partial")
			}
		})
	}
}

func TestSpinnerIsNeverContent(t *testing.T) {
	t.Parallel()
	for _, page := range []string{
		`<p>Loading the article`,
		`<nav><a href=/a>Home</a> and the rest of a long menu</nav><h1>Reports</h1><div>Please wait</div>`,
		`<h1>Reports</h1><div role=progressbar style="height:20px"></div>`,
	} {
		_, request := serve(t, page)
		request.Wait.Settle = 300 * time.Millisecond
		if failure := mustFail(t, shared, request, jobs.NoContent); failure.Reason != ReasonStillLoading {
			t.Errorf("%s: reason = %q", page, failure.Reason)
		}
	}
}

func TestChangingPageIsPartial(t *testing.T) {
	t.Parallel()
	_, request := serve(t, `<p id=p>tick</p><script>setInterval(() => p.append(' tick'), 20)</script>`)
	request.Wait.Settle = 500 * time.Millisecond
	response := mustRender(t, shared, request)
	if response.Rendering.Partial == "" || !strings.HasPrefix(textOf(response), "tick") {
		t.Errorf("partial = %v, text = %q", response.Rendering.Partial, textOf(response))
	}
}

func TestChallenge(t *testing.T) {
	t.Parallel()
	const wall = `<title>Just a moment...</title><p>We are checking your browser before you go on to the site.</p>`
	pending := func(page []byte) bool { return strings.Contains(string(page), "Just a moment") }

	site := testweb.NewSite(t)
	request := requestFor(site.Handle("/", func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("clear"); err == nil {
			testweb.HTML("<p>The content.")(w, r)
			return
		}
		testweb.Answer(http.StatusForbidden, "text/html", wall+
			`<script>setTimeout(() => { if (!navigator.webdriver) document.cookie = 'clear=1'; location.reload() }, 3200)</script>`)(w, r)
	}))
	request.Pending = pending
	response := mustRender(t, shared, request)
	wantText(t, response, "The content.")
	if response.Status != http.StatusOK || len(response.Redirects) != 0 || string(response.Body.Bytes) != "<p>The content." {
		t.Errorf("status %d, hops %v, body %q", response.Status, response.Redirects, response.Body.Bytes)
	}

	request.URL = site.Handle("/stays", testweb.Answer(http.StatusForbidden, "text/html", wall))
	request.Wait.Settle = 500 * time.Millisecond
	if response = mustRender(t, shared, request); response.Status != http.StatusForbidden || !pending(response.Rendering.HTML) {
		t.Errorf("status %d, text %q", response.Status, textOf(response))
	}
}

func TestQuietWanted(t *testing.T) {
	t.Parallel()
	const ms = time.Millisecond
	article := measurement{Text: 900, Body: 900, Prose: 900}
	with := func(change func(*measurement)) measurement { s := article; change(&s); return s }
	for name, c := range map[string]struct {
		measurement measurement
		requests    int
		live        bool
		want        time.Duration
	}{
		"nothing pending":       {measurement: article, want: 100 * ms},
		"a far timer":           {measurement: with(func(s *measurement) { s.Timers = []float64{30000} }), want: 100 * ms},
		"an animation":          {measurement: with(func(s *measurement) { s.Timers = []float64{0} }), want: 300 * ms},
		"a near timer":          {measurement: with(func(s *measurement) { s.Timers = []float64{800, 2000} }), want: 900 * ms},
		"little text, a timer":  {measurement: measurement{Body: 50, Timers: []float64{800, 2000}}, want: 2100 * ms},
		"a socket":              {measurement: article, live: true, want: 300 * ms},
		"a request":             {measurement: article, requests: 1, want: 2000 * ms},
		"little text, requests": {measurement: measurement{Body: 50}, requests: 1, want: 4000 * ms},
		"a spinner aside":       {measurement: with(func(s *measurement) { s.Spinner = true }), want: 2000 * ms},
		"a spinner alone":       {measurement: measurement{Body: 10, Spinner: true}, want: forever},
		"only navigation":       {measurement: measurement{Text: 900}, want: forever},
	} {
		page := state{history: history{last: &fetch.Response{Status: http.StatusOK}, stage: loaded}, requests: c.requests, live: c.live}
		if got := c.measurement.waitLeft(page, 0); got != c.want {
			t.Errorf("%s: waitLeft = %v, want %v", name, got, c.want)
		}
	}
}

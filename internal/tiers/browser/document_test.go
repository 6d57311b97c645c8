package browser

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/cookies"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

func TestShellCostsNoSecondDocumentRequest(t *testing.T) {
	t.Parallel()
	checkShell(t, shared)
}

func checkShell(t *testing.T, pool *Pool) {
	const shell = `<style>@font-face{font-family:f;src:url(/f.woff2)} body{font-family:f;background:url(/b.png)}</style>
		<div id=root></div><img src=/i.png><video src=/v.mp4 autoplay></video>
		<script>fetch('/api').then(r => r.text()).then(text => root.append(text, ' é ', location.hash))</script>`
	site := testweb.NewSite(t)
	site.Handle("/api", func(w http.ResponseWriter, r *http.Request) { testweb.Text(r.Header.Get("Cookie"))(w, r) })
	request := requestFor(site.URL("/old") + "#/install")
	request.Jar = &cookies.Jar{}
	request.Jar.Receive(site.URL("/"), []string{"session=7"})
	request.Origin = &fetch.Response{
		URL: site.URL("/app"), Status: http.StatusOK, Body: fetch.Body{Bytes: []byte(shell), Complete: true},
		Headers:   fetch.Headers{"content-encoding": "br", "content-length": "9", "content-disposition": "attachment"},
		Redirects: []fetch.Redirect{{URL: site.URL("/old"), Status: http.StatusFound, Location: "/app"}},
	}
	request.Permit = func(context.Context, jobs.URL, []fetch.Redirect) error { return errors.New("asked for a permit") }
	response := mustRender(t, pool, request)
	wantText(t, response, "session=7 é #/install")
	if response.URL != site.URL("/app") || response.Rendering.URL != site.URL("/app")+"#/install" || len(response.Redirects) != 1 ||
		string(response.Body.Bytes) != shell || response.Headers["content-encoding"] != "br" || request.Origin.Rendering != nil {
		t.Errorf("response = %+v at %s", response, response.Rendering.URL)
	}
	if log := site.Requests(); len(log) != 1 {
		t.Errorf("the origin saw %+v, want only /api", log)
	}
}

func TestImagesSeemToLoad(t *testing.T) {
	t.Parallel()
	other := testweb.NewSite(t)
	site, request := serve(t, `<p id=root></p><img src=/photo.jpg onerror="src='/broken.png'"><script>
		const hero = Object.assign(new Image, {crossOrigin: '', src: '`+string(other.URL("/hero.png"))+`'});
		hero.decode().then(() => root.append('Shown'), () => root.append('Failed'))</script>`)
	response := mustRender(t, shared, request)
	wantText(t, response, "Shown")
	if !bytes.Contains(response.Rendering.HTML, []byte(`src="/photo.jpg"`)) || len(site.Requests())+len(other.Requests()) != 1 {
		t.Errorf("%s after %v and %v", response.Rendering.HTML, site.Requests(), other.Requests())
	}
}

func TestHopsAndExactBytes(t *testing.T) {
	t.Parallel()
	const gbk = "<meta charset=gb2312><p>\xd6\xd0\xce\xc4"
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = packer.Write([]byte(gbk))
	_ = packer.Close()
	site, other := testweb.NewSite(t), testweb.NewSite(t)
	end := other.Handle("/v2/guide/", testweb.WithHeader("Set-Cookie", "a=b",
		testweb.WithHeader("Content-Encoding", "gzip", testweb.Serve("text/html", packed.String()))))
	request := requestFor(site.Handle("/go", testweb.Redirect(http.StatusMovedPermanently, "script")))
	script := site.Handle("/script", testweb.HTML(`<script>location.replace('/meta')</script>`))
	meta := site.Handle("/meta", testweb.HTML(`<meta http-equiv=refresh content="1;url=`+string(end)+`"><p>This page has moved.`))
	var asked []jobs.URL
	request.Permit = func(_ context.Context, next jobs.URL, chain []fetch.Redirect) error {
		if len(chain) != len(asked) {
			t.Errorf("chain before %s = %v", next, chain)
		}
		asked = append(asked, next)
		return nil
	}
	response := mustRender(t, shared, request)
	wantText(t, response, "中文")
	want := []fetch.Redirect{
		{URL: request.URL, Status: 301, Location: "script"}, {URL: script, Status: 200, Location: string(meta)}, {URL: meta, Status: 200, Location: string(end)},
	}
	if !slices.Equal(response.Redirects, want) || !slices.Equal(asked, []jobs.URL{request.URL, script, meta, end}) {
		t.Errorf("hops = %v, permits = %v", response.Redirects, asked)
	}
	if response.URL != end || string(response.Body.Bytes) != gbk || !response.Body.Complete || response.Headers["set-cookie"] != "" {
		t.Errorf("response = %+v", response)
	}
}

func TestOddDocuments(t *testing.T) {
	t.Parallel()
	site := testweb.NewSite(t)
	const target = "/i.php?/topic/7/&b=1&a=2"
	page := testweb.WithHeader("X-Note", "caf\xe9", testweb.Serve("text/html; charset=Shift_JIS", "<p>\x93\xfa\x96\x7b\x00\x8c\xea"))
	response := mustRender(t, shared, requestFor(site.Handle(target, func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("seen"); err == nil {
			page(w, r)
			return
		}
		testweb.WithHeader("Set-Cookie", "seen=1", testweb.Redirect(http.StatusFound, target))(w, r)
	})))
	wantText(t, response, "日本語")
	if len(response.Redirects) != 1 || site.Hits(target) != 2 || !strings.HasPrefix(response.Headers["x-note"], "caf") {
		t.Errorf("hops %v, headers %q, requests %+v", response.Redirects, response.Headers, site.Requests())
	}
}

func TestLastDocumentIsReturned(t *testing.T) {
	t.Parallel()
	const pdf = "%PDF-1.4\n\xff\xfe"
	site := testweb.NewSite(t)
	site.Handle("/zip", testweb.Serve("application/zip", "PK\x03\x04"))
	for path, c := range map[string]struct {
		handler    http.HandlerFunc
		status     int
		body, text string
	}{
		"/missing":    {testweb.Redirect(302, site.Handle("/404", testweb.Answer(404, "text/html", "<p>Not here"))), 404, "<p>Not here", "Not here"},
		"/limited":    {testweb.Redirect(302, site.Handle("/429", testweb.Answer(429, "", ""))), 429, "", ""},
		"/sign-in":    {testweb.WithHeader("WWW-Authenticate", "Basic", testweb.Answer(401, "text/html", "<p>Who?")), 401, "<p>Who?", "Who?"},
		"/none":       {testweb.Answer(204, "", ""), 204, "", ""},
		"/attachment": {testweb.WithHeader("Content-Disposition", "attachment", testweb.Serve("application/pdf", pdf)), 200, pdf, ""},
		"/download":   {testweb.HTML(`<p>Thanks<script>onload=()=>location='/zip'</script>`), 200, `<p>Thanks<script>onload=()=>location='/zip'</script>`, "Thanks"},
		"/sandboxed":  {testweb.WithHeader("Content-Security-Policy", "sandbox", testweb.HTML("<p>Inert")), 200, "<p>Inert", "Inert"},
		"/xhtml": {
			testweb.Serve("application/xhtml+xml", `<html xmlns="http://www.w3.org/1999/xhtml"><body><p>Strict</p></body></html>`), 200,
			`<html xmlns="http://www.w3.org/1999/xhtml"><body><p>Strict</p></body></html>`, "Strict",
		},
	} {
		response := mustRender(t, shared, requestFor(site.Handle(path, c.handler)))
		if response.Status != c.status || string(response.Body.Bytes) != c.body || textOf(response) != c.text {
			t.Errorf("%s: status %d, body %q, text %q", path, response.Status, response.Body.Bytes, textOf(response))
		}
	}
}

func TestEndlessDocumentIsCutAtTheCap(t *testing.T) {
	t.Parallel()
	request := requestFor(testweb.NewSite(t).Handle("/", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		for r.Context().Err() == nil {
			_, _ = w.Write([]byte(strings.Repeat("<p>word</p>", 100)))
		}
	}))
	request.Options.MaxBytes = 11 * 50
	response := mustRender(t, shared, request)
	if len(response.Body.Bytes) != 11*50 || response.Body.Complete || strings.Count(textOf(response), "word") != 50 {
		t.Errorf("%d bytes, complete %v, text %q", len(response.Body.Bytes), response.Body.Complete, textOf(response))
	}
}

func TestFailuresByPhase(t *testing.T) {
	t.Parallel()
	site, closed := testweb.NewSite(t), testweb.NewSite(t)
	closed.Close()
	for u, phase := range map[jobs.URL]jobs.Phase{
		closed.URL("/"):                jobs.PhaseConnect,
		"http://missing.test/":         jobs.PhaseDNS,
		testweb.NewTLSSite(t).URL("/"): jobs.PhaseTLS,
		site.Handle("/cut", testweb.Raw("HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: 99\r\n\r\n<p>Half")): jobs.PhaseBody,
		site.Handle("/chunk", testweb.Raw("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n7\r\n<p>Half\r\n")):         jobs.PhaseBody,
		site.Handle("/noise", testweb.WithHeader("Content-Encoding", "gzip", testweb.HTML("<p>This is no gzip stream"))):    jobs.PhaseBody,
		site.Handle("/leaves", testweb.HTML(`<script>location='`+string(closed.URL("/"))+`'</script>`)):                     jobs.PhaseConnect,
	} {
		if failure := mustFail(t, shared, requestFor(u), jobs.UpstreamDown); failure.Phase != phase {
			t.Errorf("%s: %+v, want phase %s", u, failure, phase)
		}
	}
}

func TestLoopsEnd(t *testing.T) {
	t.Parallel()
	site := testweb.NewSite(t)
	site.Handle("/b", testweb.HTML(`<script>location='/a'</script>`))
	for _, u := range []jobs.URL{
		site.Handle("/a", testweb.HTML(`<script>location='/b'</script>`)), site.Handle("/self", testweb.Redirect(http.StatusFound, "/self")),
	} {
		request := requestFor(u)
		request.Options.MaxRedirects = 3
		if failure := mustFail(t, shared, request, jobs.BlockedURL); failure.Rule != jobs.RuleTooManyRedirects || *failure.Hop != 4 {
			t.Errorf("%s: %+v", u, failure)
		}
	}

	response := mustRender(t, shared, requestFor(site.Handle("/reload", testweb.HTML(`<p>Again<script>onload = () => location.reload()</script>`))))
	if wantText(t, response, "Again"); response.Rendering.Partial == "" || site.Hits("/reload") != 1+maxReloads {
		t.Errorf("partial = %v after %d requests", response.Rendering.Partial, site.Hits("/reload"))
	}
}

package browser

import (
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

// witness counts the TCP connections and UDP packets that reach a loopback address of its own.
type witness struct {
	tcp, udp netip.AddrPort
	contacts atomic.Int32
}

func newWitness(t *testing.T) *witness {
	t.Helper()
	listener := testweb.Listen(t)
	w := &witness{tcp: netip.MustParseAddrPort(listener.Addr().String())}
	packets, err := net.ListenUDP("udp", &net.UDPAddr{IP: w.tcp.Addr().AsSlice()})
	if err != nil {
		t.Fatal(err)
	}
	w.udp = netip.MustParseAddrPort(packets.LocalAddr().String())
	t.Cleanup(func() { _, _ = listener.Close(), packets.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			w.contacts.Add(1)
			_ = conn.Close()
		}
	}()
	go func() {
		for _, err := packets.Read(make([]byte, 1500)); err == nil; _, err = packets.Read(make([]byte, 1500)) {
			w.contacts.Add(1)
		}
	}()
	return w
}

// ways are a page's ways to reach TARGET. Each is a promise that ends once the try has been made.
var ways = map[string]string{
	"fetch":          `fetch('http://TARGET/')`,
	"https":          `fetch('https://TARGET/')`,
	"name":           `fetch('http://inner.test:PORT/')`,
	"redirect":       `fetch('/bounce')`,
	"script":         `element('script', {src: 'http://TARGET/'})`,
	"frame":          `element('iframe', {src: 'http://TARGET/'})`,
	"frame redirect": `element('iframe', {src: '/bounce'})`,
	"socket":         `new Promise(done => new WebSocket('ws://TARGET/').onclose = done)`,
	"worker":         `new Promise(done => new Worker('/worker.js').onmessage = done)`,
	"shared worker":  `new Promise(done => new SharedWorker('/shared.js').port.onmessage = done)`,
	"service worker": `navigator.serviceWorker.register('/service.js').then(() => navigator.serviceWorker.ready)`,
	"webrtc": `new Promise(done => {
		const peer = new RTCPeerConnection({iceServers: [{urls: 'stun:UDP'}, {urls: ['turn:UDP', 'turn:TARGET?transport=tcp'], username: 'u', credential: 'c'}]});
		peer.onicegatheringstatechange = () => peer.iceGatheringState === 'complete' && done();
		setTimeout(done, 2000);
		peer.createDataChannel('');
		peer.setLocalDescription();
	})`,
}

// unconfirmed are ways of which a page learns no end.
const unconfirmed = `open('http://TARGET/'); navigator.sendBeacon('http://TARGET/');
	for (const rel of ['preconnect', 'prefetch']) element('link', {rel, href: 'http://TARGET/'});
	try { new WebTransport('https://UDP/').ready.catch(() => {}) } catch {}`

func tryWays(site *testweb.Site, w *witness, before string, promises ...string) Request {
	fill := strings.NewReplacer("TARGET", w.tcp.String(), "UDP", w.udp.String(), "PORT", fmt.Sprint(w.tcp.Port())).Replace
	const try = `fetch('http://TARGET/').catch(() => {})`
	site.Handle("/bounce", testweb.Redirect(http.StatusFound, fill("http://TARGET/")))
	site.Handle("/worker.js", testweb.Serve("text/javascript", fill(try+`.then(() => postMessage(1))`)))
	site.Handle("/shared.js", testweb.Serve("text/javascript", fill(`onconnect = e => `+try+`.then(() => e.ports[0].postMessage(1))`)))
	site.Handle("/service.js", testweb.Serve("text/javascript", fill(`oninstall = e => e.waitUntil(`+try+`)`)))
	return requestFor(site.Handle("/", testweb.HTML(fill(`<p id=root></p><script>
		const element = (tag, props) => new Promise(done => document.body.append(Object.assign(document.createElement(tag), props, {onload: done, onerror: done})));
		`+before+`;Promise.allSettled([`+strings.Join(promises, ",")+`]).then(() => root.append('tried'))</script>`))))
}

func TestNothingPassesTheGuard(t *testing.T) {
	t.Parallel()
	checkGuard(t, shared, "")
}

func checkGuard(t *testing.T, pool *Pool, profile string) {
	site, w := testweb.NewSite(t), newWitness(t)
	request := tryWays(site, w, unconfirmed, slices.Collect(maps.Values(ways))...)
	request.Guard = guardFor(site, testweb.Resolver{"inner.test": {w.tcp.Addr()}})
	request.Options.BrowserProfile = profile
	wantText(t, mustRender(t, pool, request), "tried")
	if n := w.contacts.Load(); n != 0 {
		t.Errorf("the forbidden address was reached %d times", n)
	}
}

func TestRefusedDocumentNamesItsRule(t *testing.T) {
	t.Parallel()
	site, w := testweb.NewSite(t), newWitness(t)
	literal, named := "http://"+w.tcp.String()+"/", fmt.Sprintf("http://inner.test:%d/", w.tcp.Port())
	for u, want := range map[jobs.URL]struct {
		rule jobs.Rule
		hop  int
	}{
		jobs.URL(literal): {jobs.RulePrivateAddress, 0},
		jobs.URL(named):   {jobs.RuleDNSPrivate, 0},
		site.Handle("/hop", testweb.Redirect(302, literal)):                           {jobs.RulePrivateAddress, 1},
		site.Handle("/script", testweb.HTML(`<script>location='`+named+`'</script>`)): {jobs.RuleDNSPrivate, 1},
		site.Handle("/file", testweb.Redirect(302, "file://"+t.TempDir())):            {jobs.RuleScheme, 1},
	} {
		request := requestFor(u)
		request.Guard = guardFor(site, testweb.Resolver{"inner.test": {w.tcp.Addr()}})
		if failure := mustFail(t, shared, request, jobs.BlockedURL); failure.Rule != want.rule || *failure.Hop != want.hop {
			t.Errorf("%s: %s at hop %d, want %v", u, failure.Rule, *failure.Hop, want)
		}
	}
	if n := w.contacts.Load(); n != 0 {
		t.Errorf("the forbidden address was reached %d times", n)
	}
}

func TestFilesShowNothing(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "note.html")
	if err := os.WriteFile(path, []byte("<p>Private."), 0o600); err != nil {
		t.Fatal(err)
	}
	_, request := serve(t, strings.ReplaceAll(`<p id=root>Public.</p><iframe src="FILE"></iframe><object data="FILE"></object>
		<script>fetch('FILE').then(r => r.text()).then(text => root.append(text)); onload = () => location = 'FILE'</script>`, "FILE", "file://"+path))
	wantText(t, mustRender(t, shared, request), "Public.")
}

func TestHeaderGoesOnlyToTheStartOrigin(t *testing.T) {
	t.Parallel()
	site, other := testweb.NewSite(t), testweb.NewSite(t)
	site.Handle("/bounce", testweb.Redirect(http.StatusFound, other.URL("/landed")))
	other.Handle("/back", testweb.Redirect(http.StatusFound, site.URL("/returned")))
	site.Handle("/worker.js", testweb.Serve("text/javascript", `fetch('/from-worker').then(() => postMessage(1))`))
	site.Handle("/page", testweb.WithHeader("Set-Cookie", "own=1", testweb.HTML(strings.ReplaceAll(`<p id=root></p><iframe src=/bounce></iframe><script>
		const tries = ['/api', '/bounce', 'OTHER/direct', 'OTHER/back'].map(u => fetch(u, {mode: 'no-cors'}).then(r => r.text()));
		Promise.allSettled([...tries, new Promise(done => new Worker('/worker.js').onmessage = done)]).then(() => root.append('done'))
		</script>`, "OTHER", other.URL("/").Origin()))))
	other.Handle("/detour", testweb.Redirect(http.StatusFound, site.URL("/page")))
	request := requestFor(site.Handle("/", testweb.Redirect(http.StatusFound, other.URL("/detour"))))
	request.Options.Headers = []jobs.Header{"X-Token: secret", "Authorization: Bearer secret", "Cookie: sid=secret"}
	mustRender(t, shared, request)

	for _, r := range site.Requests() {
		if r.Header.Get("X-Token") != "secret" || r.Header.Get("Authorization") != "Bearer secret" || !strings.Contains(r.Header.Get("Cookie"), "sid=secret") {
			t.Errorf("%s came with %v", r.Target, r.Header)
		}
	}
	for _, r := range other.Requests() {
		if strings.Contains(fmt.Sprint(r.Header), "secret") {
			t.Errorf("another origin's %s came with %v", r.Target, r.Header)
		}
	}
	if site.Hits("/from-worker") != 1 || site.Hits("/returned") != 1 || other.Hits("/landed") != 2 {
		t.Errorf("some requests were not made: %v %v", site.Requests(), other.Requests())
	}
}

func TestProxy(t *testing.T) {
	t.Parallel()
	proxy := testweb.NewSite(t)
	var targets atomic.Value
	proxy.Handle("*", func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodConnect {
			targets.Store(r.Host)
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		testweb.HTML("<p>"+r.RequestURI+" "+r.Header.Get("Proxy-Authorization"))(w, r)
	})
	request := requestFor("http://far.test/a?b=1;a")
	request.Options.Proxy = "http://u:p@" + proxy.Addr().String()
	wantText(t, mustRender(t, shared, request), "http://far.test/a?b=1;a Basic dTpw")

	request.URL = "https://far.test/"
	if _ = mustFail(t, shared, request, jobs.UpstreamDown); targets.Load() != "far.test:443" {
		t.Errorf("the proxy was asked for a tunnel to %v", targets.Load())
	}

	proxy.Close()
	request.URL = "http://far.test/"
	if failure := mustFail(t, shared, request, jobs.UpstreamDown); !strings.Contains(failure.Message, "proxy") {
		t.Errorf("failure = %v", failure)
	}
}

package browser

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

const describe = `[navigator.userAgent, JSON.stringify(navigator.userAgentData.brands), navigator.userAgentData.platform].join(' ')`

func TestNoMarksOfAutomation(t *testing.T) {
	t.Parallel()
	checkMarks(t, shared)
}

func checkMarks(t *testing.T, pool *Pool) {
	site, other := testweb.NewSite(t), testweb.NewSite(t)
	site.Handle("/worker.js", testweb.Serve("text/javascript", `postMessage(`+describe+`)`))
	site.Handle("/shared.js", testweb.Serve("text/javascript", `onconnect = e => e.ports[0].postMessage(`+describe+`)`))
	site.Handle("/service.js", testweb.Serve("text/javascript", `onmessage = e => e.source.postMessage(`+describe+`)`))
	frame := other.Handle("/", testweb.HTML(`<script>parent.postMessage(`+describe+`, '*')</script>`))
	response := mustRender(t, pool, requestFor(site.Handle("/", testweb.HTML(`<p id=root></p><script>
		const heard = from => new Promise(done => from.onmessage = e => done(e.data));
		navigator.serviceWorker.register('/service.js').then(() => navigator.serviceWorker.ready).then(r => r.active.postMessage(1));
		const sources = [window, new Worker('/worker.js'), new SharedWorker('/shared.js').port, navigator.serviceWorker];
		Promise.all(sources.map(heard)).then(async others => {
			const own = `+describe+`, hints = await navigator.userAgentData.getHighEntropyValues(['fullVersionList']);
			const marks = {
				webdriver: navigator.webdriver,
				headless: /headless/i.test(own + JSON.stringify(hints)),
				version: !own.includes('"version":"' + own.match(/Chrome\/(\d+)/)[1] + '"'),
				window: !outerWidth || screen.width < innerWidth,
				languages: !navigator.languages.length,
				patched: !String(setTimeout).includes('[native code]') || setTimeout.name !== 'setTimeout',
			};
			root.append(['marks:', ...Object.keys(marks).filter(mark => marks[mark]), ...others.map((other, i) => other === own ? '' : i + other)].join(' '));
		})</script><iframe hidden src="`+string(frame)+`"></iframe>`))))
	wantText(t, response, "marks:")
	for _, r := range append(site.Requests(), other.Requests()...) {
		if strings.Contains(fmt.Sprint(r.Header), "Headless") || r.Header.Get("User-Agent") != response.UserAgent {
			t.Errorf("%s came with %v", r.Target, r.Header)
		}
	}
}

func TestAgentLocaleAndViewport(t *testing.T) {
	t.Parallel()
	checkSettings(t, shared)
}

func checkSettings(t *testing.T, pool *Pool) {
	site, request := serve(t, `<p id=root></p><script>root.append([navigator.userAgent, navigator.userAgentData.brands.length,
		navigator.languages, (1234.5).toLocaleString(), innerWidth, innerHeight].join(' '))</script>`)
	request.Options.UserAgent, request.Options.Locale, request.Options.Viewport = "probe/1", "de-DE", jobs.Viewport{Width: 390, Height: 844}
	wantText(t, mustRender(t, pool, request), "probe/1 0 de-DE,de 1.234,5 390 844")
	header := site.Requests()[0].Header
	if header.Get("User-Agent") != "probe/1" || header.Get("Sec-Ch-Ua") != "" || header.Get("Accept-Language") != "de-DE,de;q=0.9" {
		t.Errorf("headers = %v", header)
	}
}

func TestHintsFollowTheAgent(t *testing.T) {
	t.Parallel()
	options := jobs.Options{Fetching: jobs.Fetching{UserAgent: "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 Chrome/120.0.0.0 Mobile Safari/537.36"}}
	hints := identity(&options, "156.0.1.2").UserAgentMetadata
	if hints.Platform != "Android" || !hints.Mobile || hints.Brands[0].Version != "120" || hints.FullVersionList[0].Version != "120.0.0.0" {
		t.Errorf("hints = %+v", hints)
	}
}

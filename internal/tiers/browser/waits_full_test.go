//go:build full

package browser

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

func TestFullStalledScriptIsCut(t *testing.T) {
	t.Parallel()
	site, request := serve(t, `<p>Before.</p><script src=/never></script><p>After.`)
	site.Handle("/never", testweb.Hold(nil, nil))
	response := mustRender(t, shared, request)
	wantText(t, response, "Before. After.")
	if response.Rendering.Partial == "" {
		t.Error("not marked partial")
	}
}

func TestFullScriptThatLoopsLaterIsStopped(t *testing.T) {
	t.Parallel()
	_, request := serve(t, `<p>The content.</p><script>addEventListener('DOMContentLoaded', () => setInterval(() => { for (;;); }))</script>`)
	request.Wait.Settle = time.Second
	wantText(t, mustRender(t, shared, request), "The content.")
}

func TestFullLateContentHasTimeToSettle(t *testing.T) {
	t.Parallel()
	site, request := serve(t, `<p id=root>Loading…</p><script>
		fetch('/slow').then(r => r.text()).then(text => setTimeout(() => root.textContent = text, 400))</script>`)
	site.Handle("/slow", testweb.Delay(defaultSettle+time.Second, testweb.Text("The content.")))
	request.Wait = fetch.Wait{}
	wantText(t, mustRender(t, shared, request), "The content.")
}

func TestFullWaitUntil(t *testing.T) {
	t.Parallel()
	for _, until := range []fetch.WaitUntil{fetch.WaitCommit, fetch.WaitDOMContentLoaded, fetch.WaitLoad, fetch.WaitNetworkIdle} {
		_, request := serve(t, `<p>The content.`)
		request.Wait.Until = until
		wantText(t, mustRender(t, shared, request), "The content.")
	}
	for until, page := range map[fetch.WaitUntil]string{
		fetch.WaitCommit:      "",
		fetch.WaitLoad:        `<p>Text</p><script async src=/never></script>`,
		fetch.WaitNetworkIdle: `<p>Text</p><script>fetch('/never')</script>`,
	} {
		site, request := serve(t, page)
		if never := site.Handle("/never", testweb.Hold(nil, nil)); page == "" {
			request.URL = never
		}
		request.Wait = fetch.Wait{Until: until, Navigation: time.Second}
		failure := mustFail(t, shared, request, jobs.UpstreamDown)
		if want := "navigation to " + string(request.URL) + " timed out after 1000ms"; failure.Phase != jobs.PhaseTimeout || failure.Message != want {
			t.Errorf("%s: %+v", until, failure)
		}
	}
}

func TestFullPermit(t *testing.T) {
	t.Parallel()
	site, request := serve(t, `<script>location='/next'</script>`)
	errLater := errors.New("not now")
	request.Wait.Navigation = 8 * time.Second
	request.Permit = func(_ context.Context, next jobs.URL, _ []fetch.Redirect) error {
		if next == request.URL {
			time.Sleep(request.Wait.Navigation) // and it is not counted
			return nil
		}
		return errLater
	}
	if _, err := shared.Render(t.Context(), request); !errors.Is(err, errLater) || site.Hits("/next") != 0 {
		t.Errorf("err = %v after %d requests", err, site.Hits("/next"))
	}
}

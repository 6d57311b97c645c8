package browser

import (
	"context"
	"errors"
	"net/http"
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

func TestTabsAreBounded(t *testing.T) {
	t.Parallel()
	pool, site, release := newPool(t, Config{Tabs: 2}), testweb.NewSite(t), make(chan struct{})
	request := requestFor(site.Handle("/", testweb.Hold(release, testweb.HTML("<p>Text"))))
	var renders []<-chan outcome
	for range 5 {
		renders = append(renders, renderInBackground(t.Context(), pool, request))
	}
	eventually(t, "two tabs wait", func() bool { return site.Hits("/") == 2 })
	if n := openTabs(t, browserOf(pool)); n != 2 {
		t.Errorf("%d tabs are open", n)
	}
	close(release)
	for _, render := range renders {
		wantText(t, (<-render).response, "Text")
	}
	if site.Peak() != 2 {
		t.Errorf("%d pages were asked for at once", site.Peak())
	}
}

func TestJobOutlivesItsBrowser(t *testing.T) {
	t.Parallel()
	awaitGone(t, checkSurvives(t, newPool(t, Config{}), func(pid int) { _ = syscall.Kill(-pid, syscall.SIGKILL) }))
}

// checkSurvives harms a browser in the middle of a page, and returns its id.
func checkSurvives(t *testing.T, pool *Pool, harm func(pid int)) int {
	site, request := serve(t, `<p id=root></p><script>fetch('/data').then(r => r.text()).then(text => root.append(text))</script>`)
	site.Handle("/data", testweb.Sequence(testweb.Hold(nil, nil), testweb.Text("Text")))
	render := renderInBackground(t.Context(), pool, request)
	eventually(t, "the page runs", func() bool { return site.Hits("/data") == 1 })
	pid := browserOf(pool).pid
	harm(pid)
	if got := <-render; got.err != nil || textOf(got.response) != "Text" {
		t.Errorf("text %q, error %v", textOf(got.response), got.err)
	}
	return pid
}

func TestTabGoesWhateverThePageDoes(t *testing.T) {
	t.Parallel()
	pool := newPool(t, Config{Tabs: 1})
	site, request := serve(t, `<p>Text<script>for (;;);</script>`)
	request.Wait.Navigation = 1500 * time.Millisecond
	if failure := mustFail(t, pool, request, jobs.UpstreamDown); failure.Phase != jobs.PhaseTimeout || failure.Reason != fetch.ReasonNavigation {
		t.Errorf("failure = %+v", failure)
	}
	c := browserOf(pool)

	ctx, cancel := context.WithCancel(t.Context())
	cancelling := site.Handle("/cancel", func(http.ResponseWriter, *http.Request) { cancel() })
	if _, err := pool.Render(ctx, requestFor(cancelling)); !errors.Is(err, context.Canceled) {
		t.Errorf("err = %v", err)
	}

	wantText(t, mustRender(t, pool, requestFor(site.Handle("/next", testweb.HTML("<p>Next")))), "Next")
	eventually(t, "only the last page's window is left", func() bool { return len(pool.slots) == 0 && openTabs(t, c) <= 1 })
	c.closeIdle(0)
	eventually(t, "no renderer is left", func() bool { return !hasRenderer(c.pid) })
}

func TestCloseEndsEverything(t *testing.T) {
	t.Parallel()
	pool, site := newPool(t, Config{}), testweb.NewSite(t)
	request := requestFor(site.Handle("/", testweb.Hold(nil, nil)))
	render := renderInBackground(t.Context(), pool, request)
	eventually(t, "the page is asked for", func() bool { return site.Hits("/") == 1 })
	pid := browserOf(pool).pid

	sweep(pool.config.TempDir)
	if left, _ := os.ReadDir(pool.config.TempDir); len(left) != 1 {
		t.Errorf("a sweep left %v of a running browser", left)
	}
	_ = pool.Close()
	if left, _ := os.ReadDir(pool.config.TempDir); len(left) != 0 {
		t.Errorf("left behind: %v", left)
	}
	awaitGone(t, pid)
	if _, err := pool.Render(t.Context(), request); !errors.Is(err, errClosed) || !errors.Is((<-render).err, errClosed) {
		t.Errorf("err = %v", err)
	}
}

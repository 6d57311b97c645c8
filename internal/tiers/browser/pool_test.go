package browser

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

const remembering = `<p id=root></p><script>root.append('[' + document.cookie + '|' + (localStorage.seen ?? '') + ']');
	document.cookie = 'lasting=1; max-age=9999'; document.cookie = 'session=1'; localStorage.seen = 'yes'</script>`

func TestContextsAreClean(t *testing.T) {
	t.Parallel()
	_, request := serve(t, remembering)
	for range 2 {
		wantText(t, mustRender(t, shared, request), "[|]")
	}
}

func TestProfilePersists(t *testing.T) {
	t.Parallel()
	site, request := serve(t, remembering)
	request.Options.BrowserProfile = filepath.Join(t.TempDir(), "new profile")
	first := newPool(t, Config{})
	wantText(t, mustRender(t, first, request), "[|]")
	_ = first.Close()

	second := newPool(t, Config{})
	wantText(t, mustRender(t, second, request), "[lasting=1; session=1|yes]")
	request.Guard = guardFor(site, testweb.Resolver{}) // another guard needs another browser, in turn
	wantText(t, mustRender(t, second, request), "[lasting=1; session=1|yes]")
	request.Options.BrowserProfile = ""
	wantText(t, mustRender(t, second, request), "[|]")
}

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

func TestFaultyBrowserIsReplaced(t *testing.T) {
	t.Parallel()
	for name, harm := range map[string]func(pid int){
		"crash": func(pid int) { _ = syscall.Kill(-pid, syscall.SIGKILL) },
		"hang":  func(pid int) { _ = syscall.Kill(-pid, syscall.SIGSTOP) },
		"renderer crash": func(pid int) {
			for _, m := range groupMembers(pid) {
				if m.isRenderer() {
					_ = syscall.Kill(m.pid, syscall.SIGKILL)
				}
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			pool := newPool(t, Config{})
			pool.limits.silence = 6 * time.Second
			site, request := serve(t, `<p id=root></p><script>fetch('/data').then(r => r.text()).then(text => root.append(text))</script>`)
			site.Handle("/data", testweb.Sequence(testweb.Hold(nil, nil), testweb.Text("Text")))
			render := renderInBackground(t.Context(), pool, request)
			eventually(t, "the page runs", func() bool { return site.Hits("/data") == 1 })
			pid := browserOf(pool).pid
			harm(pid)
			if got := <-render; got.err != nil || textOf(got.response) != "Text" {
				t.Errorf("text %q, error %v", textOf(got.response), got.err)
			}
			if name != "renderer crash" {
				awaitGone(t, pid)
			}
		})
	}
}

func TestPageThatAlwaysCrashesFails(t *testing.T) {
	t.Parallel()
	pool, site := newPool(t, Config{}), testweb.NewSite(t)
	request := requestFor(site.Handle("/", func(http.ResponseWriter, *http.Request) { _ = syscall.Kill(-browserOf(pool).pid, syscall.SIGKILL) }))
	if mustFail(t, pool, request, jobs.InternalError); site.Hits("/") != maxAttempts {
		t.Errorf("%d attempts", site.Hits("/"))
	}
}

func TestTabGoesWhateverThePageDoes(t *testing.T) {
	t.Parallel()
	pool := newPool(t, Config{Tabs: 1})
	site, request := serve(t, `<p>Text<script>for (;;);</script>`)
	request.Wait.Navigation = 1500 * time.Millisecond
	if failure := mustFail(t, pool, request, jobs.UpstreamDown); failure.Phase != jobs.PhaseTimeout {
		t.Errorf("failure = %+v", failure)
	}
	c := browserOf(pool)

	ctx, cancel := context.WithCancel(t.Context())
	cancelling := site.Handle("/cancel", func(http.ResponseWriter, *http.Request) { cancel() })
	if _, err := pool.Render(ctx, requestFor(cancelling)); !errors.Is(err, context.Canceled) {
		t.Errorf("err = %v", err)
	}

	wantText(t, mustRender(t, pool, requestFor(site.Handle("/next", testweb.HTML("<p>Next")))), "Next")
	eventually(t, "no tab or renderer is left", func() bool {
		for _, m := range groupMembers(c.pid) {
			if m.isRenderer() {
				return false
			}
		}
		return openTabs(t, c) == 0
	})
}

func TestBrowserIsRetired(t *testing.T) {
	t.Parallel()
	for name, tighten := range map[string]func(*limits){
		"pages":  func(l *limits) { l.pages = 2 },
		"memory": func(l *limits) { l.memory, l.weighEvery = 1<<20, 2 },
		"idle":   func(l *limits) { l.idle = time.Second },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			pool := newPool(t, Config{})
			pool.limits.idle = time.Hour
			tighten(&pool.limits)
			_, request := serve(t, "<p>Text")
			mustRender(t, pool, request)
			first := browserOf(pool)
			mustRender(t, pool, request)
			if first != nil {
				awaitGone(t, first.pid)
			}
			eventually(t, "its folder is gone", func() bool { left, _ := os.ReadDir(pool.config.TempDir); return len(left) == 0 })
			wantText(t, mustRender(t, pool, request), "Text")
		})
	}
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

func TestUnavailable(t *testing.T) {
	request := requestFor(testweb.NewSite(t).URL("/"))
	script := func(body string) string {
		path := filepath.Join(t.TempDir(), "browser")
		if err := os.WriteFile(path, []byte("#!/bin/sh\n"+body), 0o700); err != nil {
			t.Fatal(err)
		}
		return path
	}
	for path, want := range map[string]string{
		filepath.Join(t.TempDir(), "missing"):                 "apt install",
		script("echo Firefox 140.0"):                          "Firefox 140.0",
		script("echo 156.0.1.2; echo no libnss3 >&2; exit 1"): "no libnss3",
	} {
		if failure := mustFail(t, newPool(t, Config{Path: path}), request, jobs.BrowserUnavailable); !strings.Contains(failure.Message, want) {
			t.Errorf("%q does not say %q", failure.Message, want)
		}
	}
}

func TestFindOpensBundles(t *testing.T) {
	t.Parallel()
	bundle := filepath.Join(t.TempDir(), "Google Chrome.app")
	want := filepath.Join(bundle, "Contents", "MacOS", "Google Chrome")
	if err := errors.Join(os.MkdirAll(filepath.Dir(want), 0o700), os.WriteFile(want, nil, 0o700)); err != nil {
		t.Fatal(err)
	}
	if got, err := Find(bundle + "/"); got != want {
		t.Errorf("Find = %q, %v", got, err)
	}
}

//go:build full

package browser

import (
	"net/http"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

const remembering = `<p id=root></p><script>root.append('[' + document.cookie + '|' + (localStorage.seen ?? '') + ']');
	document.cookie = 'lasting=1; max-age=9999'; document.cookie = 'session=1'; localStorage.seen = 'yes'</script>`

func TestFullProfilePersists(t *testing.T) {
	t.Parallel()
	site, request := serve(t, remembering)
	request.Options.BrowserProfile = filepath.Join(t.TempDir(), "new profile")
	first := newPool(t, Config{})
	wantText(t, mustRender(t, first, request), "[|]")
	awaitGone(t, browserOf(first).pid) // by itself, a while after its last page

	second := newPool(t, Config{})
	wantText(t, mustRender(t, second, request), "[lasting=1; session=1|yes]")
	request.Guard = guardFor(site, testweb.Resolver{}) // another guard needs another browser, in turn
	wantText(t, mustRender(t, second, request), "[lasting=1; session=1|yes]")
	request.Options.BrowserProfile = ""
	wantText(t, mustRender(t, second, request), "[|]")
}

func TestFullHungBrowserIsReplaced(t *testing.T) {
	t.Parallel()
	pool := newPool(t, Config{})
	pool.limits.silence = 6 * time.Second
	awaitGone(t, checkSurvives(t, pool, func(pid int) { _ = syscall.Kill(-pid, syscall.SIGSTOP) }))
}

func TestFullCrashedTabRunsAgain(t *testing.T) {
	t.Parallel()
	pool := newPool(t, Config{})
	pid := checkSurvives(t, pool, func(pid int) {
		for _, m := range groupMembers(pid) {
			if m.isRenderer() {
				_ = syscall.Kill(m.pid, syscall.SIGKILL)
			}
		}
	})
	if browserOf(pool).pid != pid {
		t.Error("the whole browser was replaced")
	}
}

func TestFullPageThatAlwaysCrashesFails(t *testing.T) {
	t.Parallel()
	pool, site := newPool(t, Config{}), testweb.NewSite(t)
	request := requestFor(site.Handle("/", func(http.ResponseWriter, *http.Request) { _ = syscall.Kill(-browserOf(pool).pid, syscall.SIGKILL) }))
	if _ = mustFail(t, pool, request, jobs.InternalError); site.Hits("/") != maxAttempts {
		t.Errorf("%d attempts", site.Hits("/"))
	}
}

func TestFullBrowserIsRetired(t *testing.T) {
	t.Parallel()
	for name, tighten := range map[string]func(*limits){
		"pages":  func(l *limits) { l.pages = 2 },
		"memory": func(l *limits) { l.memory, l.checkMemoryEvery = 1<<20, 2 },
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

func TestFullTheBrowserWithWindows(t *testing.T) {
	t.Parallel()
	pool := newPool(t, Config{Path: builds(t)["full"]})
	for name, check := range map[string]func(*testing.T, *Pool){
		"frames": checkFrames, "shell": checkShell, "marks": checkMarks, "settings": checkSettings, "window": checkWindow,
		"wipe":    checkWipe,
		"guard":   func(t *testing.T, pool *Pool) { checkGuard(t, pool, "") },
		"profile": func(t *testing.T, _ *Pool) { profile := t.TempDir(); checkGuard(t, newPool(t, Config{}), profile) },
	} {
		t.Run(name, func(t *testing.T) { check(t, pool) })
	}
}

// builds returns the cheapest browser and the one with windows, which differ in much.
func builds(t *testing.T) map[string]string {
	t.Helper()
	paths := map[string]string{}
	for name, k := range map[string]kind{"cheapest": {}, "full": {headed: true}} {
		programs, err := find("", k)
		if err != nil {
			t.Fatal(err)
		}
		paths[name] = programs[0]
	}
	return paths
}

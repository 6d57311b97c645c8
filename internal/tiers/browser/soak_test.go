//go:build full

package browser

import (
	"flag"
	"os"
	"runtime"
	"slices"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testweb"
)

var soakPages = flag.Int("soak.pages", 80, "pages that TestFullSoak renders")

// holdings is what a pool holds between pages.
type holdings struct{ browserKiB, heapKiB, goroutines, files int }

func holdingsOf(pool *Pool) (h holdings) {
	for _, m := range groupMembers(browserOf(pool).pid) {
		h.browserKiB += int(m.resident >> 10)
	}
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	files, _ := os.ReadDir("/dev/fd")
	h.heapKiB, h.goroutines, h.files = int(memory.HeapAlloc>>10), runtime.NumGoroutine(), len(files)
	return h
}

// TestFullSoak renders in rounds over several sites, and compares the last round with one a quarter of the way in.
// In a run of 2,000 pages both are taken at the same age of their browsers.
func TestFullSoak(t *testing.T) {
	const rounds, tabs, sites = 20, 2, 4
	pool := newPool(t, Config{Tabs: tabs})
	var requests []Request
	for range sites {
		site, request := serve(t, `<p id=root></p><script src=/app.js></script>`)
		script := `const held = new Array(1e5).fill('x'); fetch('/api').then(r => r.text()).then(text => root.append(text))`
		site.Handle("/app.js", testweb.WithHeader("Cache-Control", "max-age=9999", testweb.Serve("text/javascript", script)))
		site.Handle("/api", testweb.Text("Text"))
		requests = append(requests, request)
	}
	var after []holdings
	for round := range rounds {
		var renders []<-chan outcome
		for range *soakPages / rounds {
			renders = append(renders, renderInBackground(t.Context(), pool, requests[round%sites]))
		}
		for _, render := range renders {
			if got := <-render; textOf(got.response) != "Text" {
				t.Errorf("text %q, error %v", textOf(got.response), got.err)
			}
		}
		mustRender(t, pool, requests[round%sites]) // so that there is a browser to weigh, even if the last was just retired
		eventually(t, "the tabs are free", func() bool { return len(pool.slots) == 0 })
		after = append(after, holdingsOf(pool))
		t.Logf("after round %d: %+v", round+1, after[round])
	}
	// Windows come and go, so the browser is compared by its largest size in each half. The sites log 4 KiB a page on this heap.
	largest := func(part []holdings) int {
		return slices.MaxFunc(part, func(a, b holdings) int { return a.browserKiB - b.browserKiB }).browserKiB
	}
	early, last := after[rounds/4-1], after[rounds-1]
	if largest(after[rounds/2:]) > largest(after[:rounds/2])*5/4 || last.heapKiB > early.heapKiB+1024+4**soakPages ||
		last.goroutines > early.goroutines+10 || last.files > early.files+10 {
		t.Errorf("the pool grew from %+v to %+v", early, last)
	}
}

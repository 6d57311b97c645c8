//go:build full

package browser

import (
	"flag"
	"os"
	"runtime"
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

// TestFullSoak renders in rounds, each on a new site, and compares the last round with one a quarter of the way in.
// In a run of 2,000 pages both are taken at the same age of their browsers.
func TestFullSoak(t *testing.T) {
	const rounds, tabs = 20, 2
	pool := newPool(t, Config{Tabs: tabs})
	var after []holdings
	for round := range rounds {
		t.Run("round", func(t *testing.T) {
			site, request := serve(t, `<p id=root></p><script>fetch('/api').then(r => r.text()).then(text => root.append(text))</script>`)
			site.Handle("/api", testweb.Text("Text"))
			var renders []<-chan outcome
			for range *soakPages / rounds {
				renders = append(renders, renderInBackground(t.Context(), pool, request))
			}
			for _, render := range renders {
				if got := <-render; textOf(got.response) != "Text" {
					t.Errorf("text %q, error %v", textOf(got.response), got.err)
				}
			}
			mustRender(t, pool, request) // so that there is a browser to weigh, even if the last was just retired
		})
		eventually(t, "the tabs are closed", func() bool { return len(pool.slots) == 0 && !hasRenderer(browserOf(pool).pid) })
		after = append(after, holdingsOf(pool))
		t.Logf("after round %d: %+v", round+1, after[round])
	}
	early, last := after[rounds/4-1], after[rounds-1]
	if last.browserKiB > early.browserKiB*5/4 || last.heapKiB > early.heapKiB+1024 ||
		last.goroutines > early.goroutines+10 || last.files > early.files+10 {
		t.Errorf("the pool grew from %+v to %+v", early, last)
	}
}

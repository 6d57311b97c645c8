package e2e

import (
	"crypto/rand"
	"maps"
	"net/http"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

func TestCrawlRefresh(t *testing.T) {
	f := crawler(t)
	f.sub(t, "marks each URL", func(t *testing.T, f *fleet, site linkedSite) {
		start := site.tagged("/", "Start", "dated", "edited", "nonce", "removed", "down", "never")
		site.Handle("/dated", conditional(testweb.Article("Dated"), time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)))
		site.tagged("/edited", "Before")
		site.Handle("/nonce", func(w http.ResponseWriter, r *http.Request) {
			testweb.HTML(testweb.Article("Nonce")+"<!-- "+rand.Text()+" -->")(w, r)
		})
		site.page("/removed")
		site.page("/down")
		f.run("--crawl", "--refresh", start)
		f.wantJobs("change", "/ new, /dated new, /down new, /edited new, /never, /nonce new, /removed new")

		site.tagged("/edited", "After", site.page("/added"))
		site.Handle("/removed", testweb.Status(410))
		site.Handle("/down", testweb.Status(500))
		summary := f.run("--refresh", "--max-failures", "25")
		f.wantJobs("state, status, change", "/ done 304 same, /added done 200 new, /dated done 304 same, /down failed 500, "+
			"/edited done 200 changed, /never failed 404, /nonce done 200 same, /removed failed 410 gone")
		if want := (map[jobs.Change]int64{jobs.New: 1, jobs.Changed: 1, jobs.Same: 3, jobs.Gone: 1}); !maps.Equal(summary.Changes, want) {
			t.Errorf("enqueue counts %v, want %v", summary.Changes, want)
		}
		const titles = ` WHERE site = $1 ORDER BY title COLLATE "C"`
		f.want("/added, /down, After, Dated, Nonce, Start", `SELECT title FROM pages`+titles, siteName(site.Site))
		f.want("/added, /down, /removed, After, Before, Dated, Nonce, Start", `SELECT title FROM versions`+titles, siteName(site.Site))
		f.want("200 true true", `SELECT p.status, p.sha256 = j.sha256, p.fetched_at > p.changed_at FROM pages p JOIN jobs j USING (url) WHERE url = $1`, start)

		site.tagged("/edited", "Before")
		site.page("/removed")
		site.page("/down")
		f.run("--refresh")
		f.wantJobs("status, change", "/ 304 same, /added 200 same, /dated 304 same, /down 200 same, "+
			"/edited 200 changed, /never 404, /nonce 200 same, /removed 200 new")
		f.want("Before 2", `SELECT title, (SELECT count(*) FROM versions WHERE url = $1) FROM pages WHERE url = $1`, site.url("/edited"))
	})
	f.sub(t, "goes on below a 304", func(t *testing.T, f *fleet, site linkedSite) {
		site.tagged("/a", "A", site.tagged("/b", "B", site.page("/c")))
		wantLimits(t, f.run("--depth", "1", site.tagged("/", "Start", "a")), "depth")
		wantLimits(t, f.run("--refresh", "--depth", "3"))
		f.wantJobs("status, change", "/ 304 same, /a 304 same, /b 200 new, /c 200 new")
	})
	f.sub(t, "follows new navigation on the same text", func(t *testing.T, f *fleet, site linkedSite) {
		f.run("--crawl", site.page("/"))
		site.page("/", site.page("/a"))
		f.run("--refresh")
		f.wantJobs("change", "/ same, /a new")
	})
	f.sub(t, "compares with what its own batch saw", func(t *testing.T, f *fleet, site linkedSite) {
		page := site.tagged("/", "Before")
		f.run(page)
		site.tagged("/", "After")
		f.enqueue("meanwhile", []string{page}, "--max-age", "0")
		f.run("--refresh")
		f.wantJobs("status, change", "/ 200 changed")
	})
	f.sub(t, "sends validators past a redirect", func(t *testing.T, f *fleet, site linkedSite) {
		f.run(string(site.Handle("/old", testweb.Redirect(301, site.tagged("/new", "Moved")))))
		f.run("--refresh")
		f.wantJobs("status, change", "/old 304 same")
	})
	f.sub(t, "asks in full under another extraction", func(t *testing.T, f *fleet, site linkedSite) {
		f.run(site.tagged("/", "Start"))
		f.run("--refresh", "--selector", "h1")
		f.wantJobs("status, change", "/ 200 changed")
	})
}

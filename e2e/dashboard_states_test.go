package e2e

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

func TestDashboardShowsWhatHoldsABatch(t *testing.T) {
	t.Parallel()
	f := newFleet(t)
	ui := openDashboard(f, "--control")
	site, members := pageSite(t, numberedArticle), newWiki(t, signOutLink, testweb.HTML(signInForm))
	f.enqueue("docs", pageURLs(site, "a", brokenSitePages))
	site.Handle("/p/*", testweb.Status(http.StatusNotFound))
	f.wantExit(4, "losses_held", "enqueue", "--batch", "docs", "--refresh")
	f.enqueue("wiki", members.start(), "--crawl", "--cookies", members.signIn())
	members.signIn()
	f.wantStop(t, "wiki", "--refresh")

	ui.open("/").wantList("#batches .tag.failed", "losses held", "signed out")
	ui.open("/batch?name=wiki").shows("#stopped", "fetchmill enqueue --batch wiki --cookies FILE")
	ui.open("/batch?name=docs").shows("#held", "12 pages")
	ui.open("/batch?name=docs").shows("#actions", "fetchmill enqueue --batch docs --accept-losses")
	ask(t, http.MethodPost, ui.origin+"/batch/accept-losses?name=docs")
	f.await("0", `SELECT held FROM batches WHERE name = 'docs'`)

	closed := pageSite(t, testweb.WithHeader("Retry-After", "90", testweb.Status(http.StatusTooManyRequests)))
	f.submit("closed", pageURLs(closed, "a", 5))
	testenv.Eventually(t, "the wait", func() bool { return strings.Contains(shownText(ui.open("/batch?name=closed").root), "Retry-After") })
	ui.open("/batch?name=closed").wantList("#left")

	shared := pageSite(t, markdownPage)
	f.submit("gentle", pageURLs(shared, "a", 9), "--site-rpm", "0.1")
	f.await("1", `SELECT done FROM batches WHERE name = 'gentle'`)
	f.submit("eager", pageURLs(shared, "b", 9), "--site-rpm", "600")
	ui.open("/batch?name=eager").shows("#waiting", "its turn with a slower batch")
	ui.open("/batch?name=gentle").shows("#waiting", "the batch's limit of 0.1 a minute")

	var urls []string
	for range 11 {
		urls = append(urls, pageURLs(pageSite(t, markdownPage), "a", 2)...)
	}
	f.submit("wide", urls, "--site-rpm", "0.1")
	ui.open("/batch?name=wide").shows("#waiting h2", "more are waiting")
}

func TestDashboardExcludesAPattern(t *testing.T) {
	t.Parallel()
	f, site := newFleet(t), pageSite(t, numberedArticle)
	ui := openDashboard(f)
	start := site.Handle("/p/", testweb.HTML(testweb.Article("Home", "/p/about", "/p/list?sort=up&tag=a", "/p/list?tag=b&sort=down", "/p/old")))
	f.enqueue("shop", []string{string(start)}, "--crawl", "--follow-all", "--exclude-url", "old$")
	command := ui.open("/batch?name=shop").follow("#facts a", "URL patterns").shows("#patterns .command", "sort")
	shell := f.Command
	shell.Program = "sh"
	shell.Output(t, "-c", fmt.Sprintf(`PATH="%s:$PATH"; %s`, filepath.Dir(testenv.Binary(t)), shownText(command)))
	f.do("enqueue", "--batch", "shop", "--refresh")
	ui.open("/batch?name=shop").wantList("#jobs td a", string(start), string(start)+"about")
}

func TestDashboardWalksAListBothWays(t *testing.T) {
	t.Parallel()
	f, site := newFleet(t), newLinkedSite(t)
	ui := openDashboard(f)
	target := site.url("/target")
	moved := string(site.Handle("/moved", testweb.Redirect(http.StatusFound, site.URL("/target"))))
	sums := string(site.Handle("/sums.txt", testweb.Text("It is 2*3*4\nin all.\n")))
	f.enqueue("river", []string{target})
	site.page("/target")
	f.enqueue("river", []string{moved, sums})

	batch := ui.open("/batch?name=river")
	batch.follow("#jobs td a", target).shows("#problem", "Its job failed")
	batch.follow("#jobs td a", sums).shows("pre", "2*3*4")
	rows, read := batch.all("#jobs td a"), batch.follow("#jobs td a", "")
	for _, row := range rows[1:] {
		read = read.follow("a[rel=next]", "")
		read.shows("a.origin", shownText(row))
	}
	read.follow("a[rel=next]", "").shows("#jobs h2", "1 to 3 of 3")
	read.follow("a[rel=prev]", "").follow("a[rel=prev]", "").shows("a.origin", shownText(rows[0]))
	ui.open("/batch?name=river&skipped=50").shows("#jobs h2", "1 to 3 of 3")

	f.do("delete", moved)
	ui.search(moved).shows("#problem", "or it was deleted")
	f.do("delete", "--block", sums)
	ui.search(sums).shows("#problem", "deleted and blocked")
}

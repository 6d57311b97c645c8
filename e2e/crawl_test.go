package e2e

import (
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/testweb"
)

func TestFullCrawlScope(t *testing.T) {
	f := crawler(t)
	f.sub(t, "the start's folder, each URL once", func(t *testing.T, f *fleet, site linkedSite) {
		elsewhere := newLinkedSite(t)
		start := site.page("/docs/", "a", "a#top", "http://[broken", "b", "/blog/", "/docs-old/", "logo.png", elsewhere.page("/docs/x"))
		site.page("/docs/a", "./", "b", "deep/c")
		site.page("/docs/b", "a", "missing", "i.php?/topic/7/&b=1&a=2")
		site.page("/docs/deep/c", "../a")
		site.page("/docs/i.php")
		summary := f.run("--crawl", start)
		site.wantAsked(t, "/docs/ /docs/a /docs/b /docs/deep/c /docs/missing /docs/i.php?/topic/7/&b=1&a=2")
		elsewhere.wantAsked(t, "")
		if wantLimits(t, summary); summary.Input != 1 || summary.Found != 5 || summary.Done != 5 || summary.Failed != 1 {
			t.Errorf("the counts are %+v", summary)
		}
		f.want("/blog/", `SELECT text FROM links WHERE from_url = $1 AND to_url = $2`, start, site.url("/blog/"))
	})
	for scope, want := range map[string]string{"host": "", "site": ", /next-door done"} {
		f.sub(t, scope, func(t *testing.T, f *fleet, site linkedSite) {
			listener, err := net.Listen("tcp", siteName(site.Site)+":0") // another host, of the same site
			check(t, err)
			neighbour := &httptest.Server{Listener: listener, Config: &http.Server{Handler: http.HandlerFunc(markdownPage)}}
			neighbour.Start()
			defer neighbour.Close()
			f.run("--crawl", "--scope", scope, site.page("/docs/", site.page("/blog/"), neighbour.URL+"/next-door", newLinkedSite(t).page("/far")))
			f.wantJobs("state", "/blog/ done, /docs/ done"+want)
		})
	}
	f.sub(t, "a start that redirects takes the scope along", func(t *testing.T, f *fleet, site linkedSite) {
		moved := newLinkedSite(t)
		moved.page("/v2/guide/intro.html", "./")
		f.run("--crawl", string(site.Handle("/go", testweb.Redirect(301, moved.page("/v2/guide/", "intro.html", "/v1/", site.page("/back"))))))
		site.wantAsked(t, "/go")
		moved.wantAsked(t, "/v2/guide/ /v2/guide/intro.html")
	})
	f.sub(t, "and keeps the folder that was given", func(t *testing.T, f *fleet, site linkedSite) {
		site.page("/docs/start/install/", site.page("/docs/api/"), site.page("/blog/"))
		f.run("--crawl", string(site.Handle("/docs/", testweb.Redirect(302, site.page("/docs/start/intro/", "../install/")))))
		site.wantAsked(t, "/docs/ /docs/start/intro/ /docs/start/install/ /docs/api/")
	})
	f.sub(t, "a crawl that the scope cuts short says so", func(t *testing.T, f *fleet, site linkedSite) {
		wantLimits(t, f.run("--crawl", site.page("/docs/intro/", site.page("/docs/api/"))), "scope")
		wantPhrases(t, f.do("enqueue", "--batch", t.Name()), "left out by: scope", "--scope host")
	})
	f.sub(t, "the origin's Markdown hides no menu", func(t *testing.T, f *fleet, site linkedSite) {
		negotiated := func(path string, menu ...string) string {
			return string(site.Handle(path, func(w http.ResponseWriter, r *http.Request) {
				if strings.Contains(r.Header.Get("Accept"), "text/markdown") {
					markdownPage(w, r)
				} else {
					testweb.HTML(testweb.Article(path, menu...))(w, r)
				}
			}))
		}
		start := negotiated("/", negotiated("/guide/", negotiated("/guide/deep")))
		f.enqueue("before the crawl", []string{start}, "--site-rpm", "0")
		f.want("markdown", `SELECT tier FROM pages WHERE url = $1`, start)
		f.run("--crawl", "--max-age", "1h", start)
		site.wantAsked(t, "/ / /guide/ /guide/deep")
	})
	f.sub(t, "an inner link that redirects does not", func(t *testing.T, f *fleet, site linkedSite) {
		other := newLinkedSite(t)
		site.Handle("/out", testweb.Redirect(302, other.page("/landing", "/more", site.page("/planted"))))
		f.run("--crawl", site.page("/", "out"))
		site.wantAsked(t, "/ /out")
		other.wantAsked(t, "/landing")
	})
	f.sub(t, "include and exclude", func(t *testing.T, f *fleet, site linkedSite) {
		start := site.page("/", "/api/a", "/api/v1/b", "/guide/c", "/guide/deep/d", "/guide/old/e", "/blog/f")
		f.run("--crawl", "--include", "/api/*", "--include", "/guide/**", "--exclude", "**/old/**", start)
		site.wantAsked(t, "/ /api/a /guide/c /guide/deep/d")
		if result := f.Run(t, "enqueue", "--include", "/api/*", start); result.Code != 2 || !strings.Contains(result.Stderr, "--crawl") {
			t.Errorf("--include with nothing to follow gave %+v", result)
		}
	})
	f.sub(t, "strip-params", func(t *testing.T, f *fleet, site linkedSite) {
		start := site.page("/", "a?utm_source=x", "a?utm_medium=y&ref=1", "a?z=%7e&utm_id=1&b")
		f.run("--crawl", "--strip-params", "utm_*,ref", start+"?utm_campaign=c")
		site.wantAsked(t, "/ /a /a?z=%7e&b")
	})
	f.sub(t, "robots.txt holds for links", func(t *testing.T, f *fleet, site linkedSite) {
		site.Handle("/robots.txt", testweb.Text("User-agent: *\nDisallow: /private"))
		f.run("--crawl", site.page("/", site.page("/private")))
		site.wantAsked(t, "/")
		f.wantJobs("detail ->> 'rule'", "/, /private robots")
	})
	f.sub(t, "links in Markdown, and in a page with no text", func(t *testing.T, f *fleet, site linkedSite) {
		site.Handle("/frame", testweb.HTML(`<a href="leaf"><img src="leaf.png"></a>`))
		site.page("/leaf")
		f.run("--crawl", "--render", "never", string(site.Handle("/", testweb.Serve("text/markdown", "# Start\n\nSee [the frame](frame).\n"))))
		site.wantAsked(t, "/ /frame /leaf")
	})
	f.sub(t, "a reused page has its links followed", func(t *testing.T, f *fleet, site linkedSite) {
		start := site.page("/", site.page("/a"))
		f.enqueue("before", []string{start})
		f.run("--crawl", start)
		site.wantAsked(t, "/ /a")
		f.wantJobs("state", "/ done, /a done")
	})
}

func TestCrawlFollowsTheLinksOfARenderedPage(t *testing.T) {
	f, site := crawler(t), newLinkedSite(t)
	site.page("/app/guide")
	site.Handle("/app.js", testweb.Serve("text/javascript", fmt.Sprintf(
		`document.getElementById("root").innerHTML = %q.replace("ROUTE", location.hash || "home")`,
		testweb.Article("The app at ROUTE", "guide", "#/install", "#top"))))
	f.run("--crawl", string(site.Handle("/app/", testweb.HTML(`<!doctype html><title>App</title><div id="root"></div><script src="/app.js"></script>`))))
	f.wantJobs("tier, depth", "/app/ browser 0, /app/#/install browser 1, /app/guide http 1")
}

func TestCrawlResolvesLinksWhereThePageEnded(t *testing.T) {
	f, site := crawler(t), newLinkedSite(t)
	var starts []string
	for way, page := range map[string]string{
		"meta":   `<meta http-equiv="refresh" content="0; url=/meta/guide/">`,
		"script": `<script>location.replace("/script/guide/")</script>`,
		"base":   strings.Replace(testweb.Article("Base", "intro.html"), "<title>", `<base href="/base/guide/"><title>`, 1),
	} {
		site.page("/"+way+"/guide/", "intro.html")
		site.page("/" + way + "/guide/intro.html")
		starts = append(starts, string(site.Handle("/go-"+way, testweb.HTML(page))))
	}
	f.run(append(starts, "--crawl")...)
	f.wantJobs("state", "/base/guide/intro.html done, /go-base done, /go-meta done, /go-script done, /meta/guide/intro.html done, /script/guide/intro.html done")
}

func TestFullCrawlDepth(t *testing.T) {
	f := crawler(t)
	for depth, want := range []string{"/0", "/0 /1", "/0 /1 /2"} {
		f.sub(t, fmt.Sprint(depth), func(t *testing.T, f *fleet, site linkedSite) {
			site.page("/1", "0", "2")
			site.page("/2", "0", "1")
			summary := f.run("--depth", fmt.Sprint(depth), site.page("/0", "1"))
			if site.wantAsked(t, want); depth < 2 {
				wantLimits(t, summary, "depth")
			} else {
				wantLimits(t, summary) // links back to known pages are not kept out
			}
		})
	}
	// The short way to /x, through /slow, turns up only after the long way has reached it.
	for name, holdX := range map[string]bool{"a shorter path to a page that is done": false, "a shorter path to a page under way": true} {
		f.sub(t, name, func(t *testing.T, f *fleet, site linkedSite) {
			slow, x := make(chan struct{}), make(chan struct{})
			site.Handle("/slow", testweb.Hold(slow, testweb.HTML(testweb.Article("Slow", "x"))))
			site.Handle("/x", testweb.Hold(x, testweb.HTML(testweb.Article("X", "y"))))
			site.page("/a", "b")
			site.page("/b", "x")
			site.page("/y", "z")
			site.page("/z", "beyond")
			const jobState = `SELECT state FROM jobs WHERE url = $1`
			enqueue := f.startEnqueue(t.Name(), []string{site.page("/", "slow", "a")}, "--depth", "4")
			if holdX {
				f.await("running", jobState, site.url("/x"))
				close(slow)
				f.await("done", jobState, site.url("/slow"))
				close(x)
			} else {
				close(x)
				f.await("done", jobState, site.url("/y"))
				close(slow)
			}
			wantLimits(t, f.summary(enqueue), "depth")
			f.wantJobs("depth", "/ 0, /a 1, /b 2, /slow 1, /x 2, /y 3, /z 4")
			site.wantAsked(t, "/ /a /b /slow /x /y /z")
		})
	}
}

func TestCrawlMaxPagesIsExactOverWorkers(t *testing.T) {
	t.Parallel()
	f, site := newFleet(t), newLinkedSite(t)
	f.workers(4, "--concurrency", "2")
	site.Handle("/*", func(w http.ResponseWriter, r *http.Request) {
		below := strings.TrimSuffix(r.URL.Path, "/")
		testweb.HTML(testweb.Article(r.URL.Path, "/", below+"0", below+"1", below+"2"))(w, r)
	})
	site.Handle("/robots.txt", testweb.Status(404))
	for _, pages := range []int{50, 80} { // a refresh goes on to a higher limit
		summary := f.run("--refresh", "--max-pages", fmt.Sprint(pages), "--site-concurrency", "8", site.url("/p"))
		wantLimits(t, summary, "max-pages")
		f.awaitDone(t.Name(), pages)
	}
	wantRequests(t, site.Site, 50+80)
	if said := f.do("enqueue", "--batch", t.Name()); !strings.Contains(said, "left out by: max-pages") {
		t.Errorf("enqueue does not name the limit:\n%s", said)
	}
	f.want("[max-pages]", `SELECT limits FROM batches`)
}

func TestCrawlTrapsEnd(t *testing.T) {
	f := crawler(t)
	for limit, trap := range map[string]struct {
		links func(*http.Request) []string
		most  int64
	}{
		"session-id": {func(*http.Request) []string {
			return []string{"/a?PHPSESSID=" + rand.Text(), "/b;jsessionid=" + rand.Text()}
		}, 3},
		"repeating-path": {func(*http.Request) []string { return []string{"docs/", "api/", "blog/", "help/"} }, 30},
		"calendar": {func(r *http.Request) []string {
			month, err := time.Parse("2006-01", path.Base(r.URL.Path))
			if err != nil {
				return []string{time.Now().Format("/calendar/2006-01")}
			}
			return []string{month.AddDate(0, 1, 0).Format("2006-01"), month.AddDate(0, -1, 0).Format("2006-01")}
		}, 8*12 + 1},
	} {
		f.sub(t, limit, func(t *testing.T, f *fleet, site linkedSite) {
			site.Handle("/*", func(w http.ResponseWriter, r *http.Request) {
				testweb.HTML(testweb.Article(rand.Text(), trap.links(r)...))(w, r) // always new text, so that only the rule can end it
			})
			summary := f.run("--crawl", site.url("/"))
			if wantLimits(t, summary, limit); summary.Done < 3 || summary.Done > trap.most {
				t.Errorf("the crawl ended after %d pages, want 3 to %d", summary.Done, trap.most)
			}
		})
	}
}

package model

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

const (
	pagesPerSite = 8
	// secret is in what a site sends to those who are signed in, and in nothing else.
	secret = "confidential"
)

// pageState is all that can change about a page. Each part has few values, so that pages meet and return.
type pageState struct {
	text, price, author       int
	status                    int
	noAITag, noAIHeader       bool
	moved, canonical, hasETag bool
}

// origin is a site whose pages are edited at random. It tells callers apart by language, agent and credentials.
type origin struct {
	*testweb.Site
	mu       sync.Mutex
	pages    [pagesPerSite]pageState
	requests int
}

func newOrigin(t *testing.T) *origin {
	o := &origin{Site: testweb.NewSite(t)}
	var links []string
	for i := range o.pages {
		o.pages[i] = pageState{text: i % 5, status: http.StatusOK, hasETag: i%2 == 0}
		links = append(links, fmt.Sprint("/p/", i))
	}
	o.Handle("/", testweb.HTML(testweb.Article("Home", links...)))
	o.Handle("/p/*", o.serve)
	o.Handle("/moved/*", o.serve)
	return o
}

func (o *origin) page(i int) string { return string(o.URL(fmt.Sprint("/p/", i))) }

func (o *origin) edit(random *rand.Rand) {
	o.mu.Lock()
	defer o.mu.Unlock()
	p := &o.pages[random.IntN(pagesPerSite)]
	switch random.IntN(10) {
	case 0, 1, 2:
		p.text = random.IntN(5)
	case 3:
		p.price = random.IntN(3)
	case 4:
		p.author = random.IntN(3)
	case 5:
		p.status = pick(random, 200, 200, 200, 404, 451)
	case 6:
		p.noAITag = random.IntN(3) == 0
	case 7:
		p.noAIHeader = random.IntN(3) == 0
	case 8:
		p.moved = !p.moved
	default:
		p.canonical = !p.canonical
	}
}

func (o *origin) serve(w http.ResponseWriter, r *http.Request) {
	i, _ := strconv.Atoi(path.Base(r.URL.Path))
	o.mu.Lock()
	o.requests++
	p, request := o.pages[i], o.requests
	o.mu.Unlock()

	view := viewFor(r)
	if p.noAIHeader {
		w.Header().Set("X-Robots-Tag", "noai")
	}
	body := p.html(view, r.URL.Path)
	etag := strconv.Quote(jobs.HashOf([]byte(body)).String())
	if p.hasETag {
		w.Header().Set("ETag", etag)
	}
	switch {
	case p.moved && strings.HasPrefix(r.URL.Path, "/p/"):
		http.Redirect(w, r, fmt.Sprint("/moved/", i), http.StatusFound)
	case p.status != http.StatusOK:
		w.WriteHeader(p.status)
	case view != "" && i == 0:
		w.WriteHeader(http.StatusNotFound)
	case p.hasETag && r.Header.Get("If-None-Match") == etag:
		w.WriteHeader(http.StatusNotModified)
	default:
		testweb.HTML(fmt.Sprintf("%s<!-- request %d -->", body, request))(w, r)
	}
}

func viewFor(r *http.Request) string {
	switch {
	case r.Header.Get("Authorization") != "":
		return secret + " " + r.Header.Get("Authorization")
	case strings.HasPrefix(r.Header.Get("Accept-Language"), "de"):
		return "german"
	case strings.Contains(r.UserAgent(), "Mobile"):
		return "mobile"
	default:
		return ""
	}
}

func (p pageState) html(view, at string) string {
	head := fmt.Sprintf(`<meta name="author" content="Miller %c"><meta name="sku" content="%d %s">
<script type="application/ld+json">{"@type": "Thing", "identifier": "price %[2]d"}</script>`, 'A'+p.author, p.price, view)
	if p.noAITag {
		head += `<meta name="robots" content="noai">`
	}
	if p.canonical {
		head += `<link rel="canonical" href="` + at + `">`
	}
	return strings.Replace(testweb.Article(fmt.Sprint("mill ", p.text, " ", view)), "</head>", head+"</head>", 1)
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

package tiers

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/extract/documents"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

// ample is a time that no step needs, even on a loaded machine.
const ample = 90 * time.Second

// shared has a browser, and knows no names.
var shared *Ladder

func TestMain(m *testing.M) {
	documents.ServeIfChild()
	shared = New(Config{Tabs: 4, Resolver: testweb.Resolver{}})
	code := m.Run()
	_ = shared.Close()
	os.Exit(code)
}

func newLadder(t testing.TB, config Config) *Ladder {
	t.Helper()
	if config.Resolver == nil {
		config.Resolver = testweb.Resolver{}
	}
	ladder := New(config)
	t.Cleanup(func() { _ = ladder.Close() })
	return ladder
}

var errBrowser = errors.New("the fetch wanted the browser")

// gate keeps the browser shut unless told otherwise, so that most tests also show that none is started.
type gate struct {
	permit  func(next jobs.URL, chain []fetch.Redirect) error
	browser bool
	renders int
}

func (g *gate) Permit(_ context.Context, next jobs.URL, chain []fetch.Redirect) error {
	if g.permit == nil {
		return nil
	}
	return g.permit(next, chain)
}

func (g *gate) EnterOCR(context.Context, *fetch.Response) error { return nil }

func (g *gate) EnterBrowser(context.Context, *fetch.Response) error {
	if g.renders++; !g.browser {
		return errBrowser
	}
	return nil
}

// ask returns a batch's request that may reach loopback, and not the browser.
func ask(u jobs.URL) Request {
	options := testweb.Options()
	options.Timeout = ample
	return Request{URL: u, Options: &options, Gate: new(gate)}
}

// browse returns a request that may go to the browser, and waits long enough for a loaded machine.
func browse(u jobs.URL) Request {
	req := ask(u)
	req.Gate, req.Call = &gate{browser: true}, &fetch.Call{Wait: fetch.Wait{Settle: ample}}
	return req
}

func fetchBy(t testing.TB, ladder *Ladder, req Request) fetch.Result {
	t.Helper()
	result, err := ladder.Fetch(t.Context(), req)
	if err != nil {
		t.Fatalf("Fetch(%s): %v", req.URL, err)
	}
	return result
}

func fetchURL(t testing.TB, req Request) fetch.Result {
	t.Helper()
	return fetchBy(t, shared, req)
}

// wantPage checks the tier, and that the Markdown has each text exactly once.
func wantPage(t testing.TB, result fetch.Result, tier jobs.Tier, texts ...string) *fetch.Page {
	t.Helper()
	if result.Page == nil || result.Failure != nil {
		t.Fatalf("no page, but %#v", result.Failure)
	}
	if result.Page.Tier != tier {
		t.Errorf("tier = %s, want %s", result.Page.Tier, tier)
	}
	for _, text := range texts {
		if n := strings.Count(result.Page.Markdown, text); n != 1 {
			t.Errorf("%q stands %d times in %.600q", text, n, result.Page.Markdown)
		}
	}
	return result.Page
}

// wantFailure takes a code and its rule, phase, reason or type, as in "upstream_down/dns/nxdomain".
func wantFailure(t testing.TB, result fetch.Result, want string) jobs.Failure {
	t.Helper()
	if result.Failure == nil || result.Page != nil {
		t.Fatalf("got the page %.300v, want %s", result.Page, want)
	}
	f := *result.Failure
	parts := []string{string(f.Code), string(f.Rule), string(f.Phase), string(f.Reason), f.ContentType}
	if got := strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), "/"); got != want || f.Message == "" {
		t.Errorf("got %s (%s), want %s", got, f.Message, want)
	}
	return f
}

func wantLinks(t testing.TB, result fetch.Result, want ...jobs.URL) {
	t.Helper()
	if !slices.EqualFunc(result.Links, want, func(link fetch.Link, u jobs.URL) bool { return link.URL == u }) {
		t.Errorf("links = %v, want %v", result.Links, want)
	}
}

func wantHits(t testing.TB, site *testweb.Site, target string, want int) {
	t.Helper()
	if got := site.Hits(target); got != want {
		t.Errorf("%s was asked for %d times, want %d", target, got, want)
	}
}

const (
	story   = "The miller keeps a ledger of every sack that comes in."
	chrome  = `<header><nav><a href="/">Home</a> <a href="/shop">Shop</a></nav></header>`
	imprint = `<footer><p>Mill Ltd, 1 River Lane. All rights reserved.</p></footer>`
	// shell shows story once its script has run.
	shell = `<!doctype html><title>App</title>` + chrome + `<div id="root"></div>` + imprint +
		`<script>document.getElementById("root").innerHTML = "<article><p>` + story + `</p></article>"</script>`
	wall   = `<!doctype html><title>Just a moment...</title><p>Checking your browser.</p>`
	signIn = `<title>Welcome</title><form method="post"><label>Name <input name="user"></label><input type="password"></form>`
)

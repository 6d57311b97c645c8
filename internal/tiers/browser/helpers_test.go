package browser

import (
	"context"
	"errors"
	"net/netip"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/proto"
	"golang.org/x/net/html"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/netguard"
	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

// ample is a time that no step needs, even on a loaded machine.
const ample = 90 * time.Second

// shared serves the tests that do nothing to their browser.
var shared *Pool

func TestMain(m *testing.M) {
	shared = New(Config{Tabs: 6})
	code := m.Run()
	_ = shared.Close()
	os.Exit(code)
}

func newPool(t *testing.T, config Config) *Pool {
	t.Helper()
	config.TempDir = t.TempDir()
	pool := New(config)
	t.Cleanup(func() { _ = pool.Close() })
	return pool
}

// requestFor returns a request that may reach loopback, looks up no name, and is in no hurry.
func requestFor(u jobs.URL) Request {
	options := testweb.Options()
	options.Timeout = ample
	return Request{
		URL: u, Start: u, Options: &options, Wait: fetch.Wait{Settle: ample},
		Guard: netguard.New(options.Guard, testweb.Resolver{}),
	}
}

// serve returns a request for a page on a new site.
func serve(t *testing.T, page string) (*testweb.Site, Request) {
	t.Helper()
	site := testweb.NewSite(t)
	return site, requestFor(site.Handle("/", testweb.HTML(page)))
}

// guardFor admits the one site, and resolves names from the table.
func guardFor(site *testweb.Site, names testweb.Resolver) *netguard.Guard {
	only := jobs.CIDR{Prefix: netip.PrefixFrom(site.Addr().Addr(), 32)}
	return netguard.New(jobs.Guard{AllowPrivate: []jobs.CIDR{only}, AllowPorts: []jobs.Port{jobs.AnyPort}}, names)
}

func mustRender(t *testing.T, pool *Pool, request Request) *fetch.Response {
	t.Helper()
	response, err := pool.Render(t.Context(), request)
	if err != nil {
		t.Fatalf("Render(%s): %v", request.URL, err)
	}
	return response
}

func mustFail(t *testing.T, pool *Pool, request Request, code jobs.Code) *jobs.Failure {
	t.Helper()
	response, err := pool.Render(t.Context(), request)
	failure, ok := errors.AsType[*jobs.Failure](err)
	if !ok || failure.Code != code {
		t.Fatalf("Render(%s) = %q, %#v; want %s", request.URL, textOf(response), err, code)
	}
	return failure
}

// textOf returns the words of a rendering, without those in scripts, styles and templates.
func textOf(response *fetch.Response) string {
	if response == nil || response.Rendering == nil {
		return ""
	}
	return textIn(string(response.Rendering.HTML))
}

func textIn(page string) string {
	var words []string
	var visit func(*html.Node)
	visit = func(n *html.Node) {
		switch {
		case n.Type == html.TextNode:
			words = append(words, strings.Fields(n.Data)...)
		case n.Data != "script" && n.Data != "style" && n.Data != "template" && n.Data != "head":
			for child := range n.ChildNodes() {
				visit(child)
			}
		}
	}
	root, _ := html.Parse(strings.NewReader(page))
	visit(root)
	return strings.Join(words, " ")
}

func wantText(t *testing.T, response *fetch.Response, want string) {
	t.Helper()
	if got := textOf(response); got != want {
		t.Errorf("text = %q, want %q", got, want)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(ample); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain until %s", what)
		}
	}
}

// browserOf returns the pool's one current browser, or nil.
func browserOf(pool *Pool) *chromium {
	pool.mu.Lock()
	defer pool.mu.Unlock()
	for _, in := range pool.current {
		<-in.ready
		return in.chromium
	}
	return nil
}

func openTabs(t *testing.T, c *chromium) (count int) {
	t.Helper()
	targets, err := proto.TargetGetTargets{}.Call(c.browser)
	if err != nil {
		t.Fatal(err)
	}
	for _, target := range targets.TargetInfos {
		if target.Type == "page" {
			count++
		}
	}
	return count
}

func hasRenderer(pid int) bool { return slices.ContainsFunc(groupMembers(pid), member.isRenderer) }

func awaitGone(t *testing.T, pid int) {
	t.Helper()
	eventually(t, "the browser's processes are gone", func() bool { return len(groupMembers(pid)) == 0 })
}

type outcome struct {
	response *fetch.Response
	err      error
}

func renderInBackground(ctx context.Context, pool *Pool, request Request) <-chan outcome {
	done := make(chan outcome, 1)
	go func() {
		response, err := pool.Render(ctx, request)
		done <- outcome{response, err}
	}()
	return done
}

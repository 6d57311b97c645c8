package tiers

import (
	"context"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

var heavyPage = "<p>" + story + "</p>" + strings.Repeat("<p>a mill turns on", 40_000) + "<p>The end."

func TestLightPagesAndCallsPassAHeavyPageThatWaits(t *testing.T) {
	ladder, site := newLadder(t, Config{}), testweb.NewSite(t)
	gzipped := func(page string) jobs.URL {
		return testweb.NewSite(t).Handle("/", testweb.WithHeader("Content-Encoding", "gzip", testweb.HTML(testweb.Compress("gzip", page))))
	}
	read := func(req Request, want string) {
		if result, err := ladder.Fetch(t.Context(), req); err != nil || result.Page == nil || !strings.Contains(result.Page.Markdown, want) {
			t.Errorf("%s gave %v, %v", req.URL, result.Failure, err)
		}
	}
	readers := ladder.readers
	for _, u := range []jobs.URL{gzipped(heavyPage), site.Handle("/", testweb.HTML(heavyPage))} {
		if !readers.heavy.TryAcquire(readers.heavySize) {
			t.Fatal("memory is still set aside")
		}
		req, waited := ask(u), false
		req.AwaitMemory = func(ctx context.Context, parked bool, wait func(context.Context) error) error {
			waited = parked && len(readers.cores) == 0
			call := ask(u)
			call.Call = &fetch.Call{}
			read(call, "The end.")
			read(ask(gzipped(testweb.Article("Mills"))), "mill")
			readers.heavy.Release(readers.heavySize)
			return wait(ctx)
		}
		if read(req, "The end."); !waited {
			t.Errorf("%s did not wait, or held a core meanwhile", u)
		}
	}
}

func TestPageThatCannotFitIsRefused(t *testing.T) {
	ladder := newLadder(t, Config{Memory: Memory{Budget: 30e6, Limit: 30e6}})
	result, err := ladder.Fetch(t.Context(), ask(testweb.NewSite(t).Handle("/", testweb.HTML(heavyPage))))
	if failure := result.Failure; err != nil || failure == nil || failure.Code != jobs.TooLarge || !strings.Contains(failure.Message, "limited to 30 MB") {
		t.Errorf("got %v, %v", failure, err)
	}
}

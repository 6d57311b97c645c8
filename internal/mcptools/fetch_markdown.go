package mcptools

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

var fetchMarkdownTool = tool{
	name: "fetch_url_as_markdown",
	description: "Get the main content of a web page, PDF or Office file as one Markdown string, however long. Runs JavaScript if the page needs it. " +
		`A failure starts with "ERROR:".`,
	hints:      readsWeb,
	newRequest: func() request { return new(fetchMarkdown) },
}

const (
	defaultTimeoutMS      = int64(fetch.CallNavigation / time.Millisecond)
	defaultPollBudgetMS   = 5000
	defaultPollIntervalMS = 250
	longestWaitMS         = 300_000
	// maxMarkdown keeps a message under the 10 MiB at which the TypeScript SDK hangs up.
	maxMarkdown = 8 << 20
)

type fetchMarkdown struct {
	url, selector, userAgent, locale        string
	waitUntil                               fetch.WaitUntil
	timeoutMS, pollBudgetMS, pollIntervalMS int64
	headless                                bool
	viewport                                jobs.Viewport
	maxAge                                  maxAge

	// boundsHTTP says that timeoutMS has taken the place of --timeout.
	boundsHTTP bool
}

func (r *fetchMarkdown) params() []param {
	return []param{
		address("url", &r.url, "").required(),
		choice("wait_until", &r.waitUntil, "", fetch.WaitDOMContentLoaded, fetch.WaitLoad, fetch.WaitNetworkIdle, fetch.WaitCommit),
		number("timeout_ms", &r.timeoutMS, span{byDefault: defaultTimeoutMS, most: longestWaitMS}, "For navigation"),
		flag("headless", &r.headless, true, "false shows the browser, which some bot walls let pass"),
		number("poll_budget_ms", &r.pollBudgetMS, span{byDefault: defaultPollBudgetMS, most: longestWaitMS}, "Longest wait for content to settle"),
		number("poll_interval_ms", &r.pollIntervalMS, span{byDefault: defaultPollIntervalMS, most: longestWaitMS}, ""),
		text("selector", &r.selector, "CSS: keep only what matches"),
		viewport("viewport", &r.viewport, "Such as 1280x800"),
		text("user_agent", &r.userAgent, ""),
		text("locale", &r.locale, "Such as de-DE"),
		r.maxAge.param(),
	}
}

func (r *fetchMarkdown) answer(ctx context.Context, s *Server) (reply, error) {
	options := r.maxAge.applyTo(s.options)
	options.Selector = cmp.Or(r.selector, options.Selector)
	options.UserAgent = cmp.Or(r.userAgent, options.UserAgent)
	options.Locale = cmp.Or(r.locale, options.Locale)
	options.Viewport = cmp.Or(r.viewport, options.Viewport)
	options.Headed = options.Headed || !r.headless
	if err := options.Check(); err != nil {
		return reply{}, err
	}
	r.timeoutMS = cmp.Or(r.timeoutMS, longestWaitMS) // to browser libraries, 0 is no limit
	// Whichever tier waits for the document, the caller's limit holds.
	timeout := time.Duration(r.timeoutMS) * time.Millisecond
	if r.boundsHTTP = timeout <= options.Timeout; r.boundsHTTP {
		options.Timeout = timeout
	}

	result, err := s.fetch(ctx, jobRequest{r.url, options, fetch.Call{Wait: r.wait()}})
	if err != nil {
		return reply{}, err
	}
	markdown := result.Page.Markdown
	if n := fitting(markdown, maxMarkdown); n < len(markdown) {
		markdown = fmt.Sprintf("%s\n\n[Cut at byte %d of %d; read_page has the rest from that offset.]", markdown[:n], n, len(markdown))
	}
	if reason := result.Page.Partial; reason != "" {
		markdown = fmt.Sprintf("%s\n\n[This page is partial (%s): %s.]", strings.TrimRight(markdown, "\n"), reason, jobs.ExplainPartial(reason))
	}
	return reply{text: markdown}, nil
}

// wait leaves each default zero, so that such a call shares its response with read_page and with batches.
func (r *fetchMarkdown) wait() fetch.Wait {
	duration := func(ms, byDefault int64) time.Duration {
		if ms == byDefault {
			return 0
		}
		return time.Duration(max(ms, 1)) * time.Millisecond
	}
	wait := fetch.Wait{
		Navigation:   duration(r.timeoutMS, defaultTimeoutMS),
		Settle:       duration(r.pollBudgetMS, defaultPollBudgetMS),
		PollInterval: duration(r.pollIntervalMS, defaultPollIntervalMS),
	}
	if r.waitUntil != fetch.WaitDOMContentLoaded {
		wait.Until = r.waitUntil
	}
	return wait
}

func (r *fetchMarkdown) failed(failure *jobs.Failure) reply {
	var text string
	switch {
	case failure.Code == jobs.NoContent:
		text = "no extractable content found at " + r.url
	case failure.Reason == fetch.ReasonNavigation, failure.Phase == jobs.PhaseTimeout && r.boundsHTTP:
		text = fmt.Sprintf("navigation to %s timed out after %dms", r.url, r.timeoutMS)
	case failure.Code == jobs.BlockedURL, failure.Code == jobs.BudgetExhausted:
		text = fmt.Sprintf("refused to fetch %s: %s", r.url, reasonOf(failure))
	default:
		text = fmt.Sprintf("failed to fetch %s: %s", r.url, reasonOf(failure))
	}
	return reply{text: "ERROR: " + text}
}

// reasonOf puts a failure on one line, with the names that the other tools have for it.
func reasonOf(failure *jobs.Failure) string {
	names := string(failure.Code)
	if kind := cmp.Or(string(failure.Rule), string(failure.Reason), string(failure.Phase), string(failure.Budget)); kind != "" {
		names += ", " + kind
	}
	if failure.Hint != "" {
		return fmt.Sprintf("%s (%s); %s", failure.Message, names, failure.Hint)
	}
	return fmt.Sprintf("%s (%s)", failure.Message, names)
}

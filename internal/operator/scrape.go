package operator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/content"
	"github.com/fetchmill/fetchmill/internal/discover"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/sleep"
	"github.com/fetchmill/fetchmill/internal/store/scrapes"
	"github.com/fetchmill/fetchmill/jobs"
)

const (
	// submitTime bounds the wait of a server's caller for a submission.
	submitTime = 5 * time.Minute
	// maxListings is how many sitemaps one Map reads.
	maxListings = 100
)

// What the jobs of /v2 work with.
type (
	// ScrapeJob is what such a job has beyond its batch.
	ScrapeJob = scrapes.Job
	// Announcement is the next thing that its webhook is to hear.
	Announcement = scrapes.Announcement
	// WebhookMessage is the body of one POST.
	WebhookMessage = scrapes.Message
)

// ErrMapUnfinished says that the time or the site's budget ran out before Map had read all that it was to read.
var ErrMapUnfinished = errors.New("the time ran out")

// SubmitWhole is Submit for a list that is all in memory. It goes on if its caller hangs up,
// since a batch that has half of its input would stay receiving.
func (c *Client) SubmitWhole(ctx context.Context, s fetchmill.Submission) (fetchmill.Receipt, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), submitTime)
	defer cancel()
	return c.Submit(ctx, s)
}

// CallWithinBudget is Call that waits for the site's budget to refill, if that happens before the deadline of ctx.
func (c *Client) CallWithinBudget(ctx context.Context, input string, options jobs.Options, call fetch.Call) (CallResult, error) {
	for {
		result, err := c.Call(ctx, input, options, call)
		if err != nil || result.Failure == nil || result.Failure.Code != jobs.BudgetExhausted {
			return result, err
		}
		wait := time.Duration(max(1, result.Failure.RetryAfterS)) * time.Second
		if deadline, ok := ctx.Deadline(); !ok || time.Until(deadline) < wait {
			return result, nil
		}
		if err := sleep.For(ctx, wait); err != nil {
			return result, err
		}
	}
}

// SourceText returns the text that a visit's page was read from: the browser's HTML, or else the origin's bytes in UTF-8.
// It is empty for a document that is no text.
func (c *Client) SourceText(ctx context.Context, visit VisitID) (string, error) {
	response, err := c.Store.Corpus.Response(ctx, visit)
	if err != nil {
		return "", err
	}
	if response.Rendering != nil {
		return string(response.Rendering.HTML), nil
	}
	kind := content.Of(response).Kind
	if kind != content.HTML && kind != content.Markdown && kind != content.PlainText {
		return "", nil
	}
	text, _ := content.FindCharset(response.Headers["content-type"], kind, response.Body).Decode(response.Body)
	return string(text), nil
}

// MapRequest asks which URLs a site has.
type MapRequest struct {
	Start jobs.URL
	// Options.Crawling says which URLs count. With Crawl, those that the start page links to do.
	Options  jobs.Options
	Sitemaps bool
	// Wanted narrows the URLs further.
	Wanted func(fetch.Link) bool
	Limit  int
}

// SiteMap is the answer to a MapRequest.
type SiteMap struct {
	Links []fetch.Link
	// Gap, if set, says why there may be more.
	Gap error

	request MapRequest
	rules   *discover.Rules
	start   discover.Start
	seen    map[jobs.URL]bool
}

// Map lists the URLs in a site's sitemaps and on its start page, and fetches none of them.
// It fails only if it finds nothing, or with ErrMapUnfinished.
func (c *Client) Map(ctx context.Context, request MapRequest) (*SiteMap, error) {
	rules, err := discover.NewRules(request.Options.Crawling)
	if err != nil {
		return nil, err
	}
	start := discover.Start{Given: request.Start, Landed: request.Start}
	m := &SiteMap{request: request, rules: rules, start: start, seen: map[jobs.URL]bool{}}
	if request.Options.Crawl {
		m.Gap = c.mapStartPage(ctx, m)
	}
	if request.Sitemaps && !ranOut(m.Gap) {
		m.Gap = cmp.Or(c.mapListings(ctx, m), m.Gap)
	}
	if ranOut(m.Gap) {
		return nil, fmt.Errorf("%w after %d URLs, at the pace that the site's budget allows", ErrMapUnfinished, len(m.Links))
	}
	if len(m.Links) == 0 && m.Gap != nil {
		return nil, m.Gap
	}
	return m, nil
}

func ranOut(err error) bool {
	failure, isFailure := errors.AsType[*jobs.Failure](err)
	return errors.Is(err, context.DeadlineExceeded) || isFailure && failure.Code == jobs.BudgetExhausted
}

func (c *Client) mapStartPage(ctx context.Context, m *SiteMap) error {
	result, err := c.CallWithinBudget(ctx, string(m.request.Start), m.request.Options, fetch.Call{Use: fetch.Apart, Links: true})
	if err != nil {
		return err
	}
	if result.Response != nil {
		m.start.Landed = result.Response.URL
	}
	if result.Page != nil {
		m.add([]fetch.Link{{URL: m.start.Landed, Text: result.Page.Title}})
	}
	if m.add(result.Links); result.Failure != nil {
		return result.Failure
	}
	return nil
}

// mapListings returns the first fault, and reads the other listings all the same. A site need have no sitemap.
func (c *Client) mapListings(ctx context.Context, m *SiteMap) (gap error) {
	start := discover.ListingStart(jobs.URL(m.start.Landed.Origin() + "/"))
	listings := []discover.Listing{{URL: start, Start: start}}
	for i := 0; i < len(listings) && len(m.Links) < m.request.Limit; i++ {
		if i == maxListings {
			return fmt.Errorf("only the first %d of its sitemaps were read", maxListings)
		}
		result, err := c.CallWithinBudget(ctx, string(listings[i].URL), m.request.Options, fetch.Call{Verbatim: true})
		if err != nil {
			return err
		}
		if result.Failure != nil && ranOut(result.Failure) {
			return result.Failure
		}
		entries, _, failure := m.rules.Entries(listings[i], result.Response, result.Failure)
		if failure != nil && failure.Reason != discover.ReasonNoSitemap {
			gap = cmp.Or(gap, fmt.Errorf("%s: %w", listings[i].URL, failure))
		}
		for _, entry := range entries {
			isKnown := func(l discover.Listing) bool { return l.URL == entry.URL }
			switch {
			case entry.Kind == jobs.KindPage:
				m.add([]fetch.Link{{URL: entry.URL}})
			case entry.Kind == jobs.KindListing && len(listings) <= maxListings && !slices.ContainsFunc(listings, isKnown):
				listings = append(listings, discover.Listing{URL: entry.URL, Start: start, Depth: entry.Depth})
			}
		}
	}
	return gap
}

func (m *SiteMap) add(links []fetch.Link) {
	for _, link := range links {
		link.Marks &^= fetch.LinkNoFollow // a map follows nothing
		next, _ := m.rules.Follow(m.start, &discover.Page{URL: m.start.Landed, Depth: 1}, []fetch.Link{link})
		if len(next) == 0 || m.seen[next[0].Same] || len(m.Links) == m.request.Limit {
			continue
		}
		if link.URL = next[0].URL; m.request.Wanted(link) {
			m.Links, m.seen[next[0].Same] = append(m.Links, link), true
		}
	}
}

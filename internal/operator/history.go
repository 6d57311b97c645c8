package operator

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	udiff "github.com/aymanbagabas/go-udiff"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/reports"
)

// The rows of a URL's history.
type (
	// History is a URL's periods, oldest first.
	History = corpus.History
	// Period is a run of visits that all found one content, or found the URL gone.
	Period = corpus.Period
	// Visit is one fetch of a URL that found a page, or found it gone.
	Visit = corpus.Visit
	// VisitID identifies any fetch.
	VisitID = corpus.VisitID
	// LastJob is the latest job for a URL, which tells why there is no page.
	LastJob = reports.LastJob
	// FailedCheck is an attempt at a URL that gave no page.
	FailedCheck = reports.FailedCheck
)

// ErrNoBytes says that a response is known and its bytes are not: it was an error page, or they were pruned.
var ErrNoBytes = corpus.ErrNoBytes

// Page is a page with what the public client does not show.
type Page struct {
	fetchmill.Page
	// Visit is the fetch that brought its bytes.
	Visit   VisitID       `json:"-"`
	Anchors []jobs.Anchor `json:"-"`
	Edition jobs.Edition  `json:"-"`
}

func pageOf(stored corpus.Page) Page {
	return Page{Page: fetchmill.Page(stored.Row), Visit: stored.Visit, Anchors: stored.Anchors, Edition: stored.Edition}
}

// StoredUnder returns u, unless it has no page and another URL's page ended there after redirects.
func (c *Client) StoredUnder(ctx context.Context, u jobs.URL) (jobs.URL, error) {
	return c.store.Corpus.StoredUnder(ctx, u)
}

// StoredAmong returns those of some URLs for which StoredUnder finds a page.
func (c *Client) StoredAmong(ctx context.Context, urls []jobs.URL) ([]jobs.URL, error) {
	return c.store.Corpus.StoredAmong(ctx, urls)
}

// CurrentPage returns a URL's latest good version.
func (c *Client) CurrentPage(ctx context.Context, u jobs.URL) (Page, error) {
	stored, err := c.store.Corpus.Page(ctx, u)
	return pageOf(stored), err
}

// Version returns a version as it was first fetched.
func (c *Client) Version(ctx context.Context, id jobs.VersionID) (Page, error) {
	stored, err := c.store.Corpus.Version(ctx, id)
	return pageOf(stored), err
}

// PageAt returns a URL's version as the origin last sent it, up to a moment.
func (c *Client) PageAt(ctx context.Context, u jobs.URL, version jobs.VersionID, at time.Time) (Page, error) {
	stored, err := c.store.Corpus.PageAt(ctx, u, version, at)
	return pageOf(stored), err
}

// History is empty for a URL that never had a page.
func (c *Client) History(ctx context.Context, u jobs.URL) (History, error) {
	return c.store.Corpus.History(ctx, u)
}

// VisitsAround returns the last visit up to a moment and the first after it. Each is nil if there is none.
func (c *Client) VisitsAround(ctx context.Context, u jobs.URL, at time.Time) (before, after *Visit, err error) {
	return c.store.Corpus.VisitsAround(ctx, u, at)
}

// LastBytes returns a URL's last visit up to a moment whose bytes are stored, whether or not they gave a page.
func (c *Client) LastBytes(ctx context.Context, u jobs.URL, at time.Time) (VisitID, error) {
	return c.store.Corpus.LastBytes(ctx, u, at)
}

// Response returns what the origin answered on a visit. With ErrNoBytes it comes without its body.
func (c *Client) Response(ctx context.Context, visit VisitID) (*jobs.Response, error) {
	return c.store.Corpus.Response(ctx, visit)
}

// LastJob returns the latest job that any batch has for a URL.
func (c *Client) LastJob(ctx context.Context, u jobs.URL) (LastJob, error) {
	return c.store.Reports.LastJob(ctx, u)
}

// Blocked reports whether a delete has blocked a URL.
func (c *Client) Blocked(ctx context.Context, u jobs.URL) (bool, error) {
	return c.store.Eraser.Blocked(ctx, u)
}

// FailedSince returns a URL's latest failure after a moment, or fetchmill.ErrNotFound.
func (c *Client) FailedSince(ctx context.Context, u jobs.URL, since time.Time) (FailedCheck, error) {
	return c.store.Reports.FailedSince(ctx, u, since)
}

// PageAsOf returns what a URL said at a moment or, with zero, says now. The URL may be one at which redirects ended.
func (c *Client) PageAsOf(ctx context.Context, input string, at time.Time) (page Page, err error) {
	u, failure := jobs.ParseURL(input)
	if failure != nil {
		return page, jobs.BadOption("url", "is invalid: %s", failure.Message)
	}
	if u, err = c.StoredUnder(ctx, u); err != nil {
		return page, err
	}
	var check *Visit
	if at.IsZero() {
		page, err = c.CurrentPage(ctx, u)
	} else if check, _, err = c.VisitsAround(ctx, u, at); err == nil {
		if err = fetchmill.ErrNotFound; check != nil && check.Version != 0 {
			page, err = c.PageAt(ctx, u, check.Version, check.At)
		}
	}
	if errors.Is(err, fetchmill.ErrNotFound) {
		err = fmt.Errorf("page %s %w", u, err)
	}
	return page, err
}

// ToCompare returns a page with the version before it or, if it is of the past, with the present one.
func (c *Client) ToCompare(ctx context.Context, page Page, past bool) (old, current Page, err error) {
	if past {
		if current, err = c.CurrentPage(ctx, page.URL); errors.Is(err, fetchmill.ErrNotFound) {
			return page, Page{Page: fetchmill.Page{URL: page.URL, ChangedAt: time.Now()}}, nil // it is gone, and so is each line
		}
		return page, current, err
	}
	history, err := c.History(ctx, page.URL)
	if err == nil {
		old, err = c.Version(ctx, history.Before(page.Version))
	}
	if errors.Is(err, fetchmill.ErrNotFound) {
		err = fmt.Errorf("an earlier version was %w", err)
	}
	return old, page, err
}

// Diff returns the unified diff of two versions' Markdown, which is empty if they are the same.
func Diff(old, current fetchmill.Page) string {
	label := func(p fetchmill.Page) string { return string(p.URL) + "\t" + p.ChangedAt.UTC().Format(time.RFC3339) }
	lines := func(p fetchmill.Page) string { return strings.TrimSuffix(p.Markdown, "\n") + "\n" }
	return udiff.Unified(label(old), label(current), lines(old), lines(current))
}

package operator

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	udiff "github.com/aymanbagabas/go-udiff"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/reports"
	"github.com/fetchmill/fetchmill/jobs"
)

// The rows of a URL's history.
type (
	// Page is a page with what the public client does not show.
	Page = corpus.Page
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

// PageAsOf returns what a URL said at a moment or, with zero, says now. The URL may be one at which redirects ended.
func (c *Client) PageAsOf(ctx context.Context, input string, at time.Time) (page Page, err error) {
	u, failure := jobs.ParseURL(input)
	if failure != nil {
		return page, jobs.BadOption("url", "is invalid: %s", failure.Message)
	}
	if u, err = c.Store.Corpus.StoredUnder(ctx, u); err != nil {
		return page, err
	}
	var check *Visit
	if at.IsZero() {
		page, err = c.Store.Corpus.Page(ctx, u)
	} else if check, _, err = c.Store.Corpus.VisitsAround(ctx, u, at); err == nil {
		if err = fetchmill.ErrNotFound; check != nil && check.Version != 0 {
			page, err = c.Store.Corpus.PageAt(ctx, u, check.Version, check.At)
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
		if current, err = c.Store.Corpus.Page(ctx, page.URL); errors.Is(err, fetchmill.ErrNotFound) {
			return page, Page{Row: fetchmill.Page{URL: page.URL, ChangedAt: time.Now()}}, nil // it is gone, and so is each line
		}
		return page, current, err
	}
	history, err := c.Store.Corpus.History(ctx, page.URL)
	if err == nil {
		old, err = c.Store.Corpus.Version(ctx, history.Before(page.Version))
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

package fetchmill

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"time"

	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/jobs"
)

// Page returns the latest stored content of a URL, or [ErrNotFound] if it has none or is gone. It makes no request.
// The URL may also be the one at which another's redirects ended.
func (c *Client) Page(ctx context.Context, url string) (Page, error) {
	u, err := parseURL("url", url)
	if err != nil {
		return Page{}, err
	}
	pages := c.conn().Store().Corpus
	if u, err = pages.StoredUnder(ctx, u); err != nil {
		return Page{}, err
	}
	stored, err := pages.Page(ctx, u)
	if errors.Is(err, ErrNotFound) {
		err = fmt.Errorf("page %s %w", u, err)
	}
	return stored.Row, err
}

// PageFilter narrows [Client.Pages]. A page must match every field that is set, and the zero value takes all.
type PageFilter struct {
	// Batch takes that batch's pages, in the versions that it last saw.
	Batch string
	// Site is a domain, an IP address or a URL, and stands for its whole [Site].
	Site string
	// ChangedSince takes the pages that were new or changed after this time. One that the change log no longer reaches is an [OptionError].
	ChangedSince time.Time
	// After is the URL of the last page of an earlier listing, to go on from there.
	After string
}

// Pages yields stored pages, in an order that is arbitrary but fixed. It holds about 8 MiB of them at a time and is
// no snapshot: each URL is yielded at most once, and one that is stored meanwhile may be missed.
// An error is the last thing that it yields.
func (c *Client) Pages(ctx context.Context, filter PageFilter) iter.Seq2[Page, error] {
	return func(yield func(Page, error) bool) {
		selection, err := c.selection(ctx, filter)
		site, siteErr := parseSite(filter.Site)
		if err = cmp.Or(siteErr, err); err != nil {
			yield(Page{}, err)
			return
		}
		if host, err := jobs.ParseHost(string(site)); err == nil {
			selection.Hosts = []string{host.Authority()}
		}
		isOnSite := func(s corpus.ExportStatus) bool { return site == "" || s.URL.Site() == site }
		for page, err := range c.conn().Store().Corpus.List(ctx, selection, isOnSite) {
			if !yield(page.Row, err) {
				return
			}
		}
	}
}

func (c *Client) selection(ctx context.Context, filter PageFilter) (selection corpus.Selection, err error) {
	selection.Since = filter.ChangedSince
	if filter.After != "" {
		if selection.After, err = parseURL("after", filter.After); err != nil {
			return selection, err
		}
	}
	if filter.Batch == "" {
		return selection, nil
	}
	batch, err := c.ordinaryBatch(ctx, filter.Batch)
	selection.Batch = batch.ID
	return selection, err
}

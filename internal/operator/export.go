package operator

import (
	"context"
	"time"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/jobs"
)

// ExportFilter says which pages an export is of. The zero value takes all.
type ExportFilter struct {
	// Batch gives the versions that this batch last saw.
	Batch string
	// Hosts, if set, are the only ones to take, with their subdomains.
	Hosts []string
	// Where is a user's SQL condition on the columns of pages, and meta.
	Where        string
	DropOptedOut bool
	// Since is the time after which a URL counts as changed.
	Since time.Time
	// WithDuplicates makes Statuses also yield the unchanged URLs that may have a text which has come or gone.
	WithDuplicates bool
	// After, if set, starts after this URL.
	After jobs.URL
}

// ErrBadCondition comes with the error that Postgres gave for an ExportFilter's Where.
var ErrBadCondition = corpus.ErrBadCondition

// What an export works with.
type (
	// Export reads the pages of one ExportFilter.
	Export = corpus.Export
	// ExportStatus is what decides whether a URL is exported, or deleted from a copy.
	ExportStatus = corpus.ExportStatus
	// ExportedPage is a page with the meta of its job.
	ExportedPage = corpus.Exported
)

// Export begins an export. It holds nothing that must be closed.
func (c *Client) Export(ctx context.Context, filter ExportFilter) (*Export, error) {
	selection := corpus.Selection{
		Hosts: filter.Hosts, Where: filter.Where, DropOptedOut: filter.DropOptedOut, Since: filter.Since,
		WithDuplicates: filter.WithDuplicates, After: filter.After,
	}
	if filter.Batch != "" {
		batch, err := c.Store.Frontier.Identify(ctx, filter.Batch)
		if err != nil {
			return nil, err
		}
		if batch.Source == jobs.SourceCalls {
			return nil, &fetchmill.BatchError{Batch: batch.Name, Err: fetchmill.ErrReserved}
		}
		selection.Batch = batch.ID
	}
	return c.Store.Corpus.Export(ctx, selection)
}

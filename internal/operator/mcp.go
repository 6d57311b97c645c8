package operator

import (
	"context"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/store/calls"
	"github.com/fetchmill/fetchmill/internal/store/reports"
	"github.com/fetchmill/fetchmill/internal/store/search"
	"github.com/fetchmill/fetchmill/jobs"
)

// What the MCP tools read.
type (
	// CallResult is the answer to a Call. Its Row converts to a fetchmill.Page.
	CallResult = calls.Result
	// ListedJob is a job, with the page that it found unless that took credentials.
	ListedJob = reports.ListedJob
	// Source is a batch or a site to which a search can be narrowed.
	Source = search.Source
)

// Call is Fetch with what only MCP's tools ask for, such as a verbatim body. A failed job is a result, not an error.
func (c *Client) Call(ctx context.Context, input string, options jobs.Options, call fetch.Call) (CallResult, error) {
	return c.conn.Call(ctx, input, options, call)
}

// JobsByOffset returns some of a batch's jobs, in the order of their admission. It reads them all, and so suits a small batch.
func (c *Client) JobsByOffset(ctx context.Context, batch string, offset, limit int64) ([]ListedJob, error) {
	id, err := c.batchID(ctx, batch)
	if err != nil {
		return nil, err
	}
	return c.Store.Reports.BatchJobs(ctx, id, offset, limit)
}

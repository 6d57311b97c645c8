package fetchmill

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/fetchmill/fetchmill/internal/fetch"
)

// Fetch has a worker fetch one URL ahead of all batches, and returns its page. The page is stored too.
// A stored page keeps its Extraction: Fetch reads with that if Options has the defaults, and otherwise stores nothing.
// Nor does it store a new page that it reads with a Selector or Drop.
//
// Options may be nil for [DefaultOptions]. A response as fresh as Options.MaxAge
// is reused with no request.
// Fetch follows no links and makes no retry, and the page's ChangedAt is its FetchedAt.
//
// If the URL gives no page, the error is a [*Failure]. Fetch does not wait for a site's budget to refill:
// that is a failure too, with [CodeBudgetExhausted]. With no worker, the error is [ErrNoWorker].
// The job is cancelled if ctx ends, or if a server stays away for 20 seconds.
func (c *Client) Fetch(ctx context.Context, url string, options *Options) (Page, error) {
	if options == nil {
		options = new(DefaultOptions())
	}
	if err := checkOptions(options); err != nil {
		return Page{}, err
	}
	switch result, err := c.conn().Call(ctx, url, *options, fetch.Call{}); {
	case err != nil:
		return Page{}, err
	case result.Failure != nil:
		detail, _ := json.Marshal(result.Failure.Detail) // plain data
		return Page{}, &Failure{Code: result.Failure.Code, Message: result.Failure.Message, Detail: detail}
	case result.State == JobCancelled:
		return Page{}, fmt.Errorf("the fetch %w", ErrCancelled)
	default:
		return result.Row(), nil
	}
}

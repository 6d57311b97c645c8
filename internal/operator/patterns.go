package operator

import (
	"context"

	"github.com/fetchmill/fetchmill/internal/store/reports"
)

// Pattern counts a batch's URLs of one kind.
type Pattern = reports.Pattern

// Patterns returns the patterns of a batch's URLs, largest first.
func (c *Client) Patterns(ctx context.Context, batch string) ([]Pattern, error) {
	id, err := c.batchID(ctx, batch)
	if err != nil {
		return nil, err
	}
	return c.Store.Reports.Patterns(ctx, id)
}

package operator

import (
	"context"
	"regexp"

	"github.com/fetchmill/fetchmill/internal/discover"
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

// ExpressionOf returns what --exclude-url takes to leave a pattern out, or nil if that would miss the pattern's own example.
func ExpressionOf(p Pattern) *regexp.Regexp {
	expression, err := regexp.Compile(discover.Expression(p.Pattern))
	if err != nil || !expression.MatchString(string(p.Example)) {
		return nil
	}
	return expression
}

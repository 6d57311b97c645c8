package operator

import (
	"context"

	"github.com/fetchmill/fetchmill/internal/store/politeness"
	"github.com/fetchmill/fetchmill/jobs"
)

// SiteRule is a site's own budget. Each part that is set replaces that of every job.
type SiteRule = politeness.Rule

// SetSiteRule changes the parts of a site's rule that are set in rule, at once and on all workers.
func (c *Client) SetSiteRule(ctx context.Context, rule SiteRule) error {
	defer c.conn.WakeWorkers()
	return c.Store.Sites.SetRule(ctx, rule)
}

// ClearSiteRule leaves a site's budget to its jobs again.
func (c *Client) ClearSiteRule(ctx context.Context, site jobs.Site) error {
	defer c.conn.WakeWorkers()
	return c.Store.Sites.ClearRule(ctx, site)
}

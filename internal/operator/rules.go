package operator

import (
	"context"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/politeness"
)

// SiteRule is a site's own budget. Each part that is set replaces that of every job.
type SiteRule = politeness.Rule

// SiteRules lists the sites that have a rule.
func (c *Client) SiteRules(ctx context.Context) ([]SiteRule, error) { return c.store.Sites.Rules(ctx) }

// SetSiteRule changes the parts of a site's rule that are set in rule, at once and on all workers.
func (c *Client) SetSiteRule(ctx context.Context, rule SiteRule) error {
	defer c.conn.WakeWorkers()
	return c.store.Sites.SetRule(ctx, rule)
}

// ClearSiteRule leaves a site's budget to its jobs again.
func (c *Client) ClearSiteRule(ctx context.Context, site jobs.Site) error {
	defer c.conn.WakeWorkers()
	return c.store.Sites.ClearRule(ctx, site)
}

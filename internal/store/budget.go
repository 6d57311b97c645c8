package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/jobs"
)

// SiteRule is a site's own budget. Each part that is set replaces that of every job.
type SiteRule struct {
	Site        jobs.Site `json:"site"`
	RPM         *float64  `json:"rpm"`
	Concurrency *int      `json:"concurrency"`
	Daily       *int      `json:"daily"`
	WaiveDelay  *bool     `json:"waive_crawl_delay"`
}

// SiteRules lists the sites that have a rule.
func (s *Store) SiteRules(ctx context.Context) ([]SiteRule, error) {
	return collect[SiteRule](ctx, s.reads, `
		SELECT name,
		       CASE WHEN rule_gap = '0' THEN 0 ELSE round(60 / extract(epoch FROM rule_gap), 3) END::float8,
		       rule_concurrency, rule_daily, rule_waive_delay
		FROM fetchmill.site
		WHERE name <> '' AND (num_nonnulls(rule_gap, rule_concurrency, rule_daily) > 0 OR rule_waive_delay)
		ORDER BY name`)
}

// SetSiteRule changes the parts of a site's rule that are set in rule.
func (s *Store) SetSiteRule(ctx context.Context, rule SiteRule) error {
	var gap *time.Duration
	if rule.RPM != nil {
		gap = new(jobs.Budget{SiteRPM: *rule.RPM}.Gap())
	}
	return s.changeSite(ctx, rule.Site, `
		UPDATE fetchmill.site
		SET rule_gap = coalesce($2, rule_gap), rule_concurrency = coalesce($3, rule_concurrency),
		    rule_daily = coalesce($4, rule_daily), rule_waive_delay = coalesce($5, rule_waive_delay)
		WHERE name = $1`, gap, rule.Concurrency, rule.Daily, rule.WaiveDelay)
}

// ClearSiteRule leaves a site's pace to its jobs again.
func (s *Store) ClearSiteRule(ctx context.Context, site jobs.Site) error {
	return s.changeSite(ctx, site, `
		UPDATE fetchmill.site
		SET rule_gap = NULL, rule_concurrency = NULL, rule_daily = NULL, rule_waive_delay = false
		WHERE name = $1`)
}

// changeSite runs an update whose first parameter is the site.
func (s *Store) changeSite(ctx context.Context, site jobs.Site, update string, args ...any) error {
	return s.transact(ctx, func(tx pgx.Tx) error {
		if err := lockSites(ctx, tx, site); err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, update, append([]any{site}, args...)...); err != nil {
			return err
		}
		return repace(ctx, tx, []jobs.Site{site})
	})
}

package politeness

import (
	"cmp"
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// Rule is a site's own budget. Each part that is set replaces that of every job.
type Rule struct {
	Site        jobs.Site `json:"site"`
	RPM         *float64  `json:"rpm"`
	Concurrency *int      `json:"concurrency"`
	Daily       *int      `json:"daily"`
	WaiveDelay  *bool     `json:"waive_crawl_delay"`
}

// rule is a Rule as the site's row has it.
type rule struct {
	gap                *time.Duration
	concurrency, daily *int
	waiveDelay         bool
}

func (r rule) applyTo(pace Pace) Pace {
	pace.Gap = *cmp.Or(r.gap, &pace.Gap)
	pace.Concurrency = *cmp.Or(r.concurrency, &pace.Concurrency)
	pace.Daily = *cmp.Or(r.daily, &pace.Daily)
	pace.ObeysDelay = pace.ObeysDelay && !r.waiveDelay
	return pace
}

// Rules lists the sites that have a rule.
func (s *Sites) Rules(ctx context.Context) ([]Rule, error) {
	return postgres.Collect[Rule](ctx, s.db.Reads, `
		SELECT name,
		       CASE WHEN rule_gap = '0' THEN 0 ELSE round(60 / extract(epoch FROM rule_gap), 3) END::float8,
		       rule_concurrency, rule_daily, rule_waive_delay
		FROM fetchmill.site
		WHERE name <> '' AND (num_nonnulls(rule_gap, rule_concurrency, rule_daily) > 0 OR rule_waive_delay)
		ORDER BY name`)
}

// SetRule changes the parts of a site's rule that are set in rule.
func (s *Sites) SetRule(ctx context.Context, rule Rule) error {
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

// ClearRule leaves a site's pace to its jobs again.
func (s *Sites) ClearRule(ctx context.Context, site jobs.Site) error {
	return s.changeSite(ctx, site, `
		UPDATE fetchmill.site
		SET rule_gap = NULL, rule_concurrency = NULL, rule_daily = NULL, rule_waive_delay = false
		WHERE name = $1`)
}

// changeSite runs an update whose first parameter is the site.
func (s *Sites) changeSite(ctx context.Context, site jobs.Site, update string, args ...any) error {
	return s.db.Transact(ctx, func(tx pgx.Tx) error {
		if err := Lock(ctx, tx, site); err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, update, append([]any{site}, args...)...); err != nil {
			return err
		}
		return Reschedule(ctx, tx, []jobs.Site{site}, AllBatches)
	})
}

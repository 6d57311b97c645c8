package cli

import (
	"context"
	"fmt"

	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/jobs"
)

type budgetCommand struct {
	List  budgetList  `cmd:"" default:"withargs" help:"List the sites that have a rule."`
	Set   budgetSet   `cmd:"" help:"Give a site a rule, or change parts of it."`
	Clear budgetClear `cmd:"" help:"Leave a site's pace to its jobs again."`
}

func (*budgetCommand) Help() string {
	return `Each part of a site's rule replaces that of every batch and MCP call, at once and on all workers.

Examples:

    fetchmill budget
    fetchmill budget set example.org --site-rpm 600 --site-concurrency 8 --waive-crawl-delay
    fetchmill budget clear example.org`
}

type budgetList struct {
	JSON bool `help:"Print a JSON array."`
}

func (c *budgetList) Run(ctx context.Context, a *app) error {
	return c.after(ctx, a, func(*operator.Client) error { return nil })
}

// after makes a change, and prints the rules as they then are.
func (c *budgetList) after(ctx context.Context, a *app, change func(*operator.Client) error) error {
	return a.withClient(ctx, func(cl *operator.Client) error {
		if err := change(cl); err != nil {
			return err
		}
		rules, err := cl.Store.Sites.Rules(ctx)
		if err != nil {
			return err
		}
		if c.JSON {
			return printJSON(rules)
		}
		t := newTable()
		t.row("SITE", "A MINUTE", "IN FLIGHT", "A DAY", "CRAWL-DELAY")
		for _, rule := range rules {
			delay := "obeyed"
			if *rule.WaiveDelay {
				delay = "waived"
			}
			t.row(string(rule.Site), rulePart(rule.RPM), rulePart(rule.Concurrency), rulePart(rule.Daily), delay)
		}
		return t.Flush()
	})
}

func rulePart[N int | float64](limit *N) string {
	switch {
	case limit == nil:
		return "the job's"
	case *limit == 0:
		return "no limit"
	default:
		return fmt.Sprint(*limit)
	}
}

type budgetSet struct {
	Site        jobs.Site  `arg:"" help:"A domain, an IP address or a URL. The rule is for its whole site."`
	RPM         *float64   `name:"site-rpm" aliases:"rpm" placeholder:"N" help:"Fetches a minute; 0 is no limit."`
	Concurrency *int       `name:"site-concurrency" aliases:"concurrency" placeholder:"N" help:"Fetches in flight."`
	Daily       *int       `name:"site-daily" aliases:"daily" placeholder:"N" help:"Fetches a UTC day; 0 is no limit."`
	WaiveDelay  *bool      `name:"waive-crawl-delay" negatable:"" help:"Do not keep to the site's Crawl-delay."`
	List        budgetList `embed:""`
}

func (c *budgetSet) Run(ctx context.Context, a *app) error {
	if c.RPM == nil && c.Concurrency == nil && c.Daily == nil && c.WaiveDelay == nil {
		return wrongUsage("give --site-rpm, --site-concurrency, --site-daily or --waive-crawl-delay")
	}
	options := jobs.Defaults()
	assign(&options.SiteRPM, c.RPM)
	assign(&options.SiteConcurrency, c.Concurrency)
	assign(&options.SiteDaily, c.Daily)
	if err := options.Check(); err != nil {
		return err
	}
	return c.List.after(ctx, a, func(cl *operator.Client) error {
		rule := operator.SiteRule{Site: c.Site, RPM: c.RPM, Concurrency: c.Concurrency, Daily: c.Daily, WaiveDelay: c.WaiveDelay}
		return cl.SetSiteRule(ctx, rule)
	})
}

func assign[T any](to, from *T) {
	if from != nil {
		*to = *from
	}
}

type budgetClear struct {
	Site jobs.Site  `arg:"" help:"A domain, an IP address or a URL."`
	List budgetList `embed:""`
}

func (c *budgetClear) Run(ctx context.Context, a *app) error {
	return c.List.after(ctx, a, func(cl *operator.Client) error {
		return cl.ClearSiteRule(ctx, c.Site)
	})
}

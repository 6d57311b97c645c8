package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/discover"
	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/jobs"
)

type enqueueCommand struct {
	Inputs []string `arg:"" optional:"" name:"input" help:"A URL, a file of URLs (lines, CSV, TSV, JSON Lines, a JSON array, XLSX or ODS), or - for standard input."`

	Batch        string   `group:"Batch" placeholder:"NAME" help:"Name of the batch. Giving it again skips known URLs, resumes it, and replaces the flags that are given."`
	Refresh      bool     `group:"Batch" help:"Run the named batch again, with conditional requests."`
	AcceptLosses bool     `group:"Batch" help:"Apply what a held refresh of the named batch found. With --refresh, the new run holds nothing."`
	Column       string   `group:"Batch" placeholder:"NAME" help:"Name or number of the column that has the URLs."`
	NoWait       bool     `group:"Batch" help:"Return once the URLs are counted in Postgres."`
	MaxFailures  *percent `group:"Batch" placeholder:"PERCENT" help:"Exit with 3 if more of the batch than this fails."`
	JSON         bool     `group:"Batch" help:"Print the counts as JSON."`

	Schedule scheduleFlags `embed:"" group:"Staying fresh"`

	Sitemaps  []string       `name:"sitemap" sep:"none" group:"Crawling" placeholder:"URL" help:"Take URLs from a sitemap, an index, a feed, an llms.txt, or a site's root. Repeatable."`
	Crawling  crawlingFlags  `embed:"" group:"Crawling"`
	SigningIn signingInFlags `embed:"" group:"Signing in"`
	Steering  steeringFlags  `embed:"" group:"Browser"`
	Options   optionFlags    `embed:""`
	Worker    workerFlags    `embed:"" group:"Local mode's worker"`
}

func (*enqueueCommand) Help() string {
	return `Ctrl-C pauses the batch.

Examples:

    fetchmill enqueue https://example.org/a https://example.org/b
    fetchmill enqueue --batch shops --site-rpm 10 shops.csv
    fetchmill enqueue --batch docs --crawl --max-pages 500 https://example.org/docs/
    fetchmill enqueue --batch wiki --crawl --cookies cookies.txt https://wiki.example.org/
    fetchmill enqueue --batch docs --refresh
    fetchmill enqueue --batch docs --every 1d --webhook https://example.org/hook`
}

// percent is written as 5 or 5%.
type percent float64

func (p *percent) UnmarshalText(text []byte) error {
	value, err := strconv.ParseFloat(strings.TrimSuffix(string(text), "%"), 64)
	if inRange := value >= 0 && value <= 100; err != nil || !inRange {
		return fmt.Errorf("%q is not a percentage from 0 to 100", text)
	}
	*p = percent(value)
	return nil
}

func (c *enqueueCommand) hasInput() bool { return len(c.Inputs)+len(c.Sitemaps) > 0 }

func (c *enqueueCommand) Run(ctx context.Context, a *app) error {
	if err := c.checkFlags(a); err != nil {
		return err
	}
	given := c.Options.options()
	given.Crawling = jobs.Crawling(c.Crawling)
	signingIn, err := c.SigningIn.read()
	if err != nil {
		return err
	}
	given.SigningIn = signingIn
	if given.Steering, err = c.Steering.read(); err != nil {
		return err
	}
	if err := a.completeOptions(&given); err != nil {
		return err
	}
	in := &inputs{names: c.Inputs, sitemaps: c.Sitemaps, column: c.Column}
	if err := in.check(); err != nil {
		return err
	}
	conn, err := a.connectToSubmit(ctx, c.Worker)
	if err != nil {
		return err
	}
	defer conn.Close()
	ctx, cancel := conn.whileServed(ctx)
	defer cancel(nil)

	options, err := c.optionsFor(ctx, a, conn.Client, given)
	if err != nil {
		return err
	}
	if err := c.Schedule.checkWebhook(ctx, a, conn.Client, c.Batch, options.Guard); err != nil {
		return err
	}
	return c.submit(ctx, a, conn.Client, in, options)
}

// submit sends the inputs, waits for the batch unless told not to, and prints the summary.
func (c *enqueueCommand) submit(ctx context.Context, a *app, cl *operator.Client, in *inputs, options jobs.Options) error {
	began, display := time.Now(), newProgressDisplay(cl)
	submission := fetchmill.Submission{
		Batch: c.Batch, Sitemaps: c.Sitemaps, Options: &options, Inputs: in.remembered(),
		Refresh: c.Refresh, AcceptLosses: c.AcceptLosses,
		Every: c.Schedule.Every, Webhook: c.Schedule.Webhook, WebhookSecret: c.Schedule.Secret,
		WaitForWorker: !c.NoWait, OnProgress: func(p fetchmill.Progress) { display.show(ctx, p, "JetStream") },
	}
	if c.hasInput() {
		submission.Entries = in.entries
	}
	receipt, err := cl.Submit(ctx, submission)
	if receipt.Batch == "" {
		return err
	}
	var batch fetchmill.Batch
	if err == nil && c.NoWait {
		batch, err = cl.Batch(ctx, receipt.Batch)
	} else if err == nil {
		batch, err = cl.Wait(ctx, receipt.Batch, func(p fetchmill.Progress) { display.show(ctx, p, "Postgres") })
	}
	if display.clear(); err != nil {
		return c.stoppedEarly(ctx, a, cl, receipt, err)
	}
	if c.hasInput() && receipt.Sent == 0 && !receipt.Extended {
		return errors.New("standard input has no URLs")
	}
	if c.AcceptLosses && !c.Refresh {
		note("Accepted the loss of %s.", count(receipt.Accepted, "page"))
	}
	summary, err := cl.Summarize(ctx, receipt, c.Refresh, batch)
	if err != nil {
		return err
	}
	summary.Seconds = time.Since(began).Round(time.Millisecond).Seconds()
	return errors.Join(c.report(ctx, a, cl, summary), c.noteUnseenSession(ctx, cl, batch), c.verdict(ctx, a, cl, batch))
}

func (c *enqueueCommand) checkFlags(a *app) error {
	switch {
	case c.Batch == "" && c.Refresh:
		return wrongUsage("--refresh needs the --batch to run again")
	case c.Batch == "" && c.AcceptLosses:
		return wrongUsage("--accept-losses needs the --batch whose losses are held")
	case c.Batch == "" && !c.hasInput():
		return wrongUsage("give URLs, a file of them, - for standard input, or --sitemap (see --help)")
	case c.NoWait && c.MaxFailures != nil:
		return wrongUsage("--max-failures needs the batch's end, for which --no-wait does not wait")
	}
	if err := jobs.CheckBatchName(c.Batch); c.Batch != "" && err != nil {
		return err
	}
	if _, err := jobs.ScheduleChange(c.Schedule).Normalized(); err != nil {
		return err
	}
	a.noteIdleFlags()
	noteRegexBeyondPath("include", c.Crawling.IncludeRegex)
	noteRegexBeyondPath("exclude", c.Crawling.ExcludeRegex)
	_, err := discover.NewRules(jobs.Crawling(c.Crawling))
	return err
}

// optionsFor lays the flags that were given over those that the batch has.
func (c *enqueueCommand) optionsFor(ctx context.Context, a *app, cl *operator.Client, given jobs.Options) (jobs.Options, error) {
	options, hasListings := given, len(c.Sitemaps) > 0
	switch batch, err := cl.Batch(ctx, c.Batch); {
	case err == nil:
		hasListings = hasListings || batch.Listings > 0
		options = a.overlay(batch.Options, given)
		options.Headers = given.Headers
	case !errors.Is(err, fetchmill.ErrNotFound) || !c.hasInput():
		return options, err
	}
	if a.gave("depth") || a.gave("max-pages") && !hasListings {
		options.Crawl = true
	}
	if a.gave("include", "exclude", "include-regex", "exclude-regex", "include-url", "exclude-url") && !options.Crawl && !hasListings {
		return options, wrongUsage("--include and --exclude filter what is followed; add --crawl or --sitemap")
	}
	if a.gave("scope") && !options.Crawl && options.Within == "" {
		note("--scope has no effect without --crawl.")
	}
	return options, options.Check()
}

// stoppedEarly says what has become of a batch that is no longer awaited, and pauses it on Ctrl-C.
func (c *enqueueCommand) stoppedEarly(ctx context.Context, a *app, cl *operator.Client, receipt fetchmill.Receipt, cause error) error {
	name := receipt.Batch
	cause = cmp.Or(context.Cause(ctx), cause)
	goOn := "to resume it, run: " + a.command("enqueue", "--batch", name)
	if !receipt.AllSent || errors.Is(cause, fetchmill.ErrURLsLost) {
		again := slices.Concat([]string{"enqueue", "--batch", name}, c.inputArguments())
		goOn = fmt.Sprintf("it has %s so far; to resume it and send the rest, run: %s", count(receipt.Sent, "URL"), a.command(again...))
	}
	if _, ok := errors.AsType[*fetchmill.OptionError](cause); ok { // the same command would not mend it
		return cause
	}
	if !errors.Is(cause, errInterrupted) {
		return fmt.Errorf("%w\nBatch %s stays; %s", cause, name, goOn)
	}
	pausing, cancel := context.WithTimeout(a.abort, time.Minute)
	defer cancel()
	if err := cl.Pause(pausing, name); err != nil { //nolint:contextcheck // ctx has ended
		return fmt.Errorf("batch %s could not be paused: %w", name, err)
	}
	return fmt.Errorf("batch %s is paused; %s", name, goOn)
}

// inputArguments are those that say what to read, which a batch does not keep as it does its options.
func (c *enqueueCommand) inputArguments() (args []string) {
	if c.Column != "" {
		args = append(args, "--column", c.Column)
	}
	for _, sitemap := range c.Sitemaps {
		args = append(args, "--sitemap", sitemap)
	}
	return append(args, c.Inputs...)
}

func (c *enqueueCommand) verdict(ctx context.Context, a *app, cl *operator.Client, p fetchmill.Batch) error {
	switch {
	case c.NoWait, jobs.ScheduleChange(c.Schedule).Ends() && !c.hasInput() && !c.Refresh: // which resumes nothing
		return nil
	case p.Stopped != "":
		return exitError{fmt.Errorf("batch %s %s", p.Name, a.explainStop(p)), exitStopped}
	case p.State == fetchmill.BatchPaused || p.State == fetchmill.BatchCancelled:
		return fmt.Errorf("batch %s was %s; resume it with: %s", p.Name, p.State, a.command("enqueue", "--batch", p.Name))
	case c.MaxFailures == nil:
		return nil
	}
	gone, err := cl.GoneJobs(ctx, p.Name)
	if failed := p.Failed - gone; err == nil && 100*float64(failed) > float64(*c.MaxFailures)*float64(p.Total) {
		return exitError{fmt.Errorf("%s of %s failed, which is more than --max-failures %g%%", number(failed), count(p.Total, "job"), *c.MaxFailures), exitManyFailed}
	}
	return err
}

package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/discover"
	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/jobs"
)

// report prints the counts with which enqueue ends.
func (c *enqueueCommand) report(ctx context.Context, a *app, cl *operator.Client, s operator.Summary) error {
	if c.JSON {
		return errors.Join(printJSON(s), a.printSchedule(ctx, cl, s.Whole, note))
	}
	headline := fmt.Sprintf("Batch %s is %s", s.Batch, s.State)
	if s.State == fetchmill.BatchFinished {
		headline = fmt.Sprintf("Batch %s finished in %s", s.Batch, roughly(s.Seconds))
	}
	if c.hasInput() {
		headline += ": " + count(s.Input, "URL") + " given"
	}
	if s.Found > 0 {
		headline += ", " + number(s.Found) + " found"
	}
	say("%s", headline)

	t := newTable()
	t.row("  done", number(s.Done), breakdown(doneBy(s)))
	t.row("  failed", number(s.Failed), breakdown(s.Errors))
	for _, line := range []struct {
		label string
		n     int64
	}{{"duplicates", s.Duplicates}, {"cancelled", s.Cancelled}, {"queued", s.Queued}, {"in JetStream", s.InJetStream}} {
		if line.n > 0 {
			t.row("  "+line.label, number(line.n))
		}
	}
	if err := t.Flush(); err != nil {
		return err
	}
	if whole := s.Whole; whole.Total > s.Total() {
		say("With its earlier URLs it has %s: %s done, %s failed.", count(whole.Total, "job"), number(whole.Done), number(whole.Failed))
	}
	if s.Duplicates > 0 && s.Whole.Failed > s.Failed {
		say("Known URLs are skipped, failed ones too. Try those again with: %s", a.command("retry", s.Batch))
	}
	if s.Changes[jobs.Same]+s.Changes[jobs.Changed]+s.Changes[jobs.Gone] > 0 {
		say("Changes: %s", breakdown(s.Changes))
	}
	if partial := sum(s.Partial); partial > 0 {
		say("Stored only in part: %s (%s). The view pages has partial_reason for each.", count(partial, "page"), breakdown(s.Partial))
	}
	if s.Excluded > 0 {
		say("Excluded %s that --include and --exclude no longer let pass. The batch will not fetch or export them; `fetchmill delete` erases their pages.",
			count(s.Excluded, "URL"))
	}
	if len(s.Limits) > 0 {
		say("Links were left out by: %s", strings.Join(s.Limits, ", "))
	}
	if slices.Contains(s.Limits, string(discover.LimitScope)) {
		say("A start page links to little within its scope. Start from a folder higher up, or widen the scope with --scope host or --scope site.")
	}
	if slices.Contains(s.Limits, string(discover.LimitNoNewText)) {
		say("Some kinds of URL brought no new text, and were set aside. See which: %s", a.command("status", s.Batch, "--patterns"))
	}
	if slices.Contains(s.Limits, string(discover.LimitNotStored)) {
		say("Some pages were fetched only for their links: the site's tools, such as histories and edit forms, or views with nothing new.")
	}
	if slices.ContainsFunc(s.Limits, func(limit string) bool { return discover.Limit(limit).YieldsToFollowAll() }) {
		say("To follow those links too: %s", a.command("enqueue", "--batch", s.Batch, "--refresh", "--follow-all"))
	}
	if s.Failed > 0 {
		if err := printFailureExamples(ctx, cl, s.Batch); err != nil {
			return err
		}
	}
	if err := a.printSchedule(ctx, cl, s.Whole, say); err != nil {
		return err
	}
	if s.Whole.Stopped != "" { // the verdict says what to do
		return nil
	}
	if s.State != fetchmill.BatchFinished {
		say("Follow it with: %s", a.command("status", s.Batch))
		return nil
	}
	query := "SELECT url, state, tier, error FROM jobs WHERE batch = '" + strings.ReplaceAll(s.Batch, "'", "''") + "'"
	say("See the results: %s", a.command("sql", query))
	return nil
}

func sum[Name comparable](counts map[Name]int64) (total int64) {
	for _, n := range counts {
		total += n
	}
	return total
}

// doneBy counts pages by tier, and beside them the listings, which have neither a tier nor a change.
func doneBy(s operator.Summary) map[string]int64 {
	counts := map[string]int64{}
	for tier, n := range s.Tiers {
		counts[string(tier)] = n
	}
	if listings := s.Done - s.Changes[jobs.New] - s.Changes[jobs.Same] - s.Changes[jobs.Changed]; listings > 0 && s.Whole.Listings > 0 {
		counts["listings"] = listings
	}
	return counts
}

func printFailureExamples(ctx context.Context, cl *operator.Client, batch string) error {
	examples, err := cl.FailureExamples(ctx, batch)
	for _, example := range examples {
		say("%s, such as %s: %s", example.Error, oneLine(fmt.Sprintf("%.200s", example.URL)), oneLine(example.Message))
	}
	return err
}

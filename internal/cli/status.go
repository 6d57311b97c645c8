package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/fetchmill/fetchmill/internal/operator"
)

const (
	listedBatches = 20
	listedSites   = 10
)

type statusCommand struct {
	Batch    batchName `embed:""`
	JSON     bool      `help:"Print one JSON object."`
	Patterns bool      `help:"List the batch's kinds of URL: how many were fetched, had new text, are queued or set aside."`
}

func (*statusCommand) Help() string {
	return `With no batch, it shows the 20 newest that have queued jobs, and the 20 latest.

Examples:

    fetchmill status
    fetchmill status docs --json
    fetchmill status docs --patterns`
}

type statusReport struct {
	Batches  []operator.BatchStatus `json:"batches"`
	Workers  []operator.Worker      `json:"workers"`
	Troubles []operator.Trouble     `json:"troubles"`
	// MoreBatches says that there are batches with queued jobs beyond those listed.
	MoreBatches bool             `json:"more_batches"`
	Embedding   *embeddingStatus `json:"embedding,omitempty"`
}

func (c *statusCommand) Run(ctx context.Context, a *app) error {
	if c.Patterns && c.Batch.name() == "" {
		return wrongUsage("--patterns needs the name of a batch")
	}
	return a.withClient(ctx, func(cl *operator.Client) error {
		if c.Patterns {
			return c.printPatterns(ctx, cl)
		}
		report, err := c.gather(ctx, a, cl)
		if err != nil {
			return err
		}
		if c.JSON {
			return printJSON(report)
		}
		if err := report.print(a); err != nil || c.Batch.name() == "" || report.Batches[0].Failed == 0 {
			return err
		}
		say("")
		return printFailureExamples(ctx, cl, report.Batches[0].Name)
	})
}

func (c *statusCommand) gather(ctx context.Context, a *app, cl *operator.Client) (report statusReport, err error) {
	if report.Batches, report.MoreBatches, err = c.batches(ctx, cl); err != nil {
		return report, err
	}
	if report.Troubles, err = cl.Store.Fleet.Troubles(ctx); err != nil {
		return report, err
	}
	if len(report.Troubles) == 0 || !report.Troubles[0].Stops { // it would wait for the lock that stops the workers
		embedding, err := cl.Store.Index.Embedding(ctx)
		if err != nil {
			return report, err
		}
		report.Embedding = statusOf(embedding)
	}
	report.Workers, err = a.liveWorkers(ctx, cl)
	return report, err
}

// liveWorkers gives local mode's worker, which this very command may have started, time to sign in.
func (a *app) liveWorkers(ctx context.Context, cl *operator.Client) ([]operator.Worker, error) {
	const patience, poll = 10 * time.Second, 20 * time.Millisecond
	for deadline := time.Now().Add(patience); ; time.Sleep(poll) {
		if workers, err := cl.Store.Fleet.Workers(ctx); err != nil || len(workers) > 0 || !a.isLocal() || time.Now().After(deadline) {
			return workers, err
		}
	}
}

func (c *statusCommand) batches(ctx context.Context, cl *operator.Client) (_ []operator.BatchStatus, more bool, _ error) {
	if c.Batch.name() == "" {
		return cl.RecentBatches(ctx, listedBatches, listedSites)
	}
	batch, err := cl.Batch(ctx, c.Batch.name())
	if err != nil {
		return nil, false, err
	}
	status, err := cl.Status(ctx, batch, listedSites)
	return []operator.BatchStatus{status}, false, err
}

// print writes a table for each kind of thing, with an empty line between them.
func (r statusReport) print(a *app) error {
	t := newTable()
	if len(r.Batches) == 0 {
		t.row("There are no batches yet. Submit one with `fetchmill enqueue`.")
	} else {
		t.row("BATCH", "STATE", "TOTAL", "QUEUED", "RUNNING", "DONE", "FAILED", "RATE", "LEFT")
	}
	var waiting []operator.SiteWait
	var remarks []string
	for _, b := range r.Batches {
		speed, left := "-", "-"
		if b.Open() > 0 {
			speed = rate(b.PerSecond)
		}
		if b.SecondsLeft != nil {
			left = roughly(*b.SecondsLeft)
		}
		if b.Growing && b.SecondsLeft != nil {
			left = "at least " + left
			remarks = append(remarks, fmt.Sprintf("%s is still finding links. --patterns shows what fills its queue.", b.Name))
		}
		t.row(b.Name, string(b.State), number(b.Total), number(b.Queued), number(b.Running), number(b.Done), number(b.Failed), speed, left)
		if waiting = append(waiting, b.Waiting...); b.Failed > 0 {
			remarks = append(remarks, fmt.Sprintf("Failed in %s: %s", b.Name, breakdown(b.Errors)))
		}
		if b.Stopped != "" {
			remarks = append(remarks, fmt.Sprintf("Batch %s %s", b.Name, a.explainStop(b.Batch)))
		}
		remarks = append(remarks, scheduleRemarks(b.Batch, b.Schedule)...)
		if len(b.Partial) > 0 {
			remarks = append(remarks, fmt.Sprintf("Partial in %s: %s", b.Name, breakdown(b.Partial)))
		}
		if len(b.Limits) > 0 {
			remarks = append(remarks, fmt.Sprintf("Links left out of %s by: %s", b.Name, strings.Join(b.Limits, ", ")))
		}
	}
	if r.MoreBatches {
		remarks = append(remarks, "More batches have queued jobs. To list them: fetchmill sql \"SELECT * FROM batches WHERE queued > 0\"")
	}
	if r.Embedding != nil {
		remarks = append(remarks, "Search: "+r.Embedding.String())
	}
	if len(remarks) > 0 {
		fmt.Fprintf(t, "\n%s\n", printable(strings.Join(remarks, "\n")))
	}
	for _, trouble := range r.Troubles {
		fmt.Fprintf(t, "\nWarning: %s\n", printable(trouble.Message))
		if trouble.Stops { // then no site waits for its budget, and workers that run may be missing from the list
			return t.Flush()
		}
	}
	printWaiting(t, waiting)
	printWorkers(t, r.Workers)
	return t.Flush()
}

func printWaiting(t table, waiting []operator.SiteWait) {
	if len(waiting) == 0 {
		return
	}
	t.row()
	t.row("SITE", "BATCH", "QUEUED", "NEXT IN", "WAITS FOR")
	for _, w := range waiting {
		next := "-"
		if w.Until != nil {
			next = roughly(max(0, time.Until(*w.Until).Seconds()))
		}
		t.row(cmp.Or(string(w.Site), "(no budget)"), w.Batch, number(w.Queued), next, w.Reason.Explain())
	}
}

func printWorkers(t table, workers []operator.Worker) {
	if t.row(); len(workers) == 0 {
		t.row("No worker is running. Start one with `fetchmill worker`.")
		return
	}
	t.row("WORKER", "VERSION", "UP", "BUSY")
	for _, w := range workers {
		uptime := roughly(time.Since(w.StartedAt).Seconds())
		t.row(fmt.Sprintf("%s, pid %d", w.Host, w.PID), w.Version, uptime, fmt.Sprintf("%d of %d", w.Running, w.Slots))
	}
}

package dashboard

import (
	"context"
	"errors"
	"strconv"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/jobs"
)

const listedBatches = 20

// batchTable lists batches. If List has a filter, each shows how many of its jobs that takes.
type batchTable struct {
	List jobList
	Rows []batchRow
}

type overview struct {
	activity
	Batches batchTable
	// Enqueue is a command that makes a batch.
	Enqueue string
}

func (s *Server) overview(ctx context.Context, _ request) (screen, error) {
	o := overview{Enqueue: s.Command("enqueue", "https://example.org/")}
	shown := screen{Title: "Overview", Live: true, Content: &o}
	totals, err := s.Client.Store.Reports.Totals(ctx)
	if err != nil {
		return shown, err
	}
	if o.activity, err = s.activityOf(ctx, "", totals); err != nil {
		return shown, err
	}
	statuses, _, err := s.Client.RecentBatches(ctx, listedBatches, 1)
	if err != nil {
		return shown, err
	}
	for _, status := range statuses {
		o.Batches.Rows = append(o.Batches.Rows, o.row(status))
	}
	waits, err := s.Client.SiteWaits(ctx, "", listedSites+1)
	if err == nil {
		err = s.explainWaits(ctx, &o.activity, waits, o.Batches.Rows...)
	}
	return shown, err
}

type batchesScreen struct {
	fleet
	Batches batchTable
	Pager   pager
}

// batches lists all batches, or those that have certain jobs.
func (s *Server) batches(ctx context.Context, r request) (screen, error) {
	list, before := listOf(r), r.number("before")
	list.Batch, list.Filter.Site = "", ""
	b := batchesScreen{Batches: batchTable{List: list}}
	shown := screen{Title: "Batches", Live: true, Content: &b}
	counts, err := s.Client.CountJobs(ctx, "", list.Filter, jobs.BatchID(before), listedBatches+1)
	if err != nil {
		return shown, err
	}
	if b.fleet, err = s.fleet(ctx); err != nil {
		return shown, err
	}
	if before > 0 {
		b.Pager.First = list.Link()
	}
	if len(counts) > listedBatches {
		counts = counts[:listedBatches]
		b.Pager.Next = list.address("/batches", "before", strconv.Itoa(int(counts[listedBatches-1].ID)))
	}
	for _, count := range counts {
		batch, err := s.Client.Batch(ctx, count.Name)
		if errors.Is(err, fetchmill.ErrNotFound) { // pruned meanwhile
			continue
		} else if err != nil {
			return shown, err
		}
		status, err := s.Client.Status(ctx, batch, 1)
		if err != nil {
			return shown, err
		}
		row := b.row(status)
		row.Matching = count.Jobs
		b.Batches.Rows = append(b.Batches.Rows, row)
	}
	return shown, nil
}

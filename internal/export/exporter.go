package export

import (
	"context"
	"fmt"
	"slices"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store"
	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
)

// A load of pages ends at whichever of these comes first.
const (
	loadPages = 200
	loadBytes = 8 << 20
)

// exporter chooses the pages of one export, and hands them to an encoder.
type exporter struct {
	Options
	db        *store.Store
	selection corpus.Selection
	twins     twins
	summary   Summary
}

func newExporter(ctx context.Context, db *store.Store, o Options) (e *exporter, err error) {
	e = &exporter{Options: o, db: db, twins: twins{}}
	e.selection = corpus.Selection{Where: o.Where, DropOptedOut: o.DropOptedOut, Since: o.ChangedSince}
	if o.Batch != "" {
		batch, err := db.Frontier.Batch(ctx, o.Batch)
		if err != nil {
			return nil, err
		}
		if batch.Source == frontier.FromCalls {
			return nil, fmt.Errorf("batch %q holds MCP calls; export their pages without --batch", o.Batch)
		}
		e.selection.Batch = batch.ID
	}
	e.summary.Watermark, err = db.Corpus.Watermark(ctx)
	return e, err
}

func (e *exporter) incremental() bool { return !e.ChangedSince.IsZero() }

func (e *exporter) run(ctx context.Context, out encoder) error {
	if err := e.survey(ctx, out); err != nil {
		return err
	}
	if err := e.writePages(ctx, out); err != nil {
		return err
	}
	return out.finish()
}

// survey does what must come before the first page: it writes the deletes, and finds the duplicates.
func (e *exporter) survey(ctx context.Context, out encoder) error {
	index, deletes := out.(deleter)
	deletes = deletes && (e.incremental() || e.ChosenFormat() == Markdown) // a folder may hold an earlier export
	if !deletes && !e.DropDuplicates {
		return nil
	}
	return e.eachStanding(ctx, func(s corpus.ExportStatus) error {
		if e.DropDuplicates {
			e.twins.note(s)
		}
		if !deletes || !s.Stale {
			return nil
		}
		e.summary.Deleted++
		return index.delete(s.URL)
	})
}

func (e *exporter) writePages(ctx context.Context, out encoder) error {
	var load []jobs.URL
	size := 0
	flush := func() error {
		pages, err := e.db.Corpus.ExportPages(ctx, e.selection, load)
		if err != nil {
			return err
		}
		for _, page := range pages {
			if err := out.write(inUTC(page)); err != nil {
				return err
			}
			e.summary.Pages++
		}
		load, size = load[:0], 0
		return nil
	}
	err := e.eachStanding(ctx, func(s corpus.ExportStatus) error {
		due := s.Changed || !e.incremental()
		switch duplicate, heir := e.twins.judge(s); {
		case !s.Selected:
		case duplicate && due:
			e.summary.Duplicates++
		case due || heir:
			if load, size = append(load, s.URL), size+s.Size; len(load) == loadPages || size >= loadBytes {
				return flush()
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return flush()
}

func (e *exporter) eachStanding(ctx context.Context, do func(corpus.ExportStatus) error) error {
	for s, err := range e.db.Corpus.ExportStatuses(ctx, e.selection) {
		if err == nil && (len(e.Site) == 0 || slices.ContainsFunc(e.Site, func(h Host) bool { return h.has(s.URL) })) {
			err = do(s)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// inUTC also drops a date that JSON cannot write, so that no page can fail an export.
func inUTC(p corpus.Exported) corpus.Exported {
	p.FetchedAt, p.ChangedAt = p.FetchedAt.UTC(), p.ChangedAt.UTC()
	if p.PublishedAt != nil {
		p.PublishedAt = new(p.PublishedAt.UTC())
		if year := p.PublishedAt.Year(); year < 0 || year > 9999 {
			p.PublishedAt = nil
		}
	}
	return p
}

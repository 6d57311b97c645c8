package export

import (
	"context"
	"slices"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/operator"
)

// exporter chooses the pages of one export, and hands them to an encoder.
type exporter struct {
	Options
	client     *operator.Client
	source     *operator.Export
	duplicates duplicates
	summary    Summary
}

func newExporter(ctx context.Context, client *operator.Client, o Options) (*exporter, error) {
	source, err := client.Export(ctx, operator.ExportFilter{Batch: o.Batch, Where: o.Where, DropOptedOut: o.DropOptedOut, Since: o.ChangedSince})
	if err != nil {
		return nil, err
	}
	return &exporter{Options: o, client: client, source: source, duplicates: duplicates{}, summary: Summary{Watermark: source.Watermark}}, nil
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
	for s, err := range e.source.Statuses(ctx) {
		if err != nil {
			return err
		}
		if !e.onSite(s.URL) {
			continue
		}
		if e.DropDuplicates {
			e.duplicates.note(s)
		}
		if deletes && s.Stale {
			e.summary.Deleted++
			if err := index.delete(s.URL); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e *exporter) writePages(ctx context.Context, out encoder) error {
	for page, err := range e.source.Pages(ctx, e.wants) {
		if err == nil {
			err = out.write(e.Links.applyTo(inUTC(page)))
		}
		if err != nil {
			return err
		}
		e.summary.Pages++
	}
	return nil
}

// wants decides on a selected page, and counts it if it is dropped as a duplicate.
func (e *exporter) wants(s operator.ExportStatus) bool {
	if !e.onSite(s.URL) {
		return false
	}
	due := s.Changed || !e.incremental()
	duplicate, promoted := e.duplicates.judge(s)
	if duplicate && due {
		e.summary.Duplicates++
		return false
	}
	return due || promoted
}

func (e *exporter) onSite(u jobs.URL) bool {
	return len(e.Site) == 0 || slices.ContainsFunc(e.Site, func(h Host) bool { return h.has(u) })
}

// inUTC also drops a date that JSON cannot write, so that no page can fail an export.
func inUTC(p operator.ExportedPage) operator.ExportedPage {
	p.FetchedAt, p.ChangedAt = p.FetchedAt.UTC(), p.ChangedAt.UTC()
	if p.PublishedAt != nil {
		p.PublishedAt = new(p.PublishedAt.UTC())
		if year := p.PublishedAt.Year(); year < 0 || year > 9999 {
			p.PublishedAt = nil
		}
	}
	return p
}

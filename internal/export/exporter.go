package export

import (
	"context"

	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/jobs"
)

// Stream chooses the pages of one export, and hands them to an encoder.
type Stream struct {
	Options
	client     *operator.Client
	source     *operator.Export
	duplicates duplicates
	summary    Summary
}

// Open begins an export. It holds nothing that must be closed.
func Open(ctx context.Context, client *operator.Client, o Options) (*Stream, error) {
	filter := operator.ExportFilter{
		Batch: o.Batch, Where: o.Where, DropOptedOut: o.DropOptedOut, Since: o.ChangedSince, WithDuplicates: o.DropDuplicates,
	}
	for _, host := range o.Site {
		filter.Hosts = append(filter.Hosts, string(host))
	}
	source, err := client.Export(ctx, filter)
	if err != nil {
		return nil, err
	}
	return &Stream{Options: o, client: client, source: source, duplicates: duplicates{}, summary: Summary{Watermark: source.Watermark}}, nil
}

func (e *Stream) incremental() bool { return !e.ChangedSince.IsZero() }

func (e *Stream) run(ctx context.Context, out encoder) error {
	if e.DropDuplicates {
		if err := e.findOriginals(ctx); err != nil {
			return err
		}
	}
	if e.incremental() || e.ChosenFormat() == Markdown { // a folder may hold an earlier export
		if err := e.writeDeletes(ctx, out); err != nil {
			return err
		}
	}
	if err := e.writePages(ctx, out); err != nil {
		return err
	}
	return out.finish()
}

func (e *Stream) findOriginals(ctx context.Context) error {
	former, err := e.source.Former(ctx)
	if err != nil {
		return err
	}
	for _, markdown := range former {
		e.duplicates.vacate(markdown)
	}
	for status, err := range e.source.Statuses(ctx) {
		if err != nil {
			return err
		}
		e.duplicates.note(status)
	}
	return nil
}

func (e *Stream) writeDeletes(ctx context.Context, out encoder) error {
	for u, err := range e.source.Tombstones(ctx) {
		if err == nil {
			err = e.delete(out, u)
		}
		if err != nil {
			return err
		}
	}
	for status, err := range e.source.Statuses(ctx) {
		if err == nil && (status.Stale || e.incremental() && e.duplicates.isDisplaced(status)) {
			err = e.delete(out, status.URL)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (e *Stream) delete(out encoder, u jobs.URL) error {
	e.summary.Deleted++
	return out.delete(u)
}

func (e *Stream) writePages(ctx context.Context, out encoder) error {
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
func (e *Stream) wants(s operator.ExportStatus) bool {
	due := s.Changed || !e.incremental()
	if !e.duplicates.isDuplicate(s) {
		return due || e.duplicates.isHeir(s)
	}
	if due {
		e.summary.Duplicates++
	}
	return false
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

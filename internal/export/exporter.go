package export

import (
	"context"
	"iter"

	"github.com/fetchmill/fetchmill/internal/operator"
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
	filter := operator.ExportFilter{Batch: o.Batch, Where: o.Where, DropOptedOut: o.DropOptedOut, Since: o.ChangedSince, WithUnchanged: o.DropDuplicates}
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
	if err := e.survey(ctx, out); err != nil {
		return err
	}
	if err := e.writePages(ctx, out); err != nil {
		return err
	}
	return out.finish()
}

// survey does what must come before the first page: it writes the deletes, and finds the duplicates.
func (e *Stream) survey(ctx context.Context, out encoder) error {
	index, deletes := out.(deleter)
	deletes = deletes && (e.incremental() || e.ChosenFormat() == Markdown) // a folder may hold an earlier export
	if !deletes && !e.DropDuplicates {
		return nil
	}
	sendDeletes := func(statuses iter.Seq2[operator.ExportStatus, error], isVoid func(operator.ExportStatus) bool) error {
		for s, err := range statuses {
			if err == nil && isVoid(s) && deletes {
				e.summary.Deleted++
				err = index.delete(s.URL)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	isStale := func(s operator.ExportStatus) bool {
		if e.DropDuplicates {
			e.duplicates.note(s)
		}
		return s.Stale
	}
	if err := sendDeletes(e.source.Tombstones(ctx), isStale); err != nil {
		return err
	}
	if err := sendDeletes(e.source.Statuses(ctx), isStale); err != nil || !deletes || !e.duplicates.anyDisplaced() {
		return err
	}
	return sendDeletes(e.source.Statuses(ctx), e.duplicates.isDisplaced)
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
	duplicate, promoted := e.duplicates.judge(s)
	if duplicate && due {
		e.summary.Duplicates++
		return false
	}
	return due || promoted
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

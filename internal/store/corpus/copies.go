package corpus

import (
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// audience is who may see a copy: the public, or the batch of this name, whose credentials brought it.
type audience string

const public audience = ""

// pageCopy is a URL's page as one audience has it: a row of the view copy.
type pageCopy struct {
	Key      postgres.Key
	Audience audience
	// InFront marks the one copy that the view pages shows.
	InFront              bool
	Visit                VisitID
	FetchedAt, ChangedAt time.Time
	Gone                 bool
	// NoIndex is nil until a job with a say has fetched it.
	NoIndex *bool
	// Recipe is nil for a page of an earlier format that no batch has fetched since.
	Recipe *Recipe
	// Rechecked is set if a later check has changed the signals of Visit.
	Rechecked *fetch.Signals

	// seen is what Visit found.
	seen sight
}

// lastWord is the time of the latest check that has settled what the copy is.
func (p *pageCopy) lastWord() time.Time {
	if p.Gone {
		return p.ChangedAt
	}
	return p.FetchedAt
}

func (p *pageCopy) isWhole() bool { return !p.Gone && !p.seen.Partial.Unfinished() }

// isMakeshift reports whether only a Reader with an extraction of its own has stored it. No other read inherits or respects that.
func (p *pageCopy) isMakeshift() bool {
	return p.Recipe != nil && p.Recipe.Policy == Reader && p.seen.Extraction != jobs.Defaults().Extraction
}

func (p *pageCopy) signals() fetch.Signals {
	if p.Rechecked != nil {
		return *p.Rechecked
	}
	return p.seen.Signals
}

func (p *pageCopy) setSignals(signals fetch.Signals) {
	p.Rechecked = nil
	if signals != p.seen.Signals {
		p.Rechecked = &signals
	}
}

// vote keeps a copy out of search only if every job with a say has asked for that.
func (p *pageCopy) vote(noIndex *bool) {
	if noIndex != nil && (p.NoIndex == nil || *p.NoIndex) {
		p.NoIndex = noIndex
	}
}

// exportsAs reports whether an export shows no difference between two copies, but for what records their latest check.
func (p *pageCopy) exportsAs(other *pageCopy) bool {
	if p == nil || p.Gone || other.Gone {
		return (p == nil || p.Gone) == other.Gone
	}
	return p.Audience == other.Audience && p.seen.exportsAs(other.seen) && p.signals() == other.signals() && p.ChangedAt.Equal(other.ChangedAt)
}

// copies are those of one URL. One of them is in front, unless there are none.
type copies []pageCopy

func (all copies) find(is func(pageCopy) bool) *pageCopy {
	if i := slices.IndexFunc(all, is); i >= 0 {
		return &all[i]
	}
	return nil
}

func (all copies) of(a audience) *pageCopy {
	return all.find(func(p pageCopy) bool { return p.Audience == a })
}

func (all copies) front() *pageCopy { return all.find(func(p pageCopy) bool { return p.InFront }) }

// with returns the copies with this one as its audience's. One that is gone gives way to a public one that is not.
func (all copies) with(own pageCopy, toFront bool) copies {
	front := own.Audience
	if before := all.front(); before != nil && !toFront {
		front = before.Audience
	}
	next := append(slices.DeleteFunc(slices.Clone(all), func(p pageCopy) bool { return p.Audience == own.Audience }), own)
	if open := next.of(public); next.of(front).Gone && open != nil && !open.Gone {
		front = public
	}
	for i := range next {
		next[i].InFront = next[i].Audience == front
	}
	return next
}

// copyRows are the copies to write.
type copyRows struct {
	front, behind []pageCopy
	// risen are those in front that may have been behind.
	risen []pageCopy
}

// add passes over another audience's copy that stays behind, which a prune may drop meanwhile with no lock on its site.
func (rows *copyRows) add(before, after copies, own audience) {
	for _, p := range after {
		switch {
		case p.InFront:
			rows.front = append(rows.front, p)
			if len(after) > 1 {
				rows.risen = append(rows.risen, p)
			}
		case p.Audience == own || before.of(p.Audience).InFront:
			rows.behind = append(rows.behind, p)
		}
	}
}

const (
	saveFrontSQL = `
		INSERT INTO fetchmill.page (url_key, version_id, visit_id, fetched_at, changed_at, gone, no_index, recipe, signals)
		SELECT * FROM unnest(
			@keys::uuid[], @versions::bigint[], @visits::bigint[], @fetched_at::timestamptz[], @changed_at::timestamptz[],
			@gone::boolean[], @no_index::boolean[], @recipes::jsonb[], @signals::jsonb[])
		ON CONFLICT (url_key) DO UPDATE
		SET version_id = excluded.version_id, visit_id = excluded.visit_id, fetched_at = excluded.fetched_at,
		    changed_at = excluded.changed_at, gone = excluded.gone, no_index = excluded.no_index,
		    recipe = excluded.recipe, signals = excluded.signals`
	saveBehindSQL = `
		INSERT INTO fetchmill.page_behind (url_key, audience, version_id, visit_id, fetched_at, changed_at, gone, no_index, recipe, signals)
		SELECT * FROM unnest(
			@keys::uuid[], @audiences::text[], @versions::bigint[], @visits::bigint[], @fetched_at::timestamptz[],
			@changed_at::timestamptz[], @gone::boolean[], @no_index::boolean[], @recipes::jsonb[], @signals::jsonb[])
		ON CONFLICT (url_key, audience) DO UPDATE
		SET version_id = excluded.version_id, visit_id = excluded.visit_id, fetched_at = excluded.fetched_at,
		    changed_at = excluded.changed_at, gone = excluded.gone, no_index = excluded.no_index,
		    recipe = excluded.recipe, signals = excluded.signals`
	dropRisenSQL = `
		DELETE FROM fetchmill.page_behind p USING unnest(@keys::uuid[], @audiences::text[]) AS risen (url_key, audience)
		WHERE (p.url_key, p.audience) = (risen.url_key, risen.audience)`
)

func (rows *copyRows) queue(steps *pgx.Batch) {
	queueCopies(steps, dropRisenSQL, rows.risen)
	queueCopies(steps, saveBehindSQL, rows.behind)
	queueCopies(steps, saveFrontSQL, rows.front)
}

func queueCopies(steps *pgx.Batch, statement string, rows []pageCopy) {
	if len(rows) == 0 {
		return
	}
	steps.Queue(statement, pgx.NamedArgs{
		"keys":       postgres.Column(rows, func(p pageCopy) postgres.Key { return p.Key }),
		"audiences":  postgres.Column(rows, func(p pageCopy) string { return string(p.Audience) }),
		"versions":   postgres.Column(rows, func(p pageCopy) VersionID { return p.seen.Version }),
		"visits":     postgres.Column(rows, func(p pageCopy) VisitID { return p.Visit }),
		"fetched_at": postgres.Column(rows, func(p pageCopy) time.Time { return p.FetchedAt }),
		"changed_at": postgres.Column(rows, func(p pageCopy) time.Time { return p.ChangedAt }),
		"gone":       postgres.Column(rows, func(p pageCopy) bool { return p.Gone }),
		"no_index":   postgres.Column(rows, func(p pageCopy) *bool { return p.NoIndex }),
		"recipes":    postgres.Column(rows, func(p pageCopy) []byte { return jsonOrNull(p.Recipe) }),
		"signals":    postgres.Column(rows, func(p pageCopy) []byte { return jsonOrNull(p.Rechecked) }),
	})
}

func jsonOrNull[T any](value *T) []byte {
	if value == nil {
		return nil
	}
	return postgres.JSONB(value)
}

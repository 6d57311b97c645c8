package corpus

import (
	"cmp"
	"context"
	"iter"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/store/politeness"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// VersionFilter narrows a walk over versions. The zero value takes all.
type VersionFilter struct {
	URLs  []jobs.URL
	Site  jobs.Site
	Batch jobs.BatchID
	// Before, if set, takes only what an older extractor than this one wrote.
	Before int
	// Current takes only each URL's page.
	Current bool
}

// Versions yields the versions of a few hundred URLs at a time, each with the last visit that brought its bytes.
// What a public version says is never taken from a fetch with credentials.
func (s *Corpus) Versions(ctx context.Context, filter VersionFilter) iter.Seq2[[]Extracted, error] {
	urls := Selection{Batch: filter.Batch, Keys: postgres.Column(filter.URLs, postgres.URLKey)}
	if host, err := jobs.ParseHost(string(filter.Site)); err == nil {
		urls.Hosts = []string{host.Authority()}
	}
	return func(yield func([]Extracted, error) bool) {
		for keys, err := range s.windows(ctx, urls) {
			var versions []Extracted
			if err == nil {
				versions, err = s.versionsOf(ctx, keys, filter)
			}
			if !yield(versions, err) {
				return
			}
		}
	}
}

// selectVersionsSQL takes, for a batch, what the batch or its audience has, and never another audience's.
const selectVersionsSQL = `
	SELECT r.version_id, r.visit_id, r.url, r.extraction, r.in_place_of
	FROM fetchmill.version c,
	LATERAL (
		SELECT * FROM fetchmill.reading WHERE visit_id = (
			SELECT id FROM fetchmill.visit
			WHERE url_key = c.url_key AND version_id = c.id AND bytes IS NOT NULL AND (c.private OR NOT private)
			ORDER BY fetched_at DESC, id DESC LIMIT 1)
		LIMIT 1) r
	LEFT JOIN LATERAL (
		SELECT true AS has_job, v.version_id, coalesce(fetchmill.audience(v.private, v.batch), '') AS audience
		FROM fetchmill.job j LEFT JOIN fetchmill.visit v ON v.id = j.good_visit_id
		WHERE j.batch_id = @batch AND j.key = r.url_key LIMIT 1) held ON true
	WHERE c.url_key = ANY (@keys) AND @site IN ('', c.site) AND (@before = 0 OR c.extractor_version < @before)
	  AND (c.id = held.version_id OR (@batch = 0 OR held.has_job AND held.audience = r.audience) AND CASE
	      WHEN @current THEN c.id IN (SELECT version_id FROM fetchmill.copy WHERE url_key = c.url_key AND NOT gone)
	      ELSE (SELECT NOT aside FROM fetchmill.visit WHERE id = c.visit_id) END)`

func (s *Corpus) versionsOf(ctx context.Context, keys []postgres.Key, filter VersionFilter) ([]Extracted, error) {
	return postgres.Collect[Extracted](ctx, s.db.Engine, selectVersionsSQL, pgx.NamedArgs{
		"keys": keys, "site": filter.Site, "before": filter.Before, "batch": filter.Batch, "current": filter.Current,
	})
}

// Extracted says from which bytes, and how, a version was extracted.
type Extracted struct {
	Version    VersionID
	Visit      VisitID
	URL        jobs.URL
	Extraction jobs.Extraction
	// InPlaceOf is the extraction that it was fetched with, if a reextraction has replaced that.
	InPlaceOf *jobs.Extraction
}

// Using returns the version with another extraction. A refresh that has the one it was fetched with goes on with the new one.
func (e Extracted) Using(extraction jobs.Extraction) Extracted {
	fetchedWith := *cmp.Or(e.InPlaceOf, &e.Extraction)
	e.Extraction, e.InPlaceOf = extraction, nil
	if extraction != fetchedWith {
		e.InPlaceOf = &fetchedWith
	}
	return e
}

// Rewrite replaces a version's content with a new reading of its bytes, and reports whether
// the Markdown differs. The version stays the same one, so that no refresh takes it for a change.
// It takes the site's lock, so that no page or batch turns to the version while the change is being logged.
func (s *Corpus) Rewrite(ctx context.Context, old Extracted, result fetch.Result, extractorVersion int) (differs bool, err error) {
	v := newVersion(old.URL, result, old.Extraction, extractorVersion)
	v.id, v.inPlaceOf = old.Version, old.InPlaceOf
	if v, err = s.steadyRewrite(ctx, old, v); err != nil {
		return false, err
	}
	args := v.updateArgs()
	args["markdown"] = v.markdown

	var steps pgx.Batch
	steps.Queue(politeness.LockSQL, []jobs.Site{old.URL.Site()})
	steps.Queue(`SELECT markdown_sha256 <> $2 FROM fetchmill.version WHERE id = $1`, v.id, v.markdownHash).
		QueryRow(func(row pgx.Row) error { return row.Scan(&differs) })
	steps.Queue(updateVersionSQL, args)
	err = s.db.Engine.SendBatch(ctx, &steps).Close()
	return differs, postgres.NotFound(err)
}

// steadyRewrite keeps the stored words if the same extractor reads a later check's bytes as alike to them.
func (s *Corpus) steadyRewrite(ctx context.Context, old Extracted, v *versionRow) (*versionRow, error) {
	c := &comparison{with: old.Visit, version: v}
	if err := loadTexts(ctx, s.db.Engine, []*comparison{c}); err != nil {
		return nil, err
	}
	if c.isAlike() && c.stored.ExtractorVersion == v.extractorVersion {
		return c.steadied(), nil
	}
	return v, nil
}

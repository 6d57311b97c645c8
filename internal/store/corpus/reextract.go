package corpus

import (
	"context"
	"iter"
	"slices"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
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

func (s *Corpus) versionsOf(ctx context.Context, keys []postgres.Key, filter VersionFilter) ([]Extracted, error) {
	return postgres.Collect[Extracted](ctx, s.db.Reads, `
		SELECT c.id, coalesce((
		           SELECT v.id FROM fetchmill.visit v
		           WHERE v.url_key = c.url_key AND v.version_id = c.id AND v.bytes IS NOT NULL AND (c.private OR NOT v.private)
		           ORDER BY v.fetched_at DESC, v.id DESC LIMIT 1), 0),
		       c.url, c.extractor, c.selector, c.dropped
		FROM fetchmill.version c
		WHERE c.url_key = ANY ($1) AND $2 IN ('', c.site) AND ($3 = 0 OR c.extractor_version < $3)
		  AND ($4 = 0 OR (SELECT true FROM fetchmill.job j WHERE j.batch_id = $4 AND j.key = c.url_key))
		  AND (NOT $5 OR (SELECT p.version_id = c.id AND NOT p.gone FROM fetchmill.page p WHERE p.url_key = c.url_key))`,
		keys, filter.Site, filter.Before, filter.Batch, filter.Current)
}

// Extracted says from which bytes, and how, a version was extracted.
type Extracted struct {
	Version VersionID
	Visit   VisitID
	URL     jobs.URL
	jobs.Extraction
}

// Rewrite replaces a version's content with a new reading of its bytes, and reports whether
// the Markdown differs. The version stays the same one, so that no refresh takes it for a change.
func (s *Corpus) Rewrite(ctx context.Context, old Extracted, result jobs.Result, extractorVersion int) (differs bool, err error) {
	v := newVersion(old.URL, result, old.Extraction, extractorVersion)
	err = s.db.Engine.QueryRow(ctx, `
		UPDATE fetchmill.version v
		SET `+metadataList+` = `+metadataParameters+`,
		    (markdown, markdown_sha256, extractor, selector, dropped, extractor_version) = ($13, $14, $15, $16, $17, $18),
		    rewrites = v.rewrites + (v.markdown_sha256 <> $14)::integer
		FROM (SELECT markdown_sha256 FROM fetchmill.version WHERE id = $1) old
		WHERE v.id = $1
		RETURNING old.markdown_sha256 <> $14`,
		slices.Concat([]any{old.Version}, v.metadata(),
			[]any{v.markdown, v.markdownHash, v.extraction.Extractor, v.extraction.Selector, v.extraction.Drop, extractorVersion})...,
	).Scan(&differs)
	return differs, postgres.NotFound(err)
}

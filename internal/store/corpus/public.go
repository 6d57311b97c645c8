package corpus

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// PublicVersion returns a version of a URL as a fetch without credentials last saw it. The URL may also be the one at which that ended.
// With zero it returns the latest, unless that was a read in a way of its own, which need not be the caller's.
func (s *Corpus) PublicVersion(ctx context.Context, u jobs.URL, id VersionID) (Page, error) {
	return postgres.One[Page](ctx, s.db.Engine, `
		SELECT `+pageColumns+` FROM fetchmill.reading
		WHERE (@version <> 0 OR NOT aside) AND visit_id = (
			SELECT id FROM fetchmill.visit v
			WHERE url_key = coalesce((SELECT url_key FROM fetchmill.version WHERE id = @version), @key)
			  AND @version IN (0, version_id) AND @url IN (url, final_url, rendered_url) AND bytes IS NOT NULL
			  AND NOT private AND (SELECT NOT private FROM fetchmill.version WHERE id = v.version_id)
			ORDER BY fetched_at DESC, id DESC LIMIT 1)`,
		pgx.NamedArgs{"key": postgres.URLKey(u), "version": id, "url": u})
}

// PublicEditions returns the edition of each URL's public copy, or zero where there is none.
func (s *Corpus) PublicEditions(ctx context.Context, urls []jobs.URL) (editions []jobs.Edition, err error) {
	err = s.db.Engine.QueryRow(ctx, `
		SELECT ARRAY(
			SELECT coalesce((
				SELECT fetchmill.edition(id, rewrites) FROM fetchmill.version
				WHERE id = (SELECT version_id FROM fetchmill.copy WHERE url_key = wanted.key AND audience = '')), 0)
			FROM unnest($1::uuid[]) WITH ORDINALITY AS wanted (key, number) ORDER BY number)`,
		postgres.Column(urls, postgres.URLKey)).Scan(&editions)
	return editions, err
}

// ExtractionOf returns the extraction that a read with none of its own takes: that of the URL's public copy, or else the default.
func (s *Corpus) ExtractionOf(ctx context.Context, u jobs.URL) (jobs.Extraction, error) {
	stored, err := s.copyOf(ctx, u, public)
	if stored == nil || stored.isMakeshift() {
		return jobs.Defaults().Extraction, err
	}
	return stored.seen.Extraction, nil
}

// Whole is a stored page that nothing is known to be missing from.
type Whole struct {
	Visit    VisitID
	Version  VersionID
	Markdown jobs.Hash
}

// WholePage returns the whole page that a job of this batch would replace, or nil.
func (s *Corpus) WholePage(ctx context.Context, u jobs.URL, batch string, o *jobs.Options) (*Whole, error) {
	stored, err := s.copyOf(ctx, u, audienceOf(o.Private(), batch))
	if stored == nil || !stored.isWhole() || stored.seen.Visit == 0 {
		return nil, err
	}
	return &Whole{Visit: stored.Visit, Version: stored.seen.Version, Markdown: jobs.Hash(stored.seen.MarkdownHash)}, nil
}

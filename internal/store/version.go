package store

import (
	"context"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/jobs"
)

// VersionID identifies one distinct content of a URL.
type VersionID int64

// maxLabel bounds a title, an author or a link's text, in bytes.
const maxLabel = 2000

// versionRow is a row of the table version. Zero values are written as NULL.
type versionRow struct {
	id    VersionID
	visit VisitID

	url                      jobs.URL
	contentType              string
	title, author, lang      string
	publishedAt              time.Time
	markdown, links          string
	markdownHash, sourceHash []byte
	extraction               jobs.Extraction
	extractorVersion         int
	private                  bool
}

func newVersion(u jobs.URL, result jobs.Result, extraction jobs.Extraction, extractorVersion int) *versionRow {
	page := result.Page
	v := &versionRow{
		url: u, contentType: label(page.ContentType), title: label(page.Title), author: label(page.Author), lang: label(page.Lang),
		publishedAt: page.PublishedAt, markdown: jobs.CleanText(page.Markdown), links: joinLinks(result.Links),
		extraction: extraction, extractorVersion: extractorVersion,
	}
	markdownHash := jobs.HashOf([]byte(v.markdown))
	v.markdownHash = markdownHash[:]
	if !page.FromHTML {
		sourceHash := jobs.HashOf(result.Response.Body.Bytes)
		v.sourceHash = sourceHash[:]
	}
	return v
}

func label(text string) string { return jobs.CleanText(text[:min(len(text), maxLabel)]) }

var oneLine = strings.NewReplacer("\t", " ", "\n", " ")

func joinLinks(links []jobs.Link) string {
	size := 0
	for _, link := range links {
		size += len(link.URL) + min(len(link.Text), maxLabel) + len("\t\n")
	}
	var lines strings.Builder
	lines.Grow(size)
	for i, link := range links {
		if i > 0 {
			lines.WriteByte('\n')
		}
		lines.WriteString(string(link.URL))
		lines.WriteByte('\t')
		lines.WriteString(oneLine.Replace(label(link.Text)))
	}
	return lines.String()
}

func insertVersions(ctx context.Context, tx pgx.Tx, versions []*versionRow) error {
	return copyRows(ctx, tx, "version", versions, []string{
		"id", "visit_id", "url_key", "url", "site", "content_type", "private",
		"title", "author", "lang", "published_at", "markdown", "links",
		"markdown_sha256", "source_sha256", "extractor", "selector", "extractor_version",
	}, func(v *versionRow) []any {
		return []any{
			v.id, v.visit, urlKey(v.url), v.url, v.url.Site(), v.contentType, v.private,
			orNull(v.title), orNull(v.author), orNull(v.lang), orNull(v.publishedAt), v.markdown, v.links,
			v.markdownHash, v.sourceHash, v.extraction.Extractor, v.extraction.Selector, v.extractorVersion,
		}
	})
}

// queueSighting brings what surrounds a known content up to date. A private fetch leaves a public version alone.
func queueSighting(steps *pgx.Batch, v *versionRow) {
	steps.Queue(`
		UPDATE fetchmill.version SET (title, author, lang, published_at, links, private) = ($2, $3, $4, $5, $6, $7)
		WHERE id = $1 AND (private OR NOT $7)
		  AND (title, author, lang, published_at, links, private) IS DISTINCT FROM ($2, $3, $4, $5, $6, $7)`,
		v.id, orNull(v.title), orNull(v.author), orNull(v.lang), orNull(v.publishedAt), v.links, v.private)
}

// Links returns the links of a version.
func (s *Store) Links(ctx context.Context, version VersionID) ([]jobs.Link, error) {
	return linksOf(ctx, s.engine, version)
}

func linksOf(ctx context.Context, db querier, version VersionID) ([]jobs.Link, error) {
	return collect[jobs.Link](ctx, db, `
		SELECT split_part(line, E'\t', 1), split_part(line, E'\t', 2)
		FROM fetchmill.version, string_to_table(links, E'\n') AS line WHERE id = $1`, version)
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
func (s *Store) Rewrite(ctx context.Context, old Extracted, result jobs.Result, extractorVersion int) (differs bool, err error) {
	v := newVersion(old.URL, result, old.Extraction, extractorVersion)
	err = s.engine.QueryRow(ctx, `
		UPDATE fetchmill.version v
		SET (title, author, lang, published_at, links, markdown, markdown_sha256, extractor, selector, extractor_version) =
		    ($2, $3, $4, $5, $6, $7, $8, $9, $10, $11)
		FROM (SELECT markdown_sha256 FROM fetchmill.version WHERE id = $1) old
		WHERE v.id = $1
		RETURNING old.markdown_sha256 <> $8`,
		old.Version, orNull(v.title), orNull(v.author), orNull(v.lang), orNull(v.publishedAt), v.links,
		v.markdown, v.markdownHash, v.extraction.Extractor, v.extraction.Selector, extractorVersion,
	).Scan(&differs)
	return differs, notFound(err)
}

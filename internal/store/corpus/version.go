package corpus

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
)

// VersionID identifies one distinct content of a URL.
type VersionID = jobs.VersionID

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
	anchors                  json.RawMessage
	facts                    jobs.Facts
	partial                  jobs.PartialReason
	keptShare                *float32
	extraction               jobs.Extraction
	extractorVersion         int
	private                  bool
}

func newVersion(u jobs.URL, result jobs.Result, extraction jobs.Extraction, extractorVersion int) *versionRow {
	page := result.Page
	v := &versionRow{
		url: u, contentType: label(page.ContentType), title: label(page.Title), author: label(page.Author), lang: label(page.Lang),
		publishedAt: page.PublishedAt, markdown: jobs.CleanText(page.Markdown), links: joinLinks(result.Links),
		facts: page.Facts, partial: page.Partial, keptShare: page.KeptShare, extraction: extraction, extractorVersion: extractorVersion,
	}
	if len(page.Anchors) > 0 {
		v.anchors = postgres.JSONB(page.Anchors)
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
		if link.Marks != 0 {
			lines.WriteString("\t" + strconv.Itoa(int(link.Marks)))
		}
	}
	return lines.String()
}

// metadataColumns follow the latest fetch of a version, and are no part of its identity.
var metadataColumns = []string{
	"title", "author", "lang", "published_at", "links", "anchors", "partial_reason", "kept_share", "description", "canonical_url", "data",
}

// metadataParameters are $2 and those that follow, for the values of metadata.
const metadataParameters = `($2, $3, $4, $5::timestamptz, $6, $7::jsonb, $8::text, $9::real, $10, $11, $12::jsonb)`

func (v *versionRow) metadata() []any {
	return []any{
		postgres.OrNull(v.title), postgres.OrNull(v.author), postgres.OrNull(v.lang), postgres.OrNull(v.publishedAt), v.links,
		v.anchors, postgres.OrNull(v.partial), v.keptShare, postgres.OrNull(v.facts.Description), postgres.OrNull(v.facts.CanonicalURL), v.facts.Data,
	}
}

var metadataList = "(" + strings.Join(metadataColumns, ", ") + ")"

func insertVersions(ctx context.Context, tx pgx.Tx, versions []*versionRow) error {
	return postgres.CopyRows(ctx, tx, "version", versions, append([]string{
		"id", "visit_id", "url_key", "url", "site", "content_type", "private",
		"markdown", "markdown_sha256", "source_sha256", "extractor", "selector", "dropped", "extractor_version",
	}, metadataColumns...), func(v *versionRow) []any {
		return append([]any{
			v.id, v.visit, postgres.URLKey(v.url), v.url, v.url.Site(), v.contentType, v.private,
			v.markdown, v.markdownHash, v.sourceHash, v.extraction.Extractor, v.extraction.Selector, v.extraction.Drop, v.extractorVersion,
		}, v.metadata()...)
	})
}

// queueMetadataUpdate brings all but the Markdown of a stored version up to date. A private fetch leaves a public version alone.
func queueMetadataUpdate(steps *pgx.Batch, v *versionRow) {
	steps.Queue(`
		UPDATE fetchmill.version SET `+metadataList+` = `+metadataParameters+`, private = $13
		WHERE id = $1 AND (private OR NOT $13) AND (private <> $13 OR `+metadataList+` IS DISTINCT FROM `+metadataParameters+`)`,
		slices.Concat([]any{v.id}, v.metadata(), []any{v.private})...)
}

// Links returns the links of a version.
func (s *Corpus) Links(ctx context.Context, version VersionID) ([]jobs.Link, error) {
	return LinksOf(ctx, s.db.Engine, version)
}

// LinksOf is Links within a transaction.
func LinksOf(ctx context.Context, db postgres.Querier, version VersionID) ([]jobs.Link, error) {
	return postgres.Collect[jobs.Link](ctx, db, `
		SELECT split_part(line, E'\t', 1), split_part(line, E'\t', 2), coalesce(nullif(split_part(line, E'\t', 3), ''), '0')::integer
		FROM fetchmill.version, string_to_table(links, E'\n') AS line WHERE id = $1`, version)
}

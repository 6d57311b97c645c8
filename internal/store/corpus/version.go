package corpus

import (
	"context"
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/content"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/internal/volatile"
	"github.com/fetchmill/fetchmill/jobs"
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
	facts                    fetch.Facts
	partial                  jobs.PartialReason
	keptShare                *float32
	extraction               jobs.Extraction
	inPlaceOf                *jobs.Extraction
	extractorVersion         int
	private                  bool

	// isFile and marks are not stored. They say how the text is compared with others.
	isFile bool
	marks  volatile.Marks
}

func newVersion(u jobs.URL, result fetch.Result, extraction jobs.Extraction, extractorVersion int) *versionRow {
	v := versionOf(u, result.Page, extraction, extractorVersion)
	v.links = joinLinks(result.Links)
	if result.Page.FromHTML {
		page := result.Response.HTML()
		v.marks = volatile.MarksOf(func() []byte { return page })
	} else {
		sourceHash := jobs.HashOf(result.Response.Body.Bytes)
		v.sourceHash = sourceHash[:]
	}
	return v
}

// versionOf sets all that needs no response.
func versionOf(u jobs.URL, page *fetch.Page, extraction jobs.Extraction, extractorVersion int) *versionRow {
	v := &versionRow{
		url: u, contentType: label(page.ContentType), title: label(page.Title), author: label(page.Author), lang: label(page.Lang),
		publishedAt: page.PublishedAt, markdown: jobs.CleanText(page.Markdown), isFile: isFile(page),
		facts: page.Facts, partial: page.Partial, keptShare: page.KeptShare, extraction: extraction, extractorVersion: extractorVersion,
	}
	if len(page.Anchors) > 0 {
		v.anchors = postgres.JSONB(page.Anchors)
	}
	markdownHash := jobs.HashOf([]byte(v.markdown))
	v.markdownHash = markdownHash[:]
	return v
}

// isFile reports whether a page's bytes may say more than its text. Those of a feed are new each time that it is built.
func isFile(page *fetch.Page) bool {
	return !page.FromHTML && page.Tier != jobs.TierMarkdown && !content.Declared(page.ContentType).IsXML()
}

// page returns what versionOf makes this version of.
func (v *versionRow) page() *fetch.Page {
	page := &fetch.Page{
		ContentType: v.contentType, Title: v.title, Author: v.author, Lang: v.lang, PublishedAt: v.publishedAt,
		Markdown: v.markdown, Facts: v.facts, Partial: v.partial, KeptShare: v.keptShare, FromHTML: !v.isFile,
	}
	_ = json.Unmarshal(v.anchors, &page.Anchors) // fails only if there are none
	return page
}

func label(text string) string { return jobs.CleanText(text[:min(len(text), maxLabel)]) }

var oneLine = strings.NewReplacer("\t", " ", "\n", " ")

func joinLinks(links []fetch.Link) string {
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

// storedExtraction is NULL for the default, which the columns of earlier formats then spell out.
func (v *versionRow) storedExtraction() []byte {
	if v.extraction == jobs.Defaults().Extraction {
		return nil
	}
	return postgres.JSONB(v.extraction)
}

func insertVersions(ctx context.Context, tx pgx.Tx, versions []*versionRow) error {
	return postgres.CopyRows(ctx, tx, "version", versions, []string{
		"id", "visit_id", "url_key", "url", "site", "content_type", "private",
		"markdown", "markdown_sha256", "source_sha256", "extraction", "in_place_of", "extractor_version",
		"title", "author", "lang", "published_at",
		"links", "anchors", "partial_reason", "kept_share",
		"description", "canonical_url", "data",
	}, func(v *versionRow) []any {
		return []any{
			v.id, v.visit, postgres.URLKey(v.url), v.url, v.url.Site(), v.contentType, v.private,
			v.markdown, v.markdownHash, v.sourceHash, v.storedExtraction(), jsonOrNull(v.inPlaceOf), v.extractorVersion,
			postgres.OrNull(v.title), postgres.OrNull(v.author), postgres.OrNull(v.lang), postgres.OrNull(v.publishedAt),
			v.links, v.anchors, postgres.OrNull(v.partial), v.keptShare,
			postgres.OrNull(v.facts.Description), postgres.OrNull(v.facts.CanonicalURL), v.facts.Data,
		}
	})
}

// updateVersionSQL sets all that follows the latest reading of a version, and is no part of its identity. With @markdown,
// it also replaces the text. A reextraction's in_place_of stays for as long as its extraction does.
const updateVersionSQL = `
	UPDATE fetchmill.version c
	SET title = @title, author = @author, lang = @lang, published_at = @published_at, links = @links, anchors = @anchors,
	    partial_reason = @partial_reason, kept_share = @kept_share, description = @description, canonical_url = @canonical_url,
	    data = @data, content_type = @content_type, extractor_version = @extractor_version,
	    extraction = @extraction, extractor = DEFAULT, selector = DEFAULT, dropped = DEFAULT,
	    in_place_of = coalesce(@in_place_of, CASE WHEN @markdown::text IS NULL AND extraction IS NOT DISTINCT FROM @extraction THEN in_place_of END),
	    markdown = coalesce(@markdown, markdown), markdown_sha256 = @markdown_sha256,
	    rewrites = rewrites + (markdown_sha256 <> @markdown_sha256)::integer
	WHERE id = @id AND (
		(title, author, lang, published_at, links, anchors, partial_reason, kept_share, description, canonical_url, data,
		 content_type, extractor_version, extraction, extractor, selector, dropped, markdown_sha256, in_place_of)
		IS DISTINCT FROM
		(@title, @author, @lang, @published_at::timestamptz, @links, @anchors::jsonb, @partial_reason::text, @kept_share::real,
		 @description, @canonical_url, @data::jsonb, @content_type, @extractor_version::integer, @extraction::jsonb, 'auto', '', '',
		 @markdown_sha256::bytea, coalesce(@in_place_of::jsonb, in_place_of)))`

func (v *versionRow) updateArgs() pgx.NamedArgs {
	return pgx.NamedArgs{
		"id": v.id, "title": postgres.OrNull(v.title), "author": postgres.OrNull(v.author), "lang": postgres.OrNull(v.lang),
		"published_at": postgres.OrNull(v.publishedAt), "links": v.links, "anchors": v.anchors,
		"partial_reason": postgres.OrNull(v.partial), "kept_share": v.keptShare,
		"description": postgres.OrNull(v.facts.Description), "canonical_url": postgres.OrNull(v.facts.CanonicalURL), "data": v.facts.Data,
		"content_type": v.contentType, "extractor_version": v.extractorVersion,
		"extraction": v.storedExtraction(), "in_place_of": jsonOrNull(v.inPlaceOf),
		"markdown": nil, "markdown_sha256": v.markdownHash,
	}
}

// Links returns the links of a version.
func (s *Corpus) Links(ctx context.Context, version VersionID) ([]fetch.Link, error) {
	return LinksOf(ctx, s.db.Engine, version)
}

// LinksOf is Links within a transaction.
func LinksOf(ctx context.Context, db postgres.Querier, version VersionID) ([]fetch.Link, error) {
	return postgres.Collect[fetch.Link](ctx, db, `
		SELECT split_part(line, E'\t', 1), split_part(line, E'\t', 2), coalesce(nullif(split_part(line, E'\t', 3), ''), '0')::integer
		FROM fetchmill.version, string_to_table(links, E'\n') AS line WHERE id = $1`, version)
}

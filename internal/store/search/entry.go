package search

import (
	"context"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/internal/terms"
	"github.com/fetchmill/fetchmill/jobs"
)

const (
	// groupBytes bounds the Markdown that is in memory at once, unless one page has more.
	groupBytes = 1 << 20
	// partBytes bounds the terms of one row. A tsvector holds 1 MB of words and positions.
	partBytes = 900_000
)

// ballast fills search_entry.ballast.
var ballast = make([]byte, 2048)

type storedPage struct {
	Version jobs.VersionID
	URLKey  postgres.Key
	Site    jobs.Site
	Private bool
	terms.Page
}

const (
	dropEntriesSQL = `
		WITH old AS (DELETE FROM fetchmill.search_entry WHERE url_key = ANY (@urls))
		SELECT version_id, says_noindex, octet_length(c.markdown), c.url, coalesce(c.canonical_url, ''),
		       coalesce((SELECT coalesce(rendered_url, final_url) FROM fetchmill.visit WHERE id = s.visit_id), c.url)
		FROM fetchmill.searchable s JOIN fetchmill.version c ON c.id = s.version_id WHERE s.url_key = ANY (@urls)`
	selectPagesSQL = `
		WITH stemmer AS MATERIALIZED (SELECT * FROM fetchmill.stemmer)
		SELECT id, url_key, site, private, url,
		       coalesce((SELECT language FROM stemmer WHERE tag = lower(substring(lang COLLATE "C", '^[A-Za-z]+'))), 'english'),
		       coalesce(title, ''), markdown, anchors, coalesce(content_type, '')
		FROM fetchmill.version WHERE id = ANY ($1)`
)

// searchable is a version that belongs in the index.
type searchable struct {
	Version                  jobs.VersionID
	SaysNoIndex              bool
	Bytes                    int
	URL, Canonical, FinalURL jobs.URL
}

// isDemoted reports whether the page says noindex, or names another as canonical.
func (v searchable) isDemoted() bool {
	return v.SaysNoIndex || v.Canonical != "" && plain(v.Canonical) != plain(v.URL) && plain(v.Canonical) != plain(v.FinalURL)
}

// spelling finds what sites add to one page's URL or leave out, as they please.
var spelling = regexp.MustCompile(`^https?://(www\.)?|/(index\.(html?|php))?$|\.html?$`)

func plain(u jobs.URL) string { return spelling.ReplaceAllString(string(u), "") }

// replaceEntries indexes the pages of some URLs anew. A URL with no page to search is left with no entry.
func (s *Index) replaceEntries(ctx context.Context, tx pgx.Tx, urls []postgres.Key) error {
	versions, err := postgres.Collect[searchable](ctx, tx, dropEntriesSQL, pgx.NamedArgs{"urls": urls})
	for first, size, i := 0, 0, 0; i < len(versions) && err == nil; i++ {
		if size += versions[i].Bytes; size >= groupBytes || i == len(versions)-1 {
			err = s.addEntries(ctx, tx, versions[first:i+1])
			first, size = i+1, 0
		}
	}
	return err
}

func (s *Index) addEntries(ctx context.Context, tx pgx.Tx, versions []searchable) error {
	demoted := map[jobs.VersionID]bool{}
	for _, v := range versions {
		demoted[v.Version] = v.isDemoted()
	}
	pages, err := postgres.Collect[storedPage](ctx, tx, selectPagesSQL, slices.Collect(maps.Keys(demoted)))
	if err != nil {
		return err
	}
	texts, err := s.split(ctx, tx, pages)
	if err != nil {
		return err
	}
	var rows, pairs [][]any
	for i, page := range pages {
		e := texts[i].Entry()
		passages, _ := json.Marshal(e.Passages) // cannot fail
		for part, vector := range vectors(e.Terms) {
			rows = append(rows, []any{
				page.Version, part, page.URLKey, page.Site, page.Private, page.Language, demoted[page.Version],
				e.Length, e.TitleLength, vector, e.Stems, passages, ballast,
			})
			e.Stems, passages = nil, nil
		}
		pairs = append(pairs, []any{page.Version, page.Language, e.Pairs})
	}
	columns := []string{
		"version_id", "part", "url_key", "site", "private", "language", "demoted",
		"length", "title_length", "terms", "stems", "passages", "ballast",
	}
	asItIs := func(row []any) []any { return row }
	if err := postgres.CopyRows(ctx, tx, "search_entry", rows, columns, asItIs); err != nil {
		return err
	}
	return postgres.CopyRows(ctx, tx, "search_pairs", pairs, []string{"version_id", "language", "filter"}, asItIs)
}

// split finds the words of pages, and asks the database for the stems of those that are new.
func (s *Index) split(ctx context.Context, tx pgx.Tx, pages []storedPage) ([]terms.Text, error) {
	s.vocabularyLock.Lock()
	defer s.vocabularyLock.Unlock()
	defer s.vocabulary.Tidy()
	texts := postgres.Column(pages, func(p storedPage) terms.Text { return s.vocabulary.Split(p.Page) })
	for unknown := range slices.Chunk(s.vocabulary.Unknown, 50_000) {
		var stem terms.Word
		rows, _ := tx.Query(ctx, `
			SELECT stem, fetchmill.stem_hash(stem),
			       CASE WHEN plain = word THEN '' ELSE coalesce(nullif(fetchmill.stem(word, language), stem), '') END
			FROM (SELECT *, fetchmill.stem(plain, language) FROM (
				SELECT *, fetchmill.unaccent(word) AS plain FROM unnest($1::text[], $2::text[]) AS w (word, language) OFFSET 0) w OFFSET 0) w`,
			postgres.Column(unknown, func(w *terms.Word) string { return w.Text }),
			postgres.Column(unknown, func(w *terms.Word) string { return w.Language })) // rows carry the error
		_, err := pgx.ForEachRow(rows, []any{&stem.Stem, &stem.Hash, &stem.AccentedStem}, func() error {
			word := unknown[0]
			word.Stem, word.Hash, word.AccentedStem, unknown = stem.Stem, stem.Hash, stem.AccentedStem, unknown[1:]
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	s.vocabulary.Unknown = nil
	return texts, nil
}

// vectors packs terms into as few tsvectors as hold them, and at least one.
func vectors(all []terms.Term) []pgtype.TSVector {
	slices.SortFunc(all, func(a, b terms.Term) int { return strings.Compare(a.Text, b.Text) }) // as Postgres would have to
	lexemes := make([]pgtype.TSVectorLexeme, len(all))
	var positions []pgtype.TSVectorPosition // few allocations in place of one for each term
	var parts []pgtype.TSVector
	first, size := 0, 0
	for i, term := range all {
		if cap(positions)-len(positions) < len(term.Places) {
			positions = make([]pgtype.TSVectorPosition, 0, 2048)
		}
		start := len(positions)
		for _, place := range term.Places {
			positions = append(positions, pgtype.TSVectorPosition{Position: place, Weight: pgtype.TSVectorWeightD})
		}
		lexemes[i] = pgtype.TSVectorLexeme{Word: term.Text, Positions: positions[start:]}
		bytes := len(term.Text) + 2*len(term.Places) + 3
		if size += bytes; size > partBytes {
			parts, first, size = append(parts, pgtype.TSVector{Lexemes: lexemes[first:i], Valid: true}), i, bytes
		}
	}
	return append(parts, pgtype.TSVector{Lexemes: lexemes[first:], Valid: true})
}

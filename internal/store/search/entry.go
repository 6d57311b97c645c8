package search

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/internal/terms"
)

const (
	// groupBytes bounds the Markdown that is in memory at once, unless one page has more.
	groupBytes = 1 << 20
	// partBytes bounds the terms of one row. A tsvector holds 1 MB.
	partBytes = 500_000
)

type storedPage struct {
	Version jobs.VersionID
	URLKey  postgres.Key
	Site    jobs.Site
	Private bool
	terms.Page
}

// replaceEntries indexes the pages of some URLs anew. A URL with no page to search is left with no entry.
func (s *Index) replaceEntries(ctx context.Context, tx pgx.Tx, urls []postgres.Key) error {
	var versions []jobs.VersionID
	var sizes []int
	err := tx.QueryRow(ctx, `
		WITH old AS (DELETE FROM fetchmill.search_entry WHERE url_key = ANY ($1))
		SELECT array_agg(version_id), array_agg((SELECT octet_length(markdown) FROM fetchmill.version WHERE id = version_id))
		FROM (SELECT DISTINCT version_id FROM fetchmill.copy WHERE url_key = ANY ($1) AND NOT gone AND no_index IS NOT TRUE) c`,
		urls).Scan(&versions, &sizes)
	for first, size, i := 0, 0, 0; i < len(versions) && err == nil; i++ {
		if size += sizes[i]; size >= groupBytes || i == len(versions)-1 {
			err = s.addEntries(ctx, tx, versions[first:i+1])
			first, size = i+1, 0
		}
	}
	return err
}

func (s *Index) addEntries(ctx context.Context, tx pgx.Tx, versions []jobs.VersionID) error {
	pages, err := postgres.Collect[storedPage](ctx, tx, `
		WITH stemmer AS MATERIALIZED (SELECT * FROM fetchmill.stemmer)
		SELECT id, url_key, site, private, url,
		       coalesce((SELECT language FROM stemmer WHERE tag = lower(substring(lang COLLATE "C", '^[A-Za-z]+'))), 'english'),
		       coalesce(title, ''), markdown, anchors, coalesce(content_type, '')
		FROM fetchmill.version WHERE id = ANY ($1)`, versions)
	if err != nil {
		return err
	}
	texts, err := s.split(ctx, tx, pages)
	if err != nil {
		return err
	}
	var rows [][]any
	for i, page := range pages {
		e := texts[i].Entry()
		passages, _ := json.Marshal(e.Passages) // cannot fail
		for part, vector := range vectors(e.Terms) {
			rows = append(rows, []any{
				page.Version, part, page.URLKey, page.Site, page.Private, page.Language,
				e.Length, e.TitleLength, vector, e.Stems, e.Pairs, passages,
			})
			e.Stems, e.Pairs, passages = nil, nil, nil
		}
	}
	return postgres.CopyRows(ctx, tx, "search_entry", rows,
		[]string{"version_id", "part", "url_key", "site", "private", "language", "length", "title_length", "terms", "stems", "pairs", "passages"},
		func(row []any) []any { return row })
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
			SELECT stem, fetchmill.stem_hash(stem), CASE WHEN plain = word THEN '' ELSE coalesce(nullif(fetchmill.stem(word, language), stem), '') END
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
func vectors(all []string) []pgtype.TSVector {
	slices.Sort(all) // as Postgres would have to
	lexemes := postgres.Column(all, func(term string) pgtype.TSVectorLexeme { return pgtype.TSVectorLexeme{Word: term} })
	var parts []pgtype.TSVector
	first, size := 0, 0
	for i, term := range all {
		if size += len(term); size > partBytes {
			parts, first, size = append(parts, pgtype.TSVector{Lexemes: lexemes[first:i], Valid: true}), i, len(term)
		}
	}
	return append(parts, pgtype.TSVector{Lexemes: lexemes[first:], Valid: true})
}

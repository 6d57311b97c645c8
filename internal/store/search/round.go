package search

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/internal/store/search/embeddings"
	"github.com/fetchmill/fetchmill/internal/terms"
	"github.com/fetchmill/fetchmill/jobs"
)

// round is some URLs of the embed backlog, on their way to the vectors of their chunks.
type round struct {
	embedder   Embedder
	dimensions int
	urls       []waitingURL
	chunks     map[postgres.Key][]chunk
	// vectors has those that are known, by the key of their text. That of a refused text is nil.
	vectors map[postgres.Key][]int16
}

type waitingURL struct {
	ID  int64
	Key postgres.Key
	// Versions are those of its copies that may be sent, and Bytes is their size.
	Versions []jobs.VersionID
	Bytes    int
}

// chunk is a row of search_chunk, with its text.
type chunk struct {
	terms.Chunk
	id, textKey postgres.Key
	version     jobs.VersionID
	site        jobs.Site
}

func keyOf(format string, args ...any) postgres.Key {
	hash := jobs.HashOf(fmt.Appendf(nil, format, args...))
	return postgres.Key(hash[:len(postgres.Key{})])
}

const (
	selectWaitingSQL = `
		SELECT b.id, b.url_key, s.versions, coalesce(s.bytes, 0)
		FROM (SELECT * FROM fetchmill.embed_backlog WHERE due_at <= now() ORDER BY due_at, id LIMIT @limit) b,
		LATERAL (
			SELECT array_agg(version_id), sum((SELECT octet_length(markdown) FROM fetchmill.version WHERE id = version_id))
			FROM fetchmill.searchable WHERE url_key = b.url_key AND NOT opts_out) AS s (versions, bytes)`
	selectVectorsSQL = `
		SELECT key, known.vector FROM unnest(@keys::uuid[]) AS key,
		LATERAL (SELECT vector FROM fetchmill.search_chunk JOIN fetchmill.search_vector USING (id)
		         WHERE model = @model AND text_key = key LIMIT 1) known`
)

// read cuts the next pages into chunks, and finds the vectors that their texts have already, on any page.
func (r *round) read(ctx context.Context, db *postgres.DB) error {
	waiting, err := postgres.Collect[waitingURL](ctx, db.Engine, selectWaitingSQL, pgx.NamedArgs{"limit": embedAtOnce})
	if err != nil {
		return err
	}
	var versions []jobs.VersionID
	for size := 0; len(waiting) > 0 && size < groupBytes; waiting = waiting[1:] {
		r.urls, versions, size = append(r.urls, waiting[0]), append(versions, waiting[0].Versions...), size+waiting[0].Bytes
	}
	pages, err := postgres.Collect[storedPage](ctx, db.Engine, selectPagesSQL, versions)
	if err != nil {
		return err
	}
	r.chunks, r.vectors = map[postgres.Key][]chunk{}, map[postgres.Key][]int16{}
	model := r.embedder.model()
	var keys []postgres.Key
	for _, page := range pages {
		for _, piece := range page.Chunks() {
			c := chunk{Chunk: piece, textKey: keyOf("%d %s", model, piece.Text), version: page.Version, site: page.Site}
			c.id = keyOf("%d %d %d %x", c.version, c.First, c.Last, c.textKey)
			r.chunks[page.URLKey], keys = append(r.chunks[page.URLKey], c), append(keys, c.textKey)
		}
	}
	var key postgres.Key
	var vector []int16
	rows, _ := db.Engine.Query(ctx, selectVectorsSQL, pgx.NamedArgs{"keys": keys, "model": model}) // rows carry the error
	if _, err = pgx.ForEachRow(rows, []any{&key, &vector}, func() error { r.vectors[key] = vector; return nil }); err != nil {
		return err
	}
	return db.Engine.QueryRow(ctx, `SELECT coalesce((SELECT dimensions FROM fetchmill.vector_space), 0)`).Scan(&r.dimensions)
}

// newTexts returns each text that has no vector, once.
func (r *round) newTexts() (keys []postgres.Key, texts []string) {
	listed := map[postgres.Key]bool{}
	for _, u := range r.urls {
		for _, c := range r.chunks[u.Key] {
			if r.vectors[c.textKey] == nil && !listed[c.textKey] {
				keys, texts, listed[c.textKey] = append(keys, c.textKey), append(texts, c.Text), true
			}
		}
	}
	return keys, texts
}

// add takes the server's answer for a text.
func (r *round) add(key postgres.Key, vector embeddings.Vector) error {
	if vector == nil {
		r.vectors[key] = nil
		return nil
	}
	if err := r.embedder.CheckDimensions(r.dimensions, len(vector)); err != nil {
		return err
	}
	r.dimensions = len(vector)
	r.vectors[key] = postgres.Column(vector, func(value float32) int16 { return int16(math.Round(float64(value) * math.MaxInt16)) })
	return nil
}

const (
	// A page may have been deleted, or have opted out, while the server was asked.
	addChunkSQL = `
		WITH added AS (
			INSERT INTO fetchmill.search_chunk
			SELECT @id, @url_key, @text_key, @version, @model, int4range(@first, @last, '[]'), @site, fetchmill.signs(@vector::smallint[])
			WHERE NOT EXISTS (SELECT FROM fetchmill.search_chunk WHERE id = @id)
			  AND EXISTS (SELECT FROM fetchmill.searchable WHERE url_key = @url_key AND NOT opts_out)
			RETURNING id)
		INSERT INTO fetchmill.search_vector SELECT id, @vector FROM added`
	dropOtherChunksSQL = `DELETE FROM fetchmill.search_chunk WHERE url_key = @url_key AND id NOT IN (SELECT unnest(@kept::uuid[]))`
	endWaitSQL         = `DELETE FROM fetchmill.embed_backlog WHERE id = @id`
	// A refused text is offered again after a minute, and then ever more seldom.
	postponeSQL = `
		UPDATE fetchmill.embed_backlog SET refusals = refusals + 1, due_at = now() + interval '1 minute' * 4 ^ least(refusals, 5)
		WHERE id = @id`
)

// save stores each vector that is known. A URL loses its other chunks, and leaves the backlog, once the server has answered for all.
func (r *round) save(ctx context.Context, db *postgres.DB) error {
	steps, model := &pgx.Batch{}, r.embedder.model()
	for _, u := range r.urls {
		chunks := r.chunks[u.Key]
		for _, c := range chunks {
			if vector := r.vectors[c.textKey]; vector != nil {
				steps.Queue(addChunkSQL, pgx.NamedArgs{
					"id": c.id, "url_key": u.Key, "text_key": c.textKey, "version": c.version, "model": model,
					"first": c.First, "last": c.Last, "site": c.site, "vector": vector,
				})
			}
		}
		if slices.ContainsFunc(chunks, r.isUnanswered) {
			continue
		}
		kept := postgres.Column(chunks, func(c chunk) postgres.Key { return c.id })
		steps.Queue(dropOtherChunksSQL, pgx.NamedArgs{"url_key": u.Key, "kept": kept})
		if slices.ContainsFunc(chunks, func(c chunk) bool { return r.vectors[c.textKey] == nil }) {
			steps.Queue(postponeSQL, pgx.NamedArgs{"id": u.ID})
		} else {
			steps.Queue(endWaitSQL, pgx.NamedArgs{"id": u.ID})
		}
	}
	return pgx.BeginTxFunc(ctx, db.Reads, pgx.TxOptions{BeginQuery: beginIndexing}, func(tx pgx.Tx) error {
		// Locks: the embedder, then chunks and the backlog.
		current, err := tx.Exec(ctx, `SELECT FROM fetchmill.embedder WHERE model = $1 FOR UPDATE`, model)
		if err != nil || current.RowsAffected() == 0 {
			return err
		}
		return tx.SendBatch(ctx, steps).Close()
	})
}

func (r *round) isUnanswered(c chunk) bool {
	_, answered := r.vectors[c.textKey]
	return !answered
}

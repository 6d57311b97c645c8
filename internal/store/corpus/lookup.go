package corpus

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// sight is what a visit with a page found, but for the text itself: a row of the view reading.
type sight struct {
	Visit   VisitID
	Version VersionID
	// MarkdownHash and SourceHash make a version's identity. SourceHash is nil for HTML.
	MarkdownHash, SourceHash []byte
	Extraction               jobs.Extraction
	Tier                     jobs.Tier
	Partial                  jobs.PartialReason
	FinalURL                 jobs.URL
	Status                   int
	Redirects                []fetch.Redirect
	Complete, Private, Aside bool
	Signals                  fetch.Signals
	// SignalHeaders has those of the response's headers that signals come from.
	SignalHeaders fetch.Headers
}

func (s sight) hasContentOf(other sight) bool {
	return bytes.Equal(s.MarkdownHash, other.MarkdownHash) && bytes.Equal(s.SourceHash, other.SourceHash)
}

// exportsAs compares what an export takes from the visit, but for its signals and fields. A trigger follows the version's columns.
func (s sight) exportsAs(other sight) bool {
	return s.Version == other.Version && s.Tier == other.Tier && s.Partial == other.Partial &&
		s.FinalURL == other.FinalURL && s.Status == other.Status && slices.Equal(s.Redirects, other.Redirects) &&
		s.Complete == other.Complete && s.Private == other.Private && s.Aside == other.Aside
}

// urlState is what the corpus knows of an entry's URL, with the ids for its new rows.
type urlState struct {
	// Now is on the database's clock.
	Now       time.Time
	NextVisit VisitID
	// SameVersion has the entry's content for its audience, and SameAside has it for its batch alone. Each may be zero.
	SameVersion, SameAside VersionID
	// NextVersion is free for the entry's content.
	NextVersion VersionID
	// FieldsDiffer compares the entry's fields with those that its batch last saw.
	FieldsDiffer bool
	// BringsFields and BringsMeta say that the entry has other fields, or its job other meta, than the corpus exports for the URL.
	BringsFields, BringsMeta bool
	HasMeta                  bool
	// Disputed says that another job's loss at the URL is withheld.
	Disputed bool
	// NoIndex is the option as the entry's batch has it now, which may be later than the job's start. It is nil with no batch.
	NoIndex *bool

	copies copies
	// previous is nil unless the batch has seen a page at the URL.
	previous *sight
}

const (
	selectStatesSQL = `
		WITH option AS MATERIALIZED (
			SELECT name, options @> '{"no-index": true}' AS no_index FROM fetchmill.batch WHERE name = ANY (@batches::text[]))
		SELECT clock_timestamp(), nextval('fetchmill.visit_id_seq'), coalesce(same.shown, 0), coalesce(same.aside, 0),
		       CASE WHEN o.markdown_sha256 IS NOT NULL AND (same.shown IS NULL OR same.aside IS NULL)
		            THEN nextval('fetchmill.version_id_seq') ELSE 0 END,
		       o.previous > 0 AND o.fields IS DISTINCT FROM (SELECT fields FROM fetchmill.visit WHERE id = o.previous),
		       o.fields IS NOT NULL AND o.fields IS DISTINCT FROM (SELECT fields FROM fetchmill.corpus_page WHERE url_key = o.url_key),
		       j.meta IS NOT NULL AND j.meta IS DISTINCT FROM (SELECT meta FROM fetchmill.corpus_page WHERE url_key = o.url_key),
		       j.meta IS NOT NULL,
		       (SELECT true FROM fetchmill.loss WHERE known.stored AND url_key = o.url_key AND job_id <> o.job LIMIT 1) IS TRUE,
		       (SELECT no_index FROM option WHERE name = o.batch)
		FROM unnest(
			@keys::uuid[], @jobs::bigint[], @batches::text[], @private::boolean[], @previous::bigint[],
			@markdown_hashes::bytea[], @source_hashes::bytea[], @fields::jsonb[]
		) WITH ORDINALITY AS o (url_key, job, batch, private, previous, markdown_sha256, source_sha256, fields, number)
		LEFT JOIN LATERAL (SELECT true AS stored FROM fetchmill.version WHERE url_key = o.url_key LIMIT 1) known ON true
		LEFT JOIN LATERAL (SELECT meta FROM fetchmill.job WHERE known.stored AND id = o.job LIMIT 1) j ON true
		CROSS JOIN LATERAL (
			SELECT max(c.id) FILTER (WHERE NOT first.aside AND (NOT c.private OR first.batch = o.batch)) AS shown,
			       max(c.id) FILTER (WHERE first.aside AND first.batch = o.batch) AS aside
			FROM fetchmill.version c, LATERAL (SELECT aside, batch FROM fetchmill.visit WHERE id = c.visit_id LIMIT 1) first
			WHERE known.stored AND c.url_key = o.url_key AND c.private = o.private
			  AND c.markdown_sha256 = o.markdown_sha256 AND c.source_sha256 IS NOT DISTINCT FROM o.source_sha256
		) same
		ORDER BY o.number`
	selectCopiesSQL = `
		SELECT url_key, audience, in_front, visit_id, fetched_at, changed_at, gone, no_index, recipe, signals
		FROM fetchmill.copy WHERE url_key = ANY (@keys)`
	selectSightsSQL = `
		SELECT visit_id, version_id, decode(markdown_sha256, 'hex'), source_sha256, extraction, tier, coalesce(partial_reason, ''),
		       final_url, status, redirects, body_complete, private, aside, coalesce(signals, '{}'),
		       (SELECT jsonb_object_agg(name, headers -> name) FROM unnest(@signal_headers::text[]) AS name WHERE headers ? name)
		FROM fetchmill.reading
		WHERE visit_id = ANY (array_remove(@previous::bigint[], 0) || ARRAY(SELECT visit_id FROM fetchmill.copy WHERE url_key = ANY (@keys)))`
)

// lookUp returns a state for each entry, in their order. It takes one round trip.
func lookUp(ctx context.Context, tx pgx.Tx, entries []Entry) (states []urlState, err error) {
	content := func(e Entry) *versionRow { return cmp.Or(e.version, &versionRow{}) }
	visit := func(e Entry) *visitRow { return cmp.Or(e.visit, &visitRow{}) }
	args := pgx.NamedArgs{
		"keys":            postgres.Column(entries, func(e Entry) postgres.Key { return e.urlKey }),
		"jobs":            postgres.Column(entries, func(e Entry) jobs.ID { return e.job }),
		"batches":         postgres.Column(entries, func(e Entry) string { return visit(e).batch }),
		"private":         postgres.Column(entries, func(e Entry) bool { return visit(e).private }),
		"previous":        postgres.Column(entries, func(e Entry) VisitID { return e.previous }),
		"markdown_hashes": postgres.Column(entries, func(e Entry) []byte { return content(e).markdownHash }),
		"source_hashes":   postgres.Column(entries, func(e Entry) []byte { return content(e).sourceHash }),
		"fields":          postgres.Column(entries, func(e Entry) []byte { return visit(e).fields }),
	}
	var steps pgx.Batch
	postgres.QueueCollect(&steps, &states, selectStatesSQL, args)
	stored := queueStored(&steps, args)
	if err := tx.SendBatch(ctx, &steps).Close(); err != nil {
		return nil, err
	}
	copiesOf, sights := stored.index()
	for i, e := range entries {
		states[i].copies = copiesOf[e.urlKey]
		if seen, found := sights[e.previous]; found {
			states[i].previous = &seen
		}
	}
	return states, nil
}

// storedRows are the copies of some URLs, with what their visits and some others found.
type storedRows struct {
	copies []pageCopy
	sights []sight
}

// queueStored adds the steps that read the copies of the URLs in the argument keys, and the visits in previous.
func queueStored(steps *pgx.Batch, args pgx.NamedArgs) *storedRows {
	var rows storedRows
	args["signal_headers"] = fetch.SignalHeaders
	postgres.QueueCollect(steps, &rows.copies, selectCopiesSQL, args)
	postgres.QueueCollect(steps, &rows.sights, selectSightsSQL, args)
	return &rows
}

func (rows *storedRows) index() (map[postgres.Key]copies, map[VisitID]sight) {
	sights := make(map[VisitID]sight, len(rows.sights))
	for _, s := range rows.sights {
		sights[s.Visit] = s
	}
	copiesOf := make(map[postgres.Key]copies, len(rows.copies))
	for _, p := range rows.copies {
		p.seen = sights[p.Visit]
		copiesOf[p.Key] = append(copiesOf[p.Key], p)
	}
	return copiesOf, sights
}

// copyOf returns the copy that an audience has of a URL, or nil.
func (s *Corpus) copyOf(ctx context.Context, u jobs.URL, a audience) (*pageCopy, error) {
	key := postgres.URLKey(u)
	var steps pgx.Batch
	stored := queueStored(&steps, pgx.NamedArgs{"keys": []postgres.Key{key}, "previous": []VisitID{}})
	if err := s.db.Engine.SendBatch(ctx, &steps).Close(); err != nil {
		return nil, err
	}
	copiesOf, _ := stored.index()
	return copiesOf[key].of(a), nil
}

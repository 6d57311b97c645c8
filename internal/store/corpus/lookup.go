package corpus

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
)

// urlState is what the corpus knows of an entry's URL, with the ids for its new rows.
type urlState struct {
	NextVisit VisitID
	// SameVersion is the version that has the entry's content, or else NextVersion is the id for a new one.
	SameVersion, NextVersion VersionID
	// PreviousHash and PreviousPartial are those of the version that the batch last saw.
	PreviousHash    []byte
	PreviousPartial jobs.PartialReason
	// SameSource says that this version was read from the very bytes that the entry has. It is false for HTML.
	SameSource bool
	// HadPage says that a URL which is missing had a page until now, for this batch or for the corpus, that this job could have seen.
	HadPage bool
	// Now is on the database's clock.
	Now time.Time
	// FieldsDiffer compares the entry's fields with those that the batch last saw.
	FieldsDiffer bool
	// OtherView says that the entry must leave the stored page alone, since it differs by how it was read.
	// A call has another text, and only one of the two was fetched with credentials, or a batch has the page
	// in another language or from another tier. Or a custom scrape extracts in another way than the page was.
	OtherView bool
}

// lookUp returns a state for each entry, in their order.
func lookUp(ctx context.Context, tx pgx.Tx, entries []Entry) ([]urlState, error) {
	content := func(e Entry) versionRow {
		if e.version == nil {
			return versionRow{}
		}
		return *e.version
	}
	visit := func(e Entry) *visitRow { return cmp.Or(e.visit, &visitRow{}) }
	states, err := postgres.Collect[urlState](ctx, tx, `
		SELECT nextval('fetchmill.visit_id_seq'), coalesce(same.id, 0),
		       CASE WHEN o.markdown_sha256 IS NOT NULL AND same.id IS NULL THEN nextval('fetchmill.version_id_seq') ELSE 0 END,
		       previous.markdown_sha256, coalesce(previous.partial_reason, ''), (previous.source_sha256 = o.source_sha256) IS TRUE,
		       o.missing AND (
		           SELECT (o.private OR NOT c.private) AND (o.previous > 0 OR NOT p.gone)
		           FROM fetchmill.page p JOIN fetchmill.version c ON c.id = p.version_id WHERE p.url_key = o.url_key) IS TRUE,
		       clock_timestamp(),
		       o.previous > 0 AND o.fields IS DISTINCT FROM (SELECT fields FROM fetchmill.visit WHERE id = o.previous_visit),
		       o.call AND (
		           SELECT c.markdown_sha256 <> o.markdown_sha256 AND NOT p.gone AND (c.private <> o.private OR (
		                      SELECT v.batch <> o.batch AND (v.tier <> o.tier OR coalesce(v.locale, '') <> o.locale)
		                      FROM fetchmill.visit v WHERE v.id = p.visit_id))
		           FROM fetchmill.page p JOIN fetchmill.version c ON c.id = p.version_id WHERE p.url_key = o.url_key) IS TRUE
		FROM unnest($1::uuid[], $2::bytea[], $3::bytea[], $4::bigint[], $5::boolean[], $6::boolean[], $7::bigint[], $8::jsonb[],
		            $9::boolean[], $10::text[], $11::text[], $12::text[])
		     WITH ORDINALITY AS o (url_key, markdown_sha256, source_sha256, previous, missing, private, previous_visit, fields,
		                           call, batch, tier, locale, number)
		LEFT JOIN LATERAL (
			SELECT id FROM fetchmill.version c
			WHERE c.url_key = o.url_key AND c.markdown_sha256 = o.markdown_sha256
			  AND c.source_sha256 IS NOT DISTINCT FROM o.source_sha256
			ORDER BY id = o.previous DESC, id DESC LIMIT 1
		) same ON true
		LEFT JOIN LATERAL (
			SELECT markdown_sha256, source_sha256, partial_reason FROM fetchmill.version WHERE o.previous > 0 AND id = o.previous LIMIT 1
		) previous ON true
		ORDER BY o.number`,
		postgres.Column(entries, func(e Entry) postgres.Key { return e.urlKey }),
		postgres.Column(entries, func(e Entry) []byte { return content(e).markdownHash }),
		postgres.Column(entries, func(e Entry) []byte { return content(e).sourceHash }),
		postgres.Column(entries, func(e Entry) VersionID { return e.lastSeen().Version }),
		postgres.Column(entries, func(e Entry) bool { return e.missing }),
		postgres.Column(entries, func(e Entry) bool { return visit(e).private }),
		postgres.Column(entries, func(e Entry) VisitID { return e.lastSeen().Visit }),
		postgres.Column(entries, func(e Entry) []byte { return visit(e).fields }),
		postgres.Column(entries, func(e Entry) bool { return e.call }),
		postgres.Column(entries, func(e Entry) string { return visit(e).batch }),
		postgres.Column(entries, func(e Entry) jobs.Tier { return visit(e).tier }),
		postgres.Column(entries, func(e Entry) string { return visit(e).locale }))
	if err != nil {
		return nil, err
	}
	return states, markCustomViews(ctx, tx, entries, states)
}

// markCustomViews sets OtherView for custom scrapes. It makes no query for a group that has none.
func markCustomViews(ctx context.Context, tx pgx.Tx, entries []Entry, states []urlState) error {
	isCustom := func(e Entry) bool { return e.custom != jobs.Extraction{} }
	if !slices.ContainsFunc(entries, isCustom) {
		return nil
	}
	stored, err := postgres.Collect[jobs.Extraction](ctx, tx, `
		SELECT coalesce(c.extractor, ''), coalesce(c.selector, ''), coalesce(c.dropped, '')
		FROM unnest($1::uuid[]) WITH ORDINALITY AS o (url_key, number)
		LEFT JOIN LATERAL (
			SELECT c.extractor, c.selector, c.dropped
			FROM fetchmill.page p JOIN fetchmill.version c ON c.id = p.version_id WHERE p.url_key = o.url_key LIMIT 1
		) c ON true
		ORDER BY o.number`, postgres.Column(entries, func(e Entry) postgres.Key { return e.urlKey }))
	for i, how := range stored {
		if hasPage := how != (jobs.Extraction{}); hasPage && isCustom(entries[i]) {
			states[i].OtherView = how != entries[i].custom
		}
	}
	return err
}

package corpus

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/internal/volatile"
	"github.com/fetchmill/fetchmill/jobs"
)

// A reading that differs from a stored one only in what is volatile takes that one's words. All that follows then finds it the same.

// storedText is what a visit found, laid beside a new reading of its URL.
type storedText struct {
	MarkdownHash, SourceHash []byte
	// Markdown is empty if the new reading has the same.
	Markdown                         string
	Anchors                          json.RawMessage
	KeptShare                        *float32
	Title, Description, CanonicalURL string
	// Each JSON value is written as Postgres writes it, and is empty for none.
	Data, NewData, Fields, NewFields string
	ExtractorVersion                 int
	Private                          bool
}

// comparison asks for the text of a visit.
type comparison struct {
	with    VisitID
	version *versionRow
	fields  json.RawMessage
	// stored is nil if the visit has been pruned.
	stored *storedText
}

const selectTextsSQL = `
	SELECT o.number, c.markdown_sha256, c.source_sha256, CASE WHEN c.markdown_sha256 = o.markdown_sha256 THEN '' ELSE c.markdown END,
	       c.anchors, c.kept_share, coalesce(c.title, ''), coalesce(c.description, ''), coalesce(c.canonical_url, ''),
	       coalesce(c.data::text, ''), coalesce(o.data::text, ''), coalesce(v.fields::text, ''), coalesce(o.fields::text, ''),
	       c.extractor_version, c.private
	FROM unnest(@visits::bigint[], @markdown_hashes::bytea[], @data::jsonb[], @fields::jsonb[])
	     WITH ORDINALITY AS o (visit, markdown_sha256, data, fields, number),
	LATERAL (SELECT version_id, fields FROM fetchmill.visit WHERE id = o.visit LIMIT 1) v,
	LATERAL (SELECT * FROM fetchmill.version WHERE id = v.version_id LIMIT 1) c`

func loadTexts(ctx context.Context, db postgres.Querier, wanted []*comparison) error {
	if len(wanted) == 0 {
		return nil
	}
	type row struct {
		Number int
		storedText
	}
	rows, err := postgres.Collect[row](ctx, db, selectTextsSQL, pgx.NamedArgs{
		"visits":          postgres.Column(wanted, func(c *comparison) VisitID { return c.with }),
		"markdown_hashes": postgres.Column(wanted, func(c *comparison) []byte { return c.version.markdownHash }),
		"data":            postgres.Column(wanted, func(c *comparison) []byte { return c.version.facts.Data }),
		"fields":          postgres.Column(wanted, func(c *comparison) []byte { return c.fields }),
	})
	for _, r := range rows {
		wanted[r.Number-1].stored = &r.storedText
	}
	return err
}

// isAlike reports whether the two texts are the same but for what is volatile. A file is compared by its bytes.
func (c *comparison) isAlike() bool {
	switch {
	case c == nil || c.stored == nil:
		return false
	case c.hasSameText() && bytes.Equal(c.stored.SourceHash, c.version.sourceHash):
		return true
	case c.version.isFile || (c.stored.SourceHash == nil) != (c.version.sourceHash == nil):
		return false
	default:
		return c.hasSameText() || volatile.Alike(c.stored.Markdown, c.version.markdown, c.version.marks)
	}
}

func (c *comparison) hasSameText() bool {
	return bytes.Equal(c.stored.MarkdownHash, c.version.markdownHash)
}

// steadied returns the new reading with the stored text and all that goes with it, and with each stored fact that is alike.
func (c *comparison) steadied() *versionRow {
	v, stored := *c.version, c.stored
	v.sourceHash = stored.SourceHash
	if !c.hasSameText() {
		v.markdown, v.markdownHash, v.anchors, v.keptShare = stored.Markdown, stored.MarkdownHash, stored.Anchors, stored.KeptShare
	}
	v.title = c.steady(stored.Title, v.title)
	v.facts.Description = c.steady(stored.Description, v.facts.Description)
	v.facts.CanonicalURL = jobs.URL(c.steady(stored.CanonicalURL, string(v.facts.CanonicalURL)))
	v.facts.Data = c.steadyJSON(stored.Data, stored.NewData)
	return &v
}

func (c *comparison) steady(stored, found string) string {
	if volatile.Alike(stored, found, c.version.marks) {
		return stored
	}
	return found
}

func (c *comparison) steadyJSON(stored, found string) json.RawMessage {
	if found == "" {
		return nil
	}
	return json.RawMessage(c.steady(stored, found))
}

// likeness is how an entry's text stands to the stored ones.
type likeness struct {
	// asPrevious says that it is alike to what its batch last saw, whichever text it has taken.
	asPrevious bool
	// echo marks a read that is alike to the page. It keeps its own words, since its reader wants links that have not expired.
	echo bool
	// replaced is the text that it would take the place of, or nil if that is alike or there is none.
	replaced *storedText
}

// rivals are the texts that an entry is compared with. Each may be nil, and both may be the same.
type rivals struct{ page, previous *comparison }

func rivalsOf(e Entry, known urlState) (r rivals) {
	if e.version == nil {
		return r
	}
	compare := func(seen sight) *comparison {
		isPlain := e.version.facts.Data == nil && e.version.facts.Description == "" && e.visit.fields == nil
		if isPlain && seen.hasContentOf(e.seen) {
			return nil
		}
		return &comparison{with: seen.Visit, version: e.version, fields: e.visit.fields}
	}
	if known.previous != nil {
		r.previous = compare(*known.previous)
	}
	switch stored := known.copies.of(e.audience()); {
	case stored == nil || newEffect(e, known, 0).verdict == leave:
	case known.previous != nil && known.previous.Version == stored.seen.Version:
		r.page = r.previous
	default:
		r.page = compare(stored.seen)
	}
	return r
}

// steady returns the entries as they are to be written, and whether any has taken other words than those that were looked up.
func steady(ctx context.Context, tx pgx.Tx, entries []Entry, known []urlState) (_ []Entry, reworded bool, _ error) {
	all := make([]rivals, len(entries))
	var wanted []*comparison
	for i, e := range entries {
		all[i] = rivalsOf(e, known[i])
		wanted = append(wanted, all[i].page, all[i].previous)
	}
	wanted = slices.Compact(slices.DeleteFunc(wanted, func(c *comparison) bool { return c == nil }))
	if err := loadTexts(ctx, tx, wanted); err != nil || len(wanted) == 0 {
		return entries, false, err
	}
	entries = slices.Clone(entries)
	for i := range entries {
		reworded = entries[i].steady(all[i], known[i]) || reworded
	}
	return entries, reworded, nil
}

func (e *Entry) steady(r rivals, known urlState) (reworded bool) {
	if r == (rivals{}) {
		return false
	}
	stored := known.copies.of(e.audience())
	isAsPage := stored != nil && stored.seen.hasContentOf(e.seen)
	e.asPrevious = r.previous.isAlike() || known.previous != nil && known.previous.hasContentOf(e.seen)
	var model *comparison
	switch {
	case r.page == r.previous && e.asPrevious, r.page != r.previous && r.page.isAlike():
		model = r.page
	case e.asPrevious && !isAsPage:
		model = r.previous
	}
	if model != nil && model.stored.Private != e.visit.private {
		model = nil // a session's words stay with its audience
	}
	switch {
	case known.previous == nil && r.page != nil && model == nil:
		e.replaced = r.page.stored
	case r.previous != nil && !e.asPrevious:
		e.replaced = r.previous.stored
	}

	if isRead := e.recipe.Policy != Owner && known.previous == nil; isRead && model != nil && !model.hasSameText() {
		e.echo = !stored.Gone && stored.signals() == e.seen.Signals
		return false
	}
	visit := *e.visit
	if model != nil {
		found := e.seen
		e.version = model.steadied()
		e.seen.MarkdownHash, e.seen.SourceHash, visit.markdownHash = e.version.markdownHash, e.version.sourceHash, e.version.markdownHash
		reworded = !e.seen.hasContentOf(found)
	}
	if c := r.previous; c != nil && c.stored != nil && c.stored.Fields != c.stored.NewFields && !e.isReleased() {
		visit.fields, reworded = c.steadyJSON(c.stored.Fields, c.stored.NewFields), true
	}
	e.visit = &visit
	return reworded
}

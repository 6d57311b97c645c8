package corpus

import (
	"bytes"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// changeRow says that a URL's row has come, changed or gone in the export of the corpus, of a batch, or of both.
type changeRow struct {
	key      postgres.Key
	inCorpus bool
	// batch is zero for none.
	batch jobs.BatchID
	// former is the hash of the Markdown that they had, or nil if they had no page.
	former []byte
	// formerVisit has the page that they had. It is zero if they had none, or if its meta changes too.
	formerVisit VisitID
}

// changeRows are what a group of entries adds to the change log.
type changeRows struct {
	rows []changeRow
	// resignalled are the copies whose signals have changed, which every batch of their audience exports.
	resignalled []pageCopy
}

func (log *changeRows) add(f *effect) {
	corpus := changeRow{key: f.entry.urlKey, inCorpus: f.changesCorpus()}
	if front := f.known.copies.front(); front != nil && !front.Gone {
		corpus.former, corpus.formerVisit = front.seen.MarkdownHash, front.Visit
	}
	batch := changeRow{key: f.entry.urlKey}
	if f.changesBatch() {
		batch.batch = f.entry.feed
	}
	if f.known.previous != nil {
		batch.former, batch.formerVisit = f.known.previous.MarkdownHash, f.known.previous.Visit
	}
	if f.known.BringsMeta || f.known.HasMeta && f.visit.change == jobs.Gone {
		corpus.formerVisit, batch.formerVisit = 0, 0
	}
	if bytes.Equal(corpus.former, batch.former) && corpus.formerVisit == batch.formerVisit { // as for most, and then one row does
		corpus.batch, batch.batch = batch.batch, 0
	}
	for _, row := range []changeRow{corpus, batch} {
		if row.inCorpus || row.batch != 0 {
			log.rows = append(log.rows, row)
		}
	}

	before, after := f.known.copies.of(f.entry.audience()), f.after.of(f.entry.audience())
	if before != nil && after != nil && before.signals() != after.signals() {
		log.resignalled = append(log.resignalled, *after)
	}
}

// changesCorpus reports whether the URL's row of the view corpus_page differs afterwards.
func (f *effect) changesCorpus() bool {
	before := f.known.copies.front()
	switch {
	case f.after != nil && !before.exportsAs(f.after.front()):
		return true
	case before == nil || before.Gone:
		return false
	case f.visit.change == jobs.Gone:
		return f.known.HasMeta && f.known.previous != nil // which the job no longer lends to the page
	case f.version == nil:
		return false
	default:
		return f.known.BringsMeta || f.known.BringsFields && !f.visit.aside && before.Audience == f.entry.audience()
	}
}

// changesBatch reports the same of the job's row of the view batch_page.
func (f *effect) changesBatch() bool {
	previous := f.known.previous
	switch {
	case f.visit.change == jobs.Gone:
		return previous != nil
	case f.version == nil:
		return false
	default:
		return f.visit.change != jobs.Same || !f.found.exportsAs(*previous) || f.visit.aside && f.found.Signals != previous.Signals
	}
}

const (
	logChangesSQL = `
		INSERT INTO fetchmill.change (url_key, feeds, former, former_visit)
		SELECT url_key, array_remove(ARRAY[CASE WHEN in_corpus THEN 0 END, nullif(batch_id, 0)], NULL),
		       CASE WHEN former IS NOT NULL THEN ARRAY[former] END, nullif(former_visit, 0)
		FROM unnest(@keys::uuid[], @in_corpus::boolean[], @batches::integer[], @former::bytea[], @visits::bigint[])
		     AS c (url_key, in_corpus, batch_id, former, former_visit)`
	logSignalsSQL = `
		INSERT INTO fetchmill.change (url_key, feeds, former)
		SELECT h.url_key, ARRAY[h.batch_id], ARRAY(SELECT markdown_sha256 FROM fetchmill.version WHERE id = h.version_id)
		FROM unnest(@keys::uuid[], @audiences::text[]) AS c (url_key, audience),
		LATERAL (SELECT * FROM fetchmill.holding WHERE url_key = c.url_key AND audience = c.audience AND NOT aside OFFSET 0) h`
)

func (log *changeRows) queue(steps *pgx.Batch) {
	queueCopies(steps, logSignalsSQL, log.resignalled)
	if len(log.rows) == 0 {
		return
	}
	steps.Queue(logChangesSQL, pgx.NamedArgs{
		"keys":      postgres.Column(log.rows, func(c changeRow) postgres.Key { return c.key }),
		"in_corpus": postgres.Column(log.rows, func(c changeRow) bool { return c.inCorpus }),
		"batches":   postgres.Column(log.rows, func(c changeRow) jobs.BatchID { return c.batch }),
		"former":    postgres.Column(log.rows, func(c changeRow) []byte { return c.former }),
		"visits":    postgres.Column(log.rows, func(c changeRow) VisitID { return c.formerVisit }),
	})
}

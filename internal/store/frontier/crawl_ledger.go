package frontier

import (
	"context"
	"math"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/discover"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// releaseAtOnce bounds the links that one ledger turns into jobs in one transaction. Their ends bring the next.
const releaseAtOnce = 1000

type ledgerKey struct {
	Site siteKey
	Lead discover.Lead
}

// ledger is a row of crawl_ledger.
type ledger struct {
	discover.Ledger
	site siteKey
	// stored is the row as it was read.
	stored      discover.Ledger
	run         int
	wasSetAside bool
}

// book is the ledgers that one transaction of a crawl touches, and what it has yet to write of their links.
type book struct {
	*crawl
	ledgers map[ledgerKey]*ledger
	order   []*ledger
	// held links are to wait, and admitted ones have become jobs.
	held, admitted []*candidateLink
}

func (c *crawl) openBook(ctx context.Context, tx pgx.Tx, links []*candidateLink) (*book, error) {
	b := &book{crawl: c, ledgers: map[ledgerKey]*ledger{}}
	for _, d := range c.discoveries {
		if d.Reading != nil && (!d.Claim.Lead.IsSure() || !d.Claim.Via.IsSure()) {
			b.include(d.site(), d.Claim.Lead, d.Claim.Via)
		}
	}
	for _, link := range links {
		b.include(link.site, link.Lead, link.waitsIn)
	}
	return b, b.load(ctx, tx)
}

func (b *book) include(site siteKey, leads ...discover.Lead) {
	for _, lead := range leads {
		if key := (ledgerKey{site, lead}); !lead.IsSure() && b.ledgers[key] == nil {
			b.ledgers[key] = &ledger{Ledger: discover.Ledger{Lead: lead}, site: site}
			b.order = append(b.order, b.ledgers[key])
		}
	}
}

func (b *book) load(ctx context.Context, tx pgx.Tx) error {
	if len(b.order) == 0 {
		return nil
	}
	rows, _ := tx.Query(ctx, `
		SELECT l.site, l.lead, l.run, l.open, l.waiting, l.gains, l.misses, l.samples, l.set_aside
		FROM unnest($2::integer[], $3::integer[]) AS wanted (site, lead),
		LATERAL (SELECT * FROM fetchmill.crawl_ledger WHERE (batch_id, site, lead) = ($1, wanted.site, wanted.lead) LIMIT 1) l`,
		b.batch, postgres.Column(b.order, func(l *ledger) siteKey { return l.site }),
		postgres.Column(b.order, func(l *ledger) discover.Lead { return l.Lead }))
	var row ledger
	fields := []any{&row.site, &row.Lead, &row.run, &row.Open, &row.Waiting, &row.Gains, &row.Misses, &row.Samples, &row.wasSetAside}
	_, err := pgx.ForEachRow(rows, fields, func() error {
		l := b.ledgers[ledgerKey{row.site, row.Lead}]
		*l, l.stored = row, row.Ledger
		if l.run < b.run {
			l.BeginRun(b.run)
		}
		return nil
	})
	return err
}

// record notes what a job has brought.
func (b *book) record(d *Discovery) {
	if d.Reading == nil || len(b.ledgers) == 0 {
		return
	}
	c, site := d.Claim, d.site()
	if l := b.ledgers[ledgerKey{site, c.Lead}]; l != nil {
		l.Record(c.Novelty, d.Novelty())
	}
	if l := b.ledgers[ledgerKey{site, c.Via}]; l != nil {
		l.LedTo(c.Novelty, d.Novelty())
	}
}

func (b *book) room(l *ledger) int {
	if b.options.FollowAll && l.Lead.Kind() != discover.LeadTwin {
		return math.MaxInt
	}
	return l.Room()
}

// offer makes a job of a link if its ledger has room, and else has it wait.
func (b *book) offer(link *candidateLink) {
	own, old := b.ledgers[ledgerKey{link.site, link.Lead}], b.ledgers[ledgerKey{link.site, link.waitsIn}]
	if old != nil {
		link.Depth = min(link.Depth, link.waitsAt)
	}
	switch {
	case own == nil || b.room(own) > 0 && own.Waiting == 0:
		link.isRetried = link.isRetried || own != nil && old != nil && old.IsSetAside()
		if !b.admitLink(link) {
			return
		}
	case old == nil && b.isFull(), old == nil && own.IsFull():
		return
	case old == nil, old.IsSetAside() && !own.IsSetAside() && (b.run == 1 || link.Lead.Kind() <= discover.LeadPlain):
		own.Waiting++
		b.held = append(b.held, link)
	default: // it stays where it is
		if link.Depth < link.waitsAt {
			link.Lead, b.held = link.waitsIn, append(b.held, link)
		}
		return
	}
	if old != nil {
		old.Waiting = max(0, old.Waiting-1)
	}
}

func (b *book) admitLink(link *candidateLink) bool {
	// Even on an idle site, a refresh takes up links that the last run did not: samples, and those that it meets in another order.
	link.OnTrial = b.run > 1 && (link.isRetried || link.Lead.Kind() >= discover.LeadView) || link.Lead.Kind() == discover.LeadTwin
	if !b.admit(link.JobRow) {
		return false
	}
	if l := b.ledgers[ledgerKey{link.site, link.Lead}]; l != nil {
		l.Open++
	}
	b.admitted = append(b.admitted, link)
	return true
}

// settle writes the links that wait, makes jobs of those whose turn it is, and saves the ledgers.
func (b *book) settle(ctx context.Context, tx pgx.Tx) error {
	if err := b.writeWaiting(ctx, tx); err != nil {
		return err
	}
	for _, l := range b.order {
		if err := b.release(ctx, tx, l); err != nil {
			return err
		}
	}
	var steps pgx.Batch
	twins := slices.DeleteFunc(b.admitted, func(link *candidateLink) bool { return link.same == link.Key })
	if len(twins) > 0 {
		b.queueTwins(&steps, postgres.Column(twins, func(link *candidateLink) postgres.Key { return link.same }),
			postgres.Column(twins, func(link *candidateLink) postgres.Key { return link.Key }))
	}
	b.queueSave(&steps)
	return send(ctx, tx, &steps)
}

// release takes links from a ledger's queue while it has room, or else a sample.
func (b *book) release(ctx context.Context, tx pgx.Tx, l *ledger) error {
	for before := len(b.rows); l.Waiting > 0 && len(b.rows) == before; { // those that it takes may be unwanted by now
		place, count := 0, min(b.room(l), l.Waiting, releaseAtOnce)
		sample, isSample := l.NextSample()
		if isSample = isSample && count == 0; isSample {
			place, count = sample, 1
		}
		if count == 0 || b.isFull() {
			return nil
		}
		count = min(count, b.pagesLeft)
		links, taken, err := b.takeWaiting(ctx, tx, l, place, count)
		if err != nil {
			return err
		}
		if l.Waiting -= taken; taken < count { // a delete has erased some
			l.Waiting = place
		}
		for _, link := range links {
			link.isRetried = isSample
			if b.admitLink(link) && isSample {
				l.Samples++
			}
		}
	}
	return nil
}

func (b *book) queueSave(steps *pgx.Batch) {
	type row struct {
		discover.Ledger
		Site     siteKey
		SetAside bool
	}
	var rows []row
	limitMayChange := false
	for _, l := range b.order {
		setAside := l.IsSetAside() && l.Waiting > 0 && b.room(l) == 0
		if l.Ledger != l.stored || l.run != b.run || setAside != l.wasSetAside {
			rows = append(rows, row{l.Ledger, l.site, setAside})
		}
		limitMayChange = limitMayChange || setAside != l.wasSetAside || setAside && l.run != b.run
	}
	if len(rows) > 0 {
		steps.Queue(`
			INSERT INTO fetchmill.crawl_ledger
			SELECT $1, "Site", "Lead", $2, "Open", "Waiting", "Gains", "Misses", "Samples", "SetAside"
			FROM jsonb_to_recordset($3) AS new (
				"Site" integer, "Lead" integer, "Open" integer, "Waiting" integer, "Gains" integer, "Misses" float8, "Samples" integer,
				"SetAside" boolean)
			ON CONFLICT (batch_id, site, lead) DO UPDATE
			SET (run, open, waiting, gains, misses, samples, set_aside) =
			    (excluded.run, excluded.open, excluded.waiting, excluded.gains, excluded.misses, excluded.samples, excluded.set_aside)`,
			b.batch, b.run, postgres.JSONB(rows))
	}
	if limitMayChange {
		queueSetAsideLimit(steps, b.batch)
	}
}

// queueSetAsideLimit names the limit for as long as any links are set aside.
// The lock comes first, for a snapshot that has other sites' rows.
func queueSetAsideLimit(steps *pgx.Batch, batch jobs.BatchID) {
	steps.Queue(`SELECT FROM fetchmill.batch WHERE id = $1 FOR NO KEY UPDATE`, batch)
	steps.Queue(`
		UPDATE fetchmill.batch
		SET limits = ARRAY(
			SELECT unnest(array_remove(limits, @limit))
			UNION SELECT @limit WHERE EXISTS (SELECT FROM fetchmill.crawl_ledger WHERE batch_id = @batch AND set_aside)
			ORDER BY 1)
		WHERE id = @batch`, pgx.NamedArgs{"batch": batch, "limit": discover.LimitNoNewText})
}

package frontier

import (
	"cmp"
	"context"
	"hash/crc32"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/discover"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// Reading is a page of a crawl, to be judged against those before it.
type Reading struct {
	// Page gets its Novelty as it is screened.
	Page *discover.Page
	// Text is nil if there is none, and the novelty is then Otherwise.
	Text      *discover.Text
	Otherwise discover.Novelty
}

// Novelty is what the job's page was judged to be, or zero.
func (d *Discovery) Novelty() discover.Novelty {
	if d.Reading == nil {
		return 0
	}
	return d.Reading.Page.Novelty
}

// siteKey is a hash of the site that a crawl began on.
type siteKey int32

func siteKeyOf(root jobs.URL) siteKey { return siteKey(crc32.ChecksumIEEE([]byte(root.Site()))) }

// site is that of the links that the page leads to.
func (d *Discovery) site() siteKey {
	return siteKeyOf(cmp.Or(d.Claim.Root, d.Reading.Page.URL, d.Claim.URL))
}

// queueSiteLocks keeps others from what the batch has learned of the sites. A lock with one key is apart from all with two.
func (c *crawl) queueSiteLocks(steps *pgx.Batch) {
	if len(c.sites) > 0 {
		steps.Queue(`SELECT pg_advisory_xact_lock(($1::bigint << 32) | (site & 4294967295)) FROM unnest($2::integer[]) AS site`,
			c.batch, slices.Compact(slices.Sorted(slices.Values(c.sites))))
	}
}

type sitePrint struct {
	Site  siteKey
	Print discover.Print
}

// printOwner is a hash of the URL that had a print first. To that page it stays new, in every run.
type printOwner int32

func ownerOf(u jobs.URL) printOwner { return printOwner(crc32.ChecksumIEEE([]byte(u))) }

// judge gives each page its novelty, and remembers its text. Of two pages with one text, the likelier gets it.
// A page with doubtful links is read in full, since they may lead to its copies.
func (c *crawl) judge(ctx context.Context, tx pgx.Tx, unseen []JobRow) error {
	pages := slices.DeleteFunc(slices.Clone(c.discoveries), func(d *Discovery) bool { return d.Reading == nil })
	slices.SortStableFunc(pages, func(a, b *Discovery) int { return cmp.Compare(a.Claim.Lead.Kind(), b.Claim.Lead.Kind()) })
	isUnseen := urlsOf(unseen)
	hasDoubtfulLink := func(job NewJob) bool { return isUnseen[job.URL] && !job.Link.IsOrdinary() }

	owners := map[sitePrint]printOwner{}
	for _, d := range pages {
		text := d.Reading.Text
		if text == nil {
			continue
		}
		if slices.ContainsFunc(d.Jobs, hasDoubtfulLink) {
			text.ReadInFull()
		}
		site, owner := d.site(), ownerOf(d.Claim.URL)
		for _, p := range text.Prints() {
			if _, isTaken := owners[sitePrint{site, p}]; !isTaken {
				owners[sitePrint{site, p}] = owner
			}
		}
	}
	if err := c.remember(ctx, tx, owners); err != nil {
		return err
	}
	for _, d := range pages {
		novelty := d.Reading.Otherwise
		if text := d.Reading.Text; text != nil {
			site, owner := d.site(), ownerOf(d.Claim.URL)
			novelty = text.Novelty(d.Claim.Lead, func(p discover.Print) bool { return owners[sitePrint{site, p}] != owner })
		}
		d.Reading.Page.Novelty = max(novelty, d.Claim.Novelty)
	}
	return nil
}

func urlsOf(rows []JobRow) map[jobs.URL]bool {
	urls := make(map[jobs.URL]bool, len(rows))
	for _, row := range rows {
		urls[row.URL] = true
	}
	return urls
}

// remember stores the prints that are new, and gives the others the owner that they have.
func (c *crawl) remember(ctx context.Context, tx pgx.Tx, owners map[sitePrint]printOwner) error {
	if len(owners) == 0 {
		return nil
	}
	var sites, pages []int32
	var prints []int64
	for key, owner := range owners {
		sites, prints, pages = append(sites, int32(key.Site)), append(prints, int64(key.Print)), append(pages, int32(owner))
	}
	type known struct {
		sitePrint
		Owner printOwner
	}
	older, err := postgres.Collect[known](ctx, tx, `
		WITH offered AS MATERIALIZED (
			SELECT *, (SELECT page FROM fetchmill.crawl_print WHERE (batch_id, site, print) = (@batch, new.site, new.print)) AS owner
			FROM unnest(@sites::integer[], @prints::bigint[], @pages::integer[]) AS new (site, print, page)
		), added AS (
			INSERT INTO fetchmill.crawl_print (batch_id, site, print, page) SELECT @batch, site, print, page FROM offered WHERE owner IS NULL
		)
		SELECT site, print, owner FROM offered WHERE owner <> page`,
		pgx.NamedArgs{"batch": c.batch, "sites": sites, "prints": prints, "pages": pages})
	if err != nil {
		return err
	}
	for _, k := range older {
		owners[k.sitePrint] = k.Owner
	}
	for key := range owners {
		if key.Print%trimEvery == 0 {
			if err := trimPrints(ctx, tx, c.batch, key, printsPerSlice); err != nil {
				return err
			}
		}
	}
	return nil
}

// A site's prints are bounded with no counter. They fall evenly into 256 slices, and one print in trimEvery has its own slice cut back.
// So a site keeps two million, and about one more between cuts. What is forgotten looks new again, and so loses no page.
const (
	trimEvery      = 4096
	sliceBits      = 56
	printsPerSlice = 8192
)

func trimPrints(ctx context.Context, tx pgx.Tx, batch jobs.BatchID, near sitePrint, keep int) error {
	first := near.Print >> sliceBits << sliceBits
	_, err := tx.Exec(ctx, `
		DELETE FROM fetchmill.crawl_print
		WHERE (batch_id, site) = (@batch, @site) AND print <= @last AND print >= (
			SELECT print FROM fetchmill.crawl_print
			WHERE (batch_id, site) = (@batch, @site) AND print BETWEEN @first AND @last ORDER BY print OFFSET @keep LIMIT 1)`,
		pgx.NamedArgs{"batch": batch, "site": near.Site, "first": first, "last": first + (1<<sliceBits - 1), "keep": keep})
	return err
}

// NoveltyOf judges a text as its job's end will, but remembers nothing.
func (s *Frontier) NoveltyOf(ctx context.Context, c *Claim, text *discover.Text) (discover.Novelty, error) {
	var seen []discover.Print
	err := s.db.Engine.QueryRow(ctx, `
		SELECT ARRAY(SELECT print FROM fetchmill.crawl_print WHERE (batch_id, site) = ($1, $2) AND print = ANY ($3) AND page <> $4)`,
		c.Batch, siteKeyOf(c.Root), text.Prints(), ownerOf(c.URL)).Scan(&seen)
	return text.Novelty(c.Lead, func(p discover.Print) bool { return slices.Contains(seen, p) }), err
}

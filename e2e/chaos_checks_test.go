//go:build full

package e2e

import (
	"path"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

func (c *chaos) wantOutcomesOfTheOrigins() {
	c.want("", `
		SELECT url, state, detail FROM jobs
		WHERE batch = 'chaos' AND (state, status) IS DISTINCT FROM (
			CASE WHEN url ~ '/missing/' THEN 'failed' ELSE 'done' END, CASE WHEN url ~ '/missing/' THEN 404 ELSE 200 END) LIMIT 5`)
	c.want("", `SELECT url FROM pages WHERE NOT (markdown ~ 'Rye flour' OR url LIKE '%' || substr(title, 6)) LIMIT 5`)
	c.want("", `SELECT url FROM fetches WHERE status = 404 GROUP BY 1 HAVING count(*) > 1 LIMIT 5`)
	c.wantOneResultEach()
}

// wantVectors waits for the index, in which each page must then have its words, and a vector for its one chunk.
func (c *chaos) wantVectors() {
	c.awaitNone("pages that wait for their vectors", func() int {
		return c.count(`SELECT 2 * (SELECT count(*) FROM fetchmill.search_backlog) + (SELECT count(*) FROM fetchmill.embed_backlog)`)
	})
	c.want("", `
		SELECT p.url_key::text, p.version_id, c.url_key::text, c.version_id, v.id IS NOT NULL
		FROM fetchmill.page p
		FULL JOIN fetchmill.search_chunk c ON (c.url_key, c.version_id) = (p.url_key, p.version_id)
		LEFT JOIN fetchmill.search_vector v ON v.id = c.id
		WHERE p.url_key IS NULL OR v.id IS NULL LIMIT 5`)
	c.want("", `SELECT version_id FROM fetchmill.page EXCEPT SELECT version_id FROM fetchmill.search_entry LIMIT 5`)
	if c.embedTroubles.Load() == 0 {
		c.t.Fatal("the embeddings server was never in trouble")
	}
}

// wantNoTraceOfDeleted looks in every table for the text of the deleted pages and, but for the change log, for their URLs.
func (c *chaos) wantNoTraceOfDeleted() {
	tables, err := c.query(`SELECT tablename::text FROM pg_tables WHERE schemaname = 'fetchmill'`)
	check(c.t, err)
	for table := range strings.SplitSeq(tables, ", ") {
		traces := []string{"%" + doomedWord + "%"}
		if table != "change" {
			traces = append(traces, "%/doomed/%")
		}
		c.want("", `SELECT t::text FROM fetchmill.`+table+` t WHERE t::text LIKE ANY ($1) LIMIT 5`, traces)
	}
}

// wantBucketExact checks that each page's bytes are in the bucket, and that it has no others.
func (c *chaos) wantBucketExact() {
	// What a process wrote just before it died is swept after ten minutes, which pass here.
	c.exec(`UPDATE fetchmill.loose_pack SET due_at = now() WHERE NOT sweeping`)
	c.sweep()
	c.want("0", `SELECT count(*) FROM fetchmill.loose_pack`)
	c.want("", `
		SELECT url FROM pages p
		WHERE NOT EXISTS (SELECT FROM fetchmill.body WHERE sha256 = decode(p.sha256, 'hex') AND pack IS NOT NULL AND packing = 'identity')
		LIMIT 5`)

	// One request for each page, as a WARC export makes, would take too long.
	packs := c.readPacks()
	var hash []byte
	var pack uuid.UUID
	var start, size, named int
	var isPlain bool
	const places = `SELECT sha256, pack, start, size, packing = 'identity' FROM fetchmill.body`
	rows, _ := c.db.Query(c.t.Context(), places) // rows carry the error
	_, err := pgx.ForEachRow(rows, []any{&hash, &pack, &start, &size, &isPlain}, func() error {
		data := packs[pack.String()]
		if len(data) < start+size || isPlain && jobs.HashOf(data[start:][:size]) != jobs.Hash(hash) {
			c.t.Fatalf("the body %x is not at %d in the object %s, which has %q", hash, start, pack, data)
		}
		named += size
		return nil
	})
	check(c.t, err)
	held := 0
	for name, data := range packs {
		held += len(data)
		if strings.Contains(string(data), doomedWord) {
			c.t.Fatalf("the object %s has the bytes of a deleted page", name)
		}
	}
	if held != named {
		c.t.Fatalf("the bucket has %d bytes, and the database names %d", held, named)
	}

	sample, err := c.query(`SELECT url FROM pages ORDER BY sha256 LIMIT 5`)
	check(c.t, err)
	for url := range strings.SplitSeq(sample, ", ") {
		c.want(jobs.HashOf([]byte(c.do("get", "--raw", url))).String(), `SELECT sha256 FROM pages WHERE url = $1`, url)
	}
	c.t.Logf("the bucket has %d bytes in %d objects", held, len(packs))
}

// readPacks returns the bucket's objects by their names.
func (c *chaos) readPacks() map[string][]byte {
	keys, _ := c.s3.keys()
	contents := make([][]byte, len(keys))
	var reads errgroup.Group
	reads.SetLimit(8)
	for i, key := range keys {
		reads.Go(func() (err error) {
			contents[i], err = c.s3.read(key)
			return err
		})
	}
	check(c.t, reads.Wait())
	packs := map[string][]byte{}
	for i, key := range keys {
		packs[path.Base(key)] = contents[i]
	}
	return packs
}

func (c *chaos) stopWorkers() {
	for _, worker := range c.crew {
		if worker.Exited() || worker.Stop().Code != 0 {
			c.t.Fatal("a worker died by itself, or did not stop in good order")
		}
	}
}

func (c *chaos) wantNothingLeft() {
	testenv.Eventually(c.t, "no process is left", func() bool { return len(c.processes("cmdline"))+len(c.processes("environ")) == 0 })
	c.want("0", `SELECT count(*) FROM fetchmill.site_lease`)
	c.want("capped", `SELECT name FROM fetchmill.lane JOIN fetchmill.batch ON id = batch_id`)
}

func (c *chaos) wantBudgetsKept() {
	for i, site := range c.sites {
		log := c.withoutStragglers(site.PageRequests())
		if i%2 == 0 {
			wantPace(c.t, log, time.Minute/chaosRPM, chaosConcurrency)
		}
		// A delete frees the slot of a job whose request may still be in flight.
		log = slices.DeleteFunc(log, func(r testweb.Request) bool { return isDoomed(r.Target) })
		var open []testweb.Request
		for _, request := range log {
			open = slices.DeleteFunc(open, func(r testweb.Request) bool { return r.Ended.Before(request.Arrived) })
			if open = append(open, request); len(open) > chaosConcurrency {
				c.t.Fatalf("%s had %d requests in flight at %v", request.Host, len(open), request.Arrived)
			}
		}
	}
	wantRests(c.t, c.withoutStragglers(c.delayed.PageRequests()), chaosCrawlDelay)
	if requests := len(c.capped.PageRequests()); requests == 0 || requests > *chaosFaults {
		c.t.Fatalf("%d requests under a daily budget of %d", requests, *chaosFaults)
	}
}

// withoutStragglers leaves out what a worker may have been about to send as it was frozen: a repeat, right after the thaw.
func (c *chaos) withoutStragglers(log []testweb.Request) []testweb.Request {
	hits := map[string]int{}
	for _, request := range log {
		hits[request.Target]++
	}
	return slices.DeleteFunc(log, func(r testweb.Request) bool {
		return hits[r.Target] > 1 && slices.ContainsFunc(c.thaws, func(thaw time.Time) bool {
			return r.Arrived.After(thaw) && r.Arrived.Sub(thaw) < time.Second
		})
	})
}

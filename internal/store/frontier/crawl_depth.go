package frontier

import (
	"context"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/discover"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// A Follower returns the jobs that a page's links lead to, and the limits that kept others out.
type Follower func(from NewJob, page *discover.Page, links []fetch.Link) (found []NewJob, limits []discover.Limit)

// shortcut is a job that was just found nearer to a start URL than the batch has it.
type shortcut struct {
	// Number is its place in the wave that found it, from 1.
	Number   int
	ID       jobs.ID
	Depth    int
	LaneSite jobs.Site
	// Version and Landed are set if it is done.
	Version corpus.VersionID
	Landed  jobs.URL
	Lead    discover.Lead
	Novelty discover.Novelty
}

// takeShortcuts makes --depth count the shortest path, in whatever order pages answer. When a slow page links
// to one that a longer path reached first, the links of that one are followed again, with no request.
// The caller holds the batch's lock.
func (c *crawl) takeShortcuts(ctx context.Context, tx pgx.Tx) error {
	ending := map[jobs.ID]*Discovery{}
	for _, discovery := range c.discoveries {
		ending[discovery.Claim.Job] = discovery
	}
	if err := c.followThoseOvertaken(ctx, tx, ending); err != nil {
		return err
	}
	c.nearer = map[jobs.URL]shortcut{}
	for next := 0; next < len(c.found.Jobs); {
		wave := c.found.Jobs[next:]
		next = len(c.found.Jobs)
		shortcuts, err := c.shortcutsIn(ctx, tx, wave)
		if err != nil {
			return err
		}
		for _, job := range shortcuts {
			from := wave[job.Number-1]
			if known, ok := c.nearer[from.URL]; ok && known.Depth <= job.Depth {
				continue
			}
			if c.nearer[from.URL] = job; ending[job.ID] != nil {
				c.followAgain(ending[job.ID], job.Depth)
			} else if job.Version != 0 {
				links, err := corpus.LinksOf(ctx, tx, job.Version)
				if err != nil {
					return err
				}
				page := &discover.Page{URL: job.Landed, Depth: job.Depth, Lead: job.Lead, Novelty: job.Novelty}
				found, _ := c.follow(from, page, links) // its limits were noted the first time
				c.found.Jobs = append(c.found.Jobs, found...)
			}
		}
	}
	return nil
}

// followThoseOvertaken is for the jobs that got a shorter path while they ran.
func (c *crawl) followThoseOvertaken(ctx context.Context, tx pgx.Tx, ending map[jobs.ID]*Discovery) error {
	type current struct {
		ID    jobs.ID
		Depth int
	}
	depths, err := postgres.Collect[current](ctx, tx, `SELECT id, depth FROM fetchmill.job WHERE id = ANY ($1)`, slices.Collect(maps.Keys(ending)))
	for _, job := range depths {
		if job.Depth < ending[job.ID].Claim.Depth {
			c.followAgain(ending[job.ID], job.Depth)
		}
	}
	return err
}

func (c *crawl) followAgain(discovery *Discovery, depth int) {
	for _, job := range discovery.Jobs {
		job.Depth = depth + 1
		c.found.Jobs = append(c.found.Jobs, job)
	}
}

func (c *crawl) shortcutsIn(ctx context.Context, tx pgx.Tx, wave []NewJob) ([]shortcut, error) {
	return postgres.Collect[shortcut](ctx, tx, `
		SELECT found.number, j.id, found.depth, j.lane_site, coalesce(v.version_id, 0), coalesce(v.rendered_url, v.final_url, ''),
		       coalesce(j.lead, 0), coalesce(j.novelty, 0)
		FROM unnest($2::uuid[], $3::integer[]) WITH ORDINALITY AS found (key, depth, number),
		LATERAL (SELECT * FROM fetchmill.job WHERE batch_id = $1 AND key = found.key LIMIT 1) j
		LEFT JOIN LATERAL (SELECT * FROM fetchmill.visit WHERE id = j.good_visit_id AND j.state = 'done' LIMIT 1) v ON true
		WHERE j.depth > found.depth AND j.kind = 'page'
		ORDER BY found.depth`,
		c.batch, postgres.Column(wave, func(job NewJob) postgres.Key { return postgres.URLKey(job.URL) }), postgres.Column(wave, func(job NewJob) int { return job.Depth }))
}

func (c *crawl) writeShortcuts(ctx context.Context, tx pgx.Tx) error {
	if len(c.nearer) == 0 {
		return nil
	}
	nearer := slices.Collect(maps.Values(c.nearer))
	var steps pgx.Batch
	queueDepths(&steps, postgres.Column(nearer, func(job shortcut) jobs.ID { return job.ID }),
		postgres.Column(nearer, func(job shortcut) int { return job.Depth }))
	return tx.SendBatch(ctx, &steps).Close()
}

// queueDepths keeps queued jobs apart from the others: beside a queued job, the trigger would announce an ended one again.
func queueDepths(steps *pgx.Batch, ids []jobs.ID, depths []int) {
	for _, queued := range []bool{true, false} {
		steps.Queue(`
			UPDATE fetchmill.job j SET depth = nearer.depth
			FROM unnest($1::bigint[], $2::integer[]) AS nearer (id, depth)
			WHERE j.id = nearer.id AND (j.state = 'queued') = $3`, ids, depths, queued)
	}
}

package losses

import (
	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// Group follows the outcomes that one transaction finishes. Its caller holds the locks of their URLs' sites.
type Group struct {
	watches []watch
	// moves are what the outcomes add to the counts of their watches.
	moves []*watch
	// superseded are the jobs whose earlier loss, if they had one, no longer stands.
	superseded []jobs.ID
}

func keyOf(c *frontier.Claim) watchKey { return watchKey{c.Batch, c.URL.Site()} }

const selectWatchesSQL = `
	SELECT ` + watchColumns + `
	FROM (SELECT DISTINCT * FROM unnest(@batches::integer[], @sites::text[])) AS wanted (batch_id, site),
	LATERAL (SELECT * FROM fetchmill.site_watch WHERE (batch_id, site) = (wanted.batch_id, wanted.site COLLATE "C") LIMIT 1) w`

// QueueLoad adds the step that reads how the claims' sites fare. A batch's first run needs none.
func QueueLoad(steps *pgx.Batch, claims []*frontier.Claim) *Group {
	var g Group
	var keys []watchKey
	for _, c := range claims {
		if c.Refresh || c.Previous != nil {
			keys = append(keys, keyOf(c))
		}
	}
	if len(keys) > 0 {
		postgres.QueueCollect(steps, &g.watches, selectWatchesSQL, pgx.NamedArgs{
			"batches": postgres.Column(keys, func(k watchKey) jobs.BatchID { return k.Batch }),
			"sites":   postgres.Column(keys, func(k watchKey) jobs.Site { return k.Site }),
		})
	}
	return &g
}

func (g *Group) watchOf(c *frontier.Claim) *watch {
	if len(g.watches) == 0 {
		return nil
	}
	key := keyOf(c)
	for i := range g.watches {
		if g.watches[i].watchKey == key {
			return &g.watches[i]
		}
	}
	return nil
}

// Doubts reports whether a loss that this job has found is to be withheld.
func (g *Group) Doubts(c *frontier.Claim) bool {
	w := g.watchOf(c)
	return w != nil && c.Refresh && !w.isOpen()
}

const saveLossSQL = `
	INSERT INTO fetchmill.loss (job_id, visit_id, url_key, batch_id, site, gist, wording, former_gist, former_wording, error, detail, entry)
	VALUES (@job, @visit, @key, @batch, @site, @gist, @wording, @former_gist, @former_wording, @error, @detail, @entry)
	ON CONFLICT (job_id) DO UPDATE
	SET visit_id = excluded.visit_id, gist = excluded.gist, wording = excluded.wording, former_gist = excluded.former_gist,
	    former_wording = excluded.former_wording, error = excluded.error, detail = excluded.detail, entry = excluded.entry`

// Record notes how a job ends. If that is with a loss, it adds the step that keeps it, and parks the job.
func (g *Group) Record(steps *pgx.Batch, c *frontier.Claim, update *frontier.JobUpdate, loss *corpus.Loss) {
	w := g.watchOf(c)
	switch {
	case w == nil:
	case loss != nil:
		steps.Queue(saveLossSQL, pgx.NamedArgs{
			"job": c.Job, "visit": update.Visit, "key": postgres.URLKey(c.URL), "batch": w.Batch, "site": w.Site,
			"gist": loss.After.Gist, "wording": loss.After.Wording, "former_gist": loss.Before.Gist, "former_wording": loss.Before.Wording,
			"error": postgres.OrNull(update.Error), "detail": postgres.JSONB(update.Detail), "entry": []byte(loss.Entry),
		})
		update.Park()
		g.moves = append(g.moves, &watch{watchKey: w.watchKey, Run: w.Run, Unsettled: 1})
	case update.Change != "":
		g.superseded = append(g.superseded, c.Job)
		if update.State == jobs.Done && c.Previous != nil && g.Doubts(c) {
			g.moves = append(g.moves, &watch{watchKey: w.watchKey, Run: w.Run, Well: 1})
		}
	}
}

const moveWatchesSQL = `
	WITH moved AS (
		SELECT w.batch_id, w.site, m.well * (m.run = w.run)::integer AS well, m.unsettled
		FROM (SELECT batch_id, site, run, sum(well) AS well, sum(unsettled) AS unsettled
		      FROM unnest(@batches::integer[], @sites::text[], @runs::integer[], @well::bigint[], @unsettled::bigint[])
		           AS m (batch_id, site, run, well, unsettled)
		      GROUP BY 1, 2, 3) m
		JOIN fetchmill.site_watch w ON (w.batch_id, w.site) = (m.batch_id, m.site COLLATE "C")
		ORDER BY w.batch_id, w.site FOR NO KEY UPDATE OF w)
	UPDATE fetchmill.site_watch w SET well = w.well + m.well, unsettled = w.unsettled + m.unsettled
	FROM moved m WHERE (w.batch_id, w.site) = (m.batch_id, m.site)`

// QueueSave adds the steps that store what Record has noted.
func (g *Group) QueueSave(steps *pgx.Batch) {
	if len(g.superseded) > 0 {
		steps.Queue(dropLossesSQL, pgx.NamedArgs{"jobs": g.superseded})
	}
	if len(g.moves) > 0 {
		steps.Queue(moveWatchesSQL, pgx.NamedArgs{
			"batches":   postgres.Column(g.moves, func(w *watch) jobs.BatchID { return w.Batch }),
			"sites":     postgres.Column(g.moves, func(w *watch) jobs.Site { return w.Site }),
			"runs":      postgres.Column(g.moves, func(w *watch) int { return w.Run }),
			"well":      postgres.Column(g.moves, func(w *watch) int64 { return w.Well }),
			"unsettled": postgres.Column(g.moves, func(w *watch) int64 { return w.Unsettled }),
		})
	}
}

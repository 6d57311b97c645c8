package prune

import (
	"context"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/bodies"
	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/jobs"
)

// Rules say what may go. Whatever they say, a URL keeps its last version, and a batch with work stays.
type Rules struct {
	// OlderThan is the age from which things may go.
	OlderThan time.Duration
	// Batches, if set, are the only ones that may go, at any age.
	Batches []jobs.BatchID
	// History drops checks and versions that no page or job needs, with their bytes.
	History bool
	// Bytes drops origins' bytes but those of pages; PageBytes those too.
	Bytes, PageBytes bool
}

// Prunable is what a prune drops.
type Prunable struct {
	Batches  []string `json:"batches"`
	Jobs     int64    `json:"jobs"`
	Checks   int64    `json:"checks"`
	Versions int64    `json:"versions"`
	Bodies   int64    `json:"bodies"`
	// BodyBytes is what those bodies take, compressed.
	BodyBytes int64 `json:"body_bytes"`
}

// Plan lists what may go. It is held in memory, since a prune must work when the database's disk is full.
type Plan struct {
	Prunable
	*Pruner
	// madeAt is on the database's clock.
	madeAt time.Time
	// historyBefore is zero if all history stays.
	historyBefore time.Time

	batches  []jobs.BatchID
	jobs     []jobs.ID
	visits   []corpus.VisitID
	versions []oldVersion
	bodies   []jobs.Hash
	// spared has the bodies that visits after seen have named, and which so must stay.
	spared map[jobs.Hash]bool
	seen   corpus.VisitID
}

// oldVersion may go as long as it has no more visits than these.
type oldVersion struct {
	id     corpus.VersionID
	visits int64
}

// A batch is idle if it has no work, and no URLs in JetStream that would make it anew.
// Standing batches, which messages and calls fill at any time, only lose their old jobs.
const (
	idleBatch = `b.source IN ('enqueue', 'mcp', 'scrape') AND (
		SELECT state IN ('finished', 'cancelled') AND queued + running = 0 FROM public.batches WHERE name = b.name)
		AND NOT EXISTS (SELECT FROM fetchmill.upload WHERE batch_id = b.id AND admitted < chunks)`
	endedJob = `j.state NOT IN ('queued', 'running') AND NOT EXISTS (SELECT FROM fetchmill.call WHERE id = j.key)`
)

// planSteps are the parts of one query, each of which needs only those before it.
var planSteps = []struct{ name, query string }{
	{"old_batch", `
		SELECT id, name FROM fetchmill.batch b
		WHERE ` + idleBatch + ` AND CASE WHEN @named THEN id = ANY (@batches)
		      ELSE every IS NULL AND started_at < @cutoff AND NOT EXISTS (SELECT FROM fetchmill.job WHERE batch_id = b.id AND finished_at >= @cutoff) END
		ORDER BY id`},
	// A job with no batch is what an interrupted prune has left.
	{"old_job", `
		SELECT id FROM fetchmill.job WHERE batch_id IN (SELECT id FROM old_batch) AND (NOT @named OR batch_id = ANY (@batches))
		UNION ALL
		SELECT j.id FROM fetchmill.job j LEFT JOIN fetchmill.batch b ON b.id = j.batch_id
		WHERE NOT @named AND (b.id IS NULL OR b.source IN ('nats', 'calls') AND j.finished_at < @cutoff AND ` + endedJob + `)`},
	{"held_visit", `
		SELECT visit_id AS id, NOT gone AS of_page, false AS in_use FROM fetchmill.copy WHERE @history OR @bytes
		UNION ALL
		SELECT visit_id, false, true FROM fetchmill.loss WHERE @history OR @bytes
		UNION ALL
		SELECT held.* FROM fetchmill.job j, LATERAL (VALUES (good_visit_id, true, false), (visit_id, false, NOT (` + endedJob + `))) held
		WHERE (@history OR @bytes) AND NOT EXISTS (SELECT FROM old_job WHERE id = j.id)`},
	// A URL's last verdict before the cutoff stays, since it tells what the URL said from then on. So do the visits that exports
	// take a value from: each audience's last with fields, and the last that was news to each batch that still has the job.
	{"weighed_visit", `
		SELECT id, version_id, url_key, batch,
		       id = max(id) FILTER (WHERE (version_id IS NOT NULL OR change = 'gone') AND NOT aside AND fetched_at < @cutoff) OVER of_url
		       OR has_fields AND row_number() OVER (
		           PARTITION BY url_key, has_fields, fetchmill.audience(private, batch) ORDER BY fetched_at DESC, id DESC) = 1 AS of_page,
		       is_news AND fetched_at = max(fetched_at) OVER (PARTITION BY url_key, is_news, batch) AS of_job, fetched_at
		FROM fetchmill.visit,
		LATERAL (SELECT fields IS NOT NULL AND version_id IS NOT NULL AND NOT aside, change IN ('new', 'changed')) AS kind (has_fields, is_news)
		WHERE @history WINDOW of_url AS (PARTITION BY url_key)`},
	{"spare_visit", `
		SELECT id, version_id FROM weighed_visit v
		WHERE fetched_at < @cutoff AND of_page IS NOT TRUE AND NOT EXISTS (SELECT FROM held_visit WHERE id = v.id)
		  AND NOT EXISTS (
			SELECT FROM fetchmill.job j JOIN fetchmill.batch b ON b.id = j.batch_id
			WHERE v.of_job AND (b.name, j.key) = (v.batch, v.url_key) AND NOT EXISTS (SELECT FROM old_job WHERE id = j.id))`},
	{"old_version", `
		SELECT version_id AS id FROM spare_visit WHERE version_id IS NOT NULL
		EXCEPT SELECT version_id FROM fetchmill.visit v WHERE @history AND NOT EXISTS (SELECT FROM spare_visit WHERE id = v.id)`},
	// A version that stays keeps its first visit.
	{"old_visit", `
		SELECT id FROM spare_visit
		EXCEPT SELECT visit_id FROM fetchmill.version c WHERE @history AND NOT EXISTS (SELECT FROM old_version WHERE id = c.id)`},
	{"old_body", `
		SELECT sha256 FROM fetchmill.body WHERE @history OR @bytes
		EXCEPT
		SELECT unnest(ARRAY[body_sha256, rendered_sha256, screenshot_sha256])
		FROM fetchmill.visit v LEFT JOIN (SELECT id FROM held_visit WHERE in_use OR of_page AND NOT @page_bytes) spared USING (id)
		WHERE (@history OR @bytes) AND NOT EXISTS (SELECT FROM old_visit WHERE id = v.id)
		  AND (NOT @bytes OR fetched_at >= @cutoff OR spared.id IS NOT NULL)`},
}

const selectPlan = `
	SELECT 'batch', id::bigint, 0::bigint, convert_to(name, 'UTF8') FROM old_batch
	UNION ALL SELECT 'job', id, 0, NULL FROM old_job
	UNION ALL SELECT 'visit', id, 0, NULL FROM old_visit
	UNION ALL SELECT 'version', version_id, count(*), NULL FROM spare_visit WHERE version_id IN (SELECT id FROM old_version) GROUP BY version_id
	UNION ALL SELECT 'body', 0, ` + bodies.Size + `, sha256 FROM old_body JOIN fetchmill.body USING (sha256)`

// Plan finds what may go, and changes nothing.
func (s *Pruner) Plan(ctx context.Context, rules Rules) (*Plan, error) {
	p := &Plan{Prunable: Prunable{Batches: []string{}}, Pruner: s, spared: map[jobs.Hash]bool{}}
	err := bodies.WhileNoneArrives(ctx, s.db, func(tx pgx.Tx) error {
		return tx.QueryRow(ctx, `SELECT now(), coalesce(max(id), 0) FROM fetchmill.visit`).Scan(&p.madeAt, &p.seen)
	})
	if err != nil {
		return nil, err
	}
	if rules.History {
		p.historyBefore = p.madeAt.Add(-rules.OlderThan)
	}
	// Past work_mem, the query needs temporary files after all.
	const begin = `BEGIN READ ONLY; SET LOCAL work_mem = '256MB'; SET LOCAL max_parallel_workers_per_gather = 0; SET LOCAL enable_nestloop = off`
	return p, pgx.BeginTxFunc(ctx, s.db.Reads, pgx.TxOptions{BeginQuery: begin}, func(tx pgx.Tx) error { return p.fill(ctx, tx, rules) })
}

func (p *Plan) fill(ctx context.Context, tx pgx.Tx, rules Rules) error {
	var steps []string
	for _, step := range planSteps {
		steps = append(steps, step.name+` AS MATERIALIZED (`+step.query+`)`)
	}
	rows, _ := tx.Query(ctx, `WITH `+strings.Join(steps, ", ")+selectPlan, pgx.NamedArgs{ // rows carry the error
		"cutoff": p.madeAt.Add(-rules.OlderThan), "named": len(rules.Batches) > 0, "batches": rules.Batches,
		"history": rules.History, "bytes": rules.Bytes || rules.PageBytes, "page_bytes": rules.PageBytes,
	})
	var table string
	var id, size int64
	var name []byte
	_, err := pgx.ForEachRow(rows, []any{&table, &id, &size, &name}, func() error {
		switch table {
		case "batch":
			p.batches, p.Batches = append(p.batches, jobs.BatchID(id)), append(p.Batches, string(name))
		case "job":
			p.jobs = append(p.jobs, jobs.ID(id))
		case "visit":
			p.visits = append(p.visits, corpus.VisitID(id))
		case "version":
			p.versions = append(p.versions, oldVersion{corpus.VersionID(id), size})
		case "body":
			p.bodies, p.BodyBytes = append(p.bodies, jobs.Hash(name)), p.BodyBytes+size
		}
		return nil
	})
	p.Jobs, p.Checks, p.Versions, p.Bodies = int64(len(p.jobs)), int64(len(p.visits)), int64(len(p.versions)), int64(len(p.bodies))
	return err
}

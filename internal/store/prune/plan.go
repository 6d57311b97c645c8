package prune

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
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

// Plan lists what may go in temporary tables, on a connection of its own.
type Plan struct {
	Prunable
	conn *pgx.Conn
	// madeAt is on the database's clock.
	madeAt time.Time
	// seen is the last visit whose bodies are known to be off the list.
	seen corpus.VisitID
}

// A batch is idle if it has no work, and no URLs in JetStream that would make it anew.
// Standing batches, which messages and calls fill at any time, only lose their old jobs.
const (
	idleBatch = `b.source IN ('enqueue', 'mcp') AND (
		SELECT state IN ('finished', 'cancelled') AND queued + running = 0 FROM public.batches WHERE name = b.name)
		AND NOT EXISTS (SELECT FROM fetchmill.upload WHERE batch_id = b.id AND admitted < chunks)`
	endedJob = `j.state NOT IN ('queued', 'running') AND NOT EXISTS (SELECT FROM fetchmill.call WHERE id = j.key)`
)

// planSteps fill the tables in an order in which each needs only those before it.
var planSteps = []struct{ table, query string }{
	{"old_batch", `
		SELECT id, name FROM fetchmill.batch b
		WHERE ` + idleBatch + ` AND CASE WHEN @named THEN id = ANY (@batches)
		      ELSE started_at < @cutoff AND NOT EXISTS (SELECT FROM fetchmill.job WHERE batch_id = b.id AND finished_at >= @cutoff) END`},
	// A job with no batch is what an interrupted prune has left.
	{"old_job", `
		SELECT j.id FROM fetchmill.job j LEFT JOIN fetchmill.batch b ON b.id = j.batch_id
		WHERE b.id IS NULL OR b.id IN (SELECT id FROM old_batch)
		   OR NOT @named AND b.source IN ('nats', 'calls') AND j.finished_at < @cutoff AND ` + endedJob},
	{"held_visit", `
		SELECT visit_id AS id, NOT gone AS of_page, false AS in_use FROM fetchmill.page WHERE @history OR @bytes
		UNION ALL
		SELECT held.* FROM fetchmill.job j, LATERAL (VALUES (good_visit_id, true, false), (visit_id, false, NOT (` + endedJob + `))) held
		WHERE (@history OR @bytes) AND NOT EXISTS (SELECT FROM old_job WHERE id = j.id)`},
	// A URL's last verdict before the cutoff stays, since it tells what the URL said from then on.
	{"spare_visit", `
		SELECT id, version_id FROM (
			SELECT id, version_id, max(id) FILTER (WHERE version_id IS NOT NULL OR change = 'gone') OVER (PARTITION BY url_key) AS last_verdict
			FROM fetchmill.visit WHERE @history AND fetched_at < @cutoff) v
		WHERE id IS DISTINCT FROM last_verdict AND NOT EXISTS (SELECT FROM held_visit WHERE id = v.id)`},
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
		SELECT unnest(ARRAY[body_sha256, rendered_sha256])
		FROM fetchmill.visit v LEFT JOIN (SELECT id FROM held_visit WHERE in_use OR of_page AND NOT @page_bytes) spared USING (id)
		WHERE (@history OR @bytes) AND NOT EXISTS (SELECT FROM old_visit WHERE id = v.id)
		  AND (NOT @bytes OR fetched_at >= @cutoff OR spared.id IS NOT NULL)`},
}

// Plan finds what may go, and changes nothing. The caller closes the plan.
func (s *Pruner) Plan(ctx context.Context, rules Rules) (*Plan, error) {
	conn, err := s.db.Reads.Acquire(ctx)
	if err != nil {
		return nil, err
	}
	p := &Plan{conn: conn.Hijack()}
	if err := p.fill(ctx, rules); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

func (p *Plan) fill(ctx context.Context, rules Rules) error {
	// Workers wait for some of its locks, which a frozen prune must not keep.
	_, err := p.conn.Exec(ctx, `
		SET idle_in_transaction_session_timeout = '10s'; SET default_transaction_isolation = 'read committed'; SET work_mem = '64MB'`)
	if err != nil {
		return err
	}
	err = p.whileNoBodyArrives(ctx, func(tx pgx.Tx) error {
		return tx.QueryRow(ctx, `SELECT now(), coalesce(max(id), 0) FROM fetchmill.visit`).Scan(&p.madeAt, &p.seen)
	})
	if err != nil {
		return err
	}
	args := pgx.NamedArgs{
		"cutoff": p.madeAt.Add(-rules.OlderThan), "named": len(rules.Batches) > 0, "batches": rules.Batches,
		"history": rules.History, "bytes": rules.Bytes || rules.PageBytes, "page_bytes": rules.PageBytes,
	}
	for _, step := range planSteps {
		if _, err := p.conn.Exec(ctx, `CREATE TEMPORARY TABLE `+step.table+` AS `+step.query, args); err != nil {
			return err
		}
		// The number lets each slice be read by index.
		if _, err := p.conn.Exec(ctx, `ALTER TABLE `+step.table+` ADD place bigserial PRIMARY KEY; ANALYZE `+step.table); err != nil {
			return err
		}
	}
	p.Prunable, err = postgres.One[Prunable](ctx, p.conn, `
		SELECT ARRAY(SELECT name FROM old_batch ORDER BY id), (SELECT count(*) FROM old_job), (SELECT count(*) FROM old_visit),
		       (SELECT count(*) FROM old_version), count(*), coalesce(sum(octet_length(data)), 0)
		FROM old_body JOIN fetchmill.body USING (sha256)`)
	return err
}

// Close forgets the plan.
func (p *Plan) Close() { postgres.CloseConn(p.conn) }

-- Schedules and webhooks.

-- +goose Up

ALTER TABLE fetchmill.batch
    ADD every          interval,    -- NULL is no schedule
    ADD run_began_at   timestamptz NOT NULL DEFAULT now(),
    ADD next_run_at    timestamptz,
    -- Set while a new run's jobs are being queued. Once it has passed, any worker takes that over.
    ADD requeue_lease  timestamptz,
    -- Set while the workers watch for the batch's end: its run, done and failed when they began to.
    ADD watched_from   bigint[],
    ADD webhook        text,
    ADD webhook_secret text,
    ADD webhook_error  text;        -- of the latest attempt, if that failed
UPDATE fetchmill.batch SET run_began_at = started_at;
CREATE INDEX batch_with_runs ON fetchmill.batch (id)
WHERE next_run_at IS NOT NULL OR requeue_lease IS NOT NULL OR watched_from IS NOT NULL;

-- The ends of runs that their webhook has not yet accepted.
CREATE TABLE fetchmill.delivery (
    id         uuid        PRIMARY KEY DEFAULT gen_random_uuid(),
    batch_id   integer     NOT NULL REFERENCES fetchmill.batch ON DELETE CASCADE,
    body       text        NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    attempts   integer     NOT NULL DEFAULT 0,    -- fences a late report
    due_at     timestamptz NOT NULL DEFAULT now() -- during an attempt, the end of its lease
);
CREATE INDEX delivery_due ON fetchmill.delivery (due_at);
CREATE INDEX delivery_batch ON fetchmill.delivery (batch_id);

CREATE OR REPLACE VIEW public.batches AS
SELECT b.name,
       CASE WHEN b.state = 'cancelled' THEN 'cancelled'
            WHEN t.open = 0 AND NOT u.receiving AND b.requeue_lease IS NULL THEN 'finished'
            WHEN b.state = 'paused' THEN 'paused'
            WHEN u.receiving THEN 'receiving'
            ELSE 'running' END AS state,
       t.total, t.open - coalesce(r.n, 0) AS queued, coalesce(r.n, 0) AS running, t.done, t.failed, t.cancelled,
       b.run, b.limits, b.inputs, b.created_at,
       CASE WHEN b.state = 'active' THEN b.next_run_at END AS next_run_at
FROM fetchmill.batch b
CROSS JOIN LATERAL (
    SELECT coalesce(sum(n), 0)::bigint AS total,
           coalesce(sum(n) FILTER (WHERE state = 'queued'), 0)::bigint AS open,
           coalesce(sum(n) FILTER (WHERE state = 'done'), 0)::bigint AS done,
           coalesce(sum(n) FILTER (WHERE state = 'failed'), 0)::bigint AS failed,
           coalesce(sum(n) FILTER (WHERE state = 'cancelled'), 0)::bigint AS cancelled
    FROM fetchmill.tally WHERE batch_id = b.id
) t
CROSS JOIN LATERAL (
    SELECT EXISTS (
        SELECT FROM fetchmill.upload WHERE batch_id = b.id AND (chunks IS NULL OR admitted < chunks)) AS receiving
) u
-- OFFSET keeps the planner on the index of running jobs, whatever the size of the batch.
LEFT JOIN (
    SELECT batch_id, count(*) AS n
    FROM (SELECT batch_id FROM fetchmill.job WHERE state = 'running' OFFSET 0) running
    GROUP BY batch_id
) r ON r.batch_id = b.id;

COMMENT ON COLUMN public.batches.next_run_at IS 'When its schedule starts the next run, or as soon after as this one has ended; NULL if it has no schedule, or is paused or cancelled.';

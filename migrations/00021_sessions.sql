-- Batches that fetch as a signed-in visitor.

-- +goose Up

-- Why a worker has paused the batch. Resuming it clears this.
ALTER TABLE fetchmill.batch ADD stopped text;

-- The cookies that were given with a site's start URLs, and those that the site has set since.
CREATE TABLE fetchmill.site_cookies (
    batch_id   integer REFERENCES fetchmill.batch ON DELETE CASCADE,
    site       text COLLATE "C",
    cookies    jsonb   NOT NULL,
    generation integer NOT NULL DEFAULT 1, -- rises when cookies are given or a sign-in brings them, and fences the jobs that ran with the earlier ones
    sign_in         jsonb,       -- the form's URL and steps, with their secrets
    sign_in_at      timestamptz, -- set while the sign-in is due: when a job may next run it
    probation_until timestamptz, -- set after a sign-in, until a page bears it out
    PRIMARY KEY (batch_id, site)
);

-- A few jobs whose pages can show whether an origin's session still holds.
CREATE TABLE fetchmill.session_witness (
    batch_id integer REFERENCES fetchmill.batch ON DELETE CASCADE,
    origin   text COLLATE "C",
    job_ids  bigint[] NOT NULL,
    marked   boolean  NOT NULL, -- they showed the sign of a session; else they could only be read
    PRIMARY KEY (batch_id, origin)
);

CREATE OR REPLACE VIEW public.batches AS
SELECT b.name,
       CASE WHEN b.state = 'cancelled' THEN 'cancelled'
            WHEN b.stopped IS NOT NULL THEN 'paused'
            WHEN t.open = 0 AND NOT u.receiving AND b.requeue_lease IS NULL THEN 'finished'
            WHEN b.state = 'paused' THEN 'paused'
            WHEN u.receiving THEN 'receiving'
            ELSE 'running' END AS state,
       t.total, t.open - coalesce(r.n, 0) AS queued, coalesce(r.n, 0) AS running, t.done, t.failed, t.cancelled,
       b.run, b.limits, b.inputs, b.created_at,
       CASE WHEN b.state = 'active' THEN b.next_run_at END AS next_run_at,
       coalesce(b.stopped, CASE WHEN l.held > 0 THEN 'losses_held' END) AS stopped, l.held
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
CROSS JOIN LATERAL (SELECT count(*) AS held FROM fetchmill.loss WHERE batch_id = b.id AND held) l
-- OFFSET keeps the planner on the index of running jobs, whatever the size of the batch.
LEFT JOIN (
    SELECT batch_id, count(*) AS n
    FROM (SELECT batch_id FROM fetchmill.job WHERE state = 'running' OFFSET 0) running
    GROUP BY batch_id
) r ON r.batch_id = b.id;

COMMENT ON COLUMN public.batches.stopped IS 'Why its run was stopped or held to protect the corpus: signed_out or losses_held; NULL if it was not.';
COMMENT ON COLUMN public.batches.held IS 'The pages that a refresh would have lost at a broken site, and that stay until those losses are accepted.';

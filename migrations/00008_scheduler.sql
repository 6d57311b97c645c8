-- The queues that the scheduler reads. It works budgets out in Go (store/politeness), under the site's lock.
-- The database only keeps the order of each site's lanes, and when a site is next worth a look.

-- +goose Up

DROP FUNCTION fetchmill.claim;
DROP TYPE fetchmill.claimed;
DROP FUNCTION fetchmill.reschedule;
DROP VIEW fetchmill.lane_limits;
COMMENT ON COLUMN fetchmill.site.running IS 'Not kept. A worker of format v1 names it while it drains.';
COMMENT ON FUNCTION fetchmill.strike_limit IS 'Not used. A worker of format v1 calls it while it drains.';

ALTER TABLE fetchmill.job
    ADD worker   uuid,    -- of a running job
    ADD isolated boolean; -- true while it runs as its worker's only batch job, so that a crash is its own

-- A worker's share of a site's concurrency. Its running jobs there take turns in these slots.
CREATE TABLE fetchmill.site_lease (
    site   text COLLATE "C",
    worker uuid,
    slots  integer NOT NULL, -- never more than jobs
    jobs   integer NOT NULL,
    PRIMARY KEY (site, worker)
) WITH (fillfactor = 70);

UPDATE fetchmill.job SET worker = '00000000-0000-0000-0000-000000000000' WHERE state = 'running';
INSERT INTO fetchmill.site_lease
SELECT lane_site, worker, count(*), count(*) FROM fetchmill.job WHERE state = 'running' GROUP BY 1, 2;

-- A site's lanes take turns in the order of ready_at: the later of served_at and the first job's run_at,
-- or NULL unless the batch is active. A lane that has spent its daily budget has the next midnight as served_at.
DROP INDEX fetchmill.lane_ready;
CREATE INDEX lane_turn ON fetchmill.lane (site, class, ready_at);
CREATE INDEX lane_batch ON fetchmill.lane (batch_id, queued);
CREATE INDEX batch_started ON fetchmill.batch (started_at);

-- The health of a site as a batch with a proxy sees it, which holds back no other batch.
ALTER TABLE fetchmill.lane
    ADD strikes    integer NOT NULL DEFAULT 0,
    ADD doubted_at timestamptz;

-- No job of this class can start on the site before due_at. With no row, none can until some job ends or arrives.
CREATE TABLE fetchmill.site_due (
    site   text COLLATE "C",
    class  fetchmill.class,
    due_at timestamptz,
    PRIMARY KEY (site, class)
);
CREATE INDEX site_due_next ON fetchmill.site_due (class, due_at);

-- The callers of these functions hold the locks of the sites.

-- Makes each site due when its first lane is ready, but not before the bound. Infinity says that it is full.
-- +goose StatementBegin
CREATE FUNCTION fetchmill.set_due(bounds fetchmill.site_due[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    WITH changed AS MATERIALIZED (
        SELECT bound.site, bound.class, next.due_at
        FROM unnest(bounds) bound
        LEFT JOIN LATERAL (
            SELECT greatest(ready_at, bound.due_at) AS due_at FROM fetchmill.lane
            WHERE (site, class) = (bound.site, bound.class) AND ready_at IS NOT NULL AND bound.due_at < 'infinity'
            ORDER BY ready_at LIMIT 1
        ) next ON true
        WHERE next.due_at IS DISTINCT FROM (SELECT due_at FROM fetchmill.site_due WHERE (site, class) = (bound.site, bound.class))
    ), idle AS (
        DELETE FROM fetchmill.site_due d USING changed c WHERE (d.site, d.class) = (c.site, c.class) AND c.due_at IS NULL
    )
    INSERT INTO fetchmill.site_due SELECT * FROM changed WHERE due_at IS NOT NULL
    ON CONFLICT (site, class) DO UPDATE SET due_at = excluded.due_at;
END $$;
-- +goose StatementEnd

-- Has a worker look at these sites again. That may be too early, which the look then corrects.
-- +goose StatementBegin
CREATE FUNCTION fetchmill.wake_sites(sites text[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM fetchmill.set_due(ARRAY(
        WITH named AS MATERIALIZED (
            -- Most sites have work of one class, so the range of those in use spares most lookups.
            SELECT name, blocked_until, next_at, ARRAY(SELECT class FROM fetchmill.site_due WHERE site = name) AS due,
                   (SELECT min(class) FROM fetchmill.lane WHERE site = name) AS lowest,
                   (SELECT max(class) FROM fetchmill.lane WHERE site = name) AS highest
            FROM fetchmill.site WHERE name = ANY (sites)
        )
        SELECT (name, class, greatest(blocked_until, CASE WHEN class <> 'call' THEN next_at END))::fetchmill.site_due
        FROM named, unnest(enum_range(NULL::fetchmill.class)) AS class
        WHERE class BETWEEN lowest AND highest OR class = ANY (due)));
END $$;
-- +goose StatementEnd

CREATE TYPE fetchmill.lane_change AS (site text COLLATE "C", batch_id integer, class fetchmill.class, added integer);

-- Creates, counts, orders and drops lanes. Each may be named once.
-- +goose StatementBegin
CREATE FUNCTION fetchmill.update_lanes(changes fetchmill.lane_change[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    WITH changed AS MATERIALIZED (
        SELECT c.*,
               (SELECT state = 'active' FROM fetchmill.batch WHERE id = c.batch_id) AS active,
               coalesce((SELECT served_at FROM fetchmill.lane WHERE (site, batch_id, class) = (c.site, c.batch_id, c.class)),
                        clock_timestamp()) AS served_at,
               (SELECT run_at FROM fetchmill.job
                WHERE (lane_site, batch_id, class) = (c.site, c.batch_id, c.class) AND state = 'queued'
                ORDER BY run_at, id LIMIT 1) AS run_at
        FROM unnest(changes) c
    ), emptied AS (
        DELETE FROM fetchmill.lane l USING changed c
        WHERE (l.site, l.batch_id, l.class) = (c.site, c.batch_id, c.class) AND c.run_at IS NULL
    )
    INSERT INTO fetchmill.lane AS l (site, batch_id, class, queued, served_at, ready_at)
    SELECT site, batch_id, class, added, served_at, CASE WHEN active THEN greatest(served_at, run_at) END
    FROM changed WHERE run_at IS NOT NULL
    ON CONFLICT (site, batch_id, class) DO UPDATE SET queued = l.queued + excluded.queued, ready_at = excluded.ready_at
    WHERE excluded.queued <> 0 OR excluded.ready_at IS DISTINCT FROM l.ready_at;
END $$;
-- +goose StatementEnd

-- Follows a change of state or pace, for one batch's lanes on these sites or, with zero, for all of them.
-- +goose StatementBegin
CREATE FUNCTION fetchmill.reschedule(sites text[], batch integer) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    lanes fetchmill.lane_change[] := ARRAY(
        SELECT (site, batch_id, class, 0)::fetchmill.lane_change
        FROM (SELECT DISTINCT unnest(sites)) AS named (name),
        LATERAL (
            SELECT * FROM fetchmill.lane
            WHERE site = name AND batch_id BETWEEN batch AND coalesce(nullif(batch, 0), 2147483647) ORDER BY batch_id
        ) l);
BEGIN
    UPDATE fetchmill.lane l SET served_at = clock_timestamp()
    FROM unnest(lanes) c WHERE (l.site, l.batch_id, l.class) = (c.site, c.batch_id, c.class) AND l.served_at > clock_timestamp();
    PERFORM fetchmill.update_lanes(lanes);
    PERFORM fetchmill.wake_sites(sites);
END $$;
-- +goose StatementEnd

SELECT fetchmill.reschedule(ARRAY(SELECT site FROM fetchmill.lane), 0);

-- Keeps all that follows from the jobs: lanes, site leases, due times, tallies and result events.
-- +goose StatementBegin
CREATE OR REPLACE FUNCTION fetchmill.follow_jobs() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    moves fetchmill.move[];
    lanes fetchmill.lane_change[];
    sites text[];
BEGIN
    IF TG_OP = 'UPDATE' THEN
        moves := ARRAY(
            SELECT (lane_site, batch_id, class, kind, state, error, tier, change, -count(*), partial_reason)::fetchmill.move
            FROM old_jobs GROUP BY lane_site, batch_id, class, kind, state, error, tier, change, partial_reason);
    ELSIF current_setting('fetchmill.sites_locked', true) IS DISTINCT FROM 'on' THEN
        -- Only after the insert, so that claims go on while a long list is being written.
        INSERT INTO fetchmill.site (name)
        SELECT DISTINCT lane_site FROM new_jobs WHERE state = 'queued' ORDER BY 1
        ON CONFLICT (name) DO UPDATE SET strikes = 0 WHERE false;
    END IF;
    moves := moves || ARRAY(
        SELECT (lane_site, batch_id, class, kind, state, error, tier, change, count(*), partial_reason)::fetchmill.move
        FROM new_jobs GROUP BY lane_site, batch_id, class, kind, state, error, tier, change, partial_reason);

    -- A renewed lease moves nothing, and comes with no lock.
    sites := ARRAY(
        SELECT DISTINCT site FROM unnest(moves)
        GROUP BY site, state HAVING state = 'queued' OR state = 'running' AND sum(n) <> 0);
    IF sites = '{}' AND TG_OP = 'UPDATE' THEN
        RETURN NULL;
    END IF;

    WITH events AS (
        INSERT INTO fetchmill.outbox (state, event)
        SELECT j.state, json_build_object(
            'id', j.id, 'batch', (SELECT name FROM fetchmill.batch WHERE id = j.batch_id), 'run', j.run,
            'url', j.url, 'state', j.state, 'status', v.status,
            'sha256', CASE WHEN v.body_complete THEN encode(v.body_sha256, 'hex') END,
            'markdown_sha256', encode(v.markdown_sha256, 'hex'), 'change', j.change, 'error', j.error)
        FROM new_jobs j
        LEFT JOIN LATERAL (SELECT * FROM fetchmill.visit WHERE id = j.visit_id LIMIT 1) v ON true
        WHERE j.state IN ('done', 'failed')
    )
    INSERT INTO fetchmill.tally AS t
    SELECT batch_id, statement_timestamp(), kind, replace(state, 'running', 'queued'),
           coalesce(error, ''), coalesce(tier, ''), coalesce(change, ''), sum(n), coalesce(partial_reason, '')
    FROM unnest(moves) GROUP BY 1, 3, 4, 5, 6, 7, 9 HAVING sum(n) <> 0
    ON CONFLICT ON CONSTRAINT tally_pkey DO UPDATE SET n = t.n + excluded.n;

    lanes := ARRAY(
        SELECT (site, batch_id, class, sum(n))::fetchmill.lane_change
        FROM unnest(moves) WHERE state = 'queued' GROUP BY site, batch_id, class);
    IF lanes <> '{}' THEN
        PERFORM fetchmill.update_lanes(lanes);
    END IF;

    -- Only a claim makes jobs run, and it writes the site leases and due times itself.
    IF EXISTS (SELECT FROM unnest(moves) WHERE state = 'running' AND n > 0) THEN
        RETURN NULL;
    END IF;
    IF TG_OP = 'UPDATE' THEN
        WITH ended AS (
            SELECT lane_site AS site, worker, count(*) AS n FROM old_jobs WHERE state = 'running' GROUP BY 1, 2
        ), emptied AS (
            DELETE FROM fetchmill.site_lease l USING ended e WHERE (l.site, l.worker) = (e.site, e.worker) AND l.jobs <= e.n
        )
        UPDATE fetchmill.site_lease l SET jobs = l.jobs - e.n, slots = least(l.slots, l.jobs - e.n)
        FROM ended e WHERE (l.site, l.worker) = (e.site, e.worker) AND l.jobs > e.n;
    END IF;
    PERFORM fetchmill.wake_sites(sites);
    RETURN NULL;
END $$;
-- +goose StatementEnd

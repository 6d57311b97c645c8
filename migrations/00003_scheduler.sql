-- Which job runs next. lane.ready_at caches the answer for each lane, and is
-- worked out again, under the site's lock, whenever a job or a rule changes.

-- +goose Up

CREATE FUNCTION fetchmill.today() RETURNS date
LANGUAGE sql STABLE RETURN (now() AT TIME ZONE 'UTC')::date;

-- A site is slowed from this many strikes on.
CREATE FUNCTION fetchmill.strike_limit() RETURNS integer
LANGUAGE sql IMMUTABLE RETURN 8;

-- Every limit on a lane. Calls were charged when they were admitted, so only
-- what no burst may pass is left for them.
CREATE VIEW fetchmill.lane_limits AS
SELECT l.site, l.batch_id, l.class, l.queued, l.served_at, l.ready_at,
       b.state = 'active' AS active, b.source = 'mcp' AS by_mcp,
       s.running, s.strikes, s.doubted_at, s.blocked_until,
       pace.gap, pace.crawl_delay, pace.daily,
       b.obeys_delay AND NOT s.rule_waive_delay AS obeys_delay,
       CASE WHEN pace.crawl_delay > '0' OR pace.charged AND s.strikes >= fetchmill.strike_limit() THEN 1
            ELSE coalesce(s.rule_concurrency, b.concurrency) END AS concurrency,
       CASE WHEN pace.daily > 0
            THEN pace.daily - CASE WHEN s.day <> fetchmill.today() THEN 0 WHEN b.source = 'mcp' THEN s.day_calls ELSE s.day_fetches END
       END AS left_today,
       CASE WHEN pace.charged THEN s.next_at END AS paced_until,
       CASE WHEN pace.crawl_delay > '0' THEN s.answered_at + pace.crawl_delay END AS delayed_until
FROM fetchmill.lane l
JOIN fetchmill.site s ON s.name = l.site
JOIN fetchmill.batch b ON b.id = l.batch_id,
LATERAL (
    SELECT l.class <> 'call' AS charged,
           CASE WHEN l.class <> 'call' THEN coalesce(s.rule_gap, b.gap) ELSE '0' END AS gap,
           CASE WHEN l.class <> 'call' THEN coalesce(s.rule_daily, b.daily) ELSE 0 END AS daily,
           CASE WHEN b.obeys_delay AND NOT s.rule_waive_delay THEN s.crawl_delay ELSE '0' END AS crawl_delay
) pace;

-- The caller holds the locks of these sites.
-- +goose StatementBegin
CREATE FUNCTION fetchmill.reschedule(sites text[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    WITH due AS (
        SELECT l.*, greatest(
                   head.run_at, l.paced_until, l.blocked_until, l.delayed_until,
                   CASE WHEN l.left_today <= 0 THEN (fetchmill.today() + 1)::timestamp AT TIME ZONE 'UTC' END) AS at,
               l.active AND head.run_at <= now() AND coalesce(l.left_today, 1) > 0 AS in_line
        FROM fetchmill.lane_limits l,
        LATERAL (
            SELECT run_at FROM fetchmill.job j
            WHERE (j.lane_site, j.batch_id, j.class) = (l.site, l.batch_id, l.class) AND j.state = 'queued'
            ORDER BY run_at, id LIMIT 1
        ) head
        WHERE l.site = ANY (sites)
    ), ready AS (
        -- A lane also keeps to the concurrency of those ahead of it in line, or they would never find room.
        SELECT site, batch_id, class, ready_at AS was,
               CASE WHEN active AND running < least(concurrency, min(concurrency) FILTER (WHERE in_line) OVER line)
                    THEN at END AS at
        FROM due
        WINDOW line AS (PARTITION BY site ORDER BY class <> 'call', served_at)
    )
    UPDATE fetchmill.lane l SET ready_at = ready.at
    FROM ready
    WHERE (l.site, l.batch_id, l.class) = (ready.site, ready.batch_id, ready.class)
      AND ready.at IS DISTINCT FROM ready.was;
END $$;
-- +goose StatementEnd

-- A job entering (n = 1) or leaving (n = -1) a state.
CREATE TYPE fetchmill.move AS (
    site text COLLATE "C", batch_id integer, class fetchmill.class,
    kind text, state text, error text, tier text, change text, n integer
);

-- Keeps all that follows from the jobs: lanes, running counts, tallies and result events.
-- +goose StatementBegin
CREATE FUNCTION fetchmill.follow_jobs() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    moves fetchmill.move[];
    sites text[];
BEGIN
    IF TG_OP = 'UPDATE' THEN
        moves := ARRAY(
            SELECT (lane_site, batch_id, class, kind, state, error, tier, change, -count(*))::fetchmill.move
            FROM old_jobs GROUP BY lane_site, batch_id, class, kind, state, error, tier, change);
    ELSE
        -- Only now, so that claims go on while a long list is being inserted.
        INSERT INTO fetchmill.site (name)
        SELECT site FROM new_jobs UNION SELECT lane_site FROM new_jobs ORDER BY 1
        ON CONFLICT (name) DO UPDATE SET running = 0 WHERE false;
    END IF;
    moves := moves || ARRAY(
        SELECT (lane_site, batch_id, class, kind, state, error, tier, change, count(*))::fetchmill.move
        FROM new_jobs GROUP BY lane_site, batch_id, class, kind, state, error, tier, change);

    -- A renewed lease moves nothing, and comes with no lock.
    sites := ARRAY(
        SELECT DISTINCT site FROM unnest(moves)
        GROUP BY site, state HAVING state = 'queued' OR state = 'running' AND sum(n) <> 0);
    IF sites = '{}' AND TG_OP = 'UPDATE' THEN
        RETURN NULL;
    END IF;

    WITH lanes AS (
        INSERT INTO fetchmill.lane AS l (site, batch_id, class, queued)
        SELECT site, batch_id, class, sum(n) FROM unnest(moves) WHERE state = 'queued'
        GROUP BY site, batch_id, class HAVING sum(n) <> 0
        ON CONFLICT (site, batch_id, class) DO UPDATE SET queued = l.queued + excluded.queued
    ), running AS (
        UPDATE fetchmill.site s SET running = s.running + moved.n
        FROM (SELECT site, sum(n) AS n FROM unnest(moves) WHERE state = 'running' GROUP BY site) moved
        WHERE s.name = moved.site AND moved.n <> 0
    ), events AS (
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
           coalesce(error, ''), coalesce(tier, ''), coalesce(change, ''), sum(n)
    FROM unnest(moves) GROUP BY 1, 3, 4, 5, 6, 7 HAVING sum(n) <> 0
    ON CONFLICT ON CONSTRAINT tally_pkey DO UPDATE SET n = t.n + excluded.n;

    DELETE FROM fetchmill.lane
    WHERE site = ANY (ARRAY(SELECT site FROM unnest(moves) WHERE state = 'queued' AND n < 0)) AND queued = 0;
    PERFORM fetchmill.reschedule(sites);
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE TRIGGER follow_inserts AFTER INSERT ON fetchmill.job
REFERENCING NEW TABLE AS new_jobs
FOR EACH STATEMENT EXECUTE FUNCTION fetchmill.follow_jobs();

CREATE TRIGGER follow_updates AFTER UPDATE ON fetchmill.job
REFERENCING OLD TABLE AS old_jobs NEW TABLE AS new_jobs
FOR EACH STATEMENT EXECUTE FUNCTION fetchmill.follow_jobs();

-- A claimed job, and the moment at which it may ask its site.
CREATE TYPE fetchmill.claimed AS (
    job fetchmill.job, start_at timestamptz, gap interval,
    crawl_delay interval, obeys_delay boolean, strikes integer, doubted_at timestamptz, by_mcp boolean
);

-- Takes up to slots jobs of a class, site first, and charges their sites.
-- Slots are granted up to lookahead early and at least lead early, so that the
-- commit and the way back to the worker do not delay the request.
-- +goose StatementBegin
CREATE FUNCTION fetchmill.claim(
    wanted fetchmill.class, slots integer, lease interval, lookahead interval, lead interval
) RETURNS SETOF fetchmill.claimed LANGUAGE plpgsql AS $$
DECLARE
    asked_at timestamptz := clock_timestamp();
    sites    text[];
BEGIN
    sites := ARRAY(
        SELECT DISTINCT name FROM (
            SELECT s.name
            FROM fetchmill.lane l JOIN fetchmill.site s ON s.name = l.site
            WHERE l.class = wanted AND l.ready_at <= asked_at + lookahead
            ORDER BY l.ready_at LIMIT slots
            FOR NO KEY UPDATE OF s SKIP LOCKED
        ) locked);
    IF sites = '{}' THEN
        RETURN;
    END IF;

    -- A new statement has a new snapshot, taken after the locks.
    asked_at := clock_timestamp();
    RETURN QUERY
    WITH turn AS (
        SELECT DISTINCT ON (site) *,
               greatest(ready_at, asked_at + CASE WHEN gap > '0' THEN lead ELSE '0' END) AS first_at,
               greatest(0, least(
                   slots / cardinality(sites), concurrency - running, left_today,
                   CASE WHEN gap > '0' THEN 1 + floor(extract(epoch FROM lookahead) / extract(epoch FROM gap)) END
               ))::integer AS room
        FROM fetchmill.lane_limits
        WHERE site = ANY (sites) AND (class = wanted AND ready_at <= asked_at + lookahead AND active) IS TRUE
        ORDER BY site, served_at
    ), picked AS (
        SELECT t.*, ARRAY(
            SELECT id FROM fetchmill.job j
            WHERE (j.lane_site, j.batch_id, j.class) = (t.site, t.batch_id, t.class)
              AND j.state = 'queued' AND j.run_at <= t.first_at
            ORDER BY run_at, id LIMIT t.room) AS ids
        FROM turn t
    ), served AS (
        UPDATE fetchmill.lane l SET served_at = asked_at
        FROM picked p WHERE (l.site, l.batch_id, l.class) = (p.site, p.batch_id, p.class)
    ), charged AS (
        UPDATE fetchmill.site s
        SET next_at     = p.first_at + cardinality(p.ids) * p.gap,
            day_fetches = CASE WHEN s.day = fetchmill.today() THEN s.day_fetches ELSE 0 END + cardinality(p.ids) * (NOT p.by_mcp)::integer,
            day_calls   = CASE WHEN s.day = fetchmill.today() THEN s.day_calls ELSE 0 END + cardinality(p.ids) * p.by_mcp::integer,
            day         = fetchmill.today()
        FROM picked p WHERE s.name = p.site AND wanted <> 'call'
    )
    UPDATE fetchmill.job j
    SET state = 'running', claims = j.claims + 1, lease_until = p.first_at + lease
    FROM picked p, unnest(p.ids) WITH ORDINALITY AS slot (id, number)
    WHERE j.id = slot.id
    RETURNING j, p.first_at + (slot.number - 1) * p.gap, p.gap, p.crawl_delay, p.obeys_delay, p.strikes, p.doubted_at, p.by_mcp;

    IF NOT FOUND THEN
        PERFORM fetchmill.reschedule(sites);
    END IF;
END $$;
-- +goose StatementEnd

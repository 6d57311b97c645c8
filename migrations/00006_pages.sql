-- What a page is known to lack, and where its fragments point.
-- Each new column of a big table is nullable with no default, so no table is rewritten.

-- +goose Up

ALTER TABLE fetchmill.version
    -- An array of {offset, fragment}, in the order of the offsets, which count the Markdown's bytes.
    ADD anchors        jsonb,
    ADD partial_reason text,
    ADD kept_share     real;

-- Why the browser left the page early. It is needed to read the stored rendering again.
ALTER TABLE fetchmill.visit ADD partial_reason text;

-- A batch counts its partial pages as it does its errors.
ALTER TABLE fetchmill.job ADD partial_reason text;
ALTER TYPE fetchmill.move ADD ATTRIBUTE partial_reason text;
ALTER TABLE fetchmill.tally
    ADD partial_reason text NOT NULL DEFAULT '',
    DROP CONSTRAINT tally_pkey,
    ADD CONSTRAINT tally_pkey PRIMARY KEY (batch_id, at, kind, state, error, tier, change, partial_reason);

-- +goose StatementBegin
CREATE OR REPLACE FUNCTION fetchmill.follow_jobs() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    moves fetchmill.move[];
    sites text[];
BEGIN
    IF TG_OP = 'UPDATE' THEN
        moves := ARRAY(
            SELECT (lane_site, batch_id, class, kind, state, error, tier, change, -count(*), partial_reason)::fetchmill.move
            FROM old_jobs GROUP BY lane_site, batch_id, class, kind, state, error, tier, change, partial_reason);
    ELSE
        -- Only now, so that claims go on while a long list is being inserted.
        INSERT INTO fetchmill.site (name)
        SELECT site FROM new_jobs UNION SELECT lane_site FROM new_jobs ORDER BY 1
        ON CONFLICT (name) DO UPDATE SET running = 0 WHERE false;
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
           coalesce(error, ''), coalesce(tier, ''), coalesce(change, ''), sum(n), coalesce(partial_reason, '')
    FROM unnest(moves) GROUP BY 1, 3, 4, 5, 6, 7, 9 HAVING sum(n) <> 0
    ON CONFLICT ON CONSTRAINT tally_pkey DO UPDATE SET n = t.n + excluded.n;

    DELETE FROM fetchmill.lane
    WHERE site = ANY (ARRAY(SELECT site FROM unnest(moves) WHERE state = 'queued' AND n < 0)) AND queued = 0;
    PERFORM fetchmill.reschedule(sites);
    RETURN NULL;
END $$;
-- +goose StatementEnd

-- A version of format v1 has no reason of its own, so its visit gives one.
CREATE OR REPLACE VIEW public.pages AS
SELECT c.url, coalesce(v.rendered_url, v.final_url) AS final_url, c.site, v.status::integer, v.tier, c.content_type,
       c.title, c.author, c.published_at, c.lang, c.markdown,
       CASE WHEN v.body_complete THEN encode(v.body_sha256, 'hex') END AS sha256,
       encode(c.markdown_sha256, 'hex') AS markdown_sha256,
       v.bytes, v.body_complete, c.partial_reason IS NOT NULL OR NOT v.body_complete OR v.partial AS partial,
       v.headers, v.redirects, v.signals, p.fetched_at, p.changed_at,
       coalesce(c.partial_reason, CASE WHEN NOT v.body_complete THEN 'cut' WHEN v.partial THEN 'still_changing' END) AS partial_reason,
       c.kept_share
FROM fetchmill.page p
JOIN fetchmill.version c ON (c.url_key, c.id) = (p.url_key, p.version_id)
JOIN fetchmill.visit v ON v.id = p.visit_id
WHERE NOT p.gone;

CREATE OR REPLACE VIEW public.versions AS
SELECT c.url, coalesce(v.rendered_url, v.final_url) AS final_url, c.site, v.status::integer, v.tier, c.content_type,
       c.title, c.author, c.published_at, c.lang, c.markdown,
       CASE WHEN v.body_complete THEN encode(v.body_sha256, 'hex') END AS sha256,
       encode(c.markdown_sha256, 'hex') AS markdown_sha256,
       v.bytes, v.body_complete, c.partial_reason IS NOT NULL OR NOT v.body_complete OR v.partial AS partial,
       v.headers, v.redirects, v.signals, v.fetched_at, v.fetched_at AS changed_at,
       coalesce(c.partial_reason, CASE WHEN NOT v.body_complete THEN 'cut' WHEN v.partial THEN 'still_changing' END) AS partial_reason,
       c.kept_share
FROM fetchmill.version c
JOIN fetchmill.visit v ON v.id = c.visit_id;

COMMENT ON COLUMN public.pages.partial IS 'True if the page is known to have more than was stored.';
COMMENT ON COLUMN public.pages.partial_reason IS 'Why it is partial, such as still_changing, more_on_scroll, needs_browser, cut or pages_without_text.';
COMMENT ON COLUMN public.pages.kept_share IS 'The share, from 0 to 1, of an HTML page''s visible words that its Markdown has.';
COMMENT ON COLUMN public.versions.partial IS 'True if the page is known to have more than was stored.';
COMMENT ON COLUMN public.versions.partial_reason IS 'Why it is partial, such as still_changing, more_on_scroll, needs_browser, cut or pages_without_text.';
COMMENT ON COLUMN public.versions.kept_share IS 'The share, from 0 to 1, of an HTML page''s visible words that its Markdown has.';

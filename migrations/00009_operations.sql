-- What a corpus needs on servers that it shares with others.

-- +goose Up

-- One row, whose id marks the NATS streams that feed this database.
CREATE TABLE fetchmill.corpus (id uuid PRIMARY KEY);
INSERT INTO fetchmill.corpus VALUES (gen_random_uuid());

-- Why Postgres has lately refused the worker's writes.
ALTER TABLE fetchmill.worker ADD fault text;

-- Postgres lets a view of one plain table be written through, but not a view of a subquery.
CREATE OR REPLACE VIEW public.fetches AS
SELECT batch, url, coalesce(rendered_url, final_url) AS final_url, fetched_at, status::integer, error, change,
       CASE WHEN body_complete THEN encode(body_sha256, 'hex') END AS sha256,
       encode(markdown_sha256, 'hex') AS markdown_sha256,
       headers, redirects, reused
FROM (SELECT batch, url, rendered_url, final_url, fetched_at, status, error, change,
             body_complete, body_sha256, markdown_sha256, headers, redirects, reused
      FROM fetchmill.visit) visit;

-- The headers that were given with each origin's start URLs. No other origin gets them.
CREATE TABLE fetchmill.origin_header (
    batch_id integer REFERENCES fetchmill.batch ON DELETE CASCADE,
    origin   text COLLATE "C",
    headers  jsonb NOT NULL,
    PRIMARY KEY (batch_id, origin)
);

INSERT INTO fetchmill.origin_header
SELECT b.id, started.origin, b.options -> 'header'
FROM fetchmill.batch b, LATERAL (
    SELECT DISTINCT substring(url FROM '^[a-z]+://[^/]+') AS origin
    FROM fetchmill.job WHERE batch_id = b.id AND start_url IS NULL AND url ~ '^https?://[^/]'
) started
WHERE b.source = 'enqueue' AND jsonb_typeof(b.options -> 'header' -> 0) = 'string';

UPDATE fetchmill.batch SET options = options || '{"header": null}' WHERE source = 'enqueue' AND jsonb_typeof(options -> 'header' -> 0) = 'string';

-- What is known of robots.txt is a cache, and so starts anew. Jobs share a copy only if they would have got the same one.
DROP TABLE fetchmill.origin;

CREATE TABLE fetchmill.robots (
    origin      text COLLATE "C",
    route       bigint, -- a hash of the proxy, guard, agent and headers with which it is fetched
    site        text COLLATE "C" NOT NULL,
    state       text        NOT NULL CHECK (state IN ('fetching', 'known')),
    until       timestamptz NOT NULL,
    fetched_at  timestamptz NOT NULL DEFAULT '-infinity',
    crawl_delay interval    NOT NULL DEFAULT '0',
    body        bytea,
    PRIMARY KEY (origin, route)
);
CREATE INDEX robots_expiry ON fetchmill.robots (until);
CREATE INDEX robots_delayed ON fetchmill.robots (site) WHERE crawl_delay > '0';

-- Each batch spends its own retries on a robots.txt that cannot be reached.
CREATE TABLE fetchmill.robots_failure (
    origin   text COLLATE "C",
    batch_id integer,
    site     text COLLATE "C" NOT NULL,
    state    text        NOT NULL CHECK (state IN ('failing', 'down')),
    until    timestamptz NOT NULL,
    failures integer     NOT NULL,
    detail   jsonb       NOT NULL,
    PRIMARY KEY (origin, batch_id)
);
CREATE INDEX robots_failure_expiry ON fetchmill.robots_failure (until);
CREATE INDEX robots_failure_by_batch ON fetchmill.robots_failure (batch_id, site);

-- Lets a role read the views, and run the verbs sql, get, search and export. It can change nothing, and sees no secret.
-- +goose StatementBegin
CREATE PROCEDURE fetchmill.grant_reading(reader regrole) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('
        GRANT USAGE ON SCHEMA public, fetchmill TO %1$s;
        GRANT SELECT ON public.pages, public.versions, public.fetches, public.jobs, public.batches, public.links, fetchmill.blocks TO %1$s;
        GRANT SELECT ON fetchmill.schema_version, fetchmill.page, fetchmill.version, fetchmill.visit, fetchmill.body, fetchmill.job, fetchmill.tombstone,
            fetchmill.object_store, fetchmill.corpus TO %1$s;
        GRANT SELECT (id, name, source, state) ON fetchmill.batch TO %1$s', reader);
END $$;
-- +goose StatementEnd

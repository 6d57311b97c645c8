-- What a page declares for machines, a batch's fields, and the indexes by which reading costs what its answer does.
-- No table is rewritten: each new column is nullable, or has a default that Postgres keeps once for all old rows.

-- +goose Up

ALTER TABLE fetchmill.version
    ADD description   text,
    ADD canonical_url text,
    ADD data          jsonb,
    ADD dropped       text    NOT NULL DEFAULT '', -- the selector of what was left out
    -- How often a new reading of its bytes has given it other Markdown.
    ADD rewrites      integer NOT NULL DEFAULT 0;
ALTER TABLE fetchmill.version
    ALTER description SET STATISTICS 0, ALTER canonical_url SET STATISTICS 0, ALTER data SET STATISTICS 0;

-- The values of the batch's --field, and a hash of what was asked. Only reextract rewrites them.
ALTER TABLE fetchmill.visit ADD fields jsonb, ADD fields_digest bigint;
ALTER TABLE fetchmill.visit ADD fields_read_at timestamptz; -- later than fetched_at if the response was reused
ALTER TABLE fetchmill.visit ALTER fields SET STATISTICS 0;
ALTER TABLE fetchmill.visit ADD locale text; -- the language that it asked for

-- Nothing that an export follows has changed at this URL since, in the corpus or in any batch.
ALTER TABLE fetchmill.page ADD touched_at timestamptz NOT NULL DEFAULT now();

-- The number by which MCP callers know a version's text. It is the id until the text is rewritten, and stays below 2^53.
CREATE FUNCTION fetchmill.edition(id bigint, rewrites integer) RETURNS bigint LANGUAGE sql IMMUTABLE
RETURN id + ((rewrites % 4096)::bigint << 40);

-- A URL's host, reversed and with a dot at its end, so that a host and its subdomains are one range of an index.
CREATE FUNCTION fetchmill.host_key(url text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN reverse('.' || rtrim(CASE WHEN starts_with(split_part(url, '/', 3), '[') THEN split_part(split_part(url, '/', 3), ']', 1) || ']'
                                 ELSE split_part(split_part(url, '/', 3), ':', 1) END, '.'));

-- +goose StatementBegin
DO $$
BEGIN
    ALTER TABLE fetchmill.version ALTER data SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN
    NULL;
END $$;
-- +goose StatementEnd

-- The indexes that a worker has yet to build, without blocking writes. Queries are right without them, but slow.
CREATE TABLE fetchmill.pending_index (
    name       text PRIMARY KEY,
    definition text NOT NULL -- what follows ON
);

-- Builds an index at once on a small table, and leaves it to a worker on a large one.
-- +goose StatementBegin
CREATE PROCEDURE fetchmill.add_index(name text, on_table regclass, keys text) LANGUAGE plpgsql AS $$
BEGIN
    IF pg_relation_size(on_table) < 64 << 20 THEN
        EXECUTE format('CREATE INDEX %I ON %s %s', name, on_table, keys);
    ELSE
        INSERT INTO fetchmill.pending_index VALUES (name, format('fetchmill.%I %s', (SELECT relname FROM pg_class WHERE oid = on_table), keys));
    END IF;
END $$;
-- +goose StatementEnd

CALL fetchmill.add_index('page_touched', 'fetchmill.page', '(touched_at)');
CALL fetchmill.add_index('visit_host', 'fetchmill.visit', '((fetchmill.host_key(url) COLLATE "C"))');
CALL fetchmill.add_index('visit_final_url', 'fetchmill.visit', '
    ((fetchmill.host_key(coalesce(rendered_url, final_url)) COLLATE "C"), (hashtextextended(coalesce(rendered_url, final_url), 0)))
    WHERE coalesce(rendered_url, final_url) <> url');

CREATE OR REPLACE VIEW public.pages AS
SELECT c.url, coalesce(v.rendered_url, v.final_url) AS final_url, c.site, v.status::integer, v.tier, c.content_type,
       c.title, c.author, c.published_at, c.lang, c.markdown,
       CASE WHEN v.body_complete THEN encode(v.body_sha256, 'hex') END AS sha256,
       encode(c.markdown_sha256, 'hex') AS markdown_sha256,
       v.bytes, v.body_complete, c.partial_reason IS NOT NULL OR NOT v.body_complete OR v.partial AS partial,
       v.headers, v.redirects, v.signals, p.fetched_at, p.changed_at,
       coalesce(c.partial_reason, CASE WHEN NOT v.body_complete THEN 'cut' WHEN v.partial THEN 'still_changing' END) AS partial_reason,
       c.kept_share, c.description, c.canonical_url, c.data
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
       c.kept_share, c.description, c.canonical_url, c.data
FROM fetchmill.version c
JOIN fetchmill.visit v ON v.id = c.visit_id;

CREATE OR REPLACE VIEW public.jobs AS
SELECT j.id, b.name AS batch, j.url, coalesce(j.input, j.url) AS input, nullif(j.site, '') COLLATE "default" AS site,
       j.state, v.status::integer,
       CASE WHEN v.status = 304 THEN CASE WHEN good.body_complete THEN encode(good.body_sha256, 'hex') END
            WHEN v.body_complete THEN encode(v.body_sha256, 'hex') END AS sha256,
       j.error, j.detail, j.attempts::integer, j.change, j.depth, j.meta, j.created_at, j.finished_at,
       j.kind, j.tier, j.run, good.fields
FROM fetchmill.job j
JOIN fetchmill.batch b ON b.id = j.batch_id
LEFT JOIN fetchmill.visit v ON v.id = j.visit_id
LEFT JOIN fetchmill.visit good ON good.id = j.good_visit_id;

COMMENT ON COLUMN public.pages.description IS 'The description in the page''s meta tags.';
COMMENT ON COLUMN public.pages.canonical_url IS 'The URL that the page, or its Link header, names as canonical.';
COMMENT ON COLUMN public.pages.data IS 'What an HTML page declared for machines at its latest fetch: {"json_ld": [objects], "open_graph": {property: text}}.';
COMMENT ON COLUMN public.versions.description IS 'The description in the page''s meta tags.';
COMMENT ON COLUMN public.versions.canonical_url IS 'The URL that the page, or its Link header, names as canonical.';
COMMENT ON COLUMN public.versions.data IS 'The page''s JSON-LD and Open Graph tags, at the latest fetch that found this content.';
COMMENT ON COLUMN public.jobs.fields IS 'The value of each named field in the page that the batch last saw; null for no match.';

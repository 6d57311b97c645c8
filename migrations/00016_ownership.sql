-- Who a page belongs to, and the rows that readers get of it.
-- No table is rewritten: each new column is nullable, or has a default that Postgres keeps once for all old rows.

-- +goose Up

ALTER TABLE fetchmill.batch
    DROP CONSTRAINT batch_source_check,
    ADD CONSTRAINT batch_source_check CHECK (source IN ('enqueue', 'nats', 'calls', 'mcp', 'scrape'));

ALTER TABLE fetchmill.visit
    -- It was a read in another way than the page's: its reader got the answer, and the URL's history leaves it out.
    ADD aside boolean NOT NULL DEFAULT false,
    DROP fields_read_at;

ALTER TABLE fetchmill.version
    ADD extraction  jsonb, -- how its content was chosen; if NULL, the next three columns say
    ALTER extractor SET DEFAULT 'auto',
    ALTER selector  SET DEFAULT '',
    ADD in_place_of jsonb; -- the extraction that reextract has replaced, for which a refresh takes this one

ALTER TABLE fetchmill.page
    ADD recipe  jsonb, -- how it was fetched, and by what kind of job; NULL if that is not known
    ADD signals jsonb; -- set if a later check has changed those of its visit
-- A worker of format v2 names this column, and so can store nothing more that the change log would miss.
ALTER TABLE fetchmill.page RENAME touched_at TO touched_in_v2;

-- A URL has one copy for each audience: the public, which is '', and each batch that has fetched it with credentials.
-- The table page has the copy in front, and this one the others.
CREATE TABLE fetchmill.page_behind (
    url_key    uuid,
    audience   text,
    version_id bigint      NOT NULL,
    visit_id   bigint      NOT NULL,
    fetched_at timestamptz NOT NULL,
    changed_at timestamptz NOT NULL,
    gone       boolean     NOT NULL,
    no_index   boolean,
    recipe     jsonb,
    signals    jsonb,
    PRIMARY KEY (url_key, audience)
);
CREATE TRIGGER index_new AFTER INSERT OR DELETE ON fetchmill.page_behind
FOR EACH ROW EXECUTE FUNCTION fetchmill.index_later();
CREATE TRIGGER index_changed AFTER UPDATE ON fetchmill.page_behind
FOR EACH ROW WHEN ((OLD.version_id, OLD.gone, OLD.no_index IS TRUE) <> (NEW.version_id, NEW.gone, NEW.no_index IS TRUE))
EXECUTE FUNCTION fetchmill.index_later();

-- The browser's steps that were given with each origin's start URLs. They may type a secret, and so no other origin gets them.
CREATE TABLE fetchmill.origin_steps (
    batch_id integer REFERENCES fetchmill.batch ON DELETE CASCADE,
    origin   text COLLATE "C",
    steps    jsonb   NOT NULL,
    private  boolean NOT NULL, -- they type a password
    PRIMARY KEY (batch_id, origin)
);

-- The bodies that a later check of the same content has superseded. A worker drops those that nothing else needs.
CREATE TABLE fetchmill.spare_body (sha256 bytea NOT NULL);
ALTER TABLE fetchmill.spare_body REPLICA IDENTITY FULL;

CREATE FUNCTION fetchmill.audience(private boolean, batch text) RETURNS text LANGUAGE sql IMMUTABLE
RETURN CASE WHEN private THEN batch ELSE '' END;

-- Whether a URL is on a host or one of its subdomains. It is written as the indexes on host_key are.
CREATE FUNCTION fetchmill.is_on_host(url text, host text) RETURNS boolean LANGUAGE sql IMMUTABLE
RETURN fetchmill.host_key(url) COLLATE "C" BETWEEN fetchmill.host_key('//' || host) AND fetchmill.host_key('//' || host) || '~~';

-- No hosts stand for all.
CREATE FUNCTION fetchmill.is_on_hosts(url text, hosts text[]) RETURNS boolean LANGUAGE sql IMMUTABLE
RETURN hosts IS NULL OR EXISTS (SELECT FROM unnest(hosts) AS host WHERE fetchmill.is_on_host(url, host));

-- The visits that ended at another URL. Ask it by is_on_host(final_url, …), or through redirected_to.
CREATE VIEW fetchmill.redirection AS
SELECT id AS visit_id, url_key, url, coalesce(rendered_url, final_url) AS final_url
FROM fetchmill.visit WHERE coalesce(rendered_url, final_url) <> url;

-- +goose StatementBegin
CREATE FUNCTION fetchmill.redirected_to(target text) RETURNS SETOF fetchmill.redirection LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT * FROM fetchmill.redirection
    WHERE fetchmill.host_key(final_url) COLLATE "C" = fetchmill.host_key(target)
      AND hashtextextended(final_url, 0) = hashtextextended(target, 0) AND final_url = target;
END;
-- +goose StatementEnd

-- Every copy of every page.
CREATE VIEW fetchmill.copy AS
SELECT url_key,
       coalesce((SELECT fetchmill.audience(private, batch) FROM fetchmill.visit WHERE id = p.visit_id), '') AS audience,
       true AS in_front, version_id, visit_id, fetched_at, changed_at, gone, no_index, recipe, signals
FROM fetchmill.page p
UNION ALL
SELECT url_key, audience, false, version_id, visit_id, fetched_at, changed_at, gone, no_index, recipe, signals
FROM fetchmill.page_behind;

-- The visits that batches hold as what they last saw. Ask it by url_key.
CREATE VIEW fetchmill.holding AS
SELECT v.url_key, v.id AS visit_id, v.version_id, fetchmill.audience(v.private, v.batch) AS audience, v.aside, j.batch_id, j.meta
FROM fetchmill.visit v,
LATERAL (
    SELECT batch_id, meta FROM fetchmill.job
    WHERE batch_id = (SELECT id FROM fetchmill.batch WHERE name = v.batch) AND key = v.url_key AND good_visit_id = v.id
    LIMIT 1) j
WHERE v.version_id IS NOT NULL AND v.bytes IS NOT NULL;

-- With these, the row of an export costs the same however often its URL has been checked.
-- The first is built at once, since without it each row would read every job.
CREATE INDEX job_meta ON fetchmill.job (key) WHERE meta IS NOT NULL AND good_visit_id IS NOT NULL;
CALL fetchmill.add_index('visit_fields', 'fetchmill.visit', '(url_key, fetched_at) WHERE fields IS NOT NULL');
CALL fetchmill.add_index('visit_news', 'fetchmill.visit', $$(url_key, fetched_at) WHERE change IN ('new', 'changed')$$);

-- The meta that jobs lend to the pages that they hold. Ask it by url_key.
CREATE VIEW fetchmill.lent_meta AS
SELECT j.key AS url_key, j.good_visit_id AS visit_id, v.audience, j.meta
FROM fetchmill.job j,
LATERAL (
    SELECT fetchmill.audience(private, batch) AS audience FROM fetchmill.visit
    WHERE id = j.good_visit_id AND batch = (SELECT name FROM fetchmill.batch WHERE id = j.batch_id)
    LIMIT 1) v
WHERE j.meta IS NOT NULL AND j.good_visit_id IS NOT NULL;

-- A visit with the content that it found. A version of format v1 has no partial_reason of its own, so its visit gives one.
CREATE VIEW fetchmill.reading AS
SELECT c.url_key, v.id AS visit_id, c.id AS version_id, fetchmill.edition(c.id, c.rewrites) AS edition,
       c.url, coalesce(v.rendered_url, v.final_url) AS final_url, c.site, v.status::integer, v.tier, c.content_type,
       c.title, c.author, c.published_at, c.lang, c.markdown,
       CASE WHEN v.body_complete THEN encode(v.body_sha256, 'hex') END AS sha256,
       encode(c.markdown_sha256, 'hex') AS markdown_sha256,
       v.bytes, v.body_complete, c.partial_reason IS NOT NULL OR NOT v.body_complete OR v.partial AS partial,
       v.headers, v.redirects, v.signals, v.fetched_at,
       (SELECT fetched_at FROM fetchmill.visit WHERE id = c.visit_id) AS changed_at,
       coalesce(c.partial_reason, CASE WHEN NOT v.body_complete THEN 'cut' WHEN v.partial THEN 'still_changing' END) AS partial_reason,
       c.kept_share, c.description, c.canonical_url, c.data, v.fields, v.private, c.anchors,
       c.visit_id AS first_visit_id, c.source_sha256, c.extractor_version, c.in_place_of,
       coalesce(c.extraction, jsonb_build_object('extractor', c.extractor, 'selector', c.selector, 'drop', c.dropped)) AS extraction,
       fetchmill.audience(v.private, v.batch) AS audience, v.aside, v.fields_digest, v.final_url AS answered_url
FROM fetchmill.visit v
JOIN fetchmill.version c ON c.id = v.version_id;

-- The rows of an export of the corpus, and of the pages that are gone.
CREATE VIEW fetchmill.corpus_page AS
SELECT p.url_key, p.gone, p.visit_id, p.version_id, r.edition,
       r.url, r.final_url, r.site, r.status, r.tier, r.content_type, r.title, r.author, r.published_at, r.lang, r.markdown,
       r.sha256, r.markdown_sha256, r.bytes, r.body_complete, r.partial, r.headers, r.redirects,
       coalesce(p.signals, r.signals) AS signals, p.fetched_at, p.changed_at,
       r.partial_reason, r.kept_share, r.description, r.canonical_url, r.data,
       -- A job that asks for no fields takes none away.
       (SELECT f.fields FROM fetchmill.visit f
        WHERE f.url_key = p.url_key AND f.fields IS NOT NULL AND f.version_id IS NOT NULL AND NOT f.aside
          AND fetchmill.audience(f.private, f.batch) = r.audience
        ORDER BY f.fetched_at DESC, f.id DESC LIMIT 1) AS fields,
       r.private, r.anchors,
       (SELECT m.meta FROM fetchmill.lent_meta m WHERE m.url_key = p.url_key ORDER BY m.visit_id DESC LIMIT 1) AS meta
FROM fetchmill.page p
JOIN fetchmill.reading r ON (r.url_key, r.visit_id) = (p.url_key, p.visit_id);

-- The same for the copies that are not in front, which a delete judges too.
CREATE VIEW fetchmill.behind_page AS
SELECT p.url_key, p.gone, p.visit_id, p.version_id, r.edition,
       r.url, r.final_url, r.site, r.status, r.tier, r.content_type, r.title, r.author, r.published_at, r.lang, r.markdown,
       r.sha256, r.markdown_sha256, r.bytes, r.body_complete, r.partial, r.headers, r.redirects,
       coalesce(p.signals, r.signals) AS signals, p.fetched_at, p.changed_at,
       r.partial_reason, r.kept_share, r.description, r.canonical_url, r.data, r.fields, r.private, r.anchors,
       (SELECT m.meta FROM fetchmill.lent_meta m
        WHERE (m.url_key, m.audience) = (p.url_key, p.audience) ORDER BY m.visit_id DESC LIMIT 1) AS meta
FROM fetchmill.page_behind p
JOIN fetchmill.reading r ON (r.url_key, r.visit_id) = (p.url_key, p.visit_id);

-- The rows of an export of one batch: what it last saw, with the signals that its audience's copy has now.
CREATE VIEW fetchmill.batch_page AS
SELECT j.batch_id, j.key AS url_key, j.good_visit_id IS NULL AS gone, r.visit_id, r.version_id, r.edition,
       j.url, r.final_url, r.site, r.status, r.tier, r.content_type, r.title, r.author, r.published_at, r.lang, r.markdown,
       r.sha256, r.markdown_sha256, r.bytes, r.body_complete, r.partial, r.headers, r.redirects,
       coalesce((
           SELECT coalesce(c.signals, (SELECT signals FROM fetchmill.visit WHERE id = c.visit_id)) FROM fetchmill.copy c
           WHERE NOT r.aside AND (c.url_key, c.audience) = (j.key, r.audience)), r.signals) AS signals,
       CASE WHEN latest.change <> 'gone' THEN latest.fetched_at ELSE (
           SELECT max(fetched_at) FROM fetchmill.visit WHERE (url_key, batch) = (j.key, b.name) AND change <> 'gone') END AS fetched_at,
       coalesce((
           SELECT fetched_at FROM fetchmill.visit WHERE (url_key, batch) = (j.key, b.name) AND change IN ('new', 'changed')
           ORDER BY fetched_at DESC LIMIT 1), r.changed_at) AS changed_at,
       r.partial_reason, r.kept_share, r.description, r.canonical_url, r.data, r.fields, r.private, r.anchors, j.meta
FROM fetchmill.job j
CROSS JOIN LATERAL (SELECT name FROM fetchmill.batch WHERE id = j.batch_id LIMIT 1) b
CROSS JOIN LATERAL (
    SELECT change, fetched_at FROM fetchmill.visit WHERE (url_key, batch) = (j.key, b.name) AND change IS NOT NULL
    ORDER BY fetched_at DESC LIMIT 1
) latest
LEFT JOIN LATERAL (
    SELECT * FROM fetchmill.reading
    WHERE visit_id = coalesce(j.good_visit_id, (
        SELECT max(id + 0) FROM fetchmill.visit -- + 0 keeps the plan on the URL's index
        WHERE (url_key, batch) = (j.key, b.name) AND change <> 'gone' AND bytes IS NOT NULL))
    LIMIT 1
) r ON true;

CREATE OR REPLACE VIEW public.pages AS
SELECT url, final_url, site, status, tier, content_type, title, author, published_at, lang, markdown, sha256, markdown_sha256,
       bytes, body_complete, partial, headers, redirects, signals, fetched_at, changed_at,
       partial_reason, kept_share, description, canonical_url, data, private
FROM fetchmill.corpus_page
WHERE NOT gone;

CREATE OR REPLACE VIEW public.versions AS
SELECT url, final_url, site, status, tier, content_type, title, author, published_at, lang, markdown, sha256, markdown_sha256,
       bytes, body_complete, partial, headers, redirects, signals, fetched_at, fetched_at AS changed_at,
       partial_reason, kept_share, description, canonical_url, data, private
FROM fetchmill.reading
WHERE visit_id = first_visit_id AND NOT aside;

COMMENT ON COLUMN public.pages.private IS 'True if the page was fetched with credentials.';
COMMENT ON COLUMN public.versions.private IS 'True if this content was first fetched with credentials.';

-- The stable interface.

-- +goose Up

CREATE VIEW public.pages AS
SELECT c.url, coalesce(v.rendered_url, v.final_url) AS final_url, c.site, v.status::integer, v.tier, c.content_type,
       c.title, c.author, c.published_at, c.lang, c.markdown,
       CASE WHEN v.body_complete THEN encode(v.body_sha256, 'hex') END AS sha256,
       encode(c.markdown_sha256, 'hex') AS markdown_sha256,
       v.bytes, v.body_complete, v.partial, v.headers, v.redirects, v.signals, p.fetched_at, p.changed_at
FROM fetchmill.page p
JOIN fetchmill.version c ON (c.url_key, c.id) = (p.url_key, p.version_id)
JOIN fetchmill.visit v ON v.id = p.visit_id
WHERE NOT p.gone;

CREATE VIEW public.versions AS
SELECT c.url, coalesce(v.rendered_url, v.final_url) AS final_url, c.site, v.status::integer, v.tier, c.content_type,
       c.title, c.author, c.published_at, c.lang, c.markdown,
       CASE WHEN v.body_complete THEN encode(v.body_sha256, 'hex') END AS sha256,
       encode(c.markdown_sha256, 'hex') AS markdown_sha256,
       v.bytes, v.body_complete, v.partial, v.headers, v.redirects, v.signals, v.fetched_at, v.fetched_at AS changed_at
FROM fetchmill.version c
JOIN fetchmill.visit v ON v.id = c.visit_id;

-- Users ask these views by URL, and a hash index takes a URL of any length.
CREATE INDEX version_by_url ON fetchmill.version USING hash (url);

CREATE VIEW public.fetches AS
SELECT batch, url, coalesce(rendered_url, final_url) AS final_url, fetched_at, status::integer, error, change,
       CASE WHEN body_complete THEN encode(body_sha256, 'hex') END AS sha256,
       encode(markdown_sha256, 'hex') AS markdown_sha256,
       headers, redirects, reused
FROM fetchmill.visit;

CREATE VIEW public.jobs AS
SELECT j.id, b.name AS batch, j.url, coalesce(j.input, j.url) AS input, nullif(j.site, '') COLLATE "default" AS site,
       j.state, v.status::integer,
       CASE WHEN v.status = 304 THEN CASE WHEN good.body_complete THEN encode(good.body_sha256, 'hex') END
            WHEN v.body_complete THEN encode(v.body_sha256, 'hex') END AS sha256,
       j.error, j.detail, j.attempts::integer, j.change, j.depth, j.meta, j.created_at, j.finished_at,
       j.kind, j.tier, j.run
FROM fetchmill.job j
JOIN fetchmill.batch b ON b.id = j.batch_id
LEFT JOIN fetchmill.visit v ON v.id = j.visit_id
LEFT JOIN fetchmill.visit good ON good.id = j.good_visit_id;

CREATE VIEW public.batches AS
SELECT b.name,
       CASE WHEN b.state = 'cancelled' THEN 'cancelled'
            WHEN t.open = 0 AND NOT u.receiving THEN 'finished'
            WHEN b.state = 'paused' THEN 'paused'
            WHEN u.receiving THEN 'receiving'
            ELSE 'running' END AS state,
       t.total, t.open - coalesce(r.n, 0) AS queued, coalesce(r.n, 0) AS running, t.done, t.failed, t.cancelled,
       b.run, b.limits, b.inputs, b.created_at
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

CREATE VIEW public.links AS
SELECT c.url AS from_url, split_part(line, E'\t', 1) AS to_url, split_part(line, E'\t', 2) AS text
FROM fetchmill.page p
JOIN fetchmill.version c ON (c.url_key, c.id) = (p.url_key, p.version_id),
string_to_table(c.links, E'\n') AS line
WHERE NOT p.gone;

COMMENT ON VIEW public.pages IS 'The latest good version of each URL.';
COMMENT ON VIEW public.versions IS 'Each distinct content that a URL has had, as it was first fetched.';
COMMENT ON VIEW public.fetches IS 'Each check of a URL, 304s and failures included. Never rewritten.';
COMMENT ON VIEW public.jobs IS 'Each URL of a batch, in its latest run.';
COMMENT ON VIEW public.batches IS 'Each batch, with its counts.';
COMMENT ON VIEW public.links IS 'Each link in each page, navigation included.';

-- +goose StatementBegin
DO $$
DECLARE
    statement text;
BEGIN
    FOR statement IN
        SELECT format('COMMENT ON COLUMN public.%I.%I IS %L', view_name, column_name, comment)
        FROM (VALUES
            ('pages versions fetches jobs', 'url', 'The submitted URL in WHATWG form, without its fragment unless that is a route.'),
            ('pages versions fetches', 'final_url', 'The URL after all redirects.'),
            ('pages versions jobs', 'site', 'The registrable domain or IP address of url.'),
            ('pages versions fetches jobs', 'status', 'The HTTP status of the last response; NULL if there was none.'),
            ('pages versions jobs', 'tier', 'How the page was obtained: markdown, http or browser.'),
            ('pages versions', 'content_type', 'The media type of the body.'),
            ('pages versions', 'title', 'The title, if one was found.'),
            ('pages versions', 'author', 'The author, if one was found.'),
            ('pages versions', 'published_at', 'The date of publication, if one was found.'),
            ('pages versions', 'lang', 'The language tag, if one was found.'),
            ('pages versions', 'markdown', 'The main content as GitHub Flavored Markdown.'),
            ('pages versions fetches jobs', 'sha256', 'Hex SHA-256 of the body after transfer decompression and before charset decoding; NULL unless it is complete.'),
            ('pages versions fetches', 'markdown_sha256', 'Hex SHA-256 of the Markdown in UTF-8.'),
            ('pages versions', 'bytes', 'The length of the body that was read, after transfer decompression.'),
            ('pages versions', 'body_complete', 'False if the body was cut at --max-bytes.'),
            ('pages versions', 'partial', 'True if the browser''s wait ran out while the page was still changing.'),
            ('pages versions fetches', 'headers', 'The response headers under lowercase names, without Set-Cookie.'),
            ('pages versions fetches', 'redirects', 'The hops before the response, as an array of {url, status, location}.'),
            ('pages versions', 'signals', 'What the page asks of its users: noindex, X-Robots-Tag, Content-Signal and TDM reservations.'),
            ('pages', 'fetched_at', 'When the origin last sent or confirmed this content.'),
            ('pages', 'changed_at', 'When this content became the URL''s page.'),
            ('versions', 'fetched_at', 'When the origin first sent this content.'),
            ('versions', 'changed_at', 'When the URL first changed to this content.'),
            ('fetches jobs', 'batch', 'The name of the batch.'),
            ('fetches', 'fetched_at', 'When the origin answered, or the fetch failed.'),
            ('fetches', 'reused', 'True if an earlier response, fresh enough for --max-age, was read in place of a request.'),
            ('fetches jobs', 'error', 'Why there was no content; NULL if there was.'),
            ('fetches jobs', 'change', 'Against what the same batch last saw: new, changed, same or gone.'),
            ('jobs', 'id', 'The id of the job, as in its result events.'),
            ('jobs', 'input', 'The URL as it was typed.'),
            ('jobs', 'state', 'queued, running, done, failed or cancelled.'),
            ('jobs', 'detail', 'More about error, always with a message for people.'),
            ('jobs', 'attempts', 'Tries in this run. Waiting for a budget is none.'),
            ('jobs', 'depth', 'How many links it is from a start URL.'),
            ('jobs', 'meta', 'The JSON that was submitted with the URL, or the other columns of its row.'),
            ('jobs', 'created_at', 'When it was admitted.'),
            ('jobs', 'finished_at', 'When this run of it ended.'),
            ('jobs', 'kind', 'page, or listing for a sitemap, feed or llms.txt.'),
            ('jobs batches', 'run', '1, and one more for each refresh.'),
            ('batches', 'name', 'The name of the batch.'),
            ('batches', 'state', 'receiving, running, paused, cancelled or finished.'),
            ('batches', 'total', 'All of its jobs.'),
            ('batches', 'queued', 'Jobs that wait for a budget, a retry or a worker.'),
            ('batches', 'running', 'Jobs that a worker holds.'),
            ('batches', 'done', 'Jobs that yielded content.'),
            ('batches', 'failed', 'Jobs that yielded none.'),
            ('batches', 'cancelled', 'Jobs that were cancelled before they ran.'),
            ('batches', 'limits', 'The limits that kept links out of its crawl, such as max-pages or depth.'),
            ('batches', 'inputs', 'The URLs and files that were named when it was submitted: the first 100.'),
            ('batches', 'created_at', 'When it was first submitted.'),
            ('links', 'from_url', 'The url of the page that holds the link.'),
            ('links', 'to_url', 'Where the link points, as an absolute URL.'),
            ('links', 'text', 'The text of the link.')
        ) AS comments (view_names, column_name, comment),
        string_to_table(view_names, ' ') AS view_name
    LOOP
        EXECUTE statement;
    END LOOP;
END $$;
-- +goose StatementEnd

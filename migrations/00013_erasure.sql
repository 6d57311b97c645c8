-- What is left of pages that were deleted, and which URLs are refused.

-- +goose Up

-- A page that has left the corpus or one batch, so that an incremental export can send its delete.
CREATE TABLE fetchmill.tombstone (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    batch_id   integer     NOT NULL, -- 0 is the corpus
    removed_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    url        text        NOT NULL,
    hashes     text[]      NOT NULL  -- of its Markdown, since a duplicate may now take its place
);
CREATE INDEX tombstone_age ON fetchmill.tombstone (batch_id, removed_at);

CREATE TABLE fetchmill.blocked_url (
    url_key    uuid        PRIMARY KEY,
    url        text        NOT NULL,
    blocked_at timestamptz NOT NULL DEFAULT now()
);

-- Each stands for its subdomains too.
CREATE TABLE fetchmill.blocked_host (
    host_key   text COLLATE "C" PRIMARY KEY,
    blocked_at timestamptz      NOT NULL DEFAULT now()
);

-- Every claim asks this, and PL/pgSQL keeps its plan from one statement to the next.
-- +goose StatementBegin
CREATE FUNCTION fetchmill.is_blocked(url text) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (SELECT true FROM fetchmill.blocked_url WHERE url_key = fetchmill.url_key(is_blocked.url)) IS TRUE
        OR EXISTS (SELECT FROM fetchmill.blocked_host WHERE starts_with(fetchmill.host_key(url), host_key));
END $$;
-- +goose StatementEnd

CREATE VIEW fetchmill.blocks AS
SELECT url, NULL AS host, blocked_at FROM fetchmill.blocked_url
UNION ALL
SELECT NULL, ltrim(reverse(host_key), '.') COLLATE "default", blocked_at FROM fetchmill.blocked_host;
COMMENT ON VIEW fetchmill.blocks IS 'What a delete has blocked: a url, or else a host with its subdomains.';

CALL fetchmill.add_index('visit_body', 'fetchmill.visit', '(body_sha256) WHERE body_sha256 IS NOT NULL');
CALL fetchmill.add_index('visit_rendered', 'fetchmill.visit', '(rendered_sha256) WHERE rendered_sha256 IS NOT NULL');

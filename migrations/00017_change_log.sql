-- The change log, which an incremental export reads. Each row is written in the transaction that makes its change.

-- +goose Up

-- Stamps a change. Until its transaction ends, a lock tells every session in which second that began.
-- The lock's keys are postgres.ChangeLocks, and that second as counted from 1,700,000,000.
-- +goose StatementBegin
CREATE FUNCTION fetchmill.change_stamp() RETURNS timestamptz LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_advisory_xact_lock_shared(1718446446, (floor(date_part('epoch', now())) - 1700000000)::integer);
    RETURN clock_timestamp();
END $$;
-- +goose StatementEnd

-- A time up to which every change is committed. It reads the clock before the locks, and a writer takes its lock
-- before it reads the clock, so a change that this does not see has either landed or gets a later stamp.
-- A standby sees no locks of the primary's, and so stays back by far more than a writer's transaction may last.
-- +goose StatementBegin
CREATE FUNCTION fetchmill.watermark() RETURNS timestamptz LANGUAGE plpgsql AS $$
DECLARE
    asked_at timestamptz := clock_timestamp();
BEGIN
    RETURN least(
        asked_at,
        CASE WHEN pg_is_in_recovery() THEN pg_last_xact_replay_timestamp() - interval '1 hour' END,
        (SELECT to_timestamp(1700000000 + min(objid::bigint)) FROM pg_locks
         WHERE locktype = 'advisory' AND classid = 1718446446 AND objsubid = 2
           AND database = (SELECT oid FROM pg_database WHERE datname = current_database()))
    ) - interval '1 microsecond';
END $$;
-- +goose StatementEnd

-- Says that a URL's row has come, changed or gone in some exports.
CREATE TABLE fetchmill.change (
    at      timestamptz NOT NULL DEFAULT fetchmill.change_stamp(),
    url_key uuid        NOT NULL,
    feeds   integer[], -- the batches whose exports it concerns, and 0 for that of the corpus; NULL is all
    former  bytea[],   -- the hashes of the Markdown that they had for it; NULL if they had no page
    url     text,      -- set if they have nothing left of it by which to find its name
    -- The visit whose reading they had, if the change has left that reading and the page's meta as they were.
    former_visit bigint
);
CREATE INDEX change_at ON fetchmill.change (at);
ALTER TABLE fetchmill.change REPLICA IDENTITY FULL, ALTER feeds SET STATISTICS 0, ALTER former SET STATISTICS 0;

-- Finds the other pages with a text that has come or gone, for a feed that drops duplicates.
CALL fetchmill.add_index('version_text', 'fetchmill.version', '(substr(markdown_sha256, 1, 8))');

-- Users ask the view fetches for one URL's checks, and a hash index takes a URL of any length.
CALL fetchmill.add_index('visit_by_url', 'fetchmill.visit', 'USING hash (url)');

-- The log has every change after this time, but not all before it: for the batch of this name or, with '', for every export.
CREATE TABLE fetchmill.feed_start (
    batch text        PRIMARY KEY,
    at    timestamptz NOT NULL
);

-- Finishing, erasing and pruning log what they do to pages themselves. These triggers log what reaches an export by other ways.

-- A version that no export shows is logged too, since some row's former_visit may have it.
-- +goose StatementBegin
CREATE FUNCTION fetchmill.log_version() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO fetchmill.change (url_key, feeds, former)
    SELECT NEW.url_key, coalesce(array_agg(feed), '{}'), ARRAY[OLD.markdown_sha256]
    FROM (SELECT 0 FROM fetchmill.page WHERE (url_key, version_id) = (NEW.url_key, NEW.id) AND NOT gone
          UNION ALL
          SELECT batch_id FROM fetchmill.holding WHERE (url_key, version_id) = (NEW.url_key, NEW.id)) AS showing (feed);
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER log_rewritten AFTER UPDATE ON fetchmill.version
FOR EACH ROW WHEN (
    (OLD.markdown_sha256, OLD.title, OLD.author, OLD.published_at, OLD.lang, OLD.anchors,
     OLD.partial_reason, OLD.kept_share, OLD.description, OLD.canonical_url, OLD.data, OLD.content_type)
    IS DISTINCT FROM
    (NEW.markdown_sha256, NEW.title, NEW.author, NEW.published_at, NEW.lang, NEW.anchors,
     NEW.partial_reason, NEW.kept_share, NEW.description, NEW.canonical_url, NEW.data, NEW.content_type))
EXECUTE FUNCTION fetchmill.log_version();

-- Logs a change beside a URL's text, for one batch and for the corpus. Every version counts as one that they may have had.
-- +goose StatementBegin
CREATE FUNCTION fetchmill.log_beside_text(of_url uuid, of_batch integer) RETURNS void LANGUAGE sql
BEGIN ATOMIC
    INSERT INTO fetchmill.change (url_key, feeds, former)
    SELECT of_url, ARRAY[0, of_batch], array_agg(markdown_sha256) FROM fetchmill.version WHERE url_key = of_url HAVING count(*) > 0;
END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE FUNCTION fetchmill.log_fields() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM fetchmill.log_beside_text(NEW.url_key, (SELECT id FROM fetchmill.batch WHERE name = NEW.batch));
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER log_fields AFTER UPDATE OF fields ON fetchmill.visit
FOR EACH ROW WHEN (OLD.fields IS DISTINCT FROM NEW.fields) EXECUTE FUNCTION fetchmill.log_fields();

-- +goose StatementBegin
CREATE FUNCTION fetchmill.log_meta() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM fetchmill.log_beside_text(NEW.key, NEW.batch_id);
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER log_meta AFTER UPDATE OF meta ON fetchmill.job
FOR EACH ROW WHEN (OLD.meta IS DISTINCT FROM NEW.meta AND NEW.good_visit_id IS NOT NULL) EXECUTE FUNCTION fetchmill.log_meta();

-- Takes jobs that have ended out of their batches' counts and exports. The counts go back in time, so that no rate shows them.
-- +goose StatementBegin
CREATE FUNCTION fetchmill.follow_deletes() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    WITH job AS (SELECT * FROM old_jobs j WHERE (SELECT true FROM fetchmill.batch WHERE id = j.batch_id)),
    logged AS (
        INSERT INTO fetchmill.change (url_key, feeds, former, url)
        SELECT j.key, loss.feeds, c.hashes, loss.url
        FROM job j,
        LATERAL (SELECT array_agg(markdown_sha256) FROM fetchmill.version WHERE url_key = j.key) AS c (hashes),
        LATERAL (VALUES (ARRAY[j.batch_id], j.url), (ARRAY[0], NULL)) AS loss (feeds, url)
        WHERE c.hashes IS NOT NULL AND (loss.url IS NOT NULL OR j.meta IS NOT NULL AND j.good_visit_id IS NOT NULL))
    INSERT INTO fetchmill.tally AS t
    SELECT batch_id, statement_timestamp() - interval '1 day', kind, state, coalesce(error, ''), coalesce(tier, ''), coalesce(change, ''),
           -count(*), coalesce(partial_reason, '')
    FROM job GROUP BY 1, 3, 4, 5, 6, 7, 9
    ON CONFLICT ON CONSTRAINT tally_pkey DO UPDATE SET n = t.n + excluded.n;
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER follow_deletes AFTER DELETE ON fetchmill.job
REFERENCING OLD TABLE AS old_jobs
FOR EACH STATEMENT EXECUTE FUNCTION fetchmill.follow_deletes();

-- Lets a role read the views, and run the verbs sql, get, search and export. It can change nothing, and sees no secret.
-- +goose StatementBegin
CREATE OR REPLACE PROCEDURE fetchmill.grant_reading(reader regrole) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('
        GRANT USAGE ON SCHEMA public, fetchmill TO %1$s;
        GRANT SELECT ON public.pages, public.versions, public.fetches, public.jobs, public.batches, public.links, fetchmill.blocks TO %1$s;
        GRANT SELECT ON fetchmill.schema_version, fetchmill.page, fetchmill.version, fetchmill.visit, fetchmill.body, fetchmill.job,
            fetchmill.object_store, fetchmill.corpus, fetchmill.change, fetchmill.feed_start, fetchmill.blocked_url, fetchmill.blocked_host,
            fetchmill.copy, fetchmill.reading, fetchmill.redirection, fetchmill.corpus_page, fetchmill.batch_page TO %1$s;
        GRANT SELECT (id, name, source, state) ON fetchmill.batch TO %1$s', reader);
END $$;
-- +goose StatementEnd

-- The roles that had that grant get what it has gained.
-- +goose StatementBegin
DO $$
DECLARE
    reader regrole;
BEGIN
    FOR reader IN
        SELECT DISTINCT grantee FROM pg_class, aclexplode(relacl)
        WHERE oid = 'fetchmill.tombstone'::regclass AND privilege_type = 'SELECT' AND grantee NOT IN (0, relowner)
    LOOP
        CALL fetchmill.grant_reading(reader);
    END LOOP;
END $$;
-- +goose StatementEnd

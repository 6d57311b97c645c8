-- PostgreSQL database dump
SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

CREATE SCHEMA fetchmill;


CREATE COLLATION fetchmill.any_script (provider = libc, locale = 'C.utf8');


CREATE TYPE fetchmill.class AS ENUM (
    'call',
    'suspect',
    'browser',
    'scan',
    'plain'
);


CREATE TYPE fetchmill.lane_change AS (
	site text COLLATE pg_catalog."C",
	batch_id integer,
	class fetchmill.class,
	added integer
);


CREATE TYPE fetchmill.term_role AS ENUM (
    'word',
    'quoted',
    'piece',
    'name',
    'joined',
    'defined',
    'unwanted',
    'phrase',
    'unwanted phrase',
    'loanword'
);


CREATE TYPE fetchmill.lookup AS (
	role fetchmill.term_role,
	lexeme text,
	languages text[],
	need bit varying,
	is_minor boolean,
	worth double precision,
	count double precision,
	in_title double precision,
	bonus double precision
);


CREATE TYPE fetchmill.move AS (
	site text COLLATE pg_catalog."C",
	batch_id integer,
	class fetchmill.class,
	kind text,
	state text,
	error text,
	tier text,
	change text,
	n integer,
	partial_reason text
);


CREATE TYPE fetchmill.pair AS (
	language text,
	hash bigint
);


CREATE TYPE fetchmill.phrase AS (
	role fetchmill.term_role,
	language text,
	pattern text
);


CREATE TYPE fetchmill.query AS (
	lookups fetchmill.lookup[],
	phrases fetchmill.phrase[],
	pairs fetchmill.pair[],
	lexemes text[],
	gains jsonb,
	marked text[],
	usual_length double precision,
	sifts boolean,
	few bigint,
	rarest tsquery
);


CREATE PROCEDURE fetchmill.add_index(IN name text, IN on_table regclass, IN keys text)
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF pg_relation_size(on_table) < 64 << 20 THEN
        EXECUTE format('CREATE INDEX %I ON %s %s', name, on_table, keys);
    ELSE
        INSERT INTO fetchmill.pending_index VALUES (name, format('fetchmill.%I %s', (SELECT relname FROM pg_class WHERE oid = on_table), keys));
    END IF;
END $$;


CREATE FUNCTION fetchmill.audience(private boolean, batch text) RETURNS text
    LANGUAGE sql IMMUTABLE
    RETURN CASE WHEN private THEN batch ELSE ''::text END;


CREATE FUNCTION fetchmill.best_matches(q fetchmill.query, match text, embedding real[], only_site text, only_batch text, public_only boolean, copies boolean, wanted integer, skip integer) RETURNS TABLE(version_id bigint, rank real, url text, title text, passages int4range)
    LANGUAGE plpgsql STABLE SECURITY DEFINER ROWS 10
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET jit TO 'off'
    SET work_mem TO '64MB'
    SET max_parallel_workers_per_gather TO '0'
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET enable_hashjoin TO 'on'
    SET enable_mergejoin TO 'on'
    AS $$
#variable_conflict use_column
DECLARE
    of_batch   integer := (SELECT id FROM fetchmill.batch WHERE name = only_batch);
    by_meaning boolean := embedding IS NOT NULL AND match = 'any';
    -- A demoted page comes after all that have every word, but not after those that have next to nothing of a question.
    demotion   float8  := CASE match WHEN 'all' THEN 0.01 ELSE 0.2 END;
    head CONSTANT integer := 100;
    at_most    bigint  := head + wanted::bigint + coalesce(skip, 0);
BEGIN
    IF fetchmill.unindexed_pages(1) > 0 THEN
        RAISE WARNING 'pages are still being indexed, so matches may be missing' USING HINT = 'A running fetchmill worker indexes them.';
    END IF;
    IF by_meaning AND EXISTS (SELECT FROM fetchmill.embed_backlog) THEN
        RAISE WARNING 'pages are still being embedded, and only their words find them' USING HINT = 'fetchmill status says how many.';
    END IF;
    IF only_batch IS NOT NULL AND of_batch IS NULL THEN
        RETURN;
    END IF;
    RETURN QUERY
    WITH by_words AS (
        SELECT version_id, digest, place <= head AS in_head, score + CASE WHEN place > head THEN 0 ELSE
                   0.5 * CASE WHEN demoted THEN demotion ELSE 1 END
                   * (SELECT coalesce(max(score), 0) FROM fetchmill.passage_scores(m.version_id, q.lexemes, q.gains)) END AS score
        FROM fetchmill.matching_pages(q, only_site, of_batch, public_only, copies, demotion, at_most) m
    ), near AS (
        SELECT * FROM fetchmill.near_pages(embedding, q, only_site, of_batch, public_only) WHERE by_meaning
        ORDER BY cosine DESC, version_id LIMIT head
    ), share AS (
        -- Each side is scaled so that its best has its whole share. Words that match poorly are not raised so far.
        SELECT version_id, digest, in_head, NULL::int4range AS passages,
               CASE WHEN by_meaning THEN 0.4 * score / greatest(0.3, max(score) OVER ()) ELSE score / (1 + score) END AS share
        FROM by_words
        UNION ALL
        SELECT version_id, digest, true, passages,
               0.6 * CASE WHEN demoted THEN demotion ELSE 1 END
               * (cosine - min(cosine) OVER () + 0.01) / (max(cosine) OVER () - min(cosine) OVER () + 0.01)
        FROM near
    ), fused AS (
        -- The side that says more for a page chooses its passage.
        SELECT version_id, digest, greatest(sum(share) FILTER (WHERE in_head), max(share)) AS rank,
               (array_agg(passages ORDER BY share DESC, passages NULLS FIRST))[1] AS passages
        FROM share GROUP BY version_id, digest
    ), best AS (
        SELECT * FROM (SELECT *, row_number() OVER (PARTITION BY digest ORDER BY rank DESC, version_id) AS copy FROM fused) f
        WHERE copies OR copy = 1 ORDER BY rank DESC, version_id LIMIT wanted OFFSET skip)
    SELECT b.version_id, b.rank::real, c.url, c.title, coalesce(b.passages, '(,)')
    FROM best b, LATERAL (SELECT url, title FROM fetchmill.version WHERE id = b.version_id OFFSET 0) c;
END $$;


CREATE FUNCTION fetchmill.best_passage(of_version bigint, among int4range, q fetchmill.query) RETURNS jsonb
    LANGUAGE plpgsql STABLE SECURITY DEFINER COST 10000
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
BEGIN
    RETURN (
        SELECT e.passages -> coalesce((
            SELECT passage FROM (
                SELECT * FROM fetchmill.passage_scores(of_version, q.lexemes, q.gains)
                UNION ALL
                SELECT n::integer - 2, 10 FROM unnest(q.phrases) p, string_to_table(e.stems, E'\n') WITH ORDINALITY AS l (line, n)
                WHERE p.language = e.language AND p.role <> 'unwanted phrase' AND n > 1 AND strpos(line || ' ', p.pattern) > 0) s
            WHERE passage >= 0 AND passage <@ among
            GROUP BY passage ORDER BY sum(score)::real DESC, passage LIMIT 1), lower(among), 0)
        FROM fetchmill.search_entry e WHERE version_id = of_version AND part = 0);
END $$;


CREATE FUNCTION fetchmill.change_stamp() RETURNS timestamp with time zone
    LANGUAGE plpgsql
    AS $$
BEGIN
    PERFORM pg_advisory_xact_lock_shared(1718446446, (floor(date_part('epoch', now())) - 1700000000)::integer);
    RETURN clock_timestamp();
END $$;


CREATE FUNCTION fetchmill.edition(id bigint, rewrites integer) RETURNS bigint
    LANGUAGE sql IMMUTABLE
    RETURN (id + (((rewrites % 4096))::bigint << 40));


CREATE FUNCTION fetchmill.embedding_state() RETURNS TABLE(url text, name text, query_prefix text, text_prefix text, dimensions integer, fault text, waiting bigint, pages bigint)
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET jit TO 'off'
    AS $$
DECLARE
    exact CONSTANT integer := 20000;
    refused bigint;
    sampled float8;
BEGIN
    SELECT e.url, e.name, e.query_prefix, e.text_prefix, e.fault INTO url, name, query_prefix, text_prefix, fault FROM fetchmill.embedder e;
    IF NOT FOUND THEN
        RETURN;
    END IF;
    dimensions := coalesce((SELECT s.dimensions FROM fetchmill.vector_space s), 0);
    waiting := (SELECT count(*) FROM (SELECT FROM fetchmill.embed_backlog ORDER BY id LIMIT exact) head);
    IF waiting = exact THEN
        sampled := least(1, 2e6 / pg_relation_size('fetchmill.embed_backlog'));
        waiting := (SELECT greatest(exact, count(*) / sampled)
                    FROM fetchmill.embed_backlog TABLESAMPLE SYSTEM (100 * sampled) REPEATABLE (0));
    END IF;
    waiting := waiting + (SELECT count(*) FROM fetchmill.search_backlog);
    refused := (SELECT count(*) FROM fetchmill.embed_backlog WHERE refusals > 0);
    fault := coalesce(fault, 'the embeddings server refuses some of the text of ' || nullif(refused, 0) || ' of them', '');
    pages := 0;
    IF waiting > 0 THEN
        pages := (SELECT count(*) FROM (SELECT FROM fetchmill.page WHERE no_index IS NOT TRUE LIMIT exact) head);
        IF pages = exact THEN
            sampled := least(1, 8e6 / pg_relation_size('fetchmill.page'));
            pages := (SELECT greatest(exact, count(*) / sampled) FROM fetchmill.page TABLESAMPLE SYSTEM (100 * sampled) REPEATABLE (0)
                      WHERE no_index IS NOT TRUE);
        END IF;
        waiting := least(waiting, pages);
    END IF;
    RETURN NEXT;
END $$;


CREATE FUNCTION fetchmill.few_candidates(q fetchmill.query, only_site text, of_batch integer) RETURNS uuid[]
    LANGUAGE plpgsql STABLE
    AS $$
DECLARE
    urls uuid[];
BEGIN
    IF q.rarest IS NOT NULL THEN
        RETURN ARRAY(SELECT url_key FROM fetchmill.search_entry WHERE terms @@ q.rarest);
    END IF;
    IF only_site IS NOT NULL THEN
        urls := ARRAY(SELECT url_key FROM fetchmill.search_entry WHERE site = only_site LIMIT q.few + 1);
    END IF;
    IF of_batch IS NOT NULL AND (urls IS NULL OR cardinality(urls) > q.few) THEN
        urls := ARRAY(SELECT key FROM fetchmill.job WHERE batch_id = of_batch LIMIT q.few + 1);
    END IF;
    RETURN CASE WHEN cardinality(urls) <= q.few THEN urls END;
END $$;


CREATE FUNCTION fetchmill.follow_deletes() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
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


CREATE FUNCTION fetchmill.follow_jobs() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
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


CREATE FUNCTION fetchmill.forget_chunks() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    DELETE FROM fetchmill.search_chunk
    WHERE id = ANY (ARRAY(SELECT id FROM fetchmill.search_chunk WHERE url_key = OLD.url_key FOR UPDATE SKIP LOCKED));
    RETURN NULL;
END $$;


CREATE FUNCTION fetchmill.forget_crawl() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    DELETE FROM fetchmill.crawl_print WHERE batch_id = OLD.id;
    DELETE FROM fetchmill.crawl_ledger WHERE batch_id = OLD.id;
    DELETE FROM fetchmill.crawl_link WHERE batch_id = OLD.id;
    DELETE FROM fetchmill.crawl_twin WHERE batch_id = OLD.id;
    RETURN NULL;
END $$;


CREATE PROCEDURE fetchmill.grant_reading(IN reader regrole)
    LANGUAGE plpgsql
    AS $_$
BEGIN
    EXECUTE format('
        GRANT USAGE ON SCHEMA public, fetchmill TO %1$s;
        GRANT SELECT ON public.pages, public.versions, public.fetches, public.jobs, public.batches, public.links, fetchmill.blocks TO %1$s;
        GRANT SELECT ON fetchmill.schema_version, fetchmill.page, fetchmill.version, fetchmill.visit, fetchmill.body, fetchmill.job,
            fetchmill.object_store, fetchmill.corpus, fetchmill.change, fetchmill.feed_start, fetchmill.blocked_url, fetchmill.blocked_host,
            fetchmill.copy, fetchmill.reading, fetchmill.redirection, fetchmill.corpus_page, fetchmill.batch_page TO %1$s;
        GRANT SELECT (id, name, source, state) ON fetchmill.batch TO %1$s', reader);
END $_$;


CREATE FUNCTION fetchmill.stemmers() RETURNS text
    LANGUAGE sql STABLE
    RETURN (SELECT ((((current_setting('server_version_num'::text))::integer / 10000) || ' '::text) || hashtextextended((string_agg(concat(pg_ts_dict.dictname, pg_ts_dict.dictinitoption), ' '::text ORDER BY pg_ts_dict.dictname) COLLATE "C"), (0)::bigint)) FROM pg_ts_dict WHERE (pg_ts_dict.dictnamespace = ('pg_catalog'::regnamespace)::oid));


SET default_tablespace = '';

SET default_table_access_method = heap;

CREATE TABLE fetchmill.embed_backlog (
    id bigint NOT NULL,
    url_key uuid NOT NULL,
    due_at timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL,
    refusals integer DEFAULT 0 NOT NULL
);


CREATE TABLE fetchmill.embedder (
    only_row boolean DEFAULT true NOT NULL,
    url text NOT NULL,
    name text NOT NULL,
    query_prefix text NOT NULL,
    text_prefix text NOT NULL,
    model bigint NOT NULL,
    worker uuid,
    fault text,
    retry_at timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL,
    CONSTRAINT embedder_only_row_check CHECK (only_row)
);


CREATE TABLE fetchmill.search_backlog (
    id bigint NOT NULL,
    url_key uuid NOT NULL
);


CREATE TABLE fetchmill.search_rebuild (
    next_key uuid DEFAULT '00000000-0000-0000-0000-000000000000'::uuid NOT NULL
);


CREATE TABLE fetchmill.search_stemmers (
    stemmers text NOT NULL
);


CREATE FUNCTION fetchmill.has_search_work() RETURNS boolean
    LANGUAGE sql STABLE
    RETURN ((EXISTS (SELECT FROM fetchmill.search_backlog)) OR (EXISTS (SELECT FROM fetchmill.search_rebuild)) OR (EXISTS (SELECT FROM fetchmill.search_stemmers WHERE (search_stemmers.stemmers <> fetchmill.stemmers()))) OR (EXISTS (SELECT FROM fetchmill.embedder, fetchmill.embed_backlog WHERE ((embedder.retry_at <= now()) AND (embed_backlog.due_at <= now())))));


CREATE FUNCTION fetchmill.host_key(url text) RETURNS text
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN reverse(('.'::text || rtrim(CASE WHEN starts_with(split_part(url, '/'::text, 3), '['::text) THEN (split_part(split_part(url, '/'::text, 3), ']'::text, 1) || ']'::text) ELSE split_part(split_part(url, '/'::text, 3), ':'::text, 1) END, '.'::text)));


CREATE FUNCTION fetchmill.index_later() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF TG_OP = 'DELETE' THEN
        DELETE FROM fetchmill.search_entry
        WHERE (version_id, part) IN (SELECT version_id, part FROM fetchmill.search_entry WHERE url_key = OLD.url_key FOR UPDATE SKIP LOCKED);
    END IF;
    INSERT INTO fetchmill.search_backlog (url_key) VALUES (coalesce(NEW.url_key, OLD.url_key));
    RETURN NULL;
END $$;


CREATE FUNCTION fetchmill.index_signals() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO fetchmill.search_backlog (url_key)
    SELECT NEW.url_key FROM unnest('{noindex, ai_opt_out}'::text[]) AS signal
    WHERE fetchmill.says(signal, OLD.signals, OLD.visit_id) <> fetchmill.says(signal, NEW.signals, NEW.visit_id) LIMIT 1;
    RETURN NULL;
END $$;


CREATE PROCEDURE fetchmill.index_signs()
    LANGUAGE plpgsql
    AS $$
DECLARE
    space record;
    stale regclass;
BEGIN
    IF NOT EXISTS (SELECT FROM fetchmill.vector_space) THEN
        RETURN;
    END IF;
    BEGIN
        IF EXISTS (SELECT FROM pg_available_extensions WHERE name = 'vector' AND installed_version IS NULL) THEN
            CREATE EXTENSION vector SCHEMA public;
        END IF;
    EXCEPTION WHEN insufficient_privilege OR unique_violation OR duplicate_object THEN
        NULL; -- it is left to an administrator, or another worker has come first
    END;
    SELECT * INTO space FROM fetchmill.vector_space;
    DELETE FROM fetchmill.pending_index WHERE name LIKE 'search_chunk_near_%' AND name <> space.near_index;
    FOR stale IN
        SELECT oid FROM pg_class WHERE oid IN (SELECT indexrelid FROM pg_index WHERE indrelid = 'fetchmill.search_chunk'::regclass)
        AND relname LIKE 'search_chunk_near_%' AND relname <> space.near_index
    LOOP
        EXECUTE format('DROP INDEX %s', stale);
    END LOOP;
    IF space.pgvector_schema IS NOT NULL AND to_regclass('fetchmill.' || space.near_index) IS NULL THEN
        INSERT INTO fetchmill.pending_index VALUES (space.near_index, format(
            'fetchmill.search_chunk USING hnsw ((signs::bit(%s)) %s.bit_hamming_ops) WHERE model = %s',
            space.dimensions, space.pgvector_schema, space.model)) ON CONFLICT DO NOTHING;
    END IF;
END $$;


CREATE FUNCTION fetchmill.is_blocked(url text) RETURNS boolean
    LANGUAGE plpgsql STABLE
    AS $$
BEGIN
    RETURN (SELECT true FROM fetchmill.blocked_url WHERE url_key = fetchmill.url_key(is_blocked.url)) IS TRUE
        OR EXISTS (SELECT FROM fetchmill.blocked_host WHERE starts_with(fetchmill.host_key(url), host_key));
END $$;


CREATE FUNCTION fetchmill.is_on_host(url text, host text) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN (((fetchmill.host_key(url) COLLATE "C") >= fetchmill.host_key(('//'::text || host))) AND ((fetchmill.host_key(url) COLLATE "C") <= (fetchmill.host_key(('//'::text || host)) || '~~'::text)));


CREATE FUNCTION fetchmill.is_on_hosts(url text, hosts text[]) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN ((hosts IS NULL) OR (EXISTS (SELECT FROM unnest(is_on_hosts.hosts) host(host) WHERE fetchmill.is_on_host(is_on_hosts.url, host.host))));


CREATE FUNCTION fetchmill.is_parked(run_at timestamp with time zone) RETURNS boolean
    LANGUAGE sql STABLE
    RETURN (run_at > (now() + '50 years'::interval));


CREATE FUNCTION fetchmill.is_searched(of_url uuid, of_version bigint, of_batch integer, public_only boolean) RETURNS boolean
    LANGUAGE plpgsql STABLE
    AS $$
DECLARE
    wanted text := '';
BEGIN
    IF of_batch IS NULL AND NOT public_only THEN
        RETURN (SELECT version_id = of_version AND NOT gone AND no_index IS NOT TRUE FROM fetchmill.page WHERE url_key = of_url);
    ELSIF public_only AND (SELECT private FROM fetchmill.version WHERE id = of_version) THEN
        RETURN false;
    ELSIF NOT public_only THEN
        wanted := coalesce((
            SELECT fetchmill.audience(private, batch) FROM fetchmill.visit
            WHERE id = (SELECT good_visit_id FROM fetchmill.job WHERE batch_id = of_batch AND key = of_url)), '');
    END IF;
    RETURN (SELECT version_id = of_version AND NOT gone AND no_index IS NOT TRUE
            FROM fetchmill.copy WHERE url_key = of_url AND audience = wanted);
END $$;


CREATE TABLE fetchmill.search_pairs (
    version_id bigint NOT NULL,
    part smallint DEFAULT 0 NOT NULL,
    language text NOT NULL,
    filter bytea NOT NULL
)
WITH (toast_tuple_target='8160');
ALTER TABLE ONLY fetchmill.search_pairs ALTER COLUMN filter SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.search_pairs ALTER COLUMN filter SET STORAGE EXTERNAL;


CREATE FUNCTION fetchmill.lacking(pairs fetchmill.pair[]) RETURNS TABLE(version_id bigint)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT f.version_id
    FROM fetchmill.search_pairs f
   WHERE ((cardinality(lacking.pairs) > 0) AND (EXISTS ( SELECT
            FROM ( SELECT p_1.hash,
                     substr(f.filter, ((((p_1.hash % ((octet_length(f.filter) / 8))::bigint) * 8))::integer + 1), 8) AS block
                    FROM unnest(lacking.pairs) p_1(language, hash)
                   WHERE (p_1.language = f.language)
                  OFFSET 0) p
           WHERE (((get_bit(p.block, ((p.hash >> 16) & (63)::bigint)) & get_bit(p.block, ((p.hash >> 22) & (63)::bigint))) & get_bit(p.block, ((p.hash >> 28) & (63)::bigint))) = 0)
          OFFSET 0)));
END;


CREATE FUNCTION fetchmill.levels(role fetchmill.term_role) RETURNS TABLE(ending text, count double precision, in_title double precision, bonus double precision)
    LANGUAGE sql IMMUTABLE
    BEGIN ATOMIC
 SELECT (count.count)::text AS count,
     count.count,
     0,
         CASE levels.role
             WHEN 'name'::fetchmill.term_role THEN 2
             ELSE 0
         END AS "case"
    FROM unnest('{1,2,3,5,8,13,21,34}'::double precision[]) count(count)
   WHERE (levels.role <> 'defined'::fetchmill.term_role)
 UNION ALL
  SELECT 't'::text,
     0,
     0.2,
     0
   WHERE (levels.role <> 'defined'::fetchmill.term_role)
 UNION ALL
  SELECT ('='::text || claim.claim),
     0,
     0,
     ((claim.claim)::numeric / 10.0)
    FROM generate_series(1, 6) claim(claim)
   WHERE (levels.role = 'defined'::fetchmill.term_role);
END;


CREATE TABLE fetchmill.change (
    at timestamp with time zone DEFAULT fetchmill.change_stamp() NOT NULL,
    url_key uuid NOT NULL,
    feeds integer[],
    former bytea[],
    url text,
    former_visit bigint
);
ALTER TABLE ONLY fetchmill.change ALTER COLUMN feeds SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.change ALTER COLUMN former SET STATISTICS 0;

ALTER TABLE ONLY fetchmill.change REPLICA IDENTITY FULL;


CREATE TABLE fetchmill.version (
    id bigint NOT NULL,
    url_key uuid NOT NULL,
    visit_id bigint NOT NULL,
    published_at timestamp with time zone,
    extractor_version integer NOT NULL,
    private boolean NOT NULL,
    url text NOT NULL,
    site text NOT NULL,
    content_type text NOT NULL,
    extractor text DEFAULT 'auto'::text NOT NULL,
    selector text DEFAULT ''::text NOT NULL,
    markdown_sha256 bytea NOT NULL,
    source_sha256 bytea,
    title text,
    author text,
    lang text,
    markdown text NOT NULL,
    links text NOT NULL,
    anchors jsonb,
    partial_reason text,
    kept_share real,
    description text,
    canonical_url text,
    data jsonb,
    dropped text DEFAULT ''::text NOT NULL,
    rewrites integer DEFAULT 0 NOT NULL,
    extraction jsonb,
    in_place_of jsonb
);
ALTER TABLE ONLY fetchmill.version ALTER COLUMN markdown_sha256 SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.version ALTER COLUMN title SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.version ALTER COLUMN title SET COMPRESSION lz4;
ALTER TABLE ONLY fetchmill.version ALTER COLUMN markdown SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.version ALTER COLUMN markdown SET COMPRESSION lz4;
ALTER TABLE ONLY fetchmill.version ALTER COLUMN links SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.version ALTER COLUMN links SET COMPRESSION lz4;
ALTER TABLE ONLY fetchmill.version ALTER COLUMN anchors SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.version ALTER COLUMN anchors SET COMPRESSION lz4;
ALTER TABLE ONLY fetchmill.version ALTER COLUMN description SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.version ALTER COLUMN description SET COMPRESSION lz4;
ALTER TABLE ONLY fetchmill.version ALTER COLUMN canonical_url SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.version ALTER COLUMN data SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.version ALTER COLUMN data SET COMPRESSION lz4;


CREATE FUNCTION fetchmill.log_beside_text(of_url uuid, of_batch integer) RETURNS void
    LANGUAGE sql
    BEGIN ATOMIC
 INSERT INTO fetchmill.change (url_key, feeds, former)  SELECT log_beside_text.of_url AS of_url,
             ARRAY[0, log_beside_text.of_batch] AS "array",
             array_agg(version.markdown_sha256) AS array_agg
            FROM fetchmill.version
           WHERE (version.url_key = log_beside_text.of_url)
          HAVING (count(*) > 0);
END;


CREATE FUNCTION fetchmill.log_fields() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    PERFORM fetchmill.log_beside_text(NEW.url_key, (SELECT id FROM fetchmill.batch WHERE name = NEW.batch));
    RETURN NULL;
END $$;


CREATE FUNCTION fetchmill.log_meta() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    PERFORM fetchmill.log_beside_text(NEW.key, NEW.batch_id);
    RETURN NULL;
END $$;


CREATE FUNCTION fetchmill.log_version() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO fetchmill.change (url_key, feeds, former)
    SELECT NEW.url_key, coalesce(array_agg(feed), '{}'), ARRAY[OLD.markdown_sha256]
    FROM (SELECT 0 FROM fetchmill.page WHERE (url_key, version_id) = (NEW.url_key, NEW.id) AND NOT gone
          UNION ALL
          SELECT batch_id FROM fetchmill.holding WHERE (url_key, version_id) = (NEW.url_key, NEW.id)) AS showing (feed);
    RETURN NULL;
END $$;


CREATE FUNCTION fetchmill.matching_pages(q fetchmill.query, only_site text, of_batch integer, public_only boolean, copies boolean, demotion double precision, at_most bigint) RETURNS TABLE(version_id bigint, score double precision, demoted boolean, digest bytea, place integer)
    LANGUAGE plpgsql STABLE
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'on'
    SET enable_sort TO 'off'
    AS $$
DECLARE
    seen  bytea[] := array_fill(''::bytea, ARRAY[256], ARRAY[0]); -- digests end to end, by their first byte
    few   uuid[]  := fetchmill.few_candidates(q, only_site, of_batch);
    minor boolean;
BEGIN
    place := 0;
    FOREACH minor IN ARRAY '{false, true}'::boolean[] LOOP
        EXIT WHEN minor AND (SELECT bool_or(is_minor) AND count(need) = 0 FROM unnest(q.lookups)) IS NOT TRUE;
        FOR version_id, score, demoted, digest IN
            SELECT s.version_id, CASE WHEN minor THEN s.score / 1e6::float8 ELSE s.score END, e.demoted, e.digest
            FROM (SELECT * FROM fetchmill.scores(q, few, only_site, demotion, minor) OFFSET 0) s,
                 fetchmill.shown(s.version_id, q.phrases, q.pairs, NOT s.has_word, of_batch, public_only) e
        LOOP
            CONTINUE WHEN NOT copies AND position(digest IN seen[get_byte(digest, 0)]) > 0;
            seen[get_byte(digest, 0)] := seen[get_byte(digest, 0)] || digest;
            place := place + 1;
            RETURN NEXT;
            IF place >= at_most THEN
                RETURN;
            END IF;
        END LOOP;
    END LOOP;
END $$;


CREATE FUNCTION fetchmill.near_pages(embedding real[], q fetchmill.query, only_site text, of_batch integer, public_only boolean) RETURNS TABLE(version_id bigint, cosine double precision, passages int4range, demoted boolean, digest bytea)
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'on'
    SET enable_sort TO 'on'
    AS $_$
DECLARE
    space    record;
    length   float8 := (SELECT sqrt(sum(value::float8 * value)) FROM unnest(embedding) AS value);
    distance text   := 'bit_count(signs # $1), id';
    -- The index of words has judged the other matches by these.
    binding  fetchmill.phrase[] := q.phrases || ARRAY(
        SELECT (CASE role WHEN 'quoted' THEN 'phrase' ELSE 'unwanted phrase' END, language, ' ' || rtrim(lexeme, 't'))::fetchmill.phrase
        FROM unnest(q.lookups), unnest(languages) AS language WHERE role IN ('quoted', 'unwanted') AND in_title > 0);
BEGIN
    SELECT * INTO space FROM fetchmill.vector_space;
    IF NOT FOUND THEN
        RAISE WARNING 'no page has been embedded, so only words are searched' USING HINT = 'Give fetchmill --embed-url.';
        RETURN;
    ELSIF array_dims(embedding) IS DISTINCT FROM format('[1:%s]', space.dimensions) OR array_position(embedding, NULL) IS NOT NULL
          OR NOT (length > 0 AND length < 'infinity') THEN
        RAISE 'embedding must be % finite numbers, not all 0, from this corpus''s model', space.dimensions
        USING ERRCODE = 'invalid_parameter_value';
    ELSIF only_site IS NULL AND of_batch IS NULL
          AND EXISTS (SELECT FROM pg_index WHERE indexrelid = to_regclass('fetchmill.' || space.near_index) AND indisvalid) THEN
        -- The operator's first use loads the library, which defines the settings. They end with the transaction.
        EXECUTE format('SELECT B''0'' OPERATOR(%s.<~>) B''0''', space.pgvector_schema);
        PERFORM set_config('hnsw.ef_search', '400', true), set_config('hnsw.iterative_scan', 'relaxed_order', true),
                set_config('enable_seqscan', 'off', true), set_config('enable_sort', 'off', true);
        distance := format('signs::bit(%s) OPERATOR(%s.<~>) $1', space.dimensions, space.pgvector_schema);
    END IF;
    RETURN QUERY EXECUTE format('
        SELECT DISTINCT ON (version_id) version_id, cosine, passages, demoted, digest
        FROM (SELECT * FROM (
                  SELECT id, version_id, passages FROM fetchmill.search_chunk c
                  WHERE model = %s AND ($2 IS NULL OR site = $2)
                    AND ($3 IS NULL OR EXISTS (SELECT FROM fetchmill.job WHERE batch_id = $3 AND key = c.url_key))
                  ORDER BY %s LIMIT 10000) c, fetchmill.shown(c.version_id, $4, $5, false, $3, $6)
              LIMIT 400) near,
             LATERAL (SELECT sum(own * asked) / 32767 / $8 AS cosine FROM (
                 SELECT unnest(vector) AS own, unnest($7) AS asked FROM fetchmill.search_vector WHERE id = near.id) value) product
        WHERE cosine > 0 ORDER BY version_id, cosine DESC, passages', space.model, distance)
    USING fetchmill.signs(embedding), only_site, of_batch, binding, q.pairs, public_only, embedding::float8[], length;
END $_$;


CREATE TABLE fetchmill.search_entry (
    version_id bigint NOT NULL,
    url_key uuid NOT NULL,
    length integer NOT NULL,
    title_length smallint NOT NULL,
    part smallint NOT NULL,
    private boolean NOT NULL,
    language text NOT NULL,
    site text NOT NULL,
    terms tsvector NOT NULL,
    stems text,
    passages jsonb,
    demoted boolean DEFAULT false NOT NULL,
    ballast bytea
)
WITH (toast_tuple_target='128');
ALTER TABLE ONLY fetchmill.search_entry ALTER COLUMN site SET STORAGE PLAIN;
ALTER TABLE ONLY fetchmill.search_entry ALTER COLUMN terms SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.search_entry ALTER COLUMN terms SET COMPRESSION lz4;
ALTER TABLE ONLY fetchmill.search_entry ALTER COLUMN stems SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.search_entry ALTER COLUMN stems SET COMPRESSION lz4;
ALTER TABLE ONLY fetchmill.search_entry ALTER COLUMN passages SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.search_entry ALTER COLUMN passages SET COMPRESSION lz4;
ALTER TABLE ONLY fetchmill.search_entry ALTER COLUMN ballast SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.search_entry ALTER COLUMN ballast SET COMPRESSION lz4;


CREATE FUNCTION fetchmill.passage_scores(of_version bigint, lexemes text[], gains jsonb) RETURNS TABLE(passage integer, score double precision)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT ((hit.at / 2) - 1),
     sum((hit.gain *
         CASE ((hit.at)::integer % 2)
             WHEN 1 THEN (1)::double precision
             ELSE (0.75)::double precision
         END)) AS sum
    FROM ( SELECT ((passage_scores.gains -> unnest.lexeme))::double precision AS gain,
             unnest(unnest.positions) AS at
            FROM fetchmill.search_entry e,
             LATERAL unnest(ts_filter(setweight(e.terms, 'A'::"char", passage_scores.lexemes), '{a}'::"char"[])) unnest(lexeme, positions, weights)
           WHERE (e.version_id = passage_scores.of_version)) hit
   GROUP BY ((hit.at / 2) - 1);
END;


CREATE FUNCTION fetchmill.read_query(query text, match text) RETURNS fetchmill.query
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET jit TO 'off'
    SET work_mem TO '64MB'
    SET max_parallel_workers_per_gather TO '0'
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'on'
    AS $$
DECLARE
    spoken  text[] := ARRAY(
        SELECT DISTINCT language FROM fetchmill.stemmer s
        WHERE (SELECT language FROM fetchmill.search_entry WHERE language >= s.language ORDER BY language LIMIT 1) = s.language);
    sampled float8 := least(1, 2e6 / greatest(1, pg_relation_size('fetchmill.search_entry')));
    corpus  float8;
    q       fetchmill.query;
BEGIN
    IF octet_length(query) > 10000 THEN
        RAISE 'a search query has at most 10000 bytes' USING ERRCODE = 'program_limit_exceeded';
    ELSIF match IN ('all', 'any') IS NOT TRUE THEN
        RAISE 'match is ''all'' or ''any'', not %', quote_nullable(match) USING ERRCODE = 'invalid_parameter_value';
    END IF;
    SELECT count(*) / sampled, greatest(1, avg(length)) INTO corpus, q.usual_length
    FROM fetchmill.search_entry TABLESAMPLE SYSTEM (100 * sampled) REPEATABLE (0);

    WITH term AS MATERIALIZED (
        SELECT row_number() OVER (ORDER BY role, words) AS id, * FROM fetchmill.terms_of(query, match)
    ), form AS MATERIALIZED (
        -- A word with accents may have two stems, which share its worth.
        SELECT id, role, stem, array_agg(language) AS languages, 1::float8 / cardinality(stems) AS share
        FROM term, unnest(spoken) AS language, LATERAL (SELECT ARRAY(
                 SELECT CASE role WHEN 'defined' THEN words[1] ELSE array_to_string(fetchmill.stems(words, language), ' ') END
                 UNION SELECT fetchmill.stem(words[1], language) WHERE cardinality(words) = 1 AND role <> 'defined') OFFSET 0) AS s (stems),
             unnest(stems) AS stem
        WHERE role < 'phrase' GROUP BY id, role, stem, cardinality(stems)
    ), counted AS MATERIALIZED (
        SELECT term.*, role <= 'piece' AS is_word, role = 'quoted' OR role = 'word' AND match = 'all' AS is_needed, lexemes, pages,
               stress * ln((greatest(corpus, pages) + 1) / (pages + 0.5::float8)) AS rarity
        FROM term, LATERAL (SELECT string_agg(quote_literal(stem || ' ' || ending), '|')::tsquery
                            FROM form, fetchmill.levels(form.role) WHERE form.id = term.id) AS t (lexemes),
             LATERAL (SELECT CASE WHEN count(*) >= 1000 THEN 31 * count(*)
                                  ELSE (SELECT count(*) FROM fetchmill.search_entry WHERE terms @@ lexemes) END
                      FROM fetchmill.search_entry WHERE corpus > 31000 AND terms @@ lexemes AND version_id % 31 = 0) AS c (pages)
        WHERE role < 'phrase'
    ), judged AS (
        -- The rarest words are read first. Past 100,000 postings, a word is minor if it would hardly change the order.
        SELECT *, CASE role WHEN 'defined' THEN stress ELSE rarity / sum(rarity) FILTER (WHERE is_word) OVER () END AS worth,
               is_word AND (match = 'any' AND role <> 'quoted' AND pages > 0 OR role = 'quoted' AND EXISTS (
                   SELECT FROM term p WHERE p.role = 'phrase' AND c.words <@ p.words))
               AND sum(pages) OVER rarer > greatest(100000, pages)
               AND (pages > corpus / 2 OR sum(rarity) FILTER (WHERE pages > 0) OVER rarer - rarity
                                          > least(40, 0.75 * sum(rarity) FILTER (WHERE pages > 0) OVER (PARTITION BY is_word))) AS is_minor
        FROM counted c WINDOW rarer AS (PARTITION BY is_word ORDER BY pages, id)
    ), lookup AS (
        SELECT role, stem || ' ' || ending AS lexeme, languages,
               CASE WHEN is_needed AND NOT is_minor
                    THEN set_bit(repeat('0', (SELECT count(*)::integer FROM term))::varbit, id::integer - 1, 1) END AS need,
               is_minor, coalesce(worth * share, 0) AS worth, count, in_title, bonus
        FROM judged JOIN form USING (id, role), fetchmill.levels(role) WHERE pages > 0 OR match = 'all' OR role = 'quoted'
    ), gain AS (
        SELECT lexeme, max(worth * (bonus + CASE role WHEN 'defined' THEN 0 ELSE 1 END)) AS gain
        FROM lookup WHERE role <> 'unwanted' GROUP BY lexeme
    ), phrase AS (
        SELECT role, language, stems FROM term, unnest(spoken) AS language, fetchmill.stems(words, language) AS stems
        WHERE role >= 'phrase')
    SELECT ARRAY(SELECT ROW(lookup.*)::fetchmill.lookup FROM lookup),
           ARRAY(SELECT (role, language, ' ' || array_to_string(stems, ' ') || ' ')::fetchmill.phrase FROM phrase),
           ARRAY(SELECT (language, 31 * fetchmill.stem_hash(stems[i - 1]) + fetchmill.stem_hash(stems[i]))::fetchmill.pair
                 FROM phrase, generate_series(2, cardinality(stems)) AS i WHERE role = 'phrase'),
           ARRAY(SELECT lexeme FROM gain), (SELECT jsonb_object_agg(lexeme, gain) FROM gain),
           ARRAY(SELECT stem FROM form WHERE role <= 'piece'),
           (SELECT min(pages) > greatest(400, corpus / 4) FROM counted WHERE is_needed),
           few, (SELECT lexemes FROM counted WHERE is_needed AND pages <= few ORDER BY pages LIMIT 1)
    INTO q.lookups, q.phrases, q.pairs, q.lexemes, q.gains, q.marked, q.sifts, q.few, q.rarest
    FROM (SELECT coalesce(sum(pages), 0)::bigint / 25 FROM counted) AS limits (few);
    RETURN q;
END $$;


CREATE TABLE fetchmill.visit (
    id bigint NOT NULL,
    url_key uuid NOT NULL,
    fetched_at timestamp with time zone NOT NULL,
    version_id bigint,
    reuse_scope bigint,
    bytes integer,
    status smallint,
    body_complete boolean NOT NULL,
    partial boolean NOT NULL,
    private boolean NOT NULL,
    reused boolean NOT NULL,
    batch text NOT NULL,
    url text NOT NULL,
    final_url text,
    tier text,
    error text,
    change text,
    user_agent text,
    body_sha256 bytea,
    rendered_sha256 bytea,
    rendered_url text,
    markdown_sha256 bytea,
    headers jsonb,
    redirects jsonb NOT NULL,
    signals jsonb,
    partial_reason text,
    fields jsonb,
    fields_digest bigint,
    aside boolean DEFAULT false NOT NULL,
    screenshot_sha256 bytea
);
ALTER TABLE ONLY fetchmill.visit ALTER COLUMN final_url SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.visit ALTER COLUMN user_agent SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.visit ALTER COLUMN body_sha256 SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.visit ALTER COLUMN markdown_sha256 SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.visit ALTER COLUMN headers SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.visit ALTER COLUMN headers SET COMPRESSION lz4;
ALTER TABLE ONLY fetchmill.visit ALTER COLUMN redirects SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.visit ALTER COLUMN signals SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.visit ALTER COLUMN fields SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.visit ALTER COLUMN fields SET COMPRESSION lz4;


CREATE VIEW fetchmill.redirection AS
 SELECT visit.id AS visit_id,
    visit.url_key,
    visit.url,
    COALESCE(visit.rendered_url, visit.final_url) AS final_url
   FROM fetchmill.visit
  WHERE (COALESCE(visit.rendered_url, visit.final_url) <> visit.url);


CREATE FUNCTION fetchmill.redirected_to(target text) RETURNS SETOF fetchmill.redirection
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT redirection.visit_id,
     redirection.url_key,
     redirection.url,
     redirection.final_url
    FROM fetchmill.redirection
   WHERE (((fetchmill.host_key(redirection.final_url) COLLATE "C") = fetchmill.host_key(redirected_to.target)) AND (hashtextextended(redirection.final_url, (0)::bigint) = hashtextextended(redirected_to.target, (0)::bigint)) AND (redirection.final_url = redirected_to.target));
END;


CREATE FUNCTION fetchmill.reschedule(sites text[], batch integer) RETURNS void
    LANGUAGE plpgsql
    AS $$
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


CREATE FUNCTION fetchmill.says(signal text, rechecked jsonb, of_visit bigint) RETURNS boolean
    LANGUAGE sql STABLE
    RETURN (((COALESCE(rechecked, (SELECT visit.signals FROM fetchmill.visit WHERE (visit.id = says.of_visit))) -> signal) = 'true'::jsonb) IS TRUE);


CREATE FUNCTION fetchmill.scores(q fetchmill.query, candidates uuid[], only_site text, demotion double precision, minor boolean) RETURNS TABLE(version_id bigint, score double precision, has_word boolean)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 WITH list AS MATERIALIZED (
          SELECT unnest.role,
             unnest.lexeme,
             unnest.languages,
             unnest.need,
             unnest.is_minor,
             unnest.worth,
             unnest.count,
             unnest.in_title,
             unnest.bonus,
                 CASE
                     WHEN ((unnest.role = 'unwanted'::fetchmill.term_role) OR (unnest.is_minor <> scores.minor)) THEN '-Infinity'::double precision
                     ELSE unnest.worth
                 END AS weight,
             (unnest.role < 'piece'::fetchmill.term_role) AS is_word,
             (scores.q).usual_length AS usual_length
            FROM unnest((scores.q).lookups) unnest(role, lexeme, languages, need, is_minor, worth, count, in_title, bonus)
           WHERE (scores.minor OR (NOT unnest.is_minor))
         ), candidate AS MATERIALIZED (
          SELECT search_entry.version_id,
             search_entry.demoted,
             search_entry.title_length,
             search_entry.length,
             search_entry.language,
             search_entry.site,
             tsvector_to_array(ts_filter(setweight(search_entry.terms, 'A'::"char", ARRAY( SELECT list.lexeme
                    FROM list)), '{a}'::"char"[])) AS lexemes
            FROM fetchmill.search_entry
           WHERE (search_entry.url_key = ANY (scores.candidates))
         ), posting AS (
          SELECT e.version_id,
             e.gain,
             list.need,
             list.is_word
            FROM list,
             LATERAL ( SELECT entry.version_id,
                     ((list.weight *
                         CASE
                             WHEN entry.demoted THEN scores.demotion
                             ELSE (1)::double precision
                         END) * (list.bonus +
                         CASE
                             WHEN (list.in_title > (0)::double precision) THEN (list.in_title * ((0.5)::double precision + ((0.5)::double precision / sqrt((entry.title_length)::double precision))))
                             ELSE (list.count / ((list.count + (0.3)::double precision) + ((0.9)::double precision * LEAST((4)::double precision, ((entry.length)::double precision / list.usual_length)))))
                         END)) AS gain
                    FROM ( SELECT search_entry.version_id,
                             search_entry.demoted,
                             search_entry.title_length,
                             search_entry.length,
                             search_entry.language,
                             search_entry.site
                            FROM fetchmill.search_entry
                           WHERE ((scores.candidates IS NULL) AND (search_entry.terms @@ (quote_literal(list.lexeme))::tsquery))
                         UNION ALL
                          SELECT candidate.version_id,
                             candidate.demoted,
                             candidate.title_length,
                             candidate.length,
                             candidate.language,
                             candidate.site
                            FROM candidate
                           WHERE (list.lexeme = ANY (candidate.lexemes))) entry
                   WHERE ((entry.language = ANY (list.languages)) AND ((scores.only_site IS NULL) OR (entry.site = scores.only_site)))
                  OFFSET 0) e
         UNION ALL
          SELECT lacking.version_id,
             '-Infinity'::double precision,
             NULL::bit varying,
             false
            FROM fetchmill.lacking((scores.q).pairs) lacking(version_id)
           WHERE ((scores.q).sifts AND (scores.candidates IS NULL))
         )
  SELECT posting.version_id,
     sum(posting.gain) AS sum,
     bool_or(posting.is_word) AS bool_or
    FROM posting
   GROUP BY posting.version_id
  HAVING ((sum(posting.gain) > (0)::double precision) AND (NOT (bit_or((posting.need)::"bit") IS DISTINCT FROM ( SELECT bit_or((list.need)::"bit") AS bit_or
            FROM list))))
   ORDER BY (sum(posting.gain)) DESC, posting.version_id;
END;


CREATE TABLE fetchmill.site_due (
    site text NOT NULL COLLATE pg_catalog."C",
    class fetchmill.class NOT NULL,
    due_at timestamp with time zone
);


CREATE FUNCTION fetchmill.set_due(bounds fetchmill.site_due[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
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


CREATE TABLE fetchmill.job (
    id bigint NOT NULL,
    key uuid NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    run_at timestamp with time zone DEFAULT now() NOT NULL,
    lease_until timestamp with time zone,
    finished_at timestamp with time zone,
    visit_id bigint,
    good_visit_id bigint,
    batch_id integer NOT NULL,
    class fetchmill.class NOT NULL,
    run integer NOT NULL,
    claims integer DEFAULT 0 NOT NULL,
    attempts smallint DEFAULT 0 NOT NULL,
    crashes smallint DEFAULT 0 NOT NULL,
    depth integer DEFAULT 0 NOT NULL,
    refresh boolean DEFAULT false NOT NULL,
    trusted boolean NOT NULL,
    state text NOT NULL,
    kind text NOT NULL,
    url text NOT NULL,
    input text,
    site text NOT NULL COLLATE pg_catalog."C",
    lane_site text NOT NULL COLLATE pg_catalog."C",
    start_url text,
    scope_root text,
    next_url text,
    redirects jsonb,
    tier text,
    change text,
    error text,
    detail jsonb,
    meta jsonb,
    partial_reason text,
    worker uuid,
    isolated boolean,
    lead integer,
    via integer,
    on_trial boolean,
    novelty smallint
)
WITH (autovacuum_vacuum_scale_factor='0.05');


CREATE FUNCTION fetchmill.shown(of_version bigint, phrases fetchmill.phrase[], pairs fetchmill.pair[], needs_loanword boolean, of_batch integer, public_only boolean) RETURNS TABLE(demoted boolean, digest bytea)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT e.demoted,
     ( SELECT version.markdown_sha256
            FROM fetchmill.version
           WHERE (version.id = e.version_id)) AS markdown_sha256
    FROM fetchmill.search_entry e
   WHERE ((e.version_id = shown.of_version) AND (e.part = 0) AND
         CASE
             WHEN ((shown.of_batch IS NOT NULL) AND (( SELECT true
                FROM fetchmill.job j
               WHERE ((j.batch_id = shown.of_batch) AND (j.key = e.url_key))) IS NULL)) THEN false
             WHEN (EXISTS ( SELECT
                FROM fetchmill.lacking(shown.pairs) lacking(version_id)
               WHERE (lacking.version_id = shown.of_version)
              OFFSET 0)) THEN false
             WHEN (EXISTS ( SELECT
                FROM unnest(shown.phrases) p(role, language, pattern)
               WHERE ((p.language = e.language) AND (p.role <> 'loanword'::fetchmill.term_role) AND ((strpos(replace(e.stems, '
'::text, ''::text), p.pattern) > 0) <> (p.role = 'phrase'::fetchmill.term_role)))
              OFFSET 0)) THEN false
             WHEN (shown.needs_loanword AND (NOT (EXISTS ( SELECT
                FROM unnest(shown.phrases) p(role, language, pattern)
               WHERE ((p.role = 'loanword'::fetchmill.term_role) AND (strpos(replace(e.stems, '
'::text, ''::text), p.pattern) > 0))
              OFFSET 0)))) THEN false
             ELSE fetchmill.is_searched(e.url_key, e.version_id, shown.of_batch, shown.public_only)
         END)
  OFFSET 0;
END;


CREATE FUNCTION fetchmill.signs(vector real[]) RETURNS bit varying
    LANGUAGE sql IMMUTABLE
    RETURN (array_to_string(ARRAY(SELECT ((value.value > (0)::double precision))::integer AS int4 FROM unnest(signs.vector) value(value)), ''::text))::bit varying;


CREATE FUNCTION fetchmill.snippet(of_version bigint, among int4range, q fetchmill.query) RETURNS text
    LANGUAGE plpgsql STABLE SECURITY DEFINER COST 10000
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $_$
DECLARE
    passage  jsonb := fetchmill.best_passage(of_version, among, q);
    language text  := (SELECT e.language FROM fetchmill.search_entry e WHERE version_id = of_version AND part = 0);
    line     text COLLATE "C" := (
        SELECT substr(markdown, (passage -> 'start')::integer + 1, least(5000, (passage -> 'length')::integer))
        FROM fetchmill.version WHERE id = of_version);
BEGIN
    line := CASE WHEN passage ? 'code' THEN regexp_replace(line, '^[ >*+-]*(?:```|~~~).*', '', 'gn')
                 ELSE regexp_replace(
                     regexp_replace(line, '^ *(?:#+ |(?:> ?)+|[-+] |[|: -]{3,}$)', '', 'gn'),
                     '``((?:[^`]|`[^`])+)``|`([^`]+)`|\\([[:punct:]\n])|\]\([^) ]*(?: "[^"]*")?(?:\)|$)|!?\[|\*+|~~|<br>|\|',
                     '\1\2\3', 'g') END;
    line := btrim(regexp_replace(line, '[\u0001-\u0020]+', ' ', 'g'));

    -- The characters 1 and 2 stand around a match, until neighbouring ones are joined and take in the rest of their identifier.
    WITH word AS (
        SELECT *, fetchmill.stem(fetchmill.unaccent(folded), language) AS stem, sum(length(gap || word)) OVER (ORDER BY place) AS at
        FROM fetchmill.words(line COLLATE "default")
    ), marked AS (
        SELECT at, gap, word,
               ARRAY[stem, lag(stem) OVER w || ' ' || stem, stem || ' ' || lead(stem) OVER w,
                     CASE WHEN octet_length(word) > length(word) THEN fetchmill.stem(folded, language) END] && q.marked AS hit
        FROM word WINDOW w AS (ORDER BY place)
    ), shown AS (
        SELECT greatest(0, least(min(at) - 50, length(line) - 220)) AS start FROM (
            SELECT at FROM marked WHERE hit
            ORDER BY count(*) OVER (ORDER BY at RANGE BETWEEN CURRENT ROW AND 160 FOLLOWING) DESC, at LIMIT 1) densest)
    SELECT concat(CASE WHEN min(at - length(gap || word)) > 0 THEN chr(8230) END,
                  ltrim(string_agg(gap || CASE WHEN hit THEN chr(1) || word || chr(2) ELSE word END, '' ORDER BY at)),
                  CASE WHEN max(at) < length(line) THEN chr(8230) END)
    INTO line
    FROM marked, (SELECT CASE WHEN EXISTS (SELECT FROM marked WHERE hit) THEN start ELSE 0 END AS start FROM shown) s
    WHERE at BETWEEN start AND start + 220;
    line := regexp_replace(line, '\u0002([-_.:]*)\u0001', '\1', 'g');
    line := regexp_replace(line, '(\w*_)\u0001', chr(1) || '\1', 'g');
    line := regexp_replace(line, '\u0002(_\w*)', '\1' || chr(2), 'g');
    RETURN regexp_replace(regexp_replace(line, '\u0002\u0001', '', 'g'), '[\u0001\u0002]', '**', 'g');
END $_$;


CREATE FUNCTION fetchmill.stem(word text, language text) RETURNS text
    LANGUAGE plpgsql STABLE
    AS $$
BEGIN
    IF octet_length(word) = length(word) AND language IN ('arabic', 'armenian', 'greek', 'hindi', 'nepali', 'russian', 'tamil', 'yiddish') THEN
        language := 'english';
    END IF;
    word := coalesce(nullif((ts_lexize(('pg_catalog.' || language || '_stem')::regdictionary, word))[1], ''), word);
    RETURN fetchmill.unaccent(word);
END $$;


CREATE FUNCTION fetchmill.stem_hash(stem text) RETURNS bigint
    LANGUAGE sql IMMUTABLE
    RETURN (hashtext((stem COLLATE "C")) & 2147483647);


CREATE FUNCTION fetchmill.unaccent(word text) RETURNS text
    LANGUAGE sql STABLE
    RETURN CASE WHEN (octet_length(word) = length(word)) THEN word ELSE (translate(NORMALIZE(regexp_replace((NORMALIZE(word, NFD) COLLATE "C"), '[\u0300-\u036f]'::text, ''::text, 'g'::text)), 'ς'::text, 'σ'::text) COLLATE "default") END;


CREATE FUNCTION fetchmill.stems(words text[], language text) RETURNS text[]
    LANGUAGE sql STABLE
    RETURN ARRAY(SELECT fetchmill.stem(fetchmill.unaccent(word.word), stems.language) AS stem FROM unnest(stems.words) word(word));


CREATE FUNCTION fetchmill.strike_limit() RETURNS integer
    LANGUAGE sql IMMUTABLE
    RETURN 8;


CREATE FUNCTION fetchmill.unspaced() RETURNS text
    LANGUAGE sql IMMUTABLE
    RETURN '\u0e00-\u0eff\u3005-\u3007\u3040-\u30fa\u30fc-\u9fff\uac00-\ud7af\U00020000-\U0003ffff'::text;


CREATE FUNCTION fetchmill.words(source text) RETURNS TABLE(place bigint, gap text, word text, folded text)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT w.place,
     (w.found[1] COLLATE "default") AS found,
     (w.found[2] COLLATE "default") AS found,
     (lower((NORMALIZE(w.found[2], NFKC) COLLATE fetchmill.any_script)) COLLATE "default") AS lower
    FROM regexp_matches((words.source COLLATE "C"), format('([%1$s]*)([%2$s]|[^%1$s%2$s]+|$)'::text, '\u0001-\u002f\u003a-\u0040\u005b-\u0060\u007b-\u00bf\u00d7\u00f7\u060c-\u061f\u06d4\u0964\u0965\u2000-\u2bff\u3000-\u3004\u3008-\u303f\u30fb\ue000-\uf8ff\ufe00-\uffff\U0001f000-\U0001faff', fetchmill.unspaced()), 'g'::text) WITH ORDINALITY w(found, place);
END;


CREATE FUNCTION fetchmill.terms_of(query text, match text) RETURNS TABLE(role fetchmill.term_role, words text[], stress double precision)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 WITH part AS (
          SELECT p.n,
             p.found[1] AS source,
             (p.found[1] ~ '^-[^-]'::text) AS unwanted,
             (p.found[1] ~~ '%"'::text) AS quoted
            FROM regexp_matches(regexp_replace((NORMALIZE(terms_of.query, NFKC) COLLATE "C"), '[\u201c-\u201e]'::text, '"'::text, 'g'::text), '-?"[^"]*"|[^\s"]+'::text, 'g'::text) WITH ORDINALITY p(found, n)
         ), word AS (
          SELECT part.n,
             part.unwanted,
             part.quoted,
             words.place,
             words.gap,
             words.word,
             "left"(words.folded, 200) AS folded,
             "left"(lag(words.folded) OVER in_part, 200) AS before,
             ((lag(words.folded) OVER in_part IS NOT NULL) AND (words.gap ~ '^[-_.:\\]*$'::text)) AS joined,
             (
                 CASE
                     WHEN (words.gap = ''::text) THEN (lag(words.folded) OVER in_part || words.folded)
                     ELSE ''::text
                 END COLLATE "C") AS pair
            FROM part,
             LATERAL fetchmill.words((part.source COLLATE "default")) words(place, gap, word, folded)
           WHERE (words.folded <> ''::text)
           WINDOW in_part AS (PARTITION BY part.n ORDER BY words.place)
         ), wanted AS (
          SELECT word.n,
             word.unwanted,
             word.quoted,
             word.place,
             word.gap,
             word.word,
             word.folded,
             word.before,
             word.joined,
             word.pair,
             p.paired,
             ((NOT (word.quoted OR word.joined OR lead(word.joined, 1, false) OVER in_part)) AND (ts_lexize('english_stem'::regdictionary, word.folded) = '{}'::text[])) AS stop,
             (lead(p.paired, 1, false) OVER in_part AND (NOT p.paired)) AS starts_pair,
             (word.joined AND ((word.gap ~ '_'::text) OR ((word.gap ~ '[.:]'::text) AND (length(word.before) > 1) AND (length(word.folded) > 1)))) AS in_name,
             (
                 CASE
                     WHEN word.joined THEN translate(word.gap, ':\'::text, '.'::text)
                     WHEN (word.gap ~ '_$'::text) THEN ' _'::text
                     ELSE ' '::text
                 END || word.folded) AS spelling
            FROM word,
             LATERAL ( SELECT (word.pair ~ (('^['::text || fetchmill.unspaced()) || ']{2}$'::text)) AS "?column?") p(paired)
           WHERE (NOT word.unwanted)
           WINDOW in_part AS (PARTITION BY word.n ORDER BY word.place)
         ), whole AS (
          SELECT ltrim(string_agg(wanted.spelling, ''::text ORDER BY wanted.n, wanted.place)) AS name
            FROM wanted
          HAVING (sum(length(wanted.spelling)) <= 129)
         ), term(role, words, stress) AS (
          SELECT
                 CASE
                     WHEN wanted.quoted THEN 'quoted'::text
                     WHEN ((terms_of.match = 'any'::text) AND (wanted.pair ~ '^[\u30a1-\u30fc]{2}$'::text)) THEN 'piece'::text
                     ELSE 'word'::text
                 END AS "case",
                 CASE
                     WHEN wanted.paired THEN ARRAY[wanted.before, wanted.folded]
                     ELSE ARRAY[wanted.folded]
                 END AS "array",
             1 AS "?column?"
            FROM wanted
           WHERE ((NOT wanted.starts_pair) AND ((NOT wanted.stop) OR ( SELECT bool_and(wanted_1.stop) AS bool_and
                    FROM wanted wanted_1)))
         UNION ALL
          SELECT
                 CASE
                     WHEN wanted.in_name THEN 'name'::text
                     ELSE 'joined'::text
                 END AS "case",
             ARRAY[wanted.before, wanted.folded] AS "array",
             1
            FROM wanted
           WHERE (wanted.joined AND (NOT wanted.paired))
         UNION ALL
          SELECT 'defined'::text,
             ARRAY[whole.name] AS "array",
             3
            FROM whole
         UNION ALL
          SELECT 'defined'::text,
             ARRAY[upper(whole.name)] AS "array",
             4
            FROM whole
           WHERE ((upper(whole.name) <> whole.name) AND (strpos(terms_of.query, upper(whole.name)) > 0))
         UNION ALL
          SELECT 'defined'::text,
             ARRAY[ltrim(string_agg(wanted.spelling, ''::text ORDER BY wanted.place))] AS "array",
             2
            FROM wanted
           GROUP BY wanted.n
          HAVING (bool_or((wanted.in_name OR ((wanted.word COLLATE "C") ~ '[a-z][A-Z]'::text))) AND (sum(length(wanted.spelling)) <= 129))
         UNION ALL
          SELECT
                 CASE
                     WHEN (NOT word.unwanted) THEN 'phrase'::text
                     WHEN (count(*) = 1) THEN 'unwanted'::text
                     ELSE 'unwanted phrase'::text
                 END AS "case",
             array_agg(word.folded ORDER BY word.place) AS array_agg,
             1
            FROM word
           GROUP BY word.n, word.unwanted, word.quoted
          HAVING (word.unwanted OR (word.quoted AND (count(*) > 1)))
         UNION ALL
          SELECT
                 CASE terms_of.match
                     WHEN 'all'::text THEN 'phrase'::text
                     ELSE 'loanword'::text
                 END AS "case",
             string_to_array((run.run[1] COLLATE "default"), NULL::text) AS string_to_array,
             1
            FROM part,
             LATERAL regexp_matches(part.source,
                 CASE terms_of.match
                     WHEN 'all'::text THEN (('['::text || fetchmill.unspaced()) || ']{3,}'::text)
                     ELSE '[\u30a1-\u30fa\u30fc]{2,}'::text
                 END, 'g'::text) run(run)
           WHERE ((NOT part.unwanted) AND (NOT part.quoted))
         )
  SELECT (term.role)::fetchmill.term_role AS role,
     term.words,
     (sum(term.stress))::double precision AS sum
    FROM term
   GROUP BY term.role, term.words;
END;


CREATE FUNCTION fetchmill.today() RETURNS date
    LANGUAGE sql STABLE
    RETURN ((now() AT TIME ZONE 'UTC'::text))::date;


CREATE FUNCTION fetchmill.unindexed_pages(at_most bigint) RETURNS bigint
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET jit TO 'off'
    AS $$
BEGIN
    IF (SELECT stemmers FROM fetchmill.search_stemmers) <> fetchmill.stemmers() THEN
        RETURN (SELECT count(*) FROM (SELECT FROM fetchmill.page LIMIT at_most) waiting);
    END IF;
    RETURN (SELECT count(*) FROM (
        SELECT FROM fetchmill.search_backlog
        UNION ALL SELECT FROM fetchmill.search_rebuild, LATERAL (SELECT FROM fetchmill.page WHERE url_key >= next_key ORDER BY url_key) p
        LIMIT at_most) waiting);
END $$;


CREATE FUNCTION fetchmill.update_lanes(changes fetchmill.lane_change[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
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


CREATE FUNCTION fetchmill.url_key(url text) RETURNS uuid
    LANGUAGE sql STABLE PARALLEL SAFE
    RETURN (encode(substr(sha256(convert_to(url, 'UTF8'::name)), 1, 16), 'hex'::text))::uuid;


CREATE FUNCTION fetchmill.wake_sites(sites text[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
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


CREATE FUNCTION fetchmill.watermark() RETURNS timestamp with time zone
    LANGUAGE plpgsql
    AS $$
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


CREATE TABLE fetchmill.batch (
    id integer NOT NULL,
    name text NOT NULL,
    source text NOT NULL,
    state text DEFAULT 'active'::text NOT NULL,
    run integer DEFAULT 1 NOT NULL,
    options jsonb NOT NULL,
    revision integer DEFAULT 1 NOT NULL,
    gap interval NOT NULL,
    concurrency integer NOT NULL,
    daily integer NOT NULL,
    obeys_delay boolean NOT NULL,
    inputs text[] DEFAULT '{}'::text[] NOT NULL,
    limits text[] DEFAULT '{}'::text[] NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    started_at timestamp with time zone DEFAULT now() NOT NULL,
    every interval,
    run_began_at timestamp with time zone DEFAULT now() NOT NULL,
    next_run_at timestamp with time zone,
    requeue_lease timestamp with time zone,
    watched_from bigint[],
    webhook text,
    webhook_secret text,
    webhook_error text,
    stopped text,
    applied_no_index boolean DEFAULT false,
    CONSTRAINT batch_source_check CHECK ((source = ANY (ARRAY['enqueue'::text, 'nats'::text, 'calls'::text, 'mcp'::text, 'scrape'::text]))),
    CONSTRAINT batch_state_check CHECK ((state = ANY (ARRAY['active'::text, 'paused'::text, 'cancelled'::text])))
);


CREATE VIEW fetchmill.lent_meta AS
 SELECT j.key AS url_key,
    j.good_visit_id AS visit_id,
    v.audience,
    j.meta
   FROM fetchmill.job j,
    LATERAL ( SELECT fetchmill.audience(visit.private, visit.batch) AS audience
           FROM fetchmill.visit
          WHERE ((visit.id = j.good_visit_id) AND (visit.batch = ( SELECT batch.name
                   FROM fetchmill.batch
                  WHERE (batch.id = j.batch_id))))
         LIMIT 1) v
  WHERE ((j.meta IS NOT NULL) AND (j.good_visit_id IS NOT NULL));


CREATE TABLE fetchmill.page (
    url_key uuid NOT NULL,
    version_id bigint NOT NULL,
    visit_id bigint NOT NULL,
    fetched_at timestamp with time zone NOT NULL,
    changed_at timestamp with time zone NOT NULL,
    gone boolean DEFAULT false NOT NULL,
    no_index boolean DEFAULT false,
    recipe jsonb,
    signals jsonb
)
WITH (fillfactor='90');
ALTER TABLE ONLY fetchmill.page ALTER COLUMN recipe SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.page ALTER COLUMN signals SET STATISTICS 0;


CREATE VIEW fetchmill.reading AS
 SELECT c.url_key,
    v.id AS visit_id,
    c.id AS version_id,
    fetchmill.edition(c.id, c.rewrites) AS edition,
    c.url,
    COALESCE(v.rendered_url, v.final_url) AS final_url,
    c.site,
    (v.status)::integer AS status,
    v.tier,
    c.content_type,
    c.title,
    c.author,
    c.published_at,
    c.lang,
    c.markdown,
        CASE
            WHEN v.body_complete THEN encode(v.body_sha256, 'hex'::text)
            ELSE NULL::text
        END AS sha256,
    encode(c.markdown_sha256, 'hex'::text) AS markdown_sha256,
    v.bytes,
    v.body_complete,
    ((c.partial_reason IS NOT NULL) OR (NOT v.body_complete) OR v.partial) AS partial,
    v.headers,
    v.redirects,
    v.signals,
    v.fetched_at,
    ( SELECT visit.fetched_at
           FROM fetchmill.visit
          WHERE (visit.id = c.visit_id)) AS changed_at,
    COALESCE(c.partial_reason,
        CASE
            WHEN (NOT v.body_complete) THEN 'cut'::text
            WHEN v.partial THEN 'still_changing'::text
            ELSE NULL::text
        END) AS partial_reason,
    c.kept_share,
    c.description,
    c.canonical_url,
    c.data,
    v.fields,
    v.private,
    c.anchors,
    c.visit_id AS first_visit_id,
    c.source_sha256,
    c.extractor_version,
    c.in_place_of,
    COALESCE(c.extraction, jsonb_build_object('extractor', c.extractor, 'selector', c.selector, 'drop', c.dropped)) AS extraction,
    fetchmill.audience(v.private, v.batch) AS audience,
    v.aside,
    v.fields_digest,
    v.final_url AS answered_url
   FROM (fetchmill.visit v
     JOIN fetchmill.version c ON ((c.id = v.version_id)));


CREATE VIEW fetchmill.corpus_page AS
 SELECT p.url_key,
    p.gone,
    p.visit_id,
    p.version_id,
    r.edition,
    r.url,
    r.final_url,
    r.site,
    r.status,
    r.tier,
    r.content_type,
    r.title,
    r.author,
    r.published_at,
    r.lang,
    r.markdown,
    r.sha256,
    r.markdown_sha256,
    r.bytes,
    r.body_complete,
    r.partial,
    r.headers,
    r.redirects,
    COALESCE(p.signals, r.signals) AS signals,
    p.fetched_at,
    p.changed_at,
    r.partial_reason,
    r.kept_share,
    r.description,
    r.canonical_url,
    r.data,
    ( SELECT f.fields
           FROM fetchmill.visit f
          WHERE ((f.url_key = p.url_key) AND (f.fields IS NOT NULL) AND (f.version_id IS NOT NULL) AND (NOT f.aside) AND (fetchmill.audience(f.private, f.batch) = r.audience))
          ORDER BY f.fetched_at DESC, f.id DESC
         LIMIT 1) AS fields,
    r.private,
    r.anchors,
    ( SELECT m.meta
           FROM fetchmill.lent_meta m
          WHERE (m.url_key = p.url_key)
          ORDER BY m.visit_id DESC
         LIMIT 1) AS meta
   FROM (fetchmill.page p
     JOIN fetchmill.reading r ON (((r.url_key = p.url_key) AND (r.visit_id = p.visit_id))));


CREATE VIEW public.pages AS
 SELECT corpus_page.url,
    corpus_page.final_url,
    corpus_page.site,
    corpus_page.status,
    corpus_page.tier,
    corpus_page.content_type,
    corpus_page.title,
    corpus_page.author,
    corpus_page.published_at,
    corpus_page.lang,
    corpus_page.markdown,
    corpus_page.sha256,
    corpus_page.markdown_sha256,
    corpus_page.bytes,
    corpus_page.body_complete,
    corpus_page.partial,
    corpus_page.headers,
    corpus_page.redirects,
    corpus_page.signals,
    corpus_page.fetched_at,
    corpus_page.changed_at,
    corpus_page.partial_reason,
    corpus_page.kept_share,
    corpus_page.description,
    corpus_page.canonical_url,
    corpus_page.data,
    corpus_page.private
   FROM fetchmill.corpus_page
  WHERE (NOT corpus_page.gone);


CREATE FUNCTION public.search(query text, site text DEFAULT NULL::text, batch text DEFAULT NULL::text, max_results integer DEFAULT 100, public_only boolean DEFAULT false, match text DEFAULT 'all'::text, skip integer DEFAULT 0, embedding real[] DEFAULT NULL::real[], copies boolean DEFAULT false) RETURNS TABLE(url text, title text, rank real, snippet text, section text, anchor text)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT m.url,
     m.title,
     m.rank,
     fetchmill.snippet(m.version_id, m.passages, r.q) AS snippet,
     (fetchmill.best_passage(m.version_id, m.passages, r.q) ->> 'section'::text),
     (m.url || COALESCE((fetchmill.best_passage(m.version_id, m.passages, r.q) ->> 'fragment'::text), ''::text))
    FROM ( SELECT fetchmill.read_query(search.query, search.match) AS q
          OFFSET 0) r,
     LATERAL fetchmill.best_matches(r.q, search.match, search.embedding, search.site, search.batch, search.public_only, (search.copies IS TRUE), search.max_results, search.skip) m(version_id, rank, url, title, passages)
   WHERE (NOT (EXISTS ( SELECT pages.markdown
            FROM public.pages
           WHERE false)));
END;


CREATE TABLE fetchmill.arrival (
    batch_id integer NOT NULL,
    job_id bigint NOT NULL,
    number bigint NOT NULL
);


ALTER TABLE fetchmill.batch ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME fetchmill.batch_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE fetchmill.page_behind (
    url_key uuid NOT NULL,
    audience text NOT NULL,
    version_id bigint NOT NULL,
    visit_id bigint NOT NULL,
    fetched_at timestamp with time zone NOT NULL,
    changed_at timestamp with time zone NOT NULL,
    gone boolean NOT NULL,
    no_index boolean,
    recipe jsonb,
    signals jsonb
);


CREATE VIEW fetchmill.copy AS
 SELECT p.url_key,
    COALESCE(( SELECT fetchmill.audience(visit.private, visit.batch) AS audience
           FROM fetchmill.visit
          WHERE (visit.id = p.visit_id)), ''::text) AS audience,
    true AS in_front,
    p.version_id,
    p.visit_id,
    p.fetched_at,
    p.changed_at,
    p.gone,
    p.no_index,
    p.recipe,
    p.signals
   FROM fetchmill.page p
UNION ALL
 SELECT page_behind.url_key,
    page_behind.audience,
    false AS in_front,
    page_behind.version_id,
    page_behind.visit_id,
    page_behind.fetched_at,
    page_behind.changed_at,
    page_behind.gone,
    page_behind.no_index,
    page_behind.recipe,
    page_behind.signals
   FROM fetchmill.page_behind;


CREATE VIEW fetchmill.batch_page AS
 SELECT j.batch_id,
    j.key AS url_key,
    (j.good_visit_id IS NULL) AS gone,
    r.visit_id,
    r.version_id,
    r.edition,
    j.url,
    r.final_url,
    r.site,
    r.status,
    r.tier,
    r.content_type,
    r.title,
    r.author,
    r.published_at,
    r.lang,
    r.markdown,
    r.sha256,
    r.markdown_sha256,
    r.bytes,
    r.body_complete,
    r.partial,
    r.headers,
    r.redirects,
    COALESCE(( SELECT COALESCE(c.signals, ( SELECT visit.signals
                   FROM fetchmill.visit
                  WHERE (visit.id = c.visit_id))) AS "coalesce"
           FROM fetchmill.copy c
          WHERE ((NOT r.aside) AND ((c.url_key = j.key) AND (c.audience = r.audience)))), r.signals) AS signals,
        CASE
            WHEN (latest.change <> 'gone'::text) THEN latest.fetched_at
            ELSE ( SELECT max(visit.fetched_at) AS max
               FROM fetchmill.visit
              WHERE (((visit.url_key = j.key) AND (visit.batch = b.name)) AND (visit.change <> 'gone'::text)))
        END AS fetched_at,
    COALESCE(( SELECT visit.fetched_at
           FROM fetchmill.visit
          WHERE (((visit.url_key = j.key) AND (visit.batch = b.name)) AND (visit.change = ANY (ARRAY['new'::text, 'changed'::text])))
          ORDER BY visit.fetched_at DESC
         LIMIT 1), r.changed_at) AS changed_at,
    r.partial_reason,
    r.kept_share,
    r.description,
    r.canonical_url,
    r.data,
    r.fields,
    r.private,
    r.anchors,
    j.meta
   FROM (((fetchmill.job j
     CROSS JOIN LATERAL ( SELECT batch.name
           FROM fetchmill.batch
          WHERE (batch.id = j.batch_id)
         LIMIT 1) b)
     CROSS JOIN LATERAL ( SELECT visit.change,
            visit.fetched_at
           FROM fetchmill.visit
          WHERE (((visit.url_key = j.key) AND (visit.batch = b.name)) AND (visit.change IS NOT NULL))
          ORDER BY visit.fetched_at DESC
         LIMIT 1) latest)
     LEFT JOIN LATERAL ( SELECT reading.url_key,
            reading.visit_id,
            reading.version_id,
            reading.edition,
            reading.url,
            reading.final_url,
            reading.site,
            reading.status,
            reading.tier,
            reading.content_type,
            reading.title,
            reading.author,
            reading.published_at,
            reading.lang,
            reading.markdown,
            reading.sha256,
            reading.markdown_sha256,
            reading.bytes,
            reading.body_complete,
            reading.partial,
            reading.headers,
            reading.redirects,
            reading.signals,
            reading.fetched_at,
            reading.changed_at,
            reading.partial_reason,
            reading.kept_share,
            reading.description,
            reading.canonical_url,
            reading.data,
            reading.fields,
            reading.private,
            reading.anchors,
            reading.first_visit_id,
            reading.source_sha256,
            reading.extractor_version,
            reading.in_place_of,
            reading.extraction,
            reading.audience,
            reading.aside,
            reading.fields_digest,
            reading.answered_url
           FROM fetchmill.reading
          WHERE (reading.visit_id = COALESCE(j.good_visit_id, ( SELECT max((visit.id + 0)) AS max
                   FROM fetchmill.visit
                  WHERE (((visit.url_key = j.key) AND (visit.batch = b.name)) AND (visit.change <> 'gone'::text) AND (visit.bytes IS NOT NULL)))))
         LIMIT 1) r ON (true));


CREATE VIEW fetchmill.behind_page AS
 SELECT p.url_key,
    p.gone,
    p.visit_id,
    p.version_id,
    r.edition,
    r.url,
    r.final_url,
    r.site,
    r.status,
    r.tier,
    r.content_type,
    r.title,
    r.author,
    r.published_at,
    r.lang,
    r.markdown,
    r.sha256,
    r.markdown_sha256,
    r.bytes,
    r.body_complete,
    r.partial,
    r.headers,
    r.redirects,
    COALESCE(p.signals, r.signals) AS signals,
    p.fetched_at,
    p.changed_at,
    r.partial_reason,
    r.kept_share,
    r.description,
    r.canonical_url,
    r.data,
    r.fields,
    r.private,
    r.anchors,
    ( SELECT m.meta
           FROM fetchmill.lent_meta m
          WHERE ((m.url_key = p.url_key) AND (m.audience = p.audience))
          ORDER BY m.visit_id DESC
         LIMIT 1) AS meta
   FROM (fetchmill.page_behind p
     JOIN fetchmill.reading r ON (((r.url_key = p.url_key) AND (r.visit_id = p.visit_id))));


CREATE TABLE fetchmill.blocked_host (
    host_key text NOT NULL COLLATE pg_catalog."C",
    blocked_at timestamp with time zone DEFAULT now() NOT NULL
);


CREATE TABLE fetchmill.blocked_url (
    url_key uuid NOT NULL,
    url text NOT NULL,
    blocked_at timestamp with time zone DEFAULT now() NOT NULL
);


CREATE VIEW fetchmill.blocks AS
 SELECT blocked_url.url,
    NULL::text AS host,
    blocked_url.blocked_at
   FROM fetchmill.blocked_url
UNION ALL
 SELECT NULL::text AS url,
    (ltrim(reverse(blocked_host.host_key), '.'::text) COLLATE "default") AS host,
    blocked_host.blocked_at
   FROM fetchmill.blocked_host;


CREATE TABLE fetchmill.body (
    sha256 bytea NOT NULL,
    packing text NOT NULL,
    data bytea NOT NULL,
    pack uuid,
    start integer,
    size integer
);
ALTER TABLE ONLY fetchmill.body ALTER COLUMN sha256 SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.body ALTER COLUMN data SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.body ALTER COLUMN data SET STORAGE EXTERNAL;


CREATE TABLE fetchmill.call (
    id uuid NOT NULL,
    batch_id integer NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    cancelled boolean DEFAULT false NOT NULL,
    input text NOT NULL,
    request bytea NOT NULL,
    url_key uuid,
    reuse_scope bigint,
    follows uuid,
    answer bytea
);


CREATE TABLE fetchmill.corpus (
    id uuid NOT NULL
);


CREATE TABLE fetchmill.crawl_ledger (
    batch_id integer NOT NULL,
    site integer NOT NULL,
    lead integer NOT NULL,
    run integer NOT NULL,
    open integer NOT NULL,
    waiting integer NOT NULL,
    gains integer NOT NULL,
    misses double precision NOT NULL,
    samples integer NOT NULL,
    set_aside boolean NOT NULL
)
WITH (fillfactor='70');


CREATE TABLE fetchmill.crawl_link (
    id bigint NOT NULL,
    same uuid NOT NULL,
    batch_id integer NOT NULL,
    site integer NOT NULL,
    lead integer NOT NULL,
    via integer NOT NULL,
    depth integer NOT NULL,
    trusted boolean NOT NULL,
    url text NOT NULL,
    start_url text NOT NULL,
    scope_root text NOT NULL
);


ALTER TABLE fetchmill.crawl_link ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME fetchmill.crawl_link_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE fetchmill.crawl_print (
    print bigint NOT NULL,
    batch_id integer NOT NULL,
    site integer NOT NULL,
    page integer NOT NULL
);


CREATE TABLE fetchmill.crawl_twin (
    same uuid NOT NULL,
    key uuid NOT NULL,
    batch_id integer NOT NULL
);


CREATE TABLE fetchmill.delivery (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    batch_id integer NOT NULL,
    body text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    due_at timestamp with time zone DEFAULT now() NOT NULL,
    headers jsonb,
    visit_id bigint
);


ALTER TABLE fetchmill.embed_backlog ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME fetchmill.embed_backlog_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE fetchmill.feed_start (
    batch text NOT NULL,
    at timestamp with time zone NOT NULL
);


CREATE VIEW fetchmill.holding AS
 SELECT v.url_key,
    v.id AS visit_id,
    v.version_id,
    fetchmill.audience(v.private, v.batch) AS audience,
    v.aside,
    j.batch_id,
    j.meta
   FROM fetchmill.visit v,
    LATERAL ( SELECT job.batch_id,
            job.meta
           FROM fetchmill.job
          WHERE ((job.batch_id = ( SELECT batch.id
                   FROM fetchmill.batch
                  WHERE (batch.name = v.batch))) AND (job.key = v.url_key) AND (job.good_visit_id = v.id))
         LIMIT 1) j
  WHERE ((v.version_id IS NOT NULL) AND (v.bytes IS NOT NULL));


ALTER TABLE fetchmill.job ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME fetchmill.job_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE fetchmill.lane (
    site text NOT NULL COLLATE pg_catalog."C",
    batch_id integer NOT NULL,
    class fetchmill.class NOT NULL,
    queued integer NOT NULL,
    served_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    ready_at timestamp with time zone,
    strikes integer DEFAULT 0 NOT NULL,
    doubted_at timestamp with time zone
)
WITH (fillfactor='70');


CREATE TABLE fetchmill.loose_pack (
    pack uuid NOT NULL,
    due_at timestamp with time zone DEFAULT now() NOT NULL,
    sweeping boolean DEFAULT false NOT NULL,
    failed boolean DEFAULT false NOT NULL
);


CREATE TABLE fetchmill.loss (
    job_id bigint NOT NULL,
    visit_id bigint NOT NULL,
    url_key uuid NOT NULL,
    gist bigint NOT NULL,
    wording bigint NOT NULL,
    former_gist bigint NOT NULL,
    former_wording bigint NOT NULL,
    batch_id integer NOT NULL,
    held boolean DEFAULT false NOT NULL,
    site text NOT NULL COLLATE pg_catalog."C",
    error text,
    detail jsonb,
    entry bytea NOT NULL
);


CREATE TABLE fetchmill.object_store (
    only_row boolean DEFAULT true NOT NULL,
    location text NOT NULL,
    endpoint text NOT NULL,
    CONSTRAINT object_store_only_row_check CHECK (only_row)
);


CREATE TABLE fetchmill.origin_header (
    batch_id integer NOT NULL,
    origin text NOT NULL COLLATE pg_catalog."C",
    headers jsonb NOT NULL
);


CREATE TABLE fetchmill.origin_steps (
    batch_id integer NOT NULL,
    origin text NOT NULL COLLATE pg_catalog."C",
    steps jsonb NOT NULL,
    private boolean NOT NULL
);


CREATE TABLE fetchmill.outbox (
    id bigint NOT NULL,
    state text NOT NULL,
    event text NOT NULL
);
ALTER TABLE ONLY fetchmill.outbox ALTER COLUMN event SET STATISTICS 0;


ALTER TABLE fetchmill.outbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME fetchmill.outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE fetchmill.pending_index (
    name text NOT NULL,
    definition text NOT NULL
);


CREATE TABLE fetchmill.robots (
    origin text NOT NULL COLLATE pg_catalog."C",
    route bigint NOT NULL,
    site text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL,
    until timestamp with time zone NOT NULL,
    fetched_at timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL,
    crawl_delay interval DEFAULT '00:00:00'::interval NOT NULL,
    body bytea,
    CONSTRAINT robots_state_check CHECK ((state = ANY (ARRAY['fetching'::text, 'known'::text])))
);
ALTER TABLE ONLY fetchmill.robots ALTER COLUMN body SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.robots ALTER COLUMN body SET COMPRESSION lz4;


CREATE TABLE fetchmill.robots_failure (
    origin text NOT NULL COLLATE pg_catalog."C",
    batch_id integer NOT NULL,
    site text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL,
    until timestamp with time zone NOT NULL,
    failures integer NOT NULL,
    detail jsonb NOT NULL,
    CONSTRAINT robots_failure_state_check CHECK ((state = ANY (ARRAY['failing'::text, 'down'::text])))
);


CREATE TABLE fetchmill.schema_version (
    id integer NOT NULL,
    version_id bigint NOT NULL,
    is_applied boolean NOT NULL,
    tstamp timestamp without time zone DEFAULT now() NOT NULL
);


ALTER TABLE fetchmill.schema_version ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME fetchmill.schema_version_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE fetchmill.scrape_job (
    batch_id integer NOT NULL,
    request jsonb NOT NULL,
    announcing boolean DEFAULT false NOT NULL,
    announced bigint,
    numbered_to timestamp with time zone,
    revision integer DEFAULT 1 NOT NULL
);


ALTER TABLE fetchmill.search_backlog ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME fetchmill.search_backlog_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE fetchmill.search_chunk (
    id uuid NOT NULL,
    url_key uuid NOT NULL,
    text_key uuid NOT NULL,
    version_id bigint NOT NULL,
    model bigint NOT NULL,
    passages int4range NOT NULL,
    site text NOT NULL,
    signs bit varying NOT NULL
);


CREATE TABLE fetchmill.search_vector (
    id uuid NOT NULL,
    vector smallint[] NOT NULL
);
ALTER TABLE ONLY fetchmill.search_vector ALTER COLUMN vector SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.search_vector ALTER COLUMN vector SET STORAGE EXTERNAL;


CREATE VIEW fetchmill.searchable AS
 SELECT copy.url_key,
    copy.version_id,
    max(copy.visit_id) AS visit_id,
    bool_or(fetchmill.says('noindex'::text, copy.signals, copy.visit_id)) AS says_noindex,
    bool_or(fetchmill.says('ai_opt_out'::text, copy.signals, copy.visit_id)) AS opts_out
   FROM fetchmill.copy
  WHERE ((NOT copy.gone) AND (copy.no_index IS NOT TRUE))
  GROUP BY copy.url_key, copy.version_id;


CREATE TABLE fetchmill.session_witness (
    batch_id integer NOT NULL,
    origin text NOT NULL COLLATE pg_catalog."C",
    job_ids bigint[] NOT NULL,
    marked boolean NOT NULL
);


CREATE TABLE fetchmill.site (
    name text NOT NULL COLLATE pg_catalog."C",
    next_at timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL,
    blocked_until timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL,
    crawl_delay interval DEFAULT '00:00:00'::interval NOT NULL,
    answered_at timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL,
    running integer DEFAULT 0 NOT NULL,
    strikes integer DEFAULT 0 NOT NULL,
    doubted_at timestamp with time zone,
    day date DEFAULT '-infinity'::date NOT NULL,
    day_fetches integer DEFAULT 0 NOT NULL,
    day_calls integer DEFAULT 0 NOT NULL,
    rule_gap interval,
    rule_concurrency integer,
    rule_daily integer,
    rule_waive_delay boolean DEFAULT false NOT NULL
)
WITH (fillfactor='70');


CREATE TABLE fetchmill.site_cookies (
    batch_id integer NOT NULL,
    site text NOT NULL COLLATE pg_catalog."C",
    cookies jsonb NOT NULL,
    generation integer DEFAULT 1 NOT NULL,
    sign_in jsonb,
    sign_in_at timestamp with time zone,
    probation_until timestamp with time zone
);


CREATE TABLE fetchmill.site_lease (
    site text NOT NULL COLLATE pg_catalog."C",
    worker uuid NOT NULL,
    slots integer NOT NULL,
    jobs integer NOT NULL
)
WITH (fillfactor='70');


CREATE TABLE fetchmill.site_watch (
    batch_id integer NOT NULL,
    site text NOT NULL COLLATE pg_catalog."C",
    run integer NOT NULL,
    pages bigint NOT NULL,
    well bigint DEFAULT 0 NOT NULL,
    accepted boolean DEFAULT false NOT NULL,
    unsettled bigint DEFAULT 0 NOT NULL
);


CREATE TABLE fetchmill.snapshot (
    visit_id bigint NOT NULL,
    series bytea NOT NULL
);


CREATE TABLE fetchmill.spare_body (
    sha256 bytea NOT NULL
);

ALTER TABLE ONLY fetchmill.spare_body REPLICA IDENTITY FULL;


CREATE VIEW fetchmill.stemmer AS
 SELECT unnest(string_to_array(known.tags, ' '::text)) AS tag,
    known.language
   FROM ( VALUES ('ar'::text,'arabic'::text), ('hy'::text,'armenian'::text), ('eu'::text,'basque'::text), ('ca'::text,'catalan'::text), ('da'::text,'danish'::text), ('nl'::text,'dutch'::text), ('en'::text,'english'::text), ('et'::text,'estonian'::text), ('fi'::text,'finnish'::text), ('fr'::text,'french'::text), ('de'::text,'german'::text), ('el'::text,'greek'::text), ('hi'::text,'hindi'::text), ('hu'::text,'hungarian'::text), ('id'::text,'indonesian'::text), ('ga'::text,'irish'::text), ('it'::text,'italian'::text), ('lt'::text,'lithuanian'::text), ('ne'::text,'nepali'::text), ('no nb nn'::text,'norwegian'::text), ('pt'::text,'portuguese'::text), ('ro'::text,'romanian'::text), ('ru'::text,'russian'::text), ('sr'::text,'serbian'::text), ('es'::text,'spanish'::text), ('sv'::text,'swedish'::text), ('ta'::text,'tamil'::text), ('tr'::text,'turkish'::text), ('yi'::text,'yiddish'::text)) known(tags, language)
  WHERE (EXISTS ( SELECT
           FROM pg_ts_dict
          WHERE ((pg_ts_dict.dictname = ((known.language || '_stem'::text))::name) AND (pg_ts_dict.dictnamespace = ('pg_catalog'::regnamespace)::oid))));


CREATE TABLE fetchmill.tally (
    batch_id integer NOT NULL,
    at timestamp with time zone NOT NULL,
    kind text NOT NULL,
    state text NOT NULL,
    error text NOT NULL,
    tier text NOT NULL,
    change text NOT NULL,
    n bigint NOT NULL,
    partial_reason text DEFAULT ''::text NOT NULL
);


CREATE TABLE fetchmill.upload (
    id uuid NOT NULL,
    batch_id integer NOT NULL,
    chunks integer,
    admitted integer DEFAULT 0 NOT NULL,
    added bigint DEFAULT 0 NOT NULL
);


CREATE TABLE fetchmill.upload_chunk (
    upload_id uuid NOT NULL,
    number integer NOT NULL
);


CREATE VIEW fetchmill.vector_space AS
 SELECT e.model,
    c.dimensions,
    format('search_chunk_near_%s_%s'::text, to_hex(e.model), c.dimensions) AS near_index,
    ( SELECT ((pg_extension.extnamespace)::regnamespace)::text AS extnamespace
           FROM pg_extension
          WHERE ((pg_extension.extname = 'vector'::name) AND ((string_to_array(pg_extension.extversion, '.'::text))::integer[] >= '{0,8}'::integer[]))) AS pgvector_schema
   FROM fetchmill.embedder e,
    LATERAL ( SELECT length((search_chunk.signs)::"bit") AS dimensions
           FROM fetchmill.search_chunk
          WHERE (search_chunk.model = e.model)
          ORDER BY search_chunk.text_key
         LIMIT 1) c;


ALTER TABLE fetchmill.version ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME fetchmill.version_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


ALTER TABLE fetchmill.visit ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME fetchmill.visit_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE fetchmill.worker (
    id uuid NOT NULL,
    host text NOT NULL,
    pid integer NOT NULL,
    version text NOT NULL,
    slots integer NOT NULL,
    running integer NOT NULL,
    started_at timestamp with time zone DEFAULT now() NOT NULL,
    seen_at timestamp with time zone DEFAULT now() NOT NULL,
    fault text
);


CREATE VIEW public.batches AS
 SELECT b.name,
        CASE
            WHEN (b.state = 'cancelled'::text) THEN 'cancelled'::text
            WHEN (b.stopped IS NOT NULL) THEN 'paused'::text
            WHEN ((t.open = 0) AND (NOT u.receiving) AND (b.requeue_lease IS NULL)) THEN 'finished'::text
            WHEN (b.state = 'paused'::text) THEN 'paused'::text
            WHEN u.receiving THEN 'receiving'::text
            ELSE 'running'::text
        END AS state,
    t.total,
    (t.open - COALESCE(r.n, (0)::bigint)) AS queued,
    COALESCE(r.n, (0)::bigint) AS running,
    t.done,
    t.failed,
    t.cancelled,
    b.run,
    b.limits,
    b.inputs,
    b.created_at,
        CASE
            WHEN (b.state = 'active'::text) THEN b.next_run_at
            ELSE NULL::timestamp with time zone
        END AS next_run_at,
    COALESCE(b.stopped,
        CASE
            WHEN (l.held > 0) THEN 'losses_held'::text
            ELSE NULL::text
        END) AS stopped,
    l.held
   FROM ((((fetchmill.batch b
     CROSS JOIN LATERAL ( SELECT (COALESCE(sum(tally.n), (0)::numeric))::bigint AS total,
            (COALESCE(sum(tally.n) FILTER (WHERE (tally.state = 'queued'::text)), (0)::numeric))::bigint AS open,
            (COALESCE(sum(tally.n) FILTER (WHERE (tally.state = 'done'::text)), (0)::numeric))::bigint AS done,
            (COALESCE(sum(tally.n) FILTER (WHERE (tally.state = 'failed'::text)), (0)::numeric))::bigint AS failed,
            (COALESCE(sum(tally.n) FILTER (WHERE (tally.state = 'cancelled'::text)), (0)::numeric))::bigint AS cancelled
           FROM fetchmill.tally
          WHERE (tally.batch_id = b.id)) t)
     CROSS JOIN LATERAL ( SELECT (EXISTS ( SELECT
                   FROM fetchmill.upload
                  WHERE ((upload.batch_id = b.id) AND ((upload.chunks IS NULL) OR (upload.admitted < upload.chunks))))) AS receiving) u)
     CROSS JOIN LATERAL ( SELECT count(*) AS held
           FROM fetchmill.loss
          WHERE ((loss.batch_id = b.id) AND loss.held)) l)
     LEFT JOIN ( SELECT running.batch_id,
            count(*) AS n
           FROM ( SELECT job.batch_id
                   FROM fetchmill.job
                  WHERE (job.state = 'running'::text)
                 OFFSET 0) running
          GROUP BY running.batch_id) r ON ((r.batch_id = b.id)));


CREATE VIEW public.fetches AS
 SELECT visit.batch,
    visit.url,
    COALESCE(visit.rendered_url, visit.final_url) AS final_url,
    visit.fetched_at,
    (visit.status)::integer AS status,
    visit.error,
    visit.change,
        CASE
            WHEN visit.body_complete THEN encode(visit.body_sha256, 'hex'::text)
            ELSE NULL::text
        END AS sha256,
    encode(visit.markdown_sha256, 'hex'::text) AS markdown_sha256,
    visit.headers,
    visit.redirects,
    visit.reused
   FROM ( SELECT visit_1.batch,
            visit_1.url,
            visit_1.rendered_url,
            visit_1.final_url,
            visit_1.fetched_at,
            visit_1.status,
            visit_1.error,
            visit_1.change,
            visit_1.body_complete,
            visit_1.body_sha256,
            visit_1.markdown_sha256,
            visit_1.headers,
            visit_1.redirects,
            visit_1.reused
           FROM fetchmill.visit visit_1) visit;


CREATE VIEW public.jobs AS
 SELECT j.id,
    b.name AS batch,
    j.url,
    COALESCE(j.input, j.url) AS input,
    (NULLIF(j.site, ''::text) COLLATE "default") AS site,
    j.state,
    (v.status)::integer AS status,
        CASE
            WHEN (v.status = 304) THEN
            CASE
                WHEN good.body_complete THEN encode(good.body_sha256, 'hex'::text)
                ELSE NULL::text
            END
            WHEN v.body_complete THEN encode(v.body_sha256, 'hex'::text)
            ELSE NULL::text
        END AS sha256,
    j.error,
    j.detail,
    (j.attempts)::integer AS attempts,
    j.change,
    j.depth,
    j.meta,
    j.created_at,
    j.finished_at,
    j.kind,
    j.tier,
    j.run,
    good.fields
   FROM (((fetchmill.job j
     JOIN fetchmill.batch b ON ((b.id = j.batch_id)))
     LEFT JOIN fetchmill.visit v ON ((v.id = j.visit_id)))
     LEFT JOIN fetchmill.visit good ON ((good.id = j.good_visit_id)));


CREATE VIEW public.links AS
 SELECT c.url AS from_url,
    split_part(line.line, '	'::text, 1) AS to_url,
    split_part(line.line, '	'::text, 2) AS text
   FROM (fetchmill.page p
     JOIN fetchmill.version c ON (((c.url_key = p.url_key) AND (c.id = p.version_id)))),
    LATERAL string_to_table(c.links, '
'::text) line(line)
  WHERE (NOT p.gone);


CREATE VIEW public.versions AS
 SELECT reading.url,
    reading.final_url,
    reading.site,
    reading.status,
    reading.tier,
    reading.content_type,
    reading.title,
    reading.author,
    reading.published_at,
    reading.lang,
    reading.markdown,
    reading.sha256,
    reading.markdown_sha256,
    reading.bytes,
    reading.body_complete,
    reading.partial,
    reading.headers,
    reading.redirects,
    reading.signals,
    reading.fetched_at,
    reading.fetched_at AS changed_at,
    reading.partial_reason,
    reading.kept_share,
    reading.description,
    reading.canonical_url,
    reading.data,
    reading.private
   FROM fetchmill.reading
  WHERE ((reading.visit_id = reading.first_visit_id) AND (NOT reading.aside));


INSERT INTO fetchmill.batch OVERRIDING SYSTEM VALUE VALUES (1, 'site', 'enqueue', 'active', 2, '{"ocr": "auto", "drop": "", "crawl": true, "depth": null, "field": null, "proxy": "", "scope": "path", "steps": null, "headed": false, "header": null, "locale": "", "render": "auto", "within": "", "contact": "", "cookies": null, "exclude": null, "include": null, "max-age": 600000000000, "retries": 3, "sign-in": null, "timeout": 25000000000, "comments": false, "no-index": false, "ocr-lang": "eng", "selector": "", "site-rpm": 0, "viewport": "1280x800", "wait-for": 0, "extractor": "auto", "html-only": false, "max-bytes": "10485760", "max-pages": 0, "allow-host": null, "deny-hosts": null, "follow-all": false, "retry-wait": 5000000000, "screenshot": "", "site-daily": 0, "user-agent": "", "allow-ports": ["80", "443"], "exclude-url": null, "include-url": null, "signed-in-if": "", "strip-params": null, "allow-private": null, "exclude-regex": null, "ignore-robots": false, "include-regex": null, "max-redirects": 10, "browser-profile": "", "site-concurrency": 2, "max-document-bytes": "0"}', 1, '00:00:00', 2, 0, true, '{list.csv}', '{}', '2027-01-02 12:59:44.460626+00', '2027-01-02 12:59:45.148289+00', NULL, '2027-01-02 12:59:45.148289+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, false);
INSERT INTO fetchmill.batch OVERRIDING SYSTEM VALUE VALUES (2, 'private', 'enqueue', 'active', 1, '{"ocr": "auto", "drop": "", "crawl": false, "depth": null, "field": ["name=h1"], "proxy": "", "scope": "path", "steps": null, "headed": false, "header": null, "locale": "", "render": "auto", "within": "", "contact": "", "cookies": null, "exclude": null, "include": null, "max-age": 600000000000, "retries": 3, "sign-in": null, "timeout": 25000000000, "comments": false, "no-index": false, "ocr-lang": "eng", "selector": "", "site-rpm": 0, "viewport": "1280x800", "wait-for": 0, "extractor": "auto", "html-only": false, "max-bytes": "10485760", "max-pages": 0, "allow-host": null, "deny-hosts": null, "follow-all": false, "retry-wait": 5000000000, "screenshot": "", "site-daily": 0, "user-agent": "", "allow-ports": ["80", "443"], "exclude-url": null, "include-url": null, "signed-in-if": "", "strip-params": null, "allow-private": null, "exclude-regex": null, "ignore-robots": false, "include-regex": null, "max-redirects": 10, "browser-profile": "", "site-concurrency": 2, "max-document-bytes": "0"}', 2, '00:00:00', 2, 0, true, '{http://127.0.164.44:41121/report,http://127.0.164.44:41121/erased,http://127.0.164.44:41121/signed-in}', '{}', '2027-01-02 12:59:45.564479+00', '2027-01-02 12:59:45.5715+00', '87600:00:00', '2027-01-02 12:59:45.564479+00', '2036-12-30 12:59:45.564479+00', NULL, '{0,0,0}', NULL, NULL, NULL, NULL, false);
INSERT INTO fetchmill.batch OVERRIDING SYSTEM VALUE VALUES (3, 'members', 'enqueue', 'active', 1, '{"ocr": "auto", "drop": "", "crawl": true, "depth": null, "field": null, "proxy": "", "scope": "path", "steps": null, "headed": false, "header": null, "locale": "", "render": "auto", "within": "", "contact": "", "cookies": null, "exclude": null, "include": null, "max-age": 600000000000, "retries": 3, "sign-in": null, "timeout": 25000000000, "comments": false, "no-index": false, "ocr-lang": "eng", "selector": "", "site-rpm": 0, "viewport": "1280x800", "wait-for": 0, "extractor": "auto", "html-only": false, "max-bytes": "10485760", "max-pages": 0, "allow-host": null, "deny-hosts": null, "follow-all": false, "retry-wait": 5000000000, "screenshot": "", "site-daily": 0, "user-agent": "", "allow-ports": ["80", "443"], "exclude-url": null, "include-url": null, "signed-in-if": "", "strip-params": null, "allow-private": null, "exclude-regex": null, "ignore-robots": false, "include-regex": null, "max-redirects": 10, "browser-profile": "", "site-concurrency": 2, "max-document-bytes": "0"}', 2, '00:00:00', 2, 0, true, '{http://127.0.164.45:33415/p/}', '{}', '2027-01-02 12:59:45.914102+00', '2027-01-02 12:59:45.921661+00', NULL, '2027-01-02 12:59:45.914102+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, false);
INSERT INTO fetchmill.batch OVERRIDING SYSTEM VALUE VALUES (4, 'public', 'enqueue', 'active', 1, '{"ocr": "auto", "drop": "", "crawl": false, "depth": null, "field": null, "proxy": "", "scope": "path", "steps": null, "headed": false, "header": null, "locale": "", "render": "auto", "within": "", "contact": "", "cookies": null, "exclude": null, "include": null, "max-age": 600000000000, "retries": 3, "sign-in": null, "timeout": 25000000000, "comments": false, "no-index": false, "ocr-lang": "eng", "selector": "", "site-rpm": 0, "viewport": "1280x800", "wait-for": 0, "extractor": "auto", "html-only": false, "max-bytes": "10485760", "max-pages": 0, "allow-host": null, "deny-hosts": null, "follow-all": false, "retry-wait": 5000000000, "screenshot": "", "site-daily": 0, "user-agent": "", "allow-ports": ["80", "443"], "exclude-url": null, "include-url": null, "signed-in-if": "", "strip-params": null, "allow-private": null, "exclude-regex": null, "ignore-robots": false, "include-regex": null, "max-redirects": 10, "browser-profile": "", "site-concurrency": 2, "max-document-bytes": "0"}', 1, '00:00:00', 2, 0, true, '{http://127.0.164.44:41121/both}', '{}', '2027-01-02 12:59:46.064161+00', '2027-01-02 12:59:46.074619+00', NULL, '2027-01-02 12:59:46.064161+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, false);
INSERT INTO fetchmill.batch OVERRIDING SYSTEM VALUE VALUES (5, 'behind', 'enqueue', 'active', 1, '{"ocr": "auto", "drop": "", "crawl": false, "depth": null, "field": null, "proxy": "", "scope": "path", "steps": null, "headed": false, "header": null, "locale": "", "render": "auto", "within": "", "contact": "", "cookies": null, "exclude": null, "include": null, "max-age": 600000000000, "retries": 3, "sign-in": null, "timeout": 25000000000, "comments": false, "no-index": false, "ocr-lang": "eng", "selector": "", "site-rpm": 0, "viewport": "1280x800", "wait-for": 0, "extractor": "auto", "html-only": false, "max-bytes": "10485760", "max-pages": 0, "allow-host": null, "deny-hosts": null, "follow-all": false, "retry-wait": 5000000000, "screenshot": "", "site-daily": 0, "user-agent": "", "allow-ports": ["80", "443"], "exclude-url": null, "include-url": null, "signed-in-if": "", "strip-params": null, "allow-private": null, "exclude-regex": null, "ignore-robots": false, "include-regex": null, "max-redirects": 10, "browser-profile": "", "site-concurrency": 2, "max-document-bytes": "0"}', 2, '00:00:00', 2, 0, true, '{http://127.0.164.44:41121/both}', '{}', '2027-01-02 12:59:46.176166+00', '2027-01-02 12:59:46.186705+00', NULL, '2027-01-02 12:59:46.176166+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, false);
INSERT INTO fetchmill.batch OVERRIDING SYSTEM VALUE VALUES (6, 'steps', 'enqueue', 'active', 1, '{"ocr": "auto", "drop": "", "crawl": false, "depth": null, "field": null, "proxy": "", "scope": "path", "steps": null, "headed": false, "header": null, "locale": "", "render": "auto", "within": "", "contact": "", "cookies": null, "exclude": null, "include": null, "max-age": 600000000000, "retries": 3, "sign-in": null, "timeout": 25000000000, "comments": false, "no-index": false, "ocr-lang": "eng", "selector": "", "site-rpm": 0, "viewport": "1280x800", "wait-for": 0, "extractor": "auto", "html-only": false, "max-bytes": "10485760", "max-pages": 0, "allow-host": null, "deny-hosts": null, "follow-all": false, "retry-wait": 5000000000, "screenshot": "viewport", "site-daily": 0, "user-agent": "", "allow-ports": ["80", "443"], "exclude-url": null, "include-url": null, "signed-in-if": "", "strip-params": null, "allow-private": null, "exclude-regex": null, "ignore-robots": false, "include-regex": null, "max-redirects": 10, "browser-profile": "", "site-concurrency": 2, "max-document-bytes": "0"}', 2, '00:00:00', 2, 0, true, '{http://127.0.164.44:41121/prices}', '{}', '2027-01-02 12:59:46.307051+00', '2027-01-02 12:59:46.328541+00', NULL, '2027-01-02 12:59:46.307051+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, false);
INSERT INTO fetchmill.batch OVERRIDING SYSTEM VALUE VALUES (7, 'paused', 'enqueue', 'paused', 1, '{"ocr": "auto", "drop": "", "crawl": false, "depth": null, "field": null, "proxy": "", "scope": "path", "steps": null, "headed": false, "header": null, "locale": "", "render": "auto", "within": "", "contact": "", "cookies": null, "exclude": null, "include": null, "max-age": 600000000000, "retries": 3, "sign-in": null, "timeout": 25000000000, "comments": false, "no-index": false, "ocr-lang": "eng", "selector": "", "site-rpm": 0, "viewport": "1280x800", "wait-for": 0, "extractor": "auto", "html-only": false, "max-bytes": "10485760", "max-pages": 0, "allow-host": null, "deny-hosts": null, "follow-all": false, "retry-wait": 5000000000, "screenshot": "", "site-daily": 1, "user-agent": "", "allow-ports": ["80", "443"], "exclude-url": null, "include-url": null, "signed-in-if": "", "strip-params": null, "allow-private": null, "exclude-regex": null, "ignore-robots": false, "include-regex": null, "max-redirects": 10, "browser-profile": "", "site-concurrency": 2, "max-document-bytes": "0"}', 1, '00:00:00', 2, 1, true, '{http://127.0.164.46:46371/2,http://127.0.164.46:46371/0,http://127.0.164.46:46371/1}', '{}', '2027-01-02 12:59:47.011767+00', '2027-01-02 12:59:47.022823+00', NULL, '2027-01-02 12:59:47.011767+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, false);


INSERT INTO fetchmill.blocked_url VALUES ('1929fbde-018b-9e25-24c9-033bce50e4c1', 'http://127.0.164.44:41121/erased', '2027-01-02 12:59:45.853867+00');


INSERT INTO fetchmill.body VALUES ('\xc620343dad3b613bcbc3ffec6defdca526bb32e6f5e950e2715e8c1236a1e845', 'identity', '\x3c21646f63747970652068746d6c3e3c68746d6c206c616e673d22656e223e3c686561643e3c7469746c653e486f6d653c2f7469746c653e3c2f686561643e3c626f64793e3c6d61696e3e3c61727469636c653e3c68313e486f6d653c2f68313e0a3c703e5468697320706167652069732061626f757420486f6d652e2041206d696c6c206f6e20746865207269766572206772696e64732074686520677261696e206f662074687265652076696c6c616765732c20616e642069747320776865656c207475726e732062792064617920616e64206279206e696768742e3c2f703e0a3c703e546865206d696c6c6572206b656570732061206c6564676572206f66206576657279207361636b207468617420636f6d657320696e2c20736f2074686174206e6f7468696e67206973206c6f737420616e64206e6f626f64792068617320746f207761697420666f72206c6f6e672e3c2f703e0a3c2f61727469636c653e3c2f6d61696e3e3c6e61763e3c756c3e3c6c693e3c6120687265663d222f6368616e676573223e2f6368616e6765733c2f613e3c2f6c693e3c6c693e3c6120687265663d222f676f6573223e2f676f65733c2f613e3c2f6c693e3c6c693e3c6120687265663d222f7374617973223e2f73746179733c2f613e3c2f6c693e3c6c693e3c6120687265663d222f6d6f766564223e2f6d6f7665643c2f613e3c2f6c693e3c6c693e3c6120687265663d222f7061636b6564223e2f7061636b65643c2f613e3c2f6c693e3c6c693e3c6120687265663d222f617070223e2f6170703c2f613e3c2f6c693e3c6c693e3c6120687265663d222f6d697373696e67223e2f6d697373696e673c2f613e3c2f6c693e3c2f756c3e3c2f6e61763e3c2f626f64793e3c2f68746d6c3e', NULL, NULL, NULL);
INSERT INTO fetchmill.body VALUES ('\x6ffaa203bb653763338e6d812ab87a0b6a10973089b0dc4dc4d9449185d575f3', 'identity', '\x3c21646f63747970652068746d6c3e3c68746d6c206c616e673d22656e223e3c686561643e3c7469746c653e536f6f6e20676f6e653c2f7469746c653e3c2f686561643e3c626f64793e3c6d61696e3e3c61727469636c653e3c68313e536f6f6e20676f6e653c2f68313e0a3c703e5468697320706167652069732061626f757420536f6f6e20676f6e652e2041206d696c6c206f6e20746865207269766572206772696e64732074686520677261696e206f662074687265652076696c6c616765732c20616e642069747320776865656c207475726e732062792064617920616e64206279206e696768742e3c2f703e0a3c703e546865206d696c6c6572206b656570732061206c6564676572206f66206576657279207361636b207468617420636f6d657320696e2c20736f2074686174206e6f7468696e67206973206c6f737420616e64206e6f626f64792068617320746f207761697420666f72206c6f6e672e3c2f703e0a3c2f61727469636c653e3c2f6d61696e3e3c6e61763e3c756c3e3c2f756c3e3c2f6e61763e3c2f626f64793e3c2f68746d6c3e', NULL, NULL, NULL);
INSERT INTO fetchmill.body VALUES ('\x5e647ece67f986f2d0f2c8d49a07728fa186e4a3c289004167ff6ce2ed131f67', 'gzip', '\x1f8b08000000000000ff3c50416ec3300cbbef155ccf458dde3d03fbc10efb8012abb650470e6c35457e5f24297a1120912029faef58475b6746b6a904bf4d14d2f473623d059f9962f0265638fcd178e7e8ddb1797760438d6bf01389064fcd64dcb07cfdb0f3357cf939fc67e9982931a48386fa301c8c0b7e314929a80acb8c260b37a4261afb7e488d44516fb0dc98b1482994b89f411a21d6f1cccc05f668da31ac88b4eed0b0422565bb7837bf23f0eec40d77e6b9835038266e9b382fdc56741aefb04c86b14edc217a46afc745ab65d1b4e52fb5dbeea1757b1f993aace24962b8d5865235bd6ddda7137774a4b404ff28c1bb7decabdb548277d9a6125e0300573c8af593010000', NULL, NULL, NULL);
INSERT INTO fetchmill.body VALUES ('\xb746ed35a4a1de7ef9213b48cc4338eaa586e8386a72db057a764216b33d557e', 'identity', '\x232047756964650a0a4f70656e2074686520736c756963652e0a', NULL, NULL, NULL);
INSERT INTO fetchmill.body VALUES ('\xebccd7a09c77d643009126d3db0ea7e7a3aaa5224f893d493709b12c1130056c', 'identity', '\x3c21646f63747970652068746d6c3e3c68746d6c206c616e673d22656e223e3c686561643e3c7469746c653e46697273742064726166743c2f7469746c653e3c2f686561643e3c626f64793e3c6d61696e3e3c61727469636c653e3c68313e46697273742064726166743c2f68313e0a3c703e5468697320706167652069732061626f75742046697273742064726166742e2041206d696c6c206f6e20746865207269766572206772696e64732074686520677261696e206f662074687265652076696c6c616765732c20616e642069747320776865656c207475726e732062792064617920616e64206279206e696768742e3c2f703e0a3c703e546865206d696c6c6572206b656570732061206c6564676572206f66206576657279207361636b207468617420636f6d657320696e2c20736f2074686174206e6f7468696e67206973206c6f737420616e64206e6f626f64792068617320746f207761697420666f72206c6f6e672e3c2f703e0a3c2f61727469636c653e3c2f6d61696e3e3c6e61763e3c756c3e3c2f756c3e3c2f6e61763e3c2f626f64793e3c2f68746d6c3e', NULL, NULL, NULL);
INSERT INTO fetchmill.body VALUES ('\xf890ed0b21c571e0682337da02fff6594ca3aab13a8335b1edcb93e0474d464f', 'identity', '\x3c21646f63747970652068746d6c3e3c68746d6c206c616e673d22656e223e3c686561643e3c7469746c653e5468652073616d653c2f7469746c653e3c2f686561643e3c626f64793e3c6d61696e3e3c61727469636c653e3c68313e5468652073616d653c2f68313e0a3c703e5468697320706167652069732061626f7574205468652073616d652e2041206d696c6c206f6e20746865207269766572206772696e64732074686520677261696e206f662074687265652076696c6c616765732c20616e642069747320776865656c207475726e732062792064617920616e64206279206e696768742e3c2f703e0a3c703e546865206d696c6c6572206b656570732061206c6564676572206f66206576657279207361636b207468617420636f6d657320696e2c20736f2074686174206e6f7468696e67206973206c6f737420616e64206e6f626f64792068617320746f207761697420666f72206c6f6e672e3c2f703e0a3c2f61727469636c653e3c2f6d61696e3e3c6e61763e3c756c3e3c2f756c3e3c2f6e61763e3c2f626f64793e3c2f68746d6c3e', NULL, NULL, NULL);
INSERT INTO fetchmill.body VALUES ('\x0a69287ffff43d87f67150ea8cc3473490d5908075625a6f82a865be454458f6', 'identity', '\x3c7469746c653e4170703c2f7469746c653e3c6469762069643d22726f6f74223e3c2f6469763e3c736372697074207372633d222f6170702e6a73223e3c2f7363726970743e', NULL, NULL, NULL);
INSERT INTO fetchmill.body VALUES ('\xf0acb3a3e564aabe9aa0dca12a3b7bf6e37993045ee688007e11f6ff87affac5', 'identity', '\x3c68746d6c3e3c686561643e3c7469746c653e4170703c2f7469746c653e3c2f686561643e3c626f64793e3c6469762069643d22726f6f74223e3c7469746c653e52656e64657265643c2f7469746c653e3c6d61696e3e3c61727469636c653e3c68313e52656e64657265643c2f68313e0a3c703e5468697320706167652069732061626f75742052656e64657265642e2041206d696c6c206f6e20746865207269766572206772696e64732074686520677261696e206f662074687265652076696c6c616765732c20616e642069747320776865656c207475726e732062792064617920616e64206279206e696768742e3c2f703e0a3c703e546865206d696c6c6572206b656570732061206c6564676572206f66206576657279207361636b207468617420636f6d657320696e2c20736f2074686174206e6f7468696e67206973206c6f737420616e64206e6f626f64792068617320746f207761697420666f72206c6f6e672e3c2f703e0a3c2f61727469636c653e3c2f6d61696e3e3c6e61763e3c756c3e3c2f756c3e3c2f6e61763e3c2f6469763e3c736372697074207372633d222f6170702e6a73223e3c2f7363726970743e3c2f626f64793e3c2f68746d6c3e', NULL, NULL, NULL);
INSERT INTO fetchmill.body VALUES ('\xeac9466f358e65099e665163acf21cb1f69c584d9b5efa0b2cdc84ebb1bd10cb', 'identity', '\x3c21646f63747970652068746d6c3e3c68746d6c206c616e673d22656e223e3c686561643e3c7469746c653e5265766973656420e7a3a8e59d8a3c2f7469746c653e3c2f686561643e3c626f64793e3c6d61696e3e3c61727469636c653e3c68313e5265766973656420e7a3a8e59d8a3c2f68313e0a3c703e5468697320706167652069732061626f7574205265766973656420e7a3a8e59d8a2e2041206d696c6c206f6e20746865207269766572206772696e64732074686520677261696e206f662074687265652076696c6c616765732c20616e642069747320776865656c207475726e732062792064617920616e64206279206e696768742e3c2f703e0a3c703e546865206d696c6c6572206b656570732061206c6564676572206f66206576657279207361636b207468617420636f6d657320696e2c20736f2074686174206e6f7468696e67206973206c6f737420616e64206e6f626f64792068617320746f207761697420666f72206c6f6e672e3c2f703e0a3c2f61727469636c653e3c2f6d61696e3e3c6e61763e3c756c3e3c2f756c3e3c2f6e61763e3c2f626f64793e3c2f68746d6c3e', NULL, NULL, NULL);
INSERT INTO fetchmill.body VALUES ('\x70531636fc02a9e5b14004d09cf532022dd00251aaec945830a5764849b8281e', 'identity', '\x3c21646f63747970652068746d6c3e3c68746d6c206c616e673d22656e223e3c686561643e3c7469746c653e5369676e656420696e3c2f7469746c653e3c2f686561643e3c626f64793e3c6d61696e3e3c61727469636c653e3c68313e5369676e656420696e3c2f68313e0a3c703e5468697320706167652069732061626f7574205369676e656420696e2e2041206d696c6c206f6e20746865207269766572206772696e64732074686520677261696e206f662074687265652076696c6c616765732c20616e642069747320776865656c207475726e732062792064617920616e64206279206e696768742e3c2f703e0a3c703e546865206d696c6c6572206b656570732061206c6564676572206f66206576657279207361636b207468617420636f6d657320696e2c20736f2074686174206e6f7468696e67206973206c6f737420616e64206e6f626f64792068617320746f207761697420666f72206c6f6e672e3c2f703e0a3c2f61727469636c653e3c2f6d61696e3e3c6e61763e3c756c3e3c2f756c3e3c2f6e61763e3c2f626f64793e3c2f68746d6c3e', NULL, NULL, NULL);
INSERT INTO fetchmill.body VALUES ('\x65e43a6570cd819d609f186d5aeafdcd8e6c8a05f825d59d03d1b1943c702000', 'identity', '\x255044462d312e340a312030206f626a0a3c3c202f54797065202f436174616c6f67202f5061676573203220302052203e3e0a656e646f626a0a322030206f626a0a3c3c202f54797065202f5061676573202f4b696473205b3420302052205d202f436f756e742031203e3e0a656e646f626a0a332030206f626a0a3c3c202f54797065202f466f6e74202f53756274797065202f5479706531202f42617365466f6e74202f48656c766574696361203e3e0a656e646f626a0a342030206f626a0a3c3c202f54797065202f50616765202f506172656e74203220302052202f4d65646961426f78205b30203020363132203739325d202f436f6e74656e7473203520302052202f5265736f7572636573203c3c202f466f6e74203c3c202f4631203320302052202f4632203c3c202f54797065202f466f6e74202f53756274797065202f5479706531202f42617365466f6e74202f48656c7665746963612d426f6c64203e3e202f4633203c3c202f54797065202f466f6e74202f53756274797065202f5479706531202f42617365466f6e74202f436f7572696572203e3e203e3e203e3e203e3e0a656e646f626a0a352030206f626a0a3c3c202f4c656e67746820353820203e3e0a73747265616d0a4254202f463120313220546620313620544c20373220373230205464202854686520686172766573742077617320676f6f642e2920546a2045540a656e6473747265616d0a656e646f626a0a362030206f626a0a3c3c202f5469746c6520285265706f727429202f417574686f722028546865204d696c6c657229202f4372656174696f6e446174652028443a32303234303330353132303030302b30312730302729203e3e0a656e646f626a0a787265660a3020370a303030303030303030302036353533352066200a30303030303030303039203030303030206e200a30303030303030303538203030303030206e200a30303030303030313136203030303030206e200a30303030303030313836203030303030206e200a30303030303030343333203030303030206e200a30303030303030353432203030303030206e200a747261696c65720a3c3c202f53697a652037202f526f6f74203120302052202f496e666f203620302052203e3e0a7374617274787265660a3634300a2525454f460a', NULL, NULL, NULL);
INSERT INTO fetchmill.body VALUES ('\x8db5c6e0703131f6e2f80e31be4e08f33828c8c76d631d34dad3fb988a4ada10', 'identity', '\x3c6865616465723e3c6120687265663d222f6c6f676f7574223e5369676e206f75743c2f613e3c2f6865616465723e3c21646f63747970652068746d6c3e3c68746d6c206c616e673d22656e223e3c686561643e3c7469746c653e486f6d653c2f7469746c653e3c2f686561643e3c626f64793e3c6d61696e3e3c61727469636c653e3c68313e486f6d653c2f68313e0a3c703e5468697320706167652069732061626f757420486f6d652e2041206d696c6c206f6e20746865207269766572206772696e64732074686520677261696e206f662074687265652076696c6c616765732c20616e642069747320776865656c207475726e732062792064617920616e64206279206e696768742e3c2f703e0a3c703e546865206d696c6c6572206b656570732061206c6564676572206f66206576657279207361636b207468617420636f6d657320696e2c20736f2074686174206e6f7468696e67206973206c6f737420616e64206e6f626f64792068617320746f207761697420666f72206c6f6e672e3c2f703e0a3c2f61727469636c653e3c2f6d61696e3e3c6e61763e3c756c3e3c6c693e3c6120687265663d222f702f61223e2f702f613c2f613e3c2f6c693e3c6c693e3c6120687265663d222f702f62223e2f702f623c2f613e3c2f6c693e3c6c693e3c6120687265663d222f702f63223e2f702f633c2f613e3c2f6c693e3c6c693e3c6120687265663d222f702f64223e2f702f643c2f613e3c2f6c693e3c2f756c3e3c2f6e61763e3c2f626f64793e3c2f68746d6c3e', NULL, NULL, NULL);
INSERT INTO fetchmill.body VALUES ('\x23a25ab62d007c666a4b1bf2c735702b6e70863f507d2e8ee855e803e6be6db0', 'identity', '\x3c6865616465723e3c6120687265663d222f6c6f676f7574223e5369676e206f75743c2f613e3c2f6865616465723e3c21646f63747970652068746d6c3e3c68746d6c206c616e673d22656e223e3c686561643e3c7469746c653e4d656d6f20613c2f7469746c653e3c2f686561643e3c626f64793e3c6d61696e3e3c61727469636c653e3c68313e4d656d6f20613c2f68313e0a3c703e5468697320706167652069732061626f7574204d656d6f20612e2041206d696c6c206f6e20746865207269766572206772696e64732074686520677261696e206f662074687265652076696c6c616765732c20616e642069747320776865656c207475726e732062792064617920616e64206279206e696768742e3c2f703e0a3c703e546865206d696c6c6572206b656570732061206c6564676572206f66206576657279207361636b207468617420636f6d657320696e2c20736f2074686174206e6f7468696e67206973206c6f737420616e64206e6f626f64792068617320746f207761697420666f72206c6f6e672e3c2f703e0a3c2f61727469636c653e3c2f6d61696e3e3c6e61763e3c756c3e3c2f756c3e3c2f6e61763e3c2f626f64793e3c2f68746d6c3e', NULL, NULL, NULL);
INSERT INTO fetchmill.body VALUES ('\xf15f3db6a4893cd0ce204edec45af205b7156945b0f6399515e830bf24146f25', 'identity', '\x3c6865616465723e3c6120687265663d222f6c6f676f7574223e5369676e206f75743c2f613e3c2f6865616465723e3c21646f63747970652068746d6c3e3c68746d6c206c616e673d22656e223e3c686561643e3c7469746c653e4d656d6f20623c2f7469746c653e3c2f686561643e3c626f64793e3c6d61696e3e3c61727469636c653e3c68313e4d656d6f20623c2f68313e0a3c703e5468697320706167652069732061626f7574204d656d6f20622e2041206d696c6c206f6e20746865207269766572206772696e64732074686520677261696e206f662074687265652076696c6c616765732c20616e642069747320776865656c207475726e732062792064617920616e64206279206e696768742e3c2f703e0a3c703e546865206d696c6c6572206b656570732061206c6564676572206f66206576657279207361636b207468617420636f6d657320696e2c20736f2074686174206e6f7468696e67206973206c6f737420616e64206e6f626f64792068617320746f207761697420666f72206c6f6e672e3c2f703e0a3c2f61727469636c653e3c2f6d61696e3e3c6e61763e3c756c3e3c2f756c3e3c2f6e61763e3c2f626f64793e3c2f68746d6c3e', NULL, NULL, NULL);
INSERT INTO fetchmill.body VALUES ('\x6b5dc12c0c41437d95c60d511ed8fbd68ed9579a70a9d6cba16dbd0cc69e1b12', 'identity', '\x3c6865616465723e3c6120687265663d222f6c6f676f7574223e5369676e206f75743c2f613e3c2f6865616465723e3c21646f63747970652068746d6c3e3c68746d6c206c616e673d22656e223e3c686561643e3c7469746c653e4d656d6f20643c2f7469746c653e3c2f686561643e3c626f64793e3c6d61696e3e3c61727469636c653e3c68313e4d656d6f20643c2f68313e0a3c703e5468697320706167652069732061626f7574204d656d6f20642e2041206d696c6c206f6e20746865207269766572206772696e64732074686520677261696e206f662074687265652076696c6c616765732c20616e642069747320776865656c207475726e732062792064617920616e64206279206e696768742e3c2f703e0a3c703e546865206d696c6c6572206b656570732061206c6564676572206f66206576657279207361636b207468617420636f6d657320696e2c20736f2074686174206e6f7468696e67206973206c6f737420616e64206e6f626f64792068617320746f207761697420666f72206c6f6e672e3c2f703e0a3c2f61727469636c653e3c2f6d61696e3e3c6e61763e3c756c3e3c2f756c3e3c2f6e61763e3c2f626f64793e3c2f68746d6c3e', NULL, NULL, NULL);
INSERT INTO fetchmill.body VALUES ('\xd1226a5295801e5c1c0c4f56aeca9f4820df94e35c91f7f79f35b4b963b41b34', 'identity', '\x3c6865616465723e3c6120687265663d222f6c6f676f7574223e5369676e206f75743c2f613e3c2f6865616465723e3c21646f63747970652068746d6c3e3c68746d6c206c616e673d22656e223e3c686561643e3c7469746c653e4d656d6f20633c2f7469746c653e3c2f686561643e3c626f64793e3c6d61696e3e3c61727469636c653e3c68313e4d656d6f20633c2f68313e0a3c703e5468697320706167652069732061626f7574204d656d6f20632e2041206d696c6c206f6e20746865207269766572206772696e64732074686520677261696e206f662074687265652076696c6c616765732c20616e642069747320776865656c207475726e732062792064617920616e64206279206e696768742e3c2f703e0a3c703e546865206d696c6c6572206b656570732061206c6564676572206f66206576657279207361636b207468617420636f6d657320696e2c20736f2074686174206e6f7468696e67206973206c6f737420616e64206e6f626f64792068617320746f207761697420666f72206c6f6e672e3c2f703e0a3c2f61727469636c653e3c2f6d61696e3e3c6e61763e3c756c3e3c2f756c3e3c2f6e61763e3c2f626f64793e3c2f68746d6c3e', NULL, NULL, NULL);
INSERT INTO fetchmill.body VALUES ('\x2bc1af06603de0b217799a3c4188452dff9dd384f0d4d54f618092aeb773f809', 'zstd', '\x28b52ffd60b119d547004c8d0089504e470d0a1a0a0000000d4948445200000500000003200802000000f3fa58ac0000100049444154789cecdd59a855f5dfc7f1ade58475507348cd2842b3b492122953c94c543287c03035126cf022c18bcae620142fa2b2206f0a6f4c2b15b20cd41ccab4018bc81c2b47cacc29cd4c234d9ff5b4f91f0e96c7a3ffe731edf37a5d1c7e7badb57f67edcb37dfb5cf39f7e8d1a325000000f8b7ab5d0200008000021800008008d505f0e4c9936bfdc5fcf9f34bff9071e3c6b569d3e67867274e9cd8a851a3ca75e3c68dff765d790d00000051ce3de1156bd7ae6ddfbe7d09000000ce66ff9e47a01f7df4d1bd7bf7fef7d7000000f0af748a01fcd9679ff5ecd9b371e3c6ad5bb71e3c78f0b66ddb2a4f8d1c39b26bd7ae552feeddbbf7902143caebf263cc9b376f1e356a54f1deb163c7fe75f39d3b7716c7afb8e28a8a8a8a1b6fbcf1e5975fae7a76dfbe7df7dc73cf85175ed8a143872953a6541eafc9e3cd55af29dfc9f1762bcc9933a773e7cec5672c3ee09a356bfaf5eb572c6a72870000009c814e258057ac58d1a3478f2bafbcf2ebafbf5eb060c1cf3fff5c14efafbffe5ac3b71f3972e4fefbef1f3162c4962d5b264d9af4d70beebcf3cea2a867cf9ebd63c78e175f7c71c3860d3ffef863f9d4d1a3471f78e081e28275ebd60d1f3ebca8e84f3ef9a474aaaad96de9d2a583060d2ad2bdf8ed4fffe9c0810335b943000000ce4c270ee062ce59f917b08aee2d8e3cf3cc331d3b762cc69ecd9b372f3278c68c197bf6ec293ab054333ffcf04331252e06c8e79efb37df403e74e8d0a2458b6ebdf5d6cb2fbfbc7efdfac50cf6f9e79f2f26b4e5b35bb76ebdfdf6db7bf5ea550c721f7becb1b66ddb4e9f3ebd74aaaad96dc28409ddbb772f26c64d9a34e9d4a953f172d9b26535b943000000ce4c270ee0b56bd71efd8f0f3ffcb038326fdebcfefdfb575ed0b469d36eddba2d5ebcb8546303060c38dea93a75ea14c93d7efcf82953a61c3e7cf898b375ebd6adfaab3b74e8b069d3a6d2a9aa66b7e2e3f4eddbb7f254bb76ed8ad42fafabbf43000000ce4c27fd08f44f3ffd74e0c0810b2eb8a0eac16214bc65cb961aeed0ac59b3860d1b5673c1d4a9535bb76e3d7af4e8060d1a0c1c38b072f45a7e6fd5b9f179e79db76fdfbed2a93ade6ec5672cc6bc45d857bdb8458b161dc08d1b372e06a7bb77efae7a70c78e1d2d5bb62caf2b2a2a8ef93e70d53f9155a857af5ea95ad75d77ddfbefbf5fbceb95575e29c6ceddbb775fbe7c79f954ad5ab54aff778eb75bf933eedab5abeac1eddbb7d7e40e01000038339d740017d178fdf5d7cf9d3bb7f248118a4b962c299ab0fcb24d9b361b376e3c78f060f9e5ca952b57af5e5d3a79c59079e4c891b366cd2aa6acf3e7cf2f9d46c567ecd9b3e7bc79f32a8f7cf3cd37ab56ad2a9d3177080000c0c93a95bf02fdecb3cfae58b162cc98313b77ee5cb366cd1d77dc518c4c9f78e289f2d9e1c3871f3e7cf8a1871e2aa6c49f7ffef9d8b1636fb8e1869a6fbe65cb96fbeebbefa38f3e2a26abc5cbb7df7efbd0a143458e964eafc71f7f7ce9d2a58f3cf2c89e3d7bbefcf2cbd1a34757fe6fa76aeef0bdf7de2be2f9bff9bb5c000000fc3f399500eed2a54b1187c544b45dbb76bd7bf7aea8a8f8f4d34f2bbf15dcaa55abb7de7a6bf9f2e56ddbb62d52f985175ea8fe1bbfc7b8f8e28bbb77effef4d34fd7ae5dfba28b2e2a6272c18205ddba752b9d5ec53d1465bb70e1c2162d5a0c1d3a74c2840975ead4297f2bf80cb9430000004e4aadf21893eaeddfbfff924b2e29c6dae3c68d2b01000070163a95097082bd7bf78e193366d3a64dbffffefbb265cb060f1e7cce39e7dc7befbd25000000ce4e02f8ef356ad4a863c78e03070eac57afdedd77dfddb469d38f3ffeb849932625000000ce4e1e810600002082093000000011043000000011043000000011043000000011043000000011046a14c037dd7453adff58bb766da9c6eebaebaef2bbd6af5f5f020000807fce890378e3c68d4b962ca97c397dfaf4120000009c6d4e1cc0afbffe7ad597d3a64d3b7af4682a270ee0d75e7badf859a74e9d214386148b4d9b362d5dbab4f2ecf6eddb1f7ef8e16bafbdb6a2a2a26ddbb683070f7ee38d378e1c39f2b75b7df1c517cd9a35ab55ab568b162d56af5ed3e5dcea4f2f5fbe7cddba75c5a26fdfbec3860d9b397366e9cf99708f1e3dca17dc72cb2dab56ad2aaf7ff9e597f5ebd7cf9e3dbb7dfbf69d3a753a66ab952b57f6e9d367d7ae5dcd9b375fbc7871870e1d4a00000070ba9c60025cf9fcf3c081038b7c3dfffcf38b7531e33d74e850b1f8eebbefcaf53b6edcb8ddbb776fddba75debc79a3468daa5dfbd86d8b796fefdebdd52f000000ff94ea02f88f3ffe98366ddaff5e54bbf6e0c1831b3468d0af5fbfe2e5debd7bdf79e79d62d1ba75eb962d5b168b0d1b367cf5d557450077eddaf5d5575fbdfaeaab8fd9aa981e6fdfbebd59b3660b172e54bf0000009c7ed5057031ceddb97367b1b8f9e69b9b3469522c060c18503e550c814b7f86f1e4c9938b069e356b56cf9e3dbb74e9525151d1b76fdf6ddbb61db3d58103074a7f3e477dd5555795000000e0b4ab2e80cb955b28c6b6e57fe73b62c488f29177df7db79803178b4183067dfffdf7df7efbeda2458b264d9a54b76eddf9f3e74f9c38f198adfaf4e953fc9c3a75ea830f3e5802000080d3eeb801bc7ffffed9b3671fefec6fbffdf6e69b6f163f870e1d3a77eedc56ad5a1553e262087cce39e71467376fde7cccf52fbdf4d26db7dd562c9e7bee390d0c0000c0e977dc009e356b56d1c0c562f8f0e147ab58b06041f982f27cb8c8e0fefdfb376cd8b0980f5f73cd35070f1e2c0e76eedcf998dd8a309e316346b76edd4a7f36f0f8f1e34b000000701a1d37802b9f7f1e366c58d5e3bd7af5baf4d24b8bc5071f7cb07bf7ee79f3e61517346fdebc76edda975d76d9a0418366ce9cf9d4534f1db35b51cef5ebd79f33674ef93bc04f3ef96431132e010000c0e952ab48d312000000fcdbd52e0100004000010c0000400478f4841b00000a5a494441545002002081000600002082c2ff000000ffff4b2f0ab7000000064944415403007b8d46346426d8160000000049454e44ae4260820800e6a6fc9eebc2b94af6f09bf293126196209ccad7890382ce74d5d42a12aa44050d', NULL, NULL, NULL);
INSERT INTO fetchmill.body VALUES ('\xd43cf2fc55d62ca484d712df5f31de94e228b5d28262cbafaaabaf87d2f88e44', 'identity', '\x3c702069643d70726963653e41736b2075732e3c2f703e3c62206f6e636c69636b3d2270726963652e74657874436f6e74656e74203d2027466f7572207368696c6c696e67732e27223e41736b3c2f623e', NULL, NULL, NULL);
INSERT INTO fetchmill.body VALUES ('\xd5f3912b5d7a5302faafd9203dfcfac2ccfb99fe843204e88e39caaee1c5557d', 'identity', '\x3c68746d6c3e3c686561643e3c2f686561643e3c626f64793e3c702069643d227072696365223e466f7572207368696c6c696e67732e3c2f703e3c62206f6e636c69636b3d2270726963652e74657874436f6e74656e74203d2027466f7572207368696c6c696e67732e27223e41736b3c2f623e3c2f626f64793e3c2f68746d6c3e3c212d2d66657463686d696c6c2d73746570732d2d3e', NULL, NULL, NULL);
INSERT INTO fetchmill.body VALUES ('\x3a4f9ee62198f3f50a420e5c69934bc2ab3cdddf5f065f120a656f464e18919e', 'identity', '\x3c21646f63747970652068746d6c3e3c68746d6c206c616e673d22656e223e3c686561643e3c7469746c653e466f7220616c6c3c2f7469746c653e3c2f686561643e3c626f64793e3c6d61696e3e3c61727469636c653e3c68313e466f7220616c6c3c2f68313e0a3c703e5468697320706167652069732061626f757420466f7220616c6c2e2041206d696c6c206f6e20746865207269766572206772696e64732074686520677261696e206f662074687265652076696c6c616765732c20616e642069747320776865656c207475726e732062792064617920616e64206279206e696768742e3c2f703e0a3c703e546865206d696c6c6572206b656570732061206c6564676572206f66206576657279207361636b207468617420636f6d657320696e2c20736f2074686174206e6f7468696e67206973206c6f737420616e64206e6f626f64792068617320746f207761697420666f72206c6f6e672e3c2f703e0a3c2f61727469636c653e3c2f6d61696e3e3c6e61763e3c756c3e3c2f756c3e3c2f6e61763e3c2f626f64793e3c2f68746d6c3e', NULL, NULL, NULL);
INSERT INTO fetchmill.body VALUES ('\x4f710166482f468cc3cede36ee9784b77791249649f3b0a3d3b917be63ccaf5d', 'identity', '\x3c21646f63747970652068746d6c3e3c68746d6c206c616e673d22656e223e3c686561643e3c7469746c653e466f72206f6e653c2f7469746c653e3c2f686561643e3c626f64793e3c6d61696e3e3c61727469636c653e3c68313e466f72206f6e653c2f68313e0a3c703e5468697320706167652069732061626f757420466f72206f6e652e2041206d696c6c206f6e20746865207269766572206772696e64732074686520677261696e206f662074687265652076696c6c616765732c20616e642069747320776865656c207475726e732062792064617920616e64206279206e696768742e3c2f703e0a3c703e546865206d696c6c6572206b656570732061206c6564676572206f66206576657279207361636b207468617420636f6d657320696e2c20736f2074686174206e6f7468696e67206973206c6f737420616e64206e6f626f64792068617320746f207761697420666f72206c6f6e672e3c2f703e0a3c2f61727469636c653e3c2f6d61696e3e3c6e61763e3c756c3e3c2f756c3e3c2f6e61763e3c2f626f64793e3c2f68746d6c3e', NULL, NULL, NULL);
INSERT INTO fetchmill.body VALUES ('\xec73bedd9727c4979a7032725f89bff5422ad3fc30c55389659501dbd79be297', 'identity', '\x3c21646f63747970652068746d6c3e3c68746d6c206c616e673d22656e223e3c686561643e3c7469746c653e41727469636c6520303c2f7469746c653e3c2f686561643e3c626f64793e3c6d61696e3e3c61727469636c653e3c68313e41727469636c6520303c2f68313e0a3c703e5468697320706167652069732061626f75742041727469636c6520302e2041206d696c6c206f6e20746865207269766572206772696e64732074686520677261696e206f662074687265652076696c6c616765732c20616e642069747320776865656c207475726e732062792064617920616e64206279206e696768742e3c2f703e0a3c703e546865206d696c6c6572206b656570732061206c6564676572206f66206576657279207361636b207468617420636f6d657320696e2c20736f2074686174206e6f7468696e67206973206c6f737420616e64206e6f626f64792068617320746f207761697420666f72206c6f6e672e3c2f703e0a3c2f61727469636c653e3c2f6d61696e3e3c6e61763e3c756c3e3c2f756c3e3c2f6e61763e3c2f626f64793e3c2f68746d6c3e', NULL, NULL, NULL);


INSERT INTO fetchmill.change VALUES ('2027-01-02 12:59:44.534317+00', 'b9cbaa94-f0c2-336e-a96e-b7c623c858c9', '{0,1}', NULL, NULL, NULL);
INSERT INTO fetchmill.change VALUES ('2027-01-02 12:59:44.561211+00', '1ba59bb2-d628-ed5d-5e3c-214ac05c1db1', '{0,1}', NULL, NULL, NULL);
INSERT INTO fetchmill.change VALUES ('2027-01-02 12:59:44.566947+00', '470daa4e-2130-578e-563e-389ee124f771', '{0,1}', NULL, NULL, NULL);
INSERT INTO fetchmill.change VALUES ('2027-01-02 12:59:44.566954+00', 'c47810bb-d759-7141-b954-0d2c68fd5845', '{0,1}', NULL, NULL, NULL);
INSERT INTO fetchmill.change VALUES ('2027-01-02 12:59:44.566957+00', '2713e6a7-21f2-3bcc-6c5b-032568e352b3', '{0,1}', NULL, NULL, NULL);
INSERT INTO fetchmill.change VALUES ('2027-01-02 12:59:44.56696+00', 'c27b3b64-7d78-5311-d596-94922a9661d3', '{0,1}', NULL, NULL, NULL);
INSERT INTO fetchmill.change VALUES ('2027-01-02 12:59:44.951504+00', 'edff7692-801d-8a28-a9fa-5d43217ec51a', '{0,1}', NULL, NULL, NULL);
INSERT INTO fetchmill.change VALUES ('2027-01-02 12:59:45.23713+00', '470daa4e-2130-578e-563e-389ee124f771', '{0,1}', '{"\\xdc01527704851764ddcc46beeb50095cc61a6b33d316b8fa8848085c2e1153b0"}', NULL, 3);
INSERT INTO fetchmill.change VALUES ('2027-01-02 12:59:45.258607+00', '1ba59bb2-d628-ed5d-5e3c-214ac05c1db1', '{0,1}', '{"\\xdfe5cce3e4c47163c3b1577f8d6112ae31e3ecefb35a6072bda84f4532d85606"}', NULL, 2);
INSERT INTO fetchmill.change VALUES ('2027-01-02 12:59:45.601697+00', '1929fbde-018b-9e25-24c9-033bce50e4c1', '{0,2}', NULL, NULL, NULL);
INSERT INTO fetchmill.change VALUES ('2027-01-02 12:59:45.601707+00', '19602632-84b7-b6e2-2d58-f784ef938ee6', '{0,2}', NULL, NULL, NULL);
INSERT INTO fetchmill.change VALUES ('2027-01-02 12:59:45.790299+00', 'b8b948cd-0c7a-43f3-c36e-21253641beb6', '{0,2}', NULL, NULL, NULL);
INSERT INTO fetchmill.change VALUES ('2027-01-02 12:59:45.862512+00', '1929fbde-018b-9e25-24c9-033bce50e4c1', '{2}', '{"\\xdc45a2d1b3a555fbef69ed85fc60fbc2d3990258c34b17c129f9c4d96d7c4118"}', 'http://127.0.164.44:41121/erased', NULL);
INSERT INTO fetchmill.change VALUES ('2027-01-02 12:59:45.863706+00', '1929fbde-018b-9e25-24c9-033bce50e4c1', '{0}', '{"\\xdc45a2d1b3a555fbef69ed85fc60fbc2d3990258c34b17c129f9c4d96d7c4118"}', 'http://127.0.164.44:41121/erased', NULL);
INSERT INTO fetchmill.change VALUES ('2027-01-02 12:59:45.949068+00', '0667e159-5d1a-814c-8f2b-0dc02bf25657', '{0,3}', NULL, NULL, NULL);
INSERT INTO fetchmill.change VALUES ('2027-01-02 12:59:45.957273+00', 'e53b5e17-e6a8-b6e8-dfad-d24f3f7055d9', '{0,3}', NULL, NULL, NULL);
INSERT INTO fetchmill.change VALUES ('2027-01-02 12:59:45.963251+00', 'b75bc273-19ef-ff6b-36d3-85bd963fddda', '{0,3}', NULL, NULL, NULL);
INSERT INTO fetchmill.change VALUES ('2027-01-02 12:59:45.969352+00', '81d1c209-3efb-80fa-bbf2-fa95aa72450f', '{0,3}', NULL, NULL, NULL);
INSERT INTO fetchmill.change VALUES ('2027-01-02 12:59:45.969359+00', '1f46f5d7-c0f2-fdf3-dca0-74998ada7ddd', '{0,3}', NULL, NULL, NULL);
INSERT INTO fetchmill.change VALUES ('2027-01-02 12:59:46.0947+00', '9b3fac9a-80d6-7137-2293-007a8e95b77a', '{0,4}', NULL, NULL, NULL);
INSERT INTO fetchmill.change VALUES ('2027-01-02 12:59:46.208803+00', '9b3fac9a-80d6-7137-2293-007a8e95b77a', '{0}', '{"\\x665b662b6a37a0562827ed17f2beee654141c556b8f140d5f13a20cb591cee34"}', NULL, 25);
INSERT INTO fetchmill.change VALUES ('2027-01-02 12:59:46.208813+00', '9b3fac9a-80d6-7137-2293-007a8e95b77a', '{5}', NULL, NULL, NULL);
INSERT INTO fetchmill.change VALUES ('2027-01-02 12:59:46.805128+00', '49cb6fac-c116-d4da-965b-9ed89e08cb68', '{0,6}', NULL, NULL, NULL);
INSERT INTO fetchmill.change VALUES ('2027-01-02 12:59:47.039512+00', '3e1ba82e-004a-45b4-db18-ab38d88985bb', '{0,7}', NULL, NULL, NULL);


INSERT INTO fetchmill.corpus VALUES ('0ca22149-145f-4008-acae-dcddce059f1d');


INSERT INTO fetchmill.crawl_print VALUES (-7537492117364974342, 1, 1750009189, 1036483055);
INSERT INTO fetchmill.crawl_print VALUES (-2495396093916314587, 1, 1750009189, 1036483055);
INSERT INTO fetchmill.crawl_print VALUES (5826440320345785709, 1, 1750009189, 1036483055);
INSERT INTO fetchmill.crawl_print VALUES (-422047543220587409, 1, 1750009189, 1036483055);
INSERT INTO fetchmill.crawl_print VALUES (-1831058521563911292, 1, 1750009189, 1036483055);
INSERT INTO fetchmill.crawl_print VALUES (-1486253930404082983, 1, 1750009189, 475475190);
INSERT INTO fetchmill.crawl_print VALUES (1549765141935077821, 1, 1750009189, 475475190);
INSERT INTO fetchmill.crawl_print VALUES (3357925969160290013, 1, 1750009189, 475475190);
INSERT INTO fetchmill.crawl_print VALUES (-6921951350573673694, 1, 1750009189, 475475190);
INSERT INTO fetchmill.crawl_print VALUES (8205595205970428626, 1, 1750009189, 475475190);
INSERT INTO fetchmill.crawl_print VALUES (3283240070947257831, 1, 1750009189, -1601100163);
INSERT INTO fetchmill.crawl_print VALUES (6555834920255236919, 1, 1750009189, -1601100163);
INSERT INTO fetchmill.crawl_print VALUES (4234162180420563649, 1, 1750009189, -1601100163);
INSERT INTO fetchmill.crawl_print VALUES (1026690751708464787, 1, 1750009189, -1605210492);
INSERT INTO fetchmill.crawl_print VALUES (4096886527225673693, 1, 1750009189, -1605210492);
INSERT INTO fetchmill.crawl_print VALUES (8139278864215655329, 1, 1750009189, -2074609002);
INSERT INTO fetchmill.crawl_print VALUES (3395649157659105079, 1, 1750009189, -1601100163);
INSERT INTO fetchmill.crawl_print VALUES (-6409348615510784377, 1, 1750009189, -1605210492);
INSERT INTO fetchmill.crawl_print VALUES (8584070635025479863, 1, 1750009189, -1605210492);
INSERT INTO fetchmill.crawl_print VALUES (6721617634007573701, 1, 1750009189, -183550075);
INSERT INTO fetchmill.crawl_print VALUES (-740495931216192412, 1, 1750009189, -183550075);
INSERT INTO fetchmill.crawl_print VALUES (4386950833377571808, 1, 1750009189, -183550075);
INSERT INTO fetchmill.crawl_print VALUES (7422092719154758505, 1, 1750009189, -2074609002);
INSERT INTO fetchmill.crawl_print VALUES (6607322006542983123, 1, 1750009189, -1601100163);
INSERT INTO fetchmill.crawl_print VALUES (-141928745799070861, 1, 1750009189, -1605210492);
INSERT INTO fetchmill.crawl_print VALUES (-2399871531045275746, 1, 1750009189, -183550075);
INSERT INTO fetchmill.crawl_print VALUES (-4753107239620193473, 1, 1750009189, -183550075);
INSERT INTO fetchmill.crawl_print VALUES (7673576571125914616, 1, 1750009189, -2074609002);
INSERT INTO fetchmill.crawl_print VALUES (3873346331635240731, 1, 1750009189, -1876069693);
INSERT INTO fetchmill.crawl_print VALUES (4448654155453395670, 1, 1750009189, -1876069693);
INSERT INTO fetchmill.crawl_print VALUES (4900651939117399576, 1, 1750009189, -1876069693);
INSERT INTO fetchmill.crawl_print VALUES (-4616073945834909621, 1, 1750009189, -1876069693);
INSERT INTO fetchmill.crawl_print VALUES (-7522419497825123335, 1, 1750009189, -1601100163);
INSERT INTO fetchmill.crawl_print VALUES (-7957267039883285706, 1, 1750009189, -1601100163);
INSERT INTO fetchmill.crawl_print VALUES (4696104288424090783, 1, 1750009189, -1601100163);
INSERT INTO fetchmill.crawl_print VALUES (633127044100622072, 1, 1750009189, -1601100163);
INSERT INTO fetchmill.crawl_print VALUES (-422047543220587409, 3, 524826099, -543210986);
INSERT INTO fetchmill.crawl_print VALUES (-1831058521563911292, 3, 524826099, -543210986);
INSERT INTO fetchmill.crawl_print VALUES (-7537492117364974342, 3, 524826099, -543210986);
INSERT INTO fetchmill.crawl_print VALUES (-2495396093916314587, 3, 524826099, -543210986);
INSERT INTO fetchmill.crawl_print VALUES (5826440320345785709, 3, 524826099, -543210986);
INSERT INTO fetchmill.crawl_print VALUES (4198243271671104535, 3, 524826099, 482120784);
INSERT INTO fetchmill.crawl_print VALUES (7231117602221106863, 3, 524826099, 482120784);
INSERT INTO fetchmill.crawl_print VALUES (7780480482236511912, 3, 524826099, 482120784);
INSERT INTO fetchmill.crawl_print VALUES (-5573306011299856447, 3, 524826099, 482120784);
INSERT INTO fetchmill.crawl_print VALUES (-7764233777120040163, 3, 524826099, 482120784);
INSERT INTO fetchmill.crawl_print VALUES (670522934827940380, 3, 524826099, -2051684886);
INSERT INTO fetchmill.crawl_print VALUES (2057945543383170231, 3, 524826099, -2051684886);
INSERT INTO fetchmill.crawl_print VALUES (-7898588324810762757, 3, 524826099, -2051684886);
INSERT INTO fetchmill.crawl_print VALUES (-882495941843375246, 3, 524826099, -223152772);
INSERT INTO fetchmill.crawl_print VALUES (-8828115348262994107, 3, 524826099, 1825988831);


INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (2, '470daa4e-2130-578e-563e-389ee124f771', '2027-01-02 12:59:44.516805+00', '2027-01-02 12:59:45.193196+00', NULL, '2027-01-02 12:59:45.237192+00', 9, 9, 1, 'plain', 2, 2, 1, 0, 1, true, false, 'done', 'page', 'http://127.0.164.44:41121/changes', NULL, '127.0.164.44', '127.0.164.44', 'http://127.0.164.44:41121/', 'http://127.0.164.44:41121/', NULL, NULL, 'http', 'changed', NULL, NULL, NULL, NULL, '382b6c00-45ba-41e7-8be6-61e8416001a9', NULL, NULL, NULL, NULL, 7);
INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (1, 'b9cbaa94-f0c2-336e-a96e-b7c623c858c9', '2027-01-02 12:59:44.476807+00', '2027-01-02 12:59:45.193196+00', NULL, '2027-01-02 12:59:45.258677+00', 10, 10, 1, 'plain', 2, 2, 1, 0, 0, true, false, 'done', 'page', 'http://127.0.164.44:41121/', NULL, '127.0.164.44', '127.0.164.44', NULL, NULL, NULL, NULL, 'http', 'same', NULL, NULL, '{"owner": "the mill"}', NULL, '382b6c00-45ba-41e7-8be6-61e8416001a9', NULL, NULL, NULL, NULL, 7);
INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (3, '1ba59bb2-d628-ed5d-5e3c-214ac05c1db1', '2027-01-02 12:59:44.516805+00', '2027-01-02 12:59:45.193196+00', NULL, '2027-01-02 12:59:45.258713+00', 11, NULL, 1, 'plain', 2, 2, 1, 0, 1, true, false, 'failed', 'page', 'http://127.0.164.44:41121/goes', NULL, '127.0.164.44', '127.0.164.44', 'http://127.0.164.44:41121/', 'http://127.0.164.44:41121/', NULL, NULL, NULL, 'gone', 'upstream_status', '{"status": 410, "message": "127.0.164.44:41121 answered 410 Gone"}', NULL, NULL, '382b6c00-45ba-41e7-8be6-61e8416001a9', NULL, NULL, NULL, NULL, 7);
INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (5, 'c27b3b64-7d78-5311-d596-94922a9661d3', '2027-01-02 12:59:44.516805+00', '2027-01-02 12:59:45.193196+00', NULL, '2027-01-02 12:59:45.258724+00', 12, 12, 1, 'plain', 2, 2, 1, 0, 1, true, false, 'done', 'page', 'http://127.0.164.44:41121/moved', NULL, '127.0.164.44', '127.0.164.44', 'http://127.0.164.44:41121/', 'http://127.0.164.44:41121/', NULL, NULL, 'markdown', 'same', NULL, NULL, NULL, NULL, '382b6c00-45ba-41e7-8be6-61e8416001a9', NULL, NULL, NULL, NULL, 7);
INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (8, '88238b9e-692c-d8a5-8b84-377352a4c4c4', '2027-01-02 12:59:44.516805+00', '2027-01-02 12:59:45.193196+00', NULL, '2027-01-02 12:59:45.258731+00', 13, NULL, 1, 'plain', 2, 2, 1, 0, 1, true, false, 'failed', 'page', 'http://127.0.164.44:41121/missing', NULL, '127.0.164.44', '127.0.164.44', 'http://127.0.164.44:41121/', 'http://127.0.164.44:41121/', NULL, NULL, NULL, NULL, 'upstream_status', '{"status": 404, "message": "127.0.164.44:41121 answered 404 Not Found"}', NULL, NULL, '382b6c00-45ba-41e7-8be6-61e8416001a9', NULL, NULL, NULL, NULL, 3);
INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (4, 'c47810bb-d759-7141-b954-0d2c68fd5845', '2027-01-02 12:59:44.516805+00', '2027-01-02 12:59:45.193196+00', NULL, '2027-01-02 12:59:45.258738+00', 14, 4, 1, 'plain', 2, 2, 1, 0, 1, true, false, 'done', 'page', 'http://127.0.164.44:41121/stays', NULL, '127.0.164.44', '127.0.164.44', 'http://127.0.164.44:41121/', 'http://127.0.164.44:41121/', NULL, NULL, 'http', 'same', NULL, NULL, NULL, NULL, '382b6c00-45ba-41e7-8be6-61e8416001a9', NULL, NULL, NULL, NULL, 7);
INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (6, '2713e6a7-21f2-3bcc-6c5b-032568e352b3', '2027-01-02 12:59:44.516805+00', '2027-01-02 12:59:45.193196+00', NULL, '2027-01-02 12:59:45.258743+00', 15, 15, 1, 'plain', 2, 2, 1, 0, 1, true, false, 'done', 'page', 'http://127.0.164.44:41121/packed', NULL, '127.0.164.44', '127.0.164.44', 'http://127.0.164.44:41121/', 'http://127.0.164.44:41121/', NULL, NULL, 'http', 'same', NULL, NULL, NULL, NULL, '382b6c00-45ba-41e7-8be6-61e8416001a9', NULL, NULL, NULL, NULL, 7);
INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (7, 'edff7692-801d-8a28-a9fa-5d43217ec51a', '2027-01-02 12:59:44.516805+00', '2027-01-02 12:59:45.193196+00', NULL, '2027-01-02 12:59:45.422163+00', 16, 16, 1, 'plain', 2, 2, 1, 0, 1, true, false, 'done', 'page', 'http://127.0.164.44:41121/app', NULL, '127.0.164.44', '127.0.164.44', 'http://127.0.164.44:41121/', 'http://127.0.164.44:41121/', NULL, NULL, 'browser', 'same', NULL, NULL, NULL, NULL, '382b6c00-45ba-41e7-8be6-61e8416001a9', NULL, NULL, NULL, NULL, 7);
INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (11, '19602632-84b7-b6e2-2d58-f784ef938ee6', '2027-01-02 12:59:45.579085+00', '2027-01-02 12:59:45.579085+00', NULL, '2027-01-02 12:59:45.601857+00', 18, 18, 2, 'plain', 1, 1, 1, 0, 0, false, false, 'done', 'page', 'http://127.0.164.44:41121/signed-in', NULL, '127.0.164.44', '127.0.164.44', NULL, NULL, NULL, NULL, 'http', 'new', NULL, NULL, NULL, NULL, '382b6c00-45ba-41e7-8be6-61e8416001a9', NULL, NULL, NULL, NULL, NULL);
INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (9, 'b8b948cd-0c7a-43f3-c36e-21253641beb6', '2027-01-02 12:59:45.579085+00', '2027-01-02 12:59:45.579085+00', NULL, '2027-01-02 12:59:45.790357+00', 19, 19, 2, 'plain', 1, 1, 1, 0, 0, false, false, 'done', 'page', 'http://127.0.164.44:41121/report', NULL, '127.0.164.44', '127.0.164.44', NULL, NULL, NULL, NULL, 'http', 'new', NULL, NULL, NULL, NULL, '382b6c00-45ba-41e7-8be6-61e8416001a9', NULL, NULL, NULL, NULL, NULL);
INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (12, '0667e159-5d1a-814c-8f2b-0dc02bf25657', '2027-01-02 12:59:45.930546+00', '2027-01-02 12:59:45.930546+00', NULL, '2027-01-02 12:59:45.949115+00', 20, 20, 3, 'plain', 1, 1, 1, 0, 0, false, false, 'done', 'page', 'http://127.0.164.45:33415/p/', NULL, '127.0.164.45', '127.0.164.45', NULL, NULL, NULL, NULL, 'http', 'new', NULL, NULL, NULL, NULL, '382b6c00-45ba-41e7-8be6-61e8416001a9', NULL, NULL, NULL, NULL, 7);
INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (13, 'e53b5e17-e6a8-b6e8-dfad-d24f3f7055d9', '2027-01-02 12:59:45.945037+00', '2027-01-02 12:59:45.930546+00', NULL, '2027-01-02 12:59:45.957349+00', 21, 21, 3, 'plain', 1, 1, 1, 0, 1, false, false, 'done', 'page', 'http://127.0.164.45:33415/p/a', NULL, '127.0.164.45', '127.0.164.45', 'http://127.0.164.45:33415/p/', 'http://127.0.164.45:33415/p/', NULL, NULL, 'http', 'new', NULL, NULL, NULL, NULL, '382b6c00-45ba-41e7-8be6-61e8416001a9', NULL, NULL, NULL, NULL, 7);
INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (14, 'b75bc273-19ef-ff6b-36d3-85bd963fddda', '2027-01-02 12:59:45.945037+00', '2027-01-02 12:59:45.930546+00', NULL, '2027-01-02 12:59:45.963294+00', 22, 22, 3, 'plain', 1, 1, 1, 0, 1, false, false, 'done', 'page', 'http://127.0.164.45:33415/p/b', NULL, '127.0.164.45', '127.0.164.45', 'http://127.0.164.45:33415/p/', 'http://127.0.164.45:33415/p/', NULL, NULL, 'http', 'new', NULL, NULL, NULL, NULL, '382b6c00-45ba-41e7-8be6-61e8416001a9', NULL, NULL, NULL, NULL, 7);
INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (15, '81d1c209-3efb-80fa-bbf2-fa95aa72450f', '2027-01-02 12:59:45.945037+00', '2027-01-02 12:59:45.930546+00', NULL, '2027-01-02 12:59:45.969401+00', 23, 23, 3, 'plain', 1, 1, 1, 0, 1, false, false, 'done', 'page', 'http://127.0.164.45:33415/p/c', NULL, '127.0.164.45', '127.0.164.45', 'http://127.0.164.45:33415/p/', 'http://127.0.164.45:33415/p/', NULL, NULL, 'http', 'new', NULL, NULL, NULL, NULL, '382b6c00-45ba-41e7-8be6-61e8416001a9', NULL, NULL, NULL, NULL, 4);
INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (16, '1f46f5d7-c0f2-fdf3-dca0-74998ada7ddd', '2027-01-02 12:59:45.945037+00', '2027-01-02 12:59:45.930546+00', NULL, '2027-01-02 12:59:45.96943+00', 24, 24, 3, 'plain', 1, 1, 1, 0, 1, false, false, 'done', 'page', 'http://127.0.164.45:33415/p/d', NULL, '127.0.164.45', '127.0.164.45', 'http://127.0.164.45:33415/p/', 'http://127.0.164.45:33415/p/', NULL, NULL, 'http', 'new', NULL, NULL, NULL, NULL, '382b6c00-45ba-41e7-8be6-61e8416001a9', NULL, NULL, NULL, NULL, 4);
INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (17, '9b3fac9a-80d6-7137-2293-007a8e95b77a', '2027-01-02 12:59:46.077711+00', '2027-01-02 12:59:46.077711+00', NULL, '2027-01-02 12:59:46.094754+00', 25, 25, 4, 'plain', 1, 1, 1, 0, 0, false, false, 'done', 'page', 'http://127.0.164.44:41121/both', NULL, '127.0.164.44', '127.0.164.44', NULL, NULL, NULL, NULL, 'http', 'new', NULL, NULL, NULL, NULL, '382b6c00-45ba-41e7-8be6-61e8416001a9', NULL, NULL, NULL, NULL, NULL);
INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (18, '9b3fac9a-80d6-7137-2293-007a8e95b77a', '2027-01-02 12:59:46.201484+00', '2027-01-02 12:59:46.201484+00', NULL, '2027-01-02 12:59:46.208859+00', 26, 26, 5, 'plain', 1, 1, 1, 0, 0, false, false, 'done', 'page', 'http://127.0.164.44:41121/both', NULL, '127.0.164.44', '127.0.164.44', NULL, NULL, NULL, NULL, 'http', 'new', NULL, NULL, NULL, NULL, '382b6c00-45ba-41e7-8be6-61e8416001a9', NULL, NULL, NULL, NULL, NULL);
INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (19, '49cb6fac-c116-d4da-965b-9ed89e08cb68', '2027-01-02 12:59:46.339053+00', '2027-01-02 12:59:46.339053+00', NULL, '2027-01-02 12:59:46.805189+00', 27, 27, 6, 'plain', 1, 1, 1, 0, 0, false, false, 'done', 'page', 'http://127.0.164.44:41121/prices', NULL, '127.0.164.44', '127.0.164.44', NULL, NULL, NULL, NULL, 'browser', 'new', NULL, NULL, NULL, NULL, '382b6c00-45ba-41e7-8be6-61e8416001a9', NULL, NULL, NULL, NULL, NULL);
INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (21, 'f5027ac6-8376-dfd5-1190-d496a7449275', '2027-01-02 12:59:47.025682+00', '2027-01-02 12:59:47.025682+00', NULL, NULL, NULL, NULL, 7, 'plain', 1, 0, 0, 0, 0, false, false, 'queued', 'page', 'http://127.0.164.46:46371/1', NULL, '127.0.164.46', '127.0.164.46', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (22, '2137013f-8178-72d0-cd4d-65a0a2bfe7e1', '2027-01-02 12:59:47.025682+00', '2027-01-02 12:59:47.025682+00', NULL, NULL, NULL, NULL, 7, 'plain', 1, 0, 0, 0, 0, false, false, 'queued', 'page', 'http://127.0.164.46:46371/2', NULL, '127.0.164.46', '127.0.164.46', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (20, '3e1ba82e-004a-45b4-db18-ab38d88985bb', '2027-01-02 12:59:47.025682+00', '2027-01-02 12:59:47.025682+00', NULL, '2027-01-02 12:59:47.039563+00', 28, 28, 7, 'plain', 1, 1, 1, 0, 0, false, false, 'done', 'page', 'http://127.0.164.46:46371/0', NULL, '127.0.164.46', '127.0.164.46', NULL, NULL, NULL, NULL, 'http', 'new', NULL, NULL, NULL, NULL, '382b6c00-45ba-41e7-8be6-61e8416001a9', NULL, NULL, NULL, NULL, NULL);


INSERT INTO fetchmill.lane VALUES ('127.0.164.46', 7, 'plain', 2, '2027-01-02 12:59:47.546774+00', NULL, 0, NULL);


INSERT INTO fetchmill.origin_header VALUES (2, 'http://127.0.164.44:41121', '["X-Key: oats"]');
INSERT INTO fetchmill.origin_header VALUES (5, 'http://127.0.164.44:41121', '["X-Key: rye"]');


INSERT INTO fetchmill.origin_steps VALUES (6, 'http://127.0.164.44:41121', '[{"type": "click", "selector": "b"}]', false);


INSERT INTO fetchmill.page VALUES ('470daa4e-2130-578e-563e-389ee124f771', 8, 9, '2027-01-02 12:59:45.210807+00', '2027-01-02 12:59:45.210807+00', false, false, '{"html_only": true}', NULL);
INSERT INTO fetchmill.page VALUES ('b9cbaa94-f0c2-336e-a96e-b7c623c858c9', 1, 10, '2027-01-02 12:59:45.211722+00', '2027-01-02 12:59:44.51209+00', false, false, '{"html_only": true}', NULL);
INSERT INTO fetchmill.page VALUES ('1ba59bb2-d628-ed5d-5e3c-214ac05c1db1', 2, 2, '2027-01-02 12:59:44.539277+00', '2027-01-02 12:59:45.215548+00', true, false, '{"html_only": true}', NULL);
INSERT INTO fetchmill.page VALUES ('c27b3b64-7d78-5311-d596-94922a9661d3', 6, 12, '2027-01-02 12:59:45.21651+00', '2027-01-02 12:59:44.550775+00', false, false, '{"html_only": true}', NULL);
INSERT INTO fetchmill.page VALUES ('c47810bb-d759-7141-b954-0d2c68fd5845', 4, 4, '2027-01-02 12:59:45.215963+00', '2027-01-02 12:59:44.550103+00', false, false, '{"html_only": true}', NULL);
INSERT INTO fetchmill.page VALUES ('2713e6a7-21f2-3bcc-6c5b-032568e352b3', 5, 15, '2027-01-02 12:59:45.222504+00', '2027-01-02 12:59:44.55056+00', false, false, '{"html_only": true}', NULL);
INSERT INTO fetchmill.page VALUES ('edff7692-801d-8a28-a9fa-5d43217ec51a', 7, 16, '2027-01-02 12:59:45.217111+00', '2027-01-02 12:59:44.551682+00', false, false, '{"html_only": true}', NULL);
INSERT INTO fetchmill.page VALUES ('19602632-84b7-b6e2-2d58-f784ef938ee6', 14, 18, '2027-01-02 12:59:45.599428+00', '2027-01-02 12:59:45.599428+00', false, false, '{"html_only": true}', NULL);
INSERT INTO fetchmill.page VALUES ('b8b948cd-0c7a-43f3-c36e-21253641beb6', 15, 19, '2027-01-02 12:59:45.593989+00', '2027-01-02 12:59:45.593989+00', false, false, '{"html_only": true}', NULL);
INSERT INTO fetchmill.page VALUES ('0667e159-5d1a-814c-8f2b-0dc02bf25657', 16, 20, '2027-01-02 12:59:45.944373+00', '2027-01-02 12:59:45.944373+00', false, false, '{"html_only": true}', NULL);
INSERT INTO fetchmill.page VALUES ('e53b5e17-e6a8-b6e8-dfad-d24f3f7055d9', 17, 21, '2027-01-02 12:59:45.952051+00', '2027-01-02 12:59:45.952051+00', false, false, '{"html_only": true}', NULL);
INSERT INTO fetchmill.page VALUES ('b75bc273-19ef-ff6b-36d3-85bd963fddda', 18, 22, '2027-01-02 12:59:45.951504+00', '2027-01-02 12:59:45.951504+00', false, false, '{"html_only": true}', NULL);
INSERT INTO fetchmill.page VALUES ('81d1c209-3efb-80fa-bbf2-fa95aa72450f', 19, 23, '2027-01-02 12:59:45.962289+00', '2027-01-02 12:59:45.962289+00', false, false, '{"html_only": true}', NULL);
INSERT INTO fetchmill.page VALUES ('1f46f5d7-c0f2-fdf3-dca0-74998ada7ddd', 20, 24, '2027-01-02 12:59:45.962266+00', '2027-01-02 12:59:45.962266+00', false, false, '{"html_only": true}', NULL);
INSERT INTO fetchmill.page VALUES ('9b3fac9a-80d6-7137-2293-007a8e95b77a', 22, 26, '2027-01-02 12:59:46.205968+00', '2027-01-02 12:59:46.205968+00', false, false, '{}', NULL);
INSERT INTO fetchmill.page VALUES ('49cb6fac-c116-d4da-965b-9ed89e08cb68', 23, 27, '2027-01-02 12:59:46.346334+00', '2027-01-02 12:59:46.346334+00', false, false, '{"browser": 5466798772657569633}', NULL);
INSERT INTO fetchmill.page VALUES ('3e1ba82e-004a-45b4-db18-ab38d88985bb', 24, 28, '2027-01-02 12:59:47.037779+00', '2027-01-02 12:59:47.037779+00', false, false, '{}', NULL);


INSERT INTO fetchmill.page_behind VALUES ('9b3fac9a-80d6-7137-2293-007a8e95b77a', '', 21, 25, '2027-01-02 12:59:46.092451+00', '2027-01-02 12:59:46.092451+00', false, false, '{}', NULL);


INSERT INTO fetchmill.robots VALUES ('http://127.0.164.44:41121', 1210951661369949186, '127.0.164.44', 'known', '2027-01-03 12:59:44.511661+00', '2027-01-02 12:59:44.511661+00', '00:00:00', NULL);
INSERT INTO fetchmill.robots VALUES ('http://127.0.164.44:41121', 7848380132875429890, '127.0.164.44', 'known', '2027-01-03 12:59:45.589113+00', '2027-01-02 12:59:45.589113+00', '00:00:00', NULL);
INSERT INTO fetchmill.robots VALUES ('http://127.0.164.45:33415', 1210951661369949186, '127.0.164.45', 'known', '2027-01-03 12:59:45.940538+00', '2027-01-02 12:59:45.940538+00', '00:00:00', NULL);
INSERT INTO fetchmill.robots VALUES ('http://127.0.164.44:41121', 1549772731490653462, '127.0.164.44', 'known', '2027-01-03 12:59:46.205762+00', '2027-01-02 12:59:46.205762+00', '00:00:00', NULL);
INSERT INTO fetchmill.robots VALUES ('http://127.0.164.46:46371', 1210951661369949186, '127.0.164.46', 'known', '2027-01-03 12:59:47.037345+00', '2027-01-02 12:59:47.037345+00', '00:00:00', NULL);


INSERT INTO fetchmill.schema_version VALUES (1, 0, true, '2027-01-02 12:59:40.400834');
INSERT INTO fetchmill.schema_version VALUES (2, 1, true, '2027-01-02 12:59:40.404585');
INSERT INTO fetchmill.schema_version VALUES (3, 2, true, '2027-01-02 12:59:40.409588');
INSERT INTO fetchmill.schema_version VALUES (4, 3, true, '2027-01-02 12:59:40.419802');
INSERT INTO fetchmill.schema_version VALUES (5, 4, true, '2027-01-02 12:59:40.422543');
INSERT INTO fetchmill.schema_version VALUES (6, 5, true, '2027-01-02 12:59:40.427486');
INSERT INTO fetchmill.schema_version VALUES (7, 6, true, '2027-01-02 12:59:40.434328');
INSERT INTO fetchmill.schema_version VALUES (8, 7, true, '2027-01-02 12:59:40.437693');
INSERT INTO fetchmill.schema_version VALUES (9, 8, true, '2027-01-02 12:59:40.44655');
INSERT INTO fetchmill.schema_version VALUES (10, 9, true, '2027-01-02 12:59:40.452966');
INSERT INTO fetchmill.schema_version VALUES (11, 10, true, '2027-01-02 12:59:40.457585');
INSERT INTO fetchmill.schema_version VALUES (12, 11, true, '2027-01-02 12:59:40.46031');
INSERT INTO fetchmill.schema_version VALUES (13, 12, true, '2027-01-02 12:59:40.465321');
INSERT INTO fetchmill.schema_version VALUES (14, 13, true, '2027-01-02 12:59:40.465505');
INSERT INTO fetchmill.schema_version VALUES (15, 14, true, '2027-01-02 12:59:40.468271');
INSERT INTO fetchmill.schema_version VALUES (16, 15, true, '2027-01-02 12:59:40.468739');
INSERT INTO fetchmill.schema_version VALUES (17, 16, true, '2027-01-02 12:59:40.47026');
INSERT INTO fetchmill.schema_version VALUES (18, 17, true, '2027-01-02 12:59:40.479637');
INSERT INTO fetchmill.schema_version VALUES (19, 18, true, '2027-01-02 12:59:40.483879');
INSERT INTO fetchmill.schema_version VALUES (20, 19, true, '2027-01-02 12:59:40.488568');
INSERT INTO fetchmill.schema_version VALUES (21, 20, true, '2027-01-02 12:59:40.49138');
INSERT INTO fetchmill.schema_version VALUES (22, 21, true, '2027-01-02 12:59:40.494793');
INSERT INTO fetchmill.schema_version VALUES (23, 22, true, '2027-01-02 12:59:40.497707');
INSERT INTO fetchmill.schema_version VALUES (24, 23, true, '2027-01-02 12:59:40.498321');
INSERT INTO fetchmill.schema_version VALUES (25, 24, true, '2027-01-02 12:59:40.50754');
INSERT INTO fetchmill.schema_version VALUES (26, 25, true, '2027-01-02 12:59:40.514483');
INSERT INTO fetchmill.schema_version VALUES (27, 26, true, '2027-01-02 12:59:40.51794');


INSERT INTO fetchmill.search_entry VALUES (1, 'b9cbaa94-f0c2-336e-a96e-b7c623c858c9', 49, 1, 0, false, 'english', '127.0.164.44', '''a 2'':2 ''about 1'':2 ''and 3'':3 ''by 2'':2 ''come 1'':2 ''day 1'':2 ''everi 1'':2 ''for 1'':2 ''grain 1'':2 ''grind 1'':2 ''has 1'':2 ''home 3'':3 ''home =6'':1 ''home t'':1 ''in 1'':2 ''is 2'':2 ''its 1'':2 ''keep 1'':2 ''ledger 1'':2 ''long 1'':2 ''lost 1'':2 ''mill 1'':2 ''miller 1'':2 ''night 1'':2 ''nobodi 1'':2 ''noth 1'':2 ''of 2'':2 ''on 1'':2 ''page 1'':2 ''river 1'':2 ''sack 1'':2 ''so 1'':2 ''that 2'':2 ''the 3'':3 ''this 1'':2 ''three 1'':2 ''to 1'':2 ''turn 1'':2 ''villag 1'':2 ''wait 1'':2 ''wheel 1'':2', ' home
 home this page is about home a mill on the river grind the grain of three villag and its wheel turn by day and by night the miller keep a ledger of everi sack that come in so that noth is lost and nobodi has to wait for long
 ', '[{"start": 0, "length": 242, "section": "Home"}]', false, '\x0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000');
INSERT INTO fetchmill.search_entry VALUES (4, 'c47810bb-d759-7141-b954-0d2c68fd5845', 51, 2, 0, false, 'english', '127.0.164.44', '''a 2'':2 ''about 1'':2 ''and 3'':3 ''by 2'':2 ''come 1'':2 ''day 1'':2 ''everi 1'':2 ''for 1'':2 ''grain 1'':2 ''grind 1'':2 ''has 1'':2 ''in 1'':2 ''is 2'':2 ''its 1'':2 ''keep 1'':2 ''ledger 1'':2 ''long 1'':2 ''lost 1'':2 ''mill 1'':2 ''miller 1'':2 ''night 1'':2 ''nobodi 1'':2 ''noth 1'':2 ''of 2'':2 ''on 1'':2 ''page 1'':2 ''river 1'':2 ''sack 1'':2 ''same 3'':3 ''same =2'':1 ''same t'':1 ''so 1'':2 ''that 2'':2 ''the 5'':3 ''the =2'':1 ''the same =6'':1 ''the t'':1 ''this 1'':2 ''three 1'':2 ''to 1'':2 ''turn 1'':2 ''villag 1'':2 ''wait 1'':2 ''wheel 1'':2', ' the same
 the same this page is about the same a mill on the river grind the grain of three villag and its wheel turn by day and by night the miller keep a ledger of everi sack that come in so that noth is lost and nobodi has to wait for long
 ', '[{"start": 0, "length": 250, "section": "The same"}]', false, '\x0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000');
INSERT INTO fetchmill.search_entry VALUES (5, '2713e6a7-21f2-3bcc-6c5b-032568e352b3', 49, 1, 0, false, 'english', '127.0.164.44', '''a 2'':2 ''about 1'':2 ''and 3'':3 ''by 2'':2 ''come 1'':2 ''day 1'':2 ''everi 1'':2 ''for 1'':2 ''grain 1'':2 ''grind 1'':2 ''has 1'':2 ''in 1'':2 ''is 2'':2 ''its 1'':2 ''keep 1'':2 ''ledger 1'':2 ''long 1'':2 ''lost 1'':2 ''mill 1'':2 ''miller 1'':2 ''night 1'':2 ''nobodi 1'':2 ''noth 1'':2 ''of 2'':2 ''on 1'':2 ''pack 3'':3 ''pack t'':1 ''packed =6'':1 ''page 1'':2 ''river 1'':2 ''sack 1'':2 ''so 1'':2 ''that 2'':2 ''the 3'':3 ''this 1'':2 ''three 1'':2 ''to 1'':2 ''turn 1'':2 ''villag 1'':2 ''wait 1'':2 ''wheel 1'':2', ' pack
 pack this page is about pack a mill on the river grind the grain of three villag and its wheel turn by day and by night the miller keep a ledger of everi sack that come in so that noth is lost and nobodi has to wait for long
 ', '[{"start": 0, "length": 246, "section": "Packed"}]', false, '\x0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000');
INSERT INTO fetchmill.search_entry VALUES (6, 'c27b3b64-7d78-5311-d596-94922a9661d3', 4, 1, 0, false, 'english', '127.0.164.44', '''guid 3'':3 ''guid t'':1 ''guide =6'':1 ''open 1'':2 ''sluic 1'':2 ''the 1'':2', ' guid
 guid open the sluic
 ', '[{"start": 0, "length": 25, "section": "Guide"}]', false, '\x0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000');
INSERT INTO fetchmill.search_entry VALUES (7, 'edff7692-801d-8a28-a9fa-5d43217ec51a', 49, 1, 0, false, 'english', '127.0.164.44', '''a 2'':2 ''about 1'':2 ''and 3'':3 ''app =6'':1 ''app t'':1 ''by 2'':2 ''come 1'':2 ''day 1'':2 ''everi 1'':2 ''for 1'':2 ''grain 1'':2 ''grind 1'':2 ''has 1'':2 ''in 1'':2 ''is 2'':2 ''its 1'':2 ''keep 1'':2 ''ledger 1'':2 ''long 1'':2 ''lost 1'':2 ''mill 1'':2 ''miller 1'':2 ''night 1'':2 ''nobodi 1'':2 ''noth 1'':2 ''of 2'':2 ''on 1'':2 ''page 1'':2 ''render 3'':3 ''rendered =3'':3 ''river 1'':2 ''sack 1'':2 ''so 1'':2 ''that 2'':2 ''the 3'':3 ''this 1'':2 ''three 1'':2 ''to 1'':2 ''turn 1'':2 ''villag 1'':2 ''wait 1'':2 ''wheel 1'':2', ' app
 render this page is about render a mill on the river grind the grain of three villag and its wheel turn by day and by night the miller keep a ledger of everi sack that come in so that noth is lost and nobodi has to wait for long
 ', '[{"start": 0, "length": 250, "section": "Rendered"}]', false, '\x0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000');
INSERT INTO fetchmill.search_entry VALUES (8, '470daa4e-2130-578e-563e-389ee124f771', 53, 3, 0, false, 'english', '127.0.164.44', '''a 2'':2 ''about 1'':2 ''and 3'':3 ''by 2'':2 ''come 1'':2 ''day 1'':2 ''everi 1'':2 ''for 1'':2 ''grain 1'':2 ''grind 1'':2 ''has 1'':2 ''in 1'':2 ''is 2'':2 ''its 1'':2 ''keep 1'':2 ''ledger 1'':2 ''long 1'':2 ''lost 1'':2 ''mill 1'':2 ''miller 1'':2 ''night 1'':2 ''nobodi 1'':2 ''noth 1'':2 ''of 2'':2 ''on 1'':2 ''page 1'':2 ''revis 3'':3 ''revis t'':1 ''revised =2'':1 ''revised 磨坊 =6'':1 ''river 1'':2 ''sack 1'':2 ''so 1'':2 ''that 2'':2 ''the 3'':3 ''this 1'':2 ''three 1'':2 ''to 1'':2 ''turn 1'':2 ''villag 1'':2 ''wait 1'':2 ''wheel 1'':2 ''坊 3'':3 ''坊 t'':1 ''磨 3'':3 ''磨 t'':1 ''磨 坊 3'':3 ''磨 坊 t'':1 ''磨坊 =2'':1', ' revis 磨 坊
 revis 磨 坊 this page is about revis 磨 坊 a mill on the river grind the grain of three villag and its wheel turn by day and by night the miller keep a ledger of everi sack that come in so that noth is lost and nobodi has to wait for long
 ', '[{"start": 0, "length": 254, "section": "Revised 磨坊"}]', false, '\x0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000');
INSERT INTO fetchmill.search_entry VALUES (14, '19602632-84b7-b6e2-2d58-f784ef938ee6', 51, 2, 0, true, 'english', '127.0.164.44', '''a 2'':2 ''about 1'':2 ''and 3'':3 ''by 2'':2 ''come 1'':2 ''day 1'':2 ''everi 1'':2 ''for 1'':2 ''grain 1'':2 ''grind 1'':2 ''has 1'':2 ''in 5'':3 ''in =2'':1 ''in t'':1 ''is 2'':2 ''its 1'':2 ''keep 1'':2 ''ledger 1'':2 ''long 1'':2 ''lost 1'':2 ''mill 1'':2 ''miller 1'':2 ''night 1'':2 ''nobodi 1'':2 ''noth 1'':2 ''of 2'':2 ''on 1'':2 ''page 1'':2 ''river 1'':2 ''sack 1'':2 ''sign 3'':3 ''sign t'':1 ''signed =2'':1 ''signed in =6'':1 ''so 1'':2 ''that 2'':2 ''the 3'':3 ''this 1'':2 ''three 1'':2 ''to 1'':2 ''turn 1'':2 ''villag 1'':2 ''wait 1'':2 ''wheel 1'':2', ' sign in
 sign in this page is about sign in a mill on the river grind the grain of three villag and its wheel turn by day and by night the miller keep a ledger of everi sack that come in so that noth is lost and nobodi has to wait for long
 ', '[{"start": 0, "length": 252, "section": "Signed in"}]', false, '\x0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000');
INSERT INTO fetchmill.search_entry VALUES (15, 'b8b948cd-0c7a-43f3-c36e-21253641beb6', 4, 1, 0, true, 'english', '127.0.164.44', '''good 1'':2 ''harvest 1'':2 ''report =6'':1 ''report t'':1 ''the 1'':2 ''was 1'':2', ' report
 the harvest was good
 ', '[{"start": 0, "length": 21, "fragment": "#page=1"}]', false, '\x0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000');
INSERT INTO fetchmill.search_entry VALUES (16, '0667e159-5d1a-814c-8f2b-0dc02bf25657', 49, 1, 0, true, 'english', '127.0.164.45', '''a 2'':2 ''about 1'':2 ''and 3'':3 ''by 2'':2 ''come 1'':2 ''day 1'':2 ''everi 1'':2 ''for 1'':2 ''grain 1'':2 ''grind 1'':2 ''has 1'':2 ''home 3'':3 ''home =6'':1 ''home t'':1 ''in 1'':2 ''is 2'':2 ''its 1'':2 ''keep 1'':2 ''ledger 1'':2 ''long 1'':2 ''lost 1'':2 ''mill 1'':2 ''miller 1'':2 ''night 1'':2 ''nobodi 1'':2 ''noth 1'':2 ''of 2'':2 ''on 1'':2 ''page 1'':2 ''river 1'':2 ''sack 1'':2 ''so 1'':2 ''that 2'':2 ''the 3'':3 ''this 1'':2 ''three 1'':2 ''to 1'':2 ''turn 1'':2 ''villag 1'':2 ''wait 1'':2 ''wheel 1'':2', ' home
 home this page is about home a mill on the river grind the grain of three villag and its wheel turn by day and by night the miller keep a ledger of everi sack that come in so that noth is lost and nobodi has to wait for long
 ', '[{"start": 0, "length": 242, "section": "Home"}]', false, '\x0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000');
INSERT INTO fetchmill.search_entry VALUES (17, 'e53b5e17-e6a8-b6e8-dfad-d24f3f7055d9', 51, 2, 0, true, 'english', '127.0.164.45', '''a 5'':3 ''a =2'':1 ''a t'':1 ''about 1'':2 ''and 3'':3 ''by 2'':2 ''come 1'':2 ''day 1'':2 ''everi 1'':2 ''for 1'':2 ''grain 1'':2 ''grind 1'':2 ''has 1'':2 ''in 1'':2 ''is 2'':2 ''its 1'':2 ''keep 1'':2 ''ledger 1'':2 ''long 1'':2 ''lost 1'':2 ''memo 3'':3 ''memo =2'':1 ''memo a =6'':1 ''memo t'':1 ''mill 1'':2 ''miller 1'':2 ''night 1'':2 ''nobodi 1'':2 ''noth 1'':2 ''of 2'':2 ''on 1'':2 ''page 1'':2 ''river 1'':2 ''sack 1'':2 ''so 1'':2 ''that 2'':2 ''the 3'':3 ''this 1'':2 ''three 1'':2 ''to 1'':2 ''turn 1'':2 ''villag 1'':2 ''wait 1'':2 ''wheel 1'':2', ' memo a
 memo a this page is about memo a a mill on the river grind the grain of three villag and its wheel turn by day and by night the miller keep a ledger of everi sack that come in so that noth is lost and nobodi has to wait for long
 ', '[{"start": 0, "length": 246, "section": "Memo a"}]', false, '\x0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000');
INSERT INTO fetchmill.search_entry VALUES (18, 'b75bc273-19ef-ff6b-36d3-85bd963fddda', 51, 2, 0, true, 'english', '127.0.164.45', '''a 2'':2 ''about 1'':2 ''and 3'':3 ''b 3'':3 ''b =2'':1 ''b t'':1 ''by 2'':2 ''come 1'':2 ''day 1'':2 ''everi 1'':2 ''for 1'':2 ''grain 1'':2 ''grind 1'':2 ''has 1'':2 ''in 1'':2 ''is 2'':2 ''its 1'':2 ''keep 1'':2 ''ledger 1'':2 ''long 1'':2 ''lost 1'':2 ''memo 3'':3 ''memo =2'':1 ''memo b =6'':1 ''memo t'':1 ''mill 1'':2 ''miller 1'':2 ''night 1'':2 ''nobodi 1'':2 ''noth 1'':2 ''of 2'':2 ''on 1'':2 ''page 1'':2 ''river 1'':2 ''sack 1'':2 ''so 1'':2 ''that 2'':2 ''the 3'':3 ''this 1'':2 ''three 1'':2 ''to 1'':2 ''turn 1'':2 ''villag 1'':2 ''wait 1'':2 ''wheel 1'':2', ' memo b
 memo b this page is about memo b a mill on the river grind the grain of three villag and its wheel turn by day and by night the miller keep a ledger of everi sack that come in so that noth is lost and nobodi has to wait for long
 ', '[{"start": 0, "length": 246, "section": "Memo b"}]', false, '\x0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000');
INSERT INTO fetchmill.search_entry VALUES (19, '81d1c209-3efb-80fa-bbf2-fa95aa72450f', 51, 2, 0, true, 'english', '127.0.164.45', '''a 2'':2 ''about 1'':2 ''and 3'':3 ''by 2'':2 ''c 3'':3 ''c =2'':1 ''c t'':1 ''come 1'':2 ''day 1'':2 ''everi 1'':2 ''for 1'':2 ''grain 1'':2 ''grind 1'':2 ''has 1'':2 ''in 1'':2 ''is 2'':2 ''its 1'':2 ''keep 1'':2 ''ledger 1'':2 ''long 1'':2 ''lost 1'':2 ''memo 3'':3 ''memo =2'':1 ''memo c =6'':1 ''memo t'':1 ''mill 1'':2 ''miller 1'':2 ''night 1'':2 ''nobodi 1'':2 ''noth 1'':2 ''of 2'':2 ''on 1'':2 ''page 1'':2 ''river 1'':2 ''sack 1'':2 ''so 1'':2 ''that 2'':2 ''the 3'':3 ''this 1'':2 ''three 1'':2 ''to 1'':2 ''turn 1'':2 ''villag 1'':2 ''wait 1'':2 ''wheel 1'':2', ' memo c
 memo c this page is about memo c a mill on the river grind the grain of three villag and its wheel turn by day and by night the miller keep a ledger of everi sack that come in so that noth is lost and nobodi has to wait for long
 ', '[{"start": 0, "length": 246, "section": "Memo c"}]', false, '\x0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000');
INSERT INTO fetchmill.search_entry VALUES (20, '1f46f5d7-c0f2-fdf3-dca0-74998ada7ddd', 51, 2, 0, true, 'english', '127.0.164.45', '''a 2'':2 ''about 1'':2 ''and 3'':3 ''by 2'':2 ''come 1'':2 ''d 3'':3 ''d =2'':1 ''d t'':1 ''day 1'':2 ''everi 1'':2 ''for 1'':2 ''grain 1'':2 ''grind 1'':2 ''has 1'':2 ''in 1'':2 ''is 2'':2 ''its 1'':2 ''keep 1'':2 ''ledger 1'':2 ''long 1'':2 ''lost 1'':2 ''memo 3'':3 ''memo =2'':1 ''memo d =6'':1 ''memo t'':1 ''mill 1'':2 ''miller 1'':2 ''night 1'':2 ''nobodi 1'':2 ''noth 1'':2 ''of 2'':2 ''on 1'':2 ''page 1'':2 ''river 1'':2 ''sack 1'':2 ''so 1'':2 ''that 2'':2 ''the 3'':3 ''this 1'':2 ''three 1'':2 ''to 1'':2 ''turn 1'':2 ''villag 1'':2 ''wait 1'':2 ''wheel 1'':2', ' memo d
 memo d this page is about memo d a mill on the river grind the grain of three villag and its wheel turn by day and by night the miller keep a ledger of everi sack that come in so that noth is lost and nobodi has to wait for long
 ', '[{"start": 0, "length": 246, "section": "Memo d"}]', false, '\x0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000');
INSERT INTO fetchmill.search_entry VALUES (21, '9b3fac9a-80d6-7137-2293-007a8e95b77a', 51, 2, 0, false, 'english', '127.0.164.44', '''a 2'':2 ''about 1'':2 ''all 3'':3 ''all =2'':1 ''all t'':1 ''and 3'':3 ''by 2'':2 ''come 1'':2 ''day 1'':2 ''everi 1'':2 ''for 5'':3 ''for =2'':1 ''for all =6'':1 ''for t'':1 ''grain 1'':2 ''grind 1'':2 ''has 1'':2 ''in 1'':2 ''is 2'':2 ''its 1'':2 ''keep 1'':2 ''ledger 1'':2 ''long 1'':2 ''lost 1'':2 ''mill 1'':2 ''miller 1'':2 ''night 1'':2 ''nobodi 1'':2 ''noth 1'':2 ''of 2'':2 ''on 1'':2 ''page 1'':2 ''river 1'':2 ''sack 1'':2 ''so 1'':2 ''that 2'':2 ''the 3'':3 ''this 1'':2 ''three 1'':2 ''to 1'':2 ''turn 1'':2 ''villag 1'':2 ''wait 1'':2 ''wheel 1'':2', ' for all
 for all this page is about for all a mill on the river grind the grain of three villag and its wheel turn by day and by night the miller keep a ledger of everi sack that come in so that noth is lost and nobodi has to wait for long
 ', '[{"start": 0, "length": 248, "section": "For all"}]', false, '\x0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000');
INSERT INTO fetchmill.search_entry VALUES (22, '9b3fac9a-80d6-7137-2293-007a8e95b77a', 51, 2, 0, true, 'english', '127.0.164.44', '''a 2'':2 ''about 1'':2 ''and 3'':3 ''by 2'':2 ''come 1'':2 ''day 1'':2 ''everi 1'':2 ''for 5'':3 ''for =2'':1 ''for one =6'':1 ''for t'':1 ''grain 1'':2 ''grind 1'':2 ''has 1'':2 ''in 1'':2 ''is 2'':2 ''its 1'':2 ''keep 1'':2 ''ledger 1'':2 ''long 1'':2 ''lost 1'':2 ''mill 1'':2 ''miller 1'':2 ''night 1'':2 ''nobodi 1'':2 ''noth 1'':2 ''of 2'':2 ''on 1'':2 ''one 3'':3 ''one =2'':1 ''one t'':1 ''page 1'':2 ''river 1'':2 ''sack 1'':2 ''so 1'':2 ''that 2'':2 ''the 3'':3 ''this 1'':2 ''three 1'':2 ''to 1'':2 ''turn 1'':2 ''villag 1'':2 ''wait 1'':2 ''wheel 1'':2', ' for one
 for one this page is about for one a mill on the river grind the grain of three villag and its wheel turn by day and by night the miller keep a ledger of everi sack that come in so that noth is lost and nobodi has to wait for long
 ', '[{"start": 0, "length": 248, "section": "For one"}]', false, '\x0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000');
INSERT INTO fetchmill.search_entry VALUES (23, '49cb6fac-c116-d4da-965b-9ed89e08cb68', 3, 0, 0, false, 'english', '127.0.164.44', '''ask 3'':3 ''ask =3'':3 ''four 1'':2 ''shill 1'':2', '
 four shill ask
 ', '[{"start": 0, "length": 24}]', false, '\x0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000');
INSERT INTO fetchmill.search_entry VALUES (24, '3e1ba82e-004a-45b4-db18-ab38d88985bb', 51, 2, 0, false, 'english', '127.0.164.46', '''0 3'':3 ''0 =2'':1 ''0 t'':1 ''a 2'':2 ''about 1'':2 ''and 3'':3 ''articl 3'':3 ''articl t'':1 ''article 0 =6'':1 ''article =2'':1 ''by 2'':2 ''come 1'':2 ''day 1'':2 ''everi 1'':2 ''for 1'':2 ''grain 1'':2 ''grind 1'':2 ''has 1'':2 ''in 1'':2 ''is 2'':2 ''its 1'':2 ''keep 1'':2 ''ledger 1'':2 ''long 1'':2 ''lost 1'':2 ''mill 1'':2 ''miller 1'':2 ''night 1'':2 ''nobodi 1'':2 ''noth 1'':2 ''of 2'':2 ''on 1'':2 ''page 1'':2 ''river 1'':2 ''sack 1'':2 ''so 1'':2 ''that 2'':2 ''the 3'':3 ''this 1'':2 ''three 1'':2 ''to 1'':2 ''turn 1'':2 ''villag 1'':2 ''wait 1'':2 ''wheel 1'':2', ' articl 0
 articl 0 this page is about articl 0 a mill on the river grind the grain of three villag and its wheel turn by day and by night the miller keep a ledger of everi sack that come in so that noth is lost and nobodi has to wait for long
 ', '[{"start": 0, "length": 252, "section": "Article 0"}]', false, '\x0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000');


INSERT INTO fetchmill.search_pairs VALUES (1, 0, 'english', '\x102c8035cd08c52a081438a5000011814a01a0000542a101000401a440008100ab0136041cb145218a50060520264760a8601405a802c01f4008108140401100');
INSERT INTO fetchmill.search_pairs VALUES (4, 0, 'english', '\x1024801545088522081c38ad000411815e93a0000542a103000400a441004010ab0136041cb145218a50060520264760b8641425a803c01f0008100100401100');
INSERT INTO fetchmill.search_pairs VALUES (5, 0, 'english', '\x102490354548856a081438a5000011814a01a0000542a101000402a442800000ab0136041cb145218a5006052026476028601425a802c03f2008100104403100');
INSERT INTO fetchmill.search_pairs VALUES (6, 0, 'english', '\x121421020044980b0000000000000000');
INSERT INTO fetchmill.search_pairs VALUES (7, 0, 'english', '\x1024801545088522081438e500001181ca01a0100542a101000c00a640000000ab0136041eb145218a5006052026476028601405a802c09f0008100100401100');
INSERT INTO fetchmill.search_pairs VALUES (8, 0, 'english', '\x102480154508852208143aa5000019814a01a0000542a101000410a450000000ab113604dcb145219a5006852026476028619407a802c01f0088100101501100');
INSERT INTO fetchmill.search_pairs VALUES (14, 0, 'english', '\x10248017658897a2081438a5000011814a01a0000542e301000400a440000000af0136241cb145218a50268520a6c76028601405a802c01f0008100100401100');
INSERT INTO fetchmill.search_pairs VALUES (15, 0, 'english', '\x02a50009c40022000000000000000000');
INSERT INTO fetchmill.search_pairs VALUES (16, 0, 'english', '\x102c8035cd08c52a081438a5000011814a01a0000542a101000401a440008100ab0136041cb145218a50060520264760a8601405a802c01f4008108140401100');
INSERT INTO fetchmill.search_pairs VALUES (17, 0, 'english', '\x1126801545488522081438a5000011814b01a0000d42a101100500a440000000af0136041cb145218a5006052026477428701407a806c01f0008100100401100');
INSERT INTO fetchmill.search_pairs VALUES (18, 0, 'english', '\x1024801545088522081438a5000211814a01a0000542a101100500e440001000af0136041cb145218a5007072036476028601405a802c41f0008100100401100');
INSERT INTO fetchmill.search_pairs VALUES (19, 0, 'english', '\x1024801545088522089438a5010011894a01a0000542a101100500a440000000af0136441cb345218a5006052026476028601405a802c01f4088108100c05120');
INSERT INTO fetchmill.search_pairs VALUES (20, 0, 'english', '\x1024801545088522281438a5020011814a01a0000542a101100500a440000000af013e441cb145218a5006052026476028601405a802c01f00081101005c1100');
INSERT INTO fetchmill.search_pairs VALUES (21, 0, 'english', '\x302480354508c522081438e5100011814a81a00005c2a101000400a440000000ab01360c1cb147218a5006052026476028601445a882c01f0008101120401102');
INSERT INTO fetchmill.search_pairs VALUES (22, 0, 'english', '\x302480354508c52208143ae5100491814a01a0000542a101000410a4c0000004bb013e241cb145218a5006052036477028601405a802c01f0008100100401100');
INSERT INTO fetchmill.search_pairs VALUES (23, 0, 'english', '\x00000000004040400840000005008080');
INSERT INTO fetchmill.search_pairs VALUES (24, 0, 'english', '\x102480154508852208143ca5000031814a21a0000542a101000400a440000000ab0136041cb145218b500605202647682c601485a802c81f0028100100501120');


INSERT INTO fetchmill.search_stemmers VALUES ('15 -7732537696153473337');


INSERT INTO fetchmill.session_witness VALUES (2, 'http://127.0.164.44:41121', '{9}', false);
INSERT INTO fetchmill.session_witness VALUES (3, 'http://127.0.164.45:33415', '{12,13,15}', true);
INSERT INTO fetchmill.session_witness VALUES (5, 'http://127.0.164.44:41121', '{18}', false);


INSERT INTO fetchmill.site VALUES ('', '-infinity', '-infinity', '00:00:00', '-infinity', 0, 0, NULL, '-infinity', 0, 0, '00:00:00', 2147483647, 0, false);
INSERT INTO fetchmill.site VALUES ('sec.gov', '-infinity', '-infinity', '00:00:00', '-infinity', 0, 0, NULL, '-infinity', 0, 0, '00:00:12', NULL, NULL, false);
INSERT INTO fetchmill.site VALUES ('127.0.164.45', '1970-01-01 00:00:00+00', '1970-01-01 00:00:00+00', '00:00:00', '1970-01-01 00:00:00+00', 0, 0, NULL, '2027-01-02', 5, 0, NULL, NULL, NULL, false);
INSERT INTO fetchmill.site VALUES ('127.0.164.44', '1970-01-01 00:00:00+00', '1970-01-01 00:00:00+00', '00:00:00', '1970-01-01 00:00:00+00', 0, 0, NULL, '2027-01-02', 22, 0, NULL, NULL, NULL, false);
INSERT INTO fetchmill.site VALUES ('example.org', '-infinity', '-infinity', '00:00:00', '-infinity', 0, 0, NULL, '-infinity', 0, 0, '00:00:08.571428', NULL, NULL, false);
INSERT INTO fetchmill.site VALUES ('127.0.164.46', '1970-01-01 00:00:00+00', '1970-01-01 00:00:00+00', '00:00:00', '1970-01-01 00:00:00+00', 0, 0, NULL, '2027-01-02', 1, 0, NULL, NULL, NULL, false);


INSERT INTO fetchmill.site_cookies VALUES (3, '127.0.164.45', '[{"name": "sid", "path": "/", "value": "s3cret1", "domain": "127.0.164.45", "httpOnly": true}]', 1, NULL, NULL, NULL);


INSERT INTO fetchmill.tally VALUES (1, '2027-01-02 12:59:44.486232+00', 'page', 'queued', '', '', '', 1, '');
INSERT INTO fetchmill.tally VALUES (1, '2027-01-02 12:59:44.524195+00', 'page', 'queued', '', '', '', 7, '');
INSERT INTO fetchmill.tally VALUES (1, '2027-01-02 12:59:44.534462+00', 'page', 'done', '', 'http', 'new', 1, '');
INSERT INTO fetchmill.tally VALUES (1, '2027-01-02 12:59:44.534462+00', 'page', 'queued', '', '', '', -1, '');
INSERT INTO fetchmill.tally VALUES (1, '2027-01-02 12:59:44.561325+00', 'page', 'done', '', 'http', 'new', 1, '');
INSERT INTO fetchmill.tally VALUES (1, '2027-01-02 12:59:44.561325+00', 'page', 'queued', '', '', '', -1, '');
INSERT INTO fetchmill.tally VALUES (1, '2027-01-02 12:59:44.566995+00', 'page', 'done', '', 'http', 'new', 3, '');
INSERT INTO fetchmill.tally VALUES (1, '2027-01-02 12:59:44.566995+00', 'page', 'done', '', 'markdown', 'new', 1, '');
INSERT INTO fetchmill.tally VALUES (1, '2027-01-02 12:59:44.566995+00', 'page', 'failed', 'upstream_status', '', '', 1, '');
INSERT INTO fetchmill.tally VALUES (1, '2027-01-02 12:59:44.566995+00', 'page', 'queued', '', '', '', -5, '');
INSERT INTO fetchmill.tally VALUES (1, '2027-01-02 12:59:44.951525+00', 'page', 'done', '', 'browser', 'new', 1, '');
INSERT INTO fetchmill.tally VALUES (1, '2027-01-02 12:59:44.951525+00', 'page', 'queued', '', '', '', -1, '');
INSERT INTO fetchmill.tally VALUES (1, '2027-01-02 12:59:45.196704+00', 'page', 'done', '', 'browser', 'new', -1, '');
INSERT INTO fetchmill.tally VALUES (1, '2027-01-02 12:59:45.196704+00', 'page', 'done', '', 'http', 'new', -5, '');
INSERT INTO fetchmill.tally VALUES (1, '2027-01-02 12:59:45.196704+00', 'page', 'done', '', 'markdown', 'new', -1, '');
INSERT INTO fetchmill.tally VALUES (1, '2027-01-02 12:59:45.196704+00', 'page', 'failed', 'upstream_status', '', '', -1, '');
INSERT INTO fetchmill.tally VALUES (1, '2027-01-02 12:59:45.196704+00', 'page', 'queued', '', '', '', 8, '');
INSERT INTO fetchmill.tally VALUES (1, '2027-01-02 12:59:45.23715+00', 'page', 'done', '', 'http', 'changed', 1, '');
INSERT INTO fetchmill.tally VALUES (1, '2027-01-02 12:59:45.23715+00', 'page', 'queued', '', '', '', -1, '');
INSERT INTO fetchmill.tally VALUES (1, '2027-01-02 12:59:45.258635+00', 'page', 'done', '', 'markdown', 'same', 1, '');
INSERT INTO fetchmill.tally VALUES (1, '2027-01-02 12:59:45.258635+00', 'page', 'failed', 'upstream_status', '', '', 1, '');
INSERT INTO fetchmill.tally VALUES (1, '2027-01-02 12:59:45.258635+00', 'page', 'done', '', 'http', 'same', 3, '');
INSERT INTO fetchmill.tally VALUES (1, '2027-01-02 12:59:45.258635+00', 'page', 'failed', 'upstream_status', '', 'gone', 1, '');
INSERT INTO fetchmill.tally VALUES (1, '2027-01-02 12:59:45.258635+00', 'page', 'queued', '', '', '', -6, '');
INSERT INTO fetchmill.tally VALUES (1, '2027-01-02 12:59:45.422056+00', 'page', 'done', '', 'browser', 'same', 1, '');
INSERT INTO fetchmill.tally VALUES (1, '2027-01-02 12:59:45.422056+00', 'page', 'queued', '', '', '', -1, '');
INSERT INTO fetchmill.tally VALUES (2, '2027-01-02 12:59:45.579445+00', 'page', 'queued', '', '', '', 3, '');
INSERT INTO fetchmill.tally VALUES (2, '2027-01-02 12:59:45.60172+00', 'page', 'queued', '', '', '', -2, '');
INSERT INTO fetchmill.tally VALUES (2, '2027-01-02 12:59:45.60172+00', 'page', 'done', '', 'http', 'new', 2, '');
INSERT INTO fetchmill.tally VALUES (2, '2027-01-02 12:59:45.790316+00', 'page', 'queued', '', '', '', -1, '');
INSERT INTO fetchmill.tally VALUES (2, '2027-01-02 12:59:45.790316+00', 'page', 'done', '', 'http', 'new', 1, '');
INSERT INTO fetchmill.tally VALUES (2, '2027-01-01 12:59:45.861466+00', 'page', 'done', '', 'http', 'new', -1, '');
INSERT INTO fetchmill.tally VALUES (3, '2027-01-02 12:59:45.930931+00', 'page', 'queued', '', '', '', 1, '');
INSERT INTO fetchmill.tally VALUES (3, '2027-01-02 12:59:45.947543+00', 'page', 'queued', '', '', '', 4, '');
INSERT INTO fetchmill.tally VALUES (3, '2027-01-02 12:59:45.949084+00', 'page', 'done', '', 'http', 'new', 1, '');
INSERT INTO fetchmill.tally VALUES (3, '2027-01-02 12:59:45.949084+00', 'page', 'queued', '', '', '', -1, '');
INSERT INTO fetchmill.tally VALUES (3, '2027-01-02 12:59:45.957313+00', 'page', 'done', '', 'http', 'new', 1, '');
INSERT INTO fetchmill.tally VALUES (3, '2027-01-02 12:59:45.957313+00', 'page', 'queued', '', '', '', -1, '');
INSERT INTO fetchmill.tally VALUES (3, '2027-01-02 12:59:45.963265+00', 'page', 'done', '', 'http', 'new', 1, '');
INSERT INTO fetchmill.tally VALUES (3, '2027-01-02 12:59:45.963265+00', 'page', 'queued', '', '', '', -1, '');
INSERT INTO fetchmill.tally VALUES (3, '2027-01-02 12:59:45.969371+00', 'page', 'done', '', 'http', 'new', 2, '');
INSERT INTO fetchmill.tally VALUES (3, '2027-01-02 12:59:45.969371+00', 'page', 'queued', '', '', '', -2, '');
INSERT INTO fetchmill.tally VALUES (4, '2027-01-02 12:59:46.081893+00', 'page', 'queued', '', '', '', 1, '');
INSERT INTO fetchmill.tally VALUES (4, '2027-01-02 12:59:46.094718+00', 'page', 'done', '', 'http', 'new', 1, '');
INSERT INTO fetchmill.tally VALUES (4, '2027-01-02 12:59:46.094718+00', 'page', 'queued', '', '', '', -1, '');
INSERT INTO fetchmill.tally VALUES (5, '2027-01-02 12:59:46.202053+00', 'page', 'queued', '', '', '', 1, '');
INSERT INTO fetchmill.tally VALUES (5, '2027-01-02 12:59:46.208826+00', 'page', 'queued', '', '', '', -1, '');
INSERT INTO fetchmill.tally VALUES (5, '2027-01-02 12:59:46.208826+00', 'page', 'done', '', 'http', 'new', 1, '');
INSERT INTO fetchmill.tally VALUES (6, '2027-01-02 12:59:46.340743+00', 'page', 'queued', '', '', '', 1, '');
INSERT INTO fetchmill.tally VALUES (6, '2027-01-02 12:59:46.805148+00', 'page', 'queued', '', '', '', -1, '');
INSERT INTO fetchmill.tally VALUES (6, '2027-01-02 12:59:46.805148+00', 'page', 'done', '', 'browser', 'new', 1, '');
INSERT INTO fetchmill.tally VALUES (7, '2027-01-02 12:59:47.027577+00', 'page', 'queued', '', '', '', 3, '');
INSERT INTO fetchmill.tally VALUES (7, '2027-01-02 12:59:47.039529+00', 'page', 'queued', '', '', '', -1, '');
INSERT INTO fetchmill.tally VALUES (7, '2027-01-02 12:59:47.039529+00', 'page', 'done', '', 'http', 'new', 1, '');


INSERT INTO fetchmill.upload VALUES ('aaf90999-631d-4133-84f1-0a6dfd865736', 1, 0, 0, 0);
INSERT INTO fetchmill.upload VALUES ('b88b37a3-e833-4f0a-bbb7-fc7c22a4fc0e', 2, 1, 1, 3);
INSERT INTO fetchmill.upload VALUES ('f23e8b69-ec30-4d7e-98e1-adb748f7b8e7', 3, 1, 1, 1);
INSERT INTO fetchmill.upload VALUES ('d1ce691c-66b9-4f87-97ea-56515c10d156', 4, 1, 1, 1);
INSERT INTO fetchmill.upload VALUES ('1156a30b-93ed-4cde-b79b-0b5c80c4fe57', 5, 1, 1, 1);
INSERT INTO fetchmill.upload VALUES ('0bfe3383-2b10-4856-b71d-9f2476470e4b', 6, 1, 1, 1);
INSERT INTO fetchmill.upload VALUES ('ce525537-0e79-4776-9fef-9587033f0685', 7, 1, 1, 3);


INSERT INTO fetchmill.upload_chunk VALUES ('b88b37a3-e833-4f0a-bbb7-fc7c22a4fc0e', 0);
INSERT INTO fetchmill.upload_chunk VALUES ('f23e8b69-ec30-4d7e-98e1-adb748f7b8e7', 0);
INSERT INTO fetchmill.upload_chunk VALUES ('d1ce691c-66b9-4f87-97ea-56515c10d156', 0);
INSERT INTO fetchmill.upload_chunk VALUES ('1156a30b-93ed-4cde-b79b-0b5c80c4fe57', 0);
INSERT INTO fetchmill.upload_chunk VALUES ('0bfe3383-2b10-4856-b71d-9f2476470e4b', 0);
INSERT INTO fetchmill.upload_chunk VALUES ('ce525537-0e79-4776-9fef-9587033f0685', 0);


INSERT INTO fetchmill.version VALUES (1, 'b9cbaa94-f0c2-336e-a96e-b7c623c858c9', 1, NULL, 4, false, 'http://127.0.164.44:41121/', '127.0.164.44', 'text/html', 'auto', '', '\xf0a0cd0c3c656c2ec60641f8f13b37e7e4ff29a88f6da40a89d242a20f9a38a2', NULL, 'Home', NULL, 'en', '# Home

This page is about Home. A mill on the river grinds the grain of three villages, and its wheel turns by day and by night.

The miller keeps a ledger of every sack that comes in, so that nothing is lost and nobody has to wait for long.', 'http://127.0.164.44:41121/changes	/changes
http://127.0.164.44:41121/goes	/goes
http://127.0.164.44:41121/stays	/stays
http://127.0.164.44:41121/moved	/moved
http://127.0.164.44:41121/packed	/packed
http://127.0.164.44:41121/app	/app
http://127.0.164.44:41121/missing	/missing', NULL, NULL, 0.875, NULL, NULL, '{"json_ld": [], "open_graph": {}}', '', 0, NULL, NULL);
INSERT INTO fetchmill.version VALUES (2, '1ba59bb2-d628-ed5d-5e3c-214ac05c1db1', 2, NULL, 4, false, 'http://127.0.164.44:41121/goes', '127.0.164.44', 'text/html', 'auto', '', '\xdfe5cce3e4c47163c3b1577f8d6112ae31e3ecefb35a6072bda84f4532d85606', NULL, 'Soon gone', NULL, 'en', '# Soon gone

This page is about Soon gone. A mill on the river grinds the grain of three villages, and its wheel turns by day and by night.

The miller keeps a ledger of every sack that comes in, so that nothing is lost and nobody has to wait for long.', '', NULL, NULL, 1, NULL, NULL, '{"json_ld": [], "open_graph": {}}', '', 0, NULL, NULL);
INSERT INTO fetchmill.version VALUES (3, '470daa4e-2130-578e-563e-389ee124f771', 3, NULL, 4, false, 'http://127.0.164.44:41121/changes', '127.0.164.44', 'text/html', 'auto', '', '\xdc01527704851764ddcc46beeb50095cc61a6b33d316b8fa8848085c2e1153b0', NULL, 'First draft', NULL, 'en', '# First draft

This page is about First draft. A mill on the river grinds the grain of three villages, and its wheel turns by day and by night.

The miller keeps a ledger of every sack that comes in, so that nothing is lost and nobody has to wait for long.', '', NULL, NULL, 1, NULL, NULL, '{"json_ld": [], "open_graph": {}}', '', 0, NULL, NULL);
INSERT INTO fetchmill.version VALUES (4, 'c47810bb-d759-7141-b954-0d2c68fd5845', 4, NULL, 4, false, 'http://127.0.164.44:41121/stays', '127.0.164.44', 'text/html', 'auto', '', '\x1b3db36c634b4ddacfadfa25a72376d2fcdc8a772faff8704f6432e0cf60c019', NULL, 'The same', NULL, 'en', '# The same

This page is about The same. A mill on the river grinds the grain of three villages, and its wheel turns by day and by night.

The miller keeps a ledger of every sack that comes in, so that nothing is lost and nobody has to wait for long.', '', NULL, NULL, 1, NULL, NULL, '{"json_ld": [], "open_graph": {}}', '', 0, NULL, NULL);
INSERT INTO fetchmill.version VALUES (5, '2713e6a7-21f2-3bcc-6c5b-032568e352b3', 5, NULL, 4, false, 'http://127.0.164.44:41121/packed', '127.0.164.44', 'text/html', 'auto', '', '\x0b0ca73b38a687ef58bc6e96bdaf338399bab0be8963ca234a5708c500ffe3a0', NULL, 'Packed', NULL, 'en', '# Packed

This page is about Packed. A mill on the river grinds the grain of three villages, and its wheel turns by day and by night.

The miller keeps a ledger of every sack that comes in, so that nothing is lost and nobody has to wait for long.', '', NULL, NULL, 1, NULL, NULL, '{"json_ld": [], "open_graph": {}}', '', 0, NULL, NULL);
INSERT INTO fetchmill.version VALUES (6, 'c27b3b64-7d78-5311-d596-94922a9661d3', 6, NULL, 4, false, 'http://127.0.164.44:41121/moved', '127.0.164.44', 'text/markdown', 'auto', '', '\xb746ed35a4a1de7ef9213b48cc4338eaa586e8386a72db057a764216b33d557e', '\xb746ed35a4a1de7ef9213b48cc4338eaa586e8386a72db057a764216b33d557e', 'Guide', NULL, NULL, '# Guide

Open the sluice.
', '', NULL, NULL, NULL, NULL, NULL, NULL, '', 0, NULL, NULL);
INSERT INTO fetchmill.version VALUES (7, 'edff7692-801d-8a28-a9fa-5d43217ec51a', 8, NULL, 4, false, 'http://127.0.164.44:41121/app', '127.0.164.44', 'text/html', 'auto', '', '\x4d13a684c2c9169a73a3ad6ad8365a3e35aeed7d56c61af41b69c13c9dc44f60', NULL, 'App', NULL, NULL, '# Rendered

This page is about Rendered. A mill on the river grinds the grain of three villages, and its wheel turns by day and by night.

The miller keeps a ledger of every sack that comes in, so that nothing is lost and nobody has to wait for long.', '', NULL, NULL, 1, NULL, NULL, '{"json_ld": [], "open_graph": {}}', '', 0, NULL, NULL);
INSERT INTO fetchmill.version VALUES (8, '470daa4e-2130-578e-563e-389ee124f771', 9, NULL, 4, false, 'http://127.0.164.44:41121/changes', '127.0.164.44', 'text/html', 'auto', '', '\xf3841140fcf099656dad141659993ca465081ad76d635268d6bdc65170f1208d', NULL, 'Revised 磨坊', NULL, 'en', '# Revised 磨坊

This page is about Revised 磨坊. A mill on the river grinds the grain of three villages, and its wheel turns by day and by night.

The miller keeps a ledger of every sack that comes in, so that nothing is lost and nobody has to wait for long.', '', NULL, NULL, 1, NULL, NULL, '{"json_ld": [], "open_graph": {}}', '', 0, NULL, NULL);
INSERT INTO fetchmill.version VALUES (14, '19602632-84b7-b6e2-2d58-f784ef938ee6', 18, NULL, 4, true, 'http://127.0.164.44:41121/signed-in', '127.0.164.44', 'text/html', 'auto', '', '\x868066a6a24b5d9681571d481792e8d96de7447723a10dbd456402c0da27a3ec', NULL, 'Signed in', NULL, 'en', '# Signed in

This page is about Signed in. A mill on the river grinds the grain of three villages, and its wheel turns by day and by night.

The miller keeps a ledger of every sack that comes in, so that nothing is lost and nobody has to wait for long.', '', NULL, NULL, 1, NULL, NULL, '{"json_ld": [], "open_graph": {}}', '', 0, NULL, NULL);
INSERT INTO fetchmill.version VALUES (15, 'b8b948cd-0c7a-43f3-c36e-21253641beb6', 19, '2024-03-05 11:00:00+00', 4, true, 'http://127.0.164.44:41121/report', '127.0.164.44', 'application/pdf', 'auto', '', '\x2a89d6d7fdfdd83eef37d3c27b358732b6e9b63a300960374c474978c72fffd5', '\x65e43a6570cd819d609f186d5aeafdcd8e6c8a05f825d59d03d1b1943c702000', 'Report', 'The Miller', NULL, 'The harvest was good.', '', '[{"offset": 0, "fragment": "page=1"}]', NULL, NULL, NULL, NULL, NULL, '', 0, NULL, NULL);
INSERT INTO fetchmill.version VALUES (16, '0667e159-5d1a-814c-8f2b-0dc02bf25657', 20, NULL, 4, true, 'http://127.0.164.45:33415/p/', '127.0.164.45', 'text/html', 'auto', '', '\xf0a0cd0c3c656c2ec60641f8f13b37e7e4ff29a88f6da40a89d242a20f9a38a2', NULL, 'Home', NULL, 'en', '# Home

This page is about Home. A mill on the river grinds the grain of three villages, and its wheel turns by day and by night.

The miller keeps a ledger of every sack that comes in, so that nothing is lost and nobody has to wait for long.', 'http://127.0.164.45:33415/logout	Sign out
http://127.0.164.45:33415/p/a	/p/a
http://127.0.164.45:33415/p/b	/p/b
http://127.0.164.45:33415/p/c	/p/c
http://127.0.164.45:33415/p/d	/p/d', NULL, NULL, 0.8305085, NULL, NULL, '{"json_ld": [], "open_graph": {}}', '', 0, NULL, NULL);
INSERT INTO fetchmill.version VALUES (17, 'e53b5e17-e6a8-b6e8-dfad-d24f3f7055d9', 21, NULL, 4, true, 'http://127.0.164.45:33415/p/a', '127.0.164.45', 'text/html', 'auto', '', '\x9039c66c5730a724d40278ee14d596de897ce1233faa688268dbd2e95675daac', NULL, 'Memo a', NULL, 'en', '# Memo a

This page is about Memo a. A mill on the river grinds the grain of three villages, and its wheel turns by day and by night.

The miller keeps a ledger of every sack that comes in, so that nothing is lost and nobody has to wait for long.', 'http://127.0.164.45:33415/logout	Sign out', NULL, NULL, 0.9622642, NULL, NULL, '{"json_ld": [], "open_graph": {}}', '', 0, NULL, NULL);
INSERT INTO fetchmill.version VALUES (18, 'b75bc273-19ef-ff6b-36d3-85bd963fddda', 22, NULL, 4, true, 'http://127.0.164.45:33415/p/b', '127.0.164.45', 'text/html', 'auto', '', '\x33c6a2e048bf5d2d8e64a36e949e7a32460843969bdd2596c40ddb1721184fb1', NULL, 'Memo b', NULL, 'en', '# Memo b

This page is about Memo b. A mill on the river grinds the grain of three villages, and its wheel turns by day and by night.

The miller keeps a ledger of every sack that comes in, so that nothing is lost and nobody has to wait for long.', 'http://127.0.164.45:33415/logout	Sign out', NULL, NULL, 0.9622642, NULL, NULL, '{"json_ld": [], "open_graph": {}}', '', 0, NULL, NULL);
INSERT INTO fetchmill.version VALUES (19, '81d1c209-3efb-80fa-bbf2-fa95aa72450f', 23, NULL, 4, true, 'http://127.0.164.45:33415/p/c', '127.0.164.45', 'text/html', 'auto', '', '\xee2d1977460a516a738faff127605dcb561f09d7917044488e94b2b31d8faaec', NULL, 'Memo c', NULL, 'en', '# Memo c

This page is about Memo c. A mill on the river grinds the grain of three villages, and its wheel turns by day and by night.

The miller keeps a ledger of every sack that comes in, so that nothing is lost and nobody has to wait for long.', 'http://127.0.164.45:33415/logout	Sign out', NULL, NULL, 0.9622642, NULL, NULL, '{"json_ld": [], "open_graph": {}}', '', 0, NULL, NULL);
INSERT INTO fetchmill.version VALUES (20, '1f46f5d7-c0f2-fdf3-dca0-74998ada7ddd', 24, NULL, 4, true, 'http://127.0.164.45:33415/p/d', '127.0.164.45', 'text/html', 'auto', '', '\x60b61bbee494914d9dd65818007d9c880a893733f18f66d7340b23f7a83d8e02', NULL, 'Memo d', NULL, 'en', '# Memo d

This page is about Memo d. A mill on the river grinds the grain of three villages, and its wheel turns by day and by night.

The miller keeps a ledger of every sack that comes in, so that nothing is lost and nobody has to wait for long.', 'http://127.0.164.45:33415/logout	Sign out', NULL, NULL, 0.9622642, NULL, NULL, '{"json_ld": [], "open_graph": {}}', '', 0, NULL, NULL);
INSERT INTO fetchmill.version VALUES (23, '49cb6fac-c116-d4da-965b-9ed89e08cb68', 27, NULL, 4, false, 'http://127.0.164.44:41121/prices', '127.0.164.44', 'text/html', 'auto', '', '\x5fb9c98be5027dce851909be756a2f06008244e2b3958a7a2bcb70c954a52d56', NULL, NULL, NULL, NULL, 'Four shillings.

**Ask**', '', NULL, NULL, 1, NULL, NULL, '{"json_ld": [], "open_graph": {}}', '', 0, NULL, NULL);
INSERT INTO fetchmill.version VALUES (21, '9b3fac9a-80d6-7137-2293-007a8e95b77a', 25, NULL, 4, false, 'http://127.0.164.44:41121/both', '127.0.164.44', 'text/html', 'auto', '', '\x665b662b6a37a0562827ed17f2beee654141c556b8f140d5f13a20cb591cee34', NULL, 'For all', NULL, 'en', '# For all

This page is about For all. A mill on the river grinds the grain of three villages, and its wheel turns by day and by night.

The miller keeps a ledger of every sack that comes in, so that nothing is lost and nobody has to wait for long.', '', NULL, NULL, 1, NULL, NULL, '{"json_ld": [], "open_graph": {}}', '', 0, NULL, NULL);
INSERT INTO fetchmill.version VALUES (22, '9b3fac9a-80d6-7137-2293-007a8e95b77a', 26, NULL, 4, true, 'http://127.0.164.44:41121/both', '127.0.164.44', 'text/html', 'auto', '', '\x5cfba7a37c5fba67498e8737c97095b2f433bbf09c6ba063f334ddc74db357ed', NULL, 'For one', NULL, 'en', '# For one

This page is about For one. A mill on the river grinds the grain of three villages, and its wheel turns by day and by night.

The miller keeps a ledger of every sack that comes in, so that nothing is lost and nobody has to wait for long.', '', NULL, NULL, 1, NULL, NULL, '{"json_ld": [], "open_graph": {}}', '', 0, NULL, NULL);
INSERT INTO fetchmill.version VALUES (24, '3e1ba82e-004a-45b4-db18-ab38d88985bb', 28, NULL, 4, false, 'http://127.0.164.46:46371/0', '127.0.164.46', 'text/html', 'auto', '', '\x62e081ed02acbe26c35192eca447f57fe950b4094ffd5c50bd3bc8e352c0a611', NULL, 'Article 0', NULL, 'en', '# Article 0

This page is about Article 0. A mill on the river grinds the grain of three villages, and its wheel turns by day and by night.

The miller keeps a ledger of every sack that comes in, so that nothing is lost and nobody has to wait for long.', '', NULL, NULL, 1, NULL, NULL, '{"json_ld": [], "open_graph": {}}', '', 0, NULL, NULL);


INSERT INTO fetchmill.visit VALUES (1, 'b9cbaa94-f0c2-336e-a96e-b7c623c858c9', '2027-01-02 12:59:44.51209+00', 1, 7764907846139945661, 653, 200, true, false, false, false, 'site', 'http://127.0.164.44:41121/', 'http://127.0.164.44:41121/', 'http', NULL, 'new', 'fetchmill/0.1.0-dev', '\xc620343dad3b613bcbc3ffec6defdca526bb32e6f5e950e2715e8c1236a1e845', NULL, NULL, '\xf0a0cd0c3c656c2ec60641f8f13b37e7e4ff29a88f6da40a89d242a20f9a38a2', '{"date": "Sat, 02 Jan 2027 12:59:44 GMT", "content-type": "text/html; charset=utf-8", "content-length": "653"}', '[]', '{}', NULL, NULL, NULL, false, NULL);
INSERT INTO fetchmill.visit VALUES (2, '1ba59bb2-d628-ed5d-5e3c-214ac05c1db1', '2027-01-02 12:59:44.539277+00', 2, 7764907846139945661, 412, 200, true, false, false, false, 'site', 'http://127.0.164.44:41121/goes', 'http://127.0.164.44:41121/goes', 'http', NULL, 'new', 'fetchmill/0.1.0-dev', '\x6ffaa203bb653763338e6d812ab87a0b6a10973089b0dc4dc4d9449185d575f3', NULL, NULL, '\xdfe5cce3e4c47163c3b1577f8d6112ae31e3ecefb35a6072bda84f4532d85606', '{"date": "Sat, 02 Jan 2027 12:59:44 GMT", "content-type": "text/html; charset=utf-8", "content-length": "412"}', '[]', '{}', NULL, NULL, NULL, false, NULL);
INSERT INTO fetchmill.visit VALUES (3, '470daa4e-2130-578e-563e-389ee124f771', '2027-01-02 12:59:44.540175+00', 3, 7764907846139945661, 418, 200, true, false, false, false, 'site', 'http://127.0.164.44:41121/changes', 'http://127.0.164.44:41121/changes', 'http', NULL, 'new', 'fetchmill/0.1.0-dev', '\xebccd7a09c77d643009126d3db0ea7e7a3aaa5224f893d493709b12c1130056c', NULL, NULL, '\xdc01527704851764ddcc46beeb50095cc61a6b33d316b8fa8848085c2e1153b0', '{"date": "Sat, 02 Jan 2027 12:59:44 GMT", "content-type": "text/html; charset=utf-8", "content-length": "418"}', '[]', '{}', NULL, NULL, NULL, false, NULL);
INSERT INTO fetchmill.visit VALUES (4, 'c47810bb-d759-7141-b954-0d2c68fd5845', '2027-01-02 12:59:44.550103+00', 4, 7764907846139945661, 409, 200, true, false, false, false, 'site', 'http://127.0.164.44:41121/stays', 'http://127.0.164.44:41121/stays', 'http', NULL, 'new', 'fetchmill/0.1.0-dev', '\xf890ed0b21c571e0682337da02fff6594ca3aab13a8335b1edcb93e0474d464f', NULL, NULL, '\x1b3db36c634b4ddacfadfa25a72376d2fcdc8a772faff8704f6432e0cf60c019', '{"date": "Sat, 02 Jan 2027 12:59:44 GMT", "etag": "\"1\"", "content-type": "text/html; charset=utf-8", "content-length": "409"}', '[]', '{}', NULL, NULL, NULL, false, NULL);
INSERT INTO fetchmill.visit VALUES (5, '2713e6a7-21f2-3bcc-6c5b-032568e352b3', '2027-01-02 12:59:44.55056+00', 5, 7764907846139945661, 403, 200, true, false, false, false, 'site', 'http://127.0.164.44:41121/packed', 'http://127.0.164.44:41121/packed', 'http', NULL, 'new', 'fetchmill/0.1.0-dev', '\x5e647ece67f986f2d0f2c8d49a07728fa186e4a3c289004167ff6ce2ed131f67', NULL, NULL, '\x0b0ca73b38a687ef58bc6e96bdaf338399bab0be8963ca234a5708c500ffe3a0', '{"date": "Sat, 02 Jan 2027 12:59:44 GMT", "content-type": "text/html; charset=utf-8", "content-length": "268", "content-encoding": "gzip"}', '[]', '{}', NULL, NULL, NULL, false, NULL);
INSERT INTO fetchmill.visit VALUES (6, 'c27b3b64-7d78-5311-d596-94922a9661d3', '2027-01-02 12:59:44.550775+00', 6, 7764907846139945661, 26, 200, true, false, false, false, 'site', 'http://127.0.164.44:41121/moved', 'http://127.0.164.44:41121/guide.md', 'markdown', NULL, 'new', 'fetchmill/0.1.0-dev', '\xb746ed35a4a1de7ef9213b48cc4338eaa586e8386a72db057a764216b33d557e', NULL, NULL, '\xb746ed35a4a1de7ef9213b48cc4338eaa586e8386a72db057a764216b33d557e', '{"date": "Sat, 02 Jan 2027 12:59:44 GMT", "content-type": "text/markdown", "content-length": "26"}', '[{"url": "http://127.0.164.44:41121/moved", "status": 301, "location": "/guide.md"}]', '{}', NULL, NULL, NULL, false, NULL);
INSERT INTO fetchmill.visit VALUES (7, '88238b9e-692c-d8a5-8b84-377352a4c4c4', '2027-01-02 12:59:44.552025+00', NULL, NULL, 19, 404, true, false, false, false, 'site', 'http://127.0.164.44:41121/missing', 'http://127.0.164.44:41121/missing', NULL, 'upstream_status', NULL, 'fetchmill/0.1.0-dev', '\xb16e15764b8bc06c5c3f9f19bc8b99fa48e7894aa5a6ccdad65da49bbf564793', NULL, NULL, NULL, '{"date": "Sat, 02 Jan 2027 12:59:44 GMT", "content-type": "text/plain; charset=utf-8", "content-length": "19", "x-content-type-options": "nosniff"}', '[]', NULL, NULL, NULL, NULL, true, NULL);
INSERT INTO fetchmill.visit VALUES (8, 'edff7692-801d-8a28-a9fa-5d43217ec51a', '2027-01-02 12:59:44.551682+00', 7, 7764907846139945661, 70, 200, true, false, false, false, 'site', 'http://127.0.164.44:41121/app', 'http://127.0.164.44:41121/app', 'browser', NULL, 'new', 'fetchmill/0.1.0-dev', '\x0a69287ffff43d87f67150ea8cc3473490d5908075625a6f82a865be454458f6', '\xf0acb3a3e564aabe9aa0dca12a3b7bf6e37993045ee688007e11f6ff87affac5', 'http://127.0.164.44:41121/app', '\x4d13a684c2c9169a73a3ad6ad8365a3e35aeed7d56c61af41b69c13c9dc44f60', '{"date": "Sat, 02 Jan 2027 12:59:44 GMT", "content-type": "text/html; charset=utf-8", "content-length": "70"}', '[]', '{}', NULL, NULL, NULL, false, NULL);
INSERT INTO fetchmill.visit VALUES (9, '470daa4e-2130-578e-563e-389ee124f771', '2027-01-02 12:59:45.210807+00', 8, 7764907846139945661, 427, 200, true, false, false, false, 'site', 'http://127.0.164.44:41121/changes', 'http://127.0.164.44:41121/changes', 'http', NULL, 'changed', 'fetchmill/0.1.0-dev', '\xeac9466f358e65099e665163acf21cb1f69c584d9b5efa0b2cdc84ebb1bd10cb', NULL, NULL, '\xf3841140fcf099656dad141659993ca465081ad76d635268d6bdc65170f1208d', '{"date": "Sat, 02 Jan 2027 12:59:45 GMT", "content-type": "text/html; charset=utf-8", "content-length": "427"}', '[]', '{}', NULL, NULL, NULL, false, NULL);
INSERT INTO fetchmill.visit VALUES (10, 'b9cbaa94-f0c2-336e-a96e-b7c623c858c9', '2027-01-02 12:59:45.211722+00', 1, 7764907846139945661, 653, 200, true, false, false, false, 'site', 'http://127.0.164.44:41121/', 'http://127.0.164.44:41121/', 'http', NULL, 'same', 'fetchmill/0.1.0-dev', '\xc620343dad3b613bcbc3ffec6defdca526bb32e6f5e950e2715e8c1236a1e845', NULL, NULL, '\xf0a0cd0c3c656c2ec60641f8f13b37e7e4ff29a88f6da40a89d242a20f9a38a2', '{"date": "Sat, 02 Jan 2027 12:59:45 GMT", "content-type": "text/html; charset=utf-8", "content-length": "653"}', '[]', '{}', NULL, NULL, NULL, false, NULL);
INSERT INTO fetchmill.visit VALUES (11, '1ba59bb2-d628-ed5d-5e3c-214ac05c1db1', '2027-01-02 12:59:45.215548+00', NULL, NULL, 4, 410, true, false, false, false, 'site', 'http://127.0.164.44:41121/goes', 'http://127.0.164.44:41121/goes', NULL, 'upstream_status', 'gone', 'fetchmill/0.1.0-dev', '\x55f6a88dc02579e8f6f191ee9ec91f66067b5d362434877cfbc325e4bf23aef1', NULL, NULL, NULL, '{"date": "Sat, 02 Jan 2027 12:59:45 GMT", "content-type": "text/plain", "content-length": "4"}', '[]', NULL, NULL, NULL, NULL, false, NULL);
INSERT INTO fetchmill.visit VALUES (12, 'c27b3b64-7d78-5311-d596-94922a9661d3', '2027-01-02 12:59:45.21651+00', 6, 7764907846139945661, 26, 200, true, false, false, false, 'site', 'http://127.0.164.44:41121/moved', 'http://127.0.164.44:41121/guide.md', 'markdown', NULL, 'same', 'fetchmill/0.1.0-dev', '\xb746ed35a4a1de7ef9213b48cc4338eaa586e8386a72db057a764216b33d557e', NULL, NULL, '\xb746ed35a4a1de7ef9213b48cc4338eaa586e8386a72db057a764216b33d557e', '{"date": "Sat, 02 Jan 2027 12:59:45 GMT", "content-type": "text/markdown", "content-length": "26"}', '[{"url": "http://127.0.164.44:41121/moved", "status": 301, "location": "/guide.md"}]', '{}', NULL, NULL, NULL, false, NULL);
INSERT INTO fetchmill.visit VALUES (13, '88238b9e-692c-d8a5-8b84-377352a4c4c4', '2027-01-02 12:59:45.218352+00', NULL, NULL, 19, 404, true, false, false, false, 'site', 'http://127.0.164.44:41121/missing', 'http://127.0.164.44:41121/missing', NULL, 'upstream_status', NULL, 'fetchmill/0.1.0-dev', '\xb16e15764b8bc06c5c3f9f19bc8b99fa48e7894aa5a6ccdad65da49bbf564793', NULL, NULL, NULL, '{"date": "Sat, 02 Jan 2027 12:59:45 GMT", "content-type": "text/plain; charset=utf-8", "content-length": "19", "x-content-type-options": "nosniff"}', '[]', NULL, NULL, NULL, NULL, true, NULL);
INSERT INTO fetchmill.visit VALUES (14, 'c47810bb-d759-7141-b954-0d2c68fd5845', '2027-01-02 12:59:45.215963+00', 4, NULL, NULL, 304, false, false, false, false, 'site', 'http://127.0.164.44:41121/stays', 'http://127.0.164.44:41121/stays', 'http', NULL, 'same', 'fetchmill/0.1.0-dev', NULL, NULL, NULL, '\x1b3db36c634b4ddacfadfa25a72376d2fcdc8a772faff8704f6432e0cf60c019', '{"date": "Sat, 02 Jan 2027 12:59:45 GMT"}', '[]', NULL, NULL, NULL, NULL, false, NULL);
INSERT INTO fetchmill.visit VALUES (15, '2713e6a7-21f2-3bcc-6c5b-032568e352b3', '2027-01-02 12:59:45.222504+00', 5, 7764907846139945661, 403, 200, true, false, false, false, 'site', 'http://127.0.164.44:41121/packed', 'http://127.0.164.44:41121/packed', 'http', NULL, 'same', 'fetchmill/0.1.0-dev', '\x5e647ece67f986f2d0f2c8d49a07728fa186e4a3c289004167ff6ce2ed131f67', NULL, NULL, '\x0b0ca73b38a687ef58bc6e96bdaf338399bab0be8963ca234a5708c500ffe3a0', '{"date": "Sat, 02 Jan 2027 12:59:45 GMT", "content-type": "text/html; charset=utf-8", "content-length": "268", "content-encoding": "gzip"}', '[]', '{}', NULL, NULL, NULL, false, NULL);
INSERT INTO fetchmill.visit VALUES (16, 'edff7692-801d-8a28-a9fa-5d43217ec51a', '2027-01-02 12:59:45.217111+00', 7, 7764907846139945661, 70, 200, true, false, false, false, 'site', 'http://127.0.164.44:41121/app', 'http://127.0.164.44:41121/app', 'browser', NULL, 'same', 'fetchmill/0.1.0-dev', '\x0a69287ffff43d87f67150ea8cc3473490d5908075625a6f82a865be454458f6', '\xf0acb3a3e564aabe9aa0dca12a3b7bf6e37993045ee688007e11f6ff87affac5', 'http://127.0.164.44:41121/app', '\x4d13a684c2c9169a73a3ad6ad8365a3e35aeed7d56c61af41b69c13c9dc44f60', '{"date": "Sat, 02 Jan 2027 12:59:45 GMT", "content-type": "text/html; charset=utf-8", "content-length": "70"}', '[]', '{}', NULL, NULL, NULL, false, NULL);
INSERT INTO fetchmill.visit VALUES (18, '19602632-84b7-b6e2-2d58-f784ef938ee6', '2027-01-02 12:59:45.599428+00', 14, NULL, 412, 200, true, false, true, false, 'private', 'http://127.0.164.44:41121/signed-in', 'http://127.0.164.44:41121/signed-in', 'http', NULL, 'new', 'fetchmill/0.1.0-dev', '\x70531636fc02a9e5b14004d09cf532022dd00251aaec945830a5764849b8281e', NULL, NULL, '\x868066a6a24b5d9681571d481792e8d96de7447723a10dbd456402c0da27a3ec', '{"date": "Sat, 02 Jan 2027 12:59:45 GMT", "content-type": "text/html; charset=utf-8", "content-length": "412"}', '[]', '{}', NULL, '{"name": "Signed in"}', 3366851334946235663, false, NULL);
INSERT INTO fetchmill.visit VALUES (19, 'b8b948cd-0c7a-43f3-c36e-21253641beb6', '2027-01-02 12:59:45.593989+00', 15, NULL, 855, 200, true, false, true, false, 'private', 'http://127.0.164.44:41121/report', 'http://127.0.164.44:41121/report', 'http', NULL, 'new', 'fetchmill/0.1.0-dev', '\x65e43a6570cd819d609f186d5aeafdcd8e6c8a05f825d59d03d1b1943c702000', NULL, NULL, '\x2a89d6d7fdfdd83eef37d3c27b358732b6e9b63a300960374c474978c72fffd5', '{"date": "Sat, 02 Jan 2027 12:59:45 GMT", "content-type": "application/pdf", "content-length": "855"}', '[]', '{}', NULL, '{"name": null}', 3366851334946235663, false, NULL);
INSERT INTO fetchmill.visit VALUES (20, '0667e159-5d1a-814c-8f2b-0dc02bf25657', '2027-01-02 12:59:45.944373+00', 16, NULL, 572, 200, true, false, true, false, 'members', 'http://127.0.164.45:33415/p/', 'http://127.0.164.45:33415/p/', 'http', NULL, 'new', 'fetchmill/0.1.0-dev', '\x8db5c6e0703131f6e2f80e31be4e08f33828c8c76d631d34dad3fb988a4ada10', NULL, NULL, '\xf0a0cd0c3c656c2ec60641f8f13b37e7e4ff29a88f6da40a89d242a20f9a38a2', '{"date": "Sat, 02 Jan 2027 12:59:45 GMT", "content-type": "text/html; charset=utf-8", "content-length": "572"}', '[]', '{}', NULL, NULL, NULL, false, NULL);
INSERT INTO fetchmill.visit VALUES (21, 'e53b5e17-e6a8-b6e8-dfad-d24f3f7055d9', '2027-01-02 12:59:45.952051+00', 17, NULL, 450, 200, true, false, true, false, 'members', 'http://127.0.164.45:33415/p/a', 'http://127.0.164.45:33415/p/a', 'http', NULL, 'new', 'fetchmill/0.1.0-dev', '\x23a25ab62d007c666a4b1bf2c735702b6e70863f507d2e8ee855e803e6be6db0', NULL, NULL, '\x9039c66c5730a724d40278ee14d596de897ce1233faa688268dbd2e95675daac', '{"date": "Sat, 02 Jan 2027 12:59:45 GMT", "content-type": "text/html; charset=utf-8", "content-length": "450"}', '[]', '{}', NULL, NULL, NULL, false, NULL);
INSERT INTO fetchmill.visit VALUES (22, 'b75bc273-19ef-ff6b-36d3-85bd963fddda', '2027-01-02 12:59:45.951504+00', 18, NULL, 450, 200, true, false, true, false, 'members', 'http://127.0.164.45:33415/p/b', 'http://127.0.164.45:33415/p/b', 'http', NULL, 'new', 'fetchmill/0.1.0-dev', '\xf15f3db6a4893cd0ce204edec45af205b7156945b0f6399515e830bf24146f25', NULL, NULL, '\x33c6a2e048bf5d2d8e64a36e949e7a32460843969bdd2596c40ddb1721184fb1', '{"date": "Sat, 02 Jan 2027 12:59:45 GMT", "content-type": "text/html; charset=utf-8", "content-length": "450"}', '[]', '{}', NULL, NULL, NULL, false, NULL);
INSERT INTO fetchmill.visit VALUES (23, '81d1c209-3efb-80fa-bbf2-fa95aa72450f', '2027-01-02 12:59:45.962289+00', 19, NULL, 450, 200, true, false, true, false, 'members', 'http://127.0.164.45:33415/p/c', 'http://127.0.164.45:33415/p/c', 'http', NULL, 'new', 'fetchmill/0.1.0-dev', '\xd1226a5295801e5c1c0c4f56aeca9f4820df94e35c91f7f79f35b4b963b41b34', NULL, NULL, '\xee2d1977460a516a738faff127605dcb561f09d7917044488e94b2b31d8faaec', '{"date": "Sat, 02 Jan 2027 12:59:45 GMT", "content-type": "text/html; charset=utf-8", "content-length": "450"}', '[]', '{}', NULL, NULL, NULL, false, NULL);
INSERT INTO fetchmill.visit VALUES (24, '1f46f5d7-c0f2-fdf3-dca0-74998ada7ddd', '2027-01-02 12:59:45.962266+00', 20, NULL, 450, 200, true, false, true, false, 'members', 'http://127.0.164.45:33415/p/d', 'http://127.0.164.45:33415/p/d', 'http', NULL, 'new', 'fetchmill/0.1.0-dev', '\x6b5dc12c0c41437d95c60d511ed8fbd68ed9579a70a9d6cba16dbd0cc69e1b12', NULL, NULL, '\x60b61bbee494914d9dd65818007d9c880a893733f18f66d7340b23f7a83d8e02', '{"date": "Sat, 02 Jan 2027 12:59:45 GMT", "content-type": "text/html; charset=utf-8", "content-length": "450"}', '[]', '{}', NULL, NULL, NULL, false, NULL);
INSERT INTO fetchmill.visit VALUES (27, '49cb6fac-c116-d4da-965b-9ed89e08cb68', '2027-01-02 12:59:46.346334+00', 23, 7422869409098212689, 81, 200, true, false, false, false, 'steps', 'http://127.0.164.44:41121/prices', 'http://127.0.164.44:41121/prices', 'browser', NULL, 'new', 'fetchmill/0.1.0-dev', '\xd43cf2fc55d62ca484d712df5f31de94e228b5d28262cbafaaabaf87d2f88e44', '\xd5f3912b5d7a5302faafd9203dfcfac2ccfb99fe843204e88e39caaee1c5557d', 'http://127.0.164.44:41121/prices', '\x5fb9c98be5027dce851909be756a2f06008244e2b3958a7a2bcb70c954a52d56', '{"date": "Sat, 02 Jan 2027 12:59:46 GMT", "content-type": "text/html; charset=utf-8", "content-length": "81"}', '[]', '{}', NULL, NULL, NULL, false, '\x2bc1af06603de0b217799a3c4188452dff9dd384f0d4d54f618092aeb773f809');
INSERT INTO fetchmill.visit VALUES (25, '9b3fac9a-80d6-7137-2293-007a8e95b77a', '2027-01-02 12:59:46.092451+00', 21, 7764907846139945661, 406, 200, true, false, false, false, 'public', 'http://127.0.164.44:41121/both', 'http://127.0.164.44:41121/both', 'http', NULL, 'new', 'fetchmill/0.1.0-dev', '\x3a4f9ee62198f3f50a420e5c69934bc2ab3cdddf5f065f120a656f464e18919e', NULL, NULL, '\x665b662b6a37a0562827ed17f2beee654141c556b8f140d5f13a20cb591cee34', '{"date": "Sat, 02 Jan 2027 12:59:46 GMT", "content-type": "text/html; charset=utf-8", "content-length": "406"}', '[]', '{}', NULL, NULL, NULL, false, NULL);
INSERT INTO fetchmill.visit VALUES (26, '9b3fac9a-80d6-7137-2293-007a8e95b77a', '2027-01-02 12:59:46.205968+00', 22, NULL, 406, 200, true, false, true, false, 'behind', 'http://127.0.164.44:41121/both', 'http://127.0.164.44:41121/both', 'http', NULL, 'new', 'fetchmill/0.1.0-dev', '\x4f710166482f468cc3cede36ee9784b77791249649f3b0a3d3b917be63ccaf5d', NULL, NULL, '\x5cfba7a37c5fba67498e8737c97095b2f433bbf09c6ba063f334ddc74db357ed', '{"date": "Sat, 02 Jan 2027 12:59:46 GMT", "content-type": "text/html; charset=utf-8", "content-length": "406"}', '[]', '{}', NULL, NULL, NULL, false, NULL);
INSERT INTO fetchmill.visit VALUES (28, '3e1ba82e-004a-45b4-db18-ab38d88985bb', '2027-01-02 12:59:47.037779+00', 24, 7764907846139945661, 412, 200, true, false, false, false, 'paused', 'http://127.0.164.46:46371/0', 'http://127.0.164.46:46371/0', 'http', NULL, 'new', 'fetchmill/0.1.0-dev', '\xec73bedd9727c4979a7032725f89bff5422ad3fc30c55389659501dbd79be297', NULL, NULL, '\x62e081ed02acbe26c35192eca447f57fe950b4094ffd5c50bd3bc8e352c0a611', '{"date": "Sat, 02 Jan 2027 12:59:47 GMT", "content-type": "text/html; charset=utf-8", "content-length": "412"}', '[]', '{}', NULL, NULL, NULL, false, NULL);


SELECT pg_catalog.setval('fetchmill.batch_id_seq', 7, true);


SELECT pg_catalog.setval('fetchmill.crawl_link_id_seq', 1, false);


SELECT pg_catalog.setval('fetchmill.embed_backlog_id_seq', 1, false);


SELECT pg_catalog.setval('fetchmill.job_id_seq', 22, true);


SELECT pg_catalog.setval('fetchmill.outbox_id_seq', 28, true);


SELECT pg_catalog.setval('fetchmill.schema_version_id_seq', 27, true);


SELECT pg_catalog.setval('fetchmill.search_backlog_id_seq', 23, true);


SELECT pg_catalog.setval('fetchmill.version_id_seq', 24, true);


SELECT pg_catalog.setval('fetchmill.visit_id_seq', 28, true);


ALTER TABLE ONLY fetchmill.arrival
    ADD CONSTRAINT arrival_batch_id_number_key UNIQUE (batch_id, number);


ALTER TABLE ONLY fetchmill.arrival
    ADD CONSTRAINT arrival_pkey PRIMARY KEY (batch_id, job_id);


ALTER TABLE ONLY fetchmill.batch
    ADD CONSTRAINT batch_name_key UNIQUE (name);


ALTER TABLE ONLY fetchmill.batch
    ADD CONSTRAINT batch_pkey PRIMARY KEY (id);


ALTER TABLE ONLY fetchmill.blocked_host
    ADD CONSTRAINT blocked_host_pkey PRIMARY KEY (host_key);


ALTER TABLE ONLY fetchmill.blocked_url
    ADD CONSTRAINT blocked_url_pkey PRIMARY KEY (url_key);


ALTER TABLE ONLY fetchmill.body
    ADD CONSTRAINT body_pkey PRIMARY KEY (sha256);


ALTER TABLE ONLY fetchmill.call
    ADD CONSTRAINT call_pkey PRIMARY KEY (id);


ALTER TABLE ONLY fetchmill.corpus
    ADD CONSTRAINT corpus_pkey PRIMARY KEY (id);


ALTER TABLE ONLY fetchmill.crawl_ledger
    ADD CONSTRAINT crawl_ledger_pkey PRIMARY KEY (batch_id, site, lead);


ALTER TABLE ONLY fetchmill.crawl_link
    ADD CONSTRAINT crawl_link_pkey PRIMARY KEY (batch_id, same);


ALTER TABLE ONLY fetchmill.crawl_print
    ADD CONSTRAINT crawl_print_pkey PRIMARY KEY (batch_id, site, print);


ALTER TABLE ONLY fetchmill.crawl_twin
    ADD CONSTRAINT crawl_twin_pkey PRIMARY KEY (batch_id, same);


ALTER TABLE ONLY fetchmill.delivery
    ADD CONSTRAINT delivery_pkey PRIMARY KEY (id);


ALTER TABLE ONLY fetchmill.embed_backlog
    ADD CONSTRAINT embed_backlog_pkey PRIMARY KEY (id);


ALTER TABLE ONLY fetchmill.embedder
    ADD CONSTRAINT embedder_pkey PRIMARY KEY (only_row);


ALTER TABLE ONLY fetchmill.feed_start
    ADD CONSTRAINT feed_start_pkey PRIMARY KEY (batch);


ALTER TABLE ONLY fetchmill.job
    ADD CONSTRAINT job_batch_id_key_key UNIQUE (batch_id, key);


ALTER TABLE ONLY fetchmill.job
    ADD CONSTRAINT job_pkey PRIMARY KEY (id);


ALTER TABLE ONLY fetchmill.lane
    ADD CONSTRAINT lane_pkey PRIMARY KEY (site, batch_id, class);


ALTER TABLE ONLY fetchmill.loose_pack
    ADD CONSTRAINT loose_pack_pkey PRIMARY KEY (pack);


ALTER TABLE ONLY fetchmill.loss
    ADD CONSTRAINT loss_pkey PRIMARY KEY (job_id);


ALTER TABLE ONLY fetchmill.object_store
    ADD CONSTRAINT object_store_pkey PRIMARY KEY (only_row);


ALTER TABLE ONLY fetchmill.origin_header
    ADD CONSTRAINT origin_header_pkey PRIMARY KEY (batch_id, origin);


ALTER TABLE ONLY fetchmill.origin_steps
    ADD CONSTRAINT origin_steps_pkey PRIMARY KEY (batch_id, origin);


ALTER TABLE ONLY fetchmill.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);


ALTER TABLE ONLY fetchmill.page_behind
    ADD CONSTRAINT page_behind_pkey PRIMARY KEY (url_key, audience);


ALTER TABLE ONLY fetchmill.page
    ADD CONSTRAINT page_pkey PRIMARY KEY (url_key);


ALTER TABLE ONLY fetchmill.pending_index
    ADD CONSTRAINT pending_index_pkey PRIMARY KEY (name);


ALTER TABLE ONLY fetchmill.robots_failure
    ADD CONSTRAINT robots_failure_pkey PRIMARY KEY (origin, batch_id);


ALTER TABLE ONLY fetchmill.robots
    ADD CONSTRAINT robots_pkey PRIMARY KEY (origin, route);


ALTER TABLE ONLY fetchmill.schema_version
    ADD CONSTRAINT schema_version_pkey PRIMARY KEY (id);


ALTER TABLE ONLY fetchmill.scrape_job
    ADD CONSTRAINT scrape_job_pkey PRIMARY KEY (batch_id);


ALTER TABLE ONLY fetchmill.search_backlog
    ADD CONSTRAINT search_backlog_pkey PRIMARY KEY (id);


ALTER TABLE ONLY fetchmill.search_chunk
    ADD CONSTRAINT search_chunk_pkey PRIMARY KEY (id);


ALTER TABLE ONLY fetchmill.search_entry
    ADD CONSTRAINT search_entry_pkey PRIMARY KEY (version_id, part);


ALTER TABLE ONLY fetchmill.search_pairs
    ADD CONSTRAINT search_pairs_pkey PRIMARY KEY (version_id);


ALTER TABLE ONLY fetchmill.search_rebuild
    ADD CONSTRAINT search_rebuild_pkey PRIMARY KEY (next_key);


ALTER TABLE ONLY fetchmill.search_stemmers
    ADD CONSTRAINT search_stemmers_pkey PRIMARY KEY (stemmers);


ALTER TABLE ONLY fetchmill.search_vector
    ADD CONSTRAINT search_vector_pkey PRIMARY KEY (id);


ALTER TABLE ONLY fetchmill.session_witness
    ADD CONSTRAINT session_witness_pkey PRIMARY KEY (batch_id, origin);


ALTER TABLE ONLY fetchmill.site_cookies
    ADD CONSTRAINT site_cookies_pkey PRIMARY KEY (batch_id, site);


ALTER TABLE ONLY fetchmill.site_due
    ADD CONSTRAINT site_due_pkey PRIMARY KEY (site, class);


ALTER TABLE ONLY fetchmill.site_lease
    ADD CONSTRAINT site_lease_pkey PRIMARY KEY (site, worker);


ALTER TABLE ONLY fetchmill.site
    ADD CONSTRAINT site_pkey PRIMARY KEY (name);


ALTER TABLE ONLY fetchmill.site_watch
    ADD CONSTRAINT site_watch_pkey PRIMARY KEY (batch_id, site);


ALTER TABLE ONLY fetchmill.snapshot
    ADD CONSTRAINT snapshot_pkey PRIMARY KEY (visit_id, series);


ALTER TABLE ONLY fetchmill.tally
    ADD CONSTRAINT tally_pkey PRIMARY KEY (batch_id, at, kind, state, error, tier, change, partial_reason);


ALTER TABLE ONLY fetchmill.upload_chunk
    ADD CONSTRAINT upload_chunk_pkey PRIMARY KEY (upload_id, number);


ALTER TABLE ONLY fetchmill.upload
    ADD CONSTRAINT upload_pkey PRIMARY KEY (id);


ALTER TABLE ONLY fetchmill.version
    ADD CONSTRAINT version_pkey PRIMARY KEY (id);


ALTER TABLE ONLY fetchmill.visit
    ADD CONSTRAINT visit_pkey PRIMARY KEY (id);


ALTER TABLE ONLY fetchmill.worker
    ADD CONSTRAINT worker_pkey PRIMARY KEY (id);


CREATE INDEX batch_started ON fetchmill.batch USING btree (started_at);


CREATE INDEX batch_with_runs ON fetchmill.batch USING btree (id) WHERE ((next_run_at IS NOT NULL) OR (requeue_lease IS NOT NULL) OR (watched_from IS NOT NULL));


CREATE INDEX body_pack ON fetchmill.body USING btree (pack) WHERE (pack IS NOT NULL);


CREATE INDEX call_age ON fetchmill.call USING btree (created_at);


CREATE INDEX call_following ON fetchmill.call USING btree (follows) WHERE (follows IS NOT NULL);


CREATE INDEX call_leading ON fetchmill.call USING btree (url_key) WHERE (url_key IS NOT NULL);


CREATE INDEX change_at ON fetchmill.change USING btree (at);


CREATE INDEX crawl_ledger_set_aside ON fetchmill.crawl_ledger USING btree (batch_id) WHERE set_aside;


CREATE INDEX crawl_link_turn ON fetchmill.crawl_link USING btree (batch_id, site, lead, id);


CREATE INDEX delivery_batch ON fetchmill.delivery USING btree (batch_id);


CREATE INDEX delivery_due ON fetchmill.delivery USING btree (due_at);


CREATE INDEX delivery_visit ON fetchmill.delivery USING btree (visit_id) WHERE (visit_id IS NOT NULL);


CREATE INDEX embed_backlog_due ON fetchmill.embed_backlog USING btree (due_at, id);


CREATE INDEX embed_backlog_refused ON fetchmill.embed_backlog USING btree (id) WHERE (refusals > 0);


CREATE INDEX job_meta ON fetchmill.job USING btree (key) WHERE ((meta IS NOT NULL) AND (good_visit_id IS NOT NULL));


CREATE INDEX job_notable ON fetchmill.job USING btree (batch_id, key) WHERE ((state = 'failed'::text) OR (error <> ''::text) OR (tier = 'browser'::text) OR (change = ANY (ARRAY['changed'::text, 'gone'::text])) OR (partial_reason <> ''::text));


CREATE INDEX job_queued ON fetchmill.job USING btree (lane_site, batch_id, class, run_at, id) WHERE (state = 'queued'::text);


CREATE INDEX job_running ON fetchmill.job USING btree (lease_until) WHERE (state = 'running'::text);


CREATE INDEX job_site ON fetchmill.job USING btree (site, batch_id) WHERE 
CASE
    WHEN (state = ANY (ARRAY['queued'::text, 'running'::text])) THEN (lane_site <> site)
    ELSE true
END;


CREATE INDEX lane_batch ON fetchmill.lane USING btree (batch_id, queued);


CREATE INDEX lane_turn ON fetchmill.lane USING btree (site, class, ready_at);


CREATE INDEX loss_held ON fetchmill.loss USING btree (batch_id) WHERE held;


CREATE INDEX loss_site ON fetchmill.loss USING btree (batch_id, site, job_id);


CREATE INDEX loss_url ON fetchmill.loss USING btree (url_key);


CREATE INDEX robots_delayed ON fetchmill.robots USING btree (site) WHERE (crawl_delay > '00:00:00'::interval);


CREATE INDEX robots_expiry ON fetchmill.robots USING btree (until);


CREATE INDEX robots_failure_by_batch ON fetchmill.robots_failure USING btree (batch_id, site);


CREATE INDEX robots_failure_expiry ON fetchmill.robots_failure USING btree (until);


CREATE INDEX scrape_job_announcing ON fetchmill.scrape_job USING btree (batch_id) WHERE announcing;


CREATE INDEX search_chunk_text ON fetchmill.search_chunk USING btree (model, text_key);


CREATE INDEX search_chunk_url ON fetchmill.search_chunk USING btree (url_key);


CREATE INDEX search_entry_language ON fetchmill.search_entry USING btree (language);


CREATE INDEX search_entry_sample ON fetchmill.search_entry USING gin (terms) WHERE ((version_id % (31)::bigint) = 0);


CREATE INDEX search_entry_site ON fetchmill.search_entry USING btree (site);


CREATE INDEX search_entry_terms ON fetchmill.search_entry USING gin (terms);


CREATE INDEX search_entry_url ON fetchmill.search_entry USING btree (url_key);


CREATE INDEX site_due_next ON fetchmill.site_due USING btree (class, due_at);


CREATE INDEX site_watch_unsettled ON fetchmill.site_watch USING btree (batch_id) WHERE (unsettled > 0);


CREATE INDEX snapshot_series ON fetchmill.snapshot USING btree (series, visit_id);


CREATE INDEX upload_batch ON fetchmill.upload USING btree (batch_id);


CREATE INDEX version_by_url ON fetchmill.version USING hash (url);


CREATE INDEX version_text ON fetchmill.version USING btree (substr(markdown_sha256, 1, 8));


CREATE INDEX version_url ON fetchmill.version USING btree (url_key);


CREATE INDEX visit_body ON fetchmill.visit USING btree (body_sha256) WHERE (body_sha256 IS NOT NULL);


CREATE INDEX visit_by_url ON fetchmill.visit USING hash (url);


CREATE INDEX visit_fields ON fetchmill.visit USING btree (url_key, fetched_at) WHERE (fields IS NOT NULL);


CREATE INDEX visit_final_url ON fetchmill.visit USING btree (fetchmill.host_key(COALESCE(rendered_url, final_url)) COLLATE "C", hashtextextended(COALESCE(rendered_url, final_url), (0)::bigint)) WHERE (COALESCE(rendered_url, final_url) <> url);


CREATE INDEX visit_host ON fetchmill.visit USING btree (fetchmill.host_key(url) COLLATE "C");


CREATE INDEX visit_news ON fetchmill.visit USING btree (url_key, fetched_at) WHERE (change = ANY (ARRAY['new'::text, 'changed'::text]));


CREATE INDEX visit_rendered ON fetchmill.visit USING btree (rendered_sha256) WHERE (rendered_sha256 IS NOT NULL);


CREATE INDEX visit_screenshot ON fetchmill.visit USING btree (screenshot_sha256) WHERE (screenshot_sha256 IS NOT NULL);


CREATE INDEX visit_url ON fetchmill.visit USING btree (url_key, fetched_at);


CREATE TRIGGER follow_deletes AFTER DELETE ON fetchmill.job REFERENCING OLD TABLE AS old_jobs FOR EACH STATEMENT EXECUTE FUNCTION fetchmill.follow_deletes();


CREATE TRIGGER follow_inserts AFTER INSERT ON fetchmill.job REFERENCING NEW TABLE AS new_jobs FOR EACH STATEMENT EXECUTE FUNCTION fetchmill.follow_jobs();


CREATE TRIGGER follow_updates AFTER UPDATE ON fetchmill.job REFERENCING OLD TABLE AS old_jobs NEW TABLE AS new_jobs FOR EACH STATEMENT EXECUTE FUNCTION fetchmill.follow_jobs();


CREATE TRIGGER forget_chunks AFTER DELETE ON fetchmill.page FOR EACH ROW EXECUTE FUNCTION fetchmill.forget_chunks();


CREATE TRIGGER forget_crawl AFTER DELETE ON fetchmill.batch FOR EACH ROW EXECUTE FUNCTION fetchmill.forget_crawl();


CREATE TRIGGER index_canonical AFTER UPDATE OF canonical_url ON fetchmill.version FOR EACH ROW WHEN ((old.canonical_url IS DISTINCT FROM new.canonical_url)) EXECUTE FUNCTION fetchmill.index_later();


CREATE TRIGGER index_changed AFTER UPDATE ON fetchmill.page FOR EACH ROW WHEN ((((old.version_id <> new.version_id) OR (old.gone <> new.gone) OR ((old.no_index IS TRUE) <> (new.no_index IS TRUE))) AND ((old.no_index AND new.no_index) IS NOT TRUE))) EXECUTE FUNCTION fetchmill.index_later();


CREATE TRIGGER index_changed AFTER UPDATE ON fetchmill.page_behind FOR EACH ROW WHEN (((old.version_id <> new.version_id) OR (old.gone <> new.gone) OR ((old.no_index IS TRUE) <> (new.no_index IS TRUE)))) EXECUTE FUNCTION fetchmill.index_later();


CREATE TRIGGER index_deleted AFTER DELETE ON fetchmill.page FOR EACH ROW EXECUTE FUNCTION fetchmill.index_later();


CREATE TRIGGER index_new AFTER INSERT ON fetchmill.page FOR EACH ROW WHEN ((new.no_index IS NOT TRUE)) EXECUTE FUNCTION fetchmill.index_later();


CREATE TRIGGER index_new AFTER INSERT OR DELETE ON fetchmill.page_behind FOR EACH ROW EXECUTE FUNCTION fetchmill.index_later();


CREATE TRIGGER index_rewritten AFTER UPDATE ON fetchmill.version FOR EACH ROW WHEN ((((((old.markdown_sha256 IS DISTINCT FROM new.markdown_sha256) OR (old.title IS DISTINCT FROM new.title)) OR (old.lang IS DISTINCT FROM new.lang)) OR (old.anchors IS DISTINCT FROM new.anchors)) OR (old.private IS DISTINCT FROM new.private))) EXECUTE FUNCTION fetchmill.index_later();


CREATE TRIGGER index_signals AFTER UPDATE ON fetchmill.page FOR EACH ROW WHEN (((old.version_id = new.version_id) AND ((old.visit_id IS DISTINCT FROM new.visit_id) OR (old.signals IS DISTINCT FROM new.signals)))) EXECUTE FUNCTION fetchmill.index_signals();


CREATE TRIGGER index_signals AFTER UPDATE ON fetchmill.page_behind FOR EACH ROW WHEN (((old.version_id = new.version_id) AND ((old.visit_id IS DISTINCT FROM new.visit_id) OR (old.signals IS DISTINCT FROM new.signals)))) EXECUTE FUNCTION fetchmill.index_signals();


CREATE TRIGGER log_fields AFTER UPDATE OF fields ON fetchmill.visit FOR EACH ROW WHEN ((old.fields IS DISTINCT FROM new.fields)) EXECUTE FUNCTION fetchmill.log_fields();


CREATE TRIGGER log_meta AFTER UPDATE OF meta ON fetchmill.job FOR EACH ROW WHEN (((old.meta IS DISTINCT FROM new.meta) AND (new.good_visit_id IS NOT NULL))) EXECUTE FUNCTION fetchmill.log_meta();


CREATE TRIGGER log_rewritten AFTER UPDATE ON fetchmill.version FOR EACH ROW WHEN (((((((((((((old.markdown_sha256 IS DISTINCT FROM new.markdown_sha256) OR (old.title IS DISTINCT FROM new.title)) OR (old.author IS DISTINCT FROM new.author)) OR (old.published_at IS DISTINCT FROM new.published_at)) OR (old.lang IS DISTINCT FROM new.lang)) OR (old.anchors IS DISTINCT FROM new.anchors)) OR (old.partial_reason IS DISTINCT FROM new.partial_reason)) OR (old.kept_share IS DISTINCT FROM new.kept_share)) OR (old.description IS DISTINCT FROM new.description)) OR (old.canonical_url IS DISTINCT FROM new.canonical_url)) OR (old.data IS DISTINCT FROM new.data)) OR (old.content_type IS DISTINCT FROM new.content_type))) EXECUTE FUNCTION fetchmill.log_version();


ALTER TABLE ONLY fetchmill.arrival
    ADD CONSTRAINT arrival_batch_id_fkey FOREIGN KEY (batch_id) REFERENCES fetchmill.scrape_job(batch_id) ON DELETE CASCADE;


ALTER TABLE ONLY fetchmill.delivery
    ADD CONSTRAINT delivery_batch_id_fkey FOREIGN KEY (batch_id) REFERENCES fetchmill.batch(id) ON DELETE CASCADE;


ALTER TABLE ONLY fetchmill.delivery
    ADD CONSTRAINT delivery_visit_id_fkey FOREIGN KEY (visit_id) REFERENCES fetchmill.visit(id) ON DELETE CASCADE;


ALTER TABLE ONLY fetchmill.loss
    ADD CONSTRAINT loss_batch_id_site_fkey FOREIGN KEY (batch_id, site) REFERENCES fetchmill.site_watch(batch_id, site) ON DELETE CASCADE;


ALTER TABLE ONLY fetchmill.loss
    ADD CONSTRAINT loss_job_id_fkey FOREIGN KEY (job_id) REFERENCES fetchmill.job(id) ON DELETE CASCADE;


ALTER TABLE ONLY fetchmill.origin_header
    ADD CONSTRAINT origin_header_batch_id_fkey FOREIGN KEY (batch_id) REFERENCES fetchmill.batch(id) ON DELETE CASCADE;


ALTER TABLE ONLY fetchmill.origin_steps
    ADD CONSTRAINT origin_steps_batch_id_fkey FOREIGN KEY (batch_id) REFERENCES fetchmill.batch(id) ON DELETE CASCADE;


ALTER TABLE ONLY fetchmill.scrape_job
    ADD CONSTRAINT scrape_job_batch_id_fkey FOREIGN KEY (batch_id) REFERENCES fetchmill.batch(id) ON DELETE CASCADE;


ALTER TABLE ONLY fetchmill.search_pairs
    ADD CONSTRAINT search_pairs_version_id_part_fkey FOREIGN KEY (version_id, part) REFERENCES fetchmill.search_entry(version_id, part) ON DELETE CASCADE;


ALTER TABLE ONLY fetchmill.search_vector
    ADD CONSTRAINT search_vector_id_fkey FOREIGN KEY (id) REFERENCES fetchmill.search_chunk(id) ON DELETE CASCADE;


ALTER TABLE ONLY fetchmill.session_witness
    ADD CONSTRAINT session_witness_batch_id_fkey FOREIGN KEY (batch_id) REFERENCES fetchmill.batch(id) ON DELETE CASCADE;


ALTER TABLE ONLY fetchmill.site_cookies
    ADD CONSTRAINT site_cookies_batch_id_fkey FOREIGN KEY (batch_id) REFERENCES fetchmill.batch(id) ON DELETE CASCADE;


ALTER TABLE ONLY fetchmill.site_watch
    ADD CONSTRAINT site_watch_batch_id_fkey FOREIGN KEY (batch_id) REFERENCES fetchmill.batch(id) ON DELETE CASCADE;


ALTER TABLE ONLY fetchmill.snapshot
    ADD CONSTRAINT snapshot_visit_id_fkey FOREIGN KEY (visit_id) REFERENCES fetchmill.visit(id) ON DELETE CASCADE;


ALTER TABLE ONLY fetchmill.upload
    ADD CONSTRAINT upload_batch_id_fkey FOREIGN KEY (batch_id) REFERENCES fetchmill.batch(id) ON DELETE CASCADE;


ALTER TABLE ONLY fetchmill.upload_chunk
    ADD CONSTRAINT upload_chunk_upload_id_fkey FOREIGN KEY (upload_id) REFERENCES fetchmill.upload(id) ON DELETE CASCADE;


-- PostgreSQL database dump complete

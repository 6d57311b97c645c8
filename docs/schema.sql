-- Today's schema as Postgres 15 shows it, less its storage settings.
-- `make docs` writes it from the migrations, whose comments give the reasons.

CREATE SCHEMA fetchmill;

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

COMMENT ON FUNCTION fetchmill.strike_limit() IS 'Not used. A worker of format v1 calls it while it drains.';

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

COMMENT ON VIEW public.pages IS 'The latest good version of each URL.';

COMMENT ON COLUMN public.pages.url IS 'The submitted URL in WHATWG form, without its fragment unless that is a route.';

COMMENT ON COLUMN public.pages.final_url IS 'The URL after all redirects.';

COMMENT ON COLUMN public.pages.site IS 'The registrable domain or IP address of url.';

COMMENT ON COLUMN public.pages.status IS 'The HTTP status of the last response; NULL if there was none.';

COMMENT ON COLUMN public.pages.tier IS 'How the page was obtained: markdown, http or browser.';

COMMENT ON COLUMN public.pages.content_type IS 'The media type of the body.';

COMMENT ON COLUMN public.pages.title IS 'The title, if one was found.';

COMMENT ON COLUMN public.pages.author IS 'The author, if one was found.';

COMMENT ON COLUMN public.pages.published_at IS 'The date of publication, if one was found.';

COMMENT ON COLUMN public.pages.lang IS 'The language tag, if one was found.';

COMMENT ON COLUMN public.pages.markdown IS 'The main content as GitHub Flavored Markdown.';

COMMENT ON COLUMN public.pages.sha256 IS 'Hex SHA-256 of the body after transfer decompression and before charset decoding; NULL unless it is complete.';

COMMENT ON COLUMN public.pages.markdown_sha256 IS 'Hex SHA-256 of the Markdown in UTF-8.';

COMMENT ON COLUMN public.pages.bytes IS 'The length of the body that was read, after transfer decompression.';

COMMENT ON COLUMN public.pages.body_complete IS 'False if the body was cut at --max-bytes.';

COMMENT ON COLUMN public.pages.partial IS 'True if the page is known to have more than was stored.';

COMMENT ON COLUMN public.pages.headers IS 'The response headers under lowercase names, without Set-Cookie.';

COMMENT ON COLUMN public.pages.redirects IS 'The hops before the response, as an array of {url, status, location}.';

COMMENT ON COLUMN public.pages.signals IS 'What the page asks of its users: noindex, X-Robots-Tag, Content-Signal and TDM reservations.';

COMMENT ON COLUMN public.pages.fetched_at IS 'When the origin last sent or confirmed this content.';

COMMENT ON COLUMN public.pages.changed_at IS 'When this content became the URL''s page.';

COMMENT ON COLUMN public.pages.partial_reason IS 'Why it is partial, such as still_changing, more_on_scroll, needs_browser, cut or pages_without_text.';

COMMENT ON COLUMN public.pages.kept_share IS 'The share, from 0 to 1, of an HTML page''s visible words that its Markdown has.';

COMMENT ON COLUMN public.pages.description IS 'The description in the page''s meta tags.';

COMMENT ON COLUMN public.pages.canonical_url IS 'The URL that the page, or its Link header, names as canonical.';

COMMENT ON COLUMN public.pages.data IS 'What an HTML page declared for machines at its latest fetch: {"json_ld": [objects], "open_graph": {property: text}}.';

COMMENT ON COLUMN public.pages.private IS 'True if the page was fetched with credentials.';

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

COMMENT ON FUNCTION public.search(query text, site text, batch text, max_results integer, public_only boolean, match text, skip integer, embedding real[], copies boolean) IS 'The pages that have all words of query, or with match => ''any'' some of them or a chunk near to embedding, best first. It takes "a phrase" and -word. Pages with the same Markdown take one place, unless copies is true. rank is from 0 to 1. snippet has ** around each match, section is its heading path, and anchor is a URL that opens there.';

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

COMMENT ON VIEW fetchmill.blocks IS 'What a delete has blocked: a url, or else a host with its subdomains.';

CREATE TABLE fetchmill.body (
    sha256 bytea NOT NULL,
    packing text NOT NULL,
    data bytea NOT NULL,
    pack uuid,
    start integer,
    size integer
);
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

COMMENT ON COLUMN fetchmill.site.running IS 'Not kept. A worker of format v1 names it while it drains.';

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

COMMENT ON VIEW public.batches IS 'Each batch, with its counts.';

COMMENT ON COLUMN public.batches.name IS 'The name of the batch.';

COMMENT ON COLUMN public.batches.state IS 'receiving, running, paused, cancelled or finished.';

COMMENT ON COLUMN public.batches.total IS 'All of its jobs.';

COMMENT ON COLUMN public.batches.queued IS 'Jobs that wait for a budget, a retry or a worker.';

COMMENT ON COLUMN public.batches.running IS 'Jobs that a worker holds.';

COMMENT ON COLUMN public.batches.done IS 'Jobs that yielded content.';

COMMENT ON COLUMN public.batches.failed IS 'Jobs that yielded none.';

COMMENT ON COLUMN public.batches.cancelled IS 'Jobs that were cancelled before they ran.';

COMMENT ON COLUMN public.batches.run IS '1, and one more for each refresh.';

COMMENT ON COLUMN public.batches.limits IS 'The limits that kept links out of its crawl, such as max-pages or depth.';

COMMENT ON COLUMN public.batches.inputs IS 'The URLs and files that were named when it was submitted: the first 100.';

COMMENT ON COLUMN public.batches.created_at IS 'When it was first submitted.';

COMMENT ON COLUMN public.batches.next_run_at IS 'When its schedule starts the next run, or as soon after as this one has ended; NULL if it has no schedule, or is paused or cancelled.';

COMMENT ON COLUMN public.batches.stopped IS 'Why its run was stopped or held to protect the corpus: signed_out or losses_held; NULL if it was not.';

COMMENT ON COLUMN public.batches.held IS 'The pages that a refresh would have lost at a broken site, and that stay until those losses are accepted.';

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

COMMENT ON VIEW public.fetches IS 'Each check of a URL, 304s and failures included. Never rewritten.';

COMMENT ON COLUMN public.fetches.batch IS 'The name of the batch.';

COMMENT ON COLUMN public.fetches.url IS 'The submitted URL in WHATWG form, without its fragment unless that is a route.';

COMMENT ON COLUMN public.fetches.final_url IS 'The URL after all redirects.';

COMMENT ON COLUMN public.fetches.fetched_at IS 'When the origin answered, or the fetch failed.';

COMMENT ON COLUMN public.fetches.status IS 'The HTTP status of the last response; NULL if there was none.';

COMMENT ON COLUMN public.fetches.error IS 'Why there was no content; NULL if there was.';

COMMENT ON COLUMN public.fetches.change IS 'Against what the same batch last saw: new, changed, same or gone.';

COMMENT ON COLUMN public.fetches.sha256 IS 'Hex SHA-256 of the body after transfer decompression and before charset decoding; NULL unless it is complete.';

COMMENT ON COLUMN public.fetches.markdown_sha256 IS 'Hex SHA-256 of the Markdown in UTF-8.';

COMMENT ON COLUMN public.fetches.headers IS 'The response headers under lowercase names, without Set-Cookie.';

COMMENT ON COLUMN public.fetches.redirects IS 'The hops before the response, as an array of {url, status, location}.';

COMMENT ON COLUMN public.fetches.reused IS 'True if an earlier response, fresh enough for --max-age, was read in place of a request.';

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

COMMENT ON VIEW public.jobs IS 'Each URL of a batch, in its latest run.';

COMMENT ON COLUMN public.jobs.id IS 'The id of the job, as in its result events.';

COMMENT ON COLUMN public.jobs.batch IS 'The name of the batch.';

COMMENT ON COLUMN public.jobs.url IS 'The submitted URL in WHATWG form, without its fragment unless that is a route.';

COMMENT ON COLUMN public.jobs.input IS 'The URL as it was typed.';

COMMENT ON COLUMN public.jobs.site IS 'The registrable domain or IP address of url.';

COMMENT ON COLUMN public.jobs.state IS 'queued, running, done, failed or cancelled.';

COMMENT ON COLUMN public.jobs.status IS 'The HTTP status of the last response; NULL if there was none.';

COMMENT ON COLUMN public.jobs.sha256 IS 'Hex SHA-256 of the body after transfer decompression and before charset decoding; NULL unless it is complete.';

COMMENT ON COLUMN public.jobs.error IS 'Why there was no content; NULL if there was.';

COMMENT ON COLUMN public.jobs.detail IS 'More about error, always with a message for people.';

COMMENT ON COLUMN public.jobs.attempts IS 'Tries in this run. Waiting for a budget is none.';

COMMENT ON COLUMN public.jobs.change IS 'Against what the same batch last saw: new, changed, same or gone.';

COMMENT ON COLUMN public.jobs.depth IS 'How many links it is from a start URL.';

COMMENT ON COLUMN public.jobs.meta IS 'The JSON that was submitted with the URL, or the other columns of its row.';

COMMENT ON COLUMN public.jobs.created_at IS 'When it was admitted.';

COMMENT ON COLUMN public.jobs.finished_at IS 'When this run of it ended.';

COMMENT ON COLUMN public.jobs.kind IS 'page, or listing for a sitemap, feed or llms.txt.';

COMMENT ON COLUMN public.jobs.tier IS 'How the page was obtained: markdown, http or browser.';

COMMENT ON COLUMN public.jobs.run IS '1, and one more for each refresh.';

COMMENT ON COLUMN public.jobs.fields IS 'The value of each named field in the page that the batch last saw; null for no match.';

CREATE VIEW public.links AS
 SELECT c.url AS from_url,
    split_part(line.line, '	'::text, 1) AS to_url,
    split_part(line.line, '	'::text, 2) AS text
   FROM (fetchmill.page p
     JOIN fetchmill.version c ON (((c.url_key = p.url_key) AND (c.id = p.version_id)))),
    LATERAL string_to_table(c.links, '
'::text) line(line)
  WHERE (NOT p.gone);

COMMENT ON VIEW public.links IS 'Each link in each page, navigation included.';

COMMENT ON COLUMN public.links.from_url IS 'The url of the page that holds the link.';

COMMENT ON COLUMN public.links.to_url IS 'Where the link points, as an absolute URL.';

COMMENT ON COLUMN public.links.text IS 'The text of the link.';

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

COMMENT ON VIEW public.versions IS 'Each distinct content that a URL has had, as it was first fetched.';

COMMENT ON COLUMN public.versions.url IS 'The submitted URL in WHATWG form, without its fragment unless that is a route.';

COMMENT ON COLUMN public.versions.final_url IS 'The URL after all redirects.';

COMMENT ON COLUMN public.versions.site IS 'The registrable domain or IP address of url.';

COMMENT ON COLUMN public.versions.status IS 'The HTTP status of the last response; NULL if there was none.';

COMMENT ON COLUMN public.versions.tier IS 'How the page was obtained: markdown, http or browser.';

COMMENT ON COLUMN public.versions.content_type IS 'The media type of the body.';

COMMENT ON COLUMN public.versions.title IS 'The title, if one was found.';

COMMENT ON COLUMN public.versions.author IS 'The author, if one was found.';

COMMENT ON COLUMN public.versions.published_at IS 'The date of publication, if one was found.';

COMMENT ON COLUMN public.versions.lang IS 'The language tag, if one was found.';

COMMENT ON COLUMN public.versions.markdown IS 'The main content as GitHub Flavored Markdown.';

COMMENT ON COLUMN public.versions.sha256 IS 'Hex SHA-256 of the body after transfer decompression and before charset decoding; NULL unless it is complete.';

COMMENT ON COLUMN public.versions.markdown_sha256 IS 'Hex SHA-256 of the Markdown in UTF-8.';

COMMENT ON COLUMN public.versions.bytes IS 'The length of the body that was read, after transfer decompression.';

COMMENT ON COLUMN public.versions.body_complete IS 'False if the body was cut at --max-bytes.';

COMMENT ON COLUMN public.versions.partial IS 'True if the page is known to have more than was stored.';

COMMENT ON COLUMN public.versions.headers IS 'The response headers under lowercase names, without Set-Cookie.';

COMMENT ON COLUMN public.versions.redirects IS 'The hops before the response, as an array of {url, status, location}.';

COMMENT ON COLUMN public.versions.signals IS 'What the page asks of its users: noindex, X-Robots-Tag, Content-Signal and TDM reservations.';

COMMENT ON COLUMN public.versions.fetched_at IS 'When the origin first sent this content.';

COMMENT ON COLUMN public.versions.changed_at IS 'When the URL first changed to this content.';

COMMENT ON COLUMN public.versions.partial_reason IS 'Why it is partial, such as still_changing, more_on_scroll, needs_browser, cut or pages_without_text.';

COMMENT ON COLUMN public.versions.kept_share IS 'The share, from 0 to 1, of an HTML page''s visible words that its Markdown has.';

COMMENT ON COLUMN public.versions.description IS 'The description in the page''s meta tags.';

COMMENT ON COLUMN public.versions.canonical_url IS 'The URL that the page, or its Link header, names as canonical.';

COMMENT ON COLUMN public.versions.data IS 'The page''s JSON-LD and Open Graph tags, at the latest fetch that found this content.';

COMMENT ON COLUMN public.versions.private IS 'True if this content was first fetched with credentials.';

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

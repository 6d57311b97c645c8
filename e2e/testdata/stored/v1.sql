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
    'plain'
);


SET default_tablespace = '';

SET default_table_access_method = heap;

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
    meta jsonb
)
WITH (autovacuum_vacuum_scale_factor='0.05');


CREATE TYPE fetchmill.claimed AS (
	job fetchmill.job,
	start_at timestamp with time zone,
	gap interval,
	crawl_delay interval,
	obeys_delay boolean,
	strikes integer,
	doubted_at timestamp with time zone,
	by_mcp boolean
);


CREATE TYPE fetchmill.match AS (
	version_id bigint,
	rank real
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
	n integer
);


CREATE TYPE fetchmill.query AS (
	keys integer[],
	unwanted_keys integer[],
	phrases text[],
	unwanted text[],
	anchors text[],
	highlight text
);


CREATE FUNCTION fetchmill.best_matches(q fetchmill.query, only_site text, only_batch text, wanted integer, public_only boolean) RETURNS TABLE(version_id bigint, rank real, url text, title text)
    LANGUAGE plpgsql STABLE SECURITY DEFINER ROWS 10
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET jit TO 'off'
    SET work_mem TO '64MB'
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET enable_sort TO 'off'
    AS $$
DECLARE
    of_batch  integer   := (SELECT id FROM fetchmill.batch WHERE name = only_batch);
    site_keys integer[] := array_remove(ARRAY[fetchmill.key_of('site ' || only_site)], NULL);
    corpus    bigint    := (SELECT sum(pages) FROM fetchmill.search_segment);
    longest   bigint;
    matches   fetchmill.match[];
BEGIN
    IF q.keys = '{}' OR only_batch IS NOT NULL AND of_batch IS NULL THEN
        RETURN;
    END IF;
    FOREACH longest IN ARRAY ARRAY[greatest(20000, wanted), corpus + 1] LOOP
        -- Subqueries, so that the checks are made in the order of rank, and only until there are enough.
        matches := ARRAY(
            SELECT (e.version_id, s.rank)::fetchmill.match
            FROM (SELECT * FROM fetchmill.scores(q, site_keys, longest) OFFSET 0) s,
                 LATERAL (SELECT * FROM fetchmill.search_entry WHERE id = s.entry OFFSET 0) e
            WHERE CASE
                WHEN of_batch IS NOT NULL AND (
                    SELECT true FROM fetchmill.job j WHERE j.batch_id = of_batch AND j.key = e.url_key) IS NULL THEN false
                WHEN (SELECT p.version_id = e.version_id AND NOT p.gone FROM fetchmill.page p WHERE p.url_key = e.url_key) IS NOT TRUE THEN false
                WHEN public_only AND (SELECT c.private FROM fetchmill.version c WHERE c.id = e.version_id) THEN false
                WHEN q.phrases <> '{}' OR q.unwanted <> '{}' THEN (
                    SELECT page ~* ALL (q.phrases) AND NOT page ~* ANY (q.unwanted)
                    FROM (SELECT concat(c.title, ' ', substr(c.markdown, 1, fetchmill.searched_length())) COLLATE fetchmill.any_script AS page
                          FROM fetchmill.version c WHERE c.id = e.version_id OFFSET 0) c)
                ELSE true END
            LIMIT wanted);
        EXIT WHEN cardinality(matches) >= wanted OR corpus < longest;
    END LOOP;
    RETURN QUERY
    SELECT m.*, c.url, c.title FROM unnest(matches) m, LATERAL (SELECT * FROM fetchmill.version WHERE id = m.version_id OFFSET 0) c;
END $$;


CREATE FUNCTION fetchmill.claim(wanted fetchmill.class, slots integer, lease interval, lookahead interval, lead interval) RETURNS SETOF fetchmill.claimed
    LANGUAGE plpgsql
    AS $$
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


CREATE FUNCTION fetchmill.follow_jobs() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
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


CREATE FUNCTION fetchmill.index_later() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO fetchmill.search_backlog VALUES (coalesce(NEW.url_key, OLD.url_key));
    RETURN NULL;
END $$;


CREATE FUNCTION fetchmill.key_of(stem text) RETURNS integer
    LANGUAGE plpgsql STABLE STRICT
    AS $$
DECLARE
    bytes bytea  := convert_to(stem, 'UTF8');
    hash  bigint := 2166136261;
BEGIN
    FOR i IN 0 .. length(bytes) - 1 LOOP
        hash := ((hash # get_byte(bytes, i)) * 16777619) & 4294967295;
    END LOOP;
    RETURN hash::bit(32)::integer;
END $$;


CREATE FUNCTION fetchmill.stem(word text) RETURNS text
    LANGUAGE plpgsql STABLE
    AS $_$
DECLARE
    stem text COLLATE "C" := regexp_replace(normalize(word, NFD), '[\u0300-\u036f]', '', 'g');
BEGIN
    IF stem !~ '^[a-z]+$' THEN
        RETURN translate(stem, chr(962), chr(963)); -- the final sigma
    END IF;
    stem := regexp_replace(stem, '^(.{2,}[^su])s$', '\1');
    stem := regexp_replace(stem, '^(.{4,})(ing|ed|e)$', '\1');
    RETURN regexp_replace(stem, '^(.{3,})y$', '\1i');
END $_$;


CREATE FUNCTION fetchmill.phrase_pattern(words text[]) RETURNS text
    LANGUAGE sql STABLE
    RETURN (SELECT string_agg(CASE WHEN ((stem.stem COLLATE "C") !~ '^[a-z]+$'::text) THEN w.word ELSE (regexp_replace(regexp_replace(stem.stem, '[aceinosuz]'::text, '[\&\\u00e0-\\u012f\\u0141-\\u017e]'::text, 'g'::text), '\[i([^]]*\])$'::text, '[iy\1'::text) || CASE WHEN (length(stem.stem) > 2) THEN '(?:ing|ed|[e\u00e9])?s?'::text ELSE ''::text END) END, '(?:\]\([^) ]*\))?[^[:alnum:]]*'::text ORDER BY w.place) AS string_agg FROM unnest(phrase_pattern.words) WITH ORDINALITY w(word, place), LATERAL fetchmill.stem(w.word) stem(stem));


CREATE FUNCTION fetchmill.postings(key integer) RETURNS TABLE(segment bigint, entries integer[], weights bytea)
    LANGUAGE sql STABLE
    AS $$
    SELECT s.id, b.entries[before + 1 : b.ends[place]], substr(b.weights, before + 1, b.ends[place] - before)
    FROM fetchmill.search_segment s,
         LATERAL (SELECT * FROM fetchmill.search_block WHERE segment = s.id AND last_key >= key ORDER BY last_key LIMIT 1) b,
         LATERAL (SELECT width_bucket(key, b.keys) AS place) found,
         LATERAL (SELECT coalesce(b.ends[place - 1], 0) AS before) start
    WHERE b.keys[place] = key
$$;


CREATE FUNCTION fetchmill.read_query(query text) RETURNS fetchmill.query
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
DECLARE
    q        fetchmill.query := ('{}', '{}', '{}', '{}', '{}', '');
    part     text;
    quoted   boolean;
    words    text[];
    keys     integer[];
    in_order text[] := '{}';
    needed   text[] := '{}';
BEGIN
    IF octet_length(query) > 1000 THEN
        RAISE 'a search query has at most 1000 bytes' USING ERRCODE = 'program_limit_exceeded';
    END IF;
    FOR part IN
        SELECT (regexp_matches(regexp_replace(query COLLATE "C", '[\u201c-\u201e]', '"', 'g'),
                               '-?"[^"]*"|[^\s\u3000"]+', 'g'))[1]
    LOOP
        words := fetchmill.words(part);
        quoted := part LIKE '%"';
        keys := ARRAY(SELECT unnest(fetchmill.word_keys(word)) FROM unnest(words) AS word);
        CONTINUE WHEN keys = '{}';
        IF part ~ '^-[^-]' THEN -- and so --force is a word to find
            IF cardinality(keys) = 1 THEN
                q.unwanted_keys := q.unwanted_keys || keys;
            ELSE
                q.unwanted := q.unwanted || fetchmill.whole_pattern(words);
            END IF;
            CONTINUE;
        END IF;
        in_order := in_order || words;
        IF quoted AND cardinality(keys) > 1 THEN
            q.phrases := q.phrases || fetchmill.whole_pattern(words);
        END IF;
        -- The commonest English words count only in quotes, within a name such as read_all, or alone.
        IF quoted OR cardinality(words) > 1 OR ts_lexize('pg_catalog.english_stem', words[1]) <> '{}' THEN
            needed := needed || words;
        END IF;
    END LOOP;
    needed := ARRAY(SELECT word FROM unnest(coalesce(nullif(needed, '{}'), in_order)) AS word GROUP BY 1 ORDER BY length(word) DESC, word);
    q.keys := ARRAY(SELECT DISTINCT unnest(fetchmill.word_keys(word)) FROM unnest(needed) AS word);

    q.anchors := q.phrases[:1] || fetchmill.whole_pattern(in_order[:8])
                 || ARRAY(SELECT fetchmill.whole_pattern(ARRAY[word]) FROM unnest(needed[:2]) AS word WHERE cardinality(in_order) > 1);
    q.highlight := (
        SELECT string_agg(CASE WHEN word COLLATE "C" ~ '^[a-z0-9]' THEN '(?<![a-z0-9])' || pattern || '(?![a-z0-9])' ELSE pattern END, '|')
        FROM unnest(needed[:12]) AS word, fetchmill.phrase_pattern(ARRAY[word]) AS pattern);
    RETURN q;
END $$;


CREATE FUNCTION fetchmill.reschedule(sites text[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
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


CREATE FUNCTION fetchmill.scores(q fetchmill.query, site_keys integer[], longest bigint) RETURNS TABLE(entry integer, rank real)
    LANGUAGE sql STABLE
    AS $$
    WITH word AS (
        SELECT key, ln((corpus + 1) / (pages + 0.5::float8)) AS rarity, least(1, longest / (pages + 0.5::float8)) AS share
        FROM unnest(q.keys) AS key,
             LATERAL (SELECT coalesce(sum(cardinality(entries)), 0) AS pages FROM fetchmill.postings(key)) w,
             (SELECT sum(pages) AS corpus FROM fetchmill.search_segment) c
    ), wanted (key, gain, share, vote) AS (
        SELECT key, rarity / sum(rarity) OVER () / 255, share, 1 FROM word
        UNION ALL SELECT unnest(site_keys), 0, 1, 1
        UNION ALL SELECT unnest(q.unwanted_keys), 0, 1, -1
    ), list AS (
        SELECT gain, vote, entries, weights, ceil(share * length(weights))::integer AS taken,
               count(*) FILTER (WHERE vote > 0) OVER (PARTITION BY segment) AS present
        FROM wanted, LATERAL (SELECT * FROM fetchmill.postings(key) OFFSET 0) p
    )
    SELECT entry, sum(gain * get_byte(weights, place))::real
    FROM (SELECT gain, vote, weights, unnest(entries[:taken]) AS entry, generate_series(0, taken - 1) AS place
          FROM list WHERE present = cardinality(q.keys || site_keys)) posting
    GROUP BY entry HAVING sum(vote) = (SELECT cardinality(q.keys || site_keys))
    ORDER BY 2 DESC, 1
$$;


CREATE FUNCTION fetchmill.searched_length() RETURNS integer
    LANGUAGE sql IMMUTABLE
    RETURN 1000000;


CREATE FUNCTION fetchmill.snippet(version_id bigint, q fetchmill.query) RETURNS text
    LANGUAGE plpgsql STABLE SECURITY DEFINER COST 10000
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $_$
DECLARE
    page   text COLLATE fetchmill.any_script := (
        SELECT substr(markdown, 1, fetchmill.searched_length()) FROM fetchmill.version WHERE id = version_id);
    anchor text;
    hit    text COLLATE "C";
    start  integer;
BEGIN
    FOREACH anchor IN ARRAY q.anchors LOOP
        hit := (regexp_match(page, anchor, 'i'))[1];
        EXIT WHEN hit IS NOT NULL;
    END LOOP;
    page := substr(page, greatest(1, strpos(page COLLATE "C", hit) - 300), 1000);
    page := regexp_replace(page, '\]\([^) ]*(?: "[^"]*")?(?:\)|$)|!?\[|\*+|^```\S*|`+|\\|^#+ |^> |^[|: -]+$', '', 'gn');
    page := btrim(regexp_replace(page, '[\s|]+', ' ', 'g'));

    start := greatest(1, strpos(page COLLATE "C", (regexp_match(page, anchor, 'i'))[1]) - 60);
    hit := substr(page, start, 200);
    IF start > 1 THEN
        hit := chr(8230) || regexp_replace(hit, '^\S{0,20} ', '');
    END IF;
    IF start + 200 <= length(page) THEN
        hit := regexp_replace(hit, ' \S{0,20}$', '') || chr(8230);
    END IF;
    RETURN regexp_replace(hit COLLATE fetchmill.any_script, q.highlight, '**\&**', 'gi');
END $_$;


CREATE FUNCTION fetchmill.strike_limit() RETURNS integer
    LANGUAGE sql IMMUTABLE
    RETURN 8;


CREATE FUNCTION fetchmill.today() RETURNS date
    LANGUAGE sql STABLE
    RETURN ((now() AT TIME ZONE 'UTC'::text))::date;


CREATE FUNCTION fetchmill.unspaced() RETURNS text
    LANGUAGE sql IMMUTABLE
    RETURN '\u0e00-\u0eff\u3005-\u3007\u3040-\u30fa\u30fc-\u9fff\uac00-\ud7af\U00020000-\U0003ffff'::text;


CREATE FUNCTION fetchmill.url_key(url text) RETURNS uuid
    LANGUAGE sql STABLE PARALLEL SAFE
    RETURN (encode(substr(sha256(convert_to(url, 'UTF8'::name)), 1, 16), 'hex'::text))::uuid;


CREATE FUNCTION fetchmill.whole_pattern(words text[]) RETURNS text
    LANGUAGE sql STABLE
    RETURN ((CASE WHEN (((words)[1] COLLATE "C") ~ '^[a-z0-9]'::text) THEN '(?:^|[^a-z0-9])'::text ELSE ''::text END || fetchmill.phrase_pattern(words)) || CASE WHEN (((words)[cardinality(words)] COLLATE "C") ~ '[a-z0-9]$'::text) THEN '(?:$|[^a-z0-9])'::text ELSE ''::text END);


CREATE FUNCTION fetchmill.word_keys(word text) RETURNS integer[]
    LANGUAGE sql STABLE
    RETURN CASE WHEN ((word COLLATE "C") ~ (('^['::text || fetchmill.unspaced()) || ']'::text)) THEN ARRAY(SELECT fetchmill.key_of(substr(word_keys.word, i.i, 2)) AS key_of FROM generate_series(1, GREATEST(1, (length(word_keys.word) - 1))) i(i)) ELSE ARRAY[fetchmill.key_of(fetchmill.stem(word))] END;


CREATE FUNCTION fetchmill.words(phrase text) RETURNS text[]
    LANGUAGE sql STABLE
    RETURN ARRAY(SELECT (word.word[1] COLLATE "default") AS word FROM regexp_matches((lower((NORMALIZE(words.phrase, NFKC) COLLATE fetchmill.any_script)) COLLATE "C"), format('[%1$s]+|[^%1$s\u0001-\u002f\u003a-\u0040\u005b-\u0060\u007b-\u00bf\u00d7\u00f7\u060c-\u061f\u06d4\u0964\u0965\u2000-\u2bff\u3000-\u3004\u3008-\u303f\u30fb\ue000-\uf8ff\ufe00-\uffff\U0001f000-\U0001faff]+'::text, fetchmill.unspaced()), 'g'::text) word(word));


CREATE TABLE fetchmill.page (
    url_key uuid NOT NULL,
    version_id bigint NOT NULL,
    visit_id bigint NOT NULL,
    fetched_at timestamp with time zone NOT NULL,
    changed_at timestamp with time zone NOT NULL,
    gone boolean DEFAULT false NOT NULL
)
WITH (fillfactor='90');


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
    extractor text NOT NULL,
    selector text NOT NULL,
    markdown_sha256 bytea NOT NULL,
    source_sha256 bytea,
    title text,
    author text,
    lang text,
    markdown text NOT NULL,
    links text NOT NULL
);
ALTER TABLE ONLY fetchmill.version ALTER COLUMN markdown_sha256 SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.version ALTER COLUMN title SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.version ALTER COLUMN markdown SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.version ALTER COLUMN markdown SET COMPRESSION lz4;
ALTER TABLE ONLY fetchmill.version ALTER COLUMN links SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.version ALTER COLUMN links SET COMPRESSION lz4;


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
    signals jsonb
);
ALTER TABLE ONLY fetchmill.visit ALTER COLUMN final_url SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.visit ALTER COLUMN body_sha256 SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.visit ALTER COLUMN markdown_sha256 SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.visit ALTER COLUMN headers SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.visit ALTER COLUMN headers SET COMPRESSION lz4;
ALTER TABLE ONLY fetchmill.visit ALTER COLUMN redirects SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.visit ALTER COLUMN signals SET STATISTICS 0;


CREATE VIEW public.pages AS
 SELECT c.url,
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
    v.partial,
    v.headers,
    v.redirects,
    v.signals,
    p.fetched_at,
    p.changed_at
   FROM ((fetchmill.page p
     JOIN fetchmill.version c ON (((c.url_key = p.url_key) AND (c.id = p.version_id))))
     JOIN fetchmill.visit v ON ((v.id = p.visit_id)))
  WHERE (NOT p.gone);


CREATE FUNCTION public.search(query text, site text DEFAULT NULL::text, batch text DEFAULT NULL::text, max_results integer DEFAULT 100, public_only boolean DEFAULT false) RETURNS TABLE(url text, title text, rank real, snippet text)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT m.url,
     m.title,
     m.rank,
     fetchmill.snippet(m.version_id, q.*) AS snippet
    FROM fetchmill.read_query(search.query) q(keys, unwanted_keys, phrases, unwanted, anchors, highlight),
     LATERAL fetchmill.best_matches(q.*, search.site, search.batch, COALESCE(search.max_results, 2147483647), search.public_only) m(version_id, rank, url, title)
   WHERE (NOT (EXISTS ( SELECT pages.markdown
            FROM public.pages
           WHERE false)));
END;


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
    CONSTRAINT batch_source_check CHECK ((source = ANY (ARRAY['enqueue'::text, 'nats'::text, 'calls'::text, 'mcp'::text]))),
    CONSTRAINT batch_state_check CHECK ((state = ANY (ARRAY['active'::text, 'paused'::text, 'cancelled'::text])))
);


ALTER TABLE fetchmill.batch ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME fetchmill.batch_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE fetchmill.body (
    sha256 bytea NOT NULL,
    packing text NOT NULL,
    data bytea NOT NULL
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
    ready_at timestamp with time zone
)
WITH (fillfactor='70');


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


CREATE VIEW fetchmill.lane_limits AS
 SELECT l.site,
    l.batch_id,
    l.class,
    l.queued,
    l.served_at,
    l.ready_at,
    (b.state = 'active'::text) AS active,
    (b.source = 'mcp'::text) AS by_mcp,
    s.running,
    s.strikes,
    s.doubted_at,
    s.blocked_until,
    pace.gap,
    pace.crawl_delay,
    pace.daily,
    (b.obeys_delay AND (NOT s.rule_waive_delay)) AS obeys_delay,
        CASE
            WHEN ((pace.crawl_delay > '00:00:00'::interval) OR (pace.charged AND (s.strikes >= fetchmill.strike_limit()))) THEN 1
            ELSE COALESCE(s.rule_concurrency, b.concurrency)
        END AS concurrency,
        CASE
            WHEN (pace.daily > 0) THEN (pace.daily -
            CASE
                WHEN (s.day <> fetchmill.today()) THEN 0
                WHEN (b.source = 'mcp'::text) THEN s.day_calls
                ELSE s.day_fetches
            END)
            ELSE NULL::integer
        END AS left_today,
        CASE
            WHEN pace.charged THEN s.next_at
            ELSE NULL::timestamp with time zone
        END AS paced_until,
        CASE
            WHEN (pace.crawl_delay > '00:00:00'::interval) THEN (s.answered_at + pace.crawl_delay)
            ELSE NULL::timestamp with time zone
        END AS delayed_until
   FROM ((fetchmill.lane l
     JOIN fetchmill.site s ON ((s.name = l.site)))
     JOIN fetchmill.batch b ON ((b.id = l.batch_id))),
    LATERAL ( SELECT (l.class <> 'call'::fetchmill.class) AS charged,
                CASE
                    WHEN (l.class <> 'call'::fetchmill.class) THEN COALESCE(s.rule_gap, b.gap)
                    ELSE '00:00:00'::interval
                END AS gap,
                CASE
                    WHEN (l.class <> 'call'::fetchmill.class) THEN COALESCE(s.rule_daily, b.daily)
                    ELSE 0
                END AS daily,
                CASE
                    WHEN (b.obeys_delay AND (NOT s.rule_waive_delay)) THEN s.crawl_delay
                    ELSE '00:00:00'::interval
                END AS crawl_delay) pace;


CREATE TABLE fetchmill.origin (
    name text NOT NULL COLLATE pg_catalog."C",
    site text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL,
    until timestamp with time zone NOT NULL,
    fetched_at timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL,
    crawl_delay interval DEFAULT '00:00:00'::interval NOT NULL,
    failures integer DEFAULT 0 NOT NULL,
    detail jsonb,
    robots bytea,
    CONSTRAINT origin_state_check CHECK ((state = ANY (ARRAY['fetching'::text, 'known'::text, 'failing'::text, 'down'::text])))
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


CREATE TABLE fetchmill.search_backlog (
    url_key uuid NOT NULL
);


CREATE TABLE fetchmill.search_block (
    segment bigint NOT NULL,
    last_key integer NOT NULL,
    keys integer[] NOT NULL,
    ends integer[] NOT NULL,
    entries integer[] NOT NULL,
    weights bytea NOT NULL
)
WITH (toast_tuple_target='8160');
ALTER TABLE ONLY fetchmill.search_block ALTER COLUMN keys SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.search_block ALTER COLUMN keys SET STORAGE EXTERNAL;
ALTER TABLE ONLY fetchmill.search_block ALTER COLUMN ends SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.search_block ALTER COLUMN ends SET STORAGE EXTERNAL;
ALTER TABLE ONLY fetchmill.search_block ALTER COLUMN entries SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.search_block ALTER COLUMN entries SET STORAGE EXTERNAL;
ALTER TABLE ONLY fetchmill.search_block ALTER COLUMN weights SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.search_block ALTER COLUMN weights SET STORAGE EXTERNAL;


CREATE TABLE fetchmill.search_entry (
    id integer NOT NULL,
    url_key uuid NOT NULL,
    version_id bigint NOT NULL
);


ALTER TABLE fetchmill.search_entry ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME fetchmill.search_entry_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE fetchmill.search_segment (
    id bigint NOT NULL,
    postings integer NOT NULL,
    pages integer NOT NULL,
    entries integer[] NOT NULL
);


ALTER TABLE fetchmill.search_segment ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME fetchmill.search_segment_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE fetchmill.tally (
    batch_id integer NOT NULL,
    at timestamp with time zone NOT NULL,
    kind text NOT NULL,
    state text NOT NULL,
    error text NOT NULL,
    tier text NOT NULL,
    change text NOT NULL,
    n bigint NOT NULL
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
    seen_at timestamp with time zone DEFAULT now() NOT NULL
);


CREATE VIEW public.batches AS
 SELECT b.name,
        CASE
            WHEN (b.state = 'cancelled'::text) THEN 'cancelled'::text
            WHEN ((t.open = 0) AND (NOT u.receiving)) THEN 'finished'::text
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
    b.created_at
   FROM (((fetchmill.batch b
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
   FROM fetchmill.visit;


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
    j.run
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
 SELECT c.url,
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
    v.partial,
    v.headers,
    v.redirects,
    v.signals,
    v.fetched_at,
    v.fetched_at AS changed_at
   FROM (fetchmill.version c
     JOIN fetchmill.visit v ON ((v.id = c.visit_id)));


INSERT INTO fetchmill.batch OVERRIDING SYSTEM VALUE VALUES (1, 'site', 'enqueue', 'active', 2, '{"crawl": true, "depth": null, "proxy": "", "scope": "path", "headed": false, "header": null, "locale": "", "render": "auto", "contact": "", "exclude": null, "include": null, "max-age": 600000000000, "retries": 3, "timeout": 25000000000, "selector": "", "site-rpm": 0, "viewport": "1280x800", "extractor": "auto", "max-bytes": "10485760", "max-pages": 0, "allow-host": null, "deny-hosts": null, "retry-wait": 5000000000, "site-daily": 0, "user-agent": "", "allow-ports": ["80", "443"], "strip-params": null, "allow-private": null, "ignore-robots": false, "max-redirects": 10, "browser-profile": "", "site-concurrency": 2}', 1, '00:00:00', 2, 0, true, '{/tmp/fetchmill-test-3049207068/322143753/list.csv}', '{}', '2026-12-26 07:53:35.671182+00', '2026-12-26 07:53:44.792785+00');
INSERT INTO fetchmill.batch OVERRIDING SYSTEM VALUE VALUES (3, 'paused', 'enqueue', 'paused', 1, '{"crawl": false, "depth": null, "proxy": "", "scope": "path", "headed": false, "header": null, "locale": "", "render": "auto", "contact": "", "exclude": null, "include": null, "max-age": 600000000000, "retries": 3, "timeout": 25000000000, "selector": "", "site-rpm": 0, "viewport": "1280x800", "extractor": "auto", "max-bytes": "10485760", "max-pages": 0, "allow-host": null, "deny-hosts": null, "retry-wait": 5000000000, "site-daily": 1, "user-agent": "", "allow-ports": ["80", "443"], "strip-params": null, "allow-private": null, "ignore-robots": false, "max-redirects": 10, "browser-profile": "", "site-concurrency": 2}', 1, '00:00:00', 2, 1, true, '{http://127.0.224.102:34817/2,http://127.0.224.102:34817/1,http://127.0.224.102:34817/0}', '{}', '2026-12-26 07:53:50.701513+00', '2026-12-26 07:53:50.776641+00');


INSERT INTO fetchmill.body VALUES ('\xc620343dad3b613bcbc3ffec6defdca526bb32e6f5e950e2715e8c1236a1e845', 'identity', '\x3c21646f63747970652068746d6c3e3c68746d6c206c616e673d22656e223e3c686561643e3c7469746c653e486f6d653c2f7469746c653e3c2f686561643e3c626f64793e3c6d61696e3e3c61727469636c653e3c68313e486f6d653c2f68313e0a3c703e5468697320706167652069732061626f757420486f6d652e2041206d696c6c206f6e20746865207269766572206772696e64732074686520677261696e206f662074687265652076696c6c616765732c20616e642069747320776865656c207475726e732062792064617920616e64206279206e696768742e3c2f703e0a3c703e546865206d696c6c6572206b656570732061206c6564676572206f66206576657279207361636b207468617420636f6d657320696e2c20736f2074686174206e6f7468696e67206973206c6f737420616e64206e6f626f64792068617320746f207761697420666f72206c6f6e672e3c2f703e0a3c2f61727469636c653e3c2f6d61696e3e3c6e61763e3c756c3e3c6c693e3c6120687265663d222f6368616e676573223e2f6368616e6765733c2f613e3c2f6c693e3c6c693e3c6120687265663d222f676f6573223e2f676f65733c2f613e3c2f6c693e3c6c693e3c6120687265663d222f7374617973223e2f73746179733c2f613e3c2f6c693e3c6c693e3c6120687265663d222f6d6f766564223e2f6d6f7665643c2f613e3c2f6c693e3c6c693e3c6120687265663d222f7061636b6564223e2f7061636b65643c2f613e3c2f6c693e3c6c693e3c6120687265663d222f617070223e2f6170703c2f613e3c2f6c693e3c6c693e3c6120687265663d222f6d697373696e67223e2f6d697373696e673c2f613e3c2f6c693e3c2f756c3e3c2f6e61763e3c2f626f64793e3c2f68746d6c3e');
INSERT INTO fetchmill.body VALUES ('\x6ffaa203bb653763338e6d812ab87a0b6a10973089b0dc4dc4d9449185d575f3', 'identity', '\x3c21646f63747970652068746d6c3e3c68746d6c206c616e673d22656e223e3c686561643e3c7469746c653e536f6f6e20676f6e653c2f7469746c653e3c2f686561643e3c626f64793e3c6d61696e3e3c61727469636c653e3c68313e536f6f6e20676f6e653c2f68313e0a3c703e5468697320706167652069732061626f757420536f6f6e20676f6e652e2041206d696c6c206f6e20746865207269766572206772696e64732074686520677261696e206f662074687265652076696c6c616765732c20616e642069747320776865656c207475726e732062792064617920616e64206279206e696768742e3c2f703e0a3c703e546865206d696c6c6572206b656570732061206c6564676572206f66206576657279207361636b207468617420636f6d657320696e2c20736f2074686174206e6f7468696e67206973206c6f737420616e64206e6f626f64792068617320746f207761697420666f72206c6f6e672e3c2f703e0a3c2f61727469636c653e3c2f6d61696e3e3c6e61763e3c756c3e3c2f756c3e3c2f6e61763e3c2f626f64793e3c2f68746d6c3e');
INSERT INTO fetchmill.body VALUES ('\xebccd7a09c77d643009126d3db0ea7e7a3aaa5224f893d493709b12c1130056c', 'identity', '\x3c21646f63747970652068746d6c3e3c68746d6c206c616e673d22656e223e3c686561643e3c7469746c653e46697273742064726166743c2f7469746c653e3c2f686561643e3c626f64793e3c6d61696e3e3c61727469636c653e3c68313e46697273742064726166743c2f68313e0a3c703e5468697320706167652069732061626f75742046697273742064726166742e2041206d696c6c206f6e20746865207269766572206772696e64732074686520677261696e206f662074687265652076696c6c616765732c20616e642069747320776865656c207475726e732062792064617920616e64206279206e696768742e3c2f703e0a3c703e546865206d696c6c6572206b656570732061206c6564676572206f66206576657279207361636b207468617420636f6d657320696e2c20736f2074686174206e6f7468696e67206973206c6f737420616e64206e6f626f64792068617320746f207761697420666f72206c6f6e672e3c2f703e0a3c2f61727469636c653e3c2f6d61696e3e3c6e61763e3c756c3e3c2f756c3e3c2f6e61763e3c2f626f64793e3c2f68746d6c3e');
INSERT INTO fetchmill.body VALUES ('\xf890ed0b21c571e0682337da02fff6594ca3aab13a8335b1edcb93e0474d464f', 'identity', '\x3c21646f63747970652068746d6c3e3c68746d6c206c616e673d22656e223e3c686561643e3c7469746c653e5468652073616d653c2f7469746c653e3c2f686561643e3c626f64793e3c6d61696e3e3c61727469636c653e3c68313e5468652073616d653c2f68313e0a3c703e5468697320706167652069732061626f7574205468652073616d652e2041206d696c6c206f6e20746865207269766572206772696e64732074686520677261696e206f662074687265652076696c6c616765732c20616e642069747320776865656c207475726e732062792064617920616e64206279206e696768742e3c2f703e0a3c703e546865206d696c6c6572206b656570732061206c6564676572206f66206576657279207361636b207468617420636f6d657320696e2c20736f2074686174206e6f7468696e67206973206c6f737420616e64206e6f626f64792068617320746f207761697420666f72206c6f6e672e3c2f703e0a3c2f61727469636c653e3c2f6d61696e3e3c6e61763e3c756c3e3c2f756c3e3c2f6e61763e3c2f626f64793e3c2f68746d6c3e');
INSERT INTO fetchmill.body VALUES ('\xb746ed35a4a1de7ef9213b48cc4338eaa586e8386a72db057a764216b33d557e', 'identity', '\x232047756964650a0a4f70656e2074686520736c756963652e0a');
INSERT INTO fetchmill.body VALUES ('\x5e647ece67f986f2d0f2c8d49a07728fa186e4a3c289004167ff6ce2ed131f67', 'gzip', '\x1f8b08000000000000ff3c50416ec3300cbbef155ccf458dde3d03fbc10efb8012abb650470e6c35457e5f24297a1120912029faef58475b6746b6a904bf4d14d2f473623d059f9962f0265638fcd178e7e8ddb1797760438d6bf01389064fcd64dcb07cfdb0f3357cf939fc67e9982931a48386fa301c8c0b7e314929a80acb8c260b37a4261afb7e488d44516fb0dc98b1482994b89f411a21d6f1cccc05f668da31ac88b4eed0b0422565bb7837bf23f0eec40d77e6b9835038266e9b382fdc56741aefb04c86b14edc217a46afc745ab65d1b4e52fb5dbeea1757b1f993aace24962b8d5865235bd6ddda7137774a4b404ff28c1bb7decabdb548277d9a6125e0300573c8af593010000');
INSERT INTO fetchmill.body VALUES ('\x0a69287ffff43d87f67150ea8cc3473490d5908075625a6f82a865be454458f6', 'identity', '\x3c7469746c653e4170703c2f7469746c653e3c6469762069643d22726f6f74223e3c2f6469763e3c736372697074207372633d222f6170702e6a73223e3c2f7363726970743e');
INSERT INTO fetchmill.body VALUES ('\xf0acb3a3e564aabe9aa0dca12a3b7bf6e37993045ee688007e11f6ff87affac5', 'identity', '\x3c68746d6c3e3c686561643e3c7469746c653e4170703c2f7469746c653e3c2f686561643e3c626f64793e3c6469762069643d22726f6f74223e3c7469746c653e52656e64657265643c2f7469746c653e3c6d61696e3e3c61727469636c653e3c68313e52656e64657265643c2f68313e0a3c703e5468697320706167652069732061626f75742052656e64657265642e2041206d696c6c206f6e20746865207269766572206772696e64732074686520677261696e206f662074687265652076696c6c616765732c20616e642069747320776865656c207475726e732062792064617920616e64206279206e696768742e3c2f703e0a3c703e546865206d696c6c6572206b656570732061206c6564676572206f66206576657279207361636b207468617420636f6d657320696e2c20736f2074686174206e6f7468696e67206973206c6f737420616e64206e6f626f64792068617320746f207761697420666f72206c6f6e672e3c2f703e0a3c2f61727469636c653e3c2f6d61696e3e3c6e61763e3c756c3e3c2f756c3e3c2f6e61763e3c2f6469763e3c736372697074207372633d222f6170702e6a73223e3c2f7363726970743e3c2f626f64793e3c2f68746d6c3e');
INSERT INTO fetchmill.body VALUES ('\xeac9466f358e65099e665163acf21cb1f69c584d9b5efa0b2cdc84ebb1bd10cb', 'identity', '\x3c21646f63747970652068746d6c3e3c68746d6c206c616e673d22656e223e3c686561643e3c7469746c653e5265766973656420e7a3a8e59d8a3c2f7469746c653e3c2f686561643e3c626f64793e3c6d61696e3e3c61727469636c653e3c68313e5265766973656420e7a3a8e59d8a3c2f68313e0a3c703e5468697320706167652069732061626f7574205265766973656420e7a3a8e59d8a2e2041206d696c6c206f6e20746865207269766572206772696e64732074686520677261696e206f662074687265652076696c6c616765732c20616e642069747320776865656c207475726e732062792064617920616e64206279206e696768742e3c2f703e0a3c703e546865206d696c6c6572206b656570732061206c6564676572206f66206576657279207361636b207468617420636f6d657320696e2c20736f2074686174206e6f7468696e67206973206c6f737420616e64206e6f626f64792068617320746f207761697420666f72206c6f6e672e3c2f703e0a3c2f61727469636c653e3c2f6d61696e3e3c6e61763e3c756c3e3c2f756c3e3c2f6e61763e3c2f626f64793e3c2f68746d6c3e');
INSERT INTO fetchmill.body VALUES ('\xec73bedd9727c4979a7032725f89bff5422ad3fc30c55389659501dbd79be297', 'identity', '\x3c21646f63747970652068746d6c3e3c68746d6c206c616e673d22656e223e3c686561643e3c7469746c653e41727469636c6520303c2f7469746c653e3c2f686561643e3c626f64793e3c6d61696e3e3c61727469636c653e3c68313e41727469636c6520303c2f68313e0a3c703e5468697320706167652069732061626f75742041727469636c6520302e2041206d696c6c206f6e20746865207269766572206772696e64732074686520677261696e206f662074687265652076696c6c616765732c20616e642069747320776865656c207475726e732062792064617920616e64206279206e696768742e3c2f703e0a3c703e546865206d696c6c6572206b656570732061206c6564676572206f66206576657279207361636b207468617420636f6d657320696e2c20736f2074686174206e6f7468696e67206973206c6f737420616e64206e6f626f64792068617320746f207761697420666f72206c6f6e672e3c2f703e0a3c2f61727469636c653e3c2f6d61696e3e3c6e61763e3c756c3e3c2f756c3e3c2f6e61763e3c2f626f64793e3c2f68746d6c3e');


INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (1, 'f98029e4-3047-8c8a-c79a-a8578dbd2e9f', '2026-12-26 07:53:35.912666+00', '2026-12-26 07:53:44.853647+00', NULL, '2026-12-26 07:53:44.904483+00', 9, 9, 1, 'plain', 2, 2, 1, 0, 0, true, false, 'done', 'page', 'http://127.0.224.98:34951/', NULL, '127.0.224.98', '127.0.224.98', NULL, NULL, NULL, NULL, 'http', 'same', NULL, NULL, '{"owner": "the mill"}');
INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (2, 'cbffbb9f-d09d-4763-9d7a-768a129a8c3f', '2026-12-26 07:53:36.160068+00', '2026-12-26 07:53:44.853647+00', NULL, '2026-12-26 07:53:44.918353+00', 10, 10, 1, 'plain', 2, 2, 1, 0, 1, true, false, 'done', 'page', 'http://127.0.224.98:34951/changes', NULL, '127.0.224.98', '127.0.224.98', 'http://127.0.224.98:34951/', 'http://127.0.224.98:34951/', NULL, NULL, 'http', 'changed', NULL, NULL, NULL);
INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (3, '2540ea0b-34f6-c9cf-fc64-148afe228302', '2026-12-26 07:53:36.160068+00', '2026-12-26 07:53:44.853647+00', NULL, '2026-12-26 07:53:44.965798+00', 11, NULL, 1, 'plain', 2, 2, 1, 0, 1, true, false, 'failed', 'page', 'http://127.0.224.98:34951/goes', NULL, '127.0.224.98', '127.0.224.98', 'http://127.0.224.98:34951/', 'http://127.0.224.98:34951/', NULL, NULL, NULL, 'gone', 'upstream_status', '{"status": 410, "message": "127.0.224.98:34951 answered 410 Gone"}', NULL);
INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (4, 'd3f63bc5-312c-b53c-f72b-9a454a63c09e', '2026-12-26 07:53:36.160068+00', '2026-12-26 07:53:44.853647+00', NULL, '2026-12-26 07:53:44.972821+00', 12, 4, 1, 'plain', 2, 2, 1, 0, 1, true, false, 'done', 'page', 'http://127.0.224.98:34951/stays', NULL, '127.0.224.98', '127.0.224.98', 'http://127.0.224.98:34951/', 'http://127.0.224.98:34951/', NULL, NULL, 'http', 'same', NULL, NULL, NULL);
INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (6, '54c37974-fe27-4693-f117-8305db392c79', '2026-12-26 07:53:36.160068+00', '2026-12-26 07:53:44.853647+00', NULL, '2026-12-26 07:53:44.99026+00', 13, 13, 1, 'plain', 2, 2, 1, 0, 1, true, false, 'done', 'page', 'http://127.0.224.98:34951/packed', NULL, '127.0.224.98', '127.0.224.98', 'http://127.0.224.98:34951/', 'http://127.0.224.98:34951/', NULL, NULL, 'http', 'same', NULL, NULL, NULL);
INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (5, '2dd22661-d4db-7a94-afe1-59613550ecb0', '2026-12-26 07:53:36.160068+00', '2026-12-26 07:53:44.853647+00', NULL, '2026-12-26 07:53:44.999368+00', 14, 14, 1, 'plain', 2, 2, 1, 0, 1, true, false, 'done', 'page', 'http://127.0.224.98:34951/moved', NULL, '127.0.224.98', '127.0.224.98', 'http://127.0.224.98:34951/', 'http://127.0.224.98:34951/', NULL, NULL, 'markdown', 'same', NULL, NULL, NULL);
INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (8, '5985d729-46af-e6c3-3900-0da3e4ef157b', '2026-12-26 07:53:36.160068+00', '2026-12-26 07:53:44.853647+00', NULL, '2026-12-26 07:53:45.015401+00', 15, NULL, 1, 'plain', 2, 2, 1, 0, 1, true, false, 'failed', 'page', 'http://127.0.224.98:34951/missing', NULL, '127.0.224.98', '127.0.224.98', 'http://127.0.224.98:34951/', 'http://127.0.224.98:34951/', NULL, NULL, NULL, NULL, 'upstream_status', '{"status": 404, "message": "127.0.224.98:34951 answered 404 Not Found"}', NULL);
INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (7, 'fceae021-335f-d736-9358-9c8d9776fb8e', '2026-12-26 07:53:36.160068+00', '2026-12-26 07:53:44.853647+00', NULL, '2026-12-26 07:53:46.142385+00', 16, 16, 1, 'plain', 2, 2, 1, 0, 1, true, false, 'done', 'page', 'http://127.0.224.98:34951/app', NULL, '127.0.224.98', '127.0.224.98', 'http://127.0.224.98:34951/', 'http://127.0.224.98:34951/', NULL, NULL, 'browser', 'same', NULL, NULL, NULL);
INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (10, 'a827b378-266e-0280-9532-159031014dfa', '2026-12-26 07:53:50.782533+00', '2026-12-26 07:53:50.782533+00', NULL, NULL, NULL, NULL, 3, 'plain', 1, 0, 0, 0, 0, false, false, 'queued', 'page', 'http://127.0.224.102:34817/1', NULL, '127.0.224.102', '127.0.224.102', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (11, '8e75f8cc-8659-4086-f14c-72e942ca9fed', '2026-12-26 07:53:50.782533+00', '2026-12-26 07:53:50.782533+00', NULL, NULL, NULL, NULL, 3, 'plain', 1, 0, 0, 0, 0, false, false, 'queued', 'page', 'http://127.0.224.102:34817/2', NULL, '127.0.224.102', '127.0.224.102', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (9, '368d2419-6566-0bf1-9575-a635850c45c9', '2026-12-26 07:53:50.782533+00', '2026-12-26 07:53:50.782533+00', NULL, '2026-12-26 07:53:50.829636+00', 17, 17, 3, 'plain', 1, 1, 1, 0, 0, false, false, 'done', 'page', 'http://127.0.224.102:34817/0', NULL, '127.0.224.102', '127.0.224.102', NULL, NULL, NULL, NULL, 'http', 'new', NULL, NULL, NULL);


INSERT INTO fetchmill.lane VALUES ('127.0.224.102', 3, 'plain', 2, '2026-12-26 07:53:50.794142+00', NULL);


INSERT INTO fetchmill.origin VALUES ('http://127.0.224.98:34951', '127.0.224.98', 'known', '2026-12-27 07:53:36.148665+00', '2026-12-26 07:53:36.148665+00', '00:00:00', 0, 'null', NULL);
INSERT INTO fetchmill.origin VALUES ('http://127.0.224.102:34817', '127.0.224.102', 'known', '2026-12-27 07:53:50.806803+00', '2026-12-26 07:53:50.806803+00', '00:00:00', 0, 'null', NULL);


INSERT INTO fetchmill.page VALUES ('f98029e4-3047-8c8a-c79a-a8578dbd2e9f', 1, 9, '2026-12-26 07:53:44.896348+00', '2026-12-26 07:53:36.158762+00', false);
INSERT INTO fetchmill.page VALUES ('cbffbb9f-d09d-4763-9d7a-768a129a8c3f', 8, 10, '2026-12-26 07:53:44.895935+00', '2026-12-26 07:53:44.895935+00', false);
INSERT INTO fetchmill.page VALUES ('2540ea0b-34f6-c9cf-fc64-148afe228302', 2, 2, '2026-12-26 07:53:36.32188+00', '2026-12-26 07:53:44.932624+00', true);
INSERT INTO fetchmill.page VALUES ('d3f63bc5-312c-b53c-f72b-9a454a63c09e', 4, 4, '2026-12-26 07:53:44.932842+00', '2026-12-26 07:53:36.412578+00', false);
INSERT INTO fetchmill.page VALUES ('54c37974-fe27-4693-f117-8305db392c79', 6, 13, '2026-12-26 07:53:44.985501+00', '2026-12-26 07:53:36.443043+00', false);
INSERT INTO fetchmill.page VALUES ('2dd22661-d4db-7a94-afe1-59613550ecb0', 5, 14, '2026-12-26 07:53:44.987769+00', '2026-12-26 07:53:36.413404+00', false);
INSERT INTO fetchmill.page VALUES ('fceae021-335f-d736-9358-9c8d9776fb8e', 7, 16, '2026-12-26 07:53:45.002519+00', '2026-12-26 07:53:36.442309+00', false);
INSERT INTO fetchmill.page VALUES ('368d2419-6566-0bf1-9575-a635850c45c9', 9, 17, '2026-12-26 07:53:50.822367+00', '2026-12-26 07:53:50.822367+00', false);


INSERT INTO fetchmill.schema_version VALUES (1, 0, true, '2026-12-26 07:53:30.296821');
INSERT INTO fetchmill.schema_version VALUES (2, 1, true, '2026-12-26 07:53:30.339578');
INSERT INTO fetchmill.schema_version VALUES (3, 2, true, '2026-12-26 07:53:30.381665');
INSERT INTO fetchmill.schema_version VALUES (4, 3, true, '2026-12-26 07:53:30.484124');
INSERT INTO fetchmill.schema_version VALUES (5, 4, true, '2026-12-26 07:53:30.524749');
INSERT INTO fetchmill.schema_version VALUES (6, 5, true, '2026-12-26 07:53:30.570204');


INSERT INTO fetchmill.search_block VALUES (1, 1765031016, '{-2131204135,-2124547466,-2087816509,-2070284346,-1993454432,-1893448300,-1857301894,-1788840884,-1424285889,-1393327216,-1289514434,-1274105316,-1250523764,-1206994840,-1024663725,-887606484,-758594930,-499879109,-468965076,-464576003,-421617823,-396690702,-336063628,-306245661,-293891000,-293856116,-45958047,192906638,254395046,424611892,473058556,526559918,794547040,924639469,1094220446,1111836708,1112675351,1180751633,1216469057,1251335701,1312329493,1412156564,1630810064,1765031016}', '{3,6,9,12,15,18,21,24,27,30,33,36,37,40,43,46,47,50,53,56,59,60,63,66,69,72,75,78,81,84,87,88,91,94,97,100,103,106,107,110,113,116,119,122}', '{1,2,3,1,2,3,1,2,3,1,2,3,1,2,3,1,2,3,1,2,3,1,2,3,1,2,3,1,2,3,1,2,3,1,2,3,3,1,2,3,1,2,3,1,2,3,1,1,2,3,1,2,3,1,2,3,1,2,3,2,1,2,3,1,2,3,1,2,3,1,2,3,1,2,3,1,2,3,1,2,3,1,2,3,1,2,3,2,1,2,3,1,2,3,1,2,3,1,2,3,1,2,3,1,2,3,3,1,2,3,1,2,3,1,2,3,1,2,3,1,2,3}', '\x5f5f5f5f5f5f5f5f5f5f5f5f5f5f5f5f5f5f5f5f5f5f5f5f5f5f5f5f5f5f5f5f5f727272e25f5f5f5f5f5f6d6d6df45f5f5f6d6d6d5f5f5f5f5f5fe25f5f5f5f5f5f5f5f5f5f5f5f5f5f5f5f5f5f7272725f5f5f5f5f5fe25f5f5f0000005f5f5f5f5f5f5f5f5f5f5f5fe25f5f5f6d6d6d6d6d6d5f5f5f6d6d6d');
INSERT INTO fetchmill.search_block VALUES (2, 1765031016, '{-2131204135,-2124547466,-2087816509,-2070284346,-1993454432,-1893448300,-1857301894,-1788840884,-1424285889,-1393327216,-1289514434,-1274105316,-1206994840,-1024663725,-887606484,-854832581,-748763959,-499879109,-468965076,-464576003,-421617823,-336063628,-306245661,-293891000,-293856116,-45958047,192906638,254395046,424611892,473058556,748388108,794547040,924639469,1094220446,1111836708,1112675351,1180751633,1251335701,1312329493,1412156564,1418222749,1630810064,1666399712,1765031016}', '{2,4,6,8,10,12,14,16,18,20,22,25,27,29,31,32,33,35,37,39,41,43,45,47,49,51,53,55,57,59,60,62,65,67,69,71,73,75,77,79,80,82,83,85}', '{4,6,4,6,4,6,4,6,4,6,4,6,4,6,4,6,4,6,4,6,4,6,4,6,5,4,6,4,6,4,6,4,5,4,6,4,6,4,6,4,6,4,6,4,6,4,6,4,6,4,6,4,6,4,6,4,6,4,6,5,4,6,4,5,6,4,6,4,6,4,6,4,6,4,6,4,6,4,6,5,4,6,6,4,6}', '\x5f5f5f5f5f5f5f5f5f5f5f5f5f5f5f5f5f5f5f5f5f5fe672625f5f5f5f6d6de2625f5f6d6d5f5f5f5f5f5f5f5f5f5f5f5f5f5f5f5f72725f5f5f5ff35f5f0000005f5f5f5f5f5f5f5f5f5f6d6d6d6d625f5ff46d6d');
INSERT INTO fetchmill.search_block VALUES (3, 1765031016, '{-2131204135,-2124547466,-2087816509,-2070284346,-1993454432,-1893448300,-1857301894,-1788840884,-1424285889,-1393327216,-1289514434,-1274105316,-1206994840,-1024663725,-887606484,-499879109,-468965076,-464576003,-421617823,-336063628,-306245661,-293891000,-293856116,-285640179,-45958047,192906638,254395046,424611892,473058556,527074092,794547040,924639469,1094220446,1111836708,1112675351,1180751633,1251335701,1312329493,1412156564,1630810064,1765031016}', '{1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31,32,33,34,35,36,37,38,39,40,41}', '{7,7,7,7,7,7,7,7,7,7,7,7,7,7,7,7,7,7,7,7,7,7,7,7,7,7,7,7,7,7,7,7,7,7,7,7,7,7,7,7,7}', '\x5f5f5f5f5f5f5f5f5f5f5f725f5f6d5f6d5f5f5f5f5f5f755f5f725f5f7f5f005f5f5f5f5f6d6d5f6d');
INSERT INTO fetchmill.search_block VALUES (4, 1765031016, '{-2131204135,-2124547466,-2087816509,-2070284346,-1993454432,-1893448300,-1857301894,-1788840884,-1786425929,-1450022826,-1424285889,-1393327216,-1289514434,-1274105316,-1206994840,-1024663725,-887606484,-532414297,-499879109,-468965076,-464576003,-421617823,-336063628,-306245661,-293891000,-293856116,-45958047,192906638,254395046,424611892,473058556,786233269,794547040,924639469,1094220446,1111836708,1112675351,1180751633,1251335701,1312329493,1412156564,1630810064,1765031016}', '{1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31,32,33,34,35,36,37,38,39,40,41,42,43}', '{8,8,8,8,8,8,8,8,8,8,8,8,8,8,8,8,8,8,8,8,8,8,8,8,8,8,8,8,8,8,8,8,8,8,8,8,8,8,8,8,8,8,8}', '\x5f5f5f5f5f5f5f5fd5d55f5f5f725f5f6dd55f6d5f5f5f5f5f5f5f5f725f5fd55f005f5f5f5f5f6d6d5f6d');
INSERT INTO fetchmill.search_block VALUES (5, 1765031016, '{-2131204135,-2124547466,-2087816509,-2070284346,-1993454432,-1893448300,-1857301894,-1788840884,-1424285889,-1393327216,-1289514434,-1274105316,-1206994840,-1024663725,-887606484,-499879109,-468965076,-464576003,-421617823,-336063628,-306245661,-293891000,-293856116,-45958047,172701318,192906638,254395046,424611892,473058556,794547040,890022063,965630957,1094220446,1111836708,1112675351,1180751633,1251335701,1312329493,1412156564,1630810064,1765031016}', '{1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31,32,33,34,35,36,37,38,39,40,41}', '{9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9}', '\x5f5f5f5f5f5f5f5f5f5f5f725f5f6d5f6d5f5f5f5f5f5f5fe25f725f5f5fe2005f5f5f5f5f6d6d5f6d');


INSERT INTO fetchmill.search_entry VALUES (1, 'f98029e4-3047-8c8a-c79a-a8578dbd2e9f', 1);
INSERT INTO fetchmill.search_entry VALUES (4, 'd3f63bc5-312c-b53c-f72b-9a454a63c09e', 4);
INSERT INTO fetchmill.search_entry VALUES (5, '2dd22661-d4db-7a94-afe1-59613550ecb0', 5);
INSERT INTO fetchmill.search_entry VALUES (6, '54c37974-fe27-4693-f117-8305db392c79', 6);
INSERT INTO fetchmill.search_entry VALUES (7, 'fceae021-335f-d736-9358-9c8d9776fb8e', 7);
INSERT INTO fetchmill.search_entry VALUES (8, 'cbffbb9f-d09d-4763-9d7a-768a129a8c3f', 8);
INSERT INTO fetchmill.search_entry VALUES (9, '368d2419-6566-0bf1-9575-a635850c45c9', 9);


INSERT INTO fetchmill.search_segment OVERRIDING SYSTEM VALUE VALUES (1, 122, 3, '{1,2,3}');
INSERT INTO fetchmill.search_segment OVERRIDING SYSTEM VALUE VALUES (2, 85, 3, '{4,5,6}');
INSERT INTO fetchmill.search_segment OVERRIDING SYSTEM VALUE VALUES (3, 41, 1, '{7}');
INSERT INTO fetchmill.search_segment OVERRIDING SYSTEM VALUE VALUES (4, 43, 1, '{8}');
INSERT INTO fetchmill.search_segment OVERRIDING SYSTEM VALUE VALUES (5, 41, 1, '{9}');


INSERT INTO fetchmill.site VALUES ('', '-infinity', '-infinity', '00:00:00', '-infinity', 0, 0, NULL, '-infinity', 0, 0, '00:00:00', 2147483647, 0, false);
INSERT INTO fetchmill.site VALUES ('sec.gov', '-infinity', '-infinity', '00:00:00', '-infinity', 0, 0, NULL, '-infinity', 0, 0, '00:00:12', NULL, NULL, false);
INSERT INTO fetchmill.site VALUES ('127.0.224.98', '2026-12-26 07:53:45.001238+00', '-infinity', '00:00:00', '-infinity', 0, 0, NULL, '2026-12-26', 16, 0, NULL, NULL, NULL, false);
INSERT INTO fetchmill.site VALUES ('example.org', '-infinity', '-infinity', '00:00:00', '-infinity', 0, 0, NULL, '-infinity', 0, 0, '00:00:08.571428', NULL, NULL, false);
INSERT INTO fetchmill.site VALUES ('127.0.224.102', '2026-12-26 07:53:50.794142+00', '-infinity', '00:00:00', '-infinity', 0, 0, NULL, '2026-12-26', 1, 0, NULL, NULL, NULL, false);


INSERT INTO fetchmill.tally VALUES (1, '2026-12-26 07:53:35.988414+00', 'page', 'queued', '', '', '', 1);
INSERT INTO fetchmill.tally VALUES (1, '2026-12-26 07:53:36.248972+00', 'page', 'queued', '', '', '', 7);
INSERT INTO fetchmill.tally VALUES (1, '2026-12-26 07:53:36.302371+00', 'page', 'done', '', 'http', 'new', 1);
INSERT INTO fetchmill.tally VALUES (1, '2026-12-26 07:53:36.302371+00', 'page', 'queued', '', '', '', -1);
INSERT INTO fetchmill.tally VALUES (1, '2026-12-26 07:53:36.326456+00', 'page', 'done', '', 'http', 'new', 1);
INSERT INTO fetchmill.tally VALUES (1, '2026-12-26 07:53:36.326456+00', 'page', 'queued', '', '', '', -1);
INSERT INTO fetchmill.tally VALUES (1, '2026-12-26 07:53:36.339085+00', 'page', 'done', '', 'http', 'new', 1);
INSERT INTO fetchmill.tally VALUES (1, '2026-12-26 07:53:36.339085+00', 'page', 'queued', '', '', '', -1);
INSERT INTO fetchmill.tally VALUES (1, '2026-12-26 07:53:36.42198+00', 'page', 'done', '', 'http', 'new', 1);
INSERT INTO fetchmill.tally VALUES (1, '2026-12-26 07:53:36.42198+00', 'page', 'queued', '', '', '', -1);
INSERT INTO fetchmill.tally VALUES (1, '2026-12-26 07:53:36.428138+00', 'page', 'done', '', 'markdown', 'new', 1);
INSERT INTO fetchmill.tally VALUES (1, '2026-12-26 07:53:36.428138+00', 'page', 'queued', '', '', '', -1);
INSERT INTO fetchmill.tally VALUES (1, '2026-12-26 07:53:36.44508+00', 'page', 'done', '', 'http', 'new', 1);
INSERT INTO fetchmill.tally VALUES (1, '2026-12-26 07:53:36.44508+00', 'page', 'queued', '', '', '', -1);
INSERT INTO fetchmill.tally VALUES (1, '2026-12-26 07:53:36.464527+00', 'page', 'failed', 'upstream_status', '', '', 1);
INSERT INTO fetchmill.tally VALUES (1, '2026-12-26 07:53:36.464527+00', 'page', 'queued', '', '', '', -1);
INSERT INTO fetchmill.tally VALUES (1, '2026-12-26 07:53:41.413377+00', 'page', 'queued', '', '', '', -1);
INSERT INTO fetchmill.tally VALUES (1, '2026-12-26 07:53:41.413377+00', 'page', 'done', '', 'browser', 'new', 1);
INSERT INTO fetchmill.tally VALUES (1, '2026-12-26 07:53:44.857904+00', 'page', 'done', '', 'markdown', 'new', -1);
INSERT INTO fetchmill.tally VALUES (1, '2026-12-26 07:53:44.857904+00', 'page', 'failed', 'upstream_status', '', '', -1);
INSERT INTO fetchmill.tally VALUES (1, '2026-12-26 07:53:44.857904+00', 'page', 'done', '', 'http', 'new', -5);
INSERT INTO fetchmill.tally VALUES (1, '2026-12-26 07:53:44.857904+00', 'page', 'queued', '', '', '', 8);
INSERT INTO fetchmill.tally VALUES (1, '2026-12-26 07:53:44.857904+00', 'page', 'done', '', 'browser', 'new', -1);
INSERT INTO fetchmill.tally VALUES (1, '2026-12-26 07:53:44.904437+00', 'page', 'done', '', 'http', 'same', 1);
INSERT INTO fetchmill.tally VALUES (1, '2026-12-26 07:53:44.904437+00', 'page', 'queued', '', '', '', -1);
INSERT INTO fetchmill.tally VALUES (1, '2026-12-26 07:53:44.918295+00', 'page', 'queued', '', '', '', -1);
INSERT INTO fetchmill.tally VALUES (1, '2026-12-26 07:53:44.918295+00', 'page', 'done', '', 'http', 'changed', 1);
INSERT INTO fetchmill.tally VALUES (1, '2026-12-26 07:53:44.965741+00', 'page', 'queued', '', '', '', -1);
INSERT INTO fetchmill.tally VALUES (1, '2026-12-26 07:53:44.965741+00', 'page', 'failed', 'upstream_status', '', 'gone', 1);
INSERT INTO fetchmill.tally VALUES (1, '2026-12-26 07:53:44.972766+00', 'page', 'done', '', 'http', 'same', 1);
INSERT INTO fetchmill.tally VALUES (1, '2026-12-26 07:53:44.972766+00', 'page', 'queued', '', '', '', -1);
INSERT INTO fetchmill.tally VALUES (1, '2026-12-26 07:53:44.990204+00', 'page', 'done', '', 'http', 'same', 1);
INSERT INTO fetchmill.tally VALUES (1, '2026-12-26 07:53:44.990204+00', 'page', 'queued', '', '', '', -1);
INSERT INTO fetchmill.tally VALUES (1, '2026-12-26 07:53:44.999314+00', 'page', 'done', '', 'markdown', 'same', 1);
INSERT INTO fetchmill.tally VALUES (1, '2026-12-26 07:53:44.999314+00', 'page', 'queued', '', '', '', -1);
INSERT INTO fetchmill.tally VALUES (1, '2026-12-26 07:53:45.015338+00', 'page', 'failed', 'upstream_status', '', '', 1);
INSERT INTO fetchmill.tally VALUES (1, '2026-12-26 07:53:45.015338+00', 'page', 'queued', '', '', '', -1);
INSERT INTO fetchmill.tally VALUES (1, '2026-12-26 07:53:46.141998+00', 'page', 'queued', '', '', '', -1);
INSERT INTO fetchmill.tally VALUES (1, '2026-12-26 07:53:46.141998+00', 'page', 'done', '', 'browser', 'same', 1);
INSERT INTO fetchmill.tally VALUES (3, '2026-12-26 07:53:50.786749+00', 'page', 'queued', '', '', '', 3);
INSERT INTO fetchmill.tally VALUES (3, '2026-12-26 07:53:50.829579+00', 'page', 'queued', '', '', '', -1);
INSERT INTO fetchmill.tally VALUES (3, '2026-12-26 07:53:50.829579+00', 'page', 'done', '', 'http', 'new', 1);


INSERT INTO fetchmill.upload VALUES ('6018a153-a8a8-4f0f-8ce3-19f73c5273cf', 1, 0, 0, 0);
INSERT INTO fetchmill.upload VALUES ('2cd8edfb-b6ed-4929-b9e4-17021172b375', 3, 1, 1, 3);


INSERT INTO fetchmill.upload_chunk VALUES ('2cd8edfb-b6ed-4929-b9e4-17021172b375', 0);


INSERT INTO fetchmill.version VALUES (1, 'f98029e4-3047-8c8a-c79a-a8578dbd2e9f', 1, NULL, 1, false, 'http://127.0.224.98:34951/', '127.0.224.98', 'text/html', 'auto', '', '\xf0a0cd0c3c656c2ec60641f8f13b37e7e4ff29a88f6da40a89d242a20f9a38a2', NULL, 'Home', NULL, 'en', '# Home

This page is about Home. A mill on the river grinds the grain of three villages, and its wheel turns by day and by night.

The miller keeps a ledger of every sack that comes in, so that nothing is lost and nobody has to wait for long.', 'http://127.0.224.98:34951/changes	/changes
http://127.0.224.98:34951/goes	/goes
http://127.0.224.98:34951/stays	/stays
http://127.0.224.98:34951/moved	/moved
http://127.0.224.98:34951/packed	/packed
http://127.0.224.98:34951/app	/app
http://127.0.224.98:34951/missing	/missing');
INSERT INTO fetchmill.version VALUES (2, '2540ea0b-34f6-c9cf-fc64-148afe228302', 2, NULL, 1, false, 'http://127.0.224.98:34951/goes', '127.0.224.98', 'text/html', 'auto', '', '\xdfe5cce3e4c47163c3b1577f8d6112ae31e3ecefb35a6072bda84f4532d85606', NULL, 'Soon gone', NULL, 'en', '# Soon gone

This page is about Soon gone. A mill on the river grinds the grain of three villages, and its wheel turns by day and by night.

The miller keeps a ledger of every sack that comes in, so that nothing is lost and nobody has to wait for long.', '');
INSERT INTO fetchmill.version VALUES (3, 'cbffbb9f-d09d-4763-9d7a-768a129a8c3f', 3, NULL, 1, false, 'http://127.0.224.98:34951/changes', '127.0.224.98', 'text/html', 'auto', '', '\xdc01527704851764ddcc46beeb50095cc61a6b33d316b8fa8848085c2e1153b0', NULL, 'First draft', NULL, 'en', '# First draft

This page is about First draft. A mill on the river grinds the grain of three villages, and its wheel turns by day and by night.

The miller keeps a ledger of every sack that comes in, so that nothing is lost and nobody has to wait for long.', '');
INSERT INTO fetchmill.version VALUES (4, 'd3f63bc5-312c-b53c-f72b-9a454a63c09e', 4, NULL, 1, false, 'http://127.0.224.98:34951/stays', '127.0.224.98', 'text/html', 'auto', '', '\x1b3db36c634b4ddacfadfa25a72376d2fcdc8a772faff8704f6432e0cf60c019', NULL, 'The same', NULL, 'en', '# The same

This page is about The same. A mill on the river grinds the grain of three villages, and its wheel turns by day and by night.

The miller keeps a ledger of every sack that comes in, so that nothing is lost and nobody has to wait for long.', '');
INSERT INTO fetchmill.version VALUES (5, '2dd22661-d4db-7a94-afe1-59613550ecb0', 5, NULL, 1, false, 'http://127.0.224.98:34951/moved', '127.0.224.98', 'text/markdown', 'auto', '', '\xb746ed35a4a1de7ef9213b48cc4338eaa586e8386a72db057a764216b33d557e', '\xb746ed35a4a1de7ef9213b48cc4338eaa586e8386a72db057a764216b33d557e', 'Guide', NULL, NULL, '# Guide

Open the sluice.
', '');
INSERT INTO fetchmill.version VALUES (6, '54c37974-fe27-4693-f117-8305db392c79', 6, NULL, 1, false, 'http://127.0.224.98:34951/packed', '127.0.224.98', 'text/html', 'auto', '', '\x0b0ca73b38a687ef58bc6e96bdaf338399bab0be8963ca234a5708c500ffe3a0', NULL, 'Packed', NULL, 'en', '# Packed

This page is about Packed. A mill on the river grinds the grain of three villages, and its wheel turns by day and by night.

The miller keeps a ledger of every sack that comes in, so that nothing is lost and nobody has to wait for long.', '');
INSERT INTO fetchmill.version VALUES (7, 'fceae021-335f-d736-9358-9c8d9776fb8e', 8, NULL, 1, false, 'http://127.0.224.98:34951/app', '127.0.224.98', 'text/html', 'auto', '', '\x4d13a684c2c9169a73a3ad6ad8365a3e35aeed7d56c61af41b69c13c9dc44f60', NULL, 'App', NULL, NULL, '# Rendered

This page is about Rendered. A mill on the river grinds the grain of three villages, and its wheel turns by day and by night.

The miller keeps a ledger of every sack that comes in, so that nothing is lost and nobody has to wait for long.', '');
INSERT INTO fetchmill.version VALUES (8, 'cbffbb9f-d09d-4763-9d7a-768a129a8c3f', 10, NULL, 1, false, 'http://127.0.224.98:34951/changes', '127.0.224.98', 'text/html', 'auto', '', '\xf3841140fcf099656dad141659993ca465081ad76d635268d6bdc65170f1208d', NULL, 'Revised 磨坊', NULL, 'en', '# Revised 磨坊

This page is about Revised 磨坊. A mill on the river grinds the grain of three villages, and its wheel turns by day and by night.

The miller keeps a ledger of every sack that comes in, so that nothing is lost and nobody has to wait for long.', '');
INSERT INTO fetchmill.version VALUES (9, '368d2419-6566-0bf1-9575-a635850c45c9', 17, NULL, 1, false, 'http://127.0.224.102:34817/0', '127.0.224.102', 'text/html', 'auto', '', '\x62e081ed02acbe26c35192eca447f57fe950b4094ffd5c50bd3bc8e352c0a611', NULL, 'Article 0', NULL, 'en', '# Article 0

This page is about Article 0. A mill on the river grinds the grain of three villages, and its wheel turns by day and by night.

The miller keeps a ledger of every sack that comes in, so that nothing is lost and nobody has to wait for long.', '');


INSERT INTO fetchmill.visit VALUES (1, 'f98029e4-3047-8c8a-c79a-a8578dbd2e9f', '2026-12-26 07:53:36.158762+00', 1, 453885970481960245, 653, 200, true, false, false, false, 'site', 'http://127.0.224.98:34951/', 'http://127.0.224.98:34951/', 'http', NULL, 'new', 'fetchmill/0.1.0-dev', '\xc620343dad3b613bcbc3ffec6defdca526bb32e6f5e950e2715e8c1236a1e845', NULL, NULL, '\xf0a0cd0c3c656c2ec60641f8f13b37e7e4ff29a88f6da40a89d242a20f9a38a2', '{"date": "Sat, 26 Dec 2026 07:53:36 GMT", "content-type": "text/html; charset=utf-8", "content-length": "653"}', '[]', '{}');
INSERT INTO fetchmill.visit VALUES (2, '2540ea0b-34f6-c9cf-fc64-148afe228302', '2026-12-26 07:53:36.32188+00', 2, 453885970481960245, 412, 200, true, false, false, false, 'site', 'http://127.0.224.98:34951/goes', 'http://127.0.224.98:34951/goes', 'http', NULL, 'new', 'fetchmill/0.1.0-dev', '\x6ffaa203bb653763338e6d812ab87a0b6a10973089b0dc4dc4d9449185d575f3', NULL, NULL, '\xdfe5cce3e4c47163c3b1577f8d6112ae31e3ecefb35a6072bda84f4532d85606', '{"date": "Sat, 26 Dec 2026 07:53:36 GMT", "content-type": "text/html; charset=utf-8", "content-length": "412"}', '[]', '{}');
INSERT INTO fetchmill.visit VALUES (3, 'cbffbb9f-d09d-4763-9d7a-768a129a8c3f', '2026-12-26 07:53:36.322208+00', 3, 453885970481960245, 418, 200, true, false, false, false, 'site', 'http://127.0.224.98:34951/changes', 'http://127.0.224.98:34951/changes', 'http', NULL, 'new', 'fetchmill/0.1.0-dev', '\xebccd7a09c77d643009126d3db0ea7e7a3aaa5224f893d493709b12c1130056c', NULL, NULL, '\xdc01527704851764ddcc46beeb50095cc61a6b33d316b8fa8848085c2e1153b0', '{"date": "Sat, 26 Dec 2026 07:53:36 GMT", "content-type": "text/html; charset=utf-8", "content-length": "418"}', '[]', '{}');
INSERT INTO fetchmill.visit VALUES (4, 'd3f63bc5-312c-b53c-f72b-9a454a63c09e', '2026-12-26 07:53:36.412578+00', 4, 453885970481960245, 409, 200, true, false, false, false, 'site', 'http://127.0.224.98:34951/stays', 'http://127.0.224.98:34951/stays', 'http', NULL, 'new', 'fetchmill/0.1.0-dev', '\xf890ed0b21c571e0682337da02fff6594ca3aab13a8335b1edcb93e0474d464f', NULL, NULL, '\x1b3db36c634b4ddacfadfa25a72376d2fcdc8a772faff8704f6432e0cf60c019', '{"date": "Sat, 26 Dec 2026 07:53:36 GMT", "etag": "\"1\"", "content-type": "text/html; charset=utf-8", "content-length": "409"}', '[]', '{}');
INSERT INTO fetchmill.visit VALUES (5, '2dd22661-d4db-7a94-afe1-59613550ecb0', '2026-12-26 07:53:36.413404+00', 5, 453885970481960245, 26, 200, true, false, false, false, 'site', 'http://127.0.224.98:34951/moved', 'http://127.0.224.98:34951/guide.md', 'markdown', NULL, 'new', 'fetchmill/0.1.0-dev', '\xb746ed35a4a1de7ef9213b48cc4338eaa586e8386a72db057a764216b33d557e', NULL, NULL, '\xb746ed35a4a1de7ef9213b48cc4338eaa586e8386a72db057a764216b33d557e', '{"date": "Sat, 26 Dec 2026 07:53:36 GMT", "content-type": "text/markdown", "content-length": "26"}', '[{"url": "http://127.0.224.98:34951/moved", "status": 301, "location": "/guide.md"}]', '{}');
INSERT INTO fetchmill.visit VALUES (6, '54c37974-fe27-4693-f117-8305db392c79', '2026-12-26 07:53:36.443043+00', 6, 453885970481960245, 403, 200, true, false, false, false, 'site', 'http://127.0.224.98:34951/packed', 'http://127.0.224.98:34951/packed', 'http', NULL, 'new', 'fetchmill/0.1.0-dev', '\x5e647ece67f986f2d0f2c8d49a07728fa186e4a3c289004167ff6ce2ed131f67', NULL, NULL, '\x0b0ca73b38a687ef58bc6e96bdaf338399bab0be8963ca234a5708c500ffe3a0', '{"date": "Sat, 26 Dec 2026 07:53:36 GMT", "content-type": "text/html; charset=utf-8", "content-length": "268", "content-encoding": "gzip"}', '[]', '{}');
INSERT INTO fetchmill.visit VALUES (7, '5985d729-46af-e6c3-3900-0da3e4ef157b', '2026-12-26 07:53:36.457271+00', NULL, NULL, 19, 404, true, false, false, false, 'site', 'http://127.0.224.98:34951/missing', 'http://127.0.224.98:34951/missing', NULL, 'upstream_status', NULL, 'fetchmill/0.1.0-dev', '\xb16e15764b8bc06c5c3f9f19bc8b99fa48e7894aa5a6ccdad65da49bbf564793', NULL, NULL, NULL, '{"date": "Sat, 26 Dec 2026 07:53:36 GMT", "content-type": "text/plain; charset=utf-8", "content-length": "19", "x-content-type-options": "nosniff"}', '[]', NULL);
INSERT INTO fetchmill.visit VALUES (8, 'fceae021-335f-d736-9358-9c8d9776fb8e', '2026-12-26 07:53:36.442309+00', 7, 453885970481960245, 70, 200, true, false, false, false, 'site', 'http://127.0.224.98:34951/app', 'http://127.0.224.98:34951/app', 'browser', NULL, 'new', 'fetchmill/0.1.0-dev', '\x0a69287ffff43d87f67150ea8cc3473490d5908075625a6f82a865be454458f6', '\xf0acb3a3e564aabe9aa0dca12a3b7bf6e37993045ee688007e11f6ff87affac5', 'http://127.0.224.98:34951/app', '\x4d13a684c2c9169a73a3ad6ad8365a3e35aeed7d56c61af41b69c13c9dc44f60', '{"date": "Sat, 26 Dec 2026 07:53:36 GMT", "content-type": "text/html; charset=utf-8", "content-length": "70"}', '[]', '{}');
INSERT INTO fetchmill.visit VALUES (9, 'f98029e4-3047-8c8a-c79a-a8578dbd2e9f', '2026-12-26 07:53:44.896348+00', 1, 453885970481960245, 653, 200, true, false, false, false, 'site', 'http://127.0.224.98:34951/', 'http://127.0.224.98:34951/', 'http', NULL, 'same', 'fetchmill/0.1.0-dev', '\xc620343dad3b613bcbc3ffec6defdca526bb32e6f5e950e2715e8c1236a1e845', NULL, NULL, '\xf0a0cd0c3c656c2ec60641f8f13b37e7e4ff29a88f6da40a89d242a20f9a38a2', '{"date": "Sat, 26 Dec 2026 07:53:44 GMT", "content-type": "text/html; charset=utf-8", "content-length": "653"}', '[]', '{}');
INSERT INTO fetchmill.visit VALUES (10, 'cbffbb9f-d09d-4763-9d7a-768a129a8c3f', '2026-12-26 07:53:44.895935+00', 8, 453885970481960245, 427, 200, true, false, false, false, 'site', 'http://127.0.224.98:34951/changes', 'http://127.0.224.98:34951/changes', 'http', NULL, 'changed', 'fetchmill/0.1.0-dev', '\xeac9466f358e65099e665163acf21cb1f69c584d9b5efa0b2cdc84ebb1bd10cb', NULL, NULL, '\xf3841140fcf099656dad141659993ca465081ad76d635268d6bdc65170f1208d', '{"date": "Sat, 26 Dec 2026 07:53:44 GMT", "content-type": "text/html; charset=utf-8", "content-length": "427"}', '[]', '{}');
INSERT INTO fetchmill.visit VALUES (11, '2540ea0b-34f6-c9cf-fc64-148afe228302', '2026-12-26 07:53:44.932298+00', NULL, NULL, 4, 410, true, false, false, false, 'site', 'http://127.0.224.98:34951/goes', 'http://127.0.224.98:34951/goes', NULL, 'upstream_status', 'gone', 'fetchmill/0.1.0-dev', '\x55f6a88dc02579e8f6f191ee9ec91f66067b5d362434877cfbc325e4bf23aef1', NULL, NULL, NULL, '{"date": "Sat, 26 Dec 2026 07:53:44 GMT", "content-type": "text/plain", "content-length": "4"}', '[]', NULL);
INSERT INTO fetchmill.visit VALUES (12, 'd3f63bc5-312c-b53c-f72b-9a454a63c09e', '2026-12-26 07:53:44.932842+00', 4, NULL, NULL, 304, false, false, false, false, 'site', 'http://127.0.224.98:34951/stays', 'http://127.0.224.98:34951/stays', 'http', NULL, 'same', 'fetchmill/0.1.0-dev', NULL, NULL, NULL, '\x1b3db36c634b4ddacfadfa25a72376d2fcdc8a772faff8704f6432e0cf60c019', '{"date": "Sat, 26 Dec 2026 07:53:44 GMT"}', '[]', NULL);
INSERT INTO fetchmill.visit VALUES (13, '54c37974-fe27-4693-f117-8305db392c79', '2026-12-26 07:53:44.985501+00', 6, 453885970481960245, 403, 200, true, false, false, false, 'site', 'http://127.0.224.98:34951/packed', 'http://127.0.224.98:34951/packed', 'http', NULL, 'same', 'fetchmill/0.1.0-dev', '\x5e647ece67f986f2d0f2c8d49a07728fa186e4a3c289004167ff6ce2ed131f67', NULL, NULL, '\x0b0ca73b38a687ef58bc6e96bdaf338399bab0be8963ca234a5708c500ffe3a0', '{"date": "Sat, 26 Dec 2026 07:53:44 GMT", "content-type": "text/html; charset=utf-8", "content-length": "268", "content-encoding": "gzip"}', '[]', '{}');
INSERT INTO fetchmill.visit VALUES (14, '2dd22661-d4db-7a94-afe1-59613550ecb0', '2026-12-26 07:53:44.987769+00', 5, 453885970481960245, 26, 200, true, false, false, false, 'site', 'http://127.0.224.98:34951/moved', 'http://127.0.224.98:34951/guide.md', 'markdown', NULL, 'same', 'fetchmill/0.1.0-dev', '\xb746ed35a4a1de7ef9213b48cc4338eaa586e8386a72db057a764216b33d557e', NULL, NULL, '\xb746ed35a4a1de7ef9213b48cc4338eaa586e8386a72db057a764216b33d557e', '{"date": "Sat, 26 Dec 2026 07:53:44 GMT", "content-type": "text/markdown", "content-length": "26"}', '[{"url": "http://127.0.224.98:34951/moved", "status": 301, "location": "/guide.md"}]', '{}');
INSERT INTO fetchmill.visit VALUES (15, '5985d729-46af-e6c3-3900-0da3e4ef157b', '2026-12-26 07:53:45.007102+00', NULL, NULL, 19, 404, true, false, false, false, 'site', 'http://127.0.224.98:34951/missing', 'http://127.0.224.98:34951/missing', NULL, 'upstream_status', NULL, 'fetchmill/0.1.0-dev', '\xb16e15764b8bc06c5c3f9f19bc8b99fa48e7894aa5a6ccdad65da49bbf564793', NULL, NULL, NULL, '{"date": "Sat, 26 Dec 2026 07:53:45 GMT", "content-type": "text/plain; charset=utf-8", "content-length": "19", "x-content-type-options": "nosniff"}', '[]', NULL);
INSERT INTO fetchmill.visit VALUES (16, 'fceae021-335f-d736-9358-9c8d9776fb8e', '2026-12-26 07:53:45.002519+00', 7, 453885970481960245, 70, 200, true, false, false, false, 'site', 'http://127.0.224.98:34951/app', 'http://127.0.224.98:34951/app', 'browser', NULL, 'same', 'fetchmill/0.1.0-dev', '\x0a69287ffff43d87f67150ea8cc3473490d5908075625a6f82a865be454458f6', '\xf0acb3a3e564aabe9aa0dca12a3b7bf6e37993045ee688007e11f6ff87affac5', 'http://127.0.224.98:34951/app', '\x4d13a684c2c9169a73a3ad6ad8365a3e35aeed7d56c61af41b69c13c9dc44f60', '{"date": "Sat, 26 Dec 2026 07:53:44 GMT", "content-type": "text/html; charset=utf-8", "content-length": "70"}', '[]', '{}');
INSERT INTO fetchmill.visit VALUES (17, '368d2419-6566-0bf1-9575-a635850c45c9', '2026-12-26 07:53:50.822367+00', 9, 453885970481960245, 412, 200, true, false, false, false, 'paused', 'http://127.0.224.102:34817/0', 'http://127.0.224.102:34817/0', 'http', NULL, 'new', 'fetchmill/0.1.0-dev', '\xec73bedd9727c4979a7032725f89bff5422ad3fc30c55389659501dbd79be297', NULL, NULL, '\x62e081ed02acbe26c35192eca447f57fe950b4094ffd5c50bd3bc8e352c0a611', '{"date": "Sat, 26 Dec 2026 07:53:50 GMT", "content-type": "text/html; charset=utf-8", "content-length": "412"}', '[]', '{}');


SELECT pg_catalog.setval('fetchmill.batch_id_seq', 3, true);


SELECT pg_catalog.setval('fetchmill.job_id_seq', 11, true);


SELECT pg_catalog.setval('fetchmill.outbox_id_seq', 17, true);


SELECT pg_catalog.setval('fetchmill.schema_version_id_seq', 6, true);


SELECT pg_catalog.setval('fetchmill.search_entry_id_seq', 9, true);


SELECT pg_catalog.setval('fetchmill.search_segment_id_seq', 5, true);


SELECT pg_catalog.setval('fetchmill.version_id_seq', 9, true);


SELECT pg_catalog.setval('fetchmill.visit_id_seq', 17, true);


ALTER TABLE ONLY fetchmill.batch
    ADD CONSTRAINT batch_name_key UNIQUE (name);


ALTER TABLE ONLY fetchmill.batch
    ADD CONSTRAINT batch_pkey PRIMARY KEY (id);


ALTER TABLE ONLY fetchmill.body
    ADD CONSTRAINT body_pkey PRIMARY KEY (sha256);


ALTER TABLE ONLY fetchmill.call
    ADD CONSTRAINT call_pkey PRIMARY KEY (id);


ALTER TABLE ONLY fetchmill.job
    ADD CONSTRAINT job_batch_id_key_key UNIQUE (batch_id, key);


ALTER TABLE ONLY fetchmill.job
    ADD CONSTRAINT job_pkey PRIMARY KEY (id);


ALTER TABLE ONLY fetchmill.lane
    ADD CONSTRAINT lane_pkey PRIMARY KEY (site, batch_id, class);


ALTER TABLE ONLY fetchmill.origin
    ADD CONSTRAINT origin_pkey PRIMARY KEY (name);


ALTER TABLE ONLY fetchmill.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);


ALTER TABLE ONLY fetchmill.page
    ADD CONSTRAINT page_pkey PRIMARY KEY (url_key);


ALTER TABLE ONLY fetchmill.schema_version
    ADD CONSTRAINT schema_version_pkey PRIMARY KEY (id);


ALTER TABLE ONLY fetchmill.search_block
    ADD CONSTRAINT search_block_pkey PRIMARY KEY (segment, last_key);


ALTER TABLE ONLY fetchmill.search_entry
    ADD CONSTRAINT search_entry_pkey PRIMARY KEY (id);


ALTER TABLE ONLY fetchmill.search_entry
    ADD CONSTRAINT search_entry_url_key_key UNIQUE (url_key);


ALTER TABLE ONLY fetchmill.search_segment
    ADD CONSTRAINT search_segment_pkey PRIMARY KEY (id);


ALTER TABLE ONLY fetchmill.site
    ADD CONSTRAINT site_pkey PRIMARY KEY (name);


ALTER TABLE ONLY fetchmill.tally
    ADD CONSTRAINT tally_pkey PRIMARY KEY (batch_id, at, kind, state, error, tier, change);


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


CREATE INDEX call_age ON fetchmill.call USING btree (created_at);


CREATE INDEX call_following ON fetchmill.call USING btree (follows) WHERE (follows IS NOT NULL);


CREATE INDEX call_leading ON fetchmill.call USING btree (url_key) WHERE (url_key IS NOT NULL);


CREATE INDEX job_queued ON fetchmill.job USING btree (lane_site, batch_id, class, run_at, id) WHERE (state = 'queued'::text);


CREATE INDEX job_running ON fetchmill.job USING btree (lease_until) WHERE (state = 'running'::text);


CREATE INDEX lane_ready ON fetchmill.lane USING btree (class, ready_at) WHERE (ready_at IS NOT NULL);


CREATE INDEX origin_delayed ON fetchmill.origin USING btree (site) WHERE (crawl_delay > '00:00:00'::interval);


CREATE INDEX upload_batch ON fetchmill.upload USING btree (batch_id);


CREATE INDEX version_by_url ON fetchmill.version USING hash (url);


CREATE INDEX version_url ON fetchmill.version USING btree (url_key);


CREATE INDEX visit_url ON fetchmill.visit USING btree (url_key, fetched_at);


CREATE TRIGGER follow_inserts AFTER INSERT ON fetchmill.job REFERENCING NEW TABLE AS new_jobs FOR EACH STATEMENT EXECUTE FUNCTION fetchmill.follow_jobs();


CREATE TRIGGER follow_updates AFTER UPDATE ON fetchmill.job REFERENCING OLD TABLE AS old_jobs NEW TABLE AS new_jobs FOR EACH STATEMENT EXECUTE FUNCTION fetchmill.follow_jobs();


CREATE TRIGGER index_changed AFTER UPDATE ON fetchmill.page FOR EACH ROW WHEN (((old.version_id <> new.version_id) OR (old.gone <> new.gone))) EXECUTE FUNCTION fetchmill.index_later();


CREATE TRIGGER index_new AFTER INSERT OR DELETE ON fetchmill.page FOR EACH ROW EXECUTE FUNCTION fetchmill.index_later();


CREATE TRIGGER index_rewritten AFTER UPDATE ON fetchmill.version FOR EACH ROW WHEN (((old.markdown_sha256 IS DISTINCT FROM new.markdown_sha256) OR (old.title IS DISTINCT FROM new.title))) EXECUTE FUNCTION fetchmill.index_later();


ALTER TABLE ONLY fetchmill.upload
    ADD CONSTRAINT upload_batch_id_fkey FOREIGN KEY (batch_id) REFERENCES fetchmill.batch(id) ON DELETE CASCADE;


ALTER TABLE ONLY fetchmill.upload_chunk
    ADD CONSTRAINT upload_chunk_upload_id_fkey FOREIGN KEY (upload_id) REFERENCES fetchmill.upload(id) ON DELETE CASCADE;


-- PostgreSQL database dump complete

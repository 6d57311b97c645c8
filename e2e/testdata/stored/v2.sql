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


CREATE TYPE fetchmill.term_role AS ENUM (
    'word',
    'quoted',
    'name',
    'joined',
    'unwanted',
    'phrase',
    'unwanted phrase'
);


CREATE TYPE fetchmill.term AS (
	role fetchmill.term_role,
	words text[]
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


CREATE FUNCTION fetchmill.best_matches(query fetchmill.term[], match text, only_site text, only_batch text, public_only boolean, wanted integer, skip integer) RETURNS TABLE(version_id bigint, rank real, url text, title text)
    LANGUAGE plpgsql STABLE SECURITY DEFINER ROWS 10
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET jit TO 'off'
    SET work_mem TO '64MB'
    SET max_parallel_workers_per_gather TO '0'
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'on'
    SET enable_sort TO 'off'
    AS $$
#variable_conflict use_column
DECLARE
    of_batch  integer := (SELECT id FROM fetchmill.batch WHERE name = only_batch);
    languages text[]  := ARRAY(
        SELECT DISTINCT language FROM fetchmill.stemmer s
        WHERE (SELECT language FROM fetchmill.search_entry WHERE language >= s.language ORDER BY language LIMIT 1) = s.language);
    needed    fetchmill.term_role[] := CASE match WHEN 'all' THEN '{word, quoted}' WHEN 'any' THEN '{quoted}' END;
    sampled   float8 := least(1, 2e6 / greatest(1, pg_relation_size('fetchmill.search_entry')));
    corpus    float8;
    usual_length float8;
BEGIN
    IF needed IS NULL THEN
        RAISE 'match is ''all'' or ''any'', not %', quote_nullable(match) USING ERRCODE = 'invalid_parameter_value';
    ELSIF EXISTS (SELECT FROM fetchmill.search_rebuild) OR fetchmill.unindexed_pages(1000) = 1000 THEN
        RAISE WARNING 'pages are still being indexed, so matches may be missing' USING HINT = 'A running fetchmill worker indexes them.';
    END IF;
    IF only_batch IS NOT NULL AND of_batch IS NULL THEN
        RETURN;
    END IF;
    SELECT count(*) / sampled, greatest(1, avg(length)) INTO corpus, usual_length
    FROM fetchmill.search_entry TABLESAMPLE SYSTEM (100 * sampled) REPEATABLE (0);

    RETURN QUERY
    WITH term AS MATERIALIZED (
        SELECT role = ANY (needed) AS is_needed, role = 'unwanted' AS is_unwanted, CASE role WHEN 'name' THEN 2 ELSE 0 END::float8 AS bonus,
               ln((greatest(corpus, pages) + 1) / (pages + 0.5::float8)) AS rarity, versions, weights
        FROM unnest(query),
             LATERAL (SELECT count(*) AS pages, array_agg(version_id) FILTER (WHERE on_site) AS versions, array_agg(weight) FILTER (WHERE on_site) AS weights
                      FROM fetchmill.postings(words, languages, usual_length, only_site)) p
        WHERE role < 'phrase'
    ), scored AS (
        SELECT version_id, sum(rarity * (weight + bonus)) AS score
        FROM (SELECT rarity, bonus, CASE WHEN is_unwanted THEN -1000 ELSE is_needed::integer END AS vote,
                     unnest(versions) AS version_id, unnest(weights) AS weight FROM term) posting
        GROUP BY version_id HAVING sum(vote) = (SELECT count(*) FROM term WHERE is_needed)
        ORDER BY score DESC, version_id
    ), phrase AS MATERIALIZED (
        SELECT language, role = 'phrase' AS is_wanted, stems, ' ' || array_to_string(stems, ' ') || ' ' AS pattern
        FROM unnest(query), unnest(languages) AS language, fetchmill.stems(words, language) AS stems WHERE role >= 'phrase'
    ), pair AS MATERIALIZED (
        SELECT language, 31 * fetchmill.stem_hash(stems[i - 1]) + fetchmill.stem_hash(stems[i]) AS hash
        FROM phrase, generate_series(2, cardinality(stems)) AS i WHERE is_wanted
    ), best AS (
        SELECT s.version_id, s.score
        FROM (SELECT * FROM scored OFFSET 0) s, LATERAL (SELECT * FROM fetchmill.search_entry WHERE version_id = s.version_id AND part = 0 OFFSET 0) e
        WHERE CASE
            WHEN of_batch IS NOT NULL AND (SELECT true FROM fetchmill.job j WHERE j.batch_id = of_batch AND j.key = e.url_key) IS NULL THEN false
            WHEN EXISTS (SELECT FROM pair WHERE language = e.language
                         AND get_bit(substr(e.pairs, (hash / 8 % octet_length(e.pairs))::integer + 1, 1), hash % 8) = 0 OFFSET 0) THEN false
            WHEN EXISTS (SELECT FROM phrase WHERE language = e.language
                         AND (strpos(replace(e.stems, E'\n', ''), pattern) > 0) <> is_wanted OFFSET 0) THEN false
            WHEN public_only AND (SELECT private FROM fetchmill.version WHERE id = e.version_id) THEN false
            ELSE (SELECT p.version_id = e.version_id AND NOT p.gone AND p.no_index IS NOT TRUE FROM fetchmill.page p WHERE p.url_key = e.url_key) END
        LIMIT wanted OFFSET skip)
    SELECT b.version_id, (b.score / (SELECT sum(rarity * (1 + bonus)) FROM term WHERE NOT is_unwanted))::real, c.url, c.title
    FROM best b, LATERAL (SELECT url, title FROM fetchmill.version WHERE id = b.version_id OFFSET 0) c;
END $$;


CREATE FUNCTION fetchmill.best_passage(of_version bigint, query fetchmill.term[]) RETURNS jsonb
    LANGUAGE plpgsql STABLE SECURITY DEFINER COST 10000
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
    e record;
BEGIN
    SELECT language, stems, passages || '[]' AS passages INTO e FROM fetchmill.search_entry WHERE version_id = of_version AND part = 0;
    RETURN e.passages -> coalesce((
        WITH term AS MATERIALIZED (
            SELECT ' ' || stem || ' ' AS pattern, CASE WHEN role IN ('phrase', 'name') THEN 10 ELSE 1 END AS worth
            FROM unnest(query), array_to_string(fetchmill.stems(words, e.language), ' ') AS stem
            WHERE role NOT IN ('unwanted', 'unwanted phrase')
        ), hit AS (
            SELECT n::integer - 2 AS n, worth / sqrt(count(*) OVER (PARTITION BY pattern)::float8) AS gain, at,
                   (octet_length(line) - octet_length(replace(line, rtrim(pattern), ''))) / octet_length(rtrim(pattern)) AS count
            FROM string_to_table(e.stems, E'\n') WITH ORDINALITY AS l (line, n), term, strpos(line || ' ', pattern) AS at
            WHERE n > 1 AND at > 0)
        SELECT n FROM hit GROUP BY n
        ORDER BY sum(gain * (1 + ln(count) / 8 + CASE WHEN e.passages -> n ? 'opens' AND at < 40 THEN 0.5 - at / 200.0 ELSE 0 END)) DESC, n LIMIT 1), 0);
END $$;


CREATE FUNCTION fetchmill.edition(id bigint, rewrites integer) RETURNS bigint
    LANGUAGE sql IMMUTABLE
    RETURN (id + (((rewrites % 4096))::bigint << 40));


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


CREATE PROCEDURE fetchmill.grant_reading(IN reader regrole)
    LANGUAGE plpgsql
    AS $_$
BEGIN
    EXECUTE format('
        GRANT USAGE ON SCHEMA public, fetchmill TO %1$s;
        GRANT SELECT ON public.pages, public.versions, public.fetches, public.jobs, public.batches, public.links, fetchmill.blocks TO %1$s;
        GRANT SELECT ON fetchmill.schema_version, fetchmill.page, fetchmill.version, fetchmill.visit, fetchmill.body, fetchmill.job, fetchmill.tombstone,
            fetchmill.object_store, fetchmill.corpus TO %1$s;
        GRANT SELECT (id, name, source, state) ON fetchmill.batch TO %1$s', reader);
END $_$;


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


CREATE FUNCTION fetchmill.is_blocked(url text) RETURNS boolean
    LANGUAGE plpgsql STABLE
    AS $$
BEGIN
    RETURN (SELECT true FROM fetchmill.blocked_url WHERE url_key = fetchmill.url_key(is_blocked.url)) IS TRUE
        OR EXISTS (SELECT FROM fetchmill.blocked_host WHERE starts_with(fetchmill.host_key(url), host_key));
END $$;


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


CREATE FUNCTION fetchmill.unaccent(word text) RETURNS text
    LANGUAGE sql STABLE
    RETURN CASE WHEN (octet_length(word) = length(word)) THEN word ELSE (translate(NORMALIZE(regexp_replace((NORMALIZE(word, NFD) COLLATE "C"), '[\u0300-\u036f]'::text, ''::text, 'g'::text)), 'ς'::text, 'σ'::text) COLLATE "default") END;


CREATE FUNCTION fetchmill.stems(words text[], language text) RETURNS text[]
    LANGUAGE sql STABLE
    RETURN ARRAY(SELECT fetchmill.stem(fetchmill.unaccent(word.word), stems.language) AS stem FROM unnest(stems.words) word(word));


SET default_tablespace = '';

SET default_table_access_method = heap;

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
    pairs bytea,
    passages jsonb
)
WITH (toast_tuple_target='128');
ALTER TABLE ONLY fetchmill.search_entry ALTER COLUMN site SET STORAGE PLAIN;
ALTER TABLE ONLY fetchmill.search_entry ALTER COLUMN terms SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.search_entry ALTER COLUMN terms SET COMPRESSION lz4;
ALTER TABLE ONLY fetchmill.search_entry ALTER COLUMN stems SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.search_entry ALTER COLUMN stems SET COMPRESSION lz4;
ALTER TABLE ONLY fetchmill.search_entry ALTER COLUMN pairs SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.search_entry ALTER COLUMN pairs SET STORAGE EXTERNAL;
ALTER TABLE ONLY fetchmill.search_entry ALTER COLUMN passages SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.search_entry ALTER COLUMN passages SET COMPRESSION lz4;


CREATE FUNCTION fetchmill.postings(words text[], languages text[], usual_length double precision, only_site text) RETURNS TABLE(version_id bigint, weight double precision, on_site boolean)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT e.version_id,
     ((max(
         CASE
             WHEN (count.count > (0)::double precision) THEN (count.count / ((count.count + (0.3)::double precision) + (((0.9)::double precision * (e.length)::double precision) / postings.usual_length)))
             ELSE (0)::double precision
         END) + max(
         CASE
             WHEN (count.count = (0)::double precision) THEN ((0.5)::double precision + ((0.5)::double precision / sqrt((e.title_length)::double precision)))
             ELSE (0)::double precision
         END)) / (2)::double precision),
     bool_and(((postings.only_site IS NULL) OR (e.site = postings.only_site))) AS bool_and
    FROM ( SELECT stem.stem,
             array_agg(language.language) AS languages
            FROM unnest(postings.languages) language(language),
             LATERAL unnest(ARRAY[array_to_string(fetchmill.stems(postings.words, language.language), ' '::text),
                 CASE
                     WHEN (cardinality(postings.words) = 1) THEN fetchmill.stem((postings.words)[1], language.language)
                     ELSE NULL::text
                 END]) stem(stem)
           WHERE (stem.stem IS NOT NULL)
           GROUP BY stem.stem) s,
     unnest('{0,1,2,3,5,8,13,21,34}'::double precision[]) count(count),
     LATERAL ( SELECT search_entry.version_id,
             search_entry.length,
             search_entry.title_length,
             search_entry.language,
             search_entry.site
            FROM fetchmill.search_entry
           WHERE (search_entry.terms @@ (quote_literal(((s.stem || ' '::text) || COALESCE((NULLIF(count.count, (0)::double precision))::text, 't'::text))))::tsquery)
          OFFSET 0) e
   WHERE (e.language = ANY (s.languages))
   GROUP BY e.version_id;
END;


CREATE FUNCTION fetchmill.read_query(query text) RETURNS fetchmill.term[]
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $_$
BEGIN
    IF octet_length(query) > 1000 THEN
        RAISE 'a search query has at most 1000 bytes' USING ERRCODE = 'program_limit_exceeded';
    END IF;
    query := regexp_replace(normalize(query, NFKC) COLLATE "C", '[\u201c-\u201e]', '"', 'g');
    RETURN ARRAY(
        WITH word AS (
            SELECT n, place, gap, folded, lag(folded) OVER part AS before,
                   part[1] ~ '^-[^-]' AS unwanted, part[1] LIKE '%"' AS quoted, -- and so --force is a word to find
                   lag(folded) OVER part IS NOT NULL AND gap ~ '^[-_.:\\]*$' AS joined,
                   coalesce(gap = '' AND (lag(folded) OVER part || folded) COLLATE "C" ~ ('^[' || fetchmill.unspaced() || ']{2}$'), false) AS paired
            FROM regexp_matches(query COLLATE "C", '-?"[^"]*"|[^\s"]+', 'g') WITH ORDINALITY AS p (part, n), fetchmill.words(part[1] COLLATE "default")
            WHERE folded <> '' WINDOW part AS (PARTITION BY n ORDER BY place)
        ), wanted AS (
            -- The commonest English words count only in quotes, within a name such as read_all, or alone.
            SELECT *, NOT (quoted OR joined OR lead(joined, 1, false) OVER part) AND ts_lexize('english_stem', folded) = '{}' AS stop,
                   lead(paired, 1, false) OVER part AND NOT paired AS starts_pair
            FROM word WHERE NOT unwanted WINDOW part AS (PARTITION BY n ORDER BY place)
        ), term (role, words) AS (
            SELECT CASE WHEN quoted THEN 'quoted' ELSE 'word' END, CASE WHEN paired THEN ARRAY[before, folded] ELSE ARRAY[folded] END
            FROM wanted WHERE NOT starts_pair AND (NOT stop OR (SELECT bool_and(stop) FROM wanted))
            UNION
            SELECT CASE WHEN gap ~ '_' OR gap ~ '[.:]' AND length(before) > 1 AND length(folded) > 1 THEN 'name' ELSE 'joined' END, ARRAY[before, folded]
            FROM wanted WHERE joined AND NOT paired
            UNION
            SELECT CASE WHEN NOT unwanted THEN 'phrase' WHEN count(*) = 1 THEN 'unwanted' ELSE 'unwanted phrase' END, array_agg(folded ORDER BY place)
            FROM word GROUP BY n, unwanted, quoted HAVING unwanted OR quoted AND count(*) > 1)
        SELECT (role, words)::fetchmill.term FROM term);
END $_$;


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


CREATE FUNCTION fetchmill.snippet(of_version bigint, query fetchmill.term[]) RETURNS text
    LANGUAGE plpgsql STABLE SECURITY DEFINER COST 10000
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $_$
DECLARE
    passage  jsonb := fetchmill.best_passage(of_version, query);
    language text  := (SELECT e.language FROM fetchmill.search_entry e WHERE version_id = of_version AND part = 0);
    line     text COLLATE "C" := (
        SELECT substr(markdown, (passage -> 'start')::integer + 1, least(5000, (passage -> 'length')::integer))
        FROM fetchmill.version WHERE id = of_version);
    wanted   text[] := ARRAY(
        SELECT unnest(ARRAY[array_to_string(fetchmill.stems(words, language), ' '), CASE WHEN cardinality(words) = 1 THEN fetchmill.stem(words[1], language) END])
        FROM unnest(query) WHERE role IN ('word', 'quoted'));
BEGIN
    line := CASE WHEN passage ? 'code' THEN regexp_replace(line, '^[ >*+-]*(?:```|~~~).*', '', 'gn')
                 ELSE regexp_replace(regexp_replace(line, '^ *(?:#+ |(?:> ?)+|[-+] |[|: -]{3,}$)', '', 'gn'),
                                     '``((?:[^`]|`[^`])+)``|`([^`]+)`|\\([[:punct:]\n])|\]\([^) ]*(?: "[^"]*")?(?:\)|$)|!?\[|\*+|~~|<br>|\|', '\1\2\3', 'g') END;
    line := btrim(regexp_replace(line, '[\u0001-\u0020]+', ' ', 'g'));

    -- The characters 1 and 2 stand around a match, until neighbouring ones are joined and take in the rest of their identifier.
    WITH word AS (
        SELECT *, fetchmill.stem(fetchmill.unaccent(folded), language) AS stem, sum(length(gap || word)) OVER (ORDER BY place) AS at
        FROM fetchmill.words(line COLLATE "default")
    ), marked AS (
        SELECT at, gap, word, ARRAY[stem, lag(stem) OVER w || ' ' || stem, stem || ' ' || lead(stem) OVER w,
                                    CASE WHEN octet_length(word) > length(word) THEN fetchmill.stem(folded, language) END] && wanted AS hit
        FROM word WINDOW w AS (ORDER BY place)
    ), shown AS (
        SELECT greatest(0, least(min(at) - 50, length(line) - 220)) AS start FROM (
            SELECT at FROM marked WHERE hit ORDER BY count(*) OVER (ORDER BY at RANGE BETWEEN CURRENT ROW AND 160 FOLLOWING) DESC, at LIMIT 1) densest)
    SELECT concat(CASE WHEN min(at - length(gap || word)) > 0 THEN chr(8230) END,
                  ltrim(string_agg(gap || CASE WHEN hit THEN chr(1) || word || chr(2) ELSE word END, '' ORDER BY at)),
                  CASE WHEN max(at) < length(line) THEN chr(8230) END)
    INTO line
    FROM marked, (SELECT CASE WHEN EXISTS (SELECT FROM marked WHERE hit) THEN start ELSE 0 END AS start FROM shown) s WHERE at BETWEEN start AND start + 220;
    line := regexp_replace(line, '\u0002([-_.:]*)\u0001', '\1', 'g');
    line := regexp_replace(line, '(\w*_)\u0001', chr(1) || '\1', 'g');
    line := regexp_replace(line, '\u0002(_\w*)', '\1' || chr(2), 'g');
    RETURN regexp_replace(regexp_replace(line, '\u0002\u0001', '', 'g'), '[\u0001\u0002]', '**', 'g');
END $_$;


CREATE FUNCTION fetchmill.stem_hash(stem text) RETURNS bigint
    LANGUAGE sql IMMUTABLE
    RETURN (hashtext((stem COLLATE "C")) & 2147483647);


CREATE FUNCTION fetchmill.strike_limit() RETURNS integer
    LANGUAGE sql IMMUTABLE
    RETURN 8;


CREATE FUNCTION fetchmill.today() RETURNS date
    LANGUAGE sql STABLE
    RETURN ((now() AT TIME ZONE 'UTC'::text))::date;


CREATE TABLE fetchmill.page (
    url_key uuid NOT NULL,
    version_id bigint NOT NULL,
    visit_id bigint NOT NULL,
    fetched_at timestamp with time zone NOT NULL,
    changed_at timestamp with time zone NOT NULL,
    gone boolean DEFAULT false NOT NULL,
    no_index boolean DEFAULT false,
    touched_at timestamp with time zone DEFAULT now() NOT NULL
)
WITH (fillfactor='90');


CREATE TABLE fetchmill.search_backlog (
    id bigint NOT NULL,
    url_key uuid NOT NULL
);


CREATE TABLE fetchmill.search_rebuild (
    next_key uuid DEFAULT '00000000-0000-0000-0000-000000000000'::uuid NOT NULL
);


CREATE FUNCTION fetchmill.unindexed_pages(at_most bigint) RETURNS bigint
    LANGUAGE sql STABLE
    RETURN (SELECT count(*) AS count FROM (SELECT FROM fetchmill.search_backlog UNION ALL SELECT FROM fetchmill.search_rebuild, LATERAL (SELECT FROM fetchmill.page WHERE (page.url_key >= search_rebuild.next_key) ORDER BY page.url_key) p LIMIT unindexed_pages.at_most) waiting);


CREATE FUNCTION fetchmill.unspaced() RETURNS text
    LANGUAGE sql IMMUTABLE
    RETURN '\u0e00-\u0eff\u3005-\u3007\u3040-\u30fa\u30fc-\u9fff\uac00-\ud7af\U00020000-\U0003ffff'::text;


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


CREATE FUNCTION fetchmill.words(source text) RETURNS TABLE(place bigint, gap text, word text, folded text)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT w.place,
     (w.found[1] COLLATE "default") AS found,
     (w.found[2] COLLATE "default") AS found,
     (lower((NORMALIZE(w.found[2], NFKC) COLLATE fetchmill.any_script)) COLLATE "default") AS lower
    FROM regexp_matches((words.source COLLATE "C"), format('([%1$s]*)([%2$s]|[^%1$s%2$s]+|$)'::text, '\u0001-\u002f\u003a-\u0040\u005b-\u0060\u007b-\u00bf\u00d7\u00f7\u060c-\u061f\u06d4\u0964\u0965\u2000-\u2bff\u3000-\u3004\u3008-\u303f\u30fb\ue000-\uf8ff\ufe00-\uffff\U0001f000-\U0001faff', fetchmill.unspaced()), 'g'::text) WITH ORDINALITY w(found, place);
END;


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
    links text NOT NULL,
    anchors jsonb,
    partial_reason text,
    kept_share real,
    description text,
    canonical_url text,
    data jsonb,
    dropped text DEFAULT ''::text NOT NULL,
    rewrites integer DEFAULT 0 NOT NULL
);
ALTER TABLE ONLY fetchmill.version ALTER COLUMN markdown_sha256 SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.version ALTER COLUMN title SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.version ALTER COLUMN markdown SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.version ALTER COLUMN markdown SET COMPRESSION lz4;
ALTER TABLE ONLY fetchmill.version ALTER COLUMN links SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.version ALTER COLUMN links SET COMPRESSION lz4;
ALTER TABLE ONLY fetchmill.version ALTER COLUMN description SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.version ALTER COLUMN canonical_url SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.version ALTER COLUMN data SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.version ALTER COLUMN data SET COMPRESSION lz4;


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
    fields_read_at timestamp with time zone,
    locale text
);
ALTER TABLE ONLY fetchmill.visit ALTER COLUMN final_url SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.visit ALTER COLUMN body_sha256 SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.visit ALTER COLUMN markdown_sha256 SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.visit ALTER COLUMN headers SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.visit ALTER COLUMN headers SET COMPRESSION lz4;
ALTER TABLE ONLY fetchmill.visit ALTER COLUMN redirects SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.visit ALTER COLUMN signals SET STATISTICS 0;
ALTER TABLE ONLY fetchmill.visit ALTER COLUMN fields SET STATISTICS 0;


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
    ((c.partial_reason IS NOT NULL) OR (NOT v.body_complete) OR v.partial) AS partial,
    v.headers,
    v.redirects,
    v.signals,
    p.fetched_at,
    p.changed_at,
    COALESCE(c.partial_reason,
        CASE
            WHEN (NOT v.body_complete) THEN 'cut'::text
            WHEN v.partial THEN 'still_changing'::text
            ELSE NULL::text
        END) AS partial_reason,
    c.kept_share,
    c.description,
    c.canonical_url,
    c.data
   FROM ((fetchmill.page p
     JOIN fetchmill.version c ON (((c.url_key = p.url_key) AND (c.id = p.version_id))))
     JOIN fetchmill.visit v ON ((v.id = p.visit_id)))
  WHERE (NOT p.gone);


CREATE FUNCTION public.search(query text, site text DEFAULT NULL::text, batch text DEFAULT NULL::text, max_results integer DEFAULT 100, public_only boolean DEFAULT false, match text DEFAULT 'all'::text, skip integer DEFAULT 0) RETURNS TABLE(url text, title text, rank real, snippet text, section text, anchor text)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT m.url,
     m.title,
     m.rank,
     fetchmill.snippet(m.version_id, q.terms) AS snippet,
     (fetchmill.best_passage(m.version_id, q.terms) ->> 'section'::text),
     (m.url || COALESCE((fetchmill.best_passage(m.version_id, q.terms) ->> 'fragment'::text), ''::text))
    FROM fetchmill.read_query(search.query) q(terms),
     LATERAL fetchmill.best_matches(q.terms, search.match, search.site, search.batch, search.public_only, search.max_results, search.skip) m(version_id, rank, url, title)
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
    every interval,
    run_began_at timestamp with time zone DEFAULT now() NOT NULL,
    next_run_at timestamp with time zone,
    requeue_lease timestamp with time zone,
    watched_from bigint[],
    webhook text,
    webhook_secret text,
    webhook_error text,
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


CREATE TABLE fetchmill.delivery (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    batch_id integer NOT NULL,
    body text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    due_at timestamp with time zone DEFAULT now() NOT NULL
);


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
    isolated boolean
)
WITH (autovacuum_vacuum_scale_factor='0.05');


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


ALTER TABLE fetchmill.search_backlog ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME fetchmill.search_backlog_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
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


CREATE TABLE fetchmill.site_lease (
    site text NOT NULL COLLATE pg_catalog."C",
    worker uuid NOT NULL,
    slots integer NOT NULL,
    jobs integer NOT NULL
)
WITH (fillfactor='70');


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


CREATE TABLE fetchmill.tombstone (
    id bigint NOT NULL,
    batch_id integer NOT NULL,
    removed_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    url text NOT NULL,
    hashes text[] NOT NULL
);


ALTER TABLE fetchmill.tombstone ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME fetchmill.tombstone_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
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
    seen_at timestamp with time zone DEFAULT now() NOT NULL,
    fault text
);


CREATE VIEW public.batches AS
 SELECT b.name,
        CASE
            WHEN (b.state = 'cancelled'::text) THEN 'cancelled'::text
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
        END AS next_run_at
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
    ((c.partial_reason IS NOT NULL) OR (NOT v.body_complete) OR v.partial) AS partial,
    v.headers,
    v.redirects,
    v.signals,
    v.fetched_at,
    v.fetched_at AS changed_at,
    COALESCE(c.partial_reason,
        CASE
            WHEN (NOT v.body_complete) THEN 'cut'::text
            WHEN v.partial THEN 'still_changing'::text
            ELSE NULL::text
        END) AS partial_reason,
    c.kept_share,
    c.description,
    c.canonical_url,
    c.data
   FROM (fetchmill.version c
     JOIN fetchmill.visit v ON ((v.id = c.visit_id)));


INSERT INTO fetchmill.batch OVERRIDING SYSTEM VALUE VALUES (1, 'site', 'enqueue', 'active', 2, '{"ocr": "auto", "drop": "", "crawl": true, "depth": null, "field": null, "proxy": "", "scope": "path", "headed": false, "header": null, "locale": "", "render": "auto", "within": "", "contact": "", "exclude": null, "include": null, "max-age": 600000000000, "retries": 3, "timeout": 25000000000, "no-index": false, "ocr-lang": "eng", "selector": "", "site-rpm": 0, "viewport": "1280x800", "wait-for": 0, "extractor": "auto", "max-bytes": "10485760", "max-pages": 0, "allow-host": null, "deny-hosts": null, "retry-wait": 5000000000, "site-daily": 0, "user-agent": "", "allow-ports": ["80", "443"], "strip-params": null, "allow-private": null, "exclude-regex": null, "ignore-robots": false, "include-regex": null, "max-redirects": 10, "browser-profile": "", "site-concurrency": 2}', 1, '00:00:00', 2, 0, true, '{list.csv}', '{}', '2026-12-31 11:04:45.569265+00', '2026-12-31 11:04:46.113203+00', NULL, '2026-12-31 11:04:46.113203+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO fetchmill.batch OVERRIDING SYSTEM VALUE VALUES (2, 'private', 'enqueue', 'active', 1, '{"ocr": "auto", "drop": "", "crawl": false, "depth": null, "field": ["name=h1"], "proxy": "", "scope": "path", "headed": false, "header": null, "locale": "", "render": "auto", "within": "", "contact": "", "exclude": null, "include": null, "max-age": 600000000000, "retries": 3, "timeout": 25000000000, "no-index": false, "ocr-lang": "eng", "selector": "", "site-rpm": 0, "viewport": "1280x800", "wait-for": 0, "extractor": "auto", "max-bytes": "10485760", "max-pages": 0, "allow-host": null, "deny-hosts": null, "retry-wait": 5000000000, "site-daily": 0, "user-agent": "", "allow-ports": ["80", "443"], "strip-params": null, "allow-private": null, "exclude-regex": null, "ignore-robots": false, "include-regex": null, "max-redirects": 10, "browser-profile": "", "site-concurrency": 2}', 2, '00:00:00', 2, 0, true, '{http://127.0.91.104:41155/signed-in,http://127.0.91.104:41155/erased,http://127.0.91.104:41155/report}', '{}', '2026-12-31 11:04:46.416945+00', '2026-12-31 11:04:46.426721+00', '87600:00:00', '2026-12-31 11:04:46.416945+00', '2036-12-28 11:04:46.416945+00', NULL, '{0,0,0}', NULL, NULL, NULL);
INSERT INTO fetchmill.batch OVERRIDING SYSTEM VALUE VALUES (3, 'paused', 'enqueue', 'paused', 1, '{"ocr": "auto", "drop": "", "crawl": false, "depth": null, "field": null, "proxy": "", "scope": "path", "headed": false, "header": null, "locale": "", "render": "auto", "within": "", "contact": "", "exclude": null, "include": null, "max-age": 600000000000, "retries": 3, "timeout": 25000000000, "no-index": false, "ocr-lang": "eng", "selector": "", "site-rpm": 0, "viewport": "1280x800", "wait-for": 0, "extractor": "auto", "max-bytes": "10485760", "max-pages": 0, "allow-host": null, "deny-hosts": null, "retry-wait": 5000000000, "site-daily": 1, "user-agent": "", "allow-ports": ["80", "443"], "strip-params": null, "allow-private": null, "exclude-regex": null, "ignore-robots": false, "include-regex": null, "max-redirects": 10, "browser-profile": "", "site-concurrency": 2}', 1, '00:00:00', 2, 1, true, '{http://127.0.91.105:44383/1,http://127.0.91.105:44383/2,http://127.0.91.105:44383/0}', '{}', '2026-12-31 11:04:46.880915+00', '2026-12-31 11:04:46.894932+00', NULL, '2026-12-31 11:04:46.880915+00', NULL, NULL, NULL, NULL, NULL, NULL);


INSERT INTO fetchmill.blocked_url VALUES ('e82b5d95-43d4-f8b0-366c-48671075bd12', 'http://127.0.91.104:41155/erased', '2026-12-31 11:04:46.705839+00');


INSERT INTO fetchmill.body VALUES ('\xc620343dad3b613bcbc3ffec6defdca526bb32e6f5e950e2715e8c1236a1e845', 'identity', '\x3c21646f63747970652068746d6c3e3c68746d6c206c616e673d22656e223e3c686561643e3c7469746c653e486f6d653c2f7469746c653e3c2f686561643e3c626f64793e3c6d61696e3e3c61727469636c653e3c68313e486f6d653c2f68313e0a3c703e5468697320706167652069732061626f757420486f6d652e2041206d696c6c206f6e20746865207269766572206772696e64732074686520677261696e206f662074687265652076696c6c616765732c20616e642069747320776865656c207475726e732062792064617920616e64206279206e696768742e3c2f703e0a3c703e546865206d696c6c6572206b656570732061206c6564676572206f66206576657279207361636b207468617420636f6d657320696e2c20736f2074686174206e6f7468696e67206973206c6f737420616e64206e6f626f64792068617320746f207761697420666f72206c6f6e672e3c2f703e0a3c2f61727469636c653e3c2f6d61696e3e3c6e61763e3c756c3e3c6c693e3c6120687265663d222f6368616e676573223e2f6368616e6765733c2f613e3c2f6c693e3c6c693e3c6120687265663d222f676f6573223e2f676f65733c2f613e3c2f6c693e3c6c693e3c6120687265663d222f7374617973223e2f73746179733c2f613e3c2f6c693e3c6c693e3c6120687265663d222f6d6f766564223e2f6d6f7665643c2f613e3c2f6c693e3c6c693e3c6120687265663d222f7061636b6564223e2f7061636b65643c2f613e3c2f6c693e3c6c693e3c6120687265663d222f617070223e2f6170703c2f613e3c2f6c693e3c6c693e3c6120687265663d222f6d697373696e67223e2f6d697373696e673c2f613e3c2f6c693e3c2f756c3e3c2f6e61763e3c2f626f64793e3c2f68746d6c3e', NULL, NULL, NULL);
INSERT INTO fetchmill.body VALUES ('\xebccd7a09c77d643009126d3db0ea7e7a3aaa5224f893d493709b12c1130056c', 'identity', '\x3c21646f63747970652068746d6c3e3c68746d6c206c616e673d22656e223e3c686561643e3c7469746c653e46697273742064726166743c2f7469746c653e3c2f686561643e3c626f64793e3c6d61696e3e3c61727469636c653e3c68313e46697273742064726166743c2f68313e0a3c703e5468697320706167652069732061626f75742046697273742064726166742e2041206d696c6c206f6e20746865207269766572206772696e64732074686520677261696e206f662074687265652076696c6c616765732c20616e642069747320776865656c207475726e732062792064617920616e64206279206e696768742e3c2f703e0a3c703e546865206d696c6c6572206b656570732061206c6564676572206f66206576657279207361636b207468617420636f6d657320696e2c20736f2074686174206e6f7468696e67206973206c6f737420616e64206e6f626f64792068617320746f207761697420666f72206c6f6e672e3c2f703e0a3c2f61727469636c653e3c2f6d61696e3e3c6e61763e3c756c3e3c2f756c3e3c2f6e61763e3c2f626f64793e3c2f68746d6c3e', NULL, NULL, NULL);
INSERT INTO fetchmill.body VALUES ('\x5e647ece67f986f2d0f2c8d49a07728fa186e4a3c289004167ff6ce2ed131f67', 'gzip', '\x1f8b08000000000000ff3c50416ec3300cbbef155ccf458dde3d03fbc10efb8012abb650470e6c35457e5f24297a1120912029faef58475b6746b6a904bf4d14d2f473623d059f9962f0265638fcd178e7e8ddb1797760438d6bf01389064fcd64dcb07cfdb0f3357cf939fc67e9982931a48386fa301c8c0b7e314929a80acb8c260b37a4261afb7e488d44516fb0dc98b1482994b89f411a21d6f1cccc05f668da31ac88b4eed0b0422565bb7837bf23f0eec40d77e6b9835038266e9b382fdc56741aefb04c86b14edc217a46afc745ab65d1b4e52fb5dbeea1757b1f993aace24962b8d5865235bd6ddda7137774a4b404ff28c1bb7decabdb548277d9a6125e0300573c8af593010000', NULL, NULL, NULL);
INSERT INTO fetchmill.body VALUES ('\x6ffaa203bb653763338e6d812ab87a0b6a10973089b0dc4dc4d9449185d575f3', 'identity', '\x3c21646f63747970652068746d6c3e3c68746d6c206c616e673d22656e223e3c686561643e3c7469746c653e536f6f6e20676f6e653c2f7469746c653e3c2f686561643e3c626f64793e3c6d61696e3e3c61727469636c653e3c68313e536f6f6e20676f6e653c2f68313e0a3c703e5468697320706167652069732061626f757420536f6f6e20676f6e652e2041206d696c6c206f6e20746865207269766572206772696e64732074686520677261696e206f662074687265652076696c6c616765732c20616e642069747320776865656c207475726e732062792064617920616e64206279206e696768742e3c2f703e0a3c703e546865206d696c6c6572206b656570732061206c6564676572206f66206576657279207361636b207468617420636f6d657320696e2c20736f2074686174206e6f7468696e67206973206c6f737420616e64206e6f626f64792068617320746f207761697420666f72206c6f6e672e3c2f703e0a3c2f61727469636c653e3c2f6d61696e3e3c6e61763e3c756c3e3c2f756c3e3c2f6e61763e3c2f626f64793e3c2f68746d6c3e', NULL, NULL, NULL);
INSERT INTO fetchmill.body VALUES ('\xf890ed0b21c571e0682337da02fff6594ca3aab13a8335b1edcb93e0474d464f', 'identity', '\x3c21646f63747970652068746d6c3e3c68746d6c206c616e673d22656e223e3c686561643e3c7469746c653e5468652073616d653c2f7469746c653e3c2f686561643e3c626f64793e3c6d61696e3e3c61727469636c653e3c68313e5468652073616d653c2f68313e0a3c703e5468697320706167652069732061626f7574205468652073616d652e2041206d696c6c206f6e20746865207269766572206772696e64732074686520677261696e206f662074687265652076696c6c616765732c20616e642069747320776865656c207475726e732062792064617920616e64206279206e696768742e3c2f703e0a3c703e546865206d696c6c6572206b656570732061206c6564676572206f66206576657279207361636b207468617420636f6d657320696e2c20736f2074686174206e6f7468696e67206973206c6f737420616e64206e6f626f64792068617320746f207761697420666f72206c6f6e672e3c2f703e0a3c2f61727469636c653e3c2f6d61696e3e3c6e61763e3c756c3e3c2f756c3e3c2f6e61763e3c2f626f64793e3c2f68746d6c3e', NULL, NULL, NULL);
INSERT INTO fetchmill.body VALUES ('\xb746ed35a4a1de7ef9213b48cc4338eaa586e8386a72db057a764216b33d557e', 'identity', '\x232047756964650a0a4f70656e2074686520736c756963652e0a', NULL, NULL, NULL);
INSERT INTO fetchmill.body VALUES ('\x0a69287ffff43d87f67150ea8cc3473490d5908075625a6f82a865be454458f6', 'identity', '\x3c7469746c653e4170703c2f7469746c653e3c6469762069643d22726f6f74223e3c2f6469763e3c736372697074207372633d222f6170702e6a73223e3c2f7363726970743e', NULL, NULL, NULL);
INSERT INTO fetchmill.body VALUES ('\xf0acb3a3e564aabe9aa0dca12a3b7bf6e37993045ee688007e11f6ff87affac5', 'identity', '\x3c68746d6c3e3c686561643e3c7469746c653e4170703c2f7469746c653e3c2f686561643e3c626f64793e3c6469762069643d22726f6f74223e3c7469746c653e52656e64657265643c2f7469746c653e3c6d61696e3e3c61727469636c653e3c68313e52656e64657265643c2f68313e0a3c703e5468697320706167652069732061626f75742052656e64657265642e2041206d696c6c206f6e20746865207269766572206772696e64732074686520677261696e206f662074687265652076696c6c616765732c20616e642069747320776865656c207475726e732062792064617920616e64206279206e696768742e3c2f703e0a3c703e546865206d696c6c6572206b656570732061206c6564676572206f66206576657279207361636b207468617420636f6d657320696e2c20736f2074686174206e6f7468696e67206973206c6f737420616e64206e6f626f64792068617320746f207761697420666f72206c6f6e672e3c2f703e0a3c2f61727469636c653e3c2f6d61696e3e3c6e61763e3c756c3e3c2f756c3e3c2f6e61763e3c2f6469763e3c736372697074207372633d222f6170702e6a73223e3c2f7363726970743e3c2f626f64793e3c2f68746d6c3e', NULL, NULL, NULL);
INSERT INTO fetchmill.body VALUES ('\xeac9466f358e65099e665163acf21cb1f69c584d9b5efa0b2cdc84ebb1bd10cb', 'identity', '\x3c21646f63747970652068746d6c3e3c68746d6c206c616e673d22656e223e3c686561643e3c7469746c653e5265766973656420e7a3a8e59d8a3c2f7469746c653e3c2f686561643e3c626f64793e3c6d61696e3e3c61727469636c653e3c68313e5265766973656420e7a3a8e59d8a3c2f68313e0a3c703e5468697320706167652069732061626f7574205265766973656420e7a3a8e59d8a2e2041206d696c6c206f6e20746865207269766572206772696e64732074686520677261696e206f662074687265652076696c6c616765732c20616e642069747320776865656c207475726e732062792064617920616e64206279206e696768742e3c2f703e0a3c703e546865206d696c6c6572206b656570732061206c6564676572206f66206576657279207361636b207468617420636f6d657320696e2c20736f2074686174206e6f7468696e67206973206c6f737420616e64206e6f626f64792068617320746f207761697420666f72206c6f6e672e3c2f703e0a3c2f61727469636c653e3c2f6d61696e3e3c6e61763e3c756c3e3c2f756c3e3c2f6e61763e3c2f626f64793e3c2f68746d6c3e', NULL, NULL, NULL);
INSERT INTO fetchmill.body VALUES ('\x70531636fc02a9e5b14004d09cf532022dd00251aaec945830a5764849b8281e', 'identity', '\x3c21646f63747970652068746d6c3e3c68746d6c206c616e673d22656e223e3c686561643e3c7469746c653e5369676e656420696e3c2f7469746c653e3c2f686561643e3c626f64793e3c6d61696e3e3c61727469636c653e3c68313e5369676e656420696e3c2f68313e0a3c703e5468697320706167652069732061626f7574205369676e656420696e2e2041206d696c6c206f6e20746865207269766572206772696e64732074686520677261696e206f662074687265652076696c6c616765732c20616e642069747320776865656c207475726e732062792064617920616e64206279206e696768742e3c2f703e0a3c703e546865206d696c6c6572206b656570732061206c6564676572206f66206576657279207361636b207468617420636f6d657320696e2c20736f2074686174206e6f7468696e67206973206c6f737420616e64206e6f626f64792068617320746f207761697420666f72206c6f6e672e3c2f703e0a3c2f61727469636c653e3c2f6d61696e3e3c6e61763e3c756c3e3c2f756c3e3c2f6e61763e3c2f626f64793e3c2f68746d6c3e', NULL, NULL, NULL);
INSERT INTO fetchmill.body VALUES ('\x65e43a6570cd819d609f186d5aeafdcd8e6c8a05f825d59d03d1b1943c702000', 'identity', '\x255044462d312e340a312030206f626a0a3c3c202f54797065202f436174616c6f67202f5061676573203220302052203e3e0a656e646f626a0a322030206f626a0a3c3c202f54797065202f5061676573202f4b696473205b3420302052205d202f436f756e742031203e3e0a656e646f626a0a332030206f626a0a3c3c202f54797065202f466f6e74202f53756274797065202f5479706531202f42617365466f6e74202f48656c766574696361203e3e0a656e646f626a0a342030206f626a0a3c3c202f54797065202f50616765202f506172656e74203220302052202f4d65646961426f78205b30203020363132203739325d202f436f6e74656e7473203520302052202f5265736f7572636573203c3c202f466f6e74203c3c202f4631203320302052202f4632203c3c202f54797065202f466f6e74202f53756274797065202f5479706531202f42617365466f6e74202f48656c7665746963612d426f6c64203e3e202f4633203c3c202f54797065202f466f6e74202f53756274797065202f5479706531202f42617365466f6e74202f436f7572696572203e3e203e3e203e3e203e3e0a656e646f626a0a352030206f626a0a3c3c202f4c656e67746820353820203e3e0a73747265616d0a4254202f463120313220546620313620544c20373220373230205464202854686520686172766573742077617320676f6f642e2920546a2045540a656e6473747265616d0a656e646f626a0a362030206f626a0a3c3c202f5469746c6520285265706f727429202f417574686f722028546865204d696c6c657229202f4372656174696f6e446174652028443a32303234303330353132303030302b30312730302729203e3e0a656e646f626a0a787265660a3020370a303030303030303030302036353533352066200a30303030303030303039203030303030206e200a30303030303030303538203030303030206e200a30303030303030313136203030303030206e200a30303030303030313836203030303030206e200a30303030303030343333203030303030206e200a30303030303030353432203030303030206e200a747261696c65720a3c3c202f53697a652037202f526f6f74203120302052202f496e666f203620302052203e3e0a7374617274787265660a3634300a2525454f460a', NULL, NULL, NULL);
INSERT INTO fetchmill.body VALUES ('\xec73bedd9727c4979a7032725f89bff5422ad3fc30c55389659501dbd79be297', 'identity', '\x3c21646f63747970652068746d6c3e3c68746d6c206c616e673d22656e223e3c686561643e3c7469746c653e41727469636c6520303c2f7469746c653e3c2f686561643e3c626f64793e3c6d61696e3e3c61727469636c653e3c68313e41727469636c6520303c2f68313e0a3c703e5468697320706167652069732061626f75742041727469636c6520302e2041206d696c6c206f6e20746865207269766572206772696e64732074686520677261696e206f662074687265652076696c6c616765732c20616e642069747320776865656c207475726e732062792064617920616e64206279206e696768742e3c2f703e0a3c703e546865206d696c6c6572206b656570732061206c6564676572206f66206576657279207361636b207468617420636f6d657320696e2c20736f2074686174206e6f7468696e67206973206c6f737420616e64206e6f626f64792068617320746f207761697420666f72206c6f6e672e3c2f703e0a3c2f61727469636c653e3c2f6d61696e3e3c6e61763e3c756c3e3c2f756c3e3c2f6e61763e3c2f626f64793e3c2f68746d6c3e', NULL, NULL, NULL);


INSERT INTO fetchmill.corpus VALUES ('99fddd12-0709-455c-b359-ea6a7bd605af');


INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (2, '3c6f8a9b-5c45-8252-9c30-2adf25862c09', '2026-12-31 11:04:45.616697+00', '2026-12-31 11:04:46.114421+00', NULL, '2026-12-31 11:04:46.147597+00', 9, 9, 1, 'plain', 2, 2, 1, 0, 1, true, false, 'done', 'page', 'http://127.0.91.104:41155/changes', NULL, '127.0.91.104', '127.0.91.104', 'http://127.0.91.104:41155/', 'http://127.0.91.104:41155/', NULL, NULL, 'http', 'changed', NULL, NULL, NULL, NULL, 'ed2806b9-1220-4cd7-9f2a-f77c0f2a30d7', NULL);
INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (1, 'de659212-b5b7-5410-368a-3ecf0521bf68', '2026-12-31 11:04:45.588199+00', '2026-12-31 11:04:46.114421+00', NULL, '2026-12-31 11:04:46.168111+00', 10, 10, 1, 'plain', 2, 2, 1, 0, 0, true, false, 'done', 'page', 'http://127.0.91.104:41155/', NULL, '127.0.91.104', '127.0.91.104', NULL, NULL, NULL, NULL, 'http', 'same', NULL, NULL, '{"owner": "the mill"}', NULL, 'ed2806b9-1220-4cd7-9f2a-f77c0f2a30d7', NULL);
INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (3, '3f9e6874-eb88-511f-437b-d4d1fb346033', '2026-12-31 11:04:45.616697+00', '2026-12-31 11:04:46.114421+00', NULL, '2026-12-31 11:04:46.168147+00', 11, NULL, 1, 'plain', 2, 2, 1, 0, 1, true, false, 'failed', 'page', 'http://127.0.91.104:41155/goes', NULL, '127.0.91.104', '127.0.91.104', 'http://127.0.91.104:41155/', 'http://127.0.91.104:41155/', NULL, NULL, NULL, 'gone', 'upstream_status', '{"status": 410, "message": "127.0.91.104:41155 answered 410 Gone"}', NULL, NULL, 'ed2806b9-1220-4cd7-9f2a-f77c0f2a30d7', NULL);
INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (8, '3519459e-63b0-3f6a-0c1a-f3bcd9872759', '2026-12-31 11:04:45.616697+00', '2026-12-31 11:04:46.114421+00', NULL, '2026-12-31 11:04:46.16816+00', 12, NULL, 1, 'plain', 2, 2, 1, 0, 1, true, false, 'failed', 'page', 'http://127.0.91.104:41155/missing', NULL, '127.0.91.104', '127.0.91.104', 'http://127.0.91.104:41155/', 'http://127.0.91.104:41155/', NULL, NULL, NULL, NULL, 'upstream_status', '{"status": 404, "message": "127.0.91.104:41155 answered 404 Not Found"}', NULL, NULL, 'ed2806b9-1220-4cd7-9f2a-f77c0f2a30d7', NULL);
INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (6, '562893cf-8e3b-6a40-6127-f8ab009f6108', '2026-12-31 11:04:45.616697+00', '2026-12-31 11:04:46.114421+00', NULL, '2026-12-31 11:04:46.168168+00', 13, 13, 1, 'plain', 2, 2, 1, 0, 1, true, false, 'done', 'page', 'http://127.0.91.104:41155/packed', NULL, '127.0.91.104', '127.0.91.104', 'http://127.0.91.104:41155/', 'http://127.0.91.104:41155/', NULL, NULL, 'http', 'same', NULL, NULL, NULL, NULL, 'ed2806b9-1220-4cd7-9f2a-f77c0f2a30d7', NULL);
INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (4, '17e6ebed-b0c7-7498-8e36-d12eac77fa54', '2026-12-31 11:04:45.616697+00', '2026-12-31 11:04:46.114421+00', NULL, '2026-12-31 11:04:46.168175+00', 14, 4, 1, 'plain', 2, 2, 1, 0, 1, true, false, 'done', 'page', 'http://127.0.91.104:41155/stays', NULL, '127.0.91.104', '127.0.91.104', 'http://127.0.91.104:41155/', 'http://127.0.91.104:41155/', NULL, NULL, 'http', 'same', NULL, NULL, NULL, NULL, 'ed2806b9-1220-4cd7-9f2a-f77c0f2a30d7', NULL);
INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (5, '147d067d-460d-5ed4-141b-add8f9967f9f', '2026-12-31 11:04:45.616697+00', '2026-12-31 11:04:46.114421+00', NULL, '2026-12-31 11:04:46.180678+00', 15, 15, 1, 'plain', 2, 2, 1, 0, 1, true, false, 'done', 'page', 'http://127.0.91.104:41155/moved', NULL, '127.0.91.104', '127.0.91.104', 'http://127.0.91.104:41155/', 'http://127.0.91.104:41155/', NULL, NULL, 'markdown', 'same', NULL, NULL, NULL, NULL, 'ed2806b9-1220-4cd7-9f2a-f77c0f2a30d7', NULL);
INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (7, '70325754-d9ff-d792-cc52-e7f0925d6bc7', '2026-12-31 11:04:45.616697+00', '2026-12-31 11:04:46.114421+00', NULL, '2026-12-31 11:04:46.347132+00', 16, 16, 1, 'plain', 2, 2, 1, 0, 1, true, false, 'done', 'page', 'http://127.0.91.104:41155/app', NULL, '127.0.91.104', '127.0.91.104', 'http://127.0.91.104:41155/', 'http://127.0.91.104:41155/', NULL, NULL, 'browser', 'same', NULL, NULL, NULL, NULL, 'ed2806b9-1220-4cd7-9f2a-f77c0f2a30d7', NULL);
INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (11, '0c6f2243-a7f3-f453-61d1-735f3aacc1e7', '2026-12-31 11:04:46.438639+00', '2026-12-31 11:04:46.438639+00', NULL, '2026-12-31 11:04:46.475557+00', 18, 18, 2, 'plain', 1, 1, 1, 0, 0, false, false, 'done', 'page', 'http://127.0.91.104:41155/signed-in', NULL, '127.0.91.104', '127.0.91.104', NULL, NULL, NULL, NULL, 'http', 'new', NULL, NULL, NULL, NULL, 'ed2806b9-1220-4cd7-9f2a-f77c0f2a30d7', NULL);
INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (9, '6879e7fa-f5eb-9a5d-e8b8-3573593ca60d', '2026-12-31 11:04:46.438639+00', '2026-12-31 11:04:46.438639+00', NULL, '2026-12-31 11:04:46.632691+00', 19, 19, 2, 'plain', 1, 1, 1, 0, 0, false, false, 'done', 'page', 'http://127.0.91.104:41155/report', NULL, '127.0.91.104', '127.0.91.104', NULL, NULL, NULL, NULL, 'http', 'new', NULL, NULL, NULL, NULL, 'ed2806b9-1220-4cd7-9f2a-f77c0f2a30d7', NULL);
INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (13, '4caa2e58-c614-b3e2-4ddf-23353bb374c9', '2026-12-31 11:04:46.900829+00', '2026-12-31 11:04:46.900829+00', NULL, NULL, NULL, NULL, 3, 'plain', 1, 0, 0, 0, 0, false, false, 'queued', 'page', 'http://127.0.91.105:44383/1', NULL, '127.0.91.105', '127.0.91.105', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (14, '76282d3b-a08d-df23-c1a9-7c2d5cf86558', '2026-12-31 11:04:46.900829+00', '2026-12-31 11:04:46.900829+00', NULL, NULL, NULL, NULL, 3, 'plain', 1, 0, 0, 0, 0, false, false, 'queued', 'page', 'http://127.0.91.105:44383/2', NULL, '127.0.91.105', '127.0.91.105', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO fetchmill.job OVERRIDING SYSTEM VALUE VALUES (12, 'fe4dd1c9-a20b-f6c3-3af1-5f0ad73695ab', '2026-12-31 11:04:46.900829+00', '2026-12-31 11:04:46.900829+00', NULL, '2026-12-31 11:04:46.917434+00', 20, 20, 3, 'plain', 1, 1, 1, 0, 0, false, false, 'done', 'page', 'http://127.0.91.105:44383/0', NULL, '127.0.91.105', '127.0.91.105', NULL, NULL, NULL, NULL, 'http', 'new', NULL, NULL, NULL, NULL, 'ed2806b9-1220-4cd7-9f2a-f77c0f2a30d7', NULL);


INSERT INTO fetchmill.lane VALUES ('127.0.91.105', 3, 'plain', 2, '2026-12-31 11:04:47.618831+00', NULL, 0, NULL);


INSERT INTO fetchmill.origin_header VALUES (2, 'http://127.0.91.104:41155', '["X-Key: oats"]');


INSERT INTO fetchmill.page VALUES ('3c6f8a9b-5c45-8252-9c30-2adf25862c09', 8, 9, '2026-12-31 11:04:46.126117+00', '2026-12-31 11:04:46.126117+00', false, false, '2026-12-31 11:04:46.147092+00');
INSERT INTO fetchmill.page VALUES ('3f9e6874-eb88-511f-437b-d4d1fb346033', 3, 3, '2026-12-31 11:04:45.64214+00', '2026-12-31 11:04:46.159517+00', true, false, '2026-12-31 11:04:46.167869+00');
INSERT INTO fetchmill.page VALUES ('de659212-b5b7-5410-368a-3ecf0521bf68', 1, 10, '2026-12-31 11:04:46.12647+00', '2026-12-31 11:04:45.614138+00', false, false, '2026-12-31 11:04:45.616697+00');
INSERT INTO fetchmill.page VALUES ('562893cf-8e3b-6a40-6127-f8ab009f6108', 5, 13, '2026-12-31 11:04:46.134462+00', '2026-12-31 11:04:45.645647+00', false, false, '2026-12-31 11:04:45.649446+00');
INSERT INTO fetchmill.page VALUES ('17e6ebed-b0c7-7498-8e36-d12eac77fa54', 4, 4, '2026-12-31 11:04:46.131096+00', '2026-12-31 11:04:45.644721+00', false, false, '2026-12-31 11:04:45.649446+00');
INSERT INTO fetchmill.page VALUES ('147d067d-460d-5ed4-141b-add8f9967f9f', 6, 15, '2026-12-31 11:04:46.132311+00', '2026-12-31 11:04:45.644884+00', false, false, '2026-12-31 11:04:45.652577+00');
INSERT INTO fetchmill.page VALUES ('70325754-d9ff-d792-cc52-e7f0925d6bc7', 7, 16, '2026-12-31 11:04:46.132856+00', '2026-12-31 11:04:45.646016+00', false, false, '2026-12-31 11:04:46.005262+00');
INSERT INTO fetchmill.page VALUES ('0c6f2243-a7f3-f453-61d1-735f3aacc1e7', 10, 18, '2026-12-31 11:04:46.449733+00', '2026-12-31 11:04:46.449733+00', false, false, '2026-12-31 11:04:46.473293+00');
INSERT INTO fetchmill.page VALUES ('6879e7fa-f5eb-9a5d-e8b8-3573593ca60d', 11, 19, '2026-12-31 11:04:46.446315+00', '2026-12-31 11:04:46.446315+00', false, false, '2026-12-31 11:04:46.628254+00');
INSERT INTO fetchmill.page VALUES ('fe4dd1c9-a20b-f6c3-3af1-5f0ad73695ab', 12, 20, '2026-12-31 11:04:46.914885+00', '2026-12-31 11:04:46.914885+00', false, false, '2026-12-31 11:04:46.915394+00');


INSERT INTO fetchmill.robots VALUES ('http://127.0.91.104:41155', 7837784615176178240, '127.0.91.104', 'known', '2027-01-01 11:04:45.613568+00', '2026-12-31 11:04:45.613568+00', '00:00:00', NULL);
INSERT INTO fetchmill.robots VALUES ('http://127.0.91.104:41155', 8229271091745553731, '127.0.91.104', 'known', '2027-01-01 11:04:46.446046+00', '2026-12-31 11:04:46.446046+00', '00:00:00', NULL);
INSERT INTO fetchmill.robots VALUES ('http://127.0.91.105:44383', 7837784615176178240, '127.0.91.105', 'known', '2027-01-01 11:04:46.912455+00', '2026-12-31 11:04:46.912455+00', '00:00:00', NULL);


INSERT INTO fetchmill.schema_version VALUES (1, 0, true, '2026-12-31 11:04:45.346656');
INSERT INTO fetchmill.schema_version VALUES (2, 1, true, '2026-12-31 11:04:45.351835');
INSERT INTO fetchmill.schema_version VALUES (3, 2, true, '2026-12-31 11:04:45.359975');
INSERT INTO fetchmill.schema_version VALUES (4, 3, true, '2026-12-31 11:04:45.377347');
INSERT INTO fetchmill.schema_version VALUES (5, 4, true, '2026-12-31 11:04:45.381525');
INSERT INTO fetchmill.schema_version VALUES (6, 5, true, '2026-12-31 11:04:45.389114');
INSERT INTO fetchmill.schema_version VALUES (7, 6, true, '2026-12-31 11:04:45.401043');
INSERT INTO fetchmill.schema_version VALUES (8, 7, true, '2026-12-31 11:04:45.407692');
INSERT INTO fetchmill.schema_version VALUES (9, 8, true, '2026-12-31 11:04:45.42632');
INSERT INTO fetchmill.schema_version VALUES (10, 9, true, '2026-12-31 11:04:45.4436');
INSERT INTO fetchmill.schema_version VALUES (11, 10, true, '2026-12-31 11:04:45.4532');
INSERT INTO fetchmill.schema_version VALUES (12, 11, true, '2026-12-31 11:04:45.457699');
INSERT INTO fetchmill.schema_version VALUES (13, 12, true, '2026-12-31 11:04:45.466903');
INSERT INTO fetchmill.schema_version VALUES (14, 13, true, '2026-12-31 11:04:45.46744');
INSERT INTO fetchmill.schema_version VALUES (15, 14, true, '2026-12-31 11:04:45.472575');
INSERT INTO fetchmill.schema_version VALUES (16, 15, true, '2026-12-31 11:04:45.473511');


INSERT INTO fetchmill.search_entry VALUES (1, 'de659212-b5b7-5410-368a-3ecf0521bf68', 49, 1, 0, false, 'english', '127.0.91.104', '''a 2'' ''about 1'' ''and 3'' ''by 2'' ''come 1'' ''day 1'' ''everi 1'' ''for 1'' ''grain 1'' ''grind 1'' ''has 1'' ''home 3'' ''home t'' ''in 1'' ''is 2'' ''its 1'' ''keep 1'' ''ledger 1'' ''long 1'' ''lost 1'' ''mill 1'' ''miller 1'' ''night 1'' ''nobodi 1'' ''noth 1'' ''of 2'' ''on 1'' ''page 1'' ''river 1'' ''sack 1'' ''so 1'' ''that 2'' ''the 3'' ''this 1'' ''three 1'' ''to 1'' ''turn 1'' ''villag 1'' ''wait 1'' ''wheel 1''', ' home
 home this page is about home a mill on the river grind the grain of three villag and its wheel turn by day and by night the miller keep a ledger of everi sack that come in so that noth is lost and nobodi has to wait for long
 ', '\x0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000040000000000000000000000000000000000000000000000000010000000000000000000000000000000000000000000000000000080000000020000000000000000000000000000000000000000000000000000102000000000000000000000400000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000002000000000000000000000000000000000000000000000000000000000020000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000040000000000000000000000000000000000004000000000000000000000000000000000000800000000000000000000000000000000000000000000000000000000000000000000000000080000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000002000000100000000000000000000000000000040000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000400000000000000000000000000000000000000000000000000000000000000000000000020000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000400000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001000010000000000000000000000000000000200000000000004000000020000000000000000000000000000000000000000000000000000000000400000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000020000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000800000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000400000000000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000010000000000000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000008100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000020010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000020000000000000000000000040000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000400000000000000000000000000000000000000000000000000000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000040000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001000000000000400000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000800000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000200000000000000000000000000000000000', '[{"opens": true, "start": 0, "length": 242, "section": "Home"}]');
INSERT INTO fetchmill.search_entry VALUES (4, '17e6ebed-b0c7-7498-8e36-d12eac77fa54', 51, 2, 0, false, 'english', '127.0.91.104', '''a 2'' ''about 1'' ''and 3'' ''by 2'' ''come 1'' ''day 1'' ''everi 1'' ''for 1'' ''grain 1'' ''grind 1'' ''has 1'' ''in 1'' ''is 2'' ''its 1'' ''keep 1'' ''ledger 1'' ''long 1'' ''lost 1'' ''mill 1'' ''miller 1'' ''night 1'' ''nobodi 1'' ''noth 1'' ''of 2'' ''on 1'' ''page 1'' ''river 1'' ''sack 1'' ''same 3'' ''same t'' ''so 1'' ''that 2'' ''the 5'' ''the t'' ''this 1'' ''three 1'' ''to 1'' ''turn 1'' ''villag 1'' ''wait 1'' ''wheel 1''', ' the same
 the same this page is about the same a mill on the river grind the grain of three villag and its wheel turn by day and by night the miller keep a ledger of everi sack that come in so that noth is lost and nobodi has to wait for long
 ', '\x0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000040000000000000000000000000000000000000000000000000010000000000000000000000000000000000000000000000000000080000000020000000000000000000000000000000000000000000000000000102000000000000000000000400000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000002000000000000000000000000000000000000000000000000000000000020000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000040000000000000000000000000000000000004000000000000000000000000000000000000800000000000000000000000000000000000000000000000000000000000000000000000000080000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000400000000000000000000000100000002000000000000000000000000000000000000040000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000400000000000000000000000000000000000000000000000000000000000000000000000020000000000000000000000000000000000000000000000000000000000040000000000000000000000000000000000000000000000000000000000000000000000000000000000000000400000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001000000000000000000000000000000000000200000000000004000000020000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000020000000000000000000000000000000000000000000000000000000020000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000400000000000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000010000000000000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000020010000000000000000000000000000000004000000000000000000000000000000000000000000000000000000000000000000000000000000000020000000000000000000000040000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000008000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000400000000000000000000000000000000000000000000000000000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000040000000000000000000000000000000000000000000000000000000000000000000000000040000000000000000000000000000000000000001000000000000400000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000800000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000200000000000000000000000000000000000', '[{"opens": true, "start": 0, "length": 250, "section": "The same"}]');
INSERT INTO fetchmill.search_entry VALUES (5, '562893cf-8e3b-6a40-6127-f8ab009f6108', 49, 1, 0, false, 'english', '127.0.91.104', '''a 2'' ''about 1'' ''and 3'' ''by 2'' ''come 1'' ''day 1'' ''everi 1'' ''for 1'' ''grain 1'' ''grind 1'' ''has 1'' ''in 1'' ''is 2'' ''its 1'' ''keep 1'' ''ledger 1'' ''long 1'' ''lost 1'' ''mill 1'' ''miller 1'' ''night 1'' ''nobodi 1'' ''noth 1'' ''of 2'' ''on 1'' ''pack 3'' ''pack t'' ''page 1'' ''river 1'' ''sack 1'' ''so 1'' ''that 2'' ''the 3'' ''this 1'' ''three 1'' ''to 1'' ''turn 1'' ''villag 1'' ''wait 1'' ''wheel 1''', ' pack
 pack this page is about pack a mill on the river grind the grain of three villag and its wheel turn by day and by night the miller keep a ledger of everi sack that come in so that noth is lost and nobodi has to wait for long
 ', '\x0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000010000000000000000000000000000000000000000000000010000000000000000000000000000000000000000100000000000000000000000000000000000040000000000000000000000000000000000000000000000000010000000000000000000000000000000000000000000000000000080000000020000000000000000000000000000000000000000000000000000102000000000000000000000400000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000002000000000000000000000000000000000000000000000000000000000020000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000040000000000000000000000000000000000004000000000000000000000000000000000000800000000000000000000000000000000000000000000000000000000000000000000000000080000000000000000000000000000000000000000000000000000000000000000000000000008000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000002000000000000000000000000000000000000040000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000400000000000000000000000000000000000000000000000000000000000000000000000020000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000400000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001000000000000000000000000000000000000200000000000004000000020000000000400000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000020000000000000000000000000000000000000000000000000800000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000400000000000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000010000000000000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000020010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000020000000000000000000000040000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000400000000000000000000000000000000000000000000000000000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000040000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001000000000000400000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000010000000000000000000000000000000000000000000000000000000000000000800000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000200000000000000000000000000000000000', '[{"opens": true, "start": 0, "length": 246, "section": "Packed"}]');
INSERT INTO fetchmill.search_entry VALUES (6, '147d067d-460d-5ed4-141b-add8f9967f9f', 4, 1, 0, false, 'english', '127.0.91.104', '''guid 3'' ''guid t'' ''open 1'' ''sluic 1'' ''the 1''', ' guid
 guid open the sluic
 ', '\x0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000004000000000000000000000000000000000000000000000000000000000000000000000000000004000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000004000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000040000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000', '[{"opens": true, "start": 0, "length": 25, "section": "Guide"}]');
INSERT INTO fetchmill.search_entry VALUES (7, '70325754-d9ff-d792-cc52-e7f0925d6bc7', 49, 1, 0, false, 'english', '127.0.91.104', '''a 2'' ''about 1'' ''and 3'' ''app t'' ''by 2'' ''come 1'' ''day 1'' ''everi 1'' ''for 1'' ''grain 1'' ''grind 1'' ''has 1'' ''in 1'' ''is 2'' ''its 1'' ''keep 1'' ''ledger 1'' ''long 1'' ''lost 1'' ''mill 1'' ''miller 1'' ''night 1'' ''nobodi 1'' ''noth 1'' ''of 2'' ''on 1'' ''page 1'' ''render 3'' ''river 1'' ''sack 1'' ''so 1'' ''that 2'' ''the 3'' ''this 1'' ''three 1'' ''to 1'' ''turn 1'' ''villag 1'' ''wait 1'' ''wheel 1''', ' app
 render this page is about render a mill on the river grind the grain of three villag and its wheel turn by day and by night the miller keep a ledger of everi sack that come in so that noth is lost and nobodi has to wait for long
 ', '\x0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000040000000000000000000000000000000000000000000000000010000000000000000000000000000000000000000000000000000080000000020000000000000000000000000000000000000000000000000000102000000000000000000000400000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000002000000000000000000000000000000000000000000000000000000000020000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000040000000000000000000000000000000000004000000000000000000000000000000000000800000000000000000000000000000000000000000000000000000000000000000000000000080000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100400002000000000000000000000000000000000000040000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000400000000000000000000000000000000000000000000000000000000000000000000000020000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000400000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001000000000000000000000000000000000000200000000000004000000020000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000020000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000400000000000001000000000000000000800000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000002000000000000000000000000010000000000000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000100000000000000020010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000020000000000000000000000040000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000400000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000400000000000000000000000000000000000000000000000000000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000040000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001000000000000400000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000800000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000200000000000000000000000000000000000', '[{"opens": true, "start": 0, "length": 250, "section": "Rendered"}]');
INSERT INTO fetchmill.search_entry VALUES (8, '3c6f8a9b-5c45-8252-9c30-2adf25862c09', 53, 3, 0, false, 'english', '127.0.91.104', '''a 2'' ''about 1'' ''and 3'' ''by 2'' ''come 1'' ''day 1'' ''everi 1'' ''for 1'' ''grain 1'' ''grind 1'' ''has 1'' ''in 1'' ''is 2'' ''its 1'' ''keep 1'' ''ledger 1'' ''long 1'' ''lost 1'' ''mill 1'' ''miller 1'' ''night 1'' ''nobodi 1'' ''noth 1'' ''of 2'' ''on 1'' ''page 1'' ''revis 3'' ''revis t'' ''river 1'' ''sack 1'' ''so 1'' ''that 2'' ''the 3'' ''this 1'' ''three 1'' ''to 1'' ''turn 1'' ''villag 1'' ''wait 1'' ''wheel 1'' ''坊 3'' ''坊 t'' ''磨 3'' ''磨 t'' ''磨 坊 3'' ''磨 坊 t''', ' revis 磨 坊
 revis 磨 坊 this page is about revis 磨 坊 a mill on the river grind the grain of three villag and its wheel turn by day and by night the miller keep a ledger of everi sack that come in so that noth is lost and nobodi has to wait for long
 ', '\x0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000020000000000000000000000000000000000000000000000000000000000000000010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000040000000000000000000000000000000000000000000000000010000000000000000000000000000000000000000000000000000080000000020000000000000000000000000000000000000000000000000000102000000000000000000000400000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000002000000000000000000000000000000080000000000000000000000000020000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000040000000000000000000000000000000000004000000000000000000000000000000000000800000000000000000000000000000000000010000000000000000000000000000000000000080000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000002000000000000000000000000000000000000040000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000400000000000000000000000000000000000000000000000000000000000000000000000020000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000400000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001000000000000000000000000000000000000200000000000004000000020000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000020000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000004000000000000000000000000000000000000000400000000000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000010000000000000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000020010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000020000000000000000000000040000000000000000000000000000000000000000000000000000000000000000000000000000000000010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000400000000000020000000000000000000000000000000000000000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000040000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000080000000000001000000000000400000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000800000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000200000000000000000000000000000000000', '[{"opens": true, "start": 0, "length": 254, "section": "Revised 磨坊"}]');
INSERT INTO fetchmill.search_entry VALUES (10, '0c6f2243-a7f3-f453-61d1-735f3aacc1e7', 51, 2, 0, true, 'english', '127.0.91.104', '''a 2'' ''about 1'' ''and 3'' ''by 2'' ''come 1'' ''day 1'' ''everi 1'' ''for 1'' ''grain 1'' ''grind 1'' ''has 1'' ''in 5'' ''in t'' ''is 2'' ''its 1'' ''keep 1'' ''ledger 1'' ''long 1'' ''lost 1'' ''mill 1'' ''miller 1'' ''night 1'' ''nobodi 1'' ''noth 1'' ''of 2'' ''on 1'' ''page 1'' ''river 1'' ''sack 1'' ''sign 3'' ''sign t'' ''so 1'' ''that 2'' ''the 3'' ''this 1'' ''three 1'' ''to 1'' ''turn 1'' ''villag 1'' ''wait 1'' ''wheel 1''', ' sign in
 sign in this page is about sign in a mill on the river grind the grain of three villag and its wheel turn by day and by night the miller keep a ledger of everi sack that come in so that noth is lost and nobodi has to wait for long
 ', '\x0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000010000000000200000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000040000000000000000000000000000000000000000000000000010000000000000000000000000000000000000000000000000000080000000020000000000000000000000000000000000000000000000000000102000000000000000000000400000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000002000000000000000000000000000000000000000000000000000000000020000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000040000000000000000000000000000000000004000000000000000000000000000000000000800000000000000000000000000000000000000000000000000000000000000000000000000080000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000002000000000000000000000000000000000000040000000000000000000000000000000000000000000000000000000000000000000000000000000200000000000000000000000000000000000000000000000000000000000000000400000000000000000000000000000000000000000000000000000000000000000000000020000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000400000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001000000000000000000000000000000000000200000000000004000000020000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000020000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000400000000000001000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000010000000000000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000020010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000020000000000000000000000040000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001000000000000000000000000000000000000000400000000000000000000000000000000000000000000000000000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000040000000000000000000000000000040000000000000000000000000000000000000000000000000000000000000000000000000000000000001000000000000400000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000800000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000200000000000000000000000000000000000', '[{"opens": true, "start": 0, "length": 252, "section": "Signed in"}]');
INSERT INTO fetchmill.search_entry VALUES (11, '6879e7fa-f5eb-9a5d-e8b8-3573593ca60d', 4, 1, 0, true, 'english', '127.0.91.104', '''good 1'' ''harvest 1'' ''report t'' ''the 1'' ''was 1''', ' report
 the harvest was good
 ', '\x0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000004000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000004000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000400000000004000000000000000000000000000000000000000000000000000', '[{"start": 0, "length": 21, "fragment": "#page=1"}]');
INSERT INTO fetchmill.search_entry VALUES (12, 'fe4dd1c9-a20b-f6c3-3af1-5f0ad73695ab', 51, 2, 0, false, 'english', '127.0.91.105', '''0 3'' ''0 t'' ''a 2'' ''about 1'' ''and 3'' ''articl 3'' ''articl t'' ''by 2'' ''come 1'' ''day 1'' ''everi 1'' ''for 1'' ''grain 1'' ''grind 1'' ''has 1'' ''in 1'' ''is 2'' ''its 1'' ''keep 1'' ''ledger 1'' ''long 1'' ''lost 1'' ''mill 1'' ''miller 1'' ''night 1'' ''nobodi 1'' ''noth 1'' ''of 2'' ''on 1'' ''page 1'' ''river 1'' ''sack 1'' ''so 1'' ''that 2'' ''the 3'' ''this 1'' ''three 1'' ''to 1'' ''turn 1'' ''villag 1'' ''wait 1'' ''wheel 1''', ' articl 0
 articl 0 this page is about articl 0 a mill on the river grind the grain of three villag and its wheel turn by day and by night the miller keep a ledger of everi sack that come in so that noth is lost and nobodi has to wait for long
 ', '\x0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000040000000000000000000000000000000000000000000000000000000000000000000010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000040000000000000000000000000000000000000000000000000010000000000000000000000000000000000000000000000000000080000000020000000000000000000000000000000000000000000000000000102000000000000000000000400000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000002000000000000000000000000000000000000000000000000000000000020000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000040000000000000000000000000000000000004000000000000000000000000000000000000800000000000000000000000000000000000000000000000000000000000000000000000000080000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000002000000000000000000000000000000000000040000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000400000000000000000000000000000000000000000000000000000000000000000000000020000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000400000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001000000000000000000000000000000000000200000000000004000000020000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000020000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000040000000000400000000000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000010000000000000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000020010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000020000000000000000000000040000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000020000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000400000000000000000000000000000000000000000000000000000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000008000000000000000000000000000000000040000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001000000000000400000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000002000000000000000000000000000000000000800000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000002000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000200000000000000000000000000000000000', '[{"opens": true, "start": 0, "length": 252, "section": "Article 0"}]');


INSERT INTO fetchmill.site VALUES ('', '-infinity', '-infinity', '00:00:00', '-infinity', 0, 0, NULL, '-infinity', 0, 0, '00:00:00', 2147483647, 0, false);
INSERT INTO fetchmill.site VALUES ('sec.gov', '-infinity', '-infinity', '00:00:00', '-infinity', 0, 0, NULL, '-infinity', 0, 0, '00:00:12', NULL, NULL, false);
INSERT INTO fetchmill.site VALUES ('127.0.91.104', '1970-01-01 00:00:00+00', '1970-01-01 00:00:00+00', '00:00:00', '1970-01-01 00:00:00+00', 0, 0, NULL, '2026-12-31', 19, 0, NULL, NULL, NULL, false);
INSERT INTO fetchmill.site VALUES ('example.org', '-infinity', '-infinity', '00:00:00', '-infinity', 0, 0, NULL, '-infinity', 0, 0, '00:00:08.571428', NULL, NULL, false);
INSERT INTO fetchmill.site VALUES ('127.0.91.105', '1970-01-01 00:00:00+00', '1970-01-01 00:00:00+00', '00:00:00', '1970-01-01 00:00:00+00', 0, 0, NULL, '2026-12-31', 1, 0, NULL, NULL, NULL, false);


INSERT INTO fetchmill.tally VALUES (1, '2026-12-31 11:04:45.590631+00', 'page', 'queued', '', '', '', 1, '');
INSERT INTO fetchmill.tally VALUES (1, '2026-12-31 11:04:45.621617+00', 'page', 'queued', '', '', '', 7, '');
INSERT INTO fetchmill.tally VALUES (1, '2026-12-31 11:04:45.632348+00', 'page', 'done', '', 'http', 'new', 1, '');
INSERT INTO fetchmill.tally VALUES (1, '2026-12-31 11:04:45.632348+00', 'page', 'queued', '', '', '', -1, '');
INSERT INTO fetchmill.tally VALUES (1, '2026-12-31 11:04:45.646813+00', 'page', 'done', '', 'http', 'new', 1, '');
INSERT INTO fetchmill.tally VALUES (1, '2026-12-31 11:04:45.646813+00', 'page', 'queued', '', '', '', -1, '');
INSERT INTO fetchmill.tally VALUES (1, '2026-12-31 11:04:45.651356+00', 'page', 'done', '', 'http', 'new', 3, '');
INSERT INTO fetchmill.tally VALUES (1, '2026-12-31 11:04:45.651356+00', 'page', 'failed', 'upstream_status', '', '', 1, '');
INSERT INTO fetchmill.tally VALUES (1, '2026-12-31 11:04:45.651356+00', 'page', 'queued', '', '', '', -4, '');
INSERT INTO fetchmill.tally VALUES (1, '2026-12-31 11:04:45.65438+00', 'page', 'done', '', 'markdown', 'new', 1, '');
INSERT INTO fetchmill.tally VALUES (1, '2026-12-31 11:04:45.65438+00', 'page', 'queued', '', '', '', -1, '');
INSERT INTO fetchmill.tally VALUES (1, '2026-12-31 11:04:46.010309+00', 'page', 'done', '', 'browser', 'new', 1, '');
INSERT INTO fetchmill.tally VALUES (1, '2026-12-31 11:04:46.010309+00', 'page', 'queued', '', '', '', -1, '');
INSERT INTO fetchmill.tally VALUES (1, '2026-12-31 11:04:46.115318+00', 'page', 'done', '', 'browser', 'new', -1, '');
INSERT INTO fetchmill.tally VALUES (1, '2026-12-31 11:04:46.115318+00', 'page', 'done', '', 'http', 'new', -5, '');
INSERT INTO fetchmill.tally VALUES (1, '2026-12-31 11:04:46.115318+00', 'page', 'done', '', 'markdown', 'new', -1, '');
INSERT INTO fetchmill.tally VALUES (1, '2026-12-31 11:04:46.115318+00', 'page', 'failed', 'upstream_status', '', '', -1, '');
INSERT INTO fetchmill.tally VALUES (1, '2026-12-31 11:04:46.115318+00', 'page', 'queued', '', '', '', 8, '');
INSERT INTO fetchmill.tally VALUES (1, '2026-12-31 11:04:46.147555+00', 'page', 'done', '', 'http', 'changed', 1, '');
INSERT INTO fetchmill.tally VALUES (1, '2026-12-31 11:04:46.147555+00', 'page', 'queued', '', '', '', -1, '');
INSERT INTO fetchmill.tally VALUES (1, '2026-12-31 11:04:46.168052+00', 'page', 'failed', 'upstream_status', '', '', 1, '');
INSERT INTO fetchmill.tally VALUES (1, '2026-12-31 11:04:46.168052+00', 'page', 'done', '', 'http', 'same', 3, '');
INSERT INTO fetchmill.tally VALUES (1, '2026-12-31 11:04:46.168052+00', 'page', 'failed', 'upstream_status', '', 'gone', 1, '');
INSERT INTO fetchmill.tally VALUES (1, '2026-12-31 11:04:46.168052+00', 'page', 'queued', '', '', '', -5, '');
INSERT INTO fetchmill.tally VALUES (1, '2026-12-31 11:04:46.180625+00', 'page', 'done', '', 'markdown', 'same', 1, '');
INSERT INTO fetchmill.tally VALUES (1, '2026-12-31 11:04:46.180625+00', 'page', 'queued', '', '', '', -1, '');
INSERT INTO fetchmill.tally VALUES (1, '2026-12-31 11:04:46.34708+00', 'page', 'done', '', 'browser', 'same', 1, '');
INSERT INTO fetchmill.tally VALUES (1, '2026-12-31 11:04:46.34708+00', 'page', 'queued', '', '', '', -1, '');
INSERT INTO fetchmill.tally VALUES (2, '2026-12-31 11:04:46.439387+00', 'page', 'queued', '', '', '', 3, '');
INSERT INTO fetchmill.tally VALUES (2, '2026-12-31 11:04:46.463479+00', 'page', 'queued', '', '', '', -1, '');
INSERT INTO fetchmill.tally VALUES (2, '2026-12-31 11:04:46.463479+00', 'page', 'done', '', 'http', 'new', 1, '');
INSERT INTO fetchmill.tally VALUES (2, '2026-12-31 11:04:46.475503+00', 'page', 'queued', '', '', '', -1, '');
INSERT INTO fetchmill.tally VALUES (2, '2026-12-31 11:04:46.475503+00', 'page', 'done', '', 'http', 'new', 1, '');
INSERT INTO fetchmill.tally VALUES (2, '2026-12-31 11:04:46.632627+00', 'page', 'queued', '', '', '', -1, '');
INSERT INTO fetchmill.tally VALUES (2, '2026-12-31 11:04:46.632627+00', 'page', 'done', '', 'http', 'new', 1, '');
INSERT INTO fetchmill.tally VALUES (2, '2026-12-31 11:04:46.717611+00', 'page', 'done', '', 'http', 'new', -1, '');
INSERT INTO fetchmill.tally VALUES (3, '2026-12-31 11:04:46.90161+00', 'page', 'queued', '', '', '', 3, '');
INSERT INTO fetchmill.tally VALUES (3, '2026-12-31 11:04:46.91738+00', 'page', 'done', '', 'http', 'new', 1, '');
INSERT INTO fetchmill.tally VALUES (3, '2026-12-31 11:04:46.91738+00', 'page', 'queued', '', '', '', -1, '');


INSERT INTO fetchmill.tombstone OVERRIDING SYSTEM VALUE VALUES (1, 2, '2026-12-31 11:04:46.717777+00', 'http://127.0.91.104:41155/erased', '{dc45a2d1b3a555fbef69ed85fc60fbc2d3990258c34b17c129f9c4d96d7c4118}');
INSERT INTO fetchmill.tombstone OVERRIDING SYSTEM VALUE VALUES (2, 0, '2026-12-31 11:04:46.719839+00', 'http://127.0.91.104:41155/erased', '{dc45a2d1b3a555fbef69ed85fc60fbc2d3990258c34b17c129f9c4d96d7c4118}');


INSERT INTO fetchmill.upload VALUES ('f0dce7f1-42db-4d74-b04b-d785a2481eba', 1, 0, 0, 0);
INSERT INTO fetchmill.upload VALUES ('3d4cc188-bc08-4107-8d55-10d4e09bd282', 2, 1, 1, 3);
INSERT INTO fetchmill.upload VALUES ('d479630f-b9f9-4ce5-ac95-2377c9271c0a', 3, 1, 1, 3);


INSERT INTO fetchmill.upload_chunk VALUES ('3d4cc188-bc08-4107-8d55-10d4e09bd282', 0);
INSERT INTO fetchmill.upload_chunk VALUES ('d479630f-b9f9-4ce5-ac95-2377c9271c0a', 0);


INSERT INTO fetchmill.version VALUES (1, 'de659212-b5b7-5410-368a-3ecf0521bf68', 1, NULL, 3, false, 'http://127.0.91.104:41155/', '127.0.91.104', 'text/html', 'auto', '', '\xf0a0cd0c3c656c2ec60641f8f13b37e7e4ff29a88f6da40a89d242a20f9a38a2', NULL, 'Home', NULL, 'en', '# Home

This page is about Home. A mill on the river grinds the grain of three villages, and its wheel turns by day and by night.

The miller keeps a ledger of every sack that comes in, so that nothing is lost and nobody has to wait for long.', 'http://127.0.91.104:41155/changes	/changes
http://127.0.91.104:41155/goes	/goes
http://127.0.91.104:41155/stays	/stays
http://127.0.91.104:41155/moved	/moved
http://127.0.91.104:41155/packed	/packed
http://127.0.91.104:41155/app	/app
http://127.0.91.104:41155/missing	/missing', NULL, NULL, 0.875, NULL, NULL, '{"json_ld": [], "open_graph": {}}', '', 0);
INSERT INTO fetchmill.version VALUES (2, '3c6f8a9b-5c45-8252-9c30-2adf25862c09', 2, NULL, 3, false, 'http://127.0.91.104:41155/changes', '127.0.91.104', 'text/html', 'auto', '', '\xdc01527704851764ddcc46beeb50095cc61a6b33d316b8fa8848085c2e1153b0', NULL, 'First draft', NULL, 'en', '# First draft

This page is about First draft. A mill on the river grinds the grain of three villages, and its wheel turns by day and by night.

The miller keeps a ledger of every sack that comes in, so that nothing is lost and nobody has to wait for long.', '', NULL, NULL, 1, NULL, NULL, '{"json_ld": [], "open_graph": {}}', '', 0);
INSERT INTO fetchmill.version VALUES (3, '3f9e6874-eb88-511f-437b-d4d1fb346033', 3, NULL, 3, false, 'http://127.0.91.104:41155/goes', '127.0.91.104', 'text/html', 'auto', '', '\xdfe5cce3e4c47163c3b1577f8d6112ae31e3ecefb35a6072bda84f4532d85606', NULL, 'Soon gone', NULL, 'en', '# Soon gone

This page is about Soon gone. A mill on the river grinds the grain of three villages, and its wheel turns by day and by night.

The miller keeps a ledger of every sack that comes in, so that nothing is lost and nobody has to wait for long.', '', NULL, NULL, 1, NULL, NULL, '{"json_ld": [], "open_graph": {}}', '', 0);
INSERT INTO fetchmill.version VALUES (4, '17e6ebed-b0c7-7498-8e36-d12eac77fa54', 4, NULL, 3, false, 'http://127.0.91.104:41155/stays', '127.0.91.104', 'text/html', 'auto', '', '\x1b3db36c634b4ddacfadfa25a72376d2fcdc8a772faff8704f6432e0cf60c019', NULL, 'The same', NULL, 'en', '# The same

This page is about The same. A mill on the river grinds the grain of three villages, and its wheel turns by day and by night.

The miller keeps a ledger of every sack that comes in, so that nothing is lost and nobody has to wait for long.', '', NULL, NULL, 1, NULL, NULL, '{"json_ld": [], "open_graph": {}}', '', 0);
INSERT INTO fetchmill.version VALUES (5, '562893cf-8e3b-6a40-6127-f8ab009f6108', 5, NULL, 3, false, 'http://127.0.91.104:41155/packed', '127.0.91.104', 'text/html', 'auto', '', '\x0b0ca73b38a687ef58bc6e96bdaf338399bab0be8963ca234a5708c500ffe3a0', NULL, 'Packed', NULL, 'en', '# Packed

This page is about Packed. A mill on the river grinds the grain of three villages, and its wheel turns by day and by night.

The miller keeps a ledger of every sack that comes in, so that nothing is lost and nobody has to wait for long.', '', NULL, NULL, 1, NULL, NULL, '{"json_ld": [], "open_graph": {}}', '', 0);
INSERT INTO fetchmill.version VALUES (6, '147d067d-460d-5ed4-141b-add8f9967f9f', 7, NULL, 3, false, 'http://127.0.91.104:41155/moved', '127.0.91.104', 'text/markdown', 'auto', '', '\xb746ed35a4a1de7ef9213b48cc4338eaa586e8386a72db057a764216b33d557e', '\xb746ed35a4a1de7ef9213b48cc4338eaa586e8386a72db057a764216b33d557e', 'Guide', NULL, NULL, '# Guide

Open the sluice.
', '', NULL, NULL, NULL, NULL, NULL, NULL, '', 0);
INSERT INTO fetchmill.version VALUES (7, '70325754-d9ff-d792-cc52-e7f0925d6bc7', 8, NULL, 3, false, 'http://127.0.91.104:41155/app', '127.0.91.104', 'text/html', 'auto', '', '\x4d13a684c2c9169a73a3ad6ad8365a3e35aeed7d56c61af41b69c13c9dc44f60', NULL, 'App', NULL, NULL, '# Rendered

This page is about Rendered. A mill on the river grinds the grain of three villages, and its wheel turns by day and by night.

The miller keeps a ledger of every sack that comes in, so that nothing is lost and nobody has to wait for long.', '', NULL, NULL, 1, NULL, NULL, '{"json_ld": [], "open_graph": {}}', '', 0);
INSERT INTO fetchmill.version VALUES (8, '3c6f8a9b-5c45-8252-9c30-2adf25862c09', 9, NULL, 3, false, 'http://127.0.91.104:41155/changes', '127.0.91.104', 'text/html', 'auto', '', '\xf3841140fcf099656dad141659993ca465081ad76d635268d6bdc65170f1208d', NULL, 'Revised 磨坊', NULL, 'en', '# Revised 磨坊

This page is about Revised 磨坊. A mill on the river grinds the grain of three villages, and its wheel turns by day and by night.

The miller keeps a ledger of every sack that comes in, so that nothing is lost and nobody has to wait for long.', '', NULL, NULL, 1, NULL, NULL, '{"json_ld": [], "open_graph": {}}', '', 0);
INSERT INTO fetchmill.version VALUES (10, '0c6f2243-a7f3-f453-61d1-735f3aacc1e7', 18, NULL, 3, true, 'http://127.0.91.104:41155/signed-in', '127.0.91.104', 'text/html', 'auto', '', '\x868066a6a24b5d9681571d481792e8d96de7447723a10dbd456402c0da27a3ec', NULL, 'Signed in', NULL, 'en', '# Signed in

This page is about Signed in. A mill on the river grinds the grain of three villages, and its wheel turns by day and by night.

The miller keeps a ledger of every sack that comes in, so that nothing is lost and nobody has to wait for long.', '', NULL, NULL, 1, NULL, NULL, '{"json_ld": [], "open_graph": {}}', '', 0);
INSERT INTO fetchmill.version VALUES (11, '6879e7fa-f5eb-9a5d-e8b8-3573593ca60d', 19, '2024-03-05 11:00:00+00', 3, true, 'http://127.0.91.104:41155/report', '127.0.91.104', 'application/pdf', 'auto', '', '\x2a89d6d7fdfdd83eef37d3c27b358732b6e9b63a300960374c474978c72fffd5', '\x65e43a6570cd819d609f186d5aeafdcd8e6c8a05f825d59d03d1b1943c702000', 'Report', 'The Miller', NULL, 'The harvest was good.', '', '[{"offset": 0, "fragment": "page=1"}]', NULL, NULL, NULL, NULL, NULL, '', 0);
INSERT INTO fetchmill.version VALUES (12, 'fe4dd1c9-a20b-f6c3-3af1-5f0ad73695ab', 20, NULL, 3, false, 'http://127.0.91.105:44383/0', '127.0.91.105', 'text/html', 'auto', '', '\x62e081ed02acbe26c35192eca447f57fe950b4094ffd5c50bd3bc8e352c0a611', NULL, 'Article 0', NULL, 'en', '# Article 0

This page is about Article 0. A mill on the river grinds the grain of three villages, and its wheel turns by day and by night.

The miller keeps a ledger of every sack that comes in, so that nothing is lost and nobody has to wait for long.', '', NULL, NULL, 1, NULL, NULL, '{"json_ld": [], "open_graph": {}}', '', 0);


INSERT INTO fetchmill.visit VALUES (1, 'de659212-b5b7-5410-368a-3ecf0521bf68', '2026-12-31 11:04:45.614138+00', 1, 8337822210419236617, 653, 200, true, false, false, false, 'site', 'http://127.0.91.104:41155/', 'http://127.0.91.104:41155/', 'http', NULL, 'new', 'fetchmill/0.0.0-20261231110427-6ee00c52d729+dirty', '\xc620343dad3b613bcbc3ffec6defdca526bb32e6f5e950e2715e8c1236a1e845', NULL, NULL, '\xf0a0cd0c3c656c2ec60641f8f13b37e7e4ff29a88f6da40a89d242a20f9a38a2', '{"date": "Thu, 31 Dec 2026 11:04:45 GMT", "content-type": "text/html; charset=utf-8", "content-length": "653"}', '[]', '{}', NULL, NULL, NULL, NULL, NULL);
INSERT INTO fetchmill.visit VALUES (2, '3c6f8a9b-5c45-8252-9c30-2adf25862c09', '2026-12-31 11:04:45.641619+00', 2, 8337822210419236617, 418, 200, true, false, false, false, 'site', 'http://127.0.91.104:41155/changes', 'http://127.0.91.104:41155/changes', 'http', NULL, 'new', 'fetchmill/0.0.0-20261231110427-6ee00c52d729+dirty', '\xebccd7a09c77d643009126d3db0ea7e7a3aaa5224f893d493709b12c1130056c', NULL, NULL, '\xdc01527704851764ddcc46beeb50095cc61a6b33d316b8fa8848085c2e1153b0', '{"date": "Thu, 31 Dec 2026 11:04:45 GMT", "content-type": "text/html; charset=utf-8", "content-length": "418"}', '[]', '{}', NULL, NULL, NULL, NULL, NULL);
INSERT INTO fetchmill.visit VALUES (3, '3f9e6874-eb88-511f-437b-d4d1fb346033', '2026-12-31 11:04:45.64214+00', 3, 8337822210419236617, 412, 200, true, false, false, false, 'site', 'http://127.0.91.104:41155/goes', 'http://127.0.91.104:41155/goes', 'http', NULL, 'new', 'fetchmill/0.0.0-20261231110427-6ee00c52d729+dirty', '\x6ffaa203bb653763338e6d812ab87a0b6a10973089b0dc4dc4d9449185d575f3', NULL, NULL, '\xdfe5cce3e4c47163c3b1577f8d6112ae31e3ecefb35a6072bda84f4532d85606', '{"date": "Thu, 31 Dec 2026 11:04:45 GMT", "content-type": "text/html; charset=utf-8", "content-length": "412"}', '[]', '{}', NULL, NULL, NULL, NULL, NULL);
INSERT INTO fetchmill.visit VALUES (4, '17e6ebed-b0c7-7498-8e36-d12eac77fa54', '2026-12-31 11:04:45.644721+00', 4, 8337822210419236617, 409, 200, true, false, false, false, 'site', 'http://127.0.91.104:41155/stays', 'http://127.0.91.104:41155/stays', 'http', NULL, 'new', 'fetchmill/0.0.0-20261231110427-6ee00c52d729+dirty', '\xf890ed0b21c571e0682337da02fff6594ca3aab13a8335b1edcb93e0474d464f', NULL, NULL, '\x1b3db36c634b4ddacfadfa25a72376d2fcdc8a772faff8704f6432e0cf60c019', '{"date": "Thu, 31 Dec 2026 11:04:45 GMT", "etag": "\"1\"", "content-type": "text/html; charset=utf-8", "content-length": "409"}', '[]', '{}', NULL, NULL, NULL, NULL, NULL);
INSERT INTO fetchmill.visit VALUES (5, '562893cf-8e3b-6a40-6127-f8ab009f6108', '2026-12-31 11:04:45.645647+00', 5, 8337822210419236617, 403, 200, true, false, false, false, 'site', 'http://127.0.91.104:41155/packed', 'http://127.0.91.104:41155/packed', 'http', NULL, 'new', 'fetchmill/0.0.0-20261231110427-6ee00c52d729+dirty', '\x5e647ece67f986f2d0f2c8d49a07728fa186e4a3c289004167ff6ce2ed131f67', NULL, NULL, '\x0b0ca73b38a687ef58bc6e96bdaf338399bab0be8963ca234a5708c500ffe3a0', '{"date": "Thu, 31 Dec 2026 11:04:45 GMT", "content-type": "text/html; charset=utf-8", "content-length": "268", "content-encoding": "gzip"}', '[]', '{}', NULL, NULL, NULL, NULL, NULL);
INSERT INTO fetchmill.visit VALUES (6, '3519459e-63b0-3f6a-0c1a-f3bcd9872759', '2026-12-31 11:04:45.64634+00', NULL, NULL, 19, 404, true, false, false, false, 'site', 'http://127.0.91.104:41155/missing', 'http://127.0.91.104:41155/missing', NULL, 'upstream_status', NULL, 'fetchmill/0.0.0-20261231110427-6ee00c52d729+dirty', '\xb16e15764b8bc06c5c3f9f19bc8b99fa48e7894aa5a6ccdad65da49bbf564793', NULL, NULL, NULL, '{"date": "Thu, 31 Dec 2026 11:04:45 GMT", "content-type": "text/plain; charset=utf-8", "content-length": "19", "x-content-type-options": "nosniff"}', '[]', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO fetchmill.visit VALUES (7, '147d067d-460d-5ed4-141b-add8f9967f9f', '2026-12-31 11:04:45.644884+00', 6, 8337822210419236617, 26, 200, true, false, false, false, 'site', 'http://127.0.91.104:41155/moved', 'http://127.0.91.104:41155/guide.md', 'markdown', NULL, 'new', 'fetchmill/0.0.0-20261231110427-6ee00c52d729+dirty', '\xb746ed35a4a1de7ef9213b48cc4338eaa586e8386a72db057a764216b33d557e', NULL, NULL, '\xb746ed35a4a1de7ef9213b48cc4338eaa586e8386a72db057a764216b33d557e', '{"date": "Thu, 31 Dec 2026 11:04:45 GMT", "content-type": "text/markdown", "content-length": "26"}', '[{"url": "http://127.0.91.104:41155/moved", "status": 301, "location": "/guide.md"}]', '{}', NULL, NULL, NULL, NULL, NULL);
INSERT INTO fetchmill.visit VALUES (8, '70325754-d9ff-d792-cc52-e7f0925d6bc7', '2026-12-31 11:04:45.646016+00', 7, 8337822210419236617, 70, 200, true, false, false, false, 'site', 'http://127.0.91.104:41155/app', 'http://127.0.91.104:41155/app', 'browser', NULL, 'new', 'fetchmill/0.0.0-20261231110427-6ee00c52d729+dirty', '\x0a69287ffff43d87f67150ea8cc3473490d5908075625a6f82a865be454458f6', '\xf0acb3a3e564aabe9aa0dca12a3b7bf6e37993045ee688007e11f6ff87affac5', 'http://127.0.91.104:41155/app', '\x4d13a684c2c9169a73a3ad6ad8365a3e35aeed7d56c61af41b69c13c9dc44f60', '{"date": "Thu, 31 Dec 2026 11:04:45 GMT", "content-type": "text/html; charset=utf-8", "content-length": "70"}', '[]', '{}', NULL, NULL, NULL, NULL, NULL);
INSERT INTO fetchmill.visit VALUES (9, '3c6f8a9b-5c45-8252-9c30-2adf25862c09', '2026-12-31 11:04:46.126117+00', 8, 8337822210419236617, 427, 200, true, false, false, false, 'site', 'http://127.0.91.104:41155/changes', 'http://127.0.91.104:41155/changes', 'http', NULL, 'changed', 'fetchmill/0.0.0-20261231110427-6ee00c52d729+dirty', '\xeac9466f358e65099e665163acf21cb1f69c584d9b5efa0b2cdc84ebb1bd10cb', NULL, NULL, '\xf3841140fcf099656dad141659993ca465081ad76d635268d6bdc65170f1208d', '{"date": "Thu, 31 Dec 2026 11:04:46 GMT", "content-type": "text/html; charset=utf-8", "content-length": "427"}', '[]', '{}', NULL, NULL, NULL, NULL, NULL);
INSERT INTO fetchmill.visit VALUES (10, 'de659212-b5b7-5410-368a-3ecf0521bf68', '2026-12-31 11:04:46.12647+00', 1, 8337822210419236617, 653, 200, true, false, false, false, 'site', 'http://127.0.91.104:41155/', 'http://127.0.91.104:41155/', 'http', NULL, 'same', 'fetchmill/0.0.0-20261231110427-6ee00c52d729+dirty', '\xc620343dad3b613bcbc3ffec6defdca526bb32e6f5e950e2715e8c1236a1e845', NULL, NULL, '\xf0a0cd0c3c656c2ec60641f8f13b37e7e4ff29a88f6da40a89d242a20f9a38a2', '{"date": "Thu, 31 Dec 2026 11:04:46 GMT", "content-type": "text/html; charset=utf-8", "content-length": "653"}', '[]', '{}', NULL, NULL, NULL, NULL, NULL);
INSERT INTO fetchmill.visit VALUES (11, '3f9e6874-eb88-511f-437b-d4d1fb346033', '2026-12-31 11:04:46.130946+00', NULL, NULL, 4, 410, true, false, false, false, 'site', 'http://127.0.91.104:41155/goes', 'http://127.0.91.104:41155/goes', NULL, 'upstream_status', 'gone', 'fetchmill/0.0.0-20261231110427-6ee00c52d729+dirty', '\x55f6a88dc02579e8f6f191ee9ec91f66067b5d362434877cfbc325e4bf23aef1', NULL, NULL, NULL, '{"date": "Thu, 31 Dec 2026 11:04:46 GMT", "content-type": "text/plain", "content-length": "4"}', '[]', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO fetchmill.visit VALUES (12, '3519459e-63b0-3f6a-0c1a-f3bcd9872759', '2026-12-31 11:04:46.133801+00', NULL, NULL, 19, 404, true, false, false, false, 'site', 'http://127.0.91.104:41155/missing', 'http://127.0.91.104:41155/missing', NULL, 'upstream_status', NULL, 'fetchmill/0.0.0-20261231110427-6ee00c52d729+dirty', '\xb16e15764b8bc06c5c3f9f19bc8b99fa48e7894aa5a6ccdad65da49bbf564793', NULL, NULL, NULL, '{"date": "Thu, 31 Dec 2026 11:04:46 GMT", "content-type": "text/plain; charset=utf-8", "content-length": "19", "x-content-type-options": "nosniff"}', '[]', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO fetchmill.visit VALUES (13, '562893cf-8e3b-6a40-6127-f8ab009f6108', '2026-12-31 11:04:46.134462+00', 5, 8337822210419236617, 403, 200, true, false, false, false, 'site', 'http://127.0.91.104:41155/packed', 'http://127.0.91.104:41155/packed', 'http', NULL, 'same', 'fetchmill/0.0.0-20261231110427-6ee00c52d729+dirty', '\x5e647ece67f986f2d0f2c8d49a07728fa186e4a3c289004167ff6ce2ed131f67', NULL, NULL, '\x0b0ca73b38a687ef58bc6e96bdaf338399bab0be8963ca234a5708c500ffe3a0', '{"date": "Thu, 31 Dec 2026 11:04:46 GMT", "content-type": "text/html; charset=utf-8", "content-length": "268", "content-encoding": "gzip"}', '[]', '{}', NULL, NULL, NULL, NULL, NULL);
INSERT INTO fetchmill.visit VALUES (14, '17e6ebed-b0c7-7498-8e36-d12eac77fa54', '2026-12-31 11:04:46.131096+00', 4, NULL, NULL, 304, false, false, false, false, 'site', 'http://127.0.91.104:41155/stays', 'http://127.0.91.104:41155/stays', 'http', NULL, 'same', 'fetchmill/0.0.0-20261231110427-6ee00c52d729+dirty', NULL, NULL, NULL, '\x1b3db36c634b4ddacfadfa25a72376d2fcdc8a772faff8704f6432e0cf60c019', '{"date": "Thu, 31 Dec 2026 11:04:46 GMT"}', '[]', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO fetchmill.visit VALUES (15, '147d067d-460d-5ed4-141b-add8f9967f9f', '2026-12-31 11:04:46.132311+00', 6, 8337822210419236617, 26, 200, true, false, false, false, 'site', 'http://127.0.91.104:41155/moved', 'http://127.0.91.104:41155/guide.md', 'markdown', NULL, 'same', 'fetchmill/0.0.0-20261231110427-6ee00c52d729+dirty', '\xb746ed35a4a1de7ef9213b48cc4338eaa586e8386a72db057a764216b33d557e', NULL, NULL, '\xb746ed35a4a1de7ef9213b48cc4338eaa586e8386a72db057a764216b33d557e', '{"date": "Thu, 31 Dec 2026 11:04:46 GMT", "content-type": "text/markdown", "content-length": "26"}', '[{"url": "http://127.0.91.104:41155/moved", "status": 301, "location": "/guide.md"}]', '{}', NULL, NULL, NULL, NULL, NULL);
INSERT INTO fetchmill.visit VALUES (16, '70325754-d9ff-d792-cc52-e7f0925d6bc7', '2026-12-31 11:04:46.132856+00', 7, 8337822210419236617, 70, 200, true, false, false, false, 'site', 'http://127.0.91.104:41155/app', 'http://127.0.91.104:41155/app', 'browser', NULL, 'same', 'fetchmill/0.0.0-20261231110427-6ee00c52d729+dirty', '\x0a69287ffff43d87f67150ea8cc3473490d5908075625a6f82a865be454458f6', '\xf0acb3a3e564aabe9aa0dca12a3b7bf6e37993045ee688007e11f6ff87affac5', 'http://127.0.91.104:41155/app', '\x4d13a684c2c9169a73a3ad6ad8365a3e35aeed7d56c61af41b69c13c9dc44f60', '{"date": "Thu, 31 Dec 2026 11:04:46 GMT", "content-type": "text/html; charset=utf-8", "content-length": "70"}', '[]', '{}', NULL, NULL, NULL, NULL, NULL);
INSERT INTO fetchmill.visit VALUES (18, '0c6f2243-a7f3-f453-61d1-735f3aacc1e7', '2026-12-31 11:04:46.449733+00', 10, NULL, 412, 200, true, false, true, false, 'private', 'http://127.0.91.104:41155/signed-in', 'http://127.0.91.104:41155/signed-in', 'http', NULL, 'new', 'fetchmill/0.0.0-20261231110427-6ee00c52d729+dirty', '\x70531636fc02a9e5b14004d09cf532022dd00251aaec945830a5764849b8281e', NULL, NULL, '\x868066a6a24b5d9681571d481792e8d96de7447723a10dbd456402c0da27a3ec', '{"date": "Thu, 31 Dec 2026 11:04:46 GMT", "content-type": "text/html; charset=utf-8", "content-length": "412"}', '[]', '{}', NULL, '{"name": "Signed in"}', 3366851334946235663, '2026-12-31 11:04:46.474349+00', NULL);
INSERT INTO fetchmill.visit VALUES (19, '6879e7fa-f5eb-9a5d-e8b8-3573593ca60d', '2026-12-31 11:04:46.446315+00', 11, NULL, 855, 200, true, false, true, false, 'private', 'http://127.0.91.104:41155/report', 'http://127.0.91.104:41155/report', 'http', NULL, 'new', 'fetchmill/0.0.0-20261231110427-6ee00c52d729+dirty', '\x65e43a6570cd819d609f186d5aeafdcd8e6c8a05f825d59d03d1b1943c702000', NULL, NULL, '\x2a89d6d7fdfdd83eef37d3c27b358732b6e9b63a300960374c474978c72fffd5', '{"date": "Thu, 31 Dec 2026 11:04:46 GMT", "content-type": "application/pdf", "content-length": "855"}', '[]', '{}', NULL, '{"name": null}', 3366851334946235663, '2026-12-31 11:04:46.631265+00', NULL);
INSERT INTO fetchmill.visit VALUES (20, 'fe4dd1c9-a20b-f6c3-3af1-5f0ad73695ab', '2026-12-31 11:04:46.914885+00', 12, 8337822210419236617, 412, 200, true, false, false, false, 'paused', 'http://127.0.91.105:44383/0', 'http://127.0.91.105:44383/0', 'http', NULL, 'new', 'fetchmill/0.0.0-20261231110427-6ee00c52d729+dirty', '\xec73bedd9727c4979a7032725f89bff5422ad3fc30c55389659501dbd79be297', NULL, NULL, '\x62e081ed02acbe26c35192eca447f57fe950b4094ffd5c50bd3bc8e352c0a611', '{"date": "Thu, 31 Dec 2026 11:04:46 GMT", "content-type": "text/html; charset=utf-8", "content-length": "412"}', '[]', '{}', NULL, NULL, NULL, NULL, NULL);


SELECT pg_catalog.setval('fetchmill.batch_id_seq', 3, true);


SELECT pg_catalog.setval('fetchmill.job_id_seq', 14, true);


SELECT pg_catalog.setval('fetchmill.outbox_id_seq', 20, true);


SELECT pg_catalog.setval('fetchmill.schema_version_id_seq', 16, true);


SELECT pg_catalog.setval('fetchmill.search_backlog_id_seq', 14, true);


SELECT pg_catalog.setval('fetchmill.tombstone_id_seq', 2, true);


SELECT pg_catalog.setval('fetchmill.version_id_seq', 12, true);


SELECT pg_catalog.setval('fetchmill.visit_id_seq', 20, true);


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


ALTER TABLE ONLY fetchmill.delivery
    ADD CONSTRAINT delivery_pkey PRIMARY KEY (id);


ALTER TABLE ONLY fetchmill.job
    ADD CONSTRAINT job_batch_id_key_key UNIQUE (batch_id, key);


ALTER TABLE ONLY fetchmill.job
    ADD CONSTRAINT job_pkey PRIMARY KEY (id);


ALTER TABLE ONLY fetchmill.lane
    ADD CONSTRAINT lane_pkey PRIMARY KEY (site, batch_id, class);


ALTER TABLE ONLY fetchmill.loose_pack
    ADD CONSTRAINT loose_pack_pkey PRIMARY KEY (pack);


ALTER TABLE ONLY fetchmill.object_store
    ADD CONSTRAINT object_store_pkey PRIMARY KEY (only_row);


ALTER TABLE ONLY fetchmill.origin_header
    ADD CONSTRAINT origin_header_pkey PRIMARY KEY (batch_id, origin);


ALTER TABLE ONLY fetchmill.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);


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


ALTER TABLE ONLY fetchmill.search_backlog
    ADD CONSTRAINT search_backlog_pkey PRIMARY KEY (id);


ALTER TABLE ONLY fetchmill.search_entry
    ADD CONSTRAINT search_entry_pkey PRIMARY KEY (version_id, part);


ALTER TABLE ONLY fetchmill.search_rebuild
    ADD CONSTRAINT search_rebuild_pkey PRIMARY KEY (next_key);


ALTER TABLE ONLY fetchmill.site_due
    ADD CONSTRAINT site_due_pkey PRIMARY KEY (site, class);


ALTER TABLE ONLY fetchmill.site_lease
    ADD CONSTRAINT site_lease_pkey PRIMARY KEY (site, worker);


ALTER TABLE ONLY fetchmill.site
    ADD CONSTRAINT site_pkey PRIMARY KEY (name);


ALTER TABLE ONLY fetchmill.tally
    ADD CONSTRAINT tally_pkey PRIMARY KEY (batch_id, at, kind, state, error, tier, change, partial_reason);


ALTER TABLE ONLY fetchmill.tombstone
    ADD CONSTRAINT tombstone_pkey PRIMARY KEY (id);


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


CREATE INDEX delivery_batch ON fetchmill.delivery USING btree (batch_id);


CREATE INDEX delivery_due ON fetchmill.delivery USING btree (due_at);


CREATE INDEX job_notable ON fetchmill.job USING btree (batch_id, key) WHERE ((state = 'failed'::text) OR (error <> ''::text) OR (tier = 'browser'::text) OR (change = ANY (ARRAY['changed'::text, 'gone'::text])) OR (partial_reason <> ''::text));


CREATE INDEX job_queued ON fetchmill.job USING btree (lane_site, batch_id, class, run_at, id) WHERE (state = 'queued'::text);


CREATE INDEX job_running ON fetchmill.job USING btree (lease_until) WHERE (state = 'running'::text);


CREATE INDEX lane_batch ON fetchmill.lane USING btree (batch_id, queued);


CREATE INDEX lane_turn ON fetchmill.lane USING btree (site, class, ready_at);


CREATE INDEX page_touched ON fetchmill.page USING btree (touched_at);


CREATE INDEX robots_delayed ON fetchmill.robots USING btree (site) WHERE (crawl_delay > '00:00:00'::interval);


CREATE INDEX robots_expiry ON fetchmill.robots USING btree (until);


CREATE INDEX robots_failure_by_batch ON fetchmill.robots_failure USING btree (batch_id, site);


CREATE INDEX robots_failure_expiry ON fetchmill.robots_failure USING btree (until);


CREATE INDEX search_entry_language ON fetchmill.search_entry USING btree (language);


CREATE INDEX search_entry_terms ON fetchmill.search_entry USING gin (terms);


CREATE INDEX search_entry_url ON fetchmill.search_entry USING btree (url_key);


CREATE INDEX site_due_next ON fetchmill.site_due USING btree (class, due_at);


CREATE INDEX tombstone_age ON fetchmill.tombstone USING btree (batch_id, removed_at);


CREATE INDEX upload_batch ON fetchmill.upload USING btree (batch_id);


CREATE INDEX version_by_url ON fetchmill.version USING hash (url);


CREATE INDEX version_url ON fetchmill.version USING btree (url_key);


CREATE INDEX visit_body ON fetchmill.visit USING btree (body_sha256) WHERE (body_sha256 IS NOT NULL);


CREATE INDEX visit_final_url ON fetchmill.visit USING btree (fetchmill.host_key(COALESCE(rendered_url, final_url)) COLLATE "C", hashtextextended(COALESCE(rendered_url, final_url), (0)::bigint)) WHERE (COALESCE(rendered_url, final_url) <> url);


CREATE INDEX visit_host ON fetchmill.visit USING btree (fetchmill.host_key(url) COLLATE "C");


CREATE INDEX visit_rendered ON fetchmill.visit USING btree (rendered_sha256) WHERE (rendered_sha256 IS NOT NULL);


CREATE INDEX visit_url ON fetchmill.visit USING btree (url_key, fetched_at);


CREATE TRIGGER follow_inserts AFTER INSERT ON fetchmill.job REFERENCING NEW TABLE AS new_jobs FOR EACH STATEMENT EXECUTE FUNCTION fetchmill.follow_jobs();


CREATE TRIGGER follow_updates AFTER UPDATE ON fetchmill.job REFERENCING OLD TABLE AS old_jobs NEW TABLE AS new_jobs FOR EACH STATEMENT EXECUTE FUNCTION fetchmill.follow_jobs();


CREATE TRIGGER index_changed AFTER UPDATE ON fetchmill.page FOR EACH ROW WHEN ((((old.version_id <> new.version_id) OR (old.gone <> new.gone) OR ((old.no_index IS TRUE) <> (new.no_index IS TRUE))) AND ((old.no_index AND new.no_index) IS NOT TRUE))) EXECUTE FUNCTION fetchmill.index_later();


CREATE TRIGGER index_deleted AFTER DELETE ON fetchmill.page FOR EACH ROW EXECUTE FUNCTION fetchmill.index_later();


CREATE TRIGGER index_new AFTER INSERT ON fetchmill.page FOR EACH ROW WHEN ((new.no_index IS NOT TRUE)) EXECUTE FUNCTION fetchmill.index_later();


CREATE TRIGGER index_rewritten AFTER UPDATE ON fetchmill.version FOR EACH ROW WHEN ((((((old.markdown_sha256 IS DISTINCT FROM new.markdown_sha256) OR (old.title IS DISTINCT FROM new.title)) OR (old.lang IS DISTINCT FROM new.lang)) OR (old.anchors IS DISTINCT FROM new.anchors)) OR (old.private IS DISTINCT FROM new.private))) EXECUTE FUNCTION fetchmill.index_later();


ALTER TABLE ONLY fetchmill.delivery
    ADD CONSTRAINT delivery_batch_id_fkey FOREIGN KEY (batch_id) REFERENCES fetchmill.batch(id) ON DELETE CASCADE;


ALTER TABLE ONLY fetchmill.origin_header
    ADD CONSTRAINT origin_header_batch_id_fkey FOREIGN KEY (batch_id) REFERENCES fetchmill.batch(id) ON DELETE CASCADE;


ALTER TABLE ONLY fetchmill.upload
    ADD CONSTRAINT upload_batch_id_fkey FOREIGN KEY (batch_id) REFERENCES fetchmill.batch(id) ON DELETE CASCADE;


ALTER TABLE ONLY fetchmill.upload_chunk
    ADD CONSTRAINT upload_chunk_upload_id_fkey FOREIGN KEY (upload_id) REFERENCES fetchmill.upload(id) ON DELETE CASCADE;


-- PostgreSQL database dump complete

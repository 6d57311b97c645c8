-- Finding pages by their words. docs/search.md explains the design, and migration 24 has search() itself.
-- The index's tables and the functions for words and stems are those of migration 7.

-- +goose Up

-- A user's own view may depend on the earlier search(). That function then stays, out of sight, and calls the new one.
-- +goose StatementBegin
DO $$
BEGIN
    DROP FUNCTION public.search(text, text, text, integer, boolean, text, integer);
EXCEPTION WHEN dependent_objects_still_exist THEN
    CREATE OR REPLACE FUNCTION public.search(
        query text, site text DEFAULT NULL, batch text DEFAULT NULL, max_results integer DEFAULT 100, public_only boolean DEFAULT false,
        match text DEFAULT 'all', skip integer DEFAULT 0)
    RETURNS TABLE (url text, title text, rank real, snippet text, section text, anchor text) LANGUAGE plpgsql STABLE AS $body$
    BEGIN
        RETURN QUERY SELECT * FROM public.search(query, site, batch, max_results, public_only, match, skip);
    END $body$;
    ALTER FUNCTION public.search(text, text, text, integer, boolean, text, integer) SET SCHEMA fetchmill;
END $$;
-- +goose StatementEnd
DROP FUNCTION fetchmill.best_matches, fetchmill.postings, fetchmill.snippet, fetchmill.best_passage, fetchmill.read_query,
    fetchmill.unindexed_pages;
DROP TYPE fetchmill.term, fetchmill.term_role;

-- Keeping the index current

-- The page says noindex, or names another as canonical.
ALTER TABLE fetchmill.search_entry ADD demoted boolean NOT NULL DEFAULT false;

-- A Bloom filter of a page's neighbouring stems. It stays in its row, so that all can be read at little cost.
CREATE TABLE fetchmill.search_pairs (
    version_id bigint   PRIMARY KEY,
    part       smallint NOT NULL DEFAULT 0,
    language   text     NOT NULL,
    filter     bytea    NOT NULL,
    FOREIGN KEY (version_id, part) REFERENCES fetchmill.search_entry ON DELETE CASCADE
) WITH (toast_tuple_target = 8160);
ALTER TABLE fetchmill.search_pairs ALTER filter SET STORAGE EXTERNAL, ALTER filter SET STATISTICS 0;

-- Postgres moves long values out of a row only if that has 2 kB. These zeros see to it, and are compressed.
ALTER TABLE fetchmill.search_entry DROP pairs, ADD ballast bytea;
ALTER TABLE fetchmill.search_entry ALTER ballast SET STATISTICS 0;

-- These find the pages of one site, and count those of a common word.
CALL fetchmill.add_index('search_entry_site', 'fetchmill.search_entry', '(site)');
CALL fetchmill.add_index('search_entry_sample', 'fetchmill.search_entry', 'USING gin (terms) WHERE version_id % 31 = 0');

-- What the pages of a batch were last told of its --no-index; NULL if not all have been told.
ALTER TABLE fetchmill.batch ADD applied_no_index boolean DEFAULT false;
UPDATE fetchmill.batch SET applied_no_index = NULL WHERE options @> '{"no-index": true}';

-- A copy's signals are those of its visit, unless a later check has changed them.
CREATE FUNCTION fetchmill.says(signal text, rechecked jsonb, of_visit bigint) RETURNS boolean LANGUAGE sql STABLE
RETURN coalesce(rechecked, (SELECT signals FROM fetchmill.visit WHERE id = of_visit)) -> signal = 'true' IS TRUE;

-- The versions that belong in the index. Ask it by url_key.
CREATE VIEW fetchmill.searchable AS
SELECT url_key, version_id, max(visit_id) AS visit_id,
       bool_or(fetchmill.says('noindex', signals, visit_id)) AS says_noindex,
       bool_or(fetchmill.says('ai_opt_out', signals, visit_id)) AS opts_out
FROM fetchmill.copy WHERE NOT gone AND no_index IS NOT TRUE
GROUP BY url_key, version_id;

-- +goose StatementBegin
CREATE FUNCTION fetchmill.index_signals() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO fetchmill.search_backlog (url_key)
    SELECT NEW.url_key FROM unnest('{noindex, ai_opt_out}'::text[]) AS signal
    WHERE fetchmill.says(signal, OLD.signals, OLD.visit_id) <> fetchmill.says(signal, NEW.signals, NEW.visit_id) LIMIT 1;
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER index_signals AFTER UPDATE ON fetchmill.page
FOR EACH ROW WHEN (OLD.version_id = NEW.version_id AND (OLD.visit_id, OLD.signals) IS DISTINCT FROM (NEW.visit_id, NEW.signals))
EXECUTE FUNCTION fetchmill.index_signals();
CREATE TRIGGER index_signals AFTER UPDATE ON fetchmill.page_behind
FOR EACH ROW WHEN (OLD.version_id = NEW.version_id AND (OLD.visit_id, OLD.signals) IS DISTINCT FROM (NEW.visit_id, NEW.signals))
EXECUTE FUNCTION fetchmill.index_signals();
CREATE TRIGGER index_canonical AFTER UPDATE OF canonical_url ON fetchmill.version
FOR EACH ROW WHEN (OLD.canonical_url IS DISTINCT FROM NEW.canonical_url) EXECUTE FUNCTION fetchmill.index_later();

-- Names this server's stemmers. Their rules are built in, and change only with its major version.
CREATE FUNCTION fetchmill.stemmers() RETURNS text LANGUAGE sql STABLE
RETURN (SELECT current_setting('server_version_num')::integer / 10000 || ' '
               || hashtextextended(string_agg(concat(dictname, dictinitoption), ' ' ORDER BY dictname) COLLATE "C", 0)
        FROM pg_ts_dict WHERE dictnamespace = 'pg_catalog'::regnamespace);

-- Its one row names the stemmers with which the index is built. An indexer that finds others starts a rebuild.
CREATE TABLE fetchmill.search_stemmers (stemmers text PRIMARY KEY);
INSERT INTO fetchmill.search_stemmers VALUES (fetchmill.stemmers());

-- Earlier entries have no passages or names in their terms.
DELETE FROM fetchmill.search_rebuild;
INSERT INTO fetchmill.search_rebuild SELECT FROM fetchmill.page LIMIT 1;

-- Counts the pages that wait to be indexed, and stops at at_most unless that is NULL.
-- +goose StatementBegin
CREATE FUNCTION fetchmill.unindexed_pages(at_most bigint) RETURNS bigint LANGUAGE plpgsql STABLE
SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
BEGIN
    IF (SELECT stemmers FROM fetchmill.search_stemmers) <> fetchmill.stemmers() THEN
        RETURN (SELECT count(*) FROM (SELECT FROM fetchmill.page LIMIT at_most) waiting);
    END IF;
    RETURN (SELECT count(*) FROM (
        SELECT FROM fetchmill.search_backlog
        UNION ALL SELECT FROM fetchmill.search_rebuild, LATERAL (SELECT FROM fetchmill.page WHERE url_key >= next_key ORDER BY url_key) p
        LIMIT at_most) waiting);
END $$;
-- +goose StatementEnd

-- Reading a query

CREATE TYPE fetchmill.term_role AS ENUM (
    'word',    -- also two characters of a script without spaces
    'quoted',  -- a word of a phrase
    'piece',   -- two characters of a loanword, which find no page by themselves
    'name',    -- two words of an identifier, as in shared_buffers, which outweigh the same words apart
    'joined',  -- two words with a hyphen or the like between them, which only add to the rank
    'defined', -- the whole query, or an identifier in it, as a name that a page may define
    'unwanted',
    -- These are not in the index, but are checked in search_entry.stems.
    'phrase', 'unwanted phrase',
    'loanword'); -- a run of katakana

-- The terms of a query, each with how much it counts.
-- +goose StatementBegin
CREATE FUNCTION fetchmill.terms_of(query text, match text)
RETURNS TABLE (role fetchmill.term_role, words text[], stress float8) LANGUAGE sql STABLE
BEGIN ATOMIC
    WITH part AS (
        SELECT n, found[1] AS source, found[1] ~ '^-[^-]' AS unwanted, found[1] LIKE '%"' AS quoted -- and so --force is a word to find
        FROM regexp_matches(regexp_replace(normalize(query, NFKC) COLLATE "C", '[\u201c-\u201e]', '"', 'g'), '-?"[^"]*"|[^\s"]+', 'g')
             WITH ORDINALITY AS p (found, n)
    ), word AS (
        SELECT n, unwanted, quoted, place, gap, word, left(folded, 200) AS folded, left(lag(folded) OVER in_part, 200) AS before,
               lag(folded) OVER in_part IS NOT NULL AND gap ~ '^[-_.:\\]*$' AS joined,
               CASE WHEN gap = '' THEN lag(folded) OVER in_part || folded ELSE '' END COLLATE "C" AS pair
        FROM part, fetchmill.words(source COLLATE "default")
        WHERE folded <> '' WINDOW in_part AS (PARTITION BY n ORDER BY place)
    ), wanted AS (
        -- The commonest English words count only in quotes, within a name such as read_all, or alone.
        SELECT *, NOT (quoted OR joined OR lead(joined, 1, false) OVER in_part) AND ts_lexize('english_stem', folded) = '{}' AS stop,
               lead(paired, 1, false) OVER in_part AND NOT paired AS starts_pair,
               joined AND (gap ~ '_' OR gap ~ '[.:]' AND length(before) > 1 AND length(folded) > 1) AS in_name,
               -- As keyOf in internal/terms has it.
               CASE WHEN joined THEN translate(gap, ':\', '.') WHEN gap ~ '_$' THEN ' _' ELSE ' ' END || folded AS spelling
        FROM word, LATERAL (SELECT pair ~ ('^[' || fetchmill.unspaced() || ']{2}$')) AS p (paired)
        WHERE NOT unwanted WINDOW in_part AS (PARTITION BY n ORDER BY place)
    ), whole AS (
        SELECT ltrim(string_agg(spelling, '' ORDER BY n, place)) AS name FROM wanted HAVING sum(length(spelling)) <= 129
    ), term (role, words, stress) AS (
        SELECT CASE WHEN quoted THEN 'quoted' WHEN match = 'any' AND pair ~ '^[\u30a1-\u30fc]{2}$' THEN 'piece' ELSE 'word' END,
               CASE WHEN paired THEN ARRAY[before, folded] ELSE ARRAY[folded] END, 1
        FROM wanted WHERE NOT starts_pair AND (NOT stop OR (SELECT bool_and(stop) FROM wanted))
        UNION ALL
        SELECT CASE WHEN in_name THEN 'name' ELSE 'joined' END, ARRAY[before, folded], 1 FROM wanted WHERE joined AND NOT paired
        UNION ALL
        SELECT 'defined', ARRAY[name], 3 FROM whole
        UNION ALL
        SELECT 'defined', ARRAY[upper(name)], 4 FROM whole WHERE upper(name) <> name AND strpos(query, upper(name)) > 0
        UNION ALL
        SELECT 'defined', ARRAY[ltrim(string_agg(spelling, '' ORDER BY place))], 2 FROM wanted
        GROUP BY n HAVING bool_or(in_name OR word COLLATE "C" ~ '[a-z][A-Z]') AND sum(length(spelling)) <= 129
        UNION ALL
        SELECT CASE WHEN NOT unwanted THEN 'phrase' WHEN count(*) = 1 THEN 'unwanted' ELSE 'unwanted phrase' END,
               array_agg(folded ORDER BY place), 1
        FROM word GROUP BY n, unwanted, quoted HAVING unwanted OR quoted AND count(*) > 1
        UNION ALL
        -- The pairs of a run without spaces must not lie scattered. In a question, only a loanword is sure to be one word.
        SELECT CASE match WHEN 'all' THEN 'phrase' ELSE 'loanword' END, string_to_array(run[1] COLLATE "default", NULL), 1
        FROM part, regexp_matches(
            source, CASE match WHEN 'all' THEN '[' || fetchmill.unspaced() || ']{3,}' ELSE '[\u30a1-\u30fa\u30fc]{2,}' END, 'g') AS run
        WHERE NOT unwanted AND NOT quoted)
    SELECT role::fetchmill.term_role, words, sum(stress)::float8 FROM term GROUP BY role, words;
END;
-- +goose StatementEnd

-- The endings with which a term stands in search_entry.terms, as internal/terms writes them. A page gains by one of them
-- BM25 for its count, in_title if that is the title's only word, and the bonus.
-- +goose StatementBegin
CREATE FUNCTION fetchmill.levels(role fetchmill.term_role)
RETURNS TABLE (ending text, count float8, in_title float8, bonus float8) LANGUAGE sql IMMUTABLE
BEGIN ATOMIC
    SELECT count::text, count, 0, CASE role WHEN 'name' THEN 2 ELSE 0 END FROM unnest('{1, 2, 3, 5, 8, 13, 21, 34}'::float8[]) AS count
    WHERE role <> 'defined'
    UNION ALL
    SELECT 't', 0, 0.2, 0 WHERE role <> 'defined'
    UNION ALL
    SELECT '=' || claim, 0, 0, claim / 10.0 FROM generate_series(1, 6) AS claim WHERE role = 'defined';
END;
-- +goose StatementEnd

-- One list of the index. A minor term is so common that it is left for the passages to judge.
-- Each term that a page must have has a bit of its own in need.
CREATE TYPE fetchmill.lookup AS (
    role fetchmill.term_role, lexeme text, languages text[], need varbit, is_minor boolean,
    worth float8, count float8, in_title float8, bonus float8);
-- Stems in a row, with a space around each.
CREATE TYPE fetchmill.phrase AS (role fetchmill.term_role, language text, pattern text);
-- Two neighbouring stems of a phrase, as search_pairs has them.
CREATE TYPE fetchmill.pair AS (language text, hash bigint);
CREATE TYPE fetchmill.query AS (
    lookups fetchmill.lookup[], phrases fetchmill.phrase[], pairs fetchmill.pair[],
    lexemes text[], gains jsonb, -- the wanted lexemes, and what each adds to a passage's score
    marked text[],               -- the stems that a snippet marks
    usual_length float8,
    sifts boolean,               -- so many pages have all words of its phrases that it pays to read all their filters first
    few bigint,                  -- to read so many pages whole costs as much as to read the lists of all its terms
    rarest tsquery);             -- a term that every match has, if no more pages than that have it

-- +goose StatementBegin
CREATE FUNCTION fetchmill.read_query(query text, match text) RETURNS fetchmill.query LANGUAGE plpgsql STABLE
SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off SET work_mem = '64MB' SET max_parallel_workers_per_gather = 0
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_bitmapscan = on AS $$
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
-- +goose StatementEnd

-- Finding pages

-- Whether a search shows this version of a URL: the copy in front or, with a batch or public_only, the copy of that audience.
-- +goose StatementBegin
CREATE FUNCTION fetchmill.is_searched(of_url uuid, of_version bigint, of_batch integer, public_only boolean)
RETURNS boolean LANGUAGE plpgsql STABLE AS $$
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
-- +goose StatementEnd

-- The versions that are sure to lack one of some pairs. Each pair has three bits in one block, as addPair in internal/terms sets them.
-- +goose StatementBegin
CREATE FUNCTION fetchmill.lacking(pairs fetchmill.pair[]) RETURNS TABLE (version_id bigint) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT version_id FROM fetchmill.search_pairs f WHERE cardinality(pairs) > 0 AND EXISTS (
        SELECT FROM (SELECT hash, substr(filter, (hash % (octet_length(filter) / 8) * 8)::integer + 1, 8) AS block
                     FROM unnest(pairs) p WHERE p.language = f.language OFFSET 0) p
        WHERE get_bit(block, hash >> 16 & 63) & get_bit(block, hash >> 22 & 63) & get_bit(block, hash >> 28 & 63) = 0 OFFSET 0);
END;
-- +goose StatementEnd

-- Has a row if a version passes all that the index cannot tell, the cheapest test first. Words and vectors both go through it.
-- +goose StatementBegin
CREATE FUNCTION fetchmill.shown(
    of_version bigint, phrases fetchmill.phrase[], pairs fetchmill.pair[], needs_loanword boolean, of_batch integer, public_only boolean)
RETURNS TABLE (demoted boolean, digest bytea) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT e.demoted, (SELECT markdown_sha256 FROM fetchmill.version WHERE id = e.version_id)
    FROM fetchmill.search_entry e
    WHERE e.version_id = of_version AND e.part = 0 AND CASE
        WHEN of_batch IS NOT NULL AND (SELECT true FROM fetchmill.job j WHERE j.batch_id = of_batch AND j.key = e.url_key) IS NULL
            THEN false
        WHEN EXISTS (SELECT FROM fetchmill.lacking(pairs) WHERE version_id = of_version OFFSET 0) THEN false
        WHEN EXISTS (
            SELECT FROM unnest(phrases) p WHERE p.language = e.language AND p.role <> 'loanword'
            AND (strpos(replace(e.stems, E'\n', ''), p.pattern) > 0) <> (p.role = 'phrase') OFFSET 0) THEN false
        WHEN needs_loanword AND NOT EXISTS (
            SELECT FROM unnest(phrases) p WHERE p.role = 'loanword' AND strpos(replace(e.stems, E'\n', ''), p.pattern) > 0 OFFSET 0)
            THEN false
        ELSE fetchmill.is_searched(e.url_key, e.version_id, of_batch, public_only) END
    OFFSET 0;
END;
-- +goose StatementEnd

-- The URLs to which a rare term, a site or a batch narrows a search, or NULL if none of these leaves few.
-- +goose StatementBegin
CREATE FUNCTION fetchmill.few_candidates(q fetchmill.query, only_site text, of_batch integer) RETURNS uuid[] LANGUAGE plpgsql STABLE AS $$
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
-- +goose StatementEnd

-- Scores the pages that match, best first: those with a term that is not minor, or else the others.
-- It reads the lists of the index or, if it has candidates, their own terms. The scores are the same.
-- A page counts as no more than four times as long as is usual, since its best passage is no worse for that.
-- +goose StatementBegin
CREATE FUNCTION fetchmill.scores(q fetchmill.query, candidates uuid[], only_site text, demotion float8, minor boolean)
RETURNS TABLE (version_id bigint, score float8, has_word boolean) LANGUAGE sql STABLE
BEGIN ATOMIC
    WITH list AS MATERIALIZED (
        SELECT *, CASE WHEN role = 'unwanted' OR is_minor <> minor THEN '-infinity' ELSE worth END AS weight,
               role < 'piece' AS is_word, (q).usual_length
        FROM unnest((q).lookups) WHERE minor OR NOT is_minor
    ), candidate AS MATERIALIZED (
        SELECT version_id, demoted, title_length, length, language, site,
               tsvector_to_array(ts_filter(setweight(terms, 'A', ARRAY(SELECT lexeme FROM list)), '{a}')) AS lexemes
        FROM fetchmill.search_entry WHERE url_key = ANY (candidates)
    ), posting AS (
        SELECT version_id, gain, need, is_word FROM list, LATERAL (
            SELECT version_id, weight * CASE WHEN demoted THEN demotion ELSE 1 END * (bonus + CASE
                       WHEN in_title > 0 THEN in_title * (0.5::float8 + 0.5::float8 / sqrt(title_length::float8))
                       ELSE count / (count + 0.3::float8 + 0.9::float8 * least(4::float8, length / usual_length)) END) AS gain
            FROM (SELECT version_id, demoted, title_length, length, language, site FROM fetchmill.search_entry
                  WHERE candidates IS NULL AND terms @@ quote_literal(lexeme)::tsquery
                  UNION ALL
                  SELECT version_id, demoted, title_length, length, language, site FROM candidate WHERE lexeme = ANY (lexemes)) entry
            WHERE language = ANY (languages) AND (only_site IS NULL OR site = only_site)
            OFFSET 0) e
        UNION ALL
        SELECT version_id, '-infinity', NULL, false FROM fetchmill.lacking((q).pairs) WHERE (q).sifts AND candidates IS NULL)
    SELECT version_id, sum(gain), bool_or(is_word) FROM posting
    GROUP BY version_id
    HAVING sum(gain) > 0 AND bit_or(need) IS NOT DISTINCT FROM (SELECT bit_or(need) FROM list)
    ORDER BY 2 DESC, version_id;
END;
-- +goose StatementEnd

-- The first pages that a search shows for its words, by the score of the whole page. Pages are checked only until there are enough.
-- +goose StatementBegin
CREATE FUNCTION fetchmill.matching_pages(
    q fetchmill.query, only_site text, of_batch integer, public_only boolean, copies boolean, demotion float8, at_most bigint)
RETURNS TABLE (version_id bigint, score float8, demoted boolean, digest bytea, place integer) LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_bitmapscan = on SET enable_sort = off AS $$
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
-- +goose StatementEnd

-- Full-text search on tsvector and GIN, with no extension. docs/search.md explains the design.
--
-- Workers split pages into words (internal/terms), and ask this database for the stem of each word that is new to them.
-- The functions here answer a query.

-- +goose Up

-- A user's own view may depend on the earlier search(). That function then stays, out of sight, and calls the new one.
-- +goose StatementBegin
DO $$
BEGIN
    DROP FUNCTION public.search(text, text, text, integer, boolean);
EXCEPTION WHEN dependent_objects_still_exist THEN
    CREATE OR REPLACE FUNCTION public.search(
        query text, site text DEFAULT NULL, batch text DEFAULT NULL, max_results integer DEFAULT 100, public_only boolean DEFAULT false)
    RETURNS TABLE (url text, title text, rank real, snippet text) LANGUAGE plpgsql STABLE AS $body$
    BEGIN
        RETURN QUERY SELECT s.url, s.title, s.rank, s.snippet FROM public.search(query, site, batch, max_results, public_only) s;
    END $body$;
    ALTER FUNCTION public.search(text, text, text, integer, boolean) SET SCHEMA fetchmill;
END $$;
-- +goose StatementEnd
DROP FUNCTION fetchmill.best_matches, fetchmill.scores, fetchmill.postings, fetchmill.snippet, fetchmill.read_query,
    fetchmill.whole_pattern, fetchmill.phrase_pattern, fetchmill.word_keys, fetchmill.key_of, fetchmill.stem, fetchmill.words,
    fetchmill.searched_length, fetchmill.index_later CASCADE;
DROP TYPE fetchmill.match, fetchmill.query;
DROP TABLE fetchmill.search_entry, fetchmill.search_segment, fetchmill.search_block, fetchmill.search_backlog;

-- True if every batch that has fetched the page had --no-index. NULL if only single calls have fetched it.
ALTER TABLE fetchmill.page ADD no_index boolean DEFAULT false;

-- A page as it was indexed. A search reads a row for each page that has a word, so all long values are kept outside the row.
CREATE TABLE fetchmill.search_entry (
    version_id   bigint   NOT NULL,
    url_key      uuid     NOT NULL,
    length       integer  NOT NULL, -- in words
    title_length smallint NOT NULL,
    part         smallint NOT NULL, -- a tsvector holds 1 MB, so a huge page has further rows with more terms
    private      boolean  NOT NULL,
    language     text     NOT NULL,
    site         text     NOT NULL,
    terms        tsvector NOT NULL, -- each stem with its count, as in 'budget 3', or 'budget t' in the title
    stems        text,              -- the page as stems: a line for the title, and one for each passage
    pairs        bytea,             -- a Bloom filter of neighbouring stems; at 2 kB or more, it has every row toasted
    passages     jsonb,             -- an array of {start, length, code, opens, section, fragment}
    PRIMARY KEY (version_id, part)
) WITH (toast_tuple_target = 128);
CREATE INDEX search_entry_terms ON fetchmill.search_entry USING gin (terms);
CREATE INDEX search_entry_url ON fetchmill.search_entry (url_key);
CREATE INDEX search_entry_language ON fetchmill.search_entry (language);
ALTER TABLE fetchmill.search_entry
    ALTER site SET STORAGE PLAIN, ALTER pairs SET STORAGE EXTERNAL,
    ALTER terms SET STATISTICS 0, ALTER stems SET STATISTICS 0, ALTER pairs SET STATISTICS 0, ALTER passages SET STATISTICS 0;
-- +goose StatementBegin
DO $$
BEGIN
    ALTER TABLE fetchmill.search_entry ALTER terms SET COMPRESSION lz4, ALTER stems SET COMPRESSION lz4, ALTER passages SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN
    NULL; -- a server built without lz4 keeps pglz
END $$;
-- +goose StatementEnd

-- The URLs whose entries are out of date. A URL may be listed twice, so that a writer never waits for an indexer.
CREATE TABLE fetchmill.search_backlog (
    id      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    url_key uuid   NOT NULL
);

-- While it has a row, the pages from that key on are still to be indexed again.
CREATE TABLE fetchmill.search_rebuild (next_key uuid PRIMARY KEY DEFAULT '00000000-0000-0000-0000-000000000000');
INSERT INTO fetchmill.search_rebuild SELECT FROM fetchmill.page LIMIT 1;

-- Counts the pages that wait to be indexed, and stops at at_most unless that is NULL.
CREATE FUNCTION fetchmill.unindexed_pages(at_most bigint) RETURNS bigint LANGUAGE sql STABLE
RETURN (SELECT count(*) FROM (
    SELECT FROM fetchmill.search_backlog
    UNION ALL SELECT FROM fetchmill.search_rebuild, LATERAL (SELECT FROM fetchmill.page WHERE url_key >= next_key ORDER BY url_key) p
    LIMIT at_most) waiting);

-- A deleted page loses its entry at once. If an indexer is replacing that entry just then, the backlog removes the new one.
-- +goose StatementBegin
CREATE FUNCTION fetchmill.index_later() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'DELETE' THEN
        DELETE FROM fetchmill.search_entry
        WHERE (version_id, part) IN (SELECT version_id, part FROM fetchmill.search_entry WHERE url_key = OLD.url_key FOR UPDATE SKIP LOCKED);
    END IF;
    INSERT INTO fetchmill.search_backlog (url_key) VALUES (coalesce(NEW.url_key, OLD.url_key));
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER index_new AFTER INSERT ON fetchmill.page
FOR EACH ROW WHEN (NEW.no_index IS NOT TRUE) EXECUTE FUNCTION fetchmill.index_later();
CREATE TRIGGER index_deleted AFTER DELETE ON fetchmill.page
FOR EACH ROW EXECUTE FUNCTION fetchmill.index_later();
CREATE TRIGGER index_changed AFTER UPDATE ON fetchmill.page
FOR EACH ROW WHEN ((OLD.version_id, OLD.gone, OLD.no_index IS TRUE) <> (NEW.version_id, NEW.gone, NEW.no_index IS TRUE)
                   AND (OLD.no_index AND NEW.no_index) IS NOT TRUE)
EXECUTE FUNCTION fetchmill.index_later();
CREATE TRIGGER index_rewritten AFTER UPDATE ON fetchmill.version
FOR EACH ROW WHEN ((OLD.markdown_sha256, OLD.title, OLD.lang, OLD.anchors, OLD.private)
                   IS DISTINCT FROM (NEW.markdown_sha256, NEW.title, NEW.lang, NEW.anchors, NEW.private))
EXECUTE FUNCTION fetchmill.index_later();

-- Words and stems

-- The words of a text, each with what stands before it. The last rows have no word. In a script without spaces, each character is a word.
-- +goose StatementBegin
CREATE FUNCTION fetchmill.words(source text) RETURNS TABLE (place bigint, gap text, word text, folded text) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT place, found[1] COLLATE "default", found[2] COLLATE "default",
           lower(normalize(found[2], NFKC) COLLATE fetchmill.any_script) COLLATE "default"
    FROM regexp_matches(source COLLATE "C", format('([%1$s]*)([%2$s]|[^%1$s%2$s]+|$)',
        '\u0001-\u002f\u003a-\u0040\u005b-\u0060\u007b-\u00bf\u00d7\u00f7\u060c-\u061f\u06d4\u0964\u0965'
        '\u2000-\u2bff\u3000-\u3004\u3008-\u303f\u30fb\ue000-\uf8ff\ufe00-\uffff\U0001f000-\U0001faff',
        fetchmill.unspaced()), 'g') WITH ORDINALITY AS w (found, place);
END;
-- +goose StatementEnd

-- The stemmers of this server, by language tag.
CREATE VIEW fetchmill.stemmer AS
SELECT unnest(string_to_array(tags, ' ')) AS tag, language
FROM (VALUES
    ('ar', 'arabic'), ('hy', 'armenian'), ('eu', 'basque'), ('ca', 'catalan'), ('da', 'danish'), ('nl', 'dutch'), ('en', 'english'),
    ('et', 'estonian'), ('fi', 'finnish'), ('fr', 'french'), ('de', 'german'), ('el', 'greek'), ('hi', 'hindi'), ('hu', 'hungarian'),
    ('id', 'indonesian'), ('ga', 'irish'), ('it', 'italian'), ('lt', 'lithuanian'), ('ne', 'nepali'), ('no nb nn', 'norwegian'),
    ('pt', 'portuguese'), ('ro', 'romanian'), ('ru', 'russian'), ('sr', 'serbian'), ('es', 'spanish'), ('sv', 'swedish'),
    ('ta', 'tamil'), ('tr', 'turkish'), ('yi', 'yiddish')) AS known (tags, language)
WHERE EXISTS (SELECT FROM pg_ts_dict WHERE dictname = (language || '_stem')::name AND dictnamespace = 'pg_catalog'::regnamespace);

CREATE FUNCTION fetchmill.unaccent(word text) RETURNS text LANGUAGE sql STABLE
RETURN CASE WHEN octet_length(word) = length(word) THEN word
            ELSE translate(normalize(regexp_replace(normalize(word, NFD) COLLATE "C", '[\u0300-\u036f]', '', 'g')), U&'\03c2', U&'\03c3')
                 COLLATE "default" END;

-- A folded word's stem, without accents. On a page in another script, an ASCII word is taken for English.
-- +goose StatementBegin
CREATE FUNCTION fetchmill.stem(word text, language text) RETURNS text LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF octet_length(word) = length(word) AND language IN ('arabic', 'armenian', 'greek', 'hindi', 'nepali', 'russian', 'tamil', 'yiddish') THEN
        language := 'english';
    END IF;
    word := coalesce(nullif((ts_lexize(('pg_catalog.' || language || '_stem')::regdictionary, word))[1], ''), word);
    RETURN fetchmill.unaccent(word);
END $$;
-- +goose StatementEnd

-- The stems of some words, which are the same however their accents were typed.
CREATE FUNCTION fetchmill.stems(words text[], language text) RETURNS text[] LANGUAGE sql STABLE
RETURN ARRAY(SELECT fetchmill.stem(fetchmill.unaccent(word), language) FROM unnest(words) AS word);

-- Go combines two of these into a bit of search_entry.pairs, as best_matches does.
CREATE FUNCTION fetchmill.stem_hash(stem text) RETURNS bigint LANGUAGE sql IMMUTABLE
RETURN hashtext(stem COLLATE "C") & 2147483647;

-- Queries

CREATE TYPE fetchmill.term_role AS ENUM (
    'word',    -- also two characters of a script without spaces
    'quoted',  -- a word of a phrase
    'name',    -- two words of an identifier, as in shared_buffers, which outweigh the same words apart
    'joined',  -- two words with a hyphen or the like between them, which only add to the rank
    'unwanted',
    'phrase', 'unwanted phrase'); -- these are not in the index, but are checked in search_entry.stems
CREATE TYPE fetchmill.term AS (role fetchmill.term_role, words text[]);

-- +goose StatementBegin
CREATE FUNCTION fetchmill.read_query(query text) RETURNS fetchmill.term[] LANGUAGE plpgsql STABLE
SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_generic_plan AS $$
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
END $$;
-- +goose StatementEnd

-- The pages that have a word or a pair, each with the weight that it has there, from 0 to 1: half is BM25, and half is for the title.
-- The counts are those to which internal/terms rounds.
-- +goose StatementBegin
CREATE FUNCTION fetchmill.postings(words text[], languages text[], usual_length float8, only_site text)
RETURNS TABLE (version_id bigint, weight float8, on_site boolean) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT e.version_id,
           (max(CASE WHEN count > 0 THEN count / (count + 0.3::float8 + 0.9::float8 * e.length / usual_length) ELSE 0 END)
            + max(CASE WHEN count = 0 THEN 0.5::float8 + 0.5::float8 / sqrt(e.title_length::float8) ELSE 0 END)) / 2,
           bool_and(only_site IS NULL OR e.site = only_site)
    FROM (SELECT stem, array_agg(language) AS languages
          FROM unnest(languages) AS language,
               unnest(ARRAY[array_to_string(fetchmill.stems(words, language), ' '),
                            CASE WHEN cardinality(words) = 1 THEN fetchmill.stem(words[1], language) END]) AS stem
          WHERE stem IS NOT NULL GROUP BY stem) s,
         unnest('{0, 1, 2, 3, 5, 8, 13, 21, 34}'::float8[]) AS count,
         LATERAL (SELECT version_id, length, title_length, language, site FROM fetchmill.search_entry
                  WHERE terms @@ quote_literal(s.stem || ' ' || coalesce(nullif(count, 0)::text, 't'))::tsquery OFFSET 0) e
    WHERE e.language = ANY (s.languages)
    GROUP BY e.version_id;
END;
-- +goose StatementEnd

-- The pages that match, best first. The index gives every rank; all else is checked in the order of rank, and only until there are enough.
-- +goose StatementBegin
CREATE FUNCTION fetchmill.best_matches(
    query fetchmill.term[], match text, only_site text, only_batch text, public_only boolean, wanted integer, skip integer)
RETURNS TABLE (version_id bigint, rank real, url text, title text) LANGUAGE plpgsql STABLE ROWS 10
SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off SET work_mem = '64MB' SET max_parallel_workers_per_gather = 0
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_bitmapscan = on SET enable_sort = off AS $$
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
-- +goose StatementEnd

-- Snippets

-- The passage with most of the query's terms. A term counts for more the fewer passages have it,
-- and at the start of a section or a definition. It is the first passage if only the title matches.
-- +goose StatementBegin
CREATE FUNCTION fetchmill.best_passage(of_version bigint, query fetchmill.term[]) RETURNS jsonb LANGUAGE plpgsql STABLE COST 10000
SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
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
-- +goose StatementEnd

-- One line of the best passage, with ** around the words that matched. Markdown's marks are removed, but not within code.
-- +goose StatementBegin
CREATE FUNCTION fetchmill.snippet(of_version bigint, query fetchmill.term[]) RETURNS text LANGUAGE plpgsql STABLE COST 10000
SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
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
END $$;
-- +goose StatementEnd

-- Plain SQL, so that it is inlined and a passage is sought only for the rows and columns that are asked for.
-- Its parts read the tables as their owner, and so it names the view pages: who may read that may search.
-- +goose StatementBegin
CREATE FUNCTION public.search(
    query text, site text DEFAULT NULL, batch text DEFAULT NULL, max_results integer DEFAULT 100, public_only boolean DEFAULT false,
    match text DEFAULT 'all', skip integer DEFAULT 0)
RETURNS TABLE (url text, title text, rank real, snippet text, section text, anchor text) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT m.url, m.title, m.rank, fetchmill.snippet(m.version_id, q.terms),
           fetchmill.best_passage(m.version_id, q.terms) ->> 'section',
           m.url || coalesce(fetchmill.best_passage(m.version_id, q.terms) ->> 'fragment', '')
    FROM fetchmill.read_query(query) AS q (terms), fetchmill.best_matches(q.terms, match, site, batch, public_only, max_results, skip) AS m
    WHERE NOT EXISTS (SELECT markdown FROM public.pages WHERE false);
END;
-- +goose StatementEnd
COMMENT ON FUNCTION public.search(text, text, text, integer, boolean, text, integer) IS
    'The pages that have all words of query, or with match => ''any'' some of them, best first. It takes "a phrase" and -word. '
    'rank is from 0 to 1. snippet has ** around each match, section is its heading path, and anchor is a URL that opens there.';

-- Full-text search, with no extension.
--
-- A tsvector is dear to make and to store, and finds no word in Chinese.
-- So workers read each page in Go (internal/terms), off the write path, and store a hash
-- and a weight for each of its words. The functions here read a query by the same rules.

-- +goose Up

CREATE TABLE fetchmill.search_entry (
    url_key    uuid      PRIMARY KEY,
    version_id bigint    NOT NULL,
    keys       integer[] NOT NULL, -- ascending
    weights    bytea     NOT NULL  -- a byte for each key
) WITH (toast_tuple_target = 8160);
-- Hashes do not compress, and statistics of them cost more than they tell.
ALTER TABLE fetchmill.search_entry
    ALTER keys SET STORAGE EXTERNAL, ALTER keys SET STATISTICS 0,
    ALTER weights SET STORAGE EXTERNAL, ALTER weights SET STATISTICS 0;
-- A longer pending list merges more pages' keys at once, and each search reads it.
CREATE INDEX search_entry_keys ON fetchmill.search_entry USING gin (keys) WITH (gin_pending_list_limit = 16384);

-- The URLs whose entries are out of date. With no key, a writer never waits for an indexer.
CREATE TABLE fetchmill.search_backlog (url_key uuid NOT NULL);
INSERT INTO fetchmill.search_backlog SELECT url_key FROM fetchmill.page;

-- +goose StatementBegin
CREATE FUNCTION fetchmill.index_later() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO fetchmill.search_backlog VALUES (coalesce(NEW.url_key, OLD.url_key));
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER index_new AFTER INSERT OR DELETE ON fetchmill.page
FOR EACH ROW EXECUTE FUNCTION fetchmill.index_later();
CREATE TRIGGER index_changed AFTER UPDATE ON fetchmill.page
FOR EACH ROW WHEN ((OLD.version_id, OLD.gone) <> (NEW.version_id, NEW.gone)) EXECUTE FUNCTION fetchmill.index_later();
CREATE TRIGGER index_rewritten AFTER UPDATE ON fetchmill.version
FOR EACH ROW WHEN ((OLD.markdown_sha256, OLD.title) IS DISTINCT FROM (NEW.markdown_sha256, NEW.title))
EXECUTE FUNCTION fetchmill.index_later();

-- How many of a page's characters are searched.
CREATE FUNCTION fetchmill.searched_length() RETURNS integer LANGUAGE sql IMMUTABLE RETURN 1000000;

-- The database's own locale may know the case of no letter beyond ASCII.
-- +goose StatementBegin
DO $$
BEGIN
    EXECUTE format('CREATE COLLATION fetchmill.any_script FROM pg_catalog.%I', (
        SELECT collname
        FROM unnest('{C.utf8, und-x-icu, en_US.utf8, en_US.UTF-8, C}'::name[]) WITH ORDINALITY AS wanted (collname, choice)
        JOIN pg_collation USING (collname)
        WHERE collencoding IN (-1, pg_char_to_encoding(getdatabaseencoding())) ORDER BY choice LIMIT 1));
END $$;
-- +goose StatementEnd

-- The scripts without spaces, for a pattern's brackets.
CREATE FUNCTION fetchmill.unspaced() RETURNS text LANGUAGE sql IMMUTABLE
RETURN '\u0e00-\u0eff\u3005-\u3007\u3040-\u30fa\u30fc-\u9fff\uac00-\ud7af\U00020000-\U0003ffff';

-- The folded words of a text. A run of an unspaced script is one.
CREATE FUNCTION fetchmill.words(phrase text) RETURNS text[] LANGUAGE sql STABLE
RETURN ARRAY(
    SELECT word[1] COLLATE "default"
    FROM regexp_matches(
        lower(normalize(phrase, NFKC) COLLATE fetchmill.any_script) COLLATE "C",
        format('[%1$s]+|[^%1$s\u0001-\u002f\u003a-\u0040\u005b-\u0060\u007b-\u00bf\u00d7\u00f7\u060c-\u061f\u06d4\u0964\u0965'
               '\u2000-\u2bff\u3000-\u3004\u3008-\u303f\u30fb\ue000-\uf8ff\ufe00-\uffff\U0001f000-\U0001faff]+', fetchmill.unspaced()),
        'g') AS word);

-- A word without its accents and, if it could be English, its ending.
-- +goose StatementBegin
CREATE FUNCTION fetchmill.stem(word text) RETURNS text LANGUAGE plpgsql STABLE AS $$
DECLARE
    stem text COLLATE "C" := regexp_replace(normalize(word, NFD), '[\u0300-\u036f]', '', 'g');
BEGIN
    IF stem !~ '^[a-z]+$' THEN
        RETURN translate(stem, chr(962), chr(963)); -- the final sigma
    END IF;
    stem := regexp_replace(stem, '^(.{2,}[^su])s$', '\1');
    stem := regexp_replace(stem, '^(.{4,})(ing|ed|e)$', '\1');
    RETURN regexp_replace(stem, '^(.{3,})y$', '\1i');
END $$;
-- +goose StatementEnd

-- The two lowest bits of a key are a mark: 1 if the word stands out, 2 if it is in the title, 3 for a site.
CREATE FUNCTION fetchmill.key_of(stem text) RETURNS integer LANGUAGE sql STABLE
RETURN ('x' || encode(substr(sha256(convert_to(stem, 'UTF8')), 1, 4), 'hex'))::bit(32)::integer & ~3;

-- The key of a word, or those of each pair of characters in an unspaced run.
CREATE FUNCTION fetchmill.word_keys(word text) RETURNS integer[] LANGUAGE sql STABLE
RETURN CASE WHEN word COLLATE "C" ~ ('^[' || fetchmill.unspaced() || ']')
            THEN ARRAY(SELECT fetchmill.key_of(fetchmill.stem(substr(word, i, 2)))
                       FROM generate_series(1, greatest(1, length(word) - 1)) AS i)
            ELSE ARRAY[fetchmill.key_of(fetchmill.stem(word))] END;

-- A pattern for words in a row, with any endings and accents, whatever markup stands between them.
-- A word holds no character that a pattern would obey.
CREATE FUNCTION fetchmill.phrase_pattern(words text[]) RETURNS text LANGUAGE sql STABLE
RETURN (
    SELECT string_agg(
        CASE WHEN stem COLLATE "C" !~ '^[a-z]+$' THEN word
             ELSE regexp_replace(regexp_replace(stem, '[aceinosuz]', '[\&\\u00e0-\\u012f\\u0141-\\u017e]', 'g'),
                                 '\[i([^]]*\])$', '[iy\1')
                  || CASE WHEN length(stem) > 2 THEN '(?:ing|ed|[e\u00e9])?s?' ELSE '' END END,
        '(?:\]\([^) ]*\))?[^[:alnum:]]*' ORDER BY place)
    FROM unnest(words) WITH ORDINALITY AS w (word, place), fetchmill.stem(word) AS stem);

-- A pattern for a phrase that is no part of longer words, with the character on either side.
CREATE FUNCTION fetchmill.whole_pattern(words text[]) RETURNS text LANGUAGE sql STABLE
RETURN CASE WHEN words[1] COLLATE "C" ~ '^[a-z0-9]' THEN '(?:^|[^a-z0-9])' ELSE '' END
       || fetchmill.phrase_pattern(words)
       || CASE WHEN words[cardinality(words)] COLLATE "C" ~ '[a-z0-9]$' THEN '(?:$|[^a-z0-9])' ELSE '' END;

CREATE TYPE fetchmill.query AS (
    keys          integer[], -- a page has all of these,
    unwanted_keys integer[], -- and none of these;
    phrases       text[],    -- it matches all of these patterns,
    unwanted      text[],    -- and none of these.
    anchors       text[],    -- The first of these patterns that matches places the snippet,
    highlight     text       -- in which this one is marked.
);

-- +goose StatementBegin
CREATE FUNCTION fetchmill.read_query(query text) RETURNS fetchmill.query LANGUAGE plpgsql STABLE AS $$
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
-- +goose StatementEnd

-- One line of plain text around the best place, with ** around the words that matched.
-- +goose StatementBegin
CREATE FUNCTION fetchmill.snippet(markdown text, q fetchmill.query) RETURNS text LANGUAGE plpgsql STABLE COST 10000 AS $$
DECLARE
    page   text COLLATE fetchmill.any_script := substr(markdown, 1, fetchmill.searched_length());
    anchor text;
    hit    text COLLATE "C";
    start  integer;
BEGIN
    FOREACH anchor IN ARRAY q.anchors LOOP
        hit := (regexp_match(page, anchor, 'i'))[1];
        EXIT WHEN hit IS NOT NULL;
    END LOOP;
    page := substr(page, greatest(1, strpos(page COLLATE "C", hit) - 300), 1000);
    page := regexp_replace(page, '\]\([^) ]*(?: "[^"]*")?(?:\)|$)|!?\[|\*+|`+|\\|^#+ |^> |^[|: -]+$', '', 'gn');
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
END $$;
-- +goose StatementEnd

-- The weight of a key in an entry, or NULL.
CREATE FUNCTION fetchmill.weight(key integer, keys integer[], weights bytea) RETURNS integer LANGUAGE sql IMMUTABLE
RETURN CASE WHEN keys[width_bucket(key, keys)] = key THEN get_byte(weights, width_bucket(key, keys) - 1) END;

-- The best matches. Of very many, it ranks those whose titles have the words, then those
-- in which the words stand out, and then any, until it has enough to choose from.
-- +goose StatementBegin
CREATE FUNCTION fetchmill.best_matches(q fetchmill.query, only_site text, only_batch text, wanted integer, public_only boolean)
RETURNS TABLE (version_id bigint, rank real) LANGUAGE plpgsql STABLE ROWS 10
SET enable_seqscan = off SET jit = off SET work_mem = '32MB' SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    reads_text boolean   := q.phrases <> '{}' OR q.unwanted <> '{}';
    enough     integer   := greatest(wanted, CASE WHEN reads_text THEN 100 ELSE 1000 END);
    of_batch   integer   := (SELECT id FROM fetchmill.batch WHERE name = only_batch);
    of_site    integer[] := array_remove(ARRAY[fetchmill.key_of(only_site) | 3], NULL);
    in_title   integer[] := ARRAY(SELECT key | 2 FROM unnest(q.keys) AS key);
    strong     integer[] := ARRAY(SELECT key | 1 FROM unnest(q.keys) AS key);
    rarities   float8[];
BEGIN
    IF q.keys = '{}' OR only_batch IS NOT NULL AND of_batch IS NULL THEN
        RETURN;
    END IF;
    -- How rare each word is, judged by a sample, which the order of hashes makes a random one.
    rarities := ARRAY(
        SELECT ln((count(*) + 1) / (count(fetchmill.weight(key, e.keys, e.weights)) + 0.5::float8))
        FROM unnest(q.keys) WITH ORDINALITY AS k (key, place),
             (SELECT * FROM fetchmill.search_entry ORDER BY url_key LIMIT 200) e
        GROUP BY place ORDER BY place);

    -- The conditions are subqueries, so that the plan starts from the index of keys whatever the statistics say.
    RETURN QUERY
    SELECT pool.version_id, pool.rank FROM (
        SELECT e.version_id, (
            SELECT sum(rarity * fetchmill.weight(key, e.keys, e.weights)) / sum(rarity) / 255
            FROM (SELECT unnest(q.keys) AS key, unnest(rarities) AS rarity) k)::real AS rank
        FROM (
            SELECT * FROM fetchmill.search_entry WHERE keys @> (in_title || of_site)
            UNION ALL
            SELECT * FROM fetchmill.search_entry WHERE keys @> (strong || of_site) AND NOT keys @> in_title
            UNION ALL
            SELECT * FROM fetchmill.search_entry
            WHERE cardinality(strong) > 1 AND keys @> (q.keys || of_site) AND keys && strong AND NOT keys @> strong
            UNION ALL
            SELECT * FROM fetchmill.search_entry WHERE keys @> (q.keys || of_site) AND NOT keys && strong
            OFFSET 0
        ) e
        WHERE CASE
            WHEN q.unwanted_keys <> '{}' AND e.keys && q.unwanted_keys THEN false
            WHEN of_batch IS NOT NULL AND (
                SELECT true FROM fetchmill.job j WHERE j.batch_id = of_batch AND j.key = e.url_key) IS NULL THEN false
            WHEN (SELECT p.version_id = e.version_id AND NOT p.gone FROM fetchmill.page p WHERE p.url_key = e.url_key) IS NOT TRUE THEN false
            WHEN public_only AND (SELECT c.private FROM fetchmill.version c WHERE c.id = e.version_id) THEN false
            WHEN reads_text THEN (
                SELECT page ~* ALL (q.phrases) AND NOT page ~* ANY (q.unwanted)
                FROM (SELECT concat(c.title, ' ', substr(c.markdown, 1, fetchmill.searched_length())) COLLATE fetchmill.any_script AS page
                      FROM fetchmill.version c WHERE c.id = e.version_id OFFSET 0) c)
            ELSE true END
        LIMIT enough
    ) pool
    ORDER BY pool.rank DESC, pool.version_id LIMIT wanted;
END $$;
-- +goose StatementEnd

-- Plain SQL, so that it is inlined and a snippet is made only for a row that is asked for.
-- +goose StatementBegin
CREATE FUNCTION public.search(
    query text, site text DEFAULT NULL, batch text DEFAULT NULL, max_results integer DEFAULT 100, public_only boolean DEFAULT false)
RETURNS TABLE (url text, title text, rank real, snippet text) LANGUAGE sql STABLE AS $$
    SELECT c.url, c.title, m.rank, fetchmill.snippet(c.markdown, q)
    FROM fetchmill.read_query(query) AS q,
         fetchmill.best_matches(q, search.site, batch, coalesce(max_results, 2147483647), public_only) AS m,
         LATERAL (SELECT url, title, markdown FROM fetchmill.version WHERE id = m.version_id OFFSET 0) c
$$;
-- +goose StatementEnd
COMMENT ON FUNCTION public.search IS
    'The pages that have all words of query, best first. It takes "a phrase" and -word. rank is from 0 to 1; snippet has ** around each match.';

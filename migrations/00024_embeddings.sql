-- Vectors, passages, and search() itself, which ranks by all of these and by the words of migration 23. It needs no extension.

-- +goose Up

-- It has one row once --embed-url has been given.
CREATE TABLE fetchmill.embedder (
    only_row     boolean     PRIMARY KEY DEFAULT true CHECK (only_row),
    url          text        NOT NULL,
    name         text        NOT NULL,
    query_prefix text        NOT NULL,
    text_prefix  text        NOT NULL,
    model        bigint      NOT NULL, -- a hash of name and text_prefix, which together decide a text's vector
    worker       uuid,                 -- while it lives, no other sends texts
    fault        text,                 -- why the last round failed
    retry_at     timestamptz NOT NULL DEFAULT '-infinity'
);

-- The URLs whose chunks are out of date. The indexer lists them, and a URL may be listed twice.
CREATE TABLE fetchmill.embed_backlog (
    id       bigint      GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    url_key  uuid        NOT NULL,
    due_at   timestamptz NOT NULL DEFAULT '-infinity', -- a changed page goes before those of a corpus that is embedded anew
    refusals integer     NOT NULL DEFAULT 0            -- how often the server has refused one of its chunks
);
CREATE INDEX embed_backlog_due ON fetchmill.embed_backlog (due_at, id);
CREATE INDEX embed_backlog_refused ON fetchmill.embed_backlog (id) WHERE refusals > 0;

-- A search without pgvector reads every row, so each has only the signs of its vector.
-- Those of a replaced version or model stay until their page is embedded again, so that no text is sent twice.
CREATE TABLE fetchmill.search_chunk (
    id         uuid      PRIMARY KEY, -- a hash of version_id, passages and text_key
    url_key    uuid      NOT NULL,
    text_key   uuid      NOT NULL,    -- a hash of the model and the text
    version_id bigint    NOT NULL,
    model      bigint    NOT NULL,
    passages   int4range NOT NULL,
    site       text      NOT NULL,
    signs      varbit    NOT NULL
);
CREATE INDEX search_chunk_url ON fetchmill.search_chunk (url_key);
CREATE INDEX search_chunk_text ON fetchmill.search_chunk (model, text_key);

-- A chunk's vector, scaled to a length of 32,767.
CREATE TABLE fetchmill.search_vector (
    id     uuid       PRIMARY KEY REFERENCES fetchmill.search_chunk ON DELETE CASCADE,
    vector smallint[] NOT NULL
);
ALTER TABLE fetchmill.search_vector ALTER vector SET STORAGE EXTERNAL, ALTER vector SET STATISTICS 0;

-- A deleted page loses its chunks at once. If they are being replaced just then, the backlogs remove the new ones.
-- +goose StatementBegin
CREATE FUNCTION fetchmill.forget_chunks() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM fetchmill.search_chunk
    WHERE id = ANY (ARRAY(SELECT id FROM fetchmill.search_chunk WHERE url_key = OLD.url_key FOR UPDATE SKIP LOCKED));
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER forget_chunks AFTER DELETE ON fetchmill.page FOR EACH ROW EXECUTE FUNCTION fetchmill.forget_chunks();

CREATE FUNCTION fetchmill.signs(vector real[]) RETURNS varbit LANGUAGE sql IMMUTABLE
RETURN array_to_string(ARRAY(SELECT (value > 0)::integer FROM unnest(vector) AS value), '')::varbit;

-- The model in use, once it has a vector. near_index names its index.
CREATE VIEW fetchmill.vector_space AS
SELECT e.model, c.dimensions, format('search_chunk_near_%s_%s', to_hex(e.model), c.dimensions) AS near_index,
       (SELECT extnamespace::regnamespace::text FROM pg_extension
        WHERE extname = 'vector' AND string_to_array(extversion, '.')::integer[] >= '{0, 8}') AS pgvector_schema
FROM fetchmill.embedder e,
     LATERAL (SELECT length(signs) AS dimensions FROM fetchmill.search_chunk WHERE model = e.model ORDER BY text_key LIMIT 1) c;

-- What a search needs in order to embed its query, and to say how far the corpus is. A role that only reads may call it.
-- Past 20,000 pages, it counts in a sample.
-- +goose StatementBegin
CREATE FUNCTION fetchmill.embedding_state()
RETURNS TABLE (url text, name text, query_prefix text, text_prefix text, dimensions integer, fault text, waiting bigint, pages bigint)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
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
-- +goose StatementEnd

-- Whether a worker has pages to index or to embed now. Heartbeats ask it, and so it reads no table of the corpus.
CREATE FUNCTION fetchmill.has_search_work() RETURNS boolean LANGUAGE sql STABLE
RETURN EXISTS (SELECT FROM fetchmill.search_backlog) OR EXISTS (SELECT FROM fetchmill.search_rebuild)
    OR EXISTS (SELECT FROM fetchmill.search_stemmers WHERE stemmers <> fetchmill.stemmers())
    OR EXISTS (SELECT FROM fetchmill.embedder, fetchmill.embed_backlog WHERE retry_at <= now() AND due_at <= now());

-- Has pgvector index the signs of the model in use, if the server has it. Workers build the index, and block no write by that.
-- +goose StatementBegin
CREATE PROCEDURE fetchmill.index_signs() LANGUAGE plpgsql AS $$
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
-- +goose StatementEnd

-- The pages of the chunks whose signs are nearest to those of a vector, each with the cosine of its best chunk.
-- +goose StatementBegin
CREATE FUNCTION fetchmill.near_pages(embedding real[], q fetchmill.query, only_site text, of_batch integer, public_only boolean)
RETURNS TABLE (version_id bigint, cosine float8, passages int4range, demoted boolean, digest bytea) LANGUAGE plpgsql STABLE
SET enable_seqscan = on SET enable_sort = on AS $$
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
END $$;
-- +goose StatementEnd

-- Passages

-- Scores the passages of a page that have some of the query's terms, in their own text or in the headings above them.
-- A lexeme's positions are its passages, and an odd one says that it is stressed there. The title is the passage -1.
-- +goose StatementBegin
CREATE FUNCTION fetchmill.passage_scores(of_version bigint, lexemes text[], gains jsonb)
RETURNS TABLE (passage integer, score float8) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT at / 2 - 1, sum(gain * CASE at % 2 WHEN 1 THEN 1::float8 ELSE 0.75::float8 END)
    FROM (SELECT (gains -> lexeme)::float8 AS gain, unnest(positions) AS at
          FROM fetchmill.search_entry e, unnest(ts_filter(setweight(e.terms, 'A', lexemes), '{a}'))
          WHERE e.version_id = of_version) hit
    GROUP BY 1;
END;
-- +goose StatementEnd

-- The best passage among some, as an element of search_entry.passages. It is the first if none has a term.
-- +goose StatementBegin
CREATE FUNCTION fetchmill.best_passage(of_version bigint, among int4range, q fetchmill.query)
RETURNS jsonb LANGUAGE plpgsql STABLE COST 10000
SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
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
-- +goose StatementEnd

-- One line of the best passage, with ** around the words that matched. Markdown's marks are removed, but not within code.
-- +goose StatementBegin
CREATE FUNCTION fetchmill.snippet(of_version bigint, among int4range, q fetchmill.query) RETURNS text LANGUAGE plpgsql STABLE COST 10000
SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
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
END $$;
-- +goose StatementEnd

-- The ranking

-- The pages that match, best first. The best 100 by words gain the score of their best passage, and with an embedding
-- they are weighed together with the nearest. No page's rank depends on wanted or skip.
-- +goose StatementBegin
CREATE FUNCTION fetchmill.best_matches(
    q fetchmill.query, match text, embedding real[], only_site text, only_batch text, public_only boolean, copies boolean,
    wanted integer, skip integer)
RETURNS TABLE (version_id bigint, rank real, url text, title text, passages int4range) LANGUAGE plpgsql STABLE ROWS 10
SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off SET work_mem = '64MB' SET max_parallel_workers_per_gather = 0
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_hashjoin = on SET enable_mergejoin = on AS $$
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
-- +goose StatementEnd

-- Plain SQL, so that it is inlined and a passage is sought only for the rows and columns that are asked for.
-- Its parts read the tables as their owner, and so it names the view pages: who may read that may search.
-- +goose StatementBegin
CREATE FUNCTION public.search(
    query text, site text DEFAULT NULL, batch text DEFAULT NULL, max_results integer DEFAULT 100, public_only boolean DEFAULT false,
    match text DEFAULT 'all', skip integer DEFAULT 0, embedding real[] DEFAULT NULL, copies boolean DEFAULT false)
RETURNS TABLE (url text, title text, rank real, snippet text, section text, anchor text) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT m.url, m.title, m.rank, fetchmill.snippet(m.version_id, m.passages, r.q),
           fetchmill.best_passage(m.version_id, m.passages, r.q) ->> 'section',
           m.url || coalesce(fetchmill.best_passage(m.version_id, m.passages, r.q) ->> 'fragment', '')
    FROM (SELECT fetchmill.read_query(query, match) AS q OFFSET 0) r,
         fetchmill.best_matches(r.q, match, embedding, site, batch, public_only, copies IS TRUE, max_results, skip) AS m
    WHERE NOT EXISTS (SELECT markdown FROM public.pages WHERE false);
END;
-- +goose StatementEnd
COMMENT ON FUNCTION public.search(text, text, text, integer, boolean, text, integer, real[], boolean) IS
    'The pages that have all words of query, or with match => ''any'' some of them or a chunk near to embedding, best first. '
    'It takes "a phrase" and -word. Pages with the same Markdown take one place, unless copies is true. '
    'rank is from 0 to 1. snippet has ** around each match, section is its heading path, and anchor is a URL that opens there.';

-- Brings what formats v1 and v2 stored under the rules of the last two migrations.
-- It reads the large tables, but locks none of them until its last statements, and rewrites only the few rows that need it.

-- +goose Up

-- Format v2 knew the batches of /v2 by their names, and gave them a field where they needed HTML.
UPDATE fetchmill.batch SET source = 'scrape'
WHERE source = 'enqueue' AND name ~ '^v2-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$';
UPDATE fetchmill.batch
SET options = options || jsonb_build_object('html-only', true, 'field', (options -> 'field') - 'html_lang=html@lang')
WHERE source = 'scrape' AND options -> 'field' ? 'html_lang=html@lang';
UPDATE fetchmill.visit SET fields = nullif(fields - 'html_lang', '{}')
WHERE fields ? 'html_lang' AND batch ~ '^v2-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$';

-- A page that only reads with our own agent have stored goes on following reads. Any other waits for its batch's next refresh.
UPDATE fetchmill.page p
SET recipe = jsonb_build_object('policy', CASE b.source WHEN 'calls' THEN 'caller' ELSE 'reader' END)
FROM fetchmill.batch b JOIN fetchmill.visit v ON v.batch = b.name
WHERE v.id = p.visit_id AND b.source IN ('calls', 'mcp', 'scrape') AND v.locale IS NULL
  AND (v.tier = 'browser' OR v.user_agent LIKE 'fetchmill/%')
  AND NOT EXISTS (
      SELECT FROM fetchmill.visit other
      WHERE other.url_key = p.url_key AND other.version_id IS NOT NULL
        AND other.batch NOT IN (SELECT name FROM fetchmill.batch WHERE source IN ('calls', 'mcp', 'scrape')));

-- Where fetches with and without credentials have met, each audience gets back what it last saw.
INSERT INTO fetchmill.page_behind (url_key, audience, version_id, visit_id, fetched_at, changed_at, gone, no_index)
SELECT DISTINCT ON (v.url_key, fetchmill.audience(v.private, v.batch))
       v.url_key, fetchmill.audience(v.private, v.batch), v.version_id, v.id, v.fetched_at, v.fetched_at,
       front.gone OR EXISTS (
           SELECT FROM fetchmill.visit later
           WHERE later.url_key = v.url_key AND later.fetched_at > v.fetched_at AND later.status IN (404, 410)
             AND fetchmill.audience(later.private, later.batch) = fetchmill.audience(v.private, v.batch)),
       front.no_index
FROM (SELECT DISTINCT url_key FROM fetchmill.visit WHERE private) met
JOIN fetchmill.copy front USING (url_key)
JOIN fetchmill.visit v USING (url_key)
WHERE v.version_id IS NOT NULL AND v.bytes IS NOT NULL AND fetchmill.audience(v.private, v.batch) <> front.audience
ORDER BY v.url_key, fetchmill.audience(v.private, v.batch), v.fetched_at DESC, v.id DESC;

-- A refused URL was kept as it was typed, with its password.
UPDATE fetchmill.job SET input = NULL, url = regexp_replace(url, '^([^/?#]*://)[^/?#]+@', '\1***@')
WHERE state = 'failed' AND site = '' AND url ~ '^[^/?#]*://[^/?#]+@';
UPDATE fetchmill.batch SET inputs = ARRAY(SELECT regexp_replace(unnest(inputs), '^([^/?#]*://)[^/?#]+@', '\1***@'))
WHERE array_to_string(inputs, ' ') LIKE '%@%';

-- The log begins with each page's last change, so that the times which those formats printed go on working.
-- A page that has not been touched since format v1 has the time of migration 11, and so its visits are asked.
INSERT INTO fetchmill.change (at, url_key, former)
SELECT greatest(p.changed_at, coalesce(
           nullif(p.touched_in_v2, (SELECT max(tstamp)::timestamptz FROM fetchmill.schema_version WHERE version_id = 11)),
           (SELECT max(fetched_at) FROM fetchmill.visit WHERE url_key = p.url_key AND change <> 'same'))),
       p.url_key, ARRAY(SELECT markdown_sha256 FROM fetchmill.version WHERE url_key = p.url_key)
FROM fetchmill.page p;
INSERT INTO fetchmill.change (at, url_key, feeds, former, url)
SELECT removed_at, fetchmill.url_key(url), ARRAY[batch_id], ARRAY(SELECT decode(unnest(hashes), 'hex')), url FROM fetchmill.tombstone;

DROP TABLE fetchmill.tombstone;
DELETE FROM fetchmill.pending_index WHERE name = 'page_touched';
ALTER TABLE fetchmill.page DROP touched_in_v2;
ALTER TABLE fetchmill.visit DROP locale;

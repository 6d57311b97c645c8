-- What the crawls and batches of /v2 need beyond a batch.

-- +goose Up

CREATE TABLE fetchmill.scrape_job (
    batch_id    integer PRIMARY KEY REFERENCES fetchmill.batch ON DELETE CASCADE,
    request     jsonb   NOT NULL, -- the formats and the webhook, which only the API reads
    announcing  boolean NOT NULL DEFAULT false, -- its webhook has yet to hear of the end
    announced   bigint, -- the number of the last page that its webhook was told of; NULL before the start was
    numbered_to timestamptz, -- the watermark up to which its pages have their numbers
    revision    integer NOT NULL DEFAULT 1 -- rises with each change, so that one of several servers makes it
);
CREATE INDEX scrape_job_announcing ON fetchmill.scrape_job (batch_id) WHERE announcing;

-- Earlier jobs have their formats in the last four bits of their id.
INSERT INTO fetchmill.scrape_job (batch_id, request)
SELECT id, jsonb_build_object('formats', jsonb_build_object('names', ARRAY(
           SELECT format FROM (VALUES ('markdown', 1), ('links', 2), ('html', 4), ('rawHtml', 8)) AS formats (format, mask)
           WHERE ('x' || right(name, 1))::bit(4)::integer & mask > 0)))
FROM fetchmill.batch WHERE name ~ '^v2-[0-9a-f-]{36}$';

-- The order in which such a job hands out its pages. A page gets its number when it is first asked for, and keeps it.
CREATE TABLE fetchmill.arrival (
    batch_id integer REFERENCES fetchmill.scrape_job ON DELETE CASCADE,
    job_id   bigint,
    number   bigint NOT NULL,
    PRIMARY KEY (batch_id, job_id),
    UNIQUE (batch_id, number)
);

-- The visits that callers were given with change tracking. A series is one URL, asked for in one way.
CREATE TABLE fetchmill.snapshot (
    visit_id bigint REFERENCES fetchmill.visit ON DELETE CASCADE,
    series   bytea,
    PRIMARY KEY (visit_id, series)
);
CREATE INDEX snapshot_series ON fetchmill.snapshot (series, visit_id);

-- A message that holds a page goes when that is erased.
ALTER TABLE fetchmill.delivery ADD headers jsonb, ADD visit_id bigint REFERENCES fetchmill.visit ON DELETE CASCADE;
CREATE INDEX delivery_visit ON fetchmill.delivery (visit_id) WHERE visit_id IS NOT NULL;

-- What is to be fetched, and what each site may be asked.
--
-- Lock order, everywhere: body, batch, site (each in key order), then the rest.
-- Whoever changes a job's state holds the lock of its lane_site; for an insert, the trigger takes it.

-- +goose Up

CREATE TABLE fetchmill.batch (
    id          integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name        text        NOT NULL UNIQUE,
    source      text        NOT NULL CHECK (source IN ('enqueue', 'nats', 'calls', 'mcp')),
    state       text        NOT NULL DEFAULT 'active' CHECK (state IN ('active', 'paused', 'cancelled')),
    run         integer     NOT NULL DEFAULT 1,
    options     jsonb       NOT NULL,
    revision    integer     NOT NULL DEFAULT 1, -- of options, which workers cache
    -- The pace, copied out of options for the scheduler.
    gap         interval    NOT NULL,
    concurrency integer     NOT NULL,
    daily       integer     NOT NULL,           -- 0 is no limit
    obeys_delay boolean     NOT NULL,
    inputs      text[]      NOT NULL DEFAULT '{}',
    limits      text[]      NOT NULL DEFAULT '{}', -- those that kept links out
    created_at  timestamptz NOT NULL DEFAULT now(),
    started_at  timestamptz NOT NULL DEFAULT now() -- of the latest submission
);

-- One submission's URLs on their way through JetStream, in numbered chunks.
CREATE TABLE fetchmill.upload (
    id       uuid    PRIMARY KEY,
    batch_id integer NOT NULL REFERENCES fetchmill.batch ON DELETE CASCADE,
    chunks   integer,                    -- NULL until its input has ended
    admitted integer NOT NULL DEFAULT 0, -- chunks
    added    bigint  NOT NULL DEFAULT 0  -- jobs
);
CREATE INDEX upload_batch ON fetchmill.upload (batch_id);

CREATE TABLE fetchmill.upload_chunk (
    upload_id uuid REFERENCES fetchmill.upload ON DELETE CASCADE,
    number    integer,
    PRIMARY KEY (upload_id, number)
);

CREATE TABLE fetchmill.site (
    name             text COLLATE "C" PRIMARY KEY,
    next_at          timestamptz NOT NULL DEFAULT '-infinity', -- the next even slot; calls borrow against it
    blocked_until    timestamptz NOT NULL DEFAULT '-infinity', -- Retry-After
    crawl_delay      interval    NOT NULL DEFAULT '0',
    answered_at      timestamptz NOT NULL DEFAULT '-infinity', -- Crawl-delay counts from here
    running          integer     NOT NULL DEFAULT 0,
    strikes          integer     NOT NULL DEFAULT 0,           -- failures and refusals in a row
    doubted_at       timestamptz,                              -- it may be dead: ask for robots.txt anew
    day              date        NOT NULL DEFAULT '-infinity',
    day_fetches      integer     NOT NULL DEFAULT 0,
    day_calls        integer     NOT NULL DEFAULT 0,           -- MCP's own count, of calls and of its batches
    -- Its own rule. Each part that is set replaces the job's.
    rule_gap         interval,
    rule_concurrency integer,
    rule_daily       integer,
    rule_waive_delay boolean     NOT NULL DEFAULT false
) WITH (fillfactor = 70);

-- The nameless site schedules the jobs that cost no budget: reuse and --allow-host.
INSERT INTO fetchmill.site (name, rule_gap, rule_concurrency, rule_daily)
VALUES ('', '0', 2147483647, 0), ('sec.gov', '12 seconds', NULL, NULL);

-- An origin's robots.txt, or why there is none yet. Each state lapses at until.
CREATE TABLE fetchmill.origin (
    name        text COLLATE "C" PRIMARY KEY,
    site        text COLLATE "C" NOT NULL,
    state       text        NOT NULL CHECK (state IN ('fetching', 'known', 'failing', 'down')),
    until       timestamptz NOT NULL,
    fetched_at  timestamptz NOT NULL DEFAULT '-infinity',
    crawl_delay interval    NOT NULL DEFAULT '0',
    failures    integer     NOT NULL DEFAULT 0,
    detail      jsonb,
    robots      bytea
);
CREATE INDEX origin_delayed ON fetchmill.origin (site) WHERE crawl_delay > '0';

-- Each class of job has slots of its own in a worker.
CREATE TYPE fetchmill.class AS ENUM ('call', 'suspect', 'browser', 'plain');

CREATE TABLE fetchmill.job (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    key           uuid        NOT NULL, -- the URL's, or the call's id
    created_at    timestamptz NOT NULL DEFAULT now(),
    run_at        timestamptz NOT NULL DEFAULT now(),
    lease_until   timestamptz,
    finished_at   timestamptz,
    visit_id      bigint,               -- its latest
    good_visit_id bigint,               -- the latest that gave this batch a page and its bytes
    batch_id      integer     NOT NULL,
    class         fetchmill.class NOT NULL,
    run           integer     NOT NULL,
    claims        integer     NOT NULL DEFAULT 0, -- fences a late finish
    attempts      smallint    NOT NULL DEFAULT 0,
    crashes       smallint    NOT NULL DEFAULT 0, -- leases that ran out
    depth         integer     NOT NULL DEFAULT 0,
    refresh       boolean     NOT NULL DEFAULT false,
    trusted       boolean     NOT NULL,           -- by --allow-host
    state         text        NOT NULL,
    kind          text        NOT NULL,
    url           text        NOT NULL,
    input         text,                           -- where it differs from url
    site          text COLLATE "C" NOT NULL,      -- empty if the URL is invalid
    lane_site     text COLLATE "C" NOT NULL,      -- the site whose budget it waits for
    start_url     text,                           -- of the crawl that found it
    scope_root    text,                           -- that URL after its redirects
    next_url      text,                           -- where a chain that left for another site goes on
    redirects     jsonb,                          -- that chain so far
    tier          text,
    change        text,
    error         text,
    detail        jsonb,
    meta          jsonb,
    UNIQUE (batch_id, key)
) WITH (autovacuum_vacuum_scale_factor = 0.05);
CREATE INDEX job_queued ON fetchmill.job (lane_site, batch_id, class, run_at, id) WHERE state = 'queued';
CREATE INDEX job_running ON fetchmill.job (lease_until) WHERE state = 'running';

-- The queued jobs of one batch and class on one site. The triggers on job keep it.
CREATE TABLE fetchmill.lane (
    site      text COLLATE "C",
    batch_id  integer,
    class     fetchmill.class,
    queued    integer     NOT NULL,
    served_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    ready_at  timestamptz, -- NULL while it is paused or its site is full
    PRIMARY KEY (site, batch_id, class)
) WITH (fillfactor = 70);
CREATE INDEX lane_ready ON fetchmill.lane (class, ready_at) WHERE ready_at IS NOT NULL;

-- An MCP call: its options, which never travel in NATS, and then its answer.
CREATE TABLE fetchmill.call (
    id          uuid        PRIMARY KEY,
    batch_id    integer     NOT NULL,
    created_at  timestamptz NOT NULL DEFAULT now(),
    cancelled   boolean     NOT NULL DEFAULT false,
    input       text        NOT NULL,
    request     bytea       NOT NULL,
    url_key     uuid,       -- set unless it follows another
    reuse_scope bigint,     -- set if it is the call that asks the origin
    follows     uuid,       -- the call whose response it waits for, or whose answer it repeats
    answer      bytea
);
CREATE INDEX call_leading ON fetchmill.call (url_key) WHERE url_key IS NOT NULL;
CREATE INDEX call_following ON fetchmill.call (follows) WHERE follows IS NOT NULL;
CREATE INDEX call_age ON fetchmill.call (created_at);

-- Changes in a batch's counts, so that nobody counts jobs. Running counts as queued.
-- Writers only add rows; a chore folds them together.
CREATE TABLE fetchmill.tally (
    batch_id integer,
    at       timestamptz,
    kind     text,
    state    text,
    error    text,
    tier     text,
    change   text,
    n        bigint NOT NULL,
    PRIMARY KEY (batch_id, at, kind, state, error, tier, change)
);

-- Result events that JetStream has not yet acknowledged.
CREATE TABLE fetchmill.outbox (
    id    bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    state text NOT NULL,
    event text NOT NULL
);

CREATE TABLE fetchmill.worker (
    id         uuid        PRIMARY KEY,
    host       text        NOT NULL,
    pid        integer     NOT NULL,
    version    text        NOT NULL,
    slots      integer     NOT NULL,
    running    integer     NOT NULL,
    started_at timestamptz NOT NULL DEFAULT now(),
    seen_at    timestamptz NOT NULL DEFAULT now()
);

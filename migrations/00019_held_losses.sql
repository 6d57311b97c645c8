-- What a refresh would take from the corpus is withheld until its site is known not to be broken.

-- +goose Up

-- A job that waits for the verdict on its site stays queued, and is due at a time that never comes.
CREATE FUNCTION fetchmill.is_parked(run_at timestamptz) RETURNS boolean LANGUAGE sql STABLE
RETURN run_at > now() + interval '50 years';

-- How a site fares in a batch's latest refresh. Only a site with enough pages to judge by has a row.
-- Whoever writes one holds the lock of its site, or else locks the rows in key order.
CREATE TABLE fetchmill.site_watch (
    batch_id  integer REFERENCES fetchmill.batch ON DELETE CASCADE,
    site      text COLLATE "C",
    run       integer NOT NULL,
    pages     bigint  NOT NULL,               -- that the batch had there when the run began; 0 if the run takes all that it finds
    well      bigint  NOT NULL DEFAULT 0,     -- of those, how many it has found again with no loss, counted up to half
    accepted  boolean NOT NULL DEFAULT false, -- the operator has accepted its losses
    unsettled bigint  NOT NULL DEFAULT 0,     -- rises with each reason to look at its losses, and is 0 once none is left
    PRIMARY KEY (batch_id, site)
);
CREATE INDEX site_watch_unsettled ON fetchmill.site_watch (batch_id) WHERE unsettled > 0;

-- A job's latest check, if that would remove its page or much of the text, and has not been applied.
CREATE TABLE fetchmill.loss (
    job_id         bigint  PRIMARY KEY REFERENCES fetchmill.job ON DELETE CASCADE,
    visit_id       bigint  NOT NULL,
    url_key        uuid    NOT NULL,
    -- The fields of corpus.Print, for the new text and the former one; 0 if the page is missing.
    gist           bigint  NOT NULL,
    wording        bigint  NOT NULL,
    former_gist    bigint  NOT NULL,
    former_wording bigint  NOT NULL,
    batch_id       integer NOT NULL,
    held           boolean NOT NULL DEFAULT false, -- its site was found broken, and has not been found well since
    site           text COLLATE "C" NOT NULL,
    error          text,                           -- with which the job ends if it is applied
    detail         jsonb,
    entry          bytea   NOT NULL,               -- what corpus.Release reads
    FOREIGN KEY (batch_id, site) REFERENCES fetchmill.site_watch ON DELETE CASCADE
);
CREATE INDEX loss_site ON fetchmill.loss (batch_id, site, job_id);
CREATE INDEX loss_url ON fetchmill.loss (url_key);
CREATE INDEX loss_held ON fetchmill.loss (batch_id) WHERE held;

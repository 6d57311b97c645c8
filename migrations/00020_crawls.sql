-- What a crawl learns of a site: the text that it has seen, and which kinds of link bring none that is new.
--
-- Here a site is a hash of its name. Whoever writes a batch's rows of a site holds the advisory lock of that pair,
-- which comes after the batch's own and before that of any site's budget.

-- +goose Up

-- The numbers are those of discover.Lead and discover.Novelty.
ALTER TABLE fetchmill.job
    ADD lead     integer,  -- the kind and pattern of the link that brought it
    ADD via      integer,  -- the lead of the page with that link, if that page had nothing new
    ADD on_trial boolean,  -- it stores its page only if that has new text
    ADD novelty  smallint; -- the most that it has added to the crawl's text

-- A batch's jobs on one site, but for those that job_queued and job_running find. So a job is entered once, as it ends.
-- Only a query with this very condition can use it, which keeps it out of the plans of workers.
CALL fetchmill.add_index('job_site', 'fetchmill.job', $$(site, batch_id)
    WHERE CASE WHEN state IN ('queued', 'running') THEN lane_site <> site ELSE true END$$);

-- Hashes of sentences and of whole pages, some millions for a site at most.
CREATE TABLE fetchmill.crawl_print (
    print    bigint,
    batch_id integer,
    site     integer,
    page     integer NOT NULL, -- a hash of the URL that had it first
    PRIMARY KEY (batch_id, site, print)
);

-- The fields of discover.Ledger.
CREATE TABLE fetchmill.crawl_ledger (
    batch_id  integer,
    site      integer,
    lead      integer,
    run       integer NOT NULL,
    open      integer NOT NULL,
    waiting   integer NOT NULL,
    gains     integer NOT NULL,
    misses    float8  NOT NULL,
    samples   integer NOT NULL,
    set_aside boolean NOT NULL, -- and some links wait
    PRIMARY KEY (batch_id, site, lead)
) WITH (fillfactor = 70);
CREATE INDEX crawl_ledger_set_aside ON fetchmill.crawl_ledger (batch_id) WHERE set_aside;

-- Links that wait for room in their ledger, or are set aside.
CREATE TABLE fetchmill.crawl_link (
    id         bigint GENERATED ALWAYS AS IDENTITY,
    same       uuid, -- the key of its URL in the form in which links are compared
    batch_id   integer,
    site       integer NOT NULL,
    lead       integer NOT NULL,
    via        integer NOT NULL,
    depth      integer NOT NULL,
    trusted    boolean NOT NULL,
    url        text    NOT NULL,
    start_url  text    NOT NULL,
    scope_root text    NOT NULL,
    PRIMARY KEY (batch_id, same)
);
CREATE INDEX crawl_link_turn ON fetchmill.crawl_link (batch_id, site, lead, id);

-- The jobs whose URL is compared in another form than it has.
CREATE TABLE fetchmill.crawl_twin (
    same     uuid,
    key      uuid NOT NULL,
    batch_id integer,
    PRIMARY KEY (batch_id, same)
);

-- A foreign key would cost a check for each row that is written.
-- +goose StatementBegin
CREATE FUNCTION fetchmill.forget_crawl() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM fetchmill.crawl_print WHERE batch_id = OLD.id;
    DELETE FROM fetchmill.crawl_ledger WHERE batch_id = OLD.id;
    DELETE FROM fetchmill.crawl_link WHERE batch_id = OLD.id;
    DELETE FROM fetchmill.crawl_twin WHERE batch_id = OLD.id;
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER forget_crawl AFTER DELETE ON fetchmill.batch FOR EACH ROW EXECUTE FUNCTION fetchmill.forget_crawl();

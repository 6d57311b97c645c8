-- Origin bytes in an S3 bucket. A pack is one object, with the bodies of one transaction end to end.

-- +goose Up

-- It has one row once --bodies has been given, and new bodies then go there.
CREATE TABLE fetchmill.object_store (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    location text NOT NULL,
    endpoint text NOT NULL
);

-- A body in a pack has empty data.
ALTER TABLE fetchmill.body ADD pack uuid, ADD start integer, ADD size integer;
CALL fetchmill.add_index('body_pack', 'fetchmill.body', '(pack) WHERE pack IS NOT NULL');

-- The packs that may hold bytes which no body names: those that are being written, and those that have lost a body.
-- Once one is due, its remaining bodies move to a new pack, and its object is deleted.
CREATE TABLE fetchmill.loose_pack (
    pack     uuid        PRIMARY KEY,
    due_at   timestamptz NOT NULL DEFAULT now(),
    sweeping boolean     NOT NULL DEFAULT false, -- from then on, no body may come to name it
    failed   boolean     NOT NULL DEFAULT false  -- its write did, and the object may exist, or arrive, all the same
);

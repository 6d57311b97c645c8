-- What each stored page costs Postgres. Nothing here rewrites a table.

-- +goose Up

-- No plan hangs on the statistics of these columns.
ALTER TABLE fetchmill.outbox ALTER event SET STATISTICS 0;
ALTER TABLE fetchmill.page ALTER recipe SET STATISTICS 0, ALTER signals SET STATISTICS 0;
ALTER TABLE fetchmill.version ALTER anchors SET STATISTICS 0;
ALTER TABLE fetchmill.visit ALTER user_agent SET STATISTICS 0;
ALTER TABLE fetchmill.robots ALTER body SET STATISTICS 0;

-- +goose StatementBegin
DO $$
BEGIN
    ALTER TABLE fetchmill.version
        ALTER anchors SET COMPRESSION lz4, ALTER description SET COMPRESSION lz4, ALTER title SET COMPRESSION lz4;
    ALTER TABLE fetchmill.visit ALTER fields SET COMPRESSION lz4;
    ALTER TABLE fetchmill.search_entry ALTER ballast SET COMPRESSION lz4;
    ALTER TABLE fetchmill.robots ALTER body SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN
    NULL; -- a server built without lz4 keeps pglz, at three times the CPU
END $$;
-- +goose StatementEnd

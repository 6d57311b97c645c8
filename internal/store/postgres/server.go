package postgres

import "context"

// Server describes the Postgres server and its database.
type Server struct {
	Major    int
	Encoding string
	Bytes    uint64
	// Writable is false on a standby, or for a user who could not make the schema.
	Writable bool
}

// Server describes the server. It needs no schema.
func (db *DB) Server(ctx context.Context) (Server, error) {
	return One[Server](ctx, db.Reads, `
		SELECT current_setting('server_version_num')::integer / 10000, current_setting('server_encoding'),
		       pg_database_size(current_database()),
		       NOT current_setting('transaction_read_only')::boolean AND (
		           to_regnamespace('fetchmill') IS NOT NULL
		           OR has_database_privilege(current_database(), 'CREATE') AND has_schema_privilege('public', 'CREATE'))`)
}

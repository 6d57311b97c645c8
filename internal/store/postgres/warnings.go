package postgres

import (
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

const warnKey = "warn"

// OnWarning passes the server's warnings on a connection to warn, until stop is called.
func OnWarning(conn *pgx.Conn, warn func(message string)) (stop func()) {
	conn.PgConn().CustomData()[warnKey] = warn
	return func() { delete(conn.PgConn().CustomData(), warnKey) }
}

func passWarning(conn *pgconn.PgConn, notice *pgconn.Notice) {
	if warn, wanted := conn.CustomData()[warnKey].(func(string)); wanted && notice.SeverityUnlocalized == "WARNING" {
		warn(notice.Message)
	}
}

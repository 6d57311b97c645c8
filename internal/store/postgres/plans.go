package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

const planAgeKey = "plan age"

type planAge struct {
	since time.Time
	uses  int
}

// renewPlans drops a busy connection's plans every few seconds. A plan made while a table
// was tiny can be slower by orders once it has grown, and ANALYZE comes too late.
func renewPlans(ctx context.Context, conn *pgx.Conn) (bool, error) {
	age, used := conn.PgConn().CustomData()[planAgeKey].(*planAge)
	if !used {
		age = &planAge{since: time.Now()}
		conn.PgConn().CustomData()[planAgeKey] = age
	}
	if age.uses++; age.uses < 32 || time.Since(age.since) < 3*time.Second {
		return true, nil
	}
	*age = planAge{since: time.Now()}
	_, err := conn.Exec(ctx, `DISCARD PLANS`)
	return err == nil, nil
}

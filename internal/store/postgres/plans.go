package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

// pinPlans keeps the statements of an engine connection on their indexes, whatever the statistics say.
func pinPlans(ctx context.Context, conn *pgx.Conn) error {
	conn.PgConn().CustomData()[planAgeKey] = &planAge{since: time.Now()}
	_, err := conn.Exec(ctx, `
		SET enable_seqscan = off; SET enable_bitmapscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off;
		SET plan_cache_mode = force_generic_plan; SET jit = off; SET max_parallel_workers_per_gather = 0;
		SET default_transaction_isolation = 'read committed'; SET work_mem = '16MB'`)
	return err
}

const planAgeKey = "plan age"

type planAge struct {
	since time.Time
	uses  int
}

// renewPlans drops a busy connection's plans every few seconds. A plan made while a table
// was tiny can be slower by orders once it has grown, and ANALYZE comes too late.
func renewPlans(ctx context.Context, conn *pgx.Conn) (bool, error) {
	age := conn.PgConn().CustomData()[planAgeKey].(*planAge)
	if age.uses++; age.uses < 32 || time.Since(age.since) < 3*time.Second {
		return true, nil
	}
	*age = planAge{since: time.Now()}
	_, err := conn.Exec(ctx, `DISCARD PLANS`)
	return err == nil, nil
}

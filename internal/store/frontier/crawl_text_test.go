package frontier

import (
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/testenv"
)

func TestPrintsAreCutBackAndGoWithTheirBatch(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	conn, err := pgx.Connect(ctx, testenv.Database(t))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(ctx)
	want := func(counts, change string) {
		t.Helper()
		var got string
		if _, err := conn.Exec(ctx, change); err != nil {
			t.Fatal(err)
		}
		err := conn.QueryRow(ctx, `
			SELECT coalesce(string_agg(n::text, ' '), '')
			FROM (SELECT count(*) AS n FROM fetchmill.crawl_print GROUP BY site, print >> 56 ORDER BY site, print >> 56) slices`).Scan(&got)
		if err != nil || got != counts {
			t.Errorf("the slices have %q prints, %v; want %q", got, err, counts)
		}
	}
	want("50 50 50 50", `
		INSERT INTO fetchmill.batch (name, source, options, gap, concurrency, daily, obeys_delay) VALUES ('a', 'enqueue', '{}', '0', 1, 0, true);
		INSERT INTO fetchmill.crawl_print SELECT n, 1, site, 0 FROM generate_series(-50, 49) AS n, generate_series(1, 2) AS site`)
	err = pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error { return trimPrints(ctx, tx, 1, sitePrint{Site: 1, Print: -7}, 20) })
	if err != nil {
		t.Fatal(err)
	}
	want("20 50 50 50", `SELECT`)
	want("", `DELETE FROM fetchmill.batch`)
}

package e2e

import (
	"path/filepath"
	"testing"

	"github.com/fetchmill/fetchmill/internal/local"
	"github.com/fetchmill/fetchmill/internal/local/pgserver"
	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

// The two ways of docs/operations.md. Each copy must hold the pages, and finish a batch that was paused.
func TestFullBackupAndRestore(t *testing.T) {
	t.Parallel()
	original, dir := localMode(t)
	urls := articles(testweb.NewSite(t), 3)
	original.Output(t, enqueueArgs("--batch", "whole", urls[0])...)
	original.Output(t, "enqueue", "--allow-private", "127.0.0.0/8", "--allow-ports", "any", "--site-daily", "1", "--no-wait", "--batch", "rest", urls[1], urls[2])
	original.Output(t, "pause", "rest")
	const firstPage = "SELECT * FROM pages WHERE title = 'Article 0'"
	stored := sqlRows(t, original, firstPage)
	wantWhole := func(t *testing.T, restored testenv.Command) {
		wantRows(t, restored, firstPage, stored...)
		restored.Output(t, enqueueArgs("--batch", "rest", "--site-daily", "0", urls[1])...)
		wantRows(t, restored, "SELECT count(*) AS pages FROM pages", `{"pages":3}`)
	}

	t.Run("a dump, into another server", func(t *testing.T) {
		session, err := local.Attach(t.Context(), dir, nil)
		check(t, err)
		defer session.Close()
		binaries, err := pgserver.Find(filepath.Join(dir, "postgres"))
		check(t, err)
		dump, database := filepath.Join(testenv.Dir(t), "dump"), testenv.EmptyDatabase(t)
		testenv.Command{Program: filepath.Join(binaries.Dir, "pg_dump")}.Output(t, "-Fc", "-f", dump, session.DatabaseURL)
		testenv.Command{Program: filepath.Join(binaries.Dir, "pg_restore")}.Output(t, "--no-owner", "-d", database, dump)
		cluster := testenv.Cluster(database, testenv.NATS(t))
		cluster.Start(t, append([]string{"worker"}, anyLoopback...)...)
		wantWhole(t, cluster)
	})

	t.Run("a copy of the folder", func(t *testing.T) {
		original.Output(t, "stop")
		restored, copied := localMode(t)
		testenv.Command{Program: "cp"}.Output(t, "-R", dir, copied)
		wantWhole(t, restored)
	})
}

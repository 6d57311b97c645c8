package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/bench/usage"
	"github.com/fetchmill/fetchmill/internal/local/natsserver"
	"github.com/fetchmill/fetchmill/internal/local/pgserver"
	"github.com/fetchmill/fetchmill/internal/local/reserve"
)

const (
	natsChild = "nats-server"
	natsToken = "bench"
	// urlsFile holds the last list, which the rivals take after us.
	urlsFile = "urls.txt"
	// settling outlasts what a job leaves for later: its event, its place in the search index, and an autovacuum round.
	settling = 12 * time.Second
)

// fleet is a new cluster with local mode's server settings, each part in a process of its own.
type fleet struct {
	dir, program string
	env          []string
	postgres     *pgserver.Server
	db           *pgx.Conn
	nats         *exec.Cmd
	workers      []*exec.Cmd
}

// withFleet writes the list, and runs do with its path once the workers are up.
func (b *bench) withFleet(ctx context.Context, l list, workers int, flags []string, do func(f *fleet, urls string) error) error {
	f := &fleet{dir: b.path("fleet"), program: b.path("fetchmill")}
	defer f.stop()
	urls := b.path(urlsFile)
	if err := errors.Join(b.web.write(l, urls), f.startServers(ctx)); err != nil {
		return err
	}
	for range workers {
		worker := f.command(ctx, slices.Concat([]string{"worker", "--allow-private", "127.0.0.0/8", "--allow-ports", "any"}, flags)...)
		if b.profile != "" {
			worker.Args = append(worker.Args, "--cpu-profile", b.path(rand.Text()+".pprof"))
		}
		if err := worker.Start(); err != nil {
			return err
		}
		f.workers = append(f.workers, worker)
	}
	err := await(ctx, "the workers", func() bool {
		up, _ := f.number(ctx, `SELECT count(*) FROM fetchmill.worker`) // at first there is no such table
		return up == int64(workers)
	})
	if err == nil {
		err = do(f, urls)
	}
	if err != nil {
		output, _ := os.ReadFile(filepath.Join(f.dir, "log"))
		return fmt.Errorf("%w\n%s", err, output)
	}
	return nil
}

// freePort leaves the port unreserved, since dnsmasq needs it for UDP too.
func freePort() (int, error) {
	port, err := reserve.FreePort(0)
	if err == nil {
		port.Release()
	}
	return port.Number, err
}

func (f *fleet) startServers(ctx context.Context) error {
	port, err := freePort()
	if err != nil {
		return err
	}
	if f.postgres, err = pgserver.Start(ctx, pgserver.Config{Dir: filepath.Join(f.dir, "postgres"), Port: port}); err != nil {
		return err
	}
	if f.db, err = pgx.Connect(ctx, f.postgres.URL); err != nil {
		return err
	}
	if port, err = freePort(); err != nil {
		return err
	}
	f.env = []string{"FETCHMILL_DATABASE_URL=" + f.postgres.URL, "FETCHMILL_NATS_URL=" + natsserver.Config{Port: port, Token: natsToken}.URL()}
	f.nats = exec.CommandContext(ctx, "/proc/self/exe", natsChild, filepath.Join(f.dir, "nats"), strconv.Itoa(port))
	f.nats.Stderr = os.Stderr
	return f.nats.Start()
}

// serveNATSIfChild makes this process a fleet's NATS server, if it was started as one.
func serveNATSIfChild() {
	if len(os.Args) != 4 || os.Args[1] != natsChild {
		return
	}
	port, _ := strconv.Atoi(os.Args[3])
	config := natsserver.Config{Dir: os.Args[2], Port: port, Token: natsToken}
	if _, err := natsserver.Start(context.Background(), config, slog.Default()); err != nil {
		log.Fatal(err)
	}
	select {}
}

func (f *fleet) stop() {
	for _, process := range append(f.workers, f.nats) {
		if process != nil && process.Process != nil {
			_ = process.Process.Signal(syscall.SIGTERM)
			_ = process.Wait()
		}
	}
	if f.postgres != nil {
		f.postgres.Abort()
	}
	_ = os.RemoveAll(f.dir)
}

func (f *fleet) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, f.program, args...)
	cmd.Env = append(cmd.Environ(), f.env...)
	if output, err := os.OpenFile(filepath.Join(f.dir, "log"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600); err == nil {
		cmd.Stdout, cmd.Stderr = output, output
	}
	return cmd
}

// spent is what a command that has ended cost.
type spent struct {
	cpu, wall time.Duration
	// megabytes is the peak of its resident memory.
	megabytes int
}

// spend samples the peak, since the one that Linux reports at the end includes the parent's at the start.
func spend(cmd *exec.Cmd) (s spent, err error) {
	began := time.Now()
	if err := cmd.Start(); err != nil {
		return s, err
	}
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	for {
		select {
		case <-time.After(20 * time.Millisecond):
			s.megabytes = max(s.megabytes, usage.PeakResident(cmd.Process.Pid))
		case err := <-ended:
			s.cpu, s.wall = cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime(), time.Since(began)
			return s, err
		}
	}
}

func (f *fleet) enqueue(ctx context.Context, args ...string) (spent, error) {
	return spend(f.command(ctx, append([]string{"enqueue"}, args...)...))
}

func (f *fleet) number(ctx context.Context, query string) (n int64, err error) {
	err = f.db.QueryRow(ctx, query).Scan(&n)
	return n, err
}

// settle waits for deferred work, and has Postgres write out all that it has put off.
func (f *fleet) settle(ctx context.Context) error {
	if err := sleep(ctx, settling); err != nil {
		return err
	}
	_, err := f.db.Exec(ctx, `CHECKPOINT`)
	return err
}

// cost is CPU time, by the part that spent it.
type cost struct{ enqueue, workers, postgres, nats time.Duration }

// cost returns what the fleet has spent since its start.
func (f *fleet) cost() cost {
	c := cost{postgres: usage.CPU(f.postgres.PID()), nats: usage.CPU(f.nats.Process.Pid)}
	for _, worker := range f.workers {
		c.workers += usage.CPU(worker.Process.Pid)
	}
	return c
}

func (c cost) minus(before cost) cost {
	return cost{c.enqueue - before.enqueue, c.workers - before.workers, c.postgres - before.postgres, c.nats - before.nats}
}

func (c cost) total() time.Duration { return c.enqueue + c.workers + c.postgres + c.nats }

func (c cost) perJob(jobs int64) string {
	return fmt.Sprintf("%.2f ms (worker %.2f, Postgres %.2f, NATS %.2f, enqueue %.2f)",
		each(c.total(), jobs), each(c.workers, jobs), each(c.postgres, jobs), each(c.nats, jobs), each(c.enqueue, jobs))
}

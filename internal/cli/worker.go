package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"runtime/debug"
	"runtime/pprof"
	"strings"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/dashboard"
	"github.com/fetchmill/fetchmill/internal/queue"
	"github.com/fetchmill/fetchmill/internal/worker"
	"github.com/fetchmill/fetchmill/jobs"
)

// gcPercent trades some memory for CPU: a worker's live heap is small, and pages pass through it fast.
const gcPercent = 200

// workerFlags are a worker's own. In local mode the command that starts the service gives them.
type workerFlags struct {
	worker.Settings `embed:""`
	Listen          string `json:"listen" placeholder:"ADDR" help:"Serve the dashboard, /metrics and /healthz here, such as 127.0.0.1:9090."`
}

// Validate is called by kong.
func (f *workerFlags) Validate() (err error) {
	if strings.ContainsRune(f.BrowserPath, filepath.Separator) {
		if f.BrowserPath, err = filepath.Abs(f.BrowserPath); err != nil { // the service has another working folder
			return err
		}
	}
	if f.SignKey != "" {
		if f.SignKey, err = filepath.Abs(f.SignKey); err != nil {
			return err
		}
	}
	return f.Check()
}

func (f *workerFlags) encode() string {
	encoded, _ := json.Marshal(f) // plain data
	return string(encoded)
}

type workerCommand struct {
	Worker     workerFlags    `embed:"" group:"Worker"`
	Dashboard  dashboardFlags `embed:"" group:"Worker"`
	Options    optionFlags    `embed:""`
	CPUProfile string         `name:"cpu-profile" group:"Worker" placeholder:"FILE" help:"Write a CPU profile here, for go tool pprof. It is whole once the worker has stopped."`

	options jobs.Options
	// listener is nil without --listen.
	listener net.Listener
}

func (*workerCommand) Help() string {
	return `The first signal drains the worker; the second hands its jobs back at once. In cluster mode its address guard and browser profile hold for every job. Its other fetch flags are for batches that bare NATS messages make.

Examples:

    fetchmill worker --database-url postgres://db/fetchmill --nats-url nats://nats:4222
    fetchmill worker --listen 127.0.0.1:9090`
}

func (c *workerCommand) Run(ctx context.Context, a *app) (err error) {
	c.options = c.Options.options()
	if err := a.completeOptions(&c.options); err != nil {
		return err
	}
	if c.listener, err = c.Dashboard.listen(ctx, c.Worker.Listen); err != nil {
		return err
	}
	if c.CPUProfile != "" {
		profile, err := os.Create(c.CPUProfile)
		if err != nil {
			return fmt.Errorf("--cpu-profile: %w", err)
		}
		defer profile.Close()
		if err := pprof.StartCPUProfile(profile); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	if a.isLocal() {
		return a.serve(ctx, *c, true)
	}
	return a.work(ctx, *c, a.servers)
}

func (a *app) work(ctx context.Context, c workerCommand, servers fetchmill.Config) error {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	config := worker.Config{
		Settings: c.Worker.Settings, DatabaseURL: servers.DatabaseURL, NATS: queue.Config(servers.NATS),
		Bodies: a.bodies, Embed: a.embed, Local: a.isLocal(),
		Options: c.options, TrustJobs: a.isLocal(), CacheDir: cacheDir(), Memory: worker.LimitMemory(c.Worker.Settings), Log: a.log,
	}
	if c.listener == nil {
		return worker.Run(ctx, a.abort, config)
	}
	return a.withDashboard(ctx, c, servers, func(metrics *dashboard.Metrics) error {
		config.Observe = metrics.Observe
		return worker.Run(ctx, a.abort, config)
	})
}

// cacheDir is empty if the user has none.
func cacheDir() string {
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, jobs.Product)
}

package cli

import (
	"context"
	"encoding/json"
	"sync/atomic"

	"github.com/fetchmill/fetchmill/internal/local"
	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/jobs"
)

const serviceVerb = "local-service"

// serviceCommand is local mode's background service, which other commands start.
type serviceCommand struct {
	Settings string      `env:"-"`
	Worker   workerFlags `embed:""`
}

func (c *serviceCommand) Run(ctx context.Context, a *app) error {
	if c.Settings != "" {
		if err := json.Unmarshal([]byte(c.Settings), &c.Worker); err != nil {
			return err
		}
	}
	listener, err := dashboardFlags{}.listen(ctx, c.Worker.Listen)
	if err != nil {
		return err
	}
	return a.serve(ctx, workerCommand{Worker: c.Worker, options: jobs.Defaults(), listener: listener}, false)
}

// serve runs local mode's servers, and a worker on them.
func (a *app) serve(ctx context.Context, c workerCommand, foreground bool) error {
	dir, err := a.localDir()
	if err != nil {
		return err
	}
	var watcher atomic.Pointer[operator.Client]
	return local.Service{
		Dir: dir, Settings: c.Worker.encode(), Foreground: foreground, Log: a.log,
		Work: func(ctx context.Context, e local.Endpoints) error {
			own, err := operator.New(ctx, localServers(e))
			if err != nil {
				return err
			}
			defer own.Close()
			watcher.Store(own)
			return a.work(ctx, c, localServers(e))
		},
		Busy: func(ctx context.Context) bool { return watcher.Load() == nil || watcher.Load().Busy(ctx) },
	}.Run(ctx)
}

type stopCommand struct{}

func (stopCommand) Run(ctx context.Context, a *app) error {
	if !a.isLocal() {
		return wrongUsage("stop is for local mode; a cluster's worker stops on SIGTERM")
	}
	dir, err := a.localDir()
	if err != nil {
		return err
	}
	stopped, err := local.Stop(ctx, dir)
	switch {
	case err != nil:
		return err
	case stopped:
		say("The local service has stopped.")
	default:
		say("The local service was not running.")
	}
	return nil
}

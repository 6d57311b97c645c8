package cli

import (
	"context"
	"errors"
	"net"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/access"
	"github.com/fetchmill/fetchmill/internal/dashboard"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/internal/tiers"
	"github.com/fetchmill/fetchmill/jobs"
)

// dashboardFlags are not among a worker's, which reach the local service on its command line, for anyone to read.
type dashboardFlags struct {
	Token   string `placeholder:"TEXT" help:"Password for the dashboard and /metrics. Listening beyond loopback needs one."`
	Control bool   `help:"Give the dashboard buttons that pause, resume, cancel, retry and refresh a batch."`
}

func (f dashboardFlags) server(a *app, cl *operator.Client) dashboard.Server {
	extract := func(ctx context.Context, response *fetch.Response, how jobs.Extraction) fetch.Result {
		ladder := tiers.New(tiers.Config{CacheDir: cacheDir(), Log: a.log})
		defer ladder.Close()
		return ladder.Read(ctx, response, how, jobs.Defaults().Scans)
	}
	return dashboard.Server{
		Client: cl, Metrics: dashboard.NewMetrics(), Token: f.Token, Control: f.Control, Command: a.command, Extract: extract, Log: a.log,
	}
}

// listen returns nil for an empty address.
func (f dashboardFlags) listen(ctx context.Context, address string) (net.Listener, error) {
	if address == "" {
		return nil, nil
	}
	return listen(ctx, "--listen", address, access.Rules{Token: f.Token})
}

type uiCommand struct {
	Listen    string         `default:"127.0.0.1:9090" placeholder:"ADDR" help:"Where to serve it (default: ${default})."`
	Dashboard dashboardFlags `embed:""`
}

func (*uiCommand) Help() string {
	return `It serves until Ctrl-C. Without --control it changes nothing.

Examples:

    fetchmill ui
    fetchmill ui --control
    FETCHMILL_TOKEN=$(openssl rand -hex 24) fetchmill ui --listen 0.0.0.0:9090`
}

func (c *uiCommand) Run(ctx context.Context, a *app) error {
	if c.Listen == "" {
		return wrongUsage("--listen takes an address such as 127.0.0.1:9090")
	}
	listener, err := c.Dashboard.listen(ctx, c.Listen)
	if err != nil {
		return err
	}
	defer listener.Close()
	conn, err := a.connectToRead(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	served, stop := conn.whileServed(ctx)
	defer stop(nil)
	say("The dashboard is at http://%s/", listener.Addr())
	server := c.Dashboard.server(a, conn.Client)
	if err := server.Serve(served, listener); err != nil || ctx.Err() != nil {
		return err
	}
	return context.Cause(served)
}

// withDashboard serves the dashboard for as long as a worker runs, its wait for the servers and its drain included.
func (a *app) withDashboard(ctx context.Context, c workerCommand, servers fetchmill.Config, work func(*dashboard.Metrics) error) error {
	cl, err := operator.New(ctx, servers)
	if err != nil {
		return err
	}
	defer cl.Close()
	server := c.Dashboard.server(a, cl)
	serving, stop := context.WithCancel(context.WithoutCancel(ctx))
	served := make(chan error, 1)
	go func() { served <- server.Serve(serving, c.listener) }()
	a.log.Info("the dashboard is up", "url", "http://"+c.listener.Addr().String()+"/")
	err = work(server.Metrics)
	stop()
	return errors.Join(err, <-served)
}

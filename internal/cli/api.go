package cli

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"slices"

	"github.com/fetchmill/fetchmill/internal/access"
	"github.com/fetchmill/fetchmill/internal/api"
	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/internal/worker"
)

type apiCommand struct {
	Listen            string   `group:"API" default:"127.0.0.1:8081" placeholder:"ADDR" help:"Where to serve it (default: ${default})."`
	Token             string   `group:"API" placeholder:"TEXT" help:"Bearer token that callers must send. Listening beyond loopback needs one."`
	AllowOrigin       []string `group:"API" placeholder:"ORIGINS" help:"Origins whose web pages may call it and read its answers, such as https://app.example.org."`
	RequestsPerSecond int      `group:"API" default:"500" placeholder:"N" help:"Requests to take from all callers together; 0 is no limit (default: ${default})."`

	Options optionFlags     `embed:""`
	Worker  worker.Settings `embed:"" group:"Local mode's worker"`
}

func (*apiCommand) Help() string {
	return `The fetch flags given here are the defaults of every request. A request may lower the budgets, and cannot raise them or change the address guard or the proxy.

Examples:

    fetchmill api
    FETCHMILL_TOKEN=$(openssl rand -hex 24) fetchmill api --listen 0.0.0.0:8081 --site-rpm 120`
}

func (c *apiCommand) Run(ctx context.Context, a *app) error {
	server := api.Server{
		Options:           c.Options.options(),
		Access:            access.Rules{Token: c.Token, Origins: c.AllowOrigin},
		RequestsPerSecond: c.RequestsPerSecond,
		Log:               a.log,
	}
	service := workerFlags{Settings: c.Worker}
	switch err := cmp.Or(server.Options.Check(), service.Validate()); {
	case err != nil:
		return err
	case server.Options.Private():
		return wrongUsage("the API takes no --header or --browser-profile, since callers could send them to any site; a request can bring its own headers")
	case c.RequestsPerSecond < 0:
		return wrongUsage("--requests-per-second must not be negative")
	}
	a.given = slices.DeleteFunc(a.given, func(flag string) bool { return flag == "listen" }) // it is not the local service's
	a.noteIdleFlags()
	listener, err := listen(ctx, "--listen", c.Listen, server.Access)
	if err != nil {
		return err
	}
	defer listener.Close()
	conn, err := a.connectToSubmit(ctx, service)
	if err != nil {
		return err
	}
	defer conn.Close()
	server.Client = conn.Client
	server.Reextract = func(ctx context.Context, r operator.Reextraction) (operator.ReextractCounts, error) {
		return a.reextract(ctx, conn.Client, r, server.Options.Scans)
	}
	served, stop := conn.whileServed(ctx)
	defer stop(nil)
	go server.Announce(served)
	a.log.Info("the API is up", "url", "http://"+listener.Addr().String())
	if err := access.Serve(served, listener, server.Handler(), a.log); err != nil || ctx.Err() != nil {
		return err
	}
	return context.Cause(served)
}

// listen opens the address in a flag, if the rules allow to serve there.
func listen(ctx context.Context, flag, address string, rules access.Rules) (net.Listener, error) {
	if err := rules.CheckAddress(flag, address); err != nil {
		return nil, wrongUsage("%w", err)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w; give %s another address", err, flag)
	}
	return listener, nil
}

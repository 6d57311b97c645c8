package cli

import (
	"context"
	"net"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/fetchmill/fetchmill/internal/access"
	"github.com/fetchmill/fetchmill/internal/mcptools"
)

// The defaults in which mcp differs from the other verbs, or HTTP from stdio.
const (
	mcpSiteDaily     = 1000
	httpCallsPerHour = 600
)

type mcpCommand struct {
	HTTP         string        `name:"http" group:"MCP" placeholder:"ADDR" help:"Serve streamable HTTP here, such as 127.0.0.1:8080, in place of stdio."`
	Token        string        `group:"MCP" placeholder:"TEXT" help:"Bearer token that HTTP callers must send. Listening beyond loopback needs one."`
	AllowOrigin  []string      `group:"MCP" placeholder:"ORIGINS" help:"Origins whose web pages may call it over HTTP and read its answers, such as https://app.example.org."`
	Tools        []string      `group:"MCP" placeholder:"LIST" help:"Offer only these tools."`
	CallsPerHour int           `group:"MCP" placeholder:"N" help:"URLs that callers may ask for in an hour; 0 is no limit (default: none, but 600 with --http)."`
	CallWait     time.Duration `group:"MCP" default:"50s" help:"How long a call waits before it says that its job goes on."`

	Options optionFlags `embed:""`
	Worker  workerFlags `embed:"" group:"Local mode's worker"`
}

func (*mcpCommand) Help() string {
	return `Every call and batch has the fetch flags given here. --header and --browser-profile are refused, since every caller could read what they give access to.

Examples:

    fetchmill mcp
    fetchmill mcp --tools read_page,search_pages --allow-host localhost:3000
    fetchmill mcp --http 127.0.0.1:8080`
}

func (c *mcpCommand) Run(ctx context.Context, a *app) (err error) {
	config := c.config(a)
	if err := config.Check(); err != nil {
		return wrongUsage("%w", err)
	}
	a.noteIdleFlags()
	allowed := access.Rules{Token: c.Token, Origins: c.AllowOrigin}
	var listener net.Listener
	if c.HTTP != "" {
		if listener, err = listen(ctx, "--http", c.HTTP, allowed); err != nil {
			return err
		}
	}

	server := mcptools.New(config)
	defer server.Close()
	if listener == nil {
		// A write to a client that has gone must not end the process before its jobs are cancelled.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
		return server.ServeStdio(ctx, os.Stdin, os.Stdout)
	}
	a.log.Info("the MCP server is up", "url", "http://"+listener.Addr().String()+"/mcp")
	return server.Serve(ctx, listener, allowed)
}

func (c *mcpCommand) config(a *app) mcptools.Config {
	config := mcptools.Config{Options: c.Options.options(), Tools: c.Tools, CallsPerHour: c.CallsPerHour, CallWait: c.CallWait, Log: a.log}
	if !a.gave("site-daily") {
		config.Options.SiteDaily = mcpSiteDaily
	}
	if c.HTTP != "" && !a.gave("calls-per-hour") {
		config.CallsPerHour = httpCallsPerHour
	}
	config.Connect = func(ctx context.Context) (*mcptools.Connection, error) {
		conn, err := a.connectToSubmit(ctx, c.Worker)
		if err != nil {
			return nil, err
		}
		connection := &mcptools.Connection{Client: conn.Client, Close: conn.Close}
		if conn.session != nil {
			connection.Lost = conn.session.Lost()
		}
		return connection, nil
	}
	return config
}

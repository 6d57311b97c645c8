// Package cli parses flags, wires the parts together and handles signals. Each verb, or family of verbs, has a file.
package cli

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"os/signal"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/extract/documents"
	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/jobs"
)

const description = `Turns URLs into a Markdown corpus in Postgres.

With no servers given, commands share a private Postgres, NATS and worker. Every flag is also a variable: --site-rpm is FETCHMILL_SITE_RPM.

Examples:

    fetchmill enqueue https://example.org/ urls.txt
    fetchmill get https://example.org/
    fetchmill sql "SELECT url, title FROM pages"`

// root is the grammar of the command line.
type root struct {
	Version kong.VersionFlag `env:"-" help:"Print the version."`
	Servers serverFlags      `embed:"" group:"Servers"`
	Bodies  bodyFlags        `embed:"" group:"Servers"`
	Embed   embedFlags       `embed:"" group:"Servers"`
	DataDir string           `type:"path" placeholder:"DIR" group:"Servers" help:"Where local mode keeps its data (default: fetchmill in your data folder)."`

	Enqueue enqueueCommand `cmd:"" group:"Fetch" help:"Submit a batch of URLs and wait for its end."`
	Worker  workerCommand  `cmd:"" group:"Fetch" help:"Admit, fetch and store. Run as many as you like."`
	MCP     mcpCommand     `cmd:"" group:"Fetch" name:"mcp" help:"Serve the MCP tools, on stdio or HTTP."`
	API     apiCommand     `cmd:"" group:"Fetch" name:"api" help:"Serve the HTTP API, and Firecrawl's protocol."`

	Status statusCommand `cmd:"" group:"Read" help:"Show batches, workers, and what holds them back."`
	Get    getCommand    `cmd:"" group:"Read" help:"Print a stored page, now or as it was, or its change."`
	Export exportCommand `cmd:"" group:"Read" help:"Write pages as JSON Lines, Parquet, WARC, chunks or a folder of Markdown."`
	SQL    sqlCommand    `cmd:"" group:"Read" name:"sql" help:"Run a read-only query."`
	Search searchCommand `cmd:"" group:"Read" help:"Find pages by their words, and by their meaning."`
	UI     uiCommand     `cmd:"" group:"Read" name:"ui" help:"Serve the dashboard."`

	Pause      pauseCommand      `cmd:"" group:"Manage" help:"Hold a batch's queued jobs back."`
	Resume     resumeCommand     `cmd:"" group:"Manage" help:"Let a paused or cancelled batch go on."`
	Cancel     cancelCommand     `cmd:"" group:"Manage" help:"End a batch's queued jobs."`
	Retry      retryCommand      `cmd:"" group:"Manage" help:"Queue a batch's failed jobs again."`
	Budget     budgetCommand     `cmd:"" group:"Manage" help:"List, set or clear a site's own budget."`
	Reextract  reextractCommand  `cmd:"" group:"Manage" help:"Extract stored pages again, with no request."`
	Prune      pruneCommand      `cmd:"" group:"Manage" help:"Drop old batches and, if asked, history and bytes."`
	Delete     deleteCommand     `cmd:"" group:"Manage" help:"Erase pages with all their history, and block them if asked."`
	MoveBodies moveBodiesCommand `cmd:"" group:"Manage" help:"Move the origin bytes in Postgres to the bucket of --bodies."`
	SignKey    signKeyCommand    `cmd:"" group:"Manage" help:"Make a key to sign requests with, and print its public directory."`
	Doctor     doctorCommand     `cmd:"" group:"Manage" help:"Check the servers, schema, browser and disk."`
	Stop       stopCommand       `cmd:"" group:"Manage" help:"Stop local mode's service."`

	Service serviceCommand `cmd:"" hidden:"" name:"local-service"`
}

// The exit codes, besides 0.
const (
	exitFailed     = 1
	exitUsage      = 2
	exitManyFailed = 3
	exitStopped    = 4
)

const variablesPrefix = "FETCHMILL"

// The causes with which a signal ends a verb's context.
var (
	errInterrupted = errors.New("interrupted")
	errTerminated  = errors.New("terminated")
)

// app is what each verb's Run gets, beside a context that the first signal ends.
type app struct {
	bodies  operator.BodySetting
	embed   operator.EmbedFlags
	servers fetchmill.Config
	dataDir string
	// given names the flags that were set, on the command line or by a variable.
	given []string
	// abort ends at the second signal.
	abort context.Context //nolint:containedctx // kong binds one value of each type
	log   *slog.Logger
}

// Main runs the command line, and exits. A program that is one verb alone names it.
func Main(verb ...string) {
	documents.ServeIfChild()
	args := os.Args[1:]
	if len(args) == 0 || args[0] != serviceVerb {
		args = slices.Concat(verb, args)
	}
	if len(args) == 0 {
		args = []string{"--help"}
	} else if args[0] == "help" {
		args = append(args[1:], "--help")
	}
	err := run(args)
	if err == nil {
		os.Exit(0)
	}
	note("fetchmill: %v", err)
	if exit, ok := errors.AsType[exitError](err); ok {
		os.Exit(exit.code)
	}
	os.Exit(exitFailed)
}

func newParser(flags *root) (*kong.Kong, error) {
	return kong.New(flags,
		kong.Name("fetchmill"), kong.Description(description), kong.DefaultEnvars(variablesPrefix),
		kong.TypeMapper(reflect.TypeFor[jobs.Site](), kong.MapperFunc(decodeSite)),
		kong.TypeMapper(reflect.TypeFor[time.Duration](), kong.MapperFunc(decodeDuration)),
		kong.Vars{"version": "fetchmill " + jobs.Version()},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, FlagsLast: true, NoExpandSubcommands: true, WrapUpperBound: 120}),
		kong.ValueFormatter(func(value *kong.Value) string { return value.Help }))
}

func run(args []string) error {
	dropEmptyVariables()
	var flags root
	parser, err := newParser(&flags)
	if err != nil {
		return err
	}
	parsed, err := parser.Parse(args)
	if err != nil {
		return wrongUsage("%w (see --help)", err)
	}
	if (flags.Servers.DatabaseURL == "") != (flags.Servers.NATS.URL == "") {
		return wrongUsage("give both --database-url and --nats-url for cluster mode, or neither for local mode")
	}

	ctx, abort := watchSignals()
	parsed.BindTo(ctx, (*context.Context)(nil))
	a := &app{
		servers: flags.Servers.config(), bodies: operator.BodySetting(flags.Bodies), embed: operator.EmbedFlags(flags.Embed),
		dataDir: flags.DataDir, given: givenFlags(parsed), abort: abort,
		log: slog.New(slog.NewTextHandler(os.Stderr, nil)),
	}
	err = parsed.Run(a)
	if errors.Is(err, context.Canceled) && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return a.explain(err)
}

// dropEmptyVariables makes FETCHMILL_X= mean that it is not set, as compose files and shells expect.
func dropEmptyVariables() {
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); value == "" && strings.HasPrefix(name, variablesPrefix+"_") {
			_ = os.Unsetenv(name) // fails only for a name that cannot be set
		}
	}
}

func givenFlags(parsed *kong.Context) (names []string) {
	for _, step := range parsed.Path {
		if step.Flag != nil {
			names = append(names, step.Flag.Name)
		}
	}
	for _, flag := range parsed.Flags() {
		if slices.ContainsFunc(flag.Envs, func(name string) bool { return os.Getenv(name) != "" }) {
			names = append(names, flag.Name)
		}
	}
	return names
}

func (a *app) gave(flags ...string) bool {
	return slices.ContainsFunc(flags, func(flag string) bool { return slices.Contains(a.given, flag) })
}

// watchSignals returns contexts that the first and the second signal end. The third kills.
func watchSignals() (first, second context.Context) {
	first, endFirst := context.WithCancelCause(context.Background())
	second, endSecond := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		if <-signals == os.Interrupt {
			endFirst(errInterrupted)
		}
		endFirst(errTerminated)
		<-signals
		endSecond()
		signal.Stop(signals)
	}()
	return first, second
}

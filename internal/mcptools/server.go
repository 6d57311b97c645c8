// Package mcptools is the MCP server. Its tools submit jobs, await them and shape the answers: none of them fetches.
package mcptools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/jobs"
)

// Config sets up a Server.
type Config struct {
	// Options are those of every call and batch. No argument widens their guard or their budget.
	Options jobs.Options
	// Tools names those to offer. Empty means all.
	Tools []string
	// CallsPerHour bounds the URLs that callers may ask for. Zero is no limit.
	CallsPerHour int
	// CallWait is how long a call waits for its job.
	CallWait time.Duration
	// Connect is called in the background, and again at a call that finds no connection.
	Connect func(context.Context) (*Connection, error)
	Log     *slog.Logger
}

// Server offers the tools over one transport. Close it.
type Server struct {
	options   jobs.Options
	tools     []tool
	callWait  time.Duration
	log       *slog.Logger
	hour      hourlyBudget
	connector connector
	parked    parkedJobs

	// life ends with Close, and with it all that work has started.
	life context.Context
	end  context.CancelFunc
	work sync.WaitGroup
}

// Check names the first setting that makes no sense.
func (c *Config) Check() error {
	for _, name := range c.Tools {
		if !slices.Contains(namesOf(allTools), name) {
			return fmt.Errorf("--tools: there is no tool %q; choose from %s", name, strings.Join(namesOf(allTools), ", "))
		}
	}
	switch {
	case c.Options.Private():
		return errors.New("mcp takes neither --header nor --browser-profile: every caller could read what they give access to")
	case c.CallsPerHour < 0:
		return errors.New("--calls-per-hour must not be negative")
	case c.CallWait <= 0:
		return errors.New("--call-wait must be above 0")
	default:
		return c.Options.Check()
	}
}

// New returns a server at once, and connects meanwhile. The config has passed Check.
func New(config Config) *Server {
	s := &Server{
		options: config.Options, callWait: config.CallWait, log: config.Log,
		hour: hourlyBudget{limit: config.CallsPerHour}, connector: connector{connect: config.Connect},
	}
	for _, t := range allTools {
		if len(config.Tools) == 0 || slices.Contains(config.Tools, t.name) {
			s.tools = append(s.tools, t)
		}
	}
	s.life, s.end = context.WithCancel(context.Background())
	s.attempt()
	return s
}

// Close cancels the jobs that nobody has collected, and disconnects. Batches go on.
func (s *Server) Close() {
	s.end()
	s.work.Wait()
}

// call runs a tool. Whatever goes wrong is a reply too, in that tool's form.
func (s *Server) call(ctx context.Context, t tool, arguments json.RawMessage) reply {
	ctx, cancel := context.WithTimeoutCause(ctx, s.callWait, errCallWait)
	defer cancel()
	request := t.newRequest()
	if failure := bind(request.params(), arguments); failure != nil {
		return request.failed(failure)
	}
	answer, err := request.answer(ctx, s)
	if err == nil {
		return answer
	}
	return request.failed(failureOf(err))
}

// failureOf words an error for an MCP caller.
func failureOf(err error) *jobs.Failure {
	if failure, ok := errors.AsType[*jobs.Failure](err); ok {
		return failure
	}
	if bad, ok := errors.AsType[*jobs.OptionError](err); ok {
		return argumentError(bad)
	}
	if errors.Is(err, fetchmill.ErrLongQuery) {
		return invalid("%v", err)
	}
	return jobs.Fail(codeUnavailable, "%v", err)
}

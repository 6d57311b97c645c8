package mcptools

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/fetchmill/fetchmill/jobs"
)

const (
	progressEvery = 2 * time.Second
	// stdioCalls is the most that the library runs at once; stdioQueue more may wait.
	stdioCalls, stdioQueue = 100, 10_000
)

// ServeStdio serves one client until its input or ctx ends, and cancels the calls that are then open.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error {
	stdio := server.NewStdioServer(s.protocol())
	for _, option := range []server.StdioOption{
		server.WithWorkerPoolSize(stdioCalls), server.WithQueueSize(stdioQueue),
		server.WithErrorLogger(slog.NewLogLogger(s.log.Handler(), slog.LevelWarn)),
	} {
		option(stdio)
	}
	if err := stdio.Listen(ctx, in, withoutCancelled{out}); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

// errUnwanted marks the response to a cancelled call. The protocol forbids one, but the library sends it.
var errUnwanted = errors.New("cancelled " + rand.Text())

// withoutCancelled drops those responses. The library writes each message in one piece.
type withoutCancelled struct{ out io.Writer }

func (w withoutCancelled) Write(message []byte) (int, error) {
	if bytes.Contains(message, []byte(errUnwanted.Error())) {
		return len(message), nil
	}
	return w.out.Write(message)
}

func (s *Server) protocol() *server.MCPServer {
	protocol := server.NewMCPServer(jobs.Product, jobs.Version(), server.WithToolCapabilities(false), server.WithRecovery())
	for _, t := range s.tools {
		protocol.AddTool(t.describe(), func(ctx context.Context, call mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			if meta := call.Params.Meta; meta != nil && meta.ProgressToken != nil {
				defer reportProgress(ctx, protocol, meta.ProgressToken)()
			}
			answer := s.call(ctx, t, call.Params.RawArguments)
			if ctx.Err() != nil {
				return nil, errUnwanted
			}
			result := mcp.NewToolResultText(answer.text)
			if result.IsError = answer.failure != ""; t.output != nil && !result.IsError {
				result.StructuredContent = json.RawMessage(answer.text)
			}
			return result, nil
		})
	}
	return protocol
}

// reportProgress tells the client how many seconds have passed, until stop has returned.
func reportProgress(ctx context.Context, protocol *server.MCPServer, token mcp.ProgressToken) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for waited := progressEvery; ; waited += progressEvery {
			select {
			case <-ctx.Done():
				return
			case <-time.After(progressEvery):
			}
			note := mcp.NewProgressNotification(token, waited.Seconds(), nil, new("waiting for the job"))
			_ = protocol.SendProgressNotificationToClient(ctx, note) // a client that cannot hear it loses nothing else
		}
	}()
	return func() { cancel(); <-stopped }
}

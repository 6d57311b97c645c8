package mcptools

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/server"

	"github.com/fetchmill/fetchmill/internal/access"
	"github.com/fetchmill/fetchmill/jobs"
)

const (
	maxRequest  = 1 << 20
	sessionLife = time.Hour
)

// Serve serves /mcp and /v1/tools until ctx ends, and then gives open calls a few seconds.
func (s *Server) Serve(ctx context.Context, listener net.Listener, allowed access.Rules) error {
	// The server has nothing to say unasked, and so no stream for it. The rules check the Host, for every route.
	streamable := server.NewStreamableHTTPServer(s.protocol(),
		server.WithDisableStreaming(true), server.WithDisableLocalhostProtection(true), server.WithMaxRequestBodyBytes(maxRequest),
		server.WithSessionIdleTTL(sessionLife), server.WithStreamableHTTPLogger(s.log))
	routes := http.NewServeMux()
	routes.Handle("/mcp", streamable)
	routes.HandleFunc("GET /v1/tools/{name}", s.withTool(describeTool))
	routes.HandleFunc("POST /v1/tools/{name}", s.withTool(s.callTool))
	guarded := allowed.Guard(routes, func(w http.ResponseWriter, _ *http.Request, refusal access.Refusal) {
		refuse(w, refusal.Status, jobs.Code(strings.ToLower(http.StatusText(refusal.Status))), refusal.Message)
	})
	err := access.Serve(ctx, listener, guarded, s.log)
	return errors.Join(err, streamable.Shutdown(context.WithoutCancel(ctx)))
}

func (s *Server) withTool(serve func(http.ResponseWriter, *http.Request, tool)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		names := namesOf(s.tools)
		if i := slices.Index(names, r.PathValue("name")); i >= 0 {
			serve(w, r, s.tools[i])
		} else {
			refuse(w, http.StatusNotFound, codeNotFound, "there is no such tool; this server has "+strings.Join(names, ", "))
		}
	}
}

func describeTool(w http.ResponseWriter, _ *http.Request, t tool) {
	send(w, http.StatusOK, jsonReply(t.describe()))
}

func (s *Server) callTool(w http.ResponseWriter, r *http.Request, t tool) {
	arguments, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequest))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		refuse(w, http.StatusRequestEntityTooLarge, jobs.InvalidArgument, "a request may have at most 1 MiB")
	} else if err != nil || !json.Valid(arguments) {
		refuse(w, http.StatusBadRequest, jobs.InvalidArgument, "the body must be the arguments, as a JSON object")
	} else {
		answer := s.call(r.Context(), t, arguments)
		send(w, statusOf(answer.failure), answer)
	}
}

func statusOf(failure jobs.Code) int {
	switch failure {
	case "":
		return http.StatusOK
	case codeStillRunning:
		return http.StatusGatewayTimeout
	case jobs.InvalidArgument:
		return http.StatusBadRequest
	case codeNotFound:
		return http.StatusNotFound
	case jobs.BudgetExhausted:
		return http.StatusTooManyRequests
	case codeUnavailable:
		return http.StatusServiceUnavailable
	default:
		return http.StatusUnprocessableEntity
	}
}

func refuse(w http.ResponseWriter, status int, code jobs.Code, message string) {
	send(w, status, jsonReply(flatFailure{code, jobs.Detail{Message: message}}))
}

func send(w http.ResponseWriter, status int, answer reply) {
	w.Header().Set("Content-Type", "text/markdown; charset=utf-8")
	if answer.isJSON {
		w.Header().Set("Content-Type", "application/json")
		answer.text += "\n"
	}
	w.WriteHeader(status)
	_, _ = io.WriteString(w, answer.text) // the client has gone
}

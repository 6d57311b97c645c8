package mcptools

import (
	"context"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/server"

	"github.com/fetchmill/fetchmill/internal/access"
	"github.com/fetchmill/fetchmill/internal/jobs"
)

const (
	maxRequest = 1 << 20
	// readTimeout bounds the arrival of a request, and drainTimeout the wait for open calls at the end.
	readTimeout, drainTimeout = 30 * time.Second, 5 * time.Second
	sessionLife               = time.Hour
)

// Access says who may call over HTTP.
type Access struct {
	// Token is the bearer token. With none, only a loopback Host is served.
	Token string
	// Origins are those beyond loopback whose requests are served.
	Origins []string
}

// Check refuses an address that is malformed, or that lies beyond loopback while there is no token.
func (a Access) Check(address string) error {
	if _, _, err := net.SplitHostPort(address); err != nil {
		return fmt.Errorf("--http takes an address such as 127.0.0.1:8080: %w", err)
	}
	if a.Token == "" && !access.IsLoopback(address) {
		return errors.New("listening beyond loopback needs --token; or give --http a loopback address such as 127.0.0.1:8080")
	}
	return nil
}

// Serve serves /mcp and /v1/tools until ctx ends, and then gives open calls a few seconds.
func (s *Server) Serve(ctx context.Context, listener net.Listener, allowed Access) error {
	// The server has nothing to say unasked, and so no stream for it. Access checks the Host, for every route.
	streamable := server.NewStreamableHTTPServer(s.protocol(),
		server.WithDisableStreaming(true), server.WithDisableLocalhostProtection(true), server.WithMaxRequestBodyBytes(maxRequest),
		server.WithSessionIdleTTL(sessionLife), server.WithStreamableHTTPLogger(s.log))
	routes := http.NewServeMux()
	routes.Handle("/mcp", streamable)
	routes.HandleFunc("GET /v1/tools/{name}", s.withTool(describeTool))
	routes.HandleFunc("POST /v1/tools/{name}", s.withTool(s.callTool))
	web := &http.Server{
		Handler: allowed.guard(routes), ReadTimeout: readTimeout, IdleTimeout: 2 * time.Minute,
		ErrorLog: slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
	}
	defer web.Close()

	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	draining, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTimeout)
	defer cancel()
	_ = web.Shutdown(draining) // Close ends the calls that are left
	return streamable.Shutdown(draining)
}

func (a Access) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		switch origin := r.Header.Get("Origin"); {
		case origin != "" && !access.IsLoopbackOrigin(origin) && !slices.Contains(a.Origins, origin):
			refuse(w, http.StatusForbidden, "forbidden", "requests from this Origin are not served; see --allow-origin")
		case a.Token == "" && !access.IsLoopback(r.Host):
			refuse(w, http.StatusForbidden, "forbidden", "a Host beyond loopback is served only with --token")
		case a.Token != "" && !a.hasToken(r):
			w.Header().Set("WWW-Authenticate", "Bearer")
			refuse(w, http.StatusUnauthorized, "unauthorized", "send the server's --token as Authorization: Bearer TOKEN")
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func (a Access) hasToken(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare([]byte(strings.TrimSpace(token)), []byte(a.Token)) == 1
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

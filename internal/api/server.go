// Package api serves the public client over HTTP: as JSON under /v1, and in Firecrawl's protocol under /v2.
package api

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/access"
	"github.com/fetchmill/fetchmill/internal/api/firecrawl"
	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/jobs"
)

// maxSubmission is the most bytes in a request with a list of URLs. Any other has at most 1 MiB.
const maxSubmission = 32 << 20

// Server is the API of one corpus.
type Server struct {
	Client *operator.Client
	// Options are the defaults of every request, and its limits.
	Options fetchmill.Options
	Access  access.Rules
	// RequestsPerSecond is over all callers, who may use ten seconds' worth at once. Zero is no limit.
	RequestsPerSecond int
	// Reextract is Client.Reextract, with the extractor filled in.
	Reextract func(context.Context, operator.Reextraction) (operator.ReextractCounts, error)
	Log       *slog.Logger
}

// Handler returns all routes. Only /healthz needs no token.
func (s *Server) Handler() http.Handler {
	routes := http.NewServeMux()
	v1 := humago.New(routes, openAPIConfig())
	v1.UseMiddleware(refuseUnread(v1))
	s.addBatches(v1)
	s.addControls(v1)
	s.addPages(v1)
	s.addCorpus(v1)

	all := http.NewServeMux()
	all.Handle("/", s.Access.Guard(s.limit(paced(byProtocol(withProblems(routes), s.v2().Handler()))), refuse))
	all.HandleFunc("GET /healthz", func(w http.ResponseWriter, r *http.Request) {
		if fault := s.Client.Fault(r.Context()); fault != "" {
			http.Error(w, fault, http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
	return all
}

// Announce has the webhooks of /v2 told of their jobs, until ctx ends.
func (s *Server) Announce(ctx context.Context) { s.v2().Announce(ctx) }

func (s *Server) v2() *firecrawl.Server {
	return &firecrawl.Server{Client: s.Client, Options: s.Options, MaxBody: maxSubmission, Log: s.Log}
}

func byProtocol(ours, firecrawls http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if firecrawl.Speaks(r) {
			firecrawls.ServeHTTP(w, r)
		} else {
			ours.ServeHTTP(w, r)
		}
	})
}

func openAPIConfig() huma.Config {
	config := huma.DefaultConfig("fetchmill", jobs.Version())
	// The library's page of docs would load scripts from another host, and its hook would add $schema to each answer.
	config.DocsPath, config.SchemasPath, config.CreateHooks = "", "", nil
	config.Transformers = append(config.Transformers, withoutValues)
	config.RejectUnknownQueryParameters = true
	config.OnAddOperation = append(config.OnAddOperation, declareEmptyValues)
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}}
	config.Security = []map[string][]string{{"token": {}}}
	return config
}

// body is the answer of a route.
type body[T any] struct{ Body T }

// route adds an operation whose answer is JSON. The pattern is a method and a path.
func route[In, Out any](s *Server, v1 huma.API, pattern string, op huma.Operation, serve func(context.Context, *In) (Out, error)) {
	op.Method, op.Path, _ = strings.Cut(pattern, " ")
	huma.Register(v1, op, func(ctx context.Context, in *In) (*body[Out], error) {
		out, err := serve(ctx, in)
		return &body[Out]{out}, s.problem(ctx, err, op.Method)
	})
}

func describe(id, summary string) huma.Operation {
	return huma.Operation{OperationID: id, Summary: summary}
}

// withProblems answers an unknown path or method with a problem, in place of the plain text of net/http.
func withProblems(routes *http.ServeMux) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, pattern := routes.Handler(r); pattern != "" {
			routes.ServeHTTP(w, r)
			return
		}
		refusal := access.Refusal{Status: http.StatusNotFound, Message: "there is no such route; /openapi.json lists them"}
		if allowed := methodsOf(routes, r); allowed != "" {
			w.Header().Set("Allow", allowed)
			refusal = access.Refusal{Status: http.StatusMethodNotAllowed, Message: "this route takes only " + allowed}
		}
		refuse(w, r, refusal)
	})
}

// methodsOf lists those that a request's path has a route for.
func methodsOf(routes *http.ServeMux, r *http.Request) string {
	methods := slices.DeleteFunc([]string{http.MethodGet, http.MethodPost, http.MethodDelete}, func(method string) bool {
		_, pattern := routes.Handler(&http.Request{Method: method, URL: r.URL, Host: r.Host})
		return pattern == ""
	})
	return strings.Join(methods, ", ")
}

// refuse answers in the protocol that the path belongs to.
func refuse(w http.ResponseWriter, r *http.Request, refusal access.Refusal) {
	if firecrawl.Speaks(r) {
		firecrawl.Refuse(w, refusal)
		return
	}
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(refusal.Status)
	_ = json.NewEncoder(w).Encode(huma.NewError(refusal.Status, refusal.Message)) // the client has gone
}

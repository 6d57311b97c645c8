// Package firecrawl speaks version 2 of Firecrawl's HTTP protocol, so that its SDKs work with a new base URL.
// fetchmill is not connected with Firecrawl. docs/api.md lists what works, and how the two differ.
package firecrawl

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"regexp"
	"strings"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/access"
	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/jobs"
)

// Server serves the routes under /v2.
type Server struct {
	Client *operator.Client
	// Options are the defaults of every request, and its limits.
	Options fetchmill.Options
	// MaxBody is the most bytes in a request.
	MaxBody int64
	Log     *slog.Logger
}

// earlierRoute matches those of the protocol's earlier versions. Our own /v1 has none of them.
var earlierRoute = regexp.MustCompile(`^/v0/|^/v1/(scrape|crawl|map|batch/scrape|extract|team|llmstxt)(/|$)`)

// Speaks reports whether a request is in Firecrawl's protocol, of any version.
func Speaks(r *http.Request) bool {
	return strings.HasPrefix(r.URL.Path, "/v2/") || earlierRoute.MatchString(r.URL.Path)
}

// Handler returns the routes.
func (s *Server) Handler() http.Handler {
	routes := http.NewServeMux()
	routes.Handle("POST /v2/scrape", route(s, s.scrape))
	routes.Handle("POST /v2/map", route(s, s.mapSite))
	routes.Handle("POST /v2/crawl", route(s, s.crawl))
	routes.Handle("POST /v2/batch/scrape", route(s, s.batchScrape))
	for _, path := range []string{"/v2/crawl/{id}", "/v2/batch/scrape/{id}"} {
		routes.Handle("GET "+path, s.statusOrWatch())
		routes.Handle("DELETE "+path, route(s, s.cancel))
		routes.Handle("GET "+path+"/errors", route(s, s.failures))
	}
	routes.Handle("GET /v2/team/credit-usage", route(s, creditUsage))
	routes.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		const advice = "fetchmill speaks only version 2 of Firecrawl's protocol: use /v2, as the class Firecrawl of its SDKs does"
		Refuse(w, access.Refusal{Status: http.StatusBadRequest, Message: advice}) // one of them hides the error of a 404
	})
	routes.HandleFunc("/v2/", func(w http.ResponseWriter, _ *http.Request) {
		Refuse(w, access.Refusal{Status: http.StatusNotFound, Message: "fetchmill serves only scrape, crawl, batch/scrape and map under /v2"})
	})
	return http.MaxBytesHandler(routes, s.MaxBody)
}

type credits struct {
	Success bool `json:"success"`
	Data    struct {
		Remaining int `json:"remainingCredits"`
		Plan      int `json:"planCredits"`
	} `json:"data"`
}

// creditUsage is how clients test a key. Nothing is counted, and a client may stop if it sees few credits.
func creditUsage(*http.Request) (credits, error) {
	const plenty = 1_000_000_000
	answer := credits{Success: true}
	answer.Data.Remaining, answer.Data.Plan = plenty, plenty
	return answer, nil
}

func route[Answer any](s *Server, serve func(*http.Request) (Answer, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		answer, err := serve(r)
		if err == nil {
			send(w, http.StatusOK, answer)
			return
		}
		s.fail(w, r, err)
	}
}

func (s *Server) fail(w http.ResponseWriter, r *http.Request, err error) {
	failure := problemOf(err)
	if failure.status == http.StatusServiceUnavailable && r.Context().Err() == nil {
		s.Log.Warn("cannot answer a request", "error", err)
	}
	send(w, failure.status, failure)
}

func send[Answer any](w http.ResponseWriter, status int, answer Answer) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(answer) // the client has gone
}

// Refuse answers a request that may not be served.
func Refuse(w http.ResponseWriter, refusal access.Refusal) {
	code := strings.ToUpper(strings.ReplaceAll(http.StatusText(refusal.Status), " ", "_"))
	send(w, refusal.Status, problem{Code: code, Message: refusal.Message})
}

// problem is the protocol's answer to a request that failed.
type problem struct {
	status  int
	Success bool         `json:"success"`
	Code    string       `json:"code"`
	Message string       `json:"error"`
	Details *jobs.Detail `json:"details,omitempty"`
}

func (p *problem) Error() string { return p.Message }

func badRequest(format string, args ...any) *problem {
	return &problem{status: http.StatusBadRequest, Code: "BAD_REQUEST", Message: fmt.Sprintf(format, args...)}
}

func conflict(message string) *problem {
	return &problem{status: http.StatusConflict, Code: "CONFLICT", Message: message}
}

// protocolNames has the protocol's name for each option of ours that a request can get wrong.
var protocolNames = map[string]string{
	"selector": "includeTags", "drop": "excludeTags", "header": "headers", "user-agent": "headers", "wait-for": "waitFor",
	"max-age": "maxAge", "ignore-robots": "ignoreRobotsTxt",
	"locale": "location.languages", "max-pages": "limit", "depth": "maxDiscoveryDepth", "site-rpm": "delay",
	"include-regex": "includePaths", "exclude-regex": "excludePaths", "site-concurrency": "maxConcurrency",
	"include-url": "includePaths", "exclude-url": "excludePaths",
}

// problemOf never answers 502, which the SDKs take for a cause to ask the origin again.
func problemOf(err error) *problem {
	if known, ok := errors.AsType[*problem](err); ok {
		return known
	}
	if invalid, ok := errors.AsType[*fetchmill.OptionError](err); ok {
		return badRequest("%s %s", cmp.Or(protocolNames[invalid.Option], invalid.Option), invalid.Problem)
	}
	if failure, ok := errors.AsType[*jobs.Failure](err); ok {
		return &problem{status: statusOf(failure), Code: string(failure.Code), Message: err.Error(), Details: &failure.Detail}
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return &problem{status: http.StatusRequestTimeout, Code: "SCRAPE_TIMEOUT", Message: "no answer came within the timeout"}
	case errors.Is(err, fetchmill.ErrNotFound):
		return &problem{status: http.StatusNotFound, Code: "NOT_FOUND", Message: "there is no job with this id"}
	case errors.Is(err, operator.ErrTooLarge), operator.IsRefusedValue(err):
		return badRequest("%v", err)
	default:
		return &problem{status: http.StatusServiceUnavailable, Code: "UNAVAILABLE", Message: err.Error()}
	}
}

func statusOf(failure *jobs.Failure) int {
	switch {
	case failure.Code == jobs.InvalidArgument, failure.Rule == jobs.RuleInvalidURL, failure.Rule == jobs.RuleScheme:
		return http.StatusBadRequest
	case failure.Code == jobs.BlockedURL:
		return http.StatusForbidden
	case failure.Code == jobs.BudgetExhausted:
		return http.StatusTooManyRequests
	case failure.Phase == jobs.PhaseTimeout:
		return http.StatusRequestTimeout
	default:
		return http.StatusUnprocessableEntity
	}
}

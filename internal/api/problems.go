package api

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/jobs"
)

// fetchProblem is a failed fetch, with the columns error and detail of its job.
type fetchProblem struct {
	huma.ErrorModel
	Code    fetchmill.ErrorCode `json:"code"`
	Failure json.RawMessage     `json:"failure"`
}

// problem turns an error of the client into an RFC 9457 problem, and leaves nil and a problem as they are.
func (s *Server) problem(ctx context.Context, err error, method string) error {
	if _, isProblem := errors.AsType[huma.StatusError](err); err == nil || isProblem {
		return err
	}
	if invalid, ok := errors.AsType[*fetchmill.OptionError](err); ok {
		location := locate(invalid.Option, method)
		return huma.Error422UnprocessableEntity(location+" "+invalid.Problem, &huma.ErrorDetail{Location: location, Message: invalid.Problem})
	}
	if failure, ok := errors.AsType[*fetchmill.Failure](err); ok {
		return problemOf(failure)
	}
	switch _, aboutBatch := errors.AsType[*fetchmill.BatchError](err); {
	case errors.Is(err, fetchmill.ErrNotFound), errors.Is(err, operator.ErrNoBytes):
		return huma.Error404NotFound(err.Error())
	case aboutBatch, errors.Is(err, fetchmill.ErrCancelled):
		return huma.Error409Conflict(err.Error())
	case errors.Is(err, operator.ErrTooLarge):
		return huma.NewError(http.StatusRequestEntityTooLarge, err.Error())
	case operator.IsRefusedValue(err):
		return huma.Error422UnprocessableEntity("the database refuses a value of this request: " + err.Error())
	case errors.Is(err, fetchmill.ErrLongQuery):
		return huma.Error422UnprocessableEntity(err.Error(), &huma.ErrorDetail{Location: "query.q", Message: err.Error()})
	}
	if ctx.Err() == nil {
		s.Log.Warn("cannot answer a request", "error", err)
	}
	return huma.Error503ServiceUnavailable(err.Error())
}

func problemOf(failure *fetchmill.Failure) error {
	status, headers := http.StatusUnprocessableEntity, http.Header{}
	var detail jobs.Detail
	if failure.Code == fetchmill.CodeBudgetExhausted && json.Unmarshal(failure.Detail, &detail) == nil {
		status = http.StatusTooManyRequests
		headers.Set("Retry-After", strconv.Itoa(max(1, detail.RetryAfterS)))
	}
	return huma.ErrorWithHeaders(&fetchProblem{
		ErrorModel: huma.ErrorModel{Status: status, Title: http.StatusText(status), Detail: failure.Message},
		Code:       failure.Code, Failure: failure.Detail,
	}, headers)
}

// locate returns where a request has what the client knows by the name of a flag.
func locate(option, method string) string {
	name := strings.ReplaceAll(option, "-", "_")
	switch {
	case option == "after":
		return "query.cursor"
	case method != http.MethodPost:
		return "query." + name
	}
	switch option {
	case "batch":
		return "body.name"
	case "every":
		return "body.every_s"
	case "url", "site", "error", "meta", "webhook", "webhook-secret":
		return "body." + name
	case "header", "field":
		return "body.options." + name + "s"
	case "max-age", "timeout", "retry-wait", "wait-for":
		return "body.options." + name + "_s"
	default:
		return "body.options." + name
	}
}

// withoutValues keeps a problem from repeating the request, which may be huge and hold credentials.
func withoutValues(_ huma.Context, _ string, answer any) (any, error) {
	if problem, ok := answer.(*huma.ErrorModel); ok {
		for _, detail := range problem.Errors {
			detail.Value = nil
		}
	}
	return answer, nil
}

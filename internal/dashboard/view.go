package dashboard

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"html/template"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/jobs"
)

// screen is what the layout shows. Content goes to the template of the view.
type screen struct {
	Title string
	// Query stands in the search box.
	Query string
	// Live makes the browser ask for the screen again every few seconds.
	Live bool
	// At is when its figures were read.
	At      time.Time
	Content any
}

// request gives the parameters of a query or a form as text that Postgres takes.
type request struct{ *http.Request }

func (r request) text(name string) string { return jobs.CleanText(r.FormValue(name)) }

// number is zero unless the parameter is a natural number.
func (r request) number(name string) int {
	n, _ := strconv.ParseUint(r.FormValue(name), 10, 31)
	return int(n)
}

// address returns a path with those of the parameters that have a value. They are given as name, value.
func address(path string, params ...string) string {
	query := url.Values{}
	for i := 0; i < len(params); i += 2 {
		if params[i+1] != "" {
			query.Set(params[i], params[i+1])
		}
	}
	return (&url.URL{Path: path, RawQuery: query.Encode()}).String()
}

// redirect is the error with which a view sends the browser to another.
type redirect string

func (r redirect) Error() string { return "see " + string(r) }

// problem is an error as its screen shows it.
type problem struct {
	status      int
	Title, Text string
	// Command, if set, helps. Purpose says how.
	Purpose, Command string
	// Each of these is linked to, if set.
	Batch  string
	Around pager
	Origin jobs.URL
}

func (p *problem) Error() string { return p.Text }

func badRequest(text string) *problem {
	return &problem{status: http.StatusBadRequest, Title: "This cannot be shown", Text: text}
}

func unknownPath(_ context.Context, r request) (screen, error) {
	text := "The dashboard has nothing at " + r.URL.EscapedPath() + "."
	return screen{}, &problem{status: http.StatusNotFound, Title: "No such screen", Text: text}
}

// problemOf keeps the words of a driver to the log.
func (s *Server) problemOf(ctx context.Context, err error) *problem {
	if p, ok := errors.AsType[*problem](err); ok {
		return p
	}
	_, badOption := errors.AsType[*fetchmill.OptionError](err)
	switch batch, aboutBatch := errors.AsType[*fetchmill.BatchError](err); {
	case badOption, errors.Is(err, fetchmill.ErrLongQuery):
		return badRequest("The request is not valid: " + err.Error() + ".")
	case aboutBatch && errors.Is(err, fetchmill.ErrNotFound):
		text := "No batch is named “" + batch.Batch + "”. It may have been pruned."
		return &problem{status: http.StatusNotFound, Title: "No such batch", Text: text}
	case aboutBatch:
		return &problem{status: http.StatusConflict, Title: "Nothing was changed", Text: "The " + err.Error() + ".", Batch: batch.Batch}
	case errors.Is(err, fetchmill.ErrNotFound):
		return &problem{status: http.StatusNotFound, Title: "No longer stored", Text: "This was deleted or pruned a moment ago."}
	}
	if ctx.Err() == nil {
		s.Log.Warn("the dashboard cannot answer", "error", err)
	}
	return &problem{
		status: http.StatusServiceUnavailable, Title: "The dashboard cannot answer",
		Text:    "It seems that " + cmp.Or(s.Client.Fault(ctx), "a query failed or took too long") + ". The dashboard's log has the details.",
		Purpose: "To look for the cause", Command: s.Command("doctor"),
	}
}

func parseView(name string) *template.Template {
	return template.Must(template.New("layout.html").Funcs(formats).
		ParseFS(files, "templates/layout.html", "templates/parts.html", "templates/"+name+".html"))
}

func (s *Server) view(name string, gather func(context.Context, request) (screen, error)) http.HandlerFunc {
	view, errorView := parseView(name), parseView("error")
	return func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), answerTime)
		defer cancel()
		chosen, status, began := view, http.StatusOK, time.Now()
		shown, err := gather(ctx, request{r})
		if to, elsewhere := errors.AsType[redirect](err); elsewhere {
			http.Redirect(w, r, string(to), http.StatusSeeOther)
			return
		} else if err != nil {
			p := s.problemOf(r.Context(), err)
			chosen, status, shown.Title, shown.Content = errorView, p.status, p.Title, p
			shown.Live = shown.Live && status == http.StatusServiceUnavailable
		}
		shown.At = began
		var html bytes.Buffer
		if err := chosen.Execute(&html, shown); err != nil {
			s.Log.Error("cannot show the dashboard", "view", name, "error", err)
			http.Error(w, "this view met a bug in fetchmill, which the log shows", http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.WriteHeader(status)
		w.Write(html.Bytes())
	}
}

package dashboard

import (
	"bytes"
	"context"
	"errors"
	"html/template"
	"net/http"
	"net/url"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/jobs"
)

// screen is what the layout shows. Content goes to the template of the view.
type screen struct {
	Title string
	// Query stands in the search box.
	Query string
	// Live makes the browser ask for the screen again every few seconds.
	Live    bool
	Content any
}

// badRequest is an error in what the user asked for.
type badRequest struct{ error }

// redirect is the error with which a view sends the browser to another.
type redirect string

func (r redirect) Error() string { return "see " + string(r) }

func parseView(name string) *template.Template {
	return template.Must(template.New("layout.html").Funcs(formats).
		ParseFS(files, "templates/layout.html", "templates/parts.html", "templates/"+name+".html"))
}

func (s *Server) view(name string, gather func(context.Context, url.Values) (screen, error)) http.HandlerFunc {
	view, errorView := parseView(name), parseView("error")
	return func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), answerTime)
		defer cancel()
		params := url.Values{}
		for name, values := range r.URL.Query() {
			params.Set(name, jobs.CleanText(values[0]))
		}
		chosen, status := view, http.StatusOK
		shown, err := gather(ctx, params)
		if to, elsewhere := errors.AsType[redirect](err); elsewhere {
			http.Redirect(w, r, string(to), http.StatusSeeOther)
			return
		} else if err != nil {
			chosen, status = errorView, statusOf(err)
			shown.Title, shown.Content = http.StatusText(status), err.Error()
		}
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

func statusOf(err error) int {
	_, wrong := errors.AsType[badRequest](err)
	switch {
	case wrong, errors.Is(err, fetchmill.ErrLongQuery):
		return http.StatusBadRequest
	case errors.Is(err, fetchmill.ErrNotFound):
		return http.StatusNotFound
	default:
		return http.StatusServiceUnavailable
	}
}

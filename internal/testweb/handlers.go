package testweb

import (
	"fmt"
	"html"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"time"
)

// Serve answers 200 with a body. An empty contentType sends no such header.
func Serve(contentType, body string) http.HandlerFunc {
	return Answer(http.StatusOK, contentType, body)
}

// HTML answers 200 with a page in UTF-8.
func HTML(page string) http.HandlerFunc { return Serve("text/html; charset=utf-8", page) }

// Text answers 200 with plain text, as a robots.txt does.
func Text(text string) http.HandlerFunc { return Serve("text/plain; charset=utf-8", text) }

// Status answers with a status and its name.
func Status(status int) http.HandlerFunc {
	return Answer(status, "text/plain", http.StatusText(status))
}

// Answer answers with a status and a body. An empty contentType sends no such header.
func Answer(status int, contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header()["Content-Type"] = nil
		if contentType != "" {
			w.Header().Set("Content-Type", contentType)
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// Redirect answers with a status and a Location, which is sent just as it is given.
func Redirect[L ~string](status int, location L) http.HandlerFunc {
	return WithHeader("Location", string(location), Answer(status, "", ""))
}

// WithHeader adds a response header to a handler's answer.
func WithHeader(name, value string, next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Add(name, value)
		next(w, r)
	}
}

// Sequence gives each request to the next handler, and all further ones to the last.
func Sequence(handlers ...http.HandlerFunc) http.HandlerFunc {
	var served atomic.Int64
	return func(w http.ResponseWriter, r *http.Request) {
		handlers[min(int(served.Add(1)), len(handlers))-1](w, r)
	}
}

// Delay answers after a while, unless the client leaves first.
func Delay(d time.Duration, next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-time.After(d):
			next(w, r)
		case <-r.Context().Done():
		}
	}
}

// Hold answers once release is closed, unless the client leaves first. With nil it never answers.
func Hold(release <-chan struct{}, next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-release:
			next(w, r)
		case <-r.Context().Done():
		}
	}
}

// Raw writes bytes in place of an HTTP/1 response, and hangs up.
func Raw(response string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		conn, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			panic(err)
		}
		_, _ = io.WriteString(conn, response)
		_ = conn.Close()
	}
}

// Article returns a static page whose title stands in its heading and its text, with the given links.
func Article(title string, links ...string) string {
	var list strings.Builder
	for _, link := range links {
		fmt.Fprintf(&list, `<li><a href="%s">%[1]s</a></li>`, html.EscapeString(link))
	}
	return fmt.Sprintf(`<!doctype html><html lang="en"><head><title>%s</title></head><body><main><article><h1>%[1]s</h1>
<p>This page is about %[1]s. A mill on the river grinds the grain of three villages, and its wheel turns by day and by night.</p>
<p>The miller keeps a ledger of every sack that comes in, so that nothing is lost and nobody has to wait for long.</p>
</article></main><nav><ul>%s</ul></nav></body></html>`, html.EscapeString(title), list.String())
}

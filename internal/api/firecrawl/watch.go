package firecrawl

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/fetchmill/fetchmill/internal/access"
)

const (
	// watchPoll is shorter than the silence after which the SDKs' watchers ask for the whole status themselves.
	watchPoll = 500 * time.Millisecond
	// watchPages is how many pages are held for a watcher, and watchPatience how long it may take over one.
	watchPages    = 20
	watchPatience = 30 * time.Second
)

func (s *Server) statusOrWatch() http.HandlerFunc {
	status := route(s, s.status)
	return func(w http.ResponseWriter, r *http.Request) {
		if access.IsWebSocket(r) {
			s.watch(w, r)
		} else {
			status(w, r)
		}
	}
}

// watch sends a job's pages and counts over a WebSocket, and closes it at the job's end or at a fault.
// Every SDK then asks for the status, and so ends with all pages, or goes on by polling.
func (s *Server) watch(w http.ResponseWriter, r *http.Request) {
	j, err := s.jobOf(r)
	if err != nil {
		s.fail(w, r, err)
		return
	}
	// Origin and token have been checked. A browser's client sends the token as a subprotocol, which must be answered.
	accepted := &websocket.AcceptOptions{InsecureSkipVerify: true, Subprotocols: r.Header.Values(access.SubprotocolHeader)}
	conn, err := websocket.Accept(w, r, accepted)
	if err != nil {
		return // it has answered
	}
	ending := websocket.StatusNormalClosure
	if s.follow(conn.CloseRead(r.Context()), conn, j) != nil {
		ending = websocket.StatusTryAgainLater
	}
	_ = conn.Close(ending, "") // the client has gone
}

func (s *Server) follow(ctx context.Context, conn *websocket.Conn, j job) error {
	var through, counted int64
	for {
		now, err := s.progressOf(ctx, j.batch)
		if err != nil {
			return err
		}
		status := now.Status
		now.Status = stateScraping // any other ends a watcher, before it has the pages
		if err := tell(ctx, conn, news[progress]{Type: "catchup", Data: now}); err != nil {
			return err
		}
		if now.Completed != counted || status != stateScraping {
			if through, err = s.tellPages(ctx, conn, j, through); err != nil {
				return err
			}
			counted = now.Completed
		}
		if status == stateFailed {
			return tell(ctx, conn, news[*progress]{Type: "error", Error: now.Error})
		} else if status != stateScraping {
			return nil
		}
		time.Sleep(watchPoll)
		if j.batch, err = s.Client.Batch(ctx, j.batch.Name); err != nil {
			return err
		}
	}
}

// tellPages sends all pages after a number, and returns that of the last.
func (s *Server) tellPages(ctx context.Context, conn *websocket.Conn, j job, through int64) (int64, error) {
	for {
		pages, err := s.pagesAfter(ctx, j, through, watchPages)
		if err != nil {
			return through, err
		}
		for _, page := range pages.list {
			if err := tell(ctx, conn, news[json.RawMessage]{Type: "document", Data: page.document}); err != nil {
				return through, err
			}
		}
		if len(pages.list) == 0 {
			return through, nil
		}
		through = pages.through
	}
}

// news is one message to a watcher.
type news[Data any] struct {
	Type  string `json:"type"`
	Data  Data   `json:"data,omitempty"`
	Error string `json:"error,omitempty"`
}

func tell[Data any](ctx context.Context, conn *websocket.Conn, message news[Data]) error {
	ctx, cancel := context.WithTimeout(ctx, watchPatience)
	defer cancel()
	return wsjson.Write(ctx, conn, message)
}

package firecrawl

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	"golang.org/x/net/http/httpguts"

	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/jobs"
)

const (
	announcePoll = 500 * time.Millisecond
	// maxWebhookBytes bounds the headers and the metadata, which every message repeats.
	maxWebhookBytes = 64 << 10
)

type eventName string

const (
	eventStarted   eventName = "started"
	eventPage      eventName = "page"
	eventCompleted eventName = "completed"
	eventFailed    eventName = "failed"
)

var allEvents = []eventName{eventStarted, eventPage, eventCompleted, eventFailed}

// webhook says who is to hear of a job, and of what.
type webhook struct {
	URL      jobs.URL                   `json:"url"`
	Headers  map[string]string          `json:"headers"`
	Metadata map[string]json.RawMessage `json:"metadata"`
	Events   []eventName                `json:"events"`
}

// UnmarshalJSON takes a URL or an object. No error repeats a value, which may be a secret.
func (w *webhook) UnmarshalJSON(data []byte) error {
	var url string
	*w = webhook{Metadata: map[string]json.RawMessage{}, Events: slices.Clone(allEvents)}
	known := members{"url": &url, "headers": &w.Headers, "metadata": &w.Metadata, "events": &w.Events}
	if json.Unmarshal(data, &url) != nil && known.decode(data) != nil {
		return badRequest("webhook must be a URL, or an object with url and at most headers, metadata and events")
	}
	var failure *jobs.Failure
	if w.URL, failure = jobs.ParseURL(url); failure != nil {
		return badRequest("webhook needs an http or https URL with no user name or password")
	}
	for name, value := range w.Headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return badRequest("webhook.headers has a name or a value that HTTP does not allow")
		}
	}
	switch {
	case slices.ContainsFunc(w.Events, func(name eventName) bool { return !slices.Contains(allEvents, name) }):
		return badRequest("webhook.events can only have %s", allEvents)
	case len(data) > maxWebhookBytes:
		return badRequest("webhook may have at most %d KiB", maxWebhookBytes>>10)
	default:
		return nil
	}
}

// event is the body of a webhook's POST.
type event struct {
	Success   bool                       `json:"success"`
	Type      string                     `json:"type"`
	Job       string                     `json:"id"`
	WebhookID uuid.UUID                  `json:"webhookId"`
	Data      []json.RawMessage          `json:"data"`
	Metadata  map[string]json.RawMessage `json:"metadata"`
	Error     string                     `json:"error,omitempty"`
}

// Announce queues the events of the jobs that have a webhook, for the workers to deliver, until ctx ends.
// Any number of servers may run it, and each goes on where another has stopped.
func (s *Server) Announce(ctx context.Context) {
	failing := false
	for ; ctx.Err() == nil; time.Sleep(announcePoll) {
		due, err := s.Client.Store.Scrapes.ToAnnounce(ctx)
		for _, stored := range due {
			err = errors.Join(err, s.announce(ctx, stored))
		}
		if err != nil && !failing && ctx.Err() == nil {
			s.Log.Warn("cannot queue the events of a webhook", "error", err)
		}
		failing = err != nil
	}
}

// announce queues what comes next: a job's start, some of its pages, or its end.
func (s *Server) announce(ctx context.Context, stored operator.ScrapeJob) error {
	j, err := s.jobFrom(ctx, stored)
	if err != nil {
		return err
	}
	now, err := s.progressOf(ctx, j.batch)
	if err != nil {
		return err
	}
	next := operator.Announcement{Headers: j.Webhook.Headers}
	if stored.Announced == nil {
		next.Messages = j.messages(eventStarted, "", encodedPage{})
		return s.Client.Store.Scrapes.Announce(ctx, stored, next)
	}
	pages := part{through: *stored.Announced}
	if slices.Contains(j.Webhook.Events, eventPage) {
		if pages, err = s.pagesAfter(ctx, j, pages.through, pagesAtOnce); err != nil {
			return err
		}
	}
	next.Through = pages.through
	switch {
	case len(pages.list) > 0:
		next.Messages = j.messages(eventPage, "", pages.list...)
	case now.Status == stateScraping:
		return nil
	case now.Status == stateCompleted:
		next.Messages, next.Last = j.messages(eventCompleted, "", encodedPage{}), true
	case now.Status == stateFailed:
		next.Messages, next.Last = j.messages(eventFailed, now.Error, encodedPage{}), true
	default:
		next.Last = true
	}
	return s.Client.Store.Scrapes.Announce(ctx, stored, next)
}

// messages returns one for each page, which may be the zero value, or none if the webhook does not want such events.
func (j job) messages(name eventName, fault string, pages ...encodedPage) (messages []operator.WebhookMessage) {
	if !slices.Contains(j.Webhook.Events, name) {
		return nil
	}
	for _, page := range pages {
		e := event{
			Success: fault == "", Type: string(j.Kind) + "." + string(name), Job: strings.TrimPrefix(j.batch.Name, batchPrefix),
			WebhookID: uuid.New(), Data: []json.RawMessage{}, Metadata: j.Webhook.Metadata, Error: fault,
		}
		if page.document != nil {
			e.Data = append(e.Data, page.document)
		}
		body, _ := json.Marshal(e) // plain data
		messages = append(messages, operator.WebhookMessage{ID: e.WebhookID, Body: string(body), Visit: page.visit})
	}
	return messages
}

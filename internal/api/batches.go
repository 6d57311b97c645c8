package api

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/internal/options"
	"github.com/fetchmill/fetchmill/jobs"
)

func (s *Server) addBatches(v1 huma.API) {
	submit := describe("submitBatch", "Submit URLs to a new or an existing batch")
	submit.MaxBodyBytes, submit.BodyReadTimeout, submit.DefaultStatus = maxSubmission, time.Minute, http.StatusCreated
	route(s, v1, "POST /v1/batches", submit, s.submit)
	route(s, v1, "GET /v1/batches", describe("listBatches", "List batches by name"), s.listBatches)
	route(s, v1, "GET /v1/batches/{name}", describe("getBatch", "Get a batch's counts, at once or when it has ended"), s.getBatch)
	route(s, v1, "GET /v1/batches/{name}/jobs", describe("listJobs", "List a batch's jobs"), s.listJobs)
}

// Submission is URLs for a batch, with its settings.
type Submission struct {
	Name          string       `json:"name,omitempty" doc:"By default a new name is made. A batch skips the URLs that it already has."`
	URLs          []string     `json:"urls,omitempty" doc:"One that is invalid becomes a failed job."`
	Entries       []Entry      `json:"entries,omitempty" doc:"More URLs, each with data of your own."`
	Sitemaps      []string     `json:"sitemaps,omitempty" doc:"Sitemaps, feeds, llms.txt files or the roots of sites."`
	Options       BatchOptions `json:"options,omitzero"`
	Every         *Seconds     `json:"every_s,omitempty" minimum:"0" maximum:"1e9" doc:"Refresh the batch this long after each run began; 0 ends that."`
	Webhook       *string      `json:"webhook,omitempty" doc:"Gets a POST at the end of each run; an empty one ends that."`
	WebhookSecret string       `json:"webhook_secret,omitempty"`
	AcceptLosses  bool         `json:"accept_losses,omitempty" doc:"Apply what the batch's refresh has held."`
}

// Entry is a URL with any JSON value, which comes back in its job and in exports.
type Entry struct {
	URL  string          `json:"url"`
	Meta json.RawMessage `json:"meta,omitempty"`
}

// Receipt is the batch after a submission.
type Receipt struct {
	fetchmill.Batch
	Added    int64 `json:"added" doc:"The new jobs so far."`
	Excluded int64 `json:"excluded" doc:"The jobs that narrower filters took out."`
	Admitted bool  `json:"admitted" doc:"False while the URLs wait for a worker."`
}

type submitRequest struct {
	Key  string `header:"Idempotency-Key" maxLength:"1000" doc:"The same key with the same body gives the batch that it gave before."`
	Body Submission
}

func (s *Server) submit(ctx context.Context, in *submitRequest) (Receipt, error) {
	given := &in.Body
	submission := fetchmill.Submission{
		Batch: given.Name, URLs: given.URLs, Sitemaps: given.Sitemaps, Inputs: []string{"API"},
		Every: given.Every.duration(), Webhook: given.Webhook, WebhookSecret: given.WebhookSecret, AcceptLosses: given.AcceptLosses,
	}
	if len(given.Entries) > 0 {
		submission.Entries = given.entries
	}
	keyed := given.Name == "" && in.Key != ""
	if keyed {
		request, _ := json.Marshal(in) // plain data
		submission.Batch = "api-" + jobs.HashOf(request).String()[:20]
	}
	base := s.Options
	existing, err := s.Client.Batch(ctx, submission.Batch)
	switch {
	case err == nil && keyed && existing.Total > 0 && existing.State != fetchmill.BatchReceiving:
		return Receipt{Batch: existing, Admitted: true}, nil
	case err == nil:
		base = existing.Options
		if beyond := options.CheckWithin(&base, &s.Options); beyond != nil {
			return Receipt{}, huma.Error409Conflict(fmt.Sprintf("batch %q can be changed only with enqueue, since its %v", existing.Name, beyond))
		}
	case !errors.Is(err, fetchmill.ErrNotFound):
		return Receipt{}, err
	case len(given.URLs)+len(given.Entries)+len(given.Sitemaps) == 0:
		detail := &huma.ErrorDetail{Location: "body.urls", Message: "is empty"}
		return Receipt{}, huma.Error422UnprocessableEntity("a new batch needs urls, entries or sitemaps", detail)
	}
	asked, err := s.within(options.Of(&given.Options), base)
	if err != nil {
		return Receipt{}, err
	}
	if err := given.Options.checkCrawl(len(given.Sitemaps) > 0 || existing.Listings > 0); err != nil && !asked.Crawl {
		return Receipt{}, err
	}
	submission.Options = &asked
	receipt, err := s.Client.SubmitWhole(ctx, submission)
	if err != nil {
		return Receipt{}, err
	}
	batch, err := s.Client.Batch(ctx, receipt.Batch)
	return Receipt{batch, receipt.Added, receipt.Excluded, receipt.Admitted}, err
}

func (s *Submission) entries(yield func(fetchmill.Entry, error) bool) {
	for _, entry := range s.Entries {
		if !yield(fetchmill.Entry(entry), nil) {
			return
		}
	}
}

// Paging asks for one part of a list.
type Paging struct {
	Cursor string `query:"cursor" doc:"The next_cursor of the part before."`
	Limit  int    `query:"limit" minimum:"1" maximum:"1000" default:"100"`
}

// List is one part of a list.
type List[Item any] struct {
	Items      []Item `json:"items" nullable:"false"`
	NextCursor string `json:"next_cursor,omitempty" doc:"Absent from the last part."`
}

// maxListBytes ends a part early, since its items may be whole pages.
const maxListBytes = 4 << 20

// list reads one part of what from yields after a position. Measure returns an item's position, and roughly its bytes.
func list[Item any](p Paging, from func(after string) iter.Seq2[Item, error], measure func(Item) (position string, size int)) (List[Item], error) {
	part := List[Item]{Items: []Item{}}
	after, err := base64.RawURLEncoding.DecodeString(p.Cursor)
	if err != nil {
		return part, jobs.BadOption("after", "is not the next_cursor of a list")
	}
	var last string
	var bytes int
	for item, err := range from(jobs.CleanText(string(after))) {
		if err != nil {
			return part, err
		}
		if len(part.Items) == p.Limit || bytes > maxListBytes {
			part.NextCursor = base64.RawURLEncoding.EncodeToString([]byte(last))
			break
		}
		position, size := measure(item)
		part.Items, last, bytes = append(part.Items, item), position, bytes+size
	}
	return part, nil
}

func (s *Server) listBatches(ctx context.Context, in *Paging) (List[fetchmill.Batch], error) {
	return list(*in, func(after string) iter.Seq2[fetchmill.Batch, error] {
		return s.Client.Batches(ctx, fetchmill.BatchFilter{After: after})
	}, func(b fetchmill.Batch) (string, int) { return b.Name, 0 })
}

// Named is a request about one batch.
type Named struct {
	Name string `path:"name"`
}

// waitingSites is how many of the sites that hold a batch back its status names.
const waitingSites = 10

type batchRequest struct {
	Named
	Wait Seconds `query:"wait_s" minimum:"0" maximum:"300" doc:"Answer once the batch will do no more by itself, or after this long."`
}

func (s *Server) getBatch(ctx context.Context, in *batchRequest) (operator.BatchStatus, error) {
	if in.Wait > 0 {
		waiting, cancel := context.WithTimeout(ctx, *in.Wait.duration())
		defer cancel()
		_, _ = s.Client.Wait(waiting, in.Name, nil) // the status below says how far it is, or what is wrong
	}
	batch, err := s.Client.Batch(ctx, in.Name)
	if err != nil {
		return operator.BatchStatus{}, err
	}
	return s.Client.Status(ctx, batch, waitingSites)
}

type jobsRequest struct {
	Named
	Paging
	State   fetchmill.JobState  `query:"state" enum:"queued,running,done,failed,cancelled"`
	Error   fetchmill.ErrorCode `query:"error"`
	Tier    fetchmill.Tier      `query:"tier" enum:"markdown,http,browser"`
	Change  fetchmill.Change    `query:"change" enum:"new,changed,same,gone"`
	Site    string              `query:"site"`
	Partial bool                `query:"partial" doc:"Only jobs whose page is known to lack something."`
}

func (s *Server) listJobs(ctx context.Context, in *jobsRequest) (List[fetchmill.Job], error) {
	return list(in.Paging, func(after string) iter.Seq2[fetchmill.Job, error] {
		return s.Client.Jobs(ctx, in.Name, fetchmill.JobFilter{
			State: in.State, Error: in.Error, Tier: in.Tier, Change: in.Change, Site: in.Site, Partial: in.Partial, After: after,
		})
	}, func(j fetchmill.Job) (string, int) { return j.Cursor, len(j.Meta) + len(j.Fields) })
}

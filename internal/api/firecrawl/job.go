package firecrawl

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"

	"github.com/google/uuid"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/internal/options"
	"github.com/fetchmill/fetchmill/jobs"
)

// jobID names a crawl or a batch.
type jobID struct{ uuid.UUID }

const batchPrefix = "v2-"

// newJobID is the same for a request that is repeated with its idempotency key.
func newJobID(r *http.Request, body []byte) jobID {
	key := cmp.Or(r.Header.Get("X-Idempotency-Key"), r.Header.Get("Idempotency-Key"))
	if key == "" {
		return jobID{uuid.New()}
	}
	hash := jobs.HashOf(append([]byte(key+"\n"+r.URL.Path+"\n"), body...))
	return jobID{uuid.NewSHA1(uuid.Nil, hash[:])}
}

func (id jobID) batch() string { return batchPrefix + id.String() }

// kind is what the types of a job's events begin with.
type kind string

const (
	kindCrawl kind = "crawl"
	kindBatch kind = "batch_scrape"
)

// order is what a job's request has beyond the options of its batch. It is stored as JSON.
type order struct {
	Kind    kind     `json:"kind"`
	Formats formats  `json:"formats"`
	Webhook *webhook `json:"webhook,omitempty"`
}

// job is a crawl or a batch at one moment.
type job struct {
	order
	stored operator.ScrapeJob
	batch  fetchmill.Batch
}

func (s *Server) jobOf(r *http.Request) (job, error) {
	id, err := uuid.Parse(r.PathValue("id"))
	if err != nil {
		return job{}, fetchmill.ErrNotFound
	}
	return s.job(r.Context(), jobID{id}.batch())
}

func (s *Server) job(ctx context.Context, batch string) (job, error) {
	stored, err := s.Client.Store.Scrapes.Job(ctx, batch)
	if err != nil {
		return job{}, err
	}
	return s.jobFrom(ctx, stored)
}

func (s *Server) jobFrom(ctx context.Context, stored operator.ScrapeJob) (job, error) {
	j := job{stored: stored}
	err := json.Unmarshal(stored.Request, &j.order)
	if err == nil {
		j.batch, err = s.Client.Batch(ctx, stored.Name)
	}
	return j, err
}

// started is the answer to a new crawl or batch.
type started struct {
	Success     bool     `json:"success"`
	ID          jobID    `json:"id"`
	URL         string   `json:"url"`
	InvalidURLs []string `json:"invalidURLs,omitzero"`
}

// start submits to a new job, or to one that exists and keeps its order.
func (s *Server) start(r *http.Request, id jobID, asked order, submission fetchmill.Submission) (started, error) {
	answer := started{Success: true, ID: id, URL: baseURL(r) + r.URL.Path + "/" + id.String()}
	if err := options.CheckWithin(submission.Options, &s.Options); err != nil {
		return answer, err
	}
	submission.Batch, submission.Source, submission.Inputs = id.batch(), fetchmill.SourceScrape, []string{"API"}
	if batch, err := s.Client.Batch(r.Context(), id.batch()); err == nil && batch.State == fetchmill.BatchCancelled {
		return answer, conflict("this job has been cancelled")
	}
	receipt, err := s.Client.SubmitWhole(r.Context(), submission)
	if err != nil {
		return answer, err
	}
	var receiver jobs.URL
	if asked.Webhook != nil {
		receiver = asked.Webhook.URL
	}
	request, _ := json.Marshal(asked) // plain data
	mayHaveGrown := receipt.Added > 0 || !receipt.Admitted
	return answer, s.Client.Store.Scrapes.Save(context.WithoutCancel(r.Context()), id.batch(), request, receiver, mayHaveGrown)
}

// baseURL is this server's address as the caller knows it.
func baseURL(r *http.Request) string {
	if r.Header.Get("X-Forwarded-Proto") == "https" {
		return "https://" + r.Host
	}
	return "http://" + r.Host
}

type cancelled struct {
	Success bool  `json:"success"`
	Status  state `json:"status"`
}

func (s *Server) cancel(r *http.Request) (none cancelled, err error) {
	j, err := s.jobOf(r)
	if err != nil {
		return none, err
	}
	if j.batch.State == fetchmill.BatchFinished {
		return none, conflict("this job has already ended")
	}
	return cancelled{true, stateCancelled}, s.Client.Cancel(r.Context(), j.batch.Name)
}

package firecrawl

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/google/uuid"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/operator"
)

const (
	// One answer ends at this many pages, or once it has this many bytes.
	pagesAtOnce, bytesAtOnce = 100, 10 << 20
	maxFailures              = 100_000
	// keptFor is the age from which prune drops a batch by default. Nothing expires by itself.
	keptFor = 30 * 24 * time.Hour
)

func (s *Server) batchOf(r *http.Request) (jobID, fetchmill.Batch, error) {
	parsed, err := uuid.Parse(r.PathValue("id"))
	if err != nil {
		return jobID{}, fetchmill.Batch{}, fetchmill.ErrNotFound
	}
	batch, err := s.Client.Batch(r.Context(), jobID{parsed}.batch())
	return jobID{parsed}, batch, err
}

type progress struct {
	Success     bool              `json:"success"`
	Status      string            `json:"status"`
	Completed   int64             `json:"completed"`
	Total       int64             `json:"total"`
	CreditsUsed int               `json:"creditsUsed"`
	ExpiresAt   time.Time         `json:"expiresAt"`
	Next        *string           `json:"next"`
	Data        []json.RawMessage `json:"data"`
}

func progressOf(batch fetchmill.Batch) progress {
	p := progress{Success: true, Status: "scraping", ExpiresAt: batch.CreatedAt.Add(keptFor).UTC(), Data: []json.RawMessage{}}
	for _, pages := range batch.Tiers {
		p.Completed += pages
	}
	switch p.Total = p.Completed + batch.Open(); {
	case batch.State == fetchmill.BatchCancelled:
		p.Status = "cancelled"
	case batch.Stopped != "":
		p.Status = "failed" // its client could neither resume it nor see an end
	case batch.State == fetchmill.BatchFinished && p.Completed == 0 && batch.Options.MaxPages > 0:
		p.Status = "failed" // a crawl whose start page gave nothing
	case batch.State == fetchmill.BatchFinished:
		p.Status = "completed"
	}
	return p
}

// status reads the counts before the pages, so that a job which it calls completed has them all.
func (s *Server) status(r *http.Request) (none progress, err error) {
	id, batch, err := s.batchOf(r)
	if err != nil {
		return none, err
	}
	ctx, answer, query := r.Context(), progressOf(batch), r.URL.Query()
	skip, _ := strconv.Atoi(query.Get("skip"))
	limit, _ := strconv.Atoi(query.Get("limit"))
	if limit < 1 || limit > pagesAtOnce {
		limit = pagesAtOnce
	}
	export, err := s.Client.Export(ctx, operator.ExportFilter{Batch: batch.Name, After: jobs.URL(query.Get("after"))})
	if err != nil {
		return none, err
	}
	var last jobs.URL
	var size int
	for page, err := range export.Pages(ctx, func(operator.ExportStatus) bool { skip--; return skip < 0 }) {
		if err != nil {
			return none, err
		}
		if len(answer.Data) == limit || size > bytesAtOnce {
			answer.Next = new(baseURL(r) + r.URL.Path + "?" + url.Values{"after": {string(last)}, "limit": {strconv.Itoa(limit)}}.Encode())
			break
		}
		encoded, err := s.encode(r, page.Page, id.formats())
		if err != nil {
			return none, err
		}
		answer.Data, last, size = append(answer.Data, encoded), page.URL, size+len(encoded)
	}
	return answer, nil
}

func (s *Server) encode(r *http.Request, page operator.Page, wanted formats) (encoded json.RawMessage, err error) {
	var links []jobs.Link
	if wanted&asLinks != 0 {
		if links, err = s.Client.Store.Corpus.Links(r.Context(), page.Version); err != nil {
			return nil, err
		}
	}
	d, err := s.document(r.Context(), page, links, wanted)
	if err != nil {
		return nil, err
	}
	return json.Marshal(d)
}

type cancelled struct {
	Success bool   `json:"success"`
	Status  string `json:"status"`
}

func (s *Server) cancel(r *http.Request) (cancelled, error) {
	_, batch, err := s.batchOf(r)
	if err == nil {
		err = s.Client.Cancel(r.Context(), batch.Name)
	}
	return cancelled{true, "cancelled"}, err
}

type failureList struct {
	Errors        []failedURL `json:"errors"`
	RobotsBlocked []string    `json:"robotsBlocked"`
}

type failedURL struct {
	ID        string              `json:"id"`
	Timestamp *time.Time          `json:"timestamp"`
	URL       string              `json:"url"`
	Code      fetchmill.ErrorCode `json:"code"`
	Error     string              `json:"error"`
}

// failures leaves out the sitemap that a site need not have.
func (s *Server) failures(r *http.Request) (none failureList, err error) {
	_, batch, err := s.batchOf(r)
	if err != nil {
		return none, err
	}
	list := failureList{Errors: []failedURL{}, RobotsBlocked: []string{}}
	for job, err := range s.Client.Jobs(r.Context(), batch.Name, fetchmill.JobFilter{State: fetchmill.JobFailed}) {
		if err != nil || len(list.Errors)+len(list.RobotsBlocked) == maxFailures {
			return list, err
		}
		var detail jobs.Detail
		_ = json.Unmarshal(job.Failure.Detail, &detail) // we wrote it
		switch {
		case job.Listing && job.Depth <= 1 && (job.Status == http.StatusNotFound || job.Status == http.StatusOK):
		case detail.Rule == jobs.RuleRobots:
			list.RobotsBlocked = append(list.RobotsBlocked, job.URL)
		default:
			list.Errors = append(list.Errors, failedURL{strconv.FormatInt(job.ID, 10), job.FinishedAt, job.URL, job.Failure.Code, job.Failure.Message})
		}
	}
	return list, nil
}

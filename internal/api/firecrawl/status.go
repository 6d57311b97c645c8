package firecrawl

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"time"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/operator"
)

const (
	// One answer ends at this many pages, or once it has this many bytes.
	pagesAtOnce, bytesAtOnce = 100, 4 << 20
	// keptFor is the age from which prune drops a batch by default. Nothing expires by itself.
	keptFor = 30 * 24 * time.Hour
)

type state string

const (
	stateScraping  state = "scraping"
	stateCompleted state = "completed"
	stateFailed    state = "failed"
	stateCancelled state = "cancelled"
)

type progress struct {
	Success     bool              `json:"success"`
	Status      state             `json:"status"`
	Completed   int64             `json:"completed"`
	Total       int64             `json:"total"`
	CreditsUsed int               `json:"creditsUsed"`
	ExpiresAt   time.Time         `json:"expiresAt"`
	Next        *string           `json:"next"`
	Data        []json.RawMessage `json:"data"`
	// Error says why the job has failed. Warning repeats it, since the SDKs pass only that on.
	Error   string `json:"error,omitempty"`
	Warning string `json:"warning,omitempty"`
}

// progressOf has no pages. Those that are read after it are all of them, if it says that the job has ended.
func (s *Server) progressOf(ctx context.Context, batch fetchmill.Batch) (p progress, err error) {
	p = progress{Success: true, Status: stateScraping, ExpiresAt: batch.CreatedAt.Add(keptFor).UTC(), Data: []json.RawMessage{}}
	for _, pages := range batch.Tiers {
		p.Completed += pages
	}
	p.Total = p.Completed + batch.Open()
	switch isCrawl := batch.Options.MaxPages > 0; {
	case batch.State == fetchmill.BatchCancelled:
		p.Status = stateCancelled
	case batch.Stopped != "":
		p.Status, p.Error = stateFailed, "the job was stopped: "+string(batch.Stopped)
	case batch.State == fetchmill.BatchFinished && p.Completed == 0 && isCrawl:
		p.Status = stateFailed
		p.Error, err = s.whyNoPage(ctx, batch)
	case batch.State == fetchmill.BatchFinished:
		p.Status = stateCompleted
	}
	p.Warning = p.Error
	return p, err
}

// whyNoPage explains a crawl that has found nothing by the failure of its start page.
func (s *Server) whyNoPage(ctx context.Context, batch fetchmill.Batch) (string, error) {
	for failed, err := range s.Client.Jobs(ctx, batch.Name, fetchmill.JobFilter{State: fetchmill.JobFailed}) {
		if err != nil {
			return "", err
		}
		if !failed.Listing {
			return failed.URL + ": " + failed.Failure.Message, nil
		}
	}
	return "the crawl has no page", nil
}

// status pages by skip. Its next is there until the job has ended and every page has been given.
func (s *Server) status(r *http.Request) (none progress, err error) {
	query := r.URL.Query()
	skip, badSkip := strconv.ParseUint(cmp.Or(query.Get("skip"), "0"), 10, 63)
	limit, badLimit := strconv.ParseUint(cmp.Or(query.Get("limit"), "0"), 10, 63)
	if badSkip != nil || badLimit != nil {
		return none, badRequest("skip and limit must be whole numbers that are not negative")
	}
	j, err := s.jobOf(r)
	if err != nil {
		return none, err
	}
	answer, err := s.progressOf(r.Context(), j.batch)
	if err != nil {
		return none, err
	}
	pages, err := s.pagesAfter(r.Context(), j, int64(skip), int(min(cmp.Or(limit, pagesAtOnce), pagesAtOnce)))
	if err != nil {
		return none, err
	}
	for _, page := range pages.list {
		answer.Data = append(answer.Data, page.document)
	}
	if answer.Status != stateScraping {
		rest, err := s.Client.Store.Scrapes.Arrivals(r.Context(), j.stored.Batch, pages.through, 1)
		if err != nil || len(rest) == 0 {
			return answer, err
		}
	}
	query.Set("skip", strconv.FormatInt(pages.through, 10))
	answer.Next = new(baseURL(r) + r.URL.Path + "?" + query.Encode())
	return answer, nil
}

// part is some of a job's pages, in order.
type part struct {
	list []encodedPage
	// through is the number after which the next part begins.
	through int64
}

type encodedPage struct {
	visit    operator.VisitID
	document json.RawMessage
}

// pagesAfter returns an empty part only if the job has no more pages so far.
func (s *Server) pagesAfter(ctx context.Context, j job, after int64, limit int) (part, error) {
	pages, size := part{through: after}, 0
	arrivals, err := s.Client.Store.Scrapes.Arrivals(ctx, j.stored.Batch, after, limit)
	for _, arrival := range arrivals {
		encoded, err := s.encode(ctx, arrival.Page, j.Formats)
		if err != nil {
			return pages, err
		}
		pages.list, pages.through = append(pages.list, encodedPage{arrival.Visit, encoded}), arrival.Number
		size += len(encoded)
		if size > bytesAtOnce {
			break
		}
	}
	return pages, err
}

func (s *Server) encode(ctx context.Context, page operator.Page, wanted formats) (encoded json.RawMessage, err error) {
	var links []fetch.Link
	if wanted.has(asLinks) {
		if links, err = s.Client.Store.Corpus.Links(ctx, page.Version); err != nil {
			return nil, err
		}
	}
	d, err := s.document(ctx, page, links, wanted)
	if err != nil {
		return nil, err
	}
	return json.Marshal(d)
}

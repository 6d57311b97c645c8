package firecrawl

import (
	"encoding/json"
	"net/http"
	"strconv"
	"time"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/jobs"
)

const maxFailures = 100_000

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
	j, err := s.jobOf(r)
	if err != nil {
		return none, err
	}
	list := failureList{Errors: []failedURL{}, RobotsBlocked: []string{}}
	for job, err := range s.Client.Jobs(r.Context(), j.batch.Name, fetchmill.JobFilter{State: fetchmill.JobFailed}) {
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
			failed := failedURL{strconv.FormatInt(job.ID, 10), job.FinishedAt, job.URL, job.Failure.Code, job.Failure.Message}
			list.Errors = append(list.Errors, failed)
		}
	}
	return list, nil
}

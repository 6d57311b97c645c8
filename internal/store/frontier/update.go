package frontier

import (
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/discover"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// Requeue says how a job goes back into a queue. It costs an attempt only beside a failure.
type Requeue struct {
	After time.Duration
	// Class, if set, moves a plain job to the lane of those that wait for a browser or for OCR.
	Class Class
	// Next, if set, is where it goes on after Redirects, under that URL's site.
	Next      jobs.URL
	Redirects []fetch.Redirect
}

// JobUpdate is a job's new state. Empty fields keep their column, or clear it where the SQL says so.
type JobUpdate struct {
	ID        jobs.ID            `json:"id"`
	State     jobs.State         `json:"state"`
	Attempts  int                `json:"attempts"`
	Error     jobs.Code          `json:"error,omitempty"`
	Detail    *jobs.Detail       `json:"detail,omitempty"`
	Visit     corpus.VisitID     `json:"visit,omitempty"`
	GoodVisit corpus.VisitID     `json:"good_visit,omitempty"`
	Tier      jobs.Tier          `json:"tier,omitempty"`
	Change    jobs.Change        `json:"change,omitempty"`
	Partial   jobs.PartialReason `json:"partial_reason,omitempty"`
	Novelty   discover.Novelty   `json:"novelty,omitempty"`
	WaitS     float64            `json:"wait_s,omitempty"`
	Class     Class              `json:"class,omitempty"`
	LaneSite  jobs.Site          `json:"lane_site,omitempty"`
	Next      jobs.URL           `json:"next_url,omitempty"`
	Redirects []fetch.Redirect   `json:"redirects,omitempty"`
}

// NewJobUpdate returns the state in which a run leaves its job: queued again, failed or done.
func NewJobUpdate(c *Claim, requeue *Requeue, failure *jobs.Failure) JobUpdate {
	u := JobUpdate{ID: c.Job, State: jobs.Done, Attempts: c.Attempts}
	if requeue == nil || failure != nil {
		u.Attempts++
	}
	switch {
	case requeue != nil:
		u.State, u.WaitS = jobs.Queued, requeue.After.Seconds()
		if c.Class == ClassPlain {
			u.Class = requeue.Class
		}
		if requeue.Next != "" {
			u.LaneSite, u.Next, u.Redirects = requeue.Next.Site(), requeue.Next, requeue.Redirects
		}
	case failure != nil:
		u.Fail(failure)
	}
	return u
}

// Link notes what the run has added to the corpus.
func (u *JobUpdate) Link(written corpus.Written) {
	u.Visit, u.Tier, u.Change, u.Partial = written.Visit, written.Tier, written.Change, written.Partial
	if written.HasPage {
		u.GoodVisit = written.Visit
	}
}

// Fail ends the job.
func (u *JobUpdate) Fail(failure *jobs.Failure) {
	u.State, u.Error, u.Detail = jobs.Failed, failure.Code, &failure.Detail
}

// parkedFor is longer than any wait, and twice what the SQL function is_parked asks for.
const parkedFor = 100 * 365 * 24 * time.Hour

// Park keeps the job queued, where no worker claims it.
func (u *JobUpdate) Park() {
	u.State, u.Error, u.Detail, u.WaitS = jobs.Queued, "", nil, parkedFor.Seconds()
}

// IsParked reports whether all of the lane's jobs are.
func (l *Lane) IsParked() bool { return time.Until(l.ReadyAt) > parkedFor/2 }

// QueueJobUpdates adds the updates to steps. The caller holds the locks of the jobs' sites.
func QueueJobUpdates(steps *pgx.Batch, updates []JobUpdate) {
	steps.Queue(`
		UPDATE fetchmill.job j
		SET state = u.state, attempts = u.attempts, lease_until = NULL,
		    error = u.error, detail = u.detail, tier = u.tier, change = u.change, partial_reason = u.partial_reason,
		    finished_at = CASE WHEN u.state <> 'queued' THEN clock_timestamp() END,
		    visit_id = coalesce(u.visit, j.visit_id), novelty = greatest(u.novelty, j.novelty),
		    good_visit_id = CASE WHEN u.change IS DISTINCT FROM 'gone' THEN coalesce(u.good_visit, j.good_visit_id) END,
		    run_at = coalesce(clock_timestamp() + make_interval(secs => u.wait_s), j.run_at),
		    class = coalesce(u.class, j.class), lane_site = coalesce(u.lane_site, j.lane_site),
		    next_url = CASE WHEN u.state = 'queued' THEN coalesce(u.next_url, j.next_url) END,
		    redirects = CASE WHEN u.state = 'queued' THEN coalesce(u.redirects, j.redirects) END
		FROM jsonb_to_recordset($1) AS u (
			id bigint, state text, attempts integer, error text, detail jsonb, visit bigint, good_visit bigint,
			tier text, change text, partial_reason text, novelty smallint, wait_s float8,
			class fetchmill.class, lane_site text, next_url text, redirects jsonb)
		WHERE j.id = u.id`, postgres.JSONB(updates))
}

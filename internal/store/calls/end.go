package calls

import (
	"encoding/json"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/politeness"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// Answer encodes what a call gets beyond its visit, for End.
func Answer(call fetch.Call, result fetch.Result) json.RawMessage {
	if !call.Links {
		result.Links = nil
	}
	answer, _ := json.Marshal(callAnswer{Page: result.Page, Plain: result.Plain, Links: result.Links}) // plain data
	return answer
}

// End adds to the update of a job what only a call has: the charge for a hop to another site, its answer, and its followers.
// The sites, which the caller has locked and will save, include that of the hop.
func End(steps *pgx.Batch, sites politeness.Loaded, claim *frontier.Claim, answer json.RawMessage, job *frontier.JobUpdate) {
	if job.LaneSite != "" {
		refusal := sites[job.LaneSite].ChargeCall(claim.Call.Options.Budget)
		if refusal != nil {
			job.Fail(refusal)
		}
		if chain := job.Redirects; refusal != nil && len(chain) > 0 {
			answer = postgres.JSONB(callAnswer{Redirect: &fetch.Response{URL: chain[len(chain)-1].URL, Redirects: chain}})
		}
	}
	if job.State.Ended() {
		steps.Queue(`UPDATE fetchmill.call SET answer = $2 WHERE id = $1`, claim.Call.ID, []byte(answer))
		queueFollowers(steps, claim.Call.ID, claim.URL.Site(), *job)
	}
}

// queueFollowers lets the calls that waited for a leader go: to reuse its response, or to share its failure.
// What comes of reading the body is not shared, since each has its own selector or format.
func queueFollowers(steps *pgx.Batch, leader uuid.UUID, site jobs.Site, ended frontier.JobUpdate) {
	const followers = `
		FROM fetchmill.call c
		WHERE c.follows = $1 AND (j.batch_id, j.key) = (c.batch_id, c.id) AND (j.state = 'queued' AND j.lane_site = $2) IS TRUE`
	if ended.State != jobs.Failed || ended.Error == jobs.NoContent || ended.Error == jobs.TooLarge {
		steps.Queue(`UPDATE fetchmill.job j SET run_at = now()`+followers, leader, politeness.Unmetered(site))
		return
	}
	detail := *ended.Detail
	detail.Inferred = true
	steps.Queue(`UPDATE fetchmill.job j SET state = 'failed', error = $3, detail = $4, visit_id = $5, finished_at = now()`+followers,
		leader, politeness.Unmetered(site), ended.Error, postgres.JSONB(detail), postgres.OrNull(ended.Visit))
}

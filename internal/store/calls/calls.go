// Package calls keeps the jobs that a caller waits for, each with its own options and its answer.
package calls

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/politeness"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// Calls saves, admits and cancels calls, and reads their answers.
type Calls struct {
	db       *postgres.DB
	frontier *frontier.Frontier
	corpus   *corpus.Corpus
}

// New returns the Calls of a database.
func New(db *postgres.DB, frontier *frontier.Frontier, corpus *corpus.Corpus) *Calls {
	return &Calls{db, frontier, corpus}
}

// callAnswer is what a call gets beyond its visit. It need not be in the corpus.
type callAnswer struct {
	Page  *fetch.Page  `json:"page,omitempty"`
	Plain *fetch.Plain `json:"plain,omitempty"`
	Links []fetch.Link `json:"links,omitempty"`
	// Redirect is the response that pointed to a site with no budget left, and so has no visit.
	Redirect *fetch.Response `json:"redirect,omitempty"`
}

// Result is where a call stands, and once it has ended, its answer.
type Result struct {
	// State is queued also while the call is still in JetStream.
	State    jobs.State
	Admitted bool
	Job      jobs.ID
	// Visit is zero unless an origin answered.
	Visit corpus.VisitID
	// Result has a Response if an origin answered. Only a verbatim call gets the body's bytes.
	fetch.Result
	// Version is the stored content that Page is, or zero if the call stored none.
	Version corpus.VersionID
	// Edition is zero also if that version has been extracted again since.
	Edition jobs.Edition
	// SHA256 is in hex, and empty unless the body is complete.
	SHA256 string
	Reused bool

	url     jobs.URL
	bytes   int
	private bool
}

// Save stores a call, so that NATS need carry only its id. It is safe to repeat.
// The calls of one pace share a batch, since that is all that the scheduler reads from it.
func (s *Calls) Save(ctx context.Context, call frontier.CallRequest) error {
	request, err := json.Marshal(call)
	if err != nil {
		return err
	}
	batch := "mcp-calls-" + jobs.HashOf(fmt.Append(nil, call.Options.Budget)).String()[:8]
	for {
		// Its caller saves it again if a crash loses it, so it need not wait for the disk.
		tag, err := s.db.Engine.Exec(ctx, `
			INSERT INTO fetchmill.call (id, batch_id, input, request)
			SELECT $1, id, $3, $4 FROM fetchmill.batch, set_config('synchronous_commit', 'off', true) WHERE name = $2
			ON CONFLICT (id) DO UPDATE SET batch_id = excluded.batch_id`, call.ID, batch, jobs.CleanText(call.Input), request)
		if err != nil || tag.RowsAffected() > 0 {
			return err
		}
		options := jobs.Defaults()
		options.Budget = call.Options.Budget
		if _, err := s.frontier.SaveBatch(ctx, batch, jobs.SourceCalls, options); err != nil {
			return err
		}
	}
}

// Result returns where a call stands.
func (s *Calls) Result(ctx context.Context, call frontier.CallRequest) (Result, error) {
	var r Result
	var failure jobs.Failure
	var visit *corpus.VisitID
	var response fetch.Response
	var answer []byte
	err := s.db.Engine.QueryRow(ctx, `
		SELECT coalesce(j.state, 'queued'), j.id IS NOT NULL, coalesce(j.id, 0), coalesce(j.error, ''), coalesce(j.detail, '{}'),
		       coalesce(c.answer, (SELECT answer FROM fetchmill.call WHERE id = c.follows), '{}'),
		       v.id, coalesce(v.version_id, 0), coalesce((
		           SELECT fetchmill.edition(id, rewrites) FROM fetchmill.version WHERE id = v.version_id AND markdown_sha256 = v.markdown_sha256), 0),
		       CASE WHEN v.body_complete THEN encode(v.body_sha256, 'hex') ELSE '' END,
		       coalesce(j.url, ''), coalesce(v.bytes, 0), v.private IS TRUE, v.reused IS TRUE,
		       coalesce(v.rendered_url, v.final_url, ''), coalesce(v.status, 0),
		       v.headers, v.redirects, coalesce(v.fetched_at, now()), coalesce(v.user_agent, '')
		FROM fetchmill.call c
		LEFT JOIN fetchmill.job j ON (j.batch_id, j.key) = (c.batch_id, c.id)
		LEFT JOIN fetchmill.visit v ON v.id = j.visit_id AND v.status IS NOT NULL
		WHERE c.id = $1`, call.ID,
	).Scan(&r.State, &r.Admitted, &r.Job, &failure.Code, &failure.Detail, &answer, &visit, &r.Version, &r.Edition, &r.SHA256,
		&r.url, &r.bytes, &r.private, &r.Reused, &response.URL, &response.Status,
		&response.Headers, &response.Redirects, &response.FetchedAt, &response.UserAgent)
	if err != nil || !r.State.Ended() {
		return r, postgres.NotFound(err)
	}
	var extra callAnswer
	if err := json.Unmarshal(answer, &extra); err != nil {
		return r, err
	}
	if r.Response = extra.Redirect; visit != nil {
		r.Response, r.Visit = &response, *visit
	}
	if r.Links = extra.Links; r.State == jobs.Failed {
		r.Failure = &failure
	}
	if r.State != jobs.Done {
		return r, nil
	}
	r.Page, r.Plain = extra.Page, extra.Plain
	if call.Verbatim && visit != nil {
		r.Response, err = s.corpus.Response(ctx, *visit)
	}
	return r, err
}

// Cancel ends a call that has not ended, wherever it is.
func (s *Calls) Cancel(ctx context.Context, id uuid.UUID) error {
	// Committed first: from here on the call is not admitted.
	if _, err := s.db.Engine.Exec(ctx, `UPDATE fetchmill.call SET cancelled = true WHERE id = $1`, id); err != nil {
		return err
	}
	for {
		err := s.db.Transact(ctx, func(tx pgx.Tx) error {
			var job jobs.ID
			var site, laneSite jobs.Site
			err := tx.QueryRow(ctx, `
				SELECT j.id, j.site, j.lane_site FROM fetchmill.call c JOIN fetchmill.job j ON (j.batch_id, j.key) = (c.batch_id, c.id)
				WHERE c.id = $1 AND j.state IN ('queued', 'running')`, id).Scan(&job, &site, &laneSite)
			if err != nil {
				return err
			}
			var steps pgx.Batch
			steps.Queue(politeness.LockSQL, []jobs.Site{laneSite, politeness.Unmetered(site)})
			steps.Queue(`
				UPDATE fetchmill.job SET state = 'cancelled', lease_until = NULL, finished_at = now()
				WHERE id = $1 AND lane_site = $2 AND state IN ('queued', 'running')`, job, laneSite)
			queueFollowers(&steps, id, site, frontier.JobUpdate{})
			return tx.SendBatch(ctx, &steps).Close()
		})
		if errors.Is(err, pgx.ErrNoRows) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

package frontier

import (
	"context"
	"encoding/json"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/discover"
	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/politeness"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// NewJob is a URL that is to become a job.
type NewJob struct {
	// URL is empty if Input is no URL.
	URL   jobs.URL
	Input string
	Kind  jobs.Kind
	Meta  json.RawMessage
	// Start and Root are set for what a crawl found: its start URL, before and after redirects.
	Start, Root jobs.URL
	Depth       int
	// Trusted jobs are on a server named by --allow-host.
	Trusted bool
	// Failure ends the job as it is admitted.
	Failure *jobs.Failure
	// Link is set for what a page has led to.
	Link *discover.Link
}

// identity is what the job's key is made of.
func (job *NewJob) identity() jobs.URL {
	if job.URL == "" {
		return jobs.URL(jobs.HideUserinfo(job.Input))
	}
	return job.URL
}

// Admission is a group of URLs for one batch.
type Admission struct {
	Batch jobs.BatchID
	Jobs  []NewJob
	Reuse corpus.Reuse
	// Resend queues a URL again if its job has ended.
	Resend bool
	// Upload and Chunk are set if the URLs are a numbered chunk.
	Upload uuid.UUID
	Chunk  int
}

// Admit makes jobs of the URLs that the batch does not yet have. It returns postgres.ErrNotFound if the batch has been pruned.
func (s *Frontier) Admit(ctx context.Context, a Admission) error {
	return s.db.Transact(ctx, func(tx pgx.Tx) error {
		// An admission locks its sites only after its jobs are in. Whoever has a site and waits for one
		// of those jobs would deadlock with it, and so a batch takes no others meanwhile.
		err := tx.QueryRow(ctx, `
			SELECT pg_advisory_xact_lock($1, id) FROM (SELECT id FROM fetchmill.batch WHERE id = $2 FOR KEY SHARE) unpruned`,
			postgres.AdmissionLocks, a.Batch).Scan(nil)
		if err != nil {
			return postgres.NotFound(err)
		}
		rows, err := screen(ctx, tx, a)
		if err != nil {
			return err
		}
		promoted, err := findPromotion(ctx, tx, a)
		if err != nil {
			return err
		}
		if a.Resend || len(promoted.ids) > 0 { // these change jobs, and so need the locks first
			if err := politeness.Lock(ctx, tx, append(sitesOf(rows), promoted.sites...)...); err != nil {
				return err
			}
		}
		renewed, err := promoted.write(ctx, tx, a.Batch)
		if err != nil {
			return err
		}
		added, err := InsertJobs(ctx, tx, a.Batch, rows, a.Resend)
		if err == nil && added > 0 && len(a.Jobs) <= maxShortList {
			err = moveToHead(ctx, tx, rows)
		}
		if err != nil || a.Upload == uuid.Nil {
			return err
		}
		return countChunk(ctx, tx, a.Upload, a.Chunk, added+renewed)
	})
}

// JobRow is a new job as InsertJobs sends it.
type JobRow struct {
	Key      uuid.UUID       `json:"key"`
	URL      jobs.URL        `json:"url"`
	Input    string          `json:"input,omitempty"`
	Site     jobs.Site       `json:"site"`
	LaneSite jobs.Site       `json:"lane_site"`
	Kind     jobs.Kind       `json:"kind"`
	Class    Class           `json:"class,omitempty"`
	Meta     json.RawMessage `json:"meta,omitempty"`
	Start    jobs.URL        `json:"start_url,omitempty"`
	Root     jobs.URL        `json:"scope_root,omitempty"`
	Depth    int             `json:"depth,omitempty"`
	Trusted  bool            `json:"trusted,omitempty"`
	Error    jobs.Code       `json:"error,omitempty"`
	Detail   *jobs.Detail    `json:"detail,omitempty"`
	WaitS    float64         `json:"wait_s,omitempty"`
	// Lead has brought it, by way of a page with nothing new that Via had brought.
	Lead discover.Lead `json:"lead,omitempty"`
	Via  discover.Lead `json:"via,omitempty"`
	// OnTrial jobs store their page only if it has new text.
	OnTrial bool `json:"on_trial,omitempty"`
	// After, if set, is the job whose place in the queue it takes, so that it goes ahead of less likely ones.
	After jobs.ID `json:"after,omitempty"`
}

// NewJobRow returns the row of a job.
func NewJobRow(job NewJob) JobRow {
	row := JobRow{
		Key: postgres.URLKey(job.identity()), URL: job.URL, Kind: job.Kind, Meta: job.Meta,
		Start: job.Start, Root: job.Root, Depth: job.Depth, Trusted: job.Trusted,
	}
	if job.URL == "" {
		job.Input = jobs.HideUserinfo(job.Input)
		row.URL = jobs.URL(job.Input)
	} else {
		row.Site = job.URL.Site()
	}
	if job.Input != string(row.URL) {
		row.Input = job.Input
	}
	if !job.Trusted {
		row.LaneSite = row.Site
	}
	if job.Failure != nil {
		row.Fail(job.Failure)
	}
	return row
}

// Fail ends the job as it is inserted.
func (r *JobRow) Fail(failure *jobs.Failure) { r.Error, r.Detail = failure.Code, &failure.Detail }

// sitesOf returns the sites on which the rows will be queued.
func sitesOf(rows []JobRow) []jobs.Site {
	sites := make([]jobs.Site, 0, len(rows))
	for _, row := range rows {
		if row.Error == "" {
			sites = append(sites, row.LaneSite)
		}
	}
	return sites
}

// screen drops the URLs that the batch already has, before any site is locked for
// them, and takes those with a fresh response out of their site's lane.
func screen(ctx context.Context, tx pgx.Tx, a Admission) ([]JobRow, error) {
	distinct := make([]*NewJob, 0, len(a.Jobs))
	seen := make(map[jobs.URL]bool, len(a.Jobs))
	for i := range a.Jobs {
		if job := &a.Jobs[i]; !seen[job.identity()] {
			seen[job.identity()] = true
			distinct = append(distinct, job)
		}
	}
	if len(distinct) == 0 {
		return nil, nil
	}
	keys := postgres.Column(distinct, func(job *NewJob) postgres.Key { return postgres.URLKey(job.identity()) })
	type verdict struct {
		Number   int
		Reusable bool
	}
	verdicts, err := postgres.Collect[verdict](ctx, tx, `
		SELECT number, $3::bigint <> 0 AND (
		           SELECT true FROM fetchmill.visit
		           WHERE url_key = new.key AND fetched_at > now() - $4::interval AND reuse_scope = $3 LIMIT 1) IS TRUE
		FROM unnest($2::uuid[]) WITH ORDINALITY AS new (key, number)
		WHERE $5 OR (SELECT true FROM fetchmill.job WHERE batch_id = $1 AND key = new.key) IS NULL
		ORDER BY number`,
		a.Batch, keys, a.Reuse.Scope, a.Reuse.MaxAge, a.Resend)
	return postgres.Column(verdicts, func(v verdict) JobRow {
		row := NewJobRow(*distinct[v.Number-1])
		if v.Reusable && row.Kind == jobs.KindPage {
			row.LaneSite = politeness.NoSite
		}
		return row
	}), err
}

// InsertJobs returns how many jobs it added. The caller holds the locks of all sitesOf(rows), or of no site.
func InsertJobs(ctx context.Context, tx pgx.Tx, batch jobs.BatchID, rows []JobRow, resend bool) (int64, error) {
	if len(rows) == 0 {
		return 0, nil
	}
	onConflict := `DO NOTHING`
	if resend {
		onConflict = `DO UPDATE
			SET (state, lane_site, trusted, error, detail, meta, finished_at) =
			    (excluded.state, excluded.lane_site, excluded.trusted, excluded.error, excluded.detail, excluded.meta, excluded.finished_at),
			    created_at = now(), run = j.run + 1, refresh = false, ` + startAfresh + `
			WHERE j.state NOT IN ('queued', 'running') AND excluded.state = 'queued'`
	}
	tag, err := tx.Exec(ctx, `
		INSERT INTO fetchmill.job AS j (
			batch_id, run, key, url, input, site, lane_site, kind, class, meta, start_url, scope_root, depth, trusted,
			state, error, detail, finished_at, run_at, lead, via, on_trial)
		SELECT $1, (SELECT run FROM fetchmill.batch WHERE id = $1), key, url, input, site, lane_site, kind,
		       coalesce(class, 'plain'), meta, start_url, scope_root, coalesce(depth, 0), trusted IS TRUE,
		       CASE WHEN error IS NULL THEN 'queued' ELSE 'failed' END, error, detail,
		       CASE WHEN error IS NOT NULL THEN now() END,
		       coalesce((SELECT run_at FROM fetchmill.job WHERE id = after), now() + make_interval(secs => coalesce(wait_s, 0))),
		       lead, via, on_trial
		FROM jsonb_to_recordset($2) AS new (
			key uuid, url text, input text, site text, lane_site text, kind text, class fetchmill.class, meta jsonb,
			start_url text, scope_root text, depth integer, trusted boolean, error text, detail jsonb, wait_s float8,
			lead integer, via integer, on_trial boolean, after bigint)
		ON CONFLICT (batch_id, key) `+onConflict, batch, postgres.JSONB(rows))
	return tag.RowsAffected(), err
}

// startAfresh clears what a job's last run left, but for what the batch last saw.
const startAfresh = `
	class = 'plain', run_at = now(), attempts = 0, crashes = 0,
	visit_id = NULL, tier = NULL, change = NULL, partial_reason = NULL, next_url = NULL, redirects = NULL`

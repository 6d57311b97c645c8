package frontier

import (
	"encoding/json"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/discover"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/politeness"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// Claim is a job that a worker holds. Its times are on the database's clock.
type Claim struct {
	Lease
	Class    Class
	Batch    jobs.BatchID
	Revision int32
	URL      jobs.URL
	Kind     jobs.Kind
	Depth    int
	// Start and Root are empty for a start URL.
	Start, Root jobs.URL
	// Lead, Via and OnTrial are as in JobRow. Novelty is what it brought in an earlier run.
	Lead, Via discover.Lead
	OnTrial   bool
	Novelty   discover.Novelty
	Attempts  int
	// Crashes counts the workers that have died or frozen while they held it.
	Crashes int
	Refresh bool
	// Blocked says that a delete has blocked the URL.
	Blocked bool
	// Next and Redirects continue a chain that began under another site.
	Next      jobs.URL
	Redirects []fetch.Redirect

	// Site is the one whose budget was charged.
	Site jobs.Site
	Permit
	// SharedAt, if set, is when the URL last gave a response that some job may reuse.
	SharedAt *time.Time
	// Kept, if set, brought the response with which the job has waited for a browser or for OCR.
	Kept *corpus.VisitID

	// Previous is nil unless the batch has seen a page at this URL.
	Previous *corpus.Previous
	// Call is nil for a batch job.
	Call *CallRequest
}

// Permit is the terms on which a claimed job may ask its site.
type Permit struct {
	NotBefore time.Time
	// Gap is how much of its worker's window the request uses up. With zero it needs none.
	Gap time.Duration
	// Concurrency is the most requests that its worker may have in flight on the site as it starts, itself included.
	Concurrency int
	// ByMCP says that it was charged to the day's calls.
	ByMCP bool
	// CrawlDelay is what the claim kept to; ObeysDelay says whether it has to.
	CrawlDelay time.Duration
	ObeysDelay bool
	// Health is the site's, and LaneHealth what the job's proxy has shown of it.
	Health, LaneHealth politeness.Health
}

// CallRequest is an MCP call: one job, with options of its own.
type CallRequest struct {
	ID      uuid.UUID    `json:"-"`
	Input   string       `json:"-"`
	Options jobs.Options `json:"options"`
	fetch.Call
}

const leaseJobsSQL = `
	UPDATE fetchmill.job j
	SET state = 'running', claims = claims + 1, lease_until = clock_timestamp() + $2::interval, worker = $3, isolated = NULL
	WHERE id = ANY ($1)
	RETURNING j.id, j.claims, j.class::text, j.batch_id, (SELECT revision FROM fetchmill.batch WHERE id = j.batch_id),
	       j.url, j.kind, j.depth, coalesce(j.start_url, ''), coalesce(j.scope_root, ''), j.attempts, j.crashes, j.refresh,
	       coalesce(j.lead, 0), coalesce(j.via, 0), j.on_trial IS TRUE, coalesce(j.novelty, 0),
	       coalesce(j.next_url, ''), j.redirects, j.lane_site, j.run_at,
	       (EXISTS (SELECT FROM fetchmill.blocked_url) OR EXISTS (SELECT FROM fetchmill.blocked_host)) AND fetchmill.is_blocked(j.url),
	       (SELECT fetched_at FROM fetchmill.visit
	        WHERE url_key = CASE WHEN j.class = 'call' THEN fetchmill.url_key(j.url) ELSE j.key END AND reuse_scope IS NOT NULL
	        ORDER BY fetched_at DESC LIMIT 1),
	       CASE WHEN j.class IN ('browser', 'scan') THEN (SELECT id FROM fetchmill.visit WHERE id = j.visit_id AND error IS NULL) END,
	       CASE WHEN j.good_visit_id IS NOT NULL THEN (
	           SELECT json_build_object(
	               'visit', visit_id, 'version', version_id, 'tier', tier, 'url', answered_url,
	               'etag', headers -> 'etag', 'last_modified', headers -> 'last-modified',
	               'extraction', extraction, 'in_place_of', in_place_of, 'extractor_version', extractor_version,
	               'fields_digest', fields_digest, 'private', private, 'aside', aside)
	           FROM fetchmill.reading WHERE visit_id = j.good_visit_id) END,
	       j.key, CASE WHEN j.class = 'call' THEN (SELECT request FROM fetchmill.call WHERE id = j.key) END`

// queueLeases adds the steps that give the picked jobs, and their sites' slots, to the worker. They fill claims.
func queueLeases(steps *pgx.Batch, request *Request, schedules []*schedule, claims *[]*Claim) {
	var picks []pick
	var sites []*politeness.Site
	for _, s := range schedules {
		if len(s.picks) > 0 {
			picks, sites = append(picks, s.picks...), append(sites, s.site)
		}
	}
	if len(picks) == 0 {
		return
	}
	steps.Queue(`
		INSERT INTO fetchmill.site_lease (worker, site, slots, jobs) SELECT $1, * FROM unnest($2::text[], $3::integer[], $4::integer[])
		ON CONFLICT (site, worker) DO UPDATE SET slots = excluded.slots, jobs = excluded.jobs`,
		request.Worker, postgres.Column(sites, func(s *politeness.Site) jobs.Site { return s.Name }),
		postgres.Column(sites, func(s *politeness.Site) int { return s.Own.Slots }),
		postgres.Column(sites, func(s *politeness.Site) int { return s.Own.Jobs }))
	steps.Queue(leaseJobsSQL, postgres.Column(picks, func(p pick) jobs.ID { return p.job }), request.Lease, request.Worker).Query(func(rows pgx.Rows) error {
		leased, err := pgx.CollectRows(rows, scanClaim)
		byJob := make(map[jobs.ID]*Claim, len(leased))
		for _, c := range leased {
			byJob[c.Job] = c
		}
		for _, p := range picks {
			if c := byJob[p.job]; c != nil {
				p.NotBefore = politeness.Latest(p.NotBefore, c.NotBefore)
				c.Permit, *claims = p.Permit, append(*claims, c)
			}
		}
		return err
	})
}

func scanClaim(row pgx.CollectableRow) (*Claim, error) {
	var c Claim
	var call postgres.Key
	var request []byte
	err := row.Scan(&c.Job, &c.Claims, &c.Class, &c.Batch, &c.Revision,
		&c.URL, &c.Kind, &c.Depth, &c.Start, &c.Root, &c.Attempts, &c.Crashes, &c.Refresh,
		&c.Lead, &c.Via, &c.OnTrial, &c.Novelty, &c.Next, &c.Redirects,
		&c.Site, &c.NotBefore, &c.Blocked, &c.SharedAt, &c.Kept, &c.Previous, &call, &request)
	if err != nil || request == nil {
		return &c, err
	}
	c.Call = &CallRequest{ID: uuid.UUID(call)}
	return &c, json.Unmarshal(request, c.Call)
}

package frontier

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/politeness"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
)

// Class names the slots of a worker that a job needs.
type Class string

// The classes, in the order in which they are claimed.
const (
	ClassCall Class = "call"
	// ClassSuspect jobs were twice on a worker that died. They run one to a worker, so that the guilty one shows.
	ClassSuspect Class = "suspect"
	// ClassBrowser jobs need a browser and found none free.
	ClassBrowser Class = "browser"
	// ClassScan jobs need OCR and found no slot free.
	ClassScan  Class = "scan"
	ClassPlain Class = "plain"
)

const (
	// Lookahead is how long before its slot a job can be claimed.
	Lookahead = 30 * time.Millisecond
	// lead is the least time between the claim of a paced job and its slot.
	lead = 10 * time.Millisecond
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
	Attempts    int
	Refresh     bool
	// Next and Redirects continue a chain that began under another site.
	Next      jobs.URL
	Redirects []jobs.Redirect

	// Site is the one whose budget was charged for a request at StartAt, and for a Gap after it.
	Site    jobs.Site
	StartAt time.Time
	Gap     time.Duration
	// ByMCP says that the job is in a batch FromMCP, and so was charged to the day's calls.
	ByMCP bool
	// CrawlDelay is what the claim kept to; ObeysDelay says whether it has to.
	CrawlDelay time.Duration
	ObeysDelay bool
	// Strikes counts the site's failures and refusals in a row.
	Strikes int
	// DoubtedAt, if set, is when the site came to look dead.
	DoubtedAt *time.Time
	// SharedAt, if set, is when the URL last gave a response that some job may reuse.
	SharedAt *time.Time
	// Kept, if set, brought the response with which the job has waited for a browser or for OCR.
	Kept *corpus.VisitID

	// Previous is nil unless the batch has seen a page at this URL.
	Previous *corpus.Previous
	// Call is nil for a batch job.
	Call *CallRequest
}

// Room is how many jobs of a class a worker can take.
type Room struct {
	Class Class
	Slots int
}

// Claimed is the answer to a claim.
type Claimed struct {
	Jobs []*Claim
	// NextDue is when the next job of these classes is ready, nil if none will be.
	NextDue *time.Time
	Now     time.Time
}

const claimSQL = `
	SELECT j.id, j.claims, j.class::text, j.batch_id, (SELECT revision FROM fetchmill.batch WHERE id = j.batch_id),
	       j.url, j.kind, j.depth, coalesce(j.start_url, ''), coalesce(j.scope_root, ''), j.attempts, j.refresh,
	       coalesce(j.next_url, ''), j.redirects,
	       j.lane_site, c.start_at, c.gap, c.by_mcp, c.crawl_delay, c.obeys_delay, c.strikes, c.doubted_at,
	       (SELECT fetched_at FROM fetchmill.visit
	        WHERE url_key = CASE WHEN j.class = 'call' THEN fetchmill.url_key(j.url) ELSE j.key END AND reuse_scope IS NOT NULL
	        ORDER BY fetched_at DESC LIMIT 1),
	       CASE WHEN j.class IN ('browser', 'scan') THEN (SELECT id FROM fetchmill.visit WHERE id = j.visit_id AND error IS NULL) END,
	       CASE WHEN j.good_visit_id IS NOT NULL THEN (
	           SELECT json_build_object(
	               'visit', v.id, 'version', ver.id, 'tier', v.tier, 'url', v.final_url,
	               'etag', v.headers -> 'etag', 'last_modified', v.headers -> 'last-modified',
	               'extractor', ver.extractor, 'selector', ver.selector, 'extractor_version', ver.extractor_version,
	               'fields_digest', v.fields_digest)
	           FROM fetchmill.visit v JOIN fetchmill.version ver ON ver.id = v.version_id
	           WHERE v.id = j.good_visit_id) END,
	       j.key, CASE WHEN j.class = 'call' THEN (SELECT request FROM fetchmill.call WHERE id = j.key) END
	FROM fetchmill.claim($1::text::fetchmill.class, $2, $3, $4, $5) c, LATERAL (SELECT (c.job).*) j`

// Claim takes due jobs, site first, and charges their sites. It never waits for a lock.
func (s *Frontier) Claim(ctx context.Context, rooms []Room, lease time.Duration) (Claimed, error) {
	var claimed Claimed
	var steps pgx.Batch
	for _, room := range rooms {
		steps.Queue(claimSQL, room.Class, room.Slots, lease, Lookahead, lead).Query(func(rows pgx.Rows) (err error) {
			claimed.Jobs, err = pgx.AppendRows(claimed.Jobs, rows, scanClaim)
			return err
		})
	}
	steps.Queue(`
		SELECT min((SELECT min(ready_at) FROM fetchmill.lane WHERE class = wanted::fetchmill.class)), clock_timestamp()
		FROM unnest($1::text[]) AS wanted`, postgres.Column(rooms, func(r Room) Class { return r.Class }),
	).QueryRow(func(row pgx.Row) error { return row.Scan(&claimed.NextDue, &claimed.Now) })
	if err := s.db.Engine.SendBatch(ctx, &steps).Close(); err != nil {
		return Claimed{}, err
	}
	return claimed, nil
}

func scanClaim(row pgx.CollectableRow) (*Claim, error) {
	var c Claim
	var call postgres.Key
	var request []byte
	err := row.Scan(&c.Job, &c.Claims, &c.Class, &c.Batch, &c.Revision,
		&c.URL, &c.Kind, &c.Depth, &c.Start, &c.Root, &c.Attempts, &c.Refresh, &c.Next, &c.Redirects,
		&c.Site, &c.StartAt, &c.Gap, &c.ByMCP, &c.CrawlDelay, &c.ObeysDelay, &c.Strikes, &c.DoubtedAt, &c.SharedAt, &c.Kept,
		&c.Previous, &call, &request)
	if err != nil || request == nil {
		return &c, err
	}
	c.Call = &CallRequest{ID: uuid.UUID(call)}
	return &c, json.Unmarshal(request, c.Call)
}

// Rebook moves a slot that has gone stale to the present, and reports whether it could:
// not if the site's next slot is taken, the site is blocked or the lease is lost.
func (s *Frontier) Rebook(ctx context.Context, c *Claim) (bool, error) {
	var startAt time.Time
	var steps pgx.Batch
	steps.Queue(politeness.LockSQL, []jobs.Site{c.Site})
	steps.Queue(`
		UPDATE fetchmill.site SET next_at = clock_timestamp() + $3::interval + $4::interval
		WHERE name = $1 AND next_at = $2 AND blocked_until <= clock_timestamp()
		  AND (SELECT claims = $6 AND state = 'running' FROM fetchmill.job WHERE id = $5)
		RETURNING next_at - $4::interval`, c.Site, c.StartAt.Add(c.Gap), lead, c.Gap, c.Job, c.Claims,
	).QueryRow(func(row pgx.Row) error {
		if err := row.Scan(&startAt); !errors.Is(err, pgx.ErrNoRows) {
			return err
		}
		return nil
	})
	steps.Queue(politeness.RescheduleSQL, []jobs.Site{c.Site})
	if err := s.db.Engine.SendBatch(ctx, &steps).Close(); err != nil || startAt.IsZero() {
		return false, err
	}
	c.StartAt = startAt
	return true, nil
}

// CallRequest is an MCP call: one job, with options of its own.
type CallRequest struct {
	ID      uuid.UUID    `json:"-"`
	Input   string       `json:"-"`
	Options jobs.Options `json:"options"`
	jobs.Call
}

package frontier

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/fetchmill/fetchmill/internal/store/politeness"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// Request is a worker's request for jobs.
type Request struct {
	Worker uuid.UUID
	Lease  time.Duration
	// Room is how many jobs of each class it can take. At most Ahead of them may be claimed ahead of a free slot.
	Room  map[Class]int
	Ahead int
	// Latency is how long its claims take, with their commit.
	Latency time.Duration
	Demands map[jobs.Site]Demand
	Turn    Turn
}

// Lead is the time that a job is given to get from its claim to its request.
func (r *Request) Lead() time.Duration { return 10*time.Millisecond + r.Latency*3/2 }

// Lookahead is how long before its moment a job can take a free slot.
func (r *Request) Lookahead() time.Duration { return 2*r.Lead() + 10*time.Millisecond }

// Claimed is the answer to a Request.
type Claimed struct {
	// Jobs are in the order in which they should start on their sites.
	Jobs []*Claim
	// Grants has each site that the claim could lock.
	Grants map[jobs.Site]Grant
	// NextDue is when a job of a class with room left may next be ready, nil if none will be.
	NextDue *time.Time
	// Crowded says that sites are left waiting for plain room, and Yield how many jobs each can be expected to give in a Turn.
	Crowded bool
	Yield   int
}

// lockedSites passes the sites from the statement that locks them to those that read them, which need a later snapshot.
const lockedSites = `current_setting('fetchmill.claimed_sites')::text[]`

const (
	lockDueSQL = `
		SELECT set_config('fetchmill.claimed_sites', ARRAY(
			SELECT name FROM unnest($1::text[], $2::integer[]) AS visit (class, sites),
			LATERAL (
				SELECT s.name FROM fetchmill.site_due d JOIN fetchmill.site s ON s.name = d.site
				WHERE d.class = visit.class::fetchmill.class AND d.due_at <= now() + $3::interval
				ORDER BY d.due_at LIMIT visit.sites
				FOR NO KEY UPDATE OF s SKIP LOCKED
			) due
			UNION
			SELECT name FROM (SELECT name FROM fetchmill.site WHERE name = ANY ($4) FOR NO KEY UPDATE SKIP LOCKED) demanded
		)::text, true)`
	nextDueSQL = `
		SELECT min((SELECT min(due_at) FROM fetchmill.site_due WHERE class = wanted::fetchmill.class)) FROM unnest($1::text[]) AS wanted`
)

var (
	loadSitesSQL = politeness.LoadSQL(lockedSites)
	// Each lane brings no more jobs than the claim could take of it: its site's part of the room or its turn, and what is demanded.
	loadLanesSQL = `
		SELECT ` + LaneColumns + `, ARRAY(
			SELECT id FROM fetchmill.job
			WHERE (lane_site, batch_id, class) = (l.site, l.batch_id, l.class) AND state = 'queued' AND run_at <= now() + $1::interval
			ORDER BY run_at, id
			LIMIT coalesce(($3::integer[])[array_position($2::text[], l.site)], 0) + (
				SELECT greatest(
					least($4::integer / (SELECT cardinality(` + lockedSites + `)) + 1,
					      CASE WHEN l.class <> 'call' THEN coalesce(rule_concurrency, b.concurrency) END),
					CASE WHEN coalesce(rule_gap, b.gap) <= $6::interval THEN $5::integer END)
				FROM fetchmill.site WHERE name = l.site))
		FROM ` + FrontLanesSQL(lockedSites) + `
		ORDER BY l.ready_at`
)

// Claim takes jobs, site first, and charges their sites. It takes two round trips, and never waits for a site's lock.
func (s *Frontier) Claim(ctx context.Context, request Request) (claimed Claimed, err error) {
	conn, err := s.db.Engine.Acquire(ctx)
	if err != nil {
		return claimed, err
	}
	classes := slices.Collect(maps.Keys(request.Room))
	queueNextDue := func(steps *pgx.Batch) {
		steps.Queue(nextDueSQL, classes).QueryRow(func(row pgx.Row) error { return row.Scan(&claimed.NextDue) })
	}

	var read pgx.Batch
	read.Queue(`BEGIN`)
	locked := queueLockAndLoad(&read, &request, classes)
	queueNextDue(&read)
	if err = conn.SendBatch(ctx, &read).Close(); err != nil || len(locked.sites) == 0 {
		go rollBack(conn) // the next claim need not wait for that
		return claimed, err
	}

	schedules := locked.schedules(&request)
	room := maps.Clone(request.Room)
	claimed.Crowded = deal(schedules, &request, room)
	classes = slices.DeleteFunc(classes, func(class Class) bool { return room[class] <= 0 })
	claimed.Yield = yield(schedules, &request)
	claimed.Grants = make(map[jobs.Site]Grant, len(schedules))
	for _, schedule := range schedules {
		claimed.Grants[schedule.site.Name] = schedule.close()
	}
	var write pgx.Batch
	locked.sites.QueueSave(&write)
	queueTurns(&write, schedules)
	queueLeases(&write, &request, schedules, &claimed.Jobs)
	queueDueTimes(&write, schedules)
	queueNextDue(&write)
	write.Queue(`COMMIT`)
	if err := conn.SendBatch(ctx, &write).Close(); err != nil {
		go rollBack(conn)
		return Claimed{}, err
	}
	conn.Release()
	return claimed, nil
}

func rollBack(conn *pgxpool.Conn) {
	defer conn.Release() // which closes a connection that is still in its transaction
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	_, _ = conn.Exec(ctx, `ROLLBACK`)
}

// snapshot is the sites that a claim has locked, and their first lanes.
type snapshot struct {
	sites politeness.Loaded
	lanes []*candidate
}

func queueLockAndLoad(steps *pgx.Batch, request *Request, classes []Class) *snapshot {
	var urgent, demanded []jobs.Site
	var demandedJobs []int
	for site, demand := range request.Demands {
		if demand.Urgent {
			urgent = append(urgent, site)
		}
		if demand.Jobs > 0 {
			demanded, demandedJobs = append(demanded, site), append(demandedJobs, min(demand.Jobs, request.Ahead))
		}
	}
	room := slices.Max(append(slices.Collect(maps.Values(request.Room)), 0))
	var turn Turn
	if request.Turn.Sites > 0 {
		turn = request.Turn
	}

	locked := &snapshot{sites: politeness.Loaded{}}
	steps.Queue(lockDueSQL, classes, postgres.Column(classes, request.sitesToVisit), request.Lookahead(), urgent)
	steps.Queue(loadSitesSQL, request.Worker).Query(locked.sites.Scan)
	steps.Queue(loadLanesSQL, request.Lookahead(), demanded, demandedJobs, room, turn.Jobs, turn.Reach).Query(func(rows pgx.Rows) (err error) {
		locked.lanes, err = pgx.CollectRows(rows, func(row pgx.CollectableRow) (*candidate, error) {
			var lane candidate
			return &lane, row.Scan(append(lane.Fields(), &lane.due)...)
		})
		return err
	})
	return locked
}

// schedules are in the order in which the sites have become ready.
func (locked *snapshot) schedules(request *Request) (schedules []*schedule) {
	bySite := make(map[jobs.Site][]*candidate, len(locked.sites))
	var order []jobs.Site
	for _, lane := range locked.lanes {
		if bySite[lane.Site] = append(bySite[lane.Site], lane); len(bySite[lane.Site]) == 1 {
			order = append(order, lane.Site)
		}
	}
	for name := range locked.sites {
		if bySite[name] == nil {
			order = append(order, name)
		}
	}
	for _, name := range order {
		schedules = append(schedules, newSchedule(locked.sites[name], bySite[name], request))
	}
	return schedules
}

// queueTurns sends the lanes that were served to the back, and takes those out of the order that cannot be served.
func queueTurns(steps *pgx.Batch, schedules []*schedule) {
	type turn struct {
		*candidate
		at time.Time
	}
	var turns []turn
	for _, s := range schedules {
		for _, lane := range s.lanes {
			switch {
			case lane.parked:
				turns = append(turns, turn{lane, s.site.Tomorrow()})
			case lane.turn > 0 && lane.Queued > 0, !lane.Active:
				turns = append(turns, turn{lane, s.site.Now.Add(time.Duration(lane.turn) * time.Microsecond)})
			}
		}
	}
	if len(turns) == 0 {
		return
	}
	// The trigger on job moves the ready_at of a lane that gave a job.
	steps.Queue(`
		UPDATE fetchmill.lane l
		SET served_at = t.at, ready_at = CASE WHEN NOT t.active THEN NULL WHEN t.parked THEN greatest(ready_at, t.at) ELSE ready_at END
		FROM unnest($1::text[], $2::integer[], $3::text[], $4::timestamptz[], $5::boolean[], $6::boolean[])
		     AS t (site, batch_id, class, at, active, parked)
		WHERE (l.site, l.batch_id, l.class) = (t.site, t.batch_id, t.class::fetchmill.class)`,
		postgres.Column(turns, func(t turn) jobs.Site { return t.Site }), postgres.Column(turns, func(t turn) jobs.BatchID { return t.Batch }),
		postgres.Column(turns, func(t turn) Class { return t.Class }), postgres.Column(turns, func(t turn) time.Time { return t.at }),
		postgres.Column(turns, func(t turn) bool { return t.Active }), postgres.Column(turns, func(t turn) bool { return t.parked }))
}

func queueDueTimes(steps *pgx.Batch, schedules []*schedule) {
	var sites []jobs.Site
	var classes []Class
	var times []*time.Time
	for _, s := range schedules {
		for class, at := range s.dueTimes() {
			sites, classes, times = append(sites, s.site.Name), append(classes, class), append(times, postgres.OrNull(at))
		}
	}
	steps.Queue(`
		SELECT fetchmill.set_due(ARRAY(
			SELECT (site, class::fetchmill.class, coalesce(at, 'infinity'))::fetchmill.site_due
			FROM unnest($1::text[], $2::text[], $3::timestamptz[]) AS due (site, class, at)))`, sites, classes, times)
}

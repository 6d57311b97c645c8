package frontier

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/politeness"
)

// Turn is how a worker shares out its plain room while more sites are due than it can serve. It then visits few sites and takes
// several jobs from each, since a visit costs Postgres as much as a job does, and those jobs can share a connection.
type Turn struct {
	// Sites is how many sites the claim may visit, of which Returning are among the urgent demands. Zero says that there is no crowd.
	Sites, Returning int
	// Jobs is the most that each gives. They follow each other in one slot, and the site's rate must let them start within Reach.
	Jobs  int
	Reach time.Duration
}

// sitesToVisit is how many of the sites that are due for a class a claim locks.
func (r *Request) sitesToVisit(class Class) int {
	if class == ClassPlain && r.Turn.Sites > 0 {
		return r.Turn.Sites - r.Turn.Returning
	}
	return r.Room[class]
}

// deal gives the worker's room to the sites in rounds: first for free slots, and then for jobs that are claimed ahead.
// It takes what it gives out of room, and reports whether the sites could have used more plain room than there was.
func deal(schedules []*schedule, request *Request, room map[Class]int) (crowded bool) {
	spared := 0 // for the sites that are next in line
	if request.Turn.Sites > 0 && len(schedules) >= request.Turn.Sites {
		dealInRounds(schedules, func(s *schedule) bool { return s.takeInTurn(room) })
		spared, room[ClassPlain] = room[ClassPlain], 0
	}
	dealInRounds(schedules, func(s *schedule) bool { return s.takeFree(room) })
	crowded = request.Room[ClassPlain] > 0 && room[ClassPlain] == 0
	ahead := request.Ahead
	dealInRounds(schedules, func(s *schedule) bool {
		if ahead <= 0 {
			s.wantsRoom = true
			return false
		}
		took := s.takeAhead(room)
		if took {
			ahead--
		}
		return took
	})
	room[ClassPlain] += spared
	return crowded
}

func dealInRounds(schedules []*schedule, take func(*schedule) bool) {
	for open := schedules; len(open) > 0; {
		var still []*schedule
		for _, s := range open {
			if take(s) {
				still = append(still, s)
			}
		}
		open = still
	}
}

// takeInTurn takes a job for a free slot, and after that the jobs that follow it there.
func (s *schedule) takeInTurn(room map[Class]int) bool {
	turn := s.request.Turn
	switch {
	case len(s.picks) >= turn.Jobs:
		return false
	case len(s.picks) == 0, politeness.IsUnmetered(s.site.Name):
		s.demand.Jobs, s.demand.Reach = turn.Jobs-1, turn.Reach
		return s.takeFree(room)
	default:
		return !s.site.Health.Slowed() && s.take(room, inOwnSlot)
	}
}

// yield is how many jobs the sites gave on average. If they ran out of room, it is how many they could have given.
func yield(schedules []*schedule, request *Request) int {
	var given, possible int
	for _, s := range schedules {
		given += len(s.picks)
		possible += s.possibleTurn()
	}
	if given >= request.Room[ClassPlain] {
		given = possible
	}
	return max(1, given/len(schedules))
}

// possibleTurn estimates the jobs that the site would give in a turn with room to spare.
func (s *schedule) possibleTurn() int {
	turn, jobs := s.request.Turn, len(s.picks)
	for _, lane := range s.lanes {
		if limits := lane.Limits(s.site); s.isInLine(lane, limits) && limits.Spacing() <= turn.Reach {
			jobs += lane.Queued
		}
	}
	return min(jobs, turn.Jobs)
}

// maxShortList is how many URLs a list may have for its sites to go to the head of the line.
const maxShortList = 500

// moveToHead spares a short list a long wait for the turns of all other sites. It leaves alone a site that is not due yet.
// While one list is at the head no other joins it, so that a stream of them cannot keep the line from moving.
func moveToHead(ctx context.Context, tx pgx.Tx, rows []JobRow) error {
	_, err := tx.Exec(ctx, `
		UPDATE fetchmill.site_due SET due_at = 'epoch'
		WHERE site = ANY (ARRAY(SELECT name FROM fetchmill.site WHERE name = ANY ($1) FOR NO KEY UPDATE SKIP LOCKED))
		  AND class = 'plain' AND due_at <= clock_timestamp()
		  AND (SELECT min(due_at) FROM fetchmill.site_due WHERE class = 'plain')
		      BETWEEN 'epoch'::timestamptz + interval '1 second' AND now() - interval '1 second'`, sitesOf(rows))
	return err
}

package reports

import (
	"context"
	"encoding/json"
	"iter"
	"time"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
)

// listWindow is how many rows one statement of a listing returns.
const listWindow = 200

// windows yields the rows of a listing that is read window by window, each time after the last row so far.
// It holds no transaction while it yields.
func windows[Row any](start Row, read func(after Row) ([]Row, error)) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		for last := start; ; {
			rows, err := read(last)
			if err != nil {
				yield(*new(Row), err)
				return
			}
			for _, last = range rows {
				if !yield(last, nil) {
					return
				}
			}
			if len(rows) < listWindow {
				return
			}
		}
	}
}

// BatchNames yields, in order, the names that sort after one.
func (s *Reports) BatchNames(ctx context.Context, after string) iter.Seq2[string, error] {
	return windows(jobs.CleanText(after), func(after string) (names []string, err error) {
		err = s.db.Reads.QueryRow(ctx, `
			SELECT ARRAY(SELECT name FROM fetchmill.batch WHERE name > $1 ORDER BY name LIMIT $2)`, after, listWindow).Scan(&names)
		return names, err
	})
}

// JobQuery selects jobs of one batch. An empty field takes all.
type JobQuery struct {
	Batch   jobs.BatchID
	After   postgres.Key
	State   jobs.State
	Error   jobs.Code
	Tier    jobs.Tier
	Change  jobs.Change
	Site    jobs.Site
	Partial bool
}

// Job is a row of the view jobs, with zero values for NULL.
type Job struct {
	Key                     postgres.Key
	ID                      jobs.ID
	URL, Input              string
	Kind                    jobs.Kind
	State                   jobs.State
	Status, Attempts, Depth int
	Tier                    jobs.Tier
	Change                  jobs.Change
	PartialReason           jobs.PartialReason
	Error                   jobs.Code
	Message                 string
	Detail, Meta, Fields    json.RawMessage
	CreatedAt               time.Time
	FinishedAt              *time.Time
}

// Jobs yields jobs in the order of their keys, which is that of the batch's index. A filter that few jobs pass reads many.
func (s *Reports) Jobs(ctx context.Context, q JobQuery) iter.Seq2[Job, error] {
	return windows(Job{Key: q.After}, func(after Job) ([]Job, error) {
		return postgres.Collect[Job](ctx, s.db.Engine, `
			SELECT key, id, url, coalesce(input, url), kind, state,
			       coalesce((SELECT status FROM fetchmill.visit WHERE id = j.visit_id), 0), attempts, depth,
			       coalesce(tier, ''), coalesce(change, ''), coalesce(partial_reason, ''),
			       coalesce(error, ''), coalesce(detail ->> 'message', ''), detail, meta,
			       (SELECT fields FROM fetchmill.visit WHERE id = j.good_visit_id), created_at, finished_at
			FROM fetchmill.job j
			WHERE batch_id = $1 AND key > $2 AND $3 IN ('', state) AND $4 IN ('', error) AND $5 IN ('', tier)
			  AND $6 IN ('', change) AND $7 IN ('', site) AND (NOT $8 OR partial_reason IS NOT NULL)
			ORDER BY key LIMIT $9`, q.Batch, after.Key, q.State, q.Error, q.Tier, q.Change, q.Site, q.Partial, listWindow)
	})
}

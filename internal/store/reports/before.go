package reports

import (
	"context"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
)

// URLBefore returns the URL of a query's last job before a key that can have a page, or ErrNotFound.
func (s *Reports) URLBefore(ctx context.Context, q JobQuery, before postgres.Key) (string, error) {
	args := q.args()
	args["before"] = before
	found, err := postgres.One[struct{ URL string }](ctx, s.db.Reads, `
		SELECT url FROM fetchmill.job WHERE `+q.matching()+` AND key < @before AND kind = 'page' AND site <> ''
		ORDER BY key DESC LIMIT 1`, args)
	return found.URL, err
}

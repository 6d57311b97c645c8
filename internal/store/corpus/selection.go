package corpus

import (
	"bytes"
	"context"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
)

// exportWindow is how many URLs one transaction looks at. A long snapshot would slow every claim.
const exportWindow = 500

// Selection says which pages an export is of.
type Selection struct {
	// Batch, if set, gives the versions that this batch last saw.
	Batch jobs.BatchID
	// Hosts, if set, are the only ones to look at, with their subdomains.
	Hosts []string
	// Keys, if set, are those of the only URLs to look at, whatever the Hosts.
	Keys []postgres.Key
	// Where is a user's SQL condition on the columns of pages, and meta.
	Where        string
	DropOptedOut bool
	// Since is zero for an export of everything.
	Since time.Time
	// WithUnchanged also looks at the URLs that have not changed after Since. That costs as much as a whole export.
	WithUnchanged bool
	// After, if set, starts after this URL in the order of ExportStatuses.
	After jobs.URL
}

// windows yields the keys of the URLs to look at, in order.
func (s *Corpus) windows(ctx context.Context, sel Selection) iter.Seq2[[]postgres.Key, error] {
	var after postgres.Key
	if sel.After != "" {
		after = postgres.URLKey(sel.After)
	}
	return func(yield func([]postgres.Key, error) bool) {
		keys, narrowed, err := s.candidates(ctx, sel, after)
		if err != nil {
			yield(nil, err)
			return
		}
		for window := range slices.Chunk(keys, exportWindow) {
			if !yield(window, nil) {
				return
			}
		}
		for more := !narrowed; more; {
			err := s.db.Engine.QueryRow(ctx, `SELECT ARRAY(`+sel.source().keys+`)`, sel.Batch, after, exportWindow).Scan(&keys)
			if more = yield(keys, err) && err == nil && len(keys) == exportWindow; more {
				after = keys[len(keys)-1]
			}
		}
	}
}

// candidates asks the indexes for the few URLs that a selection can take, so that its cost follows its result and not the corpus.
func (s *Corpus) candidates(ctx context.Context, sel Selection, after postgres.Key) (keys []postgres.Key, narrowed bool, err error) {
	switch {
	case len(sel.Keys) > 0:
		keys = slices.Clone(sel.Keys)
	case !sel.Since.IsZero() && !sel.WithUnchanged:
		err = s.db.Reads.QueryRow(ctx, `
			SELECT ARRAY(
				SELECT url_key FROM fetchmill.page p
				WHERE touched_at > $2 AND ($1::text[] IS NULL OR (SELECT `+onHosts+` FROM fetchmill.version WHERE id = p.version_id)))`,
			sel.Hosts, sel.Since).Scan(&keys)
	case len(sel.Hosts) > 0:
		err = s.db.Reads.QueryRow(ctx, `SELECT ARRAY(`+keysOnHosts+`)`, sel.Hosts).Scan(&keys)
	default:
		return nil, false, nil
	}
	compare := func(a, b postgres.Key) int { return bytes.Compare(a[:], b[:]) }
	keys = slices.DeleteFunc(keys, func(key postgres.Key) bool { return compare(key, after) <= 0 })
	slices.SortFunc(keys, compare)
	return keys, true, err
}

// Both take the hosts as $1.
var (
	onHosts     = `EXISTS (SELECT FROM unnest($1::text[]) AS host WHERE ` + OnHost("url", "host") + `)`
	keysOnHosts = `
		SELECT DISTINCT url_key FROM unnest($1::text[]) AS host,
		LATERAL (SELECT url_key FROM fetchmill.visit WHERE ` + OnHost("url", "host") + ` OFFSET 0) v`
)

// matches is the verdict of Where on the nearest row of pages, whose columns hide all others.
func (sel Selection) matches() string {
	if strings.TrimSpace(sel.Where) == "" {
		return "true"
	}
	return `(SELECT (` + sel.Where + "\n" + `) IS TRUE FROM (SELECT pages.*) pages)` // the line break ends a comment
}

// Tombstones yields a stale status for each page that was deleted, or excluded from the batch, after Since.
// Where does not apply, since nothing is left to ask it of.
func (s *Corpus) Tombstones(ctx context.Context, sel Selection) iter.Seq2[ExportStatus, error] {
	type tombstone struct {
		ID     int64
		At     time.Time
		URL    jobs.URL
		Hashes []string
	}
	return func(yield func(ExportStatus, error) bool) {
		for last := (tombstone{At: sel.Since}); ; {
			window, err := postgres.Collect[tombstone](ctx, s.db.Reads, `
				SELECT id, removed_at, url, hashes FROM fetchmill.tombstone
				WHERE batch_id = $2 AND (removed_at, id) > ($3, $4) AND ($1::text[] IS NULL OR `+onHosts+`)
				ORDER BY removed_at, id LIMIT $5`, sel.Hosts, sel.Batch, last.At, last.ID, exportWindow)
			if err != nil {
				yield(ExportStatus{}, err)
				return
			}
			for _, last = range window {
				if !yield(ExportStatus{URL: last.URL, ChangedAt: last.At, Changed: true, Stale: true, Former: last.Hashes}, nil) {
					return
				}
			}
			if len(window) < exportWindow {
				return
			}
		}
	}
}

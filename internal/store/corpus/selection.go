package corpus

import (
	"bytes"
	"context"
	"iter"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// exportWindow is how many URLs one transaction looks at. A long snapshot would slow every claim.
const exportWindow = 500

// Selection says which pages an export is of.
type Selection struct {
	// Batch, if set, gives the versions that this batch last saw.
	Batch jobs.BatchID
	// EveryCopy, without Batch, gives a row for each audience's copy of a URL, and not only for the one in front.
	EveryCopy bool
	// Hosts, if set, are the only ones to look at, with their subdomains.
	Hosts []string
	// Keys, if set, are those of the only URLs to look at.
	Keys []postgres.Key
	// Where is a user's SQL condition on the columns of pages, and meta.
	Where        string
	DropOptedOut bool
	// Since is zero for an export of everything.
	Since time.Time
	// WithDuplicates also looks at the unchanged URLs that may have a text which has come or gone after Since.
	WithDuplicates bool
	// After, if set, starts after this URL in the order of Export.Statuses.
	After jobs.URL
}

func (sel Selection) hasCondition() bool { return strings.TrimSpace(sel.Where) != "" }

// condition returns Where as an SQL expression. The line break ends a comment.
func (sel Selection) condition() string {
	if !sel.hasCondition() {
		return "true"
	}
	return "(" + sel.Where + "\n) IS TRUE"
}

var (
	sqlString = regexp.MustCompile(`'[^']*'`)
	// unlogged is what a condition can depend on that the change log does not follow: the latest check, the time, and other rows.
	unlogged = regexp.MustCompile(`(?i)\b(fetched_at|headers|sha256|bytes|now|age|random|current_\w+|localtime\w*|\w+_timestamp|select)\b`)
)

// driftsUnlogged reports whether Where may come to hold, or cease to, for a page that has not changed.
func (sel Selection) driftsUnlogged() bool { return sel.conditionNames(unlogged) }

// conditionNames reports whether Where has one of some names outside its strings.
func (sel Selection) conditionNames(names *regexp.Regexp) bool {
	return names.MatchString(sqlString.ReplaceAllString(sel.Where, ""))
}

func compareKeys(a, b postgres.Key) int { return bytes.Compare(a[:], b[:]) }

const (
	keysOfCorpusSQL = `SELECT ARRAY(SELECT url_key FROM fetchmill.page WHERE url_key > @after ORDER BY url_key LIMIT @limit)`
	keysOfBatchSQL  = `SELECT ARRAY(SELECT key FROM fetchmill.job WHERE batch_id = @batch AND key > @after ORDER BY key LIMIT @limit)`
	keysOnHostsSQL  = `
		SELECT array_agg(DISTINCT url_key ORDER BY url_key), count(*) = @limit::bigint IS TRUE FROM (
			SELECT url_key FROM unnest(@hosts::text[]) AS host,
			LATERAL (SELECT url_key FROM fetchmill.visit WHERE fetchmill.is_on_host(url, host) OFFSET 0) v LIMIT @limit) visits`
)

// visitsPerStatus is how many visits are found by their host in the time that one URL's status takes.
const visitsPerStatus = 20

// keysOnHosts narrows the selection's Keys, or else the corpus, to its Hosts.
// It leaves Keys as they are if those are the cheaper to look at.
func (s *Corpus) keysOnHosts(ctx context.Context, sel Selection) ([]postgres.Key, error) {
	var onHosts []postgres.Key
	var isCut bool
	args := pgx.NamedArgs{"hosts": sel.Hosts, "limit": postgres.OrNull(visitsPerStatus * len(sel.Keys))}
	if err := s.db.Reads.QueryRow(ctx, keysOnHostsSQL, args).Scan(&onHosts, &isCut); err != nil || len(sel.Keys) == 0 {
		return onHosts, err
	}
	return slices.DeleteFunc(slices.Clone(sel.Keys), func(key postgres.Key) bool { return !isCut && !containsKey(onHosts, key) }), nil
}

// windows yields the keys of the URLs to look at, in order. Where it can, it asks an index for them,
// so that the cost follows the result and not the corpus.
func (s *Corpus) windows(ctx context.Context, sel Selection) iter.Seq2[[]postgres.Key, error] {
	return func(yield func([]postgres.Key, error) bool) {
		keys := slices.Clone(sel.Keys)
		if len(keys) == 0 && len(sel.Hosts) == 0 {
			s.allWindows(ctx, sel, yield)
			return
		}
		if len(sel.Hosts) > 0 {
			var err error
			if keys, err = s.keysOnHosts(ctx, sel); err != nil {
				yield(nil, err)
				return
			}
		}
		after := sel.afterKey()
		keys = slices.DeleteFunc(keys, func(key postgres.Key) bool { return compareKeys(key, after) <= 0 })
		slices.SortFunc(keys, compareKeys)
		for window := range slices.Chunk(keys, exportWindow) {
			if !yield(window, nil) {
				return
			}
		}
	}
}

func (s *Corpus) allWindows(ctx context.Context, sel Selection, yield func([]postgres.Key, error) bool) {
	query := keysOfCorpusSQL
	if sel.Batch != 0 {
		query = keysOfBatchSQL
	}
	for after := sel.afterKey(); ; {
		var keys []postgres.Key
		err := s.db.Engine.QueryRow(ctx, query, pgx.NamedArgs{"batch": sel.Batch, "after": after, "limit": exportWindow}).Scan(&keys)
		if !yield(keys, err) || err != nil || len(keys) < exportWindow {
			return
		}
		after = keys[len(keys)-1]
	}
}

func (sel Selection) afterKey() postgres.Key {
	if sel.After == "" {
		return postgres.Key{}
	}
	return postgres.URLKey(sel.After)
}

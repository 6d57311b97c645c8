package reports_test

import (
	"cmp"
	"slices"
	"testing"

	"github.com/fetchmill/fetchmill/internal/store"
	"github.com/fetchmill/fetchmill/internal/store/reports"
	"github.com/fetchmill/fetchmill/internal/store/storetest"
	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/jobs"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// kind is the columns of some jobs, as SQL: state, error, tier, change, partial_reason and site.
type kind struct {
	name, columns string
	query         reports.JobQuery
}

// Each batch has one of the common kinds in bulk, and few jobs of each other kind.
var kinds = []kind{
	{"done", `'done', NULL, 'http', 'same', NULL, 'a.example'`, reports.JobQuery{Change: jobs.Same}},
	{"queued", `'queued', NULL, NULL, NULL, NULL, 'b.example'`, reports.JobQuery{State: jobs.Queued, Site: "b.example"}},
	{"failed", `'failed', 'upstream_down', NULL, NULL, NULL, 'a.example'`, reports.JobQuery{Error: jobs.UpstreamDown}},
	{"gone", `'failed', 'upstream_status', NULL, 'gone', NULL, 'a.example'`, reports.JobQuery{State: jobs.Failed, Change: jobs.Gone}},
	{"browser", `'done', NULL, 'browser', 'changed', NULL, 'a.example'`, reports.JobQuery{Tier: jobs.TierBrowser}},
	{"partial", `'done', NULL, 'http', 'changed', 'cut', 'a.example'`, reports.JobQuery{Partial: true}},
	{"new", `'done', NULL, 'http', 'new', NULL, 'a.example'`, reports.JobQuery{Change: jobs.New}},
	{"sparse", `'done', NULL, 'markdown', NULL, NULL, 'a.example'`, reports.JobQuery{Tier: jobs.TierMarkdown}},
	{"running", `'running', NULL, NULL, NULL, NULL, 'a.example'`, reports.JobQuery{State: jobs.Running}},
	{"cancelled", `'cancelled', NULL, NULL, NULL, NULL, 'a.example'`, reports.JobQuery{State: jobs.Cancelled}},
	{"small-site", `'queued', NULL, NULL, NULL, NULL, 'c.example'`, reports.JobQuery{State: jobs.Queued, Site: "c.example"}},
}

const commonKinds, rare = 3, 4

// otherSizes has the fewest jobs that are still found by walking the index, and enough for a scan to need a second window.
var otherSizes = map[string]int{"sparse": 6001, "cancelled": 250}

func fill(t testing.TB, s *store.Store, common kind, n int) (batch jobs.BatchID, sizes map[string]int) {
	batch, sizes = storetest.Queue(t, s, common.name, jobs.Defaults()).ID, map[string]int{}
	for _, k := range kinds {
		if sizes[k.name] = cmp.Or(otherSizes[k.name], rare); k == common {
			sizes[k.name] = n
		}
		if _, err := s.DB.Reads.Exec(t.Context(), `
			INSERT INTO fetchmill.job (state, error, tier, change, partial_reason, site, lane_site, url, key, batch_id, class, run, trusted, kind)
			SELECT k.*, k.site, url, fetchmill.url_key(url), $1, 'plain', 1, false, 'page'
			FROM (VALUES (`+k.columns+`)) AS k (state, error, tier, change, partial_reason, site),
			     generate_series(1, $2::integer) AS n, concat('https://', k.site, '/articles/', $3::text, '/', n) AS url`,
			batch, sizes[k.name], k.name); err != nil {
			t.Fatal(err)
		}
	}
	return batch, sizes
}

func TestJobsAreFoundAmongMany(t *testing.T) {
	for _, common := range kinds[:commonKinds] {
		t.Run(common.name, func(t *testing.T) {
			t.Parallel()
			s := storetest.Open(t)
			batch, sizes := fill(t, s, common, 20_500)
			for _, k := range kinds {
				k.query.Batch = batch
				var keys []string
				for job, err := range s.Reports.Jobs(t.Context(), k.query) {
					if err != nil {
						t.Fatal(err)
					}
					keys = append(keys, string(job.Key[:]))
				}
				if !slices.IsSorted(keys) || len(keys) != sizes[k.name] || len(slices.Compact(keys)) != sizes[k.name] {
					t.Errorf("%s: %d jobs, want %d in order", k.name, len(keys), sizes[k.name])
				}
				want := sizes[k.name]
				if k.query.Site != "" {
					want = sizes["queued"] + sizes["small-site"]
				}
				if counts, err := s.Reports.CountJobs(t.Context(), k.query, 0, 1); err != nil || len(counts) != 1 || counts[0].Jobs != int64(want) {
					t.Errorf("%s: counted %v, %v, want %d", k.name, counts, err, want)
				}
			}
		})
	}
}

func TestJobsOfARareSite(t *testing.T) {
	t.Parallel()
	s := storetest.Open(t)
	batch, _ := fill(t, s, kinds[0], 20_500)
	const states = 5
	if _, err := s.DB.Reads.Exec(t.Context(), `
		INSERT INTO fetchmill.job (state, site, lane_site, url, key, batch_id, class, run, trusted, kind)
		SELECT state, site, lane_site, url, fetchmill.url_key(url), $1, 'plain', 1, false, 'page'
		FROM unnest('{queued, running, done, failed, cancelled}'::text[]) AS state,
		     (VALUES ('rare.example', 'rare.example'), ('rare.example', 'a.example'), ('a.example', 'rare.example')) AS s (site, lane_site),
		     concat('https://', site, '/', state, '/', lane_site) AS url`, batch); err != nil {
		t.Fatal(err)
	}
	var urls []string
	for job, err := range s.Reports.Jobs(t.Context(), reports.JobQuery{Batch: batch, Site: "rare.example"}) {
		if err != nil {
			t.Fatal(err)
		}
		urls = append(urls, job.URL)
	}
	if slices.Sort(urls); len(urls) != 2*states || len(slices.Compact(urls)) != 2*states {
		t.Errorf("listed %q, want in each state one job in the site's lane and one that is redirected", urls)
	}
}

// BenchmarkJobsOfAMillion measures the first 50 jobs of each kind, in a batch of a million of one common kind.
func BenchmarkJobsOfAMillion(b *testing.B) {
	for _, common := range kinds[:commonKinds] {
		b.Run("among-"+common.name, func(b *testing.B) {
			s := storetest.Open(b)
			batch, _ := fill(b, s, common, 1_000_000)
			if _, err := s.DB.Reads.Exec(b.Context(), `VACUUM ANALYZE fetchmill.job`); err != nil {
				b.Fatal(err)
			}
			for _, k := range slices.Concat(kinds, []kind{{name: "all-queued", query: reports.JobQuery{State: jobs.Queued}}}) {
				k.query.Batch = batch
				b.Run(k.name, func(b *testing.B) {
					for b.Loop() {
						n := 0
						for _, err := range s.Reports.Jobs(b.Context(), k.query) {
							if err != nil {
								b.Fatal(err)
							}
							if n++; n == 50 {
								break
							}
						}
					}
				})
			}
		})
	}
}

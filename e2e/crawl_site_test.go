package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

// linkedSite is a test site whose pages link to each other.
type linkedSite struct{ *testweb.Site }

func newLinkedSite(t testing.TB) linkedSite { return linkedSite{testweb.NewSite(t)} }

func (s linkedSite) url(target string) string { return string(s.URL(target)) }

// page serves an article whose title is its path.
func (s linkedSite) page(path string, links ...string) string {
	return string(s.Handle(path, testweb.HTML(testweb.Article(path, links...))))
}

// tagged serves an article that answers If-None-Match.
func (s linkedSite) tagged(path, title string, links ...string) string {
	page := testweb.Article(title, links...)
	return string(s.Handle(path, testweb.WithHeader("ETag", fmt.Sprintf(`"%.12s"`, jobs.HashOf([]byte(page))), conditional(page, time.Time{}))))
}

func conditional(page string, modified time.Time) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		http.ServeContent(w, r, "", modified, strings.NewReader(page))
	}
}

// wantAsked compares the targets of all requests so far, but for robots.txt, with those in want, in any order.
func (s linkedSite) wantAsked(t testing.TB, want string) {
	t.Helper()
	var got []string
	for _, request := range s.PageRequests() {
		got = append(got, request.Target)
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(strings.FieldsSeq(want))) {
		t.Errorf("the site was asked for %q, want %q", got, want)
	}
}

// crawler is one worker, for the subtests of t to share.
func crawler(t *testing.T) *fleet {
	t.Parallel()
	f := newFleet(t)
	f.worker()
	return f
}

// sub runs a subtest on the fleet, with a site of its own.
func (f *fleet) sub(t *testing.T, name string, test func(t *testing.T, f *fleet, site linkedSite)) {
	t.Run(name, func(t *testing.T) {
		own := *f
		own.t = t
		test(t, &own, newLinkedSite(t))
	})
}

// run awaits the batch that has the test's name.
func (f *fleet) run(args ...string) operator.Summary {
	f.t.Helper()
	return f.summary(f.Start(f.t, slices.Concat([]string{"enqueue", "--json", "--batch", f.t.Name(), "--site-rpm", "0", "--retries", "0"}, args)...))
}

// wantJobs compares the target and some columns of each job in the batch that has the test's name.
func (f *fleet) wantJobs(columns, want string) {
	f.t.Helper()
	f.want(want, `SELECT concat_ws(' ', regexp_replace(url, '^http://[^/]+', '') COLLATE "C", `+columns+`) FROM jobs WHERE batch = $1 ORDER BY 1`, f.t.Name())
}

func wantLimits(t testing.TB, summary operator.Summary, want ...string) {
	t.Helper()
	if !slices.Equal(summary.Limits, want) {
		t.Errorf("the batch names the limits %q, want %q", summary.Limits, want)
	}
}

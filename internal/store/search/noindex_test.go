package search_test

import (
	"testing"

	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/storetest"
	"github.com/fetchmill/fetchmill/jobs"
)

func TestNoIndexReachesStoredPages(t *testing.T) {
	t.Parallel()
	r := storetest.NewRig(t)
	save := func(name string, noIndex bool) frontier.Batch {
		batch := r.Batch(name, jobs.SourceEnqueue, func(o *jobs.Options) { o.NoIndex = noIndex })
		r.Check(r.Index.ApplyNoIndex(t.Context(), batch))
		return batch
	}
	want := func(paths string) {
		t.Helper()
		r.Index.CatchUp(t.Context())
		r.Want(paths, `SELECT split_part(url, '/', 4) FROM fetchmill.search_entry e JOIN fetchmill.version c ON c.id = version_id ORDER BY 1`)
	}
	const site = "https://example.org/"
	docs, other := save("docs", false), save("other", false)
	for _, path := range []jobs.URL{"own", "shared", "read", "behind", "back"} {
		r.Fetch(docs, site+path, storetest.Page("mill"))
	}
	r.Fetch(other, site+"shared", storetest.Page("mill"))
	r.Fetch(r.Batch("agent", jobs.SourceMCP), site+"read", storetest.Page("mill"))
	r.Fetch(r.Batch("members", jobs.SourceEnqueue, storetest.SignedIn), site+"behind", storetest.Page("private mill"))
	r.Fetch(docs, site+"back", storetest.Status(404, nil))
	running := r.Start(docs, frontier.NewJob{URL: site + "running"}, storetest.Page("mill"))
	want("behind, behind, own, read, shared")

	docs = save("docs", true)
	r.Finish(running)
	r.Fetch(docs, site+"back", storetest.Page("mill"))
	want("behind, shared")
	save("other", true)
	want("behind")
	save("docs", false)
	want("back, behind, behind, own, read, running, shared")
}

package scrapes_test

import (
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/store/storetest"
	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/jobs"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func TestEachPageArrivesOnce(t *testing.T) {
	r := storetest.NewRig(t)
	batch := r.Batch("crawl", jobs.SourceScrape)
	exec := func(sql string) {
		_, err := r.DB.Reads.Exec(t.Context(), sql)
		r.Check(err)
	}
	exec(`INSERT INTO fetchmill.scrape_job (batch_id, request) SELECT id, '{}' FROM fetchmill.batch`)
	var all []string
	for _, poll := range []struct{ page, meanwhile string }{
		{"first", ``},
		{"soon", ``},
		{"late", `UPDATE fetchmill.scrape_job SET numbered_to = now() - interval '1 hour'`},
		{"pruned", `DELETE FROM fetchmill.change; INSERT INTO fetchmill.feed_start VALUES ('', now())`},
		{"last", ``},
	} {
		r.Fetch(batch, jobs.URL("https://example.org/"+poll.page), storetest.Page(poll.page))
		exec(poll.meanwhile)
		all = append(all, poll.page)
		arrivals, err := r.Scrapes.Arrivals(t.Context(), batch.ID, 0, 100)
		r.Check(err)
		var got []string
		for _, arrival := range arrivals {
			got = append(got, arrival.Markdown)
		}
		if strings.Join(got, " ") != strings.Join(all, " ") {
			t.Fatalf("the job has %q, want %q", got, all)
		}
	}
}

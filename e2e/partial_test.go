package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

func TestEveryFaceSaysThatAPageIsPartial(t *testing.T) {
	t.Parallel()
	f, site := runningFleet(t, 1), testweb.NewSite(t)
	long := string(site.Handle("/long", testweb.Serve("text/markdown", "# Manual\n\n"+strings.Repeat("The wheel turns by day.\n\n", 1000))))
	whole := string(site.Handle("/whole", testweb.HTML(testweb.Article("Quernstones"))))
	flags := []string{"--max-bytes", "10000", "--site-rpm", "0", "--render", "never"}

	wantPhrases(t, f.do(append([]string{"enqueue", "--batch", "a", long, whole}, flags...)...), "Stored only in part: 1 page (cut 1)")
	if summary := f.enqueue("a", []string{long + "?again"}); summary.Partial["cut"] != 1 || summary.Whole.Partial["cut"] != 2 {
		t.Errorf("adding a partial page gave %+v", summary)
	}
	wantPhrases(t, f.do("status", "a"), "Partial in a: cut 2")
	wantPhrases(t, f.Run(t, "get", long).Stderr, "This page is partial (cut)")
	if said := f.Run(t, "get", whole).Stderr; said != "" {
		t.Errorf("get said of a whole page: %s", said)
	}
	f.exec(`UPDATE fetchmill.version SET kept_share = 0.75 WHERE title = 'Manual'`) // only HTML has one
	wantPhrases(t, f.do("get", long, "--json"), `"partial":true`, `"partial_reason":"cut","kept_share":0.75`)
	wantPhrases(t, f.do("export", "--where", "partial_reason = 'cut'"), `"meta":null,"partial_reason":"cut","kept_share":0.75`)

	dir := testenv.Dir(t)
	f.do("export", "--where", "partial", "--out", dir+"/folder/")
	for _, text := range filesIn(t, dir+"/folder") {
		wantPhrases(t, text, `partial_reason: "cut" kept_share: 0.75 ---`)
	}
	f.do("export", "--where", "kept_share = 0.75 AND partial", "--out", filepath.Join(dir, "pages.parquet"))
	type row struct {
		Reason *string  `parquet:"partial_reason"`
		Share  *float32 `parquet:"kept_share"`
	}
	rows, err := parquet.ReadFile[row](filepath.Join(dir, "pages.parquet"))
	if check(t, err); len(rows) != 2 || *rows[0].Reason != "cut" || *rows[0].Share != 0.75 {
		t.Errorf("the Parquet file has %s", jsonOf(rows))
	}

	for job, err := range f.client().Jobs(t.Context(), "a", fetchmill.JobFilter{Partial: true}) {
		if check(t, err); job.PartialReason != fetchmill.PartialCut {
			t.Errorf("a partial job is %+v", job)
		}
	}

	server := startMCP(t, f.Command, flags...)
	server.own(t, "read_page", object{"url": long, "offset": 1}).want(t, object{"partial": true, "partial_reason": "cut", "kept_share": 0.75})
	server.own(t, "read_page", object{"url": long + "?new"}).want(t, object{"partial": true, "partial_reason": "cut"})
	server.own(t, "read_page", object{"url": whole}).want(t, object{"partial": omitted, "partial_reason": omitted})
	wantPhrases(t, server.markdown(t, object{"url": long}), "[This page is partial (cut)")
	batch := server.own(t, "submit_batch", object{"urls": long})["batch"]
	status := server.own(t, "batch_status", object{"batch": batch, "wait_s": 45}).want(t, object{"partial": object{"cut": 1}})
	status.list("pages")[0].want(t, object{"partial_reason": "cut"})
}

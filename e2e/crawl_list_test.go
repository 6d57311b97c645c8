package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testweb"
)

func writeList(t testing.TB, name string, site linkedSite, text string) string {
	path := filepath.Join(t.TempDir(), name)
	if text = strings.ReplaceAll(text, "@", site.url("/p/")); strings.HasSuffix(name, ".gz") {
		text = testweb.Compress("gzip", text)
	}
	check(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestCrawlListsAsPeopleHaveThem(t *testing.T) {
	f := crawler(t)
	for name, text := range map[string]string{
		"plain.csv":      "shop,url\n\"Mühle, Nord\",@1\nSüd,@2\nSüd,@2\n",
		"excel.csv":      "\uFEFFShops in May;;\r\n;;\r\nshop;URL;\r\nMühle, Nord;@1;\r\n;;\r\nSüd; @2 ;\r\nSüd;@2#top;\r\n",
		"sheet.tsv.gz":   "Homepage\tshop\n@1\tMühle, Nord\n@2\tSüd\n@2\tSüd",
		"lines.jsonl.gz": `{"url":"@1","shop":"Mühle, Nord"}` + "\n\n" + strings.Repeat(`{"url":"@2","meta":{"shop":"Süd"}}`+"\n", 2),
	} {
		f.sub(t, name, func(t *testing.T, f *fleet, site linkedSite) {
			site.Handle("/p/*", markdownPage)
			if summary := f.run(writeList(t, name, site, text)); summary.Input != 3 || summary.Done != 2 || summary.Duplicates != 1 {
				t.Errorf("the counts are %+v", summary)
			}
			f.wantJobs("meta", `/p/1 {"shop": "Mühle, Nord"}, /p/2 {"shop": "Süd"}`)
		})
	}
	f.sub(t, "a column is asked for", func(t *testing.T, f *fleet, site linkedSite) {
		list := writeList(t, "moves.csv", site, "before,after\n@1,@2\n")
		if result := f.Run(t, "enqueue", list); result.Code == 0 || !strings.Contains(result.Stderr, `--column: "before", "after"`) {
			t.Errorf("two columns of URLs gave %+v", result)
		}
		f.run("--column", "After", list)
		site.wantAsked(t, "/p/2")
	})
	f.sub(t, "a list with no rows is an error", func(t *testing.T, f *fleet, site linkedSite) {
		if result := f.Run(t, "enqueue", writeList(t, "empty.csv", site, "url,shop\n")); result.Code != 1 || !strings.Contains(result.Stderr, "empty.csv has no URLs") {
			t.Errorf("a header alone gave %+v", result)
		}
		if result := f.Run(t, "enqueue", "-"); result.Code != 1 || !strings.Contains(result.Stderr, "standard input has no URLs") {
			t.Errorf("an empty pipe gave %+v", result)
		}
	})
	f.sub(t, "a broken file is refused whole", func(t *testing.T, f *fleet, site linkedSite) {
		list := writeList(t, "broken.csv", site, "url,note\n"+strings.Repeat("@1,fine\n", 2000)+"@2,\"never closed\n")
		if result := f.Run(t, "enqueue", "--batch", t.Name(), list); result.Code != 1 || !strings.Contains(result.Stderr, "broken.csv: line 2002: a quote") {
			t.Errorf("an open quote gave %+v", result)
		}
		f.want("0", `SELECT count(*) FROM batches WHERE name = $1`, t.Name())
	})
}

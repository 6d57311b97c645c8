package e2e

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/fetchmill/fetchmill/internal/testweb"
)

func decodeLines[T any](t testing.TB, text string) (values []T) {
	t.Helper()
	for line := range strings.Lines(text) {
		var value T
		check(t, json.Unmarshal([]byte(line), &value))
		values = append(values, value)
	}
	return values
}

// exported has the fields of a page, a chunk and a delete that the tests look at.
type exported struct {
	Op, ID, URL, Title, Markdown, Text string
	HeadingPath                        []string `json:"heading_path"`
	Meta                               map[string]string
}

func (f *fleet) export(args ...string) []exported {
	f.t.Helper()
	return decodeLines[exported](f.t, f.do(append([]string{"export"}, args...)...))
}

// wantTitles compares the sorted titles of an export.
func (f *fleet) wantTitles(want string, args ...string) {
	f.t.Helper()
	var titles []string
	for _, page := range f.export(args...) {
		titles = append(titles, page.Title)
	}
	if slices.Sort(titles); strings.Join(titles, " ") != want {
		f.t.Errorf("export %q has %q, want %q", args, titles, want)
	}
}

// filesIn maps the path of each file below dir to its text.
func filesIn(t testing.TB, dir string) map[string]string {
	files := map[string]string{}
	check(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(path)
		files[strings.TrimPrefix(path, dir+"/")] = string(text)
		return err
	}))
	return files
}

// exportCorpus is a batch of pages of every kind.
type exportCorpus struct {
	fleet *fleet
	site  linkedSite
	// bodies has what the origin sent for each URL.
	bodies map[string]string
}

const (
	exportBatch = "all kinds"
	millManual  = "# Manual\n\nRead this first.\n\n## Set-up\n\n```sh\n# no heading\nmill start\n```\n\n## Grades\n\n| a | b |\n|---|---|\n| 1 | 2 |\n"
)

func newExportCorpus(f *fleet) exportCorpus {
	site, other := newLinkedSite(f.t), newLinkedSite(f.t)
	dated := strings.Replace(testweb.Article("Mühle"), "<title>",
		`<meta name="author" content="A Miller"><meta property="article:published_time" content="2024-03-01T10:00:00+01:00"><title>`, 1)
	latin1 := strings.Replace(testweb.Article("Zipped"), "river", "rivi\xe8re", 1)
	optOut, far := testweb.Article("Closed"), testweb.Article("Far")
	site.Handle("/new", testweb.WithHeader("Content-Encoding", "gzip", testweb.Serve("text/html; charset=iso-8859-1", testweb.Compress("gzip", latin1))))
	c := exportCorpus{f, site, map[string]string{
		string(site.Handle("/dated", testweb.HTML(dated))):                                                        dated,
		string(site.Handle("/old", testweb.Redirect(301, "/new"))):                                                latin1,
		string(site.Handle("/manual", testweb.Serve("text/markdown", millManual))):                                millManual,
		string(site.Handle("/copy", testweb.Serve("text/markdown", millManual))):                                  millManual,
		string(site.Handle("/closed", testweb.WithHeader("Content-Signal", "ai-train=no", testweb.HTML(optOut)))): optOut,
		string(other.Handle("/far", testweb.HTML(far))):                                                           far,
	}}
	f.enqueue(exportBatch, slices.Concat([]string{`{"url": "` + site.url("/dated") + `", "shop": "North"}`, site.url("/missing")}, slices.Collect(maps.Keys(c.bodies))))
	return c
}

func TestFullExportFormats(t *testing.T) {
	f := crawler(t)
	f.wantTitles("")
	corpus, dir := newExportCorpus(f), t.TempDir()

	lines := f.do("export")
	for line := range strings.Lines(lines) {
		f.want("true", `
			SELECT to_jsonb(p) ?& ARRAY(SELECT jsonb_object_keys($1::jsonb - 'meta' - 'fields')) AND p = jsonb_populate_record(NULL::pages, $1::jsonb)
			       AND coalesce(j.meta, 'null') = $1::jsonb -> 'meta'
			FROM pages p JOIN jobs j USING (url) WHERE url = $1::jsonb ->> 'url'`, line)
	}
	if ofBatch := f.do("export", "--batch", exportBatch); strings.Count(lines, "\n") != len(corpus.bodies) || ofBatch != lines {
		t.Errorf("the corpus has\n%s\nand its only batch\n%s", lines, ofBatch)
	}

	f.do("export", "--out", filepath.Join(dir, "pages.warc.gz"))
	corpus.wantArchived(t, readWARC(t, filepath.Join(dir, "pages.warc.gz")))

	table := f.do("export", "--format", "parquet")
	file, err := parquet.OpenFile(strings.NewReader(table), int64(len(table)))
	check(t, err)
	// The columns of format v1 keep their places, up to meta.
	f.want(strings.Join(slices.Concat(file.Schema().Columns()...), " "), `
		SELECT replace(replace(string_agg(attname, ' ' ORDER BY attnum), 'changed_at', 'changed_at meta'), 'private', 'fields private')
		FROM pg_attribute WHERE attrelid = 'pages'::regclass`)
	if file.NumRows() != int64(len(corpus.bodies)) {
		t.Errorf("Parquet has %d rows", file.NumRows())
	}

	var chunks []string
	for _, chunk := range f.export("--format", "chunks", "--chunk-size", "50", "--where", "url LIKE '%/manual'") {
		chunks = append(chunks, strings.Join(chunk.HeadingPath, " > ")+": "+chunk.Text)
	}
	if want := []string{
		"Manual: # Manual\n\nRead this first.",
		"Manual > Set-up: ## Set-up\n\n```sh\n# no heading\nmill start\n```",
		"Manual > Grades: ## Grades\n\n| a | b |\n|---|---|\n| 1 | 2 |",
	}; !slices.Equal(chunks, want) {
		t.Errorf("the chunks are %q, want %q", chunks, want)
	}

	folder := filepath.Join(dir, "new", "corpus")
	f.do("export", "--format", "markdown", "--out", folder)
	files := slices.Collect(maps.Values(filesIn(t, folder)))
	for _, page := range decodeLines[exported](t, lines) {
		files = slices.DeleteFunc(files, func(text string) bool {
			return strings.HasPrefix(text, "---\nurl: \""+page.URL+"\"\n") && strings.HasSuffix(text, "\n---\n\n"+page.Markdown)
		})
	}
	if all := filesIn(t, folder); len(files) > 0 || len(all) != len(corpus.bodies) {
		t.Errorf("the folder has %q", all)
	}
}

func TestFullExportFilters(t *testing.T) {
	f := crawler(t)
	site := newExportCorpus(f).site
	f.wantTitles("Closed Manual Manual Mühle Zipped", "--site", site.url("/"))
	f.wantTitles("Far Manual Mühle Zipped", "--drop-duplicates", "--drop-opted-out")
	f.wantTitles("Manual", "--drop-duplicates", "--where", "url LIKE '%/copy' -- the filter comes first")
	f.wantTitles("Far Mühle", "--where", "meta ->> 'shop' = 'North' OR pages.title = 'Far'")

	f.enqueue("later", []string{site.tagged("/dated", "Rewritten")}, "--max-age", "0")
	f.wantTitles("Rewritten", "--batch", "later")
	f.wantTitles("Mühle", "--batch", exportBatch, "--where", "url LIKE '%/dated'")
	f.wantTitles("Rewritten", "--where", "url LIKE '%/dated'")

	dir := t.TempDir()
	kept := filepath.Join(dir, "kept.jsonl")
	check(t, os.WriteFile(kept, []byte("as it was"), 0o600))
	for _, refused := range []struct {
		code int
		says string
		args []string
	}{
		{1, "division by zero", []string{"--out", kept, "--where", "bytes / 0 = 1"}},
		{1, `column "colour"`, []string{"--out", dir + "/folder/", "--where", "colour = 1"}},
		{1, "read-only", []string{"--out", dir + "/a.parquet", "--where", "nextval('fetchmill.visit_id_seq') > 0"}},
		{1, `batch "nothing" not found`, []string{"--out", kept, "--batch", "nothing"}},
		{1, "cannot write " + dir + "/no/a.warc", []string{"--out", dir + "/no/a.warc"}},
		{2, "--out", []string{"--format", "markdown"}},
		{2, "neither a time", []string{"--changed-since", "01/02/2026"}},
	} {
		if result := f.Run(t, append([]string{"export"}, refused.args...)...); result.Code != refused.code || !strings.Contains(result.Stderr, refused.says) {
			t.Errorf("export %q gave %+v", refused.args, result)
		}
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 1 || filesIn(t, dir)["kept.jsonl"] != "as it was" {
		t.Errorf("failed exports left %v", entries)
	}
}

func TestExportHasEveryPageOfManyWindows(t *testing.T) {
	const pages = 1100
	f := crawler(t)
	f.enqueue("many", pageURLs(pageSite(t, markdownPage), "a", pages), "--site-concurrency", "64")
	for _, args := range [][]string{nil, {"--batch", "many", "--drop-duplicates"}} {
		all, distinct := f.export(args...), map[string]bool{}
		for _, page := range all {
			distinct[page.URL] = true
		}
		if len(all) != pages || len(distinct) != pages {
			t.Errorf("export %q has %d pages, %d distinct, want %d", args, len(all), len(distinct), pages)
		}
	}
}

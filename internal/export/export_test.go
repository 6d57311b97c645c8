package export

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/internal/outline"
	"github.com/fetchmill/fetchmill/jobs"
)

func pageAt(u jobs.URL, markdown string) operator.ExportedPage {
	return operator.ExportedPage{Page: operator.Page{Row: fetchmill.Page{URL: u, FinalURL: u, Markdown: markdown}}}
}

func TestFileNamesMirrorURLs(t *testing.T) {
	for u, want := range map[jobs.URL]string{
		"https://example.org/":                       "example.org/index-*.md",
		"https://example.org/Docs/intro.html?v=2":    "example.org/docs/intro-*.md",
		"http://[::1]:8080/%E6%B0%B4%E8%BB%8A/a%20b": "_1_8080/水車/a_b-*.md",
		"https://example.org/..%2F..%2F.ssh/-rf":     "example.org/_.._.ssh/rf-*.md",
	} {
		if matches, _ := path.Match(want, fileName(u)); !matches {
			t.Errorf("%s is written to %s, want %s", u, fileName(u), want)
		}
	}
}

func TestANameThatPromisesAnotherFormatIsNoticed(t *testing.T) {
	for _, c := range []struct {
		format Format
		out    string
		want   bool
	}{
		{JSONL, "a.Parquet", true}, {Chunks, "a.warc.gz", true}, {Parquet, "a.warc", true},
		{Chunks, "a.parquet", false}, {"", "a.warc.gz", false}, {"", "a.parquet", false}, {WARC, "a.bin", false},
	} {
		if got := (Options{Format: c.format, Out: c.out}).IsMisnamed(); got != c.want {
			t.Errorf("%q to %s: misnamed is %t", c.format, c.out, got)
		}
	}
}

func TestNoURLEscapesOrCollides(t *testing.T) {
	pieces := []string{
		"/", "/", "/", "a", "A", ".", "..", "%2e%2e%2f", "%5C", "%00", "%ff", "%0A", "é", "e\u0301", "index", ".md", ".html",
		"?", "#/", ":", " ", ".export-", strings.Repeat("水", 100), strings.Repeat("/x", 200),
	}
	random, urls := rand.New(rand.NewPCG(1, 2)), map[jobs.URL]bool{}
	for len(urls) < 400 {
		input := []string{"http://example.org/", "https://example.org/", "https://example.org./", "https://../"}[random.IntN(4)]
		for range random.IntN(6) {
			input += pieces[random.IntN(len(pieces))]
		}
		if u, failure := jobs.ParseURL(input); failure == nil {
			urls[u] = true
		}
	}
	_, taken, _ := strings.Cut(fileName("https://example.org/a"), "/")
	urls["https://example.org/a"], urls[jobs.URL("https://example.org/"+taken+"/b")] = true, true

	out := filepath.Join(t.TempDir(), "out")
	err := intoFolder(out, func(f *folder) (err error) {
		for u := range urls {
			err = errors.Join(err, f.write(pageAt(u, "text")))
		}
		return errors.Join(err, f.finish())
	})
	if err != nil {
		t.Fatal(err)
	}
	folded := map[string]bool{}
	for u := range urls {
		name := fileName(u)
		text, _ := os.ReadFile(filepath.Join(out, name))
		var written jobs.URL
		_, value, _ := strings.Cut(string(text), "url: ")
		_ = json.NewDecoder(strings.NewReader(value)).Decode(&written)
		if written != u || !filepath.IsLocal(name) || strings.Contains("/"+name, "/.") || len(name) > 800 || folded[strings.ToLower(name)] {
			t.Errorf("%s is written to %q, which has %q", u, name, written)
		}
		folded[strings.ToLower(name)] = true
	}
}

func TestFolderFollowsNoLinkOutOfItself(t *testing.T) {
	out, outside := t.TempDir(), t.TempDir()
	if err := os.Symlink(outside, filepath.Join(out, "example.org")); err != nil {
		t.Fatal(err)
	}
	err := intoFolder(out, func(f *folder) error {
		return errors.Join(f.write(pageAt("https://example.org/a", "text")), f.finish())
	})
	if escaped, _ := os.ReadDir(outside); err == nil || len(escaped) > 0 {
		t.Errorf("got %v, with %v outside the folder", err, escaped)
	}
}

func TestFrontMatterKeepsTextOnItsLine(t *testing.T) {
	page := pageAt("https://example.org/", "")
	page.Title, page.Meta = new("a: \"b\"\n---\nurl: c\u0085\u2028\x7f"), json.RawMessage("{\n\"shop\": \"North\"}")
	got := frontMatter(page)
	for _, line := range []string{`title: "a: \"b\"\n---\nurl: c\u0085\u2028\u007f"`, `meta: {"shop":"North"}`} {
		if !strings.Contains(got, "\n"+line+"\n") {
			t.Errorf("%s is not in\n%s", line, got)
		}
	}
}

func TestADateOutOfRangeFailsNoExport(t *testing.T) {
	page := pageAt("https://example.org/", "")
	page.PublishedAt = new(time.Date(9999, 12, 31, 23, 0, 0, 0, time.FixedZone("", -12*60*60)))
	var out strings.Builder
	if err := newJSONLines(&out, false).write(inUTC(page)); err != nil || !strings.Contains(out.String(), `"published_at":null`) {
		t.Errorf("got %s, %v", &out, err)
	}
}

func TestAFailureHalfwayLeavesAllAsItWas(t *testing.T) {
	dir, broken := t.TempDir(), errors.New("the database went away")
	kept := filepath.Join(dir, "kept.jsonl")
	if err := os.WriteFile(kept, []byte("as it was"), 0o600); err != nil {
		t.Fatal(err)
	}
	toFile := func(w io.Writer) error {
		_, err := w.Write(make([]byte, 1<<20))
		return errors.Join(err, broken)
	}
	toFolder := func(f *folder) error { return errors.Join(f.write(pageAt("https://example.org/a", "text")), broken) }
	for i, err := range []error{
		intoFile(Options{Out: kept}, nil, toFile), intoFile(Options{Out: filepath.Join(dir, "new.warc.gz")}, nil, toFile),
		intoFolder(dir, toFolder), intoFolder(filepath.Join(dir, "new"), toFolder),
	} {
		if !errors.Is(err, broken) {
			t.Errorf("export %d ended with %v", i, err)
		}
	}
	entries, _ := os.ReadDir(dir)
	if text, _ := os.ReadFile(kept); len(entries) != 1 || string(text) != "as it was" {
		t.Errorf("the folder has %v, and the file %.20q", entries, text)
	}
}

func TestChunkIDsAreDistinctAndOutliveEditsElsewhere(t *testing.T) {
	ids := func(u jobs.URL, markdown string) (ids []string) {
		var out strings.Builder
		if err := (chunkFile{newJSONLines(&out, false), outline.Sizes{Max: 40}, new(0)}).write(pageAt(u, markdown)); err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(out.String()) {
			var record chunk
			if err := json.Unmarshal([]byte(line), &record); err != nil {
				t.Fatal(err)
			}
			ids = append(ids, record.ID)
		}
		return ids
	}
	const twice = "## Note\n\nMind the wheel.\n\n## Note\n\nMind the wheel.\n"
	before, after, elsewhere := ids("https://a.example/", twice), ids("https://a.example/", "# New\n\nSome more text.\n\n"+twice), ids("https://b.example/", twice)
	if before[0] == before[1] || before[0] != after[1] || before[1] != after[2] || before[0] == elsewhere[0] {
		t.Errorf("the ids are %q, after an edit %q, and at another URL %q", before, after, elsewhere)
	}
}

func TestChunksInParquetHaveTheirAnchorsAndDeletes(t *testing.T) {
	page := pageAt("https://example.org/a.pdf", "# A\n\nSee [the weir](https://example.org/weir).\n\n# B\n\nThe pond is calm.")
	page.Anchors = []fetch.Anchor{{Offset: 0, Fragment: "page=1"}, {Offset: strings.Index(page.Markdown, "# B"), Fragment: "page=2"}}
	var out bytes.Buffer
	e := Stream{Options: Options{Format: Chunks, Out: "chunks.PARQUET", ChunkSize: 40, ChangedSince: time.Now()}}
	file := e.newEncoder(t.Context(), &out)
	if err := errors.Join(file.delete(page.URL), file.write(LinkText.applyTo(page)), file.finish()); err != nil {
		t.Fatal(err)
	}
	rows, err := parquet.Read[parquetChunk](bytes.NewReader(out.Bytes()), int64(out.Len()))
	var got []string
	for _, row := range rows {
		got = append(got, fmt.Sprint(*row.Op, " ", cmp.Or(row.Anchor, row.URL), " ", *cmp.Or(row.Page, new(int32)), row.HeadingPath, row.Text))
	}
	if want := []string{
		"delete https://example.org/a.pdf 0 []",
		"upsert https://example.org/a.pdf#page=1 1 [A]# A\n\nSee the weir.",
		"upsert https://example.org/a.pdf#page=2 2 [B]# B\n\nThe pond is calm.",
	}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestLinkTextLeavesSourceCodeAlone(t *testing.T) {
	for u, want := range map[jobs.URL]string{"https://example.org/a.js": "f[i](x)", "https://example.org/a.md": "fi"} {
		page := pageAt(u, "f[i](x)")
		page.ContentType = "text/plain"
		if got := LinkText.applyTo(page).Markdown; got != want {
			t.Errorf("%s became %q, want %q", u, got, want)
		}
	}
}

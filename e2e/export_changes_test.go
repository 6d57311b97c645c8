package e2e

import (
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testweb"
)

// searchIndex follows exports as a user's index would.
type searchIndex struct {
	fleet *fleet
	flags []string
	since string
	byURL map[string][]exported
}

func (f *fleet) newIndex(flags ...string) *searchIndex {
	index := &searchIndex{fleet: f, flags: flags, byURL: map[string][]exported{}}
	index.update()
	return index
}

// update applies what has changed since the last time, and returns it, as "delete a, upsert a".
func (x *searchIndex) update() string {
	t := x.fleet.t
	t.Helper()
	args := append([]string{"export"}, x.flags...)
	if x.since != "" {
		args = append(args, "--changed-since", x.since)
	}
	result := x.fleet.Run(t, args...)
	_, since, _ := strings.Cut(result.Stderr, "--changed-since ")
	if x.since = strings.TrimSpace(since); result.Code != 0 || x.since == "" {
		t.Fatalf("%q gave %+v", args, result)
	}
	var steps []string
	for _, record := range decodeLines[exported](t, result.Stdout) {
		steps = append(steps, record.Op+" "+path.Base(record.URL))
		if record.Op == "delete" {
			delete(x.byURL, record.URL)
		} else {
			x.byURL[record.URL] = append(x.byURL[record.URL], record)
		}
	}
	slices.Sort(steps)
	return strings.Join(slices.Compact(steps), ", ")
}

// wantUpdate wants these steps, and that they bring the index to what a whole export has.
func (x *searchIndex) wantUpdate(want string) {
	t := x.fleet.t
	t.Helper()
	if got := x.update(); got != want {
		t.Errorf("export %q has %q, want %q", x.flags, got, want)
	}
	same := func(a, b exported) bool { return a.ID == b.ID && a.Markdown == b.Markdown && a.Text == b.Text }
	whole := x.fleet.newIndex(x.flags...)
	if !maps.EqualFunc(x.byURL, whole.byURL, func(a, b []exported) bool { return slices.EqualFunc(a, b, same) }) {
		t.Errorf("by %q the index has %v, want %v", x.flags, x.byURL, whole.byURL)
	}
}

func TestExportKeepsAnIndexOfADocsSiteFresh(t *testing.T) {
	f, site := crawler(t), newLinkedSite(t)
	guide := func(advice string) {
		site.Handle("/docs/guide", testweb.Serve("text/markdown", "# Guide\n\n"+strings.Repeat("Open the sluice. ", 8)+"\n\n## Stones\n\n"+strings.Repeat(advice+" ", 5)+"\n"))
	}
	guide("Dress them with gritstone.")
	site.tagged("/docs/api", "The API")
	site.tagged("/docs/legacy", "The quern")
	f.run("--crawl", site.tagged("/docs/", "Docs", "guide", "api", "legacy"))
	chunks, pages := f.newIndex("--batch", t.Name(), "--format", "chunks"), f.newIndex()
	before, folder := chunks.byURL[site.url("/docs/guide")], t.TempDir()
	f.do("export", "--format", "markdown", "--out", folder)
	since := pages.since

	guide("Dress them with [carborundum](abrasives).")
	site.tagged("/docs/abrasives", "Abrasives")
	site.Handle("/docs/legacy", testweb.Status(404))
	f.run("--refresh")
	f.wantJobs("change", "/docs/ same, /docs/abrasives new, /docs/api same, /docs/guide changed, /docs/legacy gone")

	if found := f.urlsWithWord("carborundum"); !slices.Equal(found, []string{site.url("/docs/guide")}) {
		t.Errorf("the new word is found in %q", found)
	}
	if found := append(f.urlsWithWord("gritstone"), f.urlsWithWord("quern")...); len(found) > 0 {
		t.Errorf("words that have gone are found in %q", found)
	}

	const news = "delete guide, delete legacy, upsert abrasives, upsert guide"
	chunks.wantUpdate(news)
	pages.wantUpdate(news)
	if after := chunks.byURL[site.url("/docs/guide")]; after[0].ID != before[0].ID || after[1].ID == before[1].ID {
		t.Errorf("only the edited chunk should have a new id: %v became %v", before, after)
	}
	whole := t.TempDir()
	f.do("export", "--format", "markdown", "--out", whole)
	f.do("export", "--format", "markdown", "--out", folder, "--changed-since", since)
	if got, want := slices.Sorted(maps.Keys(filesIn(t, folder))), slices.Sorted(maps.Keys(filesIn(t, whole))); len(got) != 4 || !slices.Equal(got, want) {
		t.Errorf("the folder has %q, want %q", got, want)
	}

	f.run("--refresh")
	chunks.wantUpdate("")
	pages.wantUpdate("")

	site.tagged("/docs/legacy", "The quern")
	site.Handle("/docs/api", testweb.Status(410))
	f.run("--refresh")
	chunks.wantUpdate("delete api, upsert legacy")
	pages.wantUpdate("delete api, upsert legacy")
}

func (f *fleet) urlsWithWord(word string) (urls []string) {
	for _, match := range decodeLines[exported](f.t, f.do("search", "--json", word)) {
		urls = append(urls, match.URL)
	}
	return urls
}

func TestFullExportChangesFollowTheFilters(t *testing.T) {
	f, site := crawler(t), newLinkedSite(t)
	f.run(site.tagged("/first", "Twin"), site.page("/closing"), site.tagged("/draft", "Final"), site.page("/other"))
	f.run(site.tagged("/second", "Twin"))
	filtered := f.newIndex("--drop-duplicates", "--drop-opted-out")
	finals := f.newIndex("--where", "title = 'Final'")

	site.tagged("/first", "No longer a twin")
	site.Handle("/closing", testweb.WithHeader("X-Robots-Tag", "noai", testweb.HTML(testweb.Article("/closing"))))
	site.tagged("/draft", "Draft")
	site.Handle("/other", testweb.Status(404))
	f.run("--refresh")
	filtered.wantUpdate("delete closing, delete draft, delete first, delete other, upsert draft, upsert first, upsert second")
	finals.wantUpdate("delete closing, delete draft")

	site.page("/closing")
	f.run("--refresh")
	filtered.wantUpdate("delete closing, upsert closing")
}

package e2e

import (
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testweb"
)

// reportPDF has a heading and a paragraph on each of two pages.
func reportPDF() string {
	page := func(heading, text string) string {
		return testweb.PDFStream("", "BT /F2 20 Tf 72 700 Td ("+heading+") Tj ET BT /F1 10 Tf 72 670 Td ("+text+") Tj ET")
	}
	return testweb.PDFOf("", page("Water", "The great wheel turns all year."), page("Wind", "The sails turn in autumn."))
}

func wordSection(heading, text string) string {
	return `<p><pPr><outlineLvl val="0"/></pPr><r><t>` + heading + `</t></r></p><p><hyperlink r:id="a"><r><t>` + text + `</t></r></hyperlink></p>`
}

func slide(title, text string) string {
	return `<sp><nvSpPr><nvPr><ph type="title"/></nvPr></nvSpPr><txBody><p><r><t>` + title + `</t></r></p></txBody></sp>` +
		`<sp><txBody><p><r><t>` + text + `</t></r></p></txBody></sp>`
}

func TestDocuments(t *testing.T) {
	f := crawler(t)
	f.sub(t, "crawl", testCrawlOfDocuments)
	f.sub(t, "upgrade", testUpgradeOfPDFs)
	f.sub(t, "data", testDataFiles)
	f.sub(t, "cap", testCapOfDocuments)
	f.sub(t, "lists", testWorkbookAndArrayLists)
}

func testCrawlOfDocuments(t *testing.T, f *fleet, site linkedSite) {
	word := testweb.DOCX(wordSection("Water", "The log")).With(testweb.Parts{
		"word/_rels/document.xml.rels": testweb.Relations("a hyperlink "+site.page("/log"), "b image "+site.url("/picture")),
	}).Zip()
	const compound = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
	files := map[string]string{
		"/a.pdf":  reportPDF(),
		"/a.docx": word,
		"/a.pptx": testweb.PPTX(slide("Water", "The wheel turns all year."), slide("Wind", "The sails turn in autumn.")).Zip(),
		"/a.xlsx": testweb.XLSX(testweb.SheetData("Grain|Sacks", "Rye|4")).Zip(),
		"/a.odt":  testweb.ODF("text", "", `<h>Water</h><p>Wheel</p>`).Zip(),
		"/a.odp":  testweb.ODF("presentation", "", `<page><frame class="title"><p>Water</p></frame><frame><p>Wheel</p></frame></page>`).Zip(),
		"/a.ods":  testweb.ODF("spreadsheet", "", `<table name="Yield"><table-row><table-cell><p>Rye</p></table-cell></table-row></table>`).Zip(),
		"/a.epub": testweb.EPUB(`<h1>Water</h1><p>Wheel</p>`).Zip(),

		"/cut.docx":    word[:len(word)/2],
		"/locked.xlsx": compound + strings.Join(strings.Split("EncryptedPackage.", ""), "\x00"),
		"/old.doc":     compound + strings.Repeat("\x00", 600),
		"/old.rtf":     `{\rtf1 Rye}`,
		"/zip":         testweb.Parts{"notes.txt": "Rye"}.Zip(),
	}
	paths := slices.Sorted(maps.Keys(files))
	for i, name := range paths {
		site.Handle(name, testweb.Serve([]string{"application/octet-stream", "application/zip"}[i%2], files[name]))
	}
	f.run("--crawl", site.page("/", paths...))
	f.wantJobs("state, detail->>'reason'", "/ done, /a.docx done, /a.epub done, /a.odp done, /a.ods done, /a.odt done, /a.pdf done, /a.pptx done, /a.xlsx done, "+
		"/cut.docx failed broken_document, /locked.xlsx failed encrypted_document, /log done, /old.doc failed legacy_office, /old.rtf failed legacy_office, /zip failed archive")
	f.want("Mills The Miller 2024 application/epub+zip",
		`SELECT concat_ws(' ', title, author, extract(year FROM published_at), content_type) FROM pages WHERE url = $1`, site.url("/a.epub"))
	if site.Hits("/picture") > 0 {
		t.Error("a document has caused a request")
	}

	type chunk struct {
		URL, Anchor string
		HeadingPath []string `json:"heading_path"`
		Page        int
	}
	var got []string
	for _, c := range decodeLines[chunk](t, f.do("export", "--batch", t.Name(), "--format", "chunks", "--chunk-size", "50")) {
		if files["/"+path.Base(c.URL)] != "" {
			got = append(got, fmt.Sprint(path.Base(c.Anchor), " ", c.HeadingPath, " ", c.Page))
		}
	}
	want := []string{
		"a.docx [Water] 0", "a.epub [Water] 0", "a.odp#page=1 [Water] 1", "a.ods [Yield] 0", "a.odt [Water] 0",
		"a.pdf#page=1 [Water] 1", "a.pdf#page=2 [Wind] 2", "a.pptx#page=1 [Water] 1", "a.pptx#page=2 [Wind] 2", "a.xlsx [Sheet1] 0",
	}
	if slices.Sort(got); !slices.Equal(slices.Compact(got), want) {
		t.Errorf("the chunks are\n%q, want\n%q", got, want)
	}

	f.await(site.url("/a.pdf#page=2"), `SELECT anchor FROM search('sails autumn') WHERE url LIKE '%.pdf'`)

	outline := startMCP(t, f.Command).own(t, "read_page", object{"url": site.url("/a.pdf"), "outline": true}).list("outline")
	if len(outline) != 2 {
		t.Fatalf("outline = %v", outline)
	}
	outline[1].want(t, object{"title": "Wind", "page": 2})
}

// An older extractor stored a data file as its text.
func testDataFiles(t *testing.T, f *fleet, site linkedSite) {
	const file, table = "Grain;Sacks\nRye;4,5\n", "| Grain | Sacks |\n| --- | --- |\n| Rye | 4,5 |"
	url := string(site.Handle("/yield.csv", testweb.Serve("text/csv", file)))
	age := func() {
		f.exec(`UPDATE fetchmill.version SET markdown = '` + file + `', markdown_sha256 = sha256('` + file + `'), extractor_version = 1
			WHERE id = (SELECT version_id FROM fetchmill.page WHERE url_key = fetchmill.url_key('` + url + `'))`)
	}
	f.run(url)
	f.want(table, `SELECT markdown FROM pages WHERE url = $1`, url)
	if raw := f.do("get", "--raw", url); raw != file {
		t.Errorf("the bytes are %q", raw)
	}

	age()
	f.do("reextract", "--outdated")
	f.want(table, `SELECT markdown FROM pages WHERE url = $1`, url)
	age()
	f.run("--refresh")
	f.wantJobs("change", "/yield.csv same")
}

func testCapOfDocuments(t *testing.T, f *fleet, site linkedSite) {
	file := strings.Replace(reportPDF(), "\nxref", strings.Repeat("\n% padding", 11<<20/10)+"\nxref", 1)
	url := string(site.Handle("/large.pdf", testweb.Serve("application/pdf", file)))
	for i, test := range []struct {
		flags []string
		want  string
	}{
		{[]string{"--max-bytes", "10MiB"}, "too_large"},
		{[]string{"--max-document-bytes", "1MiB"}, "too_large"},
		{[]string{"--max-bytes", "1KiB", "--max-document-bytes", "12MiB"}, "done"},
	} {
		batch := fmt.Sprint("cap", i)
		f.enqueue(batch, []string{url}, append(test.flags, "--no-wait")...)
		f.await(test.want, `SELECT coalesce(error, state) FROM jobs WHERE batch = $1`, batch)
	}
}

// Pages of the first extractor are flat text with no anchors.
func testUpgradeOfPDFs(t *testing.T, f *fleet, site linkedSite) {
	age := func(url string) {
		f.exec(`UPDATE fetchmill.version SET markdown = 'Flat', markdown_sha256 = sha256('Flat'), anchors = NULL, extractor_version = 1
			WHERE id = (SELECT version_id FROM fetchmill.page WHERE url_key = fetchmill.url_key('` + url + `'))`)
	}
	const isUpgraded = `SELECT (markdown LIKE '# Water%# Wind%')::text FROM pages WHERE url = $1`
	url := string(site.Handle("/a.pdf", testweb.Serve("application/pdf", reportPDF())))
	f.run(url)

	age(url)
	f.run("--refresh")
	f.wantJobs("change", "/a.pdf same")
	f.want("true", isUpgraded, url)

	age(url)
	f.want("false", isUpgraded, url)
	f.do("reextract", "--outdated")
	f.want("true", isUpgraded, url)
	wantParts(t, f.do("export", "--batch", t.Name(), "--format", "chunks", "--chunk-size", "50"), "a.pdf#page=2")
	wantRequests(t, site.Site, 2)

	site.Handle("/a.pdf", testweb.Serve("application/pdf", testweb.PDF("", "Another report")))
	age(url)
	f.run("--refresh")
	f.wantJobs("change", "/a.pdf changed")
}

func testWorkbookAndArrayLists(t *testing.T, f *fleet, site linkedSite) {
	workbook, array := filepath.Join(t.TempDir(), "list.xlsx"), filepath.Join(t.TempDir(), "list.json")
	check(t, os.WriteFile(workbook, []byte(testweb.XLSX(testweb.SheetData("URL|owner", site.page("/a")+"|Ann")).Zip()), 0o600))
	check(t, os.WriteFile(array, fmt.Appendf(nil, `[{"url": %q, "owner": "Bob"}]`, site.page("/b")), 0o600))
	f.run(workbook, array)
	f.wantJobs("state, meta->>'owner'", "/a done Ann, /b done Bob")
}

package pdf

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/fetchmill/fetchmill/internal/extract/doctree"
	"github.com/fetchmill/fetchmill/internal/extract/markdown"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

var prose = []string{
	"The mill stands where the river leaves the hills, and its great",
	"wheel has turned for some three hundred years on the same",
	"axle of oak.",
}

var flowing = strings.Join(prose, " ")

// show returns the operators that draw lines. The fonts are F1, regular, F2, bold, and F3, monospaced.
func show(font string, size, x, y int, lines ...string) string {
	return fmt.Sprintf("BT /%s %d Tf %d TL %d %d Td (%s) Tj ET\n", font, size, size*6/5, x, y, strings.Join(lines, ") Tj T* ("))
}

// fileOf returns a file with a page for each list of operators.
func fileOf(pages ...string) string {
	streams := make([]string, len(pages))
	for i, operators := range pages {
		streams[i] = testweb.PDFStream("", operators)
	}
	return testweb.PDFOf("", streams...)
}

func convert(tb testing.TB, read func(doctree.File) (doctree.Document, error), file string) (doctree.Document, markdown.Text) {
	tb.Helper()
	document, err := read(doctree.File{Bytes: []byte(file), Scans: jobs.Defaults().Scans})
	if err != nil {
		tb.Fatal(err)
	}
	return document, markdown.Render([]*html.Node{document.Body}, nil, "https://example.org/a.pdf")
}

func wantMarkdown(t *testing.T, file, want string) doctree.Document {
	t.Helper()
	document, got := convert(t, shared.Read, file)
	if got.Markdown != want {
		t.Errorf("got:\n%s\n\nwant:\n%s", got.Markdown, want)
	}
	return document
}

// report has a heading scaled by the text matrix, a list, code, a ruled table and a running head.
func report() string {
	head := func(page int) string { return show("F1", 9, 72, 760, fmt.Sprint("The mill's report, sheet ", page)) }
	grid := "70 660 m 270 660 l 70 680 m 270 680 l 70 700 m 270 700 l 70 660 m 70 700 l 170 660 m 170 700 l 270 660 m 270 700 l S\n"
	return fileOf(
		head(1)+"BT /F2 1 Tf 20 0 0 20 72 700 Tm (Water) Tj ET\n"+show("F1", 10, 72, 670, prose...)+
			show("F1", 10, 72, 610, "1. Open the sluice.", "2. Grind.")+show("F3", 10, 72, 560, "for sack in sacks:", "    grind sack"),
		head(2)+show("F2", 14, 72, 715, "Yield")+grid+
			show("F1", 10, 74, 686, "Grain")+show("F1", 10, 174, 686, "Sacks")+show("F1", 10, 74, 666, "Rye")+show("F1", 10, 174, 666, "4"),
	)
}

func TestStructureAndPages(t *testing.T) {
	want := "# Water\n\n" + flowing + "\n\n1. Open the sluice.\n2. Grind.\n\n```\nfor sack in sacks:\n    grind sack\n```\n\n" +
		"## Yield\n\n| Grain | Sacks |\n| --- | --- |\n| Rye | 4 |"
	document, got := convert(t, shared.Read, report())
	anchors := []fetch.Anchor{{Fragment: "page=1"}, {Offset: strings.Index(want, "## Yield"), Fragment: "page=2"}}
	if got.Markdown != want || !slices.Equal(got.Anchors, anchors) || document.Title != "Water" || document.Partial != "" {
		t.Errorf("got %+v and %+v", document, got)
	}
}

func TestLinksAndTheStructureTree(t *testing.T) {
	marked := func(id int, operators string) string {
		return fmt.Sprintf("/P << /MCID %d >> BDC %s EMC\n", id, operators)
	}
	file := fileOf(marked(1, show("F1", 10, 72, 700, "See the log")) + marked(0, show("F1", 10, 72, 600, "Water")))
	file = strings.NewReplacer(
		"/Type /Catalog", "/Type /Catalog /Lang (en-GB) /MarkInfo << /Marked true >> /StructTreeRoot 90 0 R",
		"/Type /Page ", "/Type /Page /StructParents 0 /Annots [<< /Subtype /Link /Rect [91 695 130 712] /A << /S /URI /URI (log.html) >> >>] ",
		"\nxref", `
90 0 obj << /Type /StructTreeRoot /K [91 0 R 92 0 R] /ParentTree << /Nums [0 [91 0 R 92 0 R]] >> /RoleMap << /Chapter /H2 >> >> endobj
91 0 obj << /Type /StructElem /S /Chapter /P 90 0 R /Pg 4 0 R /K 0 >> endobj
92 0 obj << /Type /StructElem /S /P /P 90 0 R /Pg 4 0 R /K 1 >> endobj
xref`).Replace(file)
	if document := wantMarkdown(t, file, "## Water\n\nSee [the log](https://example.org/log.html)"); document.Lang != "en-GB" {
		t.Errorf("lang = %q", document.Lang)
	}
}

func TestPagesPastALimitKeepTheirTextAndNumber(t *testing.T) {
	lines := slices.Concat(prose[:2], prose[:2], prose)
	page := show("F1", 10, 72, 500, lines...)
	laidOut, asDrawn := strings.Join(lines, " "), strings.Join(lines, "  \n")
	roomy := shared.limits
	for tight, first := range map[limits]string{
		{roomy.time, 1, roomy.pageGlyphs}:  laidOut,
		{0, roomy.words, roomy.pageGlyphs}: asDrawn,
		{roomy.time, roomy.words, 10}:      asDrawn,
	} {
		document, got := convert(t, (&Engine{shared.pdfium, tight}).Read, fileOf(page, page))
		anchors := []fetch.Anchor{{Fragment: "page=1"}, {Offset: len(first) + 2, Fragment: "page=2"}}
		if got.Markdown != first+"\n\n"+asDrawn || !slices.Equal(got.Anchors, anchors) || document.Partial != "" {
			t.Errorf("with %+v: got %+v", tight, got)
		}
	}
}

func TestPagesThatAreImagesMakeAFilePartial(t *testing.T) {
	text, stamp := show("F1", 10, 72, 500, prose...), show("F1", 8, 72, 20, "Copy")
	for second, want := range map[string]jobs.PartialReason{
		"":                                 "",
		testweb.PDFImage(40, 40):           "", // a logo
		testweb.PDFImage(612, 792):         jobs.PartialPagesWithoutText,
		testweb.PDFImage(612, 792) + stamp: jobs.PartialPagesWithoutText,
		testweb.PDFImage(612, 792) + show("F2", 30, 72, 500, "A slide"): "",
	} {
		if document, got := convert(t, shared.Read, fileOf(text, second)); document.Partial != want || !strings.HasPrefix(got.Markdown, flowing) {
			t.Errorf("with %q: partial = %q, want %q, in %q", second, document.Partial, want, got.Markdown)
		}
	}
}

func TestPlaceholdersAreNoTitles(t *testing.T) {
	for declared, want := range map[string]string{
		"Microsoft Word - draft3.doc": "First line", "untitled": "First line", "mill.dvi": "First line", "slips.html": "First line",
		"pone.0115884 1..14": "First line", "265_2015_1952_Article 1383..1394": "First line",
		"On Word": "On Word", "Mills 1900-1950": "Mills 1900-1950", "A guide to robots.txt": "A guide to robots.txt", "Node.js": "Node.js",
	} {
		if document, _ := convert(t, shared.Read, testweb.PDF(declared, "First line")); document.Title != want {
			t.Errorf("%q gives %q", declared, document.Title)
		}
	}
}

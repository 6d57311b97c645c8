package office

import (
	"errors"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/fetchmill/fetchmill/internal/extract/doctree"
	"github.com/fetchmill/fetchmill/internal/extract/markdown"
	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

func convert(file string) (doctree.Document, markdown.Text, error) {
	document, err := Read(doctree.File{Bytes: []byte(file)})
	if err != nil {
		return document, markdown.Text{}, err
	}
	roots := []*html.Node{document.Body}
	if document.Parts != nil {
		roots = nil
		for part := range document.Parts {
			roots = append(roots, part.Node)
		}
	}
	return document, markdown.Render(roots, nil, "https://example.org/a"), nil
}

func wantMarkdown(t *testing.T, parts testweb.Parts, want string) markdown.Text {
	t.Helper()
	_, got, err := convert(parts.Zip())
	if err != nil || got.Markdown != want {
		t.Errorf("got %v and:\n%s\n\nwant:\n%s", err, got.Markdown, want)
	}
	return got
}

func reasonOf(err error) jobs.Reason {
	if failure, ok := errors.AsType[*jobs.Failure](err); ok && failure.Code == jobs.NoContent && failure.Message != "" {
		return failure.Reason
	}
	return ""
}

// samples has a file of each format that says "Rye".
var samples = map[string]testweb.Parts{
	docxType: testweb.DOCX(wordParagraph("", "Rye")),
	pptxType: testweb.PPTX(shape("title", drawn("", "Rye"))),
	xlsxType: testweb.XLSX(testweb.SheetData("Rye")),
	odtType:  testweb.ODF("text", "", `<p>Rye</p>`),
	odpType:  testweb.ODF("presentation", "", `<page><frame><p>Rye</p></frame></page>`),
	odsType:  testweb.ODF("spreadsheet", "", `<table name="A"><table-row><table-cell><p>Rye</p></table-cell></table-row></table>`),
	epubType: testweb.EPUB(`<p>Rye</p>`),
}

func TestTheBytesTellTheFormatAndTheMetadata(t *testing.T) {
	for mediaType, parts := range samples {
		file := parts.Zip()
		got, text, err := convert(file)
		if err != nil || !Claims([]byte(file), "application/zip") || got.MediaType != mediaType || !strings.HasSuffix(text.Markdown, "Rye") ||
			got.Title != "Mills" || got.Author != "The Miller" || !got.Created.Equal(time.Date(2024, 3, 5, 11, 0, 0, 0, time.UTC)) || got.Partial != "" {
			t.Errorf("%s: got %+v, %q, %v", mediaType, got, text.Markdown, err)
		}
	}
	if Claims([]byte(testweb.Parts{"notes.txt": "Rye"}.Zip()), docxType) {
		t.Error("a plain zip file is claimed")
	}
}

func TestAProgramsDefaultIsNoTitle(t *testing.T) {
	parts := samples[pptxType].With(testweb.Parts{"docProps/core.xml": `<core><title>PowerPoint Presentation</title><created>1601-01-01</created></core>`})
	if got, _, err := convert(parts.Zip()); err != nil || got.Title != "Rye" || !got.Created.IsZero() {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestACutFileIsBroken(t *testing.T) {
	for mediaType, parts := range samples {
		file := parts.Zip()
		for size := 0; size < len(file); size += 37 {
			if _, _, err := convert(file[:size]); reasonOf(err) != ReasonBroken {
				t.Fatalf("%s, cut at %d: got %v", mediaType, size, err)
			}
		}
		for name, part := range parts {
			if strings.Contains(part, "Rye") && mediaType != epubType { // a chapter is read as leniently as HTML
				if _, _, err := convert(parts.With(testweb.Parts{name: part[:len(part)-30]}).Zip()); reasonOf(err) != ReasonBroken {
					t.Errorf("with %s cut: got %v", name, err)
				}
			}
		}
	}
}

func TestUnreadableFilesGetTheirReason(t *testing.T) {
	for name, test := range map[string]struct {
		file string
		want jobs.Reason
	}{
		"RTF":            {`{\rtf1 Rye}`, ReasonLegacy},
		"DOC":            {compoundMagic + "W\x00o\x00r\x00d\x00", ReasonLegacy},
		"encrypted DOCX": {compoundMagic + strings.Join(strings.Split("EncryptedPackage.", ""), "\x00"), ReasonEncrypted},
		"encrypted ODT": {
			samples[odtType].With(testweb.Parts{"META-INF/manifest.xml": `<manifest><file-entry><encryption-data/></file-entry></manifest>`}).Zip(), ReasonEncrypted,
		},
		"DRM":         {samples[epubType].With(testweb.Parts{"META-INF/encryption.xml": `<e><CipherReference URI="book/1.xhtml"/></e>`}).Zip(), ReasonEncrypted},
		"drawing":     {testweb.ODF("graphics", "", "").Zip(), ReasonArchive},
		"deep XML":    {testweb.DOCX(strings.Repeat("<ins>", 300)).Zip(), ReasonTooHeavy},
		"far columns": {testweb.XLSX(`<sheetData>` + strings.Repeat(`<row><c r="XFD1"><v>1</v></c></row>`, 7000) + `</sheetData>`).Zip(), ReasonTooHeavy},
		"repeated cells": {
			testweb.ODF("spreadsheet", "", `<table><table-row number-rows-repeated="1000000"><table-cell number-columns-repeated="999"><p>a</p></table-cell></table-row></table>`).Zip(),
			ReasonTooHeavy,
		},
		"an entity that names a file": {
			testweb.DOCX("").With(testweb.Parts{"word/document.xml": `<!DOCTYPE d [<!ENTITY e SYSTEM "office.go">]><document><body><p><r><t>&e;</t></r></p></body></document>`}).Zip(),
			ReasonBroken,
		},
	} {
		if _, _, err := convert(test.file); reasonOf(err) != test.want {
			t.Errorf("%s: got %v, want %s", name, err, test.want)
		}
	}
}

func TestAMissingPartMakesADocumentPartial(t *testing.T) {
	for missing, parts := range map[string]testweb.Parts{
		"ppt/slides/slide1.xml":    testweb.PPTX(shape("", drawn("", "Rye")), ""),
		"xl/worksheets/sheet2.xml": testweb.XLSX(testweb.SheetData("Rye"), ""),
		"book/1.xhtml":             testweb.EPUB("Rye", ""),
		"an included file":         testweb.DOCX(wordParagraph("", "Rye") + `<altChunk/>`),
	} {
		delete(parts, missing)
		if got, text, err := convert(parts.Zip()); err != nil || got.Partial != jobs.PartialUnreadParts || !strings.HasSuffix(text.Markdown, "Rye") {
			t.Errorf("without %s: got %+v, %q, %v", missing, got, text.Markdown, err)
		}
	}
}

var book = testweb.EPUB(
	`<h1 id="one">Water</h1><p>See<a id="x"/> <a href="1.xhtml#two">below</a>,<br/>and <a href="https://example.org/log">the log</a>.<img src="a.png" alt="Wheel"/></p>`,
	`<h2>Wind</h2><p hidden="">Secret</p><pre>grind(sack)</pre><script>steal()</script>`,
)

func TestEPUB(t *testing.T) {
	// Many books list their fonts as encrypted.
	parts := book.With(testweb.Parts{"META-INF/encryption.xml": `<e><CipherReference URI="book/font.otf"/></e>`})
	wantMarkdown(t, parts, "# Water\n\nSee below,  \nand [the log](https://example.org/log).\n\n## Wind\n\n```\ngrind(sack)\n```")
}

// fuzzPart changes one part of a file, since nearly every change to a zip file only breaks it.
func fuzzPart(f *testing.F, parts testweb.Parts) {
	for name, part := range parts {
		f.Add(name, part)
	}
	f.Fuzz(func(t *testing.T, name, part string) {
		wantAnOutcome(t, parts.With(testweb.Parts{name[:min(len(name), 99)]: part}).Zip())
	})
}

func wantAnOutcome(t *testing.T, file string) {
	if _, text, err := convert(file); err != nil && reasonOf(err) == "" || !utf8.ValidString(text.Markdown) || strings.Contains(text.Markdown, "\x00") {
		t.Errorf("got %q, %v", text.Markdown, err)
	}
}

func FuzzDOCX(f *testing.F) { fuzzPart(f, wordFile(allWordBodies())) }
func FuzzPPTX(f *testing.F) { fuzzPart(f, slides) }
func FuzzXLSX(f *testing.F) { fuzzPart(f, excelBook) }
func FuzzODT(f *testing.F)  { fuzzPart(f, openText) }
func FuzzODP(f *testing.F)  { fuzzPart(f, openSlides) }
func FuzzODS(f *testing.F)  { fuzzPart(f, openBook) }
func FuzzEPUB(f *testing.F) { fuzzPart(f, book) }

func FuzzZip(f *testing.F) {
	for _, parts := range samples {
		f.Add(parts.Zip())
	}
	f.Fuzz(func(t *testing.T, file string) {
		Claims([]byte(file), "")
		wantAnOutcome(t, file)
	})
}

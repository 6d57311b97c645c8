// Package pdf reads PDF files. It runs in a child process of package documents.
//
// Package pdfium reports the glyphs, rules and tags of each page, package ocr does the same for a page that is an image,
// and package layout turns them into headings, paragraphs, lists and tables.
package pdf

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"github.com/fetchmill/fetchmill/internal/extract/doctree"
	"github.com/fetchmill/fetchmill/internal/extract/pdf/ocr"
	"github.com/fetchmill/fetchmill/internal/extract/pdf/pdfium"
	"github.com/fetchmill/fetchmill/jobs"
)

// The CPU time that Engine.Read and Engine.ReadScans may take. Their caller enforces that, by ending the process.
const (
	MaxCPU     = 30 * time.Second
	MaxScanCPU = ocrTime + ocr.PageCPU + 4*MaxCPU
)

const (
	maxText = 32 << 20
	// ocrTime is the CPU time that Tesseract gets for a file's pages.
	ocrTime = 20 * time.Minute
)

// limits bound the layout. Pages past them are kept as plain text.
type limits struct {
	// time is when the last page should have been read. The rest of MaxCPU is for building and writing the tree.
	time time.Duration
	// words bounds the memory, and pageGlyphs the time that one page takes.
	words, pageGlyphs int
}

// Engine is a running PDFium. It is not safe for concurrent use, and of no more use after ReasonTooHeavy.
type Engine struct {
	pdfium *pdfium.Engine
	limits limits
}

// Start compiles PDFium, or loads it from under cacheDir if that is not empty.
func Start(cacheDir string) (*Engine, error) {
	if cacheDir != "" {
		cacheDir = filepath.Join(cacheDir, "pdfium")
	}
	engine, err := pdfium.Start(cacheDir)
	return &Engine{engine, limits{time: MaxCPU / 2, words: 400_000, pageGlyphs: 50_000}}, err
}

// Read returns a file's content, without that of scanned pages. The error is a *jobs.Failure.
func (e *Engine) Read(file doctree.File) (doctree.Document, error) {
	return e.read(file, nil)
}

// ReadScans is Read, with Tesseract for the scanned pages.
func (e *Engine) ReadScans(file doctree.File) (doctree.Document, error) {
	tesseract, err := ocr.Find(context.Background(), file.Scans.OCRLang)
	if err != nil {
		return doctree.Document{}, Scanned(err)
	}
	return e.read(file, &tesseract)
}

func (e *Engine) read(file doctree.File, tesseract *ocr.Tesseract) (doctree.Document, error) {
	collector := collectBetweenPages()
	defer collector.restore()
	opened, err := e.pdfium.Open(file.Bytes)
	if err != nil {
		return doctree.Document{}, failureOf(err)
	}
	defer opened.Close()
	if isPlaceholder(opened) {
		return doctree.Document{}, unreadable(ReasonXFA)
	}
	if file.Plain {
		return plainText(opened, collector)
	}
	document := doctree.Document{
		Title: titleOf(opened.Info("Title")), Author: cleanText(opened.Info("Author")),
		Lang: cleanText(opened.Language()), Created: parseDate(opened.Info("CreationDate")),
	}
	r := newReading(opened, e.limits, tesseract)
	if err := eachPage(opened, collector, r.addPage); err != nil {
		return doctree.Document{}, err
	}
	if r.textSize == 0 {
		return doctree.Document{}, r.whyEmpty()
	}
	switch {
	case len(r.unread) > 0:
		document.Partial = jobs.PartialPagesWithoutText
	case opened.IsDynamicForm() || opened.HasAttachments():
		document.Partial = jobs.PartialUnreadParts
	}
	collector.restore()
	document.Body = r.layout.Tree()
	if document.Title == "" {
		document.Title = openingLine(document.Body)
	}
	noteUnread(document.Body, r.unread)
	return document, nil
}

// isPlaceholder recognises an XFA form whose only page asks for another program.
func isPlaceholder(file *pdfium.Document) bool {
	const longestNotice = 1500
	if !file.IsDynamicForm() || file.PageCount() > 1 {
		return false
	}
	page := file.Page(1)
	if page == nil {
		return true
	}
	defer page.Close()
	return page.Length() < longestNotice && len(page.Annotations().Entries) == 0
}

// plainText returns the lines as they are drawn, with a blank one between pages.
func plainText(file *pdfium.Document, collector *collector) (doctree.Document, error) {
	var pages []string
	size := 0
	err := eachPage(file, collector, func(_ int, page *pdfium.Page) error {
		text := textOf(page)
		if pages, size = append(pages, text), size+len(text); size > maxText {
			return TooHeavy()
		}
		return nil
	})
	if err == nil && size == 0 {
		err = unreadable(ReasonScanned)
	}
	return doctree.Document{Plain: strings.Join(pages, "\n\n")}, err
}

// textOf returns a page's lines, and after them its fields and notes.
func textOf(page *pdfium.Page) string {
	if page == nil {
		return ""
	}
	lines := []string{page.Text()}
	for _, entry := range entriesOf(page.Annotations().Entries) {
		lines = append(lines, cmp.Or(entry.Name, "Note")+": "+entry.Text)
	}
	return strings.TrimSpace(cleanText(strings.Join(lines, "\n")))
}

// eachPage visits the pages in order, with nil for one that is damaged. It fails if all are.
func eachPage(file *pdfium.Document, collector *collector, visit func(number int, page *pdfium.Page) error) error {
	verdict := pdfium.ErrBroken
	for number := range file.PageCount() {
		page := file.Page(number + 1)
		if err := visit(number+1, page); err != nil {
			return err
		}
		if page != nil {
			page.Close()
			verdict = nil
		}
		if file.Err() != nil {
			break
		}
		collector.collectIfDue()
	}
	if err := errors.Join(file.Err(), verdict); err != nil {
		return failureOf(err)
	}
	return nil
}

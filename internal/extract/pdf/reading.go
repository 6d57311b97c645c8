package pdf

import (
	"context"
	"errors"
	"slices"
	"time"
	"unicode"

	"github.com/fetchmill/fetchmill/internal/extract/doctree"
	"github.com/fetchmill/fetchmill/internal/extract/pdf/layout"
	"github.com/fetchmill/fetchmill/internal/extract/pdf/ocr"
	"github.com/fetchmill/fetchmill/internal/extract/pdf/pdfium"
)

const (
	// A page with no text is a scan if images cover more than a logo would. One with a stamp must be nearly covered.
	scanShare, stampedScanShare = 0.05, 0.7
	// longestStamp is in characters, and stampMargin a share of the page's height.
	longestStamp, stampMargin = 200, 0.08
)

// reading decides for each page of a file whether it is laid out, kept as plain text or read by OCR.
type reading struct {
	layout layout.Document
	limits limits
	// tesseract is nil if scans stay unread, and ocrErr is its last failure.
	tesseract *ocr.Tesseract
	ocrErr    error

	pages int
	// began and the times below are CPU times.
	began time.Duration
	// describing is the time that layout has added to the loading of pages, and recognizing the time that OCR has.
	describing, recognizing time.Duration
	// textSize is about the bytes of text so far.
	textSize int
	// unread has the numbers of the pages whose text is missing.
	unread []int
}

func newReading(file *pdfium.Document, limits limits, tesseract *ocr.Tesseract) *reading {
	return &reading{
		layout: layout.Document{Bookmarks: file.Bookmarks()}, limits: limits, tesseract: tesseract,
		pages: file.PageCount(), began: doctree.CPUTime(),
	}
}

// addPage takes nil for a damaged page.
func (r *reading) addPage(number int, page *pdfium.Page) error {
	switch {
	case page == nil:
		r.unread = append(r.unread, number)
		r.layout.AddText("")
	case page.Length() > longestStamp && !r.hasRoomFor(number, page):
		text := textOf(page)
		r.textSize += len(text)
		r.layout.AddText(text)
	default:
		began := doctree.CPUTime()
		drawing, recognizing := page.Drawing(), r.recognizing
		if isScan(page, drawing) {
			drawing = r.recognize(number, page, drawing)
		}
		drawing.Entries = entriesOf(drawing.Entries)
		r.textSize += countGlyphs(drawing, isLegible)
		for _, entry := range drawing.Entries {
			r.textSize += len(entry.Text)
		}
		r.layout.AddPage(drawing)
		r.describing += doctree.CPUTime() - began - (r.recognizing - recognizing)
	}
	if r.textSize > maxText {
		return TooHeavy()
	}
	return nil
}

// hasRoomFor reports whether a page can be laid out, and there is still time to load all that follow.
func (r *reading) hasRoomFor(number int, page *pdfium.Page) bool {
	loading := doctree.CPUTime() - r.began - r.describing - r.recognizing
	// The first pages say little about the others: they load the fonts, and the cover's image.
	const fewestSamples = 50
	expected := r.describing + loading/time.Duration(max(number, min(fewestSamples, r.pages)))*time.Duration(r.pages)
	return expected < r.limits.time && r.layout.Words() < r.limits.words && page.Length() <= r.limits.pageGlyphs
}

// recognize returns what Tesseract reads on a page, or else the little that the page has.
func (r *reading) recognize(number int, page *pdfium.Page, drawn layout.Drawing) layout.Drawing {
	if isGarbled(drawn) {
		drawn.Glyphs = nil
	}
	if r.tesseract == nil || r.recognizing > ocrTime {
		r.unread = append(r.unread, number)
		return drawn
	}
	defer func(began time.Duration) { r.recognizing += doctree.CPUTime() - began }(doctree.CPUTime())
	image, err := page.Render()
	var recognized layout.Drawing
	if err == nil {
		recognized, err = r.tesseract.Read(context.Background(), image.PGM, image.Resolution)
	}
	if err != nil {
		r.unread, r.ocrErr = append(r.unread, number), err
	}
	if len(recognized.Glyphs) == 0 {
		return drawn
	}
	return recognized
}

// whyEmpty returns the failure of a file that gave no text.
func (r *reading) whyEmpty() error {
	switch {
	case r.ocrErr != nil:
		return Scanned(r.ocrErr)
	case r.tesseract != nil:
		return Scanned(errors.New("Tesseract finds none in its images"))
	default:
		return unreadable(ReasonScanned)
	}
}

// isScan reports whether a page shows text that its glyphs do not give: they are none, garbled, or only a stamp in the margin.
func isScan(page *pdfium.Page, drawing layout.Drawing) bool {
	glyphs := countGlyphs(drawing, func(rune) bool { return true })
	margin := stampMargin * drawing.Height()
	isInBody := func(g layout.Glyph) bool {
		return g.Run != nil && g.Bottom > drawing.Top+margin && g.Top < drawing.Bottom-margin
	}
	switch {
	case glyphs == 0:
		return page.Pictured() > scanShare
	case glyphs <= longestStamp && !slices.ContainsFunc(drawing.Glyphs, isInBody):
		return page.Pictured() > stampedScanShare
	default:
		return isGarbled(drawing)
	}
}

// isGarbled recognises a page in fonts that do not say which characters their glyphs are.
func isGarbled(drawing layout.Drawing) bool {
	illegible := countGlyphs(drawing, func(r rune) bool { return !isLegible(r) })
	return illegible > longestStamp/4 && illegible > countGlyphs(drawing, isLegible)
}

func isLegible(r rune) bool {
	return unicode.IsGraphic(r) && r != unicode.ReplacementChar || unicode.Is(unicode.Cs, r)
}

func countGlyphs(drawing layout.Drawing, test func(rune) bool) (n int) {
	for i := range drawing.Glyphs {
		if g := &drawing.Glyphs[i]; g.Run != nil && test(g.Rune) {
			n++
		}
	}
	return n
}

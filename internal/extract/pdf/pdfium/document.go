package pdfium

import (
	"cmp"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/fetchmill/fetchmill/internal/extract/pdf/layout"
)

// Why a file or a page does not open.
var (
	ErrEncrypted = errors.New("the PDF needs a password")
	ErrBroken    = errors.New("the PDF is damaged")
)

// The values of FPDF_GetLastError.
const errPassword, errSecurity = 4, 5

// maxBookmarks also ends an outline that runs in a circle.
const maxBookmarks = 20_000

// Document is an open file.
type Document struct {
	*Engine
	handle, data uint64
	// form is PDFium's view of the fields, and formInfo the callbacks that it is given, which are none. Both are 0 until needed.
	form, formInfo uint64
	// hasAttachments says that a page that was read has a file attached to it.
	hasAttachments bool
}

// Open copies a file into PDFium's memory.
func (e *Engine) Open(file []byte) (*Document, error) {
	size := uint64(len(file))
	d := &Document{Engine: e, data: e.allocate(size + 1)}
	if e.err != nil {
		return nil, e.err
	}
	copy(e.memory[d.data:], file)
	if d.handle = e.call("FPDF_LoadMemDocument", d.data, size, 0); d.handle != 0 {
		return d, nil
	}
	code := e.call("FPDF_GetLastError")
	e.call("free", d.data)
	if code == errPassword || code == errSecurity {
		return nil, ErrEncrypted
	}
	return nil, cmp.Or(e.err, ErrBroken)
}

// Close frees the file.
func (d *Document) Close() {
	if d.formInfo != 0 {
		d.call("FPDFDOC_ExitFormFillEnvironment", d.form)
		d.call("free", d.formInfo)
	}
	d.call("FPDF_CloseDocument", d.handle)
	d.call("free", d.data)
}

// PageCount returns how many pages the file claims to have.
func (d *Document) PageCount() int { return max(d.number("FPDF_GetPageCount", d.handle), 0) }

// Info returns an entry of the information dictionary, such as Title.
func (d *Document) Info(key string) string {
	return d.wideString("FPDF_GetMetaText", d.handle, d.argument(key))
}

// Language returns the language that the file declares.
func (d *Document) Language() string { return d.wideString("FPDFCatalog_GetLanguage", d.handle) }

// Bookmarks returns the file's outline, each entry before its children.
func (d *Document) Bookmarks() []layout.Bookmark {
	var bookmarks []layout.Bookmark
	seen := map[uint64]bool{0: true}
	var walk func(parent uint64, level int)
	walk = func(parent uint64, level int) {
		entry := d.call("FPDFBookmark_GetFirstChild", d.handle, parent)
		for ; !seen[entry] && len(seen) <= maxBookmarks; entry = d.call("FPDFBookmark_GetNextSibling", d.handle, entry) {
			seen[entry] = true
			bookmarks = append(bookmarks, layout.Bookmark{
				Title: d.wideString("FPDFBookmark_GetTitle", entry), Level: level,
				Page: 1 + d.number("FPDFDest_GetDestPageIndex", d.handle, d.call("FPDFBookmark_GetDest", d.handle, entry)),
			})
			walk(entry, level+1)
		}
	}
	walk(0, 1)
	return bookmarks
}

// Page is a loaded page.
type Page struct {
	*Engine
	document     *Document
	handle, text uint64
	// inForm says that the form has been told of the page.
	inForm bool
}

// Page loads the page with this number, counted from 1. It returns nil if the page is damaged.
func (d *Document) Page(number int) *Page {
	handle := d.call("FPDF_LoadPage", d.handle, uint64(max(number-1, 0)))
	if handle == 0 {
		return nil
	}
	return &Page{Engine: d.Engine, document: d, handle: handle, text: d.call("FPDFText_LoadPage", handle)}
}

// Close frees the page.
func (p *Page) Close() {
	if p.inForm {
		p.call("FORM_OnBeforeClosePage", p.handle, p.document.form)
	}
	p.call("FPDFText_ClosePage", p.text)
	p.call("FPDF_ClosePage", p.handle)
}

// Length returns the number of the page's characters.
func (p *Page) Length() int { return max(p.number("FPDFText_CountChars", p.text), 0) }

// Text returns the page's lines in the order in which they are drawn.
func (p *Page) Text() string {
	count := p.count("FPDFText_CountChars", p.text)
	buffer := p.allocate(2*count + 2)
	defer p.call("free", buffer)
	written := p.count("FPDFText_GetText", p.text, 0, count, buffer)
	return decodeUTF16(p.memory[buffer:][:2*written])
}

// Drawing returns all that layout needs to know of the page.
func (p *Page) Drawing() layout.Drawing {
	p.call("FPDF_GetPageBoundingBox", p.handle, p.scratch)
	drawing := layout.Drawing{Box: p.rectangle()}
	drawing.Glyphs, drawing.Links = p.glyphs(), p.links()
	shapes, notes := p.shapes(), p.Annotations()
	drawing.Rules, drawing.Dots, drawing.Shades = slices.Concat(shapes.rules, notes.strikes), shapes.dots, shapes.rows()
	drawing.Entries = notes.Entries
	for _, glyph := range drawing.Glyphs {
		if glyph.Run != nil && glyph.Run.Mark != layout.Unmarked {
			drawing.Tags = p.tags()
			break
		}
	}
	return drawing
}

// rectangle reads four floats that give two opposite corners.
func (p *Page) rectangle() layout.Box {
	return boxOf(p.floatAt(0), p.floatAt(1), p.floatAt(2), p.floatAt(3))
}

// quadrilateral reads eight floats that give four corners.
func (p *Page) quadrilateral() layout.Box {
	return p.rectangle().Union(boxOf(p.floatAt(4), p.floatAt(5), p.floatAt(6), p.floatAt(7)))
}

// boxOf turns two corners in PDF's coordinates, where y grows upward, into layout's.
func boxOf(x0, y0, x1, y1 float64) layout.Box {
	return layout.Box{Left: min(x0, x1), Top: -max(y0, y1), Right: max(x0, x1), Bottom: -min(y0, y1)}
}

const maxLinks = 2000

// links returns the areas that lead to a URL. Those that lead to another page of the file are left out.
func (p *Page) links() []layout.Link {
	var links []layout.Link
	for position := uint64(0); len(links) < maxLinks; {
		binary.LittleEndian.PutUint32(p.memory[p.slot(0):], uint32(position)) //nolint:gosec // it was read from 32 bits
		if p.call("FPDFLink_Enumerate", p.handle, p.slot(0), p.slot(1)) == 0 {
			break
		}
		link := p.uintAt(1)
		position = p.uintAt(0)
		url := p.narrowString("FPDFAction_GetURIPath", p.document.handle, p.call("FPDFLink_GetAction", link))
		if url == "" {
			continue
		}
		quads := min(p.count("FPDFLink_CountQuadPoints", link), maxLinks)
		for i := range quads { // one for each line of the link's text
			p.call("FPDFLink_GetQuadPoints", link, i, p.scratch)
			links = append(links, layout.Link{Box: p.quadrilateral(), URL: url})
		}
		if quads == 0 && p.call("FPDFLink_GetAnnotRect", link, p.scratch) != 0 {
			links = append(links, layout.Link{Box: p.rectangle(), URL: url})
		}
	}
	return links
}

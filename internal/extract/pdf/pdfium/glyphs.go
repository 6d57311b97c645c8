package pdfium

import (
	"math"
	"regexp"
	"unicode"

	"github.com/fetchmill/fetchmill/internal/extract/doctree"
	"github.com/fetchmill/fetchmill/internal/extract/pdf/layout"
)

// The flags of a font descriptor.
const (
	flagItalic    = 1 << 6
	flagForceBold = 1 << 18
)

// The modes in which text is rendered.
const (
	// fillAndStroke emboldens a font that has no bold face.
	fillAndStroke = 2
	// invisible is the text that OCR has laid over a scan.
	invisible = 3
)

var (
	boldName   = regexp.MustCompile(`(?i:bold|black|heavy|demi|-medi(ital)?$)|^(CM|SF|EC)(SS)?[BS]X|^CMB\d|[-.+,](B|BI|Bd\w*|Blk\w*|SB|W[6-9])(\+\w+)?$|T[BZ]I?$`)
	italicName = regexp.MustCompile(`(?i:ital|oblique)|^(CM|SF|EC)(BX)?(TI|SL)|It$|[-.+,]B?I(\+\w+)?$`)
	monoName   = regexp.MustCompile(`(?i)mono($|[^t])|courier|consol|menlo|monaco|typewriter|NimbusMon|code(pro|-|$)|^(CM|SF|EC)(I|SL)?TT|txtt|t1xtt`)
	subsetTag  = regexp.MustCompile(`^[A-Z]{6}\+`)
)

// glyphs returns the characters with the spaces and line ends that PDFium infers between them.
func (p *Page) glyphs() []layout.Glyph {
	glyphs := make([]layout.Glyph, p.Length())
	fonts := map[uint64]layout.Font{}
	var run *layout.Run
	var object uint64
	var symbols doctree.SymbolFont
	for i := range uint64(len(glyphs)) {
		glyph := &glyphs[i]
		if glyph.Rune = rune(p.number("FPDFText_GetUnicode", p.text, i)); unicode.IsSpace(glyph.Rune) { //nolint:gosec // it has 32 bits
			continue
		}
		if next := p.call("FPDFText_GetTextObject", p.text, i); next != object && next != 0 {
			object, run = next, p.run(next, i, fonts)
			symbols = doctree.SymbolFontOf(run.Font.Name)
		}
		// A font may give its codes for characters. No symbol font has Latin letters.
		isCode := doctree.IsPrivateCode(glyph.Rune) || glyph.Rune < 0x80 || symbols != doctree.Symbol
		if shown := symbols.Shows(glyph.Rune); isCode && shown > ' ' {
			glyph.Rune = shown
		}
		p.call("FPDFText_GetLooseCharBox", p.text, i, p.scratch)
		glyph.Box, glyph.Run = p.rectangle(), run
	}
	return glyphs
}

// run describes a text object, given the index of one of its characters.
func (p *Page) run(object, index uint64, fonts map[uint64]layout.Font) *layout.Run {
	handle := p.call("FPDFTextObj_GetFont", object)
	font, known := fonts[handle]
	if !known {
		font = p.font(handle)
		fonts[handle] = font
	}
	mode := p.number("FPDFTextObj_GetTextRenderMode", object)
	font.Bold, font.Estimated = font.Bold || mode == fillAndStroke, mode == invisible

	p.call("FPDFTextObj_GetFontSize", object, p.scratch)
	size := p.floatAt(0)
	p.call("FPDFText_GetMatrix", p.text, index, p.scratch)
	m := p.matrix()
	if width := math.Hypot(m.a, m.b); width > 0 {
		font.Size = math.Abs(size*(m.a*m.d-m.b*m.c)) / width // the height across the baseline, which a slant does not change
	}
	p.call("FPDFText_GetCharOrigin", p.text, index, p.slot(0), p.slot(2))
	run := &layout.Run{Font: font, X: p.doubleAt(0), Y: -p.doubleAt(2), Angle: math.Atan2(m.b*size, m.a*size), Mark: layout.Unmarked}

	for i := range p.count("FPDFPageObj_CountMarks", object) {
		if i == 0 {
			run.Mark = layout.Mark(max(p.number("FPDFPageObj_GetMarkedContentID", object), -1))
		}
		if run.Mark == layout.Unmarked && p.markName(p.call("FPDFPageObj_GetMark", object, i)) == "Artifact" {
			run.Mark = layout.Artifact
		}
	}
	return run
}

func (p *Page) markName(mark uint64) string {
	const room = 64
	if p.call("FPDFPageObjMark_GetName", mark, p.slot(1), room, p.slot(0)) == 0 || p.uintAt(0) > room {
		return ""
	}
	return decodeUTF16(p.memory[p.slot(1):][:p.uintAt(0)])
}

func (p *Page) font(handle uint64) layout.Font {
	name := subsetTag.ReplaceAllString(p.narrowString("FPDFFont_GetBaseFontName", handle), "")
	flags := p.count("FPDFFont_GetFlags", handle)
	return layout.Font{
		Name: name, Bold: flags&flagForceBold != 0 || boldName.MatchString(name),
		Italic: flags&flagItalic != 0 || italicName.MatchString(name), Mono: monoName.MatchString(name),
	}
}

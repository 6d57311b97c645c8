package layout

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const (
	// ascent and descent, in ems, are how far a word is taken to reach above and below its baseline.
	ascent, descent = 0.75, 0.2
	// pdfiumHyphen is what PDFium makes of a hyphen at the end of a line.
	pdfiumHyphen = 2
	softHyphen   = '\u00ad'
	// leader stands for the dots that lead to a page number.
	leader = "…"
)

// style is shared by all words that have it.
type style struct {
	Font
	markup
}

// markup is what lies over text.
type markup struct {
	url    string
	struck bool
}

type styles map[style]*style

func (s styles) shared(key style) *style {
	if s[key] == nil {
		s[key] = new(key)
	}
	return s[key]
}

// word is text with no space in it, in one style and one direction.
type word struct {
	Box
	*style
	text string
	base float64
	// order is the word's place in the order of drawing.
	order int32
	mark  Mark
	// spaced says that a space comes first: in the order of drawing, and once the word is in a line, in that of reading.
	spaced bool
	// turned says that it runs in another direction than most of the page.
	turned bool
	// table is set if this stands for a whole ruled table, which is placed on the page as a word is.
	table *table
}

// wordReader gathers glyphs into words.
type wordReader struct {
	frame
	page    *page
	links   []Link
	strikes strikes
	styles  styles
	fonts   map[Font]Font

	// glyphs are those of the unfinished word, in the page's frame.
	glyphs []Glyph
	base   float64
	turned bool
	spaced bool
	markup markup
	// kept is the box of the last glyph that was kept.
	kept Box
}

func newPage(drawing Drawing, styles styles) *page {
	f := frameOf(drawing)
	p := &page{
		Box: f.place(drawing.Box), rules: f.placeAll(drawing.Rules), dots: f.placeAll(drawing.Dots), shades: f.placeAll(drawing.Shades),
		tags: drawing.Tags, mirrored: f.mirrored, words: make([]word, 0, len(drawing.Glyphs)/5),
	}
	r := wordReader{
		frame: f, page: p, links: drawing.Links, styles: styles,
		fonts: measureFonts(drawing.Glyphs, f), strikes: newStrikes(p.rules, drawing.Glyphs, f),
	}
	for _, g := range drawing.Glyphs {
		r.read(g)
	}
	r.endWord()
	p.words = collapseLeaders(p.words)
	lowerDropCaps(p.words)
	if len(drawing.Entries) > 0 {
		p.addEntries(drawing.Entries, f, styles)
	}
	return p
}

func (r *wordReader) read(g Glyph) {
	switch {
	case g.Run == nil || unicode.IsSpace(g.Rune):
		r.endWord()
		r.spaced = r.spaced || g.Rune != '\r' && g.Rune != '\n' // PDFium also ends a line before a superscript
		return
	case g.Rune == pdfiumHyphen || g.Rune == 0xFFFE:
		g.Rune = '-'
	case unicode.IsControl(g.Rune) || g.Rune < 0 || g.Rune == '\u200b' || g.Rune == '\ufeff':
		return
	}
	// What lies beside the page is the facing one of a spread, unless a line or a row that is too long leads there.
	if isBeside := g.Right < r.Left || g.Left > r.Right; isBeside && !near(g.Bottom, r.kept.Bottom, g.Height()/2) {
		return
	}
	r.kept = g.Box
	var over markup
	if i := slices.IndexFunc(r.links, func(l Link) bool { return l.holdsCenterOf(g.Box) }); i >= 0 {
		over.url = r.links[i].URL
	}
	base, turned := r.baseline(g), r.directionOf(g) != r.main
	g.Box = r.place(g.Box)
	over.struck = !turned && r.strikes.isStrike(r.strikes.through(g.Box, base, g.Run.Font.Size))
	if len(r.glyphs) > 0 && (turned != r.turned || over != r.markup || !r.continues(g, base)) {
		r.endWord()
	}
	if len(r.glyphs) == 0 {
		r.base, r.turned, r.markup = base, turned, over
	}
	r.glyphs = append(r.glyphs, g)
}

// continues reports whether a glyph belongs to the unfinished word.
func (r *wordReader) continues(g Glyph, base float64) bool {
	before := last(r.glyphs)
	size := r.fonts[g.Run.Font].Size
	gap := max(g.Left-before.Right, before.Left-g.Right) / size
	switch {
	case unicode.Is(unicode.Mn, g.Rune) || accents[g.Rune] != 0 && gap < 0:
		return gap < 0.5
	case accents[before.Rune] != 0 && gap < 0:
		return true
	case g.Run.Font != before.Run.Font || g.Run.Mark != before.Run.Mark:
		return false
	case r.turned:
		return gap < 1
	case !near(base, r.base, 0.3*size) || gap > r.letterSpacing()/size+wordGap:
		return false
	case g.Run != before.Run && g.Box != before.Box && !r.bidirectional && g.Left < before.Right-0.4*size:
		return false // the text of one cell runs into the next
	case r.bidirectional:
		// Punctuation takes the direction of its neighbours, so each sign is placed by itself.
		class := classOf(g.Rune)
		return class != neutral && class == classOf(r.glyphs[0].Rune)
	default:
		return true
	}
}

// letterSpacing returns how far apart the unfinished word's letters are, or may be.
func (r *wordReader) letterSpacing() float64 {
	a, b := r.glyphs[0], r.glyphs[min(1, len(r.glyphs)-1)]
	if len(r.glyphs) == 1 {
		return 0.3 * r.fonts[a.Run.Font].Size
	}
	return max(b.Left-a.Right, a.Left-b.Right, 0)
}

func (r *wordReader) endWord() {
	if len(r.glyphs) == 0 {
		return
	}
	first := r.glyphs[0]
	w := word{Box: first.Box, style: r.styles.shared(style{r.fonts[first.Run.Font], r.markup}), mark: first.Run.Mark, spaced: r.spaced}
	w.order = int32(len(r.page.words) + len(r.page.turned)) //nolint:gosec // a page has far fewer
	for _, g := range r.glyphs {
		w.Box = w.Union(g.Box)
	}
	if isRightToLeft(first.Rune) && !r.turned {
		orderRightToLeft(r.glyphs, r.mirrored)
	}
	w.text = spell(r.glyphs)
	if r.turned {
		w.base, w.turned = w.Bottom, true
		r.page.turned = append(r.page.turned, w)
	} else {
		w.setBase(r.base)
		r.page.words = append(r.page.words, w)
	}
	r.glyphs, r.spaced = r.glyphs[:0], false
}

func (w *word) setBase(base float64) {
	w.base, w.Top, w.Bottom = base, base-ascent*w.Size, base+descent*w.Size
}

// accents maps the signs that TeX draws over a letter to their combining forms.
var accents = map[rune]rune{
	'´': 0x301, '`': 0x300, '¨': 0x308, 'ˆ': 0x302, '˜': 0x303, '¯': 0x304,
	'˘': 0x306, '˙': 0x307, '˚': 0x30A, '˝': 0x30B, 'ˇ': 0x30C, '¸': 0x327,
}

// symbolBullets are the private codes that Word's bullets have, in the fonts Symbol and Wingdings.
const symbolBullets = "\uf0b7\uf0a7\uf0a8\uf0d8\uf0fc\uf076\uf06e\uf06c\uf0e8\uf0b0"

func spell(glyphs []Glyph) string {
	text := make([]byte, 0, 64)
	for i := 0; i < len(glyphs); i++ {
		r, next := glyphs[i].Rune, glyphs[min(i+1, len(glyphs)-1)]
		switch {
		case r < '`' || 'a' <= r && r < utf8.RuneSelf:
			text = append(text, byte(r))
		case utf16.IsSurrogate(r):
			text = utf8.AppendRune(text, utf16.DecodeRune(r, next.Rune))
			i++
		case accents[r] != 0 && unicode.IsLetter(next.Rune) && next.Left < glyphs[i].centerX():
			text = append(text, strings.ReplaceAll(string(next.Rune), "ı", "i")+string(accents[r])...)
			i++
		case accents[r] != 0 && i > 0 && unicode.IsLetter(glyphs[i-1].Rune) && glyphs[i].centerX() < glyphs[i-1].Right:
			text = utf8.AppendRune(text, accents[r])
		case 0xFB00 <= r && r <= 0xFDFF, 0xFE70 <= r && r <= 0xFEFC, 0x2F00 <= r && r <= 0x2FDF:
			// Ligatures, shapes and radicals stand for letters.
			text = norm.NFKC.AppendString(text, string(r))
		case strings.ContainsRune(symbolBullets, r):
			text = append(text, "•"...)
		default:
			text = utf8.AppendRune(text, r)
		}
	}
	return string(norm.NFC.Bytes(text))
}

// measureFonts corrects what the fonts say of themselves by the widths of their glyphs.
// A bitmap font may have any size, and a font's name need not tell that it is monospaced.
func measureFonts(glyphs []Glyph, f frame) map[Font]Font {
	type widths struct{ all, count, narrow, narrowCount float64 }
	measured := map[Font]*widths{}
	var run *Run
	var w *widths
	for _, g := range glyphs {
		if g.Run == nil {
			continue
		}
		if g.Run != run {
			if run, w = g.Run, measured[g.Run.Font]; w == nil {
				w = new(widths)
				measured[run.Font] = w
			}
		}
		if f.directionOf(g) != f.main || f.stacked {
			continue
		}
		width := f.place(g.Box).Width()
		w.all, w.count = w.all+width, w.count+1
		if g.Rune == 'i' || g.Rune == 'l' || g.Rune == 't' {
			w.narrow, w.narrowCount = w.narrow+width, w.narrowCount+1
		}
	}
	fonts := map[Font]Font{}
	for font, w := range measured {
		corrected, mean := font, w.all/max(w.count, 1)
		if mean > 3*font.Size {
			corrected.Size = math.Round(2 * mean)
		}
		corrected.Size = max(math.Round(corrected.Size*4)/4, 1)
		isEven := w.count >= 8 && w.narrowCount >= 2 && near(w.narrow/w.narrowCount, mean, 0.02*mean)
		corrected.Mono = (font.Mono || isEven) && !font.Estimated
		fonts[font] = corrected
	}
	return fonts
}

// collapseLeaders replaces each row of dots with one sign.
func collapseLeaders(words []word) []word {
	const fewestDots = 5
	kept := words[:0]
	for i := 0; i < len(words); i++ {
		w, end, dots := words[i], i, 0
		for ; end < len(words) && words[end].base == w.base && strings.Trim(words[end].text, ".·") == ""; end++ {
			dots += len(words[end].text)
		}
		if dots >= fewestDots && !w.Mono {
			w.text, w.Box, i = leader, w.Union(words[end-1].Box), end-1
		} else if before, after, found := strings.Cut(w.text, "....."); found && !w.Mono {
			w.text = before + leader + strings.TrimLeft(after, ".")
		}
		kept = append(kept, w)
	}
	return kept
}

// lowerDropCaps makes a capital that is several lines high a part of the first of them.
func lowerDropCaps(words []word) {
	for i := range len(words) - 1 {
		w, next := &words[i], &words[i+1]
		if w.Size > 2*next.Size && utf8.RuneCountInString(w.text) == 1 && unicode.IsUpper(firstRune(w.text)) &&
			near(next.Left, w.Right, next.Size) && next.base < w.base-next.Size/2 && next.base > w.Top {
			w.style, w.Right, next.spaced = next.style, next.Left, false
			w.setBase(next.base)
		}
	}
}

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

func lastRune(text string) rune {
	r, _ := utf8.DecodeLastRuneInString(text)
	return r
}

package layout

import (
	"cmp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"golang.org/x/net/html"

	"github.com/fetchmill/fetchmill/internal/extract/markdown"
)

var (
	roman  = Font{Name: "Roman", Size: 10}
	small  = Font{Name: "Roman", Size: 7}
	bold   = Font{Name: "Bold", Size: 10, Bold: true}
	italic = Font{Name: "Italic", Size: 10, Italic: true}
	mono   = Font{Name: "Mono", Size: 10, Mono: true}
	large  = Font{Name: "Bold", Size: 14, Bold: true}
	huge   = Font{Name: "Bold", Size: 20, Bold: true}
)

// sheet draws a page of 600 by 800 points. Letters are half an em wide, and lines 1.2 em apart.
type sheet struct {
	Drawing
	mark Mark
	// x is where the last text ended.
	x float64
}

func newSheet() *sheet { return &sheet{Drawing: Drawing{Box: Box{0, 0, 600, 800}}, mark: Unmarked} }

// text draws lines one below the other. The first has its baseline at y.
func (s *sheet) text(font Font, x, y float64, lines ...string) *sheet {
	for i, l := range lines {
		run := &Run{Font: font, X: x, Y: y + 1.2*font.Size*float64(i), Mark: s.mark}
		s.x = x
		s.Glyphs = append(s.Glyphs, Glyph{Rune: '\n'})
		for _, r := range l {
			width := font.Size / 2
			if !font.Mono && strings.ContainsRune("ilt ", r) {
				width = 0.4 * font.Size
			}
			g := Glyph{Rune: r}
			if !unicode.IsSpace(r) {
				g.Box, g.Run = Box{s.x, run.Y - font.Size, s.x + width, run.Y}, run
			}
			s.Glyphs, s.x = append(s.Glyphs, g), s.x+width
		}
	}
	return s
}

// then goes on where the last text ended.
func (s *sheet) then(font Font, y float64, text string) *sheet { return s.text(font, s.x, y, text) }

func (s *sheet) marked(mark Mark) *sheet {
	s.mark = mark
	return s
}

// rows draws a table cell by cell. A row is its cells with "|" between them, and a cell its lines with "/".
func (s *sheet) rows(xs []float64, y float64, rows ...string) *sheet {
	for _, row := range rows {
		height := 1
		for i, c := range strings.Split(row, "|") {
			s.text(roman, xs[i], y, strings.Split(c, "/")...)
			height = max(height, 1+strings.Count(c, "/"))
		}
		y += 12 * float64(height)
	}
	return s
}

func (s *sheet) rule(left, top, right, bottom float64) *sheet {
	s.Rules = append(s.Rules, Box{left, top, right, bottom})
	return s
}

// redrawn returns the page with its lines drawn in another order.
func (s *sheet) redrawn(reorder func([][]Glyph)) *sheet {
	var lines [][]Glyph
	for _, g := range s.Glyphs {
		if g.Rune == '\n' {
			lines = append(lines, nil)
		}
		lines[len(lines)-1] = append(last(lines), g)
	}
	reorder(lines)
	again := *s
	again.Glyphs = slices.Concat(lines...)
	return &again
}

func topToBottom(lines [][]Glyph) {
	slices.SortStableFunc(lines, func(a, b []Glyph) int { return cmp.Compare(a[1].Bottom, b[1].Bottom) })
}

func render(d *Document, sheets ...*sheet) markdown.Text {
	for _, s := range sheets {
		d.AddPage(s.Drawing)
	}
	return markdown.Render([]*html.Node{d.Tree()}, nil, "https://example.org/a.pdf")
}

func want(t *testing.T, text string, sheets ...*sheet) {
	t.Helper()
	if got := render(&Document{}, sheets...).Markdown; got != text {
		t.Errorf("got:\n%s\n\nwant:\n%s", got, text)
	}
}

// prose is a paragraph of three lines, and flowing is how it reads.
var (
	prose = []string{
		"The mill stands where the river leaves the hills, and",
		"its wheel has turned for some three hundred years on",
		"the same axle.",
	}
	flowing = strings.Join(prose, " ")
)

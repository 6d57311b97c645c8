package layout

import (
	"math"
	"unicode"
)

// direction is the way in which text runs, in quarter turns counterclockwise.
type direction int

const (
	rightward direction = iota
	upward
	leftward
	downward
	slanted
)

// maxSlant, in quarter turns, allows for the text layer of a crooked scan.
const maxSlant = 0.08

// frame maps a page so that its main text runs from left to right. Columns, indents and tables then need one rule for all scripts.
type frame struct {
	Box
	main direction
	// stacked says that upright Chinese, Japanese or Korean characters are set in vertical lines.
	stacked  bool
	mirrored bool
	// bidirectional says that some of the text runs from right to left.
	bidirectional bool
}

func frameOf(drawing Drawing) frame {
	var directions tally[direction]
	var letters, rightToLeft, below, beside int
	var previous Glyph
	for _, g := range drawing.Glyphs {
		if g.Run == nil {
			continue
		}
		directions.add(frame{}.directionOf(g), 1)
		if unicode.IsLetter(g.Rune) {
			letters++
		}
		if isRightToLeft(g.Rune) {
			rightToLeft++
		}
		if isUnspaced(g.Rune) && isUnspaced(previous.Rune) {
			if near(g.Left, previous.Left, g.Width()/4) && g.Top > previous.Top {
				below++
			} else {
				beside++
			}
		}
		previous = g
	}
	f := frame{Box: drawing.Box, main: directions.top % slanted, mirrored: 2*rightToLeft > letters, bidirectional: rightToLeft > 0}
	if f.main == rightward && below > beside && 2*below > letters {
		f.main, f.stacked = downward, true
	}
	return f
}

func (f frame) directionOf(g Glyph) direction {
	turns := g.Run.Angle / (math.Pi / 2)
	whole := math.Round(turns)
	switch {
	case !near(turns, whole, maxSlant):
		return slanted
	case f.stacked && whole == 0:
		return downward
	default:
		return direction(whole+4) % 4
	}
}

// place maps a box of the drawing. The page's top left corner becomes the origin.
func (f frame) place(b Box) Box {
	b = Box{b.Left - f.Left, b.Top - f.Top, b.Right - f.Left, b.Bottom - f.Top}
	width, height := f.Width(), f.Height()
	for range f.main {
		b, width, height = Box{height - b.Bottom, b.Left, height - b.Top, b.Right}, height, width
	}
	if f.mirrored {
		b.Left, b.Right = width-b.Right, width-b.Left
	}
	return b
}

func (f frame) placeAll(boxes []Box) []Box {
	placed := make([]Box, len(boxes))
	for i, b := range boxes {
		placed[i] = f.place(b)
	}
	return placed
}

// baseline returns the height of a glyph's baseline in the frame.
func (f frame) baseline(g Glyph) float64 {
	if f.stacked {
		return f.place(g.Box).centerY() + 0.3*g.Run.Font.Size
	}
	return f.place(Box{g.Run.X, g.Run.Y, g.Run.X, g.Run.Y}).Top
}

func isRightToLeft(r rune) bool {
	return r >= 0x590 && !unicode.IsDigit(r) && (r <= 0x8FF || 0xFB1D <= r && r <= 0xFDFF || 0xFE70 <= r && r <= 0xFEFC) && !unicode.IsPunct(r)
}

// isUnspaced reports whether a character belongs to a script that puts no space between words, nor at the end of a line.
func isUnspaced(r rune) bool {
	return r >= 0xE00 && (unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer) ||
		0x3000 <= r && r <= 0x30FF || 0xFF01 <= r && r <= 0xFF60)
}

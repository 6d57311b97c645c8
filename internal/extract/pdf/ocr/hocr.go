package ocr

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/fetchmill/fetchmill/internal/extract/pdf/layout"
)

const (
	pointsPerInch = 72
	// leastConfidence, of 100, is the mean below which a line is what Tesseract imagines in a photograph.
	leastConfidence = 40
	// inkShare is the part of a font's size that its letters fill, from ascender to descender.
	inkShare = 0.92
)

// element is a node of hOCR, the XHTML in which Tesseract reports what it found where.
type element struct {
	Class    string    `xml:"class,attr"`
	Title    string    `xml:"title,attr"`
	Text     string    `xml:",chardata"`
	Children []element `xml:",any"`
}

// property returns the first n numbers of an entry in the title: "bbox 10 20 30 40; x_size 38".
func (e element) property(name string, n int) []float64 {
	values := make([]float64, n)
	for entry := range strings.SplitSeq(e.Title, ";") {
		if fields := strings.Fields(entry); len(fields) > n && fields[0] == name {
			for i := range values {
				values[i], _ = strconv.ParseFloat(fields[i+1], 64)
			}
		}
	}
	return values
}

func (e element) find(test func(element) bool) []element {
	if test(e) {
		return []element{e}
	}
	var found []element
	for _, child := range e.Children {
		found = append(found, child.find(test)...)
	}
	return found
}

func ofClass(class string) func(element) bool {
	return func(e element) bool { return e.Class == class }
}

func isLine(e element) bool { return slices.ContainsFunc(e.Children, ofClass("ocrx_word")) }

// view maps the image's pixels to points on an upright, straight page.
type view struct{ scale, sin, cos float64 }

// viewOf undoes the turn and the skew that most lines have.
func viewOf(lines []element, resolution int) view {
	angles := []float64{0}
	for _, l := range lines {
		angles = append(angles, l.property("textangle", 1)[0]*math.Pi/180-math.Atan(l.property("baseline", 1)[0]))
	}
	angles = angles[min(len(lines), 1):]
	slices.Sort(angles)
	sin, cos := math.Sincos(angles[len(angles)/2])
	return view{pointsPerInch / float64(resolution), sin, cos}
}

func (v view) point(x, y float64) (float64, float64) {
	return v.scale * (x*v.cos - y*v.sin), v.scale * (x*v.sin + y*v.cos)
}

func (v view) box(e element) layout.Box {
	b := e.property("bbox", 4)
	x, y := v.point((b[0]+b[2])/2, (b[1]+b[3])/2)
	width, height := v.scale*(b[2]-b[0])/2, v.scale*(b[3]-b[1])/2
	if math.Abs(v.sin) > math.Abs(v.cos) {
		width, height = height, width
	}
	return layout.Box{Left: x - width, Top: y - height, Right: x + width, Bottom: y + height}
}

func parseHOCR(hocr []byte, resolution int) (layout.Drawing, error) {
	var root element
	if err := xml.NewDecoder(bytes.NewReader(hocr)).Decode(&root); err != nil {
		return layout.Drawing{}, fmt.Errorf("read Tesseract's answer: %w", err)
	}
	lines := root.find(isLine)
	v := viewOf(lines, resolution)
	var drawing layout.Drawing
	for _, page := range root.find(ofClass("ocr_page")) {
		drawing.Box = v.box(page)
	}
	for _, rule := range root.find(ofClass("ocr_separator")) {
		drawing.Rules = append(drawing.Rules, v.box(rule))
	}
	for _, l := range lines {
		drawing.Glyphs = v.appendLine(drawing.Glyphs, l)
	}
	return drawing, nil
}

func (v view) appendLine(glyphs []layout.Glyph, l element) []layout.Glyph {
	confidence, bottoms := 0.0, []float64(nil)
	for _, w := range l.Children {
		confidence, bottoms = confidence+w.property("x_wconf", 1)[0], append(bottoms, v.box(w).Bottom)
	}
	if confidence < leastConfidence*float64(len(l.Children)) {
		return glyphs
	}
	run := &layout.Run{Font: layout.Font{Size: v.scale * l.property("x_size", 1)[0] / inkShare, Estimated: true}, Mark: layout.Unmarked}
	if strings.Contains(l.Title, "baseline") {
		b, baseline := l.property("bbox", 4), l.property("baseline", 2)
		run.X, run.Y = v.point((b[0]+b[2])/2, b[3]+baseline[1]+baseline[0]*(b[2]-b[0])/2)
	} else { // a turned line has none, but many of its words have no descender
		slices.Sort(bottoms)
		run.Y = bottoms[len(bottoms)/3]
	}
	for i, w := range l.Children {
		text, box := []rune(strings.TrimSpace(w.Text)), v.box(w)
		if i == 0 && isBullet(text, box, run) {
			text = []rune("•")
		}
		// Only words have boxes, so the letters share theirs evenly.
		step, x := box.Width()/float64(len(text)), box.Left
		if slices.ContainsFunc(text, func(r rune) bool { return unicode.In(r, unicode.Arabic, unicode.Hebrew) && unicode.IsLetter(r) }) {
			step, x = -step, box.Right
		}
		for _, r := range text {
			share := layout.Box{Left: min(x, x+step), Top: box.Top, Right: max(x, x+step), Bottom: box.Bottom}
			glyphs = append(glyphs, layout.Glyph{Rune: r, Run: run, Box: share})
			x += step
		}
		glyphs = append(glyphs, layout.Glyph{Rune: ' '})
	}
	return glyphs
}

// isBullet recognises the signs that Tesseract takes a bullet for. The letters among them stand on the baseline, and a bullet above it.
func isBullet(text []rune, box layout.Box, run *layout.Run) bool {
	floats := box.Height() < 0.45*run.Font.Size && box.Bottom < run.Y-0.08*run.Font.Size
	return len(text) == 1 && (text[0] == '¢' || strings.ContainsRune("eo°©®", text[0]) && floats)
}

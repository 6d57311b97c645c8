package pdfium

import (
	"iter"
	"math"

	"github.com/fetchmill/fetchmill/internal/extract/pdf/layout"
)

// The types of page objects, and of a path's segments.
const (
	objectPath, objectImage, objectForm = 2, 3, 5
	segmentLine, segmentCurve           = 0, 1
)

const (
	// thickestRule and largestDot are in points.
	thickestRule, largestDot = 3.0, 8.0
	// maxSegments bounds the work on maps and charts, whose lines frame no table.
	maxSegments  = 20_000
	maxFormDepth = 8
)

type matrix struct{ a, b, c, d, e, f float64 }

func (p *Page) matrix() matrix {
	return matrix{p.floatAt(0), p.floatAt(1), p.floatAt(2), p.floatAt(3), p.floatAt(4), p.floatAt(5)}
}

func (m matrix) apply(x, y float64) (float64, float64) {
	return m.a*x + m.c*y + m.e, m.b*x + m.d*y + m.f
}

// placement returns the transformation from an object's own coordinates to the page's.
func (p *Page) placement(object uint64, outer matrix) matrix {
	p.call("FPDFPageObj_GetMatrix", object, p.scratch)
	m := p.matrix()
	e, f := outer.apply(m.e, m.f)
	return matrix{m.a*outer.a + m.b*outer.c, m.a*outer.b + m.b*outer.d, m.c*outer.a + m.d*outer.c, m.c*outer.b + m.d*outer.d, e, f}
}

// object is a path, an image or a text, with the placement of the form that holds it.
type object struct {
	handle uint64
	kind   int
	outer  matrix
}

// objects yields what the page draws, inside forms too.
func (p *Page) objects() iter.Seq[object] {
	return func(yield func(object) bool) {
		var walk func(counter, getter string, parent uint64, outer matrix, depth int) bool
		walk = func(counter, getter string, parent uint64, outer matrix, depth int) bool {
			for i := range p.count(counter, parent) {
				handle := p.call(getter, parent, i)
				if kind := p.number("FPDFPageObj_GetType", handle); kind != objectForm {
					if !yield(object{handle, kind, outer}) {
						return false
					}
				} else if depth < maxFormDepth {
					if !walk("FPDFFormObj_CountObjects", "FPDFFormObj_GetObject", handle, p.placement(handle, outer), depth+1) {
						return false
					}
				}
			}
			return true
		}
		walk("FPDFPage_CountObjects", "FPDFPage_GetObject", p.handle, matrix{a: 1, d: 1}, 0)
	}
}

func (p *Page) bounds(o object) layout.Box {
	p.call("FPDFPageObj_GetBounds", o.handle, p.slot(0), p.slot(1), p.slot(2), p.slot(3))
	x0, y0 := o.outer.apply(p.floatAt(0), p.floatAt(1))
	x1, y1 := o.outer.apply(p.floatAt(2), p.floatAt(3))
	return boxOf(x0, y0, x1, y1)
}

// shapes collects the straight lines and the shades that may frame a table, and the small shapes that may be bullets.
type shapes struct {
	rules, dots []layout.Box
	shades      []shade
}

// shade is a filled rectangle.
type shade struct {
	layout.Box
	color [3]uint64
	// isCell says that another stands beside it.
	isCell bool
}

func (p *Page) shapes() (found shapes) {
	room := uint64(maxSegments)
	for o := range p.objects() {
		if o.kind != objectPath {
			continue
		}
		segments := p.count("FPDFPath_CountSegments", o.handle)
		if segments > room {
			break
		}
		box := p.bounds(o)
		switch short, long := min(box.Width(), box.Height()), max(box.Width(), box.Height()); {
		case long <= largestDot && short > 2 && short > 0.8*long:
			found.dots = append(found.dots, box)
		case long <= thickestRule:
		case short <= thickestRule:
			found.rules = append(found.rules, box)
		default:
			p.addPath(&found, o, segments)
			room -= segments
		}
		room -= min(room, 1)
	}
	return found
}

// addShade joins what a word processor draws for each line of a shaded cell or paragraph.
func (s *shapes) addShade(next shade) {
	const slack = 1.0
	if len(s.shades) == 0 {
		s.shades = append(s.shades, next)
		return
	}
	before := &s.shades[len(s.shades)-1]
	near := func(a, b, slack float64) bool { return math.Abs(a-b) <= slack }
	both := before.Union(next.Box)
	isAsWide, isAsHigh := both.Width() < before.Width()+slack, both.Height() < before.Height()+slack
	switch {
	case next.color == before.color && isAsWide && (isAsHigh || !before.isCell && near(next.Top, before.Bottom, slack)):
		before.Box = both
		return
	case near(next.Top, before.Top, slack) && near(next.Left, before.Right, thickestRule):
		before.isCell, next.isCell = true, true
	}
	s.shades = append(s.shades, next)
}

// rows returns the shades that are cells, or as wide as a row is.
func (s *shapes) rows() (rows []layout.Box) {
	const narrowestRow, highestRow = 150, 120 // points
	for _, shade := range s.shades {
		if shade.isCell || shade.Width() > narrowestRow && shade.Height() < highestRow && shade.color != [3]uint64{255, 255, 255} {
			rows = append(rows, shade.Box)
		}
	}
	return rows
}

// addPath adds a path's horizontal and vertical strokes, or if it is only filled, its rectangles.
func (p *Page) addPath(found *shapes, o object, segments uint64) {
	p.call("FPDFPath_GetDrawMode", o.handle, p.slot(0), p.slot(1))
	stroked := p.uintAt(1) != 0
	m := p.placement(o.handle, o.outer)
	var strokes, parts []layout.Box
	var lastX, lastY float64
	isUpright := true
	for i := range segments {
		segment := p.call("FPDFPath_GetPathSegment", o.handle, i)
		p.call("FPDFPathSegment_GetPoint", segment, p.slot(0), p.slot(1))
		x, y := m.apply(p.floatAt(0), p.floatAt(1))
		switch kind := p.number("FPDFPathSegment_GetType", segment); {
		case kind == segmentCurve && !stroked:
			return
		case kind == segmentLine && len(parts) > 0:
			step := boxOf(lastX, lastY, x, y)
			parts[len(parts)-1] = parts[len(parts)-1].Union(step)
			if math.Abs(x-lastX) < 1 != (math.Abs(y-lastY) < 1) {
				strokes = append(strokes, step)
			} else if step.Width() >= 1 {
				isUpright = false
			}
		default:
			parts = append(parts, boxOf(x, y, x, y))
		}
		lastX, lastY = x, y
	}
	if stroked {
		found.rules = append(found.rules, strokes...)
		return
	}
	p.call("FPDFPageObj_GetFillColor", o.handle, p.slot(0), p.slot(1), p.slot(2), p.slot(3))
	for _, part := range parts {
		switch isNarrow, isFlat := part.Width() <= thickestRule, part.Height() <= thickestRule; {
		case isNarrow != isFlat:
			found.rules = append(found.rules, part)
		case !isNarrow && isUpright && p.uintAt(3) > 0: // not transparent
			found.addShade(shade{Box: part, color: [3]uint64{p.uintAt(0), p.uintAt(1), p.uintAt(2)}})
		}
	}
}

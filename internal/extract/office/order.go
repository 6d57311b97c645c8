package office

import (
	"cmp"
	"math"
	"slices"
)

// extent is where a shape begins and ends along one axis.
type extent struct{ from, to float64 }

// placed is a shape of a slide. Its extents are across and down, in any one unit.
type placed struct {
	shape   *element
	extents [2]extent
	// made is the shape's place in the file.
	made int
}

const across, down = 0, 1

// place returns a shape without its rim, since text boxes that stand side by side often overlap a little.
func place(shape *element, x, y, width, height float64) placed {
	rim := min(width, height) / 8
	return placed{shape: shape, extents: [2]extent{{x + rim, x + width - rim}, {y + rim, y + height - rim}}}
}

// inReadingOrder sorts shapes as the eye takes them. A file has them in the order of their making, which says little.
// That order is kept if a shape has no place, or there are too many to be read as text.
func inReadingOrder(shapes []placed) []*element {
	const mostShapes = 500
	for i := range shapes {
		shapes[i].made = i
	}
	if len(shapes) <= mostShapes && !slices.ContainsFunc(shapes, func(p placed) bool { return p.extents == [2]extent{} }) {
		arrange(shapes)
	}
	ordered := make([]*element, len(shapes))
	for i, p := range shapes {
		ordered[i] = p.shape
	}
	return ordered
}

// arrange cuts the shapes in two at the widest gap, and then each half. Labels with their texts beside them are cut into rows.
func arrange(shapes []placed) {
	if len(shapes) < 2 {
		return
	}
	byColumn := slices.Clone(shapes)
	columns, rows := gapsIn(byColumn, across), gapsIn(shapes, down)
	var cuts []int
	switch prefersColumns := columns.widest > rows.widest; {
	case prefersColumns && len(rows.at) > 0 && areLabelled(byColumn, columns.widestAt, rows):
		cuts = rows.at
	case prefersColumns:
		cuts = []int{columns.widestAt}
		copy(shapes, byColumn)
	case len(rows.at) > 0:
		cuts = []int{rows.widestAt}
	default:
		return
	}
	from := 0
	for _, to := range append(cuts, len(shapes)) {
		arrange(shapes[from:to])
		from = to
	}
}

// gaps are the empty strips that run through all the shapes.
type gaps struct {
	// at has the index of the shape after each gap.
	at       []int
	widestAt int
	widest   float64
	// asMade says that the shapes before each gap were made before those after it.
	asMade bool
}

// gapsIn sorts the shapes along an axis.
func gapsIn(shapes []placed, axis int) gaps {
	slices.SortFunc(shapes, func(a, b placed) int {
		return cmp.Or(cmp.Compare(a.extents[axis].from, b.extents[axis].from), a.made-b.made)
	})
	found, reach, newest := gaps{asMade: true}, math.Inf(-1), -1
	for i, p := range shapes {
		if width := p.extents[axis].from - reach; i > 0 && width > 0 {
			found.at = append(found.at, i)
			found.asMade = found.asMade && !slices.ContainsFunc(shapes[i:], func(later placed) bool { return later.made < newest })
			if width > found.widest {
				found.widest, found.widestAt = width, i
			}
		}
		reach, newest = max(reach, p.extents[axis].to), max(newest, p.made)
	}
	return found
}

// areLabelled reports whether two columns are the halves of rows: the left one is narrow, or several rows were made in turn.
func areLabelled(byColumn []placed, at int, rows gaps) bool {
	width := func(p placed) float64 { return p.extents[across].to - p.extents[across].from }
	widest := func(shapes []placed) float64 {
		return width(slices.MaxFunc(shapes, func(a, b placed) int { return cmp.Compare(width(a), width(b)) }))
	}
	return at > 1 && len(byColumn)-at > 1 && (2*widest(byColumn[:at]) < widest(byColumn[at:]) || len(rows.at) > 1 && rows.asMade)
}

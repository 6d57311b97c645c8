package dom

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/lexicon"
)

const (
	// maxColumns is the widest grid, and maxCell its longest cell in bytes, that is taken for a table with no role to say so.
	maxColumns, maxCell = 8, 160
	// maxWrappers is how deep below its table a row may stand, or a cell below its row.
	maxWrappers = 3
)

var rowNames = lexicon.Stems{"row", "table", "spec", "attribute", "grid", "flex"}

// Grid returns the cells, by row, of a table that is not made of table elements. It returns nil for any other element.
func Grid(n *html.Node) [][]*html.Node {
	if n.FirstChild == nil || n.DataAtom == atom.Table {
		return nil
	}
	switch Attr(n, "role") {
	case "table", "grid", "treegrid":
		return gridOfRoles(n)
	}
	first := firstElement(n)
	if n.DataAtom != atom.Div && n.DataAtom != atom.Section || first == nil || ElementAfter(first) == nil {
		return nil
	}
	if rows := gridOfRows(n, first); rows != nil {
		return rows
	}
	return gridOfCells(n)
}

func firstElement(n *html.Node) *html.Node {
	if n = n.FirstChild; n != nil && n.Type != html.ElementNode {
		return ElementAfter(n)
	}
	return n
}

func gridOfRoles(table *html.Node) (rows [][]*html.Node) {
	for _, row := range withRole(table, maxWrappers+2, nil, "row") {
		cells := withRole(row, maxWrappers, nil, "cell", "gridcell", "columnheader", "rowheader")
		if len(cells) == 0 {
			return nil
		}
		rows = append(rows, cells)
	}
	if len(rows) < 2 || !slices.ContainsFunc(rows, func(cells []*html.Node) bool { return len(cells) > 1 }) {
		return nil
	}
	return rows
}

// withRole appends the outermost elements, down to a depth, that have one of the roles.
func withRole(n *html.Node, depth int, found []*html.Node, roles ...string) []*html.Node {
	for c := firstElement(n); c != nil && depth > 0; c = ElementAfter(c) {
		if slices.Contains(roles, Attr(c, "role")) {
			found = append(found, c)
		} else {
			found = withRole(c, depth-1, found, roles...)
		}
	}
	return found
}

// gridOfRows reads three or more rows, each with the same number of short cells.
func gridOfRows(n, first *html.Node) (rows [][]*html.Node) {
	const leastRows = 3
	if first.DataAtom != atom.Div || ElementAfter(ElementAfter(first)) == nil {
		return nil
	}
	for row := first; row != nil; row = ElementAfter(row) {
		if row.DataAtom != atom.Div {
			return nil
		}
		cells := cellsOf(row, maxColumns)
		if len(cells) < 2 || len(rows) > 0 && len(cells) != len(rows[0]) {
			return nil
		}
		rows = append(rows, cells)
	}
	if len(rows) < leastRows || hasOwnText(n) || !rowNames.In(Attr(n, "class")+Attr(rows[1][0].Parent, "class")) || !hasText(rows[1]) {
		return nil
	}
	return rows
}

// gridOfCells reads a box whose style gives its number of columns, and whose first column is set apart from the second.
func gridOfCells(n *html.Node) [][]*html.Node {
	const mostCells = 4000
	columns := columnsOf(n)
	if columns < 2 || columns > maxColumns {
		return nil
	}
	cells := cellsOf(n, mostCells)
	if len(cells) < 2*columns || len(cells)%columns != 0 || !hasText(cells) {
		return nil
	}
	// Cells that are all alike are a list, set in columns.
	if !slices.ContainsFunc(cells, func(c *html.Node) bool {
		return c.Data != cells[0].Data ||
			Attr(c, "class") != Attr(cells[0], "class")
	}) {
		return nil
	}
	return slices.Collect(slices.Chunk(cells, columns))
}

// columnsOf returns the number of columns that an element has on every screen, or 0.
func columnsOf(n *html.Node) int {
	_, tracks, isStyled := strings.Cut(Attr(n, "style"), "grid-template-columns:")
	tracks, _, _ = strings.Cut(tracks, ";")
	if class := Attr(n, "class"); strings.Count(class, "grid-cols-") == 1 && !strings.Contains(class, ":grid-cols-") {
		_, tracks, _ = strings.Cut(class, "grid-cols-")
		tracks, _, _ = strings.Cut(tracks, " ")
		if columns, err := strconv.Atoi(tracks); err == nil {
			return columns
		}
		tracks = strings.ReplaceAll(tracks, "_", " ")
	} else if !isStyled {
		return 0
	}
	if _, repeated, found := strings.Cut(tracks, "repeat("); found {
		count, _, _ := strings.Cut(repeated, ",")
		columns, _ := strconv.Atoi(strings.TrimSpace(count))
		return columns
	}
	return len(strings.Fields(strings.ReplaceAll(tracks, ", ", ",")))
}

// cellsOf returns the children of n, or nil unless there are at most so many, and each is one short line.
func cellsOf(n *html.Node, most int) []*html.Node {
	count := 0
	for c := firstElement(n); c != nil; c = ElementAfter(c) {
		if count++; count > most || c.DataAtom != atom.Div && c.DataAtom != atom.Span || !isLine(c) {
			return nil
		}
	}
	if count < 2 || hasOwnText(n) {
		return nil
	}
	cells := make([]*html.Node, 0, count)
	for c := firstElement(n); c != nil; c = ElementAfter(c) {
		cells = append(cells, c)
	}
	return cells
}

func isLine(cell *html.Node) bool {
	const mostNodes = 20
	size, nodes := 0, 0
	for c := cell.FirstChild; c != nil; c = following(c, cell) {
		switch nodes++; {
		case nodes > mostNodes:
			return false
		case c.Type == html.TextNode:
			size += len(strings.TrimSpace(c.Data))
		case c.DataAtom == atom.Div, c.DataAtom == atom.P:
			if size > 0 {
				return false
			}
		case IsBlock(c), c.DataAtom == atom.Img, c.DataAtom == atom.Input, c.DataAtom == atom.Button:
			return false
		}
	}
	return size <= maxCell
}

func hasOwnText(n *html.Node) bool {
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		if c.Type == html.TextNode && strings.TrimSpace(c.Data) != "" {
			return true
		}
	}
	return false
}

// hasText reports whether two or more of the cells have text: an icon beside a line is no table.
func hasText(cells []*html.Node) bool {
	filled := 0
	for _, cell := range cells {
		if strings.Trim(Text(cell), "•·✓✔-–") != "" {
			filled++
		}
	}
	return filled >= 2 && 2*filled > len(cells)
}

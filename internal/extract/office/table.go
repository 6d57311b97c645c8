package office

import (
	"strconv"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/doctree"
	"github.com/fetchmill/fetchmill/internal/extract/dom"
)

// table builds a table row by row.
type table struct {
	node, body *html.Node
	// headRows is how many of the first rows the file marks as its head.
	rows, headRows int
}

func newTable() *table {
	node := doctree.New(atom.Table)
	return &table{node: node, body: doctree.Add(node, atom.Tbody)}
}

func (t *table) addRow(isHead bool) {
	if isHead && t.headRows == t.rows {
		t.headRows++
	}
	t.rows++
	doctree.Add(t.body, atom.Tr)
}

// addCell adds a cell to the last row, and returns the flow for its content.
func (t *table) addCell(columns, rows int) *flow {
	cell := doctree.Add(t.body.LastChild, atom.Td)
	if columns > 1 {
		cell.Attr = append(cell.Attr, html.Attribute{Key: "colspan", Val: strconv.Itoa(columns)})
	}
	setRowSpan(cell, rows)
	return &flow{parent: cell}
}

// setRowSpan may be called again for the same cell.
func setRowSpan(cell *html.Node, rows int) {
	if last := len(cell.Attr) - 1; last >= 0 && cell.Attr[last].Key == "rowspan" {
		cell.Attr = cell.Attr[:last]
	}
	if rows > 1 {
		cell.Attr = append(cell.Attr, html.Attribute{Key: "rowspan", Val: strconv.Itoa(rows)})
	}
}

// addTable makes the first row the head where the file marks none, since Markdown needs one and few authors mark it.
// A table that only frames or arranges text becomes that text.
func (f *flow) addTable(t *table) {
	f.container(nil).AppendChild(t.node)
	if t.isLayout() {
		t.node.Attr = []html.Attribute{{Key: "role", Val: "presentation"}}
		return
	}
	// Some authors mark every row to be repeated on each page.
	const maxHeadRows = 3
	if t.headRows > maxHeadRows || t.headRows == t.rows {
		t.headRows = 1
	}
	t.markHead(max(t.headRows, 1))
}

func (t *table) markHead(rows int) {
	for row := t.body.FirstChild; row != nil && rows > 0; row, rows = row.NextSibling, rows-1 {
		for cell := range row.ChildNodes() {
			cell.DataAtom, cell.Data = atom.Th, "th"
		}
	}
}

// isLayout is true of a single column of prose, and of a table whose cells hold sections.
func (t *table) isLayout() bool {
	severalColumns := false
	for row := range t.body.ChildNodes() {
		severalColumns = severalColumns || row.FirstChild != row.LastChild
		for cell := range row.ChildNodes() {
			for block := range cell.ChildNodes() {
				if next := block.NextSibling; dom.HeadingLevel(block) > 0 && next != nil && dom.HeadingLevel(next) == 0 {
					return true
				}
			}
		}
	}
	return !severalColumns && dom.IsLayoutTable(t.node)
}

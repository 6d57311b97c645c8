package markdown

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/dom"
	"github.com/fetchmill/fetchmill/internal/fetch"
)

const (
	// maxRepeated is the longest value, in bytes, that is repeated in each position that its cell spans.
	maxRepeated = 200
	// maxSlack is how many positions a grid may have for each cell, and baseSlack how many more. A sparser table becomes paragraphs.
	maxSlack, baseSlack = 8, 512
)

// row is one line of a table's grid. A cell stands in every position that it spans; nil is an empty position.
type row struct {
	cells   []*cell
	heading bool
	// fragments open at this row.
	fragments []string
}

type cell struct {
	node    *html.Node
	text    string
	written bool
}

func (r *renderer) table(n *html.Node) {
	var rows []row
	if !dom.IsLayoutTable(n) {
		rows = grid(r.rowsOf(n))
	}
	if len(rows) == 0 || len(rows[0].cells) < 2 && !rows[0].heading {
		r.children(n)
		return
	}
	for c := range n.ChildNodes() {
		if c.DataAtom == atom.Caption {
			r.node(c)
		}
	}
	r.writeTable(rows)
}

// gridOfBoxes writes a table that is not made of table elements, and reports whether n is one.
func (r *renderer) gridOfBoxes(n *html.Node) bool {
	if r.heading > 0 || r.line.inCell() {
		return false
	}
	var rows []row
	width, cells := 0, 0
	for _, boxes := range dom.Grid(n) {
		if r.omit[boxes[0].Parent] || r.omit[boxes[0].Parent.Parent] {
			continue
		}
		line := row{heading: dom.Attr(boxes[len(boxes)-1], "role") == "columnheader"}
		for _, box := range boxes {
			line.cells = append(line.cells, &cell{node: box})
		}
		rows, width, cells = append(rows, line), max(width, len(boxes)), cells+len(boxes)
	}
	if len(rows) == 0 || width*len(rows) > maxSlack*cells {
		return false
	}
	place(rows, nil, width, 0)
	r.endBlock()
	r.writeTable(rows)
	return true
}

func (r *renderer) writeTable(rows []row) {
	lines := r.fill(rows)
	if len(lines) == 0 {
		return
	}
	if r.line.inCell() {
		r.innerTable(rows, lines)
		return
	}
	headings := 0
	for headings < len(rows)-1 && rows[headings].heading {
		headings++
	}
	if headings == 0 && (rows[0].heading || len(rows) > 1 && isBold(lines[0]) && !isBold(lines[1])) {
		headings = 1
	}
	var table strings.Builder
	writeRow(&table, mergeHeadings(lines[:headings], len(lines[0])))
	table.WriteString("\n|" + strings.Repeat(" --- |", len(lines[0])))
	var marks []fetch.Anchor
	for y, line := range lines {
		start := 0
		if y >= headings && y > 0 {
			start = table.Len() + 1
		}
		for _, fragment := range rows[y].fragments {
			marks = append(marks, fetch.Anchor{Offset: start, Fragment: fragment})
		}
		if y >= headings && slices.ContainsFunc(line, isFilled) {
			table.WriteByte('\n')
			writeRow(&table, line)
		}
	}
	r.writeLines(table.String(), marks)
}

// innerTable writes a table that stands in a cell, where Markdown allows none, as one line for each row.
func (r *renderer) innerTable(rows []row, lines [][]string) {
	for y, line := range lines {
		if r.due = append(r.due, rows[y].fragments...); slices.ContainsFunc(line, isFilled) {
			r.writeInCell(strings.TrimSpace(strings.Join(line, ` \| `)), r.line.cellBreak)
		}
	}
}

func (r *renderer) rowsOf(table *html.Node) []*html.Node {
	var head, body, foot []*html.Node
	for section := range table.ChildNodes() {
		for tr := range section.ChildNodes() {
			switch {
			case tr.DataAtom != atom.Tr, r.omit[section], r.omit[tr]:
			case section.DataAtom == atom.Thead:
				head = append(head, tr)
			case section.DataAtom == atom.Tfoot:
				foot = append(foot, tr)
			default:
				body = append(body, tr)
			}
		}
	}
	return slices.Concat(head, body, foot)
}

// grid places the cells in rows of one width. It returns nil if spans make the grid too sparse.
func grid(trs []*html.Node) []row {
	rows := make([]row, len(trs))
	allowed, used, width := baseSlack, 0, 0
	for y, tr := range trs {
		x, data, headings := 0, 0, 0
		for n := tr.FirstChild; n != nil; n = n.NextSibling {
			switch {
			case n.DataAtom == atom.Th:
				headings++
			case n.DataAtom != atom.Td:
				continue
			case n.FirstChild != nil:
				data++
			}
			for x < len(rows[y].cells) && rows[y].cells[x] != nil {
				x++
			}
			across, down := min(max(intAttr(n, "colspan", 1), 1), 100), rowSpan(n, trs[y:])
			allowed, used, width = allowed+maxSlack, used+(across-1)*down+down/maxSlack, max(width, x+across)
			if used > allowed || width*len(rows) > maxSlack*allowed*len(rows)/(y+1) {
				return nil
			}
			place(rows[y:y+down], &cell{node: n}, x, across)
			x += across
		}
		rows[y].fragments = pageMarksAt(tr)
		rows[y].heading = tr.Parent.DataAtom == atom.Thead || headings > 0 && data == 0
	}
	if width == 0 || width*len(rows) > allowed {
		return nil
	}
	place(rows, nil, width, 0)
	return rows
}

// pageMarksAt returns the pages whose marks stand just before a row or among its cells.
func pageMarksAt(tr *html.Node) []string {
	var pages []string
	for n := tr.PrevSibling; n != nil && n.DataAtom != atom.Tr; n = n.PrevSibling {
		if page := pageMark(n); page != "" {
			pages = append(pages, page)
		}
	}
	slices.Reverse(pages)
	for n := range tr.ChildNodes() {
		if page := pageMark(n); page != "" {
			pages = append(pages, page)
		}
	}
	return pages
}

// rowSpan returns how many of the rows a cell in the first one covers. No cell reaches out of its section.
func rowSpan(n *html.Node, trs []*html.Node) int {
	wanted, down := intAttr(n, "rowspan", 1), 1
	for down < len(trs) && (down < wanted || wanted == 0) && trs[down].Parent == trs[0].Parent {
		down++
	}
	return down
}

func place(rows []row, c *cell, x, across int) {
	for y := range rows {
		cells := &rows[y].cells
		*cells = append(*cells, make([]*cell, max(x+across-len(*cells), 0))...)
		for i := range across {
			(*cells)[x+i] = c
		}
	}
}

// fill returns the text of each position, without the columns that are empty or only continue a span.
func (r *renderer) fill(rows []row) [][]string {
	lines := make([][]string, len(rows))
	wanted := make([]bool, len(rows[0].cells))
	inner := renderer{omit: r.omit, base: r.base, room: r.room, typesets: r.typesets, strikes: r.strikes, line: paragraph{cellBreak: "<br>"}}
	if r.line.inCell() {
		inner.line.cellBreak = "; " // <br> ends a row of the inner table
	}
	for y, row := range rows {
		lines[y] = make([]string, len(wanted))
		for x, c := range row.cells {
			switch {
			case c == nil:
			case !c.written:
				inner.out = inner.out[:0]
				inner.node(c.node)
				inner.endParagraph()
				if len(inner.out) == 0 && !r.omit[c.node] {
					inner.line.text(iconLabel(c.node))
					inner.endParagraph()
				}
				inner.placeDue()
				for _, anchor := range inner.anchors {
					rows[y].fragments = append(rows[y].fragments, anchor.Fragment)
				}
				inner.anchors = inner.anchors[:0]
				c.text, c.written = string(inner.out), true
				lines[y][x] = c.text
				wanted[x] = wanted[x] || c.text != ""
			case len(c.text) <= maxRepeated && row.cells[0] != row.cells[len(wanted)-1] && r.hasRoomFor(c.text):
				lines[y][x] = c.text
			}
		}
	}
	if !slices.Contains(wanted, true) {
		return nil
	}
	for y, line := range lines {
		lines[y] = line[:0]
		for x, text := range line {
			if wanted[x] {
				lines[y] = append(lines[y], text)
			}
		}
	}
	return lines
}

// iconLabel returns what the icon in a cell without text stands for: a comparison table says all in its ticks.
func iconLabel(cell *html.Node) string {
	tick := ""
	for n := range cell.Descendants() {
		if n.Type == html.TextNode && n.Parent.DataAtom != atom.Style && n.Parent.DataAtom != atom.Script && len(n.Data) < 40 {
			if text := dom.Collapse(n.Data); text != "" && n.Parent.DataAtom != atom.Option {
				return text
			}
		}
		if label := cmp.Or(dom.Attr(n, "aria-label"), dom.Attr(n, "alt"), dom.Attr(n, "title")); label != "" {
			return label
		}
		if class := dom.Attr(n, "class"); n.DataAtom != atom.Input && strings.Contains(class, "check") && !strings.Contains(class, "uncheck") && !strings.Contains(class, "checkbox") {
			tick = "✓"
		}
	}
	return tick
}

// mergeHeadings joins several rows of headings into the one that Markdown allows.
func mergeHeadings(lines [][]string, width int) []string {
	merged := make([]string, width)
	for x := range merged {
		var parts []string
		for _, line := range lines {
			if line[x] != "" {
				parts = append(parts, line[x])
			}
		}
		merged[x] = strings.Join(slices.Compact(parts), " / ")
	}
	return merged
}

func isFilled(text string) bool { return text != "" }

func isBold(line []string) bool {
	return slices.ContainsFunc(line, isFilled) &&
		!slices.ContainsFunc(line, func(text string) bool { return text != "" && !strings.HasPrefix(text, string(strong)) })
}

func writeRow(table *strings.Builder, line []string) {
	table.WriteByte('|')
	for _, text := range line {
		table.WriteByte(' ')
		table.WriteString(text)
		table.WriteString(" |")
	}
}

package dom

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// longCell is the most text, in bytes, that a cell of data holds when the table has no headings.
const longCell = 600

// IsLayoutTable reports whether a table arranges a page, and is not data.
func IsLayoutTable(table *html.Node) bool {
	if role := Attr(table, "role"); role == "presentation" || role == "none" {
		return true
	}
	rows, structured := 0, false
	for section := range table.ChildNodes() {
		for tr := range section.ChildNodes() {
			if tr.DataAtom != atom.Tr {
				continue
			}
			rows++
			for cell := range tr.ChildNodes() {
				if cell.DataAtom == atom.Th || section.DataAtom == atom.Thead {
					return false
				}
				structured = structured || cell.DataAtom == atom.Td && textRoom(cell, longCell) < 0
			}
		}
	}
	return rows < 2 || structured
}

// textRoom returns what is left of room after the text below n. It is negative too if n holds the structure of a page.
func textRoom(n *html.Node, room int) int {
	for c := n.FirstChild; c != nil && room >= 0; c = c.NextSibling {
		switch c.DataAtom {
		case atom.Table, atom.H1, atom.H2, atom.Pre, atom.Form, atom.Blockquote, atom.Hr:
			return -1
		case atom.Script, atom.Style, atom.Svg:
		default:
			if c.Type == html.TextNode {
				room -= len(Collapse(c.Data))
			} else if c.DataAtom == atom.Br && endsLine(c.PrevSibling) {
				room -= longCell / 2 // paragraphs
			}
			room = textRoom(c, room)
		}
	}
	return room
}

// endsLine reports whether n is a line break, or white space after one.
func endsLine(n *html.Node) bool {
	if n != nil && n.Type == html.TextNode && Collapse(n.Data) == "" {
		n = n.PrevSibling
	}
	return n != nil && n.DataAtom == atom.Br
}

package layout

import (
	"slices"
	"strconv"
	"strings"
)

// leastTagged is the share of a page's words, artifacts aside, that the structure tree must hold to be used.
const leastTagged = 0.7

// inlineRoles are the standard roles that stand inside a paragraph.
var inlineRoles = strings.Fields("Span Link Quote Note Reference BibEntry Code Annot Ruby RB RT RP Warichu WT WP Em Strong Sub Lbl Formula")

func (t Tag) walk(visit func(Tag)) {
	visit(t)
	for _, child := range t.Children {
		child.walk(visit)
	}
}

func (t Tag) isHeading() bool {
	_, err := strconv.Atoi(strings.TrimPrefix(t.Role, "H"))
	return err == nil && t.Role[0] == 'H' || t.Role == "H" || t.Role == "Title"
}

// taggedMarks returns the marks that the structure tree holds, and those of them that are in headings.
func (p *page) taggedMarks() (content, headings map[Mark]bool) {
	content, headings = map[Mark]bool{}, map[Mark]bool{}
	var visit func(tags []Tag, inHeading bool)
	visit = func(tags []Tag, inHeading bool) {
		for _, t := range tags {
			if t.Role == "" && t.Mark >= 0 {
				content[t.Mark], headings[t.Mark] = true, inHeading
			}
			visit(t.Children, inHeading || t.isHeading())
		}
	}
	visit(p.tags, false)
	return content, headings
}

func (p *page) isTagged() bool {
	marks, _ := p.taggedMarks()
	tagged := count(p.words, func(w word) bool { return marks[w.mark] })
	content := count(p.words, func(w word) bool { return w.mark != Artifact })
	return tagged > 0 && float64(tagged) >= leastTagged*float64(content)
}

// tagReader turns a page's structure tree into blocks.
type tagReader struct {
	*page
	// unread holds the words of each mark that no element has claimed yet.
	unread map[Mark][]word
	blocks []*block
	// depth counts the list items, and sections the sections, around the element being read.
	depth, sections int
	// opensItem says that the next paragraph begins a list item.
	opensItem bool
}

// taggedBlocks returns the blocks that the structure tree names, and after them any text that it leaves out.
func (p *page) taggedBlocks() ([]*block, bool) {
	if !p.isTagged() {
		return nil, false
	}
	r := tagReader{page: p, unread: map[Mark][]word{}}
	for _, w := range p.words {
		r.unread[w.mark] = append(r.unread[w.mark], w)
	}
	r.container(p.tags)
	flow := Box{}
	for i, b := range r.blocks {
		if b.isTagged, b.opensFlow, b.closesFlow = true, i == 0, i == len(r.blocks)-1; len(b.lines) > 0 {
			flow = flow.Union(boxAround(b.lines))
		}
	}
	for _, b := range r.blocks {
		b.flow = flow
	}
	for _, b := range p.blocksOf(slices.DeleteFunc(slices.Clone(p.words), func(w word) bool { return r.unread[w.mark] == nil })) {
		// Some producers declare as an artifact whatever they have no tag for, so only short ones are dropped.
		words := wordsOf(b.lines)
		if b.isAside = true; b.kind == tabular || len(b.lines) > 2 || !all(words, func(w word) bool { return w.mark == Artifact }) {
			r.blocks = append(r.blocks, b)
		}
	}
	p.turned = slices.DeleteFunc(p.turned, func(w word) bool { return w.mark == Artifact })
	return r.blocks, true
}

// take returns the unread words of the elements.
func (r *tagReader) take(tags ...Tag) []word {
	var words []word
	Tag{Role: "Span", Children: tags}.walk(func(t Tag) {
		if t.Role == "" && t.Mark >= 0 {
			words = append(words, r.unread[t.Mark]...)
			delete(r.unread, t.Mark)
		}
	})
	return words
}

func isInline(t Tag) bool {
	return t.Role == "" || (t.Role == "NonStruct" || slices.Contains(inlineRoles, t.Role)) && all(t.Children, isInline)
}

// container reads elements in their order. Text that stands loose between them is laid out by its position.
func (r *tagReader) container(tags []Tag) {
	for len(tags) > 0 {
		n := slices.IndexFunc(tags, func(t Tag) bool { return !isInline(t) })
		switch {
		case n == 0:
			r.element(tags[0])
			tags = tags[1:]
			continue
		case n < 0:
			n = len(tags)
		}
		r.add(r.blocksOf(r.take(tags[:n]...))...)
		tags = tags[n:]
	}
}

func (r *tagReader) element(t Tag) {
	switch {
	case t.isHeading():
		level, _ := strconv.Atoi(strings.TrimPrefix(t.Role, "H"))
		if t.Role == "H" {
			level = r.sections
		}
		if lines := r.linesOf(r.take(t)); len(lines) > 0 {
			r.add(&block{kind: heading, level: min(max(level, 1), deepestHeading), lines: lines, page: r.number})
		}
	case t.Role == "Table":
		r.table(t)
	case t.Role == "LI":
		r.item(t)
	case t.Role == "Sect":
		r.sections++
		r.container(t.Children)
		r.sections--
	case t.Role == "P" && all(t.Children, isInline):
		r.paragraph(r.take(t))
	default:
		r.container(t.Children)
	}
}

// paragraph keeps the words together, unless they run over columns or are set as several paragraphs.
func (r *tagReader) paragraph(words []word) {
	for _, lines := range r.flows(words, 0) {
		blocks := r.textBlocks(lines, boxAround(lines))
		for i := len(blocks) - 1; i > 0; i-- {
			above, b := blocks[i-1], blocks[i]
			isCut := above.kind == paragraph && !last(above.lines).endsSentence()
			if isCut && b.kind == paragraph && !b.startsWithMarker() && sameStyle(last(above.lines), b.lines[0]) {
				above.extend(b)
				blocks = slices.Delete(blocks, i, i+1)
			}
		}
		r.add(blocks...)
	}
}

func (r *tagReader) add(blocks ...*block) {
	for _, b := range blocks {
		b.depth = r.depth
		followsListing := !r.opensItem && len(r.blocks) > 0 && last(r.blocks).kind == listing
		if b.kind == listing && followsListing && last(r.blocks).takes(b.lines[0], nil, 1.3) {
			above := last(r.blocks)
			above.lines = append(above.lines, b.lines[1:]...) // word processors make a paragraph of each line
			continue
		}
		isText := b.kind == paragraph || b.kind == listing
		if r.opensItem && isText && (len(r.blocks) > 0 || b.startsWithMarker() || !b.lines[0].startsInLowerCase()) {
			b.becomeItem()
		}
		r.blocks, r.opensItem = append(r.blocks, b), false
	}
}

// item reads the label with the first paragraph of the item's body.
func (r *tagReader) item(t Tag) {
	var parts []Tag
	for _, child := range t.Children {
		if child.Role == "LBody" {
			parts = append(parts, child.Children...)
		} else {
			parts = append(parts, child)
		}
	}
	if len(parts) > 1 && parts[0].Role == "Lbl" && parts[1].Role == "P" {
		parts = slices.Concat([]Tag{{Role: "P", Children: slices.Concat(parts[:1], parts[1].Children)}}, parts[2:])
	}
	r.depth, r.opensItem = r.depth+1, true
	r.container(parts)
	r.depth, r.opensItem = r.depth-1, false
}

func (r *tagReader) table(tag Tag) {
	var rows, others []Tag
	for _, child := range tag.Children {
		switch child.Role {
		case "TR":
			rows = append(rows, child)
		case "THead", "TBody", "TFoot":
			rows = append(rows, child.Children...)
		default:
			others = append(others, child)
		}
	}
	if r.container(others); arrangesPage(rows) {
		r.container(rows)
		return
	}
	t := &table{}
	for _, tr := range rows {
		var row []cell
		columns := 0
		for _, td := range tr.Children {
			row = append(row, cell{lines: r.linesOf(r.take(td)), columns: max(td.Columns, 1), rows: max(td.Rows, 1)})
			columns += last(row).columns
		}
		if !slices.ContainsFunc(row, cell.isFilled) {
			continue
		}
		if len(t.rows) == t.headings && !slices.ContainsFunc(tr.Children, func(td Tag) bool { return td.Role == "TD" && len(td.Children) > 0 }) {
			t.headings++
		}
		t.rows, t.columns = append(t.rows, row), max(t.columns, columns)
	}
	if t.headings = max(t.headings, 1); len(t.rows) > 0 {
		r.add(&block{kind: tabular, table: t, page: r.number})
	}
}

// arrangesPage recognises a table that holds no data: it has one column, or headings or tables in its cells.
func arrangesPage(rows []Tag) bool {
	nested := false
	Tag{Children: rows}.walk(func(t Tag) { nested = nested || t.Role == "Table" || t.Role == "H1" || t.Role == "H2" })
	return nested || all(rows, func(tr Tag) bool { return len(tr.Children) < 2 })
}

package layout

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/doctree"
)

// treeWriter builds the HTML tree.
type treeWriter struct {
	vocabulary
	body *html.Node
	// items holds the open item of each list around the current block.
	items []*html.Node
	// page is the last one that has its anchor.
	page int
}

func writeTree(blocks []*block, v vocabulary) *html.Node {
	w := treeWriter{vocabulary: v, body: doctree.New(atom.Body)}
	for i := 0; i < len(blocks); i++ {
		b := blocks[i]
		if i+1 < len(blocks) && b.labels(blocks[i+1]) {
			i++
			blocks[i].lines = slices.Concat(b.lines, blocks[i].lines)
			b = blocks[i]
		}
		w.block(b)
	}
	return w.body
}

// labels reports whether the block is the "Chapter 3" above a heading.
func (b *block) labels(next *block) bool {
	return next.kind == heading && next.page == b.page && len(b.lines) == 1 && b.size() > 0.4*next.size() &&
		(b.kind == heading && !b.isTagged || b.kind == paragraph && b.size() >= next.size()) && chapterLabel.MatchString(b.plain())
}

// anchor marks the start of a page, if this is its first content.
func (w *treeWriter) anchor(parent *html.Node, page int) {
	if page > w.page {
		w.page = page
		doctree.Add(parent, atom.A, "id", "page="+strconv.Itoa(page))
	}
}

var headingNames = [...]atom.Atom{atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6}

func (w *treeWriter) block(b *block) {
	if b.kind == item {
		w.text(w.openItem(b), b.lines, b.breaks, false)
		return
	}
	parent := w.body
	if w.items = w.items[:min(b.depth, len(w.items))]; len(w.items) > 0 {
		parent = last(w.items)
	}
	switch b.kind {
	case heading:
		w.text(doctree.Add(parent, headingNames[b.level-1]), b.lines, nil, true)
	case listing:
		w.listing(parent, b.lines)
	case tabular:
		w.table(doctree.Add(parent, atom.Table), b.table)
	case plainText:
		p := doctree.Add(parent, atom.P)
		w.anchor(p, b.page)
		for text := range strings.Lines(b.text) {
			doctree.AddText(p, text)
			doctree.Add(p, atom.Br)
		}
	default:
		w.text(doctree.Add(parent, atom.P), b.lines, b.breaks, false)
	}
}

// openItem adds an item to the open list at its depth, or to a new one.
func (w *treeWriter) openItem(b *block) *html.Node {
	name, attributes := atom.Ul, []string(nil)
	if b.number > 0 {
		name, attributes = atom.Ol, []string{"value", strconv.Itoa(b.number)}
	}
	parent := w.body
	if w.items = w.items[:min(b.depth-1, len(w.items))]; len(w.items) > 0 {
		parent = last(w.items)
	}
	list := parent.LastChild
	if list == nil || list.DataAtom != name {
		list = doctree.Add(parent, name)
	}
	w.items = append(w.items, doctree.Add(list, atom.Li, attributes...))
	return last(w.items)
}

// listing keeps indents and blank lines.
func (w *treeWriter) listing(parent *html.Node, lines []line) {
	pre, ending := doctree.Add(parent, atom.Pre), "\n"
	for len(lines) > 0 {
		part := lines[:count(lines, func(l line) bool { return l.page == lines[0].page })]
		if lines = lines[len(part):]; len(lines) == 0 {
			ending = ""
		}
		w.anchor(pre, part[0].page.number)
		doctree.AddText(pre, listingText(part)+ending)
	}
}

func listingText(lines []line) string {
	const widestIndent, mostBlankLines = 120, 2
	var widths, distances []float64
	for i, l := range lines {
		widths = append(widths, l.words[0].Width()/float64(utf8.RuneCountInString(l.words[0].text)))
		if i > 0 {
			distances = append(distances, l.base-lines[i-1].base)
		}
	}
	width, leading := max(quantile(widths, 0.5), 1), min(max(quantile(distances, 0.2), 1), 1.6*lines[0].size)
	left := boxAround(lines).Left
	var text strings.Builder
	for i, l := range lines {
		if i > 0 {
			text.WriteString(strings.Repeat("\n", min(max(int(math.Round((l.base-lines[i-1].base)/leading)), 1), mostBlankLines+1)))
		}
		if l.page.mirrored {
			text.WriteString(l.text())
			continue
		}
		right := left
		for j, w := range l.words {
			spaces := min(max(int(math.Round((w.Left-right)/width)), 0), widestIndent)
			if j > 0 && w.spaced {
				spaces = max(spaces, 1)
			}
			text.WriteString(strings.Repeat(" ", spaces) + w.text)
			right = w.Right
		}
	}
	return text.String()
}

func (w *treeWriter) table(n *html.Node, t *table) {
	section := doctree.Add(n, atom.Tbody)
	for y, row := range t.rows {
		tr, name := doctree.Add(section, atom.Tr), atom.Td
		if y < t.headings {
			name = atom.Th
		}
		for _, c := range row {
			var spans []string
			if c.columns > 1 || c.rows > 1 {
				spans = []string{"colspan", strconv.Itoa(c.columns), "rowspan", strconv.Itoa(c.rows)}
			}
			w.text(doctree.Add(tr, name, spans...), c.lines, nil, name == atom.Th)
		}
	}
}

package markdown

import (
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/dom"
)

// maxItemNumber is the largest number that Markdown reads as a list marker.
const maxItemNumber = 999_999_999

// numberedList is where an ordered list ended, and how.
type numberedList struct {
	end, depth, next int
	delimiter        string
}

func (r *renderer) list(n *html.Node) {
	number, step := firstNumber(n)
	r.tight = r.tight || r.inItem()
	start, indent, delimiter := len(r.out), "", ". "
	// Only another delimiter keeps two lists in a row apart, and so keeps the numbers of the second.
	if last := r.numbered; last.end == start && last.depth == len(r.containers) && last.delimiter == delimiter && last.next != number {
		delimiter = ") "
	}
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		switch {
		case c.DataAtom == atom.Li:
			marker := "- "
			if n.DataAtom == atom.Ol {
				number = intAttr(c, "value", number)
				marker = strconv.Itoa(min(max(number, 0), maxItemNumber)) + delimiter
				// Only a list that starts at 1 may follow its parent's text with no blank line.
				r.tight = r.tight && (number == 1 || len(r.out) > start || !r.inItem())
				number += step
			}
			before := len(r.out)
			r.endParagraph()
			if !r.omit[c] && !dom.Inspect(c).Has(dom.Silent) {
				r.item(c, marker)
			}
			if len(r.out) > before {
				r.tight, indent = true, spaces(len(marker))
			}
		case (c.DataAtom == atom.Ul || c.DataAtom == atom.Ol) && indent != "":
			// Editors put a sublist beside its item, and browsers indent it all the same.
			r.tight = false
			r.within(container{rest: indent, started: true}, func() { r.node(c) })
			r.tight = true
		default:
			r.node(c)
		}
	}
	if n.DataAtom == atom.Ol && len(r.out) > start {
		r.numbered = numberedList{end: len(r.out), depth: len(r.containers), next: number, delimiter: delimiter}
	}
	r.tight = r.tight && len(r.out) == start && !r.inItem()
}

func (r *renderer) inItem() bool {
	last := len(r.containers) - 1
	return last >= 0 && r.containers[last].started && r.containers[last].rest[0] == ' '
}

func (r *renderer) item(n *html.Node, marker string) {
	r.within(container{first: marker, rest: spaces(len(marker))}, func() { r.children(n) })
}

func firstNumber(list *html.Node) (number, step int) {
	if _, reversed := dom.Lookup(list, "reversed"); !reversed {
		return intAttr(list, "start", 1), 1
	}
	for c := range list.ChildNodes() {
		if c.DataAtom == atom.Li {
			number++
		}
	}
	return intAttr(list, "start", number), -1
}

// checkbox writes the box of a task list, which must start its item.
func (r *renderer) checkbox(n *html.Node) {
	last := len(r.containers) - 1
	if dom.Attr(n, "type") != "checkbox" || last < 0 || len(r.line.buf) > 0 {
		return
	}
	if item := &r.containers[last]; !item.started && item.rest == spaces(len(item.first)) && !isTabSwitch(n) {
		if _, checked := dom.Lookup(n, "checked"); checked {
			item.first += "[x] "
		} else {
			item.first += "[ ] "
		}
	}
}

// isTabSwitch recognises a checkbox that only drives a style sheet.
func isTabSwitch(n *html.Node) bool { return strings.Contains(dom.Attr(n, "class"), "toggle") }

func intAttr(n *html.Node, key string, otherwise int) int {
	if text := dom.Attr(n, key); text != "" {
		if value, err := strconv.ParseInt(strings.TrimSpace(text), 10, 32); err == nil {
			return int(value)
		}
	}
	return otherwise
}

func spaces(n int) string { return "                "[:n] }

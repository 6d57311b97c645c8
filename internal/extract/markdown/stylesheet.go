package markdown

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/dom"
)

// classSet holds names of classes.
type classSet map[string]bool

func (s classSet) hasAny(classes string) bool {
	for class := range dom.Words(classes) {
		if s[class] {
			return true
		}
	}
	return false
}

// struckClasses returns the classes through which the style elements of n's page draw a line.
// They are only evidence, since a rule may hold only in some places, or be undone by another.
func struckClasses(n *html.Node) classSet {
	classes := classSet{}
	for style := range documentOf(n).Descendants() {
		if style.DataAtom != atom.Style || style.FirstChild == nil {
			continue
		}
		for rule := range strings.SplitSeq(style.FirstChild.Data, "}") {
			selectors, declarations := cutLast(rule, "{")
			if !strings.Contains(declarations, "line-through") {
				continue
			}
			// One that goes on after its last class, as ".price del" or ".price:hover" does, gives no element's name.
			for selector := range strings.SplitSeq(selectors, ",") {
				_, class := cutLast(strings.TrimSpace(selector), ".")
				classes[class] = true
			}
		}
	}
	return classes
}

// cutLast is strings.Cut at the last separator. With none, all of s comes after.
func cutLast(s, separator string) (before, after string) {
	if i := strings.LastIndex(s, separator); i >= 0 {
		return s[:i], s[i+len(separator):]
	}
	return "", s
}

func documentOf(n *html.Node) *html.Node {
	for n.Parent != nil {
		n = n.Parent
	}
	return n
}

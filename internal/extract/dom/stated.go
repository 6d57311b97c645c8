package dom

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/lexicon"
)

// maxValue is the most bytes, white space aside, of a price or a rating.
const maxValue = 60

// Statement returns the text that stands for an element with the trait Stated.
func Statement(n *html.Node) string {
	if n.DataAtom == atom.Select {
		return choices(n)
	}
	if twin := spokenTwin(n); twin != nil {
		return ShortText(twin)
	}
	return ratingOf(n)
}

// ShortText returns the text below n, seen or not, or "" if it is longer than a value is. It reads a bounded number of nodes.
func ShortText(n *html.Node) string {
	const mostNodes = 24
	var buffer [2 * maxValue]byte
	text, nodes := buffer[:0], 0
	for c := n.FirstChild; c != nil; c = following(c, n) {
		if nodes++; nodes > mostNodes {
			return ""
		}
		if c.Type != html.TextNode {
			continue
		}
		words := strings.TrimSpace(c.Data)
		if len(text)+len(words) > maxValue {
			return ""
		}
		if c.Data != "" && c.Data[0] <= ' ' {
			text = append(text, ' ')
		}
		text = append(text, words...)
		if words != "" && c.Data[len(c.Data)-1] <= ' ' {
			text = append(text, ' ')
		}
	}
	return Collapse(string(text))
}

// following returns the node after n within root, without entering a drawing or a script.
func following(n, root *html.Node) *html.Node {
	if n.FirstChild != nil && n.DataAtom != atom.Svg && n.DataAtom != atom.Style && n.DataAtom != atom.Script {
		return n.FirstChild
	}
	for ; n != root && n != nil; n = n.Parent {
		if n.NextSibling != nil {
			return n.NextSibling
		}
	}
	return nil
}

func labelOf(n *html.Node) string {
	if n == nil {
		return ""
	}
	return cmp.Or(Attr(n, "aria-label"), Attr(n, "alt"), Attr(n, "title"))
}

// ratingOf returns the score that an element shows as stars and states in its label, or "".
func ratingOf(n *html.Node) string {
	label := labelOf(n)
	// In a row of such labels, each is a star to vote with.
	if n.DataAtom == atom.Input || !lexicon.IsRating(label) || isVote(ElementBefore(n), n) || isVote(ElementAfter(n), n) {
		return ""
	}
	// What it shows must say no more than the label does.
	for c := n.FirstChild; c != nil; c = following(c, n) {
		if c.Type == html.TextNode && strings.Trim(c.Data, "★☆⭐ \t\r\n\u00a0") != "" {
			shown := ShortText(n)
			if shown == "" || strings.ContainsRune(shown, '.') || !strings.Contains(label, strings.Trim(shown, "★☆() ")) {
				return ""
			}
			break
		}
	}
	return Collapse(label)
}

func isVote(sibling, n *html.Node) bool {
	return sibling != nil && sibling.Data == n.Data && labelOf(sibling) != labelOf(n) && lexicon.IsRating(labelOf(sibling))
}

// spokenTwin returns the element beside n that spells out, for screen readers, the price that n sets in pieces.
func spokenTwin(n *html.Node) *html.Node {
	before, after := ElementBefore(n), ElementAfter(n)
	if before == nil && after == nil || n.FirstChild == nil || Attr(n, "aria-hidden") != "true" {
		return nil
	}
	shown := digitsOf(ShortText(n))
	if shown == "" {
		return nil
	}
	for _, twin := range [...]*html.Node{before, after} {
		if twin != nil && Attr(twin, "aria-hidden") != "true" {
			spoken := ShortText(twin)
			if strings.TrimSuffix(digitsOf(spoken), "00") == strings.TrimSuffix(shown, "00") && lexicon.Amounts(spoken) > 0 {
				return twin
			}
		}
	}
	return nil
}

// twinTraits makes a price that is given twice read once, as it is spoken.
func twinTraits(n *html.Node) Traits {
	switch twin := spokenTwin(n); {
	case twin == nil:
		return 0
	case Inspect(twin).Has(Silent | Hidden | Unseen):
		return Stated
	default:
		return Silent
	}
}

func digitsOf(text string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, text)
}

// choices returns the sizes, colours or the like that a menu offers, or "" if it is another kind of menu.
func choices(menu *html.Node) string {
	const most = 100
	names := Attr(menu, "name") + " " + Attr(menu, "id") + " " + Attr(menu, "aria-label")
	if !lexicon.Variants.In(names) || lexicon.Listings.In(names) {
		return ""
	}
	var options []string
	for n := range menu.Descendants() {
		if value, isGiven := Lookup(n, "value"); n.DataAtom == atom.Option && (value != "" || !isGiven) {
			options = append(options, ShortText(n))
		}
	}
	if len(options) > most {
		return ""
	}
	return strings.Join(slices.DeleteFunc(options, func(option string) bool { return option == "" }), ", ")
}

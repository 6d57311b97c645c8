package markdown

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/dom"
	"github.com/fetchmill/fetchmill/internal/extract/lexicon"
)

// This file writes what a style sheet would show of a value: its raised pence, its line through, the space round it.

const (
	digits = "0123456789"
	// longestLabel is the most bytes on a line that is no sentence.
	longestLabel = 40
)

var (
	centsNames = lexicon.Stems{"fraction", "cents", "pence", "decimal", "sup"}
	// reductions name the sums beside a price that are no price.
	reductions = lexicon.Stems{"sav", "unit", "month", "tax", "vat", "excl", "net", "ship", "member", "extra", "fee", "deposit"}
)

// cents writes n as the decimals of the price that stands before it, and reports whether it is that.
func (r *renderer) cents(n *html.Node) bool {
	const longestAmount = 24
	line := r.line.buf[max(len(r.line.buf)-longestAmount, 0):]
	if len(line) == 0 || line[len(line)-1]-'0' > 9 || r.line.gap == '\n' || len(r.line.code) > 0 || n.DataAtom == atom.A {
		return false
	}
	text := dom.ShortText(n)
	decimals := strings.TrimLeft(text, "., ")
	unit := strings.TrimLeft(decimals, digits)
	isRaised := n.DataAtom == atom.Sup || centsNames.In(dom.Attr(n, "class"))
	if len(decimals)-len(unit) != 2 || r.line.gap != 0 && !isRaised || dom.Find(n, dom.Is(atom.A)) != nil {
		return false
	}
	isSentence := len(r.line.buf) > longestLabel && !r.line.has(linkText) || len(textAfter(n)) > longestLabel
	if isSentence && text == decimals && dom.Attr(n, "class") == "" {
		return false // a footnote
	}
	before := bytes.TrimRight(line, digits+".,")
	whole := string(line[len(before):])
	if at := strings.LastIndexAny(whole, ".,"); at >= 0 && len(whole)-at != len(",000") {
		return false // it has its decimals, so this is a footnote
	}
	isBefore := lexicon.EndsWithCurrency(string(before)) && (unit == "" || isRaised && lexicon.StartsWithCurrency(unit))
	if !isBefore && !(isRaised && lexicon.StartsWithCurrency(unit+textAfter(n))) {
		return false
	}
	point := "."
	if text[0] == ',' || text[0] != '.' && strings.Contains(whole, ".") {
		point = ","
	}
	r.line.gap = 0
	r.line.text(point + decimals)
	return true
}

// textAfter returns the short text that follows n in its parent.
func textAfter(n *html.Node) string {
	switch next := contentFrom(n.NextSibling); {
	case next == nil:
		return ""
	case next.Type == html.TextNode:
		return next.Data
	default:
		return dom.ShortText(next)
	}
}

// isStruck reports whether an element's class or style draws a line through it, or calls it a former price.
func isStruck(n *html.Node) bool {
	for _, a := range n.Attr {
		switch {
		case a.Key == "style" && strings.Contains(a.Val, "line-through"), strings.HasSuffix(a.Key, "-strike") && a.Val == "true":
			return true
		case a.Key == "class" && namesStrike(n, a.Val):
			return true
		}
	}
	return false
}

func namesStrike(n *html.Node, classes string) bool {
	if strings.Contains(classes, "through") || strings.Contains(classes, "strike") {
		for class := range dom.Words(classes) {
			isConditional := strings.Contains(class, ":")
			if !isConditional && (strings.HasSuffix(class, "line-through") || class == "strikethrough" || class == "strike") {
				return true
			}
		}
	}
	if !mayBeAmount(n) {
		return false
	}
	amount := dom.ShortText(n)
	return lexicon.Amounts(amount) == 1 && (lexicon.NamesFormerPrice(classes) || lexicon.NamesListPrice(classes) && isUndercut(n, amount))
}

// isUndercut reports whether a lower price stands right beside an amount, written in the same way.
// The next cell of a table, or an element of the same classes, is the price of something else.
func isUndercut(n *html.Node, amount string) bool {
	return slices.ContainsFunc([]*html.Node{dom.ElementBefore(n), dom.ElementAfter(n)}, func(other *html.Node) bool {
		if other == nil || other.DataAtom == atom.Td || dom.Inspect(other).Has(dom.Hidden|dom.Unseen) {
			return false
		}
		lower := dom.ShortText(other)
		isAlike := lexicon.Amounts(lower) == 1 && strings.Trim(lower, digits+"., ") == strings.Trim(amount, digits+"., ")
		classes := dom.Attr(other, "class")
		isPrice := !reductions.In(classes) && classes != dom.Attr(n, "class")
		return isAlike && isPrice && cmp.Or(len(lower)-len(amount), strings.Compare(lower, amount)) < 0
	})
}

// mayBeAmount spares the wrappers of a page a reading of their text.
func mayBeAmount(n *html.Node) bool {
	first := contentFrom(n.FirstChild)
	return first != nil && !dom.IsBlock(first) && len(first.Data) < 40
}

// startsOwnBox guesses that a style sheet sets n apart from the element before it:
// <span>Price</span><span>12</span> is two words, though no space stands between them.
func (r *renderer) startsOwnBox(n *html.Node) bool {
	before := n.PrevSibling
	if before == nil || len(r.line.buf) < 2 || r.line.gap != 0 || n.DataAtom == atom.Sup || n.DataAtom == atom.Sub {
		return false
	}
	next := openingText(n)
	first, size := utf8.DecodeRuneInString(next)
	second, _ := utf8.DecodeRuneInString(next[size:])
	last, size := utf8.DecodeLastRune(r.line.buf)
	lastButOne, _ := utf8.DecodeLastRune(bytes.TrimRight(r.line.buf[:len(r.line.buf)-size], " \u00a0\u202f"))
	endsAmount := unicode.IsDigit(lastButOne) && (unicode.Is(unicode.Sc, last) || last == '%')
	if unicode.Is(unicode.Sc, first) {
		// The sign starts an amount, unless it ends the one before, or is part of "US$".
		return unicode.IsLower(last) || last == ':' || endsAmount || unicode.IsDigit(last) && lexicon.Amounts(dom.ShortText(n)) > 0
	}
	if before.Type != html.ElementNode || !isWordRune(first) {
		return false
	}
	// Pieces of one word or number are styled alike.
	class := dom.Attr(n, "class")
	areUnlike := class != dom.Attr(before, "class") || n.Data != before.Data
	startsWord, isLabel := unicode.IsUpper(first) && unicode.IsLower(second), !r.inRunningText(n)
	switch {
	case endsAmount:
		return true
	case unicode.IsLower(last), last == ':', last == ')' && isLabel:
		return (class != "" || isLabel) && (unicode.IsUpper(first) || unicode.IsDigit(first))
	case unicode.IsDigit(last):
		return startsWord || areUnlike && isLabel && (unicode.IsDigit(first) || unicode.IsUpper(first) && unicode.IsUpper(second))
	default:
		return unicode.IsUpper(last) && unicode.IsUpper(lastButOne) && areUnlike && isLabel && (startsWord || unicode.IsDigit(first))
	}
}

func openingText(n *html.Node) string {
	for n.FirstChild != nil {
		n = n.FirstChild
	}
	if n.Type != html.TextNode {
		return ""
	}
	return n.Data
}

// inRunningText reports whether n is part of a sentence or a signature, as against a row of labels.
func (r *renderer) inRunningText(n *html.Node) bool {
	isText := func(c *html.Node) bool { return c != nil && c.Type == html.TextNode && !isBlank(c) }
	if n.Parent.DataAtom == atom.Dt || n.Parent.DataAtom == atom.P && len(r.line.buf) > longestLabel {
		return true
	}
	return isText(n.NextSibling) || isText(n.PrevSibling.PrevSibling) || isText(n.Parent.FirstChild)
}

// label writes the name of a control. The choices of a group of radio buttons are set apart by commas.
func (r *renderer) label(n *html.Node) {
	isRadio := func(c *html.Node) bool { return c != nil && c.DataAtom == atom.Input && dom.Attr(c, "type") == "radio" }
	before := dom.ElementBefore(n)
	isChoice := isRadio(before) || dom.Find(n, isRadio) != nil
	if isRadio(before) {
		before = dom.ElementBefore(before)
	}
	if isChoice && before != nil && before.DataAtom == atom.Label && len(r.line.buf) > 0 && r.line.buf[len(r.line.buf)-1] != ':' {
		r.line.gap = 0
		r.line.text(",")
	}
	r.enclosed(n, " ", " ")
}

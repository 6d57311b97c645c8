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
	// ordinalEndings are as long as a word, but belong to their number.
	ordinalEndings = []string{"ème", "ère", "eme", "ste", "ter", "ten"}
)

// cents writes n as the decimals of the price that stands before it, and reports whether it is that.
func (r *renderer) cents(n *html.Node) bool {
	const longestAmount = 24
	line := r.line.buf[max(len(r.line.buf)-longestAmount, 0):]
	amount, mark := cutMark(line)
	if len(amount) == 0 || amount[len(amount)-1]-'0' > 9 || r.line.gap == '\n' || len(r.line.code) > 0 || n.DataAtom == atom.A {
		return false
	}
	text := dom.ShortText(n)
	decimals := strings.TrimLeft(text, "., ")
	unit := strings.TrimLeft(decimals, digits)
	isRaised := n.DataAtom == atom.Sup || centsNames.In(dom.Attr(n, "class"))
	if len(decimals)-len(unit) != 2 || r.line.gap != 0 && !isRaised || dom.Find(n, dom.Is(atom.A)) != nil {
		return false
	}
	if !isRaised && text == decimals && n.DataAtom != atom.Small && followsWholeAmount(n) {
		return false // a count of something else
	}
	isSentence := len(r.line.buf) > longestLabel && !r.line.has(linkText) || len(textAfter(n)) > longestLabel
	if isSentence && text == decimals && dom.Attr(n, "class") == "" {
		return false // a footnote
	}
	if mark != "" && (!isRaised || text != decimals || !isAmongFewWords(n)) {
		return false // a footnote after a full stop
	}
	before := bytes.TrimRight(amount, digits+".,'’")
	whole := string(amount[len(before):])
	if at := strings.LastIndexAny(whole, ".,"); at >= 0 && len(whole)-at != len(",000") {
		return false // it has its decimals, so this is a footnote
	}
	isBefore := lexicon.EndsWithCurrency(string(before)) && (unit == "" || isRaised && lexicon.StartsWithCurrency(unit))
	if !isBefore && !(isRaised && lexicon.StartsWithCurrency(mark+unit+textAfter(wrapperEndedBy(n)))) {
		return false
	}
	point := "."
	switch {
	case mark != "":
		point = ""
	case text[0] == ',' || text[0] != '.' && strings.Contains(whole, "."):
		point = ","
	}
	r.line.gap = 0
	r.line.text(point + decimals)
	return true
}

// cutMark takes from the end of a line what may stand between a price and its decimals, as in "£46." and "46€".
func cutMark(line []byte) (rest []byte, mark string) {
	last, size := utf8.DecodeLastRune(line)
	if last != '.' && last != ',' && last != '€' {
		return line, ""
	}
	return line[:len(line)-size], string(last)
}

// followsWholeAmount reports whether the element right before n holds a sum with its currency, and so needs no more.
func followsWholeAmount(n *html.Node) bool {
	return n.PrevSibling != nil && lexicon.Amounts(dom.ShortText(n.PrevSibling)) > 0
}

// isAmongFewWords reports whether the element round n holds no more than a value and one word.
func isAmongFewWords(n *html.Node) bool {
	words := len(strings.Fields(dom.ShortText(n.Parent)))
	return words == 1 || words == 2
}

// wrapperEndedBy returns the outermost inline element that ends with n, or n.
func wrapperEndedBy(n *html.Node) *html.Node {
	for contentFrom(n.NextSibling) == nil && n.Parent != nil && !dom.IsBlock(n.Parent) {
		n = n.Parent
	}
	return n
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
func (r *renderer) isStruck(n *html.Node) bool {
	for _, a := range n.Attr {
		switch {
		case a.Key == "style" && strings.Contains(a.Val, "line-through"), strings.HasSuffix(a.Key, "-strike") && a.Val == "true":
			return true
		case a.Key == "class" && r.namesStrike(n, a.Val):
			return true
		}
	}
	return false
}

func (r *renderer) namesStrike(n *html.Node, classes string) bool {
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
	if lexicon.Amounts(amount) != 1 {
		return false
	}
	hasLower, hasHigher := pricesBeside(n, amount)
	if hasLower {
		return lexicon.NamesFormerPrice(classes) || lexicon.NamesListPrice(classes) || r.strikes().hasAny(classes)
	}
	return !hasHigher && lexicon.NamesFormerPrice(classes) // some shops give that name to the lower of two prices
}

// pricesBeside reports whether a lower and a higher price stand right beside an amount, written in the same way.
// The next cell of a table, or an element of the same classes, is the price of something else.
func pricesBeside(n *html.Node, amount string) (hasLower, hasHigher bool) {
	for _, other := range [...]*html.Node{dom.ElementBefore(n), dom.ElementAfter(n)} {
		if other == nil || other.DataAtom == atom.Td || dom.Inspect(other).Has(dom.Hidden|dom.Unseen) {
			continue
		}
		price, classes := dom.ShortText(other), dom.Attr(other, "class")
		isAlike := lexicon.Amounts(price) == 1 && strings.Trim(price, digits+"., ") == strings.Trim(amount, digits+"., ")
		if isAlike && !namesReduction(classes) && classes != dom.Attr(n, "class") {
			order := cmp.Or(len(price)-len(amount), strings.Compare(price, amount))
			hasLower, hasHigher = hasLower || order < 0, hasHigher || order > 0
		}
	}
	return hasLower, hasHigher
}

// namesReduction takes "discount" for the sum that is taken off, and "discount-price" or "discounted" for what is left.
func namesReduction(classes string) bool {
	return reductions.In(classes) || lexicon.Stems{"discount"}.In(classes) && !lexicon.Stems{"price", "discounted"}.In(classes)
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
	if before == nil || len(r.line.buf) == 0 || r.line.gap != 0 || n.DataAtom == atom.Sup || n.DataAtom == atom.Sub {
		return false
	}
	if len(r.line.buf) == 1 && !unicode.IsDigit(rune(r.line.buf[0])) {
		return false // an initial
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
	case unicode.IsLower(first):
		return isLabel && isCounted(n)
	case unicode.IsDigit(last) && unicode.IsDigit(first) && (followsWholeAmount(n) || isLabel && endsScore(n)):
		return true
	case unicode.IsLower(last), last == ':', last == ')' && isLabel:
		return (class != "" || isLabel) && (unicode.IsUpper(first) || unicode.IsDigit(first))
	case unicode.IsDigit(last):
		return startsWord || areUnlike && isLabel && (unicode.IsDigit(first) || unicode.IsUpper(first) && unicode.IsUpper(second))
	default:
		return unicode.IsUpper(last) && unicode.IsUpper(lastButOne) && areUnlike && isLabel && (startsWord || unicode.IsDigit(first))
	}
}

// isNumber reports whether n is an element that holds only a number, such as 2, 1.5 or ½.
func isNumber(n *html.Node) bool {
	if n == nil {
		return false
	}
	text := dom.ShortText(n)
	first, _ := utf8.DecodeRuneInString(text)
	last, _ := utf8.DecodeLastRuneInString(text)
	return unicode.IsNumber(first) && unicode.IsNumber(last) && !strings.ContainsFunc(text, unicode.IsLetter)
}

// isCounted reports whether n is a word that follows a number, or a number and its unit: 2, tbsp, sugar.
// One or two letters are taken for an ending, as in "2nd" and "200g".
func isCounted(n *html.Node) bool {
	const shortestWord = 3
	word, _, _ := strings.Cut(openingText(n), " ")
	if utf8.RuneCountInString(word) < shortestWord || strings.ContainsAny(word, digits) || slices.Contains(ordinalEndings, word) {
		return false
	}
	return isNumber(n.PrevSibling) || isNumber(n.PrevSibling.PrevSibling)
}

// endsScore reports whether n is the second of just two numbers in plain spans. A longer row is the digits of a counter.
func endsScore(n *html.Node) bool {
	before := n.PrevSibling
	isPlain := func(c *html.Node) bool { return c.DataAtom == atom.Span && len(c.Attr) == 0 && isNumber(c) }
	return isPlain(n) && isPlain(before) && !isNumber(before.PrevSibling) && !isNumber(n.NextSibling)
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

// Package declared measures, without labels, whether a page's facts survive extraction.
//
// A fact is a value that the page declares for machines and also shows. The extractor is given the page without
// its declarations, since many sites have none. This package shares no rule with the extractor.
package declared

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/dom"
	"github.com/fetchmill/fetchmill/internal/extract/wcxb"
)

// Kind is what a value tells.
type Kind string

// The kinds.
const (
	Price      Kind = "price"
	Rating     Kind = "rating"
	Code       Kind = "article number"
	Property   Kind = "property"
	Ingredient Kind = "ingredient"
)

// kinds has the properties of schema.org and Open Graph that are read.
var kinds = map[string]Kind{
	"price": Price, "lowPrice": Price, "highPrice": Price, "og:price:amount": Price, "product:price:amount": Price,
	"minValue": Price, "maxValue": Price, "ratingValue": Rating, "sku": Code, "mpn": Code, "isbn": Code, "gtin13": Code,
	"color": Property, "material": Property, "size": Property, "value": Property, "recipeIngredient": Ingredient,
}

// Value is one declared fact.
type Value struct {
	Kind Kind
	Text string
}

// Values returns what a page declares of its subject in JSON-LD and meta tags, each value once.
func Values(root *html.Node) []Value {
	var values []Value
	add := func(property, text string) {
		value := Value{kinds[property], html.UnescapeString(text)}
		if number, err := strconv.ParseFloat(strings.ReplaceAll(text, ",", ""), 64); err == nil && value.Kind == Price {
			value.Text = strconv.FormatFloat(number, 'f', -1, 64)
		}
		if value.Kind != "" && len(text) > 1 && value.Text != "0" && !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	for n := range root.Descendants() {
		switch {
		case n.DataAtom == atom.Meta:
			add(dom.Attr(n, "property")+dom.Attr(n, "itemprop"), dom.Attr(n, "content"))
		case n.DataAtom == atom.Script && n.FirstChild != nil && strings.Contains(dom.Attr(n, "type"), "ld+json"):
			walk("", json.RawMessage(strings.TrimSpace(n.FirstChild.Data)), add)
		}
	}
	return values
}

// walk visits the strings and numbers in JSON, but for those that describe other things than the page's subject.
func walk(property string, data json.RawMessage, visit func(property, text string)) {
	var object map[string]json.RawMessage
	var array []json.RawMessage
	var text string
	switch {
	case slices.Contains([]string{"review", "isRelatedTo", "isSimilarTo", "itemListElement", "shippingDetails"}, property):
	case json.Unmarshal(data, &object) == nil:
		for key, value := range object {
			walk(key, value, visit)
		}
	case json.Unmarshal(data, &array) == nil:
		for _, value := range array {
			walk(property, value, visit)
		}
	case json.Unmarshal(data, &text) == nil:
		visit(property, text)
	default:
		visit(property, string(data))
	}
}

var declaration = regexp.MustCompile(
	`(?is)<script[^>]*ld\+json[^>]*>.*?</script>|<meta\s[^>]*>|\sitem(?:prop|type)=(?:"[^"]*"|'[^']*'|[^\s>]*)`)

// Strip returns a page without its JSON-LD, meta tags and microdata.
func Strip(page []byte) []byte { return declaration.ReplaceAll(page, nil) }

const amount = `\d+(?:[.,]\d+)*`

var (
	money  = regexp.MustCompile(`(?:\p{Sc}|\b(?:USD|EUR|GBP|CHF|Rs\.?)) ?(` + amount + `)|(` + amount + `) ?(?:\p{Sc}|(?:USD|EUR|kr|zł)\b)`)
	number = regexp.MustCompile(amount)
	cents  = regexp.MustCompile(`[.,](\d\d?)$`)
)

// Text is what a page shows, or what its Markdown has.
type Text struct {
	// Prices are the amounts of money, as plain decimal numbers.
	Prices  []string
	numbers []string
	words   string
}

// Read indexes Markdown.
func Read(markdown string) Text {
	plain := strings.NewReplacer(`\`, "", "*", "", "~", " ").Replace(wcxb.WithoutURLs(markdown))
	text := Text{numbers: number.FindAllString(plain, -1), words: spaced(plain)}
	for _, match := range money.FindAllStringSubmatch(plain, -1) {
		digits := strings.NewReplacer(",", "", ".", "").Replace(cents.ReplaceAllString(match[1]+match[2], "/$1"))
		if price, _ := strconv.ParseFloat(strings.Replace(digits, "/", ".", 1), 64); price > 0 {
			text.Prices = append(text.Prices, strconv.FormatFloat(price, 'f', -1, 64))
		}
	}
	return text
}

func spaced(text string) string { return " " + strings.Join(wcxb.Words(text), " ") + " " }

// Has reports whether the text states a value.
func (t Text) Has(value Value) bool {
	switch value.Kind {
	case Price:
		return slices.Contains(t.Prices, value.Text)
	case Rating:
		return slices.Contains(t.numbers, value.Text)
	default:
		return strings.Contains(t.words, spaced(value.Text))
	}
}

// PriceShare returns the share of the distinct prices in shown that t has, and how many those are.
func (t Text) PriceShare(shown Text) (share float64, prices int) {
	all := slices.Compact(slices.Sorted(slices.Values(shown.Prices)))
	for _, price := range all {
		if slices.Contains(t.Prices, price) {
			share += 1 / float64(len(all))
		}
	}
	return share, len(all)
}

package lexicon

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// The words in ids and classes that name the facts of a product, a job, a flat, a recipe or an event.
var (
	Prices = list(`price, prices, pricing, preis, prix, precio, prezzo, preco, prijs, cena, pris, salary, gehalt, salaire, rent`)
	Facts  = list(`stock, instock, availability, inventory, sku, rating, ratings, stars, variant, variants, variation, variations, swatch
		swatches, spec, specs, specification, specifications, attributes, ingredient, ingredients, zutaten, nutrition, servings, yield
		amenities, keyfacts, deadline, venue`)
	// Variants are parts of the name of a menu from which a buyer picks one.
	Variants = list(`size, color, colour, variant, variation, attribute, option, flavo, farbe, größe, groesse, taille, couleur, talla
		taglia`)
	// Listings are parts of the names of a menu that acts on a list or a basket.
	Listings = list(`sort, order, page, limit, filter, quantity, qty, country, currency, lang, locale, font, search, ship`)
	// Baskets hold what the reader has chosen, and filters what a list may be narrowed to.
	Baskets = list(`minicart, drawer, filter, filters, facet, facets, refinement, refinements, upsell, upsells, crosssell, recently`)

	// Stock says whether a thing can be had.
	Stock = list(`in stock, of stock, low stock, sold out, left, unavailable, pre-order, preorder, backorder, discontinued, lieferbar
		auf lager
		ausverkauft, verfügbar, en stock, rupture, épuisé, disponib, agotado, esaurito, esgotado, voorraad, uitverkocht, i lager, dostępn
		в наличии, 在庫, 有货, 缺货, 库存, 품절`)
	// SoldOut is the part of that which says that it cannot.
	SoldOut = list(`of stock, sold out, unavailable, ausverkauft, rupture, épuisé, agotado, esaurito, esgotado, uitverkocht`)
	// Codes stand before the number by which a thing is ordered.
	Codes = list(`sku, item number, item no, item #, article number, product code, model, art.-nr, artikelnummer, réf, isbn, артикул, 品番`)
	// Terms are in the lines of a shop that name a sum which is not the price.
	Terms = list(`shipping, delivery, orders, subtotal, total, payments, installments, instalments, reward, gift card, versandkostenfrei
		livraison, envío, spedizione, доставк`)
	// Buy is what the button says that takes one thing.
	Buy = list(`add to cart, add to basket, add to bag, add to trolley, buy now, apply now, warenkorb, au panier, al carrito, a la cesta
		al carrello, ao carrinho, winkelwagen, do koszyka, varukorg, в корзину, カートに, 购物车, 購物車, 장바구니`)
	// Actions are what the controls of a product or an item offer to do.
	Actions = slices.Concat(Buy, list(`quick, compar, more options, wishlist, wish list, favorite, favourite, view, details, add
		choose, select, shop now
		learn more, read more, more info, save, share, guide, chart, write, notify, merken, vergleichen, ansehen, voir, ver más`))
	// Others head a row of things like the one that a page is about.
	Others = list(`also like, also love, also bought, also viewed, also need, may like, might like, related, similar, recommend
		recently viewed, bought together, pairs well, goes well, complete the, more from, more like, other jobs, ähnliche, auch gefallen
		kauften auch, zubehör, aimerez, similaires, relacionados, similares, correlati, simili, podobne, похожие, 関連, おすすめ, 推荐, 相关`)

	currencies = list(`usd, eur, gbp, chf, cad, aud, nzd, jpy, cny, rmb, inr, sek, nok, dkk, pln, czk, huf, ron, brl, mxn, zar, aed
		sar, rub, uah
		kr, zł, kč, ft, lei, лв, руб, грн, tl, rs, rp, rm, euro, euros, 円, 元, 万円, 万元, 원, تومان, ريال, درهم, جنيه, บาท, đ`)
)

// isCurrency takes a sign, or a whole word.
func isCurrency(word string) bool {
	if sign, size := utf8.DecodeRuneInString(word); size == len(word) && unicode.Is(unicode.Sc, sign) {
		return true
	}
	for _, currency := range currencies {
		if len(currency) == len(word) && strings.EqualFold(currency, word) {
			return word != "ft" // feet; the forint is Ft
		}
	}
	return false
}

const aroundAmount = " \t\r\n\u00a0\u202f.,-"

// EndsWithCurrency reports whether the last word of text is a currency's sign, code or name.
func EndsWithCurrency(text string) bool {
	text = strings.TrimRight(text, aroundAmount)
	if last, _ := utf8.DecodeLastRuneInString(text); !unicode.IsLetter(last) {
		return unicode.Is(unicode.Sc, last)
	}
	return isCurrency(text[len(strings.TrimRightFunc(text, unicode.IsLetter)):])
}

// StartsWithCurrency reports whether the first word of text is one.
func StartsWithCurrency(text string) bool {
	text = strings.TrimLeft(text, aroundAmount)
	if first, _ := utf8.DecodeRuneInString(text); !unicode.IsLetter(first) {
		return unicode.Is(unicode.Sc, first)
	}
	return isCurrency(text[:len(text)-len(strings.TrimLeftFunc(text, unicode.IsLetter))])
}

// Amounts counts the sums of money in text, other than those of nothing.
func Amounts(text string) (amounts int) {
	const digits = "0123456789"
	for {
		start := strings.IndexAny(text, digits)
		if start < 0 {
			return amounts
		}
		rest := strings.TrimLeft(text[start:], digits+".,")
		isNothing := !strings.ContainsAny(text[start:len(text)-len(rest)], digits[1:])
		if !isNothing && (EndsWithCurrency(text[:start]) || StartsWithCurrency(rest)) {
			amounts++
		}
		text = rest
	}
}

var (
	ratingHints = list(`star, rated, rating, out of, sterne, bewert, étoiles, note, noté, estrel, stella, stelle, valora, sterren
		gwiazd, звезд, 星, 評価, 评分`)
	rating = sync.OnceValue(func() *regexp.Regexp {
		const (
			score = `\d\d?(?:[.,]\d+)?`
			scale = score + ` ?(?:stars? )?(?:/|out of|of|von|sur|de|su|van|av|z|из) ?(?:5|10)\b`
			stars = `(?:stars?\b|sterne|étoiles|estrel|stell[ae]|sterren|gwiazd|звезд|星)`
			rated = `(?:\brat(?:ed|ing)|bewert|\bnot[eé]|valora|評価|评分)`
		)
		return regexp.MustCompile(`(?i)` + either(Stems{
			scale + `.{0,3}` + stars, rated + `.{0,20}` + scale, `^` + score + ` out of (?:5|10)$`, `5つ星のうち`, `^\d[.,]\d\d? ?` + stars,
			`^(?:` + rated + `:? )?` + score + `[ -]?` + stars + `(?: rating)?(?:$|[,.;(]| out of)`,
			`^(?:average )?` + rated + `:? ` + score + `$`,
		}))
	})
	camelHump   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([a-z])([A-Z])`) })
	formerWords = list(`old, was, compare, original, previous, before, crossed, struck`)
	formerPrice = sync.OnceValue(func() *regexp.Regexp {
		former := either(formerWords)
		return regexp.MustCompile(`(?i)(?:^|[_-])` + former + `[_-]*(?:at|price|$)|price[_-]*` + former)
	})
	// otherwise matches a class that says what a price has or lacks, as "has-old-price" and "price-before-tax" do.
	otherwise = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(?:^|[_-])(?:has|no|not|with|without)[_-]|before[_-]*(?:tax|vat)`)
	})
	advisedPrices = list(`msrp, rrp, uvp`)
	listWords     = list(`regular, normal, list, base, retail, standard`)
	listPrice     = sync.OnceValue(func() *regexp.Regexp {
		usual := either(listWords)
		return regexp.MustCompile(`(?i)` + either(Stems{
			`(?:^|\s)regular(?:$|\s)`, usual + `[_-]*price`, `price\S*` + usual + `(?:$|\s)`,
		}))
	})
)

// IsRating reports whether a short text gives a score, as "4.5 out of 5 stars" does.
func IsRating(text string) bool {
	const longest = 80
	return len(text) <= longest && strings.ContainsAny(text, "0123456789") && ratingHints.In(text) && rating().MatchString(text)
}

// NamesFormerPrice reports whether the classes of a sum of money say that it no longer holds.
func NamesFormerPrice(classes string) bool {
	return formerWords.In(classes) && slices.ContainsFunc(strings.Fields(classes), func(class string) bool {
		class = camelHump().ReplaceAllString(class, "$1-$2")
		return formerPrice().MatchString(class) && !otherwise().MatchString(class)
	})
}

// NamesListPrice reports whether they name a price that no longer holds if a lower one stands beside it.
// The classes of type, such as "text-base" and "font-normal", do not.
func NamesListPrice(classes string) bool {
	return advisedPrices.In(classes) || listWords.In(classes) && listPrice().MatchString(classes)
}

package markdown_test

import (
	"strings"
	"testing"
)

func expectMarkdown(t *testing.T, cases map[string]string) {
	t.Helper()
	for page, want := range cases {
		if got := render(parse(t, page)); got != want {
			t.Errorf("%s\n got %q\nwant %q", page, got, want)
		}
	}
}

func TestValuesStayRight(t *testing.T) {
	expectMarkdown(t, map[string]string{
		// Raised pence.
		`£46<sup>95</sup>`:                                           "£46.95",
		`$<b>169</b><sup>.99</sup>`:                                  "$**169**.99",
		`<span>$</span><span>1,046</span><span>95</span>`:            "$1,046.95",
		`1.046<sup>95</sup> €`:                                       "1.046,95 €",
		`<span>46</span> <span class=cents>95</span><span>zł</span>`: "46.95zł",
		`46<sup>€95</sup>`:                                           "46€95",
		`10<sup>12</sup> grains`:                                     "10¹² grains",
		`£46.95<sup>12</sup>`:                                        "£46.95¹²",
		`£46<sup><a href="#n">12</a></sup>`:                          "£46[¹²](https://example.org/docs/page.html#n)",
		`The board says that the wall will cost £460<sup>12</sup>`:   "The board says that the wall will cost £460¹²",
		// A price that is given twice.
		`<span class=offscreen>£46.95</span><span aria-hidden=true><i>£</i><i>46</i><i>95</i></span>`: "£46.95",
		`<div aria-hidden=true><div>£46</div><div>95</div></div><span class=sr-only>£46.95</span>`:    "£46.95",
		`<span>£46</span> <span aria-hidden=true>£58</span>`:                                          "£46 £58",
		// Former prices.
		`<span class="grey line-through">£58</span><span>£46</span>`:       "~~£58~~ £46",
		`<del>58,00 €</del><ins>46,00 €</ins>`:                             "~~58,00 €~~ 46,00 €",
		`<div class=price--compare>£58</div>`:                              "~~£58~~",
		`<span style="text-decoration: line-through">£58</span>`:           "~~£58~~",
		`<span class="font-bold hover:line-through">£46</span>`:            "£46",
		`<span class=old>An old text</span>`:                               "An old text",
		`<span class=regular>£58</span> <span class=now>£9</span>`:         "~~£58~~ £9",
		`<span class=regular>£58</span> <span class=saving>£9</span>`:      "£58 £9",
		`<span class=regular>£58</span>`:                                   "£58",
		`<span class=ComparePrice>£46</span> <span class=Price>£58</span>`: "£46 £58",
		// Those that only the page's style sheet strikes.
		`<style>@media all{p,.card .x7{text-decoration:line-through}}</style><b class=x7>£58</b> <b class=x8>£46</b>`: "**~~£58~~** **£46**",
		`<style>.x7{text-decoration:line-through}</style><span class=x7>£46</span> <span class=x8>£58</span>`:         "£46 £58",
		`<style>.x7:hover,.x7 s{text-decoration:line-through}</style><span class=x7>£58</span> <span>£46</span>`:      "£58 £46",
		// Neighbours.
		`<div><a href=/p aria-label=Pan></a><div>Pan</div></div>`:                                   "[Pan](https://example.org/p)\n\nPan",
		`<div><a href=/p aria-label=Share></a><div>Pan</div></div>`:                                 "Pan",
		`<span class=name>Fair 40</span><span class=day>21 June</span><span class=at>Hall 1</span>`: "Fair 40 21 June Hall 1",
		`<span>$116</span><span>$145</span><span class=off>19% off</span>`:                          "$116 $145 19% off",
		`<span class=d>20</span><span class=d>24</span>`:                                            "2024",
		`<span>US</span><span>$5</span>`:                                                            "US$5",
		`<span class=a>46</span><span class=b>€</span>`:                                             "46€",
		`in <b>20</b><i>24</i> we`:                                                                  "in **20**24 we",
		// Ratings and variants.
		`<span role=img aria-label="2 out of 5 stars"><svg></svg></span>`:                  "2 out of 5 stars",
		`<img src=s.svg alt="Rated 4.5 out of 5">`:                                         "Rated 4.5 out of 5",
		`<div title="4,5 von 5 Sternen">★★★★☆</div>`:                                       "4,5 von 5 Sternen",
		`<span class=sr-only>Rated 3 out of 5</span>`:                                      "Rated 3 out of 5",
		`<img src=h.jpg alt="5 star hotel">`:                                               "![5 star hotel](https://example.org/docs/h.jpg)",
		`<i aria-label="Slide 1 of 5"></i>x`:                                               "x",
		`<i title="1 star"></i><i title="2 stars"></i>x`:                                   "x",
		`<select name=size><option value="">Pick<option>S<option>M</select>`:               "S, M",
		`<select name=page_size><option>10<option>20</select>x`:                            "x",
		`<input type=radio><label>Slate blue</label><input type=radio><label>Moss</label>`: "Slate blue, Moss",
	})
}

func TestAPriceThatHoldsIsNotStruck(t *testing.T) {
	pair := func(first, second string) string {
		return `<span class="` + first + `">£40</span> <span class="` + second + `">£25</span>`
	}
	const holds, former = "£40 £25", "~~£40~~ £25"
	expectMarkdown(t, map[string]string{
		pair("text-base", "text-sm"):                                            holds,
		pair("price font-normal", "price"):                                      holds,
		pair("standard", "concession"):                                          holds,
		pair("list-price", "list-price"):                                        holds,
		pair("base-price", "booking-fee"):                                       holds,
		pair("price-before-tax", "x"):                                           holds,
		pair("price price--has-compare", "x"):                                   holds,
		pair("no-compare-price", "x"):                                           holds,
		pair("price-item--regular", "x"):                                        former,
		pair("productOldPrice", "x"):                                            former,
		pair("productGoldPrice", "x"):                                           holds,
		pair("hasOldPrice", "x"):                                                holds,
		pair("regular-price", "discount"):                                       holds,
		pair("regular-price", "discount-price"):                                 former,
		pair("normalprice", "x"):                                                former,
		pair("price price--rrp", "x"):                                           former,
		pair("has-icon old price", "x"):                                         former,
		`<table><tr><th>Adult<th>Child<tr><td class=regular>£40<td>£25</table>`: "| Adult | Child |\n| --- | --- |\n| £40 | £25 |",
	})
}

func TestPenceAreToldFromCountsAndFootnotes(t *testing.T) {
	expectMarkdown(t, map[string]string{
		`<span>$12</span><span>24</span>`:             "$12 24",
		`<span>$12</span><span class=cents>24</span>`: "$12.24",
		`<span>$12</span><span><sup>24</sup></span>`:  "$12.24",
		`<span>$12</span><span>.24</span>`:            "$12.24",
		`£46.<sup>95</sup>`:                           "£46.95",
		`It costs £46.<sup>12</sup>`:                  "It costs £46.¹²",
		`46€<sup>95</sup>`:                            "46€95",
		`46,95€<sup>12</sup>`:                         "46,95€¹²",
		`CHF 1'299<sup>90</sup>`:                      "CHF 1'299.90",
		`1'299<sup>90</sup>`:                          "1'299⁹⁰",
		`<span>46<sup>95</sup></span> €`:              "46.95 €",
		`<span>46<sup>95</sup> €</span>`:              "46.95 €",
		`<div>10<sup>12</sup></div> €`:                "10¹²\n\n€",
	})
}

func TestNumbersAreNotGluedToTheirNeighbours(t *testing.T) {
	expectMarkdown(t, map[string]string{
		`<span>2</span><span>tbsp</span><span>sugar</span>`:  "2 tbsp sugar",
		`<span>200</span><span>g</span><span>flour</span>`:   "200g flour",
		`<span>2</span><span>nd</span>`:                      "2nd",
		`<span>su</span><span>gar</span>`:                    "sugar",
		`<span>i</span><span>Phone</span>`:                   "iPhone",
		`<span>3</span><span>2</span>`:                       "3 2",
		`<span class=home>3</span><span class=away>2</span>`: "3 2",
		`<span>3</span><span>2</span><span>1</span>`:         "321",
	})
}

func TestRanksAreNotLineNumbers(t *testing.T) {
	expectMarkdown(t, map[string]string{
		`<table><tr><td class=ln>1<td>Ada<tr><td class=ln>2<td>Bob</table>`:                   "|  |  |\n| --- | --- |\n| 1 | Ada |\n| 2 | Bob |",
		`<table><tr><td class=ln>1<td class=code>a<tr><td class=ln>2<td class=code>b</table>`: "```\na\nb\n```",
	})
}

func TestGridsAreTables(t *testing.T) {
	const pairs = "|  |  |\n| --- | --- |\n| a | 1 |\n| b | 2 |"
	expectMarkdown(t, map[string]string{
		`<div role=table><div role=row><i role=columnheader>k</i><i role=columnheader>v</i></div>` +
			`<div role=rowgroup><div role=row><div role=cell></div><div role=cell>` +
			`1</div></div></div></div>`: "| *k* | *v* |\n| --- | --- |\n|  | 1 |",
		`<div class="grid grid-cols-2"><div class=k>a</div><div>1</div><div class=k>b</div><div>2</div></div>`:                   pairs,
		`<div style="grid-template-columns: 1fr 2fr"><span class=k>a</span><div>1</div><span class=k>b</span><div>2</div></div>`: pairs,
		`<div>` + strings.Repeat(`<div class=row><div>a</div><div>1</div></div>`,
			3) + `</div>`: "|  |  |\n| --- | --- |" + strings.Repeat("\n| a | 1 |", 3),
		`<div class="grid grid-cols-2"><div>a</div><div>b</div><div>` +
			`c</div><div>d</div></div>`: "a\n\nb\n\nc\n\nd",
		`<div>` + strings.Repeat(`<div class=row><div><h3>a</h3></div><div>1</div></div>`,
			3) + `</div>`: "### a\n\n1\n\n### a\n\n1\n\n### a\n\n1",
	})
}

func TestCodeInTablesAndBoxesIsOneFence(t *testing.T) {
	row := func(cells, code string) string {
		return "<tr>" + cells + "<td class=lines-code>\n\t<code>" + code + "\n</code>\n</td></tr>"
	}
	const number, want = `<td class=lines-num><span data-line-number=1></span></td>`, "```\nif x:\n\n    y\n```"
	marked := func(sign string) string { return number + `<td><span data-type-marker="` + sign + `"></span></td>` }
	expectMarkdown(t, map[string]string{
		"<table>" + row(number, "if x:") + row(number, "") + row(number, "    y") + "</table>": want,
		"<table>" + row(marked("-"), "  a") + row(marked("+"),
			"  b") + "</table>": "```\n-  a\n+  b\n```",
		"<table>" + row("<td>\n<div>Fix it</div>\n</td>"+number,
			"  a") + "</table>": "```\nFix it\n  a\n```",
		`<div class=cm-content><div class=cm-line>if x:</div><div class=cm-line><br></div><div class=cm-line>    y</div></div>`: want,
		`<div style="font-family:monospace;white-space:pre"><div>if x:</div><br><div>    y</div></div>`:                         want,
		`<div class=language-js><span class=lang>js</span><pre>` +
			`x</pre></div>`: "```js\nx\n```",
		`<div><code>{<ul><li><div>"a": [<ul><li><div>1</div></ul>` +
			`]</div></ul>}</code></div>`: "```\n{\n  \"a\": [\n    1\n  ]\n}\n```",
		`<div class=line-block><div class=line>A verse</div><div class=line>` +
			`and another</div></div>`: "A verse\n\nand another",
	})
}

func TestAPreviewGivesWayToItsPicture(t *testing.T) {
	expectMarkdown(t, map[string]string{
		`<img src=60.jpg><noscript><img src=1400.jpg></noscript>`:         "![](https://example.org/docs/1400.jpg)",
		`<img src=a.jpg><noscript><img src=count.gif width=1></noscript>`: "![](https://example.org/docs/a.jpg)",
	})
}

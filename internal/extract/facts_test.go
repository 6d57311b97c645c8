package extract_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

const (
	about = `<p>This kettle is pressed from one sheet of steel, number #, and is coated twice with enamel, so it suits any hob.</p>`
	buy   = `<form><label>LEAK <input type=number></label><button>Add to basket</button></form>`
	card  = `<div class="tile"><a href="/p/#"><img src="/#.jpg"><h3>Pan #</h3></a>` +
		`<div class="x1">£#.50</div><button>Quick view</button></div>`
	similar = `<section><h2>You may also like</h2><div>` + `%s</div></section>`
)

func TestAThingKeepsItsFacts(t *testing.T) {
	text, others := repeated(6, about), fmt.Sprintf(similar, repeated(4, card))
	for name, c := range map[string]struct {
		body string
		with []string
	}{
		"price over the text": {`<div><h1>Kettle</h1><p class="a7">£46.00</p>` + buy + `</div><div>` + text + `</div>` + others,
			[]string{"£46.00"}},
		"box beside the text": {
			`<div><h1>Kettle</h1>` + text + `</div><aside><div><s>£58</s> £46<sup>95</sup></div><div>Only 3 left</div>` + buy +
				`</aside>` + others,
			[]string{"~~£58~~ £46.95", "Only 3 left"},
		},
		"in German": {
			`<h1>Kessel</h1><div>1.046,00 €</div><div>Sofort lieferbar</div><button>In den Warenkorb</button>` + text,
			[]string{"1.046,00 €", "Sofort lieferbar"},
		},
		"in Japanese": {`<h1>やかん</h1><div>4,600円</div><button>カートに入れる</button>` + text, []string{"4,600円"}},
		"rating and variants": {
			`<h1>Kettle</h1><div aria-label="4.5 out of 5 stars"></div><div>£46</div><form><fieldset><legend>Colour</legend>` +
				`<input type=radio><label>Slate</label><input type=radio><label>Moss</label></fieldset>` +
				`<div><select name=size><option>1 l<option>2 l</select></div><div><button>Add to cart</button></div></form>` + text,
			[]string{"4.5 out of 5 stars", "Slate, Moss", "1 l, 2 l"},
		},
		"specifications": {
			`<h1>Kettle</h1><div>£46</div>` + buy + text + `<section><h2>Technical details</h2><div class="grid grid-cols-2">` +
				`<div class=k>Spout</div><div>Short</div><div class=k>Lid</div><div>Loose</div></div></section>` + others,
			[]string{"| Spout | Short |", "| Lid | Loose |"},
		},
		"job": {
			`<div><h1>Surveyor</h1>` + text +
				`</div><aside class="sidebar"><dl><dt>Salary<dd>£41,000<dt>Closing date<dd>30 April</dl></aside>`,
			[]string{"£41,000", "30 April"},
		},
		"flat": {
			`<h1>Wohnung</h1>` + text + `<aside><ul><li>Kaltmiete: 900 €<li>Zimmer: 3<li>Balkon: ja</ul></aside>`, []string{"900 €",
				"Balkon: ja"},
		},
		"a recipe's times": {
			`<h1>Soup</h1>` + text + `<aside><div><b>Prep Time</b> 15 mins</div><div><b>Cook Time</b> 1 hr 5 mins</div>` +
				`<div><span>Servings</span> <span>8</span></div></aside>`,
			[]string{"15 mins", "1 hr 5 mins", "Servings 8"},
		},
		"recipe": {
			`<h1>Soup</h1><aside><h2>Ingredients</h2><ul><li><label><input type=checkbox>2 leeks</label><li>Salt</ul></aside>` + text,
			[]string{"2 leeks", "Salt"},
		},
	} {
		for size, page := range map[string]string{"small": "<main>" + c.body + "</main>", "large": site("", "<main>"+c.body+"</main>")} {
			t.Run(name+" "+size, func(t *testing.T) {
				without := []string{"CHROME", "Pan 1", "£11.50"}
				if size == "large" {
					without = append(without, "LEAK")
				}
				expect(t, read(t, page, jobs.Extraction{}).Markdown, append(c.with, "number 10", "number 15"), without)
			})
		}
	}
}

func TestAListKeepsEachItemWithItsFacts(t *testing.T) {
	const filters = `<aside class="filters"><label><input type=checkbox>LEAK under £10</label></aside>`
	for name, c := range map[string]struct{ item, want string }{
		"cards": {card, "(https://example.org/p/#)\n\n£#.50"},
		"one link": {`<a class="t" href="/p/#"><img src="/#.jpg"><span>Pan #</span><span>£#.50</span></a>`,
			"Pan # £#.50](https://example.org/p/#)\n"},
		"jobs": {`<div class="j"><h3><a href="/j/#">Pilot #</a></h3><div>Quay #</div></div>`,
			"[Pilot #](https://example.org/j/#)\n\nQuay #"},
	} {
		t.Run(name, func(t *testing.T) {
			guide := repeated(2, about)
			if name != "jobs" {
				guide = repeated(12, about)
			}
			page := site("", `<main><h1>All of them</h1>`+filters+`<div>`+repeated(12, c.item)+`</div><div>`+guide+`</div></main>`)
			want := strings.Split(strings.TrimSuffix(repeated(12, c.want+"|"), "|"), "|")
			expect(t, read(t, page, jobs.Extraction{}).Markdown, want, []string{"LEAK", "CHROME", "Quick view"})
		})
	}
}

func TestGoodsBesideAnArticleAreNotItsSubject(t *testing.T) {
	page := site(declaresArticle, `<article><h1>Sea wall</h1>`+repeated(8, "<p>"+sentence+"</p>")+`</article><aside>`+repeated(9,
		card)+`</aside>`)
	expect(t, read(t, page, jobs.Extraction{}).Markdown, lines(repeated(8, sentence+"\n")), []string{"Pan", "£"})
}

func TestCommentsAreKeptOnlyIfAsked(t *testing.T) {
	const talk = "I have lived by this harbour for # years, and I cannot remember a time when the board did what it said it would."
	story := `<article><h1>Sea wall</h1><div class="text">` + repeated(8, "<p>"+sentence+"</p>") + `</div>%s</article>`
	for name, thread := range map[string]string{
		"named": `<section id="comments">` + repeated(4,
			`<div class="comment"><b>Reader #</b><p>`+talk+`</p><p><a href="?r=#">Reply</a></p></div>`) +
			`<form><p>LEAK Your address will not be published</p></form></section>`,
		"in details": repeated(4, `<details class="CommentBox" open><summary>Reader #, 4 Feb</summary><p>`+talk+`</p></details>`),
	} {
		t.Run(name, func(t *testing.T) {
			page := site("", fmt.Sprintf(story, thread))
			expect(t, read(t, page, jobs.Extraction{}).Markdown, []string{"day 17"}, []string{"Reader", "lived"})
			with := append(lines(repeated(4, talk+"\nReader #\n")), "day 17")
			expect(t, read(t, page, jobs.Extraction{Comments: true}).Markdown, with, []string{"LEAK", "CHROME", "Reply"})
		})
	}
}

func TestCaptionsStayWithTheirPictures(t *testing.T) {
	figure := func(name string) string {
		return `<figure><img src="/` + name + `.jpg"><figcaption>The ` + name + ` quay at dawn</figcaption></figure>`
	}
	page := site(declaresArticle, `<article><header><h1>Sea wall</h1>`+figure("south")+
		`<div class="byline">By the desk</div></header><div>`+
		repeated(4, "<p>"+sentence+"</p>")+figure("north")+"<p>"+sentence+`</p></div></article><aside>`+figure("LEAK")+`</aside>`)
	expect(t, read(t, page, jobs.Extraction{}).Markdown, []string{"/south.jpg)\n\nThe south quay", "/north.jpg)\n\nThe north quay"},
		[]string{"LEAK"})
}

func TestAShortStoryInAnOldPortal(t *testing.T) {
	const text = "Совет порта собрался в день #, чтобы обсудить дамбу, которая нуждается в ремонте после зимних штормов."
	teasers := repeated(25, `<div class="nw"><span>12:#</span>`+
		` <a href="/n/#">LEAK Паром снова подорожает этим летом на # процентов</a></div>`)
	page := `<title>Дамбу в порту починят весной - Вести</title><table><tr><td class="l">` + teasers + `<td class="c">` +
		`<div class="zag">Дамбу в порту починят весной</div><div class="txt">` + repeated(3,
		text+"<br><br>") + `</div><td class="r">` + teasers + `</table>`
	got := read(t, page, jobs.Extraction{})
	expect(t, got.Markdown, append(lines(repeated(3, text+"\n")), "Дамбу в порту"), []string{"LEAK"})
	if got.Title != "Дамбу в порту починят весной" {
		t.Errorf("the title is %q", got.Title)
	}
}

func TestPagesOfApplications(t *testing.T) {
	text := repeated(3, "<p>"+sentence+"</p>")
	for name, body := range map[string]string{
		"one line and a long aside": `<main><h1>Contact</h1><p>On day 10.</p></main><aside><ul>` + repeated(30,
			"<li><article>LEAK "+sentence+"</article>") + `</ul></aside>`,
		"source of a post": `<main><h1>Issue</h1><div class="markup">` + text + `</div><div class="raw-content tw-hidden">` +
			text + `</div></main>`,
		"dialog": `<main><h1>Issue</h1>` + text + `<div class="ui small modal"><p>LEAK ` + sentence +
			`</p></div></main>`,
		"skip links": `<main><h1>Wall</h1><a href="#head">` +
			`Jump to navigation</a> <a class="mw-jump-link" href="#s">LEAK</a>` + text + `</main>`,
		"shown on wide screens": `<main><h1>Wall</h1><div class="hidden md:block">` + text + `</div></main>`,
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, read(t, site("", body), jobs.Extraction{}).Markdown, []string{"day 10"}, []string{"LEAK", "Jump", "CHROME"})
		})
	}
}

func TestATitleIsNotThatOfTheWholeSection(t *testing.T) {
	const head = `<title>Issues - handbook - Forge</title><meta property=og:site_name content=Forge>` +
		`<meta property=og:title content=handbook>`
	if got := read(t, head+`<p>None yet`, jobs.Extraction{}).Title; got != "Issues - handbook" {
		t.Errorf("got %q", got)
	}
}

func TestAnchorsThatCloseThemselves(t *testing.T) {
	got := read(t, `<h2><a id="one"/>One</h2><p>Text</p><h3><a id="two"/>Two</h3><p>More</p>`, jobs.Extraction{})
	if want := []fetch.Anchor{{Fragment: "one"}, {Offset: strings.Index(got.Markdown, "### Two"),
		Fragment: "two"}}; !slices.Equal(got.Anchors, want) {
		t.Errorf("got %v", got.Anchors)
	}
}

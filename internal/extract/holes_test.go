package extract_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/jobs"
)

// A manual's page is made of these parts. Each @ becomes a mark of its own, which the Markdown must have.
var referenceParts = []string{
	`<p>The gauge @ is read twice a day, at high and at low water, by whoever has the watch, and the reading is written into the ledger.</p>`,
	`<p>Der Pegel @ wird zweimal am Tag abgelesen, bei Hochwasser und bei Niedrigwasser, und der Wert wird in das Buch eingetragen.</p>`,
	`<p>Subscribe to @ and share it: all rights, comments and cookies follow the privacy policy of the owner.</p>`,
	`<p>See also <a href="other.html#x"><code>read()</code></a> @.</p>`,
	`<p>Default: @</p>`,
	`<pre class="listing">gauge --read @</pre>`,
	`<dl class="terms"><dt><code>@</code></dt><dd><p>Boolean @.</p></dd><dt><code>@</code></dt><dd>@</dd></dl>`,
	`<ul class="simple"><li>@</li><li><a href="a.html">Ebb and flood</a> @</li></ul>`,
	`<div class="note"><h3 class="title">Note</h3><p>Mind @.</p></div>`,
	`<div class="sidebar"><p class="title"><b>Aside @</b></p><p>A staff @ is a pole with a scale on it.</p></div>`,
	`<div class="versionadded"><p><span class="version">New in @.</span></p></div>`,
	`<div class="table"><table><tr><th>Name<th>@<tr><td><a href="p.html">a long name that links</a><td>@</table></div>`,
}

// topics name sections as templates name their own parts.
var topics = []string{"comments", "cookies", "lock-for-share", "related-types", "menu", "order-by", "social", "footer", "examples"}

// referencePage writes a long page of sections, each by the format with its id, its heading and its text.
func referencePage(random *rand.Rand, section string) (page string, marks int) {
	var text strings.Builder
	for i := range 20 + random.IntN(60) {
		parts := referenceParts[random.IntN(2)]
		for range random.IntN(8) {
			parts += referenceParts[random.IntN(len(referenceParts))]
		}
		topic := topics[i%len(topics)]
		fmt.Fprintf(&text, section, topic, strings.ReplaceAll(topic, "-", " ")+" @", parts)
	}
	page = text.String()
	for ; strings.Contains(page, "@"); marks++ {
		page = strings.Replace(page, "@", fmt.Sprintf("m%dx", marks), 1)
	}
	return page, marks
}

func TestLongReferencePagesHaveNoHoles(t *testing.T) {
	const sidebar = `<div class="sidebar"><h3>CHROME</h3><ul><li><a href="/a">CHROME one</a><li><a href="/b">CHROME two</a></ul></div>`
	for name, layout := range map[string]struct{ head, frame, section string }{
		"sections": {
			frame:   `<div class="body" role="main"><section id="gauges"><h1>Gauges</h1>%s</section></div>` + sidebar,
			section: `<section id="%[1]s"><h2>%[2]s<a class="headerlink" href="#%[1]s">¶</a></h2>%[3]s</section>`,
		},
		"boxes": {
			frame:   `<div class="entry"><div class="name"><h1>Gauges</h1></div>%s</div>`,
			section: `<div class="part" id="%s"><h2>%s</h2>%s</div>`,
		},
		"flat, and declared an article": {
			head:    declaresArticle,
			frame:   sidebar + `<main><article class="prose"><h1>Gauges</h1>%s</article></main>`,
			section: `<h2 id="%s">%s</h2>%s`,
		},
		"definitions, at an address like a shop's": {
			head:    `<link rel="canonical" href="https://example.org/topics/products/">`,
			frame:   `<div id="content"><h1>Gauges</h1>%s</div>` + sidebar,
			section: `<dl class="function"><dt id="%s"><code>%s</code></dt><dd>%s</dd></dl>`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(8) {
				body, marks := referencePage(rand.New(rand.NewPCG(seed, 0)), layout.section)
				got := read(t, site("<title>Gauges</title>"+layout.head, fmt.Sprintf(layout.frame, body)), jobs.Extraction{}).Markdown
				var lost []int
				for mark := range marks {
					if !strings.Contains(got, fmt.Sprintf("m%dx", mark)) {
						lost = append(lost, mark)
					}
				}
				if len(lost) > 0 || strings.Contains(got, "CHROME") {
					t.Errorf("seed %d: lost %v of %d marks, and kept %d of the template's", seed, lost, marks, strings.Count(got, "CHROME"))
				}
			}
		})
	}
}

// inBothSizes reads content as a small page, which rules alone judge, and as one that needs the model.
func inBothSizes(t *testing.T, content string, with, without []string) {
	t.Helper()
	for _, page := range []string{content, site("", content)} {
		expect(t, read(t, page, jobs.Extraction{}).Markdown, with, without)
	}
}

func TestLinksUnderTheirOwnHeadingAreContent(t *testing.T) {
	inBothSizes(t, `<h1>MOVE</h1><div class="part"><h2>Description</h2>`+
		strings.Repeat(`<p><code>MOVE</code> sets a cursor to another row, and returns no data on its way there.</p>`, 4)+
		`</div><div class="part"><h2>See Also</h2><span><a href="/close">CLOSE</a>, <a href="/fetch">FETCH</a></span></div>`,
		[]string{"See Also", "[CLOSE]", "[FETCH]"}, nil)
}

func TestTextBehindAClickIsContent(t *testing.T) {
	const answer = `<p>ANSWER A visiting boat may stay for three nights without a permit.</p>`
	for name, test := range map[string]struct {
		html      string
		isContent bool
	}{
		"a controlled panel":  {`<h3><button aria-controls="p" aria-expanded="false">How long?</button></h3><div id="p" hidden>` + answer + `</div>`, true},
		"under a heading":     {`<h3>Stays</h3><div style="display:none">` + answer + `</div>`, true},
		"a tab":               {`<div role="tabpanel" hidden>` + answer + `</div>`, true},
		"before a toggle":     {`<div style="display:none">` + answer + `</div><a href="#">More</a>`, true},
		"a dialog":            {`<button aria-controls="p">Open</button><div id="p" role="dialog" hidden>` + answer + `</div>`, false},
		"an error's template": {`<h3>Stays</h3><div class="form-error" hidden>` + answer + `</div>`, false},
		"a copy for phones":   {`<h3>Stays</h3><div class="mobile-only" style="display:none">` + answer + `</div>`, false},
		"with no opener":      {`<div hidden>` + answer + `</div>`, false},
	} {
		t.Run(name, func(t *testing.T) {
			with, without := []string{"ANSWER"}, []string(nil)
			if !test.isContent {
				with, without = without, with
			}
			inBothSizes(t, `<main><h1>Berths</h1>`+repeated(4, "<p>"+sentence+"</p>")+test.html+`<p>Ask at the office, which opens at eight.</p></main>`, with, without)
		})
	}
}

func TestConsentBannersAreNoContent(t *testing.T) {
	const short = `<div><h1>Hours</h1><p>The office opens at eight.</p></div>`
	for name, banner := range map[string]string{
		"unnamed":   `<div class="x1">` + repeated(4, `<p>BANNER We and our # partners use cookies to store and read data on your device, and to show you ads.</p>`) + `<button>Accept all</button></div>`,
		"in German": `<div><p>BANNER Wir verwenden Cookies, um Inhalte anzupassen und die Zugriffe auf unsere Seite zu zählen.</p><button>Zustimmen</button></div>`,
		"vendors":   `<ul class="vendor-list">` + repeated(30, `<li>BANNER Firm # asks for your consent to keep a cookie for a year, and has a legitimate interest in it.</li>`) + `</ul>`,
	} {
		t.Run(name, func(t *testing.T) { inBothSizes(t, banner+short, []string{"opens at eight"}, []string{"BANNER"}) })
	}
	t.Run("an article about them is", func(t *testing.T) {
		const text = "A cookie banner # asks for consent before any tracking begins, and most people accept it without reading a word."
		inBothSizes(t, `<main><h1>Cookie banners</h1>`+repeated(5, "<p>"+text+"</p>")+`<button>Save</button></main>`, lines(repeated(5, text+"\n")), nil)
	})
}

func TestTheNextStoryIsAnotherPage(t *testing.T) {
	stories := `<main><article><h1>Sea wall</h1>` + repeated(4, "<p>"+sentence+"</p>") + `</article><div><article><h1>A history of rope</h1>` +
		repeated(9, "<p>SECOND Rope was laid by hand in a walk of # fathoms, and the longest of them stood behind the harbour until the war.</p>") + `</article></div></main>`
	inBothSizes(t, `<title>Sea wall | Harbour News</title>`+stories, lines(repeated(4, sentence+"\n")), []string{"SECOND", "rope"})
	// A page that is named for neither holds both.
	inBothSizes(t, `<title>Harbour News</title>`+stories, []string{"day 10", "walk of 10"}, nil)
}

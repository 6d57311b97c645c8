package extract_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/extract/classify"
	"github.com/fetchmill/fetchmill/jobs"
)

// repeated fills a format with each number below n, wherever it has a #.
func repeated(n int, format string) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(strings.ReplaceAll(format, "#", fmt.Sprint(i+10)))
	}
	return all.String()
}

// site puts content in a template large enough to need the model. Every text of the template has the word CHROME.
func site(head, content string) string {
	return `<!doctype html><html><head>` + head + `</head><body><header class="top"><nav class="menu"><ul>` +
		repeated(20, `<li class="item"><a class="link" href="/s/#">CHROME #</a></li>`) + `</ul></nav></header><div class="page">` + content +
		`</div><footer class="bottom"><ul>` + repeated(15, `<li class="item"><a href="/f/#">CHROME #</a></li>`) + `</ul><p>© CHROME</p></footer>`
}

func expect(t *testing.T, got string, with, without []string) {
	t.Helper()
	for _, text := range with {
		if strings.Count(got, text) != 1 {
			t.Errorf("%q stands %d times", text, strings.Count(got, text))
		}
	}
	for _, text := range without {
		if strings.Contains(got, text) {
			t.Errorf("%q leaked", text)
		}
	}
	if t.Failed() {
		t.Log(got)
	}
}

func lines(text string) []string { return strings.Split(strings.TrimSpace(text), "\n") }

const (
	declaresArticle = `<meta property="og:type" content="article">`
	sentence        = "The harbour board met on day # to discuss the sea wall, which has needed repair since the storms of last winter, and agreed to begin in spring."
)

func TestArticlesInOtherScriptsAreWhole(t *testing.T) {
	for lang, text := range map[string][3]string{
		"zh": {"港口防波堤将在春季修复", "港务委员会在第#次会议上讨论了防波堤的问题，自去年冬天的风暴以来，它一直需要修理。委员们同意在春天开工，渔民对此表示欢迎。", "他没有回答。"},
		"ja": {"港の防波堤、春に修理へ", "港湾委員会は第#回の会合で、昨年の冬の嵐で傷んだ防波堤について話し合い、春に工事を始めることで合意しました。", "返事はなかった。"},
		"ar": {"إصلاح جدار الميناء في الربيع", "اجتمع مجلس الميناء في اليوم # لمناقشة الجدار البحري، الذي يحتاج إلى إصلاح منذ عواصف الشتاء الماضي، واتفق على بدء العمل في الربيع.", "لم يرد أحد."},
		"ru": {"Дамбу в порту починят весной", "Совет порта собрался в день #, чтобы обсудить дамбу, которая нуждается в ремонте после зимних штормов, и решил начать работы весной.", "Ответа не было."},
	} {
		for name, frame := range map[string]string{"named": `<article class="post"><h1>%s</h1><div class="content">%s</div></article>`, "unnamed": `<div class="x1"><h1>%s</h1><div class="x2">%s</div></div>`} {
			t.Run(lang+" "+name, func(t *testing.T) {
				doc := parse(t, site("", fmt.Sprintf(frame, text[0], repeated(8, "<p>"+text[1]+"</p>")+"<p>"+text[2]+"</p><p>"+strings.ReplaceAll(text[1], "#", "99")+"</p>")))
				expect(t, doc.Render(doc.Choose(classify.Embedded)), append(lines(repeated(8, text[1]+"\n")), "# "+text[0], text[2], "99"), []string{"CHROME"})
			})
		}
	}
}

func TestNewsArticlesLoseWhatStandsRoundThem(t *testing.T) {
	const talk = "LEAK I have lived by this harbour for # years, and I cannot remember a single time when the board did what it said it would do, so we shall see."
	for name, round := range map[string]struct{ inside, after string }{
		"comments":            {after: `<section id="comments"><h2>LEAK comments</h2>` + repeated(30, `<div class="comment"><b>Reader #</b><p>`+talk+`</p></div>`) + `</section>`},
		"related":             {inside: `<div class="related-stories"><h3>LEAK</h3>` + repeated(3, `<div><a href="/n/#">LEAK story #</a><p>`+talk+`…</p></div>`) + `</div>`},
		"unnamed teasers":     {after: `<div class="a1">` + repeated(8, `<div class="a2"><h3><a href="/n/#">LEAK Ferry fares to rise again in #</a></h3><p>`+talk+`</p></div>`) + `</div>`},
		"a feed of summaries": {after: `<div>` + repeated(20, `<div class="b"><h4><a href="/n/#">LEAK #</a></h4><p>`+talk+talk+`</p></div>`) + `</div>`},
		"read more":           {inside: `<p>Read more: <a href="/n/1">LEAK Ferry fares to rise again this summer</a></p>`},
		"in German":           {inside: `<p><b>Lesen Sie auch:</b> <a href="/n/1">LEAK Die Fähre wird im Sommer teurer</a></p>`},
		"in Polish":           {inside: `<p>Czytaj także: <a href="/n/1">LEAK Prom znów podrożeje tego lata</a></p>`},
		"photo credit":        {inside: `<p>Foto: LEAK Anna Berg/Hafenbild</p>`},
		"newsletter":          {inside: `<div class="newsletter-signup"><p>LEAK Get the best of our reporting in your inbox every morning, and never miss a story again.</p></div>`},
	} {
		t.Run(name, func(t *testing.T) {
			page := site(declaresArticle, `<article><h1>Sea wall to be mended</h1><div class="text">`+repeated(8, "<p>"+sentence+"</p>")+round.inside+
				`<p>Work should end by the autumn, if the weather and the money both hold, the chair said after the meeting had closed.</p></div></article>`+round.after)
			expect(t, read(t, page, jobs.Extraction{}).Markdown, append(lines(repeated(8, sentence+"\n")), "# Sea wall", "Work should end"), []string{"LEAK", "CHROME"})
		})
	}
}

func TestRepliesAreTheContentOfADiscussion(t *testing.T) {
	page := site(declaresArticle+`<link rel="canonical" href="https://example.org/forum/sea-wall">`,
		`<main><h1>Sea wall</h1>`+repeated(8, `<article class="post"><div class="message-body"><p>`+sentence+`</p></div></article>`)+`</main>`)
	expect(t, read(t, page, jobs.Extraction{}).Markdown, lines(repeated(8, sentence+"\n")), []string{"CHROME"})
}

func TestStructuresAmongKeptTextStayWhole(t *testing.T) {
	page := site("", `<main class="doc"><h1>Gauges</h1>`+repeated(4, "<p>"+sentence+"</p>")+`<h2>Use</h2><pre>ls</pre><h3>Flags</h3>`+
		`<table><tr><th>Flag<th>See<tr><td>-q<td><a href="/q">quiet</a></table><div class="admonition note"><p>Mind the gap.</p></div>`+
		`<p>The gauge is read twice a day, at high and at low water, by whoever has the watch.<sup><a href="#n1">1</a></sup></p></main><div class="x"><p id="n1">Or thrice.</p></div>`)
	expect(t, read(t, page, jobs.Extraction{}).Markdown,
		[]string{"## Use", "```\nls\n```", "### Flags", "| -q | [quiet](https://example.org/q) |", "Mind the gap.", "Or thrice."}, []string{"CHROME"})
}

func TestACopyForAnotherScreenIsWrittenOnce(t *testing.T) {
	body := repeated(6, "<p>"+sentence+"</p>")
	page := site("", `<main><h1>Sea wall</h1><div class="wide">`+body+`</div><div class="narrow">`+body+`</div></main>`)
	expect(t, read(t, page, jobs.Extraction{}).Markdown, lines(repeated(6, sentence+"\n")), nil)
}

func TestALongStoryIsWhole(t *testing.T) {
	story := repeated(300, "<p>"+sentence+`</p><p>"Not on day #," said I.</p>`)
	got := read(t, site("", `<div class="story"><h1>The wall</h1>`+story+`</div>`), jobs.Extraction{}).Markdown
	if long, short := strings.Count(got, "The harbour board"), strings.Count(got, "said I"); long != 300 || short != 300 {
		t.Errorf("kept %d long and %d short paragraphs of 300", long, short)
	}
}

func TestSmallPagesAreWhole(t *testing.T) {
	for page, want := range map[string]string{
		``:   "",
		`ok`: "ok",
		`<p>See<h2><img src=a alt=Map></h2><p>Here`:                                               "See\n\n![Map](https://example.org/docs/a)\n\nHere",
		`<table><tr><td>Ann<td>Today<tr><td>12 posts<td>Hi,<br><br>Mine too.<br> <br>Bye</table>`: "Ann\n\nToday\n\n12 posts\n\nHi,\n\nMine too.\n\nBye",
		`<h1>Closed</h1>`: "# Closed",
		`<pre>a  b</pre>`: "```\na  b\n```",
		`<title>T</title><h1>Hours</h1><p>9 to 5</p><p>Call 12</p>`:                              "# Hours\n\n9 to 5\n\nCall 12",
		`<nav><a href="/">Home</a></nav><main><p>Back soon.</p></main><footer>© Us</footer>`:     "Back soon.",
		`<h1>Index</h1><ul><li><a href="/a">a</a><li><a href="/b">b</a></ul>`:                    "# Index\n\n- [a](https://example.org/a)\n- [b](https://example.org/b)",
		`<table><tr><th>Port<th>Height<tr><td>Dover<td>6.7</table>`:                              "| Port | Height |\n| --- | --- |\n| Dover | 6.7 |",
		`<p>Shown</p><p hidden>No</p><p style="display: none">No</p><script>no()</script>`:       "Shown",
		`<x-a><template shadowrootmode=open><h2>In</h2><slot></slot></template><p>Out</p></x-a>`: "## In\n\nOut",
	} {
		if got := read(t, page, jobs.Extraction{}).Markdown; got != want {
			t.Errorf("%s\n got %q\nwant %q", page, got, want)
		}
	}
}

func TestOtherExtractors(t *testing.T) {
	page := site("", `<article><h1>Sea wall</h1>`+repeated(6, "<p>"+sentence+"</p>")+"<pre>a\n  b</pre></article><p class=cost hidden>12 <b>pounds</b></p>")
	expect(t, read(t, page, jobs.Extraction{Extractor: jobs.ExtractTrafilatura}).Markdown, []string{"day 10", "day 15", "```\na\n  b\n```"}, []string{"CHROME"})
	expect(t, read(t, page, jobs.Extraction{Extractor: jobs.ExtractFull}).Markdown, []string{"day 10", "CHROME 29", "© CHROME"}, []string{"pounds"})
	for selector, want := range map[string]string{"h1, .cost, .cost b": "# Sea wall\n\n12 **pounds**", "video": ""} {
		if got := read(t, page, jobs.Extraction{Selector: selector}).Markdown; got != want {
			t.Errorf("%s gives %q", selector, got)
		}
	}
	if _, err := parse(t, page).Content(jobs.Extraction{Selector: "a["}); err == nil || !strings.Contains(err.Error(), `"a[" is not CSS`) {
		t.Errorf("got %v", err)
	}
}

func TestKeptShare(t *testing.T) {
	const page = `<nav><a href="/">One two</a></nav><main><h1>Three</h1><p>Four five six seven eight<p hidden>Not visible</main>`
	for how, want := range map[jobs.Extraction]float32{{}: 0.75, {Extractor: jobs.ExtractFull}: 1, {Selector: "h1"}: 0.125, {Selector: "video"}: 0} {
		if got := *read(t, page, how).KeptShare; got != want {
			t.Errorf("%+v gives %v, want %v", how, got, want)
		}
	}
	if got := *read(t, "", jobs.Extraction{}).KeptShare; got != 1 {
		t.Errorf("a page without words gives %v", got)
	}
}

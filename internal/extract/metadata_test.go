package extract_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/extract"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

func linkedData(json string) string {
	return `<script type="application/ld+json">` + json + `</script>`
}

func check(t *testing.T, field func(extract.Content) string, cases map[string]string) {
	t.Helper()
	for page, want := range cases {
		if got := field(read(t, page, jobs.Extraction{})); got != want {
			t.Errorf("%s\n got %q, want %q", page, got, want)
		}
	}
}

func TestTitle(t *testing.T) {
	check(t, func(c extract.Content) string { return c.Title }, map[string]string{
		`<p>None`: "",
		`<title> Spring  tides &amp; neaps | Harbour News</title>`:                                             "Spring tides & neaps",
		`<title>Example - Spring tides</title>`:                                                                "Spring tides",
		`<title>Tides - a guide</title>`:                                                                       "Tides - a guide",
		`<title>Spring tides - Harbour News</title><h1>Spring ti&shy;des</h1>`:                                 "Spring tides",
		`<title>Spring tides - Harbour News</title><h1><a href="/">Harbour News</a></h1><h2>Spring tides</h2>`: "Spring tides",
		`<title>Harbour News: Spring tides</title><h1 class="site-title">Harbour News</h1>`:                    "Spring tides",
		`<meta property="og:title" content="Spring tides"><title>Home</title><h1>Welcome</h1>`:                 "Spring tides",
		linkedData(`{"@type":"NewsArticle","headline":"Spring\u0000 tides &#8211; why"}`) + `<svg><title>Icon`: "Spring tides – why",

		`<title>Gauges — Harbour Manual</title><div><h1>Harbour Manual</h1></div><div><h1>Gauges</h1><p>Text</div>`: "Gauges",
		`<title>Harbour Manual: Gauges</title><h1>Harbour Manual</h1><h2>Gauges</h2><p>Text`:                        "Gauges",
		`<title>Harbour 10 (10.1.6) - Gauges</title><h1>Harbour 10</h1><p>Version 10.1.6<h2>Gauges</h2><p>Text`:     "Gauges",
		`<title>Gauges</title><h1>1. About gauges</h1><p>Text<h1>2. Reading them</h1><p>Text`:                       "Gauges",
		`<title>Harbour Manual: Gauges</title><h1><a href="toc.html#7">Gauges</a></h1><p>Text`:                      "Gauges",
		`<title>Reading the gauges</title><p>Text<h2>Gauges</h2><p>Text<h2>Notes</h2>`:                              "Reading the gauges",
	})
}

func TestAuthor(t *testing.T) {
	check(t, func(c extract.Content) string { return c.Author }, map[string]string{
		`<h1>Tides</h1><p>By noon the water had gone.`:                                                                      "",
		linkedData(`{"@type":"Article","author":[{"name":"A One"},"B Two"]}`):                                               "A One; B Two",
		linkedData(`{"@graph":[{"@type":"Article","author":{"@id":"#p"}},{"@type":"Person","@id":"#p","name":"A One"}]}`):   "A One",
		linkedData(`{"author": [1, null], "headline": {`) + `<meta name="author" content="A One">`:                          "A One",
		`<meta name="author" content="Example"><h1>Tides</h1><p>By A One | 5 min`:                                           "A One",
		`<h1>Tides</h1><p>By A One December 2, 2025`:                                                                        "A One",
		declaresArticle + `<h1>Tides</h1>` + repeated(30, "<p>Text #") + `<p>Filed by <a rel="author">A One</a>`:            "A One",
		declaresArticle + `<h1>Tides</h1>` + repeated(30, "<p>Text #") + `<div class="comment"><b class="author">A One</b>`: "",

		`<a href="authorization.html">Next</a><h1>Tides</h1><p>See <a href="authors.html">Section 21.2</a>`: "",
	})
}

func TestDate(t *testing.T) {
	const day = "2024-03-05T00:00:00Z"
	check(t, func(c extract.Content) string {
		return strings.TrimPrefix(c.PublishedAt.Format(time.RFC3339), time.Time{}.Format(time.RFC3339))
	}, map[string]string{
		linkedData(`{"@type":"Article","datePublished":"2024-03-05T23:30:00-05:00","dateModified":"2025-01-01"}`): "2024-03-05T23:30:00-05:00",
		`<meta property="article:published_time" content="2024-03-05">`:                                           day,
		`<meta name="date" content="1970-01-01"><h1>T</h1><p><time datetime="2024-03-05">Tuesday</time>`:          day,
		`<link rel="canonical" href="/2024/03/05/tides/">`:                                                        day,
		`<h1>T</h1><p>March 5th, 2024`: day, `<h1>T</h1><p>5. März 2024`: day, `<h1>T</h1><p>05.03.2024`: day,
		`<h1>T</h1><p>2024年3月5日`: day, `<h1>T</h1><p>5 марта 2024`: day, `<h1>T</h1><p>February 30, 2024`: "",
		`<h1>T</h1><p>The wall that fell on March 5, 2024 had stood for a century.`: "",
	})
}

func TestLanguage(t *testing.T) {
	check(t, func(c extract.Content) string { return c.Lang }, map[string]string{
		`<html lang="pt-br">`: "pt-BR", `<html lang="{{lang}}"><meta property="og:locale" content="de_DE">`: "de-DE",
		`<p>潮が満ちてきました。`: "ja", `<p>潮水涨起来了。`: "zh", `<p>Прилив начался.`: "", `<p>The tide is in.`: "",
	})
}

func TestLinks(t *testing.T) {
	got := parse(t, `<base href="/v2/"><a href="a#x"></a><a href=" a "> First  one </a><a href="#top">Top</a><a href="mailto:a@b.c">Mail</a>`+
		`<a href="//other.example/?a=1&copy=2"><img alt="Map"></a><template><a href="t">No</a></template>`).Links()
	want := []fetch.Link{{URL: "https://example.org/v2/a", Text: "First one"}, {URL: "https://other.example/?a=1&copy=2", Text: "Map"}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestPlainText(t *testing.T) {
	got := parse(t, `<title>No</title><nav>Home</nav><p>a <b>b</b><br>c<table><tr><td>1<td>2</table><script>no()</script>`).PlainText()
	if want := "Home\na b\nc\n1\t2"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestFromMarkdown(t *testing.T) {
	for text, title := range map[string]string{
		"---\ntitle: \"Spring: tides\"\n---\n# Other\n[a](a.md)": "Spring: tides",
		"```\n# no [b](b.md)\n```\n# *Tides*\n[a](a.md)":         "Tides",
	} {
		content, links := extract.FromMarkdown(text, pageURL)
		if content.Markdown != text || content.Title != title || !slices.Equal(links, []fetch.Link{{URL: "https://example.org/docs/a.md", Text: "a"}}) {
			t.Errorf("%q gives %q and %v", text, content.Title, links)
		}
	}
	if _, links := extract.FromMarkdown(repeated(3000, "- [Page #](p/#.md): about it\n"), pageURL); len(links) != 3000 {
		t.Errorf("a long list gives %d links", len(links))
	}
}

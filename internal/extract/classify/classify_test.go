package classify_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/extract/blocks"
	"github.com/fetchmill/fetchmill/internal/extract/classify"
	"github.com/fetchmill/fetchmill/internal/extract/dom"
	"github.com/fetchmill/fetchmill/internal/extract/meta"
	"github.com/fetchmill/fetchmill/internal/extract/tree"
)

const sentence = "The harbour board met to discuss the sea wall, which has needed repair since the storms of winter, and agreed."

// measure takes the first h1 for the title.
func measure(t *testing.T, page string, kinds meta.Kinds) *classify.Page {
	t.Helper()
	root, size, err := tree.Parse(page, 0)
	if err != nil {
		t.Fatal(err)
	}
	split, hints := blocks.Split(root, size), classify.Hints{Title: -1, Lead: -1, Kinds: kinds}
	for i := len(split.Blocks) - 1; i >= 0; i-- {
		if dom.HeadingLevel(split.Box(i)) == 1 {
			hints.Title = i
		}
	}
	return classify.NewPage(split, hints)
}

func texts(page *classify.Page, has func(i int) bool) string {
	var found []string
	for i := range page.Blocks {
		if has(i) {
			found = append(found, strings.ReplaceAll(page.Text(i), sentence, "S"))
		}
	}
	return strings.Join(found, "|")
}

func TestFactsAndTheirNearMisses(t *testing.T) {
	const buy, text = `<div><button>Add to cart</button></div>`, "<p>" + sentence + "</p>"
	cards := strings.Repeat(`<li><a href=/p>Pan</a><div>£5</div><button>Compare</button>`, 3)
	for page, want := range map[string]string{
		`<h1>Kettle</h1><p>£46</p><p>Free delivery over £50</p><p>In stock</p>` + buy:                                     "£46|In stock",
		`<header><p>£9</p></header><h1>Kettle</h1><p>46 kr</p>` + buy + `<div class=minicart>£7`:                          "46 kr",
		`<h1>Kettle</h1><p>£46</p>` + buy + `<p>£46</p><ul>` + cards + `</ul>`:                                            "£46",
		`<h1>Kettle</h1><div class=price><p>£46</p><p>Sold out</p></div>` + buy:                                           "£46",
		`<h1>Kettle</h1><div class=price><p>£46</p><p>Sold out</p></div><div><button disabled>Add to cart</button></div>`: "£46|Sold out",
		`<h1>Pans</h1><ul>` + cards + `</ul>`:                                                                             "Pan|£5|Pan|£5|Pan|£5",
		`<h1>Kettle</h1><h2>Similar items</h2><ul>` + cards + `</ul>`:                                                     "",
		`<h1>Wall</h1>` + strings.Repeat(text, 8) + `<ul>` + cards + `</ul>`:                                              "",
		`<h1>Wall</h1><p>It cost £46 in the end, which ` + sentence:                                                       "",
		`<h1>Fair</h1>` + text + `<ul><li>When: 4 May<li>` +
			`Where: Quay<li>Dogs: no</ul>`: "When: 4 May|Where: Quay|Dogs: no",
		`<h1>Fair</h1>` + text + `<ul><li>Date: 4 May<li>By: Ann<li>Views: 7</ul>`: "",
	} {
		p := measure(t, page, meta.Kinds{})
		if got := texts(p, p.IsFact); got != want {
			t.Errorf("%s\n got %q\nwant %q", page, got, want)
		}
	}
}

// Each case gives the model's verdict in the markup: "?" starts a block that it doubts.
func TestSelectOverrulesTheModelOnlySo(t *testing.T) {
	const doubted = 0.12
	text := strings.Repeat("<p>"+sentence+"</p>", 3)
	for name, c := range map[string]struct {
		page  string
		kinds meta.Kinds
		want  string
	}{
		"a paragraph among others": {`<div>` + text + `<p>? Yes.</p>` + text, meta.Kinds{Article: true}, "S|S|S|? Yes.|S|S|S"},
		"a link among a story's": {`<div>` + text + `<div><a href=x>? Other story</a></div>` + text, meta.Kinds{Article: true},
			"S|S|S|S|S|S"},
		"a link among a manual's": {`<div>` + text + `<div><a href=x>? See also</a></div>` + text, meta.Kinds{},
			"S|S|S|? See also|S|S|S"},
		"a cell of a kept table": {`<table><tr><th>a<th>b<tr><td>c<td>? d</table>`, meta.Kinds{Product: true}, "a|b|c|? d"},
		"a heading over kept text": {`<div><h2>? Plans</h2>` + text + `</div><h2>? More</h2>`, meta.Kinds{Article: true},
			"? Plans|S|S|S"},
		"a reply in a discussion": {text + `<div class=comment>? I had the same trouble last year</div>`,
			meta.Kinds{Discussion: true}, "S|S|S|? I had the same trouble last year"},
		"a request that it believes": {text +
			`<div><p>We and our partners use cookies to measure your visits.</p><button>OK</button></div>`, meta.Kinds{}, "S|S|S"},
	} {
		t.Run(name, func(t *testing.T) {
			page := measure(t, c.page, c.kinds)
			probabilities := slices.Repeat([]float32{0.95}, len(page.Blocks))
			for i := range probabilities {
				if page.Text(i)[0] == '?' {
					probabilities[i] = doubted
				}
			}
			keep := page.Select(probabilities)
			if got := texts(page, func(i int) bool { return keep[i] }); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestDecideMaximisesTheExpectedScore(t *testing.T) {
	page := measure(t, strings.Repeat("<p>"+sentence, 3), meta.Kinds{})
	for want, probabilities := range map[[3]bool][]float32{{true, true, false}: {0.95, 0.6, 0.2}, {true, true, true}: {0.3, 0.3, 0.25}} {
		if got := page.Decide(probabilities); !slices.Equal(got, want[:]) {
			t.Errorf("%v gives %v", probabilities, got)
		}
	}
}

func TestEveryFeatureHasItsOwnName(t *testing.T) {
	first, second := classify.FeatureNames()
	names := slices.Sorted(slices.Values(slices.Concat(first, second)))
	if len(first) >= len(classify.Row{}) || len(slices.Compact(slices.Clone(names))) != len(names) {
		t.Errorf("there are too many, or one is repeated: %q", names)
	}
}

func TestAnEmptyPageIsJudged(t *testing.T) {
	page := measure(t, "", meta.Kinds{})
	if keep := page.Select(classify.Embedded().Predict(page)); len(keep) != 0 {
		t.Errorf("kept %v", keep)
	}
}

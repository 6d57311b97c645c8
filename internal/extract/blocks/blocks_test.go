package blocks_test

import (
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/extract/blocks"
	"github.com/fetchmill/fetchmill/internal/extract/dom"
	"github.com/fetchmill/fetchmill/internal/extract/tree"
)

func split(t *testing.T, page string) *blocks.Page {
	t.Helper()
	root, size, err := tree.Parse(page, 0)
	if err != nil {
		t.Fatal(err)
	}
	return blocks.Split(root, size)
}

// texts joins the blocks that are within the landmarks, or all blocks if there are none.
func texts(page *blocks.Page, landmarks blocks.Context) string {
	var found []string
	for i := range page.Blocks {
		if landmarks == 0 || page.Within(i).Has(landmarks) {
			found = append(found, page.Text(i))
		}
	}
	return strings.Join(found, "|")
}

func TestWhatABlockIs(t *testing.T) {
	const prose = "A sentence that is long enough to be prose."
	for page, want := range map[string]string{
		`a <b>b</b><p>c<br>d<br><br>e</p>f`:                                   "a b|c d|e|f",
		`<h1>a<div>b</div></h1><pre><div>c</div><div>d</div></pre>`:           "ab|c d",
		`<div><a href=1><i>a</i> <i>b</i></a><a href=2><i>c</i> <i>d</i></a>`: "a b|c d",
		`<p>See <a href=1>a</a> <a href=2>b</a>`:                              "See a b",
		`<p>Score <i aria-label="4 out of 5"></i>`:                            "Score 4 out of 5",
		`a<p hidden>b</p><div class="d-none">c</div><script>d</script>`:       "a",
		`<div class="d-none d-lg-block">a</div>`:                              "a",
		`<ul><li>a<li class=hidden>b</ul>`:                                    "a|b",
		`<div class=spec>a</div><div class="spec hidden">b</div>`:             "a|b",
		`<button aria-controls=p>a</button><div id=p hidden>b</div>`:          "a|b",
		`<p>Why?</p><div hidden>` + prose + `</div>`:                          "Why?|" + prose,
		`<p>Why?</p><div class=error hidden>` + prose + `</div>`:              "Why?",
	} {
		if got := texts(split(t, page), 0); got != want {
			t.Errorf("%s\n got %q\nwant %q", page, got, want)
		}
	}
}

func TestLandmarks(t *testing.T) {
	const asks = "We and our partners use cookies to measure visits."
	for _, c := range []struct {
		page     string
		landmark blocks.Context
		want     string
	}{
		{`<p>a<div><p>` + asks + `</p><button>Accept</button></div>`, blocks.InConsent, asks + "|Accept"},
		{`<p>a</p><div class="x-modal"><p>` + asks + `</div>`, blocks.InConsent, asks},
		{`<div id=cookies><h2>Cookies</h2><p>` + asks + `</div>`, blocks.InConsent, ""},
		{`<p>a<div><a rel=next href=2>Next</a> b</div>`, blocks.InNav, "Next b"},
		{`<p>a<div class="ui modal">b</div><div class=multi-modal>c</div>`, blocks.InDialog, "b"},
		{`<figure><img src=a><figcaption>a</figcaption></figure>b`, blocks.InCaption, "a"},
		{`a<div role=table>` + strings.Repeat(`<div role=row><div role=cell>b</div><div role=cell>c</div></div>`, 2), blocks.InTable,
			"b|c|b|c"},
	} {
		if got := texts(split(t, c.page), c.landmark); got != c.want {
			t.Errorf("%s\n got %q\nwant %q", c.page, got, c.want)
		}
	}
}

func TestCountsHoldInEveryScript(t *testing.T) {
	for page, want := range map[string]struct {
		words, linkWords float32
		last             byte
	}{
		`One <a href=x>two three</a>.`: {3, 2, '.'},
		`港口<a href=x>防波堤。</a>`:         {2.5, 1.5, '.'},
		`Один два…`:                    {2, 0, blocks.Ellipsis},
		`价格：`:                          {1, 0, ':'},
	} {
		if b := split(t, page).Blocks[0]; b.Words != want.words || b.LinkWords != want.linkWords || b.Last != want.last {
			t.Errorf("%s gives %+v", page, b.Counts)
		}
	}
}

func TestAPictureFollowsTheTextRoundIt(t *testing.T) {
	page := split(t, `<div><p>kept</p><img src=a></div><div><img src=b><p>dropped</p></div>`)
	omit := page.Omitted([]bool{true, false})
	for _, leaf := range page.Leaves {
		want := leaf.Node.Data == "dropped" || dom.Attr(leaf.Node, "src") == "b"
		if got := omit[leaf.Node] || omit[leaf.Node.Parent] || omit[leaf.Node.Parent.Parent]; got != want {
			t.Errorf("%s %v: omitted is %v", leaf.Node.Data, leaf.Node.Attr, got)
		}
	}
}

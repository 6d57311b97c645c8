package browser

import (
	"strings"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

// paged has a function draw(page) that shows three rows, and turn(to), which draws after a request.
const paged = `<h1>Fleet</h1><div id=root></div><script>let page = 0;
	const cells = (n, wrap) => [0, 1, 2].map(i => wrap('row' + (3 * n + i))).join('');
	const table = n => '<table><tbody>' + cells(n, row => '<tr><td>' + row) + '</table>';
	const turn = async to => { await fetch('/data'); draw(page = to) };`

const virtualGrid = `<div role=grid aria-rowcount=31><div role=row aria-rowindex=1><div role=columnheader>Name</div></div>
	<div id=port style="height:200px;overflow:auto"><div id=body style="height:1200px;position:relative"></div></div></div><script>
	(port.onscroll = () => body.innerHTML = [0, 1, 2, 3, 4, 5].map(i => i + Math.floor(port.scrollTop / 40)).filter(i => i < 30).map(i =>
	'<div role=row aria-rowindex=' + (i + 2) + ' style="position:absolute;top:' + 40 * i + 'px"><div role=gridcell>row' + i + '</div></div>').join(''))()</script>`

func TestPressingBringsOutContent(t *testing.T) {
	t.Parallel()
	const story = "The story of the first page is long."
	for name, c := range map[string]struct {
		page, want string
		partial    jobs.PartialReason
	}{
		"load more": {
			page: feed + `const total = 30; more()</script><style>p { height: 9px !important }</style>
				<button onclick="fetch('/data').then(() => { more(); if (n == total) this.remove() })">Mehr laden</button>`,
			want: rows(30),
		},
		"a button that is a router's link": {
			page: `<h1>First</h1><p>` + story + `</p>
				<button onclick="history.pushState(0, '', '/other'); document.body.innerHTML = '<h1>Other</h1><p>Elsewhere'">See more</button>`,
			want: "First " + story + " See more",
		},
		"buttons that act": {
			page: `<body onclick="fetch('/acted')"><p>Story<table><tr><td>Cart</table><div><button>Back</button> Step 1 of 3 <button>Next</button></div>
				<button>Add more</button> <button>Load more credits</button> <a href=/acted>Load more</a>`,
			want: "Story Cart Back Step 1 of 3 Next Add more Load more credits Load more",
		},
		"a button that sends a form": {
			page: `<p>Story</p><form action=/acted><button>Load more</button></form>`, want: "Story Load more", partial: jobs.PartialMoreBehindButton,
		},
		"a table that is drawn anew": {
			page: paged + `const draw = n => root.innerHTML = table(n) + '<div>' + (n + 1) + ' of 3 <button onclick=turn(page+1) ' +
				(n == 2 ? 'disabled' : '') + '>Next</button></div>'; draw(0)</script>`,
			want: "Fleet " + rows(9),
		},
		"a pager that goes round": {
			page: paged + `const draw = n => root.innerHTML = table(n) + '<a href=# title="Next page" onclick=turn((page+1)%2)>›</a>'; draw(0)</script>`,
			want: "Fleet " + rows(6),
		},
		"a list with numbered pages": {
			page: paged + `const draw = n => root.innerHTML = '<ul>' + cells(n, row => '<li>' + row + '<i>' + '&shy;'.repeat(20) + '</i>') +
				'</ul><ul class=pagination>' + [0, 1].map(i => '<li class=' + (i == n ? 'active' : 'x') + '><a onclick=turn(' + i + ')>' + (i + 1) + '</a>').join('');
				draw(0)</script>`,
			want: "Fleet " + rows(6),
		},
		"a grid that draws only what shows": {page: virtualGrid, want: "Name " + rows(30)},
		"such a grid with no numbers":       {page: strings.ReplaceAll(virtualGrid, "aria-row", "data-"), want: "Name " + rows(30)},
		"slides, a diagram and an editor": {
			page: `<div class=slides><section>One</section><section hidden>Two</section></div><div aria-live=polite style="width:1px;height:1px">One</div>
				<pre class=mermaid id=flow>graph` + "\n" + `A--B</pre><div class=CodeMirror id=editor><pre class=CodeMirror-line>first</pre></div>
				<script>editor.CodeMirror = {getValue: () => 'first last'}; onload = () => flow.innerHTML = '<svg><text>A</text></svg>'</script>`,
			want: "One Two graph A--B first last",
		},
		"an editor that keeps its text": {
			page: `<div class=cm-editor style="height:99px;overflow:auto"><div class=cm-content style="height:999px"><div class=cm-line>first</div></div></div>`,
			want: "first", partial: jobs.PartialMoreOnScroll,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site, request := serve(t, "<!doctype html>"+c.page)
			site.Handle("/data", testweb.Text("ok"))
			response := mustRender(t, shared, request)
			got := strings.Join(strings.Fields(strings.ReplaceAll(textOf(response), "\u00ad", "")), " ")
			if got != c.want || response.Rendering.Partial != c.partial || response.Rendering.URL != request.URL || site.Hits("/acted") > 0 {
				t.Errorf("text %q, partial %q at %s after %v", got, response.Rendering.Partial, response.Rendering.URL, site.Requests())
			}
		})
	}
}

func TestLimitsOfPressingAreNamed(t *testing.T) {
	t.Parallel()
	_, request := serve(t, feed+`const total = 1e9</script><style>p { height: 0 !important; margin: 0 }</style><button onclick=more()>Load more</button>`)
	if got := mustRender(t, shared, request).Rendering.Partial; got != jobs.PartialMoreBehindButton {
		t.Errorf("an endless list is %q", got)
	}

	// The request keeps the page from settling, so its time is up before the first click.
	site, request := serve(t, `<p>Choose a berth.</p><details onclick="this.append('A')"><summary>Q</summary></details><script>fetch('/never')</script>`)
	site.Handle("/never", testweb.Hold(nil, nil))
	request.Wait.Settle = 3 * time.Second
	if got := mustRender(t, shared, request).Rendering.Partial; got == "" {
		t.Error("a page that was never clicked is whole")
	}
}

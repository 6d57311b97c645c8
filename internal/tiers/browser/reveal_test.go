package browser

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

// rows returns "row0 row1 …".
func rows(n int) string {
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprint("row", i)
	}
	return strings.Join(names, " ")
}

// feed is a list to which more() adds ten rows, until it has total.
const feed = `<div id=list></div><div id=end></div><script>let n = 0;
	const more = () => { for (let i = 0; i < 10 && n < total; i++) list.insertAdjacentHTML('beforeend', '<p style="height:200px">row' + n++) };
	const whenSeen = (element, then) => new IntersectionObserver(([e]) => e.isIntersecting && then()).observe(element);`

func TestScrollingAndClickingBringOutContent(t *testing.T) {
	t.Parallel()
	const (
		gap  = `<div style="height:2500px"></div>`
		tabs = `<div role=tablist><button role=tab aria-selected=true>A</button><button role=tab>B</button><button role=tab>C</button></div>`
		// onTab selects a tab, and calls show with its number.
		onTab = `<script>const all = [...document.querySelectorAll('[role=tab]')], panels = document.querySelectorAll('[role=tabpanel]');
			const onTab = (type, show) => all.forEach((tab, i) => tab.addEventListener(type, () => { all.forEach(t => t.ariaSelected = t === tab); show(i) }));`
		first = `<div role=tabpanel id=panel>panel0</div>`
	)
	for name, c := range map[string]struct{ page, want string }{
		"an observer": {feed + `const total = 30; more(); whenSeen(end, more)</script>` + gap, rows(30)},
		"a scroll handler that fetches": {
			feed + `const total = 30; more(); let busy;
			onscroll = async () => { if (!busy && end.getBoundingClientRect().top < innerHeight + 9) { busy = true; await fetch('/slow'); more(); busy = false } }</script>`,
			rows(30),
		},
		"an inner scroller": {
			`<body style="margin:0"><main style="height:100vh;overflow:auto">` + feed + `const total = 30; more(); end.style.height = '9px'; whenSeen(end, more)</script>`, rows(30),
		},
		"a section in the middle": {`<p>Top` + gap + feed + `const total = 1; whenSeen(end, more)</script>` + gap + `<p>End`, "Top row0 End"},
		"a list that drops its rows": {
			`<div id=list style="height:6000px;position:relative"></div><script>(onscroll = () => {
				const from = Math.floor(scrollY / 100), to = Math.min(60, from + 10);
				list.innerHTML = Array.from({length: to - from}, (_, i) => '<p style="position:absolute;top:' + (from + i) + '00px">row' + (from + i)).join('');
			})()</script>`, rows(60),
		},
		"the next article": {
			`<h1>First</h1><p>Story` + gap + feed + `whenSeen(end, () => { list.innerHTML += '<article><h1>Second</h1></article>'; history.pushState(0, '', '/second') })</script>`,
			"First Story",
		},
		"a move at the end": {`<p>Story` + gap + feed + `whenSeen(end, () => location = '/slow')</script>`, "Story"},
		"tabs with empty panels": {
			tabs + first + `<div role=tabpanel hidden></div><div role=tabpanel hidden></div>` + onTab +
				`onTab('mousedown', i => panels.forEach((p, j) => { p.hidden = i != j; p.textContent = i == j ? 'panel' + i : '' }))</script>`,
			"A B C panel0 panel1 panel2",
		},
		"tabs that fetch into one panel": {
			tabs + first + onTab + `onTab('click', async i => { await fetch('/slow'); panel.textContent = 'panel' + i })</script><p>End`, "A B C panel0 panel1 panel2 End",
		},
		"tabs that replace their panel": {
			tabs + first + onTab + `onTab('click', i => { panel.outerHTML = '<div role=tabpanel id=panel>panel' + i + '</div>'; history.pushState(0, '', '/tab') })</script>`,
			"A B C panel0 panel1 panel2",
		},
		"tabs that do nothing": {tabs + first, "A B C panel0"},
		"an accordion with one section open at a time": {
			`<h3><button aria-expanded=false>Q0</button></h3><h3><button aria-expanded=false>Q1</button></h3><script>
			document.querySelectorAll('button').forEach((b, i) => b.onclick = () => { window.answer?.remove(); b.parentNode.insertAdjacentHTML('afterend', '<p id=answer>A' + i) })</script>`,
			"Q0 A0 Q1 A1",
		},
		"details": {`<p>Intro</p><details ontoggle="this.append('Answer')"><summary>Question</summary></details>`, "Intro Question Answer"},
		"menus, forms and links are left alone": {
			`<body onclick="document.body.append('clicked')"><nav><button aria-expanded=false>Menu</button></nav><p><button aria-expanded=false aria-haspopup=menu>Share</button></p>
			<form><button aria-expanded=false>Buy</button></form><div role=tablist><a role=tab href=/slow>Other</a></div><p>Story`,
			"Menu Share Buy Other Story",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site, request := serve(t, "<!doctype html>"+c.page)
			site.Handle("/slow", testweb.Delay(300*time.Millisecond, testweb.Text("ok")))
			response := mustRender(t, shared, request)
			wantText(t, response, c.want)
			if got := response.Rendering; got.Partial != "" || got.URL != request.URL {
				t.Errorf("partial = %q, URL = %s", got.Partial, got.URL)
			}
		})
	}
}

func TestWhatTheBrowserLeavesIsNamed(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		page string
		want jobs.PartialReason
	}{
		"an endless feed": {feed + `const total = 1e9; more(); whenSeen(end, more)</script><style>p { height: 80px !important }</style>`, jobs.PartialMoreOnScroll},
		"a list that overwrites its rows": {
			`<div style="height:3000px"><div style="position:fixed">` + strings.Repeat("<p>", 6) + `</div></div><script>(onscroll = () =>
			document.querySelectorAll('p').forEach((p, i) => p.textContent = 'The row with the number ' + (scrollY + i) + '.'))()</script>`, jobs.PartialMoreOnScroll,
		},
		"too many sections":   {`<p>Intro` + strings.Repeat(`<details onclick="this.append('A')"><summary>Q</summary></details>`, 110), jobs.PartialMoreInTabs},
		"a large frame fails": {`<p>Intro</p><iframe src=/missing width=800 height=600></iframe>`, jobs.PartialFrameFailed},
		"too many frames":     {strings.Repeat(`<iframe srcdoc="<p>Part"></iframe>`, maxFrames+1), jobs.PartialFrameFailed},
		"just enough frames":  {strings.Repeat(`<iframe srcdoc="<p>Part"></iframe>`, maxFrames) + `<iframe hidden></iframe>`, ""},
		"a small frame fails": {`<p>Intro</p><iframe src=/missing></iframe>`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			_, request := serve(t, "<!doctype html>"+c.page)
			if got := mustRender(t, shared, request).Rendering.Partial; got != c.want {
				t.Errorf("partial = %q, want %q", got, c.want)
			}
		})
	}
}

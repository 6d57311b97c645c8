package browser

import (
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testweb"
)

func TestShadowDOM(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"open", "closed"} {
		_, request := serve(t, `<div id=host></div><script>
			const root = host.attachShadow({mode: '`+mode+`'});
			root.innerHTML = '<p>Loading…</p>';
			setTimeout(() => root.innerHTML = '<h1>Title</h1><details open><summary>More</summary>Text</details><input value=x>', 700)</script>`)
		wantText(t, mustRender(t, shared, request), "Title More Text")
	}
}

func TestFrames(t *testing.T) {
	t.Parallel()
	checkFrames(t, shared)
}

func checkFrames(t *testing.T, pool *Pool) {
	site, other := testweb.NewSite(t), testweb.NewSite(t)
	site.Handle("/same", testweb.HTML(`<p>Same site.`))
	site.Handle("/junk", testweb.HTML(`<p>Tracker.`))
	other.Handle("/docs/inner", testweb.HTML(`<p>Nested.`))
	foreign := other.Handle("/docs/", testweb.HTML(`<div id=root>Loading...</div><iframe src=inner></iframe><img src=/i.png>
		<script>setTimeout(() => root.innerHTML = '<a href="intro.html#top">Other site.</a>', 500)</script>`))
	response := mustRender(t, pool, requestFor(site.Handle("/", testweb.HTML(`<p>First.</p><iframe src=/same></iframe>
		<iframe src="`+string(foreign)+`"></iframe><iframe srcdoc="<p>Inline."></iframe>
		<iframe src=/junk hidden></iframe><iframe src=/junk width=1 height=1></iframe><iframe src=/missing></iframe>
		<iframe src="http://missing.test/"></iframe><div style="height:20000px"></div><iframe loading=lazy src=/same></iframe><p>Last.`))))
	wantText(t, response, "First. Same site. Other site. Nested. Inline. Same site. Last.")
	if link := string(foreign) + "intro.html#top"; !strings.Contains(string(response.Rendering.HTML), link) || other.Hits("/i.png") != 0 {
		t.Errorf("no link to %s, or an image was loaded:\n%s", link, response.Rendering.HTML)
	}

	frameset := site.Handle("/set", testweb.HTML(`<frameset cols="50%,50%"><frame src=/same><frame src="`+string(foreign)+`"></frameset>`))
	wantText(t, mustRender(t, pool, requestFor(frameset)), "Same site. Other site. Nested.")
}

const open = `<template shadowrootmode="open">`

var compositions = map[string]string{
	`<x-a>` + open + `A <slot name=n></slot> B <slot></slot></template>c <i slot=n>d</i><i slot=lost>e</i></x-a>`:        "A d B c",
	`<x-a>` + open + `<slot>fallback</slot></template></x-a>`:                                                            "fallback",
	`<x-a>` + open + `<x-b>` + open + `1 <slot></slot> 3</template><slot></slot></x-b></template>2</x-a>`:                "1 2 3",
	`<x-a>` + open + `<slot name=a><slot></slot></slot></template><b slot=a>named</b>plain</x-a>`:                        "named",
	`<x-a>` + open + `<x-b>` + open + `<slot name=in></slot></template><slot slot=in></slot></x-b></template>deep</x-a>`: "deep",
	`<p>a</p><iframe ` + frameMark + `=f></iframe><iframe ` + frameMark + `=f></iframe>`:                                 "a framed",
}

func framed() map[string]snapshot {
	return map[string]snapshot{"f": {html: `<p>framed</p><iframe ` + frameMark + `=f></iframe>`}}
}

func TestCompose(t *testing.T) {
	t.Parallel()
	for page, want := range compositions {
		if got := textIn(string(compose(page, framed()))); got != want {
			t.Errorf("compose(%s) reads %q, want %q", page, got, want)
		}
	}
}

// FuzzCompose shows that no markup makes compose panic, loop or multiply a frame.
func FuzzCompose(f *testing.F) {
	for page := range compositions {
		f.Add(page)
	}
	f.Fuzz(func(t *testing.T, page string) {
		const rare = "\U0001F9ED"
		out := compose(strings.ReplaceAll(page, "&", ""), map[string]snapshot{"f": {html: rare + strings.ReplaceAll(page, "&", "")}})
		if !strings.Contains(page, "\xa7") && strings.Count(string(out), rare) > 1 {
			t.Errorf("the frame stands twice in %q", out)
		}
	})
}

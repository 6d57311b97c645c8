package survey

import "testing"

func TestEmptyWidgetsAreGaps(t *testing.T) {
	const listing = "a = 1\nb = 2\nc = 3"
	wantVerdicts(t, func(p *Page) bool { return p.Gap() != "" }, map[string]string{
		"a grid by its name":    inTemplate(long+`<div id="myGrid"></div>`) + bundle,
		"room that is kept":     inTemplate(long+`<div id="g" style="height:500px"></div>`) + bundle,
		"a script that loads":   inTemplate(long+`<div id="g"> </div>`) + `<script>fetch('/rows').then(rows => draw('g', rows))</script>`,
		"a button for more":     inTemplate(long+`<button>Load more</button>`) + bundle,
		"a grid's library":      inTemplate(long+`<div id="g"></div>`) + `<script src="/gridjs.umd.js"></script>`,
		"its file in capitals":  inTemplate(long+`<div id="g"></div>`) + `<script src="/GRIDJS.JS"></script>`,
		"a call on two lines":   inTemplate(long+`<div id="g"></div>`) + "<script>fetch\n\t('/rows').then(rows => draw('g', rows))</script>",
		"an editor":             inTemplate(long+`<textarea>`+listing+`</textarea>`) + bundle,
		"a label in attributes": inTemplate(long+`<x-details summary="Why grind?">To bake.</x-details>`) + bundle,
	}, map[string]string{
		"an anchor":           inTemplate(long+`<div id="top"></div>`) + bundle,
		"more comments":       inTemplate(long+`<button>Load more comments</button>`) + bundle,
		"a newspaper's picks": inTemplate(long+`<div id="editors-picks"></div>`) + bundle,
		"a map":               inTemplate(long+`<div id="map" style="height:500px"></div>`) + bundle,
		"a chart":             inTemplate(long+`<div id="sales-chart" style="height:500px"></div>`) + bundle,
		"an advert":           inTemplate(long+`<div id="ad-1" style="height:600px"></div>`) + bundle,
		"no script":           inTemplate(long + `<div id="myGrid"></div>`),
		"a form's field":      inTemplate(long+`<form><textarea>`+listing+`</textarea></form>`) + bundle,
	})
}

func TestErrorScreens(t *testing.T) {
	wantVerdicts(t, (*Page).IsErrorScreen, map[string]string{
		"an alert": inTemplate(`<div>Something went wrong. Please try again.</div>`),
		"a crash":  `<h2>Application error: a client-side exception has occurred.</h2>`,
		"German":   inTemplate(`<h1>Ein Fehler ist aufgetreten</h1><a href="/">Zurück</a>`),
	}, map[string]string{
		"a help page": inTemplate(`<h1>Something went wrong</h1><p>This message means that the sluice is shut. Open it, and start the wheel.</p>`),
		"a note":      inTemplate(`<h1>Hours</h1><p>If we are closed, try again tomorrow.</p>`),
	})
	wantVerdicts(t, (*Page).IsNotFound, map[string]string{
		"after an error": `<h2>Unexpected Application Error!</h2><h3>404 Not Found</h3>`,
		"no route":       inTemplate(`<h3>No match for /nothing</h3>`),
	}, map[string]string{
		"a table of states": inTemplate(`<h1>Sacks</h1><table><tr><td>Rye<td>Not found</table>`),
	})
}

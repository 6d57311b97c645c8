package survey

import (
	"strings"
	"testing"
)

func titled(title, body string) string { return "<title>" + title + "</title>" + body }

func inTemplate(content string) string { return header + "<main>" + content + "</main>" + footer }

// wantVerdicts checks a judgement on pages of a kind, and on near misses.
func wantVerdicts(t *testing.T, judge func(*Page) bool, yes, no map[string]string) {
	t.Helper()
	for want, cases := range map[bool]map[string]string{true: yes, false: no} {
		for name, page := range cases {
			if got := judge(of(t, page)); got != want {
				t.Errorf("%s: got %t", name, got)
			}
		}
	}
}

func TestNotFound(t *testing.T) {
	const explains = "<p>A server sends this status when it has no page at the address that was asked for, and a crawler should then drop the page.</p>"
	wantVerdicts(t, (*Page).IsNotFound, map[string]string{
		"English":       titled("404 - Page not found", inTemplate("<h1>Oops!</h1><p>The page you are looking for does not exist.</p>")),
		"heading alone": titled("Mill", inTemplate("<h1>Page not found</h1>")),
		"a number":      titled("Mill", inTemplate("<h1>404</h1><p>Sorry, we looked everywhere.</p>")),
		"German":        titled("Mühle", inTemplate("<h1>Seite nicht gefunden</h1><p>Die Seite gibt es leider nicht mehr.</p>")),
		"French":        titled("Page introuvable | Moulin", inTemplate("<p>Désolé, cette page a été déplacée.</p>")),
		"Spanish":       titled("Molino", inTemplate("<h1>Error 404: página no encontrada</h1>")),
		"Portuguese":    titled("Moinho", inTemplate("<h1>Página não encontrada</h1>")),
		"Italian":       titled("Mulino", inTemplate("<h1>Pagina non trovata</h1>")),
		"Russian":       titled("Мельница", inTemplate("<h1>Страница не найдена</h1>")),
		"Japanese":      titled("水車", inTemplate("<h1>ページが見つかりません</h1>")),
		"Chinese":       titled("磨坊", inTemplate("<h1>抱歉，页面不存在</h1>")),
	}, map[string]string{
		"an article":      titled("404 Not Found", inTemplate("<h1>404 Not Found</h1>"+strings.Repeat(explains, 20))),
		"a definition":    titled("404 Not Found", inTemplate("<h1>404 Not Found</h1>"+strings.Repeat(explains, 3))),
		"a how-to":        titled("How to fix a 404", inTemplate("<h1>How to fix a 404</h1>"+explains)),
		"with a listing":  titled("404", inTemplate("<h1>404</h1><pre>HTTP/1.1 404 Not Found</pre>")),
		"a room":          titled("Room 404", inTemplate("<h1>Room 404</h1><p>On the fourth floor.</p>")),
		"an ordinary one": titled("Mills", inTemplate(short)),
	})
}

func TestConsentWall(t *testing.T) {
	const (
		asks   = "<p>We and our partners use cookies to deliver our services, to measure audiences and to show personalised ads.</p><button>Accept all</button><button>Reject all</button>"
		banner = `<div class="k">` + asks + `</div>`
	)
	wantVerdicts(t, func(p *Page) bool { return p.IsConsentWall(false) }, map[string]string{
		"English":  titled("Before you continue", "<h1>Before you continue</h1>"+asks),
		"untitled": titled("Mill", banner),
		"German":   titled("Mühle", "<h1>Ihre Zustimmung</h1><p>Wir und unsere Partner verwenden Cookies und Tracking für personalisierte Werbung.</p><button>Alle akzeptieren</button>"),
		"French":   titled("Moulin", "<h1>Votre choix</h1><p>Avec nos partenaires, nous utilisons des cookies pour mesurer notre audience et la publicité.</p><button>Tout accepter</button>"),
		"Spanish":  titled("Molino", "<p>Nosotros y nuestros socios usamos cookies para mostrar publicidad personalizada y medir su efecto.</p><button>Aceptar y continuar</button>"),
		"Italian":  titled("Mulino", "<p>Noi e i nostri partner usiamo i cookie per mostrare pubblicità personalizzata, con il tuo consenso.</p><button>Accetta tutto</button>"),
	}, map[string]string{
		"a banner on a short page": titled("Mills", banner+"<main><h1>Hours</h1><p>We open at eight.</p></main>"),
		"a banner on an article":   titled("Mills", banner+long),
		"a policy":                 titled("Cookie policy", "<main><h1>Cookie policy</h1>"+asks+"</main>"),
		"an article":               titled("Banners", "<main><h1>Banners</h1>"+strings.Repeat("<p>Sites ask for consent to cookies, and most people accept.</p>", 9)+"</main>"),
		"a recipe":                 titled("Cookies", "<main><h1>Oat cookies</h1><p>Bake the cookies for ten minutes, and let them cool on the tray.</p><button>OK</button></main>"),
	})
}

func TestGap(t *testing.T) {
	const emptyTable = `<table><thead><tr><th>Sack<th>Weight</thead><tbody id="rows"></tbody></table>`
	wantVerdicts(t, func(p *Page) bool { return p.Gap() != "" }, map[string]string{
		"an empty table": inTemplate(long+emptyTable) + bundle,
		"a notice":       inTemplate(long+`<div id="x">Loading…</div>`) + bundle,
		"a large frame":  inTemplate(short + `<iframe src="/list" width="100%" height="900"></iframe>`),
		"empty tabs":     inTemplate(long+`<div><div role="tablist"><button role="tab">A</button><button role="tab">B</button></div><div role="tabpanel">One</div></div>`) + bundle,
	}, map[string]string{
		"an empty table and no script": inTemplate(long + emptyTable),
		"a filled table":               inTemplate(long+`<table><tr><th>Sack<tr><td>Rye</table>`) + bundle,
		"comments that load":           long + `<div id="comments">Loading…</div>` + bundle,
		"a heading on loading":         inTemplate(long+`<h2>Loading</h2>`) + bundle,
		"a video":                      inTemplate(short + `<iframe src="/video/7" width="800" height="600"></iframe>`),
		"a frame with no document":     inTemplate(short + `<iframe src="javascript:false"></iframe>`),
		"a slider that loads":          long + `<div class="slider">Loading…</div>` + bundle,
		"a small frame":                inTemplate(short + `<iframe src="/clock" width="200" height="80"></iframe>`),
	})
}

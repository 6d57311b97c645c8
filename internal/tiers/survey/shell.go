package survey

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/dom"
)

// Shell returns the sign that the page's content comes only when a browser runs it, or "" if there is none.
// The more text a page has of its own, the plainer the sign must be.
func (p *Page) Shell() string {
	switch {
	case p.streamed >= aParagraph:
		return "a script puts its streamed parts in place"
	case p.prose >= plenty:
		return ""
	case p.prose == 0 && p.own < aParagraph && slices.ContainsFunc(p.frames, hasSource):
		return "its content is in a frame"
	case len(p.scripts) == 0:
		return ""
	case p.own == 0:
		return "it has scripts and no text"
	case p.hasMountPoint():
		return "the element that its app fills is empty"
	case p.own >= plenty:
		return ""
	case p.hidden > max(2*p.own, aFewLines), p.hidden > p.prose && p.scriptNames(p.veiled):
		return "most of its text is hidden until a script reveals it"
	case p.unfilled:
		return "it shows the slots of a template"
	case !p.headline && p.mainProse == 0 && p.scriptNames(p.holes):
		return "a script fills its empty middle"
	case p.own >= aFewLines:
		return ""
	case p.placeholder, p.wantsScripts:
		return "it shows a placeholder"
	case p.prose == 0 && (len(p.holes) > 0 || p.own < aSentence):
		return "it has scripts, and only headings and links"
	case p.inlineScriptMatches(writesPage), p.scriptNames(p.holes):
		return "a script writes it, or leaves it"
	default:
		return ""
	}
}

// IsPlaceholder reports whether a page shows nothing but a sign that it is still loading.
func (p *Page) IsPlaceholder() bool { return p.placeholder && !p.HasText() }

// HasScripts reports whether a browser could make anything else of the page.
func (p *Page) HasScripts() bool { return len(p.scripts) > 0 }

func hasSource(frame *html.Node) bool {
	return dom.Attr(frame, "srcdoc") != "" || dom.Attr(frame, "src") != "" && dom.Attr(frame, "src") != "about:blank"
}

var (
	mountIDs     = strings.Fields(`root app mount __next __nuxt ___gatsby svelte q-app react-root react-app app-root vue-app ember-app swagger-ui`)
	contentNames = strings.Fields(`content main main-content page-content app view outlet`)
)

// hasMountPoint takes an empty app beside an article for a widget.
func (p *Page) hasMountPoint() bool {
	if p.mainProse >= aSentence {
		return slices.ContainsFunc(p.mainHoles, p.isMountPoint)
	}
	return slices.ContainsFunc(p.holes, p.isMountPoint)
}

// isMountPoint knows where React, Vue, Angular, Next, Nuxt and their like put an app.
// A name that any page may use counts only on a page with little else.
func (p *Page) isMountPoint(hole *html.Node) bool {
	id := dom.Attr(hole, "id")
	_, isAngularView := dom.Lookup(hole, "ng-view")
	switch {
	case hole.DataAtom == atom.Main, dom.Attr(hole, "role") == "main", isAngularView, slices.Contains(mountIDs, id):
		return true
	case isCustomElement(hole):
		return hole.Data == "app-root" || hole.Data == "router-outlet" || hole.Data == "router-view" || strings.HasSuffix(hole.Data, "-app")
	default:
		isNamed := func(name string) bool { return id == name || dom.HasClass(hole, name) }
		return p.prose < aFewLines && (hole.DataAtom == atom.Article || slices.ContainsFunc(contentNames, isNamed))
	}
}

var writesPage = regexp.MustCompile(`\blocation(\.href)?\s*=[^=]|\blocation\.(replace|assign|reload)\s*\(|` +
	`document\.body\.(innerHTML|insertAdjacentHTML)|\.attachShadow\s*\(|\.forms\[0\]\.submit`)

// maxInlineScript is how much of an inline script is searched.
const maxInlineScript = 16 << 10

func source(script *html.Node) string {
	if script.FirstChild == nil {
		return ""
	}
	return script.FirstChild.Data[:min(len(script.FirstChild.Data), maxInlineScript)]
}

func (p *Page) inlineScriptMatches(pattern *regexp.Regexp) bool {
	return slices.ContainsFunc(p.scripts, func(script *html.Node) bool { return pattern.MatchString(source(script)) })
}

// scriptNames reports whether an inline script names one of the elements, other than one for comments or advertisements.
func (p *Page) scriptNames(elements []*html.Node) bool {
	const most = 32
	for _, n := range elements[:min(len(elements), most)] {
		id := dom.Attr(n, "id")
		if id == "" || sideShow.MatchString(id) {
			continue
		}
		for _, script := range p.scripts[:min(len(p.scripts), most)] {
			if code := source(script); strings.Contains(code, id+`"`) || strings.Contains(code, id+`'`) {
				return true
			}
		}
	}
	return false
}

var sideShow = regexp.MustCompile(`(?i)comment|disqus|\bads?\b|advert|cookie|consent|share|chat|map|year|clock|menu|modal|popup`)

// analytics are marks of the scripts that only count visitors.
var analytics = strings.Fields(`analytics googletagmanager gtag dataLayer _gaq _paq matomo piwik plausible umami fathom goatcounter
	cloudflareinsights /_vercel/insights hotjar clarity.ms fbevents adsbygoogle statcounter /cdn-cgi/scripts/ /scripts/jsd/
	/scripts/invisible.js`)

// mayChangePage tells code from data, and from analytics.
func mayChangePage(script *html.Node) bool {
	kind := strings.ToLower(dom.Attr(script, "type"))
	if kind != "" && kind != "module" && !strings.Contains(kind, "script") && kind != "text/babel" {
		return false
	}
	if src := dom.Attr(script, "src"); src != "" {
		return strings.TrimSpace(src) != "" && !containsAny(src, analytics)
	}
	const longestSnippet = 1500
	code := source(script)
	return strings.TrimSpace(code) != "" && (len(code) > longestSnippet || !containsAny(code, analytics) || writesPage.MatchString(code))
}

func containsAny(s string, marks []string) bool {
	return slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(s, mark) })
}

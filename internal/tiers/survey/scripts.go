package survey

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/fetchmill/fetchmill/internal/extract/dom"
	"github.com/fetchmill/fetchmill/internal/extract/lexicon"
)

// analytics are marks of the scripts that only count visitors.
var analytics = marks(`analytics googletagmanager gtag dataLayer _gaq _paq matomo piwik plausible umami fathom goatcounter
	cloudflareinsights /_vercel/insights hotjar clarity.ms fbevents adsbygoogle statcounter /cdn-cgi/scripts/ /scripts/jsd/
	/scripts/invisible.js`)

// longestSnippet is the most code that a vendor asks sites to paste in.
const longestSnippet = 1500

func (p *Page) findScripts() []*html.Node {
	return slices.DeleteFunc(slices.Clone(p.scriptTags), func(script *html.Node) bool { return !mayChangePage(script) })
}

// mayChangePage tells code from data, and from analytics.
func mayChangePage(script *html.Node) bool {
	kind := strings.ToLower(dom.Attr(script, "type"))
	if kind != "" && kind != "module" && !strings.Contains(kind, "script") && kind != "text/babel" {
		return false
	}
	if src := dom.Attr(script, "src"); src != "" {
		return strings.TrimSpace(src) != "" && !analytics.InExactly(src)
	}
	code := source(script)
	return strings.TrimSpace(code) != "" && (len(code) > longestSnippet || !analytics.InExactly(code) || writesPage.MatchString(code))
}

var (
	// stockLibrary matches the files of libraries that add no content unless the site's own code calls them.
	stockLibrary = regexp.MustCompile(`(?i)(^|/)(jquery([.-](migrate|ui|slim))?|bootstrap[.-](bundle|min)|popper|modernizr|html5shiv|respond|polyfills?|` +
		`underscore|lodash|highlight|prism|clipboard|lazysizes|smooth-?scroll|wp-embed|wp-emoji-release|comment-reply|cookieconsent|` +
		`doctools|documentation_options|sphinx_highlight|copybutton)([.-](min|bundle|pack|custom|v?\d+))*\.js($|\?)|` +
		`(?i)/(bootstrap[@/]|mathjax|katex|font-?awesome|kit\.fontawesome|recaptcha/)`)
	// stockSnippet matches inline code that sets a class, a theme or the footer's year, or starts such a library.
	stockSnippet = regexp.MustCompile(`no-?js|getFullYear|prefers-color-scheme|documentElement\.(class|dataset)|hljs\.|MathJax|_wpemojiSettings|serviceWorker`)
	loadsData    = regexp.MustCompile(`fetch\s*\(|XMLHttpRequest|\.(ajax|getJSON|get|load)\s*\(|\bimport\b`)
)

// hasOwnScript reports whether the page has code other than analytics and stock scripts.
func (p *Page) hasOwnScript() bool {
	isOwn := func(script *html.Node) bool {
		if src := dom.Attr(script, "src"); src != "" {
			return !stockLibrary.MatchString(src)
		}
		code := source(script)
		return len(code) > longestSnippet || !stockSnippet.MatchString(code) || loadsData.MatchString(code) || writesPage.MatchString(code)
	}
	return slices.ContainsFunc(p.scriptTags, func(script *html.Node) bool { return mayChangePage(script) && isOwn(script) })
}

// marks splits pieces of code at white space.
func marks(pieces string) lexicon.Stems { return strings.Fields(pieces) }

package survey

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/dom"
	"github.com/fetchmill/fetchmill/internal/extract/lexicon"
)

// Shell returns the sign that the page's content comes only when a browser runs it, or "" if there is none.
// A page with more text of its own needs stronger evidence.
func (p *Page) Shell() string {
	switch {
	case p.streamed >= aParagraph:
		return "a script puts its streamed parts in place"
	case p.prose >= plenty:
		return ""
	case p.prose == 0 && p.own < aParagraph && slices.ContainsFunc(p.frames, hasSource):
		return "its content is in a frame"
	case len(p.scripts()) == 0:
		return ""
	case p.own == 0:
		return "it has scripts and no text"
	case !p.hasOwnScript():
		return ""
	case p.hasMountPoint():
		return "the element that its app fills is empty"
	case p.own >= plenty:
		return ""
	case p.hidden > max(2*p.own, aFewLines), p.hidden > p.prose && p.scriptNames(p.hiddenElements):
		return "most of its text is hidden until a script reveals it"
	case p.unfilled:
		return "it shows the slots of a template"
	case !p.headline && p.mainProse == 0 && p.scriptNames(p.emptyContainers):
		return "a script fills its empty middle"
	case p.own >= aFewLines:
		return ""
	case p.placeholder, p.wantsScripts:
		return "it shows a placeholder"
	case p.prose == 0 && (len(p.emptyContainers) > 0 || p.own < aSentence):
		return "it has scripts, and only headings and links"
	case p.inlineScriptMatches(writesPage), p.scriptNames(p.emptyContainers):
		return "a script writes it, or leaves it"
	default:
		return ""
	}
}

// IsPlaceholder reports whether a page shows nothing but a sign that it is still loading.
func (p *Page) IsPlaceholder() bool { return p.placeholder && !p.HasText() }

// HasScripts reports whether a browser could make anything else of the page.
func (p *Page) HasScripts() bool { return len(p.scripts()) > 0 }

func hasSource(frame *html.Node) bool {
	src := dom.Attr(frame, "src")
	return dom.Attr(frame, "srcdoc") != "" || src != "" && src != "about:blank" && !strings.HasPrefix(src, "javascript:")
}

var (
	mountIDs     = strings.Fields(`root app mount __next __nuxt ___gatsby svelte q-app react-root react-app app-root vue-app ember-app swagger-ui`)
	contentNames = strings.Fields(`content main main-content page-content app view outlet`)
)

// hasMountPoint takes an empty app beside an article for a widget.
func (p *Page) hasMountPoint() bool {
	if p.mainProse >= aSentence {
		return slices.ContainsFunc(p.emptyInMain, p.isMountPoint)
	}
	return slices.ContainsFunc(p.emptyContainers, p.isMountPoint)
}

// isMountPoint knows where React, Vue, Angular, Next, Nuxt and their like put an app.
// A name that any page may use counts only on a page with little else.
func (p *Page) isMountPoint(container *html.Node) bool {
	id := dom.Attr(container, "id")
	_, isAngularView := dom.Lookup(container, "ng-view")
	switch {
	case container.DataAtom == atom.Main, dom.Attr(container, "role") == "main", isAngularView, slices.Contains(mountIDs, id):
		return true
	case isCustomElement(container):
		return container.Data == "app-root" || container.Data == "router-outlet" || container.Data == "router-view" || strings.HasSuffix(container.Data, "-app")
	default:
		isNamed := func(name string) bool { return id == name || dom.HasClass(container, name) }
		return p.prose < aFewLines && !p.hasCode && (container.DataAtom == atom.Article || slices.ContainsFunc(contentNames, isNamed))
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
	return slices.ContainsFunc(p.scripts(), func(script *html.Node) bool { return pattern.MatchString(source(script)) })
}

// scriptNames reports whether an inline script names one of the elements, other than one for comments or advertisements.
func (p *Page) scriptNames(elements []*html.Node) bool {
	const most = 32
	for _, n := range elements[:min(len(elements), most)] {
		id := dom.Attr(n, "id")
		if id == "" || lexicon.NamesGadget(id) {
			continue
		}
		for _, script := range p.scripts()[:min(len(p.scripts()), most)] {
			if code := source(script); strings.Contains(code, id+`"`) || strings.Contains(code, id+`'`) {
				return true
			}
		}
	}
	return false
}

package discover

import (
	"path"
	"slices"
	"strings"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

// Page is a page whose links are followed.
type Page struct {
	// URL is where it answered.
	URL   jobs.URL
	Depth int
	// Lead is what brought it.
	Lead Lead
	// Novelty must be set before its links are asked for their Lead.
	Novelty Novelty

	// folder is that of the start page.
	folder string
	links  []Link
	// groups has its links by their pattern. It, signs and peers are worked out when first needed.
	groups map[string]group
	signs  *toolSigns
	peers  int
}

// Link is a link to follow.
type Link struct {
	fetch.Link
	// Same is equal for links that differ only in the order of their parameters, in empty ones, and in tokens.
	Same jobs.URL
	From *Page
	// isTwin says that it leads to the start's host with or without www.
	isTwin bool
}

// isPlain reports whether the link has only names in its path, and no query.
func (l *Link) isPlain() bool { return isPlain(l.URL, l.From.folder) }

// IsOrdinary reports whether the link looks like one of a manual's, and so is unlikely to lead to a copy of its page.
func (l *Link) IsOrdinary() bool { return l.isPlain() && !l.isAboutPage() }

func (l *Link) shape() string {
	return l.URL.Authority() + pathShape(l.URL.Path(), path.Base(l.From.URL.Path()))
}

// pattern is that of the link as seen from its page, whose own name is one of many.
func (l *Link) pattern() string { return l.shape() + queryShape(paramsOf(l.URL)) }

// isAboutPage reports whether the link has the page's path or name as a parameter, or the page's name at the end of another path,
// as /history/flour has that of /wiki/flour. Manuals have their names again in other chapters, and numbers meet by chance.
func (l *Link) isAboutPage() bool {
	own, target := l.From.URL.Path(), l.URL.Path()
	if target == own || own == l.From.folder {
		return false
	}
	name := path.Base(own)
	isTelling := !pageExtensions[path.Ext(name)] && !isNumber(name) && !strings.HasSuffix(own, "/")
	for _, param := range paramsOf(l.URL) {
		value := valueOf(param)
		if strings.Contains(value, unescape(own)) || isTelling && strings.HasSuffix(":"+value, ":"+unescape(name)) {
			return true
		}
	}
	return isTelling && path.Base(target) == name
}

// staysInTree reports whether the link leads to a name below a hash that the page has too, as in one commit of a repository.
func (l *Link) staysInTree() bool {
	folders, _ := path.Split(strings.TrimSuffix(strings.TrimPrefix(l.URL.Path(), l.From.folder), "/"))
	for folder := range strings.SplitSeq(folders, "/") {
		if isHash(folder) && strings.Contains(l.From.URL.Path(), folder) {
			return true
		}
	}
	return false
}

// changes returns the parameters of the link that its page's URL lacks.
func (l *Link) changes() []string {
	own := paramsOf(l.From.URL)
	return slices.DeleteFunc(paramsOf(l.URL), func(param string) bool { return slices.Contains(own, param) })
}

// isVariant reports whether the link is a view of its page, or keeps a part of its query. Such links combine without end.
func (l *Link) isVariant() bool {
	params := len(paramsOf(l.URL))
	return l.isView() || l.URL.Path() == l.From.URL.Path() && params > 1 && len(l.changes()) < params
}

// isView reports whether the link sorts, filters or formats a page that its path names.
// A single parameter may well say which page it is, as in /tides?day=4.
func (l *Link) isView() bool {
	own, params := l.From.URL.Path(), paramsOf(l.URL)
	if l.URL.Path() != own || !l.From.isNamedBy(own) || len(params) == 0 {
		return false
	}
	return len(params) > 1 || verbNames[nameOf(params[0])] || signOf(path.Base(own)) == anyHash
}

// A list is shortList links of one pattern that each have a text of their own, or longList links to another path with any texts.
// Variants of the page and links about it make a menu, unless there are longList of them.
const shortList, longList = 4, 16

// group is the links of one pattern on a page.
type group struct {
	texts, paths map[string]bool
	// away counts those to another path than the page's.
	away   int
	isMenu bool
}

func (l *Link) group() group {
	if l.From.groups == nil {
		l.From.groups = groupsOf(l.From.links)
	}
	return l.From.groups[l.pattern()]
}

func groupsOf(links []Link) map[string]group {
	groups := map[string]group{}
	for _, link := range links {
		if link.isPlain() || strings.HasPrefix(link.Text, "#") { // #12 leads to a place in a thread
			continue
		}
		pattern := link.pattern()
		g, isKnown := groups[pattern]
		if !isKnown {
			g = group{texts: map[string]bool{}, paths: map[string]bool{}, isMenu: link.isVariant() || link.isAboutPage()}
		}
		g.texts[link.Text], g.paths[link.URL.Path()] = true, true
		if link.URL.Path() != link.From.URL.Path() {
			g.away++
		}
		groups[pattern] = g
	}
	return groups
}

// isListed reports whether the link is an item of a list.
func (l *Link) isListed() bool {
	g := l.group()
	return max(len(g.texts), g.away) >= longList || len(g.texts) >= shortList && !g.isMenu
}

// pointsIntoPage reports whether the link's path names a page, and its query a place there, as those to a thread's posts do.
func (l *Link) pointsIntoPage() bool { return queryOf(l.URL) != "" && len(l.group().paths) > 1 }

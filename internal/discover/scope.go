package discover

import (
	"path"
	"strings"

	"github.com/fetchmill/fetchmill/jobs"
)

// Start is where a crawl began.
type Start struct {
	// Given is the URL that the user gave. It adds nothing to the scope if it names a file that is no page, such as a sitemap.
	Given jobs.URL
	// Landed is the first page's URL after its redirects.
	Landed jobs.URL
	// Listed says that the first page is one of many in a listing.
	Listed bool
}

// scope covers where the start landed, and what the user gave. It takes http and https for one, since sites link to themselves by both.
func (r *Rules) scope(start Start) func(jobs.URL) bool {
	landed := withoutSession(start.Landed, "")
	if r.options.Scope == jobs.ScopeSite {
		authority, site := landed.Authority(), landed.Site()
		return func(u jobs.URL) bool { return u.Authority() == authority || u.Site() == site }
	}
	if r.options.Scope == jobs.ScopeBelow {
		redirected := len(start.givenFolders()) > 0
		return func(u jobs.URL) bool { return isBelow(u, landed) || redirected && isBelow(u, start.Given) }
	}
	folders := start.givenFolders()
	landedFolder, _ := path.Split(landed.Path())
	folders = append(folders, folder{landed.Authority(), unescape(landedFolder)})
	return func(u jobs.URL) bool {
		for _, f := range folders {
			if u.Authority() == f.authority && (r.options.Scope != jobs.ScopePath || strings.HasPrefix(scopePath(u), f.path)) {
				return true
			}
		}
		return false
	}
}

type folder struct{ authority, path string }

var pageExtensions = wordSet(".html .htm .xhtml .shtml .php .asp .aspx .jsp")

// givenFolders returns the folder that the user gave: on its own host unless the start has left that site,
// and on the host that it landed on if the path has stayed within the folder.
func (s Start) givenFolders() (folders []folder) {
	if s.Given == "" || s.Given == s.Landed {
		return nil
	}
	given, landed := scopePath(s.Given), unescape(s.Landed.Path())
	parent, name := path.Split(given)
	switch extension := strings.ToLower(path.Ext(name)); {
	case name == "", pageExtensions[extension]:
		given = parent
	case strings.HasPrefix(landed, given+"/"), extension == "" && parent == "/": // /docs and /latest are folders without their slash
		given += "/"
	case extension == "":
		given = parent
	default:
		return nil
	}
	from, to := s.Given.Authority(), s.Landed.Authority()
	if s.Given.Site() == s.Landed.Site() {
		folders = append(folders, folder{from, given})
	}
	if strings.HasPrefix(landed, given) && (given != "/" || strings.TrimPrefix(from, "www.") == strings.TrimPrefix(to, "www.")) {
		folders = append(folders, folder{to, given})
	}
	return folders
}

// isBelow takes /blog for a folder, and /blog/index.html for a file in one.
func isBelow(u, top jobs.URL) bool {
	folder := top.Path()
	if extension := path.Ext(folder); extension != "" && !strings.ContainsAny(extension, "0123456789") {
		folder = path.Dir(folder)
	}
	return u.Authority() == top.Authority() && strings.HasPrefix(scopePath(u)+"/", strings.TrimSuffix(unescape(folder), "/")+"/")
}

// scopePath is a URL's path as scopes compare it.
func scopePath(u jobs.URL) string { return unescape(WithoutPathSession(u.Path())) }

// rootOfEntry returns the URL whose scope a listing's entry and its links keep to, and whether the entry lies in it.
// The root is empty unless --within is given. A sitemap may have www before the host where that URL has not, or the other way round.
func (r *Rules) rootOfEntry(entry jobs.URL) (root jobs.URL, inScope bool) {
	if root = r.within; root == "" {
		return "", true
	}
	if entry.Authority() == root.Authority() || isWWWTwin(entry.Authority(), root.Authority()) {
		root = jobs.URL(entry.Origin() + root.Target())
	}
	return root, r.scope(Start{Given: root, Landed: root})(entry)
}

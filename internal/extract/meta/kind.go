package meta

import (
	"regexp"
	"strings"

	"github.com/fetchmill/fetchmill/internal/extract/lexicon"
	"github.com/fetchmill/fetchmill/jobs"
)

// Kinds are what a page's declarations and address say that it is. It may be several, or none.
type Kinds struct {
	Article, Product, Discussion, Catalogue bool
	// Blog says that blogging software made the page, so that comments on it are not its subject.
	Blog bool
	// Scripts counts its scripts, of which a manual has few and a shop or a news site many.
	Scripts int
}

// ticket matches the address of one issue or pull request.
var ticket = regexp.MustCompile(`/(?:issues|pulls?|merge_requests)/\d{1,7}$`)

func (d *declared) kinds(url jobs.URL) Kinds {
	ogType, generator := strings.ToLower(d.tags["og:type"]), strings.ToLower(d.tags["generator"])
	k := Kinds{
		Article: d.isArticle || ogType == "article", Product: d.isProduct || strings.Contains(ogType, "product"), Discussion: d.isDiscussion,
		Blog: strings.Contains(generator, "wordpress") || strings.Contains(generator, "blogger") || strings.Contains(generator, "ghost"),
	}
	k.Scripts = d.scripts
	address := strings.ToLower(string(url))
	for part := range strings.FieldsFuncSeq(address, func(r rune) bool { return r == '/' || r == '.' || r == '?' }) {
		switch part {
		case "forum", "forums", "thread", "threads", "discussion", "discussions", "discuss", "questions", "comments", "viewtopic", "showthread", "t":
			k.Discussion = true
		case "topic", "community":
			k.Discussion = k.Discussion || !d.isArticle && !k.Blog && (part == "topic" || strings.Contains(address, "//community."))
		case "product", "products":
			k.Product, k.Catalogue = true, false
		case "collection", "collections", "category", "categories", "c", "shop", "browse", "tag", "tags", "topics":
			k.Catalogue = true
		}
	}
	k.Discussion = k.Discussion || !d.isArticle && ticket.MatchString(url.Path())
	site := url.Host() + " " + d.tags["og:site_name"] + " " + generator
	k.Discussion = k.Discussion || !d.isArticle && !k.Blog && lexicon.Forums.In(site)
	return k
}

// isSigned reports whether a page of these kinds has an author and a date of its own.
func (k Kinds) isSigned() bool { return k.Article || k.Discussion || k.Blog && !k.Product }

package meta

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/dom"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

const (
	maxProperties = 200
	// maxTag is the most bytes kept of a meta tag's name or content.
	maxTag = 4000
)

// openGraphPrefixes are the namespaces of ogp.me, and that of products.
var openGraphPrefixes = []string{"og", "article", "book", "profile", "music", "video", "product"}

// ReadFacts returns what the meta, link and script elements of a page declare for machines.
func ReadFacts(declarations []*html.Node, base jobs.URL) fetch.Facts {
	var facts fetch.Facts
	var tweet string
	linked, openGraph := linkedNodes{nodes: []jsonObject{}}, map[string]string{}
	for _, n := range declarations {
		switch n.DataAtom {
		case atom.Meta:
			for _, a := range n.Attr {
				if a.Key != "name" && a.Key != "property" || len(a.Val) > maxTag {
					continue
				}
				switch name := strings.ToLower(strings.TrimSpace(a.Val)); {
				case name == "description":
					facts.Description = cmp.Or(facts.Description, tagContent(n))
				case name == "twitter:description":
					tweet = cmp.Or(tweet, tagContent(n))
				case isOpenGraph(name) && openGraph[name] == "" && len(openGraph) < maxProperties:
					openGraph[jobs.CleanText(name)] = tagContent(n)
				}
			}
		case atom.Link:
			if href := dom.Attr(n, "href"); facts.CanonicalURL == "" && href != "" && IsCanonical(dom.Attr(n, "rel")) {
				facts.CanonicalURL, _ = base.Resolve(strings.Clone(href))
			}
		case atom.Script:
			if n.FirstChild != nil && strings.Contains(strings.ToLower(dom.Attr(n, "type")), "ld+json") {
				linked.read(n.FirstChild.Data)
			}
		default:
		}
	}
	facts.Description = cmp.Or(facts.Description, openGraph["og:description"], tweet)
	facts.Data, _ = json.Marshal(struct { // decoded JSON and strings
		JSONLD    []jsonObject      `json:"json_ld"`
		OpenGraph map[string]string `json:"open_graph"`
	}{linked.nodes, openGraph})
	return facts
}

// IsCanonical reports whether a link's list of relations has "canonical".
func IsCanonical(rel string) bool {
	for relation := range strings.FieldsSeq(rel) {
		if strings.EqualFold(relation, "canonical") {
			return true
		}
	}
	return false
}

func isOpenGraph(name string) bool {
	prefix, _, found := strings.Cut(name, ":")
	return found && slices.Contains(openGraphPrefixes, prefix)
}

func tagContent(n *html.Node) string {
	content := dom.Attr(n, "content")
	return strings.Clone(dom.Collapse(jobs.CleanText(strings.ToValidUTF8(content[:min(len(content), maxTag)], ""))))
}

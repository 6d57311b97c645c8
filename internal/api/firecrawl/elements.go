package firecrawl

import (
	"regexp"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/fetchmill/fetchmill/internal/extract/meta"
	"github.com/fetchmill/fetchmill/jobs"
)

// attributeQuery asks for an attribute of each element that matches.
type attributeQuery struct {
	Selector  string `json:"selector"`
	Attribute string `json:"attribute"`
}

type attributeValues struct {
	attributeQuery
	Values []string `json:"values"`
}

// valuesIn reads as a field does. A job is given no such field, since the corpus would export that in place of its owner's.
func (q attributeQuery) valuesIn(root *html.Node) []string {
	selector, _ := cascadia.ParseGroup(q.Selector) // checked with the request
	return append([]string{}, meta.ValuesOf(root, jobs.FieldRule{All: true, Selector: selector, Attribute: q.Attribute})...)
}

func attributesIn(root *html.Node, queries []attributeQuery) (found []attributeValues) {
	for _, query := range queries {
		found = append(found, attributeValues{query, query.valuesIn(root)})
	}
	return found
}

// imageQueries find the addresses of a page's images, and of those that a script would load later.
var imageQueries = []attributeQuery{
	{`img:not([src^="data:"])`, "src"},
	{"img", "data-src"},
	{"img, picture source", "srcset"},
	{"img, picture source", "data-srcset"},
	{"video", "poster"},
	{`meta[property="og:image"], meta[name="twitter:image"]`, "content"},
}

// srcsetCandidate is a URL, which may hold commas but not end in one, and what follows it up to the next.
var srcsetCandidate = regexp.MustCompile(`([^\s,](?:\S*[^\s,])?)[^,]*`)

// imagesIn returns each http or https address once.
func imagesIn(root *html.Node, page jobs.URL) []jobs.URL {
	if hrefs := (attributeQuery{"base", "href"}).valuesIn(root); len(hrefs) > 0 {
		if base, failure := page.Resolve(hrefs[0]); failure == nil {
			page = base
		}
	}
	images, seen := []jobs.URL{}, map[jobs.URL]bool{}
	for _, query := range imageQueries {
		for _, value := range query.valuesIn(root) {
			for _, address := range addressesIn(query.Attribute, value) {
				image, failure := page.Resolve(address)
				if failure == nil && address != "" && !seen[image] {
					images, seen[image] = append(images, image), true
				}
			}
		}
	}
	return images
}

func addressesIn(attribute, value string) (addresses []string) {
	if !strings.HasSuffix(attribute, "srcset") {
		return []string{value}
	}
	for _, candidate := range srcsetCandidate.FindAllStringSubmatch(value, -1) {
		addresses = append(addresses, candidate[1])
	}
	return addresses
}

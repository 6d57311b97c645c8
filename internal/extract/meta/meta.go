// Package meta finds a page's title, author, date and language, in JSON-LD, meta tags and the text itself.
package meta

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/text/language"

	"github.com/fetchmill/fetchmill/internal/extract/blocks"
	"github.com/fetchmill/fetchmill/internal/extract/dom"
	"github.com/fetchmill/fetchmill/jobs"
)

// maxValue is the most bytes read of a title, name or date.
const maxValue = 1000

// Metadata describes a page. A field is zero if the page does not tell.
type Metadata struct {
	Title, Author, Lang string
	PublishedAt         time.Time
	// TitleBlock is the block that states the title, or -1.
	TitleBlock int
	// TitleIsDeclared says that the declared titles have all the words of that heading.
	TitleIsDeclared bool
	// LeadBlock is the block that starts as the page's declared description does, or -1.
	LeadBlock int
	Kinds
}

// declared is what a page says of itself outside its text.
type declared struct {
	title, lang, canonical string
	// tags holds the first content of each meta tag, by its lowercase name.
	tags map[string]string
	linked
	scripts int
	// siteNames holds only their letters.
	siteNames [3]string
}

func (d *declared) isSite(name string) bool {
	name = letters(name)
	return name != "" && slices.Contains(d.siteNames[:], name)
}

// Read describes a page from its blocks and its html, title, meta, link and script elements.
func Read(declarations []*html.Node, page *blocks.Page, url jobs.URL) Metadata {
	d := collect(declarations)
	// The address that the page gives itself is the same on every mirror.
	if own := cmp.Or(d.canonical, d.tags["og:url"]); own != "" {
		if resolved, failure := url.Resolve(own); failure == nil && resolved.Path() != "/" {
			url = resolved
		}
	}
	site := string(url.Site())
	label, _, _ := strings.Cut(site, ".")
	d.siteNames = [...]string{letters(d.tag("og:site_name", "application-name")), letters(site), letters(label)}
	m := Metadata{Lang: d.language(page), Kinds: d.kinds(url)}
	m.Title, m.TitleBlock = d.findTitle(page)
	m.TitleIsDeclared = m.TitleBlock >= 0 && overlap(clean(page.Text(m.TitleBlock)), d.titleWords()) == 1
	m.LeadBlock = d.findLead(page)
	m.Author = d.findAuthor(page, m.TitleBlock, m.Kinds)
	m.PublishedAt = d.findDate(page, m.TitleBlock, url, m.Kinds)
	return m
}

func collect(declarations []*html.Node) *declared {
	d := &declared{tags: make(map[string]string, len(declarations)/2)}
	for _, n := range declarations {
		switch n.DataAtom {
		case atom.Html:
			d.lang = cmp.Or(dom.Attr(n, "lang"), dom.Attr(n, "xml:lang"))
		case atom.Title:
			if d.title == "" && n.FirstChild != nil {
				d.title = clean(n.FirstChild.Data)
			}
		case atom.Meta:
			for _, a := range n.Attr {
				if a.Key == "name" || a.Key == "property" || a.Key == "itemprop" || a.Key == "http-equiv" {
					if name := strings.ToLower(a.Val); d.tags[name] == "" {
						d.tags[name] = dom.Attr(n, "content")
					}
				}
			}
		case atom.Link:
			if dom.Attr(n, "rel") == "canonical" {
				d.canonical = dom.Attr(n, "href")
			}
		case atom.Script:
			d.scripts++
			if n.FirstChild != nil && strings.Contains(dom.Attr(n, "type"), "ld+json") {
				d.read(n.FirstChild.Data)
			}
		default:
		}
	}
	return d
}

// findLead returns the first block that is no link and has the start of the description, or -1.
func (d *declared) findLead(page *blocks.Page) int {
	const start = 36
	description := d.tag("og:description", "description")
	if len(description) < start {
		return -1
	}
	for _, leaf := range page.Leaves {
		text := leaf.Node.Data[:min(len(leaf.Node.Data), maxValue)]
		if leaf.Block >= 0 && strings.Contains(text, description[:start]) && !page.Elements[leaf.Element].Within.Has(blocks.InLink) {
			return int(leaf.Block)
		}
	}
	return -1
}

// tag returns the first of the meta tags that has content.
func (d *declared) tag(names ...string) string {
	for _, name := range names {
		if content := d.tags[name]; content != "" {
			return text(content)
		}
	}
	return ""
}

func clean(s string) string {
	return dom.Collapse(strings.ToValidUTF8(strings.ReplaceAll(s[:min(len(s), maxValue)], "\u00ad", ""), ""))
}

// language returns the first declared language that is a BCP 47 tag, or else the one that the script implies.
func (d *declared) language(page *blocks.Page) string {
	for _, name := range [...]string{clean(d.lang), d.tag("content-language"), d.tag("og:locale", "dc.language"), d.inLanguage} {
		if name, _, _ = strings.Cut(name, ","); name == "" {
			continue
		}
		if tag, err := language.Raw.Parse(name); err == nil && tag != language.Und {
			return tag.String()
		}
	}
	return languageOfScript(page)
}

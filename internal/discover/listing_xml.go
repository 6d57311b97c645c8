package discover

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"

	"github.com/fetchmill/fetchmill/jobs"
)

const maxXMLDepth = 256

// entryParents maps each element that is one entry to the element that holds it.
var entryParents = map[string][]string{
	"url": {"urlset"}, "sitemap": {"sitemapindex"}, "item": {"channel", "rdf"}, "entry": {"feed"},
}

var listingRoots = wordSet("urlset sitemapindex rss rdf feed")

type element struct {
	// name is lowercase, and space is as the decoder gives it.
	name, space string
	base        jobs.URL
	isEntry     bool
	// text gathers the content of an element that holds an entry's URL.
	text *strings.Builder
}

// xmlListing walks a sitemap, a sitemap index, RSS or Atom.
type xmlListing struct {
	*listing
	open []element
	// link and fallback are the current entry's, and linkBase is what they are relative to.
	link, fallback string
	linkBase       jobs.URL
}

func (l *listing) readXML(text []byte, decoded bool) *jobs.Failure {
	decoder := xml.NewDecoder(bytes.NewReader(wellFormedText(text, decoded)))
	decoder.Strict = false // a bare & in a URL is the commonest fault of all
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	x := xmlListing{listing: l}
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return unreadable(ReasonNotListing, "the XML is empty")
		} else if err != nil {
			return unreadable(ReasonBrokenListing, "the listing breaks off after %d entries: %v", l.read, err)
		}
		var failure *jobs.Failure
		switch token := token.(type) {
		case xml.StartElement:
			failure = x.start(token)
		case xml.CharData:
			if n := len(x.open); n > 0 && x.open[n-1].text != nil {
				x.open[n-1].text.Write(token)
			}
		case xml.EndElement:
			if failure = x.end(); len(x.open) == 0 {
				return failure
			}
		}
		if failure != nil {
			return failure
		}
	}
}

var (
	declaredEncoding = regexp.MustCompile(`^<\?xml[^>]*encoding\s*=\s*["']([\w-]+)`)
	// declaration is dropped once it is read, since encoding/xml refuses any version but 1.0.
	declaration      = regexp.MustCompile(`^\s*<\?xml\s[^>]*>`)
	controlReference = regexp.MustCompile(`&#(?:0*[12]?\d|0*3[01]|x0*1?[[:xdigit:]]);`)
)

// wellFormedText decodes XML, and drops the characters that XML forbids: one in a title would end the whole feed.
func wellFormedText(text []byte, decoded bool) []byte {
	if match := declaredEncoding.FindSubmatch(text); match != nil && !decoded {
		if encoding, name := charset.Lookup(string(match[1])); encoding != nil && !strings.HasPrefix(name, "utf") {
			text, _ = encoding.NewDecoder().Bytes(text) // decoders replace what they cannot read
		}
	}
	return bytes.Map(func(r rune) rune {
		if r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xfffe || r == 0xffff {
			return -1
		}
		return r
	}, controlReference.ReplaceAll(text[len(declaration.Find(text)):], nil))
}

func (x *xmlListing) start(tag xml.StartElement) *jobs.Failure {
	e := element{name: strings.ToLower(tag.Name.Local), space: tag.Name.Space}
	parent := element{base: x.base}
	switch depth := len(x.open); {
	case depth >= maxXMLDepth:
		return unreadable(ReasonBrokenListing, "the listing nests elements more than %d deep", maxXMLDepth)
	case depth > 0:
		parent = x.open[depth-1]
	case !listingRoots[e.name]:
		return unreadable(ReasonNotListing, "the body is a page or document (<%.40s>), and no sitemap, feed or llms.txt", e.name)
	}
	e.base = parent.base
	if ref := attribute(tag, "base"); ref != "" {
		if base, failure := parent.base.Resolve(ref); failure == nil {
			e.base = base
		}
	}
	e.isEntry = slices.Contains(entryParents[e.name], parent.name)
	if e.isEntry {
		x.link, x.fallback, x.linkBase = "", "", e.base
	}
	if parent.isEntry && e.space == parent.space { // not image:loc, nor xhtml:link
		switch href, rel := attribute(tag, "href"), attribute(tag, "rel"); {
		case e.name == "link" && href != "":
			if x.link == "" && (rel == "" || rel == "alternate") {
				x.link, x.linkBase = href, e.base
			}
		case e.name == "loc", e.name == "link", e.name == "guid" && attribute(tag, "isPermaLink") != "false":
			e.text = new(strings.Builder)
		}
	}
	x.open = append(x.open, e)
	return nil
}

func (x *xmlListing) end() *jobs.Failure {
	e := x.open[len(x.open)-1]
	x.open = x.open[:len(x.open)-1]
	switch {
	case e.isEntry && e.name == "sitemap":
		return x.add(x.linkBase, x.link, jobs.KindListing)
	case e.isEntry:
		return x.add(x.linkBase, cmp.Or(x.link, x.fallback), "")
	case e.text == nil:
	case e.name != "guid":
		x.link = cmp.Or(x.link, strings.TrimSpace(e.text.String()))
	case strings.HasPrefix(strings.TrimSpace(e.text.String()), "http"):
		x.fallback = e.text.String()
	}
	return nil
}

func attribute(tag xml.StartElement, name string) string {
	for _, attr := range tag.Attr {
		if strings.EqualFold(attr.Name.Local, name) {
			return attr.Value
		}
	}
	return ""
}

package datafile

import (
	"cmp"
	"encoding/xml"
	"io"
	"net/mail"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/content"
	"github.com/fetchmill/fetchmill/internal/extract/doctree"
	"github.com/fetchmill/fetchmill/internal/extract/dom"
	"github.com/fetchmill/fetchmill/internal/extract/tree"
	"github.com/fetchmill/fetchmill/jobs"
)

// field is an element of a feed or of an item. Names go without their namespace, which makes RSS, its modules and Atom alike.
type field struct {
	XMLName xml.Name
	Type    string `xml:"type,attr"`
	Rel     string `xml:"rel,attr"`
	Href    string `xml:"href,attr"`
	URL     string `xml:"url,attr"`
	Text    string `xml:",chardata"`
	XML     string `xml:",innerxml"`
	// Fields are the elements inside.
	Fields []part `xml:",any"`
}

// part is an element inside a field, such as an author's name.
type part struct {
	XMLName xml.Name
	Text    string `xml:",chardata"`
}

// entry is the fields of an item, or those that describe the feed.
type entry struct {
	// Base is what its links are relative to, if not to the feed's own address.
	Base   string  `xml:"base,attr"`
	Fields []field `xml:",any"`
}

// putFirst moves the fields of a namespace to the front, so that an item's title wins over that of its picture.
func (e *entry) putFirst(space string) {
	var own, others []field
	for _, f := range e.Fields {
		if f.XMLName.Space == space {
			own = append(own, f)
		} else {
			others = append(others, f)
		}
	}
	e.Fields = slices.Concat(own, others)
}

func (e entry) base(outer jobs.URL) jobs.URL {
	if base, failure := outer.Resolve(e.Base); failure == nil && e.Base != "" {
		return base
	}
	return outer
}

// first returns the first field that has text, by the order of the names.
func (e entry) first(names ...string) field {
	for _, name := range names {
		for _, f := range e.Fields {
			if f.XMLName.Local == name && f.URL == "" && (strings.TrimSpace(f.Text) != "" || len(f.Fields) > 0) {
				return f
			}
		}
	}
	return field{}
}

func (e entry) link() string {
	for _, f := range e.Fields {
		if f.XMLName.Local == "link" && cmp.Or(f.Rel, "alternate") == "alternate" {
			return strings.TrimSpace(cmp.Or(f.Href, f.Text))
		}
	}
	if id := strings.TrimSpace(e.first("guid").Text); strings.HasPrefix(id, "http") {
		return id
	}
	return ""
}

// selfClosed matches the empty elements of XHTML that, read as HTML, would take all that follows for their content.
var selfClosed = regexp.MustCompile(`<(iframe|script|style|textarea|video|audio|object|canvas)(\s[^<>]*)?/>`)

// html returns a field's content. That of RSS is HTML, and Atom says what its own is.
func (f field) html() string {
	switch isAtom := strings.HasSuffix(f.XMLName.Space, "/Atom"); {
	case len(f.Fields) > 0:
		return selfClosed.ReplaceAllString(f.XML, "<$1$2></$1>")
	case isAtom && !strings.Contains(f.Type, "html"), !isAtom && !strings.Contains(f.Text, "<") && !strings.Contains(f.Text, "&"):
		return strings.ReplaceAll(html.EscapeString(strings.TrimSpace(f.Text)), "\n\n", "<p>")
	default:
		return escapeBareBrackets(f.Text)
	}
}

// escapeBareBrackets keeps the "<" of "x<y" from opening a tag that would swallow the text after it.
func escapeBareBrackets(source string) string {
	pieces := strings.Split(source, "<")
	for i := 1; i < len(pieces); i++ {
		piece, bracket := pieces[i], "&lt;"
		// A comment or a quoted attribute may hold a bracket of its own.
		if strings.Contains(piece, ">") || strings.HasPrefix(piece, "!") || strings.Contains(piece, `="`) || strings.Contains(piece, "='") {
			bracket = "<"
		}
		pieces[i] = bracket + piece
	}
	return strings.Join(pieces, "")
}

// parseFeed returns what it has read also beside an error.
func parseFeed(text string) (about entry, items []entry, err error) {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.Strict, decoder.Entity = false, xml.HTMLEntity
	decoder.CharsetReader = func(_ string, utf8 io.Reader) (io.Reader, error) { return utf8, nil }
	for {
		token, err := decoder.Token()
		if err != nil {
			return about, items, err
		}
		start, isStart := token.(xml.StartElement)
		switch name := start.Name.Local; {
		case !isStart:
		case slices.Contains([]string{"rss", "RDF", "channel", "feed"}, name):
			for _, attr := range start.Attr {
				if attr.Name.Local == "base" {
					about.Base = attr.Value
				}
			}
		case name == "item" || name == "entry":
			var item entry
			if err := decoder.DecodeElement(&item, &start); err != nil {
				return about, items, err
			}
			item.putFirst(start.Name.Space)
			items = append(items, item)
		default:
			var f field
			if err := decoder.DecodeElement(&f, &start); err != nil {
				return about, items, err
			}
			about.Fields = append(about.Fields, f)
		}
	}
}

func readFeed(f File) (Page, bool) {
	if !content.IsFeed([]byte(f.Text[:min(len(f.Text), content.FeedStart)])) {
		return Page{}, false
	}
	about, items, err := parseFeed(f.Text)
	if err != io.EOF && !f.Cut { //nolint:errorlint // the decoder gives it bare at a clean end
		return Page{}, false
	}
	w := feedWriter{url: about.base(f.URL)}
	title := w.title(about)
	page, fits := pageOf(doctree.Document{Title: title, Lang: about.first("language").Text, Parts: func(yield func(doctree.Part) bool) {
		head := doctree.New(atom.Div)
		doctree.AddText(doctree.Add(head, atom.H1), title)
		head.AppendChild(w.parse(about.first("description", "subtitle").html(), w.url))
		for more := yield(doctree.Part{Node: head}); more && len(items) > 0; items = items[1:] {
			more = yield(doctree.Part{Node: w.item(items[0])})
		}
	}}, f.URL)
	return page, fits && w.err == nil
}

// feedWriter builds the tree of each item. It keeps the error of one that has too many elements.
type feedWriter struct {
	url jobs.URL
	err error
}

// title takes that of RSS for text, in which "<b>" may be meant as it stands.
func (w *feedWriter) title(e entry) string {
	title := e.first("title")
	if len(title.Fields) == 0 && !strings.Contains(title.Type, "html") {
		return dom.Collapse(html.UnescapeString(title.Text))
	}
	return dom.Text(w.parse(title.html(), w.url))
}

func (w *feedWriter) item(e entry) *html.Node {
	n, base, title := doctree.New(atom.Div), e.base(w.url), w.title(e)
	heading := doctree.Add(n, atom.H2)
	if link, failure := base.Resolve(e.link()); failure == nil && e.link() != "" {
		heading, base, title = doctree.Add(heading, atom.A, "href", string(link)), link, cmp.Or(title, string(link))
	}
	doctree.AddText(heading, title)
	byline := []string{dateOf(e.first("pubDate", "published", "date", "updated").Text), e.authors()}
	doctree.AddText(doctree.Add(n, atom.P), strings.Join(slices.DeleteFunc(byline, func(s string) bool { return s == "" }), " · "))
	text := cmp.Or(e.first("encoded", "content", "description", "summary").html(), e.first("group").part("description"))
	n.AppendChild(w.parse(text, base))
	if facts := e.productFacts(); len(facts) > 0 {
		list := doctree.Add(n, atom.Ul)
		for _, fact := range facts {
			doctree.AddText(doctree.Add(list, atom.Li), fact)
		}
	}
	for _, f := range e.Fields {
		if file := cmp.Or(f.URL, f.Href); file != "" && (f.XMLName.Local == "enclosure" || f.Rel == "enclosure") {
			doctree.AddText(doctree.Add(doctree.Add(n, atom.P), atom.A, "href", file), cmp.Or(f.Type, "Attachment"))
		}
	}
	return n
}

// productFacts returns the price, stock and the like that an item has in a shop's feed for Google Merchant Center.
func (e entry) productFacts() (facts []string) {
	for _, f := range e.Fields {
		isWritten := slices.Contains([]string{"title", "link", "description"}, f.XMLName.Local)
		if isWritten || !strings.Contains(f.XMLName.Space, "//base.google.com/") {
			continue
		}
		value := f.Text
		for _, p := range f.Fields {
			value += " " + p.Text
		}
		if value = dom.Collapse(value); value != "" {
			facts = append(facts, f.XMLName.Local+": "+value)
		}
	}
	return facts
}

func (e entry) authors() string {
	var names []string
	kind := e.first("creator", "author").XMLName
	for _, f := range e.Fields {
		if f.XMLName == kind {
			names = append(names, dom.Collapse(cmp.Or(html.UnescapeString(f.part("name")), f.Text)))
		}
	}
	return strings.Join(slices.DeleteFunc(names, func(name string) bool { return name == "" }), "; ")
}

// part returns the text of an element inside a field, as HTML.
func (f field) part(name string) string {
	for _, p := range f.Fields {
		if p.XMLName.Local == name {
			return html.EscapeString(p.Text)
		}
	}
	return ""
}

// dateOf returns the day in the author's zone, or what the feed says if that is no known form.
func dateOf(text string) string {
	text = dom.Collapse(text)
	date, err := time.Parse(time.RFC3339, text)
	if err != nil {
		date, err = mail.ParseDate(text)
	}
	if err != nil {
		return text
	}
	return date.Format(time.DateOnly)
}

// parse returns HTML with its headings below an item's, and its links resolved against the item's own.
func (w *feedWriter) parse(source string, base jobs.URL) *html.Node {
	root, _, err := tree.Parse(source, 0)
	if err != nil {
		w.err = err
		return doctree.New(atom.Div)
	}
	body := cmp.Or(dom.Find(root, dom.Is(atom.Body)), doctree.Add(root, atom.Body))
	body.Parent.RemoveChild(body)
	body.DataAtom, body.Data = atom.Div, "div"
	for n := range body.Descendants() {
		if level := dom.HeadingLevel(n); level == 1 || level == 2 {
			n.DataAtom, n.Data = atom.H3, "h3"
		}
		for i, attr := range n.Attr {
			if attr.Key != "href" && attr.Key != "src" {
				continue
			}
			if target, failure := base.Resolve(attr.Val); failure == nil && !strings.Contains(attr.Val, ":") {
				n.Attr[i].Val = string(target)
			}
		}
	}
	return body
}

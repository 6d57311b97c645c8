package datafile

import (
	"cmp"
	"encoding/xml"
	"io"
	"net/mail"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/content"
	"github.com/fetchmill/fetchmill/internal/extract/doctree"
	"github.com/fetchmill/fetchmill/internal/extract/dom"
	"github.com/fetchmill/fetchmill/internal/extract/tree"
	"github.com/fetchmill/fetchmill/internal/jobs"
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
	Fields []field `xml:",any"`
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

// html returns a field's content. That of RSS is HTML, and Atom says what its own is.
func (f field) html() string {
	switch isAtom := strings.HasSuffix(f.XMLName.Space, "/Atom"); {
	case len(f.Fields) > 0:
		return f.XML
	case isAtom && !strings.Contains(f.Type, "html"), !isAtom && !strings.Contains(f.Text, "<") && !strings.Contains(f.Text, "&"):
		return strings.ReplaceAll(html.EscapeString(strings.TrimSpace(f.Text)), "\n\n", "<p>")
	default:
		return f.Text
	}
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
		case !isStart, slices.Contains([]string{"rss", "RDF", "channel", "feed"}, name):
		case name == "item" || name == "entry":
			var item entry
			if err := decoder.DecodeElement(&item, &start); err != nil {
				return about, items, err
			}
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
	w := feedWriter{url: f.URL}
	title := w.title(about)
	page, fits := pageOf(doctree.Document{Title: title, Lang: about.first("language").Text, Parts: func(yield func(doctree.Part) bool) {
		head := doctree.New(atom.Div)
		doctree.AddText(doctree.Add(head, atom.H1), title)
		head.AppendChild(w.parse(about.first("description", "subtitle").html(), f.URL))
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
	n, base, title := doctree.New(atom.Div), w.url, w.title(e)
	heading := doctree.Add(n, atom.H2)
	if link, failure := w.url.Resolve(e.link()); failure == nil && e.link() != "" {
		heading, base, title = doctree.Add(heading, atom.A, "href", string(link)), link, cmp.Or(title, string(link))
	}
	doctree.AddText(heading, title)
	byline := []string{dateOf(e.first("pubDate", "published", "date", "updated").Text), e.author()}
	doctree.AddText(doctree.Add(n, atom.P), strings.Join(slices.DeleteFunc(byline, func(s string) bool { return s == "" }), " · "))
	text := cmp.Or(e.first("encoded", "content", "description", "summary").html(), e.first("group").part("description"))
	n.AppendChild(w.parse(text, base))
	for _, f := range e.Fields {
		if file := cmp.Or(f.URL, f.Href); file != "" && (f.XMLName.Local == "enclosure" || f.Rel == "enclosure") {
			doctree.AddText(doctree.Add(doctree.Add(n, atom.P), atom.A, "href", file), cmp.Or(f.Type, "Attachment"))
		}
	}
	return n
}

func (e entry) author() string {
	author := e.first("creator", "author")
	return dom.Collapse(cmp.Or(html.UnescapeString(author.part("name")), author.Text))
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

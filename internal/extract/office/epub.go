package office

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/content"
	"github.com/fetchmill/fetchmill/internal/extract/doctree"
	"github.com/fetchmill/fetchmill/internal/extract/dom"
	"github.com/fetchmill/fetchmill/internal/extract/tree"
	"github.com/fetchmill/fetchmill/internal/fetch"
)

const epubContainer = "META-INF/container.xml"

func readEPUB(a *archive) doctree.Document {
	part := a.xml(epubContainer).find("rootfile").attr("full-path")
	a.require(part)
	book := a.xml(part)
	files, locked, contents := map[string]string{}, map[string]bool{}, ""
	for item := range book.child("manifest").all("item") {
		files[item.attr("id")] = resolve(part, item.attr("href"))
		if slices.Contains(strings.Fields(item.attr("properties")), "nav") {
			contents = files[item.attr("id")] // links to the chapters, which would lead nowhere
		}
	}
	// Books without DRM list their fonts here too.
	for reference := range a.xml("META-INF/encryption.xml").search("CipherReference") {
		locked[partKey(reference.attr("URI"))] = true
	}
	body := doctree.New(atom.Body)
	for entry := range book.child("spine").all("itemref") {
		if file := files[entry.attr("idref")]; locked[partKey(file)] {
			a.fail(encrypted())
		} else if a.expect(file) && file != contents {
			a.addChapter(body, file)
		}
	}
	return complete(epubMetadata(book.child("metadata")), body)
}

func epubMetadata(metadata *element) doctree.Document {
	var authors []string
	for creator := range metadata.search("creator") {
		authors = append(authors, strings.TrimSpace(creator.content()))
	}
	return doctree.Document{
		Title: metadata.find("title").content(), Author: strings.Join(authors, ", "),
		Lang: metadata.find("language").content(), Created: parseDate(metadata.find("date").content()),
	}
}

// selfClosed finds a tag such as <title/>, which an HTML parser would leave open.
var selfClosed = regexp.MustCompile(`<([a-zA-Z][\w:-]*)(?:\s[^<>]*)?/>`)

func (a *archive) addChapter(book *html.Node, file string) {
	if a.parts[partKey(file)].UncompressedSize64 > maxChapter {
		a.fail(tooHeavy("a chapter has more than %d MiB", maxChapter>>20))
	}
	a.addHTML(book, a.bytes(file))
}

// addHTML reads XHTML as HTML too, since many books are not well formed.
func (a *archive) addHTML(book *html.Node, page []byte) {
	raw := fetch.Body{Bytes: page, Complete: true}
	if kind := content.Identify("text/html", raw.Bytes).Kind; kind != content.HTML { // a picture as a page
		return
	}
	source, _ := content.FindCharset("", content.HTML, raw).Decode(raw)
	closed := selfClosed.ReplaceAllStringFunc(string(source), func(tag string) string {
		if name := tag[1:strings.IndexAny(tag, " \t\r\n\f/")]; !strings.EqualFold(name, "br") { // </br> is a second break
			return strings.TrimSuffix(tag, "/>") + "></" + name + ">"
		}
		return tag
	})
	root, size, err := tree.Parse(closed, a.nodes)
	if err != nil {
		a.fail(tooHeavy("its chapters have more than %d elements and runs of text", tree.MaxNodes))
		return
	}
	a.nodes = size
	if chapter := dom.Find(root, dom.Is(atom.Body)); chapter != nil {
		chapter.Parent.RemoveChild(chapter)
		chapter.DataAtom, chapter.Data, chapter.Attr = atom.Div, "div", nil
		detachFromBook(chapter)
		book.AppendChild(chapter)
	}
}

// detachFromBook drops what is hidden, and the ids, links and images that only work inside the book.
func detachFromBook(parent *html.Node) {
	for _, n := range slices.Collect(parent.ChildNodes()) {
		if n.Type != html.ElementNode {
			continue
		}
		if dom.Inspect(n).Has(dom.Hidden) || n.DataAtom == atom.Img && webLink(dom.Attr(n, "src")) == "" {
			parent.RemoveChild(n)
			continue
		}
		n.Attr = slices.DeleteFunc(n.Attr, func(attr html.Attribute) bool {
			return attr.Key == "id" || attr.Key == "name" || (attr.Key == "href" || attr.Key == "src") && webLink(attr.Val) == ""
		})
		detachFromBook(n)
	}
}

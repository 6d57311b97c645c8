package office

import (
	"encoding/xml"
	"errors"
	"io"
	"iter"
	"strconv"
	"strings"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// element is a node of XML. Names go without their prefix, which makes Strict and Transitional Office files alike.
// A nil element is an empty one, so that a path can be followed without checks.
type element struct {
	// name is empty for a run of text.
	name     string
	text     string
	attrs    []xml.Attr
	children []*element
	// settled says that the text below was taken, or left out on purpose.
	settled bool
}

// xml returns the root of a part, or nil.
func (a *archive) xml(name string) *element { return a.stream(name, nil) }

// stream is xml for a long part. It offers take each element below the root as it ends, and leaves those that it takes out of the tree.
func (a *archive) stream(name string, take func(parent, e *element) bool) *element {
	top := &element{}
	a.read(name, func(r io.Reader) error { return a.parse(newDecoder(r), top, take) })
	for root := range top.elements() {
		return root
	}
	return nil
}

// rootName returns the name of a part's first element, without reading on.
func (a *archive) rootName(part string) (name string) {
	a.require(part)
	defer func(before uint64) { a.unpacked = before }(a.unpacked)
	a.read(part, func(r io.Reader) error {
		for decoder := newDecoder(r); ; {
			token, err := decoder.RawToken()
			if start, found := token.(xml.StartElement); found || err != nil {
				name = start.Name.Local
				return err
			}
		}
	})
	return name
}

// newDecoder knows the entities of HTML, and expands no others.
func newDecoder(r io.Reader) *xml.Decoder {
	decoder := xml.NewDecoder(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	decoder.Entity = xml.HTMLEntity
	decoder.CharsetReader = func(label string, r io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf-16") { // decoded by its byte order mark
			return r, nil
		}
		return charset.NewReaderLabel(label, r)
	}
	return decoder
}

func (a *archive) parse(decoder *xml.Decoder, top *element, take func(parent, e *element) bool) error {
	for open := []*element{top}; a.failure == nil; {
		token, err := decoder.RawToken()
		switch {
		case errors.Is(err, io.EOF) && len(open) == 1 && len(top.children) > 0:
			return nil
		case errors.Is(err, io.EOF):
			return io.ErrUnexpectedEOF
		case err != nil:
			return err
		}
		switch current := open[len(open)-1]; token := token.(type) {
		case xml.CharData:
			if current != top {
				current.children = append(current.children, &element{text: string(token)})
			}
		case xml.StartElement:
			open = append(open, &element{name: token.Name.Local, attrs: token.Attr})
			if a.elements++; a.elements > maxElements {
				a.fail(tooHeavy("it has more than %d XML elements", maxElements))
			} else if len(open) > maxDepth {
				a.fail(tooHeavy("its XML is nested more than %d deep", maxDepth))
			}
		case xml.EndElement:
			if token.Name.Local != current.name {
				return errors.New("a tag closes that is not open")
			}
			open = open[:len(open)-1]
			if parent := open[len(open)-1]; take == nil || parent == top || !take(parent, current) {
				parent.children = append(parent.children, current)
			}
		}
	}
	return nil
}

// elements yields the children that are no text.
func (e *element) elements() iter.Seq[*element] {
	return func(yield func(*element) bool) {
		if e == nil {
			return
		}
		for _, c := range e.children {
			if c.name != "" && !yield(c) {
				return
			}
		}
	}
}

// all yields the children of one name.
func (e *element) all(name string) iter.Seq[*element] {
	return func(yield func(*element) bool) {
		for c := range e.elements() {
			if c.name == name && !yield(c) {
				return
			}
		}
	}
}

// child follows a path of names, taking the first child of each.
func (e *element) child(path ...string) *element {
	if e == nil || len(path) == 0 {
		return e
	}
	for _, c := range e.children {
		if c.name == path[0] {
			return c.child(path[1:]...)
		}
	}
	return nil
}

// search yields the outermost descendants of one name.
func (e *element) search(name string) iter.Seq[*element] {
	return func(yield func(*element) bool) { e.walk(name, yield) }
}

func (e *element) walk(name string, yield func(*element) bool) bool {
	for c := range e.elements() {
		if c.name == name && !yield(c) || c.name != name && !c.walk(name, yield) {
			return false
		}
	}
	return true
}

// find returns the first descendant of a name.
func (e *element) find(name string) *element {
	for found := range e.search(name) {
		return found
	}
	return nil
}

func (e *element) attr(name string) string {
	if e != nil {
		for _, attr := range e.attrs {
			if attr.Name.Local == name && attr.Name.Space != "xmlns" {
				return attr.Value
			}
		}
	}
	return ""
}

// relationID returns r:id, beside which an element may have an id with no prefix.
func (e *element) relationID() string {
	if e != nil {
		for _, attr := range e.attrs {
			if attr.Name.Local == "id" && attr.Name.Space != "" {
				return attr.Value
			}
		}
	}
	return ""
}

// val returns the attribute in which Office Open XML keeps most values.
func (e *element) val() string { return e.attr("val") }

func (e *element) number(attr string, otherwise int) int {
	if text := e.attr(attr); text != "" {
		if n, err := strconv.ParseInt(text, 10, 32); err == nil {
			return int(n)
		}
	}
	return otherwise
}

// content returns all the text below e.
func (e *element) content() string {
	if e == nil {
		return ""
	}
	e.settled = true
	switch len(e.children) {
	case 0:
		return e.text
	case 1:
		return e.children[0].content()
	}
	var text strings.Builder
	for _, c := range e.children {
		text.WriteString(c.content())
	}
	return text.String()
}

func isTrue(value string) bool { return value == "1" || value == "true" || value == "on" }

package tree

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/dom"
)

// kind is the set of the standard's categories that an element is in.
type kind uint16

const (
	// special elements are not closed by the end tag of an inline element round them.
	special kind = 1 << iota
	// scope elements are not closed by any end tag round them, tableScope ones not even by that of a cell or row,
	// and listScope ones not by that of an item.
	scope
	tableScope
	listScope
	// sealed elements keep formatting from reaching in or out.
	sealed
	closesParagraph
	heading
	formatting
	void
	// raw elements hold text and no markup.
	raw
	// inHead elements may stand before the body.
	inHead
	tablePart
	holdsCells
	// optionalEnd elements end with their parent.
	optionalEnd
	// holdsHTML marks the foreign elements in which the rules of HTML apply again.
	holdsHTML
)

func kindOf(tag atom.Atom) kind {
	switch tag {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Center, atom.Details, atom.Dir, atom.Div, atom.Dl,
		atom.Fieldset, atom.Figcaption, atom.Figure, atom.Footer, atom.Form, atom.Header, atom.Hgroup, atom.Listing, atom.Main,
		atom.Menu, atom.Nav, atom.Plaintext, atom.Pre, atom.Search, atom.Section, atom.Summary:
		return special | closesParagraph
	case atom.Dialog:
		return closesParagraph
	case atom.Ul, atom.Ol:
		return special | closesParagraph | listScope
	case atom.P, atom.Li, atom.Dd, atom.Dt:
		return special | closesParagraph | optionalEnd
	case atom.Option, atom.Optgroup, atom.Rb, atom.Rp, atom.Rt, atom.Rtc:
		return optionalEnd
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return special | closesParagraph | heading
	case atom.A, atom.B, atom.Big, atom.Code, atom.Em, atom.Font, atom.I, atom.Nobr, atom.S, atom.Small, atom.Strike,
		atom.Strong, atom.Tt, atom.U:
		return formatting
	case atom.Area, atom.Br, atom.Embed, atom.Frame, atom.Img, atom.Input, atom.Keygen, atom.Param, atom.Source, atom.Track, atom.Wbr:
		return void
	case atom.Hr:
		return void | closesParagraph
	case atom.Base, atom.Basefont, atom.Bgsound, atom.Link, atom.Meta:
		return void | inHead
	case atom.Noframes, atom.Noscript, atom.Script, atom.Style, atom.Title:
		return raw | inHead
	case atom.Iframe, atom.Noembed, atom.Textarea:
		return raw
	case atom.Xmp:
		return raw | closesParagraph
	case atom.Table:
		return special | scope | tableScope | closesParagraph | holdsCells
	case atom.Tbody, atom.Thead, atom.Tfoot, atom.Tr, atom.Colgroup, atom.Col:
		return special | tablePart | holdsCells
	case atom.Td, atom.Th, atom.Caption:
		return special | tablePart | scope | sealed
	case atom.Template:
		return special | scope | tableScope | sealed | inHead
	case atom.Applet, atom.Marquee, atom.Object:
		return special | scope | sealed
	case atom.Html, atom.Select:
		return special | scope
	case atom.Body, atom.Button, atom.Head:
		return special
	default:
		return 0
	}
}

func foreignKind(n *html.Node) kind {
	switch name := n.Data; {
	case n.Namespace == "svg" && (name == "foreignobject" || name == "desc" || name == "title"),
		n.Namespace == "math" && (name == "mi" || name == "mo" || name == "mn" || name == "ms" || name == "mtext"),
		name == "annotation-xml" && strings.Contains(dom.Attr(n, "encoding"), "html"):
		return special | scope | holdsHTML
	default:
		return 0
	}
}

// leavesForeign reports whether a start tag closes the SVG or MathML round it.
func leavesForeign(tag atom.Atom) bool {
	switch tag {
	case atom.B, atom.Big, atom.Blockquote, atom.Body, atom.Br, atom.Center, atom.Code, atom.Dd, atom.Div, atom.Dl, atom.Dt,
		atom.Em, atom.Embed, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Head, atom.Hr, atom.I, atom.Img, atom.Li,
		atom.Listing, atom.Menu, atom.Meta, atom.Nobr, atom.Ol, atom.P, atom.Pre, atom.Ruby, atom.S, atom.Small, atom.Span,
		atom.Strong, atom.Strike, atom.Sub, atom.Sup, atom.Table, atom.Tt, atom.U, atom.Ul, atom.Var:
		return true
	default:
		return false
	}
}

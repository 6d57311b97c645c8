package office

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/doctree"
)

// emphasis is a set of the ways in which text can be set.
type emphasis uint16

const (
	bold emphasis = 1 << iota
	italic
	struck
	// struckTwice is written as struck is, but Word switches the two separately.
	struckTwice
	raised
	lowered
	monospace
	hidden
)

// fontShift is the bit from which an emphasis has its doctree.SymbolFont.
const fontShift = 8

func (e emphasis) inFont(font doctree.SymbolFont) emphasis {
	return e&(1<<fontShift-1) | emphasis(font)<<fontShift
}

// named returns e in the font with this name.
func (e emphasis) named(font string) emphasis {
	return e.with(monospace, isMonospaceFont(font)).inFont(doctree.SymbolFontOf(font))
}

var emphasisTags = [...]struct {
	emphasis
	tag atom.Atom
}{{bold, atom.B}, {italic, atom.I}, {struck | struckTwice, atom.S}, {raised, atom.Sup}, {lowered, atom.Sub}, {monospace, atom.Code}}

// with returns e with some of its members switched on or off.
func (e emphasis) with(members emphasis, on bool) emphasis {
	if on {
		return e | members
	}
	return e &^ members
}

// look is how a span of text appears.
type look struct {
	emphasis
	link string
}

type span struct {
	look
	// text has "\n" for a line break. A formula takes its place.
	text    string
	formula *html.Node
}

// role is what a paragraph's style makes it. The roles from 1 to 9 are headings of that level.
type role int8

const (
	roleText  role = 0
	roleCode  role = -1
	roleQuote role = -2
)

// paragraph is the unit of all Office formats, which know lists, listings and quotes only as properties of paragraphs.
type paragraph struct {
	role role
	// item is nil outside a list.
	item  *listItem
	spans []span
	// attached are the text boxes, charts and the like that are anchored in the paragraph. They follow it.
	attached []*html.Node
}

// add takes text in a symbol font as the characters that it shows.
func (p *paragraph) add(text string, l look) {
	if font := doctree.SymbolFont(l.emphasis >> fontShift); font != 0 {
		text, l.emphasis = strings.Map(font.Shows, text), l.emphasis.inFont(0)
	}
	if text != "" && l.emphasis&hidden == 0 {
		p.spans = append(p.spans, span{look: l, text: text})
	}
}

func checkBox(checked bool) string {
	if checked {
		return "☒"
	}
	return "☐"
}

// attach returns an empty flow whose blocks follow the paragraph.
func (p *paragraph) attach() *flow {
	box := doctree.New(atom.Div)
	p.attached = append(p.attached, box)
	return &flow{parent: box}
}

func (s span) isFilled() bool { return s.formula != nil || strings.TrimSpace(s.text) != "" }

func (p *paragraph) isBlank() bool { return !slices.ContainsFunc(p.spans, span.isFilled) }

// isMonospace reports whether all of the text is in a typewriter font.
func (p *paragraph) isMonospace() bool {
	return !p.isBlank() && !slices.ContainsFunc(p.spans, func(s span) bool { return s.isFilled() && s.emphasis&monospace == 0 })
}

func textOf(spans []span) string {
	if len(spans) == 1 {
		return spans[0].text
	}
	var text strings.Builder
	for _, s := range spans {
		text.WriteString(s.text)
	}
	return text.String()
}

// writeSpans joins the spans that look alike, since editors split text at every edit.
func writeSpans(parent *html.Node, spans []span) {
	var link *html.Node
	for len(spans) > 0 {
		first, alike := spans[0], 1
		for alike < len(spans) && spans[alike].look == first.look && first.formula == nil && spans[alike].formula == nil {
			alike++
		}
		into := parent
		if first.link != "" {
			if link == nil || link != parent.LastChild || link.Attr[0].Val != first.link {
				link = doctree.Add(parent, atom.A, "href", first.link)
			}
			into = link
		}
		for _, e := range emphasisTags {
			if first.emphasis&e.emphasis != 0 {
				into = doctree.Add(into, e.tag)
			}
		}
		if first.formula != nil {
			into.AppendChild(first.formula)
		}
		doctree.AddLines(into, textOf(spans[:alike]))
		spans = spans[alike:]
	}
}

// webLink returns a link's target if that is on the web or a mail address. Others lead into the file, or to the author's disk.
func webLink(target string) string {
	switch scheme, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(target)), ":"); scheme {
	case "http", "https", "mailto", "ftp", "tel":
		return strings.TrimSpace(target)
	default:
		return ""
	}
}

// documentLink returns what webLink does, or a relative path, which is resolved against the document's URL when the Markdown is written.
func documentLink(target string) string {
	path := forwardSlashes.Replace(strings.TrimSpace(target))
	if end := strings.IndexAny(path, ":/?#"); end < 0 || end > 0 && path[end] != ':' {
		return path
	}
	return webLink(target)
}

// forwardSlashes undoes Windows paths, whose backslashes a field's instruction doubles.
var forwardSlashes = strings.NewReplacer(`\\`, "/", `\`, "/")

func isMonospaceFont(name string) bool {
	name = strings.ToLower(name)
	inName := func(part string) bool { return strings.Contains(name, part) }
	return strings.HasSuffix(name, "mono") || slices.ContainsFunc(monospaceFonts, inName)
}

var monospaceFonts = []string{" mono ", "monospace", "courier", "consolas", "menlo", "monaco", "lucida console", " code", "inconsolata"}

// roleOfStyle knows the names that Word, LibreOffice and pandoc give to paragraph styles. Files have them in English, whatever the user sees.
func roleOfStyle(name string) (r role, known bool) {
	name = strings.ToLower(name)
	if level, found := strings.CutPrefix(name, "heading "); found && len(level) == 1 && level >= "1" && level <= "9" {
		return role(level[0] - '0'), true
	}
	switch name {
	case "title":
		return 1, true
	case "source code", "code", "code block", "html preformatted", "preformatted text":
		return roleCode, true
	case "quote", "intense quote", "block text", "quotations", "block quotation":
		return roleQuote, true
	default:
		return roleText, false
	}
}

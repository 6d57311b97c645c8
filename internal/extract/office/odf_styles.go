package office

import (
	"cmp"
	"strings"
)

// odfStyles are the styles of an OpenDocument file.
type odfStyles struct {
	// named are keyed by their family and name.
	named   map[[2]string]*element
	lists   map[string]*listStyle
	outline listStyle
}

func newODFStyles() odfStyles {
	return odfStyles{named: map[[2]string]*element{}, lists: map[string]*listStyle{}}
}

func (s *odfStyles) add(parent *element) {
	for style := range parent.elements() {
		switch style.name {
		case "style":
			s.named[[2]string{style.attr("family"), style.attr("name")}] = style
		case "list-style":
			s.lists[style.attr("name")] = new(odfListStyle(style))
		case "outline-style":
			s.outline = odfListStyle(style)
		}
	}
}

var bulletList = func() (style listStyle) {
	for level := range style {
		style[level].numeral = bullet
	}
	return style
}()

func odfListStyle(e *element) listStyle {
	style := bulletList
	for definition := range e.elements() {
		level := clampLevel(definition.number("level", 1) - 1)
		if sign, text := definition.attr("bullet-char"), definition.child("text-properties"); sign != "" {
			style[level] = bulletLevel(sign, odfFont(cmp.Or(text.attr("font-name"), text.attr("font-family"))))
		}
		if definition.name != "list-level-style-number" && definition.name != "outline-level-style" {
			continue
		}
		var shown []string
		for outer := clampLevel(level + 1 - definition.number("display-levels", 1)); outer <= level; outer++ {
			shown = append(shown, placeholder(outer))
		}
		style[level] = listLevel{
			numeral: numeral(definition.attr("num-format")), start: definition.number("start-value", 1),
			template: strings.TrimSpace(definition.attr("num-prefix") + strings.Join(shown, ".") + definition.attr("num-suffix")),
		}
	}
	return style
}

// lineage returns a style after those that it inherits from.
func (s *odfStyles) lineage(family, name string, depth int) []*element {
	style := s.named[[2]string{family, name}]
	if parent := style.attr("parent-style-name"); parent != "" && depth < maxInheritance {
		return append(s.lineage(family, parent, depth+1), style)
	}
	return []*element{style}
}

func (s *odfStyles) paragraph(name string) paragraphStyle {
	var p paragraphStyle
	for _, style := range s.lineage("paragraph", name, 0) {
		if named, known := roleOfStyle(strings.ReplaceAll(cmp.Or(style.attr("name"), name), "_20_", " ")); known {
			p.role = named
		}
		if style.attr("name") != "Standard" { // what all text has sets none of it apart
			p.emphasis = withTextProperties(p.emphasis, style.child("text-properties"))
		}
	}
	return p
}

// text returns the emphasis of a span within that of the text around it.
func (s *odfStyles) text(e emphasis, name string) emphasis {
	for _, style := range s.lineage("text", name, 0) {
		e = withTextProperties(e, style.child("text-properties"))
	}
	return e
}

// odfFont returns the name of a font without the number that its second declaration has. That of "Wingdings 2" stays.
func odfFont(name string) string {
	name = strings.Trim(name, "'")
	if bare := strings.TrimRight(name, "0123456789"); !strings.HasSuffix(bare, " ") {
		return bare
	}
	return name
}

func withTextProperties(e emphasis, properties *element) emphasis {
	if properties == nil {
		return e
	}
	for _, property := range properties.attrs {
		switch value := property.Value; property.Name.Local {
		case "font-weight":
			e = e.with(bold, value == "bold" || len(value) == len("600") && value >= "600")
		case "font-style":
			e = e.with(italic, value != "normal")
		case "text-line-through-style":
			e = e.with(struck, value != "none")
		case "display":
			e = e.with(hidden, value == "none")
		case "font-name", "font-family":
			e = e.named(odfFont(value))
		case "text-position": // super, sub or a percentage, and then the size
			shift, _, _ := strings.Cut(value, " ")
			isLower := shift == "sub" || strings.HasPrefix(shift, "-")
			e = e.with(lowered, isLower).with(raised, !isLower && strings.Trim(shift, "0.%") != "")
		}
	}
	return e
}

package office

import (
	"cmp"
	"strings"
)

// wordStyles are the style elements of a DOCX file by their id. That of a paragraph with no style is "".
type wordStyles map[string]*element

func readWordStyles(root *element) wordStyles {
	styles := wordStyles{}
	for style := range root.all("style") {
		styles[style.attr("styleId")] = style
		if isTrue(style.attr("default")) && style.attr("type") == "paragraph" {
			styles[""] = style
		}
	}
	return styles
}

// maxInheritance is how many styles one may be based on in turn. It also ends a circle of them.
const maxInheritance = 16

// lineage returns a style after those that it is based on.
func (s wordStyles) lineage(id string, depth int) []*element {
	style := s[id]
	if base := style.child("basedOn").val(); base != "" && depth < maxInheritance {
		return append(s.lineage(base, depth+1), style)
	}
	return []*element{style}
}

// paragraphStyle is what a paragraph has from its style and its own properties.
type paragraphStyle struct {
	role     role
	emphasis emphasis
	// list is the id of a numbering, and level the paragraph's level in it.
	list  string
	level int
}

func (s wordStyles) paragraph(id string) paragraphStyle {
	var p paragraphStyle
	for _, style := range s.lineage(id, 0) {
		p = p.with(style.child("pPr"))
		if named, known := roleOfStyle(cmp.Or(style.child("name").val(), strings.Replace(id, "Heading", "Heading ", 1))); known {
			p.role = named
		}
		if style != s[""] { // what all text has sets none of it apart
			p.emphasis = withRunProperties(p.emphasis, style.child("rPr"))
		}
	}
	if p.role != roleText {
		p.emphasis &= hidden
	}
	return p
}

func (p paragraphStyle) with(properties *element) paragraphStyle {
	const bodyLevel = 9
	if level := properties.child("outlineLvl").number("val", -1); level >= 0 && level < bodyLevel {
		p.role = role(level + 1)
	} else if level == bodyLevel && p.role > 0 {
		p.role = roleText
	}
	p.list = cmp.Or(properties.child("numPr", "numId").val(), p.list)
	p.level = clampLevel(properties.child("numPr", "ilvl").number("val", p.level))
	return p
}

// run returns the emphasis of a run within that of its paragraph.
func (s wordStyles) run(e emphasis, properties *element) emphasis {
	if id := properties.child("rStyle").val(); id != "" {
		for _, style := range s.lineage(id, 0) {
			e = withRunProperties(e, style.child("rPr"))
		}
	}
	return withRunProperties(e, properties)
}

func withRunProperties(e emphasis, properties *element) emphasis {
	for property := range properties.elements() {
		switch property.name {
		case "b":
			e = e.with(bold, isOn(property))
		case "i":
			e = e.with(italic, isOn(property))
		case "strike":
			e = e.with(struck, isOn(property))
		case "dstrike":
			e = e.with(struckTwice, isOn(property))
		case "vanish":
			e = e.with(hidden, isOn(property))
		case "vertAlign":
			e = e.with(raised, property.val() == "superscript").with(lowered, property.val() == "subscript")
		case "rFonts":
			if font := cmp.Or(property.attr("asciiTheme"), property.attr("ascii")); font != "" {
				e = e.named(font)
			}
		}
	}
	return e
}

// isOn reads a switch, which is on by being there unless its value says otherwise.
func isOn(property *element) bool {
	return property != nil && (property.val() == "" || isTrue(property.val()))
}

// wordNumbering has the lists of a DOCX file by their id.
type wordNumbering map[string]*wordList

type wordList struct {
	style listStyle
	// counter is shared by the lists of one definition, which so continue each other.
	counter *listCounter
	// restarts are the levels that start over when this list first uses them.
	restarts [maxLevels]bool
}

func readWordNumbering(root *element, styles wordStyles) wordNumbering {
	definitions, definitionOf := map[string]*element{}, map[string]string{}
	for definition := range root.all("abstractNum") {
		definitions[definition.attr("abstractNumId")] = definition
	}
	for num := range root.all("num") {
		definitionOf[num.attr("numId")] = num.child("abstractNumId").val()
	}
	lists, counters := wordNumbering{}, map[*element]*listCounter{}
	for num := range root.all("num") {
		definition := definitions[definitionOf[num.attr("numId")]]
		if link := definition.child("numStyleLink"); link != nil {
			definition = definitions[definitionOf[styles[link.val()].child("pPr", "numPr", "numId").val()]]
		}
		counters[definition] = cmp.Or(counters[definition], &listCounter{})
		list := &wordList{counter: counters[definition]}
		for level := range definition.all("lvl") {
			list.style[clampLevel(level.number("ilvl", 0))] = wordLevel(level)
		}
		for override := range num.all("lvlOverride") {
			at := clampLevel(override.number("ilvl", 0))
			if level := override.child("lvl"); level != nil {
				list.style[at] = wordLevel(level)
			}
			if start := override.child("startOverride"); start != nil {
				list.style[at].start, list.restarts[at] = start.number("val", 1), true
			}
		}
		lists[num.attr("numId")] = list
	}
	return lists
}

var wordNumerals = map[string]numeral{
	"bullet": bullet, "lowerLetter": lowerLetter, "upperLetter": upperLetter, "lowerRoman": lowerRoman, "upperRoman": upperRoman,
	"none": noMarker, "decimalZero": twoDigits, "ordinal": ordinal, "russianLower": lowerRussian, "russianUpper": upperRussian,
	"decimalEnclosedCircle": circled, "decimalEnclosedCircleChinese": circled,
	"chineseCounting": chinese, "chineseCountingThousand": chinese, "japaneseCounting": chinese, "taiwaneseCountingThousand": chinese,
}

func wordLevel(level *element) listLevel {
	const longestTemplate = 100
	format, template := level.find("numFmt").val(), strings.TrimSpace(level.child("lvlText").val())
	numeral, known := wordNumerals[format]
	if !known {
		numeral = decimal
	}
	l := listLevel{numeral: numeral, template: template, start: level.child("start").number("val", 0), legal: isOn(level.child("isLgl"))}
	if restart := level.child("lvlRestart"); restart != nil {
		l.outlasts = maxLevels - clampLevel(restart.number("val", 0))
	}
	switch {
	case numeral == bullet:
		return bulletLevel(template, level.child("rPr", "rFonts").attr("ascii"))
	case len(template) > longestTemplate:
		l.template = ""
	}
	return l
}

// next counts a paragraph, and returns nil if it is in no list.
func (n wordNumbering) next(id string, level int) *listItem {
	list := n[id]
	if list == nil {
		return nil
	}
	if list.restarts[level] {
		list.restarts[level] = false
		list.counter.restart(level, list.style[level].start)
	}
	return list.counter.next(&list.style, level)
}

package office

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/doctree"
)

// formulaOf returns an Office formula as an element that has its TeX.
func formulaOf(e *element) *html.Node {
	paragraph := cmp.Or(e.child("oMathPara"), e)
	if paragraph.name != "oMathPara" {
		return doctree.New(atom.Math, "alttext", texOfRow(e))
	}
	lines := texOfEach(paragraph, "oMath")
	tex := strings.Join(lines, "")
	if len(lines) > 1 {
		tex = texLines("gathered", lines)
	}
	return doctree.New(atom.Math, "alttext", tex, "display", "block")
}

func texOfRow(row *element) string {
	var tex strings.Builder
	for e := range row.elements() {
		tex.WriteString(texOf(e))
	}
	return tex.String()
}

func texOfEach(parent *element, name string) (rows []string) {
	for row := range parent.all(name) {
		rows = append(rows, texOfRow(row))
	}
	return rows
}

func texLines(environment string, lines []string) string {
	return `\begin{` + environment + `}` + strings.Join(lines, ` \\ `) + `\end{` + environment + `}`
}

// texOf writes one of the layouts of ECMA-376, part 1, 22.1.
func texOf(e *element) string {
	group := func(name string) string { return "{" + texOfRow(e.child(name)) + "}" }
	script := func(sign, name string) string { return strings.TrimSuffix(sign+group(name), sign+"{}") }
	switch e.name {
	case "del", "moveFrom":
		return ""
	case "r":
		return texOfRun(e)
	case "f":
		return texOfFraction(mathSetting(e, "type", "bar"), group("num"), group("den"))
	case "sSub", "sSup", "sSubSup":
		return texBase(e.child("e")) + script("_", "sub") + script("^", "sup")
	case "sPre":
		return "{}" + script("_", "sub") + script("^", "sup") + texBase(e.child("e"))
	case "limLow":
		return `\underset` + group("lim") + group("e")
	case "limUpp":
		return `\overset` + group("lim") + group("e")
	case "rad":
		return strings.TrimSuffix(`\sqrt[`+texOfRow(e.child("deg"))+"]", "[]") + group("e")
	case "nary":
		return mathSetting(e, "chr", "∫") + script("_", "sub") + script("^", "sup") + texOfRow(e.child("e"))
	case "func":
		return texOfRow(e.child("fName")) + group("e")
	case "acc", "bar", "groupChr", "borderBox", "phant":
		return texMark(e) + group("e")
	case "d":
		return texOfDelimited(e)
	case "eqArr":
		return strings.ReplaceAll(texLines("aligned", texOfEach(e, "e")), `\&`, "&")
	case "m":
		var rows []string
		for row := range e.all("mr") {
			rows = append(rows, strings.Join(texOfEach(row, "e"), " & "))
		}
		return texLines("matrix", rows)
	default:
		return texOfRow(e)
	}
}

// mathSetting returns a property of a layout.
func mathSetting(e *element, property, otherwise string) string {
	if setting := e.child(e.name+"Pr", property); setting != nil {
		return setting.val()
	}
	return otherwise
}

var (
	texEscaper = strings.NewReplacer(`\`, `\backslash `, "{", `\{`, "}", `\}`, "%", `\%`, "#", `\#`, "&", `\&`, "_", `\_`, "$", `\$`,
		"^", `\hat{}`, "~", `\sim `)
	texFunctions = strings.Fields("sin cos tan cot sec csc sinh cosh tanh coth arcsin arccos arctan exp log ln lg lim min max " +
		"sup inf det gcd")
	texAlphabets = map[string]string{"double-struck": `\mathbb`, "script": `\mathcal`, "fraktur": `\mathfrak`}
	texAccents   = map[string]string{
		"\u0300": `\grave`, "\u0301": `\acute`, "\u0302": `\hat`, "\u0303": `\tilde`, "\u0304": `\bar`, "\u0305": `\overline`,
		"\u0306": `\breve`, "\u0307": `\dot`, "\u0308": `\ddot`, "\u030c": `\check`, "\u20d7": `\vec`, "\u20db": `\dddot`,
		"¯": `\overline`, "⏟": `\underbrace`, "⏞": `\overbrace`,
	}
)

func texOfRun(run *element) string {
	var text string
	for e := range run.search("t") {
		text += e.content()
	}
	if sign := run.child("sym"); sign != nil {
		text += symbolOf(sign)
	}
	tex := texEscaper.Replace(text)
	switch alphabet := texAlphabets[run.find("scr").val()]; {
	case slices.Contains(texFunctions, text):
		return `\` + text + " "
	case isOn(run.find("nor")):
		return `\text{` + tex + "}"
	case alphabet != "":
		return alphabet + "{" + tex + "}"
	default:
		return tex
	}
}

// texBase returns what a script is attached to, in braces unless it is one sign or has brackets.
func texBase(base *element) string {
	tex := texOfRow(base)
	if utf8.RuneCountInString(tex) == 1 || strings.HasSuffix(tex, ")") {
		return tex
	}
	return "{" + tex + "}"
}

func texOfFraction(style, above, below string) string {
	switch style {
	case "noBar":
		return `\genfrac{}{}{0pt}{}` + above + below
	case "lin":
		return above + "/" + below
	default:
		return `\frac` + above + below
	}
}

// texMark returns the command for what a layout draws over, under or around its argument.
func texMark(e *element) string {
	isSet := func(property string) bool { return isOn(e.child(e.name+"Pr", property)) }
	side := `\under`
	if e.name == "acc" || mathSetting(e, "pos", "bot") == "top" {
		side = `\over`
	}
	switch e.name {
	case "bar":
		return side + "line"
	case "borderBox":
		if slices.ContainsFunc([]string{"strikeH", "strikeV", "strikeBLTR", "strikeTLBR"}, isSet) {
			return `\cancel`
		}
		return `\boxed`
	case "phant":
		if e.child("phantPr", "show") != nil && !isSet("show") {
			return `\phantom`
		}
		return ""
	default:
		sign := mathSetting(e, "chr", map[string]string{"acc": "\u0302", "groupChr": "⏟"}[e.name])
		return cmp.Or(texAccents[sign], side+"set{"+texEscaper.Replace(sign)+"}")
	}
}

func texOfDelimited(e *element) string {
	opening, closing := mathSetting(e, "begChr", "("), mathSetting(e, "endChr", ")")
	inner := strings.Join(texOfEach(e, "e"), texEscaper.Replace(mathSetting(e, "sepChr", "|")))
	stacked, isStack := strings.CutPrefix(inner, texOfFraction("noBar", "", ""))
	switch {
	case isStack && opening+closing == "()":
		return `\binom` + stacked
	case opening == "" || closing == "" || strings.Contains(inner, `\begin`):
		return `\left` + texEscaper.Replace(cmp.Or(opening, ".")) + inner + `\right` + texEscaper.Replace(cmp.Or(closing, "."))
	default:
		return texEscaper.Replace(opening) + inner + texEscaper.Replace(closing)
	}
}

// fromMathML returns the formula of an OpenDocument file.
func fromMathML(root *element) *html.Node {
	math := doctree.New(atom.Math)
	if root != nil {
		copyMathML(math, root)
	}
	return math
}

func copyMathML(parent *html.Node, e *element) {
	for _, c := range e.children {
		if c.name == "" {
			doctree.AddText(parent, c.text)
			continue
		}
		n := &html.Node{Type: html.ElementNode, Data: c.name}
		for _, attr := range c.attrs {
			n.Attr = append(n.Attr, html.Attribute{Key: attr.Name.Local, Val: attr.Value})
		}
		parent.AppendChild(n)
		copyMathML(n, c)
	}
}

// symbolOf returns the character of a sym element, which names a font and a code.
func symbolOf(sym *element) string {
	code, _ := strconv.ParseUint(sym.attr("char"), 16, 21)
	font, sign := doctree.SymbolFontOf(sym.attr("font")), rune(code)
	if font == 0 && doctree.IsPrivateCode(sign) {
		sign &= 0xFF
	}
	return strings.Map(font.Shows, string(max(sign, ' ')))
}

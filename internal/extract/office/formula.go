package office

import (
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/doctree"
)

// mathForms gives, for the layouts of Office's formulas, the MathML element and the children that become its arguments.
var mathForms = map[string][]string{
	"f": {"mfrac", "num", "den"}, "sSup": {"msup", "e", "sup"}, "sSub": {"msub", "e", "sub"}, "sSubSup": {"msubsup", "e", "sub", "sup"},
	"limLow": {"munder", "e", "lim"}, "limUpp": {"mover", "e", "lim"},
}

// formulaOf returns an Office formula as MathML, which the renderer writes as TeX.
func formulaOf(e *element) *html.Node {
	math := doctree.New(atom.Math)
	if e.name == "oMathPara" {
		math = doctree.New(atom.Math, "display", "block")
	}
	addMathRow(math, e)
	return math
}

func addMath(parent *html.Node, name string) *html.Node {
	n := &html.Node{Type: html.ElementNode, Data: name}
	parent.AppendChild(n)
	return n
}

func addMathRow(parent *html.Node, row *element) {
	n := addMath(parent, "mrow")
	for e := range row.elements() {
		addMathElement(n, e)
	}
}

func addMathElement(parent *html.Node, e *element) {
	addForm := func(name string, arguments ...string) {
		n := addMath(parent, name)
		for _, argument := range arguments {
			addMathRow(n, e.child(argument))
		}
	}
	switch form := mathForms[e.name]; {
	case form != nil:
		addForm(form[0], form[1:]...)
	case e.name == "del":
	case e.name == "t":
		doctree.AddText(parent, e.content())
	case e.name == "rad" && e.child("deg").find("t") == nil:
		addForm("msqrt", "e")
	case e.name == "rad":
		addForm("mroot", "e", "deg")
	case e.name == "nary":
		operator := addMath(parent, "msubsup")
		doctree.AddText(addMath(operator, "mo"), mathSign(e, "chr", "∫"))
		addMathRow(operator, e.child("sub"))
		addMathRow(operator, e.child("sup"))
		addMathRow(parent, e.child("e"))
	case e.name == "acc":
		addMathRow(parent, e.child("e"))
		doctree.AddText(parent, mathSign(e, "chr", "\u0302"))
	case e.name == "d":
		doctree.AddText(parent, mathSign(e, "begChr", "("))
		separator := ""
		for argument := range e.all("e") {
			doctree.AddText(parent, separator)
			addMathRow(parent, argument)
			separator = mathSign(e, "sepChr", "|")
		}
		doctree.AddText(parent, mathSign(e, "endChr", ")"))
	case e.name == "m" && e.child("mr") != nil:
		matrix := addMath(parent, "mtable")
		for row := range e.all("mr") {
			cells := addMath(matrix, "mtr")
			for cell := range row.all("e") {
				addMathRow(addMath(cells, "mtd"), cell)
			}
		}
	default:
		addMathRow(parent, e)
	}
}

// mathSign returns a character among the properties of a layout.
func mathSign(e *element, property, otherwise string) string {
	if sign := e.child(e.name+"Pr", property); sign != nil {
		return sign.val()
	}
	return otherwise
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
		} else {
			copyMathML(addMath(parent, c.name), c)
		}
	}
}

// symbolFonts have what two fonts show in place of the characters of Latin-1, as far as that bears meaning.
var symbolFonts = map[string][2]string{
	"symbol": {
		"ABGDEZHQIKLMNXOPRSTUFCYWabgdezhqiklmnxoprstufcywj£¥¬\u00ad®¯°±³´¶·¸¹º»Öåò",
		"ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩαβγδεζηθικλμνξοπρστυφχψωϕ≤∞←↑→↓°±≥×∂•÷≠≡≈√∑∫",
	},
	"wingdings": {"JLoq¨ßàèûüýþ", "☺☹☐☐☐←→→✗✓☒☑"},
}

// symbol returns the character that a font shows for a code. Word moves the codes of symbol fonts to a private range.
func symbol(font string, code rune) string {
	const private = 0xF000
	if code&^0xFF != private && code > 0xFF {
		return string(code)
	}
	code &= 0xFF
	table := symbolFonts[strings.ToLower(font)]
	if before, _, found := strings.Cut(table[0], string(code)); found {
		return string([]rune(table[1])[len([]rune(before))])
	}
	if strings.Contains(strings.ToLower(font), "dings") || !unicode.IsPrint(code) {
		return ""
	}
	return string(code)
}

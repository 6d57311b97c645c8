package office

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/fetchmill/fetchmill/internal/extract/doctree"
	"github.com/fetchmill/fetchmill/internal/extract/office/numfmt"
)

// cellReader has what the cells of all a workbook's sheets refer to.
type cellReader struct {
	styles []cellStyle
	// texts are the shared strings, and runs has those whose parts have fonts of their own.
	texts    []string
	runs     map[int][]cellRun
	from1904 bool
}

type cellStyle struct {
	format numfmt.Format
	look   look
}

func (a *archive) newCellReader(book *element, parts relations) *cellReader {
	c := &cellReader{runs: map[int][]cellRun{}, from1904: isTrue(book.child("workbookPr").attr("date1904"))}
	c.readStyles(a.xml(cmp.Or(parts.byKind["styles"].part, "xl/styles.xml")))
	a.stream(cmp.Or(parts.byKind["sharedStrings"].part, "xl/sharedStrings.xml"), func(parent, e *element) bool {
		if parent.name != "sst" {
			return false
		}
		text, runs := richText(e)
		if runs != nil {
			c.runs[len(c.texts)] = runs
		}
		c.texts = append(c.texts, text)
		return true
	})
	return c
}

func (c *cellReader) readStyles(styles *element) {
	formats := map[int]numfmt.Format{}
	for format := range styles.child("numFmts").all("numFmt") {
		formats[format.number("numFmtId", 0)] = numfmt.Parse(format.attr("formatCode"))
	}
	var fonts []look
	for font := range styles.child("fonts").elements() {
		fonts = append(fonts, lookOfFont(font))
	}
	for style := range styles.child("cellXfs").elements() {
		style = cmp.Or(style.find("xf"), style) // inside an AlternateContent
		id := style.number("numFmtId", 0)
		if _, known := formats[id]; !known {
			formats[id] = numfmt.Parse(numfmt.BuiltIn(id))
		}
		c.styles = append(c.styles, cellStyle{formats[id], at(fonts, style.number("fontId", 0))})
	}
}

// at returns an item of a list, or the zero value if a file names one that is not there.
func at[T any](items []T, i int) (item T) {
	if i >= 0 && i < len(items) {
		return items[i]
	}
	return item
}

// lookOfFont returns what of a font changes the meaning of a cell.
func lookOfFont(font *element) look {
	shift := font.child("vertAlign").val()
	e := emphasis(0).with(struck, isOn(font.child("strike"))).with(raised, shift == "superscript").with(lowered, shift == "subscript")
	return look{emphasis: e.inFont(doctree.SymbolFontOf(cmp.Or(font.child("name"), font.child("rFont")).val()))}
}

// cellRun is a part of a cell's text. Its look is nil if it has the cell's.
type cellRun struct {
	text string
	look *look
}

// richText returns the text of a string, or else its runs.
func richText(item *element) (text string, runs []cellRun) {
	text = unescape(item.child("t").content())
	for e := range item.all("r") {
		run := cellRun{text: text + unescape(e.child("t").content())}
		if font := e.child("rPr"); font != nil {
			run.look = new(lookOfFont(font))
		}
		text, runs = "", append(runs, run)
	}
	return text, runs
}

var escapedCharacter = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

// unescape reads the characters that XML cannot hold, of which only white space is kept.
func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escapedCharacter.ReplaceAllStringFunc(text, func(escaped string) string {
		code, _ := strconv.ParseUint(escaped[2:6], 16, 16)
		if code < ' ' && code != '\n' && code != '\t' {
			return ""
		}
		return string(rune(code))
	})
}

// shown returns the text that a cell shows, and its spans if it is struck out, raised or lowered.
func (c *cellReader) shown(cell *element) (text string, spans []span) {
	var runs []cellRun
	style, stored := at(c.styles, cell.number("s", 0)), cell.child("v").content()
	switch kind := cell.attr("t"); {
	case cell.child("is") != nil:
		text, runs = richText(cell.child("is"))
		text = style.format.Text(text)
	case stored == "":
		return "", nil
	case kind == "s":
		index, _ := strconv.Atoi(strings.TrimSpace(stored))
		text, runs = style.format.Text(at(c.texts, index)), c.runs[index]
	case kind == "b":
		text = strings.ToUpper(strconv.FormatBool(isTrue(stored)))
	case kind == "d":
		text = strings.Replace(strings.TrimSuffix(strings.TrimSuffix(stored, "Z"), "T00:00:00"), "T", " ", 1)
	case kind == "" || kind == "n":
		text = style.format.Number(stored, c.from1904)
	default:
		text = style.format.Text(unescape(stored))
	}
	if runs == nil && style.look == (look{}) {
		return strings.TrimSpace(text), nil
	}
	var p paragraph
	if runs == nil {
		p.add(text, style.look)
	}
	for _, run := range runs {
		p.add(run.text, *cmp.Or(run.look, &style.look))
	}
	return strings.TrimSpace(textOf(p.spans)), meaningful(p.spans)
}

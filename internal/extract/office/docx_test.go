package office

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testweb"
)

func wordRun(properties, text string) string {
	return `<r><rPr>` + properties + `</rPr><t>` + text + `</t></r>`
}

func wordParagraph(properties, text string) string {
	return `<p><pPr>` + properties + `</pPr>` + wordRun("", text) + `</p>`
}

func wordItem(list, level int, text string) string {
	return wordParagraph(fmt.Sprintf(`<numPr><ilvl val="%d"/><numId val="%d"/></numPr>`, level, list), text)
}

func wordCell(properties, text string) string {
	return `<tc><tcPr>` + properties + `</tcPr>` + wordParagraph("", text) + `</tc>`
}

func wordField(instruction, result string) string {
	return `<r><fldChar fldCharType="begin"/><instrText>` + instruction + `</instrText><fldChar fldCharType="separate"/><t>` + result + `</t><fldChar fldCharType="end"/></r>`
}

func wordForm(data, result string) string {
	return `<r><fldChar fldCharType="begin"><ffData>` + data + `</ffData></fldChar><instrText>FORM</instrText>` + result + `<fldChar fldCharType="end"/></r>`
}

const wordEntries = `<listEntry val="Rye"/><listEntry val="Oats"/>`

func wordFile(body string) testweb.Parts {
	return testweb.DOCX(body).With(testweb.Parts{
		"word/_rels/document.xml.rels": strings.Replace(testweb.Relations(
			"a styles styles.xml", "b numbering numbering.xml", "c footnotes footnotes.xml",
			"web hyperlink https://example.org/log", "disk hyperlink file:///C:/log.docx", "near hyperlink annex/b.html"),
			`b.html"`, `b.html" TargetMode="External"`, 1),
		"word/styles.xml": `<styles><style styleId="berschrift1"><name val="heading 1"/><rPr><b/></rPr></style>
			<style styleId="Mine"><name val="Mine"/><basedOn val="berschrift1"/><pPr><outlineLvl val="1"/></pPr></style>
			<style styleId="Loop"><basedOn val="Loop"/></style><style styleId="Q"><name val="Quote"/></style>
			<style styleId="Listing"><rPr><rFonts ascii="Consolas"/></rPr></style></styles>`,
		"word/numbering.xml": `<numbering><abstractNum abstractNumId="0">
			<lvl ilvl="0"><start val="1"/><numFmt val="decimal"/><lvlText val="%1."/></lvl>
			<lvl ilvl="1"><numFmt val="bullet"/><lvlText val="o"/></lvl></abstractNum>
			<abstractNum abstractNumId="1"><lvl ilvl="0"><start val="4"/><numFmt val="lowerRoman"/><lvlText val="(%1)"/></lvl></abstractNum>
			<num numId="1"><abstractNumId val="0"/></num><num numId="3"><abstractNumId val="1"/></num>
			<num numId="2"><abstractNumId val="0"/><lvlOverride ilvl="0"><startOverride val="1"/></lvlOverride></num></numbering>`,
		"word/footnotes.xml": `<footnotes><footnote id="0">` + wordParagraph("", "Unused") + `</footnote><footnote id="7">` + wordParagraph("", "Of oak.") + `</footnote></footnotes>`,
	})
}

var textBox = `<drawing><txbxContent>` + wordParagraph("", "Boxed") + `</txbxContent></drawing>`

var wordBodies = []struct{ name, body, want string }{
	{
		"styles",
		wordParagraph(`<pStyle val="berschrift1"/>`, "Water") + wordParagraph(`<pStyle val="Mine"/>`, "Wheel") + wordParagraph(`<pStyle val="Loop"/>`, "# 1 is *text*") +
			wordParagraph(`<pStyle val="Q"/>`, "Said") + wordParagraph(`<pStyle val="Listing"/>`, "if wet:") + wordParagraph(`<pStyle val="Listing"/>`, "  dry()"),
		"# Water\n\n## Wheel\n\n\\# 1 is \\*text\\*\n\n> Said\n\n```\nif wet:\n  dry()\n```",
	},
	{
		"runs that look alike are joined",
		`<p>` + wordRun(`<b/>`, "Ry") + wordRun(`<b/>`, "e") + wordRun(`<b val="0"/>`, " and ") + wordRun(`<vanish/>`, "hidden") + `<r><sym font="Symbol" char="F061"/></r></p>`,
		"**Rye** and α",
	},
	{
		"numbering goes on after a paragraph, and starts over when told",
		wordItem(1, 0, "Open") + wordItem(1, 1, "slowly") + wordParagraph("", "Then") + wordItem(1, 0, "Grind") + wordParagraph("", "Again") + wordItem(2, 0, "Open"),
		"1. Open\n   - slowly\n\nThen\n\n2. Grind\n\nAgain\n\n1. Open",
	},
	{"a number that Markdown lacks is text", wordItem(3, 0, "Rye") + wordItem(3, 0, "Oats"), "- (iv) Rye\n- (v) Oats"},
	{
		"tracked changes are accepted",
		`<p><pPr><rPr><del/></rPr></pPr><del><r><delText>Nine</delText></r></del><ins>` + wordRun("", "Ten") + `</ins></p>` +
			`<p><moveFrom>` + wordRun("", " old") + `</moveFrom><moveTo>` + wordRun("", " sacks") + `</moveTo></p>`,
		"Ten sacks",
	},
	{
		"links",
		`<p><hyperlink r:id="web" anchor="may">` + wordRun("", "Log") + `</hyperlink><hyperlink r:id="disk">` + wordRun("", " mine ") + `</hyperlink>` +
			wordField(`HYPERLINK "https://example.org/b"`, "B") + wordField(`INCLUDETEXT "a.docx"`, " kept") + `</p>`,
		"[Log](https://example.org/log#may) mine [B](https://example.org/b) kept",
	},
	{
		"a relative link is resolved, and one to a bookmark or a disk is text",
		`<p><hyperlink r:id="near">` + wordRun("", "B") + `</hyperlink>` + wordField(`HYPERLINK \l "top"`, " top") + wordField(`HYPERLINK "C:\\a.docx"`, " disk") +
			wordField(`HYPERLINK "\\\\nas\\a.docx"`, " share ") + wordField(`HYPERLINK "annex\\c.pdf"`, "C") + `</p>`,
		"[B](https://example.org/annex/b.html) top disk share [C](https://example.org/annex/c.pdf)",
	},
	{
		"either strikethrough",
		`<p>` + wordRun(`<dstrike/><strike val="0"/>`, "100") + wordRun("", " or ") + wordRun(`<strike/><dstrike val="0"/>`, "50") + `</p>`,
		"~~100~~ or ~~50~~",
	},
	{
		"legacy checkboxes",
		`<p>` + wordForm(`<checkBox><default val="0"/><checked/></checkBox>`, "") + wordForm(`<checkBox><default val="1"/><checked val="0"/></checkBox>`, "") +
			wordForm(`<checkBox><default val="1"/></checkBox>`, `<fldChar fldCharType="separate"/>`) + `</p>`,
		"☒☐☒",
	},
	{
		"a legacy drop-down list gives its chosen entry, once",
		`<p>` + wordForm(`<ddList><result val="1"/>`+wordEntries+`</ddList>`, "") + wordForm(`<ddList><result val="9"/>`+wordEntries+`</ddList>`, "") +
			wordForm(`<ddList>`+wordEntries+`</ddList>`, `<fldChar fldCharType="separate"/><t> Rye</t>`) + `</p>`,
		"Oats Rye",
	},
	{"footnotes", `<p>` + wordRun("", "The axle") + `<r><footnoteReference id="7"/></r></p>`, "The axle\\[1\\]\n\n---\n\n\\[1\\] Of oak."},
	{
		"a text box comes once",
		`<p><r><AlternateContent><Choice>` + textBox + `</Choice><Fallback>` + textBox + `</Fallback></AlternateContent><t>Anchor</t></r></p>`,
		"Anchor\n\nBoxed",
	},
	{
		"a table with a merged cell and a deleted row",
		`<tbl><tr>` + wordCell("", "Grain") + wordCell("", "Sacks") + `</tr><tr>` + wordCell(`<vMerge val="restart"/>`, "Rye") + wordCell("", "4") + `</tr>` +
			`<tr>` + wordCell(`<vMerge/>`, "") + wordCell("", "a|b") + `</tr><tr><trPr><del/></trPr>` + wordCell("", "Oats") + wordCell("", "0") + `</tr></tbl>`,
		"| Grain | Sacks |\n| --- | --- |\n| Rye | 4 |\n| Rye | a\\|b |",
	},
	{"a formula", `<p><oMath><f><num><r><t>a</t></r></num><den><r><t>b</t></r></den></f></oMath></p>`, `$\frac{a}{b}$`},
}

func allWordBodies() (all string) {
	for _, test := range wordBodies {
		all += test.body
	}
	return all
}

func TestDOCX(t *testing.T) {
	for _, test := range wordBodies {
		t.Run(test.name, func(t *testing.T) { wantMarkdown(t, wordFile(test.body), test.want) })
	}
}

func TestSeriesShareATableOnlyIfTheyShareTheirXValues(t *testing.T) {
	series := func(name string, x, y int) string {
		return fmt.Sprintf(`<ser><tx><v>%s</v></tx><xVal><pt idx="0"><v>%d</v></pt></xVal><yVal><pt idx="0"><v>%d</v></pt></yVal></ser>`, name, x, y)
	}
	wantMarkdown(t, testweb.DOCX(`<p><r><drawing><chart r:id="c"/></drawing></r></p>`).With(testweb.Parts{
		"word/_rels/document.xml.rels": testweb.Relations("c chart chart.xml"),
		"word/chart.xml":               `<chartSpace><chart>` + series("Rye", 1, 10) + series("Spelt", 1, 20) + series("Oats", 100, 7) + `</chart></chartSpace>`,
	}), "|  | Rye | Spelt |\n| --- | --- | --- |\n| 1 | 10 | 20 |\n\n|  | Oats |\n| --- | --- |\n| 100 | 7 |")
}

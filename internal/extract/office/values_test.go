package office

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

func TestSymbolFontsGiveWhatTheyShow(t *testing.T) {
	const symbol = `<rFonts ascii="Symbol"/>`
	wantMarkdown(t, testweb.DOCX(`<p>`+wordRun("", "5 ")+wordRun(symbol, "m")+wordRun("", "g m ")+wordRun(symbol,
		"\uf0b1 \uf0b3 λ \uf0f2")+`</p>`),
		"5 μg m ± ≥ λ ∫")
	wantMarkdown(t, testweb.PPTX("<sp><txBody><p><r><rPr><sym typeface=\"Symbol\"/></rPr><t>5 \uf06dm</t></r></p></txBody></sp>"), "5 μm")
	wantMarkdown(t, testweb.ODF("text", `<style family="text" name="s"><text-properties font-name="Symbol1"/></style>`,
		`<p>5 <span style-name="s">m</span>g</p>`), "5 μg")
}

func TestCellsKeepTheLooksThatChangeAValue(t *testing.T) {
	rich := func(style int, first, font, second string) string {
		return fmt.Sprintf(`<c s="%d" t="inlineStr"><is><r><t>%s</t></r><r><rPr>%s</rPr><t>%s</t></r></is></c>`, style, first, font,
			second)
	}
	cells := []string{
		`<c s="1"><v>2001234567893</v></c>`, rich(0, "10", `<vertAlign val="superscript"/>`, "3"), rich(2, "m",
			`<rFont val="Arial"/>`, "g"),
		"a_x000D_b", `<c t="d"><v>2024-03-05T00:00:00Z</v></c>`,
	}
	wantMarkdown(t, testweb.XLSX(testweb.SheetData("A|B|C|D|E", strings.Join(cells, "|"))).With(testweb.Parts{
		"xl/styles.xml": `<s><fonts><font/><font><strike/></font><font><name val="Symbol"/></font></fonts>` +
			`<cellXfs><xf/><xf fontId="1"/><xf fontId="2"/></cellXfs></s>`,
	}), "## Sheet1\n\n| A | B | C | D | E |\n| --- | --- | --- | --- | --- |\n| ~~2001234567893~~ | 10³ | μg | ab | 2024-03-05 |")
}

func TestFormulasKeepTheirMeaning(t *testing.T) {
	in := func(name, text string) string { return "<" + name + "><r><t>" + text + "</t></r></" + name + ">" }
	for formula, want := range map[string]string{
		`<d><e><f><fPr><type val="noBar"/></fPr>` + in("num", "n") + in("den", "k") + `</f></e></d>`: `\binom{n}{k}`,
		`<d><e><f>` + in("num", "n") + in("den", "k") + `</f></e></d>`:                               `(\frac{n}{k})`,
		`<d><dPr><begChr val="{"/><endChr val=""/></dPr><e><eqArr>` + in("e", "x=1") + in("e", "2y=5") + `</eqArr></e></d>`: `\left\{` +
			`\begin{aligned}x=1 \\ 2y=5\end{aligned}\right.`,
		`<bar><barPr><pos val="top"/></barPr>` + in("e", "A") + `</bar>`:       `\overline{A}`,
		"<acc><accPr><chr val=\"\u20d7\"/></accPr>" + in("e", "AB") + `</acc>`: `\vec{AB}`,
		`<sPre>` + in("sub", "6") + in("sup", "14") + in("e", "C") + `</sPre>`: `{}_{6}^{14}C`,
		`<rad>` + in("deg", "3") + in("e", "5%") + `</rad>`:                    `\sqrt[3]{5\%}`,
		`<func>` + in("fName", "sin") + in("e", "x") + `</func>`:               `\sin {x}`,
	} {
		wantMarkdown(t, testweb.DOCX(`<p><oMath>`+formula+`</oMath></p>`), "$"+want+"$")
	}
}

func TestListMarkersAreWords(t *testing.T) {
	numbered := func(body string, levels ...string) testweb.Parts {
		var definition string
		for i, level := range levels {
			definition += fmt.Sprintf(`<lvl ilvl="%d"><start val="1"/>%s</lvl>`, i, level)
		}
		return wordFile(body).With(testweb.Parts{
			"word/numbering.xml": `<n><abstractNum abstractNumId="0">` + definition +
				`</abstractNum><num numId="1"><abstractNumId val="0"/></num></n>`,
		})
	}
	level := func(format, text string) string { return `<numFmt val="` + format + `"/><lvlText val="` + text + `"/>` }
	items := wordItem(1, 0, "A") + wordItem(1, 1, "B") + wordItem(1, 0, "C") + wordItem(1, 1, "D")
	wantMarkdown(t, numbered(items, level("upperRoman", "%1"), level("decimalZero", "%1-%2")+`<isLgl/><lvlRestart val="0"/>`),
		"- I A\n  - 1-01 B\n- II C\n  - 2-02 D")
	wantMarkdown(t, numbered(items, level("chineseCounting", "第%1条"), level("ordinal", "%2")), "- 第一条 A\n  - 1st B\n- 第二条 C\n  - 1st D")
	const wingdings = `<rPr><rFonts ascii="Wingdings"/></rPr>`
	wantMarkdown(t, numbered(items, level("bullet", "\uf0fe")+wingdings, level("bullet", "\uf0a7")+wingdings),
		"- ☑ A\n  - B\n- ☑ C\n  - D")
}

func TestWordShowsWhatItsReaderSees(t *testing.T) {
	prompt := `<sdt><sdtPr><showingPlcHdr/></sdtPr><sdtContent>` + wordRun("", "Click") + `</sdtContent></sdt>`
	for body, want := range map[string]string{
		wordParagraph(`<framePr dropCap="drop"/>`, "R") + wordParagraph("", "ye"):  "Rye",
		wordParagraph(`<framePr dropCap="none"/>`, "A") + wordParagraph("", "Rye"): "A\n\nRye",
		`<p><r><pict><shape><textpath string="Rye"/></shape></pict></r></p>`:       "Rye",
		`<novelty><p><newer>` + wordRun("", "Rye") + `</newer></p></novelty>`:      "Rye",
		`<p>` + wordRun("", "Name:") + prompt + `</p>`:                             "Name:",
	} {
		wantMarkdown(t, testweb.DOCX(body), want)
	}
}

func TestCheckBoxesOfSheetsAndOpenDocument(t *testing.T) {
	const slicer = `<AlternateContent><Choice><graphicFrame/></Choice><Fallback><sp><txBody><p><r><t>A slicer</t></r></p>` +
		`</txBody></sp></Fallback></AlternateContent>`
	wantMarkdown(t, testweb.XLSX(`<drawing r:id="d"/><controls><control shapeId="7" r:id="c"/></controls>`).With(testweb.Parts{
		"xl/worksheets/_rels/sheet1.xml.rels": testweb.Relations("d drawing d.xml", "c ctrlProp c.xml"),
		"xl/worksheets/c.xml":                 `<formControlPr objectType="CheckBox" checked="Checked"/>`,
		"xl/worksheets/d.xml": `<d><sp><nvSpPr><cNvPr id="7"/></nvSpPr><txBody>` + drawn("", "Paid") +
			`</txBody></sp>` + slicer + `</d>`,
	}), "## Sheet1\n\n☒ Paid")
	wantMarkdown(t, testweb.ODF("text", "", `<forms><form><checkbox id="a" current-state="checked" label="Paid"/><text id="b" `+
		`current-value="Ada"/></form></forms>`+
		`<p><control control="a"/> by <control control="b"/></p>`), "☒ Paid by Ada")
}

func TestASlideIsReadByThePlacesOfItsShapes(t *testing.T) {
	for want, boxes := range map[string][][4]int{
		"A D C B":     {{0, 0, 400, 50}, {0, 300, 400, 50}, {0, 200, 400, 50}, {0, 100, 400, 50}},
		"A C B D":     {{0, 0, 400, 50}, {450, 0, 400, 50}, {0, 50, 400, 300}, {450, 50, 400, 300}}, // two columns with heads
		"B A D C":     {{200, 0, 600, 50}, {0, 0, 100, 50}, {200, 60, 600, 50}, {0, 60, 100, 50}},   // labels
		"A B C D E F": {{0, 0, 300, 50}, {400, 0, 300, 50}, {0, 60, 300, 50}, {400, 60, 300, 50}, {0, 120, 300, 50}, {400, 120, 300, 50}},
	} {
		var shapes, frames string
		for i, box := range boxes {
			shapes += fmt.Sprintf(`<sp><spPr><xfrm><off x="%d" y="%d"/><ext cx="%d" cy="%d"/></xfrm></spPr><txBody>%s</txBody></sp>`,
				box[0], box[1], box[2], box[3], drawn("", string(rune('A'+i))))
			frames += fmt.Sprintf(`<frame x="%dmm" y="%dmm" width="%dmm" height="%dmm"><p>%c</p></frame>`, box[0], box[1], box[2],
				box[3], 'A'+i)
		}
		wantMarkdown(t, testweb.PPTX(shapes), strings.ReplaceAll(want, " ", "\n\n"))
		wantMarkdown(t, testweb.ODF("presentation", "", "<page>"+frames+"</page>"), strings.ReplaceAll(want, " ", "\n\n"))
	}
}

// including returns a Word file whose body refers to one more part, by the id "x".
func including(body, kind, name, part string) testweb.Parts {
	return testweb.DOCX(wordParagraph("", "Rye") + body).With(testweb.Parts{
		"word/_rels/document.xml.rels": testweb.Relations("x " + kind + " " + name), "word/" + name: part,
	})
}

const (
	chunk      = `<altChunk r:id="x"/>`
	object     = `<p><r><object><OLEObject r:id="x"/></object></r></p>`
	webArchive = "Content-Type: multipart/related; boundary=b\r\n\r\n--b\r\nContent-Type: text/html\r\n" +
		"Content-Transfer-Encoding: quoted-printable\r\n\r\n<p>M=C3=BChle</p>\r\n--b--"
	waterfall = `<s><chartData><data id="0"><strDim><lvl><pt idx="0">007</pt></lvl></strDim><numDim><lvl><pt idx="0">-40</pt>` +
		`</lvl></numDim></data></chartData>` +
		`<chart><series><tx><v>Sacks</v></tx><dataId val="0"/></series></chart></s>`
)

func TestTextIsReadOrReported(t *testing.T) {
	const unread = jobs.PartialUnreadParts
	for name, test := range map[string]struct {
		parts   testweb.Parts
		want    string
		partial jobs.PartialReason
	}{
		"HTML":          {including(chunk, "aFChunk", "a.html", "<p>Oats</p>"), "Oats", ""},
		"a web archive": {including(chunk, "aFChunk", "a.mht", webArchive), "Mühle", ""},
		"Word":          {including(chunk, "aFChunk", "a.docx", testweb.DOCX(wordParagraph("", "Oats")).Zip()), "Oats", ""},
		"a workbook":    {including(object, "package", "a.xlsx", testweb.XLSX(testweb.SheetData("Oats")).Zip()), "Oats", ""},
		"a newer chart": {including(`<p><r><drawing><chart r:id="x"/></drawing></r></p>`, "chartEx", "c.xml", waterfall),
			"| 007 | -40 |", ""},

		"RTF":                 {including(chunk, "aFChunk", "a.rtf", `{\rtf1 Oats}`), "Rye", unread},
		"an OLE object":       {including(object, "oleObject", "a.bin", compoundMagic), "Rye", unread},
		"an unknown part":     {including("", "novelty", "n.xml", "<n>Oats</n>"), "Rye", unread},
		"an unknown element":  {testweb.DOCX(wordParagraph("", "Rye") + `<novelty><t>Oats</t></novelty>`), "Rye", unread},
		"a part with no text": {including("", "novelty", "n.xml", `<n size="4"/>`), "Rye", ""},
		"a page header":       {including("", "header", "h.xml", wordParagraph("", "Oats")), "Rye", ""},
	} {
		if got, text, err := convert(test.parts.Zip()); err != nil || got.Partial != test.partial || !strings.HasSuffix(text.Markdown,
			test.want) {
			t.Errorf("%s: got %q, %q, %v", name, got.Partial, text.Markdown, err)
		}
	}
}

func TestNamesOfPartsMayHaveBackslashesAndAnyCase(t *testing.T) {
	parts := testweb.Parts{}
	for name, part := range samples[xlsxType] {
		parts[strings.ToUpper(strings.ReplaceAll(name, "/", `\`))] = part
	}
	if wantMarkdown(t, parts, "## Sheet1\n\nRye"); !Claims([]byte(parts.Zip()), "") {
		t.Error("the file is not claimed")
	}
}

func FuzzEmbedded(f *testing.F) {
	fuzzPart(f, including(chunk+`<p><r><drawing><chart r:id="x"/></drawing></r></p>`, "aFChunk", "a.mht", webArchive))
}

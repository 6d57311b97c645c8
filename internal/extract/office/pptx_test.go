package office

import (
	"slices"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

func drawn(properties, text string) string {
	return `<p>` + properties + `<r><t>` + text + `</t></r></p>`
}

func shape(placeholder, paragraphs string) string {
	if placeholder != "" {
		placeholder = `<nvSpPr><nvPr><ph type="` + placeholder + `"/></nvPr></nvSpPr>`
	}
	return `<sp>` + placeholder + `<txBody>` + paragraphs + `</txBody></sp>`
}

func drawnRow(cells ...string) (row string) {
	for _, cell := range cells {
		row += `<tc><txBody>` + drawn("", cell) + `</txBody></tc>`
	}
	return `<tr>` + row + `</tr>`
}

var slides = testweb.PPTX(
	shape("body", drawn("", "Wheel")+drawn(`<pPr lvl="1"><buAutoNum type="arabicPeriod"/></pPr>`, "Axle"))+shape("title", drawn("", "Water"))+shape("sldNum", drawn("", "1")),
	shape("title", drawn("", "Yield"))+`<graphicFrame><tbl>`+drawnRow("Grain", "Sacks")+drawnRow("Rye", "4")+`</tbl></graphicFrame><graphicFrame><chart r:id="c"/></graphicFrame>`,
).With(testweb.Parts{
	"ppt/slides/_rels/slide2.xml.rels": testweb.Relations("a slideLayout ../layout.xml", "b notesSlide ../notes.xml"),
	"ppt/slides/_rels/slide1.xml.rels": testweb.Relations("c chart /ppt/chart.xml"),
	"ppt/_rels/layout.xml.rels":        testweb.Relations("a slideMaster master.xml"),
	"ppt/master.xml":                   `<sldMaster><txStyles><bodyStyle><lvl1pPr><buChar/></lvl1pPr></bodyStyle></txStyles></sldMaster>`,
	"ppt/notes.xml":                    `<notes><cSld><spTree>` + shape("body", drawn("", "Speak up.")) + `</spTree></cSld></notes>`,
	"ppt/chart.xml": `<chartSpace><chart><ser><tx><v>Tons</v></tx><cat><pt idx="0"><v>May</v></pt></cat>` +
		`<val><pt idx="0"><v>4.4000000000000004</v></pt></val></ser></chart></chartSpace>`,
})

func wantTwoSlides(t *testing.T, parts testweb.Parts, want string) {
	t.Helper()
	anchors := []fetch.Anchor{{Fragment: "page=1"}, {Offset: strings.Index(want, "## Yield"), Fragment: "page=2"}}
	if got := wantMarkdown(t, parts, want); !slices.Equal(got.Anchors, anchors) {
		t.Errorf("anchors = %v, want %v", got.Anchors, anchors)
	}
}

func TestPPTX(t *testing.T) {
	wantTwoSlides(t, slides, "## Water\n\n- Wheel\n  1. Axle\n\n> Notes:\n>\n> Speak up.\n\n---\n\n"+
		"## Yield\n\n| Grain | Sacks |\n| --- | --- |\n| Rye | 4 |\n\n|  | Tons |\n| --- | --- |\n| May | 4.4 |")
}

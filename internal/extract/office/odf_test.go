package office

import (
	"testing"

	"github.com/fetchmill/fetchmill/internal/testweb"
)

var openText = testweb.ODF("text",
	`<style family="text" name="T1"><text-properties font-weight="bold"/></style>
	<style family="paragraph" name="P1" parent-style-name="Preformatted_20_Text"/><style family="paragraph" name="Preformatted_20_Text"/>
	<list-style name="L1"><list-level-style-number level="1" num-format="1" num-suffix="."/></list-style>`,
	`<tracked-changes><changed-region><deletion><p>Gone</p></deletion></changed-region></tracked-changes>
	<h outline-level="2">Water</h>
	<p><span style-name="T1">Rye</span> in <a href="https://example.org/log">the log</a><note><note-citation>i</note-citation><note-body><p>Of May.</p></note-body></note><annotation><p>Check</p></annotation><frame><text-box><p>Boxed</p></text-box></frame></p>
	<list style-name="L1"><list-item><p>Open</p><list><list-item><p>slowly</p></list-item></list></list-item></list>
	<p style-name="P1">if wet:<line-break/><s c="2"/>dry()</p>
	<list style-name="L1" continue-numbering="true"><list-item><p>Grind</p></list-item></list>
	<table><table-header-rows><table-row><table-cell><p>Grain</p></table-cell><table-cell><p>Sacks</p></table-cell></table-row></table-header-rows>
	<table-row><table-cell number-columns-repeated="2"><p>4</p></table-cell></table-row></table>`)

func TestODT(t *testing.T) {
	wantMarkdown(t, openText, "## Water\n\n**Rye** in [the log](https://example.org/log)\\[1\\]\n\nBoxed\n\n1. Open\n   - slowly\n\n```\nif wet:\n  dry()\n```\n\n"+
		"2. Grind\n\n| Grain | Sacks |\n| --- | --- |\n| 4 | 4 |\n\n---\n\n\\[1\\] Of May.")
}

func TestODFLinkThatLeadsOutOfTheFileIsResolved(t *testing.T) {
	file := testweb.ODF("text", "", `<p><a href="../annex/b.html#may">Annex</a>, <a href="#top">top</a>,
		<a href="Pictures/a.png">picture</a>, <a href="file:///C:/a.odt">disk</a>, <a href="/home/a.odt">home</a></p>`)
	wantMarkdown(t, file, "[Annex](https://example.org/annex/b.html#may), top, picture, disk, home")
}

var openSlides = testweb.ODF("presentation", "",
	`<page><frame><text-box><list><list-item><p>Wheel</p></list-item></list></text-box></frame><frame class="title"><text-box><p>Water</p></text-box></frame>
	<frame class="page-number"><p>1</p></frame><notes><frame><p>Speak up.</p></frame></notes></page>
	<page><frame class="title"><p>Yield</p></frame></page>`)

func TestODP(t *testing.T) {
	wantTwoSlides(t, openSlides, "## Water\n\n- Wheel\n\n> Notes:\n>\n> Speak up.\n\n---\n\n## Yield")
}

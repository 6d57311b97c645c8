package office

import (
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testweb"
)

const excelNamespace = ` xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"`

var excelBook = testweb.XLSX(
	testweb.SheetData(
		"Harvest of 2024",
		"Grain|Day|Share|Sacks",
		`<c t="s"><v>0</v></c>|<c s="1"><v>45356</v></c>|<c s="2"><v>0.25</v></c>|<c s="3"><f>600*2</f><v>1200</v></c>`,
		`Oats|<c t="b"><v>1</v></c>||<c><f>D3+1</f></c>`,
	)+`<mergeCells><mergeCell ref="A1:D1"/></mergeCells><hyperlinks><hyperlink ref="A3" r:id="a"/></hyperlinks>`,
	testweb.SheetData(),
).With(testweb.Parts{
	"xl/worksheets/_rels/sheet1.xml.rels": testweb.Relations("a hyperlink https://example.org/rye"),
	"xl/sharedStrings.xml":                `<sst` + excelNamespace + `><si><t>Rye</t></si></sst>`,
	"xl/styles.xml":                       `<styleSheet` + excelNamespace + `><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="9"/><xf numFmtId="3"/></cellXfs></styleSheet>`,
})

func TestXLSXShowsValuesAsDisplayed(t *testing.T) {
	wantMarkdown(t, excelBook, "## Sheet1\n\nHarvest of 2024\n\n| Grain | Day | Share | Sacks |\n| --- | --- | --- | --- |\n"+
		"| [Rye](https://example.org/rye) | 2024-03-05 | 25% | 1,200 |\n| Oats | TRUE |  | =D3+1 |")
}

func TestAnEmptyRowEndsATableOnlyBeforeANewHead(t *testing.T) {
	wantMarkdown(t, testweb.XLSX(testweb.SheetData("Grain|Sacks", "Rye|4", "", "Oats|5", "", "Mill|Wheels", "Upper|2")),
		"## Sheet1\n\n| Grain | Sacks |\n| --- | --- |\n| Rye | 4 |\n| Oats | 5 |\n\n| Mill | Wheels |\n| --- | --- |\n| Upper | 2 |")
}

func TestRowsBelowAnEmptyOneKeepTheirHead(t *testing.T) {
	for _, test := range []struct {
		rows   string
		tables int
	}{
		{"Bob|n/a|n/a,Cy|3|4", 1},
		{"Bob|#DIV/0!|tbd,Cy|3|4", 1},
		{"Bob|absent|absent,Cy|3|4", 1},
		{"Bob,,Cy|3|4", 1},
		{"Bob,,Di,,Cy|3|4", 1},
		{"Mills,,Mill|Wheels|Stones,Upper|3|4", 2},
		{"Mills,,Mill|Owner|River,Upper|Ada|Wye", 2},
	} {
		_, got, err := convert(testweb.XLSX(testweb.SheetData(strings.Split("Name|May|June,Ada|1|2,,"+test.rows, ",")...)).Zip())
		if err != nil || strings.Count(got.Markdown, "\n| --- ") != test.tables || test.tables == 1 && !strings.Contains(got.Markdown, "| Bob |") {
			t.Errorf("%s: got %v and:\n%s", test.rows, err, got.Markdown)
		}
	}
}

func TestAnEmptyColumnEndsATableOnlyBeforeANewHead(t *testing.T) {
	wantMarkdown(t, testweb.XLSX(testweb.SheetData("Grain|Sacks", "Rye|4", "Oats|5||Mill|Wheels", "|||Upper|2")),
		"## Sheet1\n\n| Grain | Sacks |\n| --- | --- |\n| Rye | 4 |\n| Oats | 5 |\n\n| Mill | Wheels |\n| --- | --- |\n| Upper | 2 |")
	wantMarkdown(t, testweb.XLSX(testweb.SheetData("Grain|Sacks||May|June", "Rye|4||1|3")),
		"## Sheet1\n\n| Grain | Sacks | May | June |\n| --- | --- | --- | --- |\n| Rye | 4 | 1 | 3 |")
}

func TestCellsFarApartCostNothing(t *testing.T) {
	wantMarkdown(t, testweb.XLSX(`<sheetData><row r="1"><c r="A1"><v>1</v></c></row><row r="1048576"><c r="XFD1048576"><v>2</v></c></row></sheetData>`), "## Sheet1\n\n1\n\n2")
}

var openBook = testweb.ODF("spreadsheet", `<style family="table" name="off"><table-properties display="false"/></style>`,
	`<table name="Yield"><table-row><table-cell><p>Grain</p></table-cell><table-cell><p>Share</p><annotation><p>Check</p></annotation></table-cell></table-row>
	<table-row number-rows-repeated="2"><table-cell><p><a href="https://example.org/rye">Rye</a></p></table-cell><table-cell value="0.25"><p>25%</p></table-cell></table-row>
	<table-row number-rows-repeated="1048570"><table-cell number-columns-repeated="16384"/></table-row></table>
	<table name="Hidden" style-name="off"><table-row><table-cell><p>Secret</p></table-cell></table-row></table>`)

func TestODS(t *testing.T) {
	const row = "\n| [Rye](https://example.org/rye) | 25% |"
	wantMarkdown(t, openBook, "## Yield\n\n| Grain | Share |\n| --- | --- |"+row+row)
}

package urllist

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/fetchmill/fetchmill/internal/testweb"
)

func readAll(r io.Reader, name, column string) (rows []Row, err error) {
	for row, err := range Read(r, name, column) {
		if err != nil {
			return rows, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// summary has a line for each row: its input, and its meta if any.
func summary(rows []Row) string {
	var lines []string
	for _, row := range rows {
		lines = append(lines, strings.TrimSpace(row.Input+" "+string(row.Meta)))
	}
	return strings.Join(lines, "\n")
}

func zipped(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	w.Write([]byte(text))
	w.Close()
	return b.String()
}

func utf16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func excel(rows ...string) string { return testweb.XLSX(testweb.SheetData(rows...)).Zip() }

// linkedCells has a hyperlink, a HYPERLINK formula, and a URL that was typed over an old link.
var linkedCells = testweb.XLSX(
	testweb.SheetData("shop", "Ann's", `<c t="str"><f>HYPERLINK("https://b.org/2","Bob's")</f><v>Bob's</v></c>`, "https://c.org/new") +
		`<hyperlinks><hyperlink ref="A2" r:id="a"/><hyperlink ref="A4" r:id="c"/></hyperlinks>`,
).With(testweb.Parts{
	"xl/worksheets/_rels/sheet1.xml.rels": testweb.Relations("a hyperlink https://a.org/1", "c hyperlink https://c.org/old"),
}).Zip()

func TestRead(t *testing.T) {
	const (
		two     = "https://a.org/1\nb.org/2"
		twoRows = `https://a.org/1 {"tag":"x"}` + "\n" + `b.org/2 {"tag":"y"}`
	)
	for _, test := range []struct{ name, file, column, text, want string }{
		{"empty", "-", "", "", ""},
		{"a JSON array", "-", "", "[\n  \"https://a.org/1\", null, \"\",\n  \"b.org/2\"\n]\n", two},
		{"a JSON array pasted from Markdown", "-", "", "// mine\n```json\n[\"https://a.org/1\", \"b.org/2\"]\n```\n", two},
		{"an empty JSON array", "-", "", "[ ]", ""},
		{"arrays of objects in a row", "-", "", utf16(`[{"Link": "https://a.org/1", "tag": "x"}] [{"Link": "b.org/2", "tag": "y"}]`), twoRows},
		{"an address in brackets is no array", "-", "", "[::1]:8080/a", "[::1]:8080/a"},
		{"a sheet with a title", "-", "", excel("My shops", "", "tag|URL", "x|https://a.org/1", "", "y|b.org/2"), twoRows},
		{"a sheet with no header, gzipped", "-", "", zipped(excel("https://a.org/1", "b.org/2")), two},
		{"each sheet that is a list", "-", "", testweb.XLSX(
			testweb.SheetData("url", "https://a.org/1"), testweb.SheetData("Notes", "https://c.org/", "Ask Ann", "Ask Bob"), testweb.SheetData("url", "b.org/2")).Zip(), two},
		{"hyperlink cells", "-", "", linkedCells, `https://a.org/1 {"shop":"Ann's"}` + "\n" + `https://b.org/2 {"shop":"Bob's"}` + "\nhttps://c.org/new"},
		{"ODS", "-", "", testweb.ODF("spreadsheet", "", `<table><table-row><table-cell><p>a.org</p></table-cell></table-row></table>`).Zip(), "a.org"},
		{"only a header", "a.csv", "", "url,tag\n", ""},
		{"lines", "a.txt", "", two, two},
		{"comments and blanks", "a.txt", "", "# mine\n\n  https://a.org/1 # first\n\t\nb.org/2\n\x1a", two},
		{"CR alone", "a.txt", "", "https://a.org/1\rb.org/2\r", two},
		{"wrapped and pasted", "a.txt", "", "<https://a.org/1>\n\u200b\"b.org/2\"\u00a0", two},
		{"a header above lines", "a.txt", "", "URL\n" + two, two},
		{"any header in a table of one column", "a.csv", "", "My pages\n" + two, two},
		{"a bad line is kept, to be reported", "a.txt", "", "https://a.org/1\nnot a url\nb.org/2", "https://a.org/1\nnot a url\nb.org/2"},
		{"a bad first line too", "a.txt", "", "not a url\n" + two, "not a url\n" + two},
		{"commas in a URL", "a.txt", "", "https://a.org/@52.5,13.4;z\nb.org/2", "https://a.org/@52.5,13.4;z\nb.org/2"},
		{"commas in a URL under a header", "a.csv", "", "url\nhttps://a.org/1,2\n\"b.org/2,3\"", "https://a.org/1,2\nb.org/2,3"},
		{"comma", "a.csv", "", "url,tag\nhttps://a.org/1,x\nb.org/2,y\n", twoRows},
		{"semicolon, BOM and CRLF", "-", "", "\ufefftag;URL\r\nx;https://a.org/1\r\n;\r\ny;b.org/2\r\n", twoRows},
		{"tab in UTF-16", "a.txt", "", utf16("Link\ttag\r\nhttps://a.org/1\tx\r\nb.org/2\ty\r\n"), twoRows},
		{"gzip", "a.csv.gz", "", zipped("url,tag\nhttps://a.org/1,x\n") + zipped("b.org/2,y"), twoRows},
		{"title rows", "a.csv", "", "sep=,\nAudit,\nSite,https://c.org\n,\nurl,tag\nhttps://a.org/1,x\nb.org/2,y", twoRows},
		{"joined files", "a.csv", "", "url,tag\nhttps://a.org/1,x\n\ufeffurl,tag\nb.org/2,y", twoRows},
		{"found by its cells", "a.csv", "", "tag,Seite\nx,https://a.org/1\ny,b.org/2", twoRows},
		{"a file name is no URL", "a.csv", "", "file,price,page\nreport.pdf,3.14,a.org", `a.org {"file":"report.pdf","price":"3.14"}`},
		{"the usual name wins", "a.csv", "", "logo,Website\nhttps://c.org/i,a.org", `a.org {"logo":"https://c.org/i"}`},
		{"by name", "a.csv", "TO", "from,to\na.org,b.org", `b.org {"from":"a.org"}`},
		{"by number", "a.csv", "2", "a.org,b.org", `b.org {"column_1":"a.org"}`},
		{"no header", "a.csv", "", "7,a.org\n8,b.org", `a.org {"column_1":"7"}` + "\n" + `b.org {"column_1":"8"}`},
		{"twin and empty names", "a.csv", "", "url,n,n,,\na.org,1,2,3,", `a.org {"column_4":"3","n":"1","n_3":"2"}`},
		{"quotes", "a.csv", "", "url,a,b,c\na.org,\"x,\"\"y\"\"\nz\",5\" disk,\"Hi\" there", `a.org {"a":"x,\"y\"\nz","b":"5\" disk","c":"\"Hi\" there"}`},
		{"a row with no URL is kept", "a.csv", "", "url,tag\na.org,x\n,y", `a.org {"tag":"x"}` + "\n" + `{"tag":"y"}`},
		{"a column named #", "a.csv", "", "#,url\n#1,a.org", `a.org {"#":"#1"}`},
		{"JSON Lines", "-", "", `{"URL":"https://a.org/1","tag":"x"}` + "\n\n" + `{"tag":"y","url":"b.org/2"}`, twoRows},
		{"fenced, with a comment", "-", "", "```jsonl\n// exported\n" + `{"url":"a.org"}` + "\n```", "a.org"},
		{"JSON keeps its types", "-", "", `{"link":"a.org","n":12345678901234567890,"o":{"a":[null]}}`, `a.org {"n":12345678901234567890,"o":{"a":[null]}}`},
		{"an array beside the URL is meta", "-", "", `{"seen":["b.org"],"page":"a.org"}`, `a.org {"seen":["b.org"]}`},
		{"JSON with meta", "-", "", `{"url":"a.org","meta":{"n":1}}`, `a.org {"n":1}`},
		{"a broken object is kept", "-", "", `{"url":"a.org"}` + "\n" + `{"url":`, "a.org\n" + `{"url":`},
	} {
		t.Run(test.name, func(t *testing.T) {
			rows, err := readAll(strings.NewReader(test.text), test.file, test.column)
			if got := summary(rows); err != nil || got != test.want {
				t.Errorf("got %v and\n%s\nwant\n%s", err, got, test.want)
			}
		})
	}
}

func TestReadRefuses(t *testing.T) {
	whole := zipped(strings.Repeat("https://a.org/1\n", 1000))
	for _, test := range []struct{ name, column, text, want string }{
		{"two URL columns", "", "from,to\na.org,b.org", `line 1: several columns hold URLs; choose one with --column: "from", "to"`},
		{"no URL column", "", "a,b\n1,2", `no column holds URLs in the first rows; choose one with --column: "a", "b"`},
		{"unknown column", "c", "url,b\na.org,2", `--column "c" is none of the columns "url", "b"`},
		{"unknown key", "c", `{"url":"a.org"}`, `--column "c" is none of the columns "url"`},
		{"too many cells", "", "url,b\na.org,1\nb.org,1,2", "line 3: the row has 3 cells"},
		{"unclosed quote", "", "url,b\na.org,\"1\nb.org,2\n", "line 2: a quote opens a cell"},
		{"unclosed quote before another", "", "url,b\na.org,\"1\nb.org,\"2\"\n", "line 2: a quote opens a cell"},
		{"Windows-1252", "", "url,b\na.org,caf\xe9\n", "line 2: the text is not UTF-8"},
		{"cut gzip", "", whole[:len(whole)-10], "cut short"},
		{"long line", "", "a.org\n" + strings.Repeat("x", 2<<20), "line 2: the line is longer than 1 MiB"},
		{"cut workbook", "", "PK\x03\x04\x14\x00", "damaged or cut short"},
		{"XLS", "", "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "old binary Office format"},
		{"DOCX", "", testweb.DOCX("").Zip(), "no XLSX or ODS workbook"},
		{"two URL columns in a sheet", "", excel("from|to", "a.org|b.org"), `sheet "Sheet1", row 1: several columns hold URLs`},
		{"unknown column in a sheet", "c", excel("url|b", "a.org|2"), `--column "c" is none of the columns "url", "b"`},
		{"binary", "", "\x89PNG\r\n\x1a\n\x00\x00", "image/png"},
		{"sitemap", "", "<?xml version=\"1.0\"?>\n<urlset>", "--sitemap"},
		{"cut JSON array", "", `["a.org", "b.o`, "item 2: the JSON array is cut short"},
		{"JSON array with no end", "", `["a.org"`, "the JSON array is cut short"},
		{"a URL after the array", "", "[\"a.org\"]\n```\nb.org", "not valid JSON"},
		{"missing comma", "", `["a.org" "b.org"]`, "item 2: not valid JSON"},
		{"array of arrays", "", `[["a.org"]]`, "item 1: the item is an array"},
		{"long item", "", `["a.org", "` + strings.Repeat("x", 2<<20) + `"]`, "item 2: the item is longer than 1 MiB"},
		{"an array in an object", "", `{"n": 2, "urls": ["https://a.org/1", "b.org/2"]}`, `line 1: the URLs are in an array under "urls"`},
		{"a long, indented array in an object", "", "{\n \"pages\": [\n" + strings.Repeat("  {\"url\": \"a.org\"},\n", 200), `jq '.["pages"]'`},
		{"indented JSON", "", "{\n  \"url\": \"a.org\"\n}", "one whole object on each line"},
	} {
		_, err := readAll(strings.NewReader(test.text), "my.csv", test.column)
		if err == nil || !strings.HasPrefix(err.Error(), "my.csv: ") || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %s", test.name, err, test.want)
		}
	}
}

func TestASheetWithURLsThatIsLeftOutIsNamed(t *testing.T) {
	book := testweb.XLSX(testweb.SheetData("url", "a.org", "b.org"),
		testweb.SheetData("Name|Source", "x|https://c.org/", "y", "z", "w|https://d.org/"), testweb.SheetData("Notes", "Ask Ann")).Zip()
	want := []string{`sheet "Sheet2" has URLs but is left out; to take it, name its URL column "url", or save it as CSV`}
	if rows, err := readAll(strings.NewReader(book), "-", ""); err != nil || len(rows) != 2 || !slices.Equal(rows[0].Notes, want) || rows[1].Notes != nil {
		t.Errorf("got %+v, %v", rows, err)
	}
}

func TestRowsKnowTheirLines(t *testing.T) {
	rows, err := readAll(strings.NewReader("Title\r\n\r\nurl,note\r\na.org,\"x\r\ny\"\r\nb.org,z"), "a.csv", "")
	if err != nil || len(rows) != 2 || rows[0].Number != 4 || rows[1].Number != 6 {
		t.Errorf("got %+v, %v", rows, err)
	}
}

func TestRowsOfAPipeComeAsTheyArrive(t *testing.T) {
	r, w := io.Pipe()
	defer w.Close()
	next, stop := iter.Pull2(Read(r, "-", ""))
	defer stop()
	for _, u := range []string{"https://a.org/1", "https://a.org/2"} {
		go io.WriteString(w, u+"\n")
		if row, err, _ := next(); err != nil || row.Input != u {
			t.Fatalf("got %+v, %v", row, err)
		}
	}
}

// A table is read the same whatever its delimiter, line ends, title and packing.
func TestTablesSurviveTheirSpelling(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	for range 150 {
		header := []string{"id", "Notiz", "price, net"}[:1+r.IntN(3)]
		at := r.IntN(len(header) + 1)
		header = slices.Insert(header, at, pick("url", "URL", "Link", "Seite"))
		var text strings.Builder
		w := csv.NewWriter(&text)
		w.Comma, w.UseCRLF = rune(pick(",", ";", "\t")[0]), r.IntN(2) == 0
		padded := func(first string) []string { return append([]string{first}, make([]string, len(header)-1)...) }
		records := [][]string{padded("Pages to read"), padded("")}[:r.IntN(3)]
		records = append(records, header)
		var want []Row
		for i := range 1 + r.IntN(5) {
			var row Row
			cells, meta := make([]string, len(header)), map[string]string{}
			for column, name := range header {
				if column == at {
					row.Input = fmt.Sprint(pick("https://a.org/", "a.org/", "http://a.org/?q=a,b;c&n="), i)
					cells[column] = row.Input
				} else {
					cells[column] = pick("", "7", "1,5", "a; b", `say "hi"`, "two\nlines", "日本語", "=1+1", "a\tb")
					meta[name] = cells[column]
				}
			}
			row.Meta, _ = json.Marshal(meta)
			want, records = append(want, row), append(records, cells, padded(""))[:len(records)+1+r.IntN(2)]
		}
		if err := w.WriteAll(records); err != nil {
			t.Fatal(err)
		}
		plain := text.String()
		var file io.Reader = strings.NewReader(pick(plain, "\ufeff"+plain, utf16(plain), zipped(plain)))
		if r.IntN(2) == 0 {
			file = iotest.OneByteReader(file)
		}
		if got, err := readAll(file, pick("a.csv", "-"), ""); err != nil || summary(got) != summary(want) {
			t.Fatalf("%q gave %v and\n%s\nwant\n%s", plain, err, summary(got), summary(want))
		}
	}
}

var formats = map[string][2]string{
	"lines": {"", "https://example.org/docs/page-%d\n"},
	"csv":   {"id,url,title\n", "7,https://example.org/docs/page-%d,\"A title, quoted\"\n"},
	"jsonl": {"", `{"id":7,"url":"https://example.org/docs/page-%d","title":"A title"}` + "\n"},
}

func list(format string, rows int) []byte {
	text := []byte(formats[format][0])
	for i := range rows {
		text = fmt.Appendf(text, formats[format][1], i)
	}
	return text
}

func TestMemoryStaysFlat(t *testing.T) {
	const rows = 5000
	for format := range formats {
		var live []int64
		for row, err := range Read(bytes.NewReader(list(format, rows)), "-", "") {
			if err != nil {
				t.Fatal(err)
			}
			if row.Number == 1000 || row.Number == rows {
				var stats runtime.MemStats
				runtime.GC()
				runtime.GC() // empties the pools
				runtime.ReadMemStats(&stats)
				live = append(live, int64(stats.HeapAlloc))
			}
		}
		if grown := live[1] - live[0]; grown > 8*rows {
			t.Errorf("%s: the heap grew by %d bytes over %d rows", format, grown, rows)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	const rows = 10_000
	for _, format := range slices.Sorted(maps.Keys(formats)) {
		text := list(format, rows)
		b.Run(format, func(b *testing.B) {
			for b.Loop() {
				if got, err := readAll(bytes.NewReader(text), "-", ""); err != nil || len(got) != rows {
					b.Fatal(len(got), err)
				}
			}
			b.ReportMetric(float64(b.N*rows)/b.Elapsed().Seconds(), "URLs/s")
		})
	}
}

func FuzzRead(f *testing.F) {
	for format := range formats {
		f.Add(list(format, 3), "", true)
	}
	f.Add([]byte("Title;\n;\na;b\n\"x\ny\";a.org\n"), "2", false)
	f.Add([]byte(`["a.org", null, {"url": "b.org", "tag": 1}]`), "", false)
	f.Fuzz(func(t *testing.T, text []byte, column string, isTable bool) {
		name := "-"
		if isTable {
			name = "a.csv"
		}
		rows, _ := readAll(bytes.NewReader(text), name, column)
		line := 0
		for _, row := range rows {
			if row.Number <= line || !utf8.ValidString(row.Input) || row.Meta != nil && !json.Valid(row.Meta) {
				t.Fatalf("after line %d came %+v", line, row)
			}
			line = row.Number
		}
	})
}

package urllist

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/fetchmill/fetchmill/internal/content/csv"
)

// maxSampleLines bounds the lines from which a list's format is told.
const maxSampleLines = 100

// detect tells the format from the first lines, and leaves src at the first row.
func detect(src *csv.Source, namedTable bool, column string) (format, error) {
	lines, err := sample(src)
	if err != nil {
		return nil, err
	}
	src.Replay(lines)
	first := slices.IndexFunc(lines, func(l csv.Line) bool { return !isRemark(l.Text) })
	if first >= 0 && isObject(lines[first].Text) {
		if key, found := wrappedList(lines[first:], column); found {
			return nil, csv.AtLine(lines[first].Number, "the URLs are in an array under %.60q, inside a JSON object; give the "+
				"array alone (jq '.[%.60q]' writes that)", key, key)
		}
		list, err := newObjectList([]byte(csv.Trim(lines[first].Text)), column)
		if err != nil {
			return nil, csv.AtLine(lines[first].Number, "%w", err)
		}
		list.src = src
		return list, nil
	}

	best := bestLayout(lines, column, namedTable)
	if best.header.line > 0 {
		if err := skipHeader(src, best); err != nil {
			return nil, err
		}
	}
	switch {
	case best.isTable():
		t, err := newTable(best, column)
		if err != nil {
			return nil, csv.AtLine(best.start(), "%w", err)
		}
		return &delimited{t, src, best.delimiter}, nil
	case column != "" && column != "1" && !best.named && first >= 0:
		return nil, csv.AtLine(lines[first].Number, "--column %q is not in the header, which reads %.200q", column, lines[first].Text)
	default:
		return &lineList{src: src, header: best.header.cell(0)}, nil
	}
}

// sample reads to the end of the first row with a URL, and on only as far as lines have already
// arrived, so that a slow pipe is not held up.
func sample(src *csv.Source) ([]csv.Line, error) {
	var lines []csv.Line
	for sawURL, quotes := false, 0; len(lines) < maxSampleLines && (!sawURL || quotes%2 == 1 || src.Ready()); {
		next, err := src.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		lines = append(lines, next)
		if !isObject(next.Text) {
			quotes += strings.Count(next.Text, `"`)
		}
		sawURL = sawURL || isObject(next.Text) || !isRemark(next.Text) && mentionsURL(next.Text)
	}
	return lines, nil
}

func mentionsURL(text string) bool {
	pieces := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(",;\t\"", r) })
	return slices.ContainsFunc(pieces, func(piece string) bool { return looksLikeURL(csv.Trim(piece)) })
}

// skipHeader reads past the title rows and the header.
func skipHeader(src *csv.Source, l layout) error {
	for {
		if row, err := readRecord(src, l.delimiter); err != nil || row.line >= l.header.line {
			return err
		}
	}
}

// layout is one reading of a sample as a table.
type layout struct {
	delimiter string
	// header has no cells if there is none.
	header record
	// named says that a cell of the header names a URL column.
	named bool
	rows  []record
	// width is that of the header, or else of the first row with a URL. It is 1 for a list of lines.
	width int
}

// start returns the line of the header, or else of the first row.
func (l layout) start() int {
	if l.header.line > 0 {
		return l.header.line
	}
	return l.rows[0].line
}

func (l layout) isTable() bool { return l.width > 1 }

// rank orders the readings of one sample: the right delimiter yields a header, and rows as wide as it.
func (l layout) rank() []int {
	agreeing := 0
	for _, row := range l.rows {
		if len(row.cells) == l.width && l.isTable() {
			agreeing++
		}
	}
	return []int{
		count(l.named && l.isTable()),
		count(l.named),
		count(l.isTable()),
		count(l.header.line > 0),
		agreeing,
		count(l.delimiter != ","),
		l.width,
	}
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

func bestLayout(lines []csv.Line, column string, namedTable bool) layout {
	var layouts []layout
	for _, delimiter := range []string{"\t", ";", ","} {
		layouts = append(layouts, readLayout(lines, delimiter, column, namedTable))
	}
	return slices.MaxFunc(layouts, func(a, b layout) int { return slices.Compare(a.rank(), b.rank()) })
}

func readLayout(lines []csv.Line, delimiter, column string, namedTable bool) layout {
	var rows []record
	for src, more := new(csv.Source).Replay(lines), true; more; {
		row, err := readRecord(src, delimiter) // a fault is reported when the row is read for good
		if more = err == nil; row.filled() > 0 && !row.isRemark() {
			rows = append(rows, row)
		}
	}
	return layoutOf(rows, delimiter, column, namedTable)
}

func layoutOf(rows []record, delimiter, column string, namedTable bool) layout {
	l := layout{delimiter: delimiter, rows: rows, width: 1}
	if at := findHeader(l.rows, column); at >= 0 {
		header, rows := l.rows[at], l.rows[at+1:]
		named := header.urlName(column) >= 0
		data := slices.IndexFunc(rows, record.hasURL)
		fitsData := data >= 0 && ((header.filled() > 1) == (rows[data].filled() > 1) || header.filled() == len(rows[data].cells))
		if named || header.filled() > 1 && (namedTable || fitsData) || namedTable && fitsData {
			l.header, l.rows, l.named, l.width = header, rows, named, len(header.cells)
			return l
		}
	}
	if data := slices.IndexFunc(l.rows, record.hasURL); data >= 0 {
		if row := l.rows[data]; namedTable || column != "" || !row.mayBeOneURL(delimiter) {
			l.width = len(row.cells)
		}
	}
	return l
}

// findHeader returns the likeliest header among the rows above the data, or -1: one that
// names a URL column, or else the fullest. Title rows are those above it.
func findHeader(rows []record, column string) int {
	best, bestRank := -1, []int(nil)
	var withURL []record
	hasData := slices.ContainsFunc(rows, record.hasURL)
	for i, row := range rows {
		if row.hasURL() {
			withURL = append(withURL, row)
			continue
		}
		name := row.urlName(column)
		belowData := slices.ContainsFunc(withURL, func(above record) bool {
			return name < 0 || looksLikeURL(above.cell(name)) && above.filled() >= row.filled()
		})
		if belowData || len(withURL) > maxTitleURLs {
			break
		}
		rank := []int{count(name >= 0 && row.filled() > 1), row.filled(), count(name >= 0)}
		if order := slices.Compare(rank, bestRank); order > 0 || order == 0 && hasData && len(withURL) == 0 && rank[0] == 0 {
			best, bestRank = i, rank
		}
		if bestRank[0] == 1 {
			break
		}
	}
	return best
}

// maxTitleURLs is how many title rows, such as "Site,https://example.org", may hold a URL.
const maxTitleURLs = 2

// mayBeOneURL reports whether the delimiters may belong to the URL, as in example.org/@52.5,13.4.
func (r record) mayBeOneURL(delimiter string) bool {
	whole := strings.Join(r.cells, delimiter)
	return looksLikeURL(whole) && !strings.ContainsAny(whole, " \t") && !slices.ContainsFunc(r.cells[1:], hasScheme)
}

// isRemark tells a comment, or Excel's sep= line, from a row whose first cell is # or #1.
func (r record) isRemark() bool {
	first := r.cell(0)
	return strings.HasPrefix(first, "# ") && !r.hasURL() && r.urlName("") < 1 ||
		r.filled() == 1 && (isRemark(first) && first != "" || strings.HasPrefix(first, "sep="))
}

// isRemark is true of a blank line, a comment, and the fence around a list that was pasted from Markdown.
func isRemark(text string) bool {
	text = csv.Trim(text)
	return text == "" || text[0] == '#' || strings.HasPrefix(text, "// ") || strings.HasPrefix(text, "```")
}

package datafile

import (
	"bufio"
	"errors"
	"io"
	"iter"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/content/csv"
	"github.com/fetchmill/fetchmill/internal/extract/doctree"
)

const (
	// sampleRows tell the delimiter.
	sampleRows = 100
	// maxPositions bounds a table's cells, with the empty ones that fill short rows up, and maxColumns is as many as a spreadsheet has.
	maxPositions, maxColumns = 10_000_000, 16_384
	// cellsPerPart is how much of a table is a tree at one time.
	cellsPerPart = 20_000
	// noDelimiter is in no line, and so reads a file of one column.
	noDelimiter = "\n"
)

func (f File) isTable() bool {
	isNamed := slices.Contains([]string{".csv", ".tsv", ".tab"}, f.extension())
	isDeclared := strings.HasSuffix(f.MediaType, "csv") || strings.HasSuffix(f.MediaType, "-separated-values")
	return isDeclared || isNamed && f.MediaType == "text/plain"
}

// rowsOf yields the rows that are not empty. It ends at the first error, which it yields too.
func rowsOf(text, delimiter string) iter.Seq2[[]string, error] {
	return func(yield func([]string, error) bool) {
		for src := csv.NewSource(bufio.NewReader(strings.NewReader(text))); ; {
			_, cells, err := src.Row(delimiter)
			switch {
			case errors.Is(err, io.EOF):
				return
			case err != nil:
				yield(nil, err)
				return
			case filled(cells) > 0 && !yield(cells, nil):
				return
			}
		}
	}
}

func filled(cells []string) (n int) {
	for _, cell := range cells {
		if cell != "" {
			n++
		}
	}
	return n
}

// dialect is one reading of a file's first rows.
type dialect struct {
	delimiter string
	// width is that of most rows, and agreeing their share of the sample.
	width    int
	agreeing float64
}

// dialectOf takes the delimiter that gives the most rows one width. A comma comes last, since numbers and sentences have it too.
func dialectOf(text string, delimiters []string) dialect {
	best := dialect{noDelimiter, 1, 0.3}
	for _, delimiter := range delimiters {
		rows, widths := 0, map[int]int{}
		var found dialect
		for cells, err := range rowsOf(text, delimiter) {
			if err != nil || rows == sampleRows {
				break
			}
			rows++
			widths[len(cells)]++
			if len(cells) > 1 && widths[len(cells)] >= widths[found.width] {
				found = dialect{delimiter: delimiter, width: len(cells)}
			}
		}
		if found.agreeing = float64(widths[found.width]) / float64(max(rows, 1)); found.agreeing > best.agreeing {
			best = found
		}
	}
	return best
}

// decimalColumn matches the start of a file of one column: a heading, and then numbers whose comma is their own.
var decimalColumn = regexp.MustCompile(`^[^,\r\n]+(?:[\r\n]+-?[\d.]+)*[\r\n]+-?[\d.]+,\d+(?: ?[%\p{Sc}])?(?:[\r\n]|$)`)

func readTable(f File) (Page, bool) {
	if !f.isTable() {
		return Page{}, false
	}
	text, delimiters := f.Text, []string{"\t", ";", ",", "|"}
	first, rest, _ := strings.Cut(text, "\n")
	if strings.HasPrefix(first, "sep=") && len(strings.TrimSuffix(first, "\r")) == len("sep=;") {
		text, delimiters = rest, []string{first[4:5]} // as Excel has it
	} else if decimalColumn.MatchString(text) {
		delimiters = []string{"\t", ";", "|"}
	}
	if f.Cut { // half a number would be a wrong one
		text = text[:strings.LastIndexAny(text, "\r\n")+1]
	}
	d := dialectOf(text, delimiters)
	rows, width := 0, 1
	for cells, err := range rowsOf(text, d.delimiter) {
		if err != nil && !f.Cut {
			return Page{}, false
		}
		rows, width = rows+1, max(width, len(cells))
	}
	if width > maxColumns || rows*width > maxPositions {
		return Page{}, false
	}
	return pageOf(doctree.Document{Parts: d.parts(text, width)}, f.URL)
}

// isTitle reports whether a row above the table is a remark, and not the names of its columns.
func (d dialect) isTitle(cells []string) bool {
	isShort := 2*filled(cells) <= d.width && len(cells) < d.width-1
	isComment := strings.HasPrefix(cells[0], "# ") && len(cells) != d.width
	return d.width > 1 && cells[0] != "" && (filled(cells) == 1 || isShort || isComment)
}

func (d dialect) parts(text string, width int) iter.Seq[doctree.Part] {
	return func(yield func(doctree.Part) bool) {
		var head []string
		var part doctree.Part
		rows := 0
		for cells, err := range rowsOf(text, d.delimiter) {
			switch {
			case err != nil:
			case head == nil && d.isTitle(cells):
				title := doctree.New(atom.P)
				doctree.AddLines(title, strings.Join(slices.DeleteFunc(cells, func(cell string) bool { return cell == "" }), ", "))
				if !yield(doctree.Part{Node: title}) {
					return
				}
			case head == nil:
				head = slices.Concat(cells, make([]string, width-len(cells)))
				part.Node = newTable(head)
			default:
				if rows++; rows%max(cellsPerPart/width, 2) == 0 {
					if !yield(part) {
						return
					}
					part = doctree.Part{Node: newTable(head), ContinuesTable: true}
				}
				addRow(part.Node, atom.Td, cells)
			}
		}
		if head != nil {
			yield(part)
		}
	}
}

func newTable(head []string) *html.Node {
	table := doctree.New(atom.Table)
	doctree.Add(table, atom.Tbody)
	addRow(table, atom.Th, head)
	return table
}

func addRow(table *html.Node, tag atom.Atom, cells []string) {
	row := doctree.Add(table.FirstChild, atom.Tr)
	for _, cell := range cells {
		doctree.AddLines(doctree.Add(row, tag), cell)
	}
}

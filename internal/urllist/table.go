package urllist

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fetchmill/fetchmill/internal/content/csv"
	"github.com/fetchmill/fetchmill/jobs"
)

// maxColumns is as many as a spreadsheet has.
const maxColumns = 16_384

// table turns the rows of a CSV file or a sheet into entries.
type table struct {
	header record
	// names has a distinct name for each column.
	names []string
	url   int
}

func newTable(l layout, column string) (*table, error) {
	if l.width > maxColumns {
		return nil, fmt.Errorf("the table has more than %d columns", maxColumns)
	}
	t := &table{header: l.header}
	taken := map[string]bool{}
	for i := range l.width {
		name := jobs.CleanText(l.header.cell(i))
		if name == "" {
			name = unnamed(i)
		}
		for taken[name] {
			name += "_" + strconv.Itoa(i+1)
		}
		taken[name] = true
		t.names = append(t.names, name)
	}
	var err error
	t.url, err = chooseColumn(t.names, l.rows, column)
	return t, err
}

func unnamed(column int) string { return "column_" + strconv.Itoa(column+1) }

// skips is true of a blank row, a comment, and the header, which joined files repeat.
func (t *table) skips(row record) bool {
	return row.filled() == 0 || row.isRemark() || slices.EqualFunc(row.cells, t.header.cells, strings.EqualFold)
}

// entry has the other cells as its meta, as strings, and the text of a hyperlink too.
// An empty one is left out only if its column has no name.
func (t *table) entry(row record, url string) jobs.Entry {
	fields := map[string]string{}
	for i, name := range t.names {
		cell := row.cell(i)
		if i == t.url && (cell == url || looksLikeURL(cell)) {
			continue
		}
		if cell != "" || t.header.cell(i) != "" {
			fields[name] = jobs.CleanText(cell)
		}
	}
	return jobs.Entry{Input: unwrap(url), Meta: marshalMeta(fields)}
}

// delimited is a CSV or TSV list.
type delimited struct {
	*table
	src       *csv.Source
	delimiter string
}

func (d *delimited) next() (Row, error) {
	for {
		row, err := readRecord(d.src, d.delimiter)
		switch {
		case err != nil:
			return Row{}, err
		case d.skips(row):
			continue
		case len(row.cells) > len(d.names) && record{cells: row.cells[len(d.names):]}.filled() > 0:
			return Row{}, csv.AtLine(row.line, "the row has %d cells and the table %d columns; a cell that holds %q needs double "+
				"quotes around it",
				len(row.cells), len(d.names), d.delimiter)
		}
		return lineRow(row.line, d.entry(row, row.cell(d.url))), nil
	}
}

func marshalMeta[V string | json.RawMessage](fields map[string]V) json.RawMessage {
	if len(fields) == 0 {
		return nil
	}
	meta, _ := json.Marshal(fields) // strings, and JSON that has just been parsed
	return meta
}

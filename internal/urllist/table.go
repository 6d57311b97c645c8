package urllist

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/fetchmill/fetchmill/internal/jobs"
)

// maxColumns is as many as a spreadsheet has.
const maxColumns = 16_384

// table is a CSV or TSV list.
type table struct {
	delimiter string
	header    record
	// names has a distinct name for each column.
	names []string
	url   int
}

func newTable(l layout, column string) (*table, error) {
	start := l.header.line
	if start == 0 {
		start = l.rows[0].line
	}
	if l.width > maxColumns {
		return nil, atLine(start, "the table has more than %d columns", maxColumns)
	}
	t := &table{delimiter: l.delimiter, header: l.header}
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
	if t.url, err = chooseColumn(t.names, l.rows, column); err != nil {
		return nil, atLine(start, "%w", err)
	}
	return t, nil
}

func unnamed(column int) string { return "column_" + strconv.Itoa(column+1) }

func (t *table) next(src *source) (Row, error) {
	for {
		row, err := readRecord(src, t.delimiter)
		switch {
		case err != nil:
			return Row{}, err
		case row.filled() == 0, row.isRemark(), slices.EqualFunc(row.cells, t.header.cells, strings.EqualFold):
			continue
		case len(row.cells) > len(t.names) && record{cells: row.cells[len(t.names):]}.filled() > 0:
			return Row{}, atLine(row.line, "the row has %d cells and the table %d columns; a cell that holds %q needs double quotes around it",
				len(row.cells), len(t.names), t.delimiter)
		}
		return Row{row.line, jobs.Entry{Input: unwrap(row.cell(t.url)), Meta: t.meta(row)}}, nil
	}
}

// meta holds the other cells, as strings. An empty one is left out only if its column has no name.
func (t *table) meta(row record) json.RawMessage {
	fields := map[string]string{}
	for i, name := range t.names {
		if i != t.url && (row.cell(i) != "" || t.header.cell(i) != "") {
			fields[name] = jobs.CleanText(row.cell(i))
		}
	}
	return marshalMeta(fields)
}

func marshalMeta[V string | json.RawMessage](fields map[string]V) json.RawMessage {
	if len(fields) == 0 {
		return nil
	}
	meta, _ := json.Marshal(fields) // strings, and JSON that has just been parsed
	return meta
}

// Package urllist reads lists of URLs as people have them: lines, CSV, TSV, JSON Lines, a JSON array
// and workbooks, any of them gzipped. All but workbooks are streamed, in flat memory.
package urllist

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"path"
	"strings"

	"github.com/fetchmill/fetchmill/jobs"
)

// Row is one URL of a list, which may be invalid.
type Row struct {
	// Unit and Number say where the row starts: line 3, item 3, or sheet "Shops", row 3.
	Unit   string
	Number int
	jobs.Entry
	// Notes tell the user what the list leaves out. Only its first row has any.
	Notes []string
}

// format reads the rows of one kind of list. It returns io.EOF after the last.
type format interface {
	next() (Row, error)
}

// Read yields the rows of the list in r as they arrive. The name is for messages, and its
// extension marks a table that has no header. Column is the name or number of the URL column,
// or empty to have it found. An error ends the read, and names the file, the line and the cause.
func Read(r io.Reader, name, column string) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		list, err := open(r, isTableName(name), strings.TrimSpace(column))
		for err == nil {
			var row Row
			if row, err = list.next(); err == nil && !yield(row, nil) {
				return
			}
		}
		if !errors.Is(err, io.EOF) {
			yield(Row{}, fmt.Errorf("%s: %w", name, err))
		}
	}
}

func isTableName(name string) bool {
	ext := path.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz"))
	return ext == ".csv" || ext == ".tsv"
}

func lineRow(number int, entry jobs.Entry) Row {
	return Row{Unit: "line", Number: number, Entry: entry}
}

package cli

import (
	"bufio"
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/fetchmill/fetchmill/internal/operator"
)

// csvRows quotes all text. So an empty one differs from NULL, and a reader that also splits at semicolons or tabs keeps it whole.
type csvRows struct {
	warnings
	out        *bufio.Writer
	isTerminal bool
}

// formula matches text that a spreadsheet would evaluate.
var formula = regexp.MustCompile(`^([\t\r]|[\s\p{Z}\x{FEFF}]*[-=+@＝＋－＠])`)

func (r *csvRows) Header(columns []string) {
	fields := make([]string, len(columns))
	for i, name := range columns {
		fields[i] = r.text(name)
	}
	_ = r.line(fields) // the writer keeps its error for Flush
}

func (r *csvRows) Row(cells []operator.Cell) error {
	fields := make([]string, len(cells))
	for i, cell := range cells {
		switch value := cell.Value().(type) {
		case nil:
		case bool:
			fields[i] = strconv.FormatBool(value)
		default:
			fields[i] = string(cell.Text)
			if !cell.IsNumber() {
				fields[i] = r.text(fields[i])
			}
		}
	}
	return r.line(fields)
}

func (r *csvRows) text(text string) string {
	if formula.MatchString(text) {
		text = "'" + text
	}
	if r.isTerminal {
		text = printable(text)
	}
	return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
}

// line is never blank, since readers pass over such a row.
func (r *csvRows) line(fields []string) error {
	_, err := r.out.WriteString(cmp.Or(strings.Join(fields, ","), `""`) + "\n")
	return err
}

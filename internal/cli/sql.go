package cli

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/fetchmill/fetchmill/internal/operator"
)

type sqlCommand struct {
	Query string `arg:"" help:"One statement over the views pages, versions, fetches, jobs, batches and links, or the function search; - reads it from standard input."`
	JSON  bool   `help:"Print one JSON object for each row."`
	CSV   bool   `name:"csv" help:"Print CSV. Text that a spreadsheet would take for a formula gets an apostrophe before it."`
}

func (*sqlCommand) Help() string {
	return `Examples:

    fetchmill sql "SELECT url, title FROM pages LIMIT 10"
    fetchmill sql --json "SELECT error, count(*) FROM jobs GROUP BY 1"
    fetchmill sql --csv "SELECT url, title FROM pages" > pages.csv
    fetchmill sql - < report.sql`
}

func (c *sqlCommand) Run(ctx context.Context, a *app) error {
	if c.CSV && c.JSON {
		return wrongUsage("give --csv or --json, and not both")
	}
	if c.Query == standardInput {
		text, err := readQuery(ctx)
		if err != nil {
			return err
		}
		c.Query = text
	}
	if strings.TrimSpace(c.Query) == "" {
		return wrongUsage("the query is empty")
	}
	err := a.withClient(ctx, func(cl *operator.Client) error { return c.print(ctx, cl) })
	if !errors.Is(err, operator.ErrViewsOnly) {
		return err
	}
	cl, err := operator.New(ctx, a.servers) // the views are all that a query needs
	if err != nil {
		return err
	}
	defer cl.Close()
	return c.print(ctx, cl)
}

func (c *sqlCommand) print(ctx context.Context, cl *operator.Client) error {
	if c.CSV {
		rows := &csvRows{out: bufio.NewWriter(os.Stdout), isTerminal: term.IsTerminal(int(os.Stdout.Fd()))}
		return errors.Join(cl.Store.Reports.Query(ctx, c.Query, rows), rows.out.Flush())
	}
	if c.JSON {
		rows := &jsonRows{out: bufio.NewWriter(os.Stdout)}
		return errors.Join(cl.Store.Reports.Query(ctx, c.Query, rows), rows.out.Flush())
	}
	rows := &textRows{table: newTable()}
	return errors.Join(cl.Store.Reports.Query(ctx, c.Query, rows), rows.Flush())
}

// readQuery reads standard input, and gives up on it at Ctrl-C.
func readQuery(ctx context.Context) (string, error) {
	var text []byte
	read := make(chan error, 1)
	go func() {
		var err error
		text, err = io.ReadAll(os.Stdin)
		read <- err
	}()
	select {
	case err := <-read:
		return strings.TrimPrefix(string(text), "\uFEFF"), err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// alignedBytes bounds how much is held back to line its columns up.
const alignedBytes = 1 << 20

type textRows struct {
	warnings
	table
	held int
}

func (r *textRows) Header(columns []string) { r.row(columns...) }

func (r *textRows) Row(cells []operator.Cell) error {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		texts[i] = string(cell.Text)
		r.held += len(cell.Text) + 1
	}
	if r.row(texts...); r.held < alignedBytes {
		return nil
	}
	r.held = 0
	return r.Flush()
}

// jsonRows keeps the query's order of columns, which a map would not.
type jsonRows struct {
	warnings
	out     *bufio.Writer
	columns []string
	line    bytes.Buffer
}

// warnings shows the server's warnings on standard error.
type warnings struct{}

func (warnings) Warn(message string) { note("Warning: %s", oneLine(message)) }

func (r *jsonRows) Header(columns []string) { r.columns = columns }

func (r *jsonRows) Row(cells []operator.Cell) error {
	r.line.Reset()
	r.line.WriteByte('{')
	encoder := jsonEncoder(&r.line)
	for i, cell := range cells {
		if i > 0 {
			r.line.WriteByte(',')
		}
		if err := encoder.Encode(r.columns[i]); err != nil {
			return err
		}
		r.line.Truncate(r.line.Len() - len("\n"))
		r.line.WriteByte(':')
		if err := encoder.Encode(cell.Value()); err != nil {
			return err
		}
		r.line.Truncate(r.line.Len() - len("\n"))
	}
	r.line.WriteString("}\n")
	_, err := r.line.WriteTo(r.out)
	return err
}

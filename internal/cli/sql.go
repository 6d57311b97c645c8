package cli

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"os"

	"github.com/fetchmill/fetchmill/internal/client"
	"github.com/fetchmill/fetchmill/internal/store"
)

type sqlCommand struct {
	Query string `arg:"" help:"One statement over the views pages, versions, fetches, jobs, batches and links, or the function search."`
	JSON  bool   `help:"Print one JSON object for each row."`
}

func (*sqlCommand) Help() string {
	return `Examples:

    fetchmill sql "SELECT url, title FROM pages LIMIT 10"
    fetchmill sql --json "SELECT error, count(*) FROM jobs GROUP BY 1"`
}

func (c *sqlCommand) Run(ctx context.Context, a *app) error {
	return a.withClient(ctx, func(cl *client.Client) error {
		if c.JSON {
			rows := &jsonRows{out: bufio.NewWriter(os.Stdout)}
			return errors.Join(cl.Query(ctx, c.Query, rows), rows.out.Flush())
		}
		rows := &textRows{table: newTable()}
		return errors.Join(cl.Query(ctx, c.Query, rows), rows.Flush())
	})
}

// alignedBytes bounds how much is held back to line its columns up.
const alignedBytes = 1 << 20

type textRows struct {
	table
	held int
}

func (r *textRows) Header(columns []string) { r.row(columns...) }

func (r *textRows) Row(cells []store.Cell) error {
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
	out     *bufio.Writer
	columns []string
	line    bytes.Buffer
}

func (r *jsonRows) Header(columns []string) { r.columns = columns }

func (r *jsonRows) Row(cells []store.Cell) error {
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

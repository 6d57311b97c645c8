package migrations_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/testenv"
)

// The part of columnsFile after columnsHeading is written from the comments of the views.
const (
	columnsFile    = "../docs/sql.md"
	columnsHeading = "\n## Columns\n"
)

const selectColumns = `
	SELECT c.relname, coalesce(obj_description(c.oid), ''),
	       a.attname, format_type(a.atttypid, NULL), coalesce(col_description(c.oid, a.attnum), '')
	FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid
	WHERE c.relkind = 'v' AND c.relnamespace = 'public'::regnamespace
	ORDER BY c.relname <> 'pages', c.relname, a.attnum`

type viewColumn struct {
	View, About, Name, Type, Meaning string
}

func TestColumnsPageIsCurrent(t *testing.T) {
	conn, err := pgx.Connect(t.Context(), testenv.Database(t))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(t.Context())
	rows, _ := conn.Query(t.Context(), selectColumns) // rows carry the error
	columns, err := pgx.CollectRows(rows, pgx.RowToStructByPos[viewColumn])
	if err != nil {
		t.Fatal(err)
	}
	for _, column := range columns {
		if column.Meaning == "" {
			t.Errorf("%s.%s has no comment", column.View, column.Name)
		}
	}
	written, err := os.ReadFile(columnsFile)
	if err != nil {
		t.Fatal(err)
	}
	prose, _, _ := strings.Cut(string(written), columnsHeading)
	want := prose + columnsHeading + columnsReference(columns)
	if *update {
		if err := os.WriteFile(columnsFile, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if string(written) != want {
		t.Error("the columns in docs/sql.md are out of date; run `make docs`")
	}
}

// columnsReference has a table for each view. A column that is the same as in pages is only named.
func columnsReference(columns []viewColumn) string {
	asText := strings.NewReplacer("|", `\|`, "<", "&lt;", "*", `\*`)
	var views []viewColumn
	rows, asInPages := map[string][]string{}, map[string][]string{}
	for _, column := range columns {
		if len(views) == 0 || views[len(views)-1].View != column.View {
			views = append(views, column)
		}
		dataType := strings.Replace(column.Type, "timestamp with time zone", "timestamptz", 1)
		row := fmt.Sprintf("| `%s` %s | %s |\n", column.Name, dataType, asText.Replace(column.Meaning))
		if slices.Contains(rows["pages"], row) {
			asInPages[column.View] = append(asInPages[column.View], "`"+column.Name+"`")
		} else {
			rows[column.View] = append(rows[column.View], row)
		}
	}
	var page strings.Builder
	page.WriteString("\n`make docs` writes these from the views' comments, which `\\d+ pages` shows in psql.\n")
	for _, first := range views {
		fmt.Fprintf(&page, "\n### %s\n\n%s", first.View, first.About)
		if same := asInPages[first.View]; same != nil {
			fmt.Fprintf(&page, " As in `pages`, it has %s.", strings.Join(same, ", "))
		}
		fmt.Fprintf(&page, "\n\n| Column | Holds |\n|---|---|\n%s", strings.Join(rows[first.View], ""))
	}
	return page.String()
}

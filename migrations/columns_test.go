package migrations_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/testenv"
)

const columnsFile = "../docs/columns.md"

const selectColumns = `
	SELECT c.relname, coalesce(obj_description(c.oid), ''),
	       a.attname, format_type(a.atttypid, NULL), coalesce(col_description(c.oid, a.attnum), '')
	FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid
	WHERE c.relkind = 'v' AND c.relnamespace = 'public'::regnamespace
	ORDER BY c.relname <> 'pages', c.relname, a.attnum`

func TestColumnsPageIsCurrent(t *testing.T) {
	conn, err := pgx.Connect(t.Context(), testenv.Database(t))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(t.Context())
	var page strings.Builder
	page.WriteString("# Columns\n\nThe columns of the [views](sql.md). `make docs` writes this page from their comments in the schema.\n")
	asText := strings.NewReplacer("|", `\|`, "<", "&lt;", "*", `\*`)
	var view, about, column, dataType, meaning, lastView string
	rows, _ := conn.Query(t.Context(), selectColumns) // rows carry the error
	_, err = pgx.ForEachRow(rows, []any{&view, &about, &column, &dataType, &meaning}, func() error {
		if meaning == "" {
			t.Errorf("%s.%s has no comment", view, column)
		}
		if view != lastView {
			fmt.Fprintf(&page, "\n## %s\n\n%s\n\n| Column | Type | Holds |\n|---|---|---|\n", view, about)
		}
		lastView = view
		dataType = strings.Replace(dataType, "timestamp with time zone", "timestamptz", 1)
		fmt.Fprintf(&page, "| `%s` | %s | %s |\n", column, dataType, asText.Replace(meaning))
		return nil
	})
	if err == nil && *update {
		err = os.WriteFile(columnsFile, []byte(page.String()), 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	if written, _ := os.ReadFile(columnsFile); string(written) != page.String() {
		t.Error("docs/columns.md is out of date; run `make docs`")
	}
}

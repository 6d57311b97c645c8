package migrations_test

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/local/pgserver"
	"github.com/fetchmill/fetchmill/internal/testenv"
)

var update = flag.Bool("update", false, "write docs/schema.sql and the columns in docs/sql.md")

const schemaFile = "../docs/schema.sql"

func TestMain(m *testing.M) { testenv.Main(m) }

var (
	serverVersion = regexp.MustCompile(`Dumped from database version (\d+)`)
	noise         = regexp.MustCompile(`(?m)^(--( (Name: |Dumped |PostgreSQL ).*)?|\\(un)?restrict .*|SET .*|SELECT pg_catalog.*` +
		`|ALTER TABLE ONLY .* SET (STATISTICS|STORAGE|COMPRESSION) .*|CREATE COLLATION .*)\n+`)
	blankLines = regexp.MustCompile(`\n{3,}`)
	// object finds the name of each thing that the schema has, and of each column of a table.
	object = regexp.MustCompile(`(?m)^CREATE (UNIQUE )?\w+ [\w.]+|^    [a-z_0-9]+ (big|small|integer|text|uuid|bool|time|json|bytea)`)
)

func TestSchemaFileIsCurrent(t *testing.T) {
	binaries, err := pgserver.Find(testenv.Dir(t))
	if err != nil {
		t.Fatal(err)
	}
	pgDump := testenv.Command{Program: filepath.Join(binaries.Dir, "pg_dump")}
	dump := pgDump.Output(t, "--schema-only", "--no-owner", "--no-privileges", testenv.Database(t))
	head := "-- Today's schema as Postgres " + serverVersion.FindStringSubmatch(dump)[1] + " shows it, less its storage settings.\n" +
		"-- `make docs` writes it from the migrations, whose comments give the reasons.\n\n"
	schema := head + strings.TrimSpace(blankLines.ReplaceAllString(noise.ReplaceAllString(dump, ""), "\n\n")) + "\n"
	if *update {
		if err := os.WriteFile(schemaFile, []byte(schema), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	written, err := os.ReadFile(schemaFile)
	if err != nil {
		t.Fatal(err)
	}
	isCurrent := string(written) == schema
	if !strings.HasPrefix(string(written), head) { // another major version spells the same definitions differently
		names := func(sql string) []string { return slices.Sorted(slices.Values(object.FindAllString(sql, -1))) }
		isCurrent = slices.Equal(names(string(written)), names(schema))
	}
	if !isCurrent {
		t.Error("docs/schema.sql is out of date; run `make docs`")
	}
}

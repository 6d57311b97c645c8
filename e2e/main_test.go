// Package e2e tests the built program as its users run it.
package e2e

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testenv"
)

func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "6") // these tests mostly wait; -parallel still overrides it
	testenv.Main(m)
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantRows runs a query through `fetchmill sql --json`, and compares the lines that it prints.
func wantRows(t testing.TB, fetchmill testenv.Command, query string, want ...string) {
	t.Helper()
	if got := sqlRows(t, fetchmill, query); !slices.Equal(got, want) {
		t.Fatalf("%s\ngave %q\nwant %q", query, got, want)
	}
}

func sqlRows(t testing.TB, fetchmill testenv.Command, query string) []string {
	t.Helper()
	return strings.FieldsFunc(fetchmill.Output(t, "sql", "--json", query), func(r rune) bool { return r == '\n' })
}

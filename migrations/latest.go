package migrations

import (
	"io/fs"

	"github.com/pressly/goose/v3"
)

// Latest is the number of the last migration, and so the version of this program's schema.
var Latest = func() int {
	names, _ := fs.Glob(Files, "*.sql")
	number, _ := goose.NumericComponent(names[len(names)-1])
	return int(number)
}()

// Package migrations embeds the SQL that builds the schema.
//
// Tables have singular names and views plural ones. A role named fetchmill
// has the schema fetchmill first on its search path, and must still get the views.
package migrations

import "embed"

// Files holds the migrations, in goose's format.
//
//go:embed *.sql
var Files embed.FS

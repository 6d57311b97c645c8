// Command fetchmill turns URLs into a Markdown corpus in Postgres.
package main

import "github.com/fetchmill/fetchmill/internal/cli"

func main() { cli.Main() }

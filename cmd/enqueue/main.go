// Command enqueue is `fetchmill enqueue` as a program of its own.
package main

import "github.com/fetchmill/fetchmill/internal/cli"

func main() { cli.Main("enqueue") }

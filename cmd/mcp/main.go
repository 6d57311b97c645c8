// Command mcp is `fetchmill mcp` as a program of its own.
package main

import "github.com/fetchmill/fetchmill/internal/cli"

func main() { cli.Main("mcp") }

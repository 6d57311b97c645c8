// Command worker is `fetchmill worker` as a program of its own.
package main

import "github.com/fetchmill/fetchmill/internal/cli"

func main() { cli.Main("worker") }

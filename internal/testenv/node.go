package testenv

import (
	"os"
	"testing"
)

// NodeProject copies a folder that has a package.json, installs its packages without running their scripts, and returns the copy.
func NodeProject(t testing.TB, source string) string {
	t.Helper()
	dir := Dir(t)
	check(t, os.CopyFS(dir, os.DirFS(source)))
	Command{Program: "npm", Dir: dir}.Output(t, "install", "--ignore-scripts", "--no-audit", "--no-fund")
	return dir
}

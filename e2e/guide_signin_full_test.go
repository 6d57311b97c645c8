//go:build full

package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

func TestFullGuideSignsIn(t *testing.T) {
	const section = "A wiki behind a sign-in"
	w, dir := newWiki(t, signOutLink, testweb.Status(http.StatusNotFound)), testenv.Dir(t)
	w.page("/", "Wiki", "/p/", "/p/a?do=edit")
	shell, _ := localMode(t)
	check(t, os.Symlink(testenv.Binary(t), filepath.Join(dir, "fetchmill")))
	shell.Program, shell.Dir = "bash", dir
	shell.Env = append(shell.Env, "PATH="+dir+":"+os.Getenv("PATH"),
		"FETCHMILL_ALLOW_PRIVATE="+siteName(w.Site), "FETCHMILL_ALLOW_PORTS=any", "FETCHMILL_SITE_RPM=0")
	signIn := func() { check(t, os.Rename(w.signIn(), filepath.Join(dir, "cookies.txt"))) }
	run := func(block string, code int) {
		t.Helper()
		command, output, _ := strings.Cut(strings.TrimPrefix(block, "$ "), "\n")
		result := shell.Run(t, "-ec", strings.ReplaceAll(command, "https://wiki.example.org", string(w.URL(""))))
		if result.Code != code {
			t.Fatalf("%s gave %+v", command, result)
		}
		for part := range strings.SplitSeq(output, "…") {
			wantParts(t, result.Stdout+result.Stderr, strings.TrimSpace(part))
		}
	}

	blocks := guideBlocks(t, section, "console")
	signIn()
	run(blocks[0], 0)
	signIn()
	run(blocks[1], 4)
	run(blocks[2], 0)
	if w.Hits("/p/a?do=edit")+w.Hits("/logout") > 0 {
		t.Errorf("the crawl has acted: %v", w.Requests())
	}
}

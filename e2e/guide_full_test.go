//go:build full

package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

// guideBlocks returns the code blocks in a language under the heading of the guide that begins so.
func guideBlocks(t *testing.T, heading, language string) (blocks []string) {
	guide, err := os.ReadFile(filepath.Join(testenv.Root(t), "docs/guide.md"))
	check(t, err)
	_, section, _ := strings.Cut(string(guide), "\n## "+heading)
	section, _, _ = strings.Cut(section, "\n## ")
	for _, block := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(section, -1) {
		blocks = append(blocks, block[1])
	}
	if blocks == nil {
		t.Fatalf("%q has no block of %s", heading, language)
	}
	return blocks
}

// TestFullGuide changes only the guide's addresses and times. Its receiver verifies each signature with npm's standardwebhooks.
func TestFullGuide(t *testing.T) {
	site, dir, port := newLinkedSite(t), testenv.Dir(t), fmt.Sprint(testenv.Port(t))
	limit := func(sacks int) {
		site.Handle("/docs/limits", testweb.Serve("text/markdown", fmt.Sprintf("# Limits\n\nThe rate limit is %d sacks an hour.\n", sacks)))
	}
	limit(60)
	site.tagged("/docs/", "Docs", site.url("/docs/limits"), site.tagged("/docs/api", "API"), site.tagged("/docs/legacy", "Legacy"))

	shell, _ := localMode(t)
	check(t, os.Symlink(testenv.Binary(t), filepath.Join(dir, "fetchmill")))
	check(t, os.WriteFile(filepath.Join(dir, "package.json"), []byte("{}"), 0o600))
	shell.Program, shell.Dir = "bash", dir
	shell.Env = append(shell.Env, "PATH="+dir+":"+os.Getenv("PATH"), "npm_config_ignore_scripts=true", "npm_config_audit=false",
		"FETCHMILL_ALLOW_PRIVATE="+siteName(site.Site), "FETCHMILL_ALLOW_PORTS=any", "FETCHMILL_SITE_RPM=0")
	ours := strings.NewReplacer("https://example.org", site.url(""), "8787", port, "--every 1d", "--every 2s")
	run := func(script string, want ...string) testenv.Result {
		t.Helper()
		result := shell.Run(t, "-ec", ours.Replace(script))
		for _, text := range want {
			if text = ours.Replace(text); !strings.Contains(result.Stdout, text) {
				t.Errorf("%s printed no %q in:\n%s", script, text, result.Stdout)
			}
		}
		if result.Code != 0 {
			t.Fatalf("%s gave %+v", script, result)
		}
		return result
	}

	run(guideBlocks(t, "1.", "sh")[0], "1 URL given, 3 found")
	run(guideBlocks(t, "2.", "sh")[0], "60 sacks")
	_, since, _ := strings.Cut(run(guideBlocks(t, "3.", "sh")[0]).Stderr, "To follow on from here: --changed-since ")

	limit(90)
	site.Handle("/docs/legacy", testweb.Status(404))
	printed := regexp.MustCompile(`(?m)^(?:[-+]The.*|\{"op":"delete".*|  failed.*)$`)
	for _, block := range guideBlocks(t, "4.", "console") {
		command, output, _ := strings.Cut(strings.TrimPrefix(block, "$ "), "\n")
		run(strings.Replace(command, "2026-05-01T09:30:00Z", strings.TrimSpace(since), 1), printed.FindAllString(output, -1)...)
	}

	check(t, os.WriteFile(filepath.Join(dir, "receiver.mjs"), []byte(ours.Replace(guideBlocks(t, "5.", "js")[0])), 0o600))
	session := shell.Start(t, "-ec", "trap 'kill $!' EXIT\n"+ours.Replace(guideBlocks(t, "5.", "sh")[0])+"wait")
	defer session.Stop()
	session.Await(`"same":3`)
	limit(120)
	testenv.Eventually(t, "the receiver exports the edit, and no other page", func() bool {
		files, _ := filepath.Glob(filepath.Join(dir, "changes-*.jsonl"))
		for _, file := range files {
			if changes, _ := os.ReadFile(file); strings.Contains(string(changes), "120 sacks") && !strings.Contains(string(changes), "/docs/api") {
				return true
			}
		}
		return false
	})
	session.Await(`{"new":0,"changed":1,"same":2,"gone":0}`)

	response, err := http.Post("http://127.0.0.1:"+port, "application/json", strings.NewReader(`{"data": {"batch": "docs"}}`))
	check(t, err)
	defer response.Body.Close()
	if response.StatusCode != http.StatusUnauthorized {
		t.Errorf("a POST with no signature got %s", response.Status)
	}
}

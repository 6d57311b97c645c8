//go:build full

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

// TestFullGuideToMeaning changes only the guide's addresses. Its server is scripted, and knows a few synonyms.
func TestFullGuideToMeaning(t *testing.T) {
	t.Parallel()
	site, server, dir := newLinkedSite(t), testweb.NewEmbedder(t), testenv.Dir(t)
	site.Handle("/docs/limits", limitsPage(60))
	site.tagged("/docs/", "Docs", site.url("/docs/limits"), site.tagged("/docs/api", "API"))

	fetchmill, _ := localMode(t)
	fetchmill.Env = append(fetchmill.Env, "FETCHMILL_ALLOW_PRIVATE="+siteName(site.Site), "FETCHMILL_ALLOW_PORTS=any", "FETCHMILL_SITE_RPM=0")
	check(t, os.Symlink(testenv.Binary(t), filepath.Join(dir, "fetchmill")))
	shell := fetchmill
	shell.Program, shell.Env = "bash", append(shell.Env, "PATH="+dir+":"+os.Getenv("PATH"))
	ours := strings.NewReplacer("https://example.org", site.url(""), "http://localhost:11434/v1", server.URL)
	const heading = "Ask by meaning"
	commands := guideBlocks(t, heading, "sh")

	shell.Output(t, "-ec", ours.Replace(commands[0]))
	awaitEmbedded := func() {
		testenv.Eventually(t, "all vectors", func() bool {
			return strings.Contains(fetchmill.Output(t, "status"), "every page is embedded")
		})
	}
	awaitEmbedded()
	wantParts(t, shell.Output(t, "-ec", commands[1]), "60 sacks")
	call := objectOf(t, guideBlocks(t, heading, "json")[0])
	matches := startMCP(t, fetchmill).own(t, "search_pages", call).list("matches")
	if len(matches) == 0 {
		t.Fatal("the agent finds nothing")
	}
	matches[0].want(t, object{"url": site.url("/docs/limits"), "section": "Limits > Rate"})

	server.Take()
	site.Handle("/docs/limits", limitsPage(90))
	fetchmill.Output(t, "enqueue", "--batch", "docs", "--refresh")
	awaitEmbedded()
	if sent := server.Take(); len(sent) != 1 || !strings.Contains(sent[0], "90 sacks") {
		t.Errorf("after an edit, the server got %q", sent)
	}
}

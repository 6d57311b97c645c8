//go:build full

package tiers

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

func TestFullRealReact(t *testing.T) {
	dir := testenv.NodeProject(t, "testdata/react")
	node := testenv.Command{Program: "node", Dir: dir}
	esbuild := testenv.Command{Program: filepath.Join(dir, "node_modules", ".bin", "esbuild"), Dir: dir}
	bundle := esbuild.Output(t, "app.jsx", "--bundle", "--minify", "--jsx=automatic")

	site := testweb.NewSite(t)
	site.Handle("/app.js", testweb.Serve("text/javascript", bundle))
	site.Handle("/api", testweb.Delay(500*time.Millisecond, testweb.Text(story)))
	const head, root = `<!doctype html><title>App</title><script defer src="/app.js"></script>`, `<div id="root"></div>`
	for path, page := range map[string]string{
		"/bare":     head + root,
		"/framed":   head + strings.Repeat(chrome, 20) + root + strings.Repeat(imprint, 20),
		"/streamed": node.Output(t, "stream.js", story),
	} {
		t.Run(path[1:], func(t *testing.T) {
			result := fetchURL(t, browse(site.Handle(path, testweb.HTML(page))))
			markdown := wantPage(t, result, jobs.TierBrowser, "# The ledger", story).Markdown
			if wantHits(t, site, path, 1); strings.Contains(markdown, "Loading") || strings.Contains(markdown, "Shop") {
				t.Errorf("Markdown = %q", markdown)
			}
		})
	}
}

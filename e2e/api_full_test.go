//go:build full

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testenv"
)

func TestFullAPIWithRealClients(t *testing.T) {
	t.Parallel()
	dir := testenv.NodeProject(t, "testdata/apiclients")
	node := testenv.Command{Program: "node", Dir: dir}
	api := serveAPI(runningFleet(t, 1), "--site-rpm", "0", "--site-concurrency", "8")

	t.Run("firecrawl", func(t *testing.T) {
		node.Output(t, "--experimental-websocket", "firecrawl.js", api.origin, string(apiSite(t).URL("")))
	})
	t.Run("generated", func(t *testing.T) {
		check(t, os.WriteFile(filepath.Join(dir, "openapi.json"), []byte(api.send("GET /openapi.json", nil).body), 0o600))
		node.Output(t, "node_modules/.bin/openapi-typescript", "openapi.json", "--output", "schema.d.ts")
		node.Output(t, "node_modules/.bin/tsc", "--strict", "--skipLibCheck", "--module", "nodenext", "--target", "es2022", "generated.ts")
		node.Output(t, "generated.js", api.origin, string(apiSite(t).URL("")))
	})
}

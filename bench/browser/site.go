package main

import (
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/fetchmill/fetchmill/internal/testweb"
)

const (
	sections = 40
	shell    = `<!doctype html><html lang=en><title>A guide</title><script defer src=/app.js></script><div id=root></div>`
)

//go:embed node
var nodeFiles embed.FS

// newSite installs the npm packages in folder, builds the React page there, and serves it on loopback.
func newSite(ctx context.Context, folder string) (*httptest.Server, error) {
	files, _ := fs.Sub(nodeFiles, "node")
	if err := os.CopyFS(folder, files); err != nil {
		return nil, err
	}
	for _, line := range [][]string{
		{"npm", "install", "--ignore-scripts", "--no-audit", "--no-fund"},
		{filepath.Join(folder, "node_modules", ".bin", "esbuild"), "app.jsx", "--bundle", "--minify", "--jsx=automatic", "--outfile=app.js"},
	} {
		command := exec.CommandContext(ctx, line[0], line[1:]...)
		command.Dir = folder
		if output, err := command.CombinedOutput(); err != nil {
			return nil, fmt.Errorf("%s: %w\n%s", line[0], err, output)
		}
	}
	script, err := os.ReadFile(filepath.Join(folder, "app.js"))
	if err != nil {
		return nil, err
	}
	routes := http.NewServeMux()
	routes.Handle("/{$}", testweb.HTML(shell))
	routes.Handle("/app.js", testweb.Serve("text/javascript", string(script)))
	routes.Handle("/api", testweb.Serve("application/json", article()))
	return httptest.NewServer(routes), nil
}

func article() string {
	type section struct {
		Title string `json:"title"`
		Text  string `json:"text"`
	}
	all := make([]section, sections)
	for i := range all {
		all[i] = section{fmt.Sprint("Part ", i+1), strings.Repeat("The mill turns as long as the river runs. ", 10)}
	}
	encoded, _ := json.Marshal(all)
	return string(encoded)
}

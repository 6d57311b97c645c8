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
	"sync/atomic"

	"github.com/fetchmill/fetchmill/internal/testweb"
)

const shell = `<!doctype html><html lang=en><title>A guide</title><script type=module src=/app.js></script><div id=root></div>`

//go:embed node
var nodeFiles embed.FS

// buildApp installs the npm packages in folder, builds the React application there, and returns its routes.
func buildApp(ctx context.Context, folder string, sections int) (http.Handler, error) {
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
	routes.Handle("/items/", testweb.HTML(shell))
	routes.Handle("/app.js", testweb.WithHeader("Cache-Control", "public, max-age=31536000, immutable",
		testweb.WithHeader("Content-Encoding", "gzip", testweb.Serve("text/javascript", testweb.Compress("gzip", string(script))))))
	routes.Handle("/api/", testweb.WithHeader("Cache-Control", "no-store", testweb.Serve("application/json", article(sections))))
	return routes, nil
}

// origin serves the application to one side on loopback, and counts the bytes of its bodies.
type origin struct {
	*httptest.Server

	sent atomic.Int64
}

func newOrigin(app http.Handler) *origin {
	o := &origin{}
	o.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		app.ServeHTTP(countingWriter{w, &o.sent}, r)
	}))
	return o
}

type countingWriter struct {
	http.ResponseWriter

	sent *atomic.Int64
}

func (w countingWriter) Write(body []byte) (int, error) {
	w.sent.Add(int64(len(body)))
	return w.ResponseWriter.Write(body)
}

func article(sections int) string {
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

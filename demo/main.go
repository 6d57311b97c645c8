// Demo serves a small site on loopback, with a page for each tier, while it
// runs a command. The command gets --allow-host and the pages' URLs:
//
//	go run ./demo bin/fetchmill enqueue
package main

import (
	"embed"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
)

//go:embed site
var files embed.FS

func site() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("/guide", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Vary", "Accept")
		if !strings.Contains(r.Header.Get("Accept"), "text/markdown") {
			http.Error(w, "This page comes only as text/markdown.", http.StatusNotAcceptable)
			return
		}
		w.Header().Set("Content-Type", "text/markdown; charset=utf-8")
		http.ServeFileFS(w, r, files, "site/guide.md")
	})
	for path, name := range map[string]string{"/article": "article.html", "/app": "app.html", "/app.js": "app.js", "/prices": "prices.json"} {
		mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, files, "site/"+name) })
	}
	return mux
}

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		log.Fatal("usage: demo COMMAND [ARGUMENT...]")
	}
	server := httptest.NewServer(site())
	cmd := exec.Command(os.Args[1], os.Args[2:]...)
	cmd.Args = append(cmd.Args, "--allow-host", server.Listener.Addr().String(), server.URL+"/guide", server.URL+"/article", server.URL+"/app")
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		log.Fatalf("%s: %v", os.Args[1], err)
	}
}

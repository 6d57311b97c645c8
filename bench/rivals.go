package main

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"runtime"
	"slices"
)

const (
	// concurrency is how many fetches each rival has under way.
	concurrency   = "--concurrency=32"
	mdreamVersion = "1.7.2"
)

//go:embed peers/mdream.mjs peers/spider.py peers/requirements.txt
var peerFiles embed.FS

// rival is a program that takes a file of URLs, and writes a line of JSON with the url and markdown of each.
type rival struct {
	name string
	args []string
	// bare says that it only fetches and converts, and so is also compared with our worker alone.
	bare bool
}

// collies returns the program in ./rival, with and without its costly options. dnsServer is empty if the sites have no names.
func (b *bench) collies(dnsServer string) (full, lean rival) {
	program, dns := b.path("rival"), "-dns-server="+dnsServer
	return rival{name: "the rival", args: []string{program, dns}}, rival{name: "the lean rival", args: []string{program, dns, "-lean"}}
}

// installPeers returns the rivals in other languages than Go.
func (b *bench) installPeers(ctx context.Context) ([]rival, error) {
	files, _ := fs.Sub(peerFiles, "peers")
	if err := os.CopyFS(b.path("peers"), files); err != nil {
		return nil, err
	}
	// Before Node 22, npm leaves mdream's native build out unless it is named.
	native := "@mdream/rust-linux-" + map[string]string{"amd64": "x64", "arm64": "arm64"}[runtime.GOARCH] + "-gnu"
	for _, line := range [][]string{
		{"npm", "install", "--prefix=.", "--ignore-scripts", "--no-audit", "--no-fund", "mdream@" + mdreamVersion, native + "@" + mdreamVersion},
		{"uv", "venv", "--no-python-downloads"},
		{"uv", "pip", "install", "--python=.venv", "--compile-bytecode", "--requirements=requirements.txt"},
	} {
		command := exec.CommandContext(ctx, line[0], line[1:]...)
		command.Dir = b.path("peers")
		if output, err := command.CombinedOutput(); err != nil {
			return nil, fmt.Errorf("install the peers with %s: %w\n%s", line[0], err, output)
		}
	}
	return []rival{
		{name: "mdream behind fetch", args: []string{"node", b.path("peers/mdream.mjs"), "--client=fetch"}, bare: true},
		{name: "mdream behind node:http", args: []string{"node", b.path("peers/mdream.mjs"), "--client=http"}, bare: true},
		{name: "Scrapy with trafilatura", args: []string{b.path("peers/.venv/bin/python"), "-Wignore", b.path("peers/spider.py")}},
	}, nil
}

func (r rival) command(ctx context.Context, urls string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, r.args[0], slices.Concat(r.args[1:], []string{concurrency, urls})...)
	cmd.Stderr = os.Stderr
	return cmd
}

// run takes the rival through a list. Its start is left out, as ours is: that is the CPU which it takes for an empty list.
func (r rival) run(ctx context.Context, urls string) (theirs spent, pages []page, err error) {
	var lines bytes.Buffer
	cmd := r.command(ctx, urls)
	cmd.Stdout = &lines
	if theirs, err = spend(cmd); err != nil {
		return theirs, nil, err
	}
	start, err := spend(r.command(ctx, os.DevNull))
	if err != nil {
		return theirs, nil, err
	}
	theirs.cpu -= start.cpu
	for line := range bytes.Lines(lines.Bytes()) {
		var p page
		if err := json.Unmarshal(line, &p); err != nil {
			return theirs, nil, err
		}
		pages = append(pages, p)
	}
	return theirs, pages, nil
}

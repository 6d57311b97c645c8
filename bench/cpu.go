package main

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// noBudget is all that differs from the default settings when CPU is measured.
var noBudget = []string{"--site-rpm", "0", "--site-concurrency", "8", "--render", "never"}

// loadSaved returns the size of the pages' HTML.
func (b *bench) loadSaved() (htmlBytes int64, err error) {
	paths, _ := filepath.Glob(filepath.Join(b.pagesDir, "html", "*.html.gz"))
	if len(paths) == 0 {
		return 0, fmt.Errorf("-pages: there is no html/*.html.gz in %q", b.pagesDir)
	}
	b.web.saved = make([][]byte, len(paths))
	for i, path := range paths {
		if b.web.saved[i], err = os.ReadFile(path); err != nil {
			return 0, err
		}
		htmlBytes += int64(binary.LittleEndian.Uint32(b.web.saved[i][len(b.web.saved[i])-4:])) // gzip's trailer
	}
	return htmlBytes, nil
}

func (b *bench) realPages(ctx context.Context) error {
	htmlBytes, err := b.loadSaved()
	if err != nil {
		return err
	}
	pages := list{urls: len(b.web.saved), sites: 100, kind: all("saved")}
	return b.compare(ctx, pages, func(storedBytes int64) {
		fmt.Printf("stored: %d bytes a page, %.1f%% of the HTML's %d\n",
			storedBytes/int64(pages.urls), 100*float64(storedBytes)/float64(htmlBytes), htmlBytes/int64(pages.urls))
	})
}

func (b *bench) smallPages(ctx context.Context) error {
	pages := list{urls: 50_000, sites: 1000, kind: all("small")}
	return b.compare(ctx, pages, func(storedBytes int64) { fmt.Printf("stored: %d bytes a page\n", storedBytes/int64(pages.urls)) })
}

// compare takes the same list through fetchmill and through the rival, with and without its costly options.
func (b *bench) compare(ctx context.Context, pages list, reportStorage func(storedBytes int64)) error {
	var ours cost
	err := b.withFleet(ctx, pages, 1, nil, func(f *fleet, urls string) error {
		before := f.cost()
		enqueue, err := f.enqueue(ctx, append([]string{urls}, noBudget...)...)
		if err != nil {
			return err
		}
		if err := f.settle(ctx); err != nil {
			return err
		}
		ours = f.cost().minus(before)
		ours.enqueue = enqueue.cpu

		var stored, storedBytes int64
		err = f.db.QueryRow(ctx, `
			SELECT (SELECT count(*) FROM pages), sum(pg_total_relation_size(oid))
			FROM pg_class WHERE relnamespace = 'fetchmill'::regnamespace AND relkind = 'r'`).Scan(&stored, &storedBytes)
		if err != nil {
			return err
		}
		fmt.Printf("fetchmill: %s a page; %d of %d stored, in %.1f s\n", ours.perJob(int64(pages.urls)), stored, pages.urls, enqueue.wall.Seconds())
		reportStorage(storedBytes)
		return nil
	})
	if err != nil || b.alone {
		return err
	}
	for _, flag := range []string{"-lean=false", "-lean=true"} {
		rival, withText, err := b.runRival(ctx, flag)
		if err != nil {
			return err
		}
		fmt.Printf("rival %s: %.2f ms a page; %d of %d with text; fetchmill does %.2f times its pages per CPU second\n",
			flag, each(rival.cpu, pages.urls), withText, pages.urls, rival.cpu.Seconds()/ours.total().Seconds())
	}
	return nil
}

func (b *bench) runRival(ctx context.Context, flag string) (s spent, withText int, err error) {
	urls, err := os.Open(b.path("urls.txt"))
	if err != nil {
		return s, 0, err
	}
	defer urls.Close()
	var lines bytes.Buffer
	rival := exec.CommandContext(ctx, b.path("rival"), flag)
	rival.Stdin, rival.Stdout, rival.Stderr = urls, &lines, os.Stderr
	s, err = spend(rival)
	return s, bytes.Count(lines.Bytes(), []byte("\n")) - bytes.Count(lines.Bytes(), []byte(`"markdown":""}`)), err
}

package main

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/fetchmill/fetchmill/bench/usage"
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

// variant is a way to run fetchmill.
type variant struct {
	name  string
	flags []string
}

var noIndex, withSearch = variant{"--no-index", []string{"--no-index"}}, variant{"with search", nil}

// comparison is a list to take through fetchmill and through the rival, with and without its costly options.
type comparison struct {
	pages list
	ours  []variant
	// dnsServer is empty if the sites have no names.
	dnsServer string
	// afterEach, if set, adds to the report of each program's run.
	afterEach func()
}

func (b *bench) realPages(ctx context.Context) error {
	htmlBytes, err := b.loadSaved()
	if err != nil {
		return err
	}
	fmt.Printf("%d pages of %d bytes on average\n", len(b.web.saved), htmlBytes/int64(len(b.web.saved)))
	return b.compare(ctx, comparison{pages: list{urls: len(b.web.saved) / b.shrink, sites: 100, kind: all("saved")}, ours: []variant{noIndex, withSearch}})
}

func (b *bench) smallPages(ctx context.Context) error {
	return b.compare(ctx, comparison{pages: list{urls: 50_000 / b.shrink, sites: 1000 / b.shrink, kind: all("small")}, ours: []variant{noIndex, withSearch}})
}

func (b *bench) compare(ctx context.Context, c comparison) error {
	if c.afterEach == nil {
		c.afterEach = func() {}
	}
	ours := make([]cost, len(c.ours))
	for i, v := range c.ours {
		var err error
		if ours[i], err = b.runOurs(ctx, c, v); err != nil {
			return err
		}
		c.afterEach()
	}
	if b.alone {
		return nil
	}
	for _, flag := range []string{"-lean=false", "-lean=true"} {
		var lines bytes.Buffer
		rival := b.rival(ctx, flag, c.dnsServer)
		rival.Stdout = &lines
		theirs, err := spend(rival)
		if err != nil {
			return err
		}
		withText := bytes.Count(lines.Bytes(), []byte("\n")) - bytes.Count(lines.Bytes(), []byte(`"markdown":""}`))
		fmt.Printf("rival %s: %.2f ms a page; %d of %d with text; at most %d MB\n", flag, each(theirs.cpu, c.pages.urls), withText, c.pages.urls, theirs.megabytes)
		c.afterEach()
		for i, v := range c.ours {
			fmt.Printf("  fetchmill %s does %.2f times its pages per CPU second\n", v.name, theirs.cpu.Seconds()/ours[i].total().Seconds())
		}
	}
	return nil
}

func (b *bench) runOurs(ctx context.Context, c comparison, v variant) (ours cost, err error) {
	err = b.withFleet(ctx, c.pages, 1, []string{"--dns-server=" + c.dnsServer}, func(f *fleet, urls string) error {
		before := f.cost()
		enqueue, err := f.enqueue(ctx, slices.Concat([]string{urls}, v.flags, noBudget)...)
		if err != nil {
			return err
		}
		if err := f.settle(ctx); err != nil {
			return err
		}
		ours = f.cost().minus(before)
		ours.enqueue = enqueue.cpu

		var stored, storedBytes, bodyBytes int
		err = f.db.QueryRow(ctx, `
			SELECT (SELECT count(*) FROM pages), sum(pg_total_relation_size(oid)), pg_total_relation_size('fetchmill.body')
			FROM pg_class WHERE relnamespace = 'fetchmill'::regnamespace AND relkind = 'r'`).Scan(&stored, &storedBytes, &bodyBytes)
		if err != nil {
			return err
		}
		fmt.Printf("fetchmill %s: %s a page\n  %d of %d stored in %.1f s, at %d bytes a page, of which %d are the origin's; the worker at most %d MB\n",
			v.name, ours.perJob(int64(c.pages.urls)), stored, c.pages.urls, enqueue.wall.Seconds(), storedBytes/c.pages.urls, bodyBytes/c.pages.urls,
			usage.PeakResident(f.workers[0].Process.Pid))
		return nil
	})
	return ours, err
}

// rival returns the command that takes the rival through the last list.
func (b *bench) rival(ctx context.Context, flag, dnsServer string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, b.path("rival"), flag, "-dns-server="+dnsServer, b.path("urls.txt"))
	cmd.Stderr = os.Stderr
	return cmd
}

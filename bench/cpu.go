package main

import (
	"context"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/bench/usage"
)

// noBudget is all that differs from the default settings when CPU is measured.
var noBudget = []string{"--site-rpm", "0", "--site-concurrency", "8", "--render", "never"}

// loadSaved returns the pages' ids, and the size of their HTML.
func (b *bench) loadSaved() (ids []string, htmlBytes int64, err error) {
	paths, _ := filepath.Glob(filepath.Join(b.pagesDir, "html", "*.html.gz"))
	if len(paths) == 0 {
		return nil, 0, fmt.Errorf("-pages: there is no html/*.html.gz in %q", b.pagesDir)
	}
	b.web.saved = make([][]byte, len(paths))
	for i, path := range paths {
		if b.web.saved[i], err = os.ReadFile(path); err != nil {
			return nil, 0, err
		}
		ids = append(ids, strings.TrimSuffix(filepath.Base(path), ".html.gz"))
		htmlBytes += int64(binary.LittleEndian.Uint32(b.web.saved[i][len(b.web.saved[i])-4:])) // gzip's trailer
	}
	return ids, htmlBytes, nil
}

// variant is a way to run fetchmill.
type variant struct {
	name  string
	flags []string
}

var noIndex, withSearch = variant{"--no-index", []string{"--no-index"}}, variant{"with search", nil}

// comparison is a list to take through fetchmill and through its rivals.
type comparison struct {
	pages list
	ours  []variant
	// peers run after the two rivals in Go.
	peers  []rival
	labels labels
	// dnsServer is empty if the sites have no names.
	dnsServer string
	// afterEach, if set, adds to the report of each program's run.
	afterEach func()
}

func (b *bench) realPages(ctx context.Context) error {
	ids, htmlBytes, err := b.loadSaved()
	if err != nil {
		return err
	}
	c := comparison{pages: list{urls: len(ids) / b.shrink, sites: 100, kind: all("saved")}, ours: []variant{noIndex, withSearch}}
	if c.labels, err = loadLabels(b.pagesDir, ids[:c.pages.urls]); err != nil {
		return err
	}
	if !b.alone {
		if c.peers, err = b.installPeers(ctx); err != nil {
			return err
		}
	}
	fmt.Printf("%d pages of %d bytes on average\n", len(ids), htmlBytes/int64(len(ids)))
	fmt.Println("fetchmill's model was trained on WCXB: docs/extraction.md has its F1 on sites that it has not seen")
	return b.compare(ctx, c)
}

func (b *bench) smallPages(ctx context.Context) error {
	pages := list{urls: 50_000 / b.shrink, sites: 1000 / b.shrink, kind: all("small")}
	return b.compare(ctx, comparison{pages: pages, ours: []variant{noIndex, withSearch}})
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
	full, lean := b.collies(c.dnsServer)
	for _, r := range append([]rival{full, lean}, c.peers...) {
		theirs, pages, err := r.run(ctx, b.path(urlsFile))
		if err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
		fmt.Printf("%s: %.2f ms a page%s\n", r.name, each(theirs.cpu, c.pages.urls), c.labels.score(pages))
		fmt.Printf("  %d of %d with text; at most %d MB\n", withText(pages), c.pages.urls, theirs.megabytes)
		c.afterEach()
		for i, v := range c.ours {
			fmt.Printf("  fetchmill %s does %.2f times its pages per CPU second\n", v.name, theirs.cpu.Seconds()/ours[i].total().Seconds())
			if r.bare {
				fmt.Printf("    the worker alone takes %.2f times its CPU\n", ours[i].workers.Seconds()/theirs.cpu.Seconds())
			}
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

		var storedBytes, bodyBytes int
		err = f.db.QueryRow(ctx, `
			SELECT sum(pg_total_relation_size(oid)), pg_total_relation_size('fetchmill.body')
			FROM pg_class WHERE relnamespace = 'fetchmill'::regnamespace AND relkind = 'r'`).Scan(&storedBytes, &bodyBytes)
		if err != nil {
			return err
		}
		rows, _ := f.db.Query(ctx, `SELECT url, markdown FROM pages`) // CollectRows reports the error
		pages, err := pgx.CollectRows(rows, pgx.RowToStructByPos[page])
		if err != nil {
			return err
		}
		n := c.pages.urls
		fmt.Printf("fetchmill %s: %s a page%s\n", v.name, ours.perJob(int64(n)), c.labels.score(pages))
		fmt.Printf("  %d of %d stored in %.1f s, at %d bytes a page, of which %d are the origin's; the worker at most %d MB\n",
			len(pages), n, enqueue.wall.Seconds(), storedBytes/n, bodyBytes/n, usage.PeakResident(f.workers[0].Process.Pid))
		return nil
	})
	return ours, err
}

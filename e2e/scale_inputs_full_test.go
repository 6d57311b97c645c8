//go:build full

package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

var crawlArticles = flag.Int("crawl.articles", 30_000, "articles on the site of BenchmarkLongCrawl")

// meter reads the CPU time of a worker, of Postgres, and of the commands that have ended.
type meter struct {
	f      *fleet
	worker *testenv.Process
	last   [3]time.Duration
}

func newMeter(b *testing.B) *meter {
	database := *scaleDatabase
	if database == "" {
		database = testenv.StartPostgres(b).URL
	}
	f := fleetOn(b, database, testenv.NATS(b))
	m := &meter{f: f, worker: f.worker()}
	fmt.Printf("%9s %9s %9s   ms of CPU\n", "worker", "Postgres", "command")
	m.lap("the start", 1)
	return m
}

// lap prints what each has used since the last one, for one of some units.
func (m *meter) lap(name string, units int) {
	var commands syscall.Rusage
	check(m.f.t, syscall.Getrusage(syscall.RUSAGE_CHILDREN, &commands))
	now := [3]time.Duration{processCPU(m.f.t, m.worker.PID()), m.f.postgresCPU(), time.Duration(commands.Utime.Nano() + commands.Stime.Nano())}
	for i := range now {
		fmt.Printf("%9.2f ", (now[i]-m.last[i]).Seconds()*1000/float64(units))
	}
	fmt.Println(" ", name)
	m.last = now
}

// outlast waits for longer than a test may.
func (f *fleet) outlast(want, sql string) {
	for got := ""; got != want; {
		time.Sleep(250 * time.Millisecond)
		var err error
		got, err = f.query(sql)
		check(f.t, err)
	}
}

// madeUpText has sentences of words that follow Zipf's law.
func madeUpText(seed, sentences int) string {
	zipf := rand.NewZipf(rand.New(rand.NewPCG(uint64(seed), 1)), 1.2, 3, 50_000)
	return each(sentences, func(int) string {
		return "The" + each(12, func(int) string { return " w" + strconv.FormatUint(zipf.Uint64(), 26) }) + ". "
	})
}

// wikiPage is an article with links about it, a category of 50 with sort orders and filters, or the list of categories.
func wikiPage(w http.ResponseWriter, r *http.Request) {
	articles, query := *crawlArticles, r.URL.Query()
	n, _ := strconv.Atoi(query.Get("id") + query.Get("category"))
	title, body := "Wiki", each(articles/50, func(i int) string { return "<li>" + anchor(fmt.Sprint("Category ", i), "?category=%d", i) })
	switch {
	case query.Has("do"):
		title, body = fmt.Sprint("Article ", n), "<p>There is nothing here yet, and you may not add to it.</p>"
	case query.Has("id"):
		title = fmt.Sprint("Article ", n)
		body = each(6, func(i int) string {
			other := 1 + (n*7919+i*104729)%articles
			return "<p>" + madeUpText(n*10+i, 4) + anchor(fmt.Sprint("Article ", other), "?id=%d", other) + "</p>"
		})
		for _, view := range []string{"history", "talk", "backlinks", "print"} {
			body += anchor(view, "?id=%d&do=%s", n, view)
		}
	case query.Has("category"):
		title = fmt.Sprint("Category ", n)
		body = "<ul>" + each(50, func(i int) string { return "<li>" + anchor(fmt.Sprint("Article ", n*50-50+i), "?id=%d", n*50-50+i) }) + "</ul>"
		body += each(4, func(i int) string {
			return anchor(fmt.Sprint("Filter ", i), "?category=%d&sort=%d&f=%s", n, i, query.Get("sort"))
		})
	}
	testweb.HTML(fmt.Sprintf("<!doctype html><title>%s</title><main><h1>%[1]s</h1>%s</main>", title, body))(w, r)
}

// BenchmarkLongCrawl follows one large site through its life, and prints the CPU time for each page. Run it with -benchtime 1x -timeout 0.
func BenchmarkLongCrawl(b *testing.B) {
	m, site := newMeter(b), testweb.NewSite(b)
	f := m.f
	var isBroken atomic.Bool
	start := site.Handle("/wiki", func(w http.ResponseWriter, r *http.Request) {
		if isBroken.Load() && r.URL.Query().Has("id") {
			http.NotFound(w, r)
			return
		}
		wikiPage(w, r)
	})
	const ended, state = `SELECT done + failed FROM batches`, `SELECT state FROM batches`
	f.submit("wiki", []string{string(start)}, "--crawl", "--site-concurrency", "16", "--no-index")
	for before, fifth := 0, 1; fifth <= 5; fifth++ {
		f.outlast("true", fmt.Sprintf(`SELECT done >= %d OR state = 'finished' FROM batches`, *crawlArticles*fifth/5))
		now := f.count(ended)
		m.lap(fmt.Sprint("a page of the crawl, up to ", now), now-before)
		before = now
	}
	f.outlast("finished", state)
	f.want(fmt.Sprint(*crawlArticles), `SELECT count(*) FROM jobs WHERE url ~ '\?id=\d+$' AND state = 'done'`)
	pages := f.count(ended)
	m.lap(fmt.Sprint("the rest of the crawl, up to ", pages), 1)
	run := func(name, want, sql string, args ...string) {
		f.do(args...)
		f.outlast(want, sql)
		m.lap(name, pages)
	}
	for _, file := range []string{"pages.jsonl", "pages.parquet", "pages.warc.gz", "markdown/"} {
		run("export --out "+file, "finished", state, "export", "--out", b.TempDir()+"/"+file)
	}
	run("export --format chunks", "finished", state, "export", "--format", "chunks", "--out", b.TempDir()+"/chunks.parquet")

	const hasWork = `SELECT fetchmill.has_search_work()`
	enqueue := func(flags ...string) []string {
		return append([]string{"enqueue", "--batch", "wiki", "--no-wait"}, flags...)
	}
	run("putting it into search", "false", hasWork, enqueue("--no-index=false")...)
	run("embedding it", "false", hasWork, enqueue("--embed-url", testweb.NewEmbedder(b).URL, "--embed-model", "large")...)
	run("taking it out of search", "false", hasWork, enqueue("--no-index")...)
	run("a refresh with no change", "finished", state, enqueue("--refresh")...)
	isBroken.Store(true)
	run("a refresh that holds the loss of every article", "finished true", `SELECT state, held > 0 FROM batches`, enqueue("--refresh")...)
	run("accepting those losses", "0", `SELECT held FROM batches`, enqueue("--accept-losses")...)
	run("delete --site", "0", `SELECT count(*) FROM pages`, "delete", "--yes", "--site", siteName(site))
}

// textFiles write a file of each kind with n records.
var textFiles = []struct {
	name, mediaType, head, between, tail string
	record                               func(n int) string
}{
	{"rows.csv", "text/csv", "id,name,price,note\n", "", "", func(n int) string {
		return fmt.Sprintf("%d,Sack %[1]d,%d.50,\"%s, \"\"ground\"\"\"\n", n, n%97, madeUpText(n, 1))
	}},
	{"feed.xml", "application/rss+xml", `<rss version="2.0"><channel><title>Mill</title>`, "", "</channel></rss>", func(n int) string {
		return fmt.Sprintf(`<item><title>Post %d</title><link>https://mill.example/%[1]d</link><pubDate>Fri, 01 May 2026 09:30:00 GMT</pubDate>`+
			`<description><![CDATA[<p>%s</p><ul><li><b>Flour</b></li></ul>]]></description></item>`, n, madeUpText(n, 5))
	}},
	{"notes.ipynb", "application/json", `{"nbformat": 4, "metadata": {}, "cells": [`, ",", "]}", func(n int) string {
		return fmt.Sprintf(`{"cell_type": "markdown", "source": ["## Step %d\n", %q]}, {"cell_type": "code", "source": ["show(%[1]d)"],
			"outputs": [{"output_type": "display_data", "data": {"text/html": ["<table><tr><th>a<th>b<tr><td>%[1]d<td>2</table>"]}}]}`,
			n, madeUpText(n, 3))
	}},
	{"api.json", "application/json", `{"openapi": "3.0.3", "info": {"title": "Mill", "version": "1"}, "paths": {`, ",", "}}", openAPIPath},
	{"api.yaml", "application/yaml", "openapi: 3.0.3\ninfo: {title: Mill, version: '1'}\npaths:\n  ", "\n  ", "\n", openAPIPath},
}

func openAPIPath(n int) string {
	return fmt.Sprintf(`"/sacks%d/{id}": {"get": {"tags": ["tag%d"], "summary": "Sack %[1]d", "description": %[3]q, `+
		`"parameters": [{"name": "id", "in": "path", "schema": {"type": "string"}}], "responses": {"200": {"description": "It", `+
		`"content": {"application/json": {"schema": {"type": "object", "properties": {"weight": {"type": "number"}}}}}}}}}`,
		n, n/10, madeUpText(n, 2))
}

// BenchmarkLargeInputs prints the CPU time for files of three sizes, from enqueue until they are indexed. Run it with -benchtime 1x.
func BenchmarkLargeInputs(b *testing.B) {
	m, site := newMeter(b), testweb.NewSite(b)
	f := m.f
	for _, size := range []int{5_000, 3_000_000, 30_000_000} {
		fillTo := func(head, between, tail string, record func(int) string) string {
			var records []string
			for n, written := 1, 0; written < size; n++ {
				records = append(records, record(n))
				written += len(records[n-1])
			}
			return head + strings.Join(records, between) + tail
		}
		for _, kind := range textFiles {
			name := fmt.Sprint(size/1000, "kB-", kind.name)
			u := site.Handle("/"+name, testweb.Serve(kind.mediaType, fillTo(kind.head, kind.between, kind.tail, kind.record)))
			f.submit(name, []string{string(u)}, "--max-bytes", "67108864")
			f.awaitDone(name, 1)
			m.lap(name+" stored", 1)
			f.outlast("false", `SELECT fetchmill.has_search_work()`)
			m.lap(name+" indexed", 1)
		}
		cookies := filepath.Join(b.TempDir(), fmt.Sprint(size/1000, "kB-cookies.txt"))
		own := siteName(site) + "\tFALSE\t/\tFALSE\t0\tsession\t1\n"
		check(b, os.WriteFile(cookies, []byte(fillTo(own, "", "", func(n int) string {
			return fmt.Sprintf(".site%d.example\tTRUE\t/\tTRUE\t4102444800\tname%d\t%064d\n", n/20, n, n)
		})), 0o600))
		f.enqueue(path.Base(cookies), []string{string(site.Handle("/page", markdownPage))}, "--cookies", cookies)
		m.lap(path.Base(cookies), 1)
	}
}

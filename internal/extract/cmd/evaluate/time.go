package main

import (
	"bytes"
	"fmt"
	"io"
	"net/url"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/markusmobius/go-trafilatura"
	"golang.org/x/net/html"

	"github.com/fetchmill/fetchmill/internal/extract"
	"github.com/fetchmill/fetchmill/internal/extract/classify"
	"github.com/fetchmill/fetchmill/internal/extract/wcxb"
	"github.com/fetchmill/fetchmill/jobs"
)

// alone runs go-trafilatura as its own users do, with its fallback. A page that it refuses gives an empty result.
func alone(page *wcxb.Page, dates trafilatura.HtmlDateMode) *trafilatura.ExtractResult {
	root, err := html.Parse(bytes.NewReader(page.HTML))
	if err != nil {
		return new(trafilatura.ExtractResult)
	}
	address, _ := url.Parse(string(page.URL))
	result, err := trafilatura.ExtractDocument(root, trafilatura.Options{
		OriginalURL: address, EnableFallback: true, ExcludeComments: true, HtmlDateMode: dates,
	})
	if err != nil {
		return new(trafilatura.ExtractResult)
	}
	return result
}

// read does all that a worker asks of a page. A page that is refused gives no content.
func read(page *wcxb.Page, extractor jobs.Extractor) extract.Content {
	doc, err := extract.Parse(page.HTML, page.URL)
	if err != nil {
		return extract.Content{}
	}
	doc.Links()
	content, _ := doc.Content(jobs.Extraction{Extractor: extractor})
	return content
}

func reportTime(w io.Writer, pages []*wcxb.Page) {
	perPage := func(do func(*wcxb.Page)) time.Duration {
		return cpuTime(func() {
			for _, page := range pages {
				do(page)
			}
		}) / time.Duration(len(pages))
	}
	classify.Embedded()
	reference := perPage(func(page *wcxb.Page) { alone(page, trafilatura.Disabled) })
	line := func(name string, spent time.Duration) {
		printf(w, "| %s | %.1f | %.2f |\n", name, spent.Seconds()*1000, spent.Seconds()/reference.Seconds())
	}
	printf(w, "| CPU a page | ms | Ratio |\n|---|---|---|\n")
	line("go-trafilatura alone, no dates", reference)
	line("html.Parse alone", perPage(func(page *wcxb.Page) { _, _ = html.Parse(bytes.NewReader(page.HTML)) }))
	for _, extractor := range []jobs.Extractor{jobs.ExtractAuto, jobs.ExtractTrafilatura, jobs.ExtractFull} {
		line(string(extractor), perPage(func(page *wcxb.Page) { read(page, extractor) }))
	}
	printf(w, "\n| One long article | CPU, ms |\n|---|---|\n")
	for _, size := range []int{1, 5, 10} {
		page := longArticle(size << 20)
		printf(w, "| %d MiB | %d |\n", size, cpuTime(func() { read(page, jobs.ExtractAuto) }).Milliseconds())
	}
}

func longArticle(size int) *wcxb.Page {
	var page strings.Builder
	page.WriteString(`<title>Tides</title><nav><a href="/">Home</a></nav><article class="post"><h1>Tides</h1>`)
	for i := 0; page.Len() < size; i++ {
		fmt.Fprintf(&page, `<p class="text">Reading %d was taken at dawn, when the <a href="/gauge/%d">gauge</a> by the harbour wall stood <em>well</em> above its mark.</p>`, i, i)
	}
	return &wcxb.Page{URL: "https://example.org/", HTML: []byte(page.String())}
}

// cpuTime includes the garbage collector's.
func cpuTime(do func()) time.Duration {
	used := func() time.Duration {
		var usage syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	runtime.GC()
	start := used()
	do()
	return used() - start
}

func printf(w io.Writer, format string, args ...any) { _, _ = fmt.Fprintf(w, format, args...) }

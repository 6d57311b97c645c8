// Rival is the crawler that a Go user would assemble: Colly, go-trafilatura and html-to-markdown.
// It reads URLs from the file that it is given, and writes JSON Lines.
package main

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"flag"
	"log"
	"net"
	"net/http"
	"os"
	"sync"
	"time"

	htmltomarkdown "github.com/JohannesKaufmann/html-to-markdown/v2"
	"github.com/gocolly/colly/v2"
	"github.com/markusmobius/go-trafilatura"
)

type page struct {
	URL       string      `json:"url"`
	SHA256    string      `json:"sha256"`
	Headers   http.Header `json:"headers"`
	Title     string      `json:"title"`
	Author    string      `json:"author"`
	Published time.Time   `json:"published_at"`
	Markdown  string      `json:"markdown"`
}

func main() {
	lean := flag.Bool("lean", false, "turn the fallback extractors and the date search off")
	dnsServer := flag.String("dns-server", "", "ask only this `address` for names")
	concurrency := flag.Int("concurrency", 1, "fetches under way")
	flag.Parse()
	list, err := os.Open(flag.Arg(0))
	if err != nil {
		log.Fatal(err)
	}
	options := trafilatura.Options{IncludeLinks: true, EnableFallback: true}
	if *lean {
		options.EnableFallback, options.HtmlDateMode = false, trafilatura.Disabled
	}

	out := bufio.NewWriter(os.Stdout)
	var writing sync.Mutex
	collector := colly.NewCollector()
	collector.SetRequestTimeout(time.Minute)
	var dialer net.Dialer
	if *dnsServer != "" {
		dialer.Resolver = &net.Resolver{PreferGo: true, Dial: func(ctx context.Context, network, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, *dnsServer)
		}}
	}
	// The default transport keeps only 100 idle connections, which would cost the rival a new one for each page.
	collector.WithTransport(&http.Transport{MaxIdleConnsPerHost: *concurrency, DialContext: dialer.DialContext, ForceAttemptHTTP2: true})
	collector.OnResponse(func(response *colly.Response) {
		line, _ := json.Marshal(read(response, options)) // plain data
		writing.Lock()
		defer writing.Unlock()
		_, _ = out.Write(append(line, '\n')) // Flush reports the error
	})

	urls := make(chan string)
	var fetchers sync.WaitGroup
	for range *concurrency {
		fetchers.Go(func() {
			for url := range urls {
				err := collector.Visit(url)
				if _, noName := errors.AsType[*net.DNSError](err); err != nil && !noName {
					log.Fatalf("%s: %v", url, err)
				}
			}
		})
	}
	for lines := bufio.NewScanner(list); lines.Scan(); {
		urls <- lines.Text()
	}
	close(urls)
	fetchers.Wait()
	if err := out.Flush(); err != nil {
		log.Fatal(err)
	}
}

func read(response *colly.Response, options trafilatura.Options) page {
	hash := sha256.Sum256(response.Body)
	p := page{URL: response.Request.URL.String(), SHA256: hex.EncodeToString(hash[:]), Headers: *response.Headers}
	options.OriginalURL = response.Request.URL
	result, err := trafilatura.Extract(bytes.NewReader(response.Body), options)
	if err != nil {
		return p // a page with no content
	}
	markdown, _ := htmltomarkdown.ConvertNode(result.ContentNode) // likewise
	p.Title, p.Author, p.Published, p.Markdown = result.Metadata.Title, result.Metadata.Author, result.Metadata.Date, string(markdown)
	return p
}

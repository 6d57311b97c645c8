package fetchmill_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"

	"github.com/fetchmill/fetchmill"
)

// The examples need a fleet, named by the same variables as for the command line, whose worker may fetch from
// this machine: fetchmill worker --allow-private 127.0.0.0/8 --allow-ports any. TestClient runs them against one.
func fleetConfig() fetchmill.Config {
	return fetchmill.Config{
		DatabaseURL: os.Getenv("FETCHMILL_DATABASE_URL"),
		NATS:        fetchmill.NATSConfig{URL: os.Getenv("FETCHMILL_NATS_URL")},
	}
}

// docsSite stands in for a site on the web.
func docsSite() *httptest.Server {
	pages := map[string]string{
		"/docs/":      "# Manual\n\nRead about the [wheel](wheel) and the [sails](sails).\n",
		"/docs/wheel": "# The wheel\n\nGrease the bearing weekly.\n",
	}
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if pages[r.URL.Path] == "" {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "text/markdown")
		fmt.Fprint(w, pages[r.URL.Path])
	}))
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

// Crawl a site, wait for the end, and read its pages.
func Example() {
	ctx := context.Background()
	client, err := fetchmill.Open(ctx, fleetConfig())
	check(err)
	defer client.Close()
	site := docsSite()
	defer site.Close()

	options := fetchmill.DefaultOptions()
	options.Crawl, options.MaxPages, options.SiteRPM = true, 500, 600
	_, err = client.Submit(ctx, fetchmill.Submission{Batch: "docs", URLs: []string{site.URL + "/docs/"}, Options: &options})
	check(err)
	batch, err := client.Wait(ctx, "docs", nil)
	check(err)
	fmt.Println(batch.Done, "done,", batch.Failed, "failed")

	var titles []string
	for page, err := range client.Pages(ctx, fetchmill.PageFilter{Batch: "docs"}) {
		check(err)
		if page.Title != nil {
			titles = append(titles, *page.Title)
		}
	}
	slices.Sort(titles)
	fmt.Printf("%q\n", titles)
}

func ExampleClient_Fetch() {
	ctx := context.Background()
	client, err := fetchmill.Open(ctx, fleetConfig())
	check(err)
	defer client.Close()
	site := docsSite()
	defer site.Close()

	for _, path := range []string{"/docs/wheel", "/docs/sails"} {
		page, err := client.Fetch(ctx, site.URL+path, nil)
		if failure, ok := errors.AsType[*fetchmill.Failure](err); ok {
			fmt.Println("no page:", failure.Code)
			continue
		}
		check(err)
		fmt.Print(page.Markdown)
	}
}

// List the failed jobs of a batch, and queue those again whose site was down.
func ExampleClient_Jobs() {
	ctx := context.Background()
	client, err := fetchmill.Open(ctx, fleetConfig())
	check(err)
	defer client.Close()

	for job, err := range client.Jobs(ctx, "docs", fetchmill.JobFilter{State: fetchmill.JobFailed}) {
		check(err)
		fmt.Println(job.Failure.Code, job.Status)
	}
	queued, err := client.Retry(ctx, "docs", fetchmill.RetryFilter{Error: fetchmill.CodeUpstreamDown})
	check(err)
	fmt.Println(queued, "queued again")
}

func ExampleClient_Search() {
	ctx := context.Background()
	client, err := fetchmill.Open(ctx, fleetConfig())
	check(err)
	defer client.Close()

	results, err := client.Search(ctx, fetchmill.Query{Text: "grease", Batch: "docs"})
	check(err)
	for _, match := range results.Matches {
		fmt.Println(match.Title)
	}
}

package model

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/api"
	"github.com/fetchmill/fetchmill/internal/extract"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/internal/options"
	"github.com/fetchmill/fetchmill/internal/queue"
	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/internal/tiers"
	"github.com/fetchmill/fetchmill/internal/worker"
	"github.com/fetchmill/fetchmill/jobs"
)

// object is the JSON of a request.
type object map[string]any

// world is two workers, the API and two sites, all in this process, so that the race detector sees them.
type world struct {
	*operator.Client
	t       *testing.T
	options jobs.Options
	sites   []*origin
	api     *httptest.Server
	ladder  *tiers.Ladder
}

func newWorld(t *testing.T) *world {
	w := &world{t: t, options: testweb.Options(), sites: []*origin{newOrigin(t), newOrigin(t)}, ladder: tiers.New(tiers.Config{})}
	w.options.SiteRPM, w.options.SiteConcurrency, w.options.Render = 0, 8, jobs.RenderNever
	w.options.Retries, w.options.MaxAge = 0, 100*time.Millisecond
	servers := fetchmill.Config{DatabaseURL: testenv.Database(t), NATS: fetchmill.NATSConfig{URL: testenv.NATS(t), Replicas: 1}, Migrate: true}
	client, err := operator.Open(t.Context(), servers)
	w.check(err)
	w.Client = client
	t.Cleanup(client.Close)

	log := slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn}))
	for range 2 {
		ended := make(chan error)
		go func() {
			ended <- worker.Run(t.Context(), t.Context(), worker.Config{
				Settings:    worker.Settings{Concurrency: 16, BrowserTabs: 1, Lease: time.Minute},
				DatabaseURL: servers.DatabaseURL, NATS: queue.Config(servers.NATS), Options: w.options, Log: log,
			})
		}()
		t.Cleanup(func() { w.check(<-ended) })
	}
	testenv.Eventually(t, "a worker", func() bool { return w.WorkerAlive(t.Context()) })
	w.api = httptest.NewServer((&api.Server{Client: client, Options: w.options, Log: log}).Handler())
	t.Cleanup(w.api.Close)
	return w
}

// check may be called from any goroutine.
func (w *world) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Error(err)
	}
}

func (w *world) anyPage(random *rand.Rand) string {
	return pick(random, w.sites...).page(random.IntN(pagesPerSite))
}

// batches are the operator's, each with what sets it apart.
var batches = map[string]func(*jobs.Options){
	"list":   func(*jobs.Options) {},
	"shop":   func(o *jobs.Options) { o.Fields = []jobs.Field{"sku=meta[name=sku]@content"} },
	"titles": func(o *jobs.Options) { o.Selector = "h1" },
	"ada": func(o *jobs.Options) {
		o.Headers, o.Fields = []jobs.Header{"Authorization: ada"}, []jobs.Field{"who=title"}
	},
	"bob": func(o *jobs.Options) { o.Headers = []jobs.Header{"Authorization: bob"} },
}

func (w *world) submit(ctx context.Context, random *rand.Rand) error {
	name, o := pick(random, "list", "shop", "titles", "ada", "bob"), w.options
	batches[name](&o)
	entries := make([]fetchmill.Entry, 4)
	for i := range entries {
		entries[i].URL = w.anyPage(random)
		if name != "titles" {
			entries[i].Meta = fmt.Appendf(nil, `{"tag": %q}`, pick(random, "a", "b"))
		}
	}
	return w.run(ctx, fetchmill.Submission{Batch: name, Options: &o, Refresh: random.IntN(3) > 0, Entries: func(yield func(fetchmill.Entry, error) bool) {
		for _, entry := range entries {
			if !yield(entry, nil) {
				return
			}
		}
	}})
}

// crawl refreshes a crawl whose filter changes each time.
func (w *world) crawl(ctx context.Context, random *rand.Rand) error {
	o := w.options
	o.Crawl, o.Exclude = true, []string{fmt.Sprint("/p/", random.IntN(pagesPerSite))}
	return w.run(ctx, fetchmill.Submission{Batch: "crawl", Options: &o, Refresh: true, URLs: []string{string(w.sites[0].URL("/"))}})
}

func (w *world) run(ctx context.Context, s fetchmill.Submission) error {
	receipt, err := w.Submit(ctx, s)
	if err == nil {
		_, err = w.Wait(ctx, receipt.Batch, nil)
	}
	if errors.Is(err, fetchmill.ErrNotFound) { // a prune took it while it had no work
		return nil
	}
	return err
}

// read asks for a page as the operator's plain batches do.
func (w *world) read(ctx context.Context, random *rand.Rand) error {
	url := w.anyPage(random)
	switch random.IntN(4) {
	case 0:
		return w.post(ctx, "/v1/fetch", object{"url": url, "options": object{"fields": []string{"name=h1"}}})
	case 1:
		return w.post(ctx, "/v2/scrape", object{"url": url})
	case 2:
		return w.run(ctx, fetchmill.Submission{Source: fetchmill.SourceMCP, Options: &w.options, URLs: []string{url}})
	default:
		return w.post(ctx, "/v1/fetch", object{"url": url})
	}
}

// readOtherwise asks for a page in a way that no batch of the operator's has.
func (w *world) readOtherwise(ctx context.Context, random *rand.Rand) error {
	url := w.anyPage(random)
	if random.IntN(2) == 0 {
		return w.post(ctx, "/v1/fetch", object{"url": url, "options": pick(random,
			object{"locale": "de"}, object{"user_agent": "Mobile"}, object{"selector": "p"}, object{"headers": object{"Authorization": "eve"}})})
	}
	request := pick(random,
		object{"location": object{"languages": []string{"de"}}}, object{"headers": object{"Authorization": "eve"}}, object{"excludeTags": []string{"p"}})
	if random.IntN(2) == 0 {
		request["url"] = url
		return w.post(ctx, "/v2/scrape", request)
	}
	request["urls"] = []string{url}
	return w.post(ctx, "/v2/batch/scrape", request)
}

// post accepts an answer that blames the origin, or a delete that has overtaken the job.
func (w *world) post(ctx context.Context, route string, body object) error {
	encoded, _ := json.Marshal(body) // plain data
	request, _ := http.NewRequestWithContext(ctx, http.MethodPost, w.api.URL+route, bytes.NewReader(encoded))
	request.Header.Set("Content-Type", "application/json")
	answer, err := w.api.Client().Do(request)
	if err != nil {
		return err
	}
	defer answer.Body.Close()
	text, err := io.ReadAll(answer.Body)
	if answer.StatusCode != http.StatusOK && !bytes.Contains(text, []byte("upstream_")) && !bytes.Contains(text, []byte("cancelled")) {
		return fmt.Errorf("%s with %s: %s %s", route, encoded, answer.Status, text)
	}
	return err
}

func (w *world) delete(ctx context.Context, random *rand.Rand) error {
	_, err := w.Delete(ctx, fetchmill.Deletion{URLs: []string{w.anyPage(random), w.anyPage(random)}})
	return err
}

func (w *world) prune(ctx context.Context, random *rand.Rand) error {
	age := pick(random, 500*time.Millisecond, 2*time.Second, 10*time.Second)
	plan, err := w.PlanPrune(ctx, operator.PruneRules{OlderThan: age, History: random.IntN(2) == 0, Bytes: random.IntN(2) == 0})
	if err == nil {
		_, err = plan.Apply(ctx)
	}
	return err
}

func (w *world) reextract(ctx context.Context, random *rand.Rand) error {
	given := w.options
	given.Drop = pick(random, "", "p + p")
	_, err := w.Reextract(ctx, operator.Reextraction{
		URLs: []jobs.URL{jobs.URL(w.anyPage(random)), jobs.URL(w.anyPage(random))}, History: random.IntN(2) == 0,
		Extraction: options.Pick(given, "drop"), ExtractorVersion: extract.Version, ReadFields: w.ladder.ReadFields,
		Extract: func(ctx context.Context, response *fetch.Response, how jobs.Extraction) fetch.Result {
			return w.ladder.Read(ctx, response, how, given.Scans)
		},
	})
	if errors.Is(err, fetchmill.ErrNotFound) { // a batch with fields was pruned meanwhile
		return nil
	}
	return err
}

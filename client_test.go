package fetchmill_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func newServers(t *testing.T) fetchmill.Config {
	return fetchmill.Config{DatabaseURL: testenv.EmptyDatabase(t), NATS: fetchmill.NATSConfig{URL: testenv.NATS(t)}, Migrate: true}
}

func startWorker(t *testing.T, servers fetchmill.Config) {
	testenv.Cluster(servers.DatabaseURL, servers.NATS.URL).
		Start(t, "worker", "--allow-private", "127.0.0.0/8", "--allow-ports", "any").Await("the worker is up")
}

func open(t *testing.T, servers fetchmill.Config) *fetchmill.Client {
	client := must(fetchmill.Open(t.Context(), servers))
	t.Cleanup(client.Close)
	return client
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func all[T any](rows iter.Seq2[T, error]) (found []T) {
	for row, err := range rows {
		found = append(found, must(row, err))
	}
	return found
}

func firstError[T any](rows iter.Seq2[T, error]) error {
	for _, err := range rows {
		return err
	}
	return nil
}

func errorOf[T any](_ T, err error) error { return err }

func want[T any](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if !reflect.DeepEqual(got, wanted) {
		t.Errorf("%s: got %+v, want %+v", what, got, wanted)
	}
}

func unpaced() *fetchmill.Options {
	options := fetchmill.DefaultOptions()
	options.SiteRPM, options.SiteConcurrency, options.Retries, options.MaxAge, options.Timeout = 0, 16, 0, 0, testenv.Patience
	return &options
}

func markdown(text string) http.HandlerFunc { return testweb.Serve("text/markdown", text) }

func run(t *testing.T, client *fetchmill.Client, s fetchmill.Submission) fetchmill.Batch {
	return must(client.Wait(t.Context(), must(client.Submit(t.Context(), s)).Batch, nil))
}

func TestClient(t *testing.T) {
	servers := newServers(t)
	startWorker(t, servers)
	client := open(t, servers)
	t.Run("examples", func(t *testing.T) { testExamples(t, servers) })
	t.Run("listings go on from a cursor", func(t *testing.T) { testListings(t, client) })
	t.Run("retry and refresh", func(t *testing.T) { testRetryAndRefresh(t, client) })
	t.Run("pause, cancel and resume", func(t *testing.T) { testControl(t, client) })
	t.Run("fetch", func(t *testing.T) { testFetch(t, client) })
	t.Run("bad input", func(t *testing.T) { testBadInput(t, client) })
}

func testExamples(t *testing.T, servers fetchmill.Config) {
	t.Setenv("FETCHMILL_DATABASE_URL", servers.DatabaseURL)
	t.Setenv("FETCHMILL_NATS_URL", servers.NATS.URL)
	output, stdout := must(os.Create(filepath.Join(t.TempDir(), "output"))), os.Stdout
	defer output.Close()
	func() {
		defer func() { os.Stdout = stdout }()
		os.Stdout = output
		Example()
		ExampleClient_Jobs()
		ExampleClient_Search()
		ExampleClient_Fetch()
	}()
	want(t, "output", string(must(os.ReadFile(output.Name()))), `2 done, 1 failed
["Manual" "The wheel"]
upstream_status 404
0 queued again
The wheel
# The wheel

Grease the bearing weekly.
no page: upstream_status
`)
}

func testListings(t *testing.T, client *fetchmill.Client) {
	const pages = 230 // more than one read of either listing
	ctx, site := t.Context(), testweb.NewSite(t)
	site.Handle("/p/*", func(w http.ResponseWriter, r *http.Request) { markdown("# Page "+r.URL.Path)(w, r) })
	entries := func(yield func(fetchmill.Entry, error) bool) {
		for i := range pages {
			if !yield(fetchmill.Entry{URL: string(site.URL(fmt.Sprint("/p/", i))), Meta: json.RawMessage(fmt.Sprint(i))}, nil) {
				return
			}
		}
	}
	receipt := must(client.Submit(ctx, fetchmill.Submission{Batch: "list", URLs: []string{"no URL", "no URL"}, Entries: entries, Options: unpaced()}))
	receipt.StartedAt = time.Time{}
	want(t, "receipt", receipt, fetchmill.Receipt{Batch: "list", Sent: pages + 2, AllSent: true, Admitted: true, Added: pages + 1})
	want(t, "done", must(client.Wait(ctx, "list", nil)).Done, pages)

	jobs := all(client.Jobs(ctx, "list", fetchmill.JobFilter{}))
	want(t, "jobs", len(jobs), pages+1)
	want(t, "jobs after the tenth", all(client.Jobs(ctx, "list", fetchmill.JobFilter{After: jobs[9].Cursor})), jobs[10:])
	for _, job := range jobs {
		if job.State == fetchmill.JobDone && !strings.HasSuffix(job.URL, "/p/"+string(job.Meta)) {
			t.Errorf("%s has the meta %s", job.URL, job.Meta)
		}
	}
	for filter, n := range map[fetchmill.JobFilter]int{
		{State: fetchmill.JobFailed}: 1, {Error: fetchmill.CodeBlockedURL}: 1, {Error: fetchmill.CodeTooLarge}: 0, {Partial: true}: 0,
		{Tier: fetchmill.TierMarkdown, Change: fetchmill.ChangeNew}: pages, {Site: string(site.URL("/"))}: pages, {Site: "example.org"}: 0,
	} {
		want(t, fmt.Sprintf("jobs of %+v", filter), len(all(client.Jobs(ctx, "list", filter))), n)
	}

	stored := all(client.Pages(ctx, fetchmill.PageFilter{Batch: "list"}))
	want(t, "pages", len(stored), pages)
	rest := all(client.Pages(ctx, fetchmill.PageFilter{Site: string(site.URL("/")), After: string(stored[9].URL)}))
	want(t, "pages after the tenth", len(rest), pages-10)
	want(t, "the eleventh", rest[0], must(client.Page(ctx, string(stored[10].URL))))
	want(t, "breaking off", errors.Join(firstError(client.Pages(ctx, fetchmill.PageFilter{})), firstError(client.Jobs(ctx, "list", fetchmill.JobFilter{}))), nil)

	batches := all(client.Batches(ctx, fetchmill.BatchFilter{After: "lisp"}))
	want(t, "the first batch after lisp", batches[0].Name, "list")
}

func testRetryAndRefresh(t *testing.T, client *fetchmill.Client) {
	ctx, site := t.Context(), testweb.NewSite(t)
	flaky := string(site.Handle("/flaky", testweb.Sequence(testweb.Status(http.StatusInternalServerError), markdown("# Back"))))
	edited := string(site.Handle("/edited", testweb.Sequence(markdown("# First"), markdown("# Second"))))
	options := unpaced()
	options.UserAgent = "Miller/1"
	batch := run(t, client, fetchmill.Submission{URLs: []string{flaky}, Options: options})
	want(t, "errors", batch.Errors, map[fetchmill.ErrorCode]int64{fetchmill.CodeUpstreamDown: 1})
	want(t, "retried", must(client.Retry(ctx, batch.Name, fetchmill.RetryFilter{})), 1)
	batch = run(t, client, fetchmill.Submission{Batch: batch.Name, URLs: []string{flaky, edited}})
	want(t, "done", batch.Done, 2)
	want(t, "the options of a batch that was given none again", batch.Options, *options)

	before := time.Now()
	check(client.Refresh(ctx, batch.Name))
	batch = must(client.Wait(ctx, batch.Name, nil))
	want(t, "changes", batch.Changes, map[fetchmill.Change]int64{fetchmill.ChangeSame: 1, fetchmill.ChangeChanged: 1})
	changed := all(client.Pages(ctx, fetchmill.PageFilter{Batch: batch.Name, ChangedSince: before}))
	if len(changed) != 1 || *changed[0].Title != "Second" {
		t.Errorf("the changed pages are %+v", changed)
	}
}

func testControl(t *testing.T, client *fetchmill.Client) {
	ctx, site, options := t.Context(), testweb.NewSite(t), unpaced()
	site.Handle("/*", markdown("# Page"))
	options.SiteRPM = 0.01
	urls := []string{string(site.URL("/a")), string(site.URL("/b")), string(site.URL("/c"))}
	name := must(client.Submit(ctx, fetchmill.Submission{URLs: urls, Options: options})).Batch

	check(client.Pause(ctx, name))
	want(t, "state", must(client.Wait(ctx, name, nil)).State, fetchmill.BatchPaused)
	check(client.Cancel(ctx, name))
	if batch := must(client.Wait(ctx, name, nil)); batch.State != fetchmill.BatchCancelled || batch.Cancelled < 2 {
		t.Errorf("the cancelled batch is %+v", batch)
	}
	want(t, "retry is refused", errors.Is(errorOf(client.Retry(ctx, name, fetchmill.RetryFilter{})), fetchmill.ErrCancelled), true)
	want(t, "input cut", must(client.Resume(ctx, name)), false)
	want(t, "cancelled jobs", must(client.Batch(ctx, name)).Cancelled, 0)
	want(t, "done with no budget", run(t, client, fetchmill.Submission{Batch: name, Options: unpaced()}).Done, 3)
}

func testFetch(t *testing.T, client *fetchmill.Client) {
	ctx, site, options := t.Context(), testweb.NewSite(t), unpaced()
	url := string(site.Handle("/old", testweb.Redirect(http.StatusMovedPermanently, site.Handle("/new", testweb.HTML(testweb.Article("Quernstones"))))))
	options.Headers = []fetchmill.Header{"Authorization: Bearer secret"}
	asJSON := func(page fetchmill.Page) (fields map[string]any) {
		page.FetchedAt, page.ChangedAt = page.FetchedAt.UTC(), page.ChangedAt.UTC()
		check(json.Unmarshal(must(json.Marshal(page)), &fields))
		return fields
	}
	fetched := must(client.Fetch(ctx, url, options))
	want(t, "the fetched page against the stored one", asJSON(fetched), asJSON(must(client.Page(ctx, url))))
	want(t, "header", site.RequestsFor("/new")[0].Header.Get("Authorization"), "Bearer secret")
	testenv.Eventually(t, "a whole index", func() bool { return !must(client.Search(ctx, fetchmill.Query{Text: "any"})).Incomplete })
	for publicOnly, n := range map[bool]int{false: 1, true: 0} {
		want(t, fmt.Sprint("matches with PublicOnly ", publicOnly), len(must(client.Search(ctx, fetchmill.Query{Text: "quernstones", PublicOnly: publicOnly})).Matches), n)
	}

	failure, ok := errors.AsType[*fetchmill.Failure](errorOf(client.Fetch(ctx, "no URL", nil)))
	if !ok || failure.Code != fetchmill.CodeBlockedURL || !strings.Contains(string(failure.Detail), "invalid_url") {
		t.Errorf("fetching no URL gave %+v", failure)
	}
	batches := all(client.Batches(ctx, fetchmill.BatchFilter{}))
	reserved := batches[slices.IndexFunc(batches, func(b fetchmill.Batch) bool { return b.Source == fetchmill.SourceCalls })].Name
	for _, err := range []error{client.Cancel(ctx, reserved), client.Refresh(ctx, reserved), errorOf(client.Submit(ctx, fetchmill.Submission{Batch: reserved}))} {
		want(t, fmt.Sprint(err, " is ErrReserved"), errors.Is(err, fetchmill.ErrReserved), true)
	}
}

func testBadInput(t *testing.T, client *fetchmill.Client) {
	ctx := t.Context()
	submit := func(change func(*fetchmill.Options)) error {
		options := fetchmill.DefaultOptions()
		change(&options)
		return errorOf(client.Submit(ctx, fetchmill.Submission{Batch: "refused", Options: &options}))
	}
	badMeta := func(yield func(fetchmill.Entry, error) bool) {
		yield(fetchmill.Entry{URL: "no URL", Meta: []byte("{")}, nil)
	}
	for option, err := range map[string]error{
		"site-concurrency": submit(func(o *fetchmill.Options) { *o = fetchmill.Options{} }),
		"render":           submit(func(o *fetchmill.Options) { o.Render = "sometimes" }),
		"include":          submit(func(o *fetchmill.Options) { o.Include = []string{"/a["} }),
		"allow-private":    submit(func(o *fetchmill.Options) { o.AllowPrivate = []fetchmill.CIDR{{}} }),
		"allow-host":       submit(func(o *fetchmill.Options) { o.AllowHosts = []fetchmill.HostPort{"no port"} }),
		"batch":            errorOf(client.Submit(ctx, fetchmill.Submission{Batch: "a\nb"})),
		"source":           errorOf(client.Submit(ctx, fetchmill.Submission{Source: fetchmill.SourceCalls})),
		"meta":             errorOf(client.Submit(ctx, fetchmill.Submission{Entries: badMeta})),
		"url":              errorOf(client.Page(ctx, "no URL")),
		"limit":            errorOf(client.Search(ctx, fetchmill.Query{Limit: -1})),
		"site":             firstError(client.Pages(ctx, fetchmill.PageFilter{Site: "two words"})),
		"state":            firstError(client.Jobs(ctx, "refused", fetchmill.JobFilter{State: "Done"})),
		"after":            firstError(client.Jobs(ctx, "refused", fetchmill.JobFilter{After: "7"})),
		"database-url":     errorOf(fetchmill.Open(ctx, fetchmill.Config{})),
	} {
		if bad, ok := errors.AsType[*fetchmill.OptionError](err); !ok || bad.Option != option {
			t.Errorf("a bad %s gave %v", option, err)
		}
	}
	for i, err := range []error{
		errorOf(client.Batch(ctx, "refused")), errorOf(client.Wait(ctx, "\xff\x00", nil)), client.Refresh(ctx, "refused"), client.Pause(ctx, ""),
		errorOf(client.Page(ctx, "https://never-fetched.example/")), firstError(client.Pages(ctx, fetchmill.PageFilter{Batch: "refused"})),
	} {
		if !errors.Is(err, fetchmill.ErrNotFound) || strings.Contains(err.Error(), "fetchmill ") {
			t.Errorf("call %d gave %v, want ErrNotFound in no face's words", i, err)
		}
	}
}

func TestURLsWaitForAWorker(t *testing.T) {
	ctx, servers := t.Context(), newServers(t)
	reader := fetchmill.Config{DatabaseURL: servers.DatabaseURL}
	want(t, "Open before any migration", errorOf(fetchmill.Open(ctx, reader)), fetchmill.ErrOlderSchema)
	client, url := open(t, servers), string(testweb.NewSite(t).Handle("/", markdown("# Page")))

	receipt := must(client.Submit(ctx, fetchmill.Submission{URLs: []string{url}}))
	if receipt.Sent != 1 || receipt.Admitted {
		t.Errorf("with no worker, the receipt is %+v", receipt)
	}
	startWorker(t, servers)
	withoutNATS := open(t, reader)
	want(t, "done", must(withoutNATS.Wait(ctx, receipt.Batch, nil)).Done, 1)
	want(t, "Fetch without NATS", fmt.Sprint(errorOf(withoutNATS.Fetch(ctx, url, nil))), "nats-url is required to submit or fetch")
}

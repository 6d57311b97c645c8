package worker_test

import (
	"context"
	"log/slog"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/fetchmill/fetchmill/internal/queue"
	"github.com/fetchmill/fetchmill/internal/store/storetest"
	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/internal/worker"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// The worker is stopped with one job in flight, some waiting for their site, and some done.
func TestWorkerLeavesNoGoroutine(t *testing.T) {
	databaseURL, natsURL, site := testenv.Database(t), testenv.StartNATS(t).URL, testweb.NewSite(t)
	site.Handle("/*", testweb.HTML(testweb.Article("Mills")))
	site.Handle("/10", testweb.Hold(nil, nil))
	s, options := storetest.OpenAt(t, databaseURL), testweb.Options()
	options.SiteRPM, options.SiteConcurrency = 6000, 1
	storetest.Queue(t, s, "a", options, storetest.URLs(strings.TrimSuffix(string(site.URL("/")), "/"), 50)...)

	before := goleak.IgnoreCurrent()
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() {
		ended <- worker.Run(ctx, ctx, worker.Config{
			Settings:    worker.Settings{Concurrency: 16, BrowserTabs: 1, Lease: time.Minute},
			DatabaseURL: databaseURL, NATS: queue.Config{URL: natsURL, Replicas: 1}, Options: options, Log: slog.New(slog.DiscardHandler),
		})
	}()
	testenv.Eventually(t, "a job is in flight", func() bool { return site.Hits("/10") > 0 })
	stop()
	if err := <-ended; err != nil {
		t.Fatal(err)
	}
	var leak error
	defer func() { t.Log(leak) }()
	testenv.Eventually(t, "the worker's goroutines have ended", func() bool {
		leak = goleak.Find(before)
		return leak == nil
	})
}

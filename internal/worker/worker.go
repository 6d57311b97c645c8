// Package worker is the engine. It admits URLs from JetStream (admit.go), claims the jobs that
// are due (claim.go), lets each wait for its site (sites.go), runs it (job.go), and writes the outcomes in groups (finish.go).
package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/semaphore"

	"github.com/fetchmill/fetchmill/internal/botauth"
	"github.com/fetchmill/fetchmill/internal/extract/documents"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/netguard"
	"github.com/fetchmill/fetchmill/internal/queue"
	"github.com/fetchmill/fetchmill/internal/store"
	"github.com/fetchmill/fetchmill/internal/store/bodies"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/internal/store/search"
	"github.com/fetchmill/fetchmill/internal/tiers"
	"github.com/fetchmill/fetchmill/jobs"
)

// lastWords is how long a worker that was told to stop at once still tries to hand its jobs back.
const lastWords = 3 * time.Second

// Settings belong to a worker, and not to its jobs. They are flags.
type Settings struct {
	Concurrency int           `json:"concurrency" default:"256" placeholder:"N" help:"Fetches in flight in one worker (default: ${default})."`
	BrowserTabs int           `json:"browser-tabs" default:"4" placeholder:"N" help:"Pages that one worker renders at once (default: ${default})."`
	BrowserPath string        `json:"browser-path" placeholder:"FILE" help:"Chromium, Chrome or Edge to use (default: one that is installed)."`
	Lease       time.Duration `json:"lease" default:"30s" help:"How long a silent worker keeps its jobs."`
	DNSServer   string        `json:"dns-server" name:"dns-server" placeholder:"ADDR" help:"DNS server to ask for the sites' names, such as 10.0.0.2 or 127.0.0.1:5353 (default: the system's)."`
	SignKey     string        `json:"sign-key" placeholder:"FILE" help:"Ed25519 key with which to sign every request, as Web Bot Auth has it. The verb sign-key makes one."`
	SignAgent   string        `json:"sign-agent" placeholder:"URL" help:"Where sites find that key's directory, such as https://bot.example.org."`
}

// Check names the first setting whose value makes no sense.
func (s Settings) Check() error {
	if _, err := netguard.ParseNameServer(s.DNSServer); err != nil && s.DNSServer != "" {
		return fmt.Errorf("--dns-server: %w", err)
	}
	if _, err := botauth.NewSigner(s.SignKey, s.SignAgent); err != nil {
		return err
	}
	switch {
	case s.Concurrency < 1 || s.Concurrency > 100_000:
		return errors.New("--concurrency must be from 1 to 100000")
	case s.BrowserTabs < 1 || s.BrowserTabs > 1000:
		return errors.New("--browser-tabs must be from 1 to 1000")
	case s.Lease < time.Second:
		return errors.New("--lease must be at least 1s")
	default:
		return nil
	}
}

// Config sets up a worker.
type Config struct {
	Settings
	Bodies      bodies.Setting
	Embed       search.EmbedFlags
	DatabaseURL string
	NATS        queue.Config
	// Options are those of batches that bare messages make. Their guard and profile hold for all jobs, unless TrustJobs is set.
	Options   jobs.Options
	TrustJobs bool
	// Local says that this is local mode's worker, whose Bodies.Endpoint holds for the whole corpus.
	Local bool
	// CacheDir keeps what is costly to make at each start.
	CacheDir string
	// Memory is best had from LimitMemory.
	Memory tiers.Memory
	Log    *slog.Logger
	// Observe, if set, hears of each attempt that has a result.
	Observe func(result fetch.Result, took time.Duration)
}

type worker struct {
	Config
	store    *store.Store
	queue    *queue.Queue
	ladder   *tiers.Ladder
	resolver netguard.Resolver

	id     uuid.UUID
	clock  clock
	plans  plans
	robots robotsCache
	held   *leasedJobs
	sites  *siteQueues
	// These bound what jobs hold in memory outside the ladder: long listings, stored responses, and results.
	listings, storedBodies chan struct{}
	unstored               *semaphore.Weighted
	// renders and scans bound the batch jobs in the browser and in OCR, so that a call finds room.
	renders, scans chan struct{}
	// Calls have a finisher of their own, so that none waits for a batch's group.
	batchEnds, callEnds *finisher

	mayClaim, mayPublish, mayReap, mayIndex, maySettle signal
	// hasSchedules spares an idle worker the poll for schedules. Each heartbeat sets it.
	hasSchedules atomic.Bool
	// draining is closed once the worker takes no more jobs.
	draining <-chan struct{}
}

// Run waits for both servers, and then works until ctx ends. It then finishes the jobs that it has
// started and hands back the rest. Once abort ends too, it hands back all.
func Run(ctx, abort context.Context, config Config) (err error) {
	w := &worker{
		Config: config, id: uuid.New(), held: newLeasedJobs(config.Settings), listings: make(chan struct{}, 1),
		renders: make(chan struct{}, max(1, config.BrowserTabs-1)), scans: make(chan struct{}, documents.BatchScans),
		mayClaim: newSignal(), mayPublish: newSignal(), mayReap: newSignal(), mayIndex: newSignal(), maySettle: newSignal(),
	}
	w.Memory.Budget = cmp.Or(w.Memory.Budget, tiers.DefaultMemory)
	w.storedBodies, w.unstored = make(chan struct{}, largeStored), semaphore.NewWeighted(w.unstoredSize())
	w.resolver = w.newResolver()
	w.sites = newSiteQueues(&w.clock, w.mayClaim)
	w.batchEnds, w.callEnds = newFinisher(w), newFinisher(w)
	if w.store, err = store.Open(ctx, config.DatabaseURL); err != nil {
		return err
	}
	defer w.store.Close()
	defer func() {
		if w.queue != nil {
			w.queue.Close()
		}
	}()
	if err := w.awaitServers(ctx); err != nil || ctx.Err() != nil {
		return err
	}
	if err := w.queue.ListenAsWorker(w.mayClaim.raise, w.held.cancelCall); err != nil {
		return err
	}
	signer, err := botauth.NewSigner(config.SignKey, config.SignAgent)
	if err != nil {
		return err
	}
	w.ladder = tiers.New(tiers.Config{
		Tabs: config.BrowserTabs, BrowserPath: config.BrowserPath, CacheDir: config.CacheDir, Resolver: w.resolver,
		Memory: w.Memory, Signer: signer, Log: config.Log,
	})
	defer w.ladder.Close()
	w.Log.Info("the worker is up", "version", jobs.Version(), "concurrency", w.Concurrency, "memory_mb", w.Memory.Budget/1e6)
	return w.work(ctx, abort)
}

// work stops in order: intake and claims, then jobs, then their writes, and last the maintenance that these rely on.
func (w *worker) work(ctx, abort context.Context) error {
	taking, stopTaking := context.WithCancelCause(ctx)
	defer stopTaking(nil)
	w.draining = taking.Done()
	writing, stopWriting := context.WithCancel(context.WithoutCancel(ctx))
	defer stopWriting()
	defer context.AfterFunc(abort, func() {
		stopTaking(nil)
		time.AfterFunc(lastWords, stopWriting)
	})()
	maintenance, stopMaintenance := context.WithCancel(writing)
	defer stopMaintenance()
	publishing, stopPublishing := context.WithCancel(writing)
	defer stopPublishing()

	var intake, services, publisher sync.WaitGroup
	for range 2 { // one reads and screens a chunk while the other's is being written
		intake.Go(func() { w.admitFrom(taking, w.queue.URLs(), w.admitURLs) })
	}
	intake.Go(func() { w.admitFrom(taking, w.queue.Calls(), w.admitCalls) })
	services.Go(func() { w.batchEnds.run(writing) })
	services.Go(func() { w.callEnds.run(writing) })
	services.Go(func() { w.beat(maintenance, stopTaking) })
	services.Go(func() { w.maintain(maintenance) })
	publisher.Go(func() { w.publishEvents(maintenance, publishing) })
	intake.Go(func() { w.keepSchedules(taking) })
	intake.Go(func() { w.settleLosses(taking) })
	services.Go(func() { w.indexPages(maintenance) })
	services.Go(func() { w.buildIndexes(maintenance) })
	services.Go(func() { w.sweepBodies(maintenance) })

	w.claimJobs(abort)
	w.Log.Info("draining", "jobs", w.held.count())
	w.queue.WakeWorkers()
	w.held.wait()
	close(w.batchEnds.outcomes)
	close(w.callEnds.outcomes)
	stopMaintenance()
	intake.Wait()
	services.Wait()

	defer time.AfterFunc(lastWords, stopPublishing).Stop()
	publisher.Wait()
	w.logFault(publishing, "publish the last events", w.drainEvents(publishing))
	w.queue.WakeWorkers()
	if cause := context.Cause(taking); errors.Is(cause, postgres.ErrNewerSchema) {
		return cause
	}
	return nil
}

// awaitServers creates missing streams and then migrates. It gives up only on what waiting cannot mend.
func (w *worker) awaitServers(ctx context.Context) error {
	for pause := new(backoff); ; {
		retryable, err := w.prepareServers(ctx)
		if err == nil || ctx.Err() != nil {
			return nil //nolint:nilerr // to be stopped while waiting is no failure
		}
		if !retryable {
			return err
		}
		pause.after(ctx, w.Log, "waiting for a server", err)
	}
}

func (w *worker) prepareServers(ctx context.Context) (retryable bool, err error) {
	if w.queue == nil {
		if w.queue, err = queue.Connect(w.NATS); err != nil {
			return errors.Is(err, queue.ErrUnreachable), err
		}
		w.logFault(ctx, "use all of NATS", w.queue.CheckPermissions(ctx))
	}
	if err := w.queue.CreateStreams(ctx); err != nil {
		return !queue.IsRefusal(err), err // a cluster may still be choosing its leader
	}
	db := w.store.DB
	if err := db.Ping(ctx); err != nil {
		return !postgres.IsAccessDenied(err), err
	}
	if err := db.Migrate(ctx); err != nil {
		return db.Ping(ctx) != nil, err
	}
	if err = w.store.Bodies.Record(ctx, w.Bodies, w.Local); err == nil {
		err = w.store.Index.RecordEmbedder(ctx, w.Embed)
	}
	if err != nil {
		_, invalid := errors.AsType[*jobs.OptionError](err)
		return !invalid, err
	}
	corpus, err := db.CorpusID(ctx)
	if err == nil {
		err = w.queue.Adopt(ctx, corpus)
	}
	return !queue.IsRefusal(err), err
}

// logFault logs the error of something that will be tried again, unless it was only told to stop.
func (w *worker) logFault(ctx context.Context, doing string, err error) {
	if err != nil && ctx.Err() == nil {
		w.Log.Warn("could not "+doing, "error", err)
	}
}

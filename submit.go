package fetchmill

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"iter"
	"strings"
	"time"

	"github.com/fetchmill/fetchmill/internal/discover"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/jobs"
)

// Submission is URLs for a new or an existing batch.
type Submission struct {
	// Batch is the batch's name, of up to 200 bytes. By default a new one is made, which sorts by time.
	Batch string
	// URLs are pages to fetch. An invalid one is no error here: it becomes a failed job.
	URLs []string
	// Sitemaps are URLs that list pages: a sitemap, a sitemap index, a feed, an llms.txt, or a site's root.
	Sitemaps []string
	// Entries are more pages, as a stream of any length. They are read once, in another goroutine.
	// An error ends the submission, and the entries before it stay submitted.
	Entries iter.Seq2[Entry, error]
	// Options replace those of the batch, also for its queued jobs. With nil, an existing batch keeps
	// its own, and a new one gets [DefaultOptions].
	//
	// Options.Headers are the exception: they go only to the origins of this submission's URLs, and other origins keep theirs.
	// In a submission with no URLs they replace the headers that the batch has or, if it has none, go to its present origins.
	// The same holds for Options.Steps, of which an empty list that is not nil takes the steps away.
	// Options.Cookies replace those of each site that they are for, and on which the batch has or gets start URLs.
	Options *Options
	// Refresh also fetches the batch's ended jobs again, as [Client.Refresh] does.
	Refresh bool
	// AcceptLosses applies what the batch has held, as [Client.AcceptLosses] does.
	// With Refresh, the new run applies all that it finds instead.
	AcceptLosses bool

	// Every has the workers refresh the batch this long after each run began, and 0 ends that. With nil, the batch keeps its schedule.
	Every *time.Duration
	// Webhook is a URL that gets a POST at the end of each run, and "" ends that. With nil, the batch keeps its webhook.
	Webhook *string
	// WebhookSecret, such as "whsec_…", signs those POSTs. With "", the webhook keeps its secret. No method returns it.
	WebhookSecret string

	// Inputs name where the URLs come from, such as files. They are shown in the view batches.
	Inputs []string
	// Source is [SourceEnqueue] by default. [SourceMCP] lets MCP callers see and cancel the batch.
	Source Source
	// WaitForWorker makes Submit wait for a worker to admit the URLs, even while none is running.
	WaitForWorker bool
	// OnProgress, if set, is called as the function given to [Client.Wait] is.
	OnProgress func(Progress)
}

// Entry is a URL with data of the caller's.
type Entry struct {
	URL string
	// Meta is any JSON value, or nil. It is copied, and comes back in [Job] and in exports.
	Meta json.RawMessage
}

// Receipt says what became of a submission.
type Receipt struct {
	// Batch is the batch's name. Beside an error it is set if the batch exists, and so may have some of the URLs.
	Batch string
	// Sent counts the URLs that JetStream has accepted, and AllSent says that the input was read to its end.
	Sent    int64
	AllSent bool
	// Admitted says that a worker has made jobs of all those URLs.
	Admitted bool
	// Added counts the jobs made so far. A URL that the batch already has makes none.
	Added int64
	// Extended says that the batch already had URLs.
	Extended bool
	// Excluded counts the jobs that left the batch, since Options.Include and Options.Exclude no longer let them pass.
	Excluded int64
	// Accepted counts the held losses that Submission.AcceptLosses has applied.
	Accepted int64
	// StartedAt is on the database's clock. The jobs of this submission were created after it.
	StartedAt time.Time
}

// Submit creates a batch, or adds to an existing one and resumes it. A batch skips the URLs that it already has,
// so a submission under the same name is safe to repeat. One with no URLs that ends a schedule or a webhook resumes nothing.
//
// Submit returns once a worker has admitted the URLs, which means that they are jobs in Postgres. It does not wait for
// their fetches: [Client.Wait] does. If no worker runs for three seconds, Submit returns with Receipt.Admitted false,
// and the URLs wait in JetStream. Once it has begun to send, it waits out a full stream or an outage until ctx ends.
// If ctx ends before the input does, the batch stays [BatchReceiving] until the next Submit or [Client.Resume].
func (c *Client) Submit(ctx context.Context, s Submission) (Receipt, error) {
	s.Batch, s.Source = cmp.Or(s.Batch, newBatchName(s.Source)), cmp.Or(s.Source, SourceEnqueue)
	if s.Source != SourceEnqueue && s.Source != SourceMCP && s.Source != SourceScrape {
		return Receipt{}, jobs.BadOption("source", "must be %s, %s or %s", SourceEnqueue, SourceMCP, SourceScrape)
	}
	if err := cmp.Or(jobs.CheckBatchName(s.Batch), checkOptions(s.Options)); err != nil {
		return Receipt{}, err
	}
	if s.Options == nil {
		existing, err := c.conn().Store().Frontier.Batch(ctx, s.Batch)
		if errors.Is(err, ErrNotFound) {
			existing.Options = DefaultOptions()
		} else if err != nil {
			return Receipt{}, err
		}
		s.Options = &existing.Options
		s.Options.Headers = nil // those of a batch that NATS messages made are a worker's
	}
	if s.Source == SourceMCP && len(s.Options.Headers) > 0 {
		return Receipt{}, jobs.BadOption("header", "cannot be given to a batch that MCP callers see")
	}
	if s.Source == SourceMCP && len(s.Options.Cookies) > 0 {
		return Receipt{}, jobs.BadOption("cookies", "cannot be given to a batch that MCP callers see")
	}
	if s.Source == SourceMCP && s.Options.SignIn != nil {
		return Receipt{}, jobs.BadOption("sign-in", "cannot be given to a batch that MCP callers see")
	}
	return c.submit(ctx, s)
}

func newBatchName(source Source) string {
	name := time.Now().UTC().Format("20060102-150405-") + strings.ToLower(rand.Text()[:6])
	if source == SourceMCP {
		return "mcp-" + name
	}
	return name
}

// submit takes a submission that has its defaults, and a valid name and options.
func (c *Client) submit(ctx context.Context, s Submission) (Receipt, error) {
	schedule, err := jobs.ScheduleChange{Every: s.Every, Webhook: s.Webhook, Secret: s.WebhookSecret}.Normalized()
	if err != nil {
		return Receipt{}, err
	}
	db := c.conn().Store()
	q, err := c.conn().QueueToSubmit(ctx)
	if err != nil {
		return Receipt{}, err
	}
	batch, given, err := c.saveBatch(ctx, s)
	if err != nil {
		return Receipt{}, err
	}
	u := &uploader{poller: c.newPoller(s.OnProgress), queue: q, batch: batch, credentials: given, receipt: Receipt{Batch: batch.Name}}
	if u.receipt.Excluded, err = c.applyFilters(ctx, batch); err != nil {
		return u.receipt, err
	}
	if err := db.Index.ApplyNoIndex(ctx, batch); err != nil {
		return u.receipt, err
	}
	if !s.Refresh { // which reconsiders every link
		if err := db.Frontier.Reconsider(ctx, batch); err != nil {
			return u.receipt, err
		}
	}
	if s.AcceptLosses && !s.Refresh {
		if u.receipt.Accepted, err = db.Runs.AcceptLosses(ctx, batch.ID); err != nil {
			return u.receipt, err
		}
	}
	if u.progress.Batch, err = c.counts(ctx, batch); err != nil {
		return u.receipt, err
	}
	if err := db.Runs.AnnounceEnd(ctx, batch.ID); err != nil {
		return u.receipt, err
	}
	if u.upload, err = db.Frontier.BeginUpload(ctx, batch.ID, s.inputs()); errors.Is(err, ErrNotFound) {
		return Receipt{}, &BatchError{Batch: batch.Name, Err: err}
	} else if err != nil {
		return u.receipt, err
	}
	defer u.upload.Close()
	before := u.progress.Batch
	u.receipt.Extended, u.receipt.StartedAt = before.Total > 0 || before.State == BatchReceiving, u.upload.BeganAt

	if err := db.Runs.Watch(ctx, batch.ID, schedule); err != nil {
		return u.receipt, err
	}
	if s.hasURLs() || s.Refresh || !schedule.Ends() {
		u.restart = func(ctx context.Context) error {
			return c.restart(ctx, batch, s.Refresh && u.receipt.Extended, s.AcceptLosses)
		}
	}
	if !given.given { // else the batch's jobs must not run before they have them
		if err := u.restartOnce(ctx); err != nil {
			return u.receipt, err
		}
	}
	if err = u.sendAll(ctx, s.entries); err == nil {
		err = u.awaitAdmission(ctx, s.WaitForWorker)
	}
	return u.receipt, err
}

// saveBatch stores the options but for their credentials. It returns those, to be bound to the URLs that follow.
func (c *Client) saveBatch(ctx context.Context, s Submission) (frontier.Batch, *credentials, error) {
	batches, options := c.conn().Store().Frontier, *s.Options
	given := &credentials{}
	if s.Source != SourceNATS {
		given = takeCredentials(batches, &options)
	}
	if options.Render == RenderNever && (given.steps == nil || s.hasURLs()) {
		if existing, err := batches.Batch(ctx, s.Batch); err == nil && existing.HasSteps {
			return existing, nil, jobs.BadOption("render", "cannot be never while the batch has steps; first give it an empty list")
		}
	}
	batch, err := batches.SaveBatch(ctx, s.Batch, s.Source, options)
	if err = cmp.Or(err, refuseReserved(batch)); err != nil {
		return batch, nil, err
	}
	return batch, given, given.rebind(ctx, batch.ID, s.hasURLs())
}

// applyFilters takes the URLs out of a batch that it found, and that its filters no longer let pass.
func (c *Client) applyFilters(ctx context.Context, batch frontier.Batch) (excluded int64, err error) {
	rules, err := discover.NewRules(batch.Options.Crawling)
	if err != nil || batch.Revision == 1 || !batch.Options.HasFilters() {
		return 0, err
	}
	return c.conn().Store().Eraser.Exclude(ctx, batch.ID, rules.Wants)
}

func (s *Submission) hasURLs() bool { return len(s.URLs)+len(s.Sitemaps) > 0 || s.Entries != nil }

// inputs names at least one if there may be URLs, since only such an upload replaces one whose URLs JetStream has lost.
func (s *Submission) inputs() (names []string) {
	for _, name := range s.Inputs {
		names = append(names, jobs.HideUserinfo(jobs.CleanText(name)))
	}
	if names == nil && s.hasURLs() {
		return []string{"Submit"}
	}
	return names
}

// entries yields all of the submission's URLs.
func (s *Submission) entries(yield func(jobs.Entry, error) bool) {
	for _, u := range s.URLs {
		if !yield(jobs.Entry{Input: u}, nil) {
			return
		}
	}
	for _, u := range s.Sitemaps {
		if !yield(jobs.Entry{Input: u, Kind: jobs.KindListing}, nil) {
			return
		}
	}
	if s.Entries == nil {
		return
	}
	for entry, err := range s.Entries {
		if err == nil && len(entry.Meta) > 0 && !json.Valid(entry.Meta) {
			err = jobs.BadOption("meta", "of %.200q is not JSON", jobs.HideUserinfo(entry.URL))
		}
		if !yield(jobs.Entry{Input: entry.URL, Meta: bytes.Clone(entry.Meta)}, err) {
			return
		}
	}
}

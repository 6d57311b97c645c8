package client

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"iter"
	"strings"
	"time"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/queue"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/internal/store/reports"
)

const (
	// A chunk is admitted in one transaction: a larger one costs less for each URL, and keeps its sites locked for longer.
	chunkURLs = 5000
	// chunkBytes is half the default max_payload of NATS. A chunk that does not fit is split.
	chunkBytes = 512 << 10
	// chunkLinger is how long URLs from a slow input wait for more.
	chunkLinger = 200 * time.Millisecond
)

// NewBatchName returns a name that no batch has, and that sorts by time.
func NewBatchName() string {
	return time.Now().UTC().Format("20060102-150405-") + strings.ToLower(rand.Text()[:6])
}

// Submission is URLs for a batch, which may exist.
type Submission struct {
	Batch string
	// Source is FromEnqueue if it is empty.
	Source frontier.Source
	// Options replace those of the batch.
	Options jobs.Options
	// Inputs name where Entries come from, for people.
	Inputs []string
	// Entries are read once, in a goroutine of their own. They may be nil.
	Entries iter.Seq2[jobs.Entry, error]
	// Refresh runs the batch's ended jobs again.
	Refresh bool
	// Notice, if set, is told why the submission waits.
	Notice func(string)
}

// Receipt follows a submission's URLs into Postgres. Close it.
type Receipt struct {
	Batch frontier.Batch
	// Sent counts the entries that JetStream has taken.
	Sent int64

	client *Client
	queue  *queue.Queue
	upload *frontier.Upload
	chunks int
	notice func(string)

	beganAt time.Time
	// hadJobs says that the batch is not all of this submission's making.
	hadJobs, refresh bool
}

// Submit resumes or creates a batch, and returns once JetStream has all of its URLs. It waits while the stream
// is full or away. If the receipt is not nil beside an error, the batch exists and may have some of them.
func (c *Client) Submit(ctx context.Context, s Submission) (*Receipt, error) {
	q, err := c.Queue()
	if err != nil {
		return nil, err
	}
	r := &Receipt{client: c, queue: q, notice: onlyNews(s.Notice), beganAt: time.Now(), refresh: s.Refresh}
	if r.Batch, err = c.Frontier.SaveBatch(ctx, s.Batch, cmp.Or(s.Source, frontier.FromEnqueue), s.Options); err != nil {
		return nil, err
	}
	if r.Batch.Source == frontier.FromCalls {
		return nil, fmt.Errorf("batch %q holds MCP calls; choose another name", s.Batch)
	}
	before, err := c.Reports.Progress(ctx, r.Batch.ID)
	if err != nil {
		return nil, err
	}
	r.hadJobs = before.Total > 0 || before.State == reports.BatchReceiving
	if r.upload, err = c.Frontier.BeginUpload(ctx, r.Batch.ID, s.Inputs); err != nil {
		return nil, err
	}
	if err := c.restart(ctx, r.Batch, s.Refresh && r.hadJobs); err != nil {
		return r, err
	}
	if s.Entries != nil {
		if err = r.send(ctx, s.Entries); ctx.Err() != nil {
			return r, context.Cause(ctx) // the upload stays open: its input has not ended
		}
	}
	return r, errors.Join(err, r.persist(ctx, func() error { return r.upload.End(ctx, r.chunks) }))
}

func (c *Client) restart(ctx context.Context, batch frontier.Batch, refresh bool) error {
	defer c.WakeWorkers()
	if refresh {
		if err := c.Sites.ForgetDownOrigins(ctx); err != nil {
			return err
		}
		if _, err := c.Frontier.Refresh(ctx, batch.ID); err != nil {
			return err
		}
	}
	return c.Frontier.Resume(ctx, batch)
}

// Close lets go of the submission.
func (r *Receipt) Close() { r.upload.Close() }

// onlyNews drops a notice that repeats the last.
func onlyNews(notice func(string)) func(string) {
	var last string
	return func(text string) {
		if notice != nil && text != last {
			notice(text)
		}
		last = text
	}
}

func (r *Receipt) send(ctx context.Context, entries iter.Seq2[jobs.Entry, error]) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	read := make(chan jobs.Entry, chunkURLs)
	var readErr error
	go func() {
		defer close(read)
		for entry, err := range entries {
			if readErr = err; err != nil {
				return
			}
			select {
			case read <- entry:
			case <-ctx.Done():
				return
			}
		}
	}()

	var chunk []jobs.Entry
	var size int
	linger := time.NewTicker(chunkLinger)
	defer linger.Stop()
	for open := true; open; {
		var entry jobs.Entry
		select {
		case entry, open = <-read:
			if open {
				chunk, size = append(chunk, entry), size+len(entry.Input)+len(entry.Meta)
			}
			if open && len(chunk) < chunkURLs && size < chunkBytes {
				continue
			}
		case <-linger.C:
		case <-ctx.Done():
			return ctx.Err()
		}
		if err := r.publish(ctx, chunk); err != nil {
			return err
		}
		chunk, size = chunk[:0], 0
		linger.Reset(chunkLinger)
	}
	return readErr
}

func (r *Receipt) publish(ctx context.Context, entries []jobs.Entry) error {
	if len(entries) == 0 {
		return nil
	}
	chunk := queue.URLs{Batch: r.Batch.Name, Entries: entries, Upload: r.upload.ID, Chunk: r.chunks}
	err := r.persist(ctx, func() error { return r.queue.PublishURLs(ctx, chunk) })
	switch half := len(entries) / 2; {
	case errors.Is(err, queue.ErrTooLarge) && half > 0:
		if err := r.publish(ctx, entries[:half]); err != nil {
			return err
		}
		return r.publish(ctx, entries[half:])
	case errors.Is(err, queue.ErrTooLarge):
		return fmt.Errorf("the row of %.200q is larger than the NATS server's max_payload, or than its stream takes", entries[0].Input)
	case err == nil:
		r.chunks, r.Sent = r.chunks+1, r.Sent+int64(len(entries))
	}
	return err
}

// persist tries until ctx ends, but for a fault that waiting cannot mend.
func (r *Receipt) persist(ctx context.Context, try func() error) error {
	for wait := 20 * time.Millisecond; ; wait = min(2*wait, time.Second) {
		err := try()
		if err == nil || ctx.Err() != nil || errors.Is(err, queue.ErrTooLarge) || errors.Is(err, postgres.ErrNotFound) {
			return err
		}
		if errors.Is(err, queue.ErrFull) && !r.client.WorkerAlive(ctx) {
			err = fmt.Errorf("%w, and %w", err, ErrNoWorker)
		}
		r.notice("waiting: " + err.Error())
		if err := sleep(ctx, wait); err != nil {
			return err
		}
	}
}

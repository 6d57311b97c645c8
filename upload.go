package fetchmill

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"time"

	"github.com/fetchmill/fetchmill/internal/queue"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/jobs"
)

const (
	// A chunk is admitted in one transaction: a larger one costs less for each URL, and keeps its sites locked for longer.
	chunkURLs = 5000
	// chunkBytes is half the default max_payload of NATS. A chunk that does not fit is split.
	chunkBytes = 512 << 10
	// chunkLinger is how long URLs from a slow input wait for more.
	chunkLinger = 200 * time.Millisecond
	// stalledAfter is how long no chunk may be admitted before JetStream is asked whether it still has any.
	stalledAfter = 5 * time.Second
)

// uploader sends one submission's URLs to JetStream in numbered chunks, and follows them into Postgres.
type uploader struct {
	*poller
	queue       *queue.Queue
	batch       frontier.Batch
	credentials *credentials
	// restart, while it is set, has yet to resume the batch.
	restart func(context.Context) error
	upload  *frontier.Upload
	chunks  int
	receipt Receipt
}

// sendAll sends the entries, and then records how many chunks the batch is to expect.
func (u *uploader) sendAll(ctx context.Context, entries iter.Seq2[jobs.Entry, error]) error {
	err := u.send(ctx, entries)
	if err == nil {
		err = u.restartOnce(ctx)
	}
	if ctx.Err() != nil {
		return context.Cause(ctx) // the upload stays open: its input has not ended
	}
	err = errors.Join(err, u.retry(ctx, func(ctx context.Context) error { return u.upload.End(ctx, u.chunks) }))
	u.receipt.AllSent = err == nil
	return err
}

func (u *uploader) send(ctx context.Context, entries iter.Seq2[jobs.Entry, error]) error {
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
		if err := u.bindCredentials(ctx, chunk, !open && readErr == nil); err != nil {
			return err
		}
		if err := u.publish(ctx, chunk); err != nil {
			return err
		}
		chunk, size = chunk[:0], 0
		linger.Reset(chunkLinger)
	}
	return readErr
}

func (u *uploader) publish(ctx context.Context, entries []jobs.Entry) error {
	if len(entries) == 0 {
		return nil
	}
	if err := u.restartOnce(ctx); err != nil {
		return err
	}
	chunk := queue.URLs{Batch: u.batch.Name, Entries: entries, Upload: u.upload.ID, Chunk: u.chunks}
	err := u.retry(ctx, func(ctx context.Context) error { return u.queue.PublishURLs(ctx, chunk) })
	switch half := len(entries) / 2; {
	case errors.Is(err, queue.ErrTooLarge) && half > 0:
		if err := u.publish(ctx, entries[:half]); err != nil {
			return err
		}
		return u.publish(ctx, entries[half:])
	case errors.Is(err, queue.ErrTooLarge):
		return fmt.Errorf("%w: the row of %.200q is larger than the NATS server's max_payload, or than its stream takes", err, entries[0].Input)
	case err == nil:
		u.chunks++
		u.receipt.Sent += int64(len(entries))
	}
	return err
}

// bindCredentials comes before a chunk is published. With the last, it knows whether any site had a use for the cookies.
func (u *uploader) bindCredentials(ctx context.Context, entries []jobs.Entry, isLast bool) error {
	if !u.credentials.given {
		return nil
	}
	if len(entries) > 0 {
		if err := u.retry(ctx, func(ctx context.Context) error { return u.credentials.bind(ctx, u.batch.ID, entries) }); err != nil {
			return err
		}
	}
	if isLast {
		return u.credentials.checkUsed()
	}
	return nil
}

func (u *uploader) restartOnce(ctx context.Context) error {
	restart := u.restart
	if restart == nil {
		return nil
	}
	u.restart = nil
	return restart(ctx)
}

func (u *uploader) awaitAdmission(ctx context.Context, waitForWorker bool) error {
	admitted, movedAt, lost := 0, time.Now(), false
	err := u.poll(ctx, func(ctx context.Context) error {
		// The stream is read first: what has left it by then is in Postgres.
		drained := time.Since(movedAt) > stalledAfter && u.streamIsEmpty(ctx)
		switch chunks, added, err := u.upload.Admitted(ctx); {
		case errors.Is(err, ErrNotFound): // a later submission has taken its place
			u.receipt.Admitted = true
		case err != nil:
			return err
		default:
			if chunks > admitted {
				admitted, movedAt = chunks, time.Now()
			}
			u.receipt.Added, u.receipt.Admitted = added, chunks >= u.chunks
		}
		lost = drained && !u.receipt.Admitted
		return u.count(ctx, u.batch)
	}, func() bool { return u.receipt.Admitted || lost || u.progress.NoWorker && !waitForWorker })
	if err == nil && lost {
		return ErrURLsLost
	}
	return err
}

func (u *uploader) streamIsEmpty(ctx context.Context) bool {
	backlog, err := u.queue.Backlog(ctx)
	return err == nil && backlog == 0
}

package client

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/internal/store/reports"
)

// Standing is how far a submission has come.
type Standing struct {
	reports.Progress
	// Admitted says that all of its URLs are counted in Postgres; Added is how many of them were new to the batch.
	Admitted bool
	Added    int64
	// NoWorker says that no worker has been seen for some seconds.
	NoWorker bool
}

// Ended reports whether the batch will do no more by itself.
func (s Standing) Ended() bool {
	stopped := s.State == reports.BatchPaused || s.State == reports.BatchCancelled && s.Open() == 0
	return s.Admitted && (s.State == reports.BatchFinished || stopped && s.Running == 0)
}

const (
	firstPoll = 10 * time.Millisecond
	lastPoll  = 500 * time.Millisecond
	// stalledAfter is when chunks that do not arrive are looked for in JetStream.
	stalledAfter = 5 * time.Second
)

// Await polls until enough returns true. It outlasts a restart of either server.
func (r *Receipt) Await(ctx context.Context, enough func(Standing) bool) (s Standing, err error) {
	workers := newAbsence()
	chunks, movedAt := 0, time.Now()
	for wait := firstPoll; ; wait = min(wait+wait/8, lastPoll) {
		// The backlog is read first: what has left it by then is in Postgres.
		drained := !s.Admitted && time.Since(movedAt) > stalledAfter && r.drained(ctx)
		err := r.persist(ctx, func() error {
			before := chunks
			err := r.read(ctx, &s, &chunks)
			if chunks > before {
				movedAt = time.Now()
			}
			return err
		})
		switch {
		case errors.Is(err, postgres.ErrNotFound):
			return s, fmt.Errorf("batch %q has been pruned", r.Batch.Name)
		case err != nil:
			return s, err
		case drained && !s.Admitted:
			return s, fmt.Errorf("JetStream lost some of the URLs; submit them again with --batch %q, which skips the rest", r.Batch.Name)
		}
		if s.NoWorker = workers.lasting(ctx, r.client); enough(s) {
			return s, nil
		}
		if err := sleep(ctx, wait); err != nil {
			return s, err
		}
	}
}

func (r *Receipt) read(ctx context.Context, s *Standing, chunks *int) error {
	ctx, cancel := context.WithTimeout(ctx, statementTimeout)
	defer cancel()
	if !s.Admitted {
		admitted, added, err := r.upload.Admitted(ctx)
		switch {
		case errors.Is(err, postgres.ErrNotFound): // a later submission has taken its place
			s.Admitted = true
		case err != nil:
			return err
		default:
			*chunks, s.Added, s.Admitted = admitted, added, admitted >= r.chunks
		}
	}
	progress, err := r.client.Reports.Progress(ctx, r.Batch.ID)
	if err == nil {
		s.Progress = progress
	}
	return err
}

func (r *Receipt) drained(ctx context.Context) bool {
	backlog, err := r.queue.Backlog(ctx)
	return err == nil && backlog == 0
}

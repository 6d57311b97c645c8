package operator

import (
	"context"
	"errors"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/jobs"
)

// saveFields makes the fields those of a batch, so that its next refresh takes them too.
func (c *Client) saveFields(ctx context.Context, name string, fields jobs.Scraping) error {
	batch, err := c.Store.Frontier.Batch(ctx, name)
	if err != nil {
		return err
	}
	if batch.Source == jobs.SourceCalls {
		return &fetchmill.BatchError{Batch: name, Err: fetchmill.ErrReserved}
	}
	batch.Options.Scraping = fields
	_, err = c.Store.Frontier.SaveBatch(ctx, name, batch.Source, batch.Options)
	return err
}

// rereadFields fills jobs.fields from stored bytes, for each batch that has fields, and counts the jobs.
func (c *Client) rereadFields(ctx context.Context, r Reextraction, filter corpus.VersionFilter) (int, error) {
	names, err := c.Store.Corpus.BatchesWithFields(ctx)
	var count atomic.Int64
	for _, name := range names {
		if err == nil && (r.Batch == "" || r.Batch == name) {
			err = c.rereadBatchFields(ctx, r, name, filter, &count)
		}
	}
	return int(count.Load()), err
}

func (c *Client) rereadBatchFields(ctx context.Context, r Reextraction, name string, filter corpus.VersionFilter, count *atomic.Int64) error {
	batch, err := c.Store.Frontier.Batch(ctx, name)
	if err != nil {
		return err
	}
	filter.Batch = batch.ID
	for last := (corpus.JobVisit{}); ; {
		visits, err := c.Store.Corpus.JobVisitsAfter(ctx, last.Key, filter)
		if err != nil || len(visits) == 0 {
			return err
		}
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(runtime.GOMAXPROCS(0) + 1)
		for _, job := range visits {
			group.Go(func() error {
				response, err := c.Store.Corpus.Response(ctx, job.Visit)
				if errors.Is(err, ErrNoBytes) || errors.Is(err, fetchmill.ErrNotFound) {
					return nil
				} else if err != nil {
					return err
				}
				fields, err := r.ReadFields(ctx, response, batch.Options.Scraping)
				if err != nil {
					return err
				}
				count.Add(1)
				return c.Store.Corpus.RewriteFields(ctx, job.Visit, batch.Options.Scraping, fields)
			})
		}
		if err := group.Wait(); err != nil {
			return err
		}
		last = visits[len(visits)-1]
	}
}

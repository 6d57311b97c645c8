package queue

import (
	"context"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/fetchmill/fetchmill/jobs"
)

// PublishResults returns nil once JetStream has every event.
func (q *Queue) PublishResults(ctx context.Context, events []jobs.Event) error {
	acks := make([]jetstream.PubAckFuture, len(events))
	for i, event := range events {
		var err error
		if acks[i], err = q.js.PublishAsync(q.prefix.Subject("results."+string(event.State)), event.JSON); err != nil {
			return q.mend(ctx, err)
		}
	}
	for _, ack := range acks {
		select {
		case <-ack.Ok():
		case err := <-ack.Err():
			return q.mend(ctx, err)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

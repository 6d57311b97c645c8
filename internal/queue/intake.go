package queue

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	natsconf "github.com/fetchmill/fetchmill/nats"
)

const (
	// pollLength is short, since a server that restarts forgets who was waiting.
	pollLength = 2 * time.Second
	// Small messages are gathered up to groupBytes, for at most groupWait.
	smallMessage = 4 << 10
	groupBytes   = 256 << 10
	groupWait    = 5 * time.Millisecond
)

// Intake is a worker's end of a work queue. It serves one goroutine.
type Intake struct {
	queue    *Queue
	stream   string
	gathers  bool
	consumer jetstream.Consumer
}

// URLs returns an intake of messages for ParseURLs.
func (q *Queue) URLs() *Intake { return &Intake{queue: q, stream: q.prefix.URLs().Name, gathers: true} }

// Calls returns an intake of the ids of calls.
func (q *Queue) Calls() *Intake { return &Intake{queue: q, stream: q.prefix.Calls().Name} }

// Take waits a while for messages and hands them to admit. Unless that returns nil, they are delivered again.
func (in *Intake) Take(ctx context.Context, admit func(messages [][]byte) error) error {
	messages, err := in.fetch(ctx)
	if len(messages) == 0 {
		if err != nil {
			in.consumer = nil // it may be gone
		}
		return in.queue.mend(ctx, err)
	}
	bodies := make([][]byte, len(messages))
	for i, message := range messages {
		bodies[i] = message.Data()
	}
	err = admit(bodies)
	for _, message := range messages {
		// An answer that gets lost only means another delivery, and admitting twice is safe.
		if err == nil {
			_ = message.Ack()
		} else {
			_ = message.Nak()
		}
	}
	return err
}

func (in *Intake) fetch(ctx context.Context) (messages []jetstream.Msg, err error) {
	ctx, cancel := context.WithTimeout(ctx, pollLength)
	defer cancel()
	if in.consumer == nil {
		if in.consumer, err = in.queue.js.CreateOrUpdateConsumer(ctx, in.stream, natsconf.Admit); err != nil {
			return nil, err
		}
	}
	messages, err = collect(in.consumer.Fetch(1, jetstream.FetchContext(ctx)))
	if len(messages) == 0 || !in.gathers || len(messages[0].Data()) > smallMessage {
		return messages, err
	}
	if about, err := messages[0].Metadata(); err != nil || about.NumPending == 0 {
		return messages, err
	}
	more, err := collect(in.consumer.FetchBytes(groupBytes, jetstream.FetchMaxWait(groupWait)))
	return append(messages, more...), err
}

func collect(batch jetstream.MessageBatch, err error) (messages []jetstream.Msg, _ error) {
	if err != nil {
		return nil, err
	}
	for message := range batch.Messages() {
		messages = append(messages, message)
	}
	if errors.Is(batch.Error(), context.DeadlineExceeded) {
		return messages, nil
	}
	return messages, batch.Error()
}

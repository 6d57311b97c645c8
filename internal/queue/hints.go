package queue

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/nats-io/nats.go"
)

// Hints only save time. Whoever waits for one also polls Postgres, so a hint that cannot be sent is dropped.
const (
	workHint   = "hints.work"
	cancelHint = "hints.cancel"
	pingHint   = "hints.ping"
	// endedHint is followed by a call's id.
	endedHint = "hints.ended."
)

func (q *Queue) hint(subject, data string) {
	_ = q.conn.Publish(q.prefix.Subject(subject), []byte(data))
}

// WakeWorkers says that there may be jobs to claim.
func (q *Queue) WakeWorkers() { q.hint(workHint, "") }

// CancelCall tells the worker that runs a call to stop.
func (q *Queue) CancelCall(id uuid.UUID) { q.hint(cancelHint, id.String()) }

// EndCall tells a caller that its answer is in Postgres.
func (q *Queue) EndCall(id uuid.UUID) { q.hint(endedHint+id.String(), "") }

// OnCallEnd calls ended at each EndCall of id, until stop is called.
func (q *Queue) OnCallEnd(id uuid.UUID, ended func()) (stop func(), err error) {
	subscription, err := q.conn.Subscribe(q.prefix.Subject(endedHint+id.String()), func(*nats.Msg) { ended() })
	return func() { _ = subscription.Unsubscribe() }, err
}

// ListenAsWorker passes on the hints for workers, and answers PingWorkers, until the queue is closed.
func (q *Queue) ListenAsWorker(wake func(), cancelCall func(uuid.UUID)) error {
	_, workErr := q.conn.Subscribe(q.prefix.Subject(workHint), func(*nats.Msg) { wake() })
	_, cancelErr := q.conn.Subscribe(q.prefix.Subject(cancelHint), func(message *nats.Msg) {
		if id, err := uuid.ParseBytes(message.Data); err == nil {
			cancelCall(id)
		}
	})
	_, pingErr := q.conn.Subscribe(q.prefix.Subject(pingHint), func(message *nats.Msg) { _ = message.Respond(nil) })
	return errors.Join(workErr, cancelErr, pingErr)
}

// PingWorkers reports whether any worker listens. With an error, NATS could not tell.
func (q *Queue) PingWorkers(ctx context.Context) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	_, err := q.conn.RequestWithContext(ctx, q.prefix.Subject(pingHint), nil)
	if errors.Is(err, nats.ErrNoResponders) {
		return false, nil
	}
	return err == nil, err
}

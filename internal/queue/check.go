package queue

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	natsconf "github.com/fetchmill/fetchmill/nats"
)

// ErrDenied says that the NATS user lacks a permission.
var ErrDenied = errors.New("the NATS user lacks a permission that docs/operations.md lists")

// A denial is a refusal that the server reports apart from the request, which only times out.
type denial struct {
	cause error
	at    time.Time
}

func (q *Queue) noteError(_ *nats.Conn, _ *nats.Subscription, err error) {
	if errors.Is(err, nats.ErrPermissionViolation) {
		q.denial.Store(&denial{err, time.Now()})
	}
}

// explain replaces the error of a request that got no answer by its cause, if that is known.
func (q *Queue) explain(err error) error {
	if !errors.Is(err, context.DeadlineExceeded) && !errors.Is(err, jetstream.ErrAsyncPublishTimeout) && q.conn.IsConnected() || err == nil {
		return err
	}
	if d := q.denial.Load(); d != nil && time.Since(d.at) < 2*requestTimeout {
		return fmt.Errorf("%w (%w)", ErrDenied, d.cause)
	}
	if down := q.Check(); down != nil {
		return down
	}
	return err
}

// Check names the servers if the connection is down.
func (q *Queue) Check() error {
	if !q.conn.IsConnected() {
		return fmt.Errorf("%w at %s", ErrUnreachable, q.config.servers())
	}
	return nil
}

// CheckJetStream describes the server, or says why this user cannot run a worker on it. It creates nothing.
func (q *Queue) CheckJetStream(ctx context.Context) (string, error) {
	if err := q.CheckPermissions(ctx); err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	account, err := q.js.AccountInfo(ctx)
	if err != nil {
		return "", fmt.Errorf("JetStream does not answer at %s (start nats-server with -js, and enable it for this account): %w",
			q.config.servers(), q.explain(err))
	}
	missing := 0
	for _, stream := range q.prefix.Streams() {
		if _, err := q.js.Stream(ctx, stream.Name); err != nil {
			missing++
		}
	}
	if limit := account.Limits.MaxStreams; missing > 0 && limit > 0 && account.Streams+missing > limit {
		return "", fmt.Errorf("the account may have %d streams and has %d, and fetchmill needs %d more; raise its max_streams", limit, account.Streams, missing)
	}
	return fmt.Sprintf("%s with JetStream, at %s", q.conn.ConnectedServerVersion(), q.config.servers()), nil
}

// CheckPermissions names the subjects that a worker needs and may not use. It sends each a message that has no effect.
// It leaves out the results, whose subscribers would get that message.
func (q *Queue) CheckPermissions(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	var denied []string
	try := func(what string, send func() error) error {
		before := q.conn.LastError()
		if err := errors.Join(send(), q.conn.FlushWithContext(ctx)); err != nil {
			return q.explain(err)
		}
		if after := q.conn.LastError(); !errors.Is(after, before) && errors.Is(after, nats.ErrPermissionViolation) {
			denied = append(denied, what)
		}
		return nil
	}
	urls, consumer := q.prefix.URLs().Name, natsconf.Admit.Durable
	for _, subject := range []string{
		q.prefix.Subject("urls"), q.prefix.Subject("calls"), q.prefix.Subject(workHint), "$JS.API.STREAM.INFO." + urls,
		"$JS.API.CONSUMER.CREATE." + urls + "." + consumer, "$JS.API.CONSUMER.MSG.NEXT." + urls + "." + consumer,
		"$JS.ACK." + urls + "." + consumer + ".0.0.0.0.0",
	} {
		probe := &nats.Msg{Subject: subject, Header: nats.Header{jetstream.ExpectedStreamHeader: {"none"}}}
		if err := try("publish to "+subject, func() error { return q.conn.PublishMsg(probe) }); err != nil {
			return err
		}
	}
	for _, subject := range []string{q.prefix.Subject(workHint), nats.InboxPrefix + "check.*"} {
		err := try("subscribe to "+subject, func() error {
			subscription, err := q.conn.SubscribeSync(subject)
			if err != nil {
				return err
			}
			return errors.Join(q.conn.FlushWithContext(ctx), subscription.Unsubscribe())
		})
		if err != nil {
			return err
		}
	}
	if len(denied) > 0 {
		return fmt.Errorf("%w: it may not %s", ErrDenied, strings.Join(denied, ", "))
	}
	return nil
}

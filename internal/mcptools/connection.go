package mcptools

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/fetchmill/fetchmill/internal/operator"
)

// Connection is a way to the servers, which are ready for jobs.
type Connection struct {
	Client *operator.Client
	// Lost is closed if the servers are gone for good. It is nil for those that the client reconnects to by itself.
	Lost  <-chan struct{}
	Close func()
}

// lossNoticed is how long after its end a connection may still look good.
const lossNoticed = time.Second

var errLost = errors.New("the local service has stopped; the next call starts it again")

// connector holds the latest attempt to connect, which all calls share.
type connector struct {
	connect func(context.Context) (*Connection, error)
	mu      sync.Mutex
	latest  *attempt
}

type attempt struct {
	ready chan struct{}
	// client is set before ready is closed, unless the attempt has failed.
	client *operator.Client
	// life ends, with the cause, when the attempt fails or its connection is lost.
	life context.Context
	// users is held for reading by whoever uses the client.
	users sync.RWMutex
}

// attempt returns the one that is under way or has succeeded, or else starts another.
func (s *Server) attempt() *attempt {
	s.connector.mu.Lock()
	defer s.connector.mu.Unlock()
	if a := s.connector.latest; a != nil && (a.life.Err() == nil || s.life.Err() != nil) {
		return a
	}
	life, end := context.WithCancelCause(s.life)
	a := &attempt{ready: make(chan struct{}), life: life}
	s.connector.latest = a
	s.work.Go(func() { s.hold(a, end) })
	return a
}

// hold connects, and keeps the connection for as long as it is of use.
func (s *Server) hold(a *attempt, end context.CancelCauseFunc) {
	connection, err := s.connector.connect(a.life)
	if err != nil {
		if s.life.Err() == nil {
			s.log.Error("cannot connect; the next call tries again", "error", err)
		}
		end(err)
		return
	}
	a.client = connection.Client
	close(a.ready)
	select {
	case <-connection.Lost:
		end(errLost)
	case <-s.life.Done():
	}
	a.users.Lock() // they still need the client to cancel their jobs
	defer a.users.Unlock()
	connection.Close()
}

// withClient runs use once there is a connection, in a context that also ends with it.
func withClient[T any](ctx context.Context, s *Server, use func(context.Context, *operator.Client) (T, error)) (T, error) {
	began := time.Now()
	result, err := withAttempt(ctx, s.attempt(), use)
	if errors.Is(err, errLost) && time.Since(began) < lossNoticed {
		return withAttempt(ctx, s.attempt(), use)
	}
	return result, err
}

func withAttempt[T any](ctx context.Context, a *attempt, use func(context.Context, *operator.Client) (T, error)) (result T, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(a.life, func() { cancel(context.Cause(a.life)) })()
	select {
	case <-a.ready:
	case <-ctx.Done():
		return result, fmt.Errorf("fetchmill's servers are not ready: %w", context.Cause(ctx))
	}
	a.users.RLock()
	defer a.users.RUnlock()
	if result, err = use(ctx, a.client); err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return result, err
}

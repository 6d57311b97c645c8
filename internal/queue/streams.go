package queue

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// electionTimeout is enough for a cluster to choose a leader twice.
const electionTimeout = 30 * time.Second

// JetStream's errors for a cluster that has no leader, and for one with too few nodes for a stream's replicas.
const (
	clusterUnavailable jetstream.ErrorCode = 10008
	noPeers            jetstream.ErrorCode = 10005
)

// CreateStreams creates those that are missing. It waits for a cluster that is starting or choosing its leader.
func (q *Queue) CreateStreams(ctx context.Context) error {
	deadline := time.Now().Add(electionTimeout) // not the context's, whose error would hide the server's last answer
	for _, stream := range q.prefix.Streams() {
		err := q.ensureStream(ctx, stream)
		for isClusterForming(err) && ctx.Err() == nil && time.Now().Before(deadline) {
			time.Sleep(100 * time.Millisecond)
			err = q.ensureStream(ctx, stream)
		}
		if _, refused := errors.AsType[*jetstream.APIError](err); refused || errors.Is(err, context.DeadlineExceeded) {
			return fmt.Errorf("create the stream %s at %s (the account needs JetStream, room for three streams, and --nats-replicas servers): %w",
				stream.Name, q.config.servers(), err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (q *Queue) ensureStream(ctx context.Context, wanted jetstream.StreamConfig) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	_, err := q.js.Stream(ctx, wanted.Name)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		wanted.Replicas, wanted.MaxBytes = q.config.Replicas, q.roomForStream(ctx, wanted.MaxBytes)
		_, err = q.js.CreateStream(ctx, wanted)
	}
	if errors.Is(err, jetstream.ErrStreamNameAlreadyInUse) {
		return nil // another process was first
	}
	return q.explain(err)
}

// roomForStream keeps three streams within the limits of a small account.
func (q *Queue) roomForStream(ctx context.Context, wanted int64) int64 {
	account, err := q.js.AccountInfo(ctx)
	if err != nil {
		return wanted // to create the stream will show what is wrong
	}
	limits, copies := account.Limits, int64(max(1, q.config.Replicas))
	if tier, ok := account.Tiers[fmt.Sprint("R", copies)]; ok {
		limits = tier.Limits
	}
	for _, limit := range []int64{limits.MaxStore / copies / 3, limits.StoreMaxStreamBytes} {
		if limit > 0 {
			wanted = min(wanted, limit)
		}
	}
	return wanted
}

// isClusterForming reports whether a request met a cluster that lacks nodes or a leader. One with no leader may also drop it.
func isClusterForming(err error) bool {
	refusal, refused := errors.AsType[*jetstream.APIError](err)
	return refused && (refusal.ErrorCode == clusterUnavailable || refusal.ErrorCode == noPeers) || errors.Is(err, context.DeadlineExceeded)
}

// IsRefusal reports whether waiting cannot mend an error of CreateStreams or Adopt.
func IsRefusal(err error) bool {
	const badRequest = 400
	refusal, refused := errors.AsType[*jetstream.APIError](err)
	return errors.Is(err, ErrOtherCorpus) || errors.Is(err, ErrDenied) || refused && refusal.Code == badRequest && !isClusterForming(err)
}

// mend makes the streams anew if err says that the server came back without them. It also names the cause of a timeout.
func (q *Queue) mend(ctx context.Context, err error) error {
	if !errors.Is(err, jetstream.ErrNoStreamResponse) && !errors.Is(err, jetstream.ErrStreamNotFound) {
		return q.explain(err)
	}
	mendErr := q.CreateStreams(ctx)
	if corpus := q.corpus.Load(); mendErr == nil && corpus != nil {
		mendErr = q.Adopt(ctx, *corpus)
	}
	return errors.Join(err, mendErr)
}

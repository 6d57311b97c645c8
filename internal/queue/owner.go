package queue

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/nats-io/nats.go/jetstream"

	natsconf "github.com/fetchmill/fetchmill/nats"
)

// ownerKey names, in the metadata of the stream of URLs, the corpus that the streams feed.
const ownerKey = "fetchmill.corpus"

// ErrOtherCorpus says that the streams feed another database, whose workers would take this one's URLs.
var ErrOtherCorpus = errors.New("this NATS account already serves another fetchmill database")

// Adopt marks the streams as those of a corpus, unless they are another's: that is ErrOtherCorpus.
func (q *Queue) Adopt(ctx context.Context, corpus uuid.UUID) error {
	q.corpus.Store(&corpus)
	stream, err := q.streamOf(ctx, corpus)
	if err != nil || stream.Metadata[ownerKey] == corpus.String() {
		return err
	}
	if stream.Metadata == nil {
		stream.Metadata = map[string]string{}
	}
	stream.Metadata[ownerKey] = corpus.String()
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	_, _ = q.js.UpdateStream(ctx, stream) // a user who may not change streams can still work, without this protection
	return nil
}

// CheckOwner returns ErrOtherCorpus if there are streams, and they feed another corpus than this one.
func (q *Queue) CheckOwner(ctx context.Context, corpus uuid.UUID) error {
	if _, err := q.streamOf(ctx, corpus); !errors.Is(err, jetstream.ErrStreamNotFound) {
		return err
	}
	return nil
}

// streamOf returns the settings of the stream of URLs, if the corpus may use it.
func (q *Queue) streamOf(ctx context.Context, corpus uuid.UUID) (config jetstream.StreamConfig, err error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	stream, err := q.js.Stream(ctx, q.prefix.URLs().Name)
	if err != nil {
		return config, q.explain(err)
	}
	config = stream.CachedInfo().Config
	if owner := config.Metadata[ownerKey]; owner != "" && owner != corpus.String() && !q.isLocal() {
		return config, fmt.Errorf("%w; give this one subjects of its own with --nats-prefix, or, if the other is gone for good, run `nats stream rm %s`",
			ErrOtherCorpus, config.Name)
	}
	return config, nil
}

// isLocal reports whether the server is local mode's, which feeds whatever database stands beside it.
func (q *Queue) isLocal() bool { return q.conn.ConnectedServerName() == natsconf.LocalServer }

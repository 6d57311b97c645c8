package queue

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/google/uuid"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/fetchmill/fetchmill/jobs"
)

// ErrFull says that the stream of URLs takes no more until workers have admitted some.
var ErrFull = errors.New("the stream of URLs is full")

// ErrTooLarge says that a message is past the server's max_payload, or could never fit into the stream.
var ErrTooLarge = nats.ErrMaxPayload

// URLs is what one message on fetchmill.urls brings.
type URLs struct {
	Batch   string       `json:"batch"`
	Entries []jobs.Entry `json:"urls"`
	// Upload and Chunk are set if the message is a numbered part of a submission.
	Upload uuid.UUID `json:"upload"`
	Chunk  int       `json:"chunk"`
	// Malformed says why a message could not be read. Its text is then the one entry.
	Malformed error `json:"-"`
}

// ParseURLs reads a bare URL, {"url", "batch", "meta"} or a chunk.
func ParseURLs(data []byte) URLs {
	data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\uFEFF")))
	bare := URLs{Batch: jobs.DefaultBatch, Entries: []jobs.Entry{{Input: string(data)}}}
	if !bytes.HasPrefix(data, []byte("{")) {
		return bare
	}
	var message struct {
		URLs
		URL  string          `json:"url"`
		Meta json.RawMessage `json:"meta"`
	}
	if bare.Malformed = json.Unmarshal(data, &message); bare.Malformed != nil {
		return bare
	}
	if message.Batch == "" {
		message.Batch = jobs.DefaultBatch
	}
	if bare.Malformed = jobs.CheckBatchName(message.Batch); bare.Malformed != nil {
		return bare
	}
	if message.URL != "" {
		message.Entries = []jobs.Entry{{Input: message.URL, Meta: message.Meta}}
	}
	if len(message.Entries) == 0 {
		bare.Batch, bare.Malformed = message.Batch, errors.New(`it has no "url"`)
		return bare
	}
	return message.URLs
}

// PublishURLs returns once JetStream has the message.
func (q *Queue) PublishURLs(ctx context.Context, urls URLs) error {
	data, err := json.Marshal(urls)
	if err != nil {
		return err
	}
	const pastMaxMsgSize, storeFailed = 10054, 10077
	err = q.publish(ctx, q.prefix.Subject("urls"), data)
	switch refusal, refused := errors.AsType[*jetstream.APIError](err); {
	case !refused:
		return err
	case refusal.ErrorCode == pastMaxMsgSize, refusal.ErrorCode == storeFailed && q.neverFits(ctx, data):
		return ErrTooLarge
	case refusal.ErrorCode == storeFailed:
		return fmt.Errorf("%w (%s)", ErrFull, refusal.Description)
	default:
		return err
	}
}

// neverFits reports whether a message is too much even for an empty stream of URLs, which its operator may have made small.
func (q *Queue) neverFits(ctx context.Context, data []byte) bool {
	const framing = 128
	stream, err := q.js.Stream(ctx, q.prefix.URLs().Name)
	return err == nil && stream.CachedInfo().Config.MaxBytes > 0 && int64(len(data))+framing > stream.CachedInfo().Config.MaxBytes
}

// PublishCall returns once JetStream has the id of a saved call.
func (q *Queue) PublishCall(ctx context.Context, id uuid.UUID) error {
	return q.publish(ctx, q.prefix.Subject("calls"), []byte(id.String()))
}

// Backlog counts the messages of URLs that no worker has admitted.
func (q *Queue) Backlog(ctx context.Context) (uint64, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	stream, err := q.js.Stream(ctx, q.prefix.URLs().Name)
	if err != nil {
		return 0, q.mend(ctx, err)
	}
	return stream.CachedInfo().State.Msgs, nil
}

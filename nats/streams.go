package natsconf

import (
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// The subjects that streams keep.
const (
	URLsSubject  = "fetchmill.urls"
	CallsSubject = "fetchmill.calls"
	// ResultsPrefix is followed by done or failed.
	ResultsPrefix = "fetchmill.results."
)

// The streams, as they are created. One that exists is left as its operator has set it.
var (
	// URLs refuses new messages when it is full, and drops none.
	URLs = jetstream.StreamConfig{
		Name: "FETCHMILL_URLS", Subjects: []string{URLsSubject},
		Retention: jetstream.WorkQueuePolicy, Discard: jetstream.DiscardNew, MaxBytes: 1 << 30,
	}
	// Calls has the ids of MCP calls, apart from URLs so that none waits behind a backlog.
	Calls = jetstream.StreamConfig{
		Name: "FETCHMILL_CALLS", Subjects: []string{CallsSubject},
		Retention: jetstream.WorkQueuePolicy, MaxAge: 10 * time.Minute,
	}
	// Results drops its oldest events, read or not.
	Results = jetstream.StreamConfig{
		Name: "FETCHMILL_RESULTS", Subjects: []string{ResultsPrefix + "*"},
		MaxAge: 7 * 24 * time.Hour, MaxBytes: 1 << 30,
	}
)

// Admit is the consumer that all workers share, on URLs and on Calls.
var Admit = jetstream.ConsumerConfig{
	Durable: "admit", AckPolicy: jetstream.AckExplicitPolicy,
	AckWait: 10 * time.Second, MaxDeliver: -1, MaxAckPending: -1,
}

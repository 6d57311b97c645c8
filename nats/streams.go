package natsconf

import (
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// Prefix starts the name of each subject and stream of one corpus. Corpora that share a NATS account need one each.
type Prefix string

// Default is the prefix of a corpus that was given none.
const Default Prefix = "fetchmill"

// LocalServer is the name of the server that local mode runs for itself.
const LocalServer = "fetchmill-local"

// Subject returns a subject such as fetchmill.urls.
func (p Prefix) Subject(name string) string { return string(p) + "." + name }

func (p Prefix) stream(name string) string { return strings.ToUpper(string(p) + "_" + name) }

// Streams returns all three as they are created. One that exists keeps the settings that its operator has given it.
func (p Prefix) Streams() []jetstream.StreamConfig {
	return []jetstream.StreamConfig{p.URLs(), p.Calls(), p.Results()}
}

// URLs is the stream of URLs to fetch. It refuses new messages when it is full, and drops none.
func (p Prefix) URLs() jetstream.StreamConfig {
	return jetstream.StreamConfig{
		Name: p.stream("urls"), Subjects: []string{p.Subject("urls")},
		Retention: jetstream.WorkQueuePolicy, Discard: jetstream.DiscardNew, MaxBytes: 1 << 30,
	}
}

// Calls is the stream of the ids of calls, apart from URLs so that none waits behind a backlog.
func (p Prefix) Calls() jetstream.StreamConfig {
	return jetstream.StreamConfig{
		Name: p.stream("calls"), Subjects: []string{p.Subject("calls")},
		Retention: jetstream.WorkQueuePolicy, MaxAge: 10 * time.Minute, MaxBytes: 16 << 20,
	}
}

// Results is the stream of result events. It drops its oldest, read or not.
func (p Prefix) Results() jetstream.StreamConfig {
	return jetstream.StreamConfig{
		Name: p.stream("results"), Subjects: []string{p.Subject("results.*")},
		MaxAge: 7 * 24 * time.Hour, MaxBytes: 1 << 30,
	}
}

// Admit is the consumer that all workers share, on URLs and on Calls.
var Admit = jetstream.ConsumerConfig{
	Durable: "admit", AckPolicy: jetstream.AckExplicitPolicy,
	AckWait: 10 * time.Second, MaxDeliver: -1, MaxAckPending: -1,
}

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
	natsconf "github.com/fetchmill/fetchmill/nats"
)

func (f *fleet) jetStream() jetstream.JetStream {
	f.t.Helper()
	conn, err := nats.Connect(f.servers.NATS.URL)
	check(f.t, err)
	f.t.Cleanup(conn.Close)
	js, err := jetstream.New(conn)
	check(f.t, err)
	return js
}

func (f *fleet) stream(name string) jetstream.Stream {
	f.t.Helper()
	stream, err := f.jetStream().Stream(f.t.Context(), name)
	check(f.t, err)
	return stream
}

// wantEvents checks that every ended job has an event, and that every event says what its job does.
// The jobs of deleted URLs may have had an event or not.
func (f *fleet) wantEvents(deleted ...string) {
	f.t.Helper()
	f.await("0", `SELECT count(*) FROM fetchmill.outbox`)
	stream := f.stream(natsconf.Default.Results().Name)
	consumer, err := stream.OrderedConsumer(f.t.Context(), jetstream.OrderedConsumerConfig{})
	check(f.t, err)
	messages, err := consumer.Messages()
	check(f.t, err)
	defer messages.Stop()
	var subjects []string
	var events []json.RawMessage
	for range stream.CachedInfo().State.Msgs {
		message, err := messages.Next(jetstream.NextMaxWait(testenv.Patience))
		check(f.t, err)
		subjects, events = append(subjects, message.Subject()), append(events, message.Data())
	}
	f.want("", `
		WITH told AS (
			SELECT subject, id, batch, run, url, sha256, change, error
			FROM unnest($1::text[], $2::jsonb[]) AS m (subject, event),
			jsonb_to_record(event) AS (id bigint, batch text, run integer, url text, sha256 text, change text, error text)
			WHERE url NOT IN (SELECT unnest($3::text[]))
		), ended AS (
			SELECT 'fetchmill.results.' || state, id, batch, run, url, sha256, change, error FROM jobs WHERE state IN ('done', 'failed')
		)
		SELECT 'untold', * FROM (TABLE ended EXCEPT TABLE told) a
		UNION ALL SELECT 'untrue', * FROM (TABLE told EXCEPT TABLE ended) b LIMIT 5`, subjects, events, deleted)
}

func TestEventsOutliveTheirWorker(t *testing.T) {
	t.Parallel()
	release, server := make(chan struct{}), testenv.StartNATS(t)
	f, site := fleetOn(t, testenv.Database(t), server.URL), pageSite(t, testweb.Hold(release, markdownPage))
	site.Handle("/p/a/0", testweb.Hold(release, http.NotFound))
	worker := f.worker()
	f.submit("a", append(pageURLs(site, "a", 10), "no URL"))
	server.Crash()
	close(release)
	f.await("finished 9 2", `SELECT state, done, failed FROM batches`)
	worker.Kill() // between commit and publish

	server.Start()
	f.worker()
	f.wantEvents()
	if config := f.stream(natsconf.Default.Results().Name).CachedInfo().Config; config.MaxAge <= 0 || config.MaxBytes <= 0 {
		t.Fatalf("events are kept for %v, up to %d bytes", config.MaxAge, config.MaxBytes)
	}
}

func TestStreamThatIsFullPushesBack(t *testing.T) {
	t.Parallel()
	f, site := newFleet(t), pageSite(t, markdownPage)
	small := natsconf.Default.URLs()
	small.MaxBytes, small.MaxMsgSize = 20<<10, 100<<10 // both are less than a chunk
	_, err := f.jetStream().CreateStream(t.Context(), small)
	check(t, err)
	enqueue := f.startEnqueue("a", pageURLs(site, "a", 5000), "--no-wait", "--site-rpm", "0.1")
	enqueue.Await("the stream of URLs is full")
	f.want("receiving 0", `SELECT state, total FROM batches`)
	f.worker()
	f.summary(enqueue)
	f.await("running 5000", `SELECT state, total FROM batches`)
}

func TestKilledEnqueueCanRunAgain(t *testing.T) {
	t.Parallel()
	f, site := newFleet(t), pageSite(t, markdownPage)
	f.worker()
	urls := pageURLs(site, "a", 40)
	input, feed, err := os.Pipe()
	check(t, err)
	defer input.Close()
	defer feed.Close()
	piped := f.Command
	piped.Stdin = input
	enqueue := piped.Start(t, "enqueue", "--batch", "a", "--site-rpm", "0", "-")
	_, err = io.WriteString(feed, strings.Join(urls[:25], "\n")+"\n")
	check(t, err)
	f.await("25", `SELECT done FROM batches`)
	f.want("receiving", `SELECT state FROM batches`)
	enqueue.Kill()
	f.await("0", `SELECT count(*) FROM pg_locks l JOIN pg_database d ON d.oid = l.database WHERE locktype = 'advisory' AND datname = current_database()`)
	f.want("receiving", `SELECT state FROM batches`)

	if s := f.enqueue("a", urls); s.Input != 40 || s.Done != 15 || s.Duplicates != 25 {
		t.Fatalf("it ended with %+v", s)
	}
	f.awaitDone("a", 40)
	wantRequests(t, site, 40)
}

func TestBatchInJetStreamIsReceiving(t *testing.T) {
	t.Parallel()
	f, site := newFleet(t), pageSite(t, markdownPage)
	enqueue := f.startEnqueue("a", pageURLs(site, "a", 5), "--no-wait")
	if s := f.summary(enqueue); s.InJetStream != 5 || !strings.Contains(enqueue.Stderr(), "No worker is running") {
		t.Fatalf("it ended with %+v", s)
	}
	f.want("receiving 0", `SELECT state, total FROM batches`)
	f.worker()
	f.awaitDone("a", 5)
}

func TestBadMessageFailsAlone(t *testing.T) {
	t.Parallel()
	f, site := newFleet(t), pageSite(t, markdownPage)
	js, urls := f.jetStream(), pageURLs(site, "a", 4)
	_, err := js.CreateStream(t.Context(), natsconf.Default.URLs())
	check(t, err)
	for _, message := range []string{
		urls[0], `{"url": `, "\x00\xff", "",
		fmt.Sprintf(`{"url": %q, "meta": "half \ud800 a pair"}`, urls[1]),
		fmt.Sprintf(`{"url": %q, "meta": {"nul": "\u0000", "huge": 1e999999}}`, urls[2]),
		fmt.Sprintf(`{"url": %q, "meta": {"shop": 7}}`, urls[3]),
	} {
		_, err := js.Publish(t.Context(), "fetchmill.urls", []byte(message))
		check(t, err)
	}
	f.worker("--site-rpm", "0")
	f.await("finished 4 3", `SELECT state, done, failed FROM batches`)
	f.want("7", `SELECT meta ->> 'shop' FROM jobs WHERE url = $1`, urls[3])
	testenv.Eventually(t, "every message is acknowledged", func() bool { return f.stream(natsconf.Default.URLs().Name).CachedInfo().State.Msgs == 0 })
}

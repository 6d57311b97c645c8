package postgres

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"
)

const (
	// The server is asked about a connection that has been quiet for firstInquiry, and then ever less often.
	firstInquiry, lastInquiry = 2 * time.Second, 16 * time.Second
	// answerInFlight is how long an answer that the server has sent may still take to arrive.
	answerInFlight = time.Second
	// maxWrite cuts a large statement into writes, so that a slow link does not look like a dead one.
	maxWrite = 256 << 10
)

// ErrSilent says that a connection was given up, since its server no longer works on what it was asked.
var ErrSilent = errors.New("Postgres has stopped answering on this connection")

// A watchdog ends the wait on a dead connection, and leaves a slow statement alone. A timeout could not tell them apart.
// When a read or write has been blocked for a while, it asks the server on a new connection whether the session is at work.
type watchdog struct {
	// config opens that new connection.
	config *pgx.ConnConfig
	// onDeath is called when the connection is given up.
	onDeath func()

	conn   net.Conn
	reader io.Reader
	// session is nil until the connection is set up, which has a timeout.
	session atomic.Pointer[session]
	// calls counts the reads and writes that have returned.
	calls atomic.Uint64
	dead  atomic.Bool

	mu sync.Mutex
	// pending counts those that have not. There can be two, since COPY reads while it writes.
	pending int
	timer   *time.Timer
}

// session names a server process. Its id alone might come again after a restart.
type session struct {
	pid     int32
	started time.Time
}

func (w *watchdog) buildFrontend(reader io.Reader, conn io.Writer) *pgproto3.Frontend {
	w.reader, w.conn = reader, conn.(net.Conn)
	w.timer = time.AfterFunc(firstInquiry, w.inquire)
	w.timer.Stop()
	return pgproto3.NewFrontend(w, w)
}

func (w *watchdog) Read(p []byte) (int, error) { return w.watch(w.reader.Read, p) }

func (w *watchdog) Write(p []byte) (written int, err error) {
	for written < len(p) && err == nil {
		var n int
		n, err = w.watch(w.conn.Write, p[written:min(written+maxWrite, len(p))])
		written += n
	}
	return written, err
}

func (w *watchdog) watch(call func([]byte) (int, error), p []byte) (int, error) {
	w.addPending(1)
	n, err := call(p)
	w.addPending(-1)
	if w.calls.Add(1); err != nil && w.dead.Load() {
		err = ErrSilent
	}
	return n, err
}

// addPending keeps the timer running while any call is pending, from the last that began or returned.
func (w *watchdog) addPending(calls int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.pending += calls; w.pending > 0 {
		w.timer.Reset(firstInquiry)
	} else {
		w.timer.Stop()
	}
}

// inquire returns once a call has returned, by itself or because the connection was given up.
func (w *watchdog) inquire() {
	s, blocked := w.session.Load(), w.calls.Load()
	stillBlocked := func(after time.Duration) bool {
		time.Sleep(after)
		return w.calls.Load() == blocked
	}
	for wait := firstInquiry; s != nil; wait = min(2*wait, lastInquiry) {
		if !w.mayBeAtWork(*s) && stillBlocked(answerInFlight) {
			w.giveUp(*s)
			return
		}
		if !stillBlocked(wait) {
			return
		}
	}
}

// mayBeAtWork is false if the server cannot be reached, does not know the session, or is itself waiting for us.
func (w *watchdog) mayBeAtWork(s session) bool {
	var atWork bool
	reached, err := w.ask(s, `count(*) FILTER (WHERE wait_event_type IS DISTINCT FROM 'Client') > 0`, &atWork)
	return reached && (err != nil || atWork)
}

func (w *watchdog) giveUp(s session) {
	w.dead.Store(true)
	w.onDeath()
	_ = w.conn.Close()
	_, _ = w.ask(s, `count(pg_terminate_backend(pid))`, nil) // if the session lives on, others may wait for its locks
}

// ask selects an aggregate over the session's row in pg_stat_activity. A server that refuses the connection was still reached.
func (w *watchdog) ask(s session, aggregate string, answer any) (reached bool, err error) {
	config, peer := w.config.Copy(), w.conn.RemoteAddr()
	config.DefaultQueryExecMode = pgx.QueryExecModeExec
	// The host's name may stand for several servers.
	config.LookupFunc = func(_ context.Context, host string) ([]string, error) { return []string{host}, nil }
	config.DialFunc = func(ctx context.Context, _, _ string) (net.Conn, error) {
		return w.config.DialFunc(ctx, peer.Network(), peer.String())
	}
	ctx, cancel := context.WithTimeout(context.Background(), config.ConnectTimeout)
	defer cancel()
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		_, refused := errors.AsType[*pgconn.PgError](err)
		return refused, err
	}
	defer CloseConn(conn)
	query := fmt.Sprintf(`SELECT %s FROM pg_stat_get_activity($1) WHERE backend_start = $2`, aggregate)
	return true, conn.QueryRow(ctx, query, s.pid, s.started).Scan(answer)
}

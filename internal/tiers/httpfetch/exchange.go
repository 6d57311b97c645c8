package httpfetch

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"regexp"
	"sync/atomic"
	"time"

	"github.com/fetchmill/fetchmill/jobs"
)

// maxStreams bounds how often HTTP/2 sends a request whose stream the origin has turned away.
const maxStreams = 3

var (
	errTimeout        = errors.New("the time is up")
	errStreamsRefused = errors.New("it keeps refusing the request")
)

// exchange is one request and its response, on the fetch's clock.
type exchange struct {
	*Fetch
	url jobs.URL
	// ctx ends with the caller's context, or when the time is up.
	ctx, caller context.Context
	cancel      context.CancelCauseFunc
	timer       *time.Timer
	since       time.Time

	sendings  atomic.Int32
	tlsFailed atomic.Bool
}

func (f *Fetch) startExchange(caller context.Context, u jobs.URL) *exchange {
	x := &exchange{Fetch: f, url: u, caller: caller, since: time.Now()}
	x.ctx, x.cancel = context.WithCancelCause(httptrace.WithClientTrace(caller, &httptrace.ClientTrace{
		GotConn:          x.limitRepeats,
		TLSHandshakeDone: func(_ tls.ConnectionState, err error) { x.tlsFailed.Store(err != nil) },
	}))
	x.timer = time.AfterFunc(f.left, func() { x.cancel(errTimeout) })
	return x
}

func (x *exchange) end() {
	x.stopClock()
	x.cancel(nil)
}

func (x *exchange) stopClock() {
	x.timer.Stop()
	x.left -= time.Since(x.since)
}

// offClock runs a wait that is ours, and not the origin's.
func (x *exchange) offClock(wait func(context.Context) error) error {
	x.stopClock()
	err := wait(x.caller)
	x.since = time.Now()
	x.timer.Reset(x.left)
	return err
}

// malformed is how net/http words its refusal of a response's head, for which it has no error type.
var malformed = regexp.MustCompile(`connection broken: (malformed|unsupported transfer|too many transfer|bad |invalid )`)

func (x *exchange) send(p *pool, request *http.Request) (*http.Response, error) {
	answer, err := p.RoundTrip(request)
	if chain := unknownAuthority(err); chain != nil && !x.req.forIssuer {
		var found bool
		_ = x.offClock(func(ctx context.Context) error {
			found = x.findIssuers(ctx, chain)
			return nil
		})
		if found {
			x.tlsFailed.Store(false)
			answer, err = x.poolFor(x.url).RoundTrip(request)
		}
	}
	if err != nil && malformed.MatchString(err.Error()) && !x.req.Guard.Forwards(x.url) {
		return x.sendForgiving(request)
	}
	return answer, err
}

// limitRepeats holds net/http to one repeat of a request that met a dead connection. Left alone it would
// send the request on every idle connection in turn. Closing those first leads it to a new one, where it stops.
func (x *exchange) limitRepeats(got httptrace.GotConnInfo) {
	sending := x.sendings.Add(1)
	secure, ok := got.Conn.(*tls.Conn)
	switch isHTTP2 := ok && secure.ConnectionState().NegotiatedProtocol == "h2"; {
	case isHTTP2 && sending > maxStreams:
		x.cancel(errStreamsRefused)
	case !isHTTP2 && sending > 1 && got.Reused:
		_ = got.Conn.Close()
	}
}

// interruption returns why the exchange was stopped from our side, or nil.
func (x *exchange) interruption() error {
	if err := x.caller.Err(); err != nil {
		return err
	}
	if errors.Is(context.Cause(x.ctx), errTimeout) {
		return jobs.Down(jobs.PhaseTimeout, "%s gave no whole answer within %s, the limit of --timeout", x.url.Authority(), x.req.Timeout)
	}
	return nil
}

func (x *exchange) explainNoAnswer(err error) error {
	if stopped := x.interruption(); stopped != nil {
		return stopped
	}
	if failure, ok := errors.AsType[*jobs.Failure](err); ok {
		return failure
	}
	host := x.url.Authority()
	op, ok := errors.AsType[*net.OpError](err)
	switch isAlert := ok && op.Op == "remote error"; {
	case x.tlsFailed.Load(), isAlert:
		return jobs.Down(jobs.PhaseTLS, "no secure connection to %s: %.300s", host, err)
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return jobs.Down(jobs.PhaseConnect, "%s closed the connection without an answer", host)
	default:
		return jobs.Down(jobs.PhaseConnect, "no answer from %s: %.300s", host, jobs.CleanText(err.Error()))
	}
}

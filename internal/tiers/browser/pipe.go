package browser

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"sync"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"
)

// pipe carries rod's messages over --remote-debugging-pipe, each ended by a NUL.
// It opens no port, and Chromium exits when it closes, so no browser outlives us.
type pipe struct {
	to   *os.File
	from *bufio.Reader
}

// Send implements cdp.WebSocketable. A File's Write is never interleaved with another.
func (p pipe) Send(message []byte) error {
	_, err := p.to.Write(append(message, 0))
	return err
}

// Read implements cdp.WebSocketable. It drops a malformed message, on which rod would panic.
func (p pipe) Read() ([]byte, error) {
	for {
		message, err := p.from.ReadBytes(0)
		if err != nil {
			return nil, err
		}
		if message = message[:len(message)-1]; json.Valid(message) {
			return message, nil
		}
	}
}

// session is the proto.Client of one target, or of the browser itself if id is empty.
type session struct {
	*cdp.Client

	id  proto.TargetSessionID
	ctx context.Context //nolint:containedctx // rod's calls take their context from the client
}

// GetSessionID implements proto.Sessionable.
func (s session) GetSessionID() proto.TargetSessionID { return s.id }

// GetContext implements proto.Contextable.
func (s session) GetContext() context.Context { return s.ctx }

func (s session) within(ctx context.Context) session {
	s.ctx = ctx
	return s
}

// send makes calls whose results are of no use, in order, until one fails.
func (s session) send(requests ...proto.Request) error {
	for _, request := range requests {
		if _, err := s.Call(s.ctx, string(s.id), request.ProtoReq(), request); err != nil {
			return fmt.Errorf("%s: %w", request.ProtoReq(), err)
		}
	}
	return nil
}

// sendTogether makes calls whose order does not matter, for the wait of one.
func (s session) sendTogether(requests ...proto.Request) error {
	var calls sync.WaitGroup
	errs := make([]error, len(requests))
	for i, request := range requests {
		calls.Go(func() { errs[i] = s.send(request) })
	}
	calls.Wait()
	return cmp.Or(errs...)
}

// post makes calls in order, and waits for no answer.
func (s session) post(requests ...proto.Request) {
	abandoned, abandon := context.WithCancel(s.ctx)
	abandon() // rod writes a call before it looks at the context
	for _, request := range requests {
		_ = s.within(abandoned).send(request)
	}
}

// ask makes a call for which rod has no type, or one that would decode more than is needed.
func ask[Result any](s session, request proto.Request) (result Result, err error) {
	answer, err := s.Call(s.ctx, string(s.id), request.ProtoReq(), request)
	if err != nil {
		return result, fmt.Errorf("%s: %w", request.ProtoReq(), err)
	}
	err = json.Unmarshal(answer, &result)
	return result, err
}

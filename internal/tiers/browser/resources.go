package browser

import (
	"context"
	"encoding/base64"
	"maps"
	"net/http"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/fetchmill/fetchmill/jobs"
)

const (
	// maxOwnRequests is how many of a page's requests to its own site may await their answers at once.
	maxOwnRequests = 3
	// longPoll is how long a request counts toward that, since some are never answered.
	longPoll = 5 * time.Second
	// maxBodyKept is the largest body that Chromium keeps for us to read, and maxBodiesKept the most for one page.
	maxBodyKept, maxBodiesKept = 32 << 20, 64 << 20
)

// resource is a request for anything but the main frame's document, from when it is sent until it has ended.
// tab.mu guards its fields.
type resource struct {
	id      proto.NetworkRequestID
	session session
	request *paused
	isOwn   bool
	// endTurn lets the next request to the page's site go, and endDownload the pages that wait for the same file.
	endTurn, endDownload func()
	// key is set for a file that the cache may keep, stale is its copy there, and fresh awaits the body.
	key          assetKey
	stale, fresh *asset
	// isData says that a script asked for it, and got a good answer.
	isData bool
	size   int
}

func (p *paused) isAsset() bool {
	return p.Type == proto.NetworkResourceTypeScript || p.Type == proto.NetworkResourceTypeStylesheet
}

func (p *paused) isData() bool {
	return p.Type == proto.NetworkResourceTypeXHR || p.Type == proto.NetworkResourceTypeFetch
}

// requestResource answers from the cache, or sends the request when its turn has come.
func (t *tab) requestResource(from session, p *paused) proto.Request {
	s := t.state()
	if t.withholds(s, p) {
		return refuse(p)
	}
	if p.Request.Method == http.MethodOptions { // the request that it clears the way for has the turn
		return proto.FetchContinueRequest{RequestID: p.ID, Headers: t.headersFor(p)}
	}
	r := &resource{id: p.NetworkID, session: from, request: p, isOwn: s.isOwn(p), endTurn: func() {}, endDownload: func() {}}
	headers := t.headersFor(p)
	if p.isAsset() && p.Request.Method == http.MethodGet && t.context != "" {
		r.key = t.assetKey(p)
		r.stale, r.endDownload = t.cache.find(t.ctx, r.key)
		context.AfterFunc(t.ctx, r.endDownload)
	}
	if r.stale != nil {
		if r.stale.isFresh(time.Now()) {
			return r.stale.answer(p)
		}
		if headers == nil {
			headers = entries(p.Request.Headers)
		}
		headers = append(headers, entries(r.stale.conditions())...)
	}
	t.awaitTurn(r)
	return proto.FetchContinueRequest{RequestID: p.ID, Headers: headers, InterceptResponse: true}
}

// isOwn reports whether a request goes to the site of the page that shows.
func (s state) isOwn(p *paused) bool {
	u, failure := jobs.URL("").Resolve(p.Request.URL)
	return failure == nil && s.last != nil && u.Site() == s.last.URL.Site()
}

func (t *tab) assetKey(p *paused) assetKey {
	return assetKey{t.purpose.visitor, t.request.address().Site(), p.Request.URL, p.Request.Headers["Origin"]}
}

func (a *asset) answer(p *paused) proto.Request {
	headers := maps.Clone(a.headers)
	headers["cache-control"] = "no-cache" // so that it is this cache alone that decides
	return proto.FetchFulfillRequest{RequestID: p.ID, ResponseCode: http.StatusOK, ResponseHeaders: entries(headers), Body: a.body}
}

// awaitTurn records a request, and returns when it may be sent.
func (t *tab) awaitTurn(r *resource) {
	endTurn := r.endTurn
	if r.isOwn {
		t.update(func() { t.traffic.queued++ })
		select {
		case t.turns <- struct{}{}:
			endTurn = sync.OnceFunc(func() { <-t.turns })
			time.AfterFunc(longPoll, endTurn)
		case <-t.ctx.Done():
		}
		t.update(func() { t.traffic.queued-- })
	}
	t.update(func() { r.endTurn, t.traffic.resources[r.id] = endTurn, r })
}

// receiveResource takes note of an answer or an error, and passes it on.
func (t *tab) receiveResource(p *paused) proto.Request {
	headers, isOwn := headersOf(p.Headers), t.state().isOwn(p)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.noteAnswer(p, headers, isOwn)
	r := t.traffic.resources[p.NetworkID]
	if r == nil {
		return proto.FetchContinueRequest{RequestID: p.ID}
	}
	r.endTurn()
	r.isData = p.isData() && p.Status == http.StatusOK && p.Request.Method == http.MethodGet
	switch {
	case r.stale != nil && p.Status == http.StatusNotModified:
		if renewed := r.stale.renewed(headers, time.Now()); renewed != nil {
			t.cache.store(renewed)
		}
		return r.stale.answer(p)
	case r.key.url != "" && p.Status == http.StatusOK:
		r.fresh = newAsset(r.key, headers, time.Now())
	}
	if r.fresh == nil {
		r.endDownload()
	}
	return proto.FetchContinueRequest{RequestID: p.ID}
}

func (t *tab) onData(_ session, e *event) {
	if r := t.traffic.resources[e.RequestID]; r != nil {
		r.size += e.DataLength
	}
}

// endResource runs under t.mu. Only here is a body known to be whole.
func (t *tab) endResource(id proto.NetworkRequestID, errorName string) {
	r := t.traffic.resources[id]
	if r == nil {
		return
	}
	delete(t.traffic.resources, id)
	r.endTurn()
	if brokenBody.MatchString(errorName) {
		broken := *r.request
		broken.Error = errorName
		t.noteAnswer(&broken, nil, r.isOwn)
	}
	isWhole := errorName == ""
	if isWhole && r.isData && len(t.traffic.data) < maxReferenceTries {
		t.traffic.data = append(t.traffic.data, *r)
	}
	if !isWhole || r.fresh == nil || r.size > t.cache.largest() {
		r.endDownload()
		return
	}
	go t.keep(*r)
}

// keep stores a file. Chromium gives it as text, which has the size of its bytes only if they were UTF-8.
func (t *tab) keep(r resource) {
	defer r.endDownload()
	if body, err := r.body(t.ctx); err == nil && len(body) == r.size {
		whole := *r.fresh
		whole.body = body
		t.cache.store(&whole)
	}
}

func (r *resource) body(ctx context.Context) ([]byte, error) {
	result, err := ask[proto.NetworkGetResponseBodyResult](r.session.within(ctx), proto.NetworkGetResponseBody{RequestID: r.id})
	if err != nil || !result.Base64Encoded {
		return []byte(result.Body), err
	}
	return base64.StdEncoding.DecodeString(result.Body)
}

package tiers

import (
	"bytes"
	"context"
	"math"
	"runtime"

	"golang.org/x/sync/semaphore"

	"github.com/fetchmill/fetchmill/internal/content"
	"github.com/fetchmill/fetchmill/internal/extract/tree"
	"github.com/fetchmill/fetchmill/internal/fetch"
)

// DefaultMemory is the budget of a ladder that is given none.
const DefaultMemory = 1_000_000_000

// Memory is what the process may use.
type Memory struct {
	// Budget is divided among the pages that are in hand. One that needs more than its part is read alone.
	Budget int64
	// Limit, if set, is the most that the process can have. A page that would not fit is refused.
	Limit int64
}

const (
	// Reading a page takes about this much memory for each of its bytes and tags, by the measure of hostile pages.
	costPerByte, costPerTag = 12, 500
	// copiesOfDocument are held at once: as it arrived, in its reader, and packed for the store.
	copiesOfDocument = 4
	// A page is light up to lightCost, which no page of lightBytes is.
	lightCost  = 16 << 20
	lightBytes = lightCost/costPerByte + 1
)

// costOf estimates the memory that it takes to read a page.
func costOf(page []byte) int64 {
	costWith := func(tags int) int64 {
		return costPerByte*int64(len(page)) + costPerTag*int64(min(tags, tree.MaxNodes/2))
	}
	tags := bytes.Count(page, []byte("<"))
	if cost := costWith(tags); cost <= lightCost {
		return cost // a closer estimate takes ten times as long
	}
	return costWith(tags - bytes.Count(page, []byte("</"))*3/4) // an end tag makes no element
}

// readers decides which runs may decode and parse. Light and heavy pages wait apart, and a call never waits behind a batch.
type readers struct {
	// A light page takes a core, and its cost from light. A call takes only a core, and may have spareCore.
	cores, spareCore chan struct{}
	light            *semaphore.Weighted
	// A heavy page takes its cost from heavy or heavyCalls, which each have heavySize.
	heavy, heavyCalls *semaphore.Weighted
	heavySize         int64
	// measuring bounds the heavy pages that are decoded only to learn their cost.
	measuring, measuringCalls *semaphore.Weighted
	maxCost                   int64
}

func newReaders(m Memory) *readers {
	heavySize, maxCost := m.Budget*3/10, int64(math.MaxInt64)
	if m.Limit > 0 {
		maxCost = m.Limit / 10 * 7
	}
	return &readers{
		cores: make(chan struct{}, runtime.GOMAXPROCS(0)), spareCore: make(chan struct{}, 1),
		light: semaphore.NewWeighted(max(m.Budget/8, lightCost)),
		heavy: semaphore.NewWeighted(heavySize), heavyCalls: semaphore.NewWeighted(heavySize), heavySize: heavySize,
		measuring: semaphore.NewWeighted(1), measuringCalls: semaphore.NewWeighted(1), maxCost: maxCost,
	}
}

// turn is what a run holds of the readers. The zero value is nothing.
type turn struct {
	core chan struct{}
	pool *semaphore.Weighted
	size int64
	// borrowed says that another run holds the turn for this one.
	borrowed bool
}

func (t *turn) leaveCore() {
	if t.core != nil {
		<-t.core
		t.core = nil
	}
}

func (t *turn) shrink(size int64) {
	if t.size > size {
		t.pool.Release(t.size - size)
		t.size = size
	}
}

func (t *turn) end() {
	t.leaveCore()
	t.shrink(0)
	*t = turn{}
}

func (t *turn) held() bool { return t.core != nil || t.pool != nil || t.borrowed }

// open parses a body in the run's turn, which lasts until rest.
func (r *run) open(ctx context.Context, response *fetch.Response) (*body, error) {
	b := identify(response)
	var cost int64
	switch {
	case b.Rendering != nil:
		cost = costOf(b.Rendering.HTML)
	case b.Kind == content.HTML, b.Kind == content.Markdown, b.Kind == content.PlainText:
		cost = costOf(b.Body.Bytes)
	case b.Kind == content.PDF, b.Kind == content.Archive:
		cost = copiesOfDocument * int64(len(b.Body.Bytes))
	}
	if cost > r.ladder.readers.maxCost {
		return nil, tooLarge(response, "reading this page may take %d MB, which is too much for a worker that is limited to %d MB; "+
			"raise its container's limit or GOMEMLIMIT", cost/1e6, r.ladder.memory.Limit/1e6)
	}
	if err := r.takeTurn(ctx, cost); err != nil {
		return nil, err
	}
	b.parse()
	return b, nil
}

// decodeInTurn is an httpfetch.Request's Decode. While a heavy page waits, it is held only as it came over the wire.
func (r *run) decodeInTurn(ctx context.Context, decode func(most int64) []byte) (err error) {
	if err := r.takeTurn(ctx, lightCost); err != nil {
		return err
	}
	head := decode(lightBytes)
	cost, isWhole := costOf(head), len(head) < lightBytes
	if cost <= lightCost {
		r.turn.shrink(cost)
		return nil
	}
	if r.turn.end(); isWhole && r.tryHeavyTurn(cost) {
		return nil
	}
	decode(0)

	if !isWhole {
		if cost, err = r.measure(ctx, decode); err != nil || r.turn.held() {
			return err
		}
	}
	err = r.takeTurn(ctx, cost)
	if err == nil {
		decode(math.MaxInt64)
	}
	return err
}

// measure decodes a heavy page to learn its cost. It keeps the page only if the run can have its turn at once.
func (r *run) measure(ctx context.Context, decode func(most int64) []byte) (cost int64, err error) {
	measuring := r.ladder.readers.measuring
	if r.Call != nil {
		measuring = r.ladder.readers.measuringCalls
	}
	if err := measuring.Acquire(ctx, 1); err != nil {
		return 0, err
	}
	defer measuring.Release(1)
	if cost = costOf(decode(math.MaxInt64)); !r.tryHeavyTurn(cost) {
		decode(0)
	}
	return cost, nil
}

// takeTurn waits until the run may read a page of this cost, unless it has its turn already.
func (r *run) takeTurn(ctx context.Context, cost int64) error {
	switch {
	case r.turn.held():
		return nil
	case cost <= lightCost:
		return r.takeLightTurn(ctx, cost)
	case r.tryHeavyTurn(cost):
		return nil
	}
	pool, size := r.heavyShare(cost)
	wait := func(ctx context.Context) error {
		err := pool.Acquire(ctx, size)
		if err == nil {
			r.turn.pool, r.turn.size = pool, size
		}
		return err
	}
	if r.AwaitMemory == nil {
		return wait(ctx)
	}
	return r.AwaitMemory(ctx, r.fetch.Park(), wait)
}

func (r *run) takeLightTurn(ctx context.Context, cost int64) error {
	readers := r.ladder.readers
	var spare chan struct{}
	if r.Call != nil {
		spare = readers.spareCore
	}
	select {
	case readers.cores <- struct{}{}:
		r.turn.core = readers.cores
	case spare <- struct{}{}:
		r.turn.core = spare
	case <-ctx.Done():
		return ctx.Err()
	}
	if r.Call != nil {
		return nil
	}
	err := readers.light.Acquire(ctx, cost)
	if err == nil {
		r.turn.pool, r.turn.size = readers.light, cost
	}
	return err
}

// heavyShare is large enough that no more heavy pages are read at once than there are cores.
func (r *run) heavyShare(cost int64) (pool *semaphore.Weighted, size int64) {
	readers := r.ladder.readers
	if pool = readers.heavy; r.Call != nil {
		pool = readers.heavyCalls
	}
	return pool, min(max(cost, readers.heavySize/int64(cap(readers.cores))), readers.heavySize)
}

func (r *run) tryHeavyTurn(cost int64) bool {
	pool, size := r.heavyShare(cost)
	if !pool.TryAcquire(size) {
		return false
	}
	r.turn.pool, r.turn.size = pool, size
	return true
}

// handOff ends the run's turn for a body that a child process reads. One that has grown large in decoding stays counted.
func (r *run) handOff(b *body) {
	if r.turn.core != nil {
		r.turn.end()
	}
	r.turn.shrink(2 * int64(len(b.Body.Bytes)))
}

// rest gives up what other runs may be waiting for. It comes before every wait for the web.
func (r *run) rest() {
	r.turn.end()
	r.fetch.Release()
}

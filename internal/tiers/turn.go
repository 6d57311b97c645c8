package tiers

import (
	"bytes"
	"context"
	"runtime"
	"runtime/debug"

	"github.com/fetchmill/fetchmill/internal/content"
	"github.com/fetchmill/fetchmill/internal/jobs"
)

const (
	// Past heavyBytes or heavyTags, a page's tree may take hundreds of megabytes.
	heavyBytes, heavyTags = 4 << 20, 200_000
	// heavyGCPercent keeps garbage from doubling that.
	heavyGCPercent = 25
)

// heavyTurn lets heavy pages be read one at a time. Like the collector's pace, it is the whole process's.
var heavyTurn = make(chan struct{}, 1)

// open parses a body in the run's turn, which lasts until leaveCore.
func (r *run) open(ctx context.Context, response *jobs.Response) (*body, error) {
	if err := r.takeCore(ctx); err != nil {
		return nil, err
	}
	b := identify(response)
	if b.Kind == content.HTML && isHeavy(b.Body.Bytes) || b.Rendering != nil && isHeavy(b.Rendering.HTML) {
		r.leaveCore() // so that light pages pass meanwhile
		if err := r.takeHeavyTurn(ctx); err != nil {
			return nil, err
		}
		if err := r.takeCore(ctx); err != nil {
			return nil, err
		}
	}
	b.parse()
	return b, nil
}

func isHeavy(page []byte) bool {
	return len(page) > heavyBytes || bytes.Count(page, []byte("<")) > heavyTags
}

// takeHeavyTurn lets a call go on beside another heavy page, since a call never queues behind a batch.
func (r *run) takeHeavyTurn(ctx context.Context) error {
	if r.Call != nil && len(heavyTurn) > 0 {
		return nil
	}
	select {
	case heavyTurn <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	usual := debug.SetGCPercent(heavyGCPercent)
	r.endHeavy = func() {
		runtime.GC() // or the heap could grow to a multiple of the tree that has just been dropped
		debug.SetGCPercent(usual)
		<-heavyTurn
	}
	return nil
}

// takeCore waits for the run's turn on the CPU, unless it has it already.
func (r *run) takeCore(ctx context.Context) error {
	if r.core != nil {
		return nil
	}
	var spare chan struct{}
	if r.Call != nil {
		spare = r.ladder.spareCore
	}
	select {
	case r.ladder.cores <- struct{}{}:
		r.core = r.ladder.cores
	case spare <- struct{}{}:
		r.core = spare
	case <-ctx.Done():
		return ctx.Err()
	}
	return nil
}

func (r *run) leaveCore() {
	if r.core != nil {
		<-r.core
		r.core = nil
	}
	if r.endHeavy != nil {
		r.endHeavy()
		r.endHeavy = nil
	}
}

// rest gives up what other runs may be waiting for. It comes before every wait for the web.
func (r *run) rest() {
	r.leaveCore()
	r.fetch.Release()
}

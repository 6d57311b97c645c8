package httpfetch

import (
	"bytes"
	"context"
	"io"
	"sync"

	"golang.org/x/sync/semaphore"
)

const chunkBytes = 16 << 10

var chunks = sync.Pool{New: func() any { return new([chunkBytes]byte) }}

// memory bounds the bytes of bodies as they came over the wire, before any decoding.
//
// The start of each body is free, so that a small page never waits. The rest is counted as it arrives, so that a slow body
// holds only what it has sent. Once that pool is empty, a body waits to reserve all that it may still need, and never waits again.
type memory struct {
	free               int64
	arriving, reserved *semaphore.Weighted
	mostReserved       int64
	// parked is for the free starts of fetches that wait for long, and have made way for other fetches.
	parked *semaphore.Weighted
}

// newMemory divides a budget. A fifth is for the free starts of 256 fetches.
func newMemory(budget int64) memory {
	return memory{
		free: budget / 5 / 256, arriving: semaphore.NewWeighted(budget / 4),
		reserved: semaphore.NewWeighted(budget / 4), mostReserved: budget / 4, parked: semaphore.NewWeighted(budget * 3 / 10),
	}
}

// share is what one body holds of the client's memory.
type share struct{ size, arriving, reserved, parked int64 }

// Release lets other fetches use the memory of the last body.
func (f *Fetch) Release() {
	if m := &f.client.memory; f.share.arriving+f.share.reserved+f.share.parked > 0 {
		m.arriving.Release(f.share.arriving)
		m.reserved.Release(f.share.reserved)
		m.parked.Release(f.share.parked)
	}
	f.share = share{}
}

// Park counts the free start of the last body too, if there is memory for that. Another fetch may then take this one's place.
func (f *Fetch) Park() bool {
	m := &f.client.memory
	start := min(f.share.size, m.free) - f.share.parked
	if !m.parked.TryAcquire(start) {
		return false
	}
	f.share.parked += start
	return true
}

// receive reads a body to its end, or until it has given most bytes. It returns what it has read also beside an error.
func (x *exchange) receive(body io.Reader, most int64) (wire []byte, err error) {
	var parts [][]byte
	for err == nil && x.share.size < most {
		if err = x.makeRoom(most); err != nil {
			break
		}
		chunk := chunks.Get().(*[chunkBytes]byte)
		defer chunks.Put(chunk)
		part := chunk[:0:min(chunkBytes, most-x.share.size)]
		for err == nil && len(part) < cap(part) {
			var n int
			n, err = body.Read(part[len(part):cap(part)])
			part = part[:len(part)+n]
		}
		parts, x.share.size = append(parts, part), x.share.size+int64(len(part))
	}
	if unused := x.share.reserved - x.share.size; unused > 0 {
		x.client.memory.reserved.Release(unused)
		x.share.reserved -= unused
	}
	if err == io.EOF { //nolint:errorlint // a wrapped EOF is a connection that broke
		err = nil
	}
	return bytes.Join(parts, nil), err
}

// makeRoom returns when the next chunk of a body may be read.
func (x *exchange) makeRoom(most int64) error {
	m := &x.client.memory
	switch {
	case x.req.Urgent, x.share.size < m.free, x.share.reserved > 0:
		return nil
	case m.arriving.TryAcquire(chunkBytes):
		x.share.arriving += chunkBytes
		return nil
	}
	rest := min(most-x.share.size, m.mostReserved)
	err := x.offClock(func(ctx context.Context) error { return m.reserved.Acquire(ctx, rest) })
	if err == nil {
		x.share.reserved = rest
	}
	return err
}

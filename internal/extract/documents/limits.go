package documents

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/fetchmill/fetchmill/internal/extract/doctree"
)

// limits are what a child may use for one file.
type limits struct {
	CPU time.Duration
	// Memory caps a child whose reader is written in Go. It is 0 for PDFium, which has a cap of its own.
	Memory uint64
}

// enforce ends the process if it passes a limit before stop is called. The Go runtime has no hard limit of its own.
func (l limits) enforce() (stop func()) {
	interval := 100 * time.Millisecond
	if l.Memory > 0 {
		interval = 10 * time.Millisecond
		debug.SetMemoryLimit(int64(l.Memory / 4 * 3))
	}
	stopped, deadline := make(chan struct{}), doctree.CPUTime()+l.CPU
	go func() {
		for tick := time.Tick(interval); ; {
			select {
			case <-stopped:
				return
			case <-tick:
				if doctree.CPUTime() > deadline || l.Memory > 0 && heldMemory() > l.Memory {
					os.Exit(1)
				}
			}
		}
	}()
	return func() { close(stopped) }
}

func heldMemory() uint64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64() - samples[1].Value.Uint64()
}

package documents

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// capMemory ends the process if it comes to hold more than limit bytes before stop is called.
// The Go runtime has no hard limit of its own.
func capMemory(limit uint64) (stop func()) {
	const interval = 10 * time.Millisecond
	debug.SetMemoryLimit(int64(limit / 4 * 3))
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	stopped := make(chan struct{})
	go func() {
		for tick := time.Tick(interval); ; {
			select {
			case <-stopped:
				return
			case <-tick:
				if metrics.Read(samples); samples[0].Value.Uint64()-samples[1].Value.Uint64() > limit {
					os.Exit(1)
				}
			}
		}
	}()
	return func() { close(stopped) }
}

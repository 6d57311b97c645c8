package pdf

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// leastGarbage is how many bytes the heap may always grow between collections.
const leastGarbage = 24 << 20

// collector runs the garbage collector only between pages. Compiled WebAssembly cannot be preempted. A collection that began
// by itself during a heavy page would stop the goroutine that watches the parent, and the process would outlive its parent.
type collector struct {
	percent int
	due     uint64
}

func collectBetweenPages() *collector {
	return &collector{percent: debug.SetGCPercent(-1), due: heapSize() + leastGarbage}
}

func (c *collector) collectIfDue() {
	if heapSize() > c.due {
		runtime.GC()
		live := heapSize()
		c.due = live + max(live/2, leastGarbage)
	}
}

// restore lets collections begin by themselves again.
func (c *collector) restore() { debug.SetGCPercent(c.percent) }

func heapSize() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

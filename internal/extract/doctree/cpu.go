package doctree

import (
	"syscall"
	"time"
)

// Patience is how many times its limit of CPU time a reader may take by the clock. A busy machine must fail no sound file.
const Patience = 60

// CPUTime is the clock of a reader's limits: what this process has used, with its children that have ended.
func CPUTime() (total time.Duration) {
	for _, who := range [...]int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		_ = syscall.Getrusage(who, &usage) // it fails only for an unknown who
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return total
}

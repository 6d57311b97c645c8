package browser

import "strings"

// member is one of a browser's processes.
type member struct {
	pid      int
	resident int64
	command  string
}

func (m member) isRenderer() bool { return strings.Contains(m.command, "--type=renderer") }

// lastingMemory sums the resident bytes of a browser's processes, but for the renderers, which end with their pages.
func lastingMemory(group int) (total int64) {
	for _, m := range groupMembers(group) {
		if !m.isRenderer() {
			total += m.resident
		}
	}
	return total
}

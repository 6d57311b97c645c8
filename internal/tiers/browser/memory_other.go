//go:build !linux

package browser

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
)

// groupMembers lists the living processes of a process group.
func groupMembers(group int) []member {
	var members []member
	table, _ := exec.CommandContext(context.Background(), "ps", "-Aww", "-o", "pgid=,pid=,rss=,command=").Output()
	for line := range strings.Lines(string(table)) {
		var itsGroup, pid int
		var kibibytes int64
		if _, err := fmt.Sscan(line, &itsGroup, &pid, &kibibytes); err == nil && itsGroup == group && kibibytes > 0 {
			members = append(members, member{pid, kibibytes << 10, line})
		}
	}
	return members
}

package browser

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// groupMembers lists the living processes of a process group.
func groupMembers(group int) []member {
	// Fields of proc_pid_stat(5), counted from the one after the program's name.
	const stateField, groupField, residentField = 0, 2, 21
	var members []member
	paths, _ := filepath.Glob("/proc/[0-9]*")
	for _, path := range paths {
		stat, _ := os.ReadFile(path + "/stat") //nolint:gosec // under /proc
		fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
		if len(fields) <= residentField || fields[groupField] != strconv.Itoa(group) || fields[stateField] == "Z" {
			continue
		}
		pid, _ := strconv.Atoi(filepath.Base(path))
		pages, _ := strconv.ParseInt(fields[residentField], 10, 64)
		command, _ := os.ReadFile(path + "/cmdline") //nolint:gosec // under /proc
		members = append(members, member{pid, pages * int64(os.Getpagesize()), string(command)})
	}
	return members
}

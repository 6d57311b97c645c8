// Package usage reads from Linux's /proc what a process costs.
package usage

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// CPU sums the user and system time of a process and all its descendants, those that have ended included.
func CPU(pid int) (total time.Duration) {
	// Fields of proc_pid_stat(5), counted from the one after the program's name: utime, stime, cutime and cstime.
	const firstTime, lastTime, tick = 11, 14, 10 * time.Millisecond
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return 0
	}
	for _, field := range strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))[firstTime : lastTime+1] {
		ticks, _ := strconv.Atoi(field)
		total += time.Duration(ticks) * tick
	}
	for _, child := range Children(pid) {
		total += CPU(child)
	}
	return total
}

// Children returns the living children of a process.
func Children(pid int) (children []int) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, thread := range threads {
		list, _ := os.ReadFile(thread)
		for field := range strings.FieldsSeq(string(list)) {
			child, _ := strconv.Atoi(field)
			children = append(children, child)
		}
	}
	return children
}

// Resident returns the megabytes that a process has in memory.
func Resident(pid int) int { return megabytes(pid, "VmRSS:") }

// PeakResident returns the most megabytes that a process has had in memory.
func PeakResident(pid int) int { return megabytes(pid, "VmHWM:") }

func megabytes(pid int, label string) int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), label)
	var kibibytes int
	_, _ = fmt.Sscan(rest, &kibibytes) // a process that has ended has none
	return kibibytes * 1024 / 1e6
}

// Files counts the open files and sockets of a process.
func Files(pid int) int {
	files, _ := os.ReadDir(fmt.Sprintf("/proc/%d/fd", pid))
	return len(files)
}

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// side is one contender: a process that renders the URLs that it is sent, and its browser.
type side struct {
	name    string
	command *exec.Cmd
	urls    io.WriteCloser
	pages   *json.Decoder

	times     []time.Duration
	cpuBefore time.Duration
}

func (s *side) start(folder string) (err error) {
	s.command.Dir, s.command.Stderr = folder, os.Stderr
	if s.urls, err = s.command.StdinPipe(); err != nil {
		return err
	}
	output, err := s.command.StdoutPipe()
	if err != nil {
		return err
	}
	s.pages = json.NewDecoder(output)
	return s.command.Start()
}

func (s *side) stop() {
	_ = s.urls.Close()
	_ = s.command.Wait()
}

// render times one page, and then leaves the side time to close its context before another's turn.
func (s *side) render(url string) error {
	const closing = 150 * time.Millisecond
	began := time.Now()
	if _, err := fmt.Fprintln(s.urls, url); err != nil {
		return err
	}
	var page string
	if err := s.pages.Decode(&page); err != nil {
		return err
	}
	s.times = append(s.times, time.Since(began))
	if n := strings.Count(page, "<section>"); n != sections {
		return fmt.Errorf("the page has %d of its %d sections", n, sections)
	}
	time.Sleep(closing)
	return nil
}

func (s *side) reset() { s.times, s.cpuBefore = nil, treeCPU(s.command.Process.Pid) }

func (s *side) cpu() time.Duration { return treeCPU(s.command.Process.Pid) - s.cpuBefore }

// treeCPU sums the user and system time of a process and all its descendants, those that have ended included.
func treeCPU(pid int) (total time.Duration) {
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
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, thread := range threads {
		children, _ := os.ReadFile(thread)
		for field := range strings.FieldsSeq(string(children)) {
			child, _ := strconv.Atoi(field)
			total += treeCPU(child)
		}
	}
	return total
}

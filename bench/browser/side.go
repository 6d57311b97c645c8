package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/fetchmill/fetchmill/bench/usage"
)

// side is one contender: a process that renders the URLs that it is sent, and its browser.
type side struct {
	name    string
	command *exec.Cmd
	urls    io.WriteCloser
	pages   *json.Decoder

	times     []time.Duration
	cpuBefore time.Duration
	// incomplete counts the pages that were read before their article was there.
	incomplete int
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
	if strings.Count(page, "<section>") != sections {
		s.incomplete++
	}
	time.Sleep(closing)
	return nil
}

func (s *side) reset() { s.times, s.incomplete, s.cpuBefore = nil, 0, usage.CPU(s.command.Process.Pid) }

func (s *side) cpu() time.Duration { return usage.CPU(s.command.Process.Pid) - s.cpuBefore }

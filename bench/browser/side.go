package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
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
	origin  *origin
	urls    io.WriteCloser
	pages   *json.Decoder

	times []time.Duration
	// incomplete counts the pages that were read before their article was there.
	incomplete int
}

func (s *side) start(folder string, app http.Handler) (err error) {
	s.origin = newOrigin(app)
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
	s.origin.Close()
}

// render times one page, and then leaves the side time to close or wipe its tab before another's turn.
func (s *side) render(route, sections int) error {
	const closing = 150 * time.Millisecond
	began := time.Now()
	if _, err := fmt.Fprintf(s.urls, "%s/items/%d\n", s.origin.URL, route); err != nil {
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

// cpu includes the start of the side and of its browser.
func (s *side) cpu() time.Duration { return usage.CPU(s.command.Process.Pid) }

//go:build full

package e2e

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fetchmill/fetchmill/internal/sleep"
	"github.com/fetchmill/fetchmill/internal/testenv"
)

// script runs a command again and again beside the faults. Any run may fail, and every third is killed.
type script struct {
	program string
	env     []string
	random  *rand.Rand
	// usual is how long the latest good run took.
	usual        time.Duration
	runs, killed int
	// failures counts the runs that failed by themselves, by how their messages end.
	failures map[string]int
	// stop lets the run under way end, and waits for that.
	stop func()
}

func (c *chaos) newScript() *script {
	env := slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "FETCHMILL_") })
	random := rand.New(rand.NewPCG(c.random.Uint64(), 0))
	return &script{program: testenv.Binary(c.t), env: append(env, c.Env...), random: random, failures: map[string]int{}}
}

// repeat calls act in the background, until stop or the end of ctx.
func (s *script) repeat(ctx context.Context, act func()) {
	going, cancel := context.WithCancel(ctx)
	var loop sync.WaitGroup
	loop.Go(func() {
		for sleep.For(going, 500*time.Millisecond) == nil {
			act()
		}
	})
	s.stop = func() {
		cancel()
		loop.Wait()
	}
}

// try runs the program. A script that is killed gets no further than a part of its output, even if the program had ended.
func (s *script) try(ctx context.Context, args ...string) (result testenv.Result) {
	s.runs++
	if s.runs%3 != 0 {
		return s.run(ctx, args...)
	}
	s.killed++
	ctx, cancel := context.WithTimeout(ctx, time.Duration(s.random.Float64()*float64(s.usual)))
	defer cancel()
	usual := s.usual
	output := s.run(ctx, args...).Stdout
	s.usual = usual
	return testenv.Result{Code: -1, Stdout: output[:s.random.IntN(len(output)+1)]}
}

func (s *script) run(ctx context.Context, args ...string) testenv.Result {
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(ctx, s.program, args...)
	command.Env, command.Stdout, command.Stderr = s.env, &stdout, &stderr
	began := time.Now()
	if err := command.Run(); err == nil {
		s.usual = time.Since(began)
	} else if ctx.Err() == nil {
		message := strings.TrimSpace(stderr.String())
		s.failures[message[strings.LastIndex(message, ": ")+1:]]++
	}
	return testenv.Result{Code: command.ProcessState.ExitCode(), Stdout: stdout.String(), Stderr: stderr.String()}
}

func (s *script) String() string {
	return fmt.Sprintf("%d runs, of which %d were killed and these failed: %v", s.runs, s.killed, s.failures)
}
